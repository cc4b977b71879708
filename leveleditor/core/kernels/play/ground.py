"""Moves the pawn over the ground. What it can stand on sets its height, and everything else pushes it sideways."""

import math
from typing import NamedTuple

from leveleditor.core.kernels.play.collision import (
    deepest_overlap,
    local_up,
    outside,
    rotate_to_world,
    separation,
    to_local,
)
from leveleditor.core.kernels.play.slide import MAX_STRETCH, clip_move, is_valid_slide
from leveleditor.core.kernels.play.vectors import UP, Vector, add, along, at_height, dot, get, length, put, scale
from leveleditor.core.records import MAX_PLANES, NONE, SLOP, Nearby, Record

# These are the kinds of contact under the pawn.
NOTHING = 0
STEEP = 1  # a surface too steep to walk on
RIM = 2  # an edge of a walkable face
FLOOR = 3  # a walkable face, or the walkable part of something round

# A downward cast takes at most this many Newton steps, and has landed when the gap in metres is below the tolerance.
_MAX_CAST_STEPS = 48
_CAST_TOLERANCE = 1e-8
# In metres. Heights that differ by less than this are equal.
SAME_HEIGHT = 1e-4

# These are the points at which a wall's plane is taken, in the order that they are tried.
_AT_END = 0  # where the stride ends, which makes seams vanish
_AT_START = 1  # where it begins, for curves that close in on the pawn and for ground that bends beside a bank
_OVER_START = 2  # there, but at the height of its end, for a ceiling that only a step up would meet


class Footing(NamedTuple):
    """The place where a downward cast comes to rest."""

    kind: int
    feet: float  # the height of the feet
    contact: float  # the height of the point that carries them
    normal: Vector
    frame: int  # of the box, if that moves


def grade_of(normal: Vector) -> float:
    return math.sqrt(normal[0] * normal[0] + normal[2] * normal[2]) / normal[1]


def _contact_kind(pawn: Record, box: Record, away: Vector) -> int:
    """Classifies a contact. An edge is judged by its faces, because its own normal depends on where the pawn is."""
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
        return RIM if walkable or gentle else STEEP
    if gentle or (walkable and box.radius == 0):
        return FLOOR
    return STEEP if dot(away, up) > min_lean else NOTHING


def cast_down(pawn: Record, box: Record, feet: Vector, bottom: float) -> Footing:
    """Lowers the pawn from `feet` as far as `bottom`, and returns where it comes to rest on one box.

    Distance is convex along a line, so Newton steps never pass the surface, and one step is enough for a face.
    """
    height, up, half = feet[1], local_up(box), get(box.half)
    start = to_local(box, (feet[0], height + pawn.radius, feet[2]))
    for _ in range(_MAX_CAST_STEPS):
        away = outside(along(start, up, height - feet[1]), half)
        distance = length(away)
        gap, closing = distance - box.radius - pawn.radius, dot(away, up) / distance
        if gap < -2 * SLOP or not closing > 0:
            break
        if gap < _CAST_TOLERANCE:
            away = scale(away, 1 / distance)
            contact = height + pawn.radius * (1 - closing)
            return Footing(_contact_kind(pawn, box, away), height, contact, rotate_to_world(box, away), box.frame + 0)
        height -= gap / closing
        if height < bottom:
            break
    return Footing(NOTHING, bottom, bottom, UP, NONE)


def trace_down(near: Nearby, feet: Vector, depth: float) -> Footing:
    """Returns the first thing that the pawn would hit in falling straight down."""
    first = Footing(NOTHING, feet[1] - depth, feet[1] - depth, UP, NONE)
    for index in range(near.scratch.solids):
        found = cast_down(near.pawn, near.boxes[near.slots[index].solid], feet, first.feet)
        if found.kind != NOTHING:
            first = found
    return first


def stand_on(state: Record, footing: Footing) -> None:
    state.feet[1] = footing.feet
    state.velocity[1] = 0.0
    state.ground_normal[0], state.ground_normal[1], state.ground_normal[2] = footing.normal
    # A steep contact gives no new height to step from, or a steep slope made of small panels could be climbed.
    if footing.kind != STEEP:
        state.ground_height = footing.contact
    state.on_ground, state.on_step, state.wedged = True, footing.kind != FLOOR, False
    state.carrier = footing.frame


def vertical_reach(pawn: Record, stride: float) -> float:
    """Returns how far above or below the feet a stride looks for ground."""
    return pawn.step_height + pawn.radius + MAX_STRETCH * stride * pawn.max_grade + 2 * SAME_HEIGHT


def _is_shaft_clear(near: Nearby, start: Vector, end: Vector) -> bool:
    """Checks that no thin sheet lies between two heights that are too far apart for the capsule to span."""
    high, low = (start, end) if start[1] > end[1] else (end, start)
    spacing = near.pawn.spine + near.pawn.radius
    height = low[1] + spacing
    while height < high[1] and deepest_overlap(near, at_height(low, height))[0] == NONE:
        height += spacing
    return height >= high[1]


def _can_step_to(pawn: Record, state: Record, box: Record, footing: Footing, place: Vector, stride: float) -> bool:
    """Checks that one stride gets the pawn from its ground onto a footing at `place`."""
    rise = footing.feet - place[1]
    grade = grade_of(get(state.ground_normal)) if state.ground_normal[1] >= pawn.min_floor_y else 0.0
    # Following a slope or going over its crest is not a step, so it is allowed even with a step height of 0.
    if footing.normal[1] >= pawn.min_floor_y and (footing.kind == FLOOR or rise < 0):
        grade = max(grade, grade_of(footing.normal))
        if abs(rise) <= stride * grade + SAME_HEIGHT:
            return True
    limit = max(pawn.step_height, stride * grade) + SAME_HEIGHT
    # The step is measured between contacts, because the capsule's round end hangs below an edge that it rests on. A
    # steep contact counts only on something that is low enough to step over, such as a pebble or a pipe.
    if rise < -limit or (box.top if footing.kind == STEEP else footing.contact) - state.ground_height > limit:
        return False
    # A pawn that is lower than its step would otherwise pop up through its own ceiling.
    overhead = footing.contact > place[1] + pawn.radius + pawn.spine
    return not overhead or (footing.kind != FLOOR and separation(pawn, place, box)[0] < 0)


def _rank(footing: Footing) -> float:
    """Of a moving and a fixed floor at one height, the moving one carries the pawn, however they are rounded."""
    return footing.feet + (footing.frame != NONE) * SLOP / 2


def _ground_at(near: Nearby, state: Record, place: Vector, stride: float) -> tuple[Footing, float]:
    """Returns the highest footing within a stride, and the lowest walkable contact that is at most a step down."""
    pawn = near.pawn
    reach = vertical_reach(pawn, stride)
    above = at_height(place, place[1] + reach)
    best, lowest = Footing(NOTHING, place[1], place[1], UP, NONE), math.inf
    for index in range(near.scratch.solids):
        box = near.boxes[near.slots[index].solid]
        footing = cast_down(pawn, box, above, place[1] - reach)
        if footing.kind == NOTHING:
            continue
        if footing.kind >= RIM and footing.contact >= state.ground_height - pawn.step_height - SAME_HEIGHT:
            lowest = min(lowest, footing.contact)
        if (
            (best.kind == NOTHING or _rank(footing) > _rank(best))
            and _can_step_to(pawn, state, box, footing, place, stride)
            and _is_shaft_clear(near, get(state.feet), at_height(place, footing.feet))
        ):
            best = footing
    return best, lowest


def ground_move(near: Nearby, state: Record, wanted: Vector) -> bool:
    """Takes a horizontal stride of at most half a radius.

    If the stride leads off the ground, it changes nothing and returns False.
    """
    pawn, feet = near.pawn, get(state.feet)
    for attempt in (_AT_END, _AT_START, _OVER_START):
        move = wanted
        for count in range(MAX_PLANES):
            place = add(feet, move)
            footing, lowest = _ground_at(near, state, place, length(move))
            place = at_height(place, footing.feet)
            row, gap, normal = deepest_overlap(near, place)
            if row == NONE:
                if footing.kind == NOTHING:
                    return False
                put(state.feet, place)
                stand_on(state, footing)
                # The pawn rolls down round an edge onto a step below, but does not cling to the edge of a drop.
                rolling_off = footing.normal[1] < pawn.min_floor_y and footing.feet < feet[1] - SAME_HEIGHT
                state.on_ground = not rolling_off or lowest < footing.contact - SAME_HEIGHT
                return True
            ground, height = footing.normal, footing.feet
            if attempt == _AT_START:
                ground, height = get(state.ground_normal), feet[1]
            if attempt != _AT_END:
                gap, normal, _ = separation(pawn, at_height(feet, height), near.boxes[row])
            # Giving way to a wall changes the pawn's height on a slope, and with it the gap to a wall that leans.
            sideways = along(normal, ground, -normal[1] / ground[1])
            if attempt == _AT_END:
                least = dot(sideways, move) - gap
            elif attempt == _AT_START:
                least = min(-gap, 0.0)
            else:
                least = min(dot(sideways, move) - dot(normal, move) - gap, 0.0)
            move = clip_move(near.scratch, count, at_height(sideways, 0.0), least, wanted)
            if not is_valid_slide(move, wanted):
                break
    return deepest_overlap(near, add(feet, wanted))[0] != NONE
