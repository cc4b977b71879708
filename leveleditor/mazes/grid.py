"""Grids of cells and their walls, as objects. Cell (col, row) starts at x = col·cell, z = row·cell."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from leveleditor.geometry.arrays import Bools, Ints, true_runs
from leveleditor.model import presets, progress
from leveleditor.model.shapes import Box, Cylinder, Rectangle
from leveleditor.model.values import Vec3

# A floor's and its walls' colours, storey by storey.
COLORS = (("#6f7d6a", "#d9c7a3"), ("#667389", "#a9c4d9"), ("#8a6f66", "#e0ab94"), ("#72698a", "#c3b5dc"))
# For each step in (col, row).
YAWS = {(0, -1): 0, (-1, 0): 90, (0, 1): 180, (1, 0): -90}
# Objects made between two reports of progress.
_BATCH = 4096


@dataclass(frozen=True)
class EdgeWalls:
    """`north[row, col]` is the wall on a cell's side towards row 0, and `west[row, col]` that towards column 0.

    `north` has one more row than the grid, and `west` one more column, for the far sides.
    """

    north: Bools
    west: Bools

    @classmethod
    def everywhere(cls, columns: int, rows: int) -> "EdgeWalls":
        return cls(np.ones((rows + 1, columns), bool), np.ones((rows, columns + 1), bool))

    @classmethod
    def nowhere(cls, columns: int, rows: int) -> "EdgeWalls":
        return cls(np.zeros((rows + 1, columns), bool), np.zeros((rows, columns + 1), bool))

    def enclosing(self, cells: Bools) -> "EdgeWalls":
        """With a wall on the grid's outside wherever one of these cells meets it."""
        north, west = self.north.copy(), self.west.copy()
        north[[0, -1]] |= cells[[0, -1]]
        west[:, [0, -1]] |= cells[:, [0, -1]]
        return EdgeWalls(north, west)

    def stretches(self) -> int:
        return len(true_runs(self.north)) + len(true_runs(self.west.T))

    def open_between(self, first: tuple[int, int], second: tuple[int, int]) -> None:
        """Removes the wall between two neighbours, each given as (col, row)."""
        col, row = max(first, second)
        (self.north if first[0] == second[0] else self.west)[row, col] = False


def _stacked_runs(flags: Bools) -> Ints:
    """Rows of (left, top, right, bottom) that cover the flags once: runs, joined with the equal ones below them."""
    runs = true_runs(flags)
    runs = runs[np.lexsort(runs.T[[0, 2, 1]])]
    is_first = np.ones(len(runs), bool)
    is_first[1:] = np.any(np.diff(runs, axis=0) != (1, 0, 0), axis=1)
    first, last = runs[is_first], runs[np.roll(is_first, -1)]
    return np.column_stack([first[:, 1], first[:, 0], first[:, 2], last[:, 0] + 1])


def _run_lengths(flags: Bools) -> Ints:
    """For each flag, the length of its run."""
    runs = true_runs(flags)
    lengths, sizes = np.zeros(flags.shape, np.int64), runs[:, 2] - runs[:, 1]
    lengths[flags] = np.repeat(sizes, sizes)
    return lengths


def blocks_of(solid: Bools) -> Ints:
    """Few rows of (left, top, right, bottom), in reading order, that cover the flagged cells and do not overlap."""
    # Thin walls do best when the longer runs through a junction, and thick ones when all are cut one way.
    lies_along = solid & (_run_lengths(solid) >= _run_lengths(solid.T).T)
    blocks = min(
        (
            np.vstack([_stacked_runs(along), _stacked_runs((solid & ~along).T)[:, [1, 0, 3, 2]]])
            for along in (lies_along, solid, np.zeros_like(solid))
        ),
        key=len,
    )
    return blocks[np.lexsort(blocks.T[:2])]


def _reported(rows: Ints) -> Iterator[list[int]]:
    for begin in range(0, len(rows), _BATCH):
        progress.report("Building walls", begin / len(rows))
        yield from rows[begin : begin + _BATCH].tolist()


def wall_rectangles(walls: EdgeWalls, cell: float, height: float, floor: float, color: str) -> list[Rectangle]:
    """One rectangle for each straight stretch of wall."""
    y = floor + height / 2
    along_x = [
        Rectangle(position=((start + end) * cell / 2, y, row * cell), size=((end - start) * cell, height), color=color)
        for row, start, end in _reported(true_runs(walls.north))
    ]
    along_z = [
        Rectangle(
            position=(col * cell, y, (start + end) * cell / 2),
            rotation=(0, 90, 0),
            size=((end - start) * cell, height),
            color=color,
        )
        for col, start, end in _reported(true_runs(walls.west.T))
    ]
    return along_x + along_z


def floor_rectangles(covered: Bools, cell: float, floor: float, color: str) -> list[Rectangle]:
    """A few rectangles that cover the flagged cells, `covered[row, col]`, and do not overlap."""
    blocks = _stacked_runs(covered)
    return [
        Rectangle(
            name="Floor",
            position=((left + right) * cell / 2, floor, (top + bottom) * cell / 2),
            rotation=(-90, 0, 0),
            size=((right - left) * cell, (bottom - top) * cell),
            color=color,
        )
        for left, top, right, bottom in blocks[np.lexsort(blocks.T[[0, 3]])].tolist()
    ]


def wall_boxes(blocks: Ints, cell: float, height: float, color: str) -> list[Box]:
    return [
        Box(
            position=((left + right) * cell / 2, height / 2, (top + bottom) * cell / 2),
            size=((right - left) * cell, height, (bottom - top) * cell),
            color=color,
        )
        for left, top, right, bottom in _reported(blocks)
    ]


def finish_in_cell(feet: Vec3, cell: float) -> Cylinder:
    """Small enough not to be touched through a wall."""
    finish = presets.finish(feet)
    return replace(finish, name="Finish", radius=min(finish.radius, max(cell / 2 - 0.1, cell / 4)))
