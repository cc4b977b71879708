"""Cuts holes through rectangles and boxes, and gives them new outlines. Either way, each stays one object."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import compress
from typing import Any

import numpy as np
from msgspec.structs import replace

from leveleditor.editing.document import Document
from leveleditor.editing.edit import Edit
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import AXES, TOUCH, Floats, as_vec3
from leveleditor.geometry.boxes import CORNER_SIGNS
from leveleditor.geometry.floors import floor_top
from leveleditor.geometry.pieces import Panel, PanelT, half_size, hole_between, hole_bounds, piece, to_local, to_world
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.holes import Hole, NothingLeft, cells_of
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import Box, LevelObject, Rectangle

# A piece or a hole thinner than this, in metres, is rounding error.
MIN_PIECE = 1e-3
# In metres. A hole stands out this far on each side of what it goes through, so that rounding leaves no skin.
_OVERCUT = 0.05


def _through(item: Panel, ends: Floats, axis: int) -> Hole:
    """A hole between two corners that goes right through the object, and its collider, along an axis."""
    reach = half_size(item)[axis]
    if item.collider:
        reach = max(reach, abs(item.collider.offset[axis]) + item.collider.size[axis] / 2)
    return hole_between(*np.where(AXES[axis] > 0, np.array([[-1], [1]]) * (reach + _OVERCUT), ends))


def cut_through(item: PanelT, points: Floats, through: int = 2) -> PanelT | None:
    """With a hole along its axis `through`, just big enough for the world points. None if nothing would be left.

    The object itself comes back if there is nothing to cut there. Holes that the new one covers are dropped.
    """
    half, local = half_size(item), to_local(item, points)
    ends = np.clip([local.min(axis=0), local.max(axis=0)], -half, half)
    hole, solid = _through(item, ends, through), solid_boxes(item)
    low, high = hole_bounds(hole)
    shared = np.minimum(solid[:, 1], high) - np.maximum(solid[:, 0], low) + AXES[through]
    if not np.all(shared >= MIN_PIECE, axis=1).any():
        return item
    old = [(each, np.clip(hole_bounds(each), -half, half)) for each in item.holes]
    kept = [each for each, (least, most) in old if np.any((least < low - TOUCH) | (most > high + TOUCH))]
    try:
        return replace(item, holes=(*kept, hole))
    except NothingLeft:
        return None


def replaced_by(item: LevelObject, result: LevelObject | None) -> Edit:
    return Edit(remove=[item.id]) if result is None else Edit([result] * (result is not item))


def hole(objects: Sequence[LevelObject], corners: Floats, reach: float = MIN_PIECE) -> Edit:
    """Cuts a flat opening, given by its four corners in order, through every solid within `reach` of its plane."""
    normal = np.cross(corners[1] - corners[0], corners[3] - corners[0])
    edit = Edit()
    for item in objects:
        if isinstance(item, Rectangle | Box) and item.is_fixed_scenery:
            facing = np.abs(normal @ rotation.matrix(item.rotation)) / max(np.linalg.norm(normal), 1e-12)
            through = 2 if isinstance(item, Rectangle) else int(facing.argmax())
            depth = abs(to_local(item, corners[0])[through])
            if facing[through] > 0.9999 and depth <= half_size(item)[through] + reach:
                edit += replaced_by(item, cut_through(item, corners, through))
    return edit


def with_openings_of(old: Any, new: Any, *, spread: bool = False) -> Any:
    """A resized object with the holes that it had. Each keeps its size, and one that went right through still does.

    A hole keeps its place in the world, or with `spread` its share of the way along. Sideways, it is pushed back in
    where the object has become too short for it. Upwards, it keeps its place in the world, or its height on the wall.
    """
    before, after, thinnest = half_size(old), half_size(new), int(half_size(old).argmin())
    rise = rotation.matrix(old.rotation)[1]
    is_level, holes = np.abs(rise) < 0.99, []
    for each in old.holes:
        ends = hole_bounds(each)
        goes_through = ends[0, thinnest] < TOUCH - before[thinnest] and ends[1, thinnest] > before[thinnest] - TOUCH
        if spread:
            ends += np.where(
                is_level, ends.mean(axis=0) * (after / np.maximum(before, TOUCH) - 1), (before - after) * rise
            )
        else:
            ends += to_local(new, np.array(old.position))
        # One that stood out past the side before may stand out as far again.
        spare = np.maximum(np.abs(hole_bounds(each)).max(axis=0) - before, 0)
        ends += is_level * (np.maximum(-after - spare - ends[0], 0) - np.maximum(ends[1] - after - spare, 0))
        holes.append(_through(new, ends, thinnest) if goes_through else hole_between(*ends))
    return replace(new, holes=holes)


def solid_boxes(item: Panel) -> Floats:
    """(n, 2, 3): the least and the greatest corner of each box that its holes leave, in its own frame."""
    return np.array(cells_of(item.size, item.holes).corners()).transpose(0, 2, 1)


def boxes_in(item: Panel, others: Sequence[LevelObject]) -> Floats:
    """The solid boxes of other objects, in this one's frame. They are exact for those that lie square to it."""
    corners = to_local(item, volumes_of(others, Pawn(), colliders=False).corners())
    return np.stack([corners.min(axis=1), corners.max(axis=1)], axis=1)


def lies_square(item: LevelObject, other: LevelObject) -> bool:
    return bool(np.abs(rotation.matrix(item.rotation).T @ rotation.matrix(other.rotation)).max(axis=0).min() > 1 - 1e-9)


def without(boxes: Floats, removed: Floats) -> Floats:
    """What is left of (n, 2, 3) boxes when others are taken out of them."""
    holes, left = tuple(hole_between(*ends) for ends in removed), [np.zeros((0, 3, 2))]
    for low, high in boxes:
        near = tuple(compress(holes, np.all((removed[:, 0] <= high + TOUCH) & (removed[:, 1] >= low - TOUCH), axis=1)))
        with suppress(NothingLeft):
            left.append(np.array(cells_of(as_vec3(high - low), near, as_vec3((low + high) / 2)).corners()))
    return np.concatenate(left).transpose(0, 2, 1)


def through_all(item: Panel, boxes: Floats) -> Floats:
    """The boxes, each as deep as the object is along its thinnest axis."""
    half = half_size(item)
    return np.where(AXES[half.argmin()] > 0, np.array([-half, half]), boxes)


def outlined(item: PanelT, boxes: Floats) -> PanelT | None:
    """The object as the union of boxes in its own frame: the box round them all, with holes where none is."""
    if not len(boxes):
        return None
    low, high, thinnest = boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0), int(half_size(item).argmin())
    result = piece(replace(item, holes=()), low, high)
    gaps = without(np.array([[low, high]]), boxes) - (low + high) / 2
    depth = (high - low)[thinnest] - TOUCH
    holes = [
        _through(result, ends, thinnest) if np.ptp(ends[:, thinnest]) > depth else hole_between(*ends) for ends in gaps
    ]
    return replace(result, holes=holes)


def less_floors(floor: PanelT, boxes: Floats, others: Sequence[LevelObject]) -> Floats:
    """Boxes in a floor's frame, less what other floors cover. Only those that lie square to it are cut round."""
    square = [item for item in others if lies_square(floor, item) and isinstance(item, Rectangle | Box)]
    return without(boxes, through_all(floor, boxes_in(floor, square)))


def floors_at(objects: Iterable[LevelObject], height: float) -> list[Panel]:
    """The floors among the objects whose tops are at this height."""
    tops = ((item, floor_top(item)) for item in objects if isinstance(item, Rectangle | Box) and item.is_fixed_scenery)
    return [item for item, top in tops if top and abs(top[0] - height) < MIN_PIECE]


def without_existing_floor(document: Document, objects: Iterable[LevelObject]) -> list[LevelObject]:
    """The objects, with each floor among them cut down to what the level lacks."""
    return list(filter(None, (_uncovered(document, item) for item in objects)))


def _uncovered(document: Document, floor: LevelObject) -> LevelObject | None:
    if not isinstance(floor, Rectangle | Box) or (top := floor_top(floor)) is None:
        return floor
    corners = to_world(floor, CORNER_SIGNS * half_size(floor))
    others, solid = floors_at(document.in_box(corners.min(axis=0), corners.max(axis=0)), top[0]), solid_boxes(floor)
    for item in others:
        if not item.holes and np.all(
            np.abs(through_all(item, to_local(item, corners)[:, None])) <= half_size(item) + MIN_PIECE
        ):
            return None
    left = less_floors(floor, solid, others)
    return floor if left.shape == solid.shape and np.allclose(left, solid) else outlined(floor, left)
