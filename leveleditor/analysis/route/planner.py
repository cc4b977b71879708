"""Chooses the order in which to fetch keys and coins and to press switches, and the edges from each to the next."""

import heapq
import math
from collections.abc import Callable, Container
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import count, zip_longest

import numpy as np

from leveleditor.analysis.graph.facts import Effect, Facts
from leveleditor.analysis.graph.nav_graph import Keys, NavGraph, Reachable
from leveleditor.analysis.route.states import PACES, START_NODE, Death, Expansion, Node, Pace, StateSpace
from leveleditor.geometry.arrays import Bools, Floats, Ints
from leveleditor.model.wiring import coins_needed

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
    # The life that is lost after the edges.
    death: Death | None = None


class Planner:
    """A best-first search over (places, facts, timers).

    It prefers more keys and coins, then fewer presses since the last that led anywhere new, and then the shortest way.
    A place is not searched from again with fewer keys or coins, so a level with no one-way drops needs one search for
    each of them, and not one for each set. Doors that need exactly the keys in `shut` never open, and the actors in
    `without` do nothing. A plan loses as few of the `spare_lives` as it can.
    """

    def __init__(
        self,
        graph: NavGraph,
        pace: Pace = PACES[-1],
        *,
        shut: Keys | None = None,
        without: Container[int] = (),
        spare_lives: int = 0,
        penalties: Floats | float = 0.0,
    ) -> None:
        self._graph, self._pace, self._spare_lives = graph, pace, spare_lives
        self.facts = Facts(graph, with_checkpoints=spare_lives > 0, without=without)
        self.penalties = np.zeros(len(graph.edges)) + penalties
        if shut is not None:
            self.penalties[graph.locks[shut]] = np.inf
        # Each entry ends with a function that makes its node, since most are never needed.
        self._heap: list[tuple[int, int, int, float, int, Callable[[], Node]]] = []
        self._order = count()
        self._best: tuple[float, Node, Effect, int] | None = None
        nodes = graph.death_node + 1
        self.found = Reachable(np.zeros(nodes, bool), np.zeros(len(graph.edges), bool), np.zeros(nodes, np.int32))

    def plan(self) -> tuple[Leg, ...] | None:
        """Returns a short route to the finish, if there is any."""
        self._search(to_finish=True)
        if self._best is None:
            return None
        _, node, effect, edge = self._best
        return legs_to(self.space, node, int(self._graph.source[edge]), (effect, edge))

    def reachable(self) -> Reachable:
        """Searches the whole graph, as if no finish ended the run. If the budget runs out, `found` has a part."""
        self._search(to_finish=False)
        return self.found

    def _search(self, to_finish: bool) -> None:
        self.space = space = StateSpace(
            self._graph, self.facts, self._pace, penalties=self.penalties, finishes=to_finish
        )
        self._push(0, 0, 0, 0.0, lambda: START_NODE)
        # A search that never has to go back expands about one node for each fact, and needs no pruning.
        expansions_left, unpruned = _EXTRA_EXPANSIONS, len(self.facts.game_bits()) + 1
        while self._heap and expansions_left:
            lives_lost, _, stale, cost, _, make = heapq.heappop(self._heap)
            if self._best and (cost >= self._best[0] or lives_lost > self._best[1].lives_lost):
                continue
            if unpruned <= 0 and to_finish and not (self._best or self._spare_lives):
                node = space.unseen(self._without_dead_ends(make()))
            else:
                node = make() if self._best else space.unseen(make())
            # Costs under a timer have no penalties, so a needless press could seem to be a short cut.
            if node is None or not len(node.places) or (self._best and node.deadlines):
                continue
            expansions_left, unpruned = expansions_left - bool(self._best), unpruned - 1
            space.note(expansion := space.expand(node))
            is_new = bool((expansion.paths.reached & ~self.found.reached).any())
            self._note_reach(expansion, to_finish)
            self._push_children(expansion, 0 if is_new else stale + 1)

    def _without_dead_ends(self, node: Node) -> Node:
        """Drops the places from which a key or a coin that the node still needs can no longer be fetched."""
        is_dead_end = np.zeros(len(node.places), bool)
        for bit, places in self._dead_ends_without.items():
            is_dead_end |= not node.facts & bit and places[node.places]
        self.space.spend(2 * len(self._dead_ends_without))
        return node.only(~is_dead_end)

    @cached_property
    def _dead_ends_without(self) -> dict[int, Bools]:
        """Maps each key and coin to the places from which it is needed to finish, but cannot be reached.

        Every other door and gate is taken to be open. Without this, one-way drops would have every set of keys tried.
        """
        graph, facts, found = self._graph, self.facts, {}

        def leading_to(edges: Ints, is_open: Bools) -> Bools:
            sources = graph.source[edges[is_open[edges]]].astype(np.int64)
            return graph.dijkstra(sources, graph.lengths(is_open), backwards=True).reached

        for name, bit in facts.keys.items():
            is_open = ~graph.banned
            for variable, test in facts.tests.items():
                is_open[graph.needing(variable)] &= not test.on & bit
            is_optional = leading_to(graph.finishing(graph.all_keys - {name}), is_open)
            found[bit] = ~(is_optional | leading_to(graph.keys.get(name, np.zeros(0, np.int64)), is_open))
        if all(coins_needed(item, len(facts.coins)) >= len(facts.coins) for _, item in graph.with_role("finish")):
            found |= {bit: ~leading_to(graph.touching(row), ~graph.banned) for row, bit in facts.coins.items()}
        return found

    def _push(self, lives_lost: int, facts: int, stale: int, cost: float, make: Callable[[], Node]) -> None:
        held = (facts & self.facts.monotone).bit_count()
        heapq.heappush(self._heap, (lives_lost, -held, stale, cost, next(self._order), make))

    def _note_reach(self, expansion: Expansion, to_finish: bool) -> None:
        found, facts = self.found, expansion.node.facts
        is_new = expansion.paths.reached & ~found.reached
        found.reached |= is_new
        if not to_finish and is_new.any():
            found.stage[is_new] = len(found.stage_openers)
            found.stage_openers.append((self._opener(expansion.node), (facts & self.facts.coin_mask).bit_count()))
        if not to_finish:
            found.usable |= self.space.usable(expansion)
            found.keys_found |= self.facts.keys_in(facts)
            found.signals_found |= self.facts.signals_in(facts)
            found.most_coins = max(found.most_coins, (facts & self.facts.coin_mask).bit_count())

    def _opener(self, node: Node) -> int | None:
        """Returns the key, the coin or the switch whose touch last led to a node."""
        if node.parent is None:
            return None
        if node.entries is None or node.effect is None:
            return self._opener(node.parent)
        touched = self._graph.events_of(int(node.entries[0]))[1]
        keys = {row for row, _ in self._graph.with_role("key")}
        return next(
            iter([*node.effect.switches, *keys.intersection(touched), *self.facts.coins.keys() & touched]), None
        )

    def _push_children(self, expansion: Expansion, stale: int) -> None:
        node, totals = expansion.node, expansion.totals
        for cost, effect, scripts in self.space.events(expansion):
            if not effect.finishes:
                self._push(
                    node.lives_lost, effect.facts, stale, cost, partial(self._child, node, effect, totals, scripts)
                )
            elif cost < (self._best[0] if self._best else math.inf):
                self._best = cost, node, effect, int(self.space.entries(totals, scripts)[0][0])
        deaths = self.space.deaths(expansion) if node.lives_lost < self._spare_lives else ()
        for child in (*self.space.lapses(expansion), *(each for each, _ in deaths)):
            self._push(child.lives_lost, child.facts, stale, float(child.costs.min()), partial(replace, child))

    def _child(self, parent: Node, effect: Effect, totals: Floats, scripts: list[int]) -> Node:
        return self.space.after(parent, effect, *self.space.entries(totals, scripts))


def legs_to(space: StateSpace, last: Node, place: int, finish: tuple[Effect, int] | None = None) -> tuple[Leg, ...]:
    """Returns the legs from the start to a place of a node, and then over the edge of a `finish`.

    It follows the nodes back. Their paths were not kept, so each is expanded once more.
    """
    graph, legs = space.graph, list[Leg]()
    node: Node | None = last
    effect, ending = (finish[0], [finish[1]]) if finish else (None, [])
    goals, death, is_race = np.zeros(0, np.int64), None, False
    while node is not None:
        expansion = space.expand(node)
        edges = [*graph.path(expansion.paths, place), *ending]
        place = int(graph.source[edges[0]]) if edges else place
        if effect is not None:
            goals = np.concatenate([space.facts.edges[each] for each in expansion.options.events[effect]])
        elif legs and not death:
            # What is left after the last edge that needs the timer can be played at leisure.
            needed = max((row + 1 for row, edge in enumerate(edges) if graph.is_conditional[edge]), default=0)
            legs[-1], edges = replace(legs[-1], edges=edges[needed:] + legs[-1].edges), edges[:needed]
        is_race = bool(node.deadlines) and (is_race or bool(graph.is_conditional[edges].any()))
        if edges or death:
            legs.append(Leg(edges, node, effect, goals, is_race, death))
        ending = [] if node.entries is None else [int(node.entries[node.places == place][0])]
        effect, death = node.effect, node.death
        place = death.place if death else int(graph.source[ending[0]]) if ending else place
        node = node.parent
    legs.reverse()
    return tuple(
        leg if after and after.is_race and leg.is_race else _unhurried(space, leg)
        for leg, after in zip_longest(legs, legs[1:])
    )


def _unhurried(space: StateSpace, leg: Leg) -> Leg:
    """A timer makes a plan take the quickest way, with any jump. Once it is not needed, the easiest way is better."""
    graph, node = space.graph, leg.node
    needed = np.flatnonzero(graph.is_conditional[leg.edges]).max(initial=-1) + 1 if node.deadlines else 0
    rest = leg.edges[needed:-1]
    if not (node.deadlines or (node.parent and node.parent.deadlines)) or graph.is_straight[rest].all():
        return leg
    paths, end = graph.dijkstra(int(graph.source[rest[0]]), space.leisurely_costs(node)), graph.target[rest[-1]]
    if not paths.reached[end]:
        return leg
    return replace(leg, edges=[*leg.edges[:needed], *graph.path(paths, end), leg.edges[-1]])
