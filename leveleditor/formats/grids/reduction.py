"""Finds the cells of a picture that is drawn at several pixels a cell."""

from bisect import bisect, insort
from itertools import pairwise

import numpy as np

from leveleditor.formats.limits import MAX_GRID_SIDE
from leveleditor.geometry.arrays import Bools, Ints

_SAMPLED_LINES = 256
# Beside walls of one pixel, narrower passages are taken to be that many cells wide.
_NARROWEST_DRAWN_PASSAGE = 4
# One or two cells a side are as likely rooms, drawn at one pixel a cell.
_FEWEST_BANDS = 7
# The share of pixels that may differ from their cell: blurred corners, specks and arrows.
_MOST_STRAY = 0.06
_SMALLEST_DECORATED_CELL = 6


def reduced(dark: Bools, is_crisp: bool) -> Bools:
    """One flag a cell. Thin walls and wide passages each become one cell wide."""
    scale = int(np.gcd.reduce([*dark.shape, *(np.gcd.reduce(np.flatnonzero(_edges(each))) for each in (dark, dark.T))]))
    if scale > 1:
        dark, is_crisp = dark[::scale, ::scale], True
    columns, rows = _cuts(dark), _cuts(dark.T)
    if columns is None or rows is None or max(len(columns), len(rows)) <= _FEWEST_BANDS:
        return dark
    widths, heights = np.diff(columns), np.diff(rows)
    counts = np.array([np.add.reduceat(dark[top:end].sum(axis=0), columns[:-1]) for top, end in pairwise(rows)])
    areas = np.outer(heights, widths)
    stray = np.minimum(counts, areas - counts).sum() / dark.size
    must_be_exact = is_crisp and np.sqrt(areas.max()) < _SMALLEST_DECORATED_CELL
    return 2 * counts > areas if stray <= (0 if must_be_exact else _MOST_STRAY) else dark


def _edges(dark: Bools) -> Ints:
    """For each column, in how many rows it differs from the one before."""
    return np.pad(np.count_nonzero(dark[:, 1:] != dark[:, :-1], axis=0), (1, 0))


def _cuts(dark: Bools) -> Ints | None:
    """Where each column of cells begins, and the last ends; None if the picture shows no such columns."""
    wall, passage = _usual_run(dark), _usual_run(~dark)
    if not wall or not passage or (min(wall, passage) == 1 and max(wall, passage) < _NARROWEST_DRAWN_PASSAGE):
        return None
    edges = _clear_edges(_edges(dark), min(wall, passage))
    if edges is None:
        return None
    least = min(wall, passage)
    return _fitted(edges, wall, passage) if passage > wall + 1 else _fitted(edges, least, least)


def _usual_run(flags: Bools) -> int:
    """The commonest length of a run of flags along the rows; 0 if there is none."""
    sample = flags[:: max(1, len(flags) // _SAMPLED_LINES) | 1, : 8 * MAX_GRID_SIDE]
    steps = np.flatnonzero(np.diff(np.pad(sample, ((0, 0), (1, 1))).ravel()))
    return int(np.argmax(np.bincount(steps[1::2] - steps[::2], minlength=1)))


def _clear_edges(strengths: Ints, thinnest: int) -> list[int] | None:
    """The picture's sides and its strongest edges, without specks, or the echoes that blur leaves beside them."""
    candidates = np.flatnonzero(strengths >= 0.6 * thinnest)
    if len(candidates) > 4 * MAX_GRID_SIDE:
        return None
    edges = [0, len(strengths)]
    for at in candidates[np.argsort(-strengths[candidates], kind="stable")].tolist():
        after = bisect(edges, at)
        if min(at - edges[after - 1], edges[after] - at) >= max(0.6 * thinnest, min(thinnest, 2)):
            insort(edges, at)
    return edges


def _fitted(edges: list[int], wall: float, passage: float) -> Ints | None:
    """Cuts each band between two edges into walls and passages by turns, or gives None if one does not fit."""
    bands = np.diff(edges)
    # A picture resized by a fraction has widths between whole pixels.
    wall, passage = (
        float(near.mean()) if len(near := bands[np.abs(bands - usual) <= (usual > 1)]) else usual
        for usual in (wall, passage)
    )
    cuts = [0]
    for begin, end in pairwise(edges):
        first, second = (wall, passage) if len(cuts) % 2 else (passage, wall)
        counts = np.arange(1, 2 * (end - begin) / (wall + passage) + 3)
        ends = (counts + 1) // 2 * first + counts // 2 * second
        best = int(np.argmin(np.abs(ends - (end - begin))))
        if abs(ends[best] - (end - begin)) > max(0.25 * min(wall, passage), 1.0 if ends[best] > 1 else 0.0):
            return None
        cuts += np.rint(begin + ends[: best + 1] * (end - begin) / ends[best]).astype(int).tolist()
    return np.array(cuts) if np.all(np.diff(cuts) > 0) else None
