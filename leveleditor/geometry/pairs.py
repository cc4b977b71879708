"""Finds the pairs that meet among two sets of world-aligned boxes, without trying every pair."""

from collections.abc import Iterator

import numpy as np

from leveleditor.geometry.arrays import Bools, Bounds, Floats, Ints, ascending

# Up to this many pairs, comparing all with all is quicker than splitting again.
_BLOCK = 30_000
# Up to here every pair is listed, however crowded its place.
_PAIRS_IN_FULL = 200_000
# Boxes sampled to tell whether a region is a pile.
_SAMPLE = 64
# Each box of a pile is given only this many of its pairs.
_PAIRS_IN_A_PILE = 3
# The search is given up past both.
MAX_PAIRS = 3_000_000
_MAX_PAIRS_PER_BOX = 8


def meeting_pairs(first: Bounds, second: Bounds) -> tuple[Ints, Ints]:
    """Rows i of `first` and j of `second`, for each pair of (n, 3) boxes that overlap or touch.

    Thousands of boxes piled in one place make more pairs than memory holds, so each of those gets only a few.
    """
    left, right, count = [np.zeros(0, np.int64)], [np.zeros(0, np.int64)], 0
    for rows, columns in _blocks(np.vstack([first[0].T, first[1].T]), np.vstack([second[0].T, second[1].T])):
        left.append(rows)
        right.append(columns)
        count += len(rows)
        if count > max(MAX_PAIRS, _MAX_PAIRS_PER_BOX * (len(first[0]) + len(second[0]))):
            break
    return np.concatenate(left), np.concatenate(right)


def _blocks(first: Floats, second: Floats) -> Iterator[tuple[Ints, Ints]]:
    """Halves space until a region holds few enough boxes to compare all with all."""
    first, second = np.ascontiguousarray(first), np.ascontiguousarray(second)
    regions = [(np.arange(first.shape[1]), np.arange(second.shape[1]), np.full(3, -np.inf))]
    count = 0
    while regions:
        rows, columns, floor = regions.pop()
        if not len(rows) or not len(columns):
            continue
        a, b = first.take(rows, axis=1), second.take(columns, axis=1)
        is_large = len(rows) * len(columns) > _BLOCK
        if is_large and count > _PAIRS_IN_FULL and (pile := _pile(a, b)):
            in_a, in_b, i, j = pile
            i, j = _beginning_here(a, b, i, j, floor)
            regions += [(rows[~in_a], columns, floor), (rows[in_a], columns[~in_b], floor)]
        elif is_large and (cut := _best_cut(a, b)):
            axis, at = cut
            raised = floor.copy()
            raised[axis] = max(at, floor[axis])
            regions.append((rows[a[axis] < at], columns[b[axis] < at], floor))
            regions.append((rows[a[axis + 3] >= at], columns[b[axis + 3] >= at], raised))
            continue
        else:
            stride = max(1, 30 * _BLOCK // len(columns))
            i, j = np.divmod(np.flatnonzero(_meets(a[:, :stride], b)), len(columns))
            i, j = _beginning_here(a, b, i, j, floor)
            regions.append((rows[stride:], columns, floor))
        count += len(i)
        yield rows[i], columns[j]


def _pile(a: Floats, b: Floats) -> tuple[Bools, Bools, Ints, Ints] | None:
    """Which boxes of each set meet very many of the other, and a few pairs among those for each of them."""
    if min(a.shape[1], b.shape[1]) < _SAMPLE * 2:
        return None
    some_a, some_b = (np.arange(_SAMPLE) * each.shape[1] // _SAMPLE for each in (a, b))
    by_row, by_column = _meets(a, b[:, some_b]), _meets(b, a[:, some_a])
    in_a, in_b = by_row.sum(axis=1) >= _SAMPLE // 4, by_column.sum(axis=1) >= _SAMPLE // 4
    if not in_a.any() or not in_b.any():
        return None
    i, j = _first_few(by_row & in_a[:, None] & in_b[some_b])
    m, n = _first_few(by_column & in_b[:, None] & in_a[some_a])
    pairs = ascending(np.concatenate([i * b.shape[1] + some_b[j], some_a[n] * b.shape[1] + m]))
    return in_a, in_b, *np.divmod(pairs, b.shape[1])


def _first_few(meets: Bools) -> tuple[Ints, Ints]:
    rows, columns = np.nonzero(meets & (meets.cumsum(axis=1, dtype=np.int8) <= _PAIRS_IN_A_PILE))
    return rows, columns


def _best_cut(a: Floats, b: Floats) -> tuple[int, float] | None:
    sample = np.concatenate([a[:3, :: max(1, a.shape[1] // 32)], b[:3, :: max(1, b.shape[1] // 32)]], axis=1)
    middles, count = np.sort(sample, axis=1)[:, sample.shape[1] // 2].tolist(), np.count_nonzero
    work, axis, at = min(
        (count(a[axis] < at) * count(b[axis] < at) + count(a[axis + 3] >= at) * count(b[axis + 3] >= at), axis, at)
        for axis, at in enumerate(middles)
    )
    return (axis, at) if work < 0.9 * a.shape[1] * b.shape[1] else None


def _meets(a: Floats, b: Floats) -> Bools:
    meets = np.ones((a.shape[1], b.shape[1]), bool)
    for axis in range(3):
        meets &= a[axis, :, None] <= b[axis + 3]
        meets &= a[axis + 3, :, None] >= b[axis]
    return meets


def _beginning_here(a: Floats, b: Floats, i: Ints, j: Ints, floor: Floats) -> tuple[Ints, Ints]:
    """A pair that straddles a cut is seen on both sides; it belongs where its overlap begins."""
    here = np.all(np.maximum(a[:3].take(i, axis=1), b[:3].take(j, axis=1)) >= floor[:, None], axis=0)
    return i[here], j[here]


def components(count: int, first: np.ndarray, second: np.ndarray) -> Ints:
    """Labels each of `count` nodes with the lowest node of its connected component. The pairs are the edges."""
    labels = np.arange(count)
    while (labels[first] != labels[second]).any():
        np.minimum.at(labels, np.maximum(labels[first], labels[second]), np.minimum(labels[first], labels[second]))
        labels = roots(labels)
    return labels


def roots(parents: Ints) -> Ints:
    """Returns the root of each node in a union-find forest, where a root is its own parent."""
    while (parents[parents] != parents).any():
        parents = parents[parents]
    return parents
