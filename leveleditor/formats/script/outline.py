"""What a script offers for importing."""

from dataclasses import dataclass

from leveleditor.formats.base import ReadOptions, Source
from leveleditor.formats.script.arrays import Found, find_arrays, label, start_names
from leveleditor.formats.script.parsed import parse
from leveleditor.formats.script.selection import best_of, levels_of, select
from leveleditor.model.shapes import Role


@dataclass(frozen=True)
class Offer:
    name: str
    rows: int
    line: int


class Outline:
    def __init__(self, source: Source, options: ReadOptions) -> None:
        self._source = source
        self._arrays = find_arrays(parse(source).folder, start_names(options.array))
        self.levels, self.is_empty = levels_of(self._arrays), not self._arrays

    def chosen(self, options: ReadOptions) -> tuple[int | None, dict[str, Role]]:
        """The level and the arrays that these options read."""
        selection = select(self._source, self._arrays, options)
        level = options.level if selection.level is None else selection.level
        return level, {label(found.name): role for found, role in selection.roles.items()}

    def offers(self, level: int | None) -> list[Offer]:
        """A level's arrays, and those that belong to none."""
        by_name: dict[str, list[Found]] = {}
        for found in self._arrays:
            by_name.setdefault(label(found.name), []).append(found)
        best = ((name, best_of(alike, level)) for name, alike in by_name.items())
        return [Offer(name, len(found.rows), found.line) for name, found in best if found]
