"""Chooses the order in which to fetch keys, and the edges from each to the next."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from leveleditor.analysis.ways import NO_KEYS, START, Keys, Ways
from leveleditor.geometry.arrays import Bools, Floats, Ints

# Once there is a plan, so many more legs are tried in search of a shorter one.
_SECOND_THOUGHTS = 24


@dataclass(frozen=True)
class Leg:
    """The way to a key or, with none, to the finish. The last edge touches it."""

    edges: list[int]
    held: Keys
    key: str | None


@dataclass(frozen=True)
class _Stop:
    place: int
    keys: Keys
    cost: float
    legs: tuple[Leg, ...]


class Planner:
    """Goes depth first, nearest key first. A key more never hurts, unless it opens a door that is stood on.

    So a stop is no use if it was reached with as many keys from one that has led nowhere, and a level that can be
    walked both ways takes one flood a key, not one for each set of keys. Doors that need just the keys
    in `shut` never open.
    """

    def __init__(self, ways: Ways, *, shut: Keys | None = None, jump_toll: float = 0.0) -> None:
        self._ways, self._shut, self._jump_toll = ways, shut, jump_toll
        self._fickle = NO_KEYS.union(*ways.trapdoors)
        self._searched: list[tuple[Keys, Bools]] = []
        self._best: _Stop | None = None
        # All that any stop has reached, and the keys that were held.
        self.reached = np.zeros(ways.nowhere + 1, bool)
        self.usable = np.zeros(len(ways.edges), bool)
        self.keys_found = NO_KEYS

    def plan(self) -> tuple[Leg, ...] | None:
        """A short way to the finish, if there is any."""
        self._search(to_finish=True)
        return self._best.legs if self._best else None

    def roam(self) -> "Planner":
        """Goes everywhere, as if no finish ended the run."""
        self._search(to_finish=False)
        return self

    def _search(self, to_finish: bool) -> None:
        stack, patience = [iter([_Stop(START, NO_KEYS, 0.0, ())])], _SECOND_THOUGHTS
        while stack and patience:
            stop = next(stack[-1], None)
            if stop is None:
                stack.pop()
            elif stop.cost < self._best.cost if self._best else not self._is_covered(stop):
                patience -= self._best is not None
                stack.append(self._onward(stop, to_finish))

    def _is_covered(self, stop: _Stop) -> bool:
        return any(
            reached[stop.place] and stop.keys <= keys and not (keys - stop.keys) & self._fickle
            for keys, reached in self._searched
        )

    def _onward(self, stop: _Stop, to_finish: bool) -> Iterator[_Stop]:
        ways = self._ways
        costs = ways.costs(stop.keys) + self._jump_toll * ways.jumps
        if self._shut is not None:
            costs[ways.locks[self._shut]] = np.inf
        finishing = ways.finishing(stop.keys) if to_finish else np.zeros(0, np.int64)
        wanted = {name: edges for name, edges in ways.keys.items() if name not in stop.keys}
        onward = costs.copy()
        # A key that takes a floor away cannot be passed without being taken.
        for edges in (finishing, *(edges for name, edges in wanted.items() if name in self._fickle)):
            onward[edges] = np.inf
        flood = ways.flood(stop.place, onward)
        total = stop.cost + flood.cost[ways.source] + costs
        self._searched.append((stop.keys, flood.reached))
        self.reached |= flood.reached
        self.usable |= np.isfinite(total)
        self.keys_found |= stop.keys

        def stop_after(edge: int, key: str | None) -> _Stop:
            leg = Leg([*ways.path(flood, ways.source[edge]), edge], stop.keys, key)
            return _Stop(
                int(ways.target[edge]),
                stop.keys | {key} if key is not None else stop.keys,
                total[edge],
                (*stop.legs, leg),
            )

        for edge in _cheapest_first(finishing, total)[:1].tolist():
            if total[edge] < (self._best.cost if self._best else math.inf):
                self._best = stop_after(edge, None)
        total[ways.target == ways.nowhere] = np.inf
        choices = {name: found for name, edges in wanted.items() if len(found := _cheapest_first(edges, total))}
        names = sorted(choices, key=lambda name: total[choices[name][0]])
        for name in names:
            if not self._is_dead_end(int(choices[name][0]), stop.keys | {name}):
                yield stop_after(int(choices[name][0]), name)
        # The same key may be had from another side, from which other ways lead on.
        for name in names:
            for edge in choices[name][1:].tolist():
                if self._best is None and not self._is_dead_end(edge, stop.keys | {name}):
                    yield stop_after(edge, name)

    def _is_dead_end(self, edge: int, keys: Keys) -> bool:
        return self._best is None and self._is_covered(_Stop(int(self._ways.target[edge]), keys, 0.0, ()))


def _cheapest_first(edges: Ints, total: Floats) -> Ints:
    edges = edges[np.isfinite(total[edges])]
    return edges[np.argsort(total[edges], kind="stable")]
