"""Reads a run file piece by piece: typed by hand, damaged, cut off, or still in the form that it is recorded in."""

import json
import re
from collections.abc import Iterator
from typing import Any, get_args

import msgspec

from leveleditor.formats.base import Source
from leveleditor.formats.json_text import mended
from leveleditor.formats.limits import MAX_TYPED_BYTES
from leveleditor.formats.runs.document import Document, Input
from leveleditor.model.errors import LevelError
from leveleditor.play.inputs import row_of

_KINDS = {field.name: field.type for field in msgspec.structs.fields(Document)}
_LISTS = {name: get_args(_KINDS[name])[0] for name in ("no_clip", "notes", "deaths", "respawns", "trail")}
_LISTS["inputs"] = Input
_ANY_KEY = re.compile(r'[\s,{}]*"((?:[^"\\]|\\.){0,200})"\s*:\s*')
_KNOWN_KEY = re.compile(rf'"({"|".join(_KINDS)})"\s*:\s*')
_BETWEEN_ITEMS = re.compile(r"[\s,]*")
_THE_END = re.compile(r"[\s,]*\}\s*\Z")
_CUT_VALUE = re.compile(r'(?:[^]}"]|"(?:[^"\\]|\\.)*+"|\](?=\s*(?:,\s*(?:"|\Z)|\Z)))*+(?:"(?:[^"\\]|\\.)*+\\?)?\Z')
_MOST_DAMAGE = 100
# The journal of the longest run has about half as many.
_MOST_MEMBERS = 1_000_000


def _number(text: str) -> float:
    """Many programs write 8 as 8.0."""
    value = float(text)
    return int(value) if value.is_integer() and abs(value) < 1e15 else value


_decode = json.JSONDecoder(parse_float=_number).raw_decode


class _DamageError(Exception):
    def __init__(self, offset: int, cause: str) -> None:
        self.offset, self.cause = offset, cause


def salvage(source: Source) -> tuple[Document, str | None]:
    """All that can be read, and the place and cause of the first damage.

    The file may be many JSON objects, one after another: each adds to the lists, and replaces the rest.
    """
    text = mended(source.text)[0] if len(source.text) <= MAX_TYPED_BYTES else source.text
    document = Document()
    damage: list[_DamageError] = []
    offset, keys = 0, _ANY_KEY.match
    for _ in range(_MOST_MEMBERS):
        if len(damage) == _MOST_DAMAGE or _THE_END.match(text, offset):
            break
        try:
            key = keys(text, offset)
            if key is None and keys == _KNOWN_KEY.search:
                break
            if key is None:
                raise _DamageError(_skip(text, offset), "this is not valid JSON")
            # Inputs after a gap would be played at the wrong ticks.
            kept = Document() if damage and key[1] == "inputs" and document.inputs is not None else document
            offset, keys = _read_member(text, key[1], key.end(), kept), _ANY_KEY.match
        except _DamageError as error:
            damage.append(error)
            offset, keys = error.offset, _KNOWN_KEY.search
    else:
        damage.append(_DamageError(offset, "the file has more keys than any run has"))
    if not damage:
        return document, None
    first = damage[0]
    cause = "the file ends too early" if _CUT_VALUE.match(text, first.offset) else first.cause
    return document, source.located(text.count("\n", 0, min(first.offset, len(text.rstrip()))) + 1, cause)


def _read_member(text: str, name: str, offset: int, document: Document) -> int:
    """Gives the offset after its value."""
    if name not in _LISTS:
        value, end = _value_at(text, offset)
        if name == "result" and isinstance(value, dict) and isinstance(value.get("outcome"), str):
            value["outcome"] = value["outcome"].strip().lower()
        if name in _KINDS:
            setattr(document, name, _converted(value, _KINDS[name], offset, name))
        return end
    if not text.startswith("[", offset):
        raise _DamageError(offset, f'"{name}" must be a list')
    items = getattr(document, name) or []
    setattr(document, name, items)
    end = offset + 1
    for value, start, end in _items(text, offset + 1):  # noqa: B007
        items.append(_converted(value, _LISTS[name], start, name, len(items)))
    return _skip(text, end) + 1


def _items(text: str, offset: int) -> Iterator[tuple[Any, int, int]]:
    while not text.startswith("]", start := _skip(text, offset)):
        value, offset = _value_at(text, start)
        if offset == len(text) and not isinstance(value, dict | list):  # 12 may be what is left of 1234
            raise _DamageError(offset, "")
        yield value, start, offset


def _skip(text: str, offset: int) -> int:
    gap = _BETWEEN_ITEMS.match(text, offset)
    return gap.end() if gap else offset


def _value_at(text: str, offset: int) -> tuple[Any, int]:
    try:
        return _decode(text, offset)
    except (ValueError, RecursionError):
        raise _DamageError(offset, "this is not valid JSON") from None


def _converted(value: Any, kind: Any, offset: int, name: str, index: int | None = None) -> Any:
    try:
        msgspec.json.encode(value)  # refuses half a Unicode character, which no widget or terminal could show
        return msgspec.convert(value, kind)
    except (msgspec.ValidationError, UnicodeError, RecursionError) as error:
        cause = f"{name}{'' if index is None else [index]}: {error}".replace("`", '"').replace('"$.', '"')
    if kind is Input and index is not None:
        try:
            row_of(value, index)
        except LevelError as error:
            cause = str(error)
    raise _DamageError(offset, cause[:300].encode(errors="replace").decode())
