"""Loads levels in every format. A new format is one more entry in `FORMATS`."""

import re
import warnings
from dataclasses import dataclass, field, fields
from os import PathLike
from pathlib import Path
from typing import Any

from leveleditor.formats.archive import is_zip
from leveleditor.formats.base import DamagedLevel, Format, ReadOptions, Source, gc_paused, read_source
from leveleditor.formats.disk import folder_of, is_file, read_head
from leveleditor.formats.grids.format import SIGNED_GRID_FORMATS, TEXT_FORMAT
from leveleditor.formats.level_json import LEVEL_FORMAT
from leveleditor.formats.limits import MAX_SCRIPT_BYTES, MEGABYTE
from leveleditor.formats.pack import PACK_FORMAT, Pack, read_pack
from leveleditor.formats.script import SCRIPT_FORMAT
from leveleditor.model import progress, values
from leveleditor.model.errors import LevelError, LevelWarning
from leveleditor.model.level import Level

FORMATS: tuple[Format, ...] = (PACK_FORMAT, LEVEL_FORMAT, *SIGNED_GRID_FORMATS, SCRIPT_FORMAT, TEXT_FORMAT)
# What a file that cannot be read seems to be, by its start.
_LOOKALIKES = {
    rb"%PDF|(?s:.{0,400})<svg": "a drawing in SVG or PDF; save it as a PNG",
    rb"\xd0\xcf\x11\xe0": "a spreadsheet or a document; save it as CSV or as plain text",
    rb"(?s:.{0,400})<tileset": "a tile set of Tiled; open the map that uses it",
    rb"[^\0]*$": "text with no level and no maze in it",
    rb"": "binary data",
}


@dataclass(frozen=True)
class OpenedLevel:
    """A level, with what was learned from reading its file."""

    level: Level
    format: Format
    warnings: list[str]
    # These are the bytes that were read.
    data: bytes = field(default=b"", repr=False)
    # These matter only to someone who will edit the file, so only the editor shows them.
    notes: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    # Those of the remarks that tell of an option that does not apply.
    ignored: list[str] = field(default_factory=list)


def load(path: str | PathLike[str], **options: Any) -> Level:
    """Reads a level from any readable format. Raises `LevelError`, and warns with `LevelWarning`."""
    for name in options:
        values.one_of(name, "option", [option.name for option in fields(ReadOptions)])
    opened = open_level(Path(path), ReadOptions(**options))
    for message in (*opened.warnings, *opened.ignored):
        warnings.warn(message, LevelWarning, stacklevel=2)
    return opened.level


def open_level(path: Path, options: ReadOptions | None = None) -> OpenedLevel:
    progress.report("Reading the file")
    try:
        return _opened(read_source(path), options or ReadOptions())
    except MemoryError:
        pass  # Leaving the handler frees what was read, which makes room for the message.
    raise LevelError(f"{path}: there is not enough memory to read it")


def open_pack(path: Path, options: ReadOptions | None = None) -> tuple[Pack, list[str]]:
    """Returns all the levels of a pack, or any other file as a pack of one, and the warnings."""
    if is_zip(read_head(path, len("PK..")) or b""):
        source = read_source(path)
        return read_pack(source, options or ReadOptions()), source.warnings
    opened = open_level(path, options)
    return Pack.of(opened.level, path), opened.warnings


def _opened(source: Source, options: ReadOptions) -> OpenedLevel:
    folder = folder_of(source.path)
    entry = _format_of(source)
    if entry is None:
        known = ", ".join(f"{each.title.lower()} ({' '.join(each.suffixes)})" for each in FORMATS)
        guess = next(text for start, text in _LOOKALIKES.items() if re.match(start, source.data[:1024]))
        raise source.error(None, f"this seems to be {guess}. It is not a kind of file that leveleditor reads: {known}")
    with gc_paused():
        try:
            level = entry.read(source, options).in_folder(folder)
        except DamagedLevel as damaged:
            damaged.level = damaged.level.in_folder(folder)
            raise
    said = len(source.remarks)
    for option in fields(ReadOptions):
        if option.name not in entry.options and getattr(options, option.name) != getattr(ReadOptions(), option.name):
            flag = "--" + option.name.replace("_", "-")
            source.remark(None, f"warning: {flag} does not apply to this {entry.title.lower()}, and is ignored")
    return OpenedLevel(level, entry, source.warnings, source.data, source.notes, source.remarks, source.remarks[said:])


def format_of(path: Path) -> Format | None:
    """Returns the format that `open_level` would use, or None if there is none or the file cannot be read."""
    try:
        return _format_of(read_source(path)) if is_file(path) else None
    except LevelError:
        return None


def _format_of(source: Source) -> Format | None:
    """Content decides first, since files get renamed; otherwise the extension picks a reader to explain the failure."""
    start = source if len(source.data) <= MAX_SCRIPT_BYTES else Source(source.path, source.data[:MEGABYTE])
    by_content = (entry for entry in FORMATS if entry.recognises(start))
    by_extension = (entry for entry in reversed(FORMATS) if source.path.suffix.lower() in entry.suffixes)
    return next(by_content, None) or next(by_extension, None)


def is_script(path: Path) -> bool:
    """A script holds more than a level, so it is never replaced without asking. That goes for one with a grid too."""
    entry = format_of(path)
    return entry is SCRIPT_FORMAT or (entry is TEXT_FORMAT and path.suffix.lower() in SCRIPT_FORMAT.suffixes)
