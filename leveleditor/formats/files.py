"""Loads levels in every format. A new format is one more entry in `FORMATS`."""

import gc
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from os import PathLike
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from leveleditor.formats.base import Format, ReadOptions, Source
from leveleditor.formats.grids.format import GRID_FORMATS
from leveleditor.formats.level_json import LEVEL_FORMAT
from leveleditor.formats.script.format import SCRIPT_FORMAT
from leveleditor.model import values
from leveleditor.model.errors import LevelError, LevelWarning
from leveleditor.model.level import Level

FORMATS: tuple[Format, ...] = (LEVEL_FORMAT, *GRID_FORMATS, SCRIPT_FORMAT)
READABLE = tuple(entry for entry in FORMATS if entry.read)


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


def open_level(path: Path, options: ReadOptions | None = None) -> Opened:
    source = _source(path)
    entry = _format_of(source)
    if entry is None or entry.read is None:
        known = ", ".join(f"{each.title.lower()} ({' '.join(each.suffixes)})" for each in READABLE)
        raise source.error(None, f"this is no kind of file that leveleditor reads: {known}")
    with collector_paused():
        level = replace(entry.read(source, options or ReadOptions()), folder=folder_of(path))
    return Opened(level, entry, source.warnings)


def folder_of(path: Path) -> Path:
    return path.absolute().parent.resolve()


def _source(path: Path) -> Source:
    try:
        return Source(path, path.read_bytes())
    except OSError as error:
        raise LevelError(f"{path}: cannot read it: {error.strerror or error}") from None


def _format_of(source: Source) -> Format | None:
    """Content decides first, since files get renamed; the ending then picks the reader that explains best."""
    by_content = (entry for entry in READABLE if entry.recognises(source))
    by_ending = (entry for entry in reversed(READABLE) if source.path.suffix.lower() in entry.suffixes)
    return next(by_content, None) or next(by_ending, None)


def is_script(path: Path) -> bool:
    try:
        entry = _format_of(_source(path)) if path.is_file() else None
    except (LevelError, OSError):
        return False  # unreadable: writing will say what is wrong with it
    return entry is not None and entry.is_script


@contextmanager
def collector_paused() -> Iterator[None]:
    """A big level is a million small containers and no cycles; scanning them doubles the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
