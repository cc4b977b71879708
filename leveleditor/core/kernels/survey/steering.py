"""Plays one move as a player would, by holding inputs. The survey and the proof share it."""

import math
from typing import NamedTuple

from leveleditor.core import records as play
from leveleditor.core.kernels.play.step import greatest_change, step
from leveleditor.core.kernels.play.vectors import ZERO, Vector, at_height, dot, get, length, sub
from leveleditor.core.records import NONE, TICK, Bits, Record, Records, World
from leveleditor.core.survey_records import ARRIVED, BOXES_A_TICK, FELL, FINISHED, HARMED, MISSED, NO_JUMP, STOPPED
from leveleditor.geometry.portable import atan2, modulo, sin_cos

# In metres: a halt this near its aim is at it.
EXACT = 1e-3
# The view turns by at most this many degrees a tick, so that a route is pleasant to watch.
_TURN = 4.0
# A heading this near the view's is taken as the same, so that a straight run is one input.
_STRAIGHT = 0.05
# So many ticks on end, each with less than this share of its stride gained, are a standstill.
_PATIENCE = 3
_LEAST_GAIN = 0.03
_MOST_TICKS = 50_000


class Move(NamedTuple):
    via: Vector
    aim: Vector
    jump_at: int


class Played(NamedTuple):
    end: int
    ticks: int
    brink: int  # the ticks before the pawn first left the ground, was held back or came to harm
    flew: bool
    met_door: bool
    work: int  # the ticks, with each counted many times where boxes crowd


def walk_to(aim: Vector) -> Move:
    """Straight there, at whatever height the ground leads to."""
    anywhere = at_height(aim, -math.inf)
    return Move(anywhere, anywhere, NO_JUMP)


def across(start: Vector, end: Vector) -> Vector:
    return end[0] - start[0], 0.0, end[2] - start[2]


def _wrapped(degrees: float) -> float:
    return modulo(degrees + 180, 360.0) - 180


def _hold(pawn: Record, state: Record, held: Record, offset: Vector, halts: bool) -> None:
    """Sets the input that makes for a point, and, if it `halts`, slows down just in time."""
    held.ticks, held.yaw, held.right, held.forward = 1, state.yaw, 0.0, 0.0
    held.run = pawn.run_speed > pawn.walk_speed
    distance, top, change = length(offset), max(pawn.run_speed, pawn.walk_speed), greatest_change(pawn)
    if distance < EXACT / 2 or top == 0:
        return
    speed = min(top, distance / TICK)
    if halts:
        speed = min(speed, change * (math.sqrt(0.25 + 2 * distance / (TICK * change)) - 0.5))
    off = _wrapped(math.degrees(atan2(-offset[0], -offset[2])) - state.yaw)
    if abs(off) < _STRAIGHT:
        off = 0.0
    elif distance > pawn.radius:
        turn = min(max(off, -_TURN), _TURN)
        held.yaw, off = math.floor(_wrapped(state.yaw + turn) * 100 + 0.5) / 100, off - turn
    sin, cos = sin_cos(math.radians(off))
    held.right = math.floor(-sin * speed / top * 1e4 + 0.5) / 1e4
    held.forward = math.floor(cos * speed / top * 1e4 + 0.5) / 1e4


def _tick_limit(world: World, state: Record, move: Move) -> int:
    pawn, feet = world.pawn, get(state.feet)
    way = length(across(feet, move.via)) + length(across(move.via, move.aim))
    fall = math.sqrt(2 * max(feet[1] - world.rules.kill_height, 0.0) / pawn.gravity)
    seconds = 3 * way / max(pawn.run_speed, pawn.walk_speed, 1e-9) + 2 * pawn.jump_speed / pawn.gravity + 3 * fall
    return int(min(seconds / TICK + 100, _MOST_TICKS))


def _is_by_door(world: World) -> bool:
    found = False
    for index in range(world.memo.solids):
        found |= world.boxes[world.slots[index].solid].actor != NONE
    return found


def perform(world: World, state: Record, bits: Bits, move: Move, halts: bool, least: int, tape: Records) -> Played:
    """Plays a move with one life left, and writes an input a tick on `tape`, as far as that goes.

    Unless it `halts`, the pawn is left running as it comes to the aim. The move takes `least` ticks or more.
    """
    pawn, takeoff = world.pawn, state.feet[1]
    stride = max(pawn.run_speed, pawn.walk_speed) * TICK
    delay = 0 if move.jump_at == NO_JUMP else max(-move.jump_at, 0)
    jump_tick = NONE if move.jump_at == NO_JUMP else max(move.jump_at, 0)
    bent = length(across(move.via, move.aim)) > 0
    # To get in under its own floor, the pawn must first sink past the edge.
    turn_below = takeoff - 2 * pawn.radius if -math.inf < move.aim[1] < takeoff - pawn.height else math.inf
    end, brink, stalled, flew, met_door, work = NONE, NONE, 0, False, False, 0
    limit = _tick_limit(world, state, move) + delay + least
    for tick in range(limit):
        feet = get(state.feet)
        # On foot, the pawn stops at the bend, or it would swing wide of a narrow lane.
        turn_within = 2 * EXACT if state.on_ground and move.jump_at == NO_JUMP else stride
        is_at_bend = length(across(feet, move.via)) <= turn_within and feet[1] < turn_below
        if bent and (stalled >= _PATIENCE or is_at_bend):
            bent, stalled = False, 0
        offset = across(feet, move.via if bent else move.aim)
        if state.on_ground and tick > max(jump_tick, 0) and tick >= least and not bent:
            if not halts and length(offset) <= stride:
                return Played(ARRIVED, tick, tick if brink == NONE else brink, flew, met_door, work)
            if end == NONE and (length(offset) < EXACT or stalled >= _PATIENCE):
                end = ARRIVED if length(offset) < EXACT else STOPPED
            if end != NONE and length(get(state.velocity)) == 0:
                return Played(end, tick, tick if brink == NONE else brink, flew, met_door, work)
        held = tape[min(tick, len(tape) - 1)]
        _hold(pawn, state, held, ZERO if end != NONE or tick < delay else offset, halts or not state.on_ground)
        held.jump = tick == jump_tick
        step(world, state, bits, held)

        wanted = dot(get(state.velocity), offset) * TICK
        is_held_back = wanted >= 0 and dot(sub(get(state.feet), feet), offset) <= _LEAST_GAIN * wanted
        stalled = stalled + 1 if is_held_back and state.on_ground else 0
        work += 1 + (world.memo.solids + world.memo.triggers) // BOXES_A_TICK
        flew |= not state.on_ground
        met_door |= _is_by_door(world)
        if brink == NONE and (flew or stalled or state.outcome == play.FAILED):
            brink = tick
        if state.outcome != play.PLAYING:
            death = FELL if state.feet[1] < world.rules.kill_height else HARMED
            return Played(FINISHED if state.outcome == play.FINISHED else death, tick + 1, brink, flew, met_door, work)
        if state.velocity[1] < 0 and state.feet[1] < move.aim[1] - pawn.radius:
            return Played(MISSED, tick + 1, brink, flew, met_door, work)
    return Played(MISSED, limit, max(brink, 0), flew, met_door, work)
