"""The table that shaders look each object up in: selecting, hiding, dragging and moving change it, and no geometry."""

from collections.abc import Iterable, Mapping

import numpy as np

from leveleditor.geometry.arrays import Floats, Ints
from leveleditor.geometry.coplanar import MAX_RANK, Face
from leveleditor.geometry.index import SpatialIndex
from leveleditor.render.gl import GL, IMAGE_UNIT, STATE_UNIT
from leveleditor.render.looks import FIRST_RANK_BIT, STATE_COLUMNS

# As common.glsl numbers them.
HIDDEN, SELECTED, HOVERED, OVERLAPS, LIFTED, TOUCHED = (1 << bit for bit in range(6))
_NO_ROWS = np.zeros(0, np.int64)

# The first rows belong to no object: one for marks, then those for objects that are only proposed.
PLAIN_ROW = 0
_PROPOSED_FLAGS = (HOVERED, SELECTED, HOVERED | OVERLAPS, SELECTED | OVERLAPS)
FIRST_OBJECT_ROW = 1 + len(_PROPOSED_FLAGS)
_ABOVE_COMMON_RANKS = sum(MAX_RANK // 2 << FIRST_RANK_BIT + 4 * face for face in range(6))


def proposed_row(selected: bool, overlaps: bool) -> int:
    return 1 + selected + 2 * overlaps


class States:
    def __init__(self, index: SpatialIndex) -> None:
        self._index = index
        self._texture = int(GL.glGenTextures(1))
        self.table = np.zeros((STATE_COLUMNS, 4), np.uint32)
        self.table[1:FIRST_OBJECT_ROW, 3] = [flags | _ABOVE_COMMON_RANKS for flags in _PROPOSED_FLAGS]
        self._flagged: dict[int, tuple[frozenset[str] | None, Ints]] = {}
        self._offset_rows: Ints = _NO_ROWS
        self._uploaded_lines = 0
        self._dirty_lines: set[int] = set()

    def rows_of(self, ids: Iterable[str]) -> Ints:
        return self._index.slots_of(ids) + FIRST_OBJECT_ROW

    def renew(self, fresh: Iterable[str], slots_changed_hands: bool) -> None:
        """Call after the index changes, with the ids that were added or changed."""
        if (needed := len(self._index.ids) + FIRST_OBJECT_ROW) > len(self.table):
            lines = needed * 5 // 4 // STATE_COLUMNS + 1
            self.table = np.pad(self.table, ((0, lines * STATE_COLUMNS - len(self.table)), (0, 0)))
        self.table[self._touch(self.rows_of(fresh)), 3] &= (1 << FIRST_RANK_BIT) - 1
        if slots_changed_hands:
            self._flagged = {bit: (None, rows) for bit, (_, rows) in self._flagged.items()}

    def set_ranks(self, ranks: Mapping[Face, int]) -> None:
        rows = self._touch(self.rows_of(owner for owner, _ in ranks))
        for row, ((_, face), rank) in zip(rows, ranks.items(), strict=True):
            bit = FIRST_RANK_BIT + 4 * face
            self.table[row, 3] = int(self.table[row, 3]) & ~(MAX_RANK << bit) | rank << bit

    def flag(self, bit: int, ids: frozenset[str]) -> None:
        """Sets a flag on just these objects."""
        before, rows = self._flagged.get(bit, (None, _NO_ROWS))
        if before is not ids and before != ids:
            self.table[self._touch(rows), 3] &= ~np.uint32(bit)
            rows = self._touch(self._index.slots_among(ids) + FIRST_OBJECT_ROW)
            self.table[rows, 3] |= bit
        self._flagged[bit] = ids, rows

    def set_offsets(self, ids: Iterable[str], offsets: Floats) -> None:
        self.table[self._touch(self._offset_rows), :3] = 0
        self._offset_rows = self._touch(self.rows_of(ids))
        self.table[self._offset_rows, :3] = offsets.astype(np.float32).view(np.uint32)

    def _touch(self, rows: Ints) -> Ints:
        self._dirty_lines.update(np.flatnonzero(np.bincount(rows // STATE_COLUMNS)).tolist())
        return rows

    def flags_of(self, rows: Ints) -> Ints:
        return self.table[rows, 3].astype(np.int64)

    def offsets_of(self, rows: Ints) -> Floats:
        return self.table[rows, :3].view(np.float32).astype(np.float64)

    def bind(self) -> None:
        GL.glActiveTexture(GL.GL_TEXTURE0 + STATE_UNIT)
        GL.glBindTexture(GL.GL_TEXTURE_2D, self._texture)
        lines, layout = self.table.reshape(-1, STATE_COLUMNS, 4), (GL.GL_RGBA_INTEGER, GL.GL_UNSIGNED_INT)
        if len(lines) != self._uploaded_lines:
            GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, GL.GL_RGBA32UI, STATE_COLUMNS, len(lines), 0, *layout, lines)
            for setting in (GL.GL_TEXTURE_MIN_FILTER, GL.GL_TEXTURE_MAG_FILTER):
                GL.glTexParameteri(GL.GL_TEXTURE_2D, setting, GL.GL_NEAREST)
        else:
            for line in self._dirty_lines:
                GL.glTexSubImage2D(GL.GL_TEXTURE_2D, 0, 0, line, STATE_COLUMNS, 1, *layout, lines[line])
        self._uploaded_lines, self._dirty_lines = len(lines), set()
        GL.glActiveTexture(GL.GL_TEXTURE0 + IMAGE_UNIT)

    def release(self) -> None:
        GL.glDeleteTextures(1, [self._texture])
