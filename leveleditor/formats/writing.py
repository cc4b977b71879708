"""Saves and exports levels. A new format is one more entry in `WRITABLE`."""

from os import PathLike
from pathlib import Path

from leveleditor.formats.atomic import write_atomically
from leveleditor.formats.files import collector_paused, folder_of, is_script
from leveleditor.formats.level_json import LEVEL_FORMAT
from leveleditor.formats.texture_paths import moved_to
from leveleditor.model import values
from leveleditor.model.errors import LevelError
from leveleditor.model.level import Level

WRITABLE = {entry.name: entry for entry in (LEVEL_FORMAT,)}


def save(level: Level, path: str | PathLike[str]) -> None:
    """Writes a level file, atomically. Texture paths are rewritten to name the same images from there."""
    export(level, path, LEVEL_FORMAT.name)


def export(level: Level, path: str | PathLike[str], format: str | None = None) -> None:
    """Writes a level in the named format, or else in the one that the path's ending stands for."""
    write_level(level, Path(path), format)


def write_level(level: Level, path: Path, format_name: str | None = None, *, replace_script: bool = False) -> Level:
    """Writes the level, and returns it as written: with its texture paths starting from the new folder."""
    if not isinstance(level, Level):
        raise LevelError(f"{path}: only a Level can be written, not {type(level).__name__}")
    if not replace_script and is_script(path):
        raise LevelError(f"{path}: this is a script, and writing would replace it; choose another name, or use --force")
    if format_name is None:
        format_name = next((name for name, entry in WRITABLE.items() if path.suffix.lower() in entry.suffixes), None)
    if format_name is None:
        endings = " or ".join(entry.suffixes[0] for entry in WRITABLE.values())
        raise LevelError(f"{path}: no format is written under this ending; use {endings}, or name a format")
    level = moved_to(level, folder_of(path))
    write_atomically(path, encoded(level, format_name))
    return level


def encoded(level: Level, format_name: str = LEVEL_FORMAT.name) -> bytes:
    write = WRITABLE[values.one_of(format_name, "format", WRITABLE)].write
    assert write is not None
    with collector_paused():
        return write(level)
