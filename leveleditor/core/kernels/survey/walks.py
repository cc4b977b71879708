"""The moves on foot from one place: to the columns around it, through gaps, and up to things that can be touched."""

from leveleditor.core.kernels.play.footing import LEVEL
from leveleditor.core.kernels.play.vectors import Vector, add, along, at_height, dot, get, length, put, scale
from leveleditor.core.kernels.survey.heap import push
from leveleditor.core.kernels.survey.looking import base_of, highest_reach, is_upright, look_around, nearest_on
from leveleditor.core.kernels.survey.places import add_place, merge_regions, place_in, stand_at
from leveleditor.core.kernels.survey.snags import note_gap, note_heights
from leveleditor.core.kernels.survey.steering import Move, across, walk_to
from leveleditor.core.kernels.survey.trials import add_edge, trial
from leveleditor.core.records import COIN, HAZARD, NONE, REACH, SLOP, Record, World
from leveleditor.core.survey_records import ARRIVED, FELL, HARMED, HEADINGS, NO_JUMP, Tables

# In cells: no walk's aim is farther from its place along either axis.
_NEIGHBOURHOOD = 2.0
# So many of the nearest solids and hazards are tried in pairs for a gap.
_MOST_PAIRED = 8
# The gap that is kept to a hazard in skirting it.
_BERTH = 1.5 * REACH
_ROUNDS_OF_TURNING = 3
# A place by more solids than this is so slow to explore that it waits for all others, as if it were far away.
_PILE, _LAST = 500, 1e7


def _is_over(box: Record, point: Vector) -> bool:
    return length(across(point, nearest_on(box, point))) < 1e-9


def _is_plain_sailing(world: World, tables: Tables, place: Record, aim: Vector) -> bool:
    """Whether a walk stays on one level floor and touches nothing, so that playing it could show nothing new."""
    feet, floor = get(place.feet), world.boxes[place.floor]
    is_level = abs(floor.crown - feet[1]) < LEVEL and abs(aim[1] - feet[1]) < LEVEL and is_upright(floor)
    can_walk = tables.head.speed > 0 and feet[1] >= world.rules.kill_height
    if not (can_walk and is_level and floor.actor == NONE and _is_over(floor, feet) and _is_over(floor, aim)):
        return False
    for index in range(tables.head.seen):
        seen = tables.seen[index]
        box = world.boxes[seen.box]
        # Distance is convex along a line, so it stays above its tangent.
        least = seen.gap + min(dot(get(seen.normal), across(feet, aim)), 0.0)
        margin = -SLOP if box.actor == NONE else REACH + SLOP
        if least < margin and not (box.actor == NONE and box.crown < feet[1] + LEVEL):
            return False
    return True


def _faces_wall(world: World, tables: Tables, feet: Vector, aim: Vector) -> bool:
    """Whether the pawn stands against a tall wall, and would only push into the middle of it."""
    offset = across(feet, aim)
    for index in range(tables.head.seen):
        seen = tables.seen[index]
        box, normal = world.boxes[seen.box], get(seen.normal)
        if seen.gap > REACH / 2:
            break
        is_wall = box.actor == NONE and abs(normal[1]) < 1e-9 and box.crown > highest_reach(world, tables, feet)
        if is_wall and is_upright(box) and dot(normal, offset) < -length(offset) / 2:
            beside = along(aim, normal, -dot(normal, offset))
            if length(across(beside, nearest_on(box, beside))) < world.pawn.radius + REACH:
                return True
    return False


def _find_hurdles(world: World, tables: Tables, feet: Vector) -> tuple[bool, bool]:
    """Whether anything near might be jumped onto, and whether any of that is over the pawn's head."""
    beside = overhead = False
    for index in range(tables.head.seen):
        box = world.boxes[tables.seen[index].box]
        is_low = box.crown <= highest_reach(world, tables, feet) or not is_upright(box)
        if tables.seen[index].blocks and is_low and box.crown > feet[1] + LEVEL:
            beside = True
            overhead |= feet[1] + world.pawn.height <= base_of(box) <= highest_reach(world, tables, feet)
    return beside, overhead


def _keep_to_edges(world: World, tables: Tables, row: int, aim: Vector, harmed: bool) -> None:
    """Where a walk failed, tries again for the nearest safe point. This follows beams, and lanes between hazards."""
    feet, nearest, least = get(tables.places[row].feet), aim, tables.head.cell
    if harmed:
        nearest, least = _clear_of_hazards(world, tables, feet, aim), 0.0
    for index in range(tables.head.seen):
        box = world.boxes[tables.seen[index].box]
        point = nearest_on(box, at_height(aim, feet[1]))
        is_floor = box.crown < feet[1] + world.pawn.step_height + LEVEL or not is_upright(box)
        if tables.seen[index].blocks and is_floor and 0 < length(across(aim, point)) < least:
            nearest, least = point, length(across(aim, point))
    if least < tables.head.cell and length(across(feet, nearest)) > tables.head.cell / 2:
        trial(world, tables, row, walk_to(nearest))


def _is_hazard(world: World, box: Record) -> bool:
    return box.actor != NONE and world.actors[box.actor].role == HAZARD


def _clear_of_hazards(world: World, tables: Tables, feet: Vector, aim: Vector) -> Vector:
    """The aim, turned aside as a wall would turn the pawn, so that the walk there comes to no harm."""
    move = across(feet, aim)
    for _ in range(_ROUNDS_OF_TURNING):
        for index in range(tables.head.seen):
            seen = tables.seen[index]
            away = at_height(get(seen.normal), 0.0)
            lacking = min(seen.gap, _BERTH) - seen.gap - dot(away, move)
            if lacking > 0 and length(away) > 0 and _is_hazard(world, world.boxes[seen.box]):
                move = along(move, away, lacking / dot(away, away))
    return add(feet, move)


def _walk_lattice(world: World, tables: Tables, row: int, sees_all: bool) -> None:
    head, place = tables.head, tables.places[row]
    feet = get(place.feet)
    beside, overhead = _find_hurdles(world, tables, feet)
    beside |= not sees_all  # what stops a walk may be one of the boxes that did not fit in
    climb = world.pawn.step_height + _NEIGHBOURHOOD * head.cell * min(world.pawn.max_grade, 1.0)
    for heading in range(len(HEADINGS)):
        column = place.column[0] + HEADINGS[heading][0], place.column[1] + HEADINGS[heading][1]
        target = place_in(tables, column, feet[1], LEVEL, head.places)
        if target == NONE:
            target = place_in(tables, column, feet[1], min(climb, world.pawn.height / 2), head.places)
        middle = (column[0] + 0.5) * head.cell, feet[1], (column[1] + 0.5) * head.cell
        aim = middle if target == NONE else get(tables.places[target].feet)
        place.hurdles |= overhead << heading
        head.ticks += 1
        if sees_all and place.floor != NONE and _is_plain_sailing(world, tables, place, aim):
            distance = length(across(feet, aim))
            if target == NONE:
                stand_at(tables.state, place)
                put(tables.state.feet, aim)
                target = add_place(world, tables, place.travelled + distance, place.floor)
            add_edge(tables, row, target, NONE, distance)
            merge_regions(tables.places, row, target)
        elif _faces_wall(world, tables, feet, aim):
            place.blocked |= 1 << heading
        else:
            shut, opened = trial(world, tables, row, walk_to(aim))
            is_brink = shut.flew or opened.flew or shut.end == HARMED or opened.end == HARMED
            place.falls |= opened.end == FELL
            place.harms |= opened.end == HARMED
            place.brinks |= is_brink << heading
            place.blocked |= (is_brink or opened.end != ARRIVED) << heading
            place.hurdles |= (is_brink or (beside and shut.end != ARRIVED)) << heading
            if is_brink:
                _keep_to_edges(world, tables, row, aim, shut.end == HARMED)


def _squeeze(world: World, tables: Tables, row: int, first: int, second: int) -> None:
    """Makes for the very middle of the gap between two boxes, if the lattice is too coarse to be sure of it."""
    pawn, cell, feet = world.pawn, tables.head.cell, get(tables.places[row].feet)
    one, other = world.boxes[first], world.boxes[second]
    near = nearest_on(one, at_height(feet, feet[1] + pawn.height / 2))
    for _ in range(2):
        near = nearest_on(one, nearest_on(other, near))
    span = across(near, nearest_on(other, near))
    width = length(span) - one.radius - other.radius
    # The pawn's round foot fits a lane between low hazards that its body would not.
    is_lane = _is_hazard(world, one) or _is_hazard(world, other)
    if not pawn.radius / 2 < width < 2 * pawn.radius + cell:
        return
    middle = along(at_height(near, feet[1]), span, (one.radius + width / 2) / length(span))
    through = scale((span[2], 0.0, -span[0]), 1 / length(span))
    ahead = dot(across(feet, middle), through)
    if length(across(feet, middle)) > _NEIGHBOURHOOD * cell:
        return
    for sign in (1.0, -1.0):
        if sign * ahead < -pawn.radius / 2:
            continue
        if width < 2 * pawn.radius - SLOP and not is_lane:
            note_gap(world, tables, row, first, second, middle, scale(through, sign), width)
        else:
            aim = walk_to(along(middle, through, sign * 1.5 * cell)).aim
            # Walls guide the pawn in. For a lane it must line up first.
            via = along(middle, through, -ahead) if is_lane else middle
            trial(world, tables, row, Move(at_height(via, aim[1]), aim, NO_JUMP))


def _is_obstacle(world: World, tables: Tables, index: int, feet: Vector) -> bool:
    seen = tables.seen[index]
    box = world.boxes[seen.box]
    is_in_way = box.crown > feet[1] + world.pawn.step_height and base_of(box) < feet[1] + world.pawn.height
    return _is_hazard(world, box) or (is_in_way and seen.blocks and abs(seen.normal[1]) < world.pawn.min_floor_y)


def is_first_of_actor(world: World, tables: Tables, index: int) -> bool:
    """Whether a box that was seen is the nearest one of something that a touch takes."""
    actor = world.boxes[tables.seen[index].box].actor
    is_first = not tables.seen[index].blocks and world.actors[actor].role == COIN
    for earlier in range(index):
        is_first = is_first and world.boxes[tables.seen[earlier].box].actor != actor
    return is_first


def _reach_for(world: World, tables: Tables, row: int, box: Record, gap: float) -> None:
    feet = get(tables.places[row].feet)
    move = walk_to(nearest_on(box, add(feet, (0.0, world.pawn.height / 2, 0.0))))
    if base_of(box) > feet[1] + world.pawn.height - world.pawn.radius:
        trial(world, tables, row, Move(move.via, move.aim, 0))
    elif gap < tables.head.cell:
        trial(world, tables, row, move)


def walk_from(world: World, tables: Tables, row: int) -> None:
    head, place = tables.head, tables.places[row]
    feet = get(place.feet)
    sees_all = look_around(world, tables, feet, _NEIGHBOURHOOD * head.cell, world.pawn.step_height)
    if world.memo.solids > _PILE and place.travelled < _LAST:
        place.travelled += _LAST
        push(tables.queue, head.queue, place.travelled, row)
        head.queue += 1
        return
    _walk_lattice(world, tables, row, sees_all)
    nearer = 0
    for index in range(head.seen):
        seen = tables.seen[index]
        if seen.gap > REACH and is_first_of_actor(world, tables, index):
            _reach_for(world, tables, row, world.boxes[seen.box], seen.gap)
        elif seen.blocks and place.blocked:
            note_heights(world, tables, row, seen)
        if place.blocked and nearer < _MOST_PAIRED and _is_obstacle(world, tables, index, feet):
            for other in range(index):
                if _is_obstacle(world, tables, other, feet):
                    _squeeze(world, tables, row, tables.seen[other].box, seen.box)
        # Pickups do not count, or the many boxes of one ring would hide the gap that it hangs in.
        nearer += seen.blocks or _is_hazard(world, world.boxes[seen.box])
