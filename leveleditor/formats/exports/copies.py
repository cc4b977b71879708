"""Copies of a level's images, to go beside an export."""

import hashlib
import io
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from msgspec.structs import replace
from PIL import Image, ImageChops

from leveleditor.formats.disk import read_if_regular, regular_file_size
from leveleditor.formats.exports.writer import Links
from leveleditor.formats.images import IMAGE_SUFFIXES, builtin_textures, file_of
from leveleditor.formats.limits import MAX_IMAGE_BYTES
from leveleditor.formats.texture_paths import retextured, texture_for, textures_of
from leveleditor.model import progress
from leveleditor.model.level import Level

COPIES_FOLDER = "textures"
# Browsers show more kinds than the editor does. Anything else that a level names as a texture is not ours to hand on.
_COPIED_SUFFIXES = (*IMAGE_SUFFIXES, ".bmp", ".ico", ".jfif", ".svg", ".tif", ".tiff")
# In characters, to keep paths within Windows's limit.
_MAX_STEM = 40


@dataclass
class Copies:
    """How the export names each texture, and the files that must be written for that."""

    level: Level
    names: dict[str, str] = field(default_factory=dict)
    files: dict[Path, bytes] = field(default_factory=dict)

    def add(self, original: Path, data: bytes, folder: Path) -> str:
        """A copy is named by its content, so it never replaces another image."""
        stem = re.sub(r"[^\w-]+", "_", original.stem)[:_MAX_STEM]
        name = f"{COPIES_FOLDER}/{stem}-{hashlib.sha256(data).hexdigest()[:8]}{original.suffix.lower()}"
        self.files[folder / name] = data
        return name


def image_bytes(file: Path | None) -> bytes | None:
    """None for what is missing, or is no image file."""
    if file and regular_file_size(file) and file.resolve().suffix.lower() in _COPIED_SUFFIXES:
        return read_if_regular(file, MAX_IMAGE_BYTES) or None
    return None


def copies_for(level: Level, folder: Path, links: Links, warn: Callable[[str], None]) -> Copies:
    """Images under `folder` stay where they are."""
    copies = Copies(level)
    for texture in textures_of(level.objects):
        progress.report("Copying images")
        file, is_builtin = file_of(texture, level.folder), texture in builtin_textures()
        if texture.startswith("data:") or (is_builtin and links != "all"):
            continue
        data = image_bytes(file)
        if file is None or data is None:
            warn(f'"{texture}" is no image file on this machine, so it was not copied; fix the path')
        elif is_builtin or not file.is_relative_to(folder):
            copies.names[texture] = copies.add(file, data, folder)
        else:
            copies.names[texture] = texture_for(file, folder)
    if links == "tinted":
        _tint_builtins(copies, folder)
    return copies


def _tint_builtins(copies: Copies, folder: Path) -> None:
    @cache
    def tinted(texture: str, color: str) -> str:
        if texture not in builtin_textures():
            return texture
        file, png = builtin_textures()[texture], io.BytesIO()
        with Image.open(file) as image:
            ImageChops.multiply(image.convert("RGBA"), Image.new("RGBA", image.size, color)).save(png, "PNG")
        name = copies.add(file, png.getvalue(), folder)
        copies.names[name] = name  # it starts from the output already
        return name

    copies.level = replace(copies.level, objects=[retextured(item, tinted) for item in copies.level.objects])
