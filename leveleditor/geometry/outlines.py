"""Lines that show volumes and paths: wireframes as (n, 2, 3) segments, outlines from above, and polylines."""

from functools import cache
from itertools import pairwise

import numpy as np

from leveleditor.geometry.arrays import AXES, Bools, Floats, Ints, ascending, dot, norm
from leveleditor.geometry.boxes import BOX_EDGES, CORNER_SIGNS, Volumes, boxes

# Segments in a quarter circle.
_ARC_STEPS = 6
# In a chain of capsules, one in this many is drawn with a ring.
_LINKS_PER_RING = 4
# Kinds of template, beside the three bits that tell along which axes a volume extends.
_ROUNDED, _LINK = 8, 16


def _rounded_template() -> tuple[Floats, Floats]:
    """For each end of each segment: the corner that it belongs to, and its direction from that corner."""
    quarter = np.linspace(0, np.pi / 2, _ARC_STEPS + 1)
    corners, directions = [], []
    for axis in range(3):
        first, second = AXES[axis - 2], AXES[axis - 1]
        arc = np.outer(np.cos(quarter), first) + np.outer(np.sin(quarter), second)
        for corner in CORNER_SIGNS:
            corners += [[corner, corner]] * _ARC_STEPS
            directions += [[start * corner, end * corner] for start, end in pairwise(arc)]
        for ends in CORNER_SIGNS[BOX_EDGES[4 * axis : 4 * axis + 4]]:
            corners += [ends, ends]
            directions += [ends * first, ends * second]
    return np.array(corners), np.array(directions)


def outlines(volumes: Volumes, margin: float = 0.0) -> tuple[Floats, Ints]:
    """The segments that trace the volumes, grown by `margin`, and the owner of each segment."""
    radius = volumes.radius + margin
    # Volumes that are flat along the same axes have the same segments to spare.
    builds = (volumes.half > 0) @ [1, 2, 4] + _ROUNDED * (radius > 0)
    # Every capsule of a chain in full would be a scribble; its sides, and a ring now and then, show the tube.
    is_link = (volumes.radius > 0) & (np.bincount(volumes.owner)[volumes.owner] > 1)
    builds[is_link] = _LINK + (np.flatnonzero(is_link) % _LINKS_PER_RING == 0)
    segments, owners = [np.zeros((0, 2, 3))], [np.zeros(0, np.int64)]
    for build in ascending(builds):
        chosen = builds == build
        part = volumes[chosen]
        corners, directions = _template(int(build))
        local = corners.reshape(-1, 3) * part.half[:, None] + directions.reshape(-1, 3) * radius[chosen, None, None]
        segments.append(part.to_world(local).reshape(-1, 2, 3))
        owners.append(np.repeat(part.owner, len(corners)))
    return np.concatenate(segments), np.concatenate(owners)


@cache
def _template(build: int) -> tuple[Floats, Floats]:
    if build >= _LINK:
        corners, directions = _template(_ROUNDED | 2)
        level = ~directions[..., 1].any(axis=1)
        is_side, is_ring = corners[:, 0, 1] != corners[:, 1, 1], level & (corners[..., 1] > 0).all(axis=1)
        kept = is_side | is_ring * (build > _LINK)
        return corners[kept], directions[kept]
    sharp = CORNER_SIGNS[BOX_EDGES]
    corners, directions = _rounded_template() if build & _ROUNDED else (sharp, np.zeros_like(sharp))
    extended = np.array([bool(build & bit) for bit in (1, 2, 4)])
    points = (corners * extended + directions / 3).round(9) + 0.0
    _, rows = np.unique(points.reshape(-1, 6), axis=0, return_index=True)
    rows = rows[norm(points[rows, 0] - points[rows, 1]) > 0]
    return corners[rows], directions[rows]


def box_outlines(low: Floats, high: Floats) -> tuple[Floats, Ints]:
    """The edges of (n, 3) world-aligned boxes, and the row of each."""
    return outlines(boxes((high - low) / 2, centre=(high + low) / 2))


def polyline(points: Floats) -> Floats:
    return np.stack([points[:-1], points[1:]], axis=1)


def circle(centre: Floats, first: Floats, second: Floats, steps: int = 64, degrees: float = 360) -> Floats:
    """Points round a centre, from the radius vector `first` towards `second`."""
    turn = np.linspace(0, np.radians(degrees), steps + 1)
    return centre + np.outer(np.cos(turn), first) + np.outer(np.sin(turn), second)


def shadows(volumes: Volumes) -> tuple[Floats, Floats, Floats]:
    """The six corners of each box's shadow, its area, and its longest diagonal. Points are (x, z) from its centre."""
    arms = (volumes.axes * volumes.half[:, None])[:, ::2].transpose(0, 2, 1)
    arms = np.where((arms[..., 1:] < 0) | ((arms[..., 1:] == 0) & (arms[..., :1] < 0)), -arms, arms)
    order = np.argsort(np.arctan2(arms[..., 1] + 0.0, arms[..., 0] + 0.0), axis=1, kind="stable")
    arms = np.take_along_axis(arms, order[..., None], axis=1)
    side = 2 * np.cumsum(arms, axis=1) - arms.sum(axis=1, keepdims=True)
    corners = np.concatenate([side, -side], axis=1)
    following = np.roll(corners, -1, axis=1)
    area = np.abs((corners[..., 0] * following[..., 1] - corners[..., 1] * following[..., 0]).sum(axis=1)) / 2
    far = side[np.arange(len(side)), norm(side).argmax(axis=1)] if len(side) else side[:, 0]
    return corners, area, np.stack([-far, far], axis=1)


# Each round can double the points kept. Where that is not enough, as in a line of even zigzags, all are kept.
_MAX_ROUNDS = 40


def simplified_mask(points: Floats, tolerance: float, kept: Bools) -> Bools:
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
