"""Finds the arrays of rows in a folded script, by their shape."""

import math
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

from leveleditor.formats.script.folding.folder import Folder
from leveleditor.formats.script.folding.values import Array, Container, Name, Use, Value, entries, line_of
from leveleditor.formats.script.rows import is_point, is_row
from leveleditor.model.shapes import Role

_ROLES: dict[str, Role] = {
    "map": "solid",
    "thing": "coin",
    "coin": "coin",
    "key": "key",
    "finish": "finish",
    "start": "start",
}
_ROLE_NAME = re.compile(rf"[#_]?({'|'.join(_ROLES)})s?(_?array)?", re.IGNORECASE)
_LONGEST_NAME = 16


def label(name: Name) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in name).removeprefix(".")


def words(name: Name) -> list[str]:
    return [key for key in name if isinstance(key, str)]


def spellings(name: Name) -> set[str]:
    """The ways to ask for `levels[1].map`: so, as `levels.map`, or as `map`."""
    return {label(name), ".".join(words(name)), words(name)[-1]}


def kind_of(name: Name) -> str:
    """The word that suggests a role, if the name is one: "coin" for `coinsArray[1]`."""
    match = _ROLE_NAME.fullmatch(words(name)[-1])
    return match[1].lower() if match else ""


def start_names(roles: Mapping[str, str]) -> list[str]:
    return [name for name, role in roles.items() if role == "start"]


def level_of(name: Name) -> int | None:
    return next((key for key in name if isinstance(key, int)), None)


@dataclass(eq=False)
class Found:
    """Rows, with every name that the script knows them by."""

    value: Container
    rows: list[Value]
    names: list[Name] = field(default_factory=list)
    # For each name that the script does not go on to give to other rows, how early it is given.
    ranks: dict[Name, int] = field(default_factory=dict)
    use: Use = Use.NONE

    @property
    def name(self) -> Name:
        return next((name for name in self.names if kind_of(name)), self.names[0])

    @property
    def rank(self) -> float:
        return self.ranks.get(self.name, math.inf)

    @property
    def role(self) -> Role | None:
        return _ROLES.get(kind_of(self.name))

    @property
    def level(self) -> int | None:
        # `all = [map, coins]` does not make levels of them.
        names = self.names[:1] if kind_of(self.names[0]) else self.names
        return next((level for level in map(level_of, names) if level is not None), None)

    @property
    def line(self) -> int:
        return line_of(self.value.node)


def find_arrays(folder: Folder, starts: Collection[str], *, with_empty: bool = False) -> list[Found]:
    """In the order that the script names them. Copies of an array count as the array."""
    search = _Search(starts, with_empty)
    for rank, binding in enumerate(folder.bindings.values()):
        if isinstance(binding.value, Container):
            for found, name in search.within(binding.value, binding.name):
                found.names.append(name)
                if not binding.was_replaced:
                    found.ranks.setdefault(name, rank)
    for binding in folder.unnamed:
        if isinstance(binding.value, Container):
            for found, name in search.within(binding.value, binding.name):
                if not found.names:
                    found.names, found.ranks = [name], {name: len(folder.bindings)}
    return list(search.by_rows.values())


class _Search:
    def __init__(self, starts: Collection[str], with_empty: bool) -> None:
        self.starts, self.with_empty = starts, with_empty
        self.by_rows: dict[tuple[int, ...], Found] = {}
        self.by_value: dict[int, Found] = {}
        self.opened: set[int] = set()

    def within(self, root: Container, root_name: Name) -> Iterator[tuple[Found, Name]]:
        pending = [(root, root_name)]
        while pending:
            value, name = pending.pop()
            if found := self.by_value.get(id(value)) or self._found(value, name):
                found.use = max(found.use, value.use if isinstance(value, Array) else Use.NONE)
                yield found, name
            elif id(value) not in self.opened and len(name) < _LONGEST_NAME:
                self.opened.add(id(value))
                pending += [(item, (*name, key)) for key, item in entries(value)[::-1] if isinstance(item, Container)]

    def _found(self, value: Container, name: Name) -> Found | None:
        rows = self._rows_in(value, name)
        if not rows and not (self.with_empty and isinstance(value, Array) and not value.items):
            return None
        key = tuple(id(row) for row in rows if isinstance(row, Container)) or (id(value),)
        found = self.by_value[id(value)] = self.by_rows.setdefault(key, Found(value, rows))
        return found

    def _rows_in(self, value: Container, name: Name) -> list[Value]:
        is_start = kind_of(name) == "start" or not spellings(name).isdisjoint(self.starts)
        fits = is_point if is_start else is_row
        if fits(value):
            return [value] if is_start or kind_of(name) else []
        if not isinstance(value, Array) or (id(value) in self.opened and not is_start):
            return []
        lists_levels = is_start and str(name[-1]).lower().endswith("array") and len(value.items) > 1
        return value.items if not lists_levels and any(map(fits, value.items)) else []
