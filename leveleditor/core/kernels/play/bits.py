"""The keys held and the actors gone, a bit each."""

from leveleditor.core.records import NONE, Bits, Record, Records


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
