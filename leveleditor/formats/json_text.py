"""Parses JSON, and finds the line of a mistake in it."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count
from typing import Any

import msgspec

from leveleditor.formats.base import Source
from leveleditor.model.values import MAX_JSON_DEPTH

JsonPath = Sequence[str | int]

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[][{}:,]|[^][{}:,"\s]+')
_BETWEEN_VALUES = re.compile(r"[\s,:]*")
_CONFLICT = re.compile(r"^<{7} ", re.MULTILINE)


def parse(source: Source) -> Any:
    """The file's JSON. Refuses a repeated key, because one of its values would be lost."""
    data = source.text.encode()
    try:
        document = msgspec.json.decode(data)
        # A dropped key takes its colon with it, and counting is far quicker than a second parse.
        if msgspec.json.encode(document).count(b":") != data.count(b":") or b"\\u003" in data:
            _refuse_repeated_keys(source)
    except msgspec.DecodeError as error:
        raise source.error(*_syntax_mistake(source.text, str(error))) from None
    except RecursionError:
        message = f"the JSON is nested too deeply; keep it within {MAX_JSON_DEPTH} levels"
        raise source.error(_too_deep_at(source.text), message) from None
    return document


def lines_of(text: str, paths: Sequence[JsonPath]) -> list[int]:
    """The line of each path, or of as much of it as the text has."""

    @cache
    def members(offset: int) -> dict[str | int, tuple[int, int]]:
        return {key: (start, value_start) for key, start, value_start in _members(text, offset)}

    lines = []
    for path in paths:
        start = value_start = _next_value(text, 0)
        for key in path:
            if key not in members(value_start):
                break
            start, value_start = members(value_start)[key]
        lines.append(_line(text, start))
    return lines


def _line(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def _next_value(text: str, offset: int) -> int:
    gap = _BETWEEN_VALUES.match(text, offset)
    return gap.end() if gap else offset


def _members(text: str, offset: int) -> Iterator[tuple[str | int, int, int]]:
    """In valid JSON, each key or index of the value at `offset`, with where it starts and where its value does."""
    if text[offset] not in "[{":
        return
    decode = json.JSONDecoder().raw_decode
    start = _next_value(text, offset + 1)
    for index in count():
        if text[start] in "]}":
            return
        key, end = decode(text, start) if text[offset] == "{" else (index, start)
        value_start = _next_value(text, end)
        yield key, start, value_start
        start = _next_value(text, decode(text, value_start)[1])


def _refuse_repeated_keys(source: Source) -> None:
    text = source.text
    repeats: list[bool] = []
    decode = json.JSONDecoder(object_pairs_hook=lambda pairs: repeats.append(len(dict(pairs)) < len(pairs))).raw_decode
    pending = [_next_value(text, 0)]
    while pending:
        seen = set()
        for key, start, value_start in _members(text, pending.pop()):
            if key in seen:
                raise source.error(_line(text, start), f'the key "{key}" is given twice; keep one')
            seen.add(key)
            repeats.clear()
            decode(text, value_start)
            if any(repeats):
                pending.append(value_start)
                break


def _too_deep_at(text: str) -> int | None:
    depth = 0
    for match in _TOKEN.finditer(text):
        depth += (match[0] in "[{") - (match[0] in "]}")
        if depth > MAX_JSON_DEPTH:
            return _line(text, match.start())
    return None


def _syntax_mistake(text: str, fallback: str) -> tuple[int, str]:
    if not text.strip():
        return 1, "the file is empty"
    if conflict := _CONFLICT.search(text):
        return _line(text, conflict.start()), "a merge conflict is still marked here; resolve it"
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        return _explained(text, error)
    except (RecursionError, ValueError):
        return 1, f"this is not valid JSON ({fallback})"
    # Python's parser lets through what JSON has no room for.
    for match in _TOKEN.finditer(text):
        if match[0] not in "[]{}:,":
            try:
                msgspec.json.decode(match[0])
            except (msgspec.DecodeError, UnicodeError):
                return _line(text, match.start()), f"{match[0][:40]} is not a value that JSON can hold"
    return 1, f"this is not valid JSON ({fallback})"


def _explained(text: str, error: json.JSONDecodeError) -> tuple[int, str]:
    before, after = text[: error.pos].rstrip(), text[error.pos :].lstrip()
    if not after:
        return _line(text, len(before)), "the file ends too early; it was cut short, or lacks a closing bracket"
    # Python 3.13 points at the comma, and earlier versions at the bracket.
    if re.match(r",\s*[]}]", after) or (before.endswith(",") and after[0] in "]}"):
        return _line(text, len(before)), "JSON allows no comma before a closing bracket; remove it"
    if after.startswith(("//", "/*", "#")):
        return error.lineno, 'JSON has no comments; remove this one, or keep notes in "properties"'
    if after[0] in "'\u201c\u201d\u2018":
        return error.lineno, f'JSON needs straight double quotes (") at column {error.colno}'
    cause = error.msg.removesuffix(" at").removesuffix(" starting")
    return error.lineno, f"this is not valid JSON at column {error.colno}: {cause[0].lower()}{cause[1:]}"
