"""Gets past moving hazards and catches moving pickups, by an A* search over place and time in the real level."""

import heapq
import math
from collections.abc import Iterator
from itertools import count

import numpy as np

from leveleditor.analysis.graph.nav_graph import NavGraph
from leveleditor.analysis.graph.static_world import volumes_in
from leveleditor.analysis.route.bot import Bot, Snapshot
from leveleditor.core.records import HAZARD, NONE, TICK
from leveleditor.core.survey_records import HEADINGS
from leveleditor.geometry.arrays import Bools, Floats, stacked

# Motions with no common period within this many ticks are searched for this long. A failure then proves nothing.
_MAX_CYCLE_TICKS = 6000
# In ticks. Motions are back in phase when they are this close to it.
_PHASE_TOLERANCE = 0.5

# The distance left counts this many times more than the time taken, which keeps the search moving forward.
_HEURISTIC_WEIGHT = 2.0
# A hop is a jump over a hazard. It lands on the spot, or 3 or 7 cells away along a heading.
_HOPS = np.concatenate([np.zeros((1, 3)), *(stacked([(x, 0, z) for x, z in HEADINGS], 3) * cells for cells in (3, 7))])
# In ticks. A hop is tried only after every walk that is at most this much slower.
_HOP_PENALTY = 150
# The timing of a moving actor matters to a route only if it has one of these roles.
_TIMED_ROLES = ("hazard", "key", "finish")


class Cycles:
    """The period of the motions around each place.

    Movers that share a place form a cluster. The pawn can wait between clusters, so each has a period of its own. The
    arrays are indexed by place: `ticks` is the period or 0, `is_exact` says whether the motions really repeat then, and
    `can_hop` says whether a hazard of the cluster is low enough to jump.
    """

    def __init__(self, graph: NavGraph) -> None:
        compiled = graph.survey.compiled
        table, boxes = compiled.actors.table, compiled.world.boxes
        movers = [actor for actor in graph.movers.tolist() if compiled.actors.objects[actor].role in _TIMED_ROLES]
        self._places = {actor: np.unique(graph.source[graph.touching(actor)]) for actor in movers}
        label = np.full(graph.death_node + 1, NONE)
        clusters: dict[int, list[int]] = {}
        for actor, places in self._places.items():
            joined = np.unique(label[places]).tolist()
            clusters[actor] = [actor, *(each for other in joined if other != NONE for each in clusters.pop(other))]
            for member in clusters[actor]:
                label[self._places[member]] = actor

        tops = np.full(len(table) + 1, -np.inf)
        np.maximum.at(tops, boxes["actor"], volumes_in(boxes).bounds()[1][:, 1])
        lowest_tops = np.where(table["role"] == HAZARD, tops[:-1] + compiled.actors.motions.low[:, 1], np.inf)
        self.ticks, self.is_exact = np.zeros(len(label)), np.ones(len(label), bool)
        low_top = np.full(len(label), np.inf)
        for members in clusters.values():
            places = np.concatenate([self._places[member] for member in members])
            self.ticks[places], self.is_exact[places] = _common_period(
                table["cycle"][members] / table["speed"][members] / TICK
            )
            low_top[places] = lowest_tops[members].min()
        self.can_hop = low_top < np.append(graph.places["feet"][:, 1], 0) + compiled.level.pawn.jump_height

    def movers_at(self, place: int) -> list[int]:
        return [actor for actor, places in self._places.items() if place in places]


def _common_period(periods: Floats) -> tuple[float, bool]:
    """Returns the number of ticks after which all the motions repeat, and whether they really do."""
    longest = float(periods.max())
    for laps in range(1, min(max(int(_MAX_CYCLE_TICKS / longest), 1), _MAX_CYCLE_TICKS) + 1):
        turns = laps * longest / periods
        if (np.abs(turns - turns.round()) * periods < _PHASE_TOLERANCE).all():
            return laps * longest, True
    return max(2 * longest, _MAX_CYCLE_TICKS), False


class TimedSearch:
    """Searches all that open edges, waits and hops can reach. Times within a `time_step` of ticks count as one."""

    def __init__(
        self, graph: NavGraph, bot: Bot, cycles: Cycles, time_step: int, is_open: Bools, to_go: Floats
    ) -> None:
        self._graph, self._bot, self._cycles, self._time_step = graph, bot, cycles, time_step
        self._is_open, self._to_go = is_open, to_go
        self._ticks_per_metre = 1 / max(graph.survey.speed * TICK, 1e-9)
        self._heap: list[tuple[float, int, Snapshot, int, bool]] = []
        self._order = count()
        self._seen: set[tuple[int, int]] = set()
        self._steps: dict[int, list[tuple[int, int, float]]] = {}
        self._landings: dict[int, list[int]] = {}
        self.tried, self.passed = np.zeros((2, len(is_open)), bool)

    def snapshots(self, start: Snapshot, first: int, goals: Bools) -> Iterator[tuple[Snapshot, int]]:
        """Yields snapshots with their places, best first.

        The `goals` edges are played even if they lead nowhere new.
        """
        self._add(start, first)
        while self._heap:
            rank, _, snapshot, place, hops = heapq.heappop(self._heap)
            if hops:
                yield from self._hop(snapshot, place)
                continue
            if self._cycles.can_hop[place]:
                heapq.heappush(self._heap, (rank + _HOP_PENALTY, next(self._order), snapshot, place, True))
            for edge, target, ticks in self._steps_from(place):
                if (goals[edge] and not self._graph.is_straight[edge]) or self._is_new(target, snapshot.ticks + ticks):
                    after = self._bot.take(snapshot, self._graph, edge, must_stop=False)
                    self.tried[edge] = True
                    self.passed[edge] |= after is not None
                    yield from self._offer(after, target, snapshot.ticks + ticks)
            if self._cycles.ticks[place] and self._is_new(place, snapshot.ticks + self._time_step):
                after = self._bot.go(snapshot, self._graph.feet[place], min_ticks=self._time_step)
                yield from self._offer(after if after.is_alive else None, place, snapshot.ticks + self._time_step)

    def _hop(self, snapshot: Snapshot, place: int) -> Iterator[tuple[Snapshot, int]]:
        graph, pawn = self._graph, self._graph.level.pawn
        if place not in self._landings:
            found = graph.survey.places_at(graph.feet[place] + _HOPS * graph.survey.cell).tolist()
            self._landings[place] = [each for each in found if each >= 0 and self._to_go[each] <= self._to_go[place]]
        landing_tick = snapshot.ticks + 2 * math.sqrt(2 * pawn.jump_height / pawn.gravity) / TICK
        for target in self._landings[place]:
            if self._is_new(target, landing_tick):
                after = self._bot.go(snapshot, graph.feet[target], must_stop=False, jump_at=0)
                yield from self._offer(self._bot.arrived_at(after, graph.feet[target]), target, landing_tick)

    def _steps_from(self, place: int) -> list[tuple[int, int, float]]:
        """Returns each edge that is worth playing, with its target and about how many ticks it takes."""
        if place not in self._steps:
            graph = self._graph
            edges = graph.leaving(place)
            targets = graph.target[edges]
            edges = edges[self._is_open[edges] & (np.isfinite(self._to_go[targets]) | (targets == graph.death_node))]
            ticks = graph.edges["length"][edges] * self._ticks_per_metre
            self._steps[place] = list(zip(edges.tolist(), graph.target[edges].tolist(), ticks.tolist(), strict=True))
        return self._steps[place]

    def _key(self, place: int, tick: float) -> tuple[int, int]:
        cycle = self._cycles.ticks[place]
        return place, int(tick % cycle // self._time_step) if cycle else 0

    def _is_new(self, place: int, tick: float) -> bool:
        return self._key(place, tick) not in self._seen

    def _offer(self, after: Snapshot | None, place: int, expected: float) -> Iterator[tuple[Snapshot, int]]:
        if after is not None:
            yield after, place
            if self._is_new(place, expected):
                self._seen.add(self._key(place, expected))
                self._add(after, place)

    def _add(self, snapshot: Snapshot, place: int) -> None:
        rank = snapshot.ticks + _HEURISTIC_WEIGHT * self._ticks_per_metre * self._to_go[place]
        heapq.heappush(self._heap, (rank, next(self._order), snapshot, place, False))
