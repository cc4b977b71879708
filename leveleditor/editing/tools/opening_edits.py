"""Deleting, duplicating, copying and pasting an opening."""

import msgspec
import numpy as np
from msgspec.structs import replace

from leveleditor.editing.document import Document
from leveleditor.editing.edit import Edit
from leveleditor.editing.openings import Opening, fitted, openings_of
from leveleditor.editing.operations.cutting import MIN_PIECE, cut_through
from leveleditor.editing.picking import Pointer
from leveleditor.editing.proposal import Proposal
from leveleditor.editing.workspace import Workspace
from leveleditor.geometry.arrays import AXES
from leveleditor.geometry.pieces import half_size, hole_between, to_local, to_world, with_hole_at
from leveleditor.model.errors import LevelError
from leveleditor.model.roles import SCENERY_ROLES
from leveleditor.model.shapes import Box, Rectangle
from leveleditor.model.values import Vec2

# In metres: the wall that is left between an opening and its duplicate.
_GAP = 0.5


class Copied(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An opening on the clipboard: its width and height, and how far it is above the foot of its wall."""

    opening: Vec2
    sill: float


def closed(document: Document, opening: Opening) -> Edit:
    """Its door goes too."""
    doors = [door.id for door in opening.doors(document.in_box)]
    return Edit([with_hole_at(opening.owner, opening.place, None)], doors)


def duplicated(workspace: Workspace, opening: Opening) -> Proposal:
    """The copy, with its door, goes to the nearest place along the wall where there is room."""
    across, width, half = opening.axes[0], float(opening.size[0]), half_size(opening.owner)
    others = [each.bounds for each in openings_of(opening.owner)]
    starts = [start for low, high in others for start in (high[across] + _GAP, low[across] - _GAP - width)]
    for start in sorted(starts, key=lambda each: abs(each - opening.bounds[0, across] - MIN_PIECE)):
        bounds = opening.bounds + AXES[across] * (start - opening.bounds[0, across])
        shared = (
            np.minimum(bounds[1], high) - np.maximum(bounds[0], low) + AXES[opening.axes[2]] for low, high in others
        )
        if np.abs(bounds[:, across]).max() < half[across] + MIN_PIECE and not any(
            np.all(each > MIN_PIECE) for each in shared
        ):
            owner = replace(opening.owner, holes=(*opening.owner.holes, opening.owner.holes[opening.place]))
            copy = Opening(owner, len(others)).reshaped(bounds)
            doors = [
                replace(fitted(door, opening, copy), id="", source=None)
                for door in opening.doors(workspace.document.in_box)
            ]
            return Proposal(f"Duplicate {opening.kind}", Edit([copy.owner, *doors]), opening=(owner.id, copy.place))
    return Proposal(finish=lambda: workspace.said.emit(f"There is no room beside it for another {opening.kind}."))


def clipboard_text(opening: Opening) -> str:
    width, height = opening.size.round(6).tolist()
    return msgspec.json.encode(Copied((width, height), round(opening.margins[1], 6))).decode()


def from_clipboard(text: str) -> Copied | None:
    try:
        return msgspec.json.decode(text.encode(errors="replace"), type=Copied)
    except msgspec.DecodeError:
        return None


def pasted(workspace: Workspace, copied: Copied, pointer: Pointer | None) -> Proposal:
    """Cuts it where the pointer is, or else in the middle of the selected wall."""
    hit, selected = pointer and workspace.target(pointer), workspace.document.selected
    owner = hit.item if hit else next(iter(selected), None)
    if not isinstance(owner, Rectangle | Box) or owner.role not in SCENERY_ROLES:
        raise LevelError("Point at a wall or a floor, to paste an opening into it.")
    # An opening that takes nothing away tells which way is across and which is up.
    half = half_size(owner)
    probe = Opening(replace(owner, holes=[hole_between(-half * AXES[half.argmin()], half * AXES[half.argmin()])]), 0)
    snap, size = workspace.options.snap, np.array(copied.opening)
    flat, spot = list(probe.axes[:2]), to_local(owner, hit.point) if hit else np.zeros(3)
    corner = [snap.on_walls.length(value) for value in (spot + half)[flat] - size / 2]
    if probe.is_upright:
        corner[1] = copied.sill if probe.direction(1)[1] > 0 else 2 * half[flat[1]] - copied.sill - size[1]
    ends = np.zeros((2, 3))
    ends[:, flat] = np.clip(corner, 0, np.maximum(2 * half[flat] - size, 0)) - half[flat] + np.outer([0, 1], size)
    result = cut_through(owner, to_world(owner, ends), probe.axes[2])
    if result is None or result is owner:
        raise LevelError("The opening does not fit there.")
    return Proposal("Paste opening", Edit([result]), opening=(owner.id, len(result.holes) - 1))
