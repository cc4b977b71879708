"""Finds the gates and bridges that are too far from their timers for any pawn, by the straight line alone."""

from typing import NamedTuple

import numpy as np

from leveleditor.analysis.graph.nav_graph import NavGraph
from leveleditor.analysis.graph.static_world import Condition
from leveleditor.core.records import NONE
from leveleditor.geometry.arrays import norm, separation
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.shapes import NOT, LevelObject

# In seconds. A timer is ruled out only if it is shorter than the bound by more than this.
_SLACK = 0.05


class Shortfall(NamedTuple):
    """The best of a signal's timers ends at least this many seconds before the pawn can touch what it works."""

    seconds: float
    switch: LevelObject


def hopeless_terms(graph: NavGraph) -> dict[int, Shortfall]:
    """Returns the terms that hold only while a timer runs, and never for long enough to be of use."""
    switches = [item for _, item in graph.with_role("switch") if item.action != "off"]
    if not any(item.seconds for item in switches):
        return {}
    pawn, table, found = graph.level.pawn, graph.survey.compiled.actors.table, {}
    speed = max(graph.survey.speed + table["speed"][table["frame"] != NONE].max(initial=0), 1e-9)
    for condition, bit in graph.variables.items():
        if not isinstance(condition, Condition) or len(condition.terms) > 1:
            continue
        (term,) = condition.terms
        timers = [item for item in switches if item.signal == term.removeprefix(NOT)]
        # A teleporter may take the pawn anywhere at once.
        goals = [item for item in graph.actors if frozenset(item.when) == condition.terms or item.role == "teleporter"]
        if not timers or not all(item.seconds for item in timers) or any(item.motion for item in (*timers, *goals)):
            continue
        there, shortfalls = volumes_of(goals, pawn).bounds(), []
        for timer in timers:
            low, high = volumes_of([timer], pawn).owner_bounds()
            gap = float(norm(separation((low[0], high[0]), there)[:, ::2]).min(initial=np.inf)) - 2 * pawn.radius
            shortfalls.append(Shortfall(gap / speed - (timer.seconds or 0), timer))
        if (least := min(shortfalls, key=lambda each: each.seconds)).seconds > _SLACK:
            found[bit if term.startswith(NOT) else ~bit] = least  # A bit is set while its objects are absent.
    return found
