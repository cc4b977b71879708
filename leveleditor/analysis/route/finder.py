"""Finds a route from the start to the finish, and proves it by playing it."""

from contextlib import suppress

import numpy as np

from leveleditor.analysis.budget import DEFAULT_TICKS, Budget, Spent
from leveleditor.analysis.findings import Obstacle, Solution
from leveleditor.analysis.moment import Moment
from leveleditor.analysis.naming import place
from leveleditor.analysis.obstacles import obstacle_in
from leveleditor.analysis.pilot import Pilot
from leveleditor.analysis.planning import Planner
from leveleditor.analysis.survey import Survey
from leveleditor.analysis.ways import Ways
from leveleditor.geometry.arrays import as_vec3
from leveleditor.geometry.start import start_of
from leveleditor.model import values
from leveleditor.model.errors import LevelError, enough_memory
from leveleditor.model.level import Level
from leveleditor.play.simulation import simulate
from leveleditor.play.world import Stage

# A small level is surveyed whole before a route is planned, so that the route is the shortest.
_FIRST_TICKS = 2_000_000
# A maze of 160 by 160 cells. Beyond that, only the route is worth the wait.
_MOST_PLACES = 420_000
_TICKS_AT_ONCE = 200_000
_UNLIMITED = 10**18
_NO_FINISH = Obstacle("The level has no finish.")


@enough_memory()
def solve(level: Level, *, budget: int = DEFAULT_TICKS) -> Solution:
    """Looks for a way to finish the level without losing a life. The `budget` is in ticks of simulated play."""
    return RouteFinder(level, budget).solve()


class RouteFinder:
    def __init__(self, level: Level, budget: int = DEFAULT_TICKS) -> None:
        if not isinstance(level, Level):
            raise LevelError(f"solve takes a Level, such as load() gives, not {type(level).__name__}")
        self.budget = Budget(values.whole(budget, "budget", 1, 10**15))
        self.level = level
        self.survey = Survey(Stage(level, start_of(level.objects, level.pawn)))
        self._ways: Ways | None = None

    @property
    def ways(self) -> Ways:
        """The survey so far."""
        if self._ways is None or len(self._ways.edges) != len(self.survey["edges"]):
            self._ways = Ways(self.survey, self.budget, self._ways)
        return self._ways

    def solve(self) -> Solution:
        if not any(item.role == "finish" for item in self.survey.stage.actors.objects):
            return Solution("no-route", obstacle=_NO_FINISH)
        try:
            return self._search()
        except Spent as why:
            return Solution("undecided", obstacle=Obstacle(str(why)))

    def explored(self) -> Ways:
        """Surveys the rest of the level for the checks, within a third of the budget more."""
        survey, budget = self.survey, self.budget
        most = budget.used + budget.limit // 3
        with suppress(Spent):
            while not survey.is_done(finely=True) and len(survey["places"]) < _MOST_PLACES and budget.used < most:
                survey.explore(budget, _TICKS_AT_ONCE, finely=True)
        # What is left is bounded by the size of the survey.
        budget.limit = _UNLIMITED
        return self.ways

    def _search(self) -> Solution:
        is_certain, movers, doubted, finely = True, set[int](), list[int](), False
        while True:
            # Some of the budget is kept back, to plan and play whatever has been found.
            ticks = min(
                max(self.survey.ticks, _FIRST_TICKS), max(self.budget.left * 3 // 4, self.budget.limit // 50, 1)
            )
            self.survey.explore(self.budget, ticks, finely)
            ways = self.ways
            pilot = Pilot(ways)
            while len(ways.finishing(ways.all_keys)) and (legs := Planner(ways).plan()):
                if solution := self._proved(pilot.fly(legs)):
                    return solution
            is_certain, movers = is_certain and pilot.is_certain, movers | pilot.obstacles
            doubted += pilot.doubted
            if self.survey.is_done(finely=True):
                break
            finely = self.survey.is_done(finely=False)
        if not is_certain:
            message = "No timing was found for the moving objects, but they do not repeat soon enough to rule one out."
            return Solution(
                "undecided", obstacle=Obstacle(message, tuple(ways.actors[row].id for row in sorted(movers)))
            )
        if (edge := _needed_among(ways, doubted)) is not None:
            feet = as_vec3(ways.feet[ways.source[edge]].round(3))
            message = f"A way was found, but its move from {place(feet)} is too delicate to be played again."
            return Solution("undecided", obstacle=Obstacle(message, nearest=feet))
        if doors := _doors_on_a_hatch(ways):
            message = (
                "No route was found, but a door stands on a door with other keys, and those are only tried together."
            )
            return Solution("undecided", obstacle=Obstacle(message, doors))
        return Solution("no-route", obstacle=obstacle_in(ways, movers))

    def _proved(self, moment: Moment | None) -> Solution | None:
        if moment is None:
            return None
        inputs = moment.inputs()
        played = simulate(self.level, inputs)
        if (played.outcome, played.lives) != ("finished", self.level.rules.lives):
            raise AssertionError(f"the route that was found ends {played.outcome} when it is played again")
        return Solution("solved", inputs, played.positions)


def _needed_among(ways: Ways, struck_out: list[int]) -> int | None:
    """The first of these edges on a way to the finish, if there would be a way with them."""
    if not struck_out:
        return None
    ways.banned[struck_out] = False
    try:
        legs = Planner(ways).plan() or ()
    finally:
        ways.banned[struck_out] = True
    return next((edge for leg in legs for edge in leg.edges if ways.banned[edge]), None)


def _doors_on_a_hatch(ways: Ways) -> tuple[str, ...]:
    """The survey opens all doors or none, so it cannot walk through one while it stands on another."""
    for hatch, onto in ways.trapdoors.items():
        for row, door in ways.with_role("door"):
            if frozenset(door.key_names) != hatch and np.isin(ways.source[ways.touching(row)], ways.target[onto]).any():
                return (door.id,)
    return ()
