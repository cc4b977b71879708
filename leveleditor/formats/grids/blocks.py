"""Block text: one letter a cell."""

import re

from leveleditor.formats.base import Source
from leveleditor.formats.grids import text
from leveleditor.formats.grids.format import WALL_LETTERS
from leveleditor.formats.grids.plan import Plan, cells_of, openings, require_size
from leveleditor.formats.grids.text import Line

_STARTS, _FINISHES, _FLOORS = "SP", "GEF", " ."
_KNOWN = WALL_LETTERS + _STARTS + _FINISHES + _FLOORS
_MEANINGS = "walls are # or *, floor is a space or a dot, the start S or P, and a finish G, E or F"
_STRANGER = re.compile(rf"[^\t,;{_KNOWN}]", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]{3}")
_SAMPLE = 1000
# Fewer may well be corridors between straight walls.
_FEWEST_SPACED_CELLS = 4


def read_plan(source: Source) -> Plan:
    lines = text.without_captions(source, text.lines_of(source), _is_row)
    if not any(wall in line.text for line in lines for wall in WALL_LETTERS):
        raise source.error(None, f"no maze was found in this file; in block text, {_MEANINGS}")
    lines = _separated_cells(lines) or _unspaced(source, _untabbed(source, lines))
    width = max(len(line.text) for line in lines)
    # A blank line is a row of floor only if it is as wide as the maze.
    lines = [line for line in lines if line.text.strip() or len(line.text) == width]
    require_size(source, width, len(lines))
    letters = text.letters_of(lines, width, "#")
    text.warn_of_strangers(source, ~text.among(letters, _KNOWN), lines, _MEANINGS)
    solid = text.among(letters, WALL_LETTERS)
    start = text.only_start(source, text.among(letters, _STARTS), lines)
    finishes = cells_of(text.among(letters, _FINISHES))
    if start is None and not finishes and len(gaps := openings(solid)) > 1:
        start, finishes = gaps[0], gaps[-1:]
    return Plan(solid, start=start, finishes=finishes)


def _is_row(line: str) -> bool:
    line = line.strip()[:_SAMPLE]
    strangers = len(_STRANGER.findall(line))
    has_words = any(_STRANGER.search(word) and len(set(word)) > 1 for word in _WORD.findall(line))
    return 2 * strangers < len(line) and not has_words and not (strangers and set(line).isdisjoint(WALL_LETTERS))


def _separated_cells(lines: list[Line]) -> list[Line] | None:
    """As a spreadsheet saves them."""
    lines = [line for line in lines if line.text.strip(" ")]
    for separator in "\t,;":
        two_together = re.compile(f"[^{separator}]{{2}}")
        if all(separator in line.text and not two_together.search(line.text.rstrip(" ")) for line in lines):
            empty_cell = re.compile(f"(?<![^{separator}])(?![^{separator}])")
            return [Line(number, empty_cell.sub(" ", row.rstrip(" "))[::2]) for number, row in lines]
    return None


def _untabbed(source: Source, lines: list[Line]) -> list[Line]:
    rows = text.aligned(lines)
    tabbed = next((line for line in lines if "\t" in line.text.strip()), None)
    if tabbed and len({len(row.text) for row in rows if row.text.strip()}) > 1:
        raise source.error(tabbed.number, "a tab could stand for any number of cells here; use spaces")
    return rows


def _unspaced(source: Source, lines: list[Line]) -> list[Line]:
    if len(lines[0].text) < 2 * _FEWEST_SPACED_CELLS - 1 or any(line.text[1::2].strip() for line in lines):
        return lines
    source.warn(lines[0].number, "every second column is blank, and was read as spacing between the cells")
    return [Line(line.number, line.text[::2]) for line in lines]
