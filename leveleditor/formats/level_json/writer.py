"""Writes the level file in its canonical form.

Objects are encoded one field at a time for all objects of a shape, which keeps the inner loops out of Python.
"""

from functools import cache
from itertools import compress, repeat, starmap
from operator import attrgetter, ne
from typing import Any

import msgspec

from leveleditor.formats.level_json import schema
from leveleditor.formats.limits import MAX_FILE_BYTES, MAX_OBJECTS, too_large, too_many_objects
from leveleditor.model import progress
from leveleditor.model.errors import LevelError
from leveleditor.model.level import Level, Settings
from leveleditor.model.shapes import LevelObject, dimension_fields

# A batch takes about 10 ms, after which the user can cancel.
_OBJECTS_PER_BATCH = 4096
# An object's line starts with these keys. Its dimensions follow, and then the other fields in the model's order.
_LEADING_KEYS = ("id", "name", "shape", "role", "position", "rotation")
_encode_lines = msgspec.json.Encoder().encode_lines


def write(level: Level) -> bytes:
    """Raises `LevelError` for a level that is too large to be loaded again."""
    if len(level.objects) > MAX_OBJECTS:
        raise LevelError(too_many_objects(len(level.objects)))
    version = schema.lowest_version(Settings, [level])
    lines: list[bytes] = []
    for begin in range(0, len(level.objects), _OBJECTS_PER_BATCH):
        progress.report("Writing objects", begin / len(level.objects))
        batch = level.objects[begin : begin + _OBJECTS_PER_BATCH]
        shapes = schema.by_shape(batch)
        version = max(version, *starmap(schema.lowest_version, shapes.items()))
        texts = {kind: iter(_lines_of_shape(kind, group)) for kind, group in shapes.items()}
        lines += map(next, map(texts.__getitem__, map(type, batch)))
    top = {"format": schema.FORMAT_NAME, "version": version, **plain(level.settings)}
    head = b"".join(b'  "%s": %s,\n' % (key.encode(), _one_line(value)) for key, value in top.items())
    body = (b"\n    ", b",\n    ".join(lines), b"\n  ") if lines else ()
    data = b"".join((b"{\n", head, b'  "objects": [', *body, b"]\n}\n"))
    if len(data) > MAX_FILE_BYTES:
        raise LevelError(too_large("this level's file", MAX_FILE_BYTES))
    return data


def _lines_of_shape(kind: type[LevelObject], objects: list[LevelObject]) -> list[bytes]:
    columns: list[list[bytes]] = []
    for name, annotation, default in _saved_fields(kind):
        prefix = b'%s"%s": ' % (b", " if columns else b"{", name.encode())
        if name == "shape":
            columns.append([prefix + _one_line(objects[0].shape)] * len(objects))
            continue
        column = list(map(attrgetter(name), objects))
        if column != [default] * len(column):
            is_written = list(map(ne, column, repeat(default)))
            texts = _encoded_column(annotation, prefix, list(compress(column, is_written)))
            if len(texts) < len(column):
                texts.reverse()
                texts = [texts.pop() if written else b"" for written in is_written]
            columns.append(texts)
    return list(map(b"".join, zip(*columns, repeat(b"}"))))


def _encoded_column(annotation: Any, prefix: bytes, column: list[Any]) -> list[bytes]:
    """Numbers and strings are encoded in one call, and get the same form as `plain` and `_one_line` would give."""
    if schema.is_numeric(annotation):
        encoded = _encode_lines(column).replace(b".0,", b",").replace(b".0]", b"]").replace(b".0\n", b"\n")
        encoded = encoded.replace(b",", b", ")
    elif schema.is_text(annotation):
        encoded = _encode_lines(column)
    else:
        return [prefix + _one_line(value if annotation is Any else plain(value)) for value in column]
    return (prefix + encoded[:-1].replace(b"\n", b"\n" + prefix)).split(b"\n")


def _one_line(value: Any) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=0)


def plain(value: Any) -> Any:
    """Converts a model value to canonical JSON data: defaults are left out, and whole numbers have no point."""
    kind: type = type(value)
    if kind is float:
        return int(value) if value.is_integer() else value
    if kind is tuple:
        return [plain(item) for item in value]
    if isinstance(value, msgspec.Struct):
        return {
            key: content if annotation is Any else plain(content)
            for key, annotation, default in _saved_fields(kind)
            if (content := getattr(value, key.removeprefix("$"))) != default
        }
    return value


@cache
def _saved_fields(kind: schema.RecordType) -> list[tuple[str, Any, Any]]:
    """Returns each key in the order written, with its type and the value at which it is left out."""
    fields = schema.struct_fields(kind)
    types = {name: Any if schema.is_free_form(field.type) else field.type for name, field in fields.items()}
    defaults = {name: schema.default_of(field) for name, field in fields.items()}
    order = list(fields)
    if issubclass(kind, LevelObject):
        order = list(dict.fromkeys([*_LEADING_KEYS, *dimension_fields(kind), *fields]))
        types["shape"], defaults["shape"] = str, msgspec.NODEFAULT
        # A shape's own default, such as a marker's role, is always written: other programs assume the common one.
        for name, field in schema.struct_fields(LevelObject).items():
            if defaults[name] != schema.default_of(field):
                defaults[name] = msgspec.NODEFAULT
    return [(name, types[name], defaults[name]) for name in order]
