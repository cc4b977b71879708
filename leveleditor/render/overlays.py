"""Lines, fills and dots on the GPU. An overlay is uploaded once, and freed when a frame comes without it."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from leveleditor.editing.marks import SYMBOLS, Dots, Fill, Lines, Mark, corners_of
from leveleditor.editing.overlays import Overlay
from leveleditor.geometry.arrays import Floats, Ints
from leveleditor.render.frame import Frame
from leveleditor.render.gl import GL, Buffer, Program, Programs, Records, VertexArray
from leveleditor.render.looks import rgba
from leveleditor.render.states import PLAIN_ROW

LINE_SHADERS = ("mark.vert", "line.geom", "line.frag")
FILL_SHADERS = ("mark.vert", "fill.frag")
# As mark.vert reads them.
_VERTEX = np.dtype([("position", "f4", 3), ("color", "u1", 4), ("width", "f4"), ("slot", "u4")])
_DOT_SHADERS = ("mark.vert", "dot.frag")
# The share of its opacity that a mark keeps behind a wall. Dots are few and small, and are there to be found.
_THROUGH_WALLS = {GL.GL_LINES: 0.35, GL.GL_TRIANGLES: 0.35, GL.GL_POINTS: 0.75}
# Shaders, their options, and the primitive.
Style = tuple[tuple[str, ...], tuple[str, ...], int]


def vertices(shapes: Floats, color: str, width: float = 0.0, dashed: bool = False, rows: Ints | None = None) -> Records:
    """(n, 2, 3) segments or (n, 3, 3) triangles, each following the state in its row of the table."""
    data = np.zeros(shapes.shape[:2], _VERTEX)
    data["position"], data["color"], data["width"] = shapes, list(rgba(color)), -width if dashed else width
    data["slot"] = PLAIN_ROW if rows is None else rows[:, None]
    return data.ravel()


class Strokes:
    def __init__(self, parts: Sequence[Records] = ()) -> None:
        self._buffer, self._array = Buffer(), VertexArray()
        self.upload(parts)
        self._array.attach(self._buffer)

    def upload(self, parts: Sequence[Records]) -> None:
        data = np.concatenate([np.zeros(0, _VERTEX), *parts])
        self._buffer.upload(data)
        self.count = len(data)

    def draw(self, program: Program, origin: Floats, mode: int = GL.GL_LINES, count: int | None = None) -> None:
        """`origin` is where the vertices are measured from, as an offset from the eye."""
        if count := self.count if count is None else count:
            GL.glUniform3f(program.origin, *origin)
            self._array.bind()
            GL.glDrawArrays(mode, 0, count)

    def release(self) -> None:
        self._buffer.release()
        self._array.release()


def _style(mark: Mark) -> Style:
    if isinstance(mark, Dots):
        return _DOT_SHADERS, ("OVERLAY", "DOTS", f"SYMBOL {SYMBOLS.index(mark.symbol)}"), GL.GL_POINTS
    if isinstance(mark, Lines):
        return LINE_SHADERS, ("OVERLAY",), GL.GL_LINES
    return FILL_SHADERS, ("OVERLAY", "FILLS"), GL.GL_TRIANGLES


def _vertices(mark: Lines | Fill | Dots, origin: Floats) -> Records:
    shapes = corners_of(mark) - origin
    if isinstance(mark, Lines):
        return vertices(shapes, mark.color, mark.width, mark.dashed)
    return vertices(shapes, mark.color, mark.size if isinstance(mark, Dots) else 0)


class OverlayPass:
    def __init__(self, programs: Programs) -> None:
        self._programs = programs
        self._uploaded: dict[Overlay, tuple[Floats, list[tuple[Style, Strokes]]]] = {}

    def draw(self, frame: Frame) -> None:
        """Needs blending, and the depth test against what is drawn already."""
        overlays = *frame.overlapping.regions, *frame.overlays
        for overlay in self._uploaded.keys() - set(overlays):
            self._free(overlay)
        for overlay in overlays:
            origin, parts = self._uploaded.get(overlay) or self._upload(overlay)
            for (shaders, options, mode), strokes in parts:
                program = self._programs.use(shaders, *options)
                passes = [(GL.GL_GREATER, _THROUGH_WALLS[mode])] * overlay.through_walls + [(GL.GL_LEQUAL, 1.0)]
                for test, strength in passes:
                    GL.glDepthFunc(test)
                    GL.glUniform1f(program.location("strength"), strength)
                    strokes.draw(program, origin - frame.view.eye, mode)

    def release(self) -> None:
        for overlay in list(self._uploaded):
            self._free(overlay)

    def _upload(self, overlay: Overlay) -> tuple[Floats, list[tuple[Style, Strokes]]]:
        drawn = [mark for mark in overlay.marks if isinstance(mark, Lines | Fill | Dots) and len(corners_of(mark))]
        origin = corners_of(drawn[0])[0, 0] if drawn else np.zeros(3)
        parts = [(style, Strokes([_vertices(mark, origin) for mark in some])) for style, some in groupby(drawn, _style)]
        self._uploaded[overlay] = origin, parts
        return origin, parts

    def _free(self, overlay: Overlay) -> None:
        for _, strokes in self._uploaded.pop(overlay)[1]:
            strokes.release()
