"""Loads and saves levels in every format. A new format is one more entry in `FORMATS`."""

import gc
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from os import PathLike
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from leveleditor.formats.atomic import write_atomically
from leveleditor.formats.base import Format, ReadOptions, Source
from leveleditor.formats.level_json import LEVEL_FORMAT
from leveleditor.formats.script.format import SCRIPT_FORMAT
from leveleditor.formats.texture_paths import moved_to
from leveleditor.model import values
from leveleditor.model.errors import LevelError, LevelWarning
from leveleditor.model.level import Level

FORMATS: tuple[Format, ...] = (LEVEL_FORMAT, SCRIPT_FORMAT)
READABLE = tuple(entry for entry in FORMATS if entry.read)
WRITABLE = {entry.name: entry for entry in FORMATS if entry.write}


@dataclass(frozen=True)
class Opened:
    level: Level
    format: Format
    warnings: list[str]


def load(path: str | PathLike[str], **options: Any) -> Level:
    """Reads a level from any readable format. Raises `LevelError`, and warns with `LevelWarning`."""
    for name in options:
        values.one_of(name, "option", [field.name for field in fields(ReadOptions)])
    opened = open_level(Path(path), ReadOptions(**options))
    for message in opened.warnings:
        warnings.warn(message, LevelWarning, stacklevel=2)
    return opened.level


def save(level: Level, path: str | PathLike[str]) -> None:
    """Writes a level file, atomically. Texture paths are rewritten to name the same images from there."""
    export(level, path, LEVEL_FORMAT.name)


def export(level: Level, path: str | PathLike[str], format: str | None = None) -> None:
    """Writes a level in the named format, or else in the one that the path's ending stands for."""
    write_level(level, Path(path), format)


def open_level(path: Path, options: ReadOptions | None = None) -> Opened:
    source = _source(path)
    entry = _format_of(source)
    if entry is None or entry.read is None:
        known = ", ".join(f"{each.title.lower()} ({' '.join(each.suffixes)})" for each in READABLE)
        raise source.error(None, f"this is no kind of file that leveleditor reads: {known}")
    with _collector_paused():
        level = replace(entry.read(source, options or ReadOptions()), folder=_folder_of(path))
    return Opened(level, entry, source.warnings)


def write_level(level: Level, path: Path, format_name: str | None = None, *, replace_script: bool = False) -> Level:
    """Writes the level, and returns it as written: with its texture paths starting from the new folder."""
    if not isinstance(level, Level):
        raise LevelError(f"{path}: only a Level can be written, not {type(level).__name__}")
    if not replace_script and _is_script(path):
        raise LevelError(f"{path}: this is a script, and writing would replace it; choose another name, or use --force")
    if format_name is None:
        format_name = next((name for name, entry in WRITABLE.items() if path.suffix.lower() in entry.suffixes), None)
    if format_name is None:
        endings = " or ".join(entry.suffixes[0] for entry in WRITABLE.values())
        raise LevelError(f"{path}: no format is written under this ending; use {endings}, or name a format")
    level = moved_to(level, _folder_of(path))
    write_atomically(path, encoded(level, format_name))
    return level


def encoded(level: Level, format_name: str = LEVEL_FORMAT.name) -> bytes:
    write = WRITABLE[values.one_of(format_name, "format", WRITABLE)].write
    assert write is not None
    with _collector_paused():
        return write(level)


def _folder_of(path: Path) -> Path:
    return path.absolute().parent.resolve()


def _source(path: Path) -> Source:
    try:
        return Source(path, path.read_bytes())
    except OSError as error:
        raise LevelError(f"{path}: cannot read it: {error.strerror or error}") from None


def _format_of(source: Source) -> Format | None:
    """Content decides first, since files get renamed; the ending then picks the reader that explains best."""
    by_content = (entry for entry in READABLE if entry.recognises(source))
    by_ending = (entry for entry in READABLE if source.path.suffix.lower() in entry.suffixes)
    return next(by_content, None) or next(by_ending, None)


def _is_script(path: Path) -> bool:
    try:
        entry = _format_of(_source(path)) if path.is_file() else None
    except (LevelError, OSError):
        return False  # unreadable: writing will say what is wrong with it
    return entry is not None and entry.is_script


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A big level is a million small containers and no cycles; scanning them doubles the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
