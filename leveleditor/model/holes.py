"""Holes, and the boxes that are left when they are cut out of a rectangle or a box."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from math import prod
from typing import Annotated, NamedTuple, TypeVar

from leveleditor.model.errors import LevelError
from leveleditor.model.fields import COORDINATE, Limits, Record, about
from leveleditor.model.values import ZERO, Vec3

# In metres. Cuts that are nearer to each other than this are one cut, so that rounding leaves no sliver.
TOLERANCE = 1e-4
# These two keep cutting and meshing one object under a second.
MAX_HOLES = 1000
_MAX_CELLS = 250_000

# The first cell and the end cell along one axis.
Span = tuple[int, int]
T = TypeVar("T")


class Hole(Record, frozen=True, kw_only=True):
    """A box in an object's frame that is cut out of it, for the eye and the pawn alike."""

    size: Annotated[Vec3, about("Along the object's own X, Y and Z.", Limits(0))]
    offset: Annotated[Vec3, about("From the centre, along the object's axes.", COORDINATE)] = ZERO


class NothingLeft(LevelError):
    """Holes take the whole of their object."""


class Cells(NamedTuple):
    """The holes' sides divide a box into a grid of cells. `blocks` are the cells that are left, merged into boxes."""

    planes: tuple[list[float], ...]
    blocks: list[tuple[Span, Span, Span]]
    # The places in the list of the holes that cut nothing.
    stray: list[int]

    def corners(self) -> list[list[tuple[float, float]]]:
        """For each block and each axis, its least and its greatest coordinate."""
        return [[(at[a], at[b]) for at, (a, b) in zip(self.planes, block, strict=True)] for block in self.blocks]


@lru_cache(maxsize=4096)
def cells_of(size: tuple[float, ...], holes: tuple[Hole, ...], centre: Vec3 = ZERO) -> Cells:
    """A size of two numbers is a rectangle's. Raises `LevelError` if the holes are too many, or leave nothing."""
    if len(holes) > MAX_HOLES:
        raise LevelError(f"holes must be at most {MAX_HOLES:,}, not {len(holes):,}; split the object")
    whole, cuts = _extent((*size, 0.0)[:3], centre), [_extent(hole.size, hole.offset) for hole in holes]
    planes = tuple(_planes(*whole[axis], (end for cut in cuts for end in cut[axis])) for axis in range(3))
    counts = [len(each) - 1 for each in planes]
    if prod(counts) > _MAX_CELLS:
        raise LevelError("holes are too many and too uneven for one object; line them up, or split the object")
    # For each X and Z, a bit for each cell along Y.
    columns, stray = [[(1 << counts[1]) - 1] * counts[2] for _ in range(counts[0])], []
    for place, cut in enumerate(cuts):
        across, up, deep = map(_covered, planes, cut)
        if not (across and up and deep):
            stray.append(place)
        for x, z in product(across, deep) if up else ():
            columns[x][z] &= ~((1 << up.stop) - (1 << up.start))
    slabs = ([(y, z) for z, y in _merged(map(_runs, slab))] for slab in columns)
    if not (blocks := sorted((x, y, z) for x, (y, z) in _merged(slabs))):
        raise NothingLeft("holes leave nothing of the object; make them smaller, or remove the object")
    return Cells(planes, blocks, stray)


def _extent(size: Sequence[float], centre: Vec3) -> list[tuple[float, float]]:
    return [(middle - side / 2, middle + side / 2) for middle, side in zip(centre, size, strict=True)]


def _planes(low: float, high: float, cuts: Iterable[float]) -> list[float]:
    planes = [low]
    for cut in sorted(cuts):
        if planes[-1] + TOLERANCE < cut < high - TOLERANCE:
            planes.append(cut)
    return [*planes, high]


def _covered(planes: list[float], cut: tuple[float, float]) -> range:
    """The cells that a hole covers along one axis. A sheet's one cell is covered by any hole that touches it."""
    if planes[-1] - planes[0] <= 2 * TOLERANCE:
        return range(cut[0] - TOLERANCE <= planes[0] <= cut[1] + TOLERANCE)
    return range(*(min(bisect_left(planes, end - TOLERANCE), len(planes) - 1) for end in cut))


def _runs(bits: int) -> list[Span]:
    return [run.span() for run in re.finditer("1+", f"{bits:b}"[::-1])]


def _merged(layers: Iterable[Sequence[T]]) -> Iterator[tuple[Span, T]]:
    """Each item, with the span of successive layers that have it."""
    began: dict[T, int] = {}
    for place, layer in enumerate([*layers, ()]):
        going_on = {item: began.pop(item, place) for item in layer}
        yield from (((first, place), item) for item, first in began.items())
        began = going_on
