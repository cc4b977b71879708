"""Starts Qt for the editor or the game, or says what this machine lacks for a window."""

import os
import signal
import sys

from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from leveleditor.model.errors import LevelError
from leveleditor.render.gl import GraphicsError
from leveleditor.ui.graphics import best_format, create_application
from leveleditor.ui.requirements import cannot_start_message, no_opengl, with_missing_libraries
from leveleditor.ui.widgets.theme import application_icon

_CANNOT_START_STATUS = 2


def start_application() -> QApplication:
    """Raises `LevelError` if this machine cannot show a level."""
    qInstallMessageHandler(_qt_message)
    application = create_application()
    application.setApplicationName("leveleditor")
    application.setWindowIcon(application_icon())
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        best_format()
    except GraphicsError:
        raise LevelError(cannot_start_message(with_missing_libraries(no_opengl()))) from None
    return application


def _qt_message(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
    if kind == QtMsgType.QtFatalMsg:  # Qt would abort next.
        no_window = f"cannot open a window on this display ({message.splitlines()[0]}); check DISPLAY"
        cause = with_missing_libraries(no_opengl() if "GL" in message else no_window)
        print(cannot_start_message(cause), file=sys.stderr, flush=True)
        os._exit(_CANNOT_START_STATUS)
    if kind != QtMsgType.QtDebugMsg:
        print(f"leveleditor: {message}", file=sys.stderr)
