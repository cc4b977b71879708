"""Chooses the order in which to fetch keys and coins and to press switches, and the edges from each to the next."""

import heapq
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import count

import numpy as np

from leveleditor.analysis.graph.facts import Effect, Facts
from leveleditor.analysis.graph.nav_graph import Keys, NavGraph, Reachable
from leveleditor.analysis.route.states import PACES, START_NODE, Expansion, Node, Pace, StateSpace
from leveleditor.geometry.arrays import Floats, Ints

# After the first plan is found, this many more nodes are expanded in search of a shorter one.
_EXTRA_EXPANSIONS = 24


@dataclass(frozen=True)
class Leg:
    """A path in one state. Its last edge has the `effect`; with none, the leg ends when a timer is no longer needed."""

    edges: list[int]
    node: Node
    effect: Effect | None
    # All the edges that have the same effect.
    goals: Ints
    # Whether it, or a later leg, must be played before a timer that is running runs out.
    is_race: bool = False


class Planner:
    """A best-first search over (places, facts, timers).

    It prefers more keys and coins, then fewer presses since the last that led anywhere new, and then the shortest way.
    A place is not searched from again with fewer keys or coins, so a level with no one-way drops needs one search for
    each of them, and not one for each set. Doors that need exactly the keys in `shut` never open.
    """

    def __init__(
        self, graph: NavGraph, pace: Pace = PACES[-1], *, shut: Keys | None = None, jump_penalty: float = 0.0
    ) -> None:
        self._graph, self._pace, self.facts = graph, pace, Facts(graph)
        self._penalties = jump_penalty * graph.jumps
        if shut is not None:
            self._penalties[graph.locks[shut]] = np.inf
        # Each entry ends with a function that makes its node, since most are never needed.
        self._heap: list[tuple[int, int, float, int, Callable[[], Node]]] = []
        self._order = count()
        self._best: tuple[float, Node, Effect, Ints] | None = None
        self.found = Reachable(np.zeros(graph.death_node + 1, bool), np.zeros(len(graph.edges), bool))

    def plan(self) -> tuple[Leg, ...] | None:
        """Returns a short route to the finish, if there is any."""
        self._search(to_finish=True)
        return self._legs(*self._best[1:]) if self._best else None

    def reachable(self) -> Reachable:
        """Searches the whole graph, as if no finish ended the run. If the budget runs out, `found` has a part."""
        self._search(to_finish=False)
        return self.found

    def _search(self, to_finish: bool) -> None:
        self.space = space = StateSpace(
            self._graph, self.facts, self._pace, penalties=self._penalties, finishes=to_finish
        )
        self._push(0, 0, 0.0, lambda: START_NODE)
        expansions_left = _EXTRA_EXPANSIONS
        while self._heap and expansions_left:
            _, stale, cost, _, make = heapq.heappop(self._heap)
            if cost >= (self._best[0] if self._best else math.inf):
                continue
            node = make() if self._best else space.unseen(make())
            # Costs under a timer have no penalties, so a needless press could seem to be a short cut.
            if node is None or not len(node.places) or (self._best and node.deadlines):
                continue
            expansions_left -= bool(self._best)
            space.note(expansion := space.expand(node))
            is_new = bool((expansion.paths.reached & ~self.found.reached).any())
            self._note_reach(expansion, to_finish)
            self._push_children(expansion, 0 if is_new else stale + 1)

    def _push(self, facts: int, stale: int, cost: float, make: Callable[[], Node]) -> None:
        heapq.heappush(self._heap, (-(facts & self.facts.monotone).bit_count(), stale, cost, next(self._order), make))

    def _note_reach(self, expansion: Expansion, to_finish: bool) -> None:
        found, facts = self.found, expansion.node.facts
        found.reached |= expansion.paths.reached
        if not to_finish:
            found.usable |= self.space.usable(expansion)
            found.keys_found |= self.facts.keys_in(facts)
            found.signals_found |= self.facts.signals_in(facts)
            found.most_coins = max(found.most_coins, (facts & self.facts.coin_mask).bit_count())

    def _push_children(self, expansion: Expansion, stale: int) -> None:
        node, totals = expansion.node, expansion.totals
        for cost, effect, scripts in self.space.events(expansion):
            if not effect.finishes:
                self._push(effect.facts, stale, cost, partial(self._child, node, effect, totals, scripts))
            elif cost < (self._best[0] if self._best else math.inf):
                self._best = cost, node, effect, self.space.entries(totals, scripts)[0]
        for child in self.space.lapses(expansion):
            self._push(child.facts, stale, float(child.costs.min()), partial(replace, child))

    def _child(self, parent: Node, effect: Effect, totals: Floats, scripts: list[int]) -> Node:
        return self.space.after(parent, effect, *self.space.entries(totals, scripts))

    def _legs(self, last: Node, finish: Effect, goals: Ints) -> tuple[Leg, ...]:
        """Follows the nodes back to the start. Their paths were not kept, so each is expanded once more."""
        graph, legs = self._graph, list[Leg]()
        node: Node | None = last
        effect: Effect | None = finish
        ending, place, is_race = [int(goals[0])], int(graph.source[goals[0]]), False
        while node is not None:
            expansion = self.space.expand(node)
            edges = [*graph.path(expansion.paths, place), *ending]
            place = int(graph.source[edges[0]]) if edges else place
            if effect is None:
                # What is left after the last edge that needs the timer can be played at leisure.
                needed = max((row + 1 for row, edge in enumerate(edges) if graph.is_conditional[edge]), default=0)
                legs[-1], edges = replace(legs[-1], edges=edges[needed:] + legs[-1].edges), edges[:needed]
            else:
                goals = np.concatenate([self.facts.edges[each] for each in expansion.options.events[effect]])
            is_race = bool(node.deadlines) and (is_race or bool(graph.is_conditional[edges].any()))
            if edges:
                legs.append(Leg(edges, node, effect, goals, is_race))
            ending = [] if node.entries is None else [int(node.entries[node.places == place][0])]
            effect, place = node.effect, int(graph.source[ending[0]]) if ending else place
            node = node.parent
        return tuple(reversed(legs))
