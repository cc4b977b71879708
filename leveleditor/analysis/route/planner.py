"""Chooses the order in which to fetch keys, and the edges from each to the next."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from leveleditor.analysis.graph.nav_graph import NO_KEYS, START, Keys, NavGraph, Reachable
from leveleditor.geometry.arrays import Bools, Floats, Ints

# After the first plan is found, this many more nodes are expanded in search of a shorter one.
_EXTRA_EXPANSIONS = 24


@dataclass(frozen=True)
class Leg:
    """The path to a key, or to the finish if `key` is None. Its last edge touches that."""

    edges: list[int]
    held: Keys
    key: str | None


@dataclass(frozen=True)
class _Node:
    place: int
    keys: Keys
    cost: float
    legs: tuple[Leg, ...]


class Planner:
    """A depth-first search over (place, keys held) that takes the nearest key first.

    Holding another key never hurts, unless it opens a trapdoor. So a node is pruned if an earlier search with at least
    its keys reached its place. A level with no one-way drops then needs one search for each key, and not one for each
    set of keys. Doors that need exactly the keys in `shut` never open.
    """

    def __init__(self, graph: NavGraph, *, shut: Keys | None = None, jump_penalty: float = 0.0) -> None:
        self._graph, self._shut, self._jump_penalty = graph, shut, jump_penalty
        self._trapdoor_keys = NO_KEYS.union(*graph.trapdoors)
        self._searched: list[tuple[Keys, Bools]] = []
        self._best: _Node | None = None
        self._found = Reachable(np.zeros(graph.death_node + 1, bool), np.zeros(len(graph.edges), bool), NO_KEYS)

    def plan(self) -> tuple[Leg, ...] | None:
        """Returns a short route to the finish, if there is any."""
        self._search(to_finish=True)
        return self._best.legs if self._best else None

    def reachable(self) -> Reachable:
        """Searches the whole graph, as if no finish ended the run."""
        self._search(to_finish=False)
        return self._found

    def _search(self, to_finish: bool) -> None:
        stack, expansions_left = [iter([_Node(START, NO_KEYS, 0.0, ())])], _EXTRA_EXPANSIONS
        while stack and expansions_left:
            node = next(stack[-1], None)
            if node is None:
                stack.pop()
            elif self._best is None:
                if not self._is_dominated(node):
                    stack.append(self._expand(node, to_finish))
            elif node.cost < self._best.cost:
                expansions_left -= 1
                stack.append(self._expand(node, to_finish))

    def _is_dominated(self, node: _Node) -> bool:
        return any(
            reached[node.place] and node.keys <= keys and not (keys - node.keys) & self._trapdoor_keys
            for keys, reached in self._searched
        )

    def _expand(self, node: _Node, to_finish: bool) -> Iterator[_Node]:
        """Notes the best finish from a node, and yields a child for each key that can be taken, the nearest first."""
        graph = self._graph
        costs = graph.costs(node.keys) + self._jump_penalty * graph.jumps
        if self._shut is not None:
            costs[graph.locks[self._shut]] = np.inf
        finishing = graph.finishing(node.keys) if to_finish else np.zeros(0, np.int64)
        wanted = {name: edges for name, edges in graph.keys.items() if name not in node.keys}
        passing_costs = costs.copy()
        # A path cannot pass through a finish, nor through a trapdoor's key without taking it.
        for edges in (finishing, *(edges for name, edges in wanted.items() if name in self._trapdoor_keys)):
            passing_costs[edges] = np.inf
        paths = graph.dijkstra(node.place, passing_costs)
        total = node.cost + paths.cost[graph.source] + costs
        self._searched.append((node.keys, paths.reached))
        self._found.reached |= paths.reached
        self._found.usable |= np.isfinite(total)
        self._found.keys_found |= node.keys

        def node_after(edge: int, key: str | None) -> _Node:
            leg = Leg([*graph.path(paths, graph.source[edge]), edge], node.keys, key)
            keys = node.keys if key is None else node.keys | {key}
            return _Node(int(graph.target[edge]), keys, total[edge], (*node.legs, leg))

        for edge in _cheapest_first(finishing, total)[:1].tolist():
            if total[edge] < (self._best.cost if self._best else math.inf):
                self._best = node_after(edge, None)
        total[graph.target == graph.death_node] = np.inf
        choices = {name: found for name, edges in wanted.items() if len(found := _cheapest_first(edges, total))}
        names = sorted(choices, key=lambda name: total[choices[name][0]])
        for name in names:
            if not self._is_dead_end(int(choices[name][0]), node.keys | {name}):
                yield node_after(int(choices[name][0]), name)
        # Taking the same key from another side may lead somewhere new.
        for name in names:
            for edge in choices[name][1:].tolist():
                if self._best is None and not self._is_dead_end(edge, node.keys | {name}):
                    yield node_after(edge, name)

    def _is_dead_end(self, edge: int, keys: Keys) -> bool:
        return self._best is None and self._is_dominated(_Node(int(self._graph.target[edge]), keys, 0.0, ()))


def _cheapest_first(edges: Ints, total: Floats) -> Ints:
    edges = edges[np.isfinite(total[edges])]
    return edges[np.argsort(total[edges], kind="stable")]
