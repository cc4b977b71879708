"""Geometric probes around a place. They only choose which moves are worth playing, and never make an edge."""

import math

from leveleditor.core.kernels.play.collision import (
    gather,
    local_up,
    outside,
    rotate_to_world,
    separation,
    to_local,
)
from leveleditor.core.kernels.play.ground import NOTHING, SAME_HEIGHT, cast_down
from leveleditor.core.kernels.play.vectors import Vector, along, at_height, dot, get, horizontal, length, put, sub
from leveleditor.core.records import HAZARD, NONE, SLOP, TOUCH_DISTANCE, Record, World
from leveleditor.core.survey_records import BOXES_PER_TICK, MAX_FLOORS, NO_ROOM, Tables

# At most this many floors are tested in one column. In a pile, each of thousands would be tested against all others.
_MAX_FLOORS_TESTED = 64


def is_upright(box: Record) -> bool:
    """Checks that a box has sharp edges and one vertical axis, so that its top is flat and level."""
    up = local_up(box)
    return box.radius == 0 and max(abs(up[0]), abs(up[1]), abs(up[2])) > 1 - 1e-9


def bottom_of(box: Record) -> float:
    up = local_up(box)
    return box.centre[1] - dot((abs(up[0]), abs(up[1]), abs(up[2])), get(box.half)) - box.radius


def nearest_on(box: Record, point: Vector) -> Vector:
    """Returns the nearest point of a box, ignoring its rounding."""
    return sub(point, rotate_to_world(box, outside(to_local(box, point), get(box.half))))


def is_over(box: Record, point: Vector) -> bool:
    """Checks whether a point is straight above, in or under an upright box."""
    return length(horizontal(point, nearest_on(box, point))) < 1e-9


def highest_ledge(world: World, tables: Tables, feet: Vector) -> float:
    """Returns the height above which no edge can be jumped onto. The round foot catches edges above the apex."""
    return feet[1] + max(tables.head.jump_height, world.pawn.step_height) + world.pawn.radius


def look_around(world: World, tables: Tables, feet: Vector, sideways: float, below: float) -> bool:
    """Lists in `seen` the boxes within that distance, up to jump height. Returns False if they did not all fit."""
    head, scratch = tables.head, world.scratch
    above = highest_ledge(world, tables, feet) - feet[1]
    gather(world, tables.probe_bits, at_height(feet, feet[1] + (above - below) / 2), sideways, (above + below) / 2)
    head.seen = 0
    head.ticks += 1 + (scratch.solids + scratch.triggers) // BOXES_PER_TICK
    for index in range(scratch.solids + scratch.triggers):
        blocks = index < scratch.solids
        row = world.slots[index].solid if blocks else world.slots[index - scratch.solids].trigger
        gap, normal, _ = separation(world.pawn, feet, world.boxes[row])
        # The list is sorted by distance, so that the farthest boxes are the ones that are dropped.
        at = head.seen
        head.seen = min(at + 1, len(tables.seen) - 1)
        while at and tables.seen[at - 1].gap > gap:
            tables.seen[at] = tables.seen[at - 1]
            at -= 1
        seen = tables.seen[at]
        seen.gap, seen.box, seen.blocks = gap, row, blocks
        put(seen.normal, normal)
    return head.seen == scratch.solids + scratch.triggers


def is_avoidable(world: World, box: Record) -> bool:
    """Checks whether a route may have to keep clear of a box: a hazard, a switch, a teleporter or a spring."""
    return box.actor != NONE and (world.actors[box.actor].role == HAZARD or world.actors[box.actor].word != NONE)


def _tag_at(world: World, feet: Vector, floor: Record) -> int:
    """Returns an actor that matters to a pawn standing there, or NONE. It is NO_ROOM if the pawn never can."""
    tag = floor.actor if floor.frame == NONE else floor.frame
    for index in range(world.scratch.solids + world.scratch.triggers):
        blocks = index < world.scratch.solids
        box = world.boxes[world.slots[index].solid if blocks else world.slots[index - world.scratch.solids].trigger]
        if (blocks or is_avoidable(world, box)) and separation(world.pawn, feet, box)[0] < (
            -SLOP if blocks else TOUCH_DISTANCE
        ):
            if box.actor == NONE or (blocks and box.frame != NONE):
                return NO_ROOM
            actor = world.actors[box.actor]
            if actor.role == HAZARD and actor.first_when == actor.first_key:
                return NO_ROOM
            tag = box.actor
    return tag + 0


def find_floors(world: World, tables: Tables, top: Vector, bottom: float, first: int) -> int:
    """Lists in `floors`, from the row `first`, where the pawn can stand unharmed under a point. Returns the count."""
    pawn, count, tried = world.pawn, 0, 0
    gather(world, tables.probe_bits, at_height(top, (top[1] + bottom) / 2), 0.0, (top[1] - bottom) / 2)
    tables.head.ticks += 1 + world.scratch.solids // BOXES_PER_TICK
    for index in range(world.scratch.solids):
        box = world.boxes[world.slots[index].solid]
        footing = cast_down(pawn, box, top, bottom)
        if footing.kind == NOTHING or footing.normal[1] < pawn.min_floor_y or count == MAX_FLOORS:
            continue
        if tried == _MAX_FLOORS_TESTED or is_listed(tables, first, count, footing.feet, SAME_HEIGHT, box.actor):
            continue
        tried += 1
        tables.head.ticks += world.scratch.solids // BOXES_PER_TICK
        tag = _tag_at(world, at_height(top, footing.feet), box)
        if tag != NO_ROOM:
            found = tables.floors[first + count]
            found.height, found.frame, found.tag = footing.feet, box.frame, tag
            count += 1
    return count


def lowest_at(world: World, tables: Tables, point: Vector, before: float) -> float:
    """Returns how low a pawn can be over a point, if it was no lower than `before` just short of that."""
    pawn, end = world.pawn, tables.head.lowest - world.pawn.radius
    top, found = at_height(point, before + pawn.radius), end
    # The floor usually goes on, which saves looking through all the storeys below.
    for bottom in (before - pawn.radius, end):
        gather(world, tables.probe_bits, at_height(top, (top[1] + bottom) / 2), 0.0, (top[1] - bottom) / 2)
        tables.head.ticks += world.scratch.solids // BOXES_PER_TICK
        for index in range(world.scratch.solids):
            box = world.boxes[world.slots[index].solid]
            footing = cast_down(pawn, box, top, max(bottom, found))
            if box.actor == NONE and footing.kind != NOTHING and footing.normal[1] >= pawn.min_floor_y:
                found = max(found, footing.feet)
        if found > end:
            break
    return found


def is_listed(tables: Tables, first: int, count: int, height: float, within: float, tag: int) -> bool:
    found = False
    for row in range(first, first + count):
        found |= abs(tables.floors[row].height - height) <= within and tables.floors[row].tag == tag
    return found


def is_walled_off(world: World, tables: Tables, start: Vector, end: Vector, reach: float) -> bool:
    """Checks for a wall squarely between two points that is too high to jump over and too low to pass under."""
    pawn, offset = world.pawn, horizontal(start, end)
    steps, lowest = math.ceil(length(offset) / pawn.radius), min(start[1], end[1])
    for index in range(1, steps):
        feet = along(start, offset, index / steps)
        gather(world, tables.probe_bits, feet, 0.0, 0.0)
        tables.head.ticks += 1 + world.scratch.solids // BOXES_PER_TICK
        for slot in range(world.scratch.solids):
            box = world.boxes[world.slots[slot].solid]
            is_tall = box.actor == NONE and box.top > reach and bottom_of(box) < lowest + pawn.height - pawn.radius
            if is_tall and is_upright(box) and separation(pawn, feet, box)[0] < -pawn.radius / 2:
                # Grazing the end of a wall is no obstacle: the pawn slides round it.
                past = along(feet, offset, pawn.radius / length(offset))
                if dot(_side_of(box, start), _side_of(box, past)) <= 0 and _spans(box, start, past):
                    return True
    return False


def _side_of(box: Record, point: Vector) -> Vector:
    """Returns the offset of a point from a wall, along the wall's thinnest axis."""
    away, half = outside(to_local(box, point), get(box.half)), get(box.half)
    thinnest = min(half[0], half[1], half[2])
    return away[0] * (half[0] == thinnest), away[1] * (half[1] == thinnest), away[2] * (half[2] == thinnest)


def _spans(box: Record, start: Vector, end: Vector) -> bool:
    """Checks that the line between two points on opposite sides of a wall goes through it."""
    before, after = length(_side_of(box, start)), length(_side_of(box, end))
    crossing = along(start, sub(end, start), before / max(before + after, 1e-12))
    return length(horizontal(crossing, nearest_on(box, crossing))) < SAME_HEIGHT
