"""Ways to carve a perfect maze: one with exactly one route between any two cells. Cell = row·width + col."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


class StableRandom:
    """Built on `random()` alone, the one method whose sequence Python promises to keep."""

    def __init__(self, seed: int) -> None:
        # Python would give -1 and 1 the same sequence.
        self._fraction = random.Random(2 * seed if seed >= 0 else -2 * seed - 1).random

    def below(self, count: int) -> int:
        return int(self._fraction() * count)

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.below(len(choices))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self._fraction())


Passage = tuple[int, int]


@dataclass(frozen=True)
class Algorithm:
    title: str
    description: str
    carve: Callable[[int, int, StableRandom], Iterator[Passage]]


def neighbours(cell: int, width: int, height: int) -> list[int]:
    row, col = divmod(cell, width)
    sides = (
        (cell - width, row > 0),
        (cell - 1, col > 0),
        (cell + 1, col < width - 1),
        (cell + width, row < height - 1),
    )
    return [neighbour for neighbour, is_inside in sides if is_inside]


def _backtracker(width: int, height: int, rng: StableRandom) -> Iterator[Passage]:
    trail = [rng.below(width * height)]
    reached = set(trail)
    while trail:
        if fresh := [cell for cell in neighbours(trail[-1], width, height) if cell not in reached]:
            cell = rng.pick(fresh)
            yield trail[-1], cell
            reached.add(cell)
            trail.append(cell)
        else:
            trail.pop()


def _prim(width: int, height: int, rng: StableRandom) -> Iterator[Passage]:
    frontier = [rng.below(width * height)]
    seen, carved = set(frontier), set[int]()
    while frontier:
        chosen = rng.below(len(frontier))
        frontier[chosen], frontier[-1] = frontier[-1], frontier[chosen]
        cell = frontier.pop()
        around = neighbours(cell, width, height)
        if carved:
            yield rng.pick([other for other in around if other in carved]), cell
        carved.add(cell)
        frontier += [other for other in around if other not in seen]
        seen.update(around)


def _division(width: int, height: int, rng: StableRandom) -> Iterator[Passage]:
    chambers = [(0, width, height)]
    while chambers:
        corner, columns, rows = chambers.pop()
        if columns == 1 or rows == 1:
            step = width if columns == 1 else 1
            yield from ((corner + place * step, corner + (place + 1) * step) for place in range(columns * rows - 1))
        elif columns > rows or (columns == rows and rng.below(2)):
            split = 1 + rng.below(columns - 1)
            gap = corner + rng.below(rows) * width + split
            yield gap - 1, gap
            chambers += [(corner, split, rows), (corner + split, columns - split, rows)]
        else:
            split = 1 + rng.below(rows - 1)
            gap = corner + split * width + rng.below(columns)
            yield gap - width, gap
            chambers += [(corner, columns, split), (corner + split * width, columns, rows - split)]


ALGORITHMS: dict[str, Algorithm] = {
    "backtracker": Algorithm("Backtracker", "Long winding corridors, few dead ends and a long route.", _backtracker),
    "prim": Algorithm("Prim", "Many forks and short dead ends, around a fairly direct route.", _prim),
    "division": Algorithm("Recursive division", "Long straight walls that part the maze into chambers.", _division),
}
