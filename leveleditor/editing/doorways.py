"""Finds the doorway that a pointer is on: the gap under a lintel that is an object of its own."""

import numpy as np

from leveleditor.editing.operations.cutting import MIN_PIECE
from leveleditor.editing.picking import Pointer
from leveleditor.editing.storeys import wall_span
from leveleditor.editing.workspace import Workspace
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import UP, Floats, norm
from leveleditor.geometry.pieces import to_local, to_world
from leveleditor.model.shapes import Box, LevelObject, Rectangle

# In metres, along the line of sight.
_MAX_DISTANCE = 60


def doorway_at(workspace: Workspace, pointer: Pointer) -> Floats | None:
    """Its lower left and upper right corners, if the pointer is on its lintel or looks through it."""
    hit, ray, floor = workspace.target(pointer), pointer.ray, workspace.storeys.height
    if hit and (corners := _opening_under(workspace, hit.item)) is not None:
        return corners
    end = ray.at(_MAX_DISTANCE) if hit is None else hit.point
    ends = np.array([end, end - ray.direction * min(_MAX_DISTANCE, float(norm(end - ray.origin)))])
    low, high = ends.min(axis=0), ends.max(axis=0)
    low[1], high[1] = floor + workspace.document.pawn.height, floor + workspace.storeys.storey_height
    found = []
    for item in _lintels_in(workspace, low, high):
        point = pointer.on_plane(np.array(item.position), rotation.matrix(item.rotation)[:, 2])
        if point is None or norm(point - ray.origin) > norm(end - ray.origin):
            continue
        is_within = abs(to_local(item, point)[0]) <= item.size[0] / 2 and floor <= point[1] <= item.position[1]
        if is_within and (corners := _opening_under(workspace, item)) is not None:
            found.append((float(norm(point - ray.origin)), corners))
    return min(found, key=lambda each: each[0])[1] if found else None


def _lintels_in(workspace: Workspace, low: Floats, high: Floats) -> list[Rectangle | Box]:
    """What lies in the box and begins no lower, which a maze's many walls do not."""
    document = workspace.document
    slots = document.index.in_box(low, high)
    objects = document.in_slots(slots[document.index.bounds(slots)[0][:, 1] >= low[1] - MIN_PIECE])
    return [item for item in workspace.visibility.touchable(objects) if isinstance(item, Rectangle | Box)]


def _opening_under(workspace: Workspace, lintel: LevelObject) -> Floats | None:
    """None unless it is a piece of wall with room for the pawn under it, and no door or wall there."""
    span, floor, document = wall_span(lintel), workspace.storeys.height, workspace.document
    if span is None or not isinstance(lintel, Rectangle | Box) or lintel.rotation[2]:
        return None
    is_lengthwise = isinstance(lintel, Rectangle) or lintel.size[2] <= lintel.size[0]
    if (
        not is_lengthwise
        or not document.pawn.height - MIN_PIECE <= span[0] - floor < workspace.storeys.storey_height - MIN_PIECE
    ):
        return None
    corners = to_world(lintel, np.array([[-lintel.size[0] / 2, 0, 0], [lintel.size[0] / 2, 0, 0]]))
    corners[:, 1] = floor, span[0]
    middle = corners.mean(axis=0)
    is_taken = any(item.blocks for item in document.in_box(middle - UP * (span[0] - floor) / 4, middle))
    return None if is_taken else corners
