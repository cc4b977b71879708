"""Collide and slide: clips a move against the planes that it meets."""

from leveleditor.core.kernels.play.collision import deepest_overlap, separation
from leveleditor.core.kernels.play.vectors import ZERO, Vector, add, along, at_height, cross, dot, length, scale, sub
from leveleditor.core.records import MAX_PLANES, NONE, Nearby, Record

# In metres. A point that is less than this behind a plane is on it.
_PLANE_TOLERANCE = 1e-10
# Two planes are parallel if the sine of the angle between them is below this.
_PARALLEL = 1e-6
# Sliding round a curve may lengthen a move by this factor.
MAX_STRETCH = 1.02

# A face whose normal is within 45 degrees of straight down is a ceiling. A steeper one is a leaning wall.
CEILING_Y = -0.707


def _plane(scratch: Record, index: int) -> tuple[Vector, float]:
    planes = scratch.planes
    return (planes[index, 0], planes[index, 1], planes[index, 2]), planes[index, 3]


def clip_move(scratch: Record, count: int, normal: Vector, least: float, wanted: Vector) -> Vector:
    """Adds the plane `normal · move >= least` after `count` others, and returns the allowed move nearest `wanted`.

    If the planes allow no move, the result violates one of them, and the caller sees that as an overlap.
    """
    size, planes = length(normal), scratch.planes
    if size < _PARALLEL:
        size = 1.0
    planes[count, 0], planes[count, 1], planes[count, 2] = scale(normal, 1 / size)
    planes[count, 3] = least / size
    move = wanted
    for i in range(count + 1):
        first, first_least = _plane(scratch, i)
        if dot(first, move) >= first_least - _PLANE_TOLERANCE:
            continue
        on_face = move = along(wanted, first, first_least - dot(first, wanted))
        for j in range(i):
            second, second_least = _plane(scratch, j)
            crease = cross(first, second)
            sine_squared = dot(crease, crease)
            if dot(second, move) >= second_least - _PLANE_TOLERANCE or sine_squared < _PARALLEL * _PARALLEL:
                continue
            move = along(on_face, cross(crease, first), (second_least - dot(second, on_face)) / sine_squared)
            for k in range(j):
                third, third_least = _plane(scratch, k)
                short, rate = third_least - dot(third, move), dot(third, crease)
                if short > _PLANE_TOLERANCE and rate * rate > _PARALLEL * _PARALLEL * sine_squared:
                    move = along(move, crease, short / rate)
    return move


def is_valid_slide(move: Vector, wanted: Vector) -> bool:
    """Accepts a move that is no longer than the wanted one, and ends no farther from its goal than it began.

    The first test keeps the pawn from shooting through a narrow gap. The second keeps it from jittering in front of
    one.
    """
    rest, size = sub(wanted, move), length(wanted) + _PLANE_TOLERANCE
    return length(move) <= MAX_STRETCH * size and length(rest) <= size


def slide(near: Nearby, feet: Vector, wanted: Vector) -> Vector:
    """Returns the part of a move that the solids allow. The move must be at most half a radius long.

    Planes are first taken at the end of the move, which hides seams. That can fail between converging curves. Then they
    are taken at its start, where standing still is always allowed.
    """
    for from_start in (False, True):
        move = wanted
        for count in range(MAX_PLANES):
            row, gap, normal = deepest_overlap(near, add(feet, move))
            if row == NONE:
                return move
            least = dot(normal, move) - gap
            if from_start:
                gap, normal, _ = separation(near.pawn, feet, near.boxes[row])
                least = min(-gap, 0.0)
            # Steering into a steep slope must not lift the pawn, nor into a leaning wall press it down.
            if wanted[1] == 0 and CEILING_Y < normal[1] < near.pawn.min_floor_y:
                least -= 0.0 if from_start else normal[1] * move[1]
                normal = at_height(normal, 0.0)
            move = clip_move(near.scratch, count, normal, least, wanted)
            if not is_valid_slide(move, wanted):
                break
    return ZERO
