"""Tries the moves onto, on and off what moves. Each is played at a number of moments of the mover's cycle."""

import math

from leveleditor.core.kernels.play.actors import frame_offset
from leveleditor.core.kernels.play.collision import gather, separation
from leveleditor.core.kernels.play.vectors import Vector, add, along, at_height, get, horizontal, length, sub
from leveleditor.core.kernels.survey.jumps import jump_from, jump_onto, range_to, refine
from leveleditor.core.kernels.survey.places import begin_at
from leveleditor.core.kernels.survey.probes import highest_ledge, nearest_on
from leveleditor.core.kernels.survey.steering import Move, walk_to
from leveleditor.core.kernels.survey.trials import try_move
from leveleditor.core.kernels.survey.walks import NEIGHBOURHOOD, walk_from
from leveleditor.core.records import NONE, TICK, TICKS_PER_SECOND, TOUCH_DISTANCE, Record, World
from leveleditor.core.survey_records import MAX_LAPS, NO_JUMP, Tables
from leveleditor.geometry.portable import modulo

# In seconds: the longest that the pawn stands still in one move.
_LONGEST_STAY = 60.0


def _period(world: World, frame: int) -> float:
    return world.actors[frame].cycle / world.actors[frame].speed


def _tick_of(seconds: float) -> int:
    return math.floor(seconds * TICKS_PER_SECOND + 0.5)


def _gap_after(world: World, tables: Tables, frame: int, moment: int) -> float:
    """Returns the seconds from one of a frame's moments to the next."""
    later = moment + 1 if moment + 1 < tables.first_moments[frame + 1] else tables.first_moments[frame] + 0
    return modulo(tables.moments[later].seconds - tables.moments[moment].seconds, _period(world, frame))


def _shift_of(world: World, box: Record, seconds: float) -> Vector:
    """Returns the way from where a moving box was last put to where it is at a time."""
    return sub(add(get(world.homes[box.home].centre), frame_offset(world, box.frame, seconds)), get(box.centre))


def _stay(world: World, tables: Tables, row: int, seconds: float) -> None:
    head = tables.head
    head.is_cut_short |= seconds > _LONGEST_STAY and head.boost > 0
    stay = walk_to(get(head.feet), head.frame)
    try_move(
        world, tables, row, Move(stay.via, stay.aim, NO_JUMP, stay.frame, _tick_of(min(seconds, _LONGEST_STAY)) + 1)
    )


def _gather_around(world: World, tables: Tables, sideways: float, below: float) -> None:
    feet = get(tables.head.feet)
    above = highest_ledge(world, tables, feet) - feet[1]
    gather(world, tables.probe_bits, at_height(feet, feet[1] + (above - below) / 2), sideways, (above + below) / 2)
    tables.head.ticks += 1 + world.scratch.cached // 8


def _gathered(world: World, index: int) -> int:
    solids = world.scratch.solids
    return (world.slots[index].solid if index < solids else world.slots[index - solids].trigger) + 0


def _is_by_another(world: World, tables: Tables, reach: float) -> bool:
    """Checks whether anything that does not move with the pawn is within reach of it."""
    _gather_around(world, tables, reach, reach)
    found = False
    for index in range(world.scratch.solids + world.scratch.triggers):
        box = world.boxes[_gathered(world, index)]
        is_placed = index < world.scratch.solids or box.frame == NONE
        if box.frame != tables.head.frame:
            found |= not is_placed or separation(world.pawn, get(tables.head.feet), box)[0] < reach
    return found


def _approach(world: World, tables: Tables, row: int, box: Record, tick: int) -> None:
    """Tries to get onto a moving solid, or to touch a moving mechanism, from a place at one moment."""
    begin_at(world, tables, row, tick)
    head, pawn, feet = tables.head, world.pawn, get(tables.head.feet)
    head.ticks += 1
    shift = _shift_of(world, box, tick * TICK)
    is_mechanism = world.actors[box.actor].word != NONE
    height = feet[1] + pawn.height / 2 if is_mechanism else min(box.top + shift[1], highest_ledge(world, tables, feet))
    point = add(nearest_on(box, sub(at_height(feet, height), shift)), shift)
    distance, rise = length(horizontal(feet, point)), point[1] + box.radius - feet[1]
    is_near = distance < NEIGHBOURHOOD * head.cell + box.radius
    if is_mechanism:
        aim = at_height(point, -math.inf)
        if is_near or (tables.places[row].drops and distance < range_to(world, tables, feet, point[1])):
            try_move(
                world, tables, row, Move(aim, aim, NO_JUMP if is_near and rise < pawn.height else 0, box.frame + 0, 0)
            )
        return
    if box.top + shift[1] > highest_ledge(world, tables, feet) or distance > range_to(world, tables, feet, point[1]):
        return
    inward = horizontal(point, add(get(box.centre), shift))
    point = along(at_height(point, feet[1] + rise), inward, min(pawn.radius / max(length(inward), 1e-9), 1.0))
    if is_near and abs(rise) <= pawn.step_height:
        try_move(world, tables, row, walk_to(point, box.frame + 0))
    elif is_near or tables.places[row].jumpable:
        jump_onto(world, tables, row, point)


def _list_movers(world: World, tables: Tables, row: int) -> int:
    """Lists in `movers` the boxes of other frames that ever come within reach of a place. Returns their number."""
    head, feet, count = tables.head, get(tables.head.feet), 0
    if tables.places[row].jumpable:
        _gather_around(world, tables, range_to(world, tables, feet, head.lowest), max(feet[1] - head.lowest, 0.0))
    else:
        _gather_around(world, tables, NEIGHBOURHOOD * head.cell, world.pawn.step_height)
    for index in range(world.scratch.solids + world.scratch.triggers):
        frame = world.boxes[_gathered(world, index)].frame
        if frame != NONE and frame != head.frame:
            head.is_cut_short |= count == len(tables.movers)
            count = min(count + 1, len(tables.movers))
            tables.movers[count - 1] = _gathered(world, index)
    if tables.places[row].jumpable:
        world.scratch.low[0] = math.inf  # This drops the broad phase's cache, which now holds far too much.
    return count


def board_from(world: World, tables: Tables, row: int) -> None:
    """From a place that stands still, it tries for each nearby mover at each of that one's moments."""
    begin_at(world, tables, row, 0)
    for index in range(_list_movers(world, tables, row)):
        box = world.boxes[tables.movers[index]]
        for moment in range(tables.first_moments[box.frame], tables.first_moments[box.frame + 1]):
            seconds, gap = tables.moments[moment].seconds, _gap_after(world, tables, box.frame + 0, moment)
            _approach(world, tables, row, box, _tick_of(seconds))
            # A solid that comes into the place may pick the pawn up, or crush it.
            later = sub(get(tables.head.feet), _shift_of(world, box, seconds + gap))
            if world.actors[box.actor].word == NONE and separation(world.pawn, later, box)[0] < -TOUCH_DISTANCE:
                _stay(world, tables, row, gap)


def _change_movers(world: World, tables: Tables, row: int, seconds: float) -> None:
    """From one moment of the pawn's own mover, it tries for each other on every lap until the two repeat."""
    period = _period(world, tables.head.frame)
    for index in range(_list_movers(world, tables, row)):
        box = world.boxes[tables.movers[index]]
        for lap in range(MAX_LAPS):
            if lap and modulo(lap * period + TICK / 2, _period(world, box.frame)) < TICK:
                break
            _approach(world, tables, row, box, _tick_of(seconds + lap * period))


def ride_from(world: World, tables: Tables, row: int) -> None:
    """Explores a place on a moving solid. After the first moment, that is only where something else is near."""
    head, place = tables.head, tables.places[row]
    frame, first = place.owner + 0, tables.first_moments[place.owner]
    for moment in range(first, tables.first_moments[frame + 1]):
        seconds, gap = tables.moments[moment].seconds, _gap_after(world, tables, frame, moment)
        begin_at(world, tables, row, _tick_of(seconds))
        is_by_another = _is_by_another(world, tables, NEIGHBOURHOOD * head.cell + world.actors[frame].speed * gap)
        if is_by_another or moment == first:
            walk_from(world, tables, row)
        if is_by_another:
            _stay(world, tables, row, gap)
        jump_from(world, tables, row)
        _change_movers(world, tables, row, seconds)


def refine_ride(world: World, tables: Tables, row: int) -> None:
    frame = tables.places[row].owner
    for moment in range(tables.first_moments[frame], tables.first_moments[frame + 1]):
        if tables.moments[moment].is_stop:
            begin_at(world, tables, row, _tick_of(tables.moments[moment].seconds))
            refine(world, tables, row)
