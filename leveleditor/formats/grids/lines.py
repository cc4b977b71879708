"""The numbered lines of a text maze."""

from collections.abc import Sequence
from typing import NamedTuple

from leveleditor.formats.base import Source
from leveleditor.formats.limits import MAX_GRID_SIDE, MAX_GRID_TEXT_BYTES, too_large

_TAB_WIDTHS = (8, 4, 2)
# A row of cells may take several lines, each perhaps with a blank one after it.
MAX_LINES = 8 * MAX_GRID_SIDE
# Web pages and word processors put in other spaces and dashes; DOS ends a file with Ctrl+Z.
_REPLACEMENTS = str.maketrans("\u00a0\u3000\u2013\u2014\u2212", "  ---", "\ufeff\u200b\ufe0f\x1a\f")


class Line(NamedTuple):
    number: int
    text: str


def text_of(source: Source) -> str:
    if len(source.data) > MAX_GRID_TEXT_BYTES:
        raise source.error(None, too_large("this maze", MAX_GRID_TEXT_BYTES))
    source.refuse_conflicts()
    if not (text := source.text.translate(_REPLACEMENTS)).strip():
        raise source.error(1, "the file is empty")
    return text


def lines_of(source: Source) -> list[Line]:
    """Returns every line that is not empty."""
    if (text := text_of(source)).count("\n") > MAX_LINES:
        raise source.error(None, f"this maze has more than {MAX_LINES:,} lines, the most that leveleditor reads")
    return [Line(number, line) for number, line in enumerate(text.split("\n"), 1) if line]


def aligned(lines: Sequence[Line]) -> list[Line]:
    """Expands tabs, and removes the indent and the trailing spaces that all lines share."""
    # A tab's width is the one that makes the lines most alike in length.
    tab_width = min(_TAB_WIDTHS, key=lambda width: len({len(line.text.rstrip().expandtabs(width)) for line in lines}))
    texts = [line.text.expandtabs(tab_width) for line in lines]
    indent = min(len(text) - len(text.lstrip(" ")) for text in texts if text.strip())
    width = max(len(text.rstrip()) for text in texts)
    return [Line(line.number, text[indent:width]) for line, text in zip(lines, texts, strict=True)]
