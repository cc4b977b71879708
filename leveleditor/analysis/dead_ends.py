"""Finds the ends of passages that lead nowhere."""

import numpy as np

from leveleditor.analysis.reach import Reach
from leveleditor.analysis.ways import START
from leveleditor.geometry.arrays import UP, Bools, Floats, Ints, norm, unit
from leveleditor.geometry.pairs import meeting_pairs
from leveleditor.geometry.rays import slab_span

# In the pawn's radii: what is wider than this is a room, not a passage.
_WIDEST = 16
_STEPS_OUT = np.array([1, 3.3, 5.6, 8])
_ANGLES = np.radians(np.arange(2.5, 360, 10))
_RAYS = np.stack([np.cos(_ANGLES), 0 * _ANGLES, np.sin(_ANGLES)], axis=1)
# From the corner of a room more rays than this get away.
_MOUTH = 11
_PAIRS_AT_ONCE = 20_000


def dead_ends(reach: Reach) -> Floats:
    """The nooks that look out in one direction only, and hold neither the start nor a finish."""
    ways, pawn = reach.ways, reach.level.pawn
    eye = UP * min(pawn.jump_height + pawn.radius, pawn.height)
    feet = _candidates(reach, eye)
    sights = _sights(reach, feet + eye, _WIDEST * pawn.radius)
    width = (sights + np.roll(sights, len(_RAYS) // 2, axis=1)).min(axis=1, initial=np.inf)
    is_open = sights > width[:, None]
    openings = (is_open & ~np.roll(is_open, 1, axis=1)).sum(axis=1)
    is_end = (openings == 1) & (is_open.sum(axis=1) <= _MOUTH) & (width <= _WIDEST * pawn.radius)
    feet, sights, width = feet[is_end], sights[is_end], width[is_end]

    # Of those that see each other close by, the first stands for all; a start or a finish goes before them.
    ends = ways.feet[np.unique(np.append(ways.source[ways.finishing(ways.all_keys)], START))]
    points = np.concatenate([ends, feet])
    rows, others = meeting_pairs((feet - width[:, None], feet + width[:, None]), (points, points))
    offset = points[others] - feet[rows]
    sees = (norm(offset) < np.minimum(sights[rows, _ray_along(offset)], width[rows])) & (
        np.abs(offset[:, 1]) < pawn.height / 2
    )
    return np.delete(feet, rows[sees & (others < len(ends) + rows)], axis=0)


def _candidates(reach: Reach, eye: Floats) -> Floats:
    """Points out in the open from each corner that is farther from the start than all the places next to it."""
    ways, radius = reach.ways, reach.level.pawn.radius
    source, target = ways.source[reach.walks], ways.target[reach.walks]
    is_peak: Bools = reach.reached.copy()
    is_peak[source[reach.walked[target] > reach.walked[source]]] = False
    corners = ways.feet[is_peak[:-1]]
    sights = _sights(reach, corners + eye, _WIDEST * radius)
    outward = unit(np.minimum(sights, 2 * radius) @ _RAYS)
    room = sights[np.arange(len(corners)), _ray_along(outward)] - radius
    rows, steps = np.nonzero(_STEPS_OUT * radius < room[:, None])
    return corners[rows] + outward[rows] * _STEPS_OUT[steps, None] * radius


def _ray_along(directions: Floats) -> Ints:
    return (directions @ _RAYS.T).argmax(axis=1)


def _sights(reach: Reach, eyes: Floats, farthest: float) -> Floats:
    """How far each of the level rays goes from each eye. Doors are open, and round things count as their boxes."""
    solids = reach.ways.survey.solids
    rows, columns = meeting_pairs((eyes - farthest * (1 - UP), eyes + farthest * (1 - UP)), solids.bounds())
    sights = np.full((len(eyes), len(_RAYS)), 2 * farthest)
    for first in range(0, len(rows), _PAIRS_AT_ONCE):
        some, near = rows[first : first + _PAIRS_AT_ONCE], solids[columns[first : first + _PAIRS_AT_ONCE]]
        half = (near.half + near.radius[:, None]).T[:, :, None]
        origins, directions = near.to_local(eyes[some, None]), _RAYS @ near.axes
        enter, leave = slab_span(np.moveaxis(origins, 2, 0), np.moveaxis(directions, 2, 0), -half, half)
        np.minimum.at(sights, some, np.where((enter <= leave) & (enter >= 0), enter, np.inf))
    return sights
