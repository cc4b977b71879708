"""When the moving pawn first touches a box that may be moving too."""

import math

from leveleditor.core.kernels.play.distance import separation
from leveleditor.core.kernels.play.vectors import ZERO, Vector, along, dot, get, sub
from leveleditor.core.records import REACH, Record, Records
from leveleditor.geometry.portable import modulo

NEVER = math.inf
_MAX_ADVANCES = 48
_ARRIVED = 1e-8


def _advance(pawn: Record, box: Record, start: Vector, end: Vector) -> float:
    """The share of a straight move at which the pawn comes within reach of a still box, or NEVER.

    Distance is convex along a line, so Newton's steps cannot skip a touch, however small or brief.
    """
    move, share = sub(end, start), 0.0
    for _ in range(_MAX_ADVANCES):
        gap, normal, _height = separation(pawn, along(start, move, share), box)
        if gap <= REACH + _ARRIVED:
            return share
        closing = -dot(normal, move)
        if gap - REACH > closing * (1 - share):
            break
        share += (gap - REACH) / closing
    return NEVER


def _leg_at(actor: Record, stops: Records, travelled: float) -> int:
    """The stop that begins the leg on which an actor is."""
    low, high = actor.first_stop + 0, actor.end_stop - 1
    while high - low > 1:
        middle = (low + high) >> 1
        if stops[middle].travelled <= travelled:
            low = middle
        else:
            high = middle
    return low


def _offset_on(stops: Records, leg: int, travelled: float) -> Vector:
    start, end = stops[leg], stops[leg + 1]
    share = (travelled - start.travelled) / (end.travelled - start.travelled)
    return along(get(start.offset), sub(get(end.offset), get(start.offset)), share)


def offset_at(actor: Record, stops: Records, seconds: float) -> Vector:
    if actor.cycle == 0:
        return ZERO
    travelled = modulo(actor.speed * seconds, actor.cycle)
    return _offset_on(stops, _leg_at(actor, stops, travelled), travelled)


def first_touch(
    pawn: Record, box: Record, actor: Record, stops: Records, start: Vector, end: Vector, since: float, seconds: float
) -> float:
    """The share of the pawn's move, made in the `seconds` after `since`, at which it touches an actor's box."""
    if actor.cycle == 0:
        return _advance(pawn, box, start, end)
    travelled = modulo(actor.speed * since, actor.cycle)
    leg, move = _leg_at(actor, stops, travelled), sub(end, start)
    # An actor that laps its route within one move has been everywhere after one lap.
    total = remaining = min(actor.speed * seconds, actor.cycle)
    while remaining > 0:
        # Each leg is swept on its own, so corners are not cut, and the jump back of a restart sweeps nothing.
        part = min(remaining, stops[leg + 1].travelled - travelled)
        before, after = 1 - remaining / total, 1 - (remaining - part) / total
        share = _advance(
            pawn,
            box,
            sub(along(start, move, before), _offset_on(stops, leg, travelled)),
            sub(along(start, move, after), _offset_on(stops, leg, travelled + part)),
        )
        if share != NEVER:
            return before + share * (after - before)
        remaining -= part
        leg = leg + 1 if leg + 2 < actor.end_stop else actor.first_stop + 0
        travelled = stops[leg].travelled
    return NEVER
