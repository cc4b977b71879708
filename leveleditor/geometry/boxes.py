"""Rounded boxes, of which every collision volume is made: a frame, three half-extents and a radius.

Only points and segments are rounded (balls and capsules), and a capsule lies along its own Y axis.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from leveleditor.geometry.arrays import AXES, Bools, Floats, Ints, dot, matmul, norm
from leveleditor.model.settings import Pawn

CORNER_SIGNS = np.array(list(product((-1.0, 1.0), repeat=3)))
# Pairs of corners that differ along one axis, four for X, then for Y, then for Z.
BOX_EDGES = np.array([(corner, corner | bit) for bit in (4, 2, 1) for corner in range(8) if not corner & bit])


@dataclass(frozen=True)
class Volumes:
    """Rounded boxes as parallel arrays. `axes[i]` has the box's axes as columns; `owner[i]` indexes the objects."""

    centre: Floats
    axes: Floats
    half: Floats
    radius: Floats
    owner: Ints

    def __len__(self) -> int:
        return len(self.owner)

    def __getitem__(self, rows: Ints | Bools | slice) -> "Volumes":
        arrays: tuple[Any, ...] = self.centre, self.axes, self.half, self.radius, self.owner
        if isinstance(rows, slice) or rows.dtype != np.int64:
            return Volumes(*(array[rows] for array in arrays))
        return Volumes(*(array.take(rows, axis=0) for array in arrays))  # several times as quick

    def bounds(self) -> tuple[Floats, Floats]:
        """The least and greatest corner of each box's world-aligned bounding box."""
        reach = dot(np.abs(self.axes), self.half[:, None]) + self.radius[:, None]
        return self.centre - reach, self.centre + reach

    def owner_bounds(self) -> tuple[Floats, Floats]:
        """The same for each owner. Owners must be in order, as `volumes_of` gives them."""
        low, high = self.bounds()
        if not len(self):
            return low, high
        firsts = np.flatnonzero(np.diff(self.owner, prepend=-1))
        return np.minimum.reduceat(low, firsts), np.maximum.reduceat(high, firsts)

    def are_upright(self) -> Bools:
        """Marks the boxes that have sharp edges and one vertical axis, so that their tops are flat and level."""
        return (np.abs(self.axes[:, 1]).max(axis=1) > 1 - 1e-9) & (self.radius == 0)

    def corners(self) -> Floats:
        """(n, 8, 3): the corners of each box before rounding."""
        return self.to_world(CORNER_SIGNS * self.half[:, None])

    def to_world(self, points: Floats) -> Floats:
        """(n, k, 3) points, from each box's frame."""
        return matmul(points, self.axes.transpose(0, 2, 1)) + self.centre[:, None]

    def to_local(self, points: Floats) -> Floats:
        """(n, k, 3) or (k, 3) points, into each box's frame."""
        return matmul(points - self.centre[:, None], self.axes)

    def distances(self, points: Floats) -> Floats:
        """(n, k): how far each of (k, 3) points is outside each box."""
        return norm(np.maximum(np.abs(self.to_local(points)) - self.half[:, None], 0)) - self.radius[:, None]

    def moved(self, shift: Floats, turn: Floats = AXES) -> "Volumes":
        """Turned about the origin, then shifted."""
        return Volumes(self.centre @ turn.T + shift, turn @ self.axes, self.half, self.radius, self.owner)


def boxes(half: Floats, radius: Floats | float = 0.0, centre: Floats | None = None, axes: Floats = AXES) -> Volumes:
    """One rounded box a row of `half`, each its own owner."""
    count = len(half)
    return Volumes(
        np.zeros((count, 3)) if centre is None else np.broadcast_to(centre, (count, 3)),
        np.broadcast_to(axes, (count, 3, 3)),
        half,
        np.broadcast_to(radius, count),
        np.arange(count),
    )


def joined(parts: Sequence[Volumes], owners: Sequence[Ints]) -> Volumes:
    if not parts:
        return boxes(np.zeros((0, 3)))
    centre, axes, half, radius = (
        np.concatenate([getattr(part, name) for part in parts]) for name in ("centre", "axes", "half", "radius")
    )
    return Volumes(centre, axes, half, radius, np.concatenate(owners))


def capsule(pawn: Pawn, feet: Floats) -> Volumes:
    """The pawn's body at each of (n, 3) places."""
    half = np.tile([0, pawn.height / 2 - pawn.radius, 0], (len(feet), 1))
    return boxes(half, pawn.radius, feet + np.array([0, pawn.height / 2, 0]))
