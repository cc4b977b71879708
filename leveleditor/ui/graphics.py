"""Asks Qt for the OpenGL that the renderer needs."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from PySide6.QtGui import QOffscreenSurface, QOpenGLContext, QSurfaceFormat
from PySide6.QtWidgets import QApplication

from leveleditor.render.gl import GraphicsError, is_software, renderer_name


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
