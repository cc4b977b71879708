"""Finds the ends of passages that lead nowhere."""

import numpy as np

from leveleditor.analysis.kernels.layout import HEADINGS
from leveleditor.analysis.reach import Reach
from leveleditor.analysis.ways import START
from leveleditor.geometry.arrays import Floats, unit, vector

# In the pawn's radii: how deep a nook must be, and how far from its end its walls are sought.
_DEPTH, _WIDTH = 3.5, 7.5
# Walls face each other if the cosine between them is below this.
_FACING = -0.8
# For each mask of blocked headings, the way that the wall lies.
_WALL_WAYS: Floats = unit((np.arange(256)[:, None] >> np.arange(8) & 1) @ unit(vector(HEADINGS)))


def dead_ends(reach: Reach) -> list[int]:
    """The places that are farther from the start than all around them, between walls, with one way out.

    That leaves out the corners of rooms, whose walls do not face each other, and the far sides of loops, which have
    two ways out. A passage with the start or a finish in it is no dead end.
    """
    ways, far = reach.ways, reach.walked
    is_peak = reach.reached.copy()
    is_peak[ways.source[reach.walks & (far[ways.target] > far[ways.source])]] = False
    ends = {START, *ways.source[ways.finishing(ways.all_keys)].tolist()}
    found: list[int] = []
    counted: set[int] = set()
    for peak in sorted(np.flatnonzero(is_peak).tolist(), key=lambda place: -far[place]):
        if peak in counted or not (tip := _tip_of(reach, peak)):
            continue
        tip |= ways.around(peak, _WIDTH * reach.level.pawn.radius, reach.walks)
        walls = _WALL_WAYS[np.unique(ways.places["blocked"][list(tip)])]
        if (walls @ walls.T).min() < _FACING and ends.isdisjoint(tip):
            found.append(peak)
            counted |= tip
    return found


def _tip_of(reach: Reach, peak: int) -> set[int] | None:
    """The places near a peak that are nearly as far as it is; None if one is farther, or they have two ways out."""
    far, tip, rim = reach.walked, [peak], set[int]()
    least = far[peak] - _DEPTH * reach.level.pawn.radius
    for place in tip:
        if far[place] > far[peak]:
            return None
        for other in _neighbours(reach, place).difference(tip):
            tip.append(other) if far[other] >= least else rim.add(other)
    way_out = sorted(rim)[:1]
    for place in way_out:
        way_out += rim.intersection(_neighbours(reach, place)).difference(way_out)
    return set(tip) if rim and len(way_out) == len(rim) else None


def _neighbours(reach: Reach, place: int) -> set[int]:
    edges = reach.ways.leaving(place)
    return set(reach.ways.target[edges[reach.walks[edges]]].tolist())
