"""The floor plan that every grid reader returns, and the level that is built from it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from leveleditor.formats.base import Cell, ReadOptions, Source
from leveleditor.formats.grids.masks import (
    beside,
    first_max,
    openings,
)
from leveleditor.formats.limits import MAX_GRID_CELLS, MAX_GRID_SIDE, MAX_OBJECTS, too_many_objects
from leveleditor.geometry.arrays import Bools, Ints
from leveleditor.mazes import grid
from leveleditor.mazes.grid import EdgeWalls
from leveleditor.model import presets
from leveleditor.model.level import Level
from leveleditor.model.roles import BUILTIN
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import LevelObject
from leveleditor.model.values import Vec3

# A border counts as an outer wall if about this share of it is wall. The rest allows for entrances.
WALLED_BORDER_SHARE = 0.75

_PAWN = Pawn()
# This is in metres. The capsule's round foot catches a ledge a little above the top of its jump.
_LOWEST_SAFE_WALL = _PAWN.jump_height + _PAWN.radius

_WALL_COLORS = (
    grid.COLORS[0][1], "#c9604f", "#5f8fc9", "#6fae62", "#dcbb4e", "#9b72bd", "#55b3ae", "#d98a48", "#d585ad",
    "#8b9099", "#8a6240", "#eeeae0",
)  # fmt: skip
_MAX_LISTED_LAYERS = 12


@dataclass(frozen=True)
class Plan:
    """`solid[row, col]` flags the cells that are all wall; `edges` has the walls between cells."""

    solid: Bools
    edges: EdgeWalls | None = None
    start: Cell | None = None
    finishes: Sequence[Cell] = ()
    # Each is a phrase that tells the user about something that the file did not say.
    guesses: Sequence[str] = ()
    # `kinds[row, col]` is an index into `names`. `walls` are the names that were read as walls, as `--wall` takes them.
    walls: Sequence[str] = ()
    kinds: NDArray[np.integer] | None = None
    names: Sequence[str] = ()
    # In a grid of numbers, each kind of wall gets its own colour.
    is_numeric: bool = False
    # These ends were taken from gaps in the border.
    gaps: Sequence[Cell] = ()
    # These are the names that `--layer` takes, and the one that was read.
    layers: Sequence[str] = ()
    layer: str = ""
    # A text maze stands on these lines of its file.
    lines: range | None = None


def require_size(source: Source, columns: int, rows: int) -> None:
    if columns * rows > MAX_GRID_CELLS or max(columns, rows) > MAX_GRID_SIDE:
        most = f"{MAX_GRID_CELLS:,} cells, and {MAX_GRID_SIDE:,} a side"
        raise source.error(None, f"the grid is {columns:,} by {rows:,} cells, and the most is {most}; crop it")


def with_ends(plan: Plan) -> Plan:
    """Puts an unmarked start at the first gap in the border, and an unmarked finish at the last."""
    if plan.start and plan.finishes:
        return plan
    gaps = [cell for cell in _gaps(plan) if cell != plan.start and cell not in plan.finishes]
    start = plan.start or (gaps.pop(0) if gaps else None)
    finishes = plan.finishes or gaps[-1:]
    used = [cell for cell in (start, *finishes) if cell and cell not in (plan.start, *plan.finishes)]
    return replace(plan, start=start, finishes=finishes, gaps=used)


def plan_of_edges(
    edges: EdgeWalls, start: Cell | None, finishes: Sequence[Cell], cell_at: Callable[[int, int], Cell]
) -> Plan:
    """Returns the plan of a maze drawn with lines. The ends are positions of characters, which `cell_at` converts."""
    solid = np.zeros((len(edges.west), edges.north.shape[1]), bool)
    cells = list(dict.fromkeys(cell_at(*each) for each in finishes))
    return with_ends(Plan(solid, edges, start and cell_at(*start), cells))


def _gaps(plan: Plan) -> list[Cell]:
    if plan.edges is None:
        return openings(plan.solid)
    rows, columns = plan.solid.shape
    walls = np.ones((2 * rows + 1, 2 * columns + 1), bool)
    walls[::2, 1::2], walls[1::2, ::2] = plan.edges.north, plan.edges.west
    return list(dict.fromkeys((min(x // 2, columns - 1), min(y // 2, rows - 1)) for x, y in openings(walls)))


def chosen_layer(
    source: Source, options: ReadOptions, names: Sequence[str], usual: int, what: str, is_sure: bool = False
) -> int:
    """Returns the index of the layer that the options give by its name or its number, or else `usual`."""
    choices = ", ".join(f"{number} ({name})" for number, name in enumerate(names[:_MAX_LISTED_LAYERS], 1))
    if not options.layer:
        if len(names) > 1 and not is_sure:
            source.warn(None, f"it has {len(names):,} {what}, and {usual + 1} was read; choose with --layer: {choices}")
        return usual
    for keys in (names, [str(number + 1) for number in range(len(names))], [name.rpartition("/")[2] for name in names]):
        if options.layer.lower() in (lowered := [key.lower() for key in keys]):
            return lowered.index(options.layer.lower())
    raise source.error(None, f'there is no "{options.layer}" among its {what}; give --layer one of {choices}')


def level_of(plan: Plan, source: Source, options: ReadOptions) -> Level:
    if plan.solid.all():
        raise source.error(None, "every cell of this maze is a wall; open some")
    for name, cell in (("start", options.start), ("finish", options.finish)):
        if cell is not None:
            _require_open(plan.solid, name, cell, source)
    finishes = [options.finish] if options.finish else plan.finishes
    start = options.start or plan.start or _first_open(plan.solid, finishes)
    edges = (plan.edges or EdgeWalls.nowhere(*plan.solid.shape[::-1])).enclosing(~plan.solid)
    blocks = _blocks_by_color(plan)
    if (count := sum(map(len, blocks.values())) + edges.stretches() + len(finishes) + 2) > MAX_OBJECTS:
        raise source.error(None, too_many_objects(count))
    _warn_of_unplayable_sizes(source, options)
    floor_color, wall_color = grid.COLORS[0]
    (floor,) = grid.floor_rectangles(np.ones_like(plan.solid), options.cell, 0, floor_color)
    objects = (
        *_start_and_finishes(start, _heading(start, plan.solid, edges), finishes, options.cell),
        structs.replace(floor, texture=BUILTIN + "tiles", texture_size=options.cell),
        *grid.wall_rectangles(edges, options.cell, options.wall_height, 0, wall_color),
        *(
            box
            for color, some in blocks.items()
            for box in grid.wall_boxes(some, options.cell, options.wall_height, color)
        ),
    )
    _say_what_was_guessed(plan, source, options, start, finishes)
    return Level(name=source.title, storeys=(0,), objects=objects)


def _blocks_by_color(plan: Plan) -> dict[str, Ints]:
    if plan.kinds is None or not plan.is_numeric:
        return {_WALL_COLORS[0]: grid.blocks_of(plan.solid)}
    # Colours go by rank, so the commonest number gets the default one. So do blank cells, which lie outside the maze.
    counts = np.bincount(plan.kinds[plan.solid], minlength=plan.kinds.max() + 1)
    is_named = np.array([name.strip() != "" for name in plan.names])[: len(counts)]
    ranks = np.argsort(np.argsort(-counts * is_named, kind="stable"))
    colors = (ranks * is_named % len(_WALL_COLORS))[plan.kinds]
    masks = ((color, plan.solid & (colors == index)) for index, color in enumerate(_WALL_COLORS))
    return {color: grid.blocks_of(mask) for color, mask in masks if mask.any()}


def _say_what_was_guessed(
    plan: Plan, source: Source, options: ReadOptions, start: Cell, finishes: Sequence[Cell]
) -> None:
    has_start = bool(options.start or plan.start)
    ends_given = ("start", start, options.start), ("finish", next(iter(finishes), None), options.finish)
    in_gaps = [name for name, cell, given in ends_given if not given and cell in plan.gaps]
    if plan.guesses or in_gaps or not has_start:
        finish = "finish {},{}".format(*finishes[0]) if finishes else "no finish"
        ends = "start {},{} and {}".format(*start, finish)
        if in_gaps:
            ends += ", from gaps in the border" if len(in_gaps) > 1 else f", the {in_gaps[0]} from a gap in the border"
        ends += "; no start is marked" * (not has_start)
        source.remark(None, "; ".join(["read as {1}×{0} cells".format(*plan.solid.shape), ends, *plan.guesses]))


def _require_open(solid: Bools, name: str, cell: Cell, source: Source) -> None:
    (col, row), (rows, columns) = cell, solid.shape
    if col >= columns or row >= rows:
        within = f"columns 0 to {columns - 1} and rows 0 to {rows - 1}"
        raise source.error(None, f"the {name} {col},{row} is outside the grid, which has {within}; give COL,ROW")
    if solid[row, col]:
        free = np.argwhere(~solid)
        near_row, near_col = free[np.argmin(((free - (row, col)) ** 2).sum(axis=1))]
        raise source.error(None, f"the {name} {col},{row} is in a wall; the nearest open cell is {near_col},{near_row}")


def _first_open(solid: Bools, finishes: Sequence[Cell]) -> Cell:
    """Returns the first open cell, avoiding finishes and enclosed cells if it can."""
    score = ~solid * (2 + beside(~solid).astype(np.int8))
    for col, row in finishes:
        score[row, col] = 1
    return first_max(score)


def _heading(start: Cell, solid: Bools, edges: EdgeWalls) -> int:
    """Returns the yaw in which the view from the start is longest."""
    col, row = start
    line, column = np.pad(solid[row], 1, constant_values=True), np.pad(solid[:, col], 1, constant_values=True)
    blocked = {
        (0, -1): (edges.north[:, col] | column[:-1])[row::-1],
        (0, 1): (edges.north[:, col] | column[1:])[row + 1 :],
        (-1, 0): (edges.west[row] | line[:-1])[col::-1],
        (1, 0): (edges.west[row] | line[1:])[col + 1 :],
    }
    return grid.YAWS[max(blocked, key=lambda direction: int(np.argmax(blocked[direction])))]


def _start_and_finishes(start: Cell, yaw: int, finishes: Sequence[Cell], cell: float) -> Iterator[LevelObject]:
    def feet(col: int, row: int) -> Vec3:
        return (col + 0.5) * cell, 0, (row + 0.5) * cell

    yield structs.replace(presets.start(feet(*start), yaw), name="Start")
    for finish in finishes:
        yield grid.finish_in_cell(feet(*finish), cell)


def _warn_of_unplayable_sizes(source: Source, options: ReadOptions) -> None:
    if options.cell <= 2 * _PAWN.radius:
        source.warn(None, f"the pawn is {2 * _PAWN.radius:g} m wide, and fits no passage of one cell; widen the cells")
    if options.wall_height < _LOWEST_SAFE_WALL:
        source.warn(None, f"the pawn may jump walls lower than {_LOWEST_SAFE_WALL:g} m; raise them to keep it in")
