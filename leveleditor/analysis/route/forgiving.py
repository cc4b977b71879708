"""Prefers a route that a person can play to a shorter one that takes a perfect jump."""

from contextlib import suppress

import numpy as np

from leveleditor.analysis.findings import TIGHT_MARGIN, Margin
from leveleditor.analysis.graph.budget import BudgetExhausted
from leveleditor.analysis.graph.nav_graph import HUGE_COST, NavGraph
from leveleditor.analysis.route.bot import Snapshot
from leveleditor.analysis.route.margins import margins_of
from leveleditor.analysis.route.search import RouteSearch
from leveleditor.geometry.arrays import Floats, norm

# In seconds. A jump with less margin than the first is avoided, if a route seems better by at least the second.
_COMFORTABLE, _WORTHWHILE = 0.2, 0.02
# In metres, for each new plan. Jumps that begin and end this near to a tight one are taken to be like it.
_NEIGHBOURHOODS = (6.0, 12.0, 24.0, 48.0)
# In ticks: how much more of the level is surveyed before a jump is reported.
_FURTHER_TICKS = 8_000_000


def most_forgiving(search: RouteSearch, finished: Snapshot) -> tuple[Snapshot, tuple[Margin, ...]]:
    """Plans again, with a penalty on the tight jumps that were measured. Returns the best game and its margins."""
    survey, budget = search.survey, search.budget
    best, margins = finished, margins_of(survey.compiled, finished.log())
    tight = _tight_jumps(margins)

    def easier(than: float, neighbourhood: float) -> Snapshot | None:
        penalties = _penalty(_estimates(search.graph, tight, neighbourhood))
        return search.finished_game(penalties, below=float(_penalty(np.array(than + _WORTHWHILE))) + 1)

    def consider(other: Snapshot) -> None:
        nonlocal best, margins
        others = margins_of(survey.compiled, other.log())
        tight.extend(_tight_jumps(others))
        if not others or others[0].seconds > margins[0].seconds:
            best, margins = other, others

    with suppress(BudgetExhausted):
        for neighbourhood in _NEIGHBOURHOODS:
            if not (own := _tight_jumps(margins)):
                break
            other = easier(own[0].seconds, neighbourhood)
            if other is None and own[0].seconds < TIGHT_MARGIN and not survey.is_done(fine_pass=True):
                # This would be reported, so an easier way is sought beyond what has been surveyed.
                survey.explore(budget, min(_FURTHER_TICKS, budget.left // 2), fine_pass=True)
                other = easier(own[0].seconds, neighbourhood)
            if other is None:
                break
            consider(other)
        # Where many jumps are tight, as beside a ferry, the tries run out before a plan does without them all.
        if _tight_jumps(margins) and (other := search.finished_game(HUGE_COST * search.graph.jumps, below=1)):
            consider(other)
    return best, margins


def _tight_jumps(margins: tuple[Margin, ...]) -> list[Margin]:
    return [each for each in margins if each.kind == "jump" and each.seconds < _COMFORTABLE]


def _penalty(margins: Floats) -> Floats:
    """Returns a cost for each margin. It rises so steeply that one tight jump outweighs several easier ones."""
    lack = np.clip(1 - margins / _COMFORTABLE, 0, 1)
    return HUGE_COST * lack * lack * lack * lack


def _estimates(graph: NavGraph, measured: list[Margin], neighbourhood: float) -> Floats:
    """Estimates each edge's margin from the measured jumps near it, by how much more time its flight leaves."""
    pawn, found = graph.level.pawn, np.full(len(graph.edges), np.inf)
    rows = np.flatnonzero(graph.jumps & (graph.target != graph.death_node))
    starts, ends = graph.feet[graph.source[rows]], graph.feet[graph.target[rows]]
    fall = np.maximum(pawn.jump_height - (ends - starts)[:, 1], 0)
    spare = np.sqrt(2 * fall / pawn.gravity) - norm((ends - starts)[:, ::2]) / graph.survey.speed
    for jump in measured:
        apart = np.maximum(norm(starts - jump.position), norm(ends - np.array(jump.end)))
        if (near := apart < neighbourhood).any():
            estimates = jump.seconds + spare[near] - spare[apart.argmin()]
            found[rows[near]] = np.minimum(found[rows[near]], estimates)
    return found
