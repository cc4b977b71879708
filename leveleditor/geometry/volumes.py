"""The collision volumes of objects, as rounded boxes in the world."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from operator import attrgetter, call
from typing import Any

import numpy as np

from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import (
    Floats,
    distinct,
    dot,
    matmul,
    ranges,
    stacked,
)
from leveleditor.geometry.boxes import Volumes, boxes, joined
from leveleditor.geometry.shapes import GEOMETRIES, compounds, with_holes
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import (
    LevelObject,
    Marker,
    dimension_fields,
)

# With more objects than this, it pays to look for those that differ only in position.
_FEW_OBJECTS = 200


def _colliders(items: Sequence[Any], pawn: Pawn) -> Volumes:
    half = stacked([item.collider.size for item in items], 3) / 2
    return boxes(half, 0.0, stacked([item.collider.offset for item in items], 3))


def _holed_colliders(items: Sequence[Any], pawn: Pawn) -> Volumes:
    return compounds([with_holes(item.collider.size, item.holes, item.collider.offset) for item in items])


def _holed_shapes(items: Sequence[Any], pawn: Pawn) -> Volumes:
    return compounds([with_holes(item.size, item.holes) for item in items])


# All that an object's volumes depend on, but its position.
_FORMS = {
    kind: attrgetter("__class__", "rotation", "collider", "holes", *dimension_fields(kind)) for kind in GEOMETRIES
}


def frames(objects: Sequence[LevelObject]) -> tuple[Floats, Floats]:
    """The position and the axes of each object. A marker stands upright, as the pawn does."""
    return stacked([item.position for item in objects], 3), _axes_of(objects)


def _axes_of(objects: Sequence[LevelObject]) -> Floats:
    turns = [(0.0, item.rotation[1], 0.0) if type(item) is Marker else item.rotation for item in objects]
    return rotation.matrix(stacked(turns, 3))


def local_volumes(objects: Sequence[LevelObject], pawn: Pawn, *, colliders: bool = True) -> Volumes:
    """`volumes_of`, each in its own object's frame."""
    rows: defaultdict[Callable[[Sequence[Any], Pawn], Volumes], list[int]] = defaultdict(list)
    for index, item in enumerate(objects):
        if colliders and item.collider:
            rows[_holed_colliders if item.holes else _colliders].append(index)
        else:
            rows[_holed_shapes if item.holes else GEOMETRIES[type(item)].volumes].append(index)
    parts = [build([objects[index] for index in indices], pawn) for build, indices in rows.items()]
    local = joined(parts, [np.array(indices)[part.owner] for part, indices in zip(parts, rows.values(), strict=True)])
    return local[np.argsort(local.owner, kind="stable")] if len(parts) > 1 else local


def volumes_of(objects: Sequence[LevelObject], pawn: Pawn, *, colliders: bool = True) -> Volumes:
    """What the pawn meets, in order of owner. Without `colliders`: the shapes as they are seen."""
    positions = stacked([item.position for item in objects], 3)
    if len(objects) <= _FEW_OBJECTS:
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
