"""Texture paths are relative to the level's file, so they change when the file moves."""

import os
import re
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from leveleditor.model.level import Level
from leveleditor.model.shapes import LevelObject

# `builtin:`, `https:`, `data:` and the like, or a network share; one letter before a colon is a drive.
_NOT_A_FILE = re.compile(r"[a-z][a-z0-9+.-]+:|[/\\]{2}", re.IGNORECASE)
_ROOTED = re.compile(r"[/\\]|[a-z]:", re.IGNORECASE)


def image_file(texture: str, folder: Path | None) -> Path | None:
    """The local file that a texture names, whether or not it exists."""
    if _NOT_A_FILE.match(texture) or "\0" in texture:
        return None
    return Path(os.path.normpath((folder or Path.cwd()) / texture.replace("\\", "/")))


def texture_for(image: Path, folder: Path | None) -> str:
    """How a level in `folder` names an image."""
    try:
        return Path(os.path.relpath(image, folder or Path.cwd())).as_posix()
    except ValueError:  # on another drive
        return image.as_posix()


def rebased_objects(objects: tuple[LevelObject, ...], old: Path | None, new: Path | None) -> tuple[LevelObject, ...]:
    """The objects, naming the same images from the folder `new` as they did from `old`."""
    if old is None or old == new:
        return objects

    @cache
    def rebased(texture: str) -> str:
        image = image_file(texture, old)
        return texture if image is None or _ROOTED.match(texture) else texture_for(image, new)

    return tuple(
        replace(item, texture=rebased(item.texture)) if item.texture and rebased(item.texture) != item.texture else item
        for item in objects
    )


def moved_to(level: Level, folder: Path) -> Level:
    return replace(level, objects=rebased_objects(level.objects, level.folder, folder), folder=folder)
