"""The planes met so far in one move, and the nearest place that is in front of them all."""

from leveleditor.core.kernels.play.vectors import Vector, along, cross, dot, length, scale, sub
from leveleditor.core.records import Record

_BEHIND = 1e-10
# The sine of the angle under which two planes are taken never to meet.
_PARALLEL = 1e-6
# Going round a curve may lengthen a move by this factor.
MAX_STRETCH = 1.02


def _plane(memo: Record, index: int) -> tuple[Vector, float]:
    planes = memo.planes
    return (planes[index, 0], planes[index, 1], planes[index, 2]), planes[index, 3]


def constrain(memo: Record, count: int, normal: Vector, least: float, wanted: Vector) -> Vector:
    """Adds `normal · move >= least` as the plane after `count` others; gives the allowed move nearest `wanted`.

    If the planes allow none, the result breaks one of them, which the caller finds as an overlap.
    """
    size, planes = length(normal), memo.planes
    if size < _PARALLEL:
        size = 1.0
    planes[count, 0], planes[count, 1], planes[count, 2] = scale(normal, 1 / size)
    planes[count, 3] = least / size
    move = wanted
    for i in range(count + 1):
        first, first_least = _plane(memo, i)
        if dot(first, move) >= first_least - _BEHIND:
            continue
        on_face = move = along(wanted, first, first_least - dot(first, wanted))
        for j in range(i):
            second, second_least = _plane(memo, j)
            crease = cross(first, second)
            sine_squared = dot(crease, crease)
            if dot(second, move) >= second_least - _BEHIND or sine_squared < _PARALLEL * _PARALLEL:
                continue
            move = along(on_face, cross(crease, first), (second_least - dot(second, on_face)) / sine_squared)
            for k in range(j):
                third, third_least = _plane(memo, k)
                short, rate = third_least - dot(third, move), dot(third, crease)
                if short > _BEHIND and rate * rate > _PARALLEL * _PARALLEL * sine_squared:
                    move = along(move, crease, short / rate)
    return move


def is_fair(move: Vector, wanted: Vector) -> bool:
    """Whether a move is no longer than the wanted one, and ends no farther from its goal than it began.

    The first keeps the pawn from squirting through a narrow gap; the second, from shaking in front of one.
    """
    rest, size = sub(wanted, move), length(wanted) + _BEHIND
    return length(move) <= MAX_STRETCH * size and length(rest) <= size
