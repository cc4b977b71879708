"""An OpenGL context with no display, through EGL. Import this before anything else imports OpenGL."""

import ctypes
import os
from collections.abc import Iterator
from contextlib import contextmanager

os.environ.setdefault("PYOPENGL_PLATFORM", "egl")
os.environ.setdefault("EGL_PLATFORM", "surfaceless")


@contextmanager
def headless_context() -> Iterator[None]:
    """Raises if the system has no EGL, or none that gives OpenGL 3.3."""
    from leveleditor.render.gl import GraphicsError  # noqa: I001 (it sets PyOpenGL's options, so it comes first)
    from OpenGL import EGL

    def attributes(*values: int) -> object:
        return (EGL.EGLint * (len(values) + 1))(*values, EGL.EGL_NONE)

    display, config, found = EGL.eglGetDisplay(EGL.EGL_DEFAULT_DISPLAY), EGL.EGLConfig(), EGL.EGLint()
    if not EGL.eglInitialize(display, None, None):
        raise GraphicsError("EGL does not start")
    try:
        wanted = attributes(EGL.EGL_SURFACE_TYPE, EGL.EGL_PBUFFER_BIT, EGL.EGL_RENDERABLE_TYPE, EGL.EGL_OPENGL_BIT)
        EGL.eglChooseConfig(display, wanted, ctypes.pointer(config), 1, ctypes.pointer(found))
        EGL.eglBindAPI(EGL.EGL_OPENGL_API)
        version = attributes(
            *(EGL.EGL_CONTEXT_MAJOR_VERSION, 3, EGL.EGL_CONTEXT_MINOR_VERSION, 3),
            *(EGL.EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL.EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT),
        )
        context = EGL.eglCreateContext(display, config, EGL.EGL_NO_CONTEXT, version) if found.value else None
        if not context or not EGL.eglMakeCurrent(display, EGL.EGL_NO_SURFACE, EGL.EGL_NO_SURFACE, context):
            raise GraphicsError("EGL gives no OpenGL 3.3")
        yield
    finally:
        EGL.eglMakeCurrent(display, EGL.EGL_NO_SURFACE, EGL.EGL_NO_SURFACE, EGL.EGL_NO_CONTEXT)
        EGL.eglTerminate(display)
