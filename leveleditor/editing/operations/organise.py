"""Layers, and bringing in another level."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from leveleditor.editing.document import Document
from leveleditor.editing.edit import Edit
from leveleditor.editing.operations.copies import copies
from leveleditor.editing.operations.transform import shifted
from leveleditor.editing.storeys import Storeys
from leveleditor.geometry.arrays import UP
from leveleditor.geometry.floors import is_one_storey
from leveleditor.model.errors import LevelError
from leveleditor.model.level import Level, Settings
from leveleditor.model.settings import Layer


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


def with_heights(heights: Sequence[float], more: Sequence[float]) -> list[float]:
    return [*heights, *(new for new in more if not any(is_one_storey(new, old) for old in heights))]


def replaced_by_level(document: Document, level: Level) -> Edit:
    """Another level in place of this one, with the pawn that it was made for. The rules, sky and properties stay."""
    kept = {
        field: getattr(document.settings, field) for field in ("schema", "rules", "environment", "music", "properties")
    }
    return Edit(level.objects, list(document.objects), replace(level.settings, **kept))


def merged_in(document: Document, storeys: Storeys, level: Level) -> Edit:
    """Another level's objects and storeys beside these, at the working height. It brings no second start."""
    heights = with_heights(storeys.heights, [storeys.height + y for y in level.storeys])
    settings = replace(document.settings, storeys=heights)
    objects = [item for item in level.objects if item.role != "start" or not document.with_role("start")]
    return copies(document, [shifted(objects, UP * storeys.height)], source=level, settings=settings)
