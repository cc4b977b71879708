"""CSS colours."""

import math
from collections.abc import Iterable
from typing import Any

from tinycss2.color4 import parse_color

# As #rrggbb, and its alpha.
Color = tuple[str, float]

# In characters. It bounds the CSS parser's work on hostile text.
_MAX_LENGTH = 2000
_XYZ_SPACES = {"lab": "xyz-d50", "lch": "xyz-d50", "oklab": "xyz-d65", "oklch": "xyz-d65"}
_XYZ_TO_LINEAR_SRGB = {
    "xyz-d50": ((3.13414, -1.61739, -0.49066), (-0.97880, 1.91625, 0.03344), (0.07196, -0.22898, 1.40539)),
    "xyz-d65": ((3.24097, -1.53738, -0.49861), (-0.96924, 1.87597, 0.04156), (0.05563, -0.20398, 1.05697)),
}


def parsed_color(token: object) -> Color | None:
    """The colour that a text or one of tinycss2's tokens names, if it names one."""
    try:
        color = parse_color(token[:_MAX_LENGTH] if isinstance(token, str) else token)
        if color is None or isinstance(color, str):
            return None
        channels = _srgb(color)
        digits = "".join(f"{math.floor(min(max(channel or 0, 0), 1) * 255 + 0.5):02x}" for channel in channels)
    except (NotImplementedError, ArithmeticError, ValueError, TypeError, IndexError):
        return None
    return f"#{digits}", round(min(max(color.alpha or 0, 0), 1), 3)


def _srgb(color: Any) -> Iterable[float | None]:
    """tinycss2 takes the Lab colours only as far as XYZ."""
    if color.space not in _XYZ_SPACES:
        return color.to("srgb").coordinates
    space = _XYZ_SPACES[color.space]
    x, y, z = color.to(space).coordinates
    linear = [a * x + b * y + c * z for a, b, c in _XYZ_TO_LINEAR_SRGB[space]]
    return [12.92 * light if light <= 0.0031308 else 1.055 * light ** (1 / 2.4) - 0.055 for light in linear]
