"""Finds the start in the arguments of `new player(...)`."""

import re
from typing import NamedTuple

from tree_sitter import Node

from leveleditor.formats.script.folding.folder import Construction, Folder
from leveleditor.formats.script.folding.values import Container, Function, Key, Table, Value, parts, text_of
from leveleditor.formats.script.rows import START_COLUMNS, column_of

_STORED = re.compile(r"this\.(\w+)\s*=\s*(\w+)")


class Player(NamedTuple):
    """A `new player(...)`, with its arguments laid out as a start row, and the column that each argument is."""

    node: Node
    row: Container
    columns: list[str]


def players(folder: Folder) -> list[Player]:
    constructions = [each for each in folder.constructions if each.name.lower() == "player" and each.arguments]
    # A class may be declared below the function that uses it, or in a block of its own.
    constructor = next((each.constructor for each in constructions if isinstance(each.constructor, Function)), None)
    return [_player(each, constructor) for each in constructions]


def _player(construction: Construction, constructor: Function | None) -> Player:
    first = construction.arguments[0]
    if isinstance(first, Container):
        return Player(construction.node, first, [])
    columns = _columns(constructor) if constructor else list(START_COLUMNS)
    fields: dict[Key, Value] = {
        column: value for column, value in zip(columns, construction.arguments, strict=False) if column
    }
    row = Table(construction.node, construction.scope, fields)
    return Player(construction.node, row, columns[: len(construction.arguments)])


def _columns(constructor: Function) -> list[str]:
    """What each parameter is, by its name or by the property that it is stored in."""
    parameters = constructor.node.child_by_field_name("parameters")
    names = [text_of(each.child_by_field_name("left") or each) for each in parts(parameters)] if parameters else []
    stored_in = {name: field for field, name in _STORED.findall(text_of(constructor.node))}
    columns = [column_of(name) or column_of(stored_in.get(name, "")) or "" for name in names]
    return columns if {"x", "y", "z"} <= set(columns) else ["x", "y", "z", *columns[3:]]
