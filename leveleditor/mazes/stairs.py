"""Straight flights of steps between storeys."""

import math
from dataclasses import dataclass

from leveleditor.mazes.algorithms import StableRandom
from leveleditor.mazes.options import MazeOptions
from leveleditor.model.errors import LevelError
from leveleditor.model.shapes import Box

# In metres: well under the default pawn's step, and a tread longer than its radius.
_HIGHEST_STEP = 0.25
_MIN_TREAD = 0.36
# Keeps the steps' faces out of the planes of the walls around them.
_CLEARANCE = 0.01
_COLOR = "#c9a66b"


@dataclass(frozen=True)
class Flight:
    """Cells in a line: the foot below, the `well` that both storeys give up to the steps, and the head above."""

    cells: tuple[int, ...]

    @property
    def well(self) -> tuple[int, ...]:
        return self.cells[1:-1]


def _step_count(options: MazeOptions) -> int:
    return math.ceil(options.wall_height / _HIGHEST_STEP)


def plan_flights(options: MazeOptions, rng: StableRandom) -> list[Flight]:
    """Along two opposite outer walls in turn, so that a well cuts nothing off and each storey must be crossed."""
    if options.storeys == 1:
        return []
    width, height = options.width, options.height
    length = math.ceil(_step_count(options) * _MIN_TREAD / options.cell) + 2
    breadth = min(options.storeys, 3)
    ways = [
        way for way in ((width, height, 1, width), (height, width, width, 1)) if way[0] >= length and way[1] >= breadth
    ]
    if not ways:
        raise LevelError(
            f"the stairs need a maze of at least {length}x{breadth} cells; make it larger, or use one storey"
        )
    along, across, step, side_step = rng.pick(ways)
    first_side = rng.below(2)
    flights = []
    for storey in range(options.storeys - 1):
        first = (first_side + storey) % 2 * (across - 1) * side_step + rng.below(along - length + 1) * step
        cells = tuple(first + place * step for place in range(length))
        flights.append(Flight(cells[:: rng.pick((1, -1))]))
    return flights


def steps(flight: Flight, floor: float, group: str, options: MazeOptions) -> list[Box]:
    """Blocks that stand on the floor, the last level with the floor above."""
    (row, col), (next_row, next_col) = (divmod(cell, options.width) for cell in flight.cells[:2])
    dx, dz, cell, count = next_col - col, next_row - row, options.cell, _step_count(options)
    tread, breadth = (len(flight.well) * cell - _CLEARANCE) / count, cell - 2 * _CLEARANCE
    boxes = []
    for index in range(count):
        ahead, top = cell / 2 + (index + 0.5) * tread, options.wall_height * (index + 1) / count
        position = ((col + 0.5) * cell + dx * ahead, floor + top / 2, (row + 0.5) * cell + dz * ahead)
        size = (tread, top, breadth) if dx else (breadth, top, tread)
        boxes.append(Box(name=f"Step {index + 1}", position=position, size=size, color=_COLOR, group=group))
    return boxes
