"""Deleting, groups, layers and storeys."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from itertools import count
from typing import Literal

from msgspec.structs import replace

from leveleditor.editing.document import Document
from leveleditor.editing.edit import Edit
from leveleditor.editing.operations.copies import copies
from leveleditor.editing.operations.cutting import without_existing_floor
from leveleditor.editing.operations.stairwells import flights_under, with_stairwells
from leveleditor.editing.operations.transform import shifted
from leveleditor.editing.storeys import Storeys
from leveleditor.geometry.arrays import UP
from leveleditor.geometry.floors import SLACK, floor_top, is_one_storey
from leveleditor.model.errors import LevelError
from leveleditor.model.level import Level, Settings, random_id
from leveleditor.model.roles import (
    roles_where,
)
from leveleditor.model.settings import Group, Layer
from leveleditor.model.shapes import LevelObject

Copied = Literal["all", "solids", "floors", "nothing"]
_COPIED_ROLES = {"all": roles_where(lambda spec: not spec.is_unique), "solids": ("solid",), "nothing": ()}


def unused_name(stem: str, taken: Collection[str]) -> str:
    return next(name for name in (f"{stem} {number}" for number in count(1)) if name not in taken)


def _without_emptied_groups(document: Document, leaving: Sequence[LevelObject]) -> Settings:
    ids = {item.id for item in leaving}
    emptied = {group for group in {item.group for item in leaving} - {""} if document.by_group[group] <= ids}
    return replace(document.settings, groups=[group for group in document.settings.groups if group.id not in emptied])


def deleted(document: Document, objects: Sequence[LevelObject]) -> Edit:
    return Edit(remove=[item.id for item in objects], settings=_without_emptied_groups(document, objects))


def grouped(document: Document, objects: Sequence[LevelObject], stem: str = "Group") -> Edit:
    """Groups do not nest: the objects leave the groups that they were in."""
    settings = _without_emptied_groups(document, objects)
    group = Group(id=random_id(), name=unused_name(stem, {each.name for each in settings.groups}))
    members = [replace(item, group=group.id) for item in objects]
    return Edit(members, settings=replace(settings, groups=(*settings.groups, group)))


def ungrouped(document: Document, objects: Sequence[LevelObject]) -> Edit:
    return Edit([replace(item, group="") for item in objects], settings=_without_emptied_groups(document, objects))


def group_renamed(document: Document, group_id: str, name: str) -> Edit:
    others = [group for group in document.settings.groups if group.id != group_id]
    return Edit(settings=replace(document.settings, groups=(*others, Group(id=group_id, name=name))))


def _with_layers(document: Document, layers: Iterable[Layer]) -> Settings:
    return replace(document.settings, layers=[layer for layer in layers if layer != Layer(name="")])


def layer_set(document: Document, layer: Layer) -> Edit:
    """Adds the layer, or replaces the one of its name."""
    layers = {each.name: each for each in document.settings.layers} | {layer.name: layer}
    return Edit(settings=_with_layers(document, layers.values()))


def layer_renamed(document: Document, layer: Layer, name: str) -> Edit:
    layers = {each.name: each for each in (*document.settings.layers, layer)}
    if name != layer.name and (not name or name in layers or name in document.by_layer):
        raise LevelError(f'A layer needs a name of its own, and "{name}" is not one.')
    members = [replace(item, layer=name) for item in document.get(document.by_layer.get(layer.name, ()))]
    layers[layer.name] = replace(layer, name=name)
    return Edit(members, settings=_with_layers(document, layers.values()))


def layer_removed(document: Document, name: str) -> Edit:
    """Its objects go to the default layer."""
    members = [replace(item, layer="") for item in document.get(document.by_layer.get(name, ()))]
    return Edit(
        members, settings=_with_layers(document, (each for each in document.settings.layers if each.name != name))
    )


def storey_added(document: Document, storeys: Storeys, height: float, copy: Copied) -> Edit:
    """Saves the storeys with one more. A copy of the current one leaves the stairs up to it open, and has none."""
    if any(is_one_storey(height, other) for other in (*document.settings.storeys, storeys.height)):
        raise LevelError(f"There is a storey at {height:g} m already.")
    others = [other for other in storeys.heights if not is_one_storey(height, other)]
    settings = replace(document.settings, storeys=_with_heights(others, [storeys.height, height]))
    lift, originals = UP * (height - storeys.height), storeys.objects()
    floors = [item for item in originals if (top := floor_top(item)) and top[0] <= storeys.height + SLACK]
    # A ceiling at the new height is the new storey's floor already.
    ceilings = {_footprint(item) for item in storeys.at_height(height) if floor_top(item)}
    unwanted = {item.id for item in floors if _footprint(item) in ceilings}
    unwanted.update(*(found.ids for found in flights_under(document, shifted(floors, lift))))
    wanted = floors if copy == "floors" else [item for item in originals if item.role in _COPIED_ROLES[copy]]
    lifted = with_stairwells(document, shifted([item for item in wanted if item.id not in unwanted], lift))
    return Edit(settings=settings) + copies(
        settings, [without_existing_floor(document, lifted) if ceilings else lifted]
    )


def _with_heights(heights: Sequence[float], more: Sequence[float]) -> list[float]:
    return [*heights, *(new for new in more if not any(is_one_storey(new, old) for old in heights))]


def _footprint(item: LevelObject) -> Hashable:
    return item.position[::2], item.rotation[1], getattr(item, "size", None), getattr(item, "radius", None)


def storey_removed(document: Document, storeys: Storeys) -> Edit:
    """Forgets the current storey's height; its objects stay."""
    heights = [height for height in storeys.heights if height != storeys.height]
    return Edit(settings=replace(document.settings, storeys=heights))


def replaced_by_level(document: Document, level: Level) -> Edit:
    """Another level in place of this one, with the pawn that it was made for. The rules, sky and properties stay."""
    kept = {field: getattr(document.settings, field) for field in ("rules", "environment", "properties")}
    return Edit(level.objects, list(document.objects), replace(level.settings, **kept))


def merged_in(document: Document, storeys: Storeys, level: Level) -> Edit:
    """Another level's objects and storeys beside these, at the working height. It brings no second start."""
    heights = _with_heights(storeys.heights, [storeys.height + y for y in level.storeys])
    settings = replace(document.settings, storeys=heights)
    objects = [item for item in level.objects if item.role != "start" or not document.with_role("start")]
    return Edit(settings=settings) + copies(settings, [shifted(objects, UP * storeys.height)], level.groups)
