"""Lines and fills on the graphics card."""

from collections.abc import Sequence

import numpy as np

from leveleditor.geometry.arrays import Floats, Ints
from leveleditor.render.gl import GL, Buffer, Program, Records, VertexArray
from leveleditor.render.looks import rgba
from leveleditor.render.states import PLAIN_ROW

LINE_SHADERS = ("mark.vert", "line.geom", "line.frag")
FILL_SHADERS = ("mark.vert", "fill.frag")
# As mark.vert reads them.
_VERTEX = np.dtype([("position", "f4", 3), ("color", "u1", 4), ("width", "f4"), ("slot", "u4")])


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
