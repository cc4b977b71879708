"""Finds the pairs that meet among two sets of world-aligned boxes, without trying every pair."""

from collections.abc import Iterator

import numpy as np

from leveleditor.geometry.arrays import Bools, Floats, Ints

Bounds = tuple[Floats, Floats]

_BLOCK = 30_000
# Thousands of objects piled in one place make more pairs than memory holds.
MOST_PAIRS = 3_000_000


def lies_flat(low: Floats, high: Floats) -> Bools:
    """Which (n, 3) bounds are those of a floor or a slab."""
    size = high - low
    return 2 * size[:, 1] < np.minimum(size[:, 0], size[:, 2])


def meeting_pairs(first: Bounds, second: Bounds) -> tuple[Ints, Ints]:
    """Rows i of `first` and j of `second`, for each pair of (n, 3) boxes that overlap or touch; at most MOST_PAIRS."""
    left, right, count = [np.zeros(0, np.int64)], [np.zeros(0, np.int64)], 0
    for rows, columns in _blocks(np.vstack([first[0].T, first[1].T]), np.vstack([second[0].T, second[1].T])):
        left.append(rows)
        right.append(columns)
        count += len(rows)
        if count > MOST_PAIRS:
            break
    return np.concatenate(left), np.concatenate(right)


def _blocks(first: Floats, second: Floats) -> Iterator[tuple[Ints, Ints]]:
    """Halves space until a region holds few enough boxes to compare all with all."""
    regions = [(np.arange(first.shape[1]), np.arange(second.shape[1]), np.full(3, -np.inf))]
    while regions:
        rows, columns, floor = regions.pop()
        if not len(rows) or not len(columns):
            continue
        a, b = first[:, rows], second[:, columns]
        cut = _best_cut(a, b) if len(rows) * len(columns) > _BLOCK else None
        if cut is None:
            stride = max(1, 30 * _BLOCK // len(columns))
            for begin in range(0, len(rows), stride):
                i, j = _compare(a[:, begin : begin + stride], b, floor)
                yield rows[begin + i], columns[j]
            continue
        axis, at = cut
        raised = floor.copy()
        raised[axis] = max(at, floor[axis])
        regions.append((rows[a[axis] < at], columns[b[axis] < at], floor))
        regions.append((rows[a[axis + 3] >= at], columns[b[axis + 3] >= at], raised))


def _best_cut(a: Floats, b: Floats) -> tuple[int, float] | None:
    sample = np.hstack([a[:3, :: max(1, a.shape[1] // 32)], b[:3, :: max(1, b.shape[1] // 32)]])
    at = np.sort(sample, axis=1)[:, sample.shape[1] // 2, None]
    work = (a[:3] < at).sum(1) * (b[:3] < at).sum(1) + (a[3:] >= at).sum(1) * (b[3:] >= at).sum(1)
    axis = int(np.argmin(work))
    return (axis, float(at[axis, 0])) if work[axis] < 0.9 * a.shape[1] * b.shape[1] else None


def _compare(a: Floats, b: Floats, floor: Floats) -> tuple[Ints, Ints]:
    meets = np.ones((a.shape[1], b.shape[1]), bool)
    for axis in range(3):
        meets &= a[axis, :, None] <= b[axis + 3]
        meets &= a[axis + 3, :, None] >= b[axis]
    i, j = np.nonzero(meets)
    # A pair that straddles a cut is seen on both sides; it belongs where its overlap begins.
    here = np.all(np.maximum(a[:3, i], b[:3, j]) >= floor[:, None], axis=0)
    return i[here], j[here]
