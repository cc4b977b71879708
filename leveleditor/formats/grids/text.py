"""What the readers of text mazes share: numbered lines, their characters as an array, and common warnings."""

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
_MAX_LINES = 8 * MAX_GRID_SIDE
# Web pages and word processors put in other spaces and dashes; DOS ends a file with Ctrl+Z.
_REPLACEMENTS = str.maketrans("\u00a0\u3000\u2013\u2212", "  --", "\ufeff\u200b\x1a\f")


class Line(NamedTuple):
    number: int
    text: str


def lines_of(source: Source) -> list[Line]:
    """Returns every line that is not empty."""
    if len(source.data) > MAX_GRID_TEXT_BYTES:
        raise source.error(None, too_large("this maze", MAX_GRID_TEXT_BYTES))
    text = source.text
    if text.count("\n") > _MAX_LINES:
        raise source.error(None, f"this maze has more than {_MAX_LINES:,} lines, the most that leveleditor reads")
    source.refuse_conflicts()
    text = text.translate(_REPLACEMENTS)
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
        source.warn(skipped[0].number, f"this line is not part of the maze, and was skipped{others}")
    return lines[first:last]


def aligned(lines: Sequence[Line]) -> list[Line]:
    """Expands tabs, and removes the indent and the trailing spaces that all lines share."""
    # A tab's width is the one that makes the lines most alike in length.
    tab_width = min(_TAB_WIDTHS, key=lambda width: len({len(line.text.rstrip().expandtabs(width)) for line in lines}))
    texts = [line.text.expandtabs(tab_width) for line in lines]
    indent = min(len(text) - len(text.lstrip(" ")) for text in texts if text.strip())
    width = max(len(text.rstrip()) for text in texts)
    return [Line(line.number, text[indent:width]) for line, text in zip(lines, texts, strict=True)]


def letters_of(lines: Sequence[Line], width: int, padding: str) -> Letters:
    """Returns the lines' code points, with ASCII letters in upper case."""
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
    """Returns the line number of the first flagged character, and a description of it."""
    row, column = divmod(int(np.argmax(flags)), flags.shape[1])
    return lines[row].number, f"{lines[row].text[column : column + 1]!r} in column {column + 1}"


def warn_of_unknown(source: Source, unknown: Bools, lines: Sequence[Line], legend: str) -> None:
    if count := np.count_nonzero(unknown):
        number, letter = first_flagged(unknown, lines)
        others = f", like {count - 1:,} more" if count > 1 else ""
        source.warn(number, f"{letter} has no meaning and was read as floor{others}; {legend}")


def first_start(source: Source, starts: Bools, lines: Sequence[Line]) -> tuple[int, int] | None:
    """Returns the column and the row of the first start marker, and warns if there is a second."""
    places = np.argwhere(starts)
    if len(places) > 1:
        source.warn(lines[places[1, 0]].number, "this is a second start, and the first is used; remove one")
    return (int(places[0, 1]), int(places[0, 0])) if len(places) else None
