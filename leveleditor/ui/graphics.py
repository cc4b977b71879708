"""Starts Qt with the OpenGL that the renderer needs, or says what this machine lacks for a window."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QOffscreenSurface, QOpenGLContext, QSurfaceFormat
from PySide6.QtWidgets import QApplication

from leveleditor.model.errors import LevelError
from leveleditor.render.gl import GraphicsError, is_software, renderer_name
from leveleditor.ui.requirements import cannot_start_message, no_opengl, with_missing_libraries
from leveleditor.ui.widgets.theme import application_icon


def surface_format(samples: int = 0) -> QSurfaceFormat:
    wanted = QSurfaceFormat()
    wanted.setRenderableType(QSurfaceFormat.RenderableType.OpenGL)
    wanted.setVersion(3, 3)
    wanted.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
    wanted.setDepthBufferSize(24)
    wanted.setSamples(samples)
    return wanted


def create_application() -> QApplication:
    """On macOS, contexts of different profiles cannot share, so Qt's own must have the renderer's profile too."""
    QSurfaceFormat.setDefaultFormat(surface_format())
    return QApplication(sys.argv[:1])


@contextmanager
def offscreen_context() -> Iterator[None]:
    application = QApplication.instance() or create_application()
    context, surface = QOpenGLContext(application), QOffscreenSurface()
    context.setFormat(surface_format())
    surface.setFormat(surface_format())
    surface.create()
    try:
        if not context.create() or not context.makeCurrent(surface) or context.format().version() < (3, 3):
            raise GraphicsError("the graphics driver does not have it")
        # With no driver, Qt on Windows falls back on a software library of its own, which PyOpenGL does not load.
        if not renderer_name():
            raise GraphicsError("there is no graphics driver")
        yield
    finally:
        context.doneCurrent()
        context.deleteLater()


@cache
def best_format() -> QSurfaceFormat:
    """Multisampling triples the cost of a frame on a software renderer, and costs little on any other."""
    with offscreen_context():
        return surface_format(0 if is_software() else 4)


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
