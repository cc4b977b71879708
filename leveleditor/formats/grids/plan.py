"""The floor plan that every grid reader returns, and the level that is built from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from leveleditor.formats.base import Cell, ReadOptions, Source
from leveleditor.formats.limits import MAX_GRID_CELLS, MAX_GRID_SIDE, MAX_OBJECTS, too_many_objects
from leveleditor.geometry.arrays import Bools
from leveleditor.mazes import grid
from leveleditor.mazes.grid import EdgeWalls
from leveleditor.model import presets
from leveleditor.model.level import Level
from leveleditor.model.roles import BUILTIN
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import LevelObject
from leveleditor.model.values import Vec3

_PAWN = Pawn()
# This is in metres. The capsule's round foot catches a ledge a little above the top of its jump.
_LOWEST_SAFE_WALL = _PAWN.jump_height + _PAWN.radius


@dataclass(frozen=True)
class Plan:
    """`solid[row, col]` flags the cells that are all wall; `edges` has the walls between cells."""

    solid: Bools
    edges: EdgeWalls | None = None
    start: Cell | None = None
    finishes: Sequence[Cell] = ()


def require_size(source: Source, columns: int, rows: int) -> None:
    if columns * rows > MAX_GRID_CELLS or max(columns, rows) > MAX_GRID_SIDE:
        most = f"{MAX_GRID_CELLS:,} cells, and {MAX_GRID_SIDE:,} a side"
        raise source.error(None, f"the grid is {columns:,} by {rows:,} cells, and the most is {most}; crop it")


def cells_of(flags: Bools) -> list[Cell]:
    """Returns the flagged cells in reading order."""
    rows, columns = np.nonzero(flags)
    return list(zip(columns.tolist(), rows.tolist(), strict=True))


def openings(solid: Bools) -> list[Cell]:
    """Returns the middle of each gap in the border, in reading order."""
    rows, columns = solid.shape
    ring = [(col, 0) for col in range(columns)] + [(columns - 1, row) for row in range(rows)]
    ring += [(col, rows - 1) for col in reversed(range(columns))] + [(0, row) for row in reversed(range(rows))]
    gaps: list[list[Cell]] = [[]]
    for col, row in dict.fromkeys(ring):
        if solid[row, col]:
            gaps.append([])
        else:
            gaps[-1].append((col, row))
    if len(gaps) > 1 and min(rows, columns) > 1:
        gaps[0] = gaps.pop() + gaps[0]  # The first and the last gap meet at the top left corner.
    return sorted((gap[len(gap) // 2] for gap in gaps if gap), key=lambda cell: cell[::-1])


def level_of(plan: Plan, source: Source, options: ReadOptions) -> Level:
    if plan.solid.all():
        raise source.error(None, "every cell of this maze is a wall; open some")
    for name, cell in (("start", options.start), ("finish", options.finish)):
        if cell is not None:
            _require_open(plan.solid, name, cell, source)
    finishes = [options.finish] if options.finish else plan.finishes
    start = options.start or plan.start or _first_open(plan.solid, finishes)
    edges = (plan.edges or EdgeWalls.nowhere(*plan.solid.shape[::-1])).enclosing(~plan.solid)
    blocks = grid.blocks_of(plan.solid)
    if (count := len(blocks) + edges.stretches() + len(finishes) + 2) > MAX_OBJECTS:
        raise source.error(None, too_many_objects(count))
    _warn_of_unplayable_sizes(source, options)
    floor_color, wall_color = grid.COLORS[0]
    (floor,) = grid.floor_rectangles(np.ones_like(plan.solid), options.cell, 0, floor_color)
    objects = (
        *_start_and_finishes(start, _heading(start, plan.solid, edges), finishes, options.cell),
        replace(floor, texture=BUILTIN + "tiles", texture_size=options.cell),
        *grid.wall_rectangles(edges, options.cell, options.wall_height, 0, wall_color),
        *grid.wall_boxes(blocks, options.cell, options.wall_height, wall_color),
    )
    return Level(name=source.title, storeys=(0,), objects=objects)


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
    free = np.pad(~solid, 1)
    has_exit = free[:-2, 1:-1] | free[2:, 1:-1] | free[1:-1, :-2] | free[1:-1, 2:]
    score = ~solid * (2 + has_exit.astype(np.int8))
    for col, row in finishes:
        score[row, col] = 1
    row, col = divmod(int(np.argmax(score)), solid.shape[1])
    return col, row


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

    yield replace(presets.start(feet(*start), yaw), name="Start")
    for finish in finishes:
        yield grid.finish_in_cell(feet(*finish), cell)


def _warn_of_unplayable_sizes(source: Source, options: ReadOptions) -> None:
    if options.cell <= 2 * _PAWN.radius:
        source.warn(None, f"the pawn is {2 * _PAWN.radius:g} m wide, and fits no passage of one cell; widen the cells")
    if options.wall_height < _LOWEST_SAFE_WALL:
        source.warn(None, f"the pawn may jump walls lower than {_LOWEST_SAFE_WALL:g} m; raise them to keep it in")
