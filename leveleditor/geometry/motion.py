"""Where a moving object is at a given time."""

import numpy as np

from leveleditor.geometry.arrays import Floats, norm, stacked
from leveleditor.model.shapes import Motion
from leveleditor.model.values import ZERO


def route(motion: Motion) -> Floats:
    """The offsets of one full cycle, in order. After the last, the object is at the first again."""
    out = [ZERO, *motion.path]
    back = {"bounce": out[-2::-1], "loop": [ZERO], "restart": []}[motion.mode]
    return stacked(out + back, 3)


def offset_at(motion: Motion, seconds: float) -> Floats:
    points = route(motion)
    travelled = np.concatenate([[0], np.cumsum(norm(np.diff(points, axis=0)))])
    if travelled[-1] == 0:
        return points[0]
    distance = motion.speed * seconds % travelled[-1]
    return np.array([np.interp(distance, travelled, points[:, axis]) for axis in range(3)])
