"""Checks and normalises single values as they enter the model, so that the level played is the level saved."""

import json
import math
import re
from collections.abc import Callable, Collection, Iterable
from difflib import get_close_matches
from functools import lru_cache
from typing import Any, TypeVar

import msgspec

from leveleditor.model.errors import LevelError

Vec2 = tuple[float, float]
Vec3 = tuple[float, float, float]
ZERO: Vec3 = (0.0, 0.0, 0.0)

# Lengths and angles are kept to the micrometre and the millionth of a degree.
DECIMALS = 6
MIN_LENGTH = 1e-6
# Doubles hold six decimals exactly enough, with room for arithmetic, up to here.
MAX_LENGTH = 1e6
# Well inside what every reader and writer of JSON can recurse into.
MAX_JSON_DEPTH = 100
# In degrees. Beyond this, a double no longer holds six decimals.
_MAX_ANGLE = 1e9
# Adding this and taking it away again rounds to a whole number, ten times as fast as round().
_ROUNDER = 1.5 * 2**52
# In characters: a message cuts a longer value short.
_MAX_QUOTE = 80
# Values kept for one field. A level in which every object differs would otherwise keep them all.
_MAX_MEMOIZED = 4096
_encode_json = json.JSONEncoder(allow_nan=False).encode
_HEX_COLOR = re.compile(r"#([0-9a-f]{3}|[0-9a-f]{6})")

T = TypeVar("T")
StructT = TypeVar("StructT", bound=msgspec.Struct)


def number(value: Any, what: str, low: float = -MAX_LENGTH, high: float = MAX_LENGTH) -> float:
    """`value` as a float of six decimals within its bounds."""
    if type(value) is not float:
        if isinstance(value, str | bytes | bool) or not hasattr(value, "__float__"):
            raise LevelError(f"{what} must be a number, not {value!r}")
        try:
            value = float(value)
        except (OverflowError, TypeError):
            raise LevelError(f"{what} must be a number from {low:.10g} to {high:.10g}") from None
    # Sixty-fourths have six decimals already, and round() is the slowest step of loading.
    result = value if (value * 64).is_integer() else round(value, DECIMALS)
    if not low <= result <= high:
        if not math.isfinite(value):
            raise LevelError(f"{what} must be a finite number, not {json.dumps(value)}")
        least = "more than 0 and at most" if low == MIN_LENGTH else f"from {low:.10g} to"
        raise LevelError(f"{what} must be {least} {high:.10g}, not {value:.10g}")
    return result + 0.0  # turns -0 into 0


def whole(value: Any, what: str, low: float, high: float) -> int:
    result = number(value, what, low, high)
    if not result.is_integer():
        raise LevelError(f"{what} must be a whole number, not {value!r}")
    return int(result)


def flag(value: Any, what: str) -> bool:
    if value not in (True, False):
        raise LevelError(f"{what} must be true or false, not {value!r}")
    return bool(value)


def items(values: Any, what: str) -> tuple[Any, ...]:
    if isinstance(values, str | bytes | dict) or not isinstance(values, Iterable):
        raise LevelError(f"{what} must be a list, not {values!r}")
    return tuple(values)


def vec3(values: Any, what: str, low: float = -MAX_LENGTH, high: float = MAX_LENGTH) -> Vec3:
    try:
        x, y, z = values
    except (TypeError, ValueError):
        raise LevelError(f"{what} must be three numbers, not {values!r}") from None
    if type(x) is float and type(y) is float and type(z) is float:
        # Saved numbers have six decimals already. This also turns -0 into 0.
        a = (x * 1e6 + _ROUNDER - _ROUNDER) / 1e6
        b = (y * 1e6 + _ROUNDER - _ROUNDER) / 1e6
        c = (z * 1e6 + _ROUNDER - _ROUNDER) / 1e6
        if a == x and b == y and c == z and low <= a <= high and low <= b <= high and low <= c <= high:
            return a, b, c
    return number(x, what, low, high), number(y, what, low, high), number(z, what, low, high)


def vec2(values: Any, what: str, low: float, high: float) -> Vec2:
    try:
        x, y = values
    except (TypeError, ValueError):
        raise LevelError(f"{what} must be two numbers, not {values!r}") from None
    return number(x, what, low, high), number(y, what, low, high)


def wrapped(degrees: float) -> float:
    """The same angle in (-180, 180]."""
    result = round(degrees % 360, DECIMALS)
    return round(result - 360, DECIMALS) + 0.0 if result > 180 else result


def rotation(values: Any, what: str = "rotation") -> Vec3:
    """The one spelling of a rotation: pitch in [-90, 90], and no roll where it would only repeat yaw."""
    angles = pitch, yaw, roll = vec3(values, what, -_MAX_ANGLE, _MAX_ANGLE)
    if -90.0 < pitch < 90.0 and -180.0 < yaw <= 180.0 and -180.0 < roll <= 180.0:
        return angles
    pitch = wrapped(pitch)
    if abs(pitch) > 90:
        pitch, yaw, roll = wrapped(180 - pitch), yaw + 180, roll + 180
    if abs(pitch) == 90:
        yaw, roll = yaw - roll * pitch / 90, 0.0
    return pitch, wrapped(yaw), wrapped(roll)


class Memoized(dict[Any, T]):
    """Remembers checked values: a level repeats few rotations, sizes and colours, and its objects share them."""

    def __init__(self, check: Callable[[Any, str], T], what: str) -> None:
        self.check, self.what = check, what

    def __missing__(self, value: Any) -> T:
        result = self.check(value, self.what)
        if len(self) >= _MAX_MEMOIZED:
            self.clear()
        if isinstance(value, str | tuple):  # a lone number would also answer for True
            self[value] = result
        return result


def color(value: Any, what: str) -> str:
    """Any opaque CSS colour, as lower-case #rrggbb."""
    result = _canonical_color(value) if isinstance(value, str) else None
    if result is None:
        raise LevelError(f'{what} must be a colour such as "#cc8844" or "tan", with no alpha, not {value!r}')
    return result


@lru_cache(maxsize=4096)
def _canonical_color(value: str) -> str | None:
    match = _HEX_COLOR.fullmatch(value.strip().lower())
    if match is None:
        from leveleditor.model.colors import parsed_color  # here, since saved levels need no CSS parser

        digits, alpha = parsed_color(value) or (None, 0)
        return digits if alpha == 1 else None
    return match[0] if len(match[1]) == 6 else "#" + "".join(digit * 2 for digit in match[1])


def text(value: Any, what: str) -> str:
    if not isinstance(value, str):
        raise LevelError(f"{what} must be text, not {value!r}")
    if not value.isascii():
        try:
            value.encode()
        except UnicodeEncodeError:
            raise LevelError(f"{what} holds half of a Unicode character: {value!a}") from None
    return str(value)


def one_of(value: Any, what: str, known: Collection[str]) -> str:
    if not isinstance(value, str) or value not in known:
        raise LevelError(unknown(what, value, known))
    return value


def unknown(what: str, value: object, known: Collection[str]) -> str:
    """A message that names a wrong word and the nearest right one."""
    nearest = get_close_matches(str(value)[:_MAX_QUOTE].lower(), list(known), n=1, cutoff=0)
    return f'unknown {what} {quoted(value)}; the nearest known {what} is "{nearest[0]}"'


def quoted(value: object) -> str:
    """A value as a message shows it."""
    word = json.dumps(value, ensure_ascii=False, default=repr)
    return word if len(word) <= _MAX_QUOTE else word[:_MAX_QUOTE] + "..."


def own_json(value: Any, what: str) -> Any:
    """A private copy of free-form JSON, so that the caller's later changes cannot reach the model."""
    try:
        encoded = _plainly_encoded(value)
        copy = msgspec.json.decode(encoded)
        if copy != value:  # msgspec writes null for NaN, and finds a spelling for much that is not JSON
            copy = msgspec.json.decode(_encode_json(value))
    except RecursionError:
        is_too_deep = True
    except (TypeError, ValueError, msgspec.DecodeError) as error:
        raise LevelError(f"{what} must be plain JSON: {error}") from None
    else:
        is_too_deep = len(encoded) > 2 * MAX_JSON_DEPTH and _depth(copy) > MAX_JSON_DEPTH
    if is_too_deep:
        raise LevelError(f"{what} is nested too deeply; keep it within {MAX_JSON_DEPTH} levels")
    return copy


def _plainly_encoded(value: Any) -> bytes | str:
    try:
        return msgspec.json.encode(value)
    except TypeError:  # subclasses of numbers, such as numpy's
        return _encode_json(value)


def _depth(value: Any) -> int:
    depth, layer = 0, [value]
    while containers := [item for item in layer if isinstance(item, dict | list)]:
        depth += 1
        layer = [item for each in containers for item in (each.values() if isinstance(each, dict) else each)]
    return depth


def record(value: Any, what: str, kind: type[StructT]) -> StructT:
    """`value` as a `kind`. Scripts give a dict, shaped as in the level file."""
    if isinstance(value, kind):
        return value
    if not isinstance(value, dict):
        raise LevelError(f"{what} must be a dict, not {value!r}")
    for key in value:
        one_of(key, "key", kind.__struct_fields__)
    try:
        return kind(**value)
    except TypeError as error:
        raise LevelError(f"{what}: {error}") from None
