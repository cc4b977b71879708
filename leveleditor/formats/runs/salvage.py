"""Reads a run file that msgspec refuses, because it was typed by hand, damaged or cut off."""

import json
import re
from typing import Any

import msgspec

from leveleditor.formats.base import Source
from leveleditor.formats.json_text import to_strict_json
from leveleditor.formats.limits import MAX_RECOVERY_BYTES
from leveleditor.formats.runs.document import LIST_FIELDS, Document, Input, int_if_whole
from leveleditor.model.errors import LevelError
from leveleditor.play.inputs import row_of

_FIELD_TYPES = {field.name: field.type for field in msgspec.structs.fields(Document)}
_NEXT_KEY = re.compile(r'[\s,{}]*"((?:[^"\\]|\\.){0,200})"\s*:\s*')
_KNOWN_KEY = re.compile(rf'"({"|".join(_FIELD_TYPES)})"\s*:\s*')
_BETWEEN_ITEMS = re.compile(r"[\s,]*")
_LAST_BRACE = re.compile(r"[\s,]*\}\s*\Z")
# This matches text that reaches the end of the file without closing its list or object.
_TRUNCATED = re.compile(r'(?:[^]}"]|"(?:[^"\\]|\\.)*+"|\](?=\s*(?:,\s*(?:"|\Z)|\Z)))*+(?:"(?:[^"\\]|\\.)*+\\?)?\Z')
# Reading stops after this many damaged places, since each may cost a search of the whole text.
_MAX_DAMAGED_PLACES = 100
# The journal of the longest run has about half as many keys.
_MAX_KEYS = 1_000_000
# A cause may quote the file, so it is cut to this many characters.
_MAX_CAUSE_LENGTH = 300
_NOT_JSON = "this is not valid JSON"
_decode = json.JSONDecoder(parse_float=lambda text: int_if_whole(float(text))).raw_decode


class _DamageError(Exception):
    def __init__(self, offset: int, cause: str) -> None:
        self.offset, self.cause = offset, cause


def salvage(source: Source) -> tuple[Document, str | None]:
    """Returns all that can be read, and the place and cause of the first damage.

    It reads key by key and ignores the outer braces, so a journal's lines are joined as they come. After damage, it
    carries on at the next key that a run can have.
    """
    text = to_strict_json(source.text)[0] if len(source.text) <= MAX_RECOVERY_BYTES else source.text
    document = Document()
    damage: list[_DamageError] = []
    offset, is_recovering = 0, False
    for _ in range(_MAX_KEYS):
        key = _KNOWN_KEY.search(text, offset) if is_recovering else _NEXT_KEY.match(text, offset)
        if len(damage) == _MAX_DAMAGED_PLACES or _LAST_BRACE.match(text, offset) or (is_recovering and not key):
            break
        try:
            if key is None:
                raise _DamageError(_skip(text, offset), _NOT_JSON)
            # Inputs after a gap would be played at the wrong ticks, so they are read and thrown away.
            follows_gap = damage and key[1] == "inputs" and document.inputs is not None
            offset = _read_member(text, key[1], key.end(), Document() if follows_gap else document)
            is_recovering = False
        except _DamageError as error:
            damage.append(error)
            offset, is_recovering = error.offset, True
    else:
        damage.append(_DamageError(offset, "the file has more keys than any run has"))
    if not damage:
        return document, None
    first = damage[0]
    cause = "the file ends too early" if _TRUNCATED.match(text, first.offset) else first.cause
    return document, source.located(text.count("\n", 0, min(first.offset, len(text.rstrip()))) + 1, cause)


def _read_member(text: str, name: str, offset: int, document: Document) -> int:
    """Reads a key's value into the document, and returns the offset after it."""
    if name not in LIST_FIELDS:
        value, end = _value_at(text, offset)
        if name == "result" and isinstance(value, dict) and isinstance(value.get("outcome"), str):
            value["outcome"] = value["outcome"].strip().lower()
        if name in _FIELD_TYPES:
            setattr(document, name, _converted(value, _FIELD_TYPES[name], offset, name))
        return end
    if not text.startswith("[", offset):
        raise _DamageError(offset, f'"{name}" must be a list')
    items = getattr(document, name) or []
    setattr(document, name, items)
    offset = _skip(text, offset + 1)
    while not text.startswith("]", offset):
        value, end = _value_at(text, offset)
        if end == len(text) and not isinstance(value, dict | list):  # A 12 may be what is left of 1234.
            raise _DamageError(end, "")
        items.append(_converted(value, LIST_FIELDS[name], offset, name, len(items)))
        offset = _skip(text, end)
    return offset + 1


def _skip(text: str, offset: int) -> int:
    gap = _BETWEEN_ITEMS.match(text, offset)
    return gap.end() if gap else offset


def _value_at(text: str, offset: int) -> tuple[Any, int]:
    try:
        return _decode(text, offset)
    except (ValueError, RecursionError):
        raise _DamageError(offset, _NOT_JSON) from None


def _converted(value: Any, kind: Any, offset: int, name: str, index: int | None = None) -> Any:
    try:
        msgspec.json.encode(value)  # This refuses half a Unicode character, which no widget or terminal could show.
        return msgspec.convert(value, kind)
    except (msgspec.ValidationError, UnicodeError, RecursionError) as error:
        cause = f"{name}{'' if index is None else [index]}: {error}".replace("`", '"').replace('"$.', '"')
    if kind is Input and index is not None:
        try:  # The check that `simulate` uses has clearer messages.
            row_of(value, index)
        except LevelError as error:
            cause = str(error)
    raise _DamageError(offset, cause[:_MAX_CAUSE_LENGTH].encode(errors="replace").decode())
