"""Exact distance, overlap and falling for pairs of volumes: row i of one set against row i of the other."""

from collections.abc import Callable

import numpy as np

from leveleditor.geometry.arrays import TOUCH, UP, Bools, Floats, Ints, dot, norm
from leveleditor.geometry.boxes import BOX_EDGES, Volumes, boxes
from leveleditor.geometry.floors import lies_flat
from leveleditor.geometry.pairs import meeting_pairs
from leveleditor.geometry.rays import slab_span

# Pairs tested at a time, which bounds the memory.
_BATCH = 20_000
# After this many pairs, those are skipped whose owners both have `_ENOUGH_OVERLAPS` overlaps already.
_TESTED_IN_FULL = 100_000
_ENOUGH_OVERLAPS = 3
# Enough halvings to exhaust a double.
_SEARCH_STEPS = 60


def overlapping(a: Volumes, b: Volumes) -> Bools:
    """Which pairs pass into each other. Touching, or lying in one plane, is not overlapping."""
    rounding = a.radius + b.radius
    gap = _separation(a, b)
    result = gap < rounding - TOUCH
    # No axis separates them, but between rounded volumes the shortest way may run corner to corner.
    unsure = result & (rounding > 0) & (gap > 0)
    result[unsure] = _edge_distance(a[unsure], b[unsure]) < rounding[unsure] - TOUCH
    return result


def least_distance(a: Volumes, b: Volumes) -> float:
    """The gap between any volume of `a` and any of `b`: 0 if they touch or overlap."""
    i, j = np.divmod(np.arange(len(a) * len(b)), len(b))
    return max(float((_core_distance(a[i], b[j]) - a.radius[i] - b.radius[j]).min()), 0.0)


def overlapping_owners(a: Volumes, b: Volumes | None = None) -> tuple[Ints, Ints]:
    """The owners of each volume of `a` and each of `b` that overlap; with no `b`, of different owners within `a`."""
    i, j = overlapping_rows(a, b)
    return a.owner[i], (a if b is None else b).owner[j]


def overlapping_rows(a: Volumes, b: Volumes | None = None) -> tuple[Ints, Ints]:
    """As `overlapping_owners`, but the rows of the volumes themselves."""
    others = a if b is None else b
    (low, high), (other_low, other_high) = a.bounds(), others.bounds()
    i, j = meeting_pairs((low, high), (other_low, other_high))
    if b is None:
        distinct = a.owner[i] < a.owner[j]
        i, j = i[distinct], j[distinct]
    # Most neighbours in a maze only touch, which their bounds already show.
    for axis in range(3):
        deep = (high[i, axis] - other_low[j, axis] > TOUCH) & (other_high[j, axis] - low[i, axis] > TOUCH)
        i, j = i[deep], j[deep]
    found = np.zeros(len(i), bool)
    owners, other_owners = a.owner[i], others.owner[j]
    hits = np.zeros(owners.max(initial=0) + 1, np.int64)
    other_hits = np.zeros(other_owners.max(initial=0) + 1, np.int64)
    for begin in range(0, len(i), _BATCH):
        rows = np.arange(begin, min(begin + _BATCH, len(i)))
        if begin >= _TESTED_IN_FULL:  # in a pile, one more overlap between two that have several tells nothing
            rows = rows[(hits[owners[rows]] < _ENOUGH_OVERLAPS) | (other_hits[other_owners[rows]] < _ENOUGH_OVERLAPS)]
        found[rows] = overlapping(a[i[rows]], others[j[rows]])
        np.add.at(hits, owners[rows], found[rows])
        np.add.at(other_hits, other_owners[rows], found[rows])
    return i[found], j[found]


def shared_boxes(a: Volumes, b: Volumes) -> Volumes:
    """A box round what each overlapping pair shares, along the axes of `a`. A rounded volume counts as its box."""
    a, b = (boxes(each.half + each.radius[:, None], 0.0, each.centre, each.axes) for each in (a, b))
    # The corners of what they share are where the edges of each enter and leave the other.
    ends = np.concatenate([a.to_local(_edges_within(x, y)) for x, y in ((a, b), (b, a))], axis=1)
    low, high = np.nan_to_num(np.fmin.reduce(ends, axis=1)), np.nan_to_num(np.fmax.reduce(ends, axis=1))
    return boxes((high - low) / 2, 0.0, a.to_world((low + high)[:, None] / 2)[:, 0], a.axes)


def _edges_within(a: Volumes, b: Volumes) -> Floats:
    """(n, 24, 3): the two ends of what lies within `b` of each edge of `a`, or NaN for an edge that misses it."""
    start, end = np.moveaxis(b.to_local(a.corners())[:, BOX_EDGES], 2, 0)
    half = np.moveaxis(b.half[:, None] + TOUCH, -1, 0)
    enter, leave = slab_span(np.moveaxis(start, -1, 0), np.moveaxis(end - start, -1, 0), -half, half)
    shares = np.array([np.maximum(enter, 0), np.minimum(leave, 1)])
    shares[:, shares[0] > shares[1]] = np.nan
    return b.to_world(np.concatenate(start + shares[..., None] * (end - start), axis=1))


def fall_distance(a: Volumes, b: Volumes) -> Floats:
    """How far each of `a` falls before it rests on its `b`: infinite if it passes by, or is already inside it."""
    result = np.full(len(a), np.inf)
    rounded = a.radius + b.radius > 0
    result[~rounded] = _box_fall(a[~rounded], b[~rounded])
    if rounded.any():
        result[rounded] = _rounded_fall(a[rounded], b[rounded])
    return result


def _separating_axes(a: Volumes, b: Volumes) -> tuple[Floats, Floats, Floats]:
    """The 15 axes that can separate two boxes, the offset from b to a along each, and that at which they touch."""
    own, other = a.axes.transpose(0, 2, 1), b.axes.transpose(0, 2, 1)
    crossed = np.cross(own[:, :, None], other[:, None]).reshape(-1, 9, 3)
    length = norm(crossed)[..., None]
    # Parallel edges give no axis; repeating a face's does no harm.
    crossed = np.where(length > 1e-6, crossed / np.maximum(length, 1e-6), own[:, :1])
    axes = np.concatenate([own, other, crossed], axis=1)
    reach = dot(np.abs(axes @ a.axes), a.half[:, None]) + dot(np.abs(axes @ b.axes), b.half[:, None])
    return axes, dot(axes, (a.centre - b.centre)[:, None]), reach


def _separation(a: Volumes, b: Volumes) -> Floats:
    """Between the boxes before rounding: positive if they are apart, else minus the depth of their overlap."""
    _, offset, reach = _separating_axes(a, b)
    gap = (np.abs(offset) - reach).max(axis=1)
    # Sheets and segments have no depth to overlap by, so their edges must decide.
    return np.where((np.abs(gap) < 1e-9) & (a.radius + b.radius > 0), 1e-9, gap)


def _core_distance(a: Volumes, b: Volumes) -> Floats:
    return np.where(_separation(a, b) < 0, 0.0, _edge_distance(a, b))


def _edge_distance(a: Volumes, b: Volumes) -> Floats:
    """The least distance from an edge of either box, before rounding, to the other box."""
    result = np.empty(len(a))
    first, second = a.radius > 0, (a.radius == 0) & (b.radius > 0)
    both = ~first & ~second
    spine = np.array([[0, 2]])  # a ball or a capsule is this one edge
    result[first] = _edges_to_box(a[first], b[first], spine)
    result[second] = _edges_to_box(b[second], a[second], spine)
    if both.any():
        result[both] = np.minimum(*(_edges_to_box(x[both], y[both], BOX_EDGES) for x, y in ((a, b), (b, a))))
    return result


def _edges_to_box(a: Volumes, b: Volumes, edges: Ints) -> Floats:
    corners = b.to_local(a.corners())
    start, step = corners[:, edges[:, 0], None], (corners[:, edges[:, 1]] - corners[:, edges[:, 0]])[:, :, None]
    half = b.half[:, None, None]

    def outside(t: Floats) -> Floats:
        points = start + t[..., None] * step
        return points - np.clip(points, -half, half)

    # The squared distance is convex along an edge, and its slope is linear between crossings of the box's planes.
    safe = np.where(step == 0, 1.0, step)
    crossings = np.concatenate([(half - start) / safe, (-half - start) / safe], axis=-1)[:, :, 0]
    ends = np.broadcast_to([0.0, 1.0], (*crossings.shape[:2], 2))
    t = np.sort(np.concatenate([np.clip(crossings, 0, 1), ends], axis=-1))
    slope = dot(outside(t), step)
    drop = slope[..., :-1] - slope[..., 1:]
    share = np.clip(slope[..., :-1] / np.where(drop == 0, 1.0, drop), 0, 1)
    return norm(outside(t[..., :-1] + share * np.diff(t))).min(axis=(1, 2), initial=np.inf)


def _box_fall(a: Volumes, b: Volumes) -> Floats:
    axes, offset, reach = _separating_axes(a, b)
    speed = axes[..., 1]
    level = np.abs(speed) < 1e-6
    # Sliding past a side is free, but a sheet does land on the edge of another in its own plane.
    in_line = (np.abs(offset) < reach - TOUCH) | (np.abs(offset) + reach < TOUCH)
    # It lands on the rim of a floor too, or it would slip down the seam between two.
    is_thin = dot(np.abs(axes @ a.axes), a.half[:, None]) < TOUCH
    in_line |= is_thin & lies_flat(*b.bounds())[:, None] & (np.abs(offset) < reach + TOUCH)
    speed = np.where(level, 1.0, speed)
    middle, spread = offset / speed, reach / np.abs(speed)
    enter = np.where(level, -np.inf, middle - spread).max(axis=1, initial=-np.inf)
    leave = np.where(level, np.inf, middle + spread).min(axis=1, initial=np.inf)
    lands = np.all(in_line | ~level, axis=1) & (enter <= leave + 1e-9) & (enter >= -TOUCH)
    return np.where(lands, np.maximum(enter, 0), np.inf)


def _rounded_fall(a: Volumes, b: Volumes) -> Floats:
    rounding = a.radius + b.radius

    def gap(fallen: Floats) -> Floats:
        return _core_distance(a.moved(-np.outer(fallen, UP)), b) - rounding

    # The gap is convex in the distance fallen: find its lowest point, then the first touch before it.
    zero, past = np.zeros(len(a)), np.maximum(a.bounds()[1][:, 1] - b.bounds()[0][:, 1], 0)
    closest = _bisect(lambda fallen: gap(fallen + 1e-6) < gap(fallen), zero, past)
    lands = (gap(closest) < -TOUCH) & (gap(zero) > -TOUCH)
    return np.where(lands, _bisect(lambda fallen: gap(fallen) > 0, zero, closest), np.inf)


def _bisect(holds: Callable[[Floats], Bools], low: Floats, high: Floats) -> Floats:
    for _ in range(_SEARCH_STEPS):
        if np.all(high - low < 1e-7):
            break
        middle = (low + high) / 2
        below = holds(middle)
        low, high = np.where(below, middle, low), np.where(below, high, middle)
    return low
