"""Duplicating, and the clipboard's text: a level file that holds just the objects copied."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from leveleditor.editing.document import Document
from leveleditor.editing.edit import Edit
from leveleditor.formats.base import ReadOptions, Source
from leveleditor.formats.level_json import read
from leveleditor.formats.texture_paths import rebased_objects
from leveleditor.formats.writing import encoded
from leveleditor.model.level import Level, Settings, random_id
from leveleditor.model.settings import Group
from leveleditor.model.shapes import LevelObject

# In the copied level's `source`: the folder that its texture paths start from.
_FOLDER = "copied_from"


def copies(settings: Settings, sets: Iterable[Sequence[LevelObject]], groups: Sequence[Group] = ()) -> Edit:
    """Adds each set of objects anew, in groups of their own. A copy has no row in a script to go back to."""
    names = {group.id: group.name for group in (*settings.groups, *groups)}
    put: list[LevelObject] = []
    new_groups: list[Group] = []
    for objects in sets:
        renamed = {old: random_id() for old in {item.group for item in objects} - {""}}
        new_groups += [Group(id=new, name=names.get(old, old)) for old, new in renamed.items()]
        put += [replace(item, id="", group=renamed.get(item.group, ""), source=None) for item in objects]
    return Edit(put, settings=replace(settings, groups=(*settings.groups, *new_groups)) if new_groups else None)


def clipboard_text(document: Document, objects: Sequence[LevelObject]) -> str:
    used = {item.group for item in objects}
    groups = tuple(group for group in document.settings.groups if group.id in used)
    source = {_FOLDER: str(document.folder)} if any(item.texture for item in objects) else None
    return encoded(Level(objects=tuple(objects), groups=groups, source=source)).decode()


def from_clipboard(text: str, folder: Path) -> Level:
    """The level in the text, with its texture paths starting from `folder`. Lines copied from a file will do too."""
    if '"objects"' not in text and '"shape"' in text:
        lines = text.strip().rstrip(",")
        text = json.dumps({"format": "leveleditor", "version": 1})[:-1] + f', "objects": [{lines.strip("[]")}]}}'
    level = read(Source(Path("clipboard"), text.encode(errors="replace")), ReadOptions())
    origin = level.source.get(_FOLDER) if isinstance(level.source, dict) else None
    return replace(
        level, objects=rebased_objects(level.objects, Path(origin) if isinstance(origin, str) else None, folder)
    )
