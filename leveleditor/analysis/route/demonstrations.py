"""Makes the runs that show problems: to a place that the pawn reaches, and on to what goes wrong there."""

from contextlib import suppress

import numpy as np

from leveleditor.analysis.findings import Replay
from leveleditor.analysis.graph.budget import BudgetExhausted
from leveleditor.analysis.graph.nav_graph import START, NavGraph
from leveleditor.analysis.route.bot import Bot
from leveleditor.analysis.route.driver import Driver, TooSlow
from leveleditor.analysis.route.planner import Leg, legs_to
from leveleditor.analysis.route.states import Death, Node, StateSpace
from leveleditor.core.records import NONE
from leveleditor.core.survey_records import NO_JUMP
from leveleditor.geometry.arrays import Floats, Ints, norm

# A run costs a drive, so no more are made after this many, or after this many ticks.
_MAX_RUNS, _MAX_TICKS = 40, 2_000_000
# In ticks: how long a run stays where it ends.
_LAST_WAIT = 100


def is_too_far(space: StateSpace, place: int, like: Node) -> bool:
    """Checks whether a place was reached only because a plan counts no time for riding a mover while a timer runs."""
    graph = space.graph
    if not (space.facts.timed and graph.is_timed.any()):
        return False
    legs = legs_to(space, space.node_at(place, like), place)
    try:
        if any(leg.is_race and graph.is_timed[leg.edges].any() for leg in legs):
            Driver(graph.copy()).drive(legs, space)
    except TooSlow:
        return True
    return False


class Demonstrations:
    def __init__(self, graph: NavGraph) -> None:
        self._budget, self._runs, self._ticks = graph.budget, 0, 0

    def run(
        self,
        space: StateSpace,
        places: Ints,
        point: Floats,
        *,
        like: Node | None = None,
        dies: bool = False,
        aim: Floats | None = None,
        jumps: bool = False,
    ) -> Replay | None:
        """Returns a run to the nearest of some places to a point, if one try plays it.

        `space` has reached them, perhaps in a state `like` another. There the pawn `dies`, or tries for an `aim`.
        """
        if self._runs >= _MAX_RUNS or self._ticks > _MAX_TICKS or not len(places):
            return None
        graph, before, played = space.graph, self._budget.used, None
        place = int(places[norm(graph.feet[places] - point).argmin()])
        with suppress(TooSlow, BudgetExhausted):
            legs = legs_to(space, node := space.node_at(place, like), place)
            ending = [Leg([], node, None, np.zeros(0, np.int64), death=Death(place, NONE, START))] * dies
            played = Driver(graph.copy()).drive([*legs, *ending], space)
            if played and aim is not None:
                played = Bot(graph.survey.compiled, graph.budget).go(played, aim, jump_at=1 if jumps else NO_JUMP)
        self._runs, self._ticks = self._runs + 1, self._ticks + self._budget.used - before
        return Replay.of([*played.inputs(), {"ticks": _LAST_WAIT}]) if played else None
