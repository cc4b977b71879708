"""Finds and decodes the images that textures name. Only local files are read."""

from functools import cache, lru_cache
from pathlib import Path

from PIL import Image

from leveleditor.formats.disk import plain_size
from leveleditor.formats.limits import MAX_IMAGE_BYTES
from leveleditor.formats.pictures import decode_picture
from leveleditor.formats.texture_paths import image_file
from leveleditor.locations import RESOURCES
from leveleditor.model.errors import LevelError
from leveleditor.model.presets import key_color, tint_of
from leveleditor.model.roles import (
    BUILTIN,
    ROLES,
    SCENERY_ROLES,
)
from leveleditor.model.shapes import DEFAULT_COLOR, LevelObject

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".avif", ".gif")
_DECODERS = ("PNG", "JPEG", "WEBP", "AVIF", "GIF")
# In pixels a side. A larger image is reduced, to bound the GPU's memory.
_MAX_SIDE = 2048


@cache
def builtin_textures() -> dict[str, Path]:
    return {BUILTIN + file.stem: file for file in sorted((RESOURCES / "textures").glob("*.png"))}


def file_of(texture: str, folder: Path | None) -> Path | None:
    return builtin_textures().get(texture) or image_file(texture, folder)


def is_missing(texture: str, folder: Path | None) -> bool:
    return not plain_size(file_of(texture, folder))


def decode(file: Path | None, largest: int = _MAX_SIDE) -> Image.Image | None:
    """The image as RGBA, no larger than asked; None if it is missing, broken or too large."""
    if file is None or not 0 < plain_size(file) <= MAX_IMAGE_BYTES:
        return None
    try:
        with file.open("rb") as opened:
            image = decode_picture(opened, _DECODERS, largest)
    except (OSError, LevelError):
        return None
    image.thumbnail((largest, largest))
    return image


def placeholder_tint(texture: str) -> str:
    """By the file's name alone, so that it is the same wherever the level is saved."""
    return tint_of(texture.replace("\\", "/").rpartition("/")[2], saturation=0.3, value=0.9)


def paint_of(item: LevelObject) -> str:
    """An object's colour, or its role's if it has none of its own."""
    if item.color != DEFAULT_COLOR or item.role in SCENERY_ROLES:
        return item.color
    return (
        key_color(item.key_names[0])
        if ROLES[item.role].key in ("gives", "needs") and item.key_names
        else ROLES[item.role].color
    )


def overall_color(item: LevelObject, folder: Path | None) -> str:
    """One colour to stand for an object, in the plan and in lists."""
    if item.texture is None or item.texture in builtin_textures():
        return paint_of(item)
    return _average_color(item.texture, folder)


@lru_cache(maxsize=1024)
def _average_color(texture: str, folder: Path | None) -> str:
    image = decode(file_of(texture, folder), 32)
    return "#" + image.resize((1, 1)).tobytes()[:3].hex() if image else placeholder_tint(texture)


def forget_images() -> None:
    _average_color.cache_clear()
