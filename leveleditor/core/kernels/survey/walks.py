"""Tries the walks from one place: to the neighbouring columns, through gaps, and up to things that can be touched.

It also notes near misses, which are obstacles that the pawn only just fails to pass. The checks judge them later.
"""

import math

from leveleditor.core.kernels.play.collision import separation
from leveleditor.core.kernels.play.ground import SAME_HEIGHT
from leveleditor.core.kernels.play.vectors import (
    Vector,
    add,
    along,
    at_height,
    dot,
    get,
    horizontal,
    length,
    put,
    scale,
    sub,
)
from leveleditor.core.kernels.survey.blocks import add_flat_walk, is_in_the_open
from leveleditor.core.kernels.survey.places import place_in, push
from leveleditor.core.kernels.survey.probes import (
    bottom_of,
    highest_ledge,
    is_avoidable,
    is_over,
    is_upright,
    is_walled_off,
    look_around,
    nearest_on,
)
from leveleditor.core.kernels.survey.steering import Move, walk_to
from leveleditor.core.kernels.survey.trials import ARRIVES, DROPS, FAILS, FALLS, HARMS, TRIGGERS, try_move
from leveleditor.core.records import COIN, NONE, SLOP, TELEPORTER, TOGGLE, TOUCH_DISTANCE, Record, World
from leveleditor.core.survey_records import (
    HEADINGS,
    HIGH_LEDGE,
    HIGH_STEP,
    LOW_CEILING,
    NARROW_GAP,
    NEAR_MISS_CLEARANCE,
    NEAR_MISS_CLIMB,
    NO_JUMP,
    Tables,
)

# In cells. No walk aims farther than this from its place, along either axis.
NEIGHBOURHOOD = 2.0
# Gaps are sought between each pair of this many of the nearest solids and hazards.
_MAX_PAIRED = 8
# In metres. A walk that skirts a hazard keeps this far from it.
_HAZARD_CLEARANCE = 1.5 * TOUCH_DISTANCE
# Deflecting a walk from one hazard may turn it into another, so the hazards are gone through this many times.
_DEFLECTION_PASSES = 3
# A place near more solids than this is slow to explore. It is queued as if it were this many metres farther away.
_MAX_NEARBY_SOLIDS, _POSTPONED = 500, 1e7


def _note_near_miss(
    tables: Tables, kind: int, row: int, box: int, other: int, point: Vector, heading: Vector, size: float
) -> None:
    if tables.head.near_misses < len(tables.near_misses) and tables.head.moment == NONE:
        miss = tables.near_misses[tables.head.near_misses]
        miss.kind, miss.place, miss.box, miss.other, miss.size = kind, row, box, other, size
        put(miss.point, point)
        put(miss.heading, heading)
        tables.head.near_misses += 1


def _note_gap(
    world: World, tables: Tables, row: int, box: int, other: int, middle: Vector, through: Vector, width: float
) -> None:
    if width >= NEAR_MISS_CLEARANCE * 2 * world.pawn.radius:
        _note_near_miss(tables, NARROW_GAP, row, box, other, middle, through, width)


def _note_heights(world: World, tables: Tables, row: int, seen: Record) -> None:
    pawn, place, box, jump = world.pawn, tables.places[row], world.boxes[seen.box], tables.head.jump_height
    feet = get(tables.head.feet)
    rise, headroom = box.top - place.ground_height, bottom_of(box) - feet[1]
    if NEAR_MISS_CLEARANCE * pawn.height <= headroom < pawn.height - SAME_HEIGHT:
        kind, size = LOW_CEILING, headroom
    elif pawn.step_height + SAME_HEIGHT < rise <= NEAR_MISS_CLIMB * pawn.step_height:
        kind, size = HIGH_STEP, rise
    elif max(jump, pawn.step_height) + SAME_HEIGHT < rise <= NEAR_MISS_CLIMB * jump:
        kind, size = HIGH_LEDGE, rise
    else:
        return
    point = at_height(nearest_on(box, feet), feet[1])
    distance = length(horizontal(feet, point))
    if box.actor == NONE and is_upright(box) and 0 < distance < pawn.radius + tables.head.cell / 2:
        _note_near_miss(tables, kind, row, seen.box, NONE, point, scale(horizontal(feet, point), 1 / distance), size)


def _is_clear_flat_walk(world: World, tables: Tables, place: Record, aim: Vector) -> bool:
    """Checks that a walk stays on one level floor and touches nothing, so that it need not be played."""
    feet, floor = get(tables.head.feet), world.boxes[place.floor]
    is_level = abs(floor.top - feet[1]) < SAME_HEIGHT and abs(aim[1] - feet[1]) < SAME_HEIGHT and is_upright(floor)
    can_walk = tables.head.speed > 0 and feet[1] >= world.rules.kill_height
    if not (can_walk and is_level and floor.actor == NONE and is_over(floor, feet) and is_over(floor, aim)):
        return False
    for index in range(tables.head.seen):
        seen = tables.seen[index]
        box = world.boxes[seen.box]
        # Distance is convex along a line, so it stays above its tangent at either end.
        closing = min(dot(get(seen.normal), horizontal(feet, aim)), 0.0)
        margin = -SLOP if box.actor == NONE else TOUCH_DISTANCE + SLOP
        if seen.gap + closing < margin and not (box.actor == NONE and box.top < feet[1] + SAME_HEIGHT):
            gap, normal, _ = separation(world.pawn, aim, box)
            if min(seen.gap + closing / 2, gap + min(dot(normal, horizontal(aim, feet)), 0.0) / 2) < margin:
                return False
    return True


def _faces_wall(world: World, tables: Tables, feet: Vector, aim: Vector) -> bool:
    """Checks whether the pawn stands against a tall wall, and would only push into the middle of it."""
    offset = horizontal(feet, aim)
    for index in range(tables.head.seen):
        seen = tables.seen[index]
        box, normal = world.boxes[seen.box], get(seen.normal)
        if seen.gap > TOUCH_DISTANCE / 2:
            break
        is_wall = box.actor == NONE and abs(normal[1]) < 1e-9 and box.top > highest_ledge(world, tables, feet)
        if is_wall and is_upright(box) and dot(normal, offset) < -length(offset) / 2:
            beside = along(aim, normal, -dot(normal, offset))
            if length(horizontal(beside, nearest_on(box, beside))) < world.pawn.radius + TOUCH_DISTANCE:
                return True
    return False


def _is_unlikely(world: World, tables: Tables, heading: int, aim: Vector) -> bool:
    """Checks for a diagonal walk, or one through a wall. With wide cells, playing those would take most of the time."""
    feet = get(tables.head.feet)
    return heading & 1 == 1 or is_walled_off(world, tables, feet, aim, highest_ledge(world, tables, feet))


def _find_jump_targets(world: World, tables: Tables, feet: Vector) -> tuple[bool, bool]:
    """Returns whether anything nearby might be jumped onto, and whether any of that is overhead."""
    beside = overhead = False
    for index in range(tables.head.seen):
        box = world.boxes[tables.seen[index].box]
        is_low = box.top <= highest_ledge(world, tables, feet) or not is_upright(box)
        if tables.seen[index].blocks and is_low and box.top > feet[1] + SAME_HEIGHT:
            beside = True
            overhead |= feet[1] + world.pawn.height <= bottom_of(box) <= highest_ledge(world, tables, feet)
    return beside, overhead


def _follow_edge(world: World, tables: Tables, row: int, aim: Vector, harmed: bool) -> None:
    """Retries a failed walk towards the nearest safe point. This follows beams, and lanes between hazards."""
    feet, nearest, least = get(tables.head.feet), aim, tables.head.cell
    if harmed:
        nearest, least = _clear_of_hazards(world, tables, feet, aim), 0.0
    for index in range(tables.head.seen):
        box = world.boxes[tables.seen[index].box]
        point = nearest_on(box, at_height(aim, feet[1]))
        is_floor = box.top < feet[1] + world.pawn.step_height + SAME_HEIGHT or not is_upright(box)
        if tables.seen[index].blocks and is_floor and 0 < length(horizontal(aim, point)) < least:
            nearest, least = point, length(horizontal(aim, point))
    if least < tables.head.cell and length(horizontal(feet, nearest)) > tables.head.cell / 2:
        try_move(world, tables, row, walk_to(nearest, tables.head.frame))


def _clear_of_hazards(world: World, tables: Tables, feet: Vector, aim: Vector) -> Vector:
    """Returns the aim, deflected by hazards as if they were walls, so that the walk to it is safe."""
    move = horizontal(feet, aim)
    for _ in range(_DEFLECTION_PASSES):
        for index in range(tables.head.seen):
            seen = tables.seen[index]
            away = at_height(get(seen.normal), 0.0)
            lacking = min(seen.gap, _HAZARD_CLEARANCE) - seen.gap - dot(away, move)
            if lacking > 0 and length(away) > 0 and is_avoidable(world, world.boxes[seen.box]):
                move = along(move, away, lacking / dot(away, away))
    return add(feet, move)


def _walk_to_neighbours(world: World, tables: Tables, row: int, sees_all: bool) -> None:
    head, place = tables.head, tables.places[row]
    feet, own = get(head.feet), get(place.feet)
    beside, overhead = _find_jump_targets(world, tables, feet)
    beside |= not sees_all  # The box that stops a walk may be one that did not fit in the list.
    climb = world.pawn.step_height + NEIGHBOURHOOD * head.cell * min(world.pawn.max_grade, 1.0)
    is_open = is_in_the_open(world, tables, place)
    for heading in range(len(HEADINGS)):
        column = place.column[0] + HEADINGS[heading][0], place.column[1] + HEADINGS[heading][1]
        target = place_in(tables, head.frame, column, own[1], SAME_HEIGHT, head.places)
        if target == NONE:
            target = place_in(tables, head.frame, column, own[1], min(climb, world.pawn.height / 2), head.places)
        middle = (column[0] + 0.5) * head.cell, own[1], (column[1] + 0.5) * head.cell
        aim = add(middle if target == NONE else get(tables.places[target].feet), sub(feet, own))
        place.jumpable |= overhead << heading
        head.ticks += 1
        if sees_all and place.on_ground and place.floor != NONE and _is_clear_flat_walk(world, tables, place, aim):
            add_flat_walk(world, tables, row, column, target, is_open)
        elif place.on_ground and (
            _faces_wall(world, tables, feet, aim) or (head.is_coarse and _is_unlikely(world, tables, heading, aim))
        ):
            place.blocked |= 1 << heading
        else:
            flags = try_move(world, tables, row, walk_to(aim, head.frame)).flags
            is_drop = flags & (DROPS | HARMS) != 0
            is_barred = is_drop or flags & TRIGGERS != 0
            place.falls |= flags & FALLS != 0
            place.harms |= flags & HARMS != 0
            place.drops |= is_drop << heading
            place.blocked |= (is_barred or not flags & ARRIVES) << heading
            place.jumpable |= (is_barred or (beside and flags & FAILS != 0)) << heading
            if is_barred:
                _follow_edge(world, tables, row, aim, flags & (HARMS | TRIGGERS) != 0)


def _try_gap(world: World, tables: Tables, row: int, first: int, second: int) -> None:
    """Aims for the exact middle of the gap between two boxes, if the grid is too coarse to find it."""
    pawn, cell, feet = world.pawn, tables.head.cell, get(tables.head.feet)
    one, other = world.boxes[first], world.boxes[second]
    near = nearest_on(one, at_height(feet, feet[1] + pawn.height / 2))
    for _ in range(2):
        near = nearest_on(one, nearest_on(other, near))
    span = horizontal(near, nearest_on(other, near))
    width = length(span) - one.radius - other.radius
    # The pawn's round foot fits a lane between low hazards that its body would not.
    is_lane = is_avoidable(world, one) or is_avoidable(world, other)
    if not pawn.radius / 2 < width < (cell - SLOP if tables.head.is_coarse else 2 * pawn.radius + cell):
        return
    middle = along(at_height(near, feet[1]), span, (one.radius + width / 2) / length(span))
    through = scale((span[2], 0.0, -span[0]), 1 / length(span))
    ahead = dot(horizontal(feet, middle), through)
    if length(horizontal(feet, middle)) > NEIGHBOURHOOD * cell:
        return
    for sign in (1.0, -1.0):
        if sign * ahead < -pawn.radius / 2:
            continue
        if width < 2 * pawn.radius - SLOP and not is_lane:
            _note_gap(world, tables, row, first, second, middle, scale(through, sign), width)
        else:
            aim = at_height(along(middle, through, sign * 1.5 * cell), -math.inf)
            # Walls guide the pawn in. For a lane it must line up first.
            via = along(middle, through, -ahead) if is_lane else middle
            try_move(world, tables, row, Move(at_height(via, aim[1]), aim, NO_JUMP, tables.head.frame, 0))


def _is_obstacle(world: World, tables: Tables, index: int, feet: Vector) -> bool:
    seen = tables.seen[index]
    box = world.boxes[seen.box]
    is_in_way = box.top > feet[1] + world.pawn.step_height and bottom_of(box) < feet[1] + world.pawn.height
    return is_avoidable(world, box) or (is_in_way and seen.blocks and abs(seen.normal[1]) < world.pawn.min_floor_y)


def is_nearest_of_pickup(world: World, tables: Tables, index: int) -> bool:
    """Checks whether a box in `seen` is the nearest box of something that a route may have to touch."""
    actor = world.boxes[tables.seen[index].box].actor
    is_first = not tables.seen[index].blocks and (world.actors[actor].role == COIN or world.actors[actor].word != NONE)
    for earlier in range(index):
        is_first = is_first and world.boxes[tables.seen[earlier].box].actor != actor
    return is_first


def _try_pickup(world: World, tables: Tables, row: int, box: Record, gap: float) -> None:
    feet = get(tables.head.feet)
    move = walk_to(nearest_on(box, add(feet, (0.0, world.pawn.height / 2, 0.0))), tables.head.frame)
    if gap <= TOUCH_DISTANCE:
        # A jump on the spot makes a pad act again, even where there is no room to step off it.
        if world.actors[box.actor].role == TELEPORTER or world.actors[box.actor].action == TOGGLE:
            move = walk_to(feet, move.frame)
            try_move(world, tables, row, Move(move.via, move.aim, 0, move.frame, 0))
    elif bottom_of(box) > feet[1] + world.pawn.height - world.pawn.radius:
        try_move(world, tables, row, Move(move.via, move.aim, 0, move.frame, 0))
    elif gap < tables.head.cell:
        try_move(world, tables, row, move)


def walk_from(world: World, tables: Tables, row: int) -> None:
    head, place = tables.head, tables.places[row]
    feet = get(tables.head.feet)
    sees_all = look_around(world, tables, feet, NEIGHBOURHOOD * head.cell, world.pawn.step_height)
    if world.scratch.solids > _MAX_NEARBY_SOLIDS and place.travelled < _POSTPONED:
        place.travelled += _POSTPONED
        push(tables.queue, head.queue, place.travelled, row)
        head.queue += 1
        return
    _walk_to_neighbours(world, tables, row, sees_all)
    nearer = 0
    for index in range(head.seen):
        seen = tables.seen[index]
        if is_nearest_of_pickup(world, tables, index):
            _try_pickup(world, tables, row, world.boxes[seen.box], seen.gap)
        elif seen.blocks and place.blocked:
            _note_heights(world, tables, row, seen)
        if place.blocked and nearer < _MAX_PAIRED and _is_obstacle(world, tables, index, feet):
            for other in range(index):
                if _is_obstacle(world, tables, other, feet):
                    _try_gap(world, tables, row, tables.seen[other].box, seen.box)
        # Pickups do not count, or the many boxes of one ring would hide the gap that it hangs in.
        nearer += seen.blocks or is_avoidable(world, world.boxes[seen.box])
