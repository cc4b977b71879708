"""Finds traps, which are places that the level cannot be finished from, and edges where the pawn can fall out."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from leveleditor.analysis.checks.problems import Fix, Problem, ids_of, replacing
from leveleditor.analysis.explain.barriers import Barrier, barrier_on, way_through
from leveleditor.analysis.findings import key_words, named, place
from leveleditor.analysis.graph.budget import BudgetExhausted
from leveleditor.analysis.graph.nav_graph import START, NavGraph
from leveleditor.analysis.route.dead_states import DeadStates, Trap
from leveleditor.analysis.route.demonstrations import is_too_far
from leveleditor.analysis.route.finder import RouteFinder, without_fragile_hazards
from leveleditor.analysis.route.reach import Reach
from leveleditor.core.records import NONE
from leveleditor.geometry.arrays import Bools, Floats, Ints, as_vec3, norm, vector
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model import presets
from leveleditor.model.shapes import LevelObject
from leveleditor.model.words import kind_of

# In metres: how far from a gate a fix puts its switch.
_BESIDE_GATE = 1.5


def falls(reach: Reach) -> Iterator[Problem]:
    graph = reach.graph
    drops = reach.reached & np.append(graph.places["falls"] & graph.places["on_ground"], False)
    reported, run = set(), partial(reach.demonstrations.run, reach.space, dies=True)
    for cluster in reach.clusters(reach.unless_silenced(drops, "fall-out")):
        floors, easiest = reach.floors_under(cluster), cluster[reach.by_fewest_jumps.cost[cluster].argmin()]
        takeoff = reach.jumped_from(path := graph.path(reach.by_fewest_jumps, easiest))
        if takeoff is None:
            middle = _middle(graph.feet[cluster])
            message = f"The pawn can fall out of the world at {place(middle)}."
            if any(kind_of(each) == "wall" for each in floors) and (lift := reach.last_lift(path)):
                message += f" It gets onto the walls by way of {named(lift)}."
            yield Problem("fall-out", message, ids_of(floors), as_vec3(middle), replay=run(cluster, middle))
        elif takeoff.id not in reported:
            # The way up is what needs fixing, however many edges it leads to.
            reported.add(takeoff.id)
            point = graph.feet[easiest].round(3)
            message = f"The pawn can jump from {named(takeoff)}, and fall out of the world at {place(point)}."
            ids, replay = ids_of([takeoff, *floors]), run(cluster, point)
            yield Problem("fall-out", message, ids, as_vec3(point), replay=replay)


def _confirmed(finder: RouteFinder) -> tuple[DeadStates, list[Trap]]:
    """Searches the pawn's real states from every trap that is found, until that shows no new way out."""
    while (reach := finder.reach()).is_complete:
        graph = reach.graph
        found = list((search := DeadStates(graph, may_die=False)).traps())
        can_die = graph.level.rules.lives > 1 and bool(graph.can_die.any() or graph.is_deadly.any())
        # With no signals, a respawn leaves the pawn as well off as it was there before, so dying makes no new trap.
        if can_die and (found or search.facts.signals):
            if sturdy := without_fragile_hazards(graph):
                sturdy.accept(reach.solution)
                return _confirmed(sturdy)
            found = list((search := DeadStates(graph, may_die=True)).traps())
        if not any(finder.find_way_out(trap.places) for trap in found):
            return search, found
    raise BudgetExhausted


def traps(finder: RouteFinder) -> Iterator[Problem]:
    """Unlike the other checks, it may add to the survey."""
    reach = finder.reach()
    if not reach.is_complete or (reach.graph.finishes and reach.solution.verdict != "solved"):
        return
    if not reach.graph.finishes:
        yield from _one_way_areas(reach)
        return
    search, found = _confirmed(finder)
    graph = search.graph
    found = [each for each in found if not is_too_far(search.space, int(each.places.argmax()), each.state.node)]
    if found and graph is not reach.graph:
        reach = Reach(graph, reach.solution)
    by_switch = {trap.switches[-1]: trap for trap in reversed(found) if trap.switches}
    run, finishing = partial(reach.demonstrations.run, search.space), graph.finishing(graph.all_keys)
    for row, trap in sorted(by_switch.items()):
        switch, barrier = graph.actors[row], _barrier(search, trap, int(trap.places.argmax()), finishing)
        now = "on" if trap.state.node.facts & search.facts.signals[switch.signal] else "off"
        message = f"The pawn can turn {named(switch)} {now}, and then never finish{_told(barrier)}."
        replay = run(np.flatnonzero(trap.places), vector(switch.position), like=trap.state.node)
        objects = [switch, barrier.item] if barrier else [switch]
        yield Problem("trap", message, ids_of(objects), switch.position, replay=replay)
    entered = [trap for trap in found if not trap.switches]
    trapped = np.any([np.zeros(len(reach.reached), bool), *(trap.places for trap in entered)], axis=0)
    for cluster in reach.clusters(reach.unless_silenced(trapped, "trap")):
        middle, trap = _middle(graph.feet[cluster]), next(each for each in entered if each.places[cluster].any())
        (words, barrier), inside = _stuck(search, trap, cluster), cluster[trap.places[cluster]]
        words, objects = words + _told(barrier), [barrier.item] if barrier else []
        if teleporter := _teleporter_into(graph, cluster, trapped):
            words, objects = f"{words}. {named(teleporter, 'The')} leads there", [*objects, teleporter]
        if (row := trap.state.node.checkpoint) != NONE:
            checkpoint = graph.actors[row]
            words, objects = f"{words}. A lost life only returns it to {named(checkpoint)}", [*objects, checkpoint]
        yield Problem(
            "trap",
            f"The pawn can get to {place(middle)}{words}.",
            ids_of([*reach.floors_under(cluster), *objects]),
            as_vec3(middle),
            fix=barrier and _second_switch(reach, barrier, inside),
            replay=run(inside, middle, like=trap.state.node),
        )


def _teleporter_into(graph: NavGraph, cluster: Ints, trapped: Bools) -> LevelObject | None:
    """Returns a teleporter that brings the pawn into some places of a trap from outside it."""
    for row, item in graph.with_role("teleporter"):
        edges = graph.touching(row)
        if (np.isin(graph.target[edges], cluster) & ~trapped[graph.source[edges]]).any():
            return item
    return None


def _one_way_areas(reach: Reach) -> Iterator[Problem]:
    """In a level with no finish, these are the places from which the pawn cannot get back to the start."""
    graph, costs = reach.graph, reach.graph.lengths(reach.usable)
    is_free = graph.dijkstra(START, costs, backwards=True).reached
    if reach.level.rules.lives > 1:
        can_die = graph.can_die.copy()
        can_die[graph.source[reach.usable & graph.is_deadly]] = True
        # Past a checkpoint that is itself cut off, dying only leads back to that.
        spots = (
            np.setdiff1d(graph.target[graph.touching(row)], [graph.death_node])
            for row, _ in graph.with_role("checkpoint")
        )
        cut_off = [place for places in spots if not is_free[places].any() for place in places.tolist()]
        can_die &= ~graph.dijkstra(np.array(cut_off, np.int64), costs).reached
        is_free = graph.dijkstra(is_free | can_die, costs, backwards=True).reached
    for cluster in reach.clusters(reach.unless_silenced(reach.reached & ~is_free, "trap")):
        if (
            2 * len(cluster) <= reach.reached.sum()
        ):  # A larger one is the level itself, and only the start is outside it.
            middle = _middle(graph.feet[cluster])
            message = f"The pawn can get to {place(middle)}, but never leave."
            replay = reach.demonstrations.run(reach.space, cluster, middle)
            yield Problem("trap", message, ids_of(reach.floors_under(cluster)), as_vec3(middle), replay=replay)


def _barrier(search: DeadStates, trap: Trap, start: int, goals: Ints) -> Barrier | None:
    """Returns the gate or the bridge that keeps the pawn from some edges, if one does."""
    usable = search.usable_in(trap.state)
    path = way_through(search.graph, usable, start, goals)
    return None if path is None else barrier_on(search.graph, path, usable)


def _told(barrier: Barrier | None) -> str:
    return f": {named(barrier.item)} {barrier.state}" if barrier else ""


def _second_switch(reach: Reach, barrier: Barrier, inside: Ints) -> Fix | None:
    """Returns the fix for a gate or a bridge on a timer, which has run out behind the pawn."""
    graph, (name, is_on), *others = reach.graph, *barrier.wanted()
    timers = [item for _, item in graph.with_role("switch") if item.signal == name and item.seconds]
    spots = graph.feet[inside[reach.is_open_floor[inside]]]
    if others or not (is_on and timers and len(spots)):
        return None
    gaps = volumes_of([barrier.item], reach.level.pawn).distances(spots).min(axis=0)
    clear = spots[gaps >= min(_BESIDE_GATE, gaps.max())]
    feet = as_vec3(clear[norm(clear - barrier.item.position).argmin()].round(3))
    switch = presets.piece("switch", feet, signal=name, seconds=timers[0].seconds, color=timers[0].color)
    return replacing("Add a switch on this side", switch)


def _stuck(search: DeadStates, trap: Trap, cluster: Ints) -> tuple[str, Barrier | None]:
    """Returns the end of a sentence about why some places are a trap, and what shuts the pawn in."""
    graph, facts, held = search.graph, search.facts, trap.state.node.facts
    costs, goals = graph.costs(graph.all_keys), graph.finishing(graph.all_keys)
    goals = graph.source[goals[np.isfinite(costs[goals])]].astype(np.int64)
    if not graph.dijkstra(goals, costs, backwards=True).reached[cluster].all():
        return ", but never finish from there", None
    start = int(cluster[trap.places[cluster]][0])
    barrier = _barrier(search, trap, start, graph.finishing(graph.all_keys))
    lacking = sorted(graph.all_keys - facts.keys_in(held))
    if barrier or not (lacking or (held & facts.coin_mask).bit_count() < facts.most_coins):
        return ", and then never finish", barrier
    wanted = (
        "enough coins" if not lacking else key_words(lacking) if len(lacking) == 1 else "all the keys that it needs"
    )
    way_back = np.flatnonzero(graph.source == START)
    return f" without {wanted}, and then never finish", _barrier(search, trap, start, way_back)


def _middle(points: Floats) -> Floats:
    return points[norm(points - points.mean(axis=0)).argmin()].round(3)
