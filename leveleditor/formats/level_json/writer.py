"""Writes the level file canonically. Objects are encoded a field at a time, which keeps the loops out of Python."""

from collections.abc import Sequence
from functools import cache
from itertools import compress, repeat
from operator import attrgetter, ne
from typing import Any

import msgspec

from leveleditor.formats.level_json.header import FORMAT_NAME, FREE_FORM, VERSION
from leveleditor.formats.limits import MAX_FILE_BYTES, MAX_OBJECTS, too_large, too_many_objects
from leveleditor.model import progress
from leveleditor.model.errors import LevelError
from leveleditor.model.level import Level
from leveleditor.model.shapes import LevelObject, Marker, dimension_fields

_BATCH = 4096
_NUMBERS = frozenset(("position", "rotation", "size", "radius", "height", "tube", "opacity", "texture_size"))
_WORDS = frozenset(("id", "name", "role", "color", "gradient", "texture", "layer", "group"))
_encode_lines = msgspec.json.Encoder().encode_lines


def write(level: Level) -> bytes:
    """Refuses a level that could not be loaded again."""
    if len(level.objects) > MAX_OBJECTS:
        raise LevelError(too_many_objects(len(level.objects)))
    top = {"format": FORMAT_NAME, "version": VERSION, **plain(level.settings)}
    head = b"".join(b'  "%s": %s,\n' % (key.encode(), _one_line(value)) for key, value in top.items())
    lines: list[bytes] = []
    for begin in range(0, len(level.objects), _BATCH):
        progress.report("Writing objects", begin / len(level.objects))
        lines += _lines(level.objects[begin : begin + _BATCH])
    body = (b"\n    ", b",\n    ".join(lines), b"\n  ") if lines else ()
    data = b"".join((b"{\n", head, b'  "objects": [', *body, b"]\n}\n"))
    if len(data) > MAX_FILE_BYTES:
        raise LevelError(too_large("this level's file", MAX_FILE_BYTES))
    return data


def _lines(objects: Sequence[LevelObject]) -> list[bytes]:
    kinds = list(map(type, objects))
    lines = {kind: iter(_lines_of_kind(kind, [item for item in objects if type(item) is kind])) for kind in set(kinds)}
    return list(map(next, map(lines.__getitem__, kinds)))


def _lines_of_kind(kind: type[LevelObject], objects: list[LevelObject]) -> list[bytes]:
    columns: list[list[bytes]] = []
    for name, default in _saved_fields(kind):
        prefix = b'%s"%s": ' % (b", " if columns else b"{", name.encode())
        if name == "shape":
            columns.append([prefix + _one_line(objects[0].shape)] * len(objects))
            continue
        column = list(map(attrgetter(name), objects))
        if column != [default] * len(column):
            is_written = list(map(ne, column, repeat(default)))
            texts = _texts(name, prefix, list(compress(column, is_written)))
            if len(texts) < len(column):
                texts.reverse()
                texts = [texts.pop() if written else b"" for written in is_written]
            columns.append(texts)
    return list(map(b"".join, zip(*columns, repeat(b"}"))))


def _texts(name: str, prefix: bytes, column: list[Any]) -> list[bytes]:
    if name in _NUMBERS:
        encoded = _encode_lines(column).replace(b".0,", b",").replace(b".0]", b"]").replace(b".0\n", b"\n")
        encoded = encoded.replace(b",", b", ")
    elif name in _WORDS:
        encoded = _encode_lines(column)
    else:
        return [prefix + _one_line(value if name in FREE_FORM else plain(value)) for value in column]
    return (prefix + encoded[:-1].replace(b"\n", b"\n" + prefix)).split(b"\n")


def _one_line(value: Any) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=0)


def plain(value: Any) -> Any:
    """A model value as canonical JSON data: no defaults, and whole numbers without a point."""
    kind: type = type(value)
    if kind is float:
        return int(value) if value.is_integer() else value
    if kind is tuple:
        return [plain(item) for item in value]
    if isinstance(value, msgspec.Struct):
        return {
            name: content if name in FREE_FORM else plain(content)
            for name, default in _saved_fields(kind)
            if (content := getattr(value, name)) != default
        }
    return value


@cache
def _saved_fields(kind: type[msgspec.Struct]) -> list[tuple[str, Any]]:
    """Each field in the order written, with the value at which it is left out."""
    defaults = {field.name: field.default for field in msgspec.structs.fields(kind)}
    if not issubclass(kind, LevelObject):
        return list(defaults.items())
    # A reader that takes a missing role for "solid" must not mistake a marker for one.
    always = dict.fromkeys(["shape", "role"] if kind is Marker else ["shape"], msgspec.NODEFAULT)
    order = dict.fromkeys(["id", "name", "shape", "role", "position", "rotation", *dimension_fields(kind), *defaults])
    return [(name, (defaults | always)[name]) for name in order]
