"""Reads a script map as a level."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from leveleditor.formats.base import ReadOptions, Source
from leveleditor.formats.limits import MAX_SCRIPT_BYTES, MAX_SCRIPT_ROWS
from leveleditor.formats.script.arrays import Rows, Script, label, role_word
from leveleditor.formats.script.backgrounds import look_in
from leveleditor.formats.script.conventions import RowConventions
from leveleditor.formats.script.drawing import warn_of_constructed_rows, warn_of_drawing
from leveleditor.formats.script.record import PLAYER, ScriptRecord
from leveleditor.formats.script.rows import LAYOUT, PAWN, Code, Row, excerpt
from leveleditor.formats.script.selection import Outline, Selection
from leveleditor.formats.script.values import Array, line_of
from leveleditor.model import progress
from leveleditor.model.errors import LevelError
from leveleditor.model.level import Level, ordered_ids
from leveleditor.model.roles import LOCKED_ROLES, Role
from leveleditor.model.shapes import DEFAULT_KEY, LevelObject, Marker, Rectangle

# Each row keeps a copy of a constant that it shares, such as an inline image, so the characters are limited.
_MAX_CELL_TEXT = 8 * MAX_SCRIPT_BYTES
# More warnings than this would scroll the first ones off a terminal.
_MAX_WARNINGS = 50


class _Entry(NamedTuple):
    """A row that becomes an object. `origin` is the start of that object's `source`."""

    row: Row
    role: Role
    line: int | None
    origin: dict[str, Any]


def read(source: Source, options: ReadOptions) -> Level:
    outline = Outline(source, options)
    selection = Selection(None, {}) if outline.is_empty else outline.select(options)
    _warn_of_run_time_changes(outline.script, selection)
    warn_of_constructed_rows(outline.script)
    warn_of_drawing(outline.script, RowConventions.of(options))
    if sum(len(array.items) for array in selection.roles) > MAX_SCRIPT_ROWS:
        longest = max(selection.roles, key=lambda array: len(array.items))
        raise source.error(longest.line, f"the level has more than {MAX_SCRIPT_ROWS:,} rows; split it into several")
    entries = list(_entries(outline.script, selection))
    if all(entry.role == "start" for entry in entries):
        linked = ", ".join(outline.script.tree.linked_scripts[:8])
        hint = f"open the script that holds it ({linked})" if linked else f"a map is an array of {LAYOUT}"
        _truncate_warnings(source)
        raise LevelError("\n".join([*source.warnings, source.located(None, f"no map was found in this file; {hint}")]))
    roles = {array.label: role for array, role in selection.roles.items()}
    file_name = source.path.name.encode(errors="replace").decode()
    record = ScriptRecord(file_name, selection.level, RowConventions.of(options), options.all_keys, roles)
    objects = tuple(_objects(source, entries, record.conventions, options.all_keys))
    record.links = {name: [] for name in roles}
    for entry, item in zip(entries, objects, strict=True):
        record.links.setdefault(entry.origin.get("array", PLAYER), []).append((item.id, entry.row))
    _truncate_warnings(source)
    return Level(name=source.title, pawn=PAWN, objects=objects, source=record.as_source())


def _truncate_warnings(source: Source) -> None:
    if (surplus := len(source.warnings) - _MAX_WARNINGS) > 1:
        source.warnings[_MAX_WARNINGS:] = [source.located(None, f"{surplus} more warnings follow from here")]


def _warn_of_run_time_changes(script: Script, selection: Selection) -> None:
    """Covers the arrays that were read, and those that would have been if they had any rows."""
    arrays = [(array.name, array.value) for array in selection.roles if isinstance(array.value, Array)]
    words_read = {role_word(array.name) for array in selection.roles}
    for binding in script.evaluator.bindings.values():
        value, word = binding.value, role_word(binding.name)
        if isinstance(value, Array) and not value.items and word not in words_read and (word or not selection.roles):
            arrays.append((binding.name, value))
    changes = {line_of(node): label(name) for name, array in arrays for node in array.unknown_changes}
    for line, name in sorted(changes.items()):
        message = f"what this does to {name} is known only when the game runs, and was left out; write the rows out"
        script.source.warn(line, message)


def _entries(script: Script, selection: Selection) -> Iterator[_Entry]:
    """Yields the rows array by array, in the order that the arrays have in the file."""
    groups = [(array.value.node, role, Rows.of(array, role)) for array, role in selection.roles.items()]
    if not any(role == "start" and rows.rows for _, role, rows in groups):
        player = script.player()
        groups.append((player.call or script.tree.root, "start", player))
    for _, _, rows in groups:
        for warning in rows.warnings:
            script.source.warn(*warning)
    for _, role, rows in sorted(groups, key=lambda group: group[0].start_byte):
        name = rows.array and rows.array.label
        for row, value, index in zip(rows.rows, rows.values, rows.indices, strict=True):
            origin = {"array": name, "row": index} if rows.array else {"call": "player"}
            yield _Entry(row, role, line_of(value.node), origin)


def _objects(
    source: Source, entries: list[_Entry], conventions: RowConventions, all_keys: bool
) -> Iterator[LevelObject]:
    key_count = sum(entry.role == "key" for entry in entries)
    key_names = tuple(f"key{number + 1}" for number in range(key_count)) if all_keys else ()
    needed_keys = key_names or (DEFAULT_KEY if key_count else None)
    unused_names, ids, text_size, warned = iter(key_names), ordered_ids(()), 0, set[str]()
    placements = conventions.placements([entry.row.numbers for entry in entries if entry.role != "start"])
    for row, role, line, origin in progress.reporting("Reading rows", entries, len(entries)):
        key = next(unused_names, None) if role == "key" else needed_keys if role in LOCKED_ROLES else None
        text_size += sum(len(cell) if isinstance(cell, str) else 8 for cell in row.cells) + 8 * len(key or "")
        if text_size > _MAX_CELL_TEXT:
            raise source.error(line, "the rows up to here hold too much text; keep images in files of their own")
        origin = {**origin, "cells": row.cells_as_json()} if row.cells else origin
        if role == "start":
            yield Marker(id=next(ids), source=origin, **conventions.start_placement(row.numbers))
            continue
        if row.has_surplus_number:
            source.warn(line, f"this row has a number too many, so its first 8 were used; write it as {LAYOUT}")
        look = look_in(row, conventions)
        warning = look.warning and f'"{row.background[:60]}" {look.warning}'
        if row.background_index == 0 and isinstance(code := row.cells[0], Code) and code.text[:1] not in "[{":
            warning = f"`{excerpt(code.text)}` is known only when the game runs; write the colour or image"
        if warning and warning not in warned:
            warned.add(warning)
            source.warn(line, f"the background {warning}")
        fields = {"id": next(ids), "role": role, "key": key, "source": origin, **next(placements)}
        yield Rectangle(color=look.color, opacity=look.opacity, gradient=look.gradient, texture=look.texture, **fields)
