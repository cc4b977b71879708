"""Finds a script's arrays of rows by their shape, and its `new player(...)`, and reads their rows."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import cast

from tree_sitter import Node

from leveleditor.formats.base import Source
from leveleditor.formats.script import values as js
from leveleditor.formats.script.evaluator import ConstantEvaluator
from leveleditor.formats.script.rows import START_COLUMNS, Row, UnusableRow, column_of, is_row, is_start, read_row
from leveleditor.formats.script.syntax import parse
from leveleditor.formats.script.values import Array, Container, Name, Usage, Value, line_of
from leveleditor.model.roles import Role

_ROLE_OF_WORD: dict[str, Role] = {
    "map": "solid",
    "thing": "coin",
    "coin": "coin",
    "key": "key",
    "finish": "finish",
    "start": "start",
}
_ROLE_NAME = re.compile(rf"[#_]?({'|'.join(_ROLE_OF_WORD)})s?(_?array)?", re.IGNORECASE)
_STORED_PARAMETER = re.compile(r"this\.(\w+)\s*=\s*(\w+)")
# The search goes no more than this many keys below a variable, since no one nests a map deeper.
_MAX_NAME_LENGTH = 16


def label(name: Name) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in name).removeprefix(".")


def words(name: Name) -> list[str]:
    return [key for key in name if isinstance(key, str)]


def aliases(name: Name) -> set[str]:
    """`--array` can ask for `levels[1].map` in full, as `levels.map`, or as `map`."""
    return {label(name), ".".join(words(name)), words(name)[-1]}


def role_word(name: Name) -> str:
    """Returns the word that suggests a role, such as "coin" for `coinsArray[1]`, or else ""."""
    match = _ROLE_NAME.fullmatch(words(name)[-1])
    return match[1].lower() if match else ""


@dataclass(eq=False)
class RowArray:
    """An array that holds rows, or a lone row, with every name that the script gives it."""

    value: Container
    items: list[Value]
    names: list[Name] = field(default_factory=list)
    # How early the script assigns each name. A name that it later gives to another array has no rank.
    ranks: dict[Name, int] = field(default_factory=dict)
    usage: Usage = Usage.NONE

    @property
    def name(self) -> Name:
        return next((name for name in self.names if role_word(name)), self.names[0])

    @property
    def label(self) -> str:
        return label(self.name)

    @property
    def rank(self) -> float:
        return self.ranks.get(self.name, math.inf)

    @property
    def role(self) -> Role | None:
        return _ROLE_OF_WORD.get(role_word(self.name))

    @property
    def level(self) -> int | None:
        # `all = [map, coins]` does not make levels of them.
        names = self.names[:1] if role_word(self.names[0]) else self.names
        return next((key for name in names for key in name if isinstance(key, int)), None)

    @property
    def line(self) -> int:
        return line_of(self.value.node)

    def has_other_owner_than(self, other: "RowArray") -> bool:
        """This is true of `easy.coins` and `hard.map`, which do not belong in one level."""
        owners = words(self.name)[:-1], words(other.name)[:-1]
        return all(owners) and owners[0] != owners[1]


def best_of(candidates: list[RowArray], level: int | None) -> RowArray | None:
    """Of arrays with one name, picks the level's own, or else the first that the script does not replace."""
    fitting = [array for array in candidates if array.level in (level, None)]
    return max(fitting, key=lambda array: (array.level is not None, -array.rank), default=None)


@dataclass(eq=False)
class Rows:
    """The usable rows of an array or of `new player(...)`. `values` and `indices` say where each was read from."""

    array: RowArray | None = None
    rows: list[Row] = field(default_factory=list)
    values: list[Container] = field(default_factory=list)
    indices: list[int] = field(default_factory=list)
    # The line and the reason for each row that was left out.
    warnings: list[tuple[int, str]] = field(default_factory=list)
    # A start that is read from a call has the call here, and the column that each argument is.
    call: Node | None = None
    columns: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, array: RowArray, role: Role | None) -> "Rows":
        result, name, line = cls(array), array.label, array.line
        for index, value in enumerate(array.items):
            line = line_of(value.node) if isinstance(value, Container | js.Unknown) else line
            try:
                if value is not None:  # A doubled comma leaves a hole.
                    result.rows.append(read_row(value, as_start=role == "start"))
                    result.values.append(cast(Container, value))
                    result.indices.append(index)
            except UnusableRow as reason:
                result.warnings.append((line, f"row {index + 1} of {name} was skipped: {reason}"))
        if role == "start" and len(result.rows) > 1:
            message = f"{name} has {len(result.rows)} rows, and the first is the start; remove the others"
            result.warnings.append((line_of(result.values[1].node), message))
            del result.rows[1:], result.values[1:], result.indices[1:]
        return result

    @property
    def is_list(self) -> bool:
        """A lone row, such as `finish = [x, y, z, ...]`, can be changed, but not removed or added to."""
        return self.array is not None and self.array.value not in self.array.items

    def line(self, index: int | None = None) -> int | None:
        if index is not None and index < len(self.values):
            return line_of(self.values[index].node)
        return self.array.line if self.array else None


class Script:
    """A parsed and evaluated script. `arrays` are in the order that it names them, and a copy counts as its original.

    `roles` are those that the user gave by name. They matter here because a start has fewer numbers than other rows.
    """

    def __init__(self, source: Source, roles: Mapping[str, str], *, with_empty: bool = False) -> None:
        self.source, self.tree = source, parse(source)
        self.evaluator = ConstantEvaluator(source, self.tree.root)
        self._start_names = {name for name, role in roles.items() if role == "start"}
        self._with_empty = with_empty
        self._by_rows: dict[tuple[int, ...], RowArray] = {}
        self._by_value: dict[Container, RowArray] = {}
        self._visited: set[Container] = set()
        for rank, binding in enumerate(self.evaluator.bindings.values()):
            for array, name in self._arrays_within(binding.value, binding.name):
                array.names.append(name)
                if not binding.was_replaced:
                    array.ranks.setdefault(name, rank)
        for binding in self.evaluator.unnamed:
            for array, name in self._arrays_within(binding.value, binding.name):
                if not array.names:
                    array.names, array.ranks = [name], {name: len(self.evaluator.bindings)}
        self.arrays = list(self._by_rows.values())

    def _arrays_within(self, root: Value, root_name: Name) -> Iterator[tuple[RowArray, Name]]:
        pending = [(root, root_name)] if isinstance(root, Container) else []
        while pending:
            value, name = pending.pop()
            if array := self._by_value.get(value) or self._as_row_array(value, name):
                array.usage = max(array.usage, value.usage if isinstance(value, Array) else Usage.NONE)
                yield array, name
            elif value not in self._visited and len(name) < _MAX_NAME_LENGTH:
                self._visited.add(value)
                members = reversed(js.entries(value))
                pending += [(item, (*name, key)) for key, item in members if isinstance(item, Container)]

    def _as_row_array(self, value: Container, name: Name) -> RowArray | None:
        rows = self._rows_in(value, name)
        if not rows and not (self._with_empty and js.is_empty_array(value)):
            return None
        key = tuple(id(row) for row in rows if isinstance(row, Container)) or (id(value),)
        array = self._by_value[value] = self._by_rows.setdefault(key, RowArray(value, rows))
        return array

    def _rows_in(self, value: Container, name: Name) -> list[Value]:
        names_start = role_word(name) == "start" or not aliases(name).isdisjoint(self._start_names)
        fits = is_start if names_start else is_row
        if fits(value):
            return [value] if names_start or role_word(name) else []
        if not isinstance(value, Array) or (value in self._visited and not names_start):
            return []
        # `startArray = [a, b]` holds a start for each level.
        lists_levels = names_start and str(name[-1]).lower().endswith("array") and len(value.items) > 1
        return value.items if not lists_levels and any(map(fits, value.items)) else []

    def player(self) -> Rows:
        """Reads the start from the first `new player(...)` whose arguments are known."""
        calls = [new for new in self.evaluator.new_expressions if new.name.lower() == "player" and new.arguments.items]
        # A class may be declared below the function that uses it, so any call's constructor will do.
        constructor = next((call.constructor for call in calls if isinstance(call.constructor, js.Function)), None)
        parameters = _parameter_columns(constructor.node) if constructor else list(START_COLUMNS)
        failure = Rows()
        for node, _, _, arguments in calls:
            value, columns = arguments.items[0], []
            if not isinstance(value, Container):
                columns = parameters[: len(arguments.items)]
                value = js.Object(node, arguments.region)
                value.fields = {column: item for column, item in zip(columns, arguments.items, strict=False) if column}
            try:
                return Rows(None, [read_row(value, as_start=True)], [value], [0], call=node, columns=columns)
            except UnusableRow as reason:
                failure.warnings = [(line_of(node), f"the player's start was skipped: {reason}")]
        return failure


def _parameter_columns(constructor: Node) -> list[str]:
    """Tells each parameter's column by its name, or by the property that it is stored in."""
    stored_in = {name: field for field, name in _STORED_PARAMETER.findall(js.text_of(constructor))}
    columns = [column_of(name) or column_of(stored_in.get(name, "")) or "" for name in js.parameter_names(constructor)]
    return columns if {"x", "y", "z"} <= set(columns) else ["x", "y", "z", *columns[3:]]
