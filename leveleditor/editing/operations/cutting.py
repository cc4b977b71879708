"""Cuts holes through rectangles and boxes, and cuts new floors down to where there is none."""

from collections.abc import Iterable, Sequence

import numpy as np
from msgspec.structs import replace

from leveleditor.editing.document import Document
from leveleditor.editing.edit import Edit
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import AXES, Floats, as_vec3, vector
from leveleditor.geometry.floors import floor_top
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.roles import (
    SCENERY_ROLES,
)
from leveleditor.model.shapes import WHOLE_IMAGE, Box, Collider, LevelObject, Rectangle

Cuttable = Rectangle | Box
# A piece or a hole thinner than this, in metres, is rounding error.
MIN_PIECE = 1e-3


def half_size(item: Cuttable) -> Floats:
    return vector([*item.size, 0][:3]) / 2


def to_local(item: LevelObject, points: Floats) -> Floats:
    return (points - item.position) @ rotation.matrix(item.rotation)


def to_world(item: LevelObject, points: Floats) -> Floats:
    return points @ rotation.matrix(item.rotation).T + item.position


def cut_through(item: Cuttable, points: Floats, through: int = 2) -> list[Cuttable] | None:
    """The pieces left by a hole along the object's axis `through`, just big enough for the world points.

    The first piece keeps the id. None if the hole misses the object.
    """
    half, local = half_size(item), to_local(item, points)
    low, high = np.maximum(local.min(axis=0), -half), np.minimum(local.max(axis=0), half)
    # Cutting the more level axis first leaves a wall's sides at full height, and the lintel between them.
    across = sorted({0, 1, 2} - {through}, key=lambda axis: abs(rotation.matrix(item.rotation)[1, axis]))
    if np.any((high - low)[across] < MIN_PIECE):
        return None
    pieces: list[Cuttable] = []
    rest_low, rest_high = -half, half.copy()
    for axis in across:
        along = AXES[axis] > 0
        for start, end in ((rest_low, np.where(along, low, rest_high)), (np.where(along, high, rest_low), rest_high)):
            if end[axis] - start[axis] >= MIN_PIECE:
                pieces.append(_piece(item, start, end, keeps_id=not pieces))
        rest_low, rest_high = np.where(along, low, rest_low), np.where(along, high, rest_high)
    return pieces


def _piece(item: Cuttable, low: Floats, high: Floats, keeps_id: bool) -> Cuttable:
    piece = replace(item, position=to_world(item, (low + high) / 2), size=(high - low)[: len(item.size)])
    half = half_size(item)
    if item.collider:
        piece = replace(piece, collider=_clipped(item.collider, low, high, half))
    if isinstance(item, Rectangle) and item.texture and not item.texture_size:
        whole = np.reshape(item.texture_crop or WHOLE_IMAGE, (2, 2))
        shares = np.clip(np.array([low, high])[:, :2] / item.size + 0.5, 0, 1)
        piece = replace(piece, texture_crop=(whole[0] + shares * (whole[1] - whole[0])).ravel())
    if item.gradient:
        bottom, top = (_blend(item.gradient, item.color, y / item.size[1] + 0.5) for y in (low[1], high[1]))
        piece = replace(piece, color=top, gradient=bottom)
    return piece if keeps_id else replace(piece, id="", source=None)


def _clipped(collider: Collider, low: Floats, high: Floats, half: Floats) -> Collider:
    """The piece's share of a collider, with whatever of that stands out past the object's own sides."""
    least, most = np.where(low <= MIN_PIECE - half, -np.inf, low), np.where(high >= half - MIN_PIECE, np.inf, high)
    ends = np.clip(collider.offset + np.outer([-0.5, 0.5], collider.size), least, most)
    return Collider(size=as_vec3(ends[1] - ends[0]), offset=as_vec3(ends.mean(axis=0) - (low + high) / 2))


def _blend(first: str, second: str, share: float) -> str:
    channels = zip(bytes.fromhex(first[1:]), bytes.fromhex(second[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * min(max(share, 0), 1)) for a, b in channels).hex()


def replaced_by(item: LevelObject, pieces: Sequence[LevelObject] | None) -> Edit:
    if pieces is None:
        return Edit()
    return Edit(pieces) if pieces else Edit(remove=[item.id])


def hole(objects: Sequence[LevelObject], corners: Floats, reach: float = MIN_PIECE) -> Edit:
    """Cuts a flat opening, given by its four corners in order, through every solid within `reach` of its plane."""
    normal = np.cross(corners[1] - corners[0], corners[3] - corners[0])
    edit = Edit()
    for item in objects:
        if isinstance(item, Rectangle | Box) and item.role in SCENERY_ROLES:
            facing = np.abs(normal @ rotation.matrix(item.rotation)) / max(np.linalg.norm(normal), 1e-12)
            through = 2 if isinstance(item, Rectangle) else int(facing.argmax())
            depth = abs(to_local(item, corners[0])[through])
            if facing[through] > 0.9999 and depth <= half_size(item)[through] + reach:
                edit += replaced_by(item, cut_through(item, corners, through))
    return edit


def without_existing_floor(document: Document, objects: Iterable[LevelObject]) -> list[LevelObject]:
    """The objects, with each sheet of floor among them cut down to what the level lacks."""
    return [
        part
        for item in objects
        for part in (_uncovered(document, item) if isinstance(item, Rectangle) and floor_top(item) else [item])
    ]


def _uncovered(document: Document, sheet: Rectangle) -> list[Cuttable]:
    """The parts of it that no floor covers. Only floors that lie square to it are cut round."""
    corners = volumes_of([sheet], document.pawn).corners()[0]
    parts: list[Cuttable] = [sheet]
    for item in document.in_box(corners.min(axis=0), corners.max(axis=0)):
        if isinstance(item, Rectangle) and floor_top(item):
            if np.all(np.abs(to_local(item, corners)) <= half_size(item) + MIN_PIECE):
                return []
            if item.rotation[1] % 90 == 0:
                covered = volumes_of([item], document.pawn, colliders=False).corners()[0]
                cut = [(part, cut_through(part, covered)) for part in parts]
                parts = [piece for part, pieces in cut for piece in ([part] if pieces is None else pieces)]
    return parts
