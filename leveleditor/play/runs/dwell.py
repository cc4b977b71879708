"""Heat maps of where runs spent their time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from leveleditor.geometry.arrays import Bounds, Floats
from leveleditor.play.inputs import TICK
from leveleditor.play.runs.run import Trail

# In metres, the side of a square. A map with more than `_MAX_SQUARES` along a side gets larger squares.
SQUARE = 0.5
_MAX_SQUARES = 1024
# In metres. Heights are rounded to this.
_LAYER = 0.05
# A running pawn crosses more than a square between two points of its trail, so each stretch is sampled three times.
_SHARES = np.array([1, 3, 5]) / 6


@dataclass(frozen=True, eq=False)
class Dwell:
    """One run's seconds in each cell that it was in. Cells count squares along X and Z, and give Y in metres."""

    x: Floats
    y: Floats
    z: Floats
    seconds: Floats

    @cached_property
    def _bounds(self) -> Bounds:
        cells = np.array([self.x, self.y, self.z])
        return cells.min(axis=1, initial=np.inf), cells.max(axis=1, initial=-np.inf)

    def within(self, low: Floats, high: Floats) -> tuple[Floats, Floats, Floats]:
        """Returns the X, Z and seconds of the cells from `low` up to, but not including, `high`."""
        if (self._bounds[0] >= low).all() and (self._bounds[1] < high).all():
            return self.x, self.z, self.seconds
        cells = np.array([self.x, self.y, self.z])
        counted = ((cells >= low[:, None]) & (cells < high[:, None])).all(axis=0)
        return self.x[counted], self.z[counted], self.seconds[counted]


@dataclass(frozen=True, eq=False)
class Heat:
    """`seconds[column, row]` were spent in the square that begins `side` * (column, row) from `corner`, in X and Z."""

    seconds: Floats
    corner: tuple[float, float]
    side: float


def dwell_of(trail: Trail) -> Dwell:
    steps = np.diff(trail.feet, axis=0) * trail.walked[:, None]
    x, y, z = (trail.feet[:-1, None] + steps[:, None] * _SHARES[:, None]).reshape(-1, 3).T
    seconds = np.repeat(np.diff(trail.ticks) * TICK / len(_SHARES), len(_SHARES))
    cells = np.array([x // SQUARE, np.round(y / _LAYER) * _LAYER, z // SQUARE])
    order = np.lexsort(cells)
    firsts = np.flatnonzero(np.diff(cells[:, order], prepend=np.inf).any(axis=0))
    x, y, z = cells[:, order[firsts]]
    return Dwell(x, y, z, np.add.reduceat(seconds[order], firsts))


def heat_of(dwells: Sequence[Dwell], heights: tuple[float, float], area: Bounds) -> Heat | None:
    """Sums the time spent between these heights and over this area. Returns None if there is none."""
    low, high = area[0] // SQUARE, area[1] // SQUARE + 1
    low[1], high[1] = heights
    parts = [dwell.within(low, high) for dwell in dwells]
    if not any(len(part[0]) for part in parts):
        return None
    x, z, seconds = map(np.concatenate, zip(*parts, strict=True))
    left, top = x.min(), z.min()
    merged = math.ceil((max(x.max() - left, z.max() - top) + 1) / _MAX_SQUARES)
    columns, rows = (x - left).astype(np.int64) // merged, (z - top).astype(np.int64) // merged
    shape = int(columns.max()) + 1, int(rows.max()) + 1
    total = np.bincount(columns * shape[1] + rows, seconds, shape[0] * shape[1]).astype(np.float64)
    return Heat(total.reshape(shape), (left * SQUARE, top * SQUARE), merged * SQUARE)
