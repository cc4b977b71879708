"""Copies of a level's images, to go beside an export."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from leveleditor.formats.images import IMAGE_SUFFIXES, file_of
from leveleditor.formats.limits import MAX_IMAGE_BYTES
from leveleditor.formats.texture_paths import texture_for, textures_of
from leveleditor.model import progress
from leveleditor.model.level import Level
from leveleditor.model.shapes import BUILTIN

COPIES_FOLDER = "textures"
# Browsers show more kinds than the editor does. Anything else that a level names as a texture is not ours to hand on.
_COPIED_SUFFIXES = (*IMAGE_SUFFIXES, ".bmp", ".ico", ".jfif", ".svg", ".tif", ".tiff")
_LONGEST_STEM = 40


@dataclass
class Copies:
    """How the export names each texture, and the files that must be written for that."""

    names: dict[str, str] = field(default_factory=dict)
    files: dict[Path, bytes] = field(default_factory=dict)


def image_bytes(file: Path | None) -> bytes | None:
    """None for what is missing, or is no image file."""
    try:
        if file and file.resolve().suffix.lower() in _COPIED_SUFFIXES and file.is_file():
            return file.read_bytes() if 0 < file.stat().st_size <= MAX_IMAGE_BYTES else None
    except (OSError, ValueError, RuntimeError):  # a link to itself raises the last
        pass
    return None


def copies_for(level: Level, folder: Path, with_builtins: bool, warn: Callable[[str], None]) -> Copies:
    """Images under `folder` stay where they are. A copy is named by its content, so it never replaces another image."""
    copies = Copies()
    for texture in textures_of(level.objects):
        progress.report("Copying images")
        file, is_builtin = file_of(texture, level.folder), texture.startswith(BUILTIN)
        if texture.startswith("data:") or (is_builtin and not with_builtins):
            continue
        data = image_bytes(file)
        if file is None or data is None:
            warn(f'"{texture}" is no image file on this machine, so it was not copied; mend the path')
            continue
        if is_builtin or not file.is_relative_to(folder):
            stem = re.sub(r"[^\w-]+", "_", file.stem)[:_LONGEST_STEM]
            file = folder / COPIES_FOLDER / f"{stem}-{hashlib.sha256(data).hexdigest()[:8]}{file.suffix.lower()}"
            copies.files[file] = data
        copies.names[texture] = texture_for(file, folder)
    return copies
