"""Asks Qt for the OpenGL that the renderer needs."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from PySide6.QtGui import QOffscreenSurface, QOpenGLContext, QSurfaceFormat
from PySide6.QtWidgets import QApplication

from leveleditor.render.gl import GraphicsError, is_software


def surface_format(samples: int = 0) -> QSurfaceFormat:
    wanted = QSurfaceFormat()
    wanted.setRenderableType(QSurfaceFormat.RenderableType.OpenGL)
    wanted.setVersion(3, 3)
    wanted.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
    wanted.setDepthBufferSize(24)
    wanted.setSamples(samples)
    return wanted


@contextmanager
def offscreen_context() -> Iterator[None]:
    application = QApplication.instance() or QApplication([])
    context, surface = QOpenGLContext(application), QOffscreenSurface()
    context.setFormat(surface_format())
    surface.setFormat(surface_format())
    surface.create()
    try:
        if not context.create() or not context.makeCurrent(surface) or context.format().version() < (3, 3):
            raise GraphicsError("this machine's graphics driver has no OpenGL 3.3; update it, or install Mesa")
        yield
    finally:
        context.doneCurrent()
        context.deleteLater()


@cache
def best_format() -> QSurfaceFormat:
    """Smoothed edges triple the cost of a frame on a software renderer, and cost nothing much on any other."""
    with offscreen_context():
        return surface_format(0 if is_software() else 4)
