"""Turns a CSS background, as people write it, into a colour, a gradient and a texture."""

import math
import re
from dataclasses import dataclass
from urllib.parse import unquote

import tinycss2

from leveleditor.model.colors import Color, parsed_color
from leveleditor.model.shapes import DEFAULT_COLOR

# Looser than CSS: people leave out the closing bracket, and the quotes around a name with spaces.
URL = re.compile(r"""url\(\s*(?:"([^"]*)"?|'([^']*)'?|([^)]*))\s*\)?""", re.IGNORECASE)
_IMAGE = re.compile(r"\.(png|jpe?g|jfif|gif|webp|avif|bmp|svg|ico|tiff?)([?#].*)?$|^data:image/", re.IGNORECASE)
_ANY_FILE = re.compile(r"[^(),#]*\.[a-z]\w{1,5}", re.IGNORECASE)
BARE_HEX = re.compile("[0-9a-f]{6}", re.IGNORECASE)
ADDRESS = re.compile("[a-z][a-z0-9+.-]+:", re.IGNORECASE)
_ANGLE = re.compile(r"([-+]?\d*\.?\d+)(deg|turn|rad|grad)\b")
_FULL_TURN = {"deg": 360, "turn": 1, "rad": math.tau, "grad": 400}
_LONGEST_CSS = 2000


@dataclass(frozen=True)
class Look:
    """`remark` says what could not be shown as a browser shows it."""

    color: str = DEFAULT_COLOR
    opacity: float = 1.0
    gradient: str | None = None
    texture: str | None = None
    remark: str = ""


def image_in(cell: str) -> str | None:
    """The image that a cell names, by `url(...)` or as a bare path."""
    if url := URL.search(cell):
        return _path(url[1] or url[2] or url[3] or "")
    return _path(cell) if _IMAGE.search(cell.strip()) else None


def _path(address: str) -> str | None:
    address = address.strip()
    if not ADDRESS.match(address):
        address = unquote(re.sub(r"(\.\w+)[?#].*", r"\1", address)).replace("\\", "/")
    return address or None


def look_of(background: str) -> Look:
    text = background.strip().removesuffix(";")
    texture = image_in(text) or (_path(text) if _ANY_FILE.fullmatch(text) else None)
    css = URL.sub("", text) if URL.search(text) else "" if texture else text
    tokens = tinycss2.parse_component_value_list(f"#{css}" if BARE_HEX.fullmatch(css) else css[:_LONGEST_CSS])
    colors = [color for color in map(parsed_color, tokens) if color]
    gradient = next((token for token in tokens if token.type == "function" and "gradient" in token.lower_name), None)
    if texture:
        return Look(colors[-1][0] if colors else DEFAULT_COLOR, texture=texture)
    if gradient and (stops := [color for color in map(parsed_color, gradient.arguments) if color]):
        words = [token for token in gradient.arguments if token.type in ("ident", "dimension", "literal")]
        return _gradient(gradient.lower_name, tinycss2.serialize(words).lower().partition(",")[0], stops)
    if colors:
        return Look(*colors[-1])
    is_blank = css.strip().lower() in ("", "none")
    return Look(remark="" if is_blank else "is no colour, gradient or image, so it is shown grey; check its spelling")


def css_color(text: str) -> str | None:
    """One CSS colour as #rrggbb, if that is what the text is."""
    color = parsed_color(text)
    return color[0] if color else None


def _downwardness(kind: str, direction: str) -> float:
    """1 for a gradient that runs straight down, -1 for straight up, 0 for any other way."""
    if "linear" not in kind:
        return 0.0
    if angle := _ANGLE.match(direction):
        return -math.cos(float(angle[1]) % _FULL_TURN[angle[2]] / _FULL_TURN[angle[2]] * math.tau)
    # With "to", a side is where the gradient ends; in the older syntax, where it starts.
    sides = re.findall("top|bottom|left|right", direction) or [""]
    down = ("bottom" in sides) - ("top" in sides) if sides[0] else 1
    return down / len(sides) * (-1 if sides[0] and not re.match("to(?!p)", direction) else 1)


def _gradient(kind: str, direction: str, stops: list[Color]) -> Look:
    downwardness = _downwardness(kind, direction)
    top, bottom = (stops[-1], stops[0]) if downwardness < -1e-6 else (stops[0], stops[-1])
    is_exact = abs(downwardness) > 0.999 and len(set(stops)) <= 2 and not kind.startswith("repeating")
    remark = "" if is_exact else "is shown as a fade between its end colours, from top to bottom; use an image for more"
    # A transparent end has no colour of its own to fade to.
    top_color, bottom_color = (top if top[1] else bottom)[0], (bottom if bottom[1] else top)[0]
    return Look(top_color, (top[1] + bottom[1]) / 2, bottom_color, remark=remark)
