"""A script as it is now: its arrays, by the names that a level's record has for them."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from leveleditor.formats.base import Source
from leveleditor.formats.script.arrays import Found, find_arrays, label, start_names, words
from leveleditor.formats.script.folding.values import Container, line_of
from leveleditor.formats.script.parsed import parse
from leveleditor.formats.script.player import players
from leveleditor.formats.script.record import PLAYER, Record
from leveleditor.formats.script.rows import Row, UnusableRow, point_from, row_from
from leveleditor.formats.script.selection import best_of, have_other_owners
from leveleditor.model.shapes import Role


@dataclass(eq=False)
class Rows:
    """The usable rows of an array, and the value that each was read from."""

    found: Found | None
    rows: list[Row] = field(default_factory=list)
    values: list[Container] = field(default_factory=list)
    # For `new player(...)`, the column that each argument is.
    columns: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, found: Found, role: Role | None) -> "Rows":
        result = cls(found)
        for value in found.rows:
            with suppress(UnusableRow):
                if isinstance(value, Container) and not (role == "start" and result.rows):
                    result.rows.append(point_from(value) if role == "start" else row_from(value))
                    result.values.append(value)
        return result

    @property
    def takes_rows(self) -> bool:
        """A lone row, such as `finish = [x, y, z, ...]`, can only be changed."""
        return self.found is not None and self.found.value not in self.found.rows

    def line(self, place: int | None = None) -> int | None:
        if place is not None and place < len(self.values):
            return line_of(self.values[place].node)
        return self.found.line if self.found else None


class Script:
    def __init__(self, source: Source, record: Record) -> None:
        self.source, self.parsed, self._record = source, parse(source), record
        self.arrays = find_arrays(self.parsed.folder, start_names(record.roles), with_empty=True)
        self._by_name: dict[str, Rows | None] = {}

    @cached_property
    def text(self) -> bytes:
        return (self.parsed.prefix + self.source.text).encode()

    def rows(self, name: str, role: Role) -> Rows | None:
        if name not in self._by_name:
            named = [found for found in self.arrays if name in map(label, found.names)]
            named = [found for found in named if found.rows] or named
            found = best_of(named, self._record.level) or next(iter(named), None)
            self._by_name[name] = self._player() if name == PLAYER else Rows.of(found, role) if found else None
        return self._by_name[name]

    def name_for(self, role: Role) -> str | None:
        """An array that the level was not read from, but whose name gives it this role in the same level."""
        own = [rows.found for rows in self._by_name.values() if rows and rows.found]
        fitting = [
            found
            for found in self.arrays
            if found.role == role and found not in own and found.level == self._record.level and found.ranks
            # With no index, `keysArray` holds levels, not rows.
            if found.rows or found.level is not None or not words(found.name)[-1].lower().endswith("array")
            if not any(have_other_owners(found, other) for other in own)
        ]
        best = max(fitting, key=lambda found: (bool(found.rows), -found.rank), default=None)
        return label(best.name) if best else None

    def strangers(self) -> list[Found]:
        """The arrays that must not change: all but the level's, their parts, and the wholes that they are parts of."""
        own = [rows.found for rows in self._by_name.values() if rows and rows.found]
        rows_of = {found: set(map(id, found.rows)) for found in self.arrays}
        all_own = set().union(*(rows_of[found] for found in own))

        def is_related(found: Found) -> bool:
            is_whole = any(rows_of[each] <= rows_of[found] for each in own if each.rows)
            return found.level in (None, self._record.level) and (rows_of[found] <= all_own or is_whole)

        return [found for found in self.arrays if found.rows and found not in own and not is_related(found)]

    def contents(self, names: set[str]) -> dict[str, Counter[Row]]:
        contents: dict[str, Counter[Row]] = {name: Counter() for name in names}
        for found in self.arrays:
            if (name := label(found.name)) in names:
                contents[name].update(Rows.of(found, found.role).rows)
        return contents

    def _player(self) -> Rows | None:
        for player in players(self.parsed.folder):
            with suppress(UnusableRow):
                return Rows(None, [point_from(player.row)], [player.row], player.columns)
        return None
