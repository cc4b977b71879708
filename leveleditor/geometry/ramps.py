"""Finds every step that the pawn walks up, and makes a ramp over it. An engine's character stops at a bare step."""

from dataclasses import replace

import numpy as np

from leveleditor.geometry.arrays import UP, Bools, Floats, Ints, dot, norm
from leveleditor.geometry.boxes import Volumes
from leveleditor.geometry.pairs import meeting_pairs
from leveleditor.geometry.rays import slab_span
from leveleditor.geometry.start import top_faces
from leveleditor.model.settings import Pawn

# In metres. A round foot rides over a lower step, a narrower top is no tread, and a wider gap parts two steps.
_LEAST_RISE, _LEAST_WIDTH, _MOST_GAP = 0.04, 0.08, 0.05
# A ramp is this many times as long as it is high, unless the tread under it is shorter.
_RUN_PER_RISE = 1.6
_THICKNESS = 0.02
_SIDES = np.array([(0, 1), (0, -1), (1, 1), (1, -1)])


def step_ramps(solids: Volumes, pawn: Pawn) -> Volumes:
    """Each ramp is a thin box, and has the owner of the step that it leads up to. It need not be part of stairs."""
    tops = top_faces(solids[solids.are_upright()], 1.0)
    tops = tops[tops.half[:, :2].min(axis=1) >= _LEAST_WIDTH / 2]
    low, high = tops.bounds()
    reach = np.array([_MOST_GAP, pawn.step_height + 1e-4, _MOST_GAP])
    upper, lower = meeting_pairs((low - reach, high + reach * [1, 0, 1]), (low, high))
    is_step = tops.centre[upper, 1] - tops.centre[lower, 1] >= _LEAST_RISE
    return _ramps(tops[upper[is_step].repeat(4)], tops[lower[is_step].repeat(4)], solids, pawn)


def _inside(tops: Volumes, points: Floats, directions: Floats) -> tuple[Floats, Floats]:
    """Returns where each horizontal line enters and leaves its top, seen from above."""
    origins = tops.to_local(points[:, None])[:, 0, :2]
    along = dot(tops.axes.transpose(0, 2, 1), directions[:, None])[:, :2]
    return slab_span(origins.T, along.T, -tops.half[:, :2].T, tops.half[:, :2].T)


def _ramps(upper: Volumes, lower: Volumes, solids: Volumes, pawn: Pawn) -> Volumes:
    """Takes each pair of tops four times, once for each edge of the upper."""
    rows: Ints = np.arange(len(upper))
    axis, sign = _SIDES[rows % 4].T
    outward, half_length = upper.axes[rows, :, axis] * sign[:, None], upper.half[rows, 1 - axis]
    along, rise = np.cross(UP, outward), upper.centre[:, 1] - lower.centre[:, 1]
    edge = upper.centre + outward * upper.half[rows, axis, None]
    first, last = np.clip(_inside(lower, edge + 1.5 * _MOST_GAP * outward, along), -half_length, half_length)
    edge += along * (first + last)[:, None] / 2
    run = np.minimum(_inside(lower, edge, outward)[1], _RUN_PER_RISE * rise)
    slope = outward * run[:, None] - np.outer(rise, UP)
    length = norm(slope)
    normal = np.cross(slope / length[:, None], along)
    axes = np.stack([along, normal, slope / length[:, None]], axis=2)
    half = np.stack([last - first, np.full(len(rows), _THICKNESS), length], axis=1) / 2
    ramps = replace(upper, centre=edge + slope / 2 - normal * _THICKNESS / 2, axes=axes, half=half)
    # A narrow ramp would be a fin in the way of those who pass it.
    wanted = np.flatnonzero((last - first >= 1.5 * pawn.radius) & (run >= _LEAST_WIDTH))
    # An edge is no step if something else stands against it, or on it.
    is_blocked = _is_near(solids, (edge + 1.5 * _MOST_GAP * outward - np.outer(rise / 3, UP))[wanted], 0.0)
    is_blocked |= _is_near(solids, edge[wanted] + UP * pawn.height / 2, _LEAST_WIDTH)
    return ramps[wanted[~is_blocked]]


def _is_near(solids: Volumes, points: Floats, reach: float) -> Bools:
    point, solid = meeting_pairs((points - reach, points + reach), solids.bounds())
    near = solids[solid]
    gaps = norm(np.maximum(np.abs(near.to_local(points[point][:, None])[:, 0]) - near.half, 0)) - near.radius
    return np.isin(np.arange(len(points)), point[gaps <= reach])
