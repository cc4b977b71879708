"""Converts the JSON of one object or setting to the model's value, or says what is wrong with each of its fields."""

import json
import re
from collections.abc import Iterator
from typing import Any, get_args, get_origin

import msgspec

from leveleditor.formats.json_text import JsonPath
from leveleditor.formats.level_json import schema
from leveleditor.model import values
from leveleditor.model.level import Settings

_TYPE_NAMES = {
    "str": "text",
    "float": "a number",
    "int": "a whole number",
    "array": "a list",
    "object": "an object",
    "bool": "true or false",
}
# Each mistake costs another conversion of its record.
_MAX_MISTAKES_PER_RECORD = 20
# A value is quoted in a message up to this many characters.
_MAX_SHOWN_LENGTH = 60


def normalised(value: Any, annotation: Any) -> Any:
    """Returns a copy with keys and keywords in lower case, and with 8 for the 8.0 that many programs write."""
    if schema.is_free_form(annotation):
        return value
    if isinstance(value, str) and schema.choices(annotation):
        return value.strip().lower()
    if isinstance(value, float) and value.is_integer() and int in schema.alternatives(annotation):
        return int(value)
    if isinstance(value, list):
        return [normalised(item, schema.member_type(annotation, value, index)) for index, item in enumerate(value)]
    if not isinstance(value, dict) or not schema.records_in(annotation):
        return value
    record: dict[str, Any] = {}
    for key, member in value.items():
        # Beside another spelling of itself, a key stays as it is, so that it is reported as repeated.
        record[key if key.lower() in record or key.lower() in value else key.lower()] = member
    # The tag goes first, since it decides the types of the other members.
    for key in sorted(record, key=lambda key: key != schema.tag_key(annotation)):
        record[key] = normalised(record[key], schema.member_type(annotation, record, key))
    return record


def converted(record: Any, annotation: Any) -> Any:
    """Returns None if the record has a mistake."""
    try:
        return msgspec.convert(record, annotation)
    except (msgspec.ValidationError, UnicodeError):
        return None


def mistakes_in(record: Any, annotation: Any) -> Iterator[tuple[JsonPath, str]]:
    """Yields the path and the message of each mistake. This changes the record.

    msgspec stops at the first mistake, so each bad field is removed or replaced in order to find the next. An error
    that only comes from such a repair is not the user's mistake, and is not reported.
    """
    repaired: list[JsonPath] = []
    # This holds each repaired field that takes a keyword: its record, its key and the keywords.
    open_choices: list[tuple[dict[str, Any], str, tuple[str, ...]]] = []
    for _ in range(_MAX_MISTAKES_PER_RECORD):
        if (error := _first_error(record, annotation)) is None:
            return
        path, message = _explained(error, record, annotation)
        field = _enclosing_field(path)
        if field in repaired:
            return
        if all(_errors_by_keyword(record, annotation, *choice) == {error} for choice in open_choices):
            yield path, message
        owner, owner_annotation = _follow(record, annotation, field[:-1])
        if not field or not _repair(owner, owner_annotation, key := str(field[-1])):
            return
        repaired.append(field)
        if keywords := schema.choices(schema.member_type(owner_annotation, owner, key)):
            open_choices.append((owner, key, keywords))


def _errors_by_keyword(
    root: Any, annotation: Any, owner: dict[str, Any], key: str, keywords: tuple[str, ...]
) -> set[str | None]:
    """Tries each keyword in a field. An error may depend on it, as a role decides whether an object may move."""
    errors, original = set(), owner.copy()
    for keyword in keywords:
        owner[key] = keyword
        errors.add(_first_error(root, annotation))
    del owner[key]
    owner.update(original)
    return errors


def _first_error(record: Any, annotation: Any) -> str | None:
    try:
        msgspec.convert(record, annotation)
    except UnicodeError:
        return "its text holds half of a Unicode character; remove that"
    except msgspec.ValidationError as error:
        return str(error)
    return None


def _enclosing_field(path: JsonPath) -> JsonPath:
    while path and isinstance(path[-1], int):
        path = path[:-1]
    return path


def _follow(value: Any, annotation: Any, path: JsonPath) -> tuple[Any, Any]:
    """Returns the value at a path, and its annotation."""
    for step in path:
        value, annotation = value[step], schema.member_type(annotation, value, step)
    return value, annotation


def _repair(record: Any, annotation: Any, key: str) -> bool:
    """Removes a field, or gives it a placeholder if it is required. Returns False if neither is possible."""
    if (kind := schema.record_type(annotation, record)) is None:
        return False
    if (info := schema.struct_fields(kind).get(key)) and info.required:
        record[key] = _placeholder(info.type, f"placeholder {id(record)}")
        return True
    return record.pop(key, msgspec.UNSET) is not msgspec.UNSET


def _placeholder(annotation: Any, unique_text: str) -> Any:
    """Returns a value of the right type. Its text is unique, since it may be an id."""
    if keywords := schema.choices(annotation):
        return keywords[0]
    option = schema.alternatives(annotation)[0]
    if get_origin(option) is tuple:
        return [] if ... in get_args(option) else [_placeholder(item, unique_text) for item in get_args(option)]
    if schema.records_in(option):
        required = [field for field in schema.struct_fields(option).values() if field.required]
        return {field.name: _placeholder(field.type, unique_text) for field in required}
    return {str: unique_text, bool: False}.get(option, 1)


def _explained(error: str, root: Any, annotation: Any) -> tuple[JsonPath, str]:
    """Rewords msgspec's error for a level designer, and finds the path that it is about."""
    cause, place = error, ""
    if match := re.fullmatch(r"(.+) - at `\$(.*)`", error, re.DOTALL):
        cause, place = match.groups()
    path: list[str | int] = [int(index) if index else key for key, index in re.findall(r"([\w$]+)|\[(\d+)]", place)]
    value, annotation = _follow(root, annotation, path)
    names = [step for step in path if isinstance(step, str)]
    within = ".".join(names) + ": " if names else ""
    if match := re.fullmatch("Object contains unknown field `(.*)`", cause, re.DOTALL):
        key, known = match[1], _known_keys(annotation, value)
        if key.lower() in known:
            return [*path, key], f"{within}the key {values.quoted(key.lower())} is given twice; keep one"
        return [*path, key], within + values.unknown("key", key, known)
    if match := re.fullmatch("Object missing required field `(.*)`", cause):
        return [*path, match[1]], f'{within}"{match[1]}" is missing; add it'
    if cause.startswith("Invalid") and (keywords := schema.choices(annotation)):
        return path, f"{values.unknown(names[-1], value, keywords)} (of {', '.join(keywords)})"
    if match := re.match(r"Expected `array` of length (\d+)", cause):
        return path, f"{within}expected {match[1]} numbers, not {len(value)}"
    if match := re.match("Expected `(.*?)`", cause):
        wanted = " or ".join(_TYPE_NAMES[name] for name in match[1].split(" | ") if name in _TYPE_NAMES)
        return path, f"{within}expected {wanted}, not {_shown(value)}"
    if cause.startswith("Number out of range"):
        return path, f"{within}the number is far too large"
    # The model's own messages begin with the name of their field.
    return [*path, cause.split()[0].rstrip(":")], within + cause


def _shown(value: Any) -> str:
    if value and isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    return json.dumps(value, ensure_ascii=False)[:_MAX_SHOWN_LENGTH]


def _known_keys(annotation: Any, value: Any) -> list[str]:
    kind = schema.record_type(annotation, value)
    known = list(schema.struct_fields(kind)) if kind else []
    if kind is Settings:
        known += schema.FILE_KEYS
    if tag := schema.tag_key(annotation):
        known.append(tag)
    return known
