"""Finds the ends of passages that lead nowhere."""

import numpy as np

from leveleditor.analysis.kernels.layout import HEADINGS
from leveleditor.analysis.reach import Reach
from leveleditor.analysis.ways import START
from leveleditor.geometry.arrays import Floats, unit, vector

# In the pawn's radii: a nook that is shallower than this is no passage.
_DEPTH = 4.0
# Walls face each other if the cosine between them is below this.
_FACING = -0.8
# For each mask of blocked headings, the way that the wall lies.
_WALL_WAYS: Floats = unit((np.arange(256)[:, None] >> np.arange(8) & 1) @ unit(vector(HEADINGS)))


def dead_ends(reach: Reach) -> list[int]:
    """The places that are farther from the start than all around them, between walls, with one way out.

    That leaves out the corners of rooms, whose walls do not face each other, and the far sides of loops, which have
    two ways out. The passage with the finish in it is no dead end.
    """
    ways, far = reach.ways, reach.walked
    walks = reach.usable & ~ways.jumps & (ways.target != ways.nowhere)
    is_peak = reach.reached.copy()
    is_peak[ways.source[walks & (far[ways.target] > far[ways.source])]] = False
    ends = {START, *ways.source[ways.finishing(ways.all_keys)].tolist()}
    found, depth = [], _DEPTH * reach.level.pawn.radius
    taken = np.zeros(len(far), bool)

    def neighbours(place: int) -> list[int]:
        edges = ways.leaving(place)
        return ways.target[edges[walks[edges]]].tolist()

    for peak in sorted(np.flatnonzero(is_peak).tolist(), key=lambda place: -far[place]):
        if taken[peak]:
            continue
        tip, rim, seen = [peak], set(), {peak}
        for place in tip:
            for other in set(neighbours(place)) - seen:
                seen.add(other)
                tip.append(other) if far[other] >= far[peak] - depth else rim.add(other)
            if far[place] > far[peak] or taken[place]:
                break
        else:
            walls = _WALL_WAYS[np.unique(ways.places["blocked"][tip])]
            group = [min(rim)] if rim else []
            for place in group:
                group += rim.intersection(neighbours(place)).difference(group)
            if rim and len(group) == len(rim) and (walls @ walls.T).min() < _FACING and ends.isdisjoint(tip):
                found.append(peak)
        taken[tip] = True
    return found
