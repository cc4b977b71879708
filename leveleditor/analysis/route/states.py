"""The space of (places, facts, timers), which both the planner and the search for traps go through.

A node holds all the places at which one event can leave the pawn. Expanding it is one run of Dijkstra's algorithm over
the edges that change nothing, and its children are the events at the rim of what that reaches.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from leveleditor.analysis.graph.budget import BudgetExhausted
from leveleditor.analysis.graph.facts import Effect, Facts
from leveleditor.analysis.graph.nav_graph import START, NavGraph, ShortestPaths
from leveleditor.analysis.graph.timers import hopeless_terms
from leveleditor.analysis.route.timing import Cycles
from leveleditor.core.records import NONE, TICK, Records
from leveleditor.geometry.arrays import Bools, Floats, Ints, norm

# In seconds. A way to a place is new only if it leaves this much more on a timer than an earlier way did.
_TIME_GAIN = 0.1
# In ticks: what it costs to work out one effect, to make one node, and to compare the places of two.
_SCRIPT_TICKS, _NODE_TICKS, _COMPARISON_TICKS = 8, 40, 10
# A node with timers keeps a number for each place. This many count as a tick, so the budget bounds the memory too.
_PLACES_PER_TICK = 4


class Pace(NamedTuple):
    """How the time of a path is estimated while a timer runs. The driver finds out the truth."""

    # Seconds taken, over those of a run along the grid's edges.
    factor: float
    # Seconds lost in each move that begins and ends at rest.
    per_move: float
    # Whether the pawn may have waited before each press, so that timers can end in any order.
    any_order: bool = False
    # The share of a longer way onto a timer's switch that counts against the timer. In truth none does, but without it
    # a plan would go to any trouble to leave the switch a little nearer to its gate.
    approach: float = 1.0
    # Periods of the movers that are lost each time that the pawn passes or rides them.
    per_crossing: float = 0.0


# The planner tries these in turn. No player is as quick as the last, so failing with that proves something.
PACES = (Pace(1.2, 0.4), Pace(1.0, 0.2), Pace(1.0, 0.2, approach=0), Pace(0.85, 0.0, any_order=True, approach=1e-4))
# This pawn has just missed every mover, and so presses a switch again where it can.
UNLUCKY = PACES[0]._replace(per_crossing=1.5)


class Death(NamedTuple):
    """A life that is lost from a place, on an edge if that is not NONE, and the place at which the pawn respawns."""

    place: int
    edge: int
    respawn: int


@dataclass(frozen=True, eq=False)
class Node:
    """`costs` are in metres since the start. While a timer runs they measure time, as metres at top speed."""

    facts: int
    places: Ints
    costs: Floats
    # Each signal that will lapse, with the cost at which it does.
    deadlines: tuple[tuple[int, float], ...] = ()
    checkpoint: int = NONE
    parent: "Node | None" = field(default=None, repr=False)
    # The edge by which each place is entered, and their effect. There are none after a lapse or a death.
    entries: Ints | None = None
    effect: Effect | None = None
    lives_lost: int = 0
    death: Death | None = None

    @property
    def running(self) -> int:
        return sum(bit for bit, _ in self.deadlines)

    def only(self, rows: Bools | Ints) -> "Node":
        entries = None if self.entries is None else self.entries[rows]
        return replace(self, places=self.places[rows], costs=self.costs[rows], entries=entries)


START_NODE = Node(0, np.array([START]), np.zeros(1))


class Options(NamedTuple):
    """What a pawn in one state can do. Each list has the numbers of scripts."""

    closed: list[int]  # cannot be played, or cannot be passed over
    impossible: list[int]
    free: list[int]  # only start again a timer that has just been started
    events: dict[Effect, list[int]]


@dataclass(frozen=True)
class Expansion:
    node: Node
    paths: ShortestPaths
    options: Options
    # The cost at the end of each edge that has a script, in the order of `StateSpace.event_edges`.
    totals: Floats


class StateSpace:
    """With `is_exact`, no key or coin is passed over, and holding more is not taken to be as good as holding less."""

    def __init__(
        self,
        graph: NavGraph,
        facts: Facts,
        pace: Pace,
        *,
        penalties: Floats | float = 0.0,
        is_exact: bool = False,
        finishes: bool = True,
    ) -> None:
        self.graph, self.facts, self._pace, self._finishes = graph, facts, pace, finishes
        self._passable, self._monotone = (0, 0) if is_exact else (facts.passable, facts.monotone)
        self._speed = max(graph.survey.speed, 1e-9)
        self._lengths = np.where(graph.banned, np.inf, graph.base_costs + penalties)
        if facts.timed:
            moves = pace.per_move * self._speed * ~graph.is_straight
            if pace.per_crossing:
                is_entry = graph.is_swept & ~graph.is_exposed[graph.source]
                moves += pace.per_crossing * self._speed * TICK * Cycles(graph).ticks[graph.source] * is_entry
            self._times = np.where(graph.banned, np.inf, graph.edges["length"] * pace.factor + moves + penalties)
            for term in hopeless_terms(graph):
                self._times[graph.needing(term)] = self._lengths[graph.needing(term)] = np.inf
        self.event_edges = np.concatenate([np.zeros(0, np.int64), *facts.edges])
        counts = np.array([len(edges) for edges in facts.edges], np.int64)
        self._script_of, self._ends = np.repeat(np.arange(len(counts)), counts), np.cumsum(counts)
        self._firsts = self._ends - counts
        self._sources, self._targets = graph.source[self.event_edges], graph.target[self.event_edges]
        self._searched: defaultdict[tuple[int, int, int], list[tuple[Node, Records]]] = defaultdict(list)

    def spend(self, ticks: int) -> None:
        budget = self.graph.budget
        budget.spend(ticks, "Planning a route")
        if budget.used > budget.search_limit:
            raise BudgetExhausted("There are too many combinations of keys and signals to try them all.")

    def options(self, node: Node) -> Options:
        impossible, effects = self.facts.effects(node.facts)
        found, running = Options([*impossible], impossible, [], defaultdict(list)), node.running
        started = node.effect.timers if node.effect else ()
        for number, effect in effects:
            changed, finishes = effect.facts ^ node.facts, effect.finishes and self._finishes
            timers = tuple((bit, seconds) for bit, seconds in effect.timers if seconds or bit & running)
            checkpoint = NONE if effect.checkpoint == node.checkpoint else effect.checkpoint
            if not (changed or finishes or timers or checkpoint != NONE):
                continue
            found.events[Effect(effect.facts, timers, checkpoint, finishes, effect.switches)].append(number)
            is_renewal = bool(timers) and timers == started
            if changed & ~self._passable or finishes or checkpoint != NONE or (timers and not is_renewal):
                found.closed.append(number)
            elif is_renewal:
                found.free.append(number)
        self.spend(len(impossible) // 4 + _SCRIPT_TICKS * len(effects) + _NODE_TICKS * len(found.events))
        return found

    def _among(self, scripts: list[int]) -> Bools:
        """Marks the event edges that have these scripts."""
        chosen = np.zeros(len(self._firsts), bool)
        chosen[scripts] = True
        return chosen[self._script_of]

    def costs(self, node: Node, options: Options) -> Floats:
        """Returns the cost of each edge that the pawn can go on from in the same state, and infinity for the others."""
        costs = (self._times if node.deadlines else self._lengths).copy()
        costs[self.event_edges[self._among(options.closed)]] = np.inf
        if options.free:
            free = self.event_edges[self._among(options.free)]
            costs[free[self.graph.is_straight[free] & np.isfinite(self._lengths[free])]] = 0
        return costs

    def leisurely_costs(self, node: Node) -> Floats:
        """Returns the costs for a pawn that is in no hurry, and so relies on no timer that is running."""
        is_open = np.isfinite(self.costs(node, self.options(node))) & ~(
            self.graph.is_conditional & bool(node.deadlines)
        )
        return np.where(is_open, self._lengths, np.inf)

    def expand(self, node: Node) -> Expansion:
        options, limit = self.options(node), min((deadline for _, deadline in node.deadlines), default=np.inf)
        paths = self.graph.dijkstra(node.places, self.costs(node, options), initial=node.costs, limit=limit)
        begins = paths.cost[self._sources]
        totals = begins + (self._times if node.deadlines else self._lengths)[self.event_edges]
        totals[(begins > limit) | self._among(options.impossible)] = np.inf
        return Expansion(node, paths, options, totals)

    def usable(self, expansion: Expansion) -> Bools:
        """Marks the edges that can be played in an expanded state."""
        usable = expansion.paths.reached[self.graph.source] & np.isfinite(self._lengths)
        usable[self.event_edges] &= np.isfinite(expansion.totals)
        return usable

    def events(self, expansion: Expansion) -> Iterator[tuple[float, Effect, list[int]]]:
        """Yields each effect that can be had, with its least cost and its scripts."""
        if len(self._firsts):
            least = np.minimum.reduceat(expansion.totals, self._firsts).tolist()
            for effect, scripts in expansion.options.events.items():
                if (cost := min(least[each] for each in scripts)) < np.inf:
                    yield cost, effect, scripts

    def entries(self, totals: Floats, scripts: list[int]) -> tuple[Ints, Floats]:
        """Returns the edges with these scripts that can be played, and the cost at their ends, the cheapest first."""
        rows = np.concatenate([np.arange(self._firsts[each], self._ends[each]) for each in scripts])
        rows = rows[np.isfinite(totals[rows])]
        rows = rows[np.argsort(totals[rows], kind="stable")]
        return self.event_edges[rows], totals[rows]

    def after(self, parent: Node, effect: Effect, edges: Ints, costs: Floats) -> Node:
        """Returns the node that some `entries` lead to. It has no places if they are all fatal."""
        places, rows = np.unique(self.graph.target[edges], return_index=True)
        rows = rows[places != self.graph.death_node]
        deadlines, begin = dict(parent.deadlines), float(costs[0])
        for bit, seconds in effect.timers:
            deadlines.pop(bit, None)
            if seconds:
                deadlines[bit], costs = begin + seconds * self._speed, begin + (costs - begin) * self._pace.approach
        checkpoint = parent.checkpoint if effect.checkpoint == NONE else effect.checkpoint
        places = self.graph.target[edges[rows]].astype(np.int64)
        timers = tuple(sorted(deadlines.items()))
        return Node(
            effect.facts, places, costs[rows], timers, checkpoint, parent, edges[rows], effect, parent.lives_lost
        )

    def lapses(self, expansion: Expansion) -> Iterator[Node]:
        """Yields the nodes in which a timer has run out, with the pawn anywhere that it could get to by then."""
        node = expansion.node
        if not node.deadlines:
            return
        places = np.flatnonzero(expansion.paths.reached[:-1])
        costs, soonest = expansion.paths.cost[places], min(node.deadlines, key=lambda each: each[1])
        for bit, deadline in node.deadlines if self._pace.any_order else [soonest]:
            others = tuple(each for each in node.deadlines if each[0] != bit)
            # With no other timer, the small discount makes a plan go as far as it can before it waits.
            begins = np.maximum(costs, deadline) if others and not self._pace.any_order else costs * (1 - 1e-6)
            yield Node(node.facts & ~bit, places, begins, others, node.checkpoint, node, lives_lost=node.lives_lost)

    def deaths(self, expansion: Expansion) -> Iterator[tuple[Node, Ints]]:
        """Yields the nodes after a lost life, each with the places that lead to it. A dying touch counts."""
        graph, node, costs = self.graph, expansion.node, expansion.paths.cost
        if node.deadlines:
            return
        deadly = np.flatnonzero(self.usable(expansion) & graph.is_deadly)
        places = np.union1d(np.flatnonzero(graph.can_die & expansion.paths.reached), graph.source[deadly])
        if len(places):
            nearest = int(places[costs[places].argmin()])
            edge = NONE if graph.can_die[nearest] else int(deadly[graph.source[deadly] == nearest][0])
            yield self._respawned(expansion, Effect(node.facts), nearest, edge), places
        for _, effect, scripts in self.events(expansion):
            edges = self.entries(expansion.totals, scripts)[0]
            edges = edges[graph.target[edges] == graph.death_node]
            if len(edges) and not (effect.finishes or effect.timers):
                yield (
                    self._respawned(expansion, effect, int(graph.source[edges[0]]), int(edges[0])),
                    graph.source[edges],
                )

    def _respawned(self, expansion: Expansion, effect: Effect, place: int, edge: int) -> Node:
        graph, parent, respawn = self.graph, expansion.node, START
        checkpoint = parent.checkpoint if effect.checkpoint == NONE else effect.checkpoint
        if checkpoint != NONE:
            edges = graph.touching(checkpoint)
            spots = np.where(graph.target[edges] == graph.death_node, graph.source[edges], graph.target[edges])
            respawn = int(spots[norm(graph.feet[spots] - graph.actors[checkpoint].position).argmin()])
        after = Node(effect.facts, np.array([respawn]), expansion.paths.cost[[place]], (), checkpoint, parent)
        return replace(after, lives_lost=parent.lives_lost + 1, death=Death(place, edge, respawn))

    def _key(self, node: Node) -> tuple[int, int, int]:
        return node.facts & ~self._monotone, node.running, node.checkpoint

    def note(self, expansion: Expansion) -> None:
        """Remembers what was reached, for `unseen`."""
        node, paths = expansion.node, expansion.paths
        self.spend(len(paths.cost) // _PLACES_PER_TICK * bool(node.deadlines))
        self._searched[self._key(node)].append(
            (node, paths.cost.astype(np.float32) if node.deadlines else paths.reached)
        )

    def node_at(self, place: int, like: Node | None) -> Node:
        """Returns the first noted node from which a place was reached, perhaps in the same state as another."""
        noted = chain.from_iterable(self._searched.values()) if like is None else self._searched[self._key(like)]
        return next(node for node, found in noted if (np.isfinite(found[place]) if node.deadlines else found[place]))

    def unseen(self, node: Node) -> Node | None:
        """Returns the node less the places that were reached before with at least as much, or None if that is all."""
        is_new, ticks = np.ones(len(node.places), bool), 0
        for earlier, found in reversed(self._searched[self._key(node)]):
            ticks += 1
            if node.facts & ~earlier.facts:
                continue
            if node.deadlines:
                lead = min(old - new for (_, old), (_, new) in zip(earlier.deadlines, node.deadlines, strict=True))
                is_new &= found[node.places] > node.costs + lead + _TIME_GAIN * self._speed
            else:
                is_new &= ~found[node.places].astype(bool)
            ticks += _COMPARISON_TICKS
            if not is_new.any():
                break
        self.spend(ticks)
        return node.only(is_new) if is_new.any() else None
