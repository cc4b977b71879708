"""Thins a line of many points down to those that give it its shape."""

import numpy as np

from leveleditor.geometry.arrays import Bools, Floats, dot, norm

# Each round can double the points kept. Where that is not enough, as in a line of even zigzags, all are kept.
_MAX_ROUNDS = 40


def corners_within(points: Floats, tolerance: float, kept: Bools) -> Bools:
    """Which points to keep, with the ends and those `kept` already, so that none is further than this from the line.

    Douglas and Peucker's method, splitting every stretch at once.
    """
    kept = kept.copy()
    kept[:1] = kept[-1:] = True
    unsettled = np.flatnonzero(~kept)
    for _ in range(_MAX_ROUNDS):
        if not len(unsettled):
            break
        corners = np.flatnonzero(kept)
        stretch = np.searchsorted(corners, unsettled)
        start = points[corners[stretch - 1]]
        step, offset = points[corners[stretch]] - start, points[unsettled] - start
        share = np.clip(dot(offset, step) / np.maximum(dot(step, step), 1e-18), 0, 1)
        distance = norm(offset - share[:, None] * step)
        _, firsts, counts = np.unique(stretch, return_index=True, return_counts=True)
        furthest = np.repeat(np.maximum.reduceat(distance, firsts), counts)
        peaks = np.flatnonzero((distance == furthest) & (furthest > tolerance))
        # Of equals, the middle one: the first would shorten the stretch by just one point a round.
        _, firsts, counts = np.unique(stretch[peaks], return_index=True, return_counts=True)
        kept[unsettled[peaks[firsts + counts // 2]]] = True
        unsettled = unsettled[(furthest > tolerance) & ~kept[unsettled]]
    kept[unsettled] = True
    return kept
