"""A chunk's opaque objects of one look. Rectangles and boxes that look small are specks: one point a face."""

from collections.abc import Sequence

import numpy as np

from leveleditor.geometry.arrays import Floats, Ints, norm
from leveleditor.geometry.meshes import BILLBOARD, CUBE, QUAD, VERTEX
from leveleditor.model.shapes import LevelObject
from leveleditor.render.assets import QUAD_RUN, Assets
from leveleditor.render.gl import GL, Buffer, VertexArray
from leveleditor.render.looks import Look, Rows

FIRST_ROW_LOCATION = len(VERTEX.names or ())
# The longest diagonal of a speck, in pixels. It has one colour, so one with an image or a gradient must be smaller.
_PLAIN_SPECK, _PICTURED_SPECK = 16, 6
# A sprite shorter than this many pixels would only twinkle, and is not drawn.
_MIN_SPRITE = 1


def speck_thresholds(rows: Rows, objects: Sequence[LevelObject]) -> Floats:
    """For each row, the metres that a pixel must cover for it to be a speck."""
    thresholds = np.full(len(rows.records), np.inf)
    for look, chosen in rows.members.items():
        if look.mesh in (QUAD, CUBE) and look == Look(look.mesh, look.texture):
            has_gradient = np.array([objects[row].gradient is not None for row in chosen.tolist()])
            longest = np.where(has_gradient | bool(look.texture), _PICTURED_SPECK, _PLAIN_SPECK)
            thresholds[chosen] = norm(rows.records["scale"][chosen, : 2 if look.mesh == QUAD else 3]) / longest
        elif look.mesh == BILLBOARD:
            thresholds[chosen] = norm(rows.records["scale"][chosen, :2]) / _MIN_SPRITE
    # A mover may be much nearer than its chunk.
    thresholds[[row for row, item in enumerate(objects) if item.motion]] = np.inf
    return thresholds


class Batch:
    """Nothing is uploaded until it is drawn."""

    def __init__(self, look: Look, rows: Rows, members: Ints, specks_from: Floats, assets: Assets) -> None:
        self.look, self._rows, self._assets = look, rows, assets
        self.area = rows.largest_face(members)
        self._is_run = look.mesh in (QUAD, BILLBOARD)
        self.mesh_key = QUAD_RUN if self._is_run else look.mesh
        # Largest first, so that the specks are always the last so many.
        self._members, self._specks_from = members[np.argsort(-specks_from, kind="stable")], np.sort(specks_from)
        self._full: tuple[Buffer, VertexArray, int] | None = None
        self._specks: tuple[Buffer, VertexArray] | None = None

    def split(self, pixel_size: float) -> tuple[int, int]:
        """How many to draw in full, and how many as specks."""
        specks = int(self._specks_from.searchsorted(pixel_size))
        return len(self._members) - specks, 0 if self.look.mesh == BILLBOARD else specks

    def draw(self, count: int) -> None:
        mesh = self._assets.mesh(self.mesh_key)
        if self._full is None or self._full[2] < count:
            self._release_full()
            # One floor among distant walls should not bring them all to the GPU.
            held = self._members[: 4 * count]
            rows, array = Buffer(self._rows.records[held.repeat(4) if self._is_run else held]), VertexArray()
            mesh.attach_to(array)
            array.attach(rows, FIRST_ROW_LOCATION, per_instance=not self._is_run)
            self._full = rows, array, len(held)
        self._full[1].bind()
        if self._is_run:
            GL.glDrawElements(GL.GL_TRIANGLES, mesh.index_count * count, GL.GL_UNSIGNED_INT, None)
        else:
            GL.glDrawElementsInstanced(GL.GL_TRIANGLES, mesh.index_count, GL.GL_UNSIGNED_INT, None, count)

    def draw_specks(self, count: int, is_cut: bool) -> None:
        if self._specks is None:
            self._specks = Buffer(self._rows.records[self._members]), VertexArray()
            self._specks[1].attach(self._specks[0], FIRST_ROW_LOCATION)
        self._specks[1].bind()
        faces = 1 if self.look.mesh == QUAD else 6 if is_cut else 3
        GL.glDrawArraysInstanced(GL.GL_POINTS, len(self._members) - count, count, faces)

    def release(self) -> None:
        """If it is drawn after this, it uploads its rows again."""
        self._release_full()
        for owner in self._specks or ():
            owner.release()
        self._specks = None

    def _release_full(self) -> None:
        for owner in self._full[:2] if self._full else ():
            owner.release()
        self._full = None
