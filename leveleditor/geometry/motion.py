"""Where a moving object is at a given time."""

from collections.abc import Sequence

import numpy as np

from leveleditor.geometry.arrays import Floats, norm, stacked
from leveleditor.model.shapes import Motion
from leveleditor.model.values import ZERO


def route(motion: Motion) -> Floats:
    """The offsets of one full cycle, in order. After the last, the object is at the first again."""
    out = [ZERO, *motion.path]
    back = {"bounce": out[-2::-1], "loop": [ZERO], "restart": []}[motion.mode]
    return stacked(out + back, 3)


class Motions:
    """Many motions, with their routes laid end to end so that one look-up finds all their offsets."""

    def __init__(self, motions: Sequence[Motion]) -> None:
        routes = [route(motion) for motion in motions]
        self._points = np.concatenate([np.zeros((1, 3)), *routes])
        self._travelled = np.concatenate([[0], np.cumsum(norm(np.diff(self._points, axis=0)))])
        counts = np.array([len(points) for points in routes], np.int64)
        lasts = np.cumsum(counts)
        self._starts = self._travelled[lasts - counts + 1]
        self._lengths = self._travelled[lasts] - self._starts
        self._speeds = np.array([motion.speed for motion in motions]) * (self._lengths > 0)

    def offsets_at(self, seconds: float) -> Floats:
        distances = self._starts + self._speeds * seconds % np.where(self._lengths > 0, self._lengths, 1)
        return np.stack([np.interp(distances, self._travelled, self._points[:, axis]) for axis in range(3)], axis=1)
