"""Sine, cosine, arctangent and remainder that give the same bits on every machine.

Each system's maths library rounds in its own way. These use only arithmetic that IEEE 754 fixes to the bit. They are
compiled into the core, and `sin_cos` also takes arrays, so a world is built with the sine that it is played with.
"""

import math
from decimal import Context, Decimal, localcontext
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Real = TypeVar("Real", float, NDArray[np.float64])

# The sine table has this many entries for a full turn, and the arctangent table for tangents from 0 to 1.
_SINES = 128
_TANGENTS = 8
# Adding one of these and taking it away again rounds a number: to a whole one, or to a multiple of 2^-28.
_TO_WHOLE = 1.5 * 2**52
_TO_28_BITS = 1.5 * 2**24


def _split(value: Decimal, *bits: int) -> tuple[float, ...]:
    """Splits a value into floats that add up to it: a multiple of 2^-n for each n in `bits`, and then the rest."""
    parts = []
    for count in bits:
        parts.append(round(value * 2**count) / 2**count)
        value -= Decimal(parts[-1])
    return *parts, float(value)


def _series_sine(angle: Decimal) -> Decimal:
    total = term = angle
    for power in range(3, 41, 2):
        term *= -angle * angle / (power * (power - 1))
        total += term
    return total


def _series_arctangent(tangent: Decimal) -> Decimal:
    """Halving the angle first makes the series converge quickly."""
    half = tangent / (1 + (1 + tangent * tangent).sqrt())
    return 2 * sum(((-1) ** term * half ** (2 * term + 1) / (2 * term + 1) for term in range(50)), Decimal(0))


with localcontext(Context(prec=40)):
    _exact_step = 8 * _series_arctangent(Decimal(1)) / _SINES
    # The first two parts are short enough to be multiplied exactly by the steps in any angle under 400,000 radians.
    _STEP = _split(_exact_step, 34, 64)
    _quarter = np.array([_split(_series_sine(row * _exact_step), 24) for row in range(_SINES // 4 + 1)])
    _half = np.concatenate([_quarter, _quarter[-2:0:-1]])
    _SINE_HEADS, _SINE_TAILS = np.concatenate([_half, -_half]).T.copy()
    _ARCTANGENTS = np.array([float(_series_arctangent(Decimal(row) / _TANGENTS)) for row in range(_TANGENTS + 1)])


def _sine_of_sum(row: Any, head: Any, tail: Any, sine_excess: Any, cosine_excess: Any) -> Any:
    """Returns sin(a + b), where a is the angle of a row of the table and b = head + tail is small.

    The excesses are sin(b) - b and cos(b) - 1. The large terms add up exactly, so only the last sum rounds noticeably.
    """
    at, ahead = row & (_SINES - 1), (row + _SINES // 4) & (_SINES - 1)
    sin_head, sin_tail, cos_head, cos_tail = _SINE_HEADS[at], _SINE_TAILS[at], _SINE_HEADS[ahead], _SINE_TAILS[ahead]
    curve = (sin_head + sin_tail) * cosine_excess + (cos_head + cos_tail) * (tail + sine_excess)
    return (sin_head + cos_head * head) + (sin_tail + cos_tail * head + curve)


def sin_cos(radians: Real) -> tuple[Real, Real]:
    """Returns the sine and the cosine. They are nearly always correctly rounded, for angles under 400,000."""
    steps = radians * (_SINES / math.tau) + _TO_WHOLE - _TO_WHOLE
    coarse = radians - steps * _STEP[0]
    head = coarse - steps * _STEP[1] + _TO_28_BITS - _TO_28_BITS
    tail = coarse - head - steps * _STEP[1] - steps * _STEP[2]
    square = (head + tail) * (head + tail)
    sine_excess = (head + tail) * square * (-1 / 6 + square * (1 / 120 + square * (-1 / 5040 + square / 362880)))
    cosine_excess = square * (-1 / 2 + square * (1 / 24 + square * (-1 / 720 + square / 40320)))
    row = np.int64(steps)
    return (
        _sine_of_sum(row, head, tail, sine_excess, cosine_excess),
        _sine_of_sum(row + _SINES // 4, head, tail, sine_excess, cosine_excess),
    )


def atan2(y: float, x: float) -> float:
    """Agrees with `math.atan2` for finite numbers, to within 2 units in the last place."""
    small, large = min(abs(x), abs(y)), max(abs(x), abs(y))
    tangent = small / large if large > 0 else 0.0
    row = int(tangent * _TANGENTS + 0.5)
    rest = (tangent - row / _TANGENTS) / (1 + tangent * row / _TANGENTS)
    square, series = rest * rest, 0.0
    for power in range(13, 1, -2):
        series = square * (1 / power - series)
    angle = _ARCTANGENTS[row] + (rest - rest * series)
    if abs(y) > abs(x):
        angle = math.pi / 2 - angle
    return math.copysign(math.pi - angle if math.copysign(1.0, x) < 0 else angle, y)


def modulo(value: float, period: float) -> float:
    """Returns `value % period` for a positive period. It uses binary long division, in which every step is exact."""
    rest, multiple, doublings = abs(value), period, 0
    while multiple <= rest - multiple:
        multiple *= 2
        doublings += 1
    for _ in range(doublings + 1):
        if rest >= multiple:
            rest -= multiple
        multiple /= 2
    return period - rest if value < 0 and rest > 0 else rest
