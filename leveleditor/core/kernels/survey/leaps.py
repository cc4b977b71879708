"""The moves through the air from one place. The pawn steers in flight, so each is aimed at somewhere to land."""

import math

from leveleditor.core.kernels.play.vectors import Vector, along, at_height, get, length
from leveleditor.core.kernels.survey.looking import (
    find_footings,
    highest_reach,
    is_listed,
    is_walled_off,
    look_around,
    nearest_on,
)
from leveleditor.core.kernels.survey.places import are_joined, column_of, place_in, region_of, slot_of
from leveleditor.core.kernels.survey.steering import Move, across, walk_to
from leveleditor.core.kernels.survey.trials import trial
from leveleditor.core.kernels.survey.walks import is_first_of_actor
from leveleditor.core.records import NONE, TICK, World
from leveleditor.core.survey_records import ARRIVED, HEADINGS, NO_JUMP, STOPPED, Tables
from leveleditor.geometry.portable import atan2, sin_cos

# How long before the brink the pawn takes off, as shares of the time that it takes to rise.
_LEADS = (0.0, 0.6, 0.25, 1.0)
# How hard a leap is tried: with the first two leads, with all until one lands, or with every one.
_BRIEFLY, _THOROUGHLY, _EVERY_WAY = range(3)
_TRIES = 2
_MOST_OF_ONE_OBJECT = 2  # boxes, of a ring or a knot
_FINE_RAYS = 4  # to a heading
_MOST_SAMPLES = 400  # along a ray
# The rows of `heights`: a ray uses the first two in turn.
_SPARE_ROW = 2
# Makes a hash wrap in plain Python as it does in 64 bits.
_KEY_MASK = (1 << 63) - 1


def _range_to(world: World, tables: Tables, feet: Vector, height: float) -> float:
    """A little more than the farthest that a jump goes before it comes down to a height."""
    pawn, head = world.pawn, tables.head
    fall = max(highest_reach(world, tables, feet) - height, 0.0)
    return head.speed * (pawn.jump_speed + math.sqrt(2 * pawn.gravity * fall)) / pawn.gravity + head.cell + pawn.radius


def _is_known_way(world: World, tables: Tables, row: int, landing: Vector) -> bool:
    there = place_in(tables, column_of(tables.head, landing), landing[1], world.pawn.radius, tables.head.places)
    return there != NONE and are_joined(tables, row, there)


def _slot_of_leap(world: World, tables: Tables, row: int, via: Vector, landing: Vector, effort: int) -> int:
    offset, (across_x, across_z) = across(via, landing), column_of(tables.head, landing)
    side = int(atan2(offset[2], offset[0]) / math.tau * len(HEADINGS) + len(HEADINGS) + 0.5) % len(HEADINGS)
    is_bent = length(across(get(tables.places[row].feet), via)) > 0
    how = ((region_of(tables.places, row) * len(HEADINGS) + side) * 3 + effort) * 2 + is_bent
    where = (across_x * 1_000_003 + across_z) * 1009 + math.floor(landing[1] / world.pawn.radius)
    slot, key = slot_of(where, how, len(tables.tried)), (where * 1_000_000_007 + how + 1) & _KEY_MASK
    tried = tables.tried[slot]
    if tried.key != key:
        tried.key, tried.count, tried.slack = key, 0, 0.0
    return slot


def _leap(world: World, tables: Tables, row: int, via: Vector, aim: Vector, effort: int) -> bool:
    """Tries to get to `aim` with no jump, and then with jumps ever earlier before the brink. Whether it did."""
    pawn, place = world.pawn, tables.places[row]
    can_jump = pawn.jump_speed > 0 and place.on_ground
    jump_at, brink, landed = NO_JUMP, 0, False
    for index in range((2 if effort == _BRIEFLY else len(_LEADS)) * can_jump + 1):
        if index:
            jump_at = brink - int(_LEADS[index - 1] * pawn.jump_speed / pawn.gravity / TICK)
        shut, opened = trial(world, tables, row, Move(via, aim, jump_at))
        brink = brink if index else shut.brink
        # `trial` leaves the pawn where its last try ended, which is the only one unless a door is near.
        feet = get(tables.state.feet)
        is_near = length(across(feet, aim)) < 2 * tables.head.cell and abs(feet[1] - aim[1]) < pawn.radius
        landed = opened.end <= STOPPED and is_near and (shut.end == opened.end or shut.end == ARRIVED)
        if landed and effort != _EVERY_WAY and (opened.end == ARRIVED or index):
            return True
    return landed


def _land_on(world: World, tables: Tables, row: int, via: Vector, landing: Vector, effort: int) -> bool:
    """Leaps for a landing, unless it is plainly out of reach. A `via` at the place itself is no bend."""
    feet = get(tables.places[row].feet)
    first, second = length(across(feet, via)), length(across(via, landing))
    reach = highest_reach(world, tables, feet)
    slack = _range_to(world, tables, feet, landing[1]) - first - second
    if slack < 0 or first + second < world.pawn.radius / 2:
        return False
    # In clutter, hundreds of places would each try for the same landing. Only a better chance gets another try.
    tried = tables.tried[_slot_of_leap(world, tables, row, via, landing, effort)]
    if tried.count >= _TRIES and slack < tried.slack + world.pawn.radius / 4:
        return False
    if is_walled_off(world, tables, via, landing, reach) or is_walled_off(world, tables, feet, via, reach):
        return False
    tried.count, tried.slack = tried.count + 1, max(slack, tried.slack)
    if _leap(world, tables, row, via if first else landing, landing, effort):
        tried.count = _TRIES
        return True
    if effort == _BRIEFLY or first:
        return False
    # At the end of its range, the pawn cannot afford to slow down for the landing.
    beyond = along(landing, across(via, landing), 2 * world.pawn.radius / second)
    return _leap(world, tables, row, beyond, beyond, _BRIEFLY)


def _direction(angle: float) -> Vector:
    sin, cos = sin_cos(angle)
    return cos, 0.0, sin


def _cast(world: World, tables: Tables, row: int, via: Vector, angle: float, effort: int) -> None:
    """Leaps for the near edge of every surface along a line."""
    pawn, feet = world.pawn, get(tables.places[row].feet)
    top, bottom = at_height(via, highest_reach(world, tables, feet)), tables.head.lowest - pawn.radius
    reach = _range_to(world, tables, feet, bottom) - length(across(feet, via))
    spacing, heading = max(pawn.radius, reach / _MOST_SAMPLES), _direction(angle)
    within = max(pawn.step_height, spacing * min(pawn.max_grade, 1.0))
    before = find_footings(world, tables, top, bottom, 0)
    for sample in range(1, int(reach / spacing) + 1):
        point = along(top, heading, sample * spacing)
        count = find_footings(world, tables, point, bottom, sample & 1)
        for index in range(count):
            landing = at_height(point, tables.heights[sample & 1, index])
            is_new = not is_listed(tables, 1 - (sample & 1), before, landing[1], within)
            if is_new and not (effort == _THOROUGHLY and _is_known_way(world, tables, row, landing)):
                _land_on(world, tables, row, via, landing, effort)
        before = count


def _angle_of(heading: float) -> float:
    return heading * math.tau / len(HEADINGS)


def _out_from(tables: Tables, row: int, heading: int, cells: int) -> Vector:
    return along(get(tables.places[row].feet), _direction(_angle_of(float(heading))), cells * tables.head.cell)


def leap_from(world: World, tables: Tables, row: int) -> None:
    place = tables.places[row]
    for heading in range(len(HEADINGS)):
        if place.hurdles >> heading & 1:
            _cast(world, tables, row, get(place.feet), _angle_of(float(heading)), _BRIEFLY)


def _leap_onto(world: World, tables: Tables, row: int, point: Vector) -> None:
    """Leaps for whatever can be stood on at a point: straight, or else out over the brink and back."""
    place = tables.places[row]
    feet = get(place.feet)
    top = at_height(point, min(point[1] + 2 * world.pawn.radius, highest_reach(world, tables, feet)))
    for index in range(find_footings(world, tables, top, point[1] - 2 * world.pawn.radius, _SPARE_ROW)):
        landing = at_height(point, tables.heights[_SPARE_ROW, index])
        if _is_known_way(world, tables, row, landing) or _land_on(world, tables, row, feet, landing, _THOROUGHLY):
            continue
        is_under = landing[1] < feet[1] - world.pawn.height
        if not (is_under or is_walled_off(world, tables, feet, landing, highest_reach(world, tables, feet))):
            continue
        for bend in range(2 * len(HEADINGS)):
            heading = bend >> 1
            via = _out_from(tables, row, heading, 2 + 2 * (bend & 1))
            if place.brinks >> heading & 1 and _land_on(world, tables, row, via, landing, _BRIEFLY):
                break


def _snatch(world: World, tables: Tables, row: int, point: Vector) -> None:
    """Leaps through something that hangs where nothing can be stood on, and on to anywhere at all."""
    feet = get(tables.places[row].feet)
    lowest = point[1] - world.pawn.height - tables.head.jump_height
    if find_footings(world, tables, point, lowest, _SPARE_ROW):
        return
    via = at_height(point, feet[1])
    if length(across(feet, via)) > _range_to(world, tables, feet, point[1] - world.pawn.height):
        return
    if not is_walled_off(
        world, tables, feet, at_height(point, min(point[1], feet[1])), point[1] + tables.head.jump_height
    ):
        _leap(world, tables, row, walk_to(via).aim, walk_to(via).aim, _EVERY_WAY)
        _leap(world, tables, row, via, feet, _EVERY_WAY)
        _cast(world, tables, row, via, atan2(via[2] - feet[2], via[0] - feet[0]), _EVERY_WAY)


def refine(world: World, tables: Tables, row: int) -> None:
    """The second look at a ledge or a hurdle: more headings, every box in range, and more ways to take off."""
    place, pawn = tables.places[row], world.pawn
    feet = get(place.feet)
    for ray in range(_FINE_RAYS * len(HEADINGS)):
        if place.hurdles >> (ray + _FINE_RAYS // 2) // _FINE_RAYS % len(HEADINGS) & 1:
            _cast(world, tables, row, feet, _angle_of(ray / _FINE_RAYS), _THOROUGHLY)
    # Where a wall ends at a brink, the pawn may leap out, round it and back.
    for bend in range(len(HEADINGS) if place.blocked != place.brinks else 0):
        for turn in range(-3, 4 if place.brinks >> bend & 1 else -3, 2):
            _cast(world, tables, row, _out_from(tables, row, bend, 2), _angle_of(float(bend + turn)), _THOROUGHLY)
    lowest = tables.head.lowest if place.brinks else feet[1]
    look_around(world, tables, feet, _range_to(world, tables, feet, lowest), max(feet[1] - lowest, 0.0) + pawn.height)
    world.memo.low[0] = math.inf  # or every tick from here would sift all that was in range
    reach = highest_reach(world, tables, feet)
    for index in range(tables.head.seen):
        box, siblings = world.boxes[tables.seen[index].box], 0
        for nearer in range(index):
            siblings += world.boxes[tables.seen[nearer].box].owner == box.owner
        if is_first_of_actor(world, tables, index):
            _snatch(world, tables, row, nearest_on(box, at_height(feet, feet[1] + pawn.height)))
        elif tables.seen[index].blocks and siblings < _MOST_OF_ONE_OBJECT:
            point = nearest_on(box, at_height(feet, min(box.crown, reach)))
            point = at_height(point, point[1] + box.radius)
            distance = length(across(feet, point))
            if point[1] < reach:
                _leap_onto(world, tables, row, point)
                # On a shelf against a wall, the pawn has room only by the edge.
                _leap_onto(
                    world, tables, row, along(point, across(point, feet), 0.6 * pawn.radius / max(distance, 1e-9))
                )
