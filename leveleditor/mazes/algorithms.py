"""Ways to carve a perfect maze: one with exactly one route between any two cells. Cell = row·width + col."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from leveleditor.mazes.dice import Dice

Passage = tuple[int, int]


@dataclass(frozen=True)
class Algorithm:
    title: str
    description: str
    carve: Callable[[int, int, Dice], Iterator[Passage]]


def neighbours(cell: int, width: int, height: int) -> list[int]:
    row, col = divmod(cell, width)
    sides = (
        (cell - width, row > 0),
        (cell - 1, col > 0),
        (cell + 1, col < width - 1),
        (cell + width, row < height - 1),
    )
    return [neighbour for neighbour, is_inside in sides if is_inside]


def _backtracker(width: int, height: int, dice: Dice) -> Iterator[Passage]:
    trail = [dice.below(width * height)]
    reached = set(trail)
    while trail:
        if fresh := [cell for cell in neighbours(trail[-1], width, height) if cell not in reached]:
            cell = dice.pick(fresh)
            yield trail[-1], cell
            reached.add(cell)
            trail.append(cell)
        else:
            trail.pop()


def _prim(width: int, height: int, dice: Dice) -> Iterator[Passage]:
    frontier = [dice.below(width * height)]
    seen, carved = set(frontier), set[int]()
    while frontier:
        chosen = dice.below(len(frontier))
        frontier[chosen], frontier[-1] = frontier[-1], frontier[chosen]
        cell = frontier.pop()
        around = neighbours(cell, width, height)
        if carved:
            yield dice.pick([other for other in around if other in carved]), cell
        carved.add(cell)
        frontier += [other for other in around if other not in seen]
        seen.update(around)


def _division(width: int, height: int, dice: Dice) -> Iterator[Passage]:
    chambers = [(0, width, height)]
    while chambers:
        corner, columns, rows = chambers.pop()
        if columns == 1 or rows == 1:
            step = width if columns == 1 else 1
            yield from ((corner + place * step, corner + (place + 1) * step) for place in range(columns * rows - 1))
        elif columns > rows or (columns == rows and dice.below(2)):
            split = 1 + dice.below(columns - 1)
            gap = corner + dice.below(rows) * width + split
            yield gap - 1, gap
            chambers += [(corner, split, rows), (corner + split, columns - split, rows)]
        else:
            split = 1 + dice.below(rows - 1)
            gap = corner + split * width + dice.below(columns)
            yield gap - width, gap
            chambers += [(corner, columns, split), (corner + split * width, columns, rows - split)]


ALGORITHMS: dict[str, Algorithm] = {
    "backtracker": Algorithm("Backtracker", "Long winding corridors, few dead ends and a long route.", _backtracker),
    "prim": Algorithm("Prim", "Many forks and short dead ends, around a fairly direct route.", _prim),
    "division": Algorithm("Recursive division", "Long straight walls that part the maze into chambers.", _division),
}
