"""Pieces of rectangles, boxes and stairs, as plain objects that look like the part that they stand for."""

from typing import Any, TypeVar

import numpy as np
from msgspec.structs import replace

from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import TOUCH, Floats, as_vec3, vector
from leveleditor.geometry.volumes import local_volumes
from leveleditor.model.holes import Hole
from leveleditor.model.presets import mixed
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import WHOLE_IMAGE, Box, Collider, LevelObject, Rectangle, Stairs, as_shape
from leveleditor.model.values import MIN_LENGTH

# The shapes that can have holes and a back.
Panel = Rectangle | Box
PanelT = TypeVar("PanelT", bound=Panel)


def half_size(item: Panel | Stairs) -> Floats:
    return vector([*item.size, 0][:3]) / 2


def to_local(item: LevelObject, points: Floats) -> Floats:
    return (points - item.position) @ rotation.matrix(item.rotation)


def to_world(item: LevelObject, points: Floats) -> Floats:
    return points @ rotation.matrix(item.rotation).T + item.position


def hole_bounds(hole: Hole) -> Floats:
    """Its least and its greatest corner, in its object's frame."""
    return hole.offset + np.outer([-0.5, 0.5], hole.size)


def hole_between(low: Floats, high: Floats) -> Hole:
    return Hole(size=as_vec3(high - low), offset=as_vec3((low + high) / 2))


def with_hole_at(item: PanelT, place: int, hole: Hole | None) -> PanelT:
    """With the hole at this place in its list replaced, or removed."""
    return replace(item, holes=(*item.holes[:place], *filter(None, [hole]), *item.holes[place + 1 :]))


def plain_pieces(item: LevelObject) -> list[LevelObject]:
    """The plain boxes or rectangles that make up stairs or an object with holes; any other object, as it is."""
    if not item.holes and not isinstance(item, Stairs):
        return [item]
    volumes = local_volumes([item], Pawn(), colliders=False)
    whole: Any = as_shape(Box, item, size=item.size) if isinstance(item, Stairs) else replace(item, holes=())
    return [
        piece(whole, *ends) for ends in zip(volumes.centre - volumes.half, volumes.centre + volumes.half, strict=True)
    ]


def piece(item: PanelT, low: Floats, high: Floats) -> PanelT:
    """The part between two corners in its own frame. Its holes, its picture and its gradient stay where they are."""
    half, middle = half_size(item), (low + high) / 2
    fields: dict[str, Any] = {
        "position": to_world(item, middle),
        "size": np.maximum(high - low, MIN_LENGTH)[: len(item.size)],
    }
    inside = [hole for hole in item.holes if _cuts(hole_bounds(hole), low, high)]
    fields["holes"] = [replace(hole, offset=hole.offset - middle) for hole in inside]
    if low[2] > TOUCH - half[2]:
        fields["back"] = None
    if item.collider:
        fields["collider"] = _clipped(item.collider, low, high, half)
    if isinstance(item, Rectangle) and item.texture and not item.texture_size:
        whole = np.reshape(item.texture_crop or WHOLE_IMAGE, (2, 2))
        shares = np.clip(np.array([low, high])[:, :2] / item.size + 0.5, 0, 1)
        fields["texture_crop"] = (whole[0] + shares * (whole[1] - whole[0])).ravel()
    if item.gradient:
        shades = (mixed(item.gradient, item.color, y / item.size[1] + 0.5) for y in (low[1], high[1]))
        fields["gradient"], fields["color"] = shades
    return replace(item, **fields)


def _cuts(hole: Floats, low: Floats, high: Floats) -> bool:
    return bool(np.all((hole[0] < high - TOUCH)[:2] & (hole[1] > low + TOUCH)[:2]))


def _clipped(collider: Collider, low: Floats, high: Floats, half: Floats) -> Collider:
    """The piece's share of a collider, with whatever of that stands out past the object's own sides."""
    least, most = np.where(low <= TOUCH - half, -np.inf, low), np.where(high >= half - TOUCH, np.inf, high)
    ends = np.clip(collider.offset + np.outer([-0.5, 0.5], collider.size), least, most)
    return Collider(size=as_vec3(ends[1] - ends[0]), offset=as_vec3(ends.mean(axis=0) - (low + high) / 2))
