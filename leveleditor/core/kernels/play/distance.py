"""The exact distance from the pawn to one rounded box."""

from leveleditor.core.kernels.play.vectors import ZERO, Vector, along, dot, get, length, scale, sub
from leveleditor.core.records import Record

# Nearer than this to a box's core, the way out is only rounding error.
_PIERCED = 1e-9


def to_local(box: Record, point: Vector) -> Vector:
    offset = sub(point, get(box.centre))
    return dot(offset, get(box.x)), dot(offset, get(box.y)), dot(offset, get(box.z))


def turned_to_world(box: Record, v: Vector) -> Vector:
    return along(along(scale(get(box.x), v[0]), get(box.y), v[1]), get(box.z), v[2])


def local_up(box: Record) -> Vector:
    return box.x[1], box.y[1], box.z[1]


def outside(point: Vector, half: Vector) -> Vector:
    """From the nearest point of a box to `point`, in the box's frame."""
    return (
        point[0] - min(max(point[0], -half[0]), half[0]),
        point[1] - min(max(point[1], -half[1]), half[1]),
        point[2] - min(max(point[2], -half[2]), half[2]),
    )


def _nearest_along(start: Vector, direction: Vector, span: float, half: Vector) -> float:
    """How far along a segment its nearest point to a box is.

    The slope of the squared distance only rises, and is linear between the places where the segment crosses
    the plane of a face. So narrowing down to two neighbouring places and interpolating is exact.
    """
    low, low_slope = 0.0, dot(outside(start, half), direction)
    if low_slope >= 0:
        return low
    high, high_slope = span, dot(outside(along(start, direction, span), half), direction)
    if high_slope <= 0:
        return high
    for face in range(6):
        axis = face >> 1
        crossing = ((half[axis] if face & 1 else -half[axis]) - start[axis]) / direction[axis]
        if low < crossing < high:  # never true of a parallel face, whose crossing is infinite or NaN
            slope = dot(outside(along(start, direction, crossing), half), direction)
            if slope < 0:
                low, low_slope = crossing, slope
            else:
                high, high_slope = crossing, slope
    return low - low_slope * (high - low) / (high_slope - low_slope)


def separation(pawn: Record, feet: Vector, box: Record) -> tuple[float, Vector, float]:
    """The gap (negative in overlap), the normal away from the box, and the height of the spine's nearest point.

    The normal is zero if the spine passes through the box's core.
    """
    base = feet[1] + pawn.radius
    start, up, half = to_local(box, (feet[0], base, feet[2])), local_up(box), get(box.half)
    rise = _nearest_along(start, up, pawn.spine, half)
    away = outside(along(start, up, rise), half)
    distance = length(away)
    normal = turned_to_world(box, scale(away, 1 / distance)) if distance > _PIERCED else ZERO
    return distance - box.radius - pawn.radius, normal, base + rise
