"""A few hundred neighbouring objects on the GPU: the unit of uploading, and of culling."""

from collections.abc import Sequence

import numpy as np

from leveleditor.editing import marks
from leveleditor.formats.texture_paths import textures_of
from leveleditor.geometry.arrays import Floats, Ints, norm
from leveleditor.geometry.meshes import MeshKey
from leveleditor.geometry.outlines import box_outlines, outlines
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import LevelObject
from leveleditor.render.assets import Assets
from leveleditor.render.batch import Batch, speck_thresholds
from leveleditor.render.frame import Display
from leveleditor.render.looks import Rows
from leveleditor.render.overlays import Strokes, vertices

_BOUNDING_BOX_COLOR = "#ffffff90"
_MARGIN_COLOR = "#7db4ffc0"
# The outline of anything shorter than this many pixels would only be a blot.
_MIN_OUTLINED = 5


class Chunk:
    """At most `assets.QUADS_PER_MESH` objects, with their rows in the table of states."""

    def __init__(self, objects: Sequence[LevelObject], state_rows: Ints, pawn: Pawn, assets: Assets) -> None:
        self.objects, self._state_rows, self._pawn, self._assets = objects, state_rows, pawn, assets
        self.origin: Floats = np.array(objects[len(objects) // 2].position)
        # The least that a pixel covers here in the frame being drawn, in metres; 0 to draw everything in full.
        self.pixel_size = 0.0
        # Whether it lies beyond the baked light in that frame.
        self.is_unbaked = False
        self._rows = rows = Rows(objects, state_rows, self.origin, pawn, assets)
        self._specks_from = speck_thresholds(rows, objects)
        self.batches = [
            Batch(look, rows, chosen, self._specks_from[chosen], assets)
            for look, chosen in rows.members.items()
            if not look.blended
        ]
        self._gather_blended()
        self.meshes: set[MeshKey] = {batch.mesh_key for batch in self.batches} | {look.mesh for look in self.blended}
        self.textures = {look.texture for look in rows.members} | set(textures_of(objects))
        self._outlines: tuple[object, Strokes, Floats] | None = None

    def repaint(self, objects: Sequence[LevelObject]) -> None:
        """Takes the same objects in new colours."""
        self.objects = objects
        self._rows.repaint(objects, self._assets)
        self._gather_blended()
        for batch in self.batches:
            batch.release()

    def outlines(self, display: Display) -> tuple[Strokes, int]:
        """The volumes' outlines, and how many of their vertices, from the first, are worth drawing in this frame."""
        wanted = display.bounding_boxes, display.margin, display.volumes_alone
        if self._outlines is None or self._outlines[0] != wanted:
            self._release_outlines()
            self._outlines = wanted, *self._sorted_outlines(display)
        _, strokes, until = self._outlines
        return strokes, 2 * (len(until) - int(until.searchsorted(0 if display.volumes_alone else self.pixel_size)))

    def _gather_blended(self) -> None:
        """These are sorted afresh for every frame."""
        self.blended = {look: self._rows.records[chosen] for look, chosen in self._rows.members.items() if look.blended}

    def _sorted_outlines(self, display: Display) -> tuple[Strokes, Floats]:
        """The segments that stay longest as pixels grow come first. With them, the rising sizes at which they go."""
        parts, ends = [], []
        for blocks, color in ((True, marks.VOLUME), (False, marks.TRIGGER)):
            chosen = [row for row, item in enumerate(self.objects) if item.blocks == blocks and item.role != "decor"]
            volumes = volumes_of([self.objects[row] for row in chosen], self._pawn)
            low, high = volumes.owner_bounds()
            blots_from = norm(high - low) / _MIN_OUTLINED
            # A speck outlines itself.
            own = np.where(self._rows.records["scale"][chosen, 3], self._specks_from[chosen], np.inf)
            drawings = [(outlines(volumes), color, 1.6, True, np.minimum(blots_from, own))]
            if display.margin:
                drawings.append((outlines(volumes, self._pawn.radius), _MARGIN_COLOR, 1.0, True, blots_from))
            if display.bounding_boxes:
                drawings.append((box_outlines(low, high), _BOUNDING_BOX_COLOR, 1.0, False, blots_from))
            rows = self._state_rows[chosen]
            for (lines, owners), shade, width, dashed, until in drawings:
                parts.append(vertices(lines - self.origin, shade, width, dashed, rows[owners]))
                ends.append(until[owners])
        until = np.concatenate(ends)
        order = np.argsort(-until, kind="stable")
        return Strokes([np.concatenate(parts).reshape(-1, 2)[order].ravel()]), np.sort(until).astype(np.float32)

    def _release_outlines(self) -> None:
        if self._outlines:
            self._outlines[1].release()

    def release(self) -> None:
        self._release_outlines()
        for batch in self.batches:
            batch.release()
