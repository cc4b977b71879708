"""Turns the JSON of one object or setting into the model's value, or says what is wrong with each of its fields."""

import json
import re
from collections.abc import Iterator
from typing import Any

import msgspec

from leveleditor.formats.json_text import JsonPath
from leveleditor.formats.level_json.header import HEADER
from leveleditor.model import values
from leveleditor.model.level import Settings
from leveleditor.model.settings import PAWN_LIMITS, Environment, Group, Layer, Pawn, Rules
from leveleditor.model.shapes import EFFECTS, MOTION_MODES, ROLES, SHAPES, Collider, Motion

Mistake = tuple[JsonPath, str]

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
_MOST_IN_ONE_RECORD = 20


def tidied(record: Any) -> Any:
    """With keys and keywords in lower case, and 8 for the 8.0 that many programs write."""
    if not isinstance(record, dict):
        return record
    result: dict[str, Any] = {}
    for given, value in record.items():
        # Beside another spelling of itself, a key stays as it is, and is reported as unknown.
        key = given if given.lower() in result or (given.lower() in record) else given.lower()
        if key in _CHOICES and isinstance(value, str):
            value = value.strip().lower()
        elif key in _COUNTS and isinstance(value, float) and value.is_integer():
            value = int(value)
        elif key in _RECORDS:
            value = [tidied(each) for each in value] if isinstance(value, list) else tidied(value)
        result[key] = value
    return result


def converted(record: Any, kind: Any) -> Any:
    """None if the record has a mistake."""
    try:
        return msgspec.convert(record, kind)
    except (msgspec.ValidationError, UnicodeError):
        return None


def mistakes_in(record: Any, kind: Any) -> Iterator[Mistake]:
    """msgspec stops at the first. So each is taken out of the record, which is spoilt by that, to find the next."""
    for _ in range(_MOST_IN_ONE_RECORD):
        try:
            msgspec.convert(record, kind)
        except UnicodeError:
            yield [], "its text holds half of a Unicode character; remove that"
        except msgspec.ValidationError as error:
            cause, _, where = str(error).rpartition(" - at `$") if str(error).endswith("`") else ("", "", "")
            cause, where = (cause, where) if cause else (str(error), "")
            path: list[str | int] = [
                int(index) if index else key for key, index in re.findall(r"(\w+)|\[(\d+)]", where)
            ]
            key, message = _reworded(cause, record, path)
            yield [*path, key], message
            if _take_out(record, [*path, key] if key else path):
                continue
        return


def _take_out(root: Any, path: list[str | int]) -> bool:
    """Removes the field that `path` lies in, or gives it a sound value if it is required. False if that fails."""
    while path and isinstance(path[-1], int):
        path = path[:-1]
    if not path or path == ["shape"]:
        return False
    record, key = _at(root, path[:-1]), str(path[-1])
    owner = next((_RECORDS[step] for step in map(str, reversed(path[:-1])) if step in _RECORDS), None)
    if not isinstance(record, dict):
        return False
    kind = owner or SHAPES.get(str(record.get("shape")), Settings)
    if key in {field.name for field in msgspec.structs.fields(kind) if field.required}:
        box = [1] * (3 if kind in (SHAPES["box"], Collider) else 2)
        stand_in = {"size": box, "path": [], "id": repr(path), "name": repr(path)}.get(key, 1)
        if record.get(key) is stand_in:
            return False
        record[key] = stand_in
        return True
    if kind is Pawn and key == "height" and record.get(key) != PAWN_LIMITS[key][1]:
        record[key] = PAWN_LIMITS[key][1]  # the default may be too short for its radius, too
        return True
    if key == "role":  # what these may be depends on it
        record.pop("motion", None)
        record.pop("key", None)
    return record.pop(key, msgspec.UNSET) is not msgspec.UNSET


def _at(root: Any, path: JsonPath) -> Any:
    for step in path:
        root = root[step]
    return root


def _reworded(cause: str, root: Any, path: list[str | int]) -> tuple[str, str]:
    """msgspec's complaint in a designer's words, and the key under `path` that it is about, if any."""
    value = _at(root, path)
    names = [step for step in path if isinstance(step, str)]
    field, within = (names[-1], ".".join(names) + ": ") if names else ("", "")
    if match := re.fullmatch("Object contains unknown field `(.*)`", cause, re.DOTALL):
        known = _known_keys(value, field)
        if match[1].lower() in known:
            return match[1], f"{within}the key {values.quoted(match[1].lower())} is given twice; keep one"
        return match[1], within + values.unknown("key", match[1], known)
    if match := re.fullmatch("Object missing required field `(.*)`", cause):
        return match[1], f'{within}"{match[1]}" is missing; add it'
    if cause.startswith("Invalid") and field in _CHOICES:
        return "", f"{values.unknown(field, value, _CHOICES[field])} (of {', '.join(_CHOICES[field])})"
    if match := re.match(r"Expected `array` of length (\d+)", cause):
        return "", f"{within}expected {match[1]} numbers, not {len(value)}"
    if match := re.match("Expected `(.*?)`", cause):
        wanted = " or ".join(_TYPE_WORDS[name] for name in match[1].split(" | ") if name in _TYPE_WORDS)
        return "", f"{within}expected {wanted}, not {_shown(value)}"
    if cause.startswith("Number out of range"):
        return "", f"{within}the number is far too large"
    # The model's own messages begin with their field.
    return cause.split()[0].rstrip(":"), within + cause


def _shown(value: Any) -> str:
    if value and isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    return json.dumps(value, ensure_ascii=False)[:60]


def _known_keys(value: dict[str, Any], field: str) -> tuple[str, ...]:
    if field in _RECORDS:
        return _RECORDS[field].__struct_fields__
    shape = SHAPES.get(str(value.get("shape")))
    return ("shape", *shape.__struct_fields__) if shape and len(value) > 1 else (*HEADER, *Settings.__struct_fields__)
