"""Moves the pawn over the ground: what it can stand on sets its height, and all else pushes it sideways."""

import math

from leveleditor.core.kernels.play.distance import separation
from leveleditor.core.kernels.play.footing import (
    FLANK,
    FLOOR,
    LEVEL,
    LIP,
    NOTHING,
    Footing,
    cast_down,
    grade_of,
    stand_on,
)
from leveleditor.core.kernels.play.nearby import deepest
from leveleditor.core.kernels.play.planes import MAX_STRETCH, constrain, is_fair
from leveleditor.core.kernels.play.vectors import UP, Vector, add, along, at_height, dot, get, length, put
from leveleditor.core.records import MAX_PLANES, NONE, Near, Record

# Where a wall's plane is taken, in the order tried:
_AT_END = 0  # where the stride ends, which makes seams vanish
_AT_START = 1  # where it begins, for curves that close in on the pawn and for ground that bends beside a bank
_OVER_START = 2  # there, but at the height of its end, for a ceiling that only a step up would meet


def vertical_reach(pawn: Record, stride: float) -> float:
    """The farthest above or below the feet that a stride looks for ground."""
    return pawn.step_height + pawn.radius + MAX_STRETCH * stride * pawn.max_grade + 2 * LEVEL


def _is_shaft_clear(near: Near, start: Vector, end: Vector) -> bool:
    """Whether no sheet lies between two heights that are too far apart for the body to span."""
    high, low = (start, end) if start[1] > end[1] else (end, start)
    spacing = near.pawn.spine + near.pawn.radius
    height = low[1] + spacing
    while height < high[1] and deepest(near, at_height(low, height))[0] == NONE:
        height += spacing
    return height >= high[1]


def _can_take(pawn: Record, state: Record, box: Record, footing: Footing, place: Vector, stride: float) -> bool:
    """Whether one stride gets the pawn from its ground onto a footing at `place`."""
    rise = footing.feet - place[1]
    grade = grade_of(get(state.ground_normal)) if state.ground_normal[1] >= pawn.min_floor_y else 0.0
    # Following a slope, or going down over its crest, is no step, so a pawn that can take none may do it.
    if footing.normal[1] >= pawn.min_floor_y and (footing.kind == FLOOR or rise < 0):
        grade = max(grade, grade_of(footing.normal))
        if abs(rise) <= stride * grade + LEVEL:
            return True
    limit = max(pawn.step_height, stride * grade) + LEVEL
    # Measured between contacts, because the round end of the body hangs lower on an edge than the edge is.
    # A flank will do only on something that can be stepped over altogether, such as a pebble or a pipe.
    if rise < -limit or (box.crown if footing.kind == FLANK else footing.contact) - state.ground_height > limit:
        return False
    # A pawn that is lower than its step would otherwise pop up through its own ceiling.
    overhead = footing.contact > place[1] + pawn.radius + pawn.spine
    return not overhead or (footing.kind != FLOOR and separation(pawn, place, box)[0] < 0)


def _ground_at(near: Near, state: Record, place: Vector, stride: float) -> tuple[Footing, float]:
    """The highest footing within a stride, and the lowest firm contact that is no more than a step down."""
    pawn = near.pawn
    reach = vertical_reach(pawn, stride)
    above = at_height(place, place[1] + reach)
    best, lowest = Footing(NOTHING, place[1], place[1], UP), math.inf
    for index in range(near.memo.solids):
        box = near.boxes[near.slots[index].solid]
        footing = cast_down(pawn, box, above, place[1] - reach)
        if footing.kind == NOTHING:
            continue
        if footing.kind >= LIP and footing.contact >= state.ground_height - pawn.step_height - LEVEL:
            lowest = min(lowest, footing.contact)
        if (
            (best.kind == NOTHING or footing.feet > best.feet)
            and _can_take(pawn, state, box, footing, place, stride)
            and _is_shaft_clear(near, get(state.feet), at_height(place, footing.feet))
        ):
            best = footing
    return best, lowest


def walk(near: Near, state: Record, wanted: Vector) -> bool:
    """Takes a level stride of at most half a radius. False, with nothing done, if it leads off the ground."""
    pawn, feet = near.pawn, get(state.feet)
    for attempt in (_AT_END, _AT_START, _OVER_START):
        move = wanted
        for count in range(MAX_PLANES):
            place = add(feet, move)
            footing, lowest = _ground_at(near, state, place, length(move))
            place = at_height(place, footing.feet)
            row, gap, normal = deepest(near, place)
            if row == NONE:
                if footing.kind == NOTHING:
                    return False
                put(state.feet, place)
                stand_on(state, footing)
                # The pawn rolls down round an edge onto a step below, but does not cling to the edge of a drop.
                rolling_off = footing.normal[1] < pawn.min_floor_y and footing.feet < feet[1] - LEVEL
                state.on_ground = not rolling_off or lowest < footing.contact - LEVEL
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
            move = constrain(near.memo, count, at_height(sideways, 0.0), least, wanted)
            if not is_fair(move, wanted):
                break
    return deepest(near, add(feet, wanted))[0] != NONE
