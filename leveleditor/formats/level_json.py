"""The level file: reads it with every mistake located, and writes it canonically."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any

import msgspec

from leveleditor.formats import json_text
from leveleditor.formats.base import Format, ReadOptions, Source
from leveleditor.formats.json_text import JsonPath
from leveleditor.model import values
from leveleditor.model.errors import LevelError
from leveleditor.model.level import Level, Settings
from leveleditor.model.settings import Environment, Group, Layer, Pawn, Rules
from leveleditor.model.shapes import (
    EFFECTS,
    MOTION_MODES,
    ROLES,
    SHAPES,
    AnyShape,
    Collider,
    LevelObject,
    Marker,
    Motion,
    dimension_fields,
)

FORMAT_NAME = "leveleditor"
VERSION = 1

_HEADER = ("format", "version", "objects")
_MOST_MISTAKES = 20
_FREE_FORM = ("source", "properties")
_COUNTS = frozenset(("sides", "p", "q", "lives"))
_RECORDS: dict[str, type[msgspec.Struct]] = {
    "pawn": Pawn,
    "rules": Rules,
    "environment": Environment,
    "layers": Layer,
    "groups": Group,
    "collider": Collider,
    "motion": Motion,
}
_CHOICES = {"shape": tuple(SHAPES), "role": ROLES, "mode": MOTION_MODES, "effect": EFFECTS}
_TYPE_WORDS = {
    "str": "text",
    "float": "a number",
    "int": "a whole number",
    "array": "a list",
    "object": "an object",
    "bool": "true or false",
}

Mistake = tuple[JsonPath, str]


def read(source: Source, options: ReadOptions) -> Level:
    document = json_text.parse(source)
    _raise_for(source, _header_mistakes(document))
    if source.encoding == "cp1252":
        source.warn(None, "the file is not UTF-8, so it was read as Windows-1252; check its names")
    top = {key: value for key, value in document.items() if key not in _HEADER}
    _drop_decimal_points([top.get("rules"), *document["objects"]])
    try:
        objects = msgspec.convert(document["objects"], tuple[AnyShape, ...])
        return Level.of(msgspec.convert(top, Settings), objects)
    except (msgspec.ValidationError, LevelError) as error:
        _raise_for(source, _all_mistakes(top, document["objects"]))
        raise source.error(None, str(error)) from None


def _drop_decimal_points(records: list[Any]) -> None:
    """Many programs write 8 as 8.0, which msgspec does not take for a whole number."""
    for record in records:
        if isinstance(record, dict) and not _COUNTS.isdisjoint(record):
            record.update({key: plain(record[key]) for key in _COUNTS.intersection(record)})


def _raise_for(source: Source, mistakes: Iterator[Mistake]) -> None:
    found = list(islice(mistakes, _MOST_MISTAKES + 1))
    if found:
        lines = json_text.lines_of(source.text, [path for path, _ in found])
        messages = [source.located(line, message) for line, (_, message) in zip(lines, found, strict=True)]
        if len(messages) > _MOST_MISTAKES:
            messages[-1] = source.located(lines[-1], "more mistakes follow from here")
        raise LevelError("\n".join(messages))


def _header_mistakes(document: Any) -> Iterator[Mistake]:
    if not isinstance(document, dict) or document.get("format") != FORMAT_NAME:
        yield ["format"], f'this is not a level file: a level is a JSON object with "format": "{FORMAT_NAME}"'
        return
    version = document.get("version")
    if isinstance(version, int | float) and version > VERSION:
        yield ["version"], f"the file has version {version}, and this release reads up to {VERSION}; update leveleditor"
    elif version != VERSION or version is True:
        yield ["version"], f'"version" must be the number {VERSION}'
    elif not isinstance(document.get("objects"), list):
        yield ["objects"], '"objects" must be there, as a list'
        yield from _mistake_in({key: document[key] for key in document if key not in _HEADER}, Settings, [], "")


def _all_mistakes(top: dict[str, Any], objects: list[Any]) -> Iterator[Mistake]:
    for key, value in top.items():
        yield from _mistake_in({key: value}, Settings, [], "")
    first_with_id: dict[str, int] = {}
    for index, item in enumerate(objects):
        given = item.get("id") if isinstance(item, dict) else None
        named = isinstance(given, str) and given != ""
        label = f'object "{given}": ' if named else f"object {index + 1}: "
        yield from _mistake_in(item, AnyShape, ["objects", index], label)
        if named and (first := first_with_id.setdefault(str(given), index)) != index:
            yield ["objects", index, "id"], f"{label}object {first + 1} has this id too; give each its own"


def _mistake_in(value: Any, kind: Any, place: list[str | int], label: str) -> Iterator[Mistake]:
    try:
        msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        cause, _, where = str(error).partition(" - at `$")
        path: list[str | int] = [int(index) if index else key for key, index in re.findall(r"(\w+)|\[(\d+)]", where)]
        key, message = _reworded(cause, value, path)
        yield [*place, *path, key], label + message


def _reworded(cause: str, root: Any, path: list[str | int]) -> tuple[str, str]:
    """msgspec's complaint in a designer's words, and the key under `path` that it is about, if any."""
    value = root
    for step in path:
        value = value[step]
    names = [step for step in path if isinstance(step, str)]
    field, within = (names[-1], ".".join(names) + ": ") if names else ("", "")
    if match := re.fullmatch("Object contains unknown field `(.*)`", cause, re.DOTALL):
        return match[1], within + values.unknown("key", match[1], _known_keys(value, field))
    if match := re.fullmatch("Object missing required field `(.*)`", cause):
        return "", f'{within}"{match[1]}" is missing; add it'
    if cause.startswith("Invalid") and field in _CHOICES:
        return "", f"{values.unknown(field, value, _CHOICES[field])} (of {', '.join(_CHOICES[field])})"
    if match := re.match(r"Expected `array` of length (\d+)", cause):
        return "", f"{within}expected {match[1]} numbers, not {len(value)}"
    if match := re.match("Expected `(.*?)`", cause):
        wanted = " or ".join(_TYPE_WORDS[name] for name in match[1].split(" | ") if name in _TYPE_WORDS)
        return "", f"{within}expected {wanted}, not {msgspec.json.encode(value).decode()[:60]}"
    # The model's own messages begin with their field.
    return cause.split()[0].rstrip(":"), within + cause


def _known_keys(value: dict[str, Any], field: str) -> tuple[str, ...]:
    if field in _RECORDS:
        return _RECORDS[field].__struct_fields__
    shape = SHAPES.get(str(value.get("shape")))
    return ("shape", *shape.__struct_fields__) if shape and len(value) > 1 else (*_HEADER, *Settings.__struct_fields__)


def write(level: Level) -> bytes:
    top = {"format": FORMAT_NAME, "version": VERSION, **plain(level.settings)}
    lines = [b'  "%s": %s,\n' % (key.encode(), _one_line(value)) for key, value in top.items()]
    objects = b",".join([b"\n    " + _one_line(plain(item)) for item in level.objects])
    return b'{\n%s  "objects": [%s]\n}\n' % (b"".join(lines), objects + b"\n  " if objects else b"")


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
            name: content if name in _FREE_FORM else plain(content)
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


LEVEL_FORMAT = Format(
    name="level",
    title="Level",
    suffixes=(".json",),
    recognises=lambda source: bool(re.match(r"\s*\{", source.text)) and f'"{FORMAT_NAME}"' in source.text,
    read=read,
    write=write,
)
