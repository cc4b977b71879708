"""The pieces of a printed plan, as SVG text. Lengths are millimetres of paper."""

import re
from html import escape

from leveleditor.geometry.arrays import Floats

INK, FAINT, PAPER, ROUTE = "#1c2028", "#6b7280", "#ffffff", "#d6246e"
# Each role has its own outline, so that a print in black and white still tells them apart. They are 2 units wide.
SYMBOLS = {
    "start": "M0-1.2 .9 1 0 .5-.9 1Z",
    "checkpoint": "M0-1 1 0 0 1-1 0Z",
    "coin": "M0-.55a.55.55 0 1 0 0 1.1a.55.55 0 1 0 0-1.1Z",
    "key": "M-.05-.2A.55.55 0 1 0-.05.2H.3V.6H.58V.2H.75V.6H1.05V-.2Z",
    "door": "M-.8-.2H-.5V-.5a.5.5 0 0 1 1 0V-.2H.8V1H-.8ZM-.25-.2H.25V-.5a.25.25 0 0 0-.5 0Z",
    "hazard": "M-.9-.5-.5-.9 0-.4.5-.9.9-.5.4 0 .9.5.5.9 0 .4-.5.9-.9.5-.4 0Z",
    "finish": "M0-1.2.32-.44 1.14-.37.52.17.71.97 0 .55-.71.97-.52.17-1.14-.37-.32-.44Z",
}
_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def number(value: float) -> str:
    return f"{round(value, 3) + 0.0:g}"


def element(tag: str, content: str = "", **attributes: str | float) -> str:
    """`content` is markup already. An underscore in an attribute's name stands for a hyphen."""
    written = "".join(
        f' {name.strip("_").replace("_", "-")}="{plain(value) if isinstance(value, str) else number(value)}"'
        for name, value in attributes.items()
    )
    return f"<{tag}{written}>{content}</{tag}>\n" if content else f"<{tag}{written}/>\n"


def plain(words: str) -> str:
    return escape(_NOT_IN_XML.sub(" ", words))


def shortened(words: str, most: int) -> str:
    return words if len(words) <= most else words[: most - 1] + "…"


def text(words: str, x: float, y: float, size: float, **attributes: str | float) -> str:
    return element("text", plain(words), x=x, y=y, font_size=size, **attributes)


def label(words: str, x: float, y: float, size: float, color: str = INK) -> str:
    """Text over the drawing, with a rim of paper round it."""
    rim = text(words, x, y, size, text_anchor="middle", fill=PAPER, stroke=PAPER, stroke_width=size / 4)
    return rim + text(words, x, y, size, text_anchor="middle", fill=color)


def path_through(points: Floats) -> str:
    return "M" + " ".join(map(number, points.ravel().tolist()))


def symbol(role: str, color: str, x: float, y: float, size: float, turn: float = 0.0) -> str:
    place = f"translate({number(x)} {number(y)}) rotate({number(turn)}) scale({number(size / 2)})"
    return element("path", class_=role, d=SYMBOLS[role], transform=place, fill=color, stroke=INK, stroke_width=0.13)


def mixed(first: str, second: str, share: float) -> str:
    """The colour that lies a share of the way from the first to the second."""
    channels = zip(bytes.fromhex(first[1:]), bytes.fromhex(second[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in channels).hex()
