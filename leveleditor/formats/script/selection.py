"""Decides which of a script's arrays make the level, and in which roles."""

from typing import NamedTuple

from leveleditor.formats.base import ReadOptions, Source
from leveleditor.formats.script.arrays import RowArray, Script, aliases, best_of, label, role_word, words
from leveleditor.formats.script.values import Array, Container, Usage
from leveleditor.model import values
from leveleditor.model.roles import ROLES, Role
from leveleditor.model.words import listed


class Selection(NamedTuple):
    level: int | None
    roles: dict[RowArray, Role]


class ArraySummary(NamedTuple):
    """An array as the import dialog lists it."""

    name: str
    rows: int
    line: int


class Outline:
    """The levels and arrays that a script has to choose from."""

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self.script = Script(source, options.array)
        self._source, self._arrays = source, self.script.arrays
        self.levels, self.is_empty = _levels_of(self._arrays), not self._arrays

    def offers(self, level: int | None) -> list[ArraySummary]:
        """Lists a level's arrays, and those that belong to no level."""
        by_name: dict[str, list[RowArray]] = {}
        for array in self._arrays:
            by_name.setdefault(array.label, []).append(array)
        best = (best_of(candidates, level) for candidates in by_name.values())
        return [ArraySummary(array.label, len(array.items), array.line) for array in best if array]

    def chosen(self, options: ReadOptions) -> tuple[int | None, dict[str, Role]]:
        """Returns the level that these options read, and the role of each array by its name."""
        level, roles = self.select(options)
        return options.level if level is None else level, {array.label: role for array, role in roles.items()}

    def select(self, options: ReadOptions) -> Selection:
        if options.level is not None and options.level not in self.levels:
            numbers = listed(list(map(str, self.levels)))
            has = f"it has {numbers}" if numbers else "its arrays are not numbered; leave --level out"
            raise self._source.error(None, f"the script has no level {options.level}; {has}")
        level, roles = self._select_requested(options) if options.array else self._select_by_name(options.level)
        selection = Selection(level if _levels_of(list(roles)) else None, roles)
        self._warn_of_left_out(selection)
        return selection

    def _select_requested(self, options: ReadOptions) -> Selection:
        matches = {
            wanted: [array for array in self._arrays if any(wanted in aliases(name) for name in array.names)]
            for wanted in options.array
        }
        level = options.level if options.level is not None else _lowest_level(*matches.values())
        roles: dict[RowArray, Role] = {}
        for wanted, candidates in matches.items():
            if not candidates:
                names = [array.label for array in self._arrays]
                raise self._source.error(None, f"{values.unknown('array', wanted, names)} (of {listed(names)})")
            array = best_of(candidates, candidates[0].level if "[" in wanted else level)
            if array is None:
                message = f"{wanted} has no rows for level {level}; choose another --level"
                raise self._source.error(candidates[0].line, message)
            roles[array] = options.array[wanted]
        return Selection(level, roles)

    def _select_by_name(self, requested: int | None) -> Selection:
        maps = [array for array in self._arrays if array.role == "solid"]
        roleless = [array for array in self._arrays if array.role is None]
        level = requested if requested is not None else _lowest_level(maps or roleless, self._arrays)

        def likelihood(array: RowArray) -> tuple[bool, bool, bool, bool, Usage, int]:
            is_whole = not (isinstance(array.value, Array) and array.value.is_part_of_another)
            is_requested = requested is not None and array.level == requested
            return is_requested, array.usage is Usage.DRAWN, is_whole, bool(array.ranks), array.usage, len(array.items)

        fitting = [array for array in roleless if array.level in (level, None)]
        solid, likeliest = best_of(maps, level), max(fitting, key=likelihood, default=None)
        if solid is None or (requested is not None and likeliest and likeliest.level == requested != solid.level):
            solid = likeliest
        roles: dict[RowArray, Role] = {solid: "solid"} if solid else {}
        by_word: dict[str, list[RowArray]] = {}
        for array in self._arrays:
            if array.role not in (None, "solid") and not (solid and array.has_other_owner_than(solid)):
                by_word.setdefault(role_word(array.name), []).append(array)
        for candidates in by_word.values():
            if (best := best_of(candidates, level)) and best.role:
                roles[best] = best.role
        return Selection(level, roles)

    def _warn_of_left_out(self, selection: Selection) -> None:
        taken = {id(row) for array in selection.roles for row in array.items}
        other_levels = []
        for array in self._arrays:
            if all(id(row) in taken for row in array.items if isinstance(row, Container)):
                continue
            if selection.level is not None and array.level not in (None, selection.level):
                other_levels.append(array)
                continue
            # An export writes each further role to an array that is named after it, such as `doors`.
            name, word = label(array.names[0]), words(array.names[0])[-1].lower().removesuffix("s")
            example = f"--array {name}={array.role or (word if word in ROLES else 'solid')}"
            self._source.warn(array.line, f"{name} was left out; to read it, name each array wanted, as in {example}")
        if other_levels:
            names = listed([array.label for array in other_levels])
            message = f"level {selection.level} was read, and {names} left out; choose another level with --level N"
            self._source.warn(other_levels[0].line, message)


def _levels_of(arrays: list[RowArray]) -> list[int]:
    return sorted({array.level for array in arrays if array.level is not None})


def _lowest_level(*groups: list[RowArray]) -> int | None:
    """Returns the lowest level of the first group that has any."""
    return next((levels[0] for levels in map(_levels_of, groups) if levels), None)
