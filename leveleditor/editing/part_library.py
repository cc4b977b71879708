"""Parts as small levels: those of the open level, those in the user's folder, and those that ship."""

from pathlib import Path

import numpy as np
from msgspec.structs import replace

from leveleditor.editing.document import Document
from leveleditor.editing.operations.copies import as_level
from leveleditor.editing.operations.grouping import grouped, made_part, objects_of, units_of
from leveleditor.formats.disk import config_folder
from leveleditor.formats.files import open_level
from leveleditor.formats.texture_paths import moved_to
from leveleditor.geometry.parts import carried, frames_of
from leveleditor.locations import RESOURCES
from leveleditor.model.errors import LevelError
from leveleditor.model.groups import NAME_KINDS, Group
from leveleditor.model.level import Level
from leveleditor.model.wiring import inverted, with_names

SHIPPED_PARTS = RESOURCES / "parts"


def own_parts_folder() -> Path:
    """It may not exist yet."""
    return config_folder() / "parts"


def part_level(document: Document, copy: Group) -> Level:
    """The part alone, unturned at the origin, and with the names that its copies share."""
    level, home = as_level(document, objects_of(document, copy)), np.linalg.inv(frames_of([copy])).astype(float)
    objects = [replace(item, layer="", source=None) for item in carried(level.objects, home)[0]]
    for kind in NAME_KINDS:
        objects = [with_names(item, kind, inverted(copy.names(kind))) for item in objects]
    groups = [
        replace(each, name=f"{copy.stem} 1", own_names=()) if each.id == copy.id else each
        for each in carried(level.groups, home)[0]
    ]
    return replace(level, name=copy.stem, objects=objects, groups=groups)


def read_part(file: Path, folder: Path) -> Level:
    """Any level will do as a part. Its texture paths start from `folder` afterwards."""
    document = Document(moved_to(open_level(file).level, folder))
    if not document.objects:
        raise LevelError(f"{file}: this level has no objects to place")
    units = units_of(document, document.level.objects)
    if units.objects or len(units.groups) > 1 or not units.groups[0].part:
        document.apply(grouped(document, document.level.objects), "")
        document.apply(made_part(document, document.level.objects), "")
    (copy,) = units_of(document, document.level.objects).groups
    # Each time that a plain level is placed, it must be the same part.
    is_own = [copy] == units.groups
    return part_level(document, copy) if is_own else _as_named_part(part_level(document, copy), copy, file.stem)


def _as_named_part(level: Level, copy: Group, name: str) -> Level:
    groups = [replace(each, name=f"{name} 1", part=name) if each.id == copy.id else each for each in level.groups]
    return replace(level, name=name, groups=groups)
