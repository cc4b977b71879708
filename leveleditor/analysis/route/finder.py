"""Finds a route from the start to the finish, and proves it by playing it."""

import dataclasses
import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import product
from typing import Any

import numpy as np
from msgspec.structs import replace

from leveleditor.analysis.explain.obstacles import cost_of, obstacle_in, wall_across_ride
from leveleditor.analysis.findings import Obstacle, Solution, named, place
from leveleditor.analysis.graph.budget import DEFAULT_TICKS, UNLIMITED_TICKS, Budget, BudgetExhausted
from leveleditor.analysis.graph.nav_graph import NavGraph, Reachable
from leveleditor.analysis.graph.resurvey import resurveyed
from leveleditor.analysis.graph.state_search import StateSearch
from leveleditor.analysis.graph.static_world import volumes_in
from leveleditor.analysis.graph.survey import Survey
from leveleditor.analysis.route.bot import Snapshot
from leveleditor.analysis.route.driver import Driver, TooSlow
from leveleditor.analysis.route.forgiving import most_forgiving
from leveleditor.analysis.route.planner import Planner
from leveleditor.analysis.route.proof import solution_from
from leveleditor.analysis.route.reach import Reach
from leveleditor.analysis.route.search import Doubts, RouteSearch
from leveleditor.analysis.route.states import PACES
from leveleditor.core.records import NONE, TICK
from leveleditor.core.survey_records import MAX_LAPS
from leveleditor.geometry.arrays import Bools, Floats, as_vec3, norm, separation
from leveleditor.geometry.start import start_of
from leveleditor.model import values
from leveleditor.model.errors import LevelError, enough_memory
from leveleditor.model.level import Level
from leveleditor.model.shapes import LevelObject
from leveleditor.play.world import CompiledLevel

# Past this many places, a survey with a wider grid is tried. A maze of 512 by 512 cells takes it 260,000 places.
_PLACES_BEFORE_COARSE, _COARSENESS = 170_000, 4
# This is a maze of 160 by 160 cells. In a larger level, only the route is worth the wait.
_MAX_PLACES_TO_CHECK = 420_000
_TICKS_PER_BATCH = 200_000
# The checks' own searches get at least this much, however small the budget for the verdict was.
_MIN_SEARCH_TICKS = 3_000_000
# Plans that lose lives only improve the reason for "no-route", so few are tried.
_MAX_FATAL_PLANS = 12
_NO_FINISH = Obstacle("The level has no finish.")


@enough_memory()
def solve(level: Level, *, budget: int = DEFAULT_TICKS) -> Solution:
    """Looks for a way to finish the level without losing a life. The `budget` is in ticks of simulated play."""
    return RouteFinder(level, budget).solve()


class RouteFinder:
    """Runs the stages for one level. They share one survey and one budget.

    It starts from an `earlier` survey, of the level before an edit, wherever that still holds.
    """

    def __init__(self, level: Level, budget: int | Budget = DEFAULT_TICKS, earlier: Survey | None = None) -> None:
        if not isinstance(level, Level):
            raise LevelError(f"solve takes a Level, such as load() gives, not {type(level).__name__}")
        self.budget = budget if isinstance(budget, Budget) else Budget(values.whole(budget, "budget", 1, 10**15))
        self.level, self._compiled = level, CompiledLevel(level, start_of(level.objects, level.pawn))
        reused = resurveyed(earlier, self._compiled, Budget()) if earlier else None
        self.is_resurveyed = reused is not None
        self._search = RouteSearch(reused or Survey(self._compiled), self.budget)
        self._states = StateSearch()
        self._solution: Solution | None = None
        self._reach: Reach | None = None

    @property
    def survey(self) -> Survey:
        return self._search.survey

    @property
    def graph(self) -> NavGraph:
        return self._search.graph

    def solve(self, *, for_people: bool = True) -> Solution:
        """Returns the verdict. Only the first call searches. A route `for_people` is forgiving, and has margins."""
        if self._solution is None:
            try:
                self._solution = self._verdict(for_people)
            except BudgetExhausted as why:
                self._solution = Solution("undecided", obstacle=Obstacle(str(why)))
        return self._solution

    def accept(self, solution: Solution) -> None:
        """Takes a route that is known to finish, where the search has found none."""
        self._solution = solution

    def reach(self) -> Reach:
        solution = self.solve()  # The route has the first claim on the budget.
        if self._reach is None or self._reach.graph is not self.graph:
            self._reach = Reach(self.complete_graph(), solution)
        return self._reach

    def complete_graph(self) -> NavGraph:
        """Surveys the rest of the level for the checks, which may take another third of the budget."""
        survey, budget = self.survey, self.budget
        most = min(budget.used + budget.limit // 3, budget.search_limit)
        with suppress(BudgetExhausted):
            while len(survey["places"]) < _MAX_PLACES_TO_CHECK and budget.used < most:
                if not survey.is_done(fine_pass=True):
                    survey.explore(budget, _TICKS_PER_BATCH, fine_pass=True)
                elif not (self._solution and self.find_way_out(_dead_ends(self.graph))):
                    break
        if budget.limit < UNLIMITED_TICKS:
            # Apart from the searches that `search_limit` bounds, the work that remains goes with the survey's size.
            budget.search_limit, budget.limit = budget.used + max(budget.limit // 2, _MIN_SEARCH_TICKS), UNLIMITED_TICKS
        return self.graph

    def find_way_out(self, places: Bools) -> bool:
        """Searches the pawn's real states from some places. Returns True if that has added to the survey."""
        return self._states.leave(self.graph, places)

    def _verdict(self, for_people: bool) -> Solution:
        if not any(item.role == "finish" for item in self._compiled.actors.objects):
            return Solution("no-route", obstacle=_NO_FINISH)
        search, states, may_coarsen = self._search, StateSearch(), True
        while not (finished := search.advance()):
            if self.survey.is_done(fine_pass=True):
                reachable = Planner(self.graph).reachable()
                if self.is_resurveyed:
                    # A missing route is reported only from a survey that owes nothing to an earlier one.
                    self._search, self.is_resurveyed = RouteSearch(Survey(self._compiled), self.budget), False
                    return self._verdict(for_people)
                if not states.leave(self.graph, reachable.reached):
                    return self._unsolved(search.doubts, reachable)
            elif may_coarsen and len(self.survey["places"]) > _PLACES_BEFORE_COARSE:
                if solution := self._coarse_route(for_people):
                    return solution
                may_coarsen = False
        return self._proved(search, finished, for_people)

    def _coarse_route(self, for_people: bool) -> Solution | None:
        search = RouteSearch(Survey(self._compiled, _COARSENESS), self.budget.part(self.budget.left // 2))
        return self._proved(search, finished, for_people) if (finished := search.first_pass()) else None

    def _proved(self, search: RouteSearch, finished: Snapshot, for_people: bool) -> Solution:
        finished, margins = most_forgiving(search, finished) if for_people else (finished, ())
        return dataclasses.replace(solution_from(self.level, finished.inputs()), margins=margins)

    def _unsolved(self, doubts: Doubts, reachable: Reachable) -> Solution:
        """Chooses between "undecided" and "no-route", when the survey is complete and no plan is left."""
        graph = self.graph
        if doubts.is_timer_close:
            switches = [item for item in graph.actors if item.seconds]
            which = f"the timer of {named(switches[0])}" if len(switches) == 1 else "the timers"
            message = f"No run was found that beats {which}, but the search cannot rule out a perfect one."
            return Solution("undecided", obstacle=Obstacle(message, tuple(item.id for item in switches)))
        if not doubts.is_certain:
            message = "No timing was found for the moving objects, but the search cannot rule one out."
            ids = tuple(graph.actors[row].id for row in sorted(doubts.movers))
            if crossing := wall_across_ride(graph, doubts.movers):
                ride, wall = crossing
                message = f"{named(ride, 'The')} runs through {named(wall)}, which stops its rider."
                message += " No other way was found, but the search cannot rule one out."
                ids = wall.id, ride.id
            return Solution("undecided", obstacle=Obstacle(message, ids))
        if (edge := _needed_among(graph, doubts.unreproduced)) is not None:
            feet = as_vec3(graph.feet[graph.source[edge]].round(3))
            message = f"A way was found, but its move from {place(feet)} is too precise to be reproduced."
            return Solution("undecided", obstacle=Obstacle(message, nearest=feet))
        if self.survey.is_cut_short:
            message = "No route was found, but in one place more gates, doors or movers meet than are tried together."
            return Solution("undecided", obstacle=Obstacle(message))
        if ids := _unsampled_movers(graph, reachable):
            message = "No route was found, but these moving objects do not repeat soon enough to try every meeting."
            return Solution("undecided", obstacle=Obstacle(message, ids))
        obstacle = obstacle_in(graph, reachable, doubts.movers)
        with suppress(BudgetExhausted):
            costs = (cost_of(graph, inputs) for inputs in self._runs_that_lose_lives())
            if cost := next(filter(None, costs), None):
                # Dying is then only a way round a gate, and the gate is what needs mending.
                if any(item.id in obstacle.object_ids for _, item in graph.with_role("switch")):
                    ids = tuple(dict.fromkeys(cost.object_ids + obstacle.object_ids))
                    cost = replace(cost, message=f"{cost.message} {obstacle.message}", object_ids=ids)
                obstacle = cost
        return Solution("no-route", obstacle=obstacle)

    def _runs_that_lose_lives(self) -> Iterator[list[dict[str, Any]]]:
        """Yields runs that may finish by breaking fragile hazards, by respawning, or by both."""
        graph, spare = self.graph.copy(), self.level.rules.lives - 1
        if not spare:
            return
        if finder := without_fragile_hazards(graph):
            found = finder.solve(for_people=False)
            yield found.obstacle.replay.inputs if found.obstacle and found.obstacle.replay else found.inputs
            return
        for _ in range(_MAX_FATAL_PLANS if len(graph.finishing(graph.all_keys)) else 0):
            if not (legs := (planner := Planner(graph, PACES[1], spare_lives=spare)).plan()):
                return
            with suppress(TooSlow):
                if finished := Driver(graph).drive(legs, planner.space):
                    yield finished.inputs()
                    return


def finder_for(graph: NavGraph, objects: Iterable[LevelObject]) -> RouteFinder:
    """Returns a route finder for the level with other objects. It may use what is left of the budget."""
    return RouteFinder(replace(graph.level, objects=tuple(objects)), graph.budget.part())


def without_fragile_hazards(graph: NavGraph) -> RouteFinder | None:
    """Returns a route finder for the level without its fragile hazards, or None if it has none.

    To a pawn with a life to spare, they are neither in the way nor a way to respawn.
    """
    kept = [item for item in graph.level.objects if not (item.role == "hazard" and item.fragile)]
    return finder_for(graph, kept) if len(kept) < len(graph.level.objects) else None


def _dead_ends(graph: NavGraph) -> Bools:
    """Marks the places that would be reported as traps whatever the pawn holds, unless a way out is found."""
    ways_out = graph.can_die & (graph.level.rules.lives > 1)
    ways_out[graph.source[graph.finishing(graph.all_keys)]] = True
    return ~graph.dijkstra(ways_out, graph.lengths(~graph.banned), backwards=True).reached


def _needed_among(graph: NavGraph, banned: list[int]) -> int | None:
    """Returns the first of these banned edges on a route to the finish, if there would be a route with them."""
    if not banned:
        return None
    graph.banned[banned] = False
    try:
        legs = Planner(graph).plan() or ()
    finally:
        graph.banned[banned] = True
    return next((edge for leg in legs for edge in leg.edges if graph.banned[edge]), None)


def _unsampled_movers(graph: NavGraph, reachable: Reachable) -> tuple[str, ...]:
    """Returns movers that the survey has not tried at all the times that matter.

    Those are the moving target of a teleporter, and a mover within a jump of a ridden one that it is out of step with.
    """
    actors, pawn, boxes = graph.survey.compiled.actors, graph.level.pawn, graph.survey.world.boxes
    for row, _ in graph.with_role("teleporter"):
        target = actors.table["target"][row]
        if target != NONE and actors.table["cycle"][target] and reachable.usable[graph.touching(row)].any():
            return (graph.actors[target].id,)
    ridden = np.setdiff1d(graph.frame[reachable.reached], [NONE])
    others = np.setdiff1d(boxes["frame"], [NONE, *ridden])

    def sweep(frame: int) -> tuple[Floats, Floats]:
        sensors = [
            graph.survey.static.sensor_of[row] for row in np.flatnonzero(actors.table["frame"] == frame).tolist()
        ]
        low, high = volumes_in(boxes[np.isin(boxes["actor"], sensors)]).bounds()
        return low.min(axis=0), high.max(axis=0)

    sweeps = {frame: sweep(frame) for frame in (*ridden.tolist(), *others.tolist())} if len(ridden) else {}
    for frame, other in product(ridden.tolist(), others.tolist()):
        (_, high), (least, _) = sweeps[frame], sweeps[other]
        fall = max(high[1] + pawn.jump_height - least[1], 0) + pawn.jump_height
        reach = (graph.survey.speed + actors.table["speed"][frame]) * 2 * math.sqrt(2 * fall / pawn.gravity)
        laps = np.arange(1, MAX_LAPS + 1) * actors.motions.period(frame) + TICK / 2
        is_in_step = (laps % actors.motions.period(other) < TICK).any()
        if not is_in_step and norm(separation(sweeps[frame], sweeps[other])) < reach:
            return graph.actors[frame].id, graph.actors[other].id
    return ()
