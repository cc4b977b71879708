"""Reads mazes that are drawn with box-drawing characters, or with `_` and `|`."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from leveleditor.formats.base import Cell, Source
from leveleditor.formats.grids.cells import Cells, marked_ends
from leveleditor.formats.grids.lines import Line
from leveleditor.formats.grids.plan import Plan, plan_of_edges, require_size
from leveleditor.formats.limits import MAX_GRID_TEXT_BYTES
from leveleditor.geometry.arrays import Bools, Ints
from leveleditor.mazes.grid import EdgeWalls

# The pitch is the width of a cell, in characters.
_MAX_PITCH = 12
# A pitch must fit this share of the upright lines. The few that it does not fit can then be reported as mistakes.
_MIN_ALIGNED_SHARE = 0.93
_PLAIN_ARMS = {"|": "VERTICAL", "-": "HORIZONTAL", "_": "HORIZONTAL"}


def letters_of(source: Source, lines: Sequence[Line], width: int) -> Cells:
    if len(lines) * width > 2 * MAX_GRID_TEXT_BYTES:
        raise source.error(None, "the lines of this maze differ too much in length; fix the longest")
    return Cells.of_letters(lines, width, " ")


def read(source: Source, lines: Sequence[Line]) -> Plan:
    letters = letters_of(source, lines, max(len(line.text) for line in lines))
    left, right = (_arms(letters, side, "HORIZONTAL") for side in ("LEFT", "RIGHT"))
    up, down = (_arms(letters, side, "VERTICAL") for side in ("UP", "DOWN"))
    across, upright = left | right, up | down
    if not upright[:, 1:].any() or not across[1:].any():
        raise source.error(lines[0].number, "this seems to be a maze of lines, but it lacks an outer wall; draw one")
    width, height = _pitch(upright.sum(axis=0)), int(np.gcd.reduce(np.flatnonzero(across.any(axis=1))))
    if (misaligned := upright & (np.arange(upright.shape[1]) % width != 0)).any():
        number, letter = letters.first(misaligned)
        raise source.error(number, f"{letter} is out of line with the walls, which are {width} apart; move it")
    columns, rows = int(np.flatnonzero(upright.any(axis=0))[-1]) // width, (len(lines) - 1) // height
    require_size(source, columns, rows)
    x, y = np.arange(columns + 1) * width, np.arange(rows + 1) * height
    # An underscore lies at the foot of its line, so the bars of that line belong to the row above it.
    is_underlined = letters.counts["_"] > 0
    between = [across[y][:, x[:-1] + step] for step in range(1, width)]
    north = np.any(between, axis=0) if between else right[y][:, x[:-1]] & left[y][:, x[1:]]
    west = upright[y[:-1] + 1][:, x] if is_underlined or height > 1 else down[y[:-1]][:, x] & up[y[1:]][:, x]
    start, finishes = marked_ends(source, letters, ~(across | upright | letters.among(" .:+")))

    def cell_at(x: int, y: int) -> Cell:
        return min(x // width, columns - 1), min(max(y - is_underlined, 0) // height, rows - 1)

    plan = plan_of_edges(EdgeWalls(north, west), start, finishes, cell_at)
    return replace(plan, guesses=[f"a cell is {width} by {height} characters"])


def _arms(letters: Cells, *words: str) -> Bools:
    """Marks the characters with a line in one of these directions, as their Unicode names tell."""

    def has_arm(letter: str) -> bool:
        name = unicodedata.name(letter, "") if "\u2500" <= letter <= "\u257f" else _PLAIN_ARMS.get(letter, "")
        return not set(name.split()).isdisjoint(words)

    return letters.among(filter(has_arm, letters.names))


def _pitch(counts: Ints) -> int:
    """Returns the widest spacing that nearly all upright lines keep to."""
    fitting = (each for each in range(_MAX_PITCH, 0, -1) if counts[::each].sum() >= _MIN_ALIGNED_SHARE * counts.sum())
    return next(each for each in fitting if counts[each::each].any())
