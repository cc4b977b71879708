"""A few hundred neighbouring objects on the graphics card: the unit of uploading, and of culling."""

from collections.abc import Sequence

import numpy as np

from leveleditor.editing import marks
from leveleditor.geometry.arrays import Floats, Ints
from leveleditor.geometry.meshes import QUAD, VERTEX, MeshKey
from leveleditor.geometry.outlines import box_outlines, outlines
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import LevelObject
from leveleditor.render.assets import QUAD_RUN, Assets
from leveleditor.render.frame import Display
from leveleditor.render.gl import GL, Buffer, Records, VertexArray
from leveleditor.render.looks import Look, rows_by_look
from leveleditor.render.strokes import Strokes, vertices

FIRST_ROW_LOCATION = len(VERTEX.names or ())
_BOUNDING_BOX_COLOR = "#ffffff90"
_MARGIN_COLOR = "#7db4ffc0"


class Batch:
    """Opaque objects of one look."""

    def __init__(self, look: Look, rows: Records, assets: Assets) -> None:
        self.look, self._count = look, len(rows)
        self._is_run = look.mesh == QUAD
        self.mesh_key = QUAD_RUN if self._is_run else look.mesh
        self._mesh = assets.mesh(self.mesh_key)
        self._rows, self._array = Buffer(np.repeat(rows, 4) if self._is_run else rows), VertexArray()
        self._mesh.attach_to(self._array)
        self._array.attach(self._rows, FIRST_ROW_LOCATION, per_instance=not self._is_run)

    def draw(self) -> None:
        self._array.bind()
        if self._is_run:
            GL.glDrawElements(GL.GL_TRIANGLES, self._mesh.index_count * self._count, GL.GL_UNSIGNED_INT, None)
        else:
            GL.glDrawElementsInstanced(GL.GL_TRIANGLES, self._mesh.index_count, GL.GL_UNSIGNED_INT, None, self._count)

    def release(self) -> None:
        self._rows.release()
        self._array.release()


class Chunk:
    """At most `assets.QUADS_A_MESH` objects, with their rows in the table of states."""

    def __init__(self, objects: Sequence[LevelObject], state_rows: Ints, pawn: Pawn, assets: Assets) -> None:
        self.objects, self._state_rows, self._pawn = objects, state_rows, pawn
        self.origin: Floats = np.array(objects[len(objects) // 2].position)
        found = rows_by_look(objects, state_rows, self.origin, pawn, assets)
        self.batches = [Batch(look, rows, assets) for look, rows in found.items() if not look.blended]
        # These are sorted afresh for every frame.
        self.blended = {look: rows for look, rows in found.items() if look.blended}
        self.meshes: set[MeshKey] = {batch.mesh_key for batch in self.batches} | {look.mesh for look in self.blended}
        self.textures = {look.texture for look in found} | {item.texture for item in objects if item.texture}
        self._outlines: tuple[tuple[bool, bool], Strokes] | None = None

    def outlines(self, display: Display) -> Strokes:
        wanted = display.bounding_boxes, display.margin
        if self._outlines is None or self._outlines[0] != wanted:
            self._release_outlines()
            self._outlines = wanted, Strokes(self._outline_vertices(display))
        return self._outlines[1]

    def _outline_vertices(self, display: Display) -> list[Records]:
        parts = []
        for blocks, color in ((True, marks.VOLUME), (False, marks.TRIGGER)):
            chosen = [row for row, item in enumerate(self.objects) if item.blocks == blocks and item.role != "decor"]
            volumes = volumes_of([self.objects[row] for row in chosen], self._pawn)
            drawings = [(outlines(volumes), color, 1.6, True)]
            if display.margin:
                drawings.append((outlines(volumes, self._pawn.radius), _MARGIN_COLOR, 1.0, True))
            if display.bounding_boxes:
                drawings.append((box_outlines(*volumes.owner_bounds()), _BOUNDING_BOX_COLOR, 1.0, False))
            rows = self._state_rows[chosen]
            for (lines, owners), shade, width, dashed in drawings:
                parts.append(vertices(lines - self.origin, shade, width, dashed, rows[owners]))
        return parts

    def _release_outlines(self) -> None:
        if self._outlines:
            self._outlines[1].release()

    def release(self) -> None:
        self._release_outlines()
        for batch in self.batches:
            batch.release()
