"""Finds a route from the start to the finish, and proves it by playing it."""

from contextlib import suppress

import numpy as np

from leveleditor.analysis.explain.obstacles import obstacle_in
from leveleditor.analysis.findings import Obstacle, Solution, place
from leveleditor.analysis.graph.budget import DEFAULT_TICKS, Budget, BudgetExhausted
from leveleditor.analysis.graph.nav_graph import NavGraph
from leveleditor.analysis.graph.survey import Survey
from leveleditor.analysis.route.bot import Snapshot
from leveleditor.analysis.route.driver import Driver
from leveleditor.analysis.route.planner import Planner
from leveleditor.analysis.route.reach import Reach
from leveleditor.geometry.arrays import as_vec3
from leveleditor.geometry.start import start_of
from leveleditor.model import values
from leveleditor.model.errors import LevelError, enough_memory
from leveleditor.model.level import Level
from leveleditor.play.simulation import simulate
from leveleditor.play.world import CompiledLevel

# The first round explores for this many ticks. That covers a small level whole, so its route is the shortest.
_FIRST_TICKS = 2_000_000
# This is a maze of 160 by 160 cells. In a larger level, only the route is worth the wait.
_MAX_PLACES_TO_CHECK = 420_000
_TICKS_PER_BATCH = 200_000
_UNLIMITED = 10**18
_NO_FINISH = Obstacle("The level has no finish.")


@enough_memory()
def solve(level: Level, *, budget: int = DEFAULT_TICKS) -> Solution:
    """Looks for a way to finish the level without losing a life. The `budget` is in ticks of simulated play."""
    return RouteFinder(level, budget).solve()


class RouteFinder:
    """Runs the stages for one level. They share one survey and one budget."""

    def __init__(self, level: Level, budget: int = DEFAULT_TICKS) -> None:
        if not isinstance(level, Level):
            raise LevelError(f"solve takes a Level, such as load() gives, not {type(level).__name__}")
        self.budget = Budget(values.whole(budget, "budget", 1, 10**15))
        self.level = level
        self.survey = Survey(CompiledLevel(level, start_of(level.objects, level.pawn)))
        self._graph: NavGraph | None = None
        self._solution: Solution | None = None

    @property
    def graph(self) -> NavGraph:
        """The nav graph of the survey so far."""
        if self._graph is None or len(self._graph.edges) != len(self.survey["edges"]):
            self._graph = NavGraph(self.survey, self.budget, self._graph)
        return self._graph

    def solve(self) -> Solution:
        """Returns the verdict. Only the first call searches."""
        if self._solution is None:
            try:
                self._solution = self._search()
            except BudgetExhausted as why:
                self._solution = Solution("undecided", obstacle=Obstacle(str(why)))
        return self._solution

    def reach(self) -> Reach:
        solution = self.solve()  # The route has the first claim on the budget.
        return Reach(self.complete_graph(), solution)

    def complete_graph(self) -> NavGraph:
        """Surveys the rest of the level for the checks, which may take another third of the budget."""
        survey, budget = self.survey, self.budget
        most = budget.used + budget.limit // 3
        with suppress(BudgetExhausted):
            while (
                not survey.is_done(fine_pass=True)
                and len(survey["places"]) < _MAX_PLACES_TO_CHECK
                and budget.used < most
            ):
                survey.explore(budget, _TICKS_PER_BATCH, fine_pass=True)
        # The work that remains is bounded by the size of the survey.
        budget.limit = _UNLIMITED
        return self.graph

    def _search(self) -> Solution:
        """Alternates surveying, planning and driving. Each round about doubles the survey."""
        if not any(item.role == "finish" for item in self.survey.compiled.actors.objects):
            return Solution("no-route", obstacle=_NO_FINISH)
        is_certain, movers, unreproduced, fine_pass = True, set[int](), list[int](), False
        while True:
            # A quarter of the budget is kept back, to plan and drive whatever has been found.
            affordable = max(self.budget.left * 3 // 4, self.budget.limit // 50, 1)
            self.survey.explore(self.budget, min(max(self.survey.ticks, _FIRST_TICKS), affordable), fine_pass)
            graph = self.graph
            driver = Driver(graph)
            while len(graph.finishing(graph.all_keys)) and (legs := Planner(graph).plan()):
                if solution := self._proved(driver.drive(legs)):
                    return solution
            is_certain, movers = is_certain and driver.is_certain, movers | driver.obstacles
            unreproduced += driver.unreproduced
            if self.survey.is_done(fine_pass=True):
                break
            fine_pass = self.survey.is_done(fine_pass=False)
        return self._unsolved(is_certain, movers, unreproduced)

    def _unsolved(self, is_certain: bool, movers: set[int], unreproduced: list[int]) -> Solution:
        """Chooses between "undecided" and "no-route", when the survey is complete and no plan is left."""
        graph = self.graph
        if not is_certain:
            message = "No timing was found for the moving objects, but they do not repeat soon enough to rule one out."
            ids = tuple(graph.actors[row].id for row in sorted(movers))
            return Solution("undecided", obstacle=Obstacle(message, ids))
        if (edge := _needed_among(graph, unreproduced)) is not None:
            feet = as_vec3(graph.feet[graph.source[edge]].round(3))
            message = f"A way was found, but its move from {place(feet)} is too precise to be reproduced."
            return Solution("undecided", obstacle=Obstacle(message, nearest=feet))
        if doors := _doors_on_trapdoors(graph):
            message = (
                "No route was found, but a door stands on a door with other keys, and those are only tried together."
            )
            return Solution("undecided", obstacle=Obstacle(message, doors))
        return Solution("no-route", obstacle=obstacle_in(graph, Planner(graph).reachable(), movers))

    def _proved(self, snapshot: Snapshot | None) -> Solution | None:
        if snapshot is None:
            return None
        inputs = snapshot.inputs()
        played = simulate(self.level, inputs)
        if (played.outcome, played.lives) != ("finished", self.level.rules.lives):
            raise AssertionError(f"the route that was found ends {played.outcome} when it is played again")
        return Solution("solved", inputs, played.positions)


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


def _doors_on_trapdoors(graph: NavGraph) -> tuple[str, ...]:
    """The survey opens all doors or none, so it cannot walk through one while it stands on another."""
    for trapdoor_keys, onto in graph.trapdoors.items():
        for row, door in graph.with_role("door"):
            stands_on_it = np.isin(graph.source[graph.touching(row)], graph.target[onto]).any()
            if stands_on_it and frozenset(door.key_names) != trapdoor_keys:
                return (door.id,)
    return ()
