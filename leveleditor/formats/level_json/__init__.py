"""The level file. A sound one is decoded in one pass; any other with care, to mend it or list its mistakes."""

import re

from leveleditor.formats.base import Format, ReadOptions, Source
from leveleditor.formats.level_json.careful import read_carefully, require_readable_size
from leveleditor.formats.level_json.header import FORMAT_NAME, VERSION
from leveleditor.formats.level_json.quick import read_quickly
from leveleditor.formats.level_json.writer import plain, write
from leveleditor.model.level import Level

__all__ = ["FORMAT_NAME", "LEVEL_FORMAT", "VERSION", "plain", "read", "write"]

_OPENING = re.compile(r"(?:\s++|//.*+|/\*(?s:.*?)\*/|```\w*+|<{7}.*+)*+\{")


def read(source: Source, options: ReadOptions) -> Level:
    """Raises `DamagedLevel` if a part of the level is valid, and else `LevelError`."""
    if source.encoding != "utf-8-sig":  # it must be decoded even to be read quickly
        require_readable_size(source)
    if source.encoding == "cp1252":
        source.warn(None, "the file is not UTF-8, so it was read as Windows-1252; check names and save it as UTF-8")
    return read_quickly(source) or read_carefully(source)


def _recognises(source: Source) -> bool:
    name = f'"{FORMAT_NAME}"'
    return bool(_OPENING.match(source.head)) and (name in source.head.lower() or name in source.text)


LEVEL_FORMAT = Format(name="level", title="Level", suffixes=(".json",), recognises=_recognises, read=read)
