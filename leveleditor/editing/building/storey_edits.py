"""Adding and removing storeys."""

from collections.abc import Hashable
from typing import Literal

from msgspec.structs import replace

from leveleditor.editing.building.stairwells import flights_under, with_stairwells
from leveleditor.editing.document import Document
from leveleditor.editing.edit import Edit
from leveleditor.editing.operations.copies import copies
from leveleditor.editing.operations.cutting import without_existing_floor
from leveleditor.editing.operations.organise import with_heights
from leveleditor.editing.operations.transform import shifted
from leveleditor.editing.storeys import Storeys
from leveleditor.geometry.arrays import UP
from leveleditor.geometry.floors import SLACK, floor_top, is_one_storey
from leveleditor.model.errors import LevelError
from leveleditor.model.roles import (
    roles_where,
)
from leveleditor.model.shapes import LevelObject

Copied = Literal["all", "solids", "floors", "nothing"]


_COPIED_ROLES = {"all": roles_where(lambda spec: not spec.is_unique), "solids": ("solid",), "nothing": ()}


def storey_added(document: Document, storeys: Storeys, height: float, copy: Copied) -> Edit:
    """Saves the storeys with one more. A copy of the current one leaves the stairs up to it open, and has none."""
    if any(is_one_storey(height, other) for other in (*document.settings.storeys, storeys.height)):
        raise LevelError(f"There is a storey at {height:g} m already.")
    others = [other for other in storeys.heights if not is_one_storey(height, other)]
    settings = replace(document.settings, storeys=with_heights(others, [storeys.height, height]))
    lift, originals = UP * (height - storeys.height), storeys.objects()
    floors = [item for item in originals if (top := floor_top(item)) and top[0] <= storeys.height + SLACK]
    # A ceiling at the new height is the new storey's floor already.
    ceilings = {_footprint(item) for item in storeys.at_height(height) if floor_top(item)}
    unwanted = {item.id for item in floors if _footprint(item) in ceilings}
    unwanted.update(*(found.ids for found in flights_under(document, shifted(floors, lift))))
    wanted = floors if copy == "floors" else [item for item in originals if item.role in _COPIED_ROLES[copy]]
    wanted = [item for item in wanted if copy == "all" or item.is_fixed_solid]
    lifted = with_stairwells(document, shifted([item for item in wanted if item.id not in unwanted], lift))
    return copies(document, [without_existing_floor(document, lifted) if ceilings else lifted], settings=settings)


def _footprint(item: LevelObject) -> Hashable:
    return item.position[::2], item.rotation[1], getattr(item, "size", None), getattr(item, "radius", None)


def storey_removed(document: Document, storeys: Storeys) -> Edit:
    """Forgets the current storey's height; its objects stay."""
    heights = [height for height in storeys.heights if height != storeys.height]
    return Edit(settings=replace(document.settings, storeys=heights))
