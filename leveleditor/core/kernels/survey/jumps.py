"""Tries the jumps and falls from one place. The pawn steers in the air, so each is aimed at somewhere to land."""

import math

from leveleditor.core.kernels.play.vectors import Vector, along, at_height, get, horizontal, length
from leveleditor.core.kernels.survey.places import are_joined, column_of, hash_slot, in_frame, place_in, region_of
from leveleditor.core.kernels.survey.probes import (
    find_floors,
    highest_ledge,
    is_listed,
    is_walled_off,
    look_around,
    lowest_at,
    nearest_on,
)
from leveleditor.core.kernels.survey.steering import Move
from leveleditor.core.kernels.survey.trials import FAILS, MISSES_AIM, TRIGGERS, try_move
from leveleditor.core.kernels.survey.walks import is_nearest_of_pickup
from leveleditor.core.records import NONE, READ, TICK, Record, World
from leveleditor.core.survey_records import HEADINGS, MAX_FLOORS, NO_JUMP, Tables
from leveleditor.geometry.portable import atan2, sin_cos

# The pawn takes off this long before the edge, in shares of the time that a jump takes to rise.
_TAKEOFF_LEADS = (0.0, 0.6, 0.25, 1.0)
# A quick jump tries the first two leads. A thorough one tries them all until one lands, and an exhaustive one tries
# them all regardless. The last kind only counts the jumps through a pickup.
_QUICK, _THOROUGH, _EXHAUSTIVE, _THROUGH = range(4)
# A landing is tried this many times from one region and side. After that, only a clearly shorter jump is tried.
_TRIES_PER_LANDING = 2
# A ring or a knot has many boxes, and only this many of the nearest are aimed at.
_MAX_BOXES_PER_OBJECT = 2
# The fine pass scans this many rays for each heading of the grid.
_RAYS_PER_HEADING = 4
# A straight edge blocks at most this many headings of a place on it.
_BLOCKED_AT_EDGE = 3
# A ray is sampled once a pawn radius, or more sparsely if that would take more samples than this.
_MAX_SAMPLES_PER_RAY = 400
# A ray uses the first two lists of `floors` in turn. The one that begins at this row is for all other probes.
_SPARE_ROW = 2 * MAX_FLOORS
# This makes a key overflow in plain Python as it does in compiled code.
_KEY_MASK = (1 << 63) - 1
# These primes pack a landing's column, its height and the kind of jump into one key. Each exceeds the usual range of
# the term that is added after it. A collision only makes two jumps share a count of tries.
_COLUMN_PRIME, _HEIGHT_PRIME, _KIND_PRIME = 1_000_003, 1009, 1_000_000_007


def range_to(world: World, tables: Tables, feet: Vector, height: float) -> float:
    """Returns slightly more than the farthest that a jump can go before it comes down to a height."""
    pawn, head = world.pawn, tables.head
    fall = max(highest_ledge(world, tables, feet) - height, 0.0)
    seconds = (head.takeoff + math.sqrt(2 * pawn.gravity * fall)) / pawn.gravity
    return (head.speed + head.boost) * seconds + head.cell + pawn.radius


def _is_already_joined(world: World, tables: Tables, row: int, landing: Vector, frame: int) -> bool:
    own = in_frame(world, tables, frame, landing)
    there = place_in(tables, frame, column_of(tables.head, own), own[1], world.pawn.radius, tables.head.places)
    return there != NONE and are_joined(tables, row, there)


def _slot_of_jump(world: World, tables: Tables, row: int, via: Vector, landing: Vector, frame: int, effort: int) -> int:
    """Returns the row of `tried` for jumps like this one, and clears it if it held another kind."""
    offset, own = horizontal(via, landing), in_frame(world, tables, frame, landing)
    column_x, column_z = column_of(tables.head, own)
    side = int(atan2(offset[2], offset[0]) / math.tau * len(HEADINGS) + len(HEADINGS) + 0.5) % len(HEADINGS)
    is_bent = length(horizontal(get(tables.head.feet), via)) > 0
    how = ((region_of(tables.places, row) * len(HEADINGS) + side) * 4 + effort) * 2 + is_bent
    where = (column_x * _COLUMN_PRIME + column_z) * _HEIGHT_PRIME + math.floor(own[1] / world.pawn.radius)
    how += (frame + 1) << 40
    slot, key = hash_slot(where, how, len(tables.tried)), (where * _KIND_PRIME + how + 1) & _KEY_MASK
    tried = tables.tried[slot]
    if tried.key != key:
        tried.key, tried.count, tried.slack = key, 0, 0.0
    return slot


def _try_takeoffs(world: World, tables: Tables, row: int, via: Vector, aim: Vector, frame: int, effort: int) -> bool:
    """Tries to reach `aim` with no jump, and then with each take-off lead. Returns True if the pawn landed there."""
    pawn, place = world.pawn, tables.places[row]
    can_jump = pawn.jump_speed > 0 and place.on_ground
    jump_at, clear_ticks, landed = NO_JUMP, 0, False
    for index in range((2 if effort == _QUICK else len(_TAKEOFF_LEADS)) * can_jump + 1):
        if index:
            jump_at = clear_ticks - int(_TAKEOFF_LEADS[index - 1] * pawn.jump_speed / pawn.gravity / TICK)
        trial = try_move(world, tables, row, Move(via, aim, jump_at, frame, 0))
        clear_ticks = clear_ticks if index else trial.clear_ticks
        landed = not trial.flags & (MISSES_AIM | TRIGGERS)
        if landed and effort != _EXHAUSTIVE and (not trial.flags & FAILS or index):
            return True
    return landed


def _can_sink_to(world: World, tables: Tables, via: Vector, landing: Vector) -> bool:
    """Checks that no floor catches the pawn on its way to a landing."""
    feet, radius = get(tables.head.feet), world.pawn.radius
    if landing[1] > feet[1] - radius:
        return True
    lowest, first = lowest_at(world, tables, via, feet[1]), length(horizontal(feet, via))
    offset = horizontal(via, landing)
    steps = min(math.ceil(length(offset) / radius), _MAX_SAMPLES_PER_RAY)
    for index in range(1, steps + 1):
        tables.head.ticks += 1
        lowest = lowest_at(world, tables, along(via, offset, index / steps), lowest)
        if first + length(offset) * index / steps > range_to(world, tables, feet, lowest):
            return False
    return lowest < landing[1] + radius


def _try_landing(world: World, tables: Tables, row: int, via: Vector, landing: Vector, frame: int, effort: int) -> bool:
    """Jumps for a landing, unless it is clearly out of range. A `via` at the place itself means a straight jump."""
    feet = get(tables.head.feet)
    first, second = length(horizontal(feet, via)), length(horizontal(via, landing))
    reach = highest_ledge(world, tables, feet)
    slack = range_to(world, tables, feet, landing[1]) - first - second
    if slack < 0 or first + second < world.pawn.radius / 2:
        return False
    # In clutter, hundreds of places would each try for the same landing. Only a better chance gets another try.
    tried = tables.tried[_slot_of_jump(world, tables, row, via, landing, frame, effort)]
    if tried.count >= _TRIES_PER_LANDING and slack < tried.slack + world.pawn.radius / 4:
        return False
    if is_walled_off(world, tables, via, landing, reach) or is_walled_off(world, tables, feet, via, reach):
        return False
    if not _can_sink_to(world, tables, via, landing):
        return False
    tried.count, tried.slack = tried.count + 1, max(slack, tried.slack)
    if _try_takeoffs(world, tables, row, via if first else landing, landing, frame, effort):
        tried.count = _TRIES_PER_LANDING
        return True
    if effort == _QUICK or first:
        return False
    # At the end of its range, the pawn cannot afford to slow down for the landing.
    beyond = along(landing, horizontal(via, landing), 2 * world.pawn.radius / second)
    return _try_takeoffs(world, tables, row, beyond, beyond, frame, _QUICK)


def _direction(angle: float) -> Vector:
    sin, cos = sin_cos(angle)
    return cos, 0.0, sin


def _scan_ray(world: World, tables: Tables, row: int, via: Vector, angle: float, effort: int) -> float:
    """Jumps for the near edge of every surface along a ray. Returns the lowest that the pawn can get along it."""
    pawn, feet = world.pawn, get(tables.head.feet)
    top, behind = at_height(via, highest_ledge(world, tables, feet)), length(horizontal(feet, via))
    reach = range_to(world, tables, feet, tables.head.lowest - pawn.radius) - behind
    spacing, heading = max(pawn.radius, reach / _MAX_SAMPLES_PER_RAY), _direction(angle)
    within = max(pawn.step_height, spacing * min(pawn.max_grade, 1.0))
    deepest = lowest = lowest_at(world, tables, via, feet[1])
    before = find_floors(world, tables, top, lowest - pawn.radius, 0)
    for sample in range(1, int(reach / spacing) + 1):
        point = along(top, heading, sample * spacing)
        lowest = lowest_at(world, tables, point, lowest)
        if behind + sample * spacing > range_to(world, tables, feet, lowest):
            break
        first, deepest = (sample & 1) * MAX_FLOORS, min(deepest, lowest)
        count = find_floors(world, tables, point, lowest - pawn.radius, first)
        for index in range(first, first + count):
            floor = tables.floors[index]
            landing = at_height(point, floor.height)
            is_new = not is_listed(tables, MAX_FLOORS - first, before, floor.height, within, floor.tag)
            if is_new and not (effort == _THOROUGH and _is_already_joined(world, tables, row, landing, floor.frame)):
                _try_landing(world, tables, row, via, landing, floor.frame, effort)
        before = count
    return deepest


def _angle_of(heading: float) -> float:
    return heading * math.tau / len(HEADINGS)


def _out_from(tables: Tables, heading: int, cells: int) -> Vector:
    return along(get(tables.head.feet), _direction(_angle_of(float(heading))), cells * tables.head.cell)


def jump_from(world: World, tables: Tables, row: int) -> None:
    place = tables.places[row]
    for heading in range(len(HEADINGS)):
        if place.jumpable >> heading & 1:
            _scan_ray(world, tables, row, get(tables.head.feet), _angle_of(float(heading)), _QUICK)


def jump_onto(world: World, tables: Tables, row: int, point: Vector) -> None:
    """Jumps for whatever can be stood on at a point: straight, or else out over the edge and back."""
    place = tables.places[row]
    feet = get(tables.head.feet)
    top = at_height(point, min(point[1] + 2 * world.pawn.radius, highest_ledge(world, tables, feet)))
    for index in range(find_floors(world, tables, top, point[1] - 2 * world.pawn.radius, _SPARE_ROW)):
        landing, frame = (
            at_height(point, tables.floors[_SPARE_ROW + index].height),
            tables.floors[_SPARE_ROW + index].frame,
        )
        if _is_already_joined(world, tables, row, landing, frame):
            continue
        if _try_landing(world, tables, row, feet, landing, frame, _THOROUGH):
            continue
        is_under = landing[1] < feet[1] - world.pawn.height
        if not (is_under or is_walled_off(world, tables, feet, landing, highest_ledge(world, tables, feet))):
            continue
        for bend in range(2 * len(HEADINGS)):
            heading = bend >> 1
            via = _out_from(tables, heading, 2 + 2 * (bend & 1))
            if place.drops >> heading & 1 and _try_landing(world, tables, row, via, landing, frame, _QUICK):
                break


def _is_fetched(tables: Tables, first_touch: int, actor: int) -> bool:
    """Checks whether one of the latest edges touches an actor, depends on nothing, and has a way back."""
    found = False
    for row in range(first_touch, tables.head.touches):
        touch = tables.touches[row]
        edge = tables.edges[touch.edge]
        if touch.kind == READ:
            return False
        if touch.subject == actor and edge.target != NONE:
            found |= are_joined(tables, edge.target + 0, edge.source + 0)
    return found


def _jump_through(world: World, tables: Tables, row: int, box: Record) -> None:
    """Jumps through a pickup that has no floor under it, and on to any landing, until that works from this side."""
    feet, middle = get(tables.head.feet), get(box.centre)
    point = nearest_on(box, at_height(feet, feet[1] + world.pawn.height))
    lowest = point[1] - world.pawn.height - tables.head.jump_height
    if tables.places[row].on_ground and find_floors(world, tables, point, lowest, _SPARE_ROW):
        return
    via, anywhere = at_height(point, feet[1]), at_height(point, -math.inf)
    if length(horizontal(feet, via)) > range_to(world, tables, feet, point[1] - world.pawn.height):
        return
    tried, first_touch = (
        tables.tried[_slot_of_jump(world, tables, row, feet, middle, NONE, _THROUGH)],
        tables.head.touches,
    )
    if tried.count < _TRIES_PER_LANDING and not is_walled_off(
        world, tables, feet, at_height(point, min(point[1], feet[1])), point[1] + tables.head.jump_height
    ):
        _try_takeoffs(world, tables, row, anywhere, anywhere, NONE, _EXHAUSTIVE)
        _try_takeoffs(world, tables, row, via, feet, tables.head.frame, _EXHAUSTIVE)
        _scan_ray(world, tables, row, via, atan2(via[2] - feet[2], via[0] - feet[0]), _EXHAUSTIVE)
        tried.count += _is_fetched(tables, first_touch, box.actor + 0)


def refine(world: World, tables: Tables, row: int) -> None:
    """Runs the fine pass on one place: more headings, every box in range, and more take-offs."""
    place, pawn = tables.places[row], world.pawn
    feet = get(tables.head.feet)
    lowest = feet[1]
    # Places along a straight edge share the rays between the grid's headings. One at a corner scans them all.
    blocked, own = 0, 1 + (place.column[0] + 2 * place.column[1]) % (_RAYS_PER_HEADING - 1)
    for heading in range(len(HEADINGS)):
        blocked += place.blocked >> heading & 1
    for ray in range(_RAYS_PER_HEADING * len(HEADINGS)):
        is_own = blocked > _BLOCKED_AT_EDGE or ray % _RAYS_PER_HEADING in (0, own)
        if is_own and place.jumpable >> (ray + _RAYS_PER_HEADING // 2) // _RAYS_PER_HEADING % len(HEADINGS) & 1:
            lowest = min(lowest, _scan_ray(world, tables, row, feet, _angle_of(ray / _RAYS_PER_HEADING), _THOROUGH))
    # Where a wall ends at a drop, the pawn may jump out, round the wall and back.
    for bend in range(len(HEADINGS)):
        if place.blocked != place.drops and place.drops >> bend & 1:
            for turn in range(-3, 4, 2):
                via, angle = _out_from(tables, bend, 2), _angle_of(float(bend + turn))
                lowest = min(lowest, _scan_ray(world, tables, row, via, angle, _THOROUGH))
    lowest = max(lowest, tables.head.lowest) if place.drops else feet[1]
    look_around(world, tables, feet, range_to(world, tables, feet, lowest), max(feet[1] - lowest, 0.0) + pawn.height)
    world.scratch.low[0] = math.inf  # This drops the broad phase's cache, which now holds far too much.
    reach = highest_ledge(world, tables, feet)
    for index in range(tables.head.seen):
        box, siblings = world.boxes[tables.seen[index].box], 0
        for nearer in range(index):
            siblings += world.boxes[tables.seen[nearer].box].owner == box.owner
        if is_nearest_of_pickup(world, tables, index):
            _jump_through(world, tables, row, box)
        elif tables.seen[index].blocks and siblings < _MAX_BOXES_PER_OBJECT:
            point = nearest_on(box, at_height(feet, min(box.top, reach)))
            point = at_height(point, point[1] + box.radius)
            distance = length(horizontal(feet, point))
            if point[1] < reach:
                jump_onto(world, tables, row, point)
                # On a shelf against a wall, the pawn has room only by the edge.
                jump_onto(
                    world, tables, row, along(point, horizontal(point, feet), 0.6 * pawn.radius / max(distance, 1e-9))
                )
