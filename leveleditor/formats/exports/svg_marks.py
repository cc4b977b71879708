"""The pieces of a printed plan, as SVG text. Lengths are millimetres of paper."""

import re
from html import escape

from leveleditor.geometry.arrays import Floats
from leveleditor.model.roles import ROLES

INK, FAINT, PAPER, ROUTE = "#1c2028", "#6b7280", "#ffffff", "#d6246e"
SYMBOLS: dict[str, str] = {name: spec.symbol for name, spec in ROLES.items() if spec.symbol}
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
