"""A maze of several storeys as a graph. A place is storey·width·height + row·width + col."""

from collections.abc import Iterable
from itertools import chain

from leveleditor.mazes.algorithms import ALGORITHMS, Passage, StableRandom, neighbours
from leveleditor.mazes.options import MazeOptions
from leveleditor.mazes.stairs import plan_flights
from leveleditor.model import progress

# Cells carved between two reports of progress.
_BATCH = 4096


class Maze:
    """Carved as a tree. `links` has every place that can be stood in, so not the stairwells."""

    def __init__(self, options: MazeOptions, rng: StableRandom) -> None:
        self.width, self.height, self.storeys = options.width, options.height, options.storeys
        self.area = self.width * self.height
        self.flights = plan_flights(options, rng)
        self.links: dict[int, list[int]] = {}
        for storey in range(self.storeys):
            wells = [cell for flight in self.flights[max(storey - 1, 0) : storey + 1] for cell in flight.well]
            passages = ALGORITHMS[options.algorithm].carve(self.width, self.height, rng)
            self._add_storey(storey * self.area, self._around(wells, passages, rng) if wells else passages)
        for storey, flight in enumerate(self.flights):
            self.link(storey * self.area + flight.cells[0], (storey + 1) * self.area + flight.cells[-1])

    def _add_storey(self, first_place: int, passages: Iterable[Passage]) -> None:
        for number, (first, second) in enumerate(passages):
            if number % _BATCH == 0:
                progress.report("Carving passages", (first_place + number) / (self.area * self.storeys))
            self.link(first_place + first, first_place + second)

    def _around(self, wells: list[int], passages: Iterable[Passage], rng: StableRandom) -> Iterable[Passage]:
        """The passages that avoid the wells, and as few more as join up again what the wells have parted."""
        near = {other for cell in wells for other in neighbours(cell, self.width, self.height)}
        near |= {other for cell in near for other in neighbours(cell, self.width, self.height)}
        spare = [(cell, other) for cell in sorted(near) for other in neighbours(cell, self.width, self.height)]
        leaders, blocked = list(range(self.area)), set(wells)

        def find_root(cell: int) -> int:
            while leaders[cell] != cell:
                leaders[cell] = leaders[leaders[cell]]
                cell = leaders[cell]
            return cell

        for first, second in chain(passages, rng.shuffled(spare)):
            if first not in blocked and second not in blocked and find_root(first) != find_root(second):
                leaders[find_root(second)] = find_root(first)
                yield first, second

    def link(self, first: int, second: int) -> None:
        self.links.setdefault(first, []).append(second)
        self.links.setdefault(second, []).append(first)

    def storey_of(self, place: int) -> int:
        return place // self.area

    def cell_of(self, place: int) -> tuple[int, int]:
        """As (col, row)."""
        return place % self.width, place % self.area // self.width

    def behind_walls(self, place: int) -> list[int]:
        cell = place % self.area
        around = (place - cell + other for other in neighbours(cell, self.width, self.height))
        return [other for other in around if other in self.links and other not in self.links[place]]

    def flood(self, sources: Iterable[int]) -> dict[int, int]:
        """Every place, nearest first, with the place that it is reached from."""
        progress.report("Laying the course")
        came_from = {place: place for place in sources}
        queue = list(came_from)
        for place in queue:
            for other in self.links[place]:
                if other not in came_from:
                    came_from[other] = place
                    queue.append(other)
        return came_from
