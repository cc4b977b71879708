"""A recovery file: a line of JSON that says whose it is, the whole level, and then only what changes.

The level and each change are a record: its length, and then deflated lines of JSON, each a `_Part`. A record that was
cut off counts for nothing, so what is read is always a state that the level has been in.
"""

import json
import os
import struct
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from leveleditor.formats.atomic import write_atomically
from leveleditor.formats.disk import cannot
from leveleditor.model import progress
from leveleditor.model.errors import LevelError
from leveleditor.model.level import Level, Settings
from leveleditor.model.shapes import AnyShape, LevelObject

SUFFIX = ".recovery"
_FORMAT, _VERSION = "leveleditor-recovery", 2
_LENGTH = struct.Struct("<Q")
# In bytes. It keeps a damaged file from being read whole as its first line.
_MAX_HEADER = 1 << 16
# Encoding holds the interpreter, and with it the window, for about a millisecond a part.
_PART_OBJECTS = 1000
# Once the changes outweigh both this and the level, the file is written afresh.
_SMALL_BYTES = 1 << 18

# By id; None for an object that was removed.
Objects = Mapping[str, LevelObject | None]


class Header(msgspec.Struct, frozen=True, kw_only=True):
    name: str
    # Where texture paths start from.
    folder: str
    # The level's file, if it has one, how it was read, and what it held.
    origin: str | None = None
    origin_format: str = "level"
    options: dict[str, Any] = {}
    digest: str | None = None


class _Part(msgspec.Struct, omit_defaults=True):
    put: list[AnyShape] = []
    remove: list[str] = []
    settings: Settings | None = None


@dataclass(frozen=True)
class Recovered:
    level: Level
    # False if the last changes were cut off.
    is_whole: bool


class Journal:
    """Writes one recovery file, and holds a copy of the level's table of objects to write it afresh from."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._objects: dict[str, LevelObject] = {}
        self._unwritten: dict[str, LevelObject | None] = {}
        self._settings = Settings()
        # Of the file on disk; None while that cannot be added to.
        self._header: Header | None = None
        self._first_size = self._size = 0

    def restart(self, objects: dict[str, LevelObject]) -> None:
        self._objects, self._header = objects, None

    def take(self, changes: Objects) -> None:
        self._unwritten.update(changes)
        for key, item in changes.items():
            if item is None:
                self._objects.pop(key, None)
            else:
                self._objects[key] = item

    def write(self, header: Header, settings: Settings) -> None:
        """Raises `OSError` or `LevelError`, and then the next write starts the file afresh."""
        changes, self._unwritten = self._unwritten, {}
        new_settings, self._settings = None if settings is self._settings else settings, settings
        written, self._header = self._header, None
        if written == header and self._size < 2 * self._first_size + _SMALL_BYTES and self._is_as_left():
            self._append(_record(changes, new_settings))
        else:
            # Not msgspec, which refuses the file names that are no Unicode.
            top = json.dumps({"format": _FORMAT, "version": _VERSION, **msgspec.structs.asdict(header)})
            data = top.encode() + b"\n" + _record(self._objects, settings)
            write_atomically(self.path, data)
            self._first_size = self._size = len(data)
        self._header = header

    def _is_as_left(self) -> bool:
        return self.path.is_file() and self.path.stat().st_size == self._size

    def _append(self, record: bytes) -> None:
        with self.path.open("ab") as file:
            file.write(record)
            file.flush()
            os.fsync(file.fileno())
        self._size += len(record)


def read_header(path: Path) -> Header | None:
    """None for anything but a recovery file that this release can read."""
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            top = json.loads(file.readline(_MAX_HEADER))
        is_readable = top["format"] == _FORMAT and top["version"] in range(1, _VERSION + 1)
        return msgspec.convert(top, Header) if is_readable else None
    except (OSError, ValueError, LookupError, TypeError, RecursionError, msgspec.ValidationError):
        return None


def recover(path: Path, header: Header) -> Recovered:
    objects: dict[str, LevelObject] = {}
    settings, is_whole = None, True
    try:
        with path.open("rb") as file:
            file.readline(_MAX_HEADER)
            for part in (part for record in _records(file) for part in record):
                objects.update((item.id, item) for item in part.put)
                for key in part.remove:
                    objects.pop(key, None)
                settings = part.settings or settings
    except OSError as error:
        raise cannot("read it", path, error) from None
    except (zlib.error, struct.error, msgspec.MsgspecError):
        is_whole = False
    if settings is None:
        raise LevelError(f"{path}: this recovery file is damaged, and nothing can be read from it")
    return Recovered(Level.of(settings, tuple(objects.values()), Path(header.folder)), is_whole)


def _record(objects: Objects, settings: Settings | None) -> bytes:
    packer, encode = zlib.compressobj(1), msgspec.json.encode
    removed = [key for key, item in objects.items() if item is None]
    chunks = [packer.compress(encode(_Part(remove=removed, settings=settings)))]
    present = filter(None, objects.values())
    while put := list(islice(present, _PART_OBJECTS)):
        chunks.append(packer.compress(b"\n" + encode({"put": put})))
    data = b"".join([*chunks, packer.flush()])
    return _LENGTH.pack(len(data)) + data


def _records(file: BinaryIO) -> Iterator[list[_Part]]:
    size, decode = os.fstat(file.fileno()).st_size, msgspec.json.Decoder(_Part).decode
    while head := file.read(_LENGTH.size):
        lines, parts = zlib.decompress(file.read(min(_LENGTH.unpack(head)[0], size))).split(b"\n"), []
        for done, line in enumerate(lines):
            progress.report("Reading the objects", done / len(lines))
            parts.append(decode(line))
        yield parts
