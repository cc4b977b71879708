"""Says which sounds a run has made since the last frame, and how loud each is on the left and on the right."""

import math

from leveleditor.core.kernels.play.actors import frame_velocity, is_gone, is_there, offset_at
from leveleditor.core.kernels.play.vectors import Vector, add, along, get, horizontal, length, sub
from leveleditor.core.records import (
    COIN,
    DOOR,
    FINISHED,
    KEY,
    NONE,
    SOLID,
    SOUNDS,
    TICK,
    Bits,
    Ears,
    Record,
    World,
)
from leveleditor.geometry.portable import sin_cos

_STEP, _JUMP, _LAND, _COIN, _KEY, _DOOR, _SWITCH, _TIMER = range(8)
_LIFT, _SPRING, _TELEPORT, _CHECKPOINT, _HARM, _FINISH = range(8, len(SOUNDS))
# The length of a step, in the pawn's heights.
_STRIDE = 0.95
# In metres a second. A slower landing makes no sound.
_SOFT_LANDING = 2.5
# In metres: a door this far away is half as loud, and a lift is not heard from further than this.
_HALF_LOUD, _LIFT_HEARD = 10.0, 14.0
# In ticks. A lift's hum is one short sound, started this often. A timer ticks twice as fast near its end.
_HUM_TICKS, _TIMER_TICKS, _HURRY_TICKS = 15, 50, 200


def _start(ears: Ears, sound: int, volume: float, pan: float) -> None:
    """Of several of one sound, the loudest is heard."""
    left, right = volume * math.sqrt((1 - pan) / 2), volume * math.sqrt((1 + pan) / 2)
    if left + right > ears.gains[sound, 0] + ears.gains[sound, 1]:
        ears.gains[sound, 0], ears.gains[sound, 1] = left, right


def _start_at(ears: Ears, state: Record, sound: int, volume: float, offset: Vector) -> None:
    sine, cosine = sin_cos(state.yaw * (math.pi / 180))
    _start(ears, sound, volume, 0.9 * (offset[0] * cosine - offset[2] * sine) / max(length(offset), 1.0))


def listen(world: World, state: Record, bits: Bits, ears: Ears) -> None:
    before = ears.before[0]
    for sound in range(len(ears.gains)):
        ears.gains[sound, 0] = ears.gains[sound, 1] = 0.0
    is_going_on = state.ticks > before.ticks
    _listen_to_actors(world, state, bits, ears, is_going_on)
    if is_going_on:
        _listen_to_pawn(world, state, before, ears)
        beat = _TIMER_TICKS // (1 + (state.next_lapse - state.ticks < _HURRY_TICKS))
        if state.next_lapse > state.ticks and state.ticks // beat != before.ticks // beat:
            _start(ears, _TIMER, 1.0, 0.0)
        for sound, has_happened in (
            (_SWITCH, state.presses > before.presses),
            (_SPRING, state.launches > before.launches),
            (_TELEPORT, state.teleports > before.teleports),
            (_CHECKPOINT, state.checkpoint != before.checkpoint),
            (_HARM, state.lives < before.lives),
            (_FINISH, state.outcome == FINISHED),
        ):
            _start(ears, sound, 1.0 if has_happened else 0.0, 0.0)
    ears.before[0] = state


def _listen_to_pawn(world: World, state: Record, before: Record, ears: Ears) -> None:
    head = ears.head
    if state.respawns + state.teleports != before.respawns + before.teleports:
        return
    if state.on_ground and before.on_ground:
        carried = along(get(before.feet), get(state.drift), (state.ticks - before.ticks) * TICK)
        head.walked += length(horizontal(carried, get(state.feet)))
        if head.walked > _STRIDE * world.pawn.height:
            head.walked, head.steps = 0.0, head.steps + 1
            _start(ears, _STEP, 0.8 if head.steps % 2 else 1.0, 0.25 if head.steps % 2 else -0.25)
    elif before.on_ground and state.velocity[1] > 0 and state.launches == before.launches:
        _start(ears, _JUMP, 1.0, 0.0)
    elif state.on_ground and before.velocity[1] < -_SOFT_LANDING:
        _start(ears, _LAND, min(-before.velocity[1] / (4 * _SOFT_LANDING), 1.0), 0.0)


def _listen_to_actors(world: World, state: Record, bits: Bits, ears: Ears, is_going_on: bool) -> None:
    seconds, hums = state.ticks * TICK, state.ticks // _HUM_TICKS != ears.before[0].ticks // _HUM_TICKS
    for row in range(len(world.actors)):
        actor = world.actors[row]
        is_shown = is_there(world, actor, bits) and not is_gone(actor, bits)
        has_changed, ears.was_shown[row] = is_shown != ears.was_shown[row], is_shown
        is_humming = hums and is_shown and actor.role == SOLID and actor.frame != NONE
        if not is_going_on or not (has_changed or is_humming):
            continue
        offset = sub(add(get(actor.position), offset_at(actor, world.stops, seconds)), get(state.feet))
        if has_changed and (actor.role == DOOR or actor.role == SOLID):
            _start_at(ears, state, _DOOR, 1 / (1 + length(offset) / _HALF_LOUD), offset)
        elif has_changed and is_gone(actor, bits) and (actor.role == COIN or actor.role == KEY):
            _start_at(ears, state, _COIN if actor.role == COIN else _KEY, 1.0, offset)
        elif is_humming and length(frame_velocity(world, actor.frame, seconds)) > 0:
            _start_at(ears, state, _LIFT, max(1 - length(offset) / _LIFT_HEARD, 0.0), offset)
