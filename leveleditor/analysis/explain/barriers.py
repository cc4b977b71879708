"""Finds the lock or the conditional object that stops a pawn, and says why it never gives way."""

from typing import NamedTuple

import numpy as np

from leveleditor.analysis.findings import named
from leveleditor.analysis.graph.nav_graph import HUGE_COST, START, NavGraph, Reachable
from leveleditor.analysis.graph.static_world import Condition
from leveleditor.analysis.graph.timers import hopeless_terms
from leveleditor.geometry.arrays import Bools, Ints, norm
from leveleditor.model.shapes import NOT, LevelObject
from leveleditor.model.words import counted, kind_of

# The grid's paths are about this many times as long as a runner's.
_GRID_EXCESS = 1.04


class Barrier(NamedTuple):
    """An object that depends on signals, and an edge that needs it to be absent, or else to be there."""

    item: LevelObject
    edge: int
    must_go: bool

    @property
    def state(self) -> str:
        """What is wrong with it, such as "is shut"."""
        return "is not there" if not self.must_go else "is shut" if kind_of(self.item) == "gate" else "is in the way"

    def wanted(self) -> list[tuple[str, bool]]:
        """Each signal, and whether it should be on. All are needed to bring the object, and any one takes it away."""
        return [(term.removeprefix(NOT), term.startswith(NOT) == self.must_go) for term in self.item.when]


def way_through(graph: NavGraph, usable: Bools, start: int, goals: Ints) -> Ints | None:
    """Returns a path that ends with one of the edges `goals`, through as few locks and conditions as it can."""
    costs = graph.costs(graph.all_keys)
    costs[~usable] += HUGE_COST
    paths = graph.dijkstra(start, costs)
    totals = paths.cost[graph.source[goals]] + costs[goals]
    if not np.isfinite(totals).any():
        return None
    last = goals[totals.argmin()]
    return np.array([*graph.path(paths, graph.source[last]), last])


def barrier_on(graph: NavGraph, path: Ints, usable: Bools) -> Barrier | None:
    """Returns the barrier at the first edge of a path that cannot be used, if that is for want of a signal."""
    conditions = {bit: each for each, bit in graph.variables.items() if isinstance(each, Condition)}
    for edge in path[~usable[path]][:1].tolist():
        terms = [term for term in graph.events_of(edge)[0] if max(term, ~term) in conditions]
        # Of several, the likeliest is one that no usable edge has.
        for term in sorted(terms, key=lambda term: bool(usable[graph.needing(term)].any()))[:1]:
            alike = [item for item in graph.actors if frozenset(item.when) == conditions[max(term, ~term)].terms]
            nearest = min(alike, key=lambda item: float(norm(graph.feet[graph.source[edge]] - item.position)))
            return Barrier(nearest, edge, term >= 0)
    return None


def why_barred(graph: NavGraph, reachable: Reachable, barrier: Barrier, path: Ints) -> tuple[str, list[LevelObject]]:
    """Returns a sentence, and the objects that it is about."""
    item, wanted = barrier.item, barrier.wanted()
    opening = f"{named(item, 'The')} {barrier.state}"
    for name in (name for name, is_on in wanted if is_on and name not in reachable.signals_found):
        switches = [
            (row, each) for row, each in graph.with_role("switch") if each.signal == name and each.action != "off"
        ]
        if not switches:
            return f'{opening} until "{name}" is on, and no switch turns that on', [item]
        row, switch = switches[0]
        where = _why_unpressed(graph, reachable, row, item)
        return f'{opening} until "{name}" is on, and {named(switch)} {where}', [item, switch]
    for name in (name for name, is_on in wanted if is_on):
        if late := _lateness(graph, name, barrier, path):
            seconds, switch = late
            verb = "goes" if not barrier.must_go else "shuts" if kind_of(item) == "gate" else "is back"
            aim = "reach it" if barrier.must_go else "get over it"
            return f"{named(item, 'The')} {verb} {seconds:.1f} s before the pawn can {aim}", [item, switch]
    joiner = " or " if barrier.must_go else " and "
    needs = joiner.join(f'"{name}" {"on" if is_on else "off"}' for name, is_on in wanted)
    switches = [(row, each) for row, each in graph.with_role("switch") if each.signal in dict(wanted)]
    pads = np.concatenate([np.zeros(0, np.int64), *(graph.touching(row) for row, _ in switches)])
    why, others = shut_between(graph, reachable.usable, pads, np.array([barrier.edge]))
    return f"{opening}, and the pawn cannot get there with {needs}{why}", [
        item,
        *(each for _, each in switches),
        *others,
    ]


def _why_unpressed(graph: NavGraph, reachable: Reachable, switch: int, worked: LevelObject) -> str:
    """Returns the end of a sentence about a switch that the pawn never gets to."""
    path = way_through(graph, reachable.usable, START, graph.touching(switch))
    if path is None:
        return "is out of reach"
    if reachable.usable[path].all():
        return "cannot be pressed without losing a life"
    if not (barrier := barrier_on(graph, path, reachable.usable)):
        return "lies behind a door that cannot be opened"
    return "lies beyond it" if barrier.item is worked else f"lies beyond {named(barrier.item)}, which {barrier.state}"


def _lateness(graph: NavGraph, signal: str, barrier: Barrier, path: Ints) -> tuple[float, LevelObject] | None:
    """By how many seconds the best of a signal's timers is too short for the stretch of a path that needs it."""
    switches = [
        (row, item) for row, item in graph.with_role("switch") if item.signal == signal and item.action != "off"
    ]
    if not all(item.seconds for _, item in switches):
        return None
    bit = graph.variables[Condition(frozenset(barrier.item.when))]
    needing = path[np.isin(path, graph.needing(bit if barrier.must_go else ~bit))]
    end, found = graph.source[barrier.edge if barrier.must_go else needing[-1]], []
    for row, item in switches:
        pads = np.setdiff1d(graph.target[graph.touching(row)], [graph.death_node]).astype(np.int64)
        way = graph.dijkstra(pads, graph.lengths(np.isfinite(graph.costs(graph.all_keys)))).cost[end]
        found.append((float(way / _GRID_EXCESS / graph.survey.speed - (item.seconds or 0)), item))
    best = min(found, key=lambda each: each[0], default=None)
    if best and 0.05 <= best[0] < np.inf:
        return best
    # The survey's moves are too long to measure a short race by.
    return hopeless_terms(graph).get(bit if barrier.must_go else ~bit)


def shut_between(graph: NavGraph, usable: Bools, fetched: Ints, goals: Ints) -> tuple[str, list[LevelObject]]:
    """Tells of a timer or a latch that bars the way on from a key or a switch, which the edges `fetched` touch.

    Returns a sentence to add to another, or nothing, and the objects that it is about.
    """
    fetched = fetched[usable[fetched] & (graph.target[fetched] != graph.death_node)]
    path = way_through(graph, usable, int(graph.target[fetched[0]]), goals) if len(fetched) else None
    before = np.zeros(0, np.int64) if path is None else path[:-1]
    edges = before[graph.is_conditional[before] & usable[before]]
    for barrier in filter(None, (barrier_on(graph, edge[None], ~graph.is_conditional) for edge in edges)):
        for name, is_on in barrier.wanted():
            switches = [item for _, item in graph.with_role("switch") if item.signal == name]
            opening, objects = f". On the way, {named(barrier.item)} {barrier.state}", [barrier.item, *switches]
            if is_on and switches and all(item.seconds for item in switches):
                return f'{opening} {max(item.seconds or 0 for item in switches):g} s after "{name}" is pressed', objects
            if not is_on and switches and all(item.action == "on" and not item.seconds for item in switches):
                return f'{opening} once "{name}" is on, and nothing turns that off again', objects
    return "", []


def too_few_coins(graph: NavGraph, reachable: Reachable, lock: LevelObject) -> tuple[str, list[LevelObject]] | None:
    needed = int(graph.survey.compiled.actors.table["coins"][graph.actors.index(lock)])
    if not needed or not reachable.keys_found.issuperset(lock.key_names):
        return None
    opening, coins = f"{named(lock, 'The')} needs {counted(needed, 'coin')}", graph.with_role("coin")
    if needed > len(coins):
        return f"{opening}, but the level has only {len(coins):,}", [lock]
    if needed <= reachable.most_coins:
        return f"{opening}, but once the pawn has them, no way leads back there", [lock]
    lost = [item for row, item in coins if not reachable.usable[graph.touching(row)].any()]
    return f"{opening}, but the pawn can take only {reachable.most_coins:,}", [lock, *lost]
