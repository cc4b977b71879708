"""What the pawn can stand on."""

import math
from typing import NamedTuple

from leveleditor.core.kernels.play.distance import local_up, outside, to_local, turned_to_world
from leveleditor.core.kernels.play.vectors import UP, Vector, along, dot, get, length, scale
from leveleditor.core.records import SLOP, Near, Record

# What a contact under the pawn is with:
NOTHING = 0
FLANK = 1  # a surface too steep to walk on
LIP = 2  # an edge of a walkable face
FLOOR = 3  # a walkable face, or the walkable part of something round

_MAX_CAST_STEPS = 48
_LANDED = 1e-8
# Heights that differ by less than this, in metres, are the same to a step.
LEVEL = 1e-4


class Footing(NamedTuple):
    kind: int
    feet: float  # the height of the feet
    contact: float  # the height of the point that carries them
    normal: Vector


def grade_of(normal: Vector) -> float:
    return math.sqrt(normal[0] * normal[0] + normal[2] * normal[2]) / normal[1]


def _kind_of(pawn: Record, box: Record, away: Vector) -> int:
    """Judges an edge by the faces that meet in it: its own normal is as steep as the pawn is far from over it."""
    up = local_up(box)
    # A face counts only if the pawn leans over it by more than slop; otherwise the seams of a wall would be ledges.
    min_lean = math.sqrt(4 * SLOP / pawn.radius)
    faces, walkable = 0, False
    for axis in range(3):
        if abs(away[axis]) > min_lean:
            faces += 1
            if axis != 0 or not box.seamed:
                walkable |= (up[axis] if away[axis] > 0 else -up[axis]) >= pawn.min_floor_y
    gentle = dot(away, up) >= pawn.min_floor_y
    if faces > 1 and box.radius == 0:
        return LIP if walkable or gentle else FLANK
    if gentle or (walkable and box.radius == 0):
        return FLOOR
    return FLANK if dot(away, up) > min_lean else NOTHING


def cast_down(pawn: Record, box: Record, feet: Vector, bottom: float) -> Footing:
    """Where the pawn, lowered from `feet` as far as `bottom`, comes to rest on one box.

    Distance is convex along a line, so Newton's steps never pass the surface, and one is enough for a face.
    """
    height, up, half = feet[1], local_up(box), get(box.half)
    start = to_local(box, (feet[0], height + pawn.radius, feet[2]))
    for _ in range(_MAX_CAST_STEPS):
        away = outside(along(start, up, height - feet[1]), half)
        distance = length(away)
        gap, closing = distance - box.radius - pawn.radius, dot(away, up) / distance
        if gap < -2 * SLOP or not closing > 0:
            break
        if gap < _LANDED:
            away = scale(away, 1 / distance)
            contact = height + pawn.radius * (1 - closing)
            return Footing(_kind_of(pawn, box, away), height, contact, turned_to_world(box, away))
        height -= gap / closing
        if height < bottom:
            break
    return Footing(NOTHING, bottom, bottom, UP)


def first_below(near: Near, feet: Vector, depth: float) -> Footing:
    """The first thing that the pawn meets in falling straight down."""
    first = Footing(NOTHING, feet[1] - depth, feet[1] - depth, UP)
    for index in range(near.memo.solids):
        found = cast_down(near.pawn, near.boxes[near.slots[index].solid], feet, first.feet)
        if found.kind != NOTHING:
            first = found
    return first


def stand_on(state: Record, footing: Footing) -> None:
    state.feet[1] = footing.feet
    state.velocity[1] = 0.0
    state.ground_normal[0], state.ground_normal[1], state.ground_normal[2] = footing.normal
    # A flank gives no new height to step from, or a steep slope made of small panels could be climbed.
    if footing.kind != FLANK:
        state.ground_height = footing.contact
    state.on_ground, state.on_step, state.wedged = True, footing.kind != FLOOR, False
