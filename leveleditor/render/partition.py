"""Divides objects into groups of neighbours, which are culled as one."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from leveleditor.geometry.arrays import Bounds, Floats, Ints
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import LevelObject
from leveleditor.render.looks import BADGE_SIZE


def drawn_bounds(objects: Sequence[LevelObject], low: Floats, high: Floats, pawn: Pawn) -> Bounds:
    """Grows the objects' bounds to hold each one's badge, its margin, and its whole path."""
    spare = max(2 * BADGE_SIZE, pawn.radius) + 0.21 * (high - low).min(axis=1, keepdims=True)
    low, high = low - spare, high + spare
    for row, item in enumerate(objects):
        if item.motion and item.motion.path:
            low[row] += np.minimum(np.min(item.motion.path, axis=0), 0)
            high[row] += np.maximum(np.max(item.motion.path, axis=0), 0)
    return low, high


def spatial_partition(points: Floats, most: int) -> Iterator[Ints]:
    """Cuts the points in two across their longest extent until no part has more than `most`."""
    waiting = [np.arange(len(points))]
    while waiting:
        rows = waiting.pop()
        if len(rows) <= most:
            yield rows
        else:
            along = points[rows, int(np.ptp(points[rows], axis=0).argmax())]
            parts = math.ceil(len(rows) / most)
            waiting += np.split(rows[np.argsort(along, kind="stable")], [len(rows) * (parts // 2) // parts])
