"""Collision volumes. Every shape is a set of rounded boxes: a frame, three half-extents and a radius.

Only points and segments are rounded (balls and capsules), and a capsule lies along its own Y axis.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from operator import attrgetter, call
from typing import Any

import numpy as np

from leveleditor.geometry import curves, rotation
from leveleditor.geometry.arrays import (
    AXES,
    TOUCH,
    Bools,
    Floats,
    Ints,
    distinct,
    dot,
    matmul,
    norm,
    ranges,
    stacked,
    unit,
)
from leveleditor.geometry.portable import sin_cos
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import (
    Box,
    Cylinder,
    LevelObject,
    Marker,
    Rectangle,
    Sphere,
    Sprite,
    Torus,
    TorusKnot,
    dimension_fields,
)

CORNER_SIGNS = np.array(list(product((-1.0, 1.0), repeat=3)))
# Pairs of corners that differ along one axis, four for X, then for Y, then for Z.
BOX_EDGES = np.array([(corner, corner | bit) for bit in (4, 2, 1) for corner in range(8) if not corner & bit])
# A ring's panels run a hair past its corners, so a sheet through a corner crosses them rather than touches.
_PANEL_OVERRUN = 1.3 * TOUCH
_FEW = 200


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


def _balls(radii: Sequence[float]) -> Volumes:
    return boxes(np.zeros((len(radii), 3)), np.array(radii))


def _chain(points: Floats, tube: float) -> Volumes:
    steps = np.diff(points, axis=0)
    half = np.outer(norm(steps) / 2, AXES[1])
    return boxes(half, tube, points[:-1] + steps / 2, rotation.frame_along(unit(steps)))


@lru_cache(maxsize=256)
def _cylinder(radius: float, height: float, sides: int, is_open: bool) -> Volumes:
    sin, cos = sin_cos(np.pi / sides)
    half_side, apothem = radius * sin, radius * cos
    if is_open:
        count, half_side, depth, out = sides, half_side + _PANEL_OVERRUN, 0.0, apothem
    elif sides % 2:
        count, depth, out = sides, apothem / 2, apothem / 2
    else:  # one box serves two opposite sides
        count, depth, out = sides // 2, apothem, 0.0
    axes = rotation.matrix(np.outer((np.arange(count) + 0.5) * 360 / sides, AXES[1]))
    return boxes(np.tile([half_side, height / 2, depth], (count, 1)), 0.0, axes[:, :, 2] * out, axes)


@lru_cache(maxsize=256)
def _torus(radius: float, tube: float) -> Volumes:
    return _chain(curves.ring() * radius, tube)


@lru_cache(maxsize=64)
def _knot(radius: float, tube: float, p: int, q: int) -> Volumes:
    return _chain(curves.knot(p, q) * radius, tube)


def _compounds(parts: Sequence[Volumes]) -> Volumes:
    return joined(parts, [np.repeat(np.arange(len(parts)), [len(part) for part in parts])])


def _colliders(items: Sequence[Any], pawn: Pawn) -> Volumes:
    half = stacked([item.collider.size for item in items], 3) / 2
    return boxes(half, 0.0, stacked([item.collider.offset for item in items], 3))


# Each gives the volumes of many objects of one shape, in the objects' own frames.
_Builder = Callable[[Sequence[Any], Pawn], Volumes]
_BUILDERS: dict[type[LevelObject], _Builder] = {
    Rectangle: lambda items, _: boxes(stacked([(*item.size, 0.0) for item in items], 3) / 2),
    Box: lambda items, _: boxes(stacked([item.size for item in items], 3) / 2),
    Sphere: lambda items, _: _balls([item.radius for item in items]),
    Sprite: lambda items, _: _balls([max(item.size) / 2 for item in items]),
    Cylinder: lambda items, _: _compounds([_cylinder(c.radius, c.height, c.sides, c.open) for c in items]),
    Torus: lambda items, _: _compounds([_torus(item.radius, item.tube) for item in items]),
    TorusKnot: lambda items, _: _compounds([_knot(k.radius, k.tube, k.p, k.q) for k in items]),
    Marker: lambda items, pawn: capsule(pawn, np.zeros((len(items), 3))),
}
# All that an object's volumes depend on, but its position.
_FORMS = {kind: attrgetter("__class__", "rotation", "collider", *dimension_fields(kind)) for kind in _BUILDERS}


def frames(objects: Sequence[LevelObject]) -> tuple[Floats, Floats]:
    """The position and the axes of each object. A marker stands upright, as the pawn does."""
    return stacked([item.position for item in objects], 3), _axes_of(objects)


def _axes_of(objects: Sequence[LevelObject]) -> Floats:
    turns = [(0.0, item.rotation[1], 0.0) if type(item) is Marker else item.rotation for item in objects]
    return rotation.matrix(stacked(turns, 3))


def local_volumes(objects: Sequence[LevelObject], pawn: Pawn, *, colliders: bool = True) -> Volumes:
    """`volumes_of`, each in its own object's frame."""
    rows: defaultdict[_Builder, list[int]] = defaultdict(list)
    for index, item in enumerate(objects):
        rows[_colliders if colliders and item.collider else _BUILDERS[type(item)]].append(index)
    parts = [build([objects[index] for index in indices], pawn) for build, indices in rows.items()]
    local = joined(parts, [np.array(indices)[part.owner] for part, indices in zip(parts, rows.values(), strict=True)])
    return local[np.argsort(local.owner, kind="stable")] if len(parts) > 1 else local


def volumes_of(objects: Sequence[LevelObject], pawn: Pawn, *, colliders: bool = True) -> Volumes:
    """What the pawn meets, in order of owner. Without `colliders`: the shapes as they are seen."""
    positions = stacked([item.position for item in objects], 3)
    if len(objects) <= _FEW:
        return _placed(_turned(objects, pawn, colliders), positions)
    # Most objects of a large level differ from some other only in their places, so each form is worked out once.
    firsts, form = distinct(map(call, map(_FORMS.__getitem__, map(type, objects)), objects))
    forms = _turned([objects[row] for row in firsts.tolist()], pawn, colliders)
    counts = np.bincount(forms.owner)
    each = forms[ranges((np.cumsum(counts) - counts)[form], counts[form])]
    return _placed(replace(each, owner=np.repeat(np.arange(len(objects)), counts[form])), positions)


def _turned(objects: Sequence[LevelObject], pawn: Pawn, colliders: bool) -> Volumes:
    local = local_volumes(objects, pawn, colliders=colliders)
    axes = _axes_of(objects).take(local.owner, axis=0)
    return replace(local, centre=dot(axes, local.centre[:, None]), axes=matmul(axes, local.axes))


def _placed(volumes: Volumes, positions: Floats) -> Volumes:
    return replace(volumes, centre=positions.take(volumes.owner, axis=0) + volumes.centre)
