"""Decodes a valid level file straight into the model, in one pass.

msgspec silently keeps the last value of a repeated key, which this format forbids. A second parse to find such keys
would double the time. So colons are counted: a key that was dropped leaves a colon in the text that the decoded values
do not account for.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from operator import attrgetter
from typing import Any

import msgspec
from msgspec.structs import FieldInfo

from leveleditor.formats.base import UTF_8, Source
from leveleditor.formats.level_json import schema
from leveleditor.formats.level_json.writer import plain
from leveleditor.formats.limits import MAX_JSON_VALUES, MAX_OBJECTS, too_many_objects
from leveleditor.model import progress
from leveleditor.model.errors import LevelError
from leveleditor.model.level import Level, Settings
from leveleditor.model.shapes import AnyShape, LevelObject

# A batch takes about 10 ms, after which the user can cancel.
_OBJECTS_PER_BATCH = 4096
_decode_objects = msgspec.json.Decoder(list[AnyShape]).decode


class _File(Settings, frozen=True, kw_only=True):
    format: str
    version: int
    objects: list[msgspec.Raw]


def read_strictly(source: Source) -> Level | None:
    """Returns None unless the file is entirely valid. Raises `LevelError` only for a file that is past a limit."""
    data = source.data.removeprefix(source.mark) if source.encoding == UTF_8 else source.text.encode()
    if len(data) > MAX_JSON_VALUES and data.count(b",") + 2 * (data.count(b"[") + data.count(b"{")) > MAX_JSON_VALUES:
        message = f"the file holds over {MAX_JSON_VALUES:,} JSON values, the most that is read; split it"
        raise source.error(None, message)
    try:
        file = msgspec.json.decode(data, type=_File)
    except (msgspec.DecodeError, RecursionError):
        return None
    if len(file.objects) > MAX_OBJECTS:
        raise source.error(None, too_many_objects(len(file.objects)))
    if file.format != schema.FORMAT_NAME or not 1 <= file.version <= schema.VERSION:
        return None
    try:
        objects, colons = _objects(file.objects)
        level = Level.of(file, tuple(objects))
        _require_unique_top_keys(data, level.settings, data.count(b":") - colons)
        return level
    except (msgspec.DecodeError, RecursionError, LevelError):
        return None


def _objects(texts: list[msgspec.Raw]) -> tuple[list[LevelObject], int]:
    """Returns the objects, and the number of colons in their text."""
    objects: list[LevelObject] = []
    total = 0
    for begin in range(0, len(texts), _OBJECTS_PER_BATCH):
        progress.report("Checking objects", begin / len(texts))
        text = b"[%s]" % b",".join(texts[begin : begin + _OBJECTS_PER_BATCH])
        batch = _decode_objects(text)
        colons = text.count(b":")
        # An escape may spell a colon, so text with a backslash needs the exact test.
        if b"\\" in text or not _accounts_for(batch, colons):
            _require_unique_keys(text)
        objects += batch
        total += colons
    return objects, total


def _require_unique_keys(text: bytes) -> None:
    """This is the exact test, which parses the text again."""
    if _colons(msgspec.json.decode(text)) != text.count(b":") + text.lower().count(b"\\u003a"):
        raise LevelError("a key is repeated")


def _require_unique_top_keys(data: bytes, settings: Settings, colons: int) -> None:
    """`colons` is the number outside the objects."""
    if b"\\" in data or len(schema.FILE_KEYS) + _colons(plain(settings)) != colons:
        top = msgspec.json.decode(data, type=dict[str, msgspec.Raw])
        others = b"[%s]" % b",".join(bytes(top[key]) for key in top if key != "objects")
        _require_unique_keys(others)
        if len(top) + others.count(b":") != colons:
            raise LevelError("a key is repeated")


def _colons(value: Any) -> int:
    return msgspec.json.encode(value).count(b":")


def _accounts_for(objects: Sequence[LevelObject], colons: int) -> bool:
    """Tells whether the objects' fields explain every colon. In most files, the first few fields do."""
    return colons in accumulate(_colons_by_field(objects))


def _colons_by_field(objects: Sequence[LevelObject]) -> Iterator[int]:
    """Never counts more than the text had, since a value that is not the default must have been given."""
    optional: list[tuple[list[LevelObject], FieldInfo]] = []
    for kind, group in schema.by_shape(objects).items():
        fields = schema.struct_fields(kind).values()
        # Every object has its "shape" and its required fields.
        yield len(group) * (1 + sum(field.required for field in fields))
        optional += [(group, field) for field in fields if not field.required]
    # The fields that a group's first object sets are the likeliest, so they come first.
    optional.sort(key=lambda pair: getattr(pair[0][0], pair[1].name) == pair[1].default)
    for group, field in optional:
        yield from _colons_in_column(list(map(attrgetter(field.name), group)), field)


def _colons_in_column(column: list[Any], field: FieldInfo) -> Iterator[int]:
    """Yields the colons after the keys, and then those within the values, as in "builtin:brick"."""
    default = schema.default_of(field)
    defaults = column.count(default)
    yield len(column) - defaults
    if defaults < len(column) and (schema.is_text(field.type) or schema.is_free_form(field.type)):
        yield _colons(column) - defaults * _colons(default)
