"""Reads `+--+` mazes and micromouse text: lines of posts and `---` walls alternate with lines of `|` and marks."""

import math
import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np

from leveleditor.formats.base import Cell, Source
from leveleditor.formats.grids.cells import marked_ends
from leveleditor.formats.grids.lines import Line
from leveleditor.formats.grids.plan import Plan, plan_of_edges, require_size
from leveleditor.formats.grids.strokes import letters_of
from leveleditor.geometry.arrays import Bools
from leveleditor.mazes.grid import EdgeWalls

_POSTS = "O+"
_POST_LINE = re.compile(r"\s*+[o+][-o+.| \t]*+$", re.IGNORECASE)
# The distance between posts is measured on this many lines, and on ten times as many characters of each.
_PITCH_SAMPLE = 200


def has_posts(lines: list[Line]) -> bool:
    return any(re.search("[o+]-|-[o+]", line.text, re.I) for line in lines[:_PITCH_SAMPLE]) and "_" not in lines[0].text


def read(source: Source, lines: list[Line]) -> Plan:
    is_posts = np.array([bool(_POST_LINE.match(line.text)) or "--" in line.text for line in lines])
    if not is_posts[0]:
        raise source.error(
            lines[0].number, "this seems to be a maze of posts, which starts with a line such as +--+--+"
        )
    pitch = _pitch(source, [line for line, posts in zip(lines, is_posts, strict=True) if posts])
    # A line of posts belongs to the row of cells below it, whose north walls it holds.
    row_of = np.cumsum(is_posts) - 1
    columns = math.ceil((max(len(line.text) for line in lines) - 1) / pitch)
    rows = int(row_of[-1]) if is_posts[-1] else int(row_of[-1]) + 1
    if not rows:
        raise source.error(lines[0].number, "the maze ends after its first line; it was cut short")
    require_size(source, columns, rows)
    letters = letters_of(source, lines, columns * pitch + 1)
    bars, dashes, posts = (letters.among(wanted) for wanted in ("|", "-", _POSTS))
    misaligned = (bars | (posts & is_posts[:, None])) & (np.arange(letters.kinds.shape[1]) % pitch != 0)
    if misaligned.any():
        number, letter = letters.first(misaligned)
        raise source.error(number, f"{letter} is out of line with the posts, which are {pitch} apart; move it")
    _require_even_rows(source, lines, row_of, is_posts)

    def by_cell(flags: Bools, on_lines: Bools) -> Bools:
        inside = flags[on_lines, :-1].reshape(-1, columns, pitch)[:, :, 1:].any(axis=2)
        found = np.zeros((rows + 1, columns), bool)
        np.logical_or.at(found, row_of[on_lines], inside)
        return found

    edges = EdgeWalls(by_cell(dashes, is_posts), np.zeros((rows, columns + 1), bool))
    np.logical_or.at(edges.west, row_of[~is_posts], bars[~is_posts, ::pitch])
    known = bars | ((dashes | posts) & is_posts[:, None]) | letters.among(" .")
    start, finishes = marked_ends(source, letters, ~known)
    if not is_posts[-1]:
        source.warn(lines[-1].number, "the last line of posts is missing; see whether the file was cut short")
        edges.north[-1] = True

    def cell_at(x: int, y: int) -> Cell:
        return min(x // pitch, columns - 1), min(int(row_of[y]), rows - 1)

    plan = plan_of_edges(edges, start, finishes, cell_at)
    if plan.start:
        return plan
    return replace(plan, start=(0, rows - 1), guesses=["with no mark, a mouse starts at the bottom left"])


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
