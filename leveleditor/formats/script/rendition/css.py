"""Spells a colour or an image as another cell spells its own."""

import colorsys
import re
from functools import cache

from PIL.ImageColor import colormap

from leveleditor.formats.script.backgrounds import ADDRESS, BARE_HEX, URL, Look, css_color, image_in, look_of

_PLAIN_URL = "url('')"
_BREAKS_A_PATH = re.compile(r"""[%?#\\"'()\x00-\x1f]|^ | $""")
_BREAKS_AN_ADDRESS = re.compile(r"""[\\"'()\x00-\x1f]""")


@cache
def _names() -> dict[str | None, str]:
    return {css_color(name): name for name in reversed(colormap)}


def paint_like(look: Look, example: str) -> str:
    """The look's colour, or its gradient."""
    if look.gradient is None:
        return _color_like(look.color, look.opacity, example.strip())
    return f"linear-gradient({', '.join(_color_like(end, look.opacity, '') for end in (look.color, look.gradient))})"


def _color_like(color: str, opacity: float, example: str) -> str:
    channels, comma = list(bytes.fromhex(color[1:])), "," if re.search(r",\S", example) else ", "
    alpha = [f"{round(opacity, 3):g}"] if opacity < 1 or example.lower().startswith(("rgba", "hsla")) else []
    if example.lower().startswith("hsl"):
        hue, light, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in channels))
        for digits in (0, 1):
            parts = [f"{hue * 360:.{digits}f}", f"{saturation:.{digits}%}", f"{light:.{digits}%}"]
            if css_color(text := f"hsl{'a' * len(alpha)}({comma.join(parts + alpha)})") == color:
                return text
    digits_only = color[1:].upper() if example.isupper() else color[1:]
    if opacity < 1 and re.fullmatch(r"#\w{8}", example):
        return f"#{digits_only}{round(opacity * 255):02{'X' if example.isupper() else 'x'}}"
    if alpha or example.lower().startswith("rgb"):
        return f"rgb{'a' * len(alpha)}({comma.join([*map(str, channels), *alpha])})"
    if BARE_HEX.fullmatch(example):
        return digits_only
    if example.isalpha():
        return _names().get(color, color)
    is_short = re.fullmatch(r"#\w{3}", example) and color[1::2] == color[2::2]
    return "#" + (digits_only[::2] if is_short else digits_only)


def image_like(texture: str, example: str) -> str:
    """The example with this image in place of its own: in `url(...)` with the same quotes, or bare."""
    unsafe = _BREAKS_AN_ADDRESS if ADDRESS.match(texture) else _BREAKS_A_PATH
    path = unsafe.sub(lambda match: f"%{ord(match[0]):02X}", texture)
    url = URL.search(example)
    if url is None:
        is_bare = look_of(example).texture and image_in(path)
        return _from_here(path, example) if is_bare else image_like(texture, _PLAIN_URL)
    group = url.lastindex or 0
    path = path.replace(" ", "%20") if group == 3 else path  # CSS allows no space without quotes
    return example[: url.start(group)] + _from_here(path, url[group]) + example[url.end(group) :]


def _from_here(path: str, example: str) -> str:
    return f"./{path}" if example.startswith("./") and not re.match(r"\.\.?/|/|\w+:", path) else path
