"""Finds the states that the pawn can get into and never finish from: places, with keys, signals and a checkpoint."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from leveleditor.analysis.graph.facts import Facts
from leveleditor.analysis.graph.nav_graph import NavGraph
from leveleditor.analysis.route.states import PACES, START_NODE, Expansion, Node, StateSpace
from leveleditor.core.records import Bits
from leveleditor.geometry.arrays import Bools, Floats, Ints

# This many sets of keys and latches are searched one by one. After that, as with coins from the start, a pawn that
# takes one also takes all the others that it can fetch and return from.
_MAX_KEY_SETS = 48

# The facts, the signals whose timers run, and the checkpoint.
Key = tuple[int, int, int]


class Exit(NamedTuple):
    """Ways from some places of one state to as many places of another."""

    sources: Ints
    targets: Ints
    key: Key
    switches: tuple[int, ...]


@dataclass
class State:
    node: Node
    reached: Bools
    # The places from which the pawn can finish.
    good: Bools
    # The edges that stay in the state, as packed bits.
    inner: Bits
    finishing: list[Ints] = field(default_factory=list)
    exits: list[Exit] = field(default_factory=list)


class Trap(NamedTuple):
    """Places that cannot be finished from, and that the pawn enters from one that can, perhaps by some switches."""

    state: State
    places: Bools
    switches: tuple[int, ...] = ()


def _key_of(node: Node) -> Key:
    return node.facts, node.running, node.checkpoint


class DeadStates:
    """Explores every state forwards, and then works backwards from the finishes.

    With `may_die`, the pawn can leave a place by losing a life, and go on from its checkpoint.
    """

    def __init__(self, graph: NavGraph, may_die: bool) -> None:
        self.graph, self._may_die = graph, may_die
        self.facts = Facts(graph, with_checkpoints=may_die)
        self.space = StateSpace(graph, self.facts, PACES[-1], is_exact=True)
        self._loose = StateSpace(graph, self.facts, PACES[-1])
        self.states: dict[Key, State] = {}
        self._key_sets: set[int] = set()
        self._explore()
        self._work_backwards()

    def _explore(self) -> None:
        stack, nothing = [START_NODE], np.zeros(self.graph.death_node + 1, bool)
        while stack:
            if (node := self.space.unseen(stack.pop())) is None:
                continue
            self.space.note(expansion := self.space.expand(node))
            if _key_of(node) not in self.states:
                inner = np.packbits(np.isfinite(self.space.costs(node, expansion.options)))
                self.states[_key_of(node)] = State(node, nothing.copy(), nothing.copy(), inner)
                self._key_sets.add(node.facts & self.facts.monotone & ~self.facts.coin_mask)
            state = self.states[_key_of(node)]
            state.reached[:-1] |= expansion.paths.reached[:-1]
            for child, sources, targets in self._children(expansion, state):
                state.exits.append(
                    Exit(sources, targets, _key_of(child), child.effect.switches if child.effect else ())
                )
                stack.append(child)

    def _children(self, expansion: Expansion, state: State) -> Iterator[tuple[Node, Ints, Ints]]:
        graph, space, node = self.graph, self.space, expansion.node
        round_trips: list[tuple[Bools, int]] = []
        for _, effect, scripts in space.events(expansion):
            edges, costs = space.entries(expansion.totals, scripts)
            if effect.finishes:
                state.finishing.append(graph.source[edges])
            elif len((child := space.after(node, effect, edges, costs)).places):
                edges = edges[graph.target[edges] != graph.death_node]
                yield self._with_round_trip_pickups(node, child, round_trips), graph.source[edges], graph.target[edges]
        for child in space.lapses(expansion):
            yield child, child.places, child.places
        for child, places in space.deaths(expansion) if self._may_die else ():
            yield child, places, child.places.repeat(len(places))

    def _with_round_trip_pickups(self, parent: Node, child: Node, round_trips: list[tuple[Bools, int]]) -> Node:
        """Gives a child that has picked something up all else that lies on a round trip from it.

        That keeps the number of states from doubling with each pickup. `round_trips` is a cache of places and facts.
        """
        facts, graph = self.facts, self.graph
        lumped = facts.monotone if len(self._key_sets) > _MAX_KEY_SETS else facts.coin_mask & facts.monotone
        gained = child.facts ^ parent.facts
        if not gained or gained & ~lumped or child.deadlines:
            return child
        round_trip = next((each for each in round_trips if each[0][child.places[0]]), None)
        if round_trip is None:
            options = self._loose.options(parent)
            events = [(effect, scripts) for effect, scripts in options.events.items() if not effect.finishes]
            events = [(effect, scripts) for effect, scripts in events if not (effect.facts ^ parent.facts) & ~lumped]
            passed = {number for _, scripts in events for number in scripts}
            costs = self._loose.costs(
                parent, options._replace(closed=[each for each in options.closed if each not in passed])
            )
            there, back = (graph.dijkstra(child.places[:1], costs, backwards=way).reached for way in (False, True))
            inside, found = there & back, 0
            for effect, scripts in events:
                edges = np.concatenate([facts.edges[number] for number in scripts])
                found |= effect.facts * bool((inside[graph.source[edges]] & inside[graph.target[edges]]).any())
            round_trips.append(round_trip := (inside, found))
        return replace(child, facts=child.facts | round_trip[1]) if round_trip[0][child.places].all() else child

    def costs_in(self, state: State) -> Floats:
        """Returns 0 for the edges that stay in a state, and infinity for the others."""
        inner = np.unpackbits(state.inner, count=len(self.graph.edges)).view(bool)
        return np.where(inner & state.reached[self.graph.source], 0.0, np.inf)

    def usable_in(self, state: State) -> Bools:
        """Marks the edges that a state's keys and signals allow, wherever they are."""
        usable = np.ones(len(self.graph.edges), bool)
        for number in self.space.options(state.node).impossible:
            usable[self.facts.edges[number]] = False
        return usable

    def _work_backwards(self) -> None:
        before: defaultdict[Key, dict[Key, None]] = defaultdict(dict)
        for key, state in self.states.items():
            for each in state.exits:
                before[each.key][key] = None
        pending = dict.fromkeys(self.states)
        while pending:
            key, _ = pending.popitem()
            state = self.states[key]
            seeds = [each.sources[self.states[each.key].good[each.targets]] for each in state.exits]
            places = np.concatenate([np.zeros(0, np.int64), *seeds, *state.finishing])
            self.space.spend(len(seeds) * 10)
            if not state.good[places].all():
                state.good = self.graph.dijkstra(places, self.costs_in(state), backwards=True).reached
                pending = before[key] | pending

    def traps(self) -> Iterator[Trap]:
        graph = self.graph
        entries: defaultdict[tuple[Key, tuple[int, ...]], list[Ints]] = defaultdict(list)
        for key, state in self.states.items():
            for each in state.exits:
                is_entry = state.good[each.sources] & ~self.states[each.key].good[each.targets]
                entries[each.key, each.switches].append(each.targets[is_entry])
            if (state.reached & ~state.good).any():
                leaves = np.isfinite(self.costs_in(state)) & state.good[graph.source] & ~state.good[graph.target]
                entries[key, ()].append(graph.target[leaves & (graph.target != graph.death_node)])
        for (key, switches), parts in entries.items():
            state, places = self.states[key], np.concatenate(parts).astype(np.int64)
            if len(places):
                inside = graph.dijkstra(places, self.costs_in(state)).reached & state.reached
                yield Trap(state, inside, switches)
