"""Surveys, plans and drives in rounds, until a route finishes."""

from contextlib import suppress
from dataclasses import dataclass, field

from leveleditor.analysis.graph.budget import Budget, BudgetExhausted
from leveleditor.analysis.graph.nav_graph import NavGraph
from leveleditor.analysis.graph.rides import with_clear_rides
from leveleditor.analysis.graph.survey import Survey
from leveleditor.analysis.route.bot import Snapshot
from leveleditor.analysis.route.driver import Driver, TooSlow
from leveleditor.analysis.route.planner import Planner
from leveleditor.analysis.route.states import PACES, UNLUCKY, Pace
from leveleditor.geometry.arrays import Floats

# The first round explores for this many ticks. That covers a small level whole, so its route is the shortest.
FIRST_TICKS = 2_000_000


@dataclass
class Doubts:
    """What the failed plans leave open."""

    is_certain: bool = True
    is_timer_close: bool = False
    movers: set[int] = field(default_factory=set)
    unreproduced: list[int] = field(default_factory=list)


class RouteSearch:
    def __init__(self, survey: Survey, budget: Budget) -> None:
        self.survey, self.budget, self.doubts = survey, budget, Doubts()
        self._graph: NavGraph | None = None
        # The plans that have lost a race. Another pace or round often gives the same, and driving it is costly.
        self._too_slow: set[bytes] = set()

    @property
    def graph(self) -> NavGraph:
        """The nav graph of the survey so far."""
        if self._graph is None or len(self._graph.edges) != len(self.survey["edges"]):
            self._graph = NavGraph(self.survey, self.budget, self._graph)
        return self._graph

    def advance(self, first_ticks: int = FIRST_TICKS) -> Snapshot | None:
        """Plays one round, which about doubles the survey. The fine pass begins once a round has found all places."""
        survey, budget = self.survey, self.budget
        # A quarter of the budget is kept back, to plan and drive whatever has been found.
        affordable = max(budget.left * 3 // 4, budget.limit // 50, 1)
        survey.explore(budget, min(max(survey.ticks, first_ticks), affordable), survey.is_done(fine_pass=False))
        return self.finished_game()

    def first_pass(self, first_ticks: int = FIRST_TICKS) -> Snapshot | None:
        """Looks for a route with no fine pass. Finding none proves nothing."""
        with suppress(BudgetExhausted):
            while not self.survey.is_done(fine_pass=False):
                if finished := self.advance(first_ticks):
                    return finished
        return None

    def finished_game(self, penalties: Floats | float = 0.0, below: float = float("inf")) -> Snapshot | None:
        """Tries plans until one finishes or none is left. Against timers, the least hurried come first.

        The `penalties` are added to the edges' costs. A plan is driven only if all of its own are `below` a limit.
        """
        # That a ride needs a clear way is only a guess, so its failure proves nothing.
        if (wary := with_clear_rides(self.graph)) and (finished := self._finished_in(wary, Doubts(), penalties, below)):
            return finished
        return self._finished_in(self.graph, self.doubts, penalties, below)

    def _finished_in(self, graph: NavGraph, doubts: Doubts, penalties: Floats | float, below: float) -> Snapshot | None:
        driver, has_timers, doubts.is_timer_close = Driver(graph), any(item.seconds for item in graph.actors), False
        for pace in _paces(graph, penalties) if has_timers else PACES[-1:]:
            while len(graph.finishing(graph.all_keys)):
                if not (legs := (planner := Planner(graph, pace, penalties=penalties)).plan()):
                    break
                edges = [edge for leg in legs for edge in leg.edges]
                if planner.penalties[edges].max() >= below:
                    break
                if (way := graph.target[edges].tobytes() + graph.is_conditional[edges].tobytes()) in self._too_slow:
                    doubts.is_timer_close = True
                    break
                try:
                    if finished := driver.drive(legs, planner.space):
                        return finished
                except TooSlow:
                    self._too_slow.add(way)
                    doubts.is_timer_close = True
                    break
        doubts.is_certain &= driver.is_certain
        doubts.movers |= driver.obstacles
        doubts.unreproduced += driver.unreproduced
        return None


def _paces(graph: NavGraph, penalties: Floats | float) -> tuple[Pace, ...]:
    """The usual paces count no time for movers. If counting it changes what is pressed when, that plan is safer."""
    if not graph.is_swept.any() or not len(graph.finishing(graph.all_keys)):
        return PACES
    plans = (Planner(graph, pace, penalties=penalties).plan() or () for pace in (UNLUCKY, PACES[0]))
    safe, usual = (
        [(leg.effect.facts, leg.effect.switches) for leg in legs if leg.effect and leg.effect.switches]
        for legs in plans
    )
    return (UNLUCKY, *PACES) if safe and safe != usual else PACES
