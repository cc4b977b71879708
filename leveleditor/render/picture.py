"""Draws a level into an image, with no window."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from PIL import Image

from leveleditor.editing.document import Document
from leveleditor.editing.overlaps import Overlaps
from leveleditor.editing.proposal import NOTHING
from leveleditor.geometry.arrays import UP
from leveleditor.model.level import Level
from leveleditor.model.shapes import NOT
from leveleditor.render.assets import Lettering
from leveleditor.render.camera import VIEWS, Camera, first_person
from leveleditor.render.frame import Display, Frame
from leveleditor.render.gl import GL, GraphicsError
from leveleditor.render.renderer import Renderer

# Pictures up to this many pixels are drawn at twice the size, and reduced, to smooth their edges.
_MAX_SMOOTHED = 4_000_000


@contextmanager
def framebuffer(width: int, height: int) -> Iterator[None]:
    """Makes drawing go to a buffer of this size."""
    name, (color, depth) = GL.glGenFramebuffers(1), GL.glGenRenderbuffers(2)
    try:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, name)
        for buffer, layout, slot in (
            (color, GL.GL_RGBA8, GL.GL_COLOR_ATTACHMENT0),
            (depth, GL.GL_DEPTH_COMPONENT24, GL.GL_DEPTH_ATTACHMENT),
        ):
            GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, buffer)
            GL.glRenderbufferStorage(GL.GL_RENDERBUFFER, layout, width, height)
            GL.glFramebufferRenderbuffer(GL.GL_FRAMEBUFFER, slot, GL.GL_RENDERBUFFER, buffer)
        if GL.glCheckFramebufferStatus(GL.GL_FRAMEBUFFER) != GL.GL_FRAMEBUFFER_COMPLETE:
            raise GraphicsError(f"the graphics driver cannot draw {width}x{height} pixels; choose a smaller size")
        GL.glViewport(0, 0, width, height)
        yield
    finally:
        GL.glDeleteFramebuffers(1, [name])
        GL.glDeleteRenderbuffers(2, [color, depth])


def drawn(renderer: Renderer, frame: Frame) -> Image.Image:
    size = round(frame.view.width * frame.pixel_ratio), round(frame.view.height * frame.pixel_ratio)
    with framebuffer(*size):
        renderer.draw(frame)
        data = GL.glReadPixels(0, 0, *size, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE)
    return Image.frombytes("RGBA", size, bytes(data)).convert("RGB").transpose(Image.Transpose.FLIP_TOP_BOTTOM)


def picture(
    level: Level, size: tuple[int, int], view: str, volumes: bool, is_lit: bool, lettering: Lettering
) -> Image.Image:
    """The whole level from one of `camera.VIEWS`, or what the player sees at the "start". Needs a current context."""
    document = Document(level)
    smoothing = 2 if size[0] * size[1] <= _MAX_SMOOTHED else 1
    if view == "start":
        start = document.start
        eye = start.position + UP * level.pawn.eye_height
        # Every signal begins off.
        absent = [item for item in level.objects if not all(term.startswith(NOT) for term in item.when)]
        hidden = frozenset(item.id for item in (*document.markers, *absent))
        frame = Frame(first_person(eye, start.yaw, 0, level.pawn, *size), hidden=hidden, feet=np.array(start.position))
    else:
        camera = Camera(pitch=VIEWS[view][0], yaw=VIEWS[view][1], orthographic=view != "corner")
        camera.frame(document.index.extent(), size[0] / size[1])
        frame = Frame(camera.projection(*size, document.index.extent()), Display(fog=False), focus=camera.focus)
    if volumes:
        overlapping = Overlaps(document).find(NOTHING, everywhere=True)
        frame = replace(frame, display=replace(frame.display, volumes=True), overlapping=overlapping)
    frame = replace(frame, display=replace(frame.display, light=is_lit))
    renderer = Renderer(document, lettering)
    renderer.lighting.defines = ("LIT", "SOFT_SHADOWS")
    try:
        return drawn(renderer, replace(frame, pixel_ratio=smoothing)).reduce(smoothing)
    finally:
        renderer.release()
