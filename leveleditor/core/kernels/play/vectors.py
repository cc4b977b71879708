"""Vector arithmetic on tuples, which the compiler keeps in registers."""

import math

from leveleditor.core.records import Record

Vector = tuple[float, float, float]
ZERO: Vector = (0.0, 0.0, 0.0)
UP: Vector = (0.0, 1.0, 0.0)


def get(field: Record) -> Vector:
    return field[0], field[1], field[2]


def put(field: Record, v: Vector) -> None:
    field[0], field[1], field[2] = v


def add(a: Vector, b: Vector) -> Vector:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


def sub(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def scale(v: Vector, factor: float) -> Vector:
    return v[0] * factor, v[1] * factor, v[2] * factor


def along(point: Vector, direction: Vector, distance: float) -> Vector:
    return point[0] + direction[0] * distance, point[1] + direction[1] * distance, point[2] + direction[2] * distance


def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def length(v: Vector) -> float:
    return math.sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2])


def horizontal(start: Vector, end: Vector) -> Vector:
    """Returns the offset from `start` to `end`, without its vertical part."""
    return end[0] - start[0], 0.0, end[2] - start[2]


def at_height(v: Vector, y: float) -> Vector:
    return v[0], y, v[2]
