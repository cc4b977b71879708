"""Plays one move as a player would, by holding inputs. The survey and the route's driver both use it."""

import math
from typing import NamedTuple

from leveleditor.core import records as play
from leveleditor.core.kernels.play.actors import frame_offset, frame_velocity
from leveleditor.core.kernels.play.step import max_velocity_change, step
from leveleditor.core.kernels.play.vectors import ZERO, Vector, along, at_height, dot, get, horizontal, length, sub
from leveleditor.core.records import NONE, TICK, TICKS_PER_SECOND, Bits, Record, Records, World
from leveleditor.core.survey_records import (
    ARRIVED,
    BOXES_PER_TICK,
    FELL,
    FINISHED,
    HARMED,
    LAUNCHED,
    MISSED,
    NO_JUMP,
    STOPPED,
)
from leveleditor.geometry.portable import atan2, modulo, sin_cos

# In metres. A pawn that stops this close to its aim has arrived.
EXACT = 1e-3
# The view turns by at most this many degrees a tick, so that a route is pleasant to watch.
_MAX_TURN = 4.0
# In degrees. A heading this close to the view's counts as the same, so that a straight run is one input.
_STRAIGHT = 0.05
# The pawn is stuck after this many ticks in a row that each gain less than `_MIN_PROGRESS` of a stride.
_STALL_TICKS = 3
_MIN_PROGRESS = 0.03
# In ticks. Under a low ceiling, a spring throws the pawn again before it has got anywhere, which must not end a move.
_SHORTEST_BOUNCE = 15
# No move lasts longer than this, which must fit in the input log of `core/facade.py`.
_MAX_TICKS = 50_000


class Move(NamedTuple):
    via: Vector
    aim: Vector
    jump_at: int
    frame: int  # that the two points move with, or NONE
    wait: int  # the least number of ticks that it lasts


class MoveReport(NamedTuple):
    end: int
    ticks: int
    clear_ticks: int  # before the pawn first left the ground, was held back, or touched what it may have to avoid
    left_ground: bool
    last_feet: Vector  # before the last tick, which may have teleported it
    work: int  # the cost in ticks, where a tick among many boxes counts as several


def walk_to(aim: Vector, frame: int) -> Move:
    """Returns the move that goes straight to a point, at whatever height the ground leads to."""
    anywhere = at_height(aim, -math.inf)
    return Move(anywhere, anywhere, NO_JUMP, frame, 0)


def _wrapped(degrees: float) -> float:
    return modulo(degrees + 180, 360.0) - 180


def _steer(pawn: Record, state: Record, held: Record, offset: Vector, lead: Vector, must_stop: bool) -> None:
    """Sets the input that heads for a point. If the pawn `must_stop` there, it brakes just in time.

    `lead` is the velocity that it takes just to keep up with the point.
    """
    held.ticks, held.yaw, held.right, held.forward = 1, state.yaw, 0.0, 0.0
    held.run = pawn.run_speed > pawn.walk_speed
    distance, top, change = length(offset), max(pawn.run_speed, pawn.walk_speed), max_velocity_change(pawn)
    if (distance < EXACT / 2 and length(lead) == 0) or top == 0:
        return
    # A floor that moves towards the point adds to the top speed.
    speed = min(top + max(-dot(lead, offset), 0.0) / max(distance, EXACT), distance / TICK)
    if must_stop:
        speed = min(speed, change * (math.sqrt(0.25 + 2 * distance / (TICK * change)) - 0.5))
    if length(lead) > 0:
        offset = along(lead, offset, speed / max(distance, EXACT))
        speed = min(top, length(offset))
    off = _wrapped(math.degrees(atan2(-offset[0], -offset[2])) - state.yaw)
    if abs(off) < _STRAIGHT:
        off = 0.0
    elif distance > pawn.radius:
        turn = min(max(off, -_MAX_TURN), _MAX_TURN)
        held.yaw, off = math.floor(_wrapped(state.yaw + turn) * 100 + 0.5) / 100, off - turn
    sin, cos = sin_cos(math.radians(off))
    held.right = math.floor(-sin * speed / top * 1e4 + 0.5) / 1e4
    held.forward = math.floor(cos * speed / top * 1e4 + 0.5) / 1e4


def _tick_limit(world: World, state: Record, move: Move) -> int:
    pawn, feet = world.pawn, sub(get(state.feet), frame_offset(world, move.frame, state.ticks / TICKS_PER_SECOND))
    rising = max(pawn.jump_speed, state.velocity[1])
    way = length(horizontal(feet, move.via)) + length(horizontal(move.via, move.aim))
    fall = math.sqrt(2 * max(state.feet[1] - world.rules.kill_height, 0.0) / pawn.gravity)
    seconds = 3 * way / max(pawn.run_speed, pawn.walk_speed, 1e-9) + 2 * rising / pawn.gravity + 3 * fall
    return int(min(seconds / TICK + 100, _MAX_TICKS))


def _lead(world: World, state: Record, frame: int) -> Vector:
    """Returns the sideways velocity of a frame, less that of the pawn's floor or of the floor that it has left."""
    if not world.rules.has_movers:
        return ZERO
    now = state.ticks / TICKS_PER_SECOND
    own = frame_velocity(world, state.carrier, now) if state.on_ground else get(state.drift)
    return horizontal(own, frame_velocity(world, frame, now))


def _ending(world: World, state: Record, throws: int, floor: float) -> int:
    """Returns how the last tick has ended a move early, or NONE."""
    if state.outcome == play.FINISHED:
        return FINISHED
    if state.outcome == play.FAILED:
        return FELL if state.feet[1] < world.rules.kill_height else HARMED
    if state.launches + state.teleports != throws:
        return LAUNCHED
    return MISSED if state.velocity[1] < 0 and state.feet[1] < floor - world.pawn.radius else NONE


def play_script(world: World, state: Record, bits: Bits, script: Records, count: int) -> MoveReport:
    """Plays some inputs as they are, with one life left. It ends as STOPPED if they are used up."""
    throws, ticks = state.launches + state.teleports, 0
    for row in range(count):
        for _ in range(script[row].ticks):
            step(world, state, bits, script[row])
            ticks += 1
            ending = _ending(world, state, throws, -math.inf)
            if ending != NONE:
                return MoveReport(MISSED if ending == LAUNCHED else ending, ticks, 0, True, get(state.feet), ticks)
    return MoveReport(STOPPED, ticks, 0, True, get(state.feet), ticks)


def play_move(world: World, state: Record, bits: Bits, move: Move, must_stop: bool, input_log: Records) -> MoveReport:
    """Plays a move with one life left, and writes each tick's input to `input_log` while that has room.

    Unless it `must_stop`, the pawn is still running when it reaches the aim.
    """
    pawn, last, carrier = world.pawn, get(state.feet), state.carrier + 0
    stride = max(pawn.run_speed, pawn.walk_speed) * TICK
    delay = 0 if move.jump_at == NO_JUMP else max(-move.jump_at, 0)
    jump_tick = NONE if move.jump_at == NO_JUMP else max(move.jump_at, 0)
    to_via = length(horizontal(move.via, move.aim)) > 0
    # To get in under its own floor, the pawn must first sink past the edge.
    turn_below = last[1] - 2 * pawn.radius if -math.inf < move.aim[1] < last[1] - pawn.height else math.inf
    throws, teleports, presses = state.launches + state.teleports, state.teleports + 0, state.presses + 0
    end, clear_ticks, stalled, left_ground, work = NONE, NONE, 0, False, 0
    limit, is_thrown = (
        _tick_limit(world, state, move) + delay + move.wait,
        state.velocity[1] > 0 and not state.on_ground,
    )
    for tick in range(limit):
        shift = frame_offset(world, move.frame, state.ticks / TICKS_PER_SECOND)
        feet = sub(get(state.feet), shift)
        # On foot, the pawn stops at `via`, or it would swing wide of a narrow lane.
        turn_within = 2 * EXACT if state.on_ground and move.jump_at == NO_JUMP else stride
        is_at_bend = length(horizontal(feet, move.via)) <= turn_within and state.feet[1] < turn_below
        if to_via and (stalled >= _STALL_TICKS or is_at_bend):
            to_via, stalled = False, 0
        offset = horizontal(feet, move.via if to_via else move.aim)
        if state.on_ground and tick > max(jump_tick, 0) and tick >= move.wait and not to_via:
            clear = tick if clear_ticks == NONE else clear_ticks
            is_astray = state.carrier != move.frame and (left_ground or state.carrier != carrier)
            if not must_stop and length(offset) <= stride and state.carrier == move.frame:
                return MoveReport(ARRIVED, tick, clear, left_ground, last, work)
            if end == NONE and (length(offset) < EXACT or stalled >= _STALL_TICKS or is_astray):
                end = ARRIVED if length(offset) < EXACT and state.carrier == move.frame else STOPPED
            if end != NONE and length(get(state.velocity)) == 0:
                return MoveReport(end, tick, clear, left_ground, last, work)
        held, last = input_log[min(tick, len(input_log) - 1)], get(state.feet)
        if end != NONE or tick < delay:
            _steer(pawn, state, held, ZERO, ZERO, True)
        else:
            _steer(pawn, state, held, offset, _lead(world, state, move.frame), must_stop or not state.on_ground)
        held.jump = tick == jump_tick
        step(world, state, bits, held)

        wanted, own = (
            dot(get(state.velocity), offset) * TICK,
            along(sub(get(state.feet), last), get(state.drift), -TICK),
        )
        is_held_back = wanted >= 0 and dot(own, offset) <= _MIN_PROGRESS * wanted
        stalled = stalled + 1 if is_held_back and state.on_ground else 0
        work += 1 + (world.scratch.solids + world.scratch.triggers) // BOXES_PER_TICK
        left_ground |= not state.on_ground
        if is_thrown and tick < _SHORTEST_BOUNCE:
            throws = state.launches + teleports
        ending = _ending(world, state, throws, move.aim[1] + shift[1])
        if clear_ticks == NONE and (left_ground or stalled or ending != NONE or state.presses != presses):
            clear_ticks = tick
        if ending == LAUNCHED and state.teleports != teleports:
            # What the pawn arrives on acts in the next tick, and belongs to this move.
            held = input_log[min(tick + 1, len(input_log) - 1)]
            _steer(pawn, state, held, ZERO, ZERO, True)
            held.jump = False
            step(world, state, bits, held)
            return MoveReport(_ending(world, state, throws, -math.inf), tick + 2, clear_ticks, left_ground, last, work)
        if ending != NONE:
            return MoveReport(ending, tick + 1, clear_ticks, left_ground, last, work)
    return MoveReport(MISSED, limit, max(clear_ticks, 0), left_ground, last, work)
