"""Starts the application, and keeps its failures from reaching the user raw."""

import os
import signal
import sys
import traceback
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QMessageLogContext, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from leveleditor.formats.files import Opened
from leveleditor.model.errors import LevelError
from leveleditor.render.gl import GraphicsError
from leveleditor.ui.theme import icon
from leveleditor.ui.window import MainWindow

_CANNOT_START = 2
# After the first frames, so that the window is there before anything else takes the processor.
_WARM_UP_DELAY = 400


def run_editor(path: Path | None, opened: Opened | None) -> int:
    qInstallMessageHandler(_qt_message)
    application = QApplication(sys.argv[:1])
    application.setApplicationName("leveleditor")
    application.setWindowIcon(icon("cube-outline", "#3574d4"))
    try:
        window = MainWindow()
    except GraphicsError as error:
        raise LevelError(f"leveleditor: {error}") from None
    sys.excepthook = lambda kind, error, trace: _report(window, error, trace)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if path and opened:
        window.files.adopt(opened, path)
    else:
        window.files.open_sample()
    window.present()
    QTimer.singleShot(_WARM_UP_DELAY, window.play.preparer.warm_up)
    return application.exec()


def _qt_message(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
    if kind == QtMsgType.QtFatalMsg:  # Qt would abort next
        advice = "check DISPLAY, and install the system libraries with: python3 scripts/dev.py run"
        print(f"leveleditor: cannot open a window ({message.splitlines()[0]}); {advice}", file=sys.stderr, flush=True)
        os._exit(_CANNOT_START)
    if kind != QtMsgType.QtDebugMsg:
        print(f"leveleditor: {message}", file=sys.stderr)


def _report(window: MainWindow, error: BaseException, trace: TracebackType | None) -> None:
    """The window stays open, so the work in it can be saved."""
    if os.environ.get("LEVELEDITOR_DEBUG"):
        traceback.print_exception(error)
    place = next((f" in {Path(frame.filename).name}:{frame.lineno}" for frame in traceback.extract_tb(trace)[-1:]), "")
    window.notice.show_lines([f"Something went wrong{place}: {error!r}. Your level is still here; save it to be safe."])
