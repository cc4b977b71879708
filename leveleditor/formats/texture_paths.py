"""The paths of images and music are relative to the level's file, so they change when the file moves."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from msgspec.structs import replace

from leveleditor.formats.disk import is_file
from leveleditor.model.level import Level
from leveleditor.model.presets import paint_of
from leveleditor.model.shapes import LevelObject

# This matches a scheme such as `builtin:` or `https:`, or a network share. One letter before a colon is a drive.
_NOT_A_FILE = re.compile(r"[a-z][a-z0-9+.-]+:|[/\\]{2}", re.IGNORECASE)
_ABSOLUTE = re.compile(r"[/\\]|[a-z]:", re.IGNORECASE)


def image_file(texture: str, folder: Path | None) -> Path | None:
    """Returns the local file that a texture names, whether or not it exists."""
    if _NOT_A_FILE.match(texture) or "\0" in texture:
        return None
    return Path(os.path.normpath((folder or Path.cwd()) / texture.replace("\\", "/")))


def texture_for(image: Path, folder: Path | None) -> str:
    """Returns the path by which a level in `folder` refers to an image."""
    try:
        return Path(os.path.relpath(image, folder or Path.cwd())).as_posix()
    except ValueError:  # The image is on another drive.
        return image.as_posix()


def textures_of(objects: Iterable[LevelObject]) -> list[str]:
    return sorted({texture for item in objects if item.texture or item.back for texture in item.textures})


def rebased_names(objects: Iterable[LevelObject], old: Path | None, new: Path | None) -> dict[str, str]:
    """Maps each texture path that is relative to the folder `old` to the path of the same image from `new`."""
    if old is None or old == new:
        return {}
    images = {texture: image_file(texture, old) for texture in textures_of(objects) if not _ABSOLUTE.match(texture)}
    return {texture: texture_for(image, new) for texture, image in images.items() if image}


def unreachable_from(objects: Iterable[LevelObject], folder: Path) -> list[str]:
    """Returns the textures that are found from the working directory, but not from `folder`."""

    def is_found(texture: str, start: Path | None) -> bool:
        image = image_file(texture, start)
        return image is not None and is_file(image)

    return [texture for texture in textures_of(objects) if is_found(texture, None) and not is_found(texture, folder)]


def retextured(item: LevelObject, name_for: Callable[[str, str], str | None]) -> LevelObject:
    """Changes the texture on each side of an object. `name_for` is given the texture and that side's colour."""
    if item.back and item.back.texture:
        item = replace(item, back=replace(item.back, texture=name_for(item.back.texture, item.back.color)))
    if item.texture and (name := name_for(item.texture, paint_of(item))) != item.texture:
        item = replace(item, texture=name)
    return item


def _renamed(objects: tuple[LevelObject, ...], names: Mapping[str, str]) -> tuple[LevelObject, ...]:
    return tuple(retextured(item, lambda texture, _: names.get(texture, texture)) for item in objects)


def rebased_objects(objects: tuple[LevelObject, ...], old: Path | None, new: Path | None) -> tuple[LevelObject, ...]:
    """Returns objects that refer to the same images from the folder `new` as these do from `old`."""
    names = rebased_names(objects, old, new)
    return _renamed(objects, names) if names else objects


def with_textures(level: Level, names: Mapping[str, str]) -> Level:
    return replace(level, objects=_renamed(level.objects, names)) if names else level


def moved_to(level: Level, folder: Path) -> Level:
    objects = rebased_objects(level.objects, level.folder, folder)
    return replace(with_music_from(level, folder), objects=objects, folder=folder)


def with_music_from(level: Level, folder: Path) -> Level:
    """Returns the level with the path that leads to its music from `folder`."""
    is_relative = level.music and level.folder not in (None, folder) and not _ABSOLUTE.match(level.music)
    file = image_file(level.music, level.folder) if is_relative else None
    return replace(level, music=texture_for(file, folder)) if file else level
