"""Turns a plan into inputs, by playing it in the real level. It cuts corners wherever a straight run works."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NoReturn

import numpy as np

from leveleditor.analysis.graph.facts import bits_in
from leveleditor.analysis.graph.nav_graph import START, NavGraph
from leveleditor.analysis.route.bot import Bot, Snapshot
from leveleditor.analysis.route.passing import WAIT_STEP, EscapeTest, wait_and_follow
from leveleditor.analysis.route.planner import Leg
from leveleditor.analysis.route.states import Death, StateSpace
from leveleditor.analysis.route.timing import Cycles, TimedSearch, waits_for
from leveleditor.core.records import NONE, TICK
from leveleditor.geometry.arrays import Bools, Floats, Ints

# A straight run may lose this many ticks in brushing a corner, and this many in reaching top speed from rest.
_CORNER_TICKS = 1.5
_STARTING_TICKS = 2.5
# In edges. A longer line is run in parts, because the length of one move is limited.
_LONGEST_RUN = 1024
# In ticks. A timing is first sought with the coarse step, and then with the fine one.
_TIME_STEPS = (20, 6)


# In ticks: how far apart the waits are that are tried for a whole race past movers.
_RACE_STEP = 40
_MAX_RACES = 60
# A race at the wrong time fails only after a long search. So every time is first tried with this many ticks.
_QUICK_RACE = 100_000
# Each round of tries has this much of the budget that is left, so that other plans get their turn.
_RACE_SHARE = 1 / 6
# The best time to press a timer's switch is found to within this many ticks, in at most this many tries.
_PRESS_TOLERANCE, _MAX_PRESSES = 25, 20
# In ticks. A search over time fills the whole floor before it waits for long, so after this, plain waiting is tried.
_FIRST_SEARCH = 30_000


class _PlanFailed(Exception):
    """The plan cannot be played. The edge that failed is banned from the next plan."""


class TooSlow(Exception):
    """A timer has run out too soon. No edge is to blame, so none is banned."""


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

    def drive(self, legs: Sequence[Leg], space: StateSpace) -> Snapshot | None:
        """Returns the game at the end of the legs, or raises `TooSlow`.

        If the plan fails, it returns None and changes the graph so that the next differs.
        """
        self._space, self._game_bits = space, space.facts.game_bits()
        snapshot, place = self._bot.at(), START
        firsts = [row for row, leg in enumerate(legs) if not leg.is_race]
        try:
            for first, end in pairwise([*firsts, len(legs)]):
                snapshot, place = self._drive_race(snapshot, place, legs[first:end], legs[end : end + 1])
        except _PlanFailed:
            return None
        return snapshot

    def _drive_race(
        self, start: Snapshot, first: int, legs: Sequence[Leg], following: Sequence[Leg]
    ) -> tuple[Snapshot, int]:
        """Plays a leg, and those that race against the timer that it starts. Past movers, it may pay to press later."""
        graph, raced = self.graph, [edge for leg in legs[1:] for edge in leg.edges]
        period = self._cycles.ticks[graph.source[raced]].max() if graph.is_swept[raced].any() else 1
        for effort, delay in self._tries(period) if period > 1 else [(math.inf, 0)]:
            with suppress(TooSlow):
                won = self._race_after(start, first, legs, delay, effort)
                break
        else:
            raise TooSlow
        if period <= 1 or legs[0].effect is None:
            return won
        # Time spent waiting for a mover is better spent before the press, as long as the next leg ends no later.
        longest = min(max((seconds for _, seconds in legs[0].effect.timers), default=0) / TICK, period)
        end = self._race_after(*won, following, 0, math.inf)[0].ticks + _PRESS_TOLERANCE
        # The race is won already, so these tries must neither ban edges nor use up the budget.
        trial, limit = copy(self), graph.budget.used + min(_MAX_PRESSES * _QUICK_RACE, graph.budget.left // 8)
        trial.graph, trial.obstacles, trial.unreproduced = graph.copy(), set(), []
        for wait in range(round(longest), 0, -max(_PRESS_TOLERANCE, math.ceil(longest / _MAX_PRESSES))):
            if graph.budget.used > limit:
                break
            with suppress(TooSlow, _PlanFailed):
                later = trial._race_after(start, first, legs, delay + wait, _QUICK_RACE)
                if trial._race_after(*later, following, 0, math.inf)[0].ticks <= end:
                    return later
        return won

    def _tries(self, period: float) -> Iterator[tuple[float, int]]:
        """Yields the ticks that a search past movers may take, and how long to wait before the press."""
        budget, delays = self.graph.budget, range(0, math.ceil(period), max(_RACE_STEP, math.ceil(period / _MAX_RACES)))
        share = budget.part().left * _RACE_SHARE
        # With a generous timer the delay is of no matter, and one deep search does best.
        for effort, some in ((_QUICK_RACE, delays), (share / 4, [0]), (max(share / len(delays), _QUICK_RACE), delays)):
            limit = budget.used + max(share, _MAX_PRESSES * _QUICK_RACE)
            yield from ((effort, delay) for delay in some if budget.used < limit)

    def _race_after(
        self, snapshot: Snapshot, place: int, legs: Sequence[Leg], delay: int, effort: float
    ) -> tuple[Snapshot, int]:
        self._effort = effort
        for leg in legs:
            if leg.edges and not self._has_gained(snapshot, leg) and len(edges := self._edges_from(place, leg)):
                snapshot, place = self._drive_leg(snapshot, leg, edges, delay if leg is legs[0] else 0)
            if leg.death:
                snapshot, place = self._die(snapshot, leg.death), leg.death.respawn
        return snapshot, place

    def _die(self, snapshot: Snapshot, death: Death) -> Snapshot:
        graph, wait = self.graph, self._cycles.stay_at(death.place)
        after = self._bot.die(snapshot, graph, death.place, death.edge, wait)
        if after and death.respawn != START:
            after = self._bot.go_to(after, graph, death.respawn)
        if after is None:
            graph.can_die[death.place] = False
            graph.banned[death.edge] |= death.edge != NONE
            raise _PlanFailed
        return after

    def _facts_in(self, snapshot: Snapshot, among: int) -> int:
        return sum(bit for bit in bits_in(among) if snapshot.has_bit(self._game_bits[bit]))

    def _has_gained(self, snapshot: Snapshot, leg: Leg) -> bool:
        """Checks whether a leg is no longer needed: the game is finished, or the pawn has what it was to fetch."""
        if snapshot.is_finished or leg.effect is None or leg.effect.finishes or leg.effect.switches:
            return snapshot.is_finished
        gained = leg.effect.facts & ~leg.node.facts
        return self._facts_in(snapshot, gained) == gained and leg.effect.checkpoint in (NONE, snapshot.checkpoint)

    def _ends_leg(self, snapshot: Snapshot, leg: Leg) -> bool:
        """Checks whether the leg's last edge has had its effect."""
        if leg.effect is None or not leg.effect.switches:
            return leg.effect is None or self._has_gained(snapshot, leg)
        facts = self._space.facts
        # Timers are left out unless the leg starts them, since the plan only estimates when they end.
        watched = (
            (facts.signal_mask & ~facts.timed) | (leg.effect.facts ^ leg.node.facts) | sum(dict(leg.effect.timers))
        )
        return snapshot.is_finished or self._facts_in(snapshot, watched) == leg.effect.facts & watched

    def _costs(self, leg: Leg) -> Floats:
        return self._space.costs(leg.node, self._space.options(leg.node))

    def _forget(self, leg: Leg, edges: Ints) -> None:
        """Makes sure that no plan counts on these edges for the leg's effect again."""
        graph = self.graph
        touched = [row for row in graph.movers.tolist() if np.isin(graph.touching(row), edges).any()]
        moving = [row for row in touched if graph.actors[row].role in ("key", "coin", "finish")]
        if moving and not (leg.effect and leg.effect.switches):
            graph.forget_touches(moving, edges)
        else:
            graph.banned[edges] = True

    def _edges_from(self, place: int, leg: Leg) -> Ints:
        """Returns the leg's edges, or a new path to its last edge if the previous leg ended somewhere else."""
        graph, last = self.graph, leg.edges[-1]
        if graph.source[leg.edges[0]] == place:
            return np.array(leg.edges)
        paths = graph.dijkstra(place, self._costs(leg))
        if paths.reached[graph.source[last]]:
            return np.array([*graph.path(paths, graph.source[last]), last])
        if leg.effect is None:
            return np.zeros(0, np.int64)  # The pawn may be past it already. The next leg finds its own way.
        self.unreproduced.append(last)
        graph.banned[last] = True
        raise _PlanFailed

    def _drive_leg(self, snapshot: Snapshot, leg: Leg, edges: Ints, delay: int) -> tuple[Snapshot, int]:
        """The pawn waits for `delay` ticks before the last edge."""
        graph, done, last = self.graph, 0, len(edges) - 1
        is_on_deck = (graph.frame[graph.source[edges]] == graph.frame[graph.target[edges]]) & graph.is_timed[edges]
        is_plain = (graph.is_straight[edges] & ~graph.is_swept[edges]) | (is_on_deck & ~graph.jumps[edges])
        # The last edge is played as it was found, for the sake of what it touches.
        stops = np.append(np.flatnonzero(~is_plain), last + (leg.effect is None))
        while done <= last:
            stop = int(stops[np.searchsorted(stops, done)])
            after, count = self._run_straight(snapshot, edges[done : min(stop, done + _LONGEST_RUN)])
            if after is None:
                if done == last and delay:
                    snapshot = self._bot.go_to(snapshot, graph, graph.source[edges[done]], wait=delay) or snapshot
                snapshot = self._wait_for_timers(snapshot, leg, int(edges[done]))
                after, count = self._take(snapshot, leg, edges[done:])
            if after is not None:
                snapshot, place = after, int(graph.target[edges[done + count - 1]])
            elif done == last and (displaced := self._press_and_follow(snapshot, leg, int(edges[done]))):
                return displaced
            elif self._cycles.ticks[graph.source[edges[done]]]:
                snapshot, place, count = self._pass_movers(snapshot, leg, edges[done:])
            else:
                self._give_up(snapshot, leg, int(edges[done]))
            done += count
            if self._has_gained(snapshot, leg):
                break
        return snapshot, place

    def _press_and_follow(self, snapshot: Snapshot, leg: Leg, edge: int) -> tuple[Snapshot, int] | None:
        """A switch may take the floor away, or bring a solid that pushes. Also returns where that leaves the pawn."""
        graph = self.graph
        if not (leg.effect and leg.effect.switches) or graph.is_swept[edge] or graph.target[edge] == graph.death_node:
            return None
        after = self._bot.go(self._bot.begin(snapshot, graph, edge, must_stop=True), graph.feet[graph.target[edge]])
        place = int(graph.survey.places_at(after.feet[None])[0])
        stopped = self._bot.go_to(after, graph, place) if 0 <= place < graph.death_node else None
        return (stopped, place) if stopped and self._ends_leg(stopped, leg) else None

    def _give_up(self, snapshot: Snapshot, leg: Leg, edge: int) -> NoReturn:
        if leg.is_race and self.graph.is_conditional[edge]:
            raise TooSlow
        self.graph.banned[edge] = True
        if not self._is_deadly(snapshot, edge):
            self.unreproduced.append(edge)
        raise _PlanFailed

    def _lapses(self, snapshot: Snapshot) -> list[tuple[int, int]]:
        """Returns the tick at which each running timer ends, with its signal, the soonest first."""
        signals = self._space.facts.signals
        lapses = self.graph.survey.compiled.actors.lapses_in(snapshot.bits)
        return sorted((tick, signals[name]) for name, tick in lapses.items() if name in signals)

    def _wait_for_timers(self, snapshot: Snapshot, leg: Leg, edge: int) -> Snapshot:
        """Waits at the start of an edge, if the plan has a timer run out before that and the edge needs it to."""
        graph, facts = self.graph, self._space.facts
        if not facts.timed:
            return snapshot
        (terms, touched), awaited = graph.events_of(edge), 0
        if leg.effect and edge in leg.goals:
            # A toggle that is pressed while its signal's timer still runs would do the opposite of what is planned.
            awaited = sum({bit for bit, seconds in leg.effect.timers if not seconds}) | facts.hiding(touched)
        overdue = [(tick, bit) for tick, bit in self._lapses(snapshot) if not bit & leg.node.facts]
        now = leg.node.facts | sum(bit for _, bit in overdue)
        terms = [term for term in terms if facts.holds(term, leg.node.facts)]
        for tick, bit in overdue:
            if all(facts.holds(term, now) for term in terms) and not bit & awaited:
                break
            wait = max(tick - snapshot.ticks, 0) + 1
            snapshot, now = self._bot.go_to(snapshot, graph, graph.source[edge], wait=wait) or snapshot, now & ~bit
        return snapshot

    def _take(self, snapshot: Snapshot, leg: Leg, edges: Ints) -> tuple[Snapshot | None, int]:
        """Plays the first edge, and any that follow in the air, after a wait if need be. Also returns how many."""
        graph, first = self.graph, int(edges[0])
        chain = edges[: next((count for count, edge in enumerate(edges, 1) if not graph.ends_in_air(edge)), None)]
        if graph.is_swept[first] and not graph.is_timed[first]:
            return None, 0

        def played(start: Snapshot, must_stop: bool = True) -> Snapshot | None:
            after: Snapshot | None = start
            for edge in chain.tolist():
                after = after and self._bot.take(after, graph, edge, must_stop)
            if after is None or after.is_finished:
                return after
            is_last = len(chain) == len(edges)
            is_right = self._ends_leg(after, leg) if is_last else not self._bot.has_switched(start, after)
            return after if is_right else None

        if graph.is_timed[first] and len(edges) == 1 and graph.source[first] == graph.target[first]:
            return self._ride_until_done(snapshot, leg, int(graph.source[first])), 1
        hurried = played(snapshot, must_stop=False) if leg.is_race and graph.is_straight[first] else None
        after, waited, source = hurried or played(snapshot), snapshot, int(graph.source[first])
        if after is None and graph.is_swept[chain].any() and graph.places["on_ground"][source]:
            period = math.ceil(self._cycles.ticks[graph.source[chain]].max())
            waits = waits_for(graph, first, snapshot.ticks) if graph.is_timed[first] else range(0, period, WAIT_STEP)
            for wait in waits:
                there = self._bot.go_to(waited, graph, source, wait=max(snapshot.ticks + wait - waited.ticks, 0))
                if there is None or self._bot.has_switched(snapshot, there) or (after := played(waited := there)):
                    break
        if after is None and len(chain) > 1 and not graph.is_swept[chain].any():
            # One edge at a time shows which has failed.
            return self._bot.take(snapshot, graph, first, must_stop=True), 1
        return after, len(chain)

    def _ride_until_done(self, start: Snapshot, leg: Leg, place: int) -> Snapshot | None:
        """Stands on a mover until that has carried the pawn into what the leg is to touch."""
        snapshot: Snapshot | None = start
        while snapshot and snapshot.ticks <= start.ticks + self._cycles.ticks[place]:
            snapshot = self._bot.go_to(snapshot, self.graph, place, wait=WAIT_STEP)
            if snapshot and self._ends_leg(snapshot, leg):
                return snapshot
        return None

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
            place = int(graph.target[edges[count - 1]])
            after = self._bot.go_to(snapshot, graph, place, must_stop=False)
            # It must still be able to brake, in case the next move has to begin at rest.
            if (
                after
                and not after.left_ground
                and after.ticks - snapshot.ticks <= self._ticks_to(snapshot, place)
                and self._bot.can_stop_at(after, graph, place, snapshot)
            ):
                best, good = after, count
            else:
                bad = count
        return best, good

    def _ticks_to(self, snapshot: Snapshot, place: int) -> float:
        """Returns the most ticks that a run takes if it does not scrape along a wall."""
        across = self.graph.feet[place] - self._bot.feet_in(snapshot, int(self.graph.frame[place]))
        (x, _, z), (across_x, _, across_z) = snapshot.states["velocity"][0].tolist(), across.tolist()
        distance, speed = max(_length(across_x, across_z), 1e-9), max(self.graph.survey.speed, 1e-9)
        change = _length(across_x / distance - x / speed, across_z / distance - z / speed)
        return distance / (speed * TICK) + _STARTING_TICKS * change * change + _CORNER_TICKS

    def _pass_movers(self, snapshot: Snapshot, leg: Leg, edges: Ints) -> tuple[Snapshot, int, int]:
        """Gets to the leg's end, or to a safe place on the way. Also returns that place, and the edges passed."""
        graph, first = self.graph, int(self.graph.source[edges[0]])
        costs, goals = self._costs(leg), np.zeros(len(graph.edges), bool)
        goals[leg.goals if leg.effect else edges[-1:]] = True
        goals &= ~graph.banned
        targets = enumerate(graph.target[edges[:-1]].tolist(), 1)
        safe = {place: count for count, place in targets if not graph.is_exposed[place]}
        ends = np.array([*safe, *graph.source[goals]], np.int64)
        to_go = graph.dijkstra(ends, costs, backwards=True).cost
        goal_places = set(graph.target[goals].tolist())
        to_go[[place for place in goal_places if np.isinf(to_go[place])]] = 0
        deadline = max((tick for tick, _ in self._lapses(snapshot)), default=0) if leg.is_race else math.inf
        # Where the plan needs no jump, a player would sooner wait for the movers to come round than risk one.
        patience = 0.0 if graph.jumps[edges[: min(safe.values(), default=None)]].any() else self._cycles.ticks[first]
        is_open, began, has_waited = np.isfinite(costs) | goals, graph.budget.used, False
        stranded = None
        for time_step in _TIME_STEPS:
            search = TimedSearch(graph, self._bot, self._cycles, time_step, is_open, to_go, deadline, patience)
            can_escape = EscapeTest(graph, self._bot, self._cycles, time_step)
            for after, place in search.snapshots(snapshot, first, goals):
                if self._has_gained(after, leg) or (place in goal_places and self._ends_leg(after, leg)):
                    if can_escape(after, place):
                        return after, place, len(edges)
                    stranded = stranded or (after, place, len(edges))
                elif place in safe and self._bot.can_stop_at(after, graph, place, snapshot):
                    return after, place, safe[place]
                if not has_waited and graph.budget.used > began + _FIRST_SEARCH:
                    has_waited = True
                    way = edges[: len(edges) - bool(leg.effect)]
                    if passed := wait_and_follow(graph, self._bot, self._cycles, snapshot, way, deadline):
                        return passed
                if leg.is_race and graph.budget.used > began + self._effort:
                    raise TooSlow
        if stranded:
            return stranded
        if leg.is_race:
            raise TooSlow
        self._ban_what_failed(search, leg, edges, goals)
        raise _PlanFailed

    def _ban_what_failed(self, search: TimedSearch, leg: Leg, edges: Ints, goals: Bools) -> None:
        """Changes the graph after a timed search has failed, so that the next plan is a different one."""
        graph = self.graph
        # The survey keeps only some of the moves onto and off a moving solid, so their failure proves nothing.
        self.is_certain &= (
            bool(self._cycles.is_exact[graph.source[search.tried]].all()) and not graph.is_timed[edges].any()
        )
        self.obstacles.update(self._cycles.movers_at(int(graph.source[edges[0]])))
        failed = search.tried & ~search.passed
        graph.banned |= failed
        self.unreproduced += np.flatnonzero(failed & ~graph.is_swept & (graph.target != graph.death_node)).tolist()
        self._forget(leg, np.union1d(np.flatnonzero(search.tried & goals), edges if len(edges) == 1 else edges[:0]))
        # Each edge may be passable at some time, although no one timing suits them all.
        if len(edges) > 1 and not graph.banned[edges].any():
            graph.banned[edges[0]] = True


def _length(x: float, z: float) -> float:
    """Replaces `math.hypot`, which rounds differently from one version of Python to the next."""
    return math.sqrt(x * x + z * z)
