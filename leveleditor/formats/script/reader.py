"""Reads a script map as a level."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tree_sitter import Node

from leveleditor.formats.base import ReadOptions, Source
from leveleditor.formats.limits import MAX_SCRIPT_BYTES, MAX_SCRIPT_ROWS
from leveleditor.formats.script.arrays import Found, find_arrays, kind_of, label, start_names
from leveleditor.formats.script.dialect import Dialect
from leveleditor.formats.script.folding.folder import Folder
from leveleditor.formats.script.folding.values import Array, Container, Unknown, line_of
from leveleditor.formats.script.objects import Painter
from leveleditor.formats.script.parsed import parse
from leveleditor.formats.script.player import players
from leveleditor.formats.script.record import PLAYER, Record
from leveleditor.formats.script.rows import LAYOUT, PAWN, Row, UnusableRow, point_from, row_from
from leveleditor.formats.script.selection import Selection, select
from leveleditor.model import progress
from leveleditor.model.errors import LevelError
from leveleditor.model.ids import ordered_ids
from leveleditor.model.level import Level
from leveleditor.model.shapes import DEFAULT_KEY, LOCKED_ROLES, LevelObject, Marker, Role

_MAX_CELL_TEXT = 8 * MAX_SCRIPT_BYTES
_MOST_WARNINGS = 50


@dataclass(slots=True)
class _Entry:
    row: Row
    role: Role
    line: int
    origin: dict[str, Any]


def read(source: Source, options: ReadOptions) -> Level:
    script = parse(source)
    folder = script.folder
    arrays = find_arrays(folder, start_names(options.array))
    selection = select(source, arrays, options) if arrays else Selection(None, {})
    _warn_of_run_time_rows(source, folder, selection)
    if sum(len(found.rows) for found in selection.roles) > MAX_SCRIPT_ROWS:
        longest = max(selection.roles, key=lambda found: len(found.rows))
        raise source.error(longest.line, f"the level has more than {MAX_SCRIPT_ROWS:,} rows; split it into several")
    groups = [(found.value.node, _entries(source, found, role)) for found, role in selection.roles.items()]
    if not any(entry.role == "start" for _, group in groups for entry in group):
        groups += _player_start(source, folder)
    entries = [entry for _, group in sorted(groups, key=lambda group: group[0].start_byte) for entry in group]
    if all(entry.role == "start" for entry in entries):
        raise _no_rows(source, script.linked)
    roles = {label(found.name): role for found, role in selection.roles.items()}
    file_name = source.path.name.encode(errors="replace").decode()
    record = Record(file_name, selection.level, Dialect.of(options), options.all_keys, roles)
    objects = tuple(_objects(source, entries, record.dialect, options.all_keys))
    record.links = {name: [] for name in roles}
    for entry, item in zip(entries, objects, strict=True):
        record.links.setdefault(entry.origin.get("array", PLAYER), []).append((item.id, entry.row))
    _shorten_warnings(source)
    return Level(name=source.title, pawn=PAWN, objects=objects, source=record.as_source())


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
    for node, arguments, _ in candidates:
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
    for entry, object_id in zip(
        progress.reporting("Reading rows", entries, len(entries)), ordered_ids(()), strict=False
    ):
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
