"""Decodes a sound level file straight into the model."""

import codecs
from collections.abc import Iterator, Sequence
from itertools import repeat
from operator import attrgetter, is_not
from typing import Any

import msgspec

from leveleditor.formats.base import Source
from leveleditor.formats.level_json.header import FORMAT_NAME, FREE_FORM, HEADER, VERSION
from leveleditor.formats.level_json.writer import plain
from leveleditor.formats.limits import MAX_JSON_VALUES, MAX_OBJECTS, too_many_objects
from leveleditor.model import progress
from leveleditor.model.errors import LevelError
from leveleditor.model.level import Level, Settings
from leveleditor.model.shapes import SHAPES, AnyShape, LevelObject, Marker

_DEFAULTS = {field.name: field.default for field in msgspec.structs.fields(LevelObject)}
_COMMONEST_FIRST = tuple(dict.fromkeys(["id", "position", "rotation", "color", "role", "texture", *_DEFAULTS]))
_REQUIRED_KEYS = {kind: 1 + sum(field.required for field in msgspec.structs.fields(kind)) for kind in SHAPES.values()}
_MAY_HOLD_COLONS = ("name", "texture", *FREE_FORM)
_BATCH = 4096
_decode_objects = msgspec.json.Decoder(list[AnyShape]).decode


class _File(Settings, frozen=True, kw_only=True):
    format: str
    version: int
    objects: list[msgspec.Raw]


def read_quickly(source: Source) -> Level | None:
    """None if anything at all is unusual. Raises only for a file past a limit."""
    data = source.data.removeprefix(codecs.BOM_UTF8) if source.encoding == "utf-8-sig" else source.text.encode()
    if len(data) > MAX_JSON_VALUES and data.count(b",") + 2 * (data.count(b"[") + data.count(b"{")) > MAX_JSON_VALUES:
        raise source.error(
            None, f"the file holds over {MAX_JSON_VALUES:,} JSON values, the most that is read; split it"
        )
    try:
        file = msgspec.json.decode(data, type=_File)
    except (msgspec.DecodeError, RecursionError):
        return None
    if len(file.objects) > MAX_OBJECTS:
        raise source.error(None, too_many_objects(len(file.objects)))
    if (file.format, file.version) != (FORMAT_NAME, VERSION):
        return None
    try:
        objects, colons = _objects(file.objects)
        level = Level.of(file, tuple(objects))
        _require_single_top_keys(data, level.settings, data.count(b":") - colons)
        return level
    except (msgspec.DecodeError, RecursionError, LevelError):
        return None


def _objects(texts: list[msgspec.Raw]) -> tuple[list[LevelObject], int]:
    """The objects, and how many colons their text has."""
    objects: list[LevelObject] = []
    total = 0
    for begin in range(0, len(texts), _BATCH):
        progress.report("Checking objects", begin / len(texts))
        text = b"[%s]" % b",".join(texts[begin : begin + _BATCH])
        batch = _decode_objects(text)
        colons = text.count(b":")
        if b"\\" in text or not _accounts_for(batch, colons):
            _require_colons_kept(text)
        objects += batch
        total += colons
    return objects, total


# msgspec takes the last value of a repeated key without a word. But a dropped key takes its colon with it, and
# counting colons is far quicker than a second parse.


def _require_colons_kept(text: bytes) -> None:
    if _colons(msgspec.json.decode(text)) != text.count(b":") + text.lower().count(b"\\u003a"):
        raise LevelError("a key may be repeated")


def _require_single_top_keys(data: bytes, settings: Settings, colons: int) -> None:
    """`colons` counts those outside the objects."""
    if b"\\" in data or len(HEADER) + _colons(plain(settings)) != colons:
        top = msgspec.json.decode(data, type=dict[str, msgspec.Raw])
        others = b"[%s]" % b",".join(bytes(top[key]) for key in top if key != "objects")
        _require_colons_kept(others)
        if len(top) + others.count(b":") != colons:
            raise LevelError("a key is repeated")


def _colons(value: Any) -> int:
    return msgspec.json.encode(value).count(b":")


def _accounts_for(objects: Sequence[LevelObject], colons: int) -> bool:
    """Whether the fields that were given explain every colon. Most files need only the first few looked at."""
    for found in _colons_by_field(objects):
        colons -= found
        if colons == 0:
            return True
    return False


def _colons_by_field(objects: Sequence[LevelObject]) -> Iterator[int]:
    """Never more than the text had: a field left out holds the very object that is its default."""
    yield sum(map(_REQUIRED_KEYS.__getitem__, map(type, objects)))
    for name in _COMMONEST_FIRST:
        column = list(map(attrgetter(name), objects))
        given = sum(map(is_not, column, repeat(_DEFAULTS[name])))
        if name == "role":  # a marker has another default
            given -= list(map(type, objects)).count(Marker)
        yield given + (_colons(column) if given and name in _MAY_HOLD_COLONS else 0)
