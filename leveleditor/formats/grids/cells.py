"""Decides which letters or numbers of a grid are walls, and which mark the start and the finish."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from leveleditor.formats.base import Cell, ReadOptions, Source
from leveleditor.formats.grids.lines import Line
from leveleditor.formats.grids.masks import (
    beside,
    border_of,
    cells_of,
    component_sizes,
    first_max,
)
from leveleditor.formats.grids.plan import Plan, require_size, with_ends
from leveleditor.geometry.arrays import Bools, Ints
from leveleditor.model.words import listed

WALL_LETTERS = "#*\u2588"
# Each of these is two cells, one above the other.
HALF_BLOCKS = "\u2580\u2584"
STARTS, FINISHES, FLOORS = "SP", "GEF", " ."
# Each of these marks an end only if the maze has just one of it, and no usual mark for that end.
OTHER_STARTS, OTHER_FINISHES = "AO@N", "B*X$T"
# This is the name of a cell that a short row lacks.
MISSING = ""
_EMPTY_NUMBERS = ("0", "-1")
_MARKS_HINT = "the start is S or P, and a finish G, E or F"
# An outer wall takes at least this share of the border.
_MIN_OUTER_WALL_SHARE = 0.5
# With no other floor, a letter that is commoner than this is floor, such as P for "path" or E for "empty".
_MAX_MARKS = 8
# 0 is the wall if it takes more than the first share of the border, and other numbers more than the second of the grid.
# With fewer of those, the grid is an open field with a few obstacles.
_MIN_ZERO_BORDER_SHARE, _MIN_NONZERO_SHARE = 0.85, 0.3
# Too many numbers may have been read as walls if the floor is less than the first share of the grid, or its largest
# component is less than the second share of the floor.
_MIN_FLOOR_SHARE, _MIN_CONNECTED_SHARE = 0.1, 0.75


@dataclass(frozen=True)
class Cells:
    """`kinds[row, col]` is an index into `names`, and `lines` has the line of each row. Case does not matter."""

    kinds: Ints
    names: Sequence[str]
    lines: Sequence[int] = ()

    @classmethod
    def of_letters(cls, lines: Sequence[Line], width: int, padding: str = "\0") -> "Cells":
        text = "".join(line.text.ljust(width, padding) for line in lines)
        codes = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32).reshape(len(lines), width)
        is_used = np.bincount(codes.ravel()) > 0
        names = [chr(code).strip("\0") for code in np.flatnonzero(is_used).tolist()]
        return cls((np.cumsum(is_used, dtype=np.int64) - 1)[codes], names, [line.number for line in lines])

    @classmethod
    def of_numbers(cls, numbers: Ints) -> "Cells":
        used, kinds = np.unique(numbers, return_inverse=True)
        return cls(kinds.reshape(numbers.shape), [str(number) for number in used.tolist()])

    @cached_property
    def counts(self) -> Counter[str]:
        return self.counts_of(self.kinds)

    def counts_of(self, kinds: Ints) -> Counter[str]:
        counts: Counter[str] = Counter()
        for name, count in zip(self.names, np.bincount(kinds.ravel()).tolist(), strict=False):
            counts[name.upper()] += count
        return +counts

    def among(self, wanted: Iterable[str]) -> Bools:
        names = {name.upper() for name in wanted}
        flags: Bools = np.array([name.upper() in names for name in self.names])[self.kinds]
        return flags

    def line_of(self, row: int) -> int | None:
        return self.lines[row] if self.lines else None

    def first(self, flags: Bools) -> tuple[int | None, str]:
        """Returns the line of the first flagged cell, and a description of it."""
        column, row = first_max(flags)
        return self.line_of(row), f"{self.names[self.kinds[row, column]]!r} in column {column + 1}"


def is_number(name: str) -> bool:
    return name.removeprefix("-").isdecimal()


def plan_of_cells(source: Source, cells: Cells, options: ReadOptions, starts: str = STARTS) -> Plan:
    require_size(source, *cells.kinds.shape[::-1])
    numbers = [name for name in cells.counts if is_number(name)]
    is_numeric = 2 * sum(cells.counts[name] for name in numbers) > cells.kinds.size - cells.counts[" "]
    is_numeric |= cells.counts[MISSING] > 0 and numbers != [] and cells.counts.keys().isdisjoint(WALL_LETTERS)
    if options.wall:
        walls = _given_walls(source, cells, options.wall)
    else:
        walls = _wall_numbers(source, cells, numbers) if is_numeric else _wall_letters(cells)
    is_space_outside = is_numeric and "0" in numbers and "0" not in walls
    solid = cells.among([*walls, MISSING, " "] if is_space_outside else [*walls, MISSING])
    unmarked = {*walls, MISSING, *FLOORS, *(numbers if is_numeric else ())}
    floor = next((name for name, _ in cells.counts.most_common() if name not in (*walls, MISSING)), " ")
    is_only_floor = cells.counts[floor] > _MAX_MARKS and cells.counts.keys().isdisjoint(FLOORS + "0")
    if is_only_floor or (cells.counts[floor] > 2 and floor not in STARTS + FINISHES):
        unmarked.add(floor)
    start, finishes = marked_ends(source, cells, ~cells.among(unmarked), starts)
    is_guess = not options.wall and not set(walls) <= set(WALL_LETTERS)
    guesses = [f"walls are {listed(walls)}"] if is_guess else []
    return with_ends(Plan(solid, None, start, finishes, guesses, walls, cells.kinds, cells.names, is_numeric))


def _given_walls(source: Source, cells: Cells, wanted: Sequence[str]) -> list[str]:
    walls = [name.upper() for name in wanted]
    if cells.counts.keys().isdisjoint(walls):
        there = listed([repr(name) for name, _ in cells.counts.most_common(12) if name])
        raise source.error(None, f"no cell is {' or '.join(wanted)}, which --wall names; this grid has {there}")
    return walls


def _outer_wall(cells: Cells) -> tuple[str, float]:
    """Returns the commonest name on the border, and its share of it."""
    border = cells.counts_of(border_of(cells.kinds))
    del border[MISSING]
    name, count = border.most_common(1)[0] if border else (" ", 0)
    return name, count / max(border.total(), 1)


def _wall_letters(cells: Cells) -> list[str]:
    outer, share = _outer_wall(cells)
    walls = [outer] * (share >= _MIN_OUTER_WALL_SHARE and outer not in FLOORS + WALL_LETTERS)
    walls += [letter for letter in WALL_LETTERS if cells.counts[letter]]
    if "*" in walls and len(walls) > 1 and _are_stars_marks(cells):
        walls.remove("*")
    return walls


def _are_stars_marks(cells: Cells) -> bool:
    """Among other walls, a lone star is the finish, and stars that lead from end to end are a drawn solution."""
    if cells.counts["*"] == 1:
        return not cells.among(FINISHES).any()
    stars = cells.among("*")
    near_stars = beside(stars)
    ends = [cells.among(letters) & ~stars for letters in (STARTS + OTHER_STARTS, FINISHES + OTHER_FINISHES)]
    # An end with no mark is a gap in the border, and then the stars are one trail. A wall of stars leaves gaps open.
    unmarked = sum(not end.any() for end in ends)
    if border_of(stars).sum() != unmarked or not all((end & near_stars).any() for end in ends if end.any()):
        return False
    return not unmarked or (len(component_sizes(stars)) == 1 and not border_of(cells.among(FLOORS)).any())


def _wall_numbers(source: Source, cells: Cells, numbers: list[str]) -> list[str]:
    """Takes every number but 0 for a wall, unless the border suggests otherwise. Warns if the choice is doubtful."""
    counts, (outer, share) = cells.counts, _outer_wall(cells)
    empty = next((name for name in reversed(_EMPTY_NUMBERS) if counts[name]), None)
    others = sorted((name for name in numbers if name != empty), key=int)
    nonzero_share = sum(counts[name] for name in others) / cells.kinds.size
    if empty is None:
        floor = max((name for name in counts if name not in (outer, MISSING)), key=counts.__getitem__, default=None)
        walls, is_sure = [name for name in others if name != floor], share >= _MIN_OUTER_WALL_SHARE and len(others) <= 2
    elif outer == empty and share > _MIN_ZERO_BORDER_SHARE and nonzero_share > _MIN_NONZERO_SHARE:
        walls, is_sure = [empty], False
    else:
        # With no outer wall, 1 means floor as often as it means wall.
        walls, is_sure = others, border_of(cells.among([empty])).mean() < 0.25
    lone = [name for name in walls if counts[name] == 1]
    if not is_sure and walls:
        source.warn(cells.line_of(0), f"the walls were taken to be {listed(walls[:8])}; if not, name them with --wall")
    elif lone and len(walls) == len(lone) + 1 <= 3:
        (col, row), wall = cells_of(cells.among(lone[:1]))[0], next(name for name in walls if name not in lone)
        advice = f"if it marks an end, give --wall {wall}, and --start or --finish {col},{row}"
        source.warn(cells.line_of(row), f"there is one {lone[0]}, which was read as a wall; {advice}")
    elif len(walls) > 1 and _is_floor_fragmented(~cells.among([*walls, MISSING, " "])):
        cause = f"the walls were taken to be {listed(walls[:8])}, which leave little floor in one piece"
        source.warn(cells.line_of(0), f"{cause}; if some are doors, items or a solution, name the rest with --wall")
    return walls


def _is_floor_fragmented(floor: Bools) -> bool:
    return bool(floor.mean() < _MIN_FLOOR_SHARE or component_sizes(floor).max() < _MIN_CONNECTED_SHARE * floor.sum())


def marked_ends(source: Source, cells: Cells, marks: Bools, starts: str = STARTS) -> tuple[Cell | None, list[Cell]]:
    """Returns the start and the finishes among `marks`, which are neither wall nor floor. Warns of unknown marks."""
    counts = cells.counts_of(cells.kinds[marks])

    def chosen(usual: Collection[str], others: str) -> list[str]:
        return [name for name in usual if counts[name]] or [name for name in others if counts[name] == 1][:1]

    start_names = chosen(starts, OTHER_STARTS)
    finish_names = chosen([name for name in FINISHES if name not in starts], OTHER_FINISHES)
    unknown = marks & ~cells.among([*start_names, *finish_names, *"*" * (counts["*"] > 1)])
    if count := np.count_nonzero(unknown):
        line, letter = cells.first(unknown)
        more = f", like {count - 1:,} more" if count > 1 else ""
        source.warn(
            line, f"{letter} has no meaning and was read as floor{more}; {_MARKS_HINT}, or give --start or --finish"
        )
    found = np.argwhere(marks & cells.among(start_names))[:2].tolist()
    if len(found) > 1:
        source.warn(cells.line_of(found[1][0]), "this is a second start, and the first is used; remove one")
    return ((found[0][1], found[0][0]) if found else None), cells_of(marks & cells.among(finish_names))
