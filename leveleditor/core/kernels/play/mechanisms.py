"""Switches and their timers, teleporters and springs."""

from leveleditor.core.kernels.play.actors import flip_bit, is_set, log_event, offset_at, synchronise
from leveleditor.core.kernels.play.collision import gather, separation
from leveleditor.core.kernels.play.spawn import settle
from leveleditor.core.kernels.play.vectors import ZERO, add, get, put, sub
from leveleditor.core.records import (
    NONE,
    OFF,
    ON,
    PRESSED,
    SWITCH,
    TELEPORTER,
    THROWN,
    TOGGLE,
    TOUCH_DISTANCE,
    Bits,
    Record,
    World,
)

# An actor's word is the tick of its last touch and this, so that 0 is a touch from before the game began.
_TICK_BIAS = 2


def _word(world: World, bits: Bits, word: int) -> int:
    value = 0
    for byte in range(4):
        value |= (bits[world.rules.first_word + 4 * word + byte] + 0) << 8 * byte
    return value


def _set_word(world: World, bits: Bits, word: int, value: int) -> None:
    for byte in range(4):
        bits[world.rules.first_word + 4 * word + byte] = value >> 8 * byte & 255


def begins_touch(world: World, state: Record, bits: Bits, actor: Record) -> bool:
    """Notes a touch. Returns True if a whole tick has passed since the last."""
    last = _word(world, bits, actor.word) - _TICK_BIAS
    _set_word(world, bits, actor.word, state.ticks + _TICK_BIAS)
    return last < state.ticks - 1


def is_waiting(world: World, state: Record, bits: Bits, actor: Record) -> bool:
    """Checks whether the pawn has not left an actor since its last noted touch."""
    return _word(world, bits, actor.word) - _TICK_BIAS >= state.ticks - 1


def press(world: World, state: Record, bits: Bits, row: int) -> None:
    actor = world.actors[row]
    is_new = begins_touch(world, state, bits, actor)
    if is_new:
        state.presses += 1
        log_event(world, PRESSED, row, state.ticks)
    if actor.signal == NONE or (actor.action == TOGGLE and not is_new):
        return
    if actor.action != (ON if is_set(bits, world.rules.first_signal + actor.signal) else OFF):
        flip_bit(bits, world.rules.first_signal + actor.signal)
        state.flips += 1
    lapse = state.ticks + actor.timer_ticks if actor.timer_ticks else 0
    _set_word(world, bits, actor.signal, lapse)
    if lapse and not 0 < state.next_lapse < lapse:
        state.next_lapse = lapse


def lapse_signals(world: World, state: Record, bits: Bits) -> None:
    """Turns off the signals whose time is up."""
    state.next_lapse = 0
    for signal in range(world.rules.signals):
        lapse = _word(world, bits, signal)
        if 0 < lapse <= state.ticks:
            flip_bit(bits, world.rules.first_signal + signal)
            _set_word(world, bits, signal, 0)
            state.lapses += 1
        elif lapse and not 0 < state.next_lapse < lapse:
            state.next_lapse = lapse


def note_touches(world: World, state: Record, bits: Bits, is_arriving: bool) -> bool:
    """Counts the touches of a pawn that is put somewhere as begun already, and returns whether there are any.

    On arrival, only teleporters count.
    """
    feet, found = get(state.feet), False
    gather(world, bits, feet, 0.0, 0.0)
    for index in range(world.scratch.triggers):
        box = world.boxes[world.slots[index].trigger]
        actor = world.actors[box.actor]
        acts_once = actor.word != NONE and (actor.role != SWITCH or actor.action == TOGGLE)
        if actor.role == TELEPORTER or (acts_once and not is_arriving):
            own = sub(feet, offset_at(actor, world.stops, world.scratch.clock))
            if separation(world.pawn, own, box)[0] <= TOUCH_DISTANCE:
                begins_touch(world, state, bits, actor)
                found = True
    return found


def teleport(world: World, state: Record, bits: Bits, row: int) -> None:
    """Ends the tick at the teleporter's target."""
    target = world.actors[world.actors[row].target]
    synchronise(world, state)
    put(state.feet, add(get(target.position), offset_at(target, world.stops, world.scratch.clock)))
    put(state.velocity, ZERO)
    put(state.drift, ZERO)
    state.yaw = target.yaw
    state.teleports += 1
    log_event(world, THROWN, row, state.ticks)
    settle(world, state, bits)
    note_touches(world, state, bits, True)


def launch(world: World, state: Record, row: int) -> None:
    state.velocity[1], state.on_ground = world.actors[row].launch_speed, False
    state.launches += 1
    log_event(world, THROWN, row, state.ticks)
