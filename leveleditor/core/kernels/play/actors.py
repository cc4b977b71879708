"""The state of an actor in play: whether it is gone, whether it is unlocked, and where its motion has taken it."""

from leveleditor.core.kernels.play.vectors import ZERO, Vector, along, get, sub
from leveleditor.core.records import NONE, Bits, Record, Records
from leveleditor.geometry.portable import modulo


def set_bit(bits: Bits, bit: int) -> None:
    bits[bit >> 3] |= 1 << (bit & 7)


def _is_set(bits: Bits, bit: int) -> bool:
    return bits[bit >> 3] & 1 << (bit & 7) != 0


def is_gone(actor: Record, bits: Bits) -> bool:
    return actor.gone_bit != NONE and _is_set(bits, actor.gone_bit)


def holds_keys(actor: Record, keys: Records, bits: Bits) -> bool:
    index = actor.first_key
    while index < actor.end_key and _is_set(bits, keys[index]):
        index += 1
    return index == actor.end_key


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


def offset_at(actor: Record, stops: Records, seconds: float) -> Vector:
    if actor.cycle == 0:
        return ZERO
    travelled = modulo(actor.speed * seconds, actor.cycle)
    return offset_on(stops, leg_at(actor, stops, travelled), travelled)
