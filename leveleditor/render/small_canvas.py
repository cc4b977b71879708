"""Draws fewer pixels than the window has, and stretches them."""

from collections.abc import Iterator
from contextlib import contextmanager

from leveleditor.render.gl import GL, Programs, VertexArray


class SmallCanvas:
    def __init__(self) -> None:
        self._framebuffer, self._color = int(GL.glGenFramebuffers(1)), int(GL.glGenTextures(1))
        self._depth, self._size = int(GL.glGenRenderbuffers(1)), (0, 0)

    @contextmanager
    def stretched(self, size: tuple[int, int], programs: Programs, no_vertices: VertexArray) -> Iterator[None]:
        """Redirects drawing to a texture of this size, and then stretches that over the framebuffer that was bound."""
        target, viewport = GL.glGetIntegerv(GL.GL_FRAMEBUFFER_BINDING), GL.glGetIntegerv(GL.GL_VIEWPORT)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._framebuffer)
        if size != self._size:
            self._resize(size)
        GL.glViewport(0, 0, *size)
        try:
            yield
        finally:
            GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, target)
            GL.glViewport(*viewport)
        # glBlitFramebuffer cannot write to a multisampled target.
        GL.glDisable(GL.GL_BLEND)
        GL.glBindTexture(GL.GL_TEXTURE_2D, self._color)
        programs.use(("stretch.vert", "stretch.frag"))
        no_vertices.bind()
        GL.glDrawArrays(GL.GL_TRIANGLES, 0, 3)

    def release(self) -> None:
        GL.glDeleteFramebuffers(1, [self._framebuffer])
        GL.glDeleteTextures([self._color])
        GL.glDeleteRenderbuffers(1, [self._depth])

    def _resize(self, size: tuple[int, int]) -> None:
        self._size = size
        GL.glBindTexture(GL.GL_TEXTURE_2D, self._color)
        GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, GL.GL_RGBA8, *size, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, None)
        GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR)
        for axis in (GL.GL_TEXTURE_WRAP_S, GL.GL_TEXTURE_WRAP_T):
            GL.glTexParameteri(GL.GL_TEXTURE_2D, axis, GL.GL_CLAMP_TO_EDGE)
        GL.glFramebufferTexture2D(GL.GL_FRAMEBUFFER, GL.GL_COLOR_ATTACHMENT0, GL.GL_TEXTURE_2D, self._color, 0)
        GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, self._depth)
        GL.glRenderbufferStorage(GL.GL_RENDERBUFFER, GL.GL_DEPTH_COMPONENT24, *size)
        GL.glFramebufferRenderbuffer(GL.GL_FRAMEBUFFER, GL.GL_DEPTH_ATTACHMENT, GL.GL_RENDERBUFFER, self._depth)
