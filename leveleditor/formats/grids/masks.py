"""Operations on two-dimensional masks, of cells or of pixels, that the grid readers share.

An array is indexed by [row, col], but a `Cell` is (col, row).
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from leveleditor.formats.base import Cell
from leveleditor.geometry.arrays import Bools, Ints
from leveleditor.geometry.pairs import components

# The rows and the columns of a rectangle.
Box = tuple[slice, slice]


def first_max(values: NDArray[Any]) -> Cell:
    """Returns the first cell in reading order that has the greatest value."""
    row, col = divmod(int(np.argmax(values)), values.shape[1])
    return col, row


def beside(flags: Bools) -> Bools:
    """Marks the cells that share a side with a flagged one."""
    padded = np.pad(flags, 1)
    return padded[:-2, 1:-1] | padded[2:, 1:-1] | padded[1:-1, :-2] | padded[1:-1, 2:]


def bounds_of(flags: Bools, fraction: float = 0) -> Box:
    """Returns the bounding box. It ignores rows and columns with at most this fraction of the fullest one's flags."""
    rows, columns = (np.flatnonzero(sums > fraction * sums.max()) for sums in (flags.sum(axis=1), flags.sum(axis=0)))
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)


def cells_of(flags: Bools) -> list[Cell]:
    """Returns the flagged cells in reading order."""
    rows, columns = np.nonzero(flags)
    return list(zip(columns.tolist(), rows.tolist(), strict=True))


def openings(solid: Bools) -> list[Cell]:
    """Returns the middle of each gap in the border, in reading order."""
    rows, columns = solid.shape
    ring = [(col, 0) for col in range(columns)] + [(columns - 1, row) for row in range(rows)]
    ring += [(col, rows - 1) for col in reversed(range(columns))] + [(0, row) for row in reversed(range(rows))]
    gaps: list[list[Cell]] = [[]]
    for col, row in dict.fromkeys(ring):
        if solid[row, col]:
            gaps.append([])
        else:
            gaps[-1].append((col, row))
    if len(gaps) > 1 and min(rows, columns) > 1:
        gaps[0] = gaps.pop() + gaps[0]  # The first and the last gap meet at the top left corner.
    return sorted((gap[len(gap) // 2] for gap in gaps if gap), key=lambda cell: cell[::-1])


def border_of(values: NDArray[Any]) -> NDArray[Any]:
    """Returns the four sides in one array, so each corner comes twice."""
    return np.concatenate([values[0], values[-1], values[:, 0], values[:, -1]])


def component_sizes(flags: Bools) -> Ints:
    """Returns the size of each 4-connected component of the flagged cells."""
    # Runs along the rows are joined, since there are far fewer of them than cells.
    begins = flags & ~np.pad(flags, ((0, 0), (1, 0)))[:, :-1]
    runs = np.cumsum(begins).reshape(flags.shape) - 1
    meet = flags[1:] & flags[:-1] & (begins[1:] | begins[:-1])
    sizes = np.bincount(components(int(begins.sum()), runs[1:][meet], runs[:-1][meet])[runs[flags]])
    return sizes[sizes > 0]
