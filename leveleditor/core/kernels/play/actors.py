"""The state of an actor in play: whether it is there, whether it is unlocked, and where its motion has taken it."""

from leveleditor.core.kernels.play.vectors import ZERO, Vector, along, get, scale, sub
from leveleditor.core.records import NONE, TICKS_PER_SECOND, Bits, Record, Records, World
from leveleditor.geometry.portable import modulo


def set_bit(bits: Bits, bit: int) -> None:
    bits[bit >> 3] |= 1 << (bit & 7)


def flip_bit(bits: Bits, bit: int) -> None:
    bits[bit >> 3] ^= 1 << (bit & 7)


def is_set(bits: Bits, bit: int) -> bool:
    return bits[bit >> 3] & 1 << (bit & 7) != 0


def is_gone(actor: Record, bits: Bits) -> bool:
    return actor.gone_bit != NONE and is_set(bits, actor.gone_bit)


def _hold(terms: Records, first: int, end: int, bits: Bits) -> bool:
    index = first
    while index < end and is_set(bits, max(terms[index], ~terms[index])) == (terms[index] >= 0):
        index += 1
    return index == end


def is_there(world: World, actor: Record, bits: Bits) -> bool:
    return _hold(world.terms, actor.first_when, actor.first_key, bits)


def is_unlocked(world: World, actor: Record, bits: Bits) -> bool:
    return world.scratch.coins >= actor.coins and _hold(world.terms, actor.first_key, actor.end_key, bits)


def log_event(world: World, kind: int, subject: int, tick: int) -> None:
    """Past the end of the log, events are dropped."""
    if world.scratch.events < len(world.log):
        event = world.log[world.scratch.events]
        event.kind, event.subject, event.tick = kind, subject, tick
        world.scratch.events += 1


def synchronise(world: World, state: Record) -> None:
    """Makes `gather` see the world as it is for this state."""
    world.scratch.clock, world.scratch.coins = state.ticks / TICKS_PER_SECOND, state.coins


def leg_at(actor: Record, stops: Records, travelled: float) -> int:
    """Returns the stop that begins the leg that an actor is on. `stops` is the table of `geometry.motion.Motions`."""
    low, high = actor.first_stop + 0, actor.end_stop - 1  # Adding 0 widens the field to 64 bits.
    while high - low > 1:
        middle = (low + high) >> 1
        if stops[middle].travelled <= travelled:
            low = middle
        else:
            high = middle
    return low


def offset_on(stops: Records, leg: int, travelled: float) -> Vector:
    start, end = stops[leg], stops[leg + 1]
    share = (travelled - start.travelled) / (end.travelled - start.travelled)
    return along(get(start.offset), sub(get(end.offset), get(start.offset)), share)


def travelled_at(actor: Record, seconds: float) -> float:
    return modulo(actor.start + actor.speed * seconds, actor.cycle)


def frame_offset(world: World, frame: int, seconds: float) -> Vector:
    """Returns the offset of a frame, which may be NONE."""
    return ZERO if frame == NONE else offset_at(world.actors[frame], world.stops, seconds)


def frame_velocity(world: World, frame: int, seconds: float) -> Vector:
    if frame == NONE:
        return ZERO
    actor = world.actors[frame]
    leg = leg_at(actor, world.stops, travelled_at(actor, seconds))
    start, end = world.stops[leg], world.stops[leg + 1]
    return scale(sub(get(end.offset), get(start.offset)), actor.speed / (end.travelled - start.travelled))


def offset_at(actor: Record, stops: Records, seconds: float) -> Vector:
    if actor.cycle == 0:
        return ZERO
    travelled = travelled_at(actor, seconds)
    return offset_on(stops, leg_at(actor, stops, travelled), travelled)
