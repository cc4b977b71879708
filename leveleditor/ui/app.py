"""Starts the application, or says what this machine lacks for it."""

import os
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QMessageLogContext, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from leveleditor.core.facade import load_module
from leveleditor.formats.base import DamagedLevel, ReadOptions
from leveleditor.model.errors import LevelError
from leveleditor.model.progress import Cancelled
from leveleditor.render.gl import GraphicsError
from leveleditor.ui.application_icon import application_icon
from leveleditor.ui.graphics import best_format, create_application
from leveleditor.ui.opening import read_with_progress
from leveleditor.ui.requirements import lacking, no_opengl, with_missing_libraries
from leveleditor.ui.safety.failures import Failures
from leveleditor.ui.safety.shield import shield_handlers
from leveleditor.ui.tasks import Task, explained
from leveleditor.ui.window import MainWindow

_CANNOT_START = 2
# In milliseconds: after the first frames, so that the window is there before the route finder takes the processor.
_CHECKS_DELAY = 400


def start_application() -> QApplication:
    """Raises `LevelError` if this machine cannot show a level."""
    qInstallMessageHandler(_qt_message)
    shield_handlers()
    application = create_application()
    application.setApplicationName("leveleditor")
    application.setWindowIcon(application_icon())
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        best_format()
    except GraphicsError:
        raise LevelError(lacking(with_missing_libraries(no_opengl()))) from None
    return application


def run_editor(path: Path | None, options: ReadOptions) -> int:
    """A file of which nothing can be used raises `LevelError`, before there is a window."""
    application = start_application()
    read = damaged = None
    try:
        read = read_with_progress(None, path, options) if path else None
    except DamagedLevel as error:
        damaged = error
    except Cancelled:
        return 0
    for message in read[0].warnings if read else [str(damaged)] if damaged else []:
        print(message, file=sys.stderr)
    window = MainWindow()
    Failures(window).install()
    if read:
        window.files.adopt(read[0], path, options=options, index=read[1])
    elif damaged:
        window.files.new()
    else:
        window.files.open_sample()
        window.welcome.greet()
    window.present()

    def greet() -> None:
        if path and damaged:
            with explained(window):
                window.files.offer_valid_part(path, damaged)
        window.guard.offer_recovery()

    QTimer.singleShot(0, window, greet)
    QTimer.singleShot(_CHECKS_DELAY, window, window.proof.begin)
    QTimer.singleShot(_CHECKS_DELAY, window, lambda: Task(load_module))  # a fifth of a second, taken off the first F5
    return application.exec()


def _qt_message(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
    if kind == QtMsgType.QtFatalMsg:  # Qt would abort next
        no_window = f"cannot open a window on this display ({message.splitlines()[0]}); check DISPLAY"
        cause = with_missing_libraries(no_opengl() if "GL" in message else no_window)
        print(lacking(cause), file=sys.stderr, flush=True)
        os._exit(_CANNOT_START)
    if kind != QtMsgType.QtDebugMsg:
        print(f"leveleditor: {message}", file=sys.stderr)
