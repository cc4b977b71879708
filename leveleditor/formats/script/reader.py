"""Reads a script map as a level."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tree_sitter import Node

from leveleditor.formats.base import ReadOptions, Source
from leveleditor.formats.script import syntax
from leveleditor.formats.script.arrays import Found, find_arrays, kind_of, label
from leveleditor.formats.script.dialect import Dialect
from leveleditor.formats.script.folding.folder import Folder
from leveleditor.formats.script.folding.program import fold_program
from leveleditor.formats.script.folding.values import Array, Container, Unknown, line_of
from leveleditor.formats.script.objects import Painter
from leveleditor.formats.script.page import Page
from leveleditor.formats.script.player import players
from leveleditor.formats.script.rows import LAYOUT, PAWN, Row, UnusableRow, point_from, row_from
from leveleditor.formats.script.selection import Selection, select
from leveleditor.model.errors import LevelError
from leveleditor.model.ids import ordered_ids
from leveleditor.model.level import Level
from leveleditor.model.shapes import DEFAULT_KEY, LOCKED_ROLES, LevelObject, Marker, Role

# The syntax tree takes about a hundred times the memory of its script.
MAX_CHARACTERS = 8_000_000
MAX_ROWS = 400_000
_MAX_CELL_TEXT = 8 * MAX_CHARACTERS
_MOST_WARNINGS = 50
# Comes along when a map is pasted from a chat or a README.
_CODE_FENCE = re.compile(r"^```\w*$", re.MULTILINE)


@dataclass(slots=True)
class _Entry:
    row: Row
    role: Role
    line: int
    origin: dict[str, Any]


def read(source: Source, options: ReadOptions) -> Level:
    code, linked = _code(source)
    folder = fold_program(source, syntax.parse(source, code))
    arrays = find_arrays(folder, [name for name, role in options.array.items() if role == "start"])
    selection = select(source, arrays, options) if arrays else Selection(None, {})
    _warn_of_run_time_rows(source, folder, selection)
    groups = [(found.value.node, _entries(source, found, role)) for found, role in selection.roles.items()]
    if not any(entry.role == "start" for _, group in groups for entry in group):
        groups += _player_start(source, folder)
    entries = [entry for _, group in sorted(groups, key=lambda group: group[0].start_byte) for entry in group]
    if all(entry.role == "start" for entry in entries):
        raise _no_rows(source, linked)
    origin = {"format": "script", "file": _printable(source.path.name), "level": selection.level}
    origin = {key: value for key, value in origin.items() if value is not None}
    roles = {label(found.name): role for found, role in selection.roles.items()}
    objects = tuple(_objects(source, entries, Dialect.of(options), options.all_keys))
    _shorten_warnings(source)
    return Level(name=_printable(source.path.stem), pawn=PAWN, objects=objects, source={**origin, "arrays": roles})


def _printable(file_name: str) -> str:
    return file_name.encode(errors="replace").decode()


def _code(source: Source) -> tuple[str, list[str]]:
    """The JavaScript in the file, on its own lines, and the scripts that the file only links to."""
    text = source.text
    if len(text) > MAX_CHARACTERS:
        raise source.error(None, f"the script is larger than {MAX_CHARACTERS // 10**6} MB; split it, a level to a file")
    if re.match(r"\s*<(?!<)", text) or (source.path.suffix.lower().startswith(".htm") and "<script" in text.lower()):
        page = Page(text)
        return page.code, page.linked
    text = _CODE_FENCE.sub("", text)
    # At the start of a script, a brace would open a block.
    return f"({text}\n)" if re.match(r'\s*\{\s*"', text) else text, []


def _no_rows(source: Source, linked: list[str]) -> LevelError:
    _shorten_warnings(source)
    hint = f"open the script that holds it ({', '.join(linked[:8])})" if linked else f"a map is an array of {LAYOUT}"
    return LevelError("\n".join([*source.warnings, source.located(None, f"no map was found in this file; {hint}")]))


def _shorten_warnings(source: Source) -> None:
    if (surplus := len(source.warnings) - _MOST_WARNINGS) > 1:
        source.warnings[_MOST_WARNINGS:] = [source.located(None, f"{surplus} more warnings follow from here")]


def _warn_of_run_time_rows(source: Source, folder: Folder, selection: Selection) -> None:
    """For the arrays that were read, and for those that would have been if they had any rows."""
    changes = {
        line_of(node): label(found.name)
        for found in selection.roles
        if isinstance(found.value, Array)
        for node in found.value.changed_at
    }
    kinds_read = {kind_of(found.name) for found in selection.roles}
    for binding in folder.bindings.values():
        value, kind = binding.value, kind_of(binding.name)
        if isinstance(value, Array) and not value.items and kind not in kinds_read and (kind or not selection.roles):
            changes |= {line_of(node): label(binding.name) for node in value.changed_at}
    for line, name in sorted(changes.items()):
        source.warn(
            line, f"what this does to {name} is known only when the game runs, and was left out; write the rows out"
        )


def _entries(source: Source, found: Found, role: Role) -> list[_Entry]:
    name, line = label(found.name), found.line
    if len(found.rows) > MAX_ROWS:
        raise source.error(line, f"{name} has more than {MAX_ROWS:,} rows; split it into levels")
    entries = []
    for index, value in enumerate(found.rows):
        line = line_of(value.node) if isinstance(value, Container | Unknown) else line
        try:
            if value is not None:  # a doubled comma
                row = point_from(value) if role == "start" else row_from(value)
                entries.append(_Entry(row, role, line, {"array": name, "row": index}))
        except UnusableRow as reason:
            source.warn(line, f"row {index + 1} of {name} was skipped: {reason}")
    if role == "start" and len(entries) > 1:
        source.warn(entries[1].line, f"{name} has {len(entries)} rows, and the first is the start; remove the others")
    return entries[:1] if role == "start" else entries


def _player_start(source: Source, folder: Folder) -> list[tuple[Node, list[_Entry]]]:
    candidates = players(folder)
    for node, arguments in candidates:
        try:
            return [(node, [_Entry(point_from(arguments), "start", line_of(node), {"call": "player"})])]
        except UnusableRow as reason:
            if node is candidates[-1][0]:
                source.warn(line_of(node), f"the player's start was skipped: {reason}")
    return []


def _objects(source: Source, entries: list[_Entry], dialect: Dialect, all_keys: bool) -> Iterator[LevelObject]:
    key_count = sum(entry.role == "key" for entry in entries)
    names = tuple(f"key{number + 1}" for number in range(key_count)) if all_keys else ()
    needed = names or (DEFAULT_KEY if key_count else None)
    unused_names, painter, size = iter(names), Painter(source, dialect), 0
    placed = dialect.placements([entry.row.numbers for entry in entries if entry.role != "start"])
    for entry, object_id in zip(entries, ordered_ids(()), strict=False):
        row, role = entry.row, entry.role
        key = next(unused_names, None) if role == "key" else needed if role in LOCKED_ROLES else None
        size += sum(len(cell) if isinstance(cell, str) else 8 for cell in row.cells) + 8 * len(key or "")
        if size > _MAX_CELL_TEXT:
            raise source.error(entry.line, "the rows up to here hold too much text; keep images in files of their own")
        origin = {**entry.origin, "cells": row.kept()} if row.cells else entry.origin
        if role == "start":
            yield Marker(id=object_id, source=origin, **dialect.start_placement(row.numbers))
        else:
            yield painter.rectangle(row, entry.line, id=object_id, role=role, key=key, source=origin, **next(placed))
