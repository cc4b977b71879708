"""Gets past what moves, or catches it, by a search over places and times in the real level."""

import heapq
import math
from collections.abc import Iterator
from itertools import count

import numpy as np

from leveleditor.analysis.cycles import Cycles
from leveleditor.analysis.moment import Moment, Player
from leveleditor.analysis.ways import Ways
from leveleditor.core.records import TICK
from leveleditor.core.survey_records import HEADINGS
from leveleditor.geometry.arrays import Bools, Floats, stacked

# How much more the way still to go counts than the time taken, which keeps the search from dithering.
_HASTE = 2.0
# A hop is on the spot, or this many cells long. It is tried after all that is this many ticks quicker on foot.
_HOPS = np.concatenate([np.zeros((1, 3)), *(stacked([(x, 0, z) for x, z in HEADINGS], 3) * cells for cells in (3, 7))])
_HOP_TOLL = 150


class TimedSearch:
    """Every moment that can be had by open edges, waits and hops. Times within a `beat` of ticks count as one."""

    def __init__(self, ways: Ways, player: Player, cycles: Cycles, beat: int, is_open: Bools, to_go: Floats) -> None:
        self._ways, self._player, self._cycles, self._beat = ways, player, cycles, beat
        self._is_open, self._to_go = is_open, to_go
        self._pace = 1 / max(ways.survey.speed * TICK, 1e-9)
        self._heap: list[tuple[float, int, Moment, int, bool]] = []
        self._order = count()
        self._seen: set[tuple[int, int]] = set()
        self._steps: dict[int, list[tuple[int, int, float]]] = {}
        self._landings: dict[int, list[int]] = {}
        self.tried, self.passed = np.zeros((2, len(is_open)), bool)

    def moments(self, start: Moment, first: int, goals: Bools) -> Iterator[tuple[Moment, int]]:
        """The most promising first, each with its place. `goals` are edges to play even if they lead nowhere new."""
        self._add(start, first)
        while self._heap:
            rank, _, moment, place, hops = heapq.heappop(self._heap)
            if hops:
                yield from self._hop(moment, place)
                continue
            if self._cycles.can_hop[place]:
                heapq.heappush(self._heap, (rank + _HOP_TOLL, next(self._order), moment, place, True))
            for edge, target, ticks in self._steps_from(place):
                if (goals[edge] and not self._ways.is_plain[edge]) or self._is_new(target, moment.ticks + ticks):
                    after = self._player.take(moment, self._ways, edge, halts=False)
                    self.tried[edge] = True
                    self.passed[edge] |= after is not None
                    yield from self._offer(after, target, moment.ticks + ticks)
            if self._cycles.ticks[place] and self._is_new(place, moment.ticks + self._beat):
                after = self._player.go(moment, self._ways.feet[place], least=self._beat)
                yield from self._offer(after if after.is_alive else None, place, moment.ticks + self._beat)

    def _hop(self, moment: Moment, place: int) -> Iterator[tuple[Moment, int]]:
        ways, pawn = self._ways, self._ways.survey.stage.level.pawn
        if place not in self._landings:
            found = ways.survey.places_at(ways.feet[place] + _HOPS * ways.survey.cell).tolist()
            self._landings[place] = [each for each in found if each >= 0 and self._to_go[each] <= self._to_go[place]]
        landing_tick = moment.ticks + 2 * math.sqrt(2 * pawn.jump_height / pawn.gravity) / TICK
        for target in self._landings[place]:
            if self._is_new(target, landing_tick):
                after = self._player.go(moment, ways.feet[target], halts=False, jump_at=0)
                yield from self._offer(self._player.if_at(after, ways.feet[target]), target, landing_tick)

    def _steps_from(self, place: int) -> list[tuple[int, int, float]]:
        """Each edge worth playing, its target, and about how many ticks it takes."""
        if place not in self._steps:
            ways = self._ways
            edges = ways.leaving(place)
            targets = ways.target[edges]
            edges = edges[self._is_open[edges] & (np.isfinite(self._to_go[targets]) | (targets == ways.nowhere))]
            ticks = ways.edges["length"][edges] * self._pace
            self._steps[place] = list(zip(edges.tolist(), ways.target[edges].tolist(), ticks.tolist(), strict=True))
        return self._steps[place]

    def _key(self, place: int, tick: float) -> tuple[int, int]:
        cycle = self._cycles.ticks[place]
        return place, int(tick % cycle // self._beat) if cycle else 0

    def _is_new(self, place: int, tick: float) -> bool:
        return self._key(place, tick) not in self._seen

    def _offer(self, after: Moment | None, place: int, expected: float) -> Iterator[tuple[Moment, int]]:
        if after is not None:
            yield after, place
            if self._is_new(place, expected):
                self._seen.add(self._key(place, expected))
                self._add(after, place)

    def _add(self, moment: Moment, place: int) -> None:
        rank = moment.ticks + _HASTE * self._pace * self._to_go[place]
        heapq.heappush(self._heap, (rank, next(self._order), moment, place, False))
