"""Parses JSON, and finds the line of a mistake in it."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from leveleditor.formats.base import Source

JsonPath = Sequence[str | int]

_MAX_DEPTH = 100
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[][{}:,]|[^][{}:,"\s]+')
_CONFLICT = re.compile(r"^<{7} ", re.MULTILINE)


def parse(source: Source) -> Any:
    """The file's JSON. Refuses a repeated key, because one of its values would be lost."""
    data = source.text.encode()
    try:
        document = msgspec.json.decode(data)
        compact = msgspec.json.encode(document)
    except msgspec.DecodeError as error:
        raise source.error(*_syntax_mistake(source.text, str(error))) from None
    except RecursionError:
        raise source.error(1, f"the JSON is nested too deeply; keep it under {_MAX_DEPTH} levels") from None
    # A dropped key takes its colon with it, and counting is far quicker than a second parse.
    if compact.count(b":") != data.count(b":") or b"\\u003" in data:
        _refuse_repeated_keys(source)
    return document


def lines_of(text: str, paths: Sequence[JsonPath]) -> list[int]:
    """The line of each path, or of as much of it as the text has."""
    wanted = {tuple(path[:end]) for path in paths for end in range(len(path) + 1)}
    offsets = {path: offset for path, offset in _places(text) if path in wanted}
    found = [max(offsets.get(tuple(path[:end]), 0) for end in range(len(path) + 1)) for path in paths]
    return [_line(text, offset) for offset in found]


def _line(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def _places(text: str) -> Iterator[tuple[tuple[str | int, ...], int]]:
    """The path and offset of every key and list item in valid JSON."""
    path: list[str | int] = []
    previous = ""
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token in ("]", "}"):
            path.pop()
        elif not path:
            yield (), match.start()
        elif previous in ("[", "{", ","):
            path[-1] = path[-1] + 1 if isinstance(path[-1], int) else json.loads(token)
            yield tuple(path), match.start()
        if token in ("[", "{"):
            path.append(-1 if token == "[" else "")
        previous = token


def _refuse_repeated_keys(source: Source) -> None:
    seen = set()
    for path, offset in _places(source.text):
        if path in seen:
            raise source.error(_line(source.text, offset), f'the key "{path[-1]}" is given twice; keep one')
        seen.add(path)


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
    if before.endswith(",") and after[0] in "]}":
        return _line(text, len(before)), "JSON allows no comma before a closing bracket; remove it"
    if after.startswith(("//", "/*", "#")):
        return error.lineno, 'JSON has no comments; remove this one, or keep notes in "properties"'
    if after[0] in "'\u201c\u201d\u2018":
        return error.lineno, f'JSON needs straight double quotes (") at column {error.colno}'
    cause = error.msg.removesuffix(" at").removesuffix(" starting")
    return error.lineno, f"this is not valid JSON at column {error.colno}: {cause[0].lower()}{cause[1:]}"
