"""Grids of cells with walls on their edges, as rectangles. Cell (col, row) starts at x = col·cell, z = row·cell."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from leveleditor.model.shapes import Rectangle

Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class EdgeWalls:
    """`north[row, col]` is the wall on a cell's side towards row 0, and `west[row, col]` that towards column 0.

    `north` has one more row than the grid, and `west` one more column, for the far sides.
    """

    north: Flags
    west: Flags

    @classmethod
    def everywhere(cls, columns: int, rows: int) -> "EdgeWalls":
        return cls(np.ones((rows + 1, columns), bool), np.ones((rows, columns + 1), bool))

    def open_between(self, first: tuple[int, int], second: tuple[int, int]) -> None:
        """Removes the wall between two neighbours, each given as (col, row)."""
        col, row = max(first, second)
        (self.north if first[0] == second[0] else self.west)[row, col] = False


def _runs(flags: Flags) -> Iterator[tuple[int, int, int]]:
    """Each unbroken run of flags in a line, as (line, start, end)."""
    steps = np.diff(np.pad(flags, ((0, 0), (1, 1))).astype(np.int8))
    lines, starts = np.nonzero(steps == 1)
    return zip(lines.tolist(), starts.tolist(), np.nonzero(steps == -1)[1].tolist(), strict=True)


def wall_rectangles(walls: EdgeWalls, cell: float, height: float, floor: float, color: str) -> list[Rectangle]:
    """One rectangle for each straight stretch of wall."""
    y = floor + height / 2
    along_x = [
        Rectangle(position=((start + end) * cell / 2, y, row * cell), size=((end - start) * cell, height), color=color)
        for row, start, end in _runs(walls.north)
    ]
    along_z = [
        Rectangle(
            position=(col * cell, y, (start + end) * cell / 2),
            rotation=(0, 90, 0),
            size=((end - start) * cell, height),
            color=color,
        )
        for col, start, end in _runs(walls.west.T)
    ]
    return along_x + along_z


def floor_rectangles(covered: Flags, cell: float, floor: float, color: str) -> list[Rectangle]:
    """A few rectangles that cover the flagged cells, `covered[row, col]`, and do not overlap."""
    first_rows: dict[tuple[int, int, int], int] = {}
    for row, start, end in _runs(covered):
        first_rows[row + 1, start, end] = first_rows.pop((row, start, end), row)
    return [
        Rectangle(
            name="Floor",
            position=((start + end) * cell / 2, floor, (first + last) * cell / 2),
            rotation=(-90, 0, 0),
            size=((end - start) * cell, (last - first) * cell),
            color=color,
        )
        for (last, start, end), first in first_rows.items()
    ]
