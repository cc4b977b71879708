"""Wireframes of volumes, as (n, 2, 3) line segments."""

from functools import cache
from itertools import pairwise

import numpy as np

from leveleditor.geometry.arrays import AXES, Floats, Ints, norm
from leveleditor.geometry.volumes import BOX_EDGES, CORNER_SIGNS, Volumes, boxes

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
    for build in np.unique(builds):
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
