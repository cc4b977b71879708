"""Array types and the small helpers that every geometry module needs."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import chain, count

import numpy as np
from numpy.typing import ArrayLike, NDArray

from leveleditor.model.values import Vec3

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
# The least and the greatest corner of a world-aligned box, or of many.
Bounds = tuple[Floats, Floats]

AXES = np.eye(3)
AXES.flags.writeable = False
UP = AXES[1]
# Surfaces closer than this, in metres, only touch.
TOUCH = 1e-4


def vector(values: ArrayLike) -> Floats:
    return np.array(values, dtype=np.float64)


def as_vec3(values: Floats) -> Vec3:
    return float(values[0]), float(values[1]), float(values[2])


def stacked(rows: Sequence[Sequence[float]], width: int) -> Floats:
    """Tuples as an (n, width) array, several times faster than `np.array`."""
    return np.fromiter(chain.from_iterable(rows), np.float64, len(rows) * width).reshape(-1, width)


def distinct(values: Iterable[Hashable]) -> tuple[Ints, Ints]:
    """The row where each value first occurs, and for every row, the place of its value among those."""
    first_rows: dict[Hashable, int] = {}
    rows = np.fromiter(map(first_rows.setdefault, values, count()), np.int64)
    firsts = np.fromiter(first_rows.values(), np.int64)
    return firsts, np.searchsorted(firsts, rows)


def ascending(numbers: Ints) -> Ints:
    """Returns the distinct numbers in order. `np.unique` takes many times as long, and imports `numpy.ma`."""
    numbers = np.sort(numbers)
    return numbers[np.diff(numbers, prepend=numbers[:1] - 1) > 0]


def norm(vectors: Floats) -> Floats:
    return np.sqrt(dot(vectors, vectors))


def dot(a: Floats, b: Floats) -> Floats:
    """Along the last axis, summed in order. `@` and `einsum` round differently from one processor to the next."""
    total = a[..., 0] * b[..., 0]
    for axis in range(1, a.shape[-1]):
        total = total + a[..., axis] * b[..., axis]
    return total


def matmul(a: Floats, b: Floats) -> Floats:
    """`a @ b` for matrices, with the same bits on every machine."""
    return np.stack([dot(a, b[..., None, :, column]) for column in range(b.shape[-1])], axis=-1)


def unit(vectors: Floats) -> Floats:
    """Vectors scaled to length 1; a zero vector stays zero."""
    return vectors / np.maximum(norm(vectors), 1e-300)[..., None]


def separation(first: Bounds, second: Bounds) -> Floats:
    """Returns the gap between world-aligned boxes along each axis, which is 0 where they overlap."""
    return np.maximum(np.maximum(first[0] - second[1], second[0] - first[1]), 0)


def ranges(starts: Ints, counts: Ints) -> Ints:
    """The concatenation of range(start, start + count) for each start and count."""
    return np.arange(counts.sum()) + np.repeat(starts - (np.cumsum(counts) - counts), counts)


def true_runs(flags: Bools) -> Ints:
    """Each unbroken run of True in each line of a table, as a row of (line, start, end). The end is exclusive."""
    lines, places = np.nonzero(np.diff(np.pad(flags, ((0, 0), (1, 1)))))
    return np.column_stack([lines[::2], places[::2], places[1::2]])
