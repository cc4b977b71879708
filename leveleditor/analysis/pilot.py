"""Turns a plan into inputs, by playing it in the real level. It runs straight wherever that turns out to work."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from leveleditor.analysis.cycles import Cycles
from leveleditor.analysis.moment import Moment, Player
from leveleditor.analysis.planning import Leg
from leveleditor.analysis.timing import TimedSearch
from leveleditor.analysis.ways import START, Ways
from leveleditor.core.records import TICK
from leveleditor.geometry.arrays import Floats, Ints

# In ticks: a straight run may lose this much in brushing a corner, and this much in getting to speed from rest.
_BRUSHING_TICKS = 1.5
_STARTING_TICKS = 2.5
# In edges. A longer line is run in parts, since a move has a limit too.
_LONGEST_RUN = 1024
# In ticks: the timing is sought roughly, and then again with care before it is given up.
_BEATS = (20, 6)


class _Foiled(Exception):
    """The plan cannot be played. What foiled it is banned from the next."""


@dataclass
class Pilot:
    ways: Ways
    # Whether all that was given up was tried at every beat of its cycle.
    is_certain: bool = True
    # The movers that were never got past, or never caught.
    obstacles: set[int] = field(default_factory=set)
    # The edges that were struck out though the survey had played them, and nothing moves across them.
    doubted: list[int] = field(default_factory=list)

    @cached_property
    def _player(self) -> Player:
        return Player(self.ways.survey.stage, self.ways.budget)

    @cached_property
    def _cycles(self) -> Cycles:
        return Cycles(self.ways)

    def fly(self, legs: Sequence[Leg]) -> Moment | None:
        """The finished game; or None, and then the same plan will not be made again."""
        moment, place = self._player.at(), START
        try:
            for leg in legs:
                if not self._has_done(moment, leg):
                    moment, place = self._fly_leg(moment, leg, self._edges_from(place, leg))
        except _Foiled:
            return None
        return moment

    def _has_done(self, moment: Moment, leg: Leg) -> bool:
        return moment.is_finished or (leg.key is not None and self._player.holds(moment, leg.key))

    def _edges_from(self, place: int, leg: Leg) -> Ints:
        """The leg's own edges, unless the last one ended elsewhere than was planned."""
        ways, last = self.ways, leg.edges[-1]
        if ways.source[leg.edges[0]] == place:
            return np.array(leg.edges)
        flood = ways.flood(place, ways.costs(leg.held))
        if not flood.reached[ways.source[last]]:
            self.is_certain = False
            ways.give_up(leg.key, np.array([last]))
            raise _Foiled
        return np.array([*ways.path(flood, ways.source[last]), last])

    def _fly_leg(self, moment: Moment, leg: Leg, edges: Ints) -> tuple[Moment, int]:
        ways, done, last = self.ways, 0, len(edges) - 1
        # The last edge is played as it was found, for the sake of what it touches.
        stops = np.append(np.flatnonzero(~ways.is_plain[edges] | ways.is_swept[edges]), last)
        while True:
            stop, edge = int(stops[np.searchsorted(stops, done)]), int(edges[done])
            after, count = self._run_along(moment, edges[done : min(stop, done + _LONGEST_RUN)])
            if after is None and not ways.is_swept[edge]:
                after, count = self._player.take(moment, ways, edge, halts=True), 1
            if after and (done + count <= last or self._has_done(after, leg)):
                moment, done = after, done + count
                place = int(ways.target[edges[done - 1]])
            elif self._cycles.ticks[ways.source[edge]]:
                moment, place, count = self._time(moment, leg, edges[done:])
                done += count
            else:
                ways.banned[edge] = True
                self.doubted += [] if self._is_deadly(moment, edge) else [edge]
                raise _Foiled
            if self._has_done(moment, leg):
                return moment, place

    def _is_deadly(self, moment: Moment, edge: int) -> bool:
        """Whether, played from just where the survey played it, the edge costs the life before it gets to a finish."""
        ways = self.ways
        there = Moment(self._player.at(ways.feet[ways.source[edge]]).states, moment.bits)
        return ways.target[edge] == ways.nowhere and self._player.take(there, ways, edge, halts=True) is None

    def _run_along(self, moment: Moment, edges: Ints) -> tuple[Moment | None, int]:
        """Runs straight to the end of as many of the edges as it can, and gives their number."""
        ways, best, good, bad = self.ways, None, 0, len(edges) + 1
        while bad - good > 1:
            count = min(max(2 * good, 4), len(edges)) if bad > len(edges) else (good + bad) // 2
            aim = ways.feet[ways.target[edges[count - 1]]]
            after = self._player.if_at(self._player.go(moment, aim, halts=False), aim)
            # It must still be able to brake, in case the next move wants to begin at rest.
            if (
                after
                and not after.flew
                and after.ticks - moment.ticks <= self._ticks_to(moment, aim)
                and self._can_rest(after, aim)
            ):
                best, good = after, count
            else:
                bad = count
        return best, good

    def _ticks_to(self, moment: Moment, aim: Floats) -> float:
        """The most that a run takes if it does not grind along a wall."""
        (x, _, z), (across_x, _, across_z) = moment.states["velocity"][0].tolist(), (aim - moment.feet).tolist()
        distance, speed = max(_length(across_x, across_z), 1e-9), max(self.ways.survey.speed, 1e-9)
        change = _length(across_x / distance - x / speed, across_z / distance - z / speed)
        return distance / (speed * TICK) + _STARTING_TICKS * change * change + _BRUSHING_TICKS

    def _can_rest(self, moment: Moment, feet: Floats) -> bool:
        return self._player.if_at(self._player.go(moment, feet), feet) is not None

    def _time(self, moment: Moment, leg: Leg, edges: Ints) -> tuple[Moment, int, int]:
        """Gets to the leg's end, or to a safe place on the way. Gives that place, and how many edges lie behind it."""
        ways, first = self.ways, int(self.ways.source[edges[0]])
        costs, goals = ways.costs(leg.held), np.zeros(len(ways.edges), bool)
        goals[ways.keys[leg.key] if leg.key is not None else ways.finishing(leg.held)] = True
        targets = enumerate(ways.target[edges[:-1]].tolist(), 1)
        safe = {place: count for count, place in targets if not ways.is_exposed[place]}
        ends = np.array([*safe, *ways.source[goals & np.isfinite(costs)]], np.int64)
        to_go = ways.flood(ends, costs, backwards=True).cost
        for beat in _BEATS:
            search = TimedSearch(ways, self._player, self._cycles, beat, np.isfinite(costs), to_go)
            for after, place in search.moments(moment, first, goals):
                if self._has_done(after, leg) or (place in safe and self._can_rest(after, ways.feet[place])):
                    return after, place, safe.get(place, 0)
        self.is_certain &= bool(self._cycles.is_exact[ways.source[search.tried]].all())
        self.obstacles.update(self._cycles.movers_at(first))
        failed = search.tried & ~search.passed
        ways.banned |= failed
        self.doubted += np.flatnonzero(failed & ~ways.is_swept & (ways.target != ways.nowhere)).tolist()
        ways.give_up(
            leg.key, np.append(np.flatnonzero(search.tried & goals), edges[-1:] if len(edges) == 1 else edges[:0])
        )
        # Each edge may be passable at some time, and yet no time suit them all.
        ways.banned[edges[0]] |= len(edges) > 1 and not ways.banned[edges].any()
        raise _Foiled


def _length(x: float, z: float) -> float:
    """`math.hypot` rounds differently from one Python to the next."""
    return math.sqrt(x * x + z * z)
