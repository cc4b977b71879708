"""Reads block text, which has one character for each cell."""

import csv
import re
from contextlib import suppress

from leveleditor.formats.base import Source
from leveleditor.formats.grids import text
from leveleditor.formats.grids.format import WALL_LETTERS
from leveleditor.formats.grids.plan import Plan, cells_of, openings, require_size
from leveleditor.formats.grids.text import Line

_STARTS, _FINISHES, _FLOORS = "SP", "GEF", " ."
_KNOWN = WALL_LETTERS + _STARTS + _FINISHES + _FLOORS
_LEGEND = "walls are # or *, floor is a space or a dot, the start S or P, and a finish G, E or F"
_UNKNOWN = re.compile(rf"[^\t,;{_KNOWN}]", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]{3}")
# This many characters are enough to tell a row from a caption.
_SAMPLE_LENGTH = 1000
# With fewer cells than this, blank columns may well be corridors between straight walls.
_MIN_SPACED_CELLS = 4


def read_plan(source: Source) -> Plan:
    lines = text.without_captions(source, text.lines_of(source), _is_row)
    if not any(wall in line.text for line in lines for wall in WALL_LETTERS):
        raise source.error(None, f"no maze was found in this file; in block text, {_LEGEND}")
    lines = _from_csv(lines) or _without_spacing(source, _without_tabs(source, lines))
    width = max(len(line.text) for line in lines)
    # A blank line is a row of floor only if it is as wide as the maze.
    lines = [line for line in lines if line.text.strip() or len(line.text) == width]
    require_size(source, width, len(lines))
    letters = text.letters_of(lines, width, "#")
    text.warn_of_unknown(source, ~text.among(letters, _KNOWN), lines, _LEGEND)
    solid = text.among(letters, WALL_LETTERS)
    start = text.first_start(source, text.among(letters, _STARTS), lines)
    finishes = cells_of(text.among(letters, _FINISHES))
    if start is None and not finishes and len(gaps := openings(solid)) > 1:
        start, finishes = gaps[0], gaps[-1:]
    return Plan(solid, start=start, finishes=finishes)


def _is_row(line: str) -> bool:
    line = line.strip()[:_SAMPLE_LENGTH]
    unknown = len(_UNKNOWN.findall(line))
    has_words = any(_UNKNOWN.search(word) and len(set(word)) > 1 for word in _WORD.findall(line))
    return 2 * unknown < len(line) and not has_words and not (unknown and set(line).isdisjoint(WALL_LETTERS))


def _from_csv(lines: list[Line]) -> list[Line] | None:
    """Joins cells that a spreadsheet has separated. Returns None unless every field is one character or empty."""
    lines = [line for line in lines if line.text.strip(" ")]
    for delimiter in "\t,;":
        rows = []
        # An overlong field raises csv.Error.
        with suppress(csv.Error):
            reader = csv.reader((line.text.rstrip(" ") for line in lines), delimiter=delimiter, quoting=csv.QUOTE_NONE)
            for line, cells in zip(lines, reader, strict=True):
                if len(cells) < 2 or max(map(len, cells)) > 1:
                    break
                rows.append(Line(line.number, "".join(cell or " " for cell in cells)))
            else:
                return rows
    return None


def _without_tabs(source: Source, lines: list[Line]) -> list[Line]:
    rows = text.aligned(lines)
    tabbed = next((line for line in lines if "\t" in line.text.strip()), None)
    if tabbed and len({len(row.text) for row in rows if row.text.strip()}) > 1:
        raise source.error(tabbed.number, "a tab could stand for any number of cells here; use spaces")
    return rows


def _without_spacing(source: Source, lines: list[Line]) -> list[Line]:
    if len(lines[0].text) < 2 * _MIN_SPACED_CELLS - 1 or any(line.text[1::2].strip() for line in lines):
        return lines
    source.warn(lines[0].number, "every second column is blank, and was read as spacing between the cells")
    return [Line(line.number, line.text[::2]) for line in lines]
