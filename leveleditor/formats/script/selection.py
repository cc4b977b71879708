"""Decides which of a script's arrays make the level, and in which roles."""

from dataclasses import dataclass
from typing import cast

from leveleditor.formats.base import ReadOptions, Source
from leveleditor.formats.script.arrays import Found, kind_of, label, spellings, words
from leveleditor.formats.script.folding.values import Array, Container, Use
from leveleditor.model import values
from leveleditor.model.shapes import ROLES, Role
from leveleditor.model.words import listed


@dataclass
class Selection:
    level: int | None
    roles: dict[Found, Role]


def levels_of(arrays: list[Found]) -> list[int]:
    return sorted({found.level for found in arrays if found.level is not None})


def select(source: Source, arrays: list[Found], options: ReadOptions) -> Selection:
    levels = levels_of(arrays)
    if options.level is not None and options.level not in levels:
        has = f"it has {listed(list(map(str, levels)))}" if levels else "its arrays are not numbered; leave --level out"
        raise source.error(None, f"the script has no level {options.level}; {has}")
    selection = _as_asked(source, arrays, options) if options.array else _by_name(arrays, options.level)
    if all(found.level is None for found in selection.roles):
        selection.level = None
    _warn_of_the_rest(source, arrays, selection)
    return selection


def _lowest_level(*groups: list[Found]) -> int | None:
    """Of the first group that has levels."""
    levels = ([found.level for found in group if found.level is not None] for group in groups)
    return min(next(filter(None, levels), []), default=None)


def best_of(candidates: list[Found], level: int | None) -> Found | None:
    """Of arrays with one name: the level's own, else the first that the script does not replace."""
    fitting = [found for found in candidates if found.level in (level, None)]
    return max(fitting, key=lambda found: (found.level is not None, -found.rank), default=None)


def _as_asked(source: Source, arrays: list[Found], options: ReadOptions) -> Selection:
    matches = {
        asked: [found for found in arrays if any(asked in spellings(name) for name in found.names)]
        for asked in options.array
    }
    level = options.level if options.level is not None else _lowest_level(*matches.values())
    roles: dict[Found, Role] = {}
    for asked, candidates in matches.items():
        if not candidates:
            names = [label(found.name) for found in arrays]
            raise source.error(None, f"{values.unknown('array', asked, names)} (of {listed(names)})")
        found = best_of(candidates, candidates[0].level if "[" in asked else level)
        if found is None:
            raise source.error(candidates[0].line, f"{asked} has no rows for level {level}; choose another --level")
        roles[found] = cast(Role, options.array[asked])
    return Selection(level, roles)


def _by_name(arrays: list[Found], asked_level: int | None) -> Selection:
    maps = [found for found in arrays if found.role == "solid"]
    nameless = [found for found in arrays if found.role is None]
    level = asked_level if asked_level is not None else _lowest_level(maps, [] if maps else nameless, arrays)

    def likelihood(found: Found) -> tuple[bool, bool, bool, bool, Use, int]:
        is_whole = not (isinstance(found.value, Array) and found.value.is_part_of_another)
        was_asked_for = asked_level is not None and found.level == asked_level
        return was_asked_for, found.use is Use.DRAWN, is_whole, bool(found.ranks), found.use, len(found.rows)

    fitting = [found for found in nameless if found.level in (level, None)]
    solid, likeliest = best_of(maps, level), max(fitting, key=likelihood, default=None)
    if solid is None or (asked_level is not None and likeliest and likeliest.level == asked_level != solid.level):
        solid = likeliest
    roles: dict[Found, Role] = {solid: "solid"} if solid else {}
    by_kind: dict[str, list[Found]] = {}
    for found in arrays:
        if found.role not in (None, "solid") and not (solid and have_other_owners(found, solid)):
            by_kind.setdefault(kind_of(found.name), []).append(found)
    for candidates in by_kind.values():
        if (best := best_of(candidates, level)) and best.role:
            roles[best] = best.role
    return Selection(level, roles)


def have_other_owners(first: Found, second: Found) -> bool:
    """As `easy.coins` and `hard.map` have."""
    owners = words(first.name)[:-1], words(second.name)[:-1]
    return all(owners) and owners[0] != owners[1]


def _warn_of_the_rest(source: Source, arrays: list[Found], selection: Selection) -> None:
    taken = {id(row) for found in selection.roles for row in found.rows}
    rest = [found for found in arrays if any(isinstance(row, Container) and id(row) not in taken for row in found.rows)]
    elsewhere = {found for found in rest if selection.level is not None and found.level not in (None, selection.level)}
    for found in rest:
        if found not in elsewhere:
            name = label(found.names[0])
            advice = f"to read it, name each array wanted, as in --array {name}={_likely_role(found)}"
            source.warn(found.line, f"{name} was left out; {advice}")
    if other_levels := [found for found in rest if found in elsewhere]:
        names = listed([label(found.name) for found in other_levels])
        message = f"level {selection.level} was read, and {names} left out; choose another level with --level N"
        source.warn(other_levels[0].line, message)


def _likely_role(found: Found) -> str:
    """Such as "door" for the `doors` that an export writes."""
    word = words(found.names[0])[-1].lower().removesuffix("s")
    return found.role or (word if word in ROLES else "solid")
