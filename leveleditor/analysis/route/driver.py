"""Turns a plan into inputs, by playing it in the real level. It cuts corners wherever a straight run works."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from leveleditor.analysis.graph.nav_graph import START, NavGraph
from leveleditor.analysis.route.bot import Bot, Snapshot
from leveleditor.analysis.route.planner import Leg
from leveleditor.analysis.route.timing import Cycles, TimedSearch
from leveleditor.core.records import TICK
from leveleditor.geometry.arrays import Bools, Floats, Ints

# A straight run may lose this many ticks in brushing a corner, and this many in reaching top speed from rest.
_CORNER_TICKS = 1.5
_STARTING_TICKS = 2.5
# In edges. A longer line is run in parts, because the length of one move is limited.
_LONGEST_RUN = 1024
# In ticks. A timing is first sought with the coarse step, and then with the fine one.
_TIME_STEPS = (20, 6)


class _PlanFailed(Exception):
    """The plan cannot be played. The edge that failed is banned from the next plan."""


@dataclass
class Driver:
    graph: NavGraph
    # This is true while every timing that failed was tried over the whole period of its movers.
    is_certain: bool = True
    # These movers were never passed, or never caught.
    obstacles: set[int] = field(default_factory=set)
    # These edges failed here although the survey played them and nothing moves across them.
    unreproduced: list[int] = field(default_factory=list)

    @cached_property
    def _bot(self) -> Bot:
        return Bot(self.graph.survey.compiled, self.graph.budget)

    @cached_property
    def _cycles(self) -> Cycles:
        return Cycles(self.graph)

    def drive(self, legs: Sequence[Leg]) -> Snapshot | None:
        """Returns the finished game.

        If the plan fails, it returns None and changes the graph so that the next differs.
        """
        snapshot, place = self._bot.at(), START
        try:
            for leg in legs:
                if not self._has_done(snapshot, leg):
                    snapshot, place = self._drive_leg(snapshot, leg, self._edges_from(place, leg))
        except _PlanFailed:
            return None
        return snapshot

    def _has_done(self, snapshot: Snapshot, leg: Leg) -> bool:
        return snapshot.is_finished or (leg.key is not None and self._bot.holds(snapshot, leg.key))

    def _edges_from(self, place: int, leg: Leg) -> Ints:
        """Returns the leg's edges, or a new path to its last edge if the previous leg ended somewhere else."""
        graph, last = self.graph, leg.edges[-1]
        if graph.source[leg.edges[0]] == place:
            return np.array(leg.edges)
        paths = graph.dijkstra(place, graph.costs(leg.held))
        if not paths.reached[graph.source[last]]:
            self.is_certain = False
            graph.drop_goal_edges(leg.key, np.array([last]))
            raise _PlanFailed
        return np.array([*graph.path(paths, graph.source[last]), last])

    def _drive_leg(self, snapshot: Snapshot, leg: Leg, edges: Ints) -> tuple[Snapshot, int]:
        graph, done, last = self.graph, 0, len(edges) - 1
        # The last edge is played as it was found, for the sake of what it touches.
        stops = np.append(np.flatnonzero(~graph.is_straight[edges] | graph.is_swept[edges]), last)
        while True:
            stop, edge = int(stops[np.searchsorted(stops, done)]), int(edges[done])
            after, count = self._run_straight(snapshot, edges[done : min(stop, done + _LONGEST_RUN)])
            if after is None and not graph.is_swept[edge]:
                after, count = self._bot.take(snapshot, graph, edge, must_stop=True), 1
            if after and (done + count <= last or self._has_done(after, leg)):
                snapshot, done = after, done + count
                place = int(graph.target[edges[done - 1]])
            elif self._cycles.ticks[graph.source[edge]]:
                snapshot, place, count = self._pass_movers(snapshot, leg, edges[done:])
                done += count
            else:
                graph.banned[edge] = True
                if not self._is_deadly(snapshot, edge):
                    self.unreproduced.append(edge)
                raise _PlanFailed
            if self._has_done(snapshot, leg):
                return snapshot, place

    def _is_deadly(self, snapshot: Snapshot, edge: int) -> bool:
        """Checks whether the edge kills the pawn before it finishes, even from exactly where the survey played it."""
        graph = self.graph
        there = Snapshot(self._bot.at(graph.feet[graph.source[edge]]).states, snapshot.bits)
        return graph.target[edge] == graph.death_node and self._bot.take(there, graph, edge, must_stop=True) is None

    def _run_straight(self, snapshot: Snapshot, edges: Ints) -> tuple[Snapshot | None, int]:
        """Runs straight past as many of the edges as it can, by a galloping binary search. Returns their number too."""
        graph, best, good, bad = self.graph, None, 0, len(edges) + 1
        while bad - good > 1:
            count = min(max(2 * good, 4), len(edges)) if bad > len(edges) else (good + bad) // 2
            aim = graph.feet[graph.target[edges[count - 1]]]
            after = self._bot.arrived_at(self._bot.go(snapshot, aim, must_stop=False), aim)
            # It must still be able to brake, in case the next move has to begin at rest.
            if (
                after
                and not after.left_ground
                and after.ticks - snapshot.ticks <= self._ticks_to(snapshot, aim)
                and self._can_stop_at(after, aim)
            ):
                best, good = after, count
            else:
                bad = count
        return best, good

    def _ticks_to(self, snapshot: Snapshot, aim: Floats) -> float:
        """Returns the most ticks that a run takes if it does not scrape along a wall."""
        (x, _, z), (across_x, _, across_z) = snapshot.states["velocity"][0].tolist(), (aim - snapshot.feet).tolist()
        distance, speed = max(_length(across_x, across_z), 1e-9), max(self.graph.survey.speed, 1e-9)
        change = _length(across_x / distance - x / speed, across_z / distance - z / speed)
        return distance / (speed * TICK) + _STARTING_TICKS * change * change + _CORNER_TICKS

    def _can_stop_at(self, snapshot: Snapshot, feet: Floats) -> bool:
        return self._bot.arrived_at(self._bot.go(snapshot, feet), feet) is not None

    def _pass_movers(self, snapshot: Snapshot, leg: Leg, edges: Ints) -> tuple[Snapshot, int, int]:
        """Gets to the leg's end, or to a safe place on the way.

        Returns the snapshot, its place and the edges passed.
        """
        graph, first = self.graph, int(self.graph.source[edges[0]])
        costs, goals = graph.costs(leg.held), np.zeros(len(graph.edges), bool)
        goals[graph.keys[leg.key] if leg.key is not None else graph.finishing(leg.held)] = True
        targets = enumerate(graph.target[edges[:-1]].tolist(), 1)
        safe = {place: count for count, place in targets if not graph.is_exposed[place]}
        ends = np.array([*safe, *graph.source[goals & np.isfinite(costs)]], np.int64)
        to_go = graph.dijkstra(ends, costs, backwards=True).cost
        for time_step in _TIME_STEPS:
            search = TimedSearch(graph, self._bot, self._cycles, time_step, np.isfinite(costs), to_go)
            for after, place in search.snapshots(snapshot, first, goals):
                if self._has_done(after, leg) or (place in safe and self._can_stop_at(after, graph.feet[place])):
                    return after, place, safe.get(place, 0)
        self._ban_what_failed(search, leg, edges, goals)
        raise _PlanFailed

    def _ban_what_failed(self, search: TimedSearch, leg: Leg, edges: Ints, goals: Bools) -> None:
        """Changes the graph after a timed search has failed, so that the next plan is a different one."""
        graph = self.graph
        self.is_certain &= bool(self._cycles.is_exact[graph.source[search.tried]].all())
        self.obstacles.update(self._cycles.movers_at(int(graph.source[edges[0]])))
        failed = search.tried & ~search.passed
        graph.banned |= failed
        self.unreproduced += np.flatnonzero(failed & ~graph.is_swept & (graph.target != graph.death_node)).tolist()
        graph.drop_goal_edges(leg.key, np.flatnonzero(search.tried & goals))
        if len(edges) == 1:
            graph.drop_goal_edges(leg.key, edges)
        # Each edge may be passable at some time, although no one timing suits them all.
        if len(edges) > 1 and not graph.banned[edges].any():
            graph.banned[edges[0]] = True


def _length(x: float, z: float) -> float:
    """Replaces `math.hypot`, which rounds differently from one version of Python to the next."""
    return math.sqrt(x * x + z * z)
