"""Reads micromouse text, in which lines of posts and `---` walls alternate with lines of `|` walls and markers."""

import math
import re
from collections import Counter
from itertools import pairwise

import numpy as np

from leveleditor.formats.base import Source
from leveleditor.formats.grids import text
from leveleditor.formats.grids.plan import Plan, cells_of, require_size
from leveleditor.formats.grids.text import Line
from leveleditor.formats.limits import MAX_GRID_TEXT_BYTES
from leveleditor.geometry.arrays import Bools
from leveleditor.mazes.grid import EdgeWalls

_POSTS = "O+"
_POST_LINE = re.compile(r"\s*+[o+][-o+.| \t]*+$", re.IGNORECASE)
_DRAWN = re.compile(r"\s*+(\||[o+][- \t]++[o+])", re.IGNORECASE)
_LEGEND = "walls are --- and |, posts o or +, the start S, and a finish G"
# The distance between posts is measured on this many lines, and on ten times as many characters of each.
_PITCH_SAMPLE = 200


def read_plan(source: Source) -> Plan:
    lines = text.without_captions(source, text.lines_of(source), lambda line: bool(_DRAWN.match(line)))
    lines = [line for line in lines if line.text.strip()]
    if not lines or not _POST_LINE.match(lines[0].text):
        raise source.error(lines[0].number if lines else None, "a micromouse maze starts with a line such as o---o---o")
    return _plan(source, text.aligned(lines))


def _plan(source: Source, lines: list[Line]) -> Plan:
    is_posts = np.array([bool(_POST_LINE.match(line.text)) or "--" in line.text for line in lines])
    pitch = _pitch(source, [line for line, posts in zip(lines, is_posts, strict=True) if posts])
    # A line of posts belongs to the row of cells below it, whose north walls it holds.
    row_of = np.cumsum(is_posts) - 1
    columns = math.ceil((max(len(line.text) for line in lines) - 1) / pitch)
    rows = int(row_of[-1]) if is_posts[-1] else int(row_of[-1]) + 1
    if not rows:
        raise source.error(lines[0].number, "the maze ends after its first line; it was cut short")
    require_size(source, columns, rows)
    if len(lines) * columns * pitch > 2 * MAX_GRID_TEXT_BYTES:
        raise source.error(None, "the lines of this maze differ too much in length; fix the longest")
    letters = text.letters_of(lines, columns * pitch + 1, " ")
    bars, dashes, posts = (text.among(letters, wanted) for wanted in ("|", "-", _POSTS))
    misaligned = (bars | (posts & is_posts[:, None])) & (np.arange(letters.shape[1]) % pitch != 0)
    if misaligned.any():
        number, letter = text.first_flagged(misaligned, lines)
        raise source.error(number, f"{letter} is out of line with the posts, which are {pitch} apart; move it")
    _require_even_rows(source, lines, row_of, is_posts)

    def by_cell(flags: Bools, on_lines: Bools) -> Bools:
        inside = flags[on_lines, :-1].reshape(-1, columns, pitch)[:, :, 1:].any(axis=2)
        found = np.zeros((rows + 1, columns), bool)
        np.logical_or.at(found, row_of[on_lines], inside)
        return found

    edges = EdgeWalls(by_cell(dashes, is_posts), np.zeros((rows, columns + 1), bool))
    np.logical_or.at(edges.west, row_of[~is_posts], bars[~is_posts, ::pitch])
    marks = text.among(letters, "SG") & ~is_posts[:, None] & (np.arange(letters.shape[1]) % pitch != 0)
    known = marks | bars | ((dashes | posts) & is_posts[:, None]) | text.among(letters, " .")
    text.warn_of_unknown(source, ~known, lines, _LEGEND)
    if not is_posts[-1]:
        source.warn(lines[-1].number, "the last line of posts is missing; see whether the file was cut short")
    start = text.first_start(source, marks & text.among(letters, "S"), lines)
    return Plan(
        np.zeros((rows, columns), bool),
        edges,
        start=(start[0] // pitch, int(row_of[start[1]])) if start else (0, rows - 1),
        finishes=cells_of(by_cell(text.among(letters, "G"), ~is_posts)),
    )


def _pitch(source: Source, post_lines: list[Line]) -> int:
    """Returns the commonest distance from one post to the next, in characters."""
    gaps: Counter[int] = Counter()
    for line in post_lines[:_PITCH_SAMPLE]:
        posts = [match.start() for match in re.finditer("[oO+]", line.text[: 10 * _PITCH_SAMPLE])]
        gaps.update(second - first for first, second in pairwise(posts))
    pitch = max(sorted(gaps), key=gaps.__getitem__, default=0)
    if pitch < 2:
        raise source.error(post_lines[0].number, "the posts need room for walls between them, as in o---o---o")
    return pitch


def _require_even_rows(source: Source, lines: list[Line], row_of: np.ndarray, is_posts: Bools) -> None:
    """Rows of cells may be several lines high if all of them are. A row with no walls may be blank."""
    heights = np.bincount(row_of[~is_posts], minlength=row_of[-1])
    numbers = np.array([line.number for line in lines])[is_posts]
    usual = int(np.argmax(np.bincount(heights)[1:])) + 1 if heights.any() else 1
    for row in np.flatnonzero(heights != usual).tolist():
        if heights[row] > usual:
            raise source.error(numbers[row] + usual + 1, "a line of posts is missing before this one; add it")
        if row + 1 < len(numbers) and numbers[row + 1] - numbers[row] <= usual:
            raise source.error(numbers[row + 1], "a line of cells is missing before this one; add it")
