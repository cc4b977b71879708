"""What the text grids share: lines with their numbers, letters as an array, and the marks in them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from leveleditor.formats.base import Source
from leveleditor.formats.limits import MAX_GRID_SIDE, MAX_GRID_TEXT_BYTES, too_large
from leveleditor.geometry.arrays import Bools

Letters = NDArray[np.uint32]

_TAB_WIDTHS = (8, 4, 2)
# A row of cells may take several lines, each perhaps with a blank one after it.
_MOST_LINES = 8 * MAX_GRID_SIDE
# Web pages and word processors put in other spaces and dashes; DOS ends a file with Ctrl+Z.
_PLAIN = {"\u00a0": " ", "\u3000": " ", "\u2013": "-", "\u2212": "-", "\ufeff": "", "\u200b": "", "\x1a": "", "\f": ""}


class Line(NamedTuple):
    number: int
    text: str


def lines_of(source: Source) -> list[Line]:
    """Every line that is not empty."""
    if len(source.data) > MAX_GRID_TEXT_BYTES:
        raise source.error(None, too_large("this maze", MAX_GRID_TEXT_BYTES))
    text = source.text
    if text.count("\n") > _MOST_LINES:
        raise source.error(None, f"this maze has more than {_MOST_LINES:,} lines, the most that leveleditor reads")
    source.refuse_conflicts()
    for odd, plain in _PLAIN.items():
        text = text.replace(odd, plain)
    if not text.strip():
        raise source.error(1, "the file is empty")
    return [Line(number, line) for number, line in enumerate(text.split("\n"), 1) if line]


def without_captions(source: Source, lines: list[Line], is_row: Callable[[str], bool]) -> list[Line]:
    """Leaves out the titles and notes above and below the drawing."""
    first = next((index for index, line in enumerate(lines) if is_row(line.text)), len(lines))
    last = next((index for index in range(len(lines), first, -1) if is_row(lines[index - 1].text)), first)
    skipped = [line for line in lines[:first] + lines[last:] if line.text.strip() and not line.text.startswith("```")]
    if skipped:
        others = f", with {len(skipped) - 1} more" if len(skipped) > 1 else ""
        source.warn(skipped[0].number, f"this line is no part of the maze, and was skipped{others}")
    return lines[first:last]


def aligned(lines: Sequence[Line]) -> list[Line]:
    """With spaces for tabs, and without the indent and the trailing blanks that all lines share."""
    # A tab's width is the one that makes the lines most alike in length.
    tab_width = min(_TAB_WIDTHS, key=lambda width: len({len(line.text.rstrip().expandtabs(width)) for line in lines}))
    texts = [line.text.expandtabs(tab_width) for line in lines]
    indent = min(len(text) - len(text.lstrip(" ")) for text in texts if text.strip())
    width = max(len(text.rstrip()) for text in texts)
    return [Line(line.number, text[indent:width]) for line, text in zip(lines, texts, strict=True)]


def letters_of(lines: Sequence[Line], width: int, padding: str) -> Letters:
    """The lines' code points, in capitals."""
    text = "".join(line.text.ljust(width, padding) for line in lines)
    letters = np.frombuffer(text.encode("utf-32-le"), np.uint32).reshape(len(lines), width).copy()
    letters[(letters >= ord("a")) & (letters <= ord("z"))] -= ord("a") - ord("A")
    return letters


def among(letters: Letters, wanted: str) -> Bools:
    found = np.zeros(letters.shape, bool)
    for letter in wanted:
        found |= letters == ord(letter)
    return found


def first_flagged(flags: Bools, lines: Sequence[Line]) -> tuple[int, str]:
    """The number of the first line with a flag, and words for the letter there."""
    row, column = divmod(int(np.argmax(flags)), flags.shape[1])
    return lines[row].number, f"{lines[row].text[column : column + 1]!r} in column {column + 1}"


def warn_of_strangers(source: Source, strange: Bools, lines: Sequence[Line], meanings: str) -> None:
    if count := np.count_nonzero(strange):
        number, letter = first_flagged(strange, lines)
        others = f", like {count - 1:,} more" if count > 1 else ""
        source.warn(number, f"{letter} has no meaning and was read as floor{others}; {meanings}")


def only_start(source: Source, starts: Bools, lines: Sequence[Line]) -> tuple[int, int] | None:
    """The column and the row of the first start's letter."""
    places = np.argwhere(starts)
    if len(places) > 1:
        source.warn(lines[places[1, 0]].number, "this is a second start, and the first is used; remove one")
    return (int(places[0, 1]), int(places[0, 0])) if len(places) else None
