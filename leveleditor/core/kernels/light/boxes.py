"""Distances and rays, against the rounded boxes that cast shadows."""

import math

from leveleditor.core.kernels.play.vectors import Vector, along, dot, get, length, sub
from leveleditor.core.records import Record

# In metres. It closes the hairline between two boxes that meet.
_SEAM = 1e-4
_PARALLEL = 1e-12


def to_local(box: Record, v: Vector) -> Vector:
    return dot(v, get(box.x)), dot(v, get(box.y)), dot(v, get(box.z))


def extent_along(box: Record, direction: Vector) -> float:
    local = to_local(box, direction)
    return abs(local[0]) * box.half[0] + abs(local[1]) * box.half[1] + abs(local[2]) * box.half[2] + box.radius


def distance_to(box: Record, local: Vector) -> float:
    outside = (
        max(abs(local[0]) - box.half[0], 0.0),
        max(abs(local[1]) - box.half[1], 0.0),
        max(abs(local[2]) - box.half[2], 0.0),
    )
    return max(length(outside) - box.radius, 0.0)


def overlap(low: Vector, high: Vector, placed: Record) -> bool:
    return bool(
        low[0] <= placed.high[0] and high[0] >= placed.low[0]
        and low[2] <= placed.high[2] and high[2] >= placed.low[2]
        and low[1] <= placed.high[1] and high[1] >= placed.low[1]
    )  # fmt: skip


def inverse_of(direction: Vector) -> Vector:
    x, y, z = direction
    return 1 / (x if x else _PARALLEL), 1 / (y if y else _PARALLEL), 1 / (z if z else _PARALLEL)


def span(box: Record, origin: Vector, direction: Vector, inverse: Vector) -> tuple[float, float]:
    """Returns where a line, in the box's frame, enters and leaves it. For a miss, the first is the greater."""
    if box.radius > 0:
        return _span_of_capsule(box, origin, direction)
    x, y, z = -origin[0] * inverse[0], -origin[1] * inverse[1], -origin[2] * inverse[2]
    a = (box.half[0] + _SEAM) * abs(inverse[0])
    b = (box.half[1] + _SEAM) * abs(inverse[1])
    c = (box.half[2] + _SEAM) * abs(inverse[2])
    return max(x - a, y - b, z - c), min(x + a, y + b, z + c)


def _span_of_capsule(box: Record, origin: Vector, direction: Vector) -> tuple[float, float]:
    """It takes the ball round the point of the spine that the line passes nearest. That gives the exact outline."""
    square, flat = dot(direction, direction), direction[0] ** 2 + direction[2] ** 2
    nearest = -(origin[0] * direction[0] + origin[2] * direction[2]) / max(flat, _PARALLEL)
    offset = sub(origin, (0.0, min(max(origin[1] + nearest * direction[1], -box.half[1]), box.half[1]), 0.0))
    middle = -dot(offset, direction) / square
    passing = along(offset, direction, middle)
    depth = box.radius**2 - dot(passing, passing)
    if depth < 0:
        return 1.0, 0.0
    return middle - math.sqrt(depth / square), middle + math.sqrt(depth / square)
