"""What the geometry alone says about the surroundings of a place. It only chooses which moves are worth playing."""

import math

from leveleditor.core.kernels.play.distance import local_up, outside, separation, to_local, turned_to_world
from leveleditor.core.kernels.play.footing import LEVEL, NOTHING, cast_down
from leveleditor.core.kernels.play.nearby import deepest, gather
from leveleditor.core.kernels.play.vectors import Vector, along, at_height, dot, get, length, put, sub
from leveleditor.core.kernels.survey.steering import across
from leveleditor.core.records import HAZARD, NONE, REACH, Near, Record, World
from leveleditor.core.survey_records import BOXES_A_TICK, Tables

# Footings in one column. In a pile, each of thousands would be tried against all the others.
_MOST_TRIED = 64


def is_upright(box: Record) -> bool:
    up = local_up(box)
    return box.radius == 0 and max(abs(up[0]), abs(up[1]), abs(up[2])) > 1 - 1e-9


def base_of(box: Record) -> float:
    up = local_up(box)
    return box.centre[1] - dot((abs(up[0]), abs(up[1]), abs(up[2])), get(box.half)) - box.radius


def nearest_on(box: Record, point: Vector) -> Vector:
    """The nearest point of a box before its rounding."""
    return sub(point, turned_to_world(box, outside(to_local(box, point), get(box.half))))


def highest_reach(world: World, tables: Tables, feet: Vector) -> float:
    """No edge above this can be jumped onto: the pawn's round foot catches some that are above its jump."""
    return feet[1] + max(tables.head.jump_height, world.pawn.step_height) + world.pawn.radius


def look_around(world: World, tables: Tables, feet: Vector, sideways: float, below: float) -> bool:
    """Lists in `seen` the boxes that far away, and as high as a jump goes. Whether all of them fitted in."""
    head, memo = tables.head, world.memo
    above = highest_reach(world, tables, feet) - feet[1]
    gather(world, tables.bits, at_height(feet, feet[1] + (above - below) / 2), sideways, (above + below) / 2)
    head.seen = 0
    head.ticks += 1 + (memo.solids + memo.triggers) // BOXES_A_TICK
    for index in range(memo.solids + memo.triggers):
        blocks = index < memo.solids
        row = world.slots[index].solid if blocks else world.slots[index - memo.solids].trigger
        gap, normal, _ = separation(world.pawn, feet, world.boxes[row])
        # Kept in order of nearness, so that it is the farthest that do not fit in.
        at = head.seen
        head.seen = min(at + 1, len(tables.seen) - 1)
        while at and tables.seen[at - 1].gap > gap:
            tables.seen[at] = tables.seen[at - 1]
            at -= 1
        seen = tables.seen[at]
        seen.gap, seen.box, seen.blocks = gap, row, blocks
        put(seen.normal, normal)
    return head.seen == memo.solids + memo.triggers


def find_footings(world: World, tables: Tables, top: Vector, bottom: float, row: int) -> int:
    """Writes to a row of `heights` where the pawn can stand unharmed under a point, and gives their number."""
    pawn, count, tried = world.pawn, 0, 0
    gather(world, tables.bits, at_height(top, (top[1] + bottom) / 2), 0.0, (top[1] - bottom) / 2)
    near = Near(pawn, world.memo, world.boxes, world.slots)
    tables.head.ticks += 1 + world.memo.solids // BOXES_A_TICK
    for index in range(world.memo.solids):
        footing = cast_down(pawn, world.boxes[world.slots[index].solid], top, bottom)
        feet = at_height(top, footing.feet)
        if footing.kind == NOTHING or footing.normal[1] < pawn.min_floor_y or count == tables.heights.shape[1]:
            continue
        if tried == _MOST_TRIED or is_listed(tables, row, count, feet[1], LEVEL):
            continue
        tried += 1
        tables.head.ticks += world.memo.solids // BOXES_A_TICK
        is_safe = deepest(near, feet)[0] == NONE
        for other in range(world.memo.triggers):
            box = world.boxes[world.slots[other].trigger]
            is_safe = is_safe and not (
                world.actors[box.actor].role == HAZARD and separation(pawn, feet, box)[0] <= REACH
            )
        if is_safe:
            tables.heights[row, count] = feet[1]
            count += 1
    return count


def is_listed(tables: Tables, row: int, count: int, height: float, within: float) -> bool:
    found = False
    for index in range(count):
        found |= abs(tables.heights[row, index] - height) <= within
    return found


def is_walled_off(world: World, tables: Tables, start: Vector, end: Vector, reach: float) -> bool:
    """Whether a wall stands squarely in the line between two points, too high to jump and too low to fall under."""
    pawn, offset = world.pawn, across(start, end)
    steps, lowest = math.ceil(length(offset) / pawn.radius), min(start[1], end[1])
    for index in range(1, steps):
        feet = along(start, offset, index / steps)
        gather(world, tables.bits, feet, 0.0, 0.0)
        tables.head.ticks += 1 + world.memo.solids // BOXES_A_TICK
        for slot in range(world.memo.solids):
            box = world.boxes[world.slots[slot].solid]
            is_tall = box.actor == NONE and box.crown > reach and base_of(box) < lowest + pawn.height - pawn.radius
            if is_tall and is_upright(box) and separation(pawn, feet, box)[0] < -pawn.radius / 2:
                # Grazing the end of a wall is no obstacle: the pawn slides round it.
                past = along(feet, offset, pawn.radius / length(offset))
                if dot(_side_of(box, start), _side_of(box, past)) <= 0 and _spans(box, start, past):
                    return True
    return False


def _side_of(box: Record, point: Vector) -> Vector:
    """Which way the point lies from a wall, along the wall's thinnest axis."""
    away, half = outside(to_local(box, point), get(box.half)), get(box.half)
    thinnest = min(half[0], half[1], half[2])
    return away[0] * (half[0] == thinnest), away[1] * (half[1] == thinnest), away[2] * (half[2] == thinnest)


def _spans(box: Record, start: Vector, end: Vector) -> bool:
    """Whether the line between two points, on either side of a wall, goes through it."""
    before, after = length(_side_of(box, start)), length(_side_of(box, end))
    crossing = along(start, sub(end, start), before / max(before + after, 1e-12))
    return length(across(crossing, nearest_on(box, crossing))) < LEVEL
