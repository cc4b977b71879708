"""Reads a text maze: the largest that the file holds, or the one that `--layer` names."""

import re
import string
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from leveleditor.formats.base import ReadOptions, Source
from leveleditor.formats.grids import posts, strokes
from leveleditor.formats.grids.cells import (
    FINISHES,
    HALF_BLOCKS,
    MISSING,
    STARTS,
    WALL_LETTERS,
    Cells,
    is_number,
    plan_of_cells,
)
from leveleditor.formats.grids.lines import Line, aligned, lines_of
from leveleditor.formats.grids.masks import border_of, bounds_of
from leveleditor.formats.grids.plan import WALLED_BORDER_SHARE, Plan, chosen_layer, require_size
from leveleditor.formats.grids.search import Candidate, find_mazes

# A map of cub3D names its textures, and its start is the way that the player faces.
_CUB_HEADER, _CUB_STARTS = re.compile(r"^\s*+(NO|SO|WE|EA) ", re.MULTILINE), "NSEW"
# With fewer cells than this, blank columns may well be corridors between straight walls.
_MIN_SPACED_CELLS = 4
# A header holds at most the size, the start and the finish.
_MAX_HEADER_LINES = 3
# A longer number is no cell, and Python refuses to convert a very long one.
_MAX_DIGITS = 11
_FIELD_ALIASES = {"true": "1", "false": "0", "": " "}
# A line of half blocks becomes two rows: the upper halves, which keep the marks, and the lower halves.
_HALVES = str.maketrans(HALF_BLOCKS, "\u2588 "), str.maketrans(HALF_BLOCKS + "SPGEF", " \u2588     ")
_NO_MAZE = "no maze was found in this file, which seems to be other text; a maze is rows of # or X, of numbers, or +--+"


def read_plan(source: Source, options: ReadOptions) -> Plan:
    if not (mazes := find_mazes(source)):
        raise source.error(None, _NO_MAZE)
    layers = [f"line {each.span.start}" for each in mazes]
    index = chosen_layer(source, options, layers, max(range(len(mazes)), key=lambda at: mazes[at].size), "mazes")
    plan, span = _plan(source, mazes[index], options), mazes[index].span
    outside = [line for line in lines_of(source) if line.number not in span and line.text.strip("` \t")]
    for line in outside:
        if line.number in (span.start - 1, span.stop):
            _warn_if_left_out(source, line, mazes[index], plan)
    guesses = [*plan.guesses, *[f"found on lines {span.start} to {span[-1]}"] * bool(outside)]
    return replace(plan, guesses=guesses, layers=layers, layer=layers[index], lines=span)


def _warn_if_left_out(source: Source, line: Line, found: Candidate, plan: Plan) -> None:
    """The line above or below a maze may be a row that shares its line with other text, or has a bad cell."""
    row, text = found.lines[len(found.lines) // 2].text, line.text.strip()
    signs = {sign for sign in row if not sign.isalpha() and sign != " "} | {*plan.walls, *"|+"}
    count, usual = (sum(map(each.count, signs)) for each in (text, row))
    excess = len(line.text.rstrip()) - len(found.lines[0].text.rstrip())
    is_as_wide = abs(excess) <= 1 and 3 * sum(map(text.count, (*plan.walls, *"|+"))) >= len(text)
    if is_as_wide or (excess >= -1 and count >= max(0.7 * usual, 4)):
        source.warn(
            line.number, "this line is not part of the maze, and was skipped; if it is a row, take out its words"
        )
    elif found.style == "drawing" and text in (*STARTS, *FINISHES):
        source.warn(line.number, f"{text!r} lies outside the maze, and was skipped; put it in a cell or in a gap")


def _plan(source: Source, found: Candidate, options: ReadOptions) -> Plan:
    is_cub = source.path.suffix.lower() == ".cub" or bool(_CUB_HEADER.search(source.head))
    starts = _CUB_STARTS if is_cub else STARTS
    if found.style == "fields":
        return plan_of_cells(source, _cells_of_fields(source, found), options, starts)
    if found.style == "drawing" and not options.wall:
        lines = aligned([line for line in found.lines if line.text.strip()])
        return (posts if posts.has_posts(lines) else strokes).read(source, lines)
    cells = _cells_of_letters(source, found.lines if is_cub else _without_header(found.lines))
    return plan_of_cells(source, cells, options, starts)


def _without_header(lines: Sequence[Line]) -> Sequence[Line]:
    """A grid of digits often comes after its size, and before or after the places of its ends."""
    usual = sorted(len(line.text) for line in lines)[len(lines) // 2]
    is_short = [line.text.replace(" ", "").isdecimal() and len(line.text) < usual - 1 for line in lines]
    is_footer = [short and len(line.text.split()) > 1 for short, line in zip(is_short, lines, strict=True)]
    return lines[_header_length(is_short) : len(lines) - _header_length(is_footer[::-1])]


def _header_length(flags: list[bool]) -> int:
    """Counts the leading flags, or returns 0 if they are too many for a header."""
    return flags.index(False) if False in flags[: _MAX_HEADER_LINES + 1] else 0


def _cells_of_letters(source: Source, lines: Sequence[Line]) -> Cells:
    rows = aligned(lines)
    tabbed = next((line for line in lines if "\t" in line.text.strip()), None)
    if tabbed and len({len(row.text) for row in rows if row.text.strip()}) > 1:
        raise source.error(tabbed.number, "a tab could stand for any number of cells here; use spaces")
    if len(rows[0].text) >= 2 * _MIN_SPACED_CELLS - 1 and not any(row.text[1::2].strip() for row in rows):
        if any(letter in rows[0].text for letter in WALL_LETTERS):
            source.warn(rows[0].number, "every second column is blank, and was read as spacing between the cells")
        rows = [Line(row.number, row.text[::2]) for row in rows]
    width = max(len(row.text) for row in rows)
    if any(half in row.text for row in rows for half in HALF_BLOCKS):
        rows = [Line(row.number, row.text.ljust(width).translate(half)) for row in rows for half in _HALVES]
        rows = [row for row in rows if row.text.strip()]
    # A blank line is a row of floor only if it is as wide as the maze.
    rows = [row for row in rows if row.text.strip() or len(row.text) == width]
    require_size(source, width, len(rows))
    return Cells.of_letters(rows, width)


def _cells_of_fields(source: Source, found: Candidate) -> Cells:
    rows, numbers = list(found.rows), [line.number for line in found.lines]
    # The grid's size may come first, and then the places of its ends.
    header = _header_length([len(row) < len(rows[-1]) // 2 for row in rows]) * (len(rows) > 2)
    rows, numbers = rows[header:], numbers[header:]
    if sum(not row[-1] for row in rows) >= len(rows) - 1 and is_number(rows[0][0]):  # Each row ends in a comma.
        rows = [row if row[-1] else row[:-1] for row in rows]
    if _are_labels([cell for cell in rows[0] if cell]):  # A table may number its columns and its rows.
        rows, numbers = rows[1:] or rows, numbers[1:] or numbers
    if _are_labels([row[0] for row in rows if row]):
        rows = [row[1:] for row in rows]
    require_size(source, width := max(map(len, rows)), len(rows))
    index = {MISSING: 0}
    kinds = np.zeros((len(rows), width), np.int64)
    for at, row in enumerate(rows):
        kinds[at, : len(row)] = [index.setdefault(cell or " ", len(index)) for cell in row]
    # One number may be spelt in several ways, such as 1 and 1.0.
    spelt = [name and _name_of(name) for name in index]
    names = {name: kind for kind, name in enumerate(dict.fromkeys(spelt))}
    cells = Cells(np.array([names[name] for name in spelt])[kinds], list(names), numbers)
    if is_number(cells.counts.most_common(1)[0][0]):
        _require_a_grid(source, cells, [len(row) for row in rows])
    elif long := next((name for name in names if len(name) > 1), None):
        raise source.error(cells.first(cells.among([long]))[0], f"this seems to be a table, but {long!r} is no cell")
    return _without_blank_margin(cells)


def _name_of(field: str) -> str:
    if re.fullmatch("0x[0-9a-fA-F]{1,8}", field):
        return str(int(field, 16))
    name = _FIELD_ALIASES.get(field.lower(), re.sub(r"(?<=\d)[.eE].*", "", field))
    return str(int(name)) if is_number(name) and len(name) <= _MAX_DIGITS else name


def _without_blank_margin(cells: Cells) -> Cells:
    """A spreadsheet saves the empty rows and columns round an outer wall too."""
    is_filled = ~cells.among([" ", MISSING])
    if not is_filled.any():
        return cells
    down, across = bounds_of(is_filled)
    inside, kinds = is_filled[down, across], cells.kinds[down, across]
    is_walled = border_of(inside).mean() > WALLED_BORDER_SHARE and min(inside.shape) > 2 and np.ptp(kinds) > 0
    return Cells(kinds, cells.names, cells.lines[down]) if is_walled else cells


def _are_labels(cells: Sequence[str]) -> bool:
    """Tells whether the cells count up from 0, 1 or A, as the headings of a table do."""
    counts = [[str(at + first) for at in range(len(cells))] for first in (0, 1)]
    return len(cells) > 3 and cells in (*counts, [*string.ascii_uppercase[: len(cells)]])


def _require_a_grid(source: Source, cells: Cells, widths: list[int]) -> None:
    usual = Counter(widths).most_common(1)[0][0]
    for row, width in enumerate(widths):
        if width != usual:
            message = f"this seems to be a grid of numbers, but this row has {width:,} and most have {usual:,}; fix it"
            raise source.error(cells.line_of(row), message)
    # Tiled exports an empty cell as -1, and the walls may be of many tiles.
    if max(2 * sum(count for _, count in cells.counts.most_common(2)), 4 * cells.counts["-1"]) < cells.kinds.size:
        message = f"this seems to be a table of {len(cells.counts):,} different numbers; a maze is mostly of two"
        raise source.error(cells.line_of(0), message)
