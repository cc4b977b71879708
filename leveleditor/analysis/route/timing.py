"""Gets past, onto and hold of things that move: by waiting for the right moment, or by an A* search over time."""

import heapq
import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count

import numpy as np

from leveleditor.analysis.graph.nav_graph import NavGraph
from leveleditor.analysis.graph.static_world import volumes_in
from leveleditor.analysis.route.bot import Bot, Snapshot
from leveleditor.core.records import HAZARD, NONE, TICK
from leveleditor.core.survey_records import HEADINGS, MAX_LAPS
from leveleditor.geometry.arrays import Bools, Floats, Ints, norm, stacked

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
# The timing of a moving actor with one of these roles never matters to a route.
_IDLE_ROLES = ("checkpoint", "decor", "start", "arrival")
# In metres. Movers are as they were at a moment if they are this near to where they were, then and 0.3 s later.
_SAME_OFFSET, _LATER_TICKS = 0.15, 30
# Of the ticks at which they are, every fifth is tried, and at most this many.
_WAIT_STEP, _MAX_WAITS = 5, 40
# No wait for a moment is longer than this many ticks.
_MAX_WAIT = 200_000

# Games, each with the place that the pawn has got to.
_Arrivals = Iterator[tuple[Snapshot, int]]


class Cycles:
    """The period of the motions around each place.

    Movers that share a place form a cluster. The pawn can wait between clusters, so each has a period of its own. The
    arrays are indexed by place: `ticks` is the period or 0, `is_exact` says whether the motions really repeat then, and
    `can_hop` says whether a hazard of the cluster is low enough to jump.
    """

    def __init__(self, graph: NavGraph) -> None:
        compiled = graph.survey.compiled
        table, boxes = compiled.actors.table, compiled.world.boxes
        idle = _IDLE_ROLES if table["coins"].any() else (*_IDLE_ROLES, "coin")
        movers = [actor for actor in graph.movers.tolist() if compiled.actors.objects[actor].role not in idle]
        self._places = {actor: np.unique(graph.source[graph.crossing(actor)]) for actor in movers}
        timed = np.flatnonzero(graph.is_timed)
        involved = frames_of(graph, timed)
        for frame in np.unique(involved[involved != NONE]).tolist():
            self._places[frame] = np.union1d(self._places[frame], graph.source[timed[(involved == frame).any(axis=0)]])
        self._places = {actor: places for actor, places in self._places.items() if len(places)}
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
            self.ticks[places], self.is_exact[places] = common_period(
                table["cycle"][members] / table["speed"][members] / TICK
            )
            low_top[places] = lowest_tops[members].min()
        self.can_hop = low_top < np.append(graph.places["feet"][:, 1], 0) + compiled.level.pawn.jump_height

    def stay_at(self, place: int) -> int:
        """Returns how many ticks the pawn must stand at a place to meet all that its movers do."""
        return min(math.ceil(self.ticks[place]), _MAX_CYCLE_TICKS)

    def movers_at(self, place: int) -> list[int]:
        return [actor for actor, places in self._places.items() if place in places]


def frames_of(graph: NavGraph, edges: Ints) -> Ints:
    """Returns (3, n): the frames that timed edges begin on, aim for and end on."""
    aims = graph.survey["moves"]["frame"][graph.edges["move"][edges]]
    return np.array([graph.frame[graph.source[edges]], aims, graph.frame[graph.target[edges]]], np.int64)


def waits_for(graph: NavGraph, edge: int, now: int) -> list[int]:
    """Returns waits, in ticks, after which the movers of a timed edge are as they were when the survey played it."""
    motions, moment = graph.survey.compiled.actors.motions, graph.survey["moves"]["moment"][graph.edges["move"][edge]]
    if not (frames := sorted(set(frames_of(graph, np.array([edge])).ravel().tolist()) - {NONE})):
        return []
    laps = MAX_LAPS if len(frames) > 1 else 3
    span = min(math.ceil(laps * max(map(motions.period, frames)) / TICK), _MAX_WAIT)
    graph.budget.spend(span // 10, "Playing the route")
    errors = np.zeros(span)
    for frame in frames:
        track = motions.track(frame, (now + np.arange(span + _LATER_TICKS, dtype=float)) * TICK)
        for later in (0, _LATER_TICKS):
            wanted = motions.track(frame, np.array((moment + later) * TICK))
            errors = np.maximum(errors, norm(track[later : later + span] - wanted))
    # Each time that the movers come by, the nearest tick is tried too.
    is_least = (errors < np.append(np.inf, errors[:-1])) & (errors <= np.append(errors[1:], np.inf))
    is_tried = (errors < _SAME_OFFSET) & (is_least | (np.arange(span) % _WAIT_STEP == 0))
    return np.flatnonzero(is_tried)[:_MAX_WAITS].tolist()


def common_period(periods: Floats) -> tuple[float, bool]:
    """Returns the number of ticks after which all the motions repeat, and whether they really do."""
    longest = float(periods.max())
    for laps in range(1, min(max(int(_MAX_CYCLE_TICKS / longest), 1), _MAX_CYCLE_TICKS) + 1):
        turns = laps * longest / periods
        if (np.abs(turns - turns.round()) * periods < _PHASE_TOLERANCE).all():
            return laps * longest, True
    return max(2 * longest, _MAX_CYCLE_TICKS), False


class TimedSearch:
    """Searches all that open edges, waits and hops can reach. Times within a `time_step` of ticks count as one.

    It does not go on after a switch has changed a signal, or after the tick `deadline`. A jump is tried only after
    every walk that is at most `jump_penalty` ticks slower.
    """

    def __init__(
        self,
        graph: NavGraph,
        bot: Bot,
        cycles: Cycles,
        time_step: int,
        is_open: Bools,
        to_go: Floats,
        deadline: float,
        jump_penalty: float,
    ) -> None:
        self._deadline, self._jump_penalty = deadline, jump_penalty
        self._graph, self._bot, self._cycles, self._time_step = graph, bot, cycles, time_step
        self._is_open, self._to_go = is_open, to_go
        self._ticks_per_metre = 1 / max(graph.survey.speed * TICK, 1e-9)
        self._heap: list[tuple[float, int, Callable[[], _Arrivals]]] = []
        self._order = count()
        self._seen: set[tuple[int, int]] = set()
        self._steps: dict[int, list[tuple[int, int, float]]] = {}
        self._landings: dict[int, list[int]] = {}
        self.tried, self.passed = np.zeros((2, len(is_open)), bool)

    def snapshots(self, start: Snapshot, first: int, goals: Bools) -> _Arrivals:
        """Yields snapshots with their places, best first.

        The `goals` edges are played even if they lead nowhere new.
        """
        self._start, self._goals = start, goals
        self._add(start, first)
        while self._heap:
            yield from heapq.heappop(self._heap)[2]()

    def _expand(self, snapshot: Snapshot, place: int, rank: float) -> _Arrivals:
        steps, jumps = self._steps_from(place), self._graph.jumps
        if self._cycles.can_hop[place]:
            self._push(rank + _HOP_PENALTY, partial(self._hop, snapshot, place))
        if self._jump_penalty and (later := [step for step in steps if jumps[step[0]]]):
            self._push(rank + self._jump_penalty, partial(self._play, snapshot, later))
            steps = [step for step in steps if not jumps[step[0]]]
        yield from self._play(snapshot, steps)
        can_wait = self._cycles.ticks[place] and self._graph.places["on_ground"][place]
        if can_wait and self._is_new(place, snapshot.ticks + self._time_step):
            after = self._bot.go_to(snapshot, self._graph, place, wait=self._time_step)
            yield from self._offer(after, place, snapshot.ticks + self._time_step)

    def _play(self, snapshot: Snapshot, steps: list[tuple[int, int, float]]) -> _Arrivals:
        for edge, target, ticks in steps:
            is_goal = self._goals[edge] and not self._graph.is_straight[edge]
            if is_goal or self._is_new(target, snapshot.ticks + ticks):
                after = self._bot.take(snapshot, self._graph, edge, must_stop=False)
                self.tried[edge] = True
                self.passed[edge] |= after is not None
                yield from self._offer(after, target, snapshot.ticks + ticks)

    def _hop(self, snapshot: Snapshot, place: int) -> _Arrivals:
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

    def _offer(self, after: Snapshot | None, place: int, expected: float) -> _Arrivals:
        if after is not None:
            yield after, place
            is_late = after.ticks > self._deadline
            if self._is_new(place, expected) and not is_late and not self._bot.has_switched(self._start, after):
                self._seen.add(self._key(place, expected))
                self._add(after, place)

    def _add(self, snapshot: Snapshot, place: int) -> None:
        rank = snapshot.ticks + _HEURISTIC_WEIGHT * self._ticks_per_metre * self._to_go[place]
        self._push(rank, partial(self._expand, snapshot, place, rank))

    def _push(self, rank: float, moves: Callable[[], _Arrivals]) -> None:
        heapq.heappush(self._heap, (rank, next(self._order), moves))
