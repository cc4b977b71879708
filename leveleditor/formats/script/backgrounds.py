"""Reads a row's CSS background as a colour, a gradient and a texture, and writes those back in the same notation."""

import colorsys
import math
import re
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import takewhile
from typing import Any
from urllib.parse import unquote

import tinycss2
from PIL.ImageColor import colormap

from leveleditor.formats.script.conventions import RowConventions
from leveleditor.formats.script.rows import Row
from leveleditor.model.colors import Color, parsed_color
from leveleditor.model.shapes import DEFAULT_COLOR

# This is looser than CSS, since people leave out the closing bracket, and the quotes around a name with spaces.
_URL = re.compile(r"""url\(\s*(?:"([^"]*)"?|'([^']*)'?|(?P<unquoted>[^)]*))\s*\)?""", re.IGNORECASE)
_IMAGE = re.compile(r"\.(png|jpe?g|jfif|gif|webp|avif|bmp|svg|ico|tiff?)([?#].*)?$|^data:image/", re.IGNORECASE)
_ANY_FILE = re.compile(r"[^(),#]*\.[a-z]\w{1,5}", re.IGNORECASE)
_BARE_HEX = re.compile("[0-9a-f]{6}", re.IGNORECASE)
_SCHEME = re.compile("[a-z][a-z0-9+.-]+:", re.IGNORECASE)
_UNSAFE_IN_PATH = re.compile(r"""[%?#\\"'()\x00-\x1f]|^ | $""")
_UNSAFE_IN_URL = re.compile(r"""[\\"'()\x00-\x1f]""")
_FULL_TURN = {"deg": 360, "turn": 1, "rad": math.tau, "grad": 400}
_DIRECTION_TOKENS = ("ident", "dimension")
# Only this many characters are parsed, which is more than any colour or gradient needs.
_MAX_CSS_LENGTH = 2000


@dataclass(frozen=True)
class Look:
    """How a row is painted. `warning` says what could not be shown as a browser shows it."""

    color: str = DEFAULT_COLOR
    opacity: float = 1.0
    gradient: str | None = None
    texture: str | None = None
    warning: str = ""


def look_in(row: Row, conventions: RowConventions) -> Look:
    """Reads the background, and any image or opacity in the further cells."""
    return _look_in_cells(Row((), row.cells, row.keys), conventions)


@lru_cache(maxsize=1024)
def _look_in_cells(row: Row, conventions: RowConventions) -> Look:
    look = look_of(row.background)
    images = (_image_in(cell) for cell in row.cells if isinstance(cell, str))
    if texture := look.texture or next(filter(None, images), None):
        look = Look(look.color, texture=texture)
    if (index := opacity_index(row, conventions)) is not None and isinstance(opacity := row.cells[index], float):
        look = replace(look, opacity=look.opacity * opacity)
    return look


def opacity_index(row: Row, conventions: RowConventions) -> int | None:
    if row.keys is None:
        index = 1 if conventions.opacity_cell and len(row.cells) > 1 else None
    else:
        index = row.keys.index("opacity") if "opacity" in row.keys else None
    cell = None if index is None else row.cells[index]
    return index if isinstance(cell, float) and 0 <= cell <= 1 else None


def image_index(row: Row) -> int | None:
    if look_of(row.background).texture:
        return row.background_index
    return next((index for index, cell in enumerate(row.cells) if isinstance(cell, str) and _image_in(cell)), None)


def _image_in(cell: str) -> str | None:
    """Returns the image that a cell names, by `url(...)` or as a bare path."""
    if url := _URL.search(cell):
        return _path(url[url.lastindex or 0])
    return _path(cell) if _IMAGE.search(cell.strip()) else None


def _path(address: str) -> str | None:
    address = address.strip()
    if not _SCHEME.match(address):
        address = unquote(re.sub(r"(\.\w+)[?#].*", r"\1", address)).replace("\\", "/")
    return address or None


def look_of(background: str) -> Look:
    text = background.strip().removesuffix(";")
    texture = _image_in(text) or (_path(text) if _ANY_FILE.fullmatch(text) else None)
    css = _URL.sub("", text) if _URL.search(text) else "" if texture else text
    tokens = tinycss2.parse_component_value_list(f"#{css}" if _BARE_HEX.fullmatch(css) else css[:_MAX_CSS_LENGTH])
    colors = [color for color in map(parsed_color, tokens) if color]
    gradient = next((token for token in tokens if token.type == "function" and "gradient" in token.lower_name), None)
    if texture:
        return Look(colors[-1][0] if colors else DEFAULT_COLOR, texture=texture)
    if gradient and (stops := [color for color in map(parsed_color, gradient.arguments) if color]):
        return _gradient_look(gradient, stops)
    if colors:
        return Look(*colors[-1])
    is_blank = css.strip().lower() in ("", "none")
    return Look(warning="" if is_blank else "is no colour, gradient or image, so it is shown grey; check its spelling")


def css_color(text: str) -> str | None:
    """Returns a CSS colour as #rrggbb, or None if the text is not one."""
    color = parsed_color(text)
    return color[0] if color else None


def _gradient_look(gradient: Any, stops: list[Color]) -> Look:
    downwardness = _downwardness(gradient.arguments) if "linear" in gradient.lower_name else 0
    top, bottom = (stops[-1], stops[0]) if downwardness < -1e-6 else (stops[0], stops[-1])
    is_exact = abs(downwardness) > 0.999 and len(set(stops)) <= 2 and not gradient.lower_name.startswith("repeating")
    warning = "is shown as a fade between its end colours, from top to bottom; use an image for more"
    # A transparent end has no colour of its own to fade to.
    top_color, bottom_color = (top if top[1] else bottom)[0], (bottom if bottom[1] else top)[0]
    return Look(top_color, (top[1] + bottom[1]) / 2, bottom_color, warning="" if is_exact else warning)


def _downwardness(arguments: list[Any]) -> float:
    """Returns 1 for a linear gradient that runs straight down, -1 for straight up, and 0 for sideways."""
    direction = [token for token in takewhile(lambda token: token != ",", arguments) if token.type in _DIRECTION_TOKENS]
    if direction and (full_turn := _FULL_TURN.get(getattr(direction[0], "lower_unit", ""))):
        return -math.cos(direction[0].value % full_turn / full_turn * math.tau)
    words = [getattr(token, "lower_value", "") for token in direction]
    sides = [word for word in words if word in ("top", "bottom", "left", "right")]
    if not sides:
        return 1
    down = (("bottom" in sides) - ("top" in sides)) / len(sides)
    # After "to", a side is where the gradient ends. In the older syntax it is where the gradient starts.
    return down if words[0] == "to" else -down


def format_paint(look: Look, example: str = "") -> str:
    """Writes the look's gradient, or its colour in the notation of the example."""
    if look.gradient is None:
        return _format_color(look.color, look.opacity, example.strip())
    return f"linear-gradient({', '.join(_format_color(end, look.opacity, '') for end in (look.color, look.gradient))})"


@cache
def _color_names() -> dict[str | None, str]:
    return {css_color(name): name for name in reversed(colormap)}


def _format_color(color: str, opacity: float, example: str) -> str:
    channels, comma = list(bytes.fromhex(color[1:])), "," if re.search(r",\S", example) else ", "
    has_alpha = opacity < 1 or example.lower().startswith(("rgba", "hsla"))

    def function(name: str, *arguments: str) -> str:
        if has_alpha:
            return f"{name}a({comma.join(arguments)}{comma}{round(opacity, 3):g})"
        return f"{name}({comma.join(arguments)})"

    if example.lower().startswith("hsl"):
        hue, light, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in channels))
        for places in (0, 1):
            text = function("hsl", f"{hue * 360:.{places}f}", f"{saturation:.{places}%}", f"{light:.{places}%}")
            if css_color(text) == color:
                return text
    digits = color[1:].upper() if example.isupper() else color[1:]
    if opacity < 1 and re.fullmatch(r"#\w{8}", example):
        return f"#{digits}{round(opacity * 255):02{'X' if example.isupper() else 'x'}}"
    if has_alpha or example.lower().startswith("rgb"):
        return function("rgb", *map(str, channels))
    if _BARE_HEX.fullmatch(example):
        return digits
    if example.isalpha():
        return _color_names().get(color, color)
    is_short = re.fullmatch(r"#\w{3}", example) and color[1::2] == color[2::2]
    return "#" + (digits[::2] if is_short else digits)


def format_image(texture: str, example: str = "") -> str:
    """Returns the example with this image in place of its own: in `url(...)` with the same quotes, or bare."""
    unsafe = _UNSAFE_IN_URL if _SCHEME.match(texture) else _UNSAFE_IN_PATH
    path = unsafe.sub(lambda match: f"%{ord(match[0]):02X}", texture)
    if url := _URL.search(example):
        start, end = url.span(url.lastindex or 0)
        if url.lastgroup == "unquoted":
            path = path.replace(" ", "%20")
    elif look_of(example).texture and _image_in(path):
        start, end = 0, len(example)
    else:
        return f"url('{path}')"
    if example.startswith("./", start, end) and not re.match(r"\.\.?/|/|\w+:", path):
        path = f"./{path}"
    return example[:start] + path + example[end:]
