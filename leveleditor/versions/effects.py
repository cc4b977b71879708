"""Says what a change does to play: to the verdict, to the route, and to which keys and switches it needs."""

from contextlib import suppress
from typing import NamedTuple

import msgspec

from leveleditor.analysis.findings import EASY_MARGIN, TIGHT_MARGIN, Solution, Verdict
from leveleditor.analysis.graph.budget import DEFAULT_TICKS, BudgetExhausted
from leveleditor.analysis.route.finder import RouteFinder
from leveleditor.analysis.route.planner import Planner
from leveleditor.analysis.route.proof import Proof
from leveleditor.model.level import Level
from leveleditor.model.shapes import DEFAULT_KEY, DEFAULT_SIGNAL
from leveleditor.model.wiring import wires_of

# Two searches of one way may differ by this share of its time.
_SEARCH_NOISE = 0.03
_VERDICTS = {"solved": "it can be finished now", "no-route": "it can no longer be finished"}


class Play(msgspec.Struct, frozen=True):
    """`needs` says of each key and switch, as "the red key", whether there is no way to finish without it.

    That is None where the budget ran out.
    """

    verdict: Verdict
    reason: str = ""
    route_length: float | None = None
    seconds: float | None = None
    needs: dict[str, bool | None] = {}
    margin: float | None = None


class Played(NamedTuple):
    level: Level
    solution: Solution
    play: Play


def played(level: Level, budget: int = DEFAULT_TICKS, earlier: Played | None = None) -> Played:
    finder, needs = RouteFinder(level, budget), dict[str, bool | None]()
    if not (solution := finder.solve()):
        return Played(level, solution, Play(solution.verdict, solution.reason))
    touched = {step.object_id for step in solution.steps}
    for wire in (each for each in wires_of(level.objects) if each.sources):
        kind, ids = "key" if wire.kind == "key" else "switch", {item.id for item in wire.sources}
        title = f"the {kind}" if wire.name in (DEFAULT_KEY, DEFAULT_SIGNAL) else f"the {wire.name} {kind}"
        if ids.isdisjoint(touched):
            needs[title] = False
            continue
        needs[title] = None
        with suppress(BudgetExhausted):
            reach = finder.reach()
            rows = {row: item for row, item in reach.graph.with_role(kind) if item.id in ids}
            if (is_needless := bool(Planner(reach.wary_graph, without=rows).plan())) or reach.is_complete:
                needs[title] = not is_needless
    measured = earlier.solution if earlier and _is_same_way(earlier, level, solution) else solution
    play = Play("solved", "", round(measured.length, 2), measured.seconds, needs, solution.margin)
    return Played(level, solution, play)


def _is_same_way(earlier: Played, level: Level, solution: Solution) -> bool:
    """A route is only nearly the shortest. If two like ones each finish the other's level, no edit is the cause."""
    old = earlier.solution
    if not old or abs(solution.seconds - old.seconds) > _SEARCH_NOISE * old.seconds:
        return False
    swapped = (old, level), (solution, earlier.level)
    return all(isinstance(Proof(route.inputs).play(other), Solution) for route, other in swapped)


def effects(old: Play, new: Play) -> list[str]:
    if old.verdict != "solved" or new.verdict != "solved":
        if old.verdict == new.verdict == "no-route":
            return [f"it still cannot be finished. {new.reason}"]
        if "undecided" in (old.verdict, new.verdict):
            return [f"the verdict was {old.verdict}, and is {new.verdict}"]
        detail = f": route {new.route_length:,.1f} m" if new.verdict == "solved" else f". {new.reason}"
        return [_VERDICTS[new.verdict] + detail]
    before, after = (f"{each.route_length:,.1f}" for each in (old, new))
    lines = [f"route {before} → {after} m" if before != after else f"the route is still {after} m"]
    if round(old.seconds or 0, 1) != round(new.seconds or 0, 1):
        lines.append(f"time {old.seconds:,.1f} → {new.seconds:,.1f} s")
    # A route with no margin has no jump or timer, which is as good as an easy one.
    less, more = sorted(EASY_MARGIN if each.margin is None else each.margin for each in (old, new))
    if more - less > TIGHT_MARGIN / 2 and (less < EASY_MARGIN or None not in (old.margin, new.margin)):
        before, after = ("none" if each.margin is None else f"{each.margin:.2f} s" for each in (old, new))
        lines.append(f"tightest margin {before} → {after}")
    lines += [
        f"{title} is no longer needed"
        for title, was in old.needs.items()
        if was and new.needs.get(title, False) is False
    ]
    return lines + [
        f"{title} is needed now" for title, now in new.needs.items() if now and old.needs.get(title, False) is False
    ]
