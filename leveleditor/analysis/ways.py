"""A survey as a graph: which edges the keys held allow, and where they lead."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from leveleditor.analysis.budget import Budget
from leveleditor.analysis.survey import Survey
from leveleditor.core.facade import PathFinder
from leveleditor.core.records import HAZARD, NONE, Records
from leveleditor.core.survey_records import NO_JUMP
from leveleditor.geometry.arrays import Bools, Floats, Ints
from leveleditor.model.shapes import LevelObject

Keys = frozenset[str]
NO_KEYS: Keys = frozenset()
START = 0
# In metres, added to an edge's length: a player would rather walk, and keep clear of walls, brinks and what moves.
_JUMP_TOLL = 1.5
_ODD_MOVE_TOLL = 0.3
_DANGER_TOLL = 0.25
_WALL_TOLL = 0.01
# More than any way round.
LAST_RESORT = 1e6
# Following this many edges costs about as much as a tick.
_EDGES_A_TICK = 25


@dataclass(frozen=True)
class Flood:
    """The least cost of each place from the nearest source, and the edge that it is reached by."""

    cost: Floats
    by: Records

    @cached_property
    def reached(self) -> Bools:
        return np.isfinite(self.cost)


class Ways:
    """Edges that end in death lead to one more place, `nowhere`."""

    def __init__(self, survey: Survey, budget: Budget, earlier: "Ways | None" = None) -> None:
        self.survey, self.budget = survey, budget
        self.places, self.edges = survey["places"], survey["edges"]
        self.feet = np.ascontiguousarray(self.places["feet"])
        self.nowhere = len(self.places)
        self.source = np.ascontiguousarray(self.edges["source"])
        self.target = np.where(self.edges["target"] == NONE, self.nowhere, self.edges["target"]).astype(np.int32)
        self.is_plain = self.edges["move"] == NONE
        self.jumps = np.append(survey["moves"]["jump_at"] != NO_JUMP, False)[self.edges["move"]]
        self.banned = np.zeros(len(self.edges), bool)
        self.actors = survey.stage.actors.objects
        touches = survey["touches"]
        touches = touches[np.argsort(touches["actor"], kind="stable")]
        self._touching = touches["edge"].astype(np.int64)
        self._firsts = np.searchsorted(touches["actor"], np.arange(len(self.actors) + 1))
        self.locks, self.finishes, keys = (
            _by_keys((item, self.touching(actor)) for actor, item in self.with_role(role))
            for role in ("door", "finish", "key")
        )
        # Only keys that something needs are worth fetching.
        self.all_keys: Keys = NO_KEYS.union(*self.locks, *self.finishes, *self.trapdoors)
        self.keys = {name: edges for (name,), edges in sorted(keys.items(), key=str) if name in self.all_keys}
        self._given_up: list[tuple[str | None, Ints]] = []
        if earlier:
            self.banned[: len(earlier.banned)] = earlier.banned
            for key, edges in earlier._given_up:
                self.give_up(key, edges)

    def give_up(self, key: str | None, edges: Ints) -> None:
        """These edges cross the path of a moving key, or of a finish, but never when it is there."""
        self._given_up.append((key, edges))
        if key is None:
            self.finishes = {needed: np.setdiff1d(found, edges) for needed, found in self.finishes.items()}
        else:
            self.keys[key] = np.setdiff1d(self.keys[key], edges)

    def touching(self, actor: int) -> Ints:
        return self._touching[self._firsts[actor] : self._firsts[actor + 1]]

    def with_role(self, *roles: str) -> list[tuple[int, LevelObject]]:
        return [(row, item) for row, item in enumerate(self.actors) if item.role in roles]

    @cached_property
    def trapdoors(self) -> dict[Keys, Ints]:
        """The edges that end on top of a door, and so are gone once its keys are held."""
        boxes, floors = self.survey.world.boxes, self.places["floor"]
        under = np.append(np.append(boxes["actor"], NONE)[floors], NONE)[self.target]
        doors = np.unique(under[under != NONE]).tolist()
        return _by_keys((self.actors[actor], np.flatnonzero(under == actor)) for actor in doors)

    @cached_property
    def movers(self) -> Ints:
        return np.flatnonzero(self.survey.stage.actors.table["cycle"] > 0)

    @cached_property
    def is_swept(self) -> Bools:
        """The edges that a moving hazard crosses at some time."""
        swept = np.zeros(len(self.edges), bool)
        for actor in self.movers[self.survey.stage.actors.table["role"][self.movers] == HAZARD].tolist():
            swept[self.touching(actor)] = True
        return swept

    @cached_property
    def is_exposed(self) -> Bools:
        """The places where the pawn cannot wait for ever: every edge from them is swept."""
        return np.bincount(self.source[~self.is_swept], minlength=self.nowhere + 1) == 0

    @cached_property
    def _tolled(self) -> Floats:
        by_wall = np.append(self.places["blocked"] != 0, False)[self.target]
        in_danger = np.append(self.places["brinks"] != 0, False)[self.target] | self.is_swept
        tolls = _JUMP_TOLL * self.jumps + _ODD_MOVE_TOLL * ~self.is_plain + _DANGER_TOLL * in_danger
        return self.edges["length"] + tolls + _WALL_TOLL * by_wall

    def costs(self, keys: Keys) -> Floats:
        """Of each edge; infinite where these keys do not allow it."""
        costs = np.where(self.banned, np.inf, self._tolled)
        for needed, edges in self.locks.items():
            if not needed <= keys:
                costs[edges] = np.inf
        for needed, edges in self.trapdoors.items():
            if needed <= keys:
                costs[edges] = np.inf
        return costs

    def lengths(self, is_open: Bools) -> Floats:
        """Costs with no tolls: each open edge's length, and infinite for the rest."""
        return np.where(is_open, self.edges["length"].astype(float), np.inf)

    def finishing(self, keys: Keys) -> Ints:
        """The edges that end the run."""
        return _all_of(edges for needed, edges in self.finishes.items() if needed <= keys)

    @cached_property
    def _forwards(self) -> PathFinder:
        return PathFinder(self.nowhere + 1, self.source, self.target)

    @cached_property
    def _backwards(self) -> PathFinder:
        return PathFinder(self.nowhere + 1, self.target, self.source)

    def flood(self, sources: Ints | Bools | int, costs: Floats, *, backwards: bool = False) -> Flood:
        found = Flood(*(self._backwards if backwards else self._forwards).search(sources, costs))
        self.budget.spend(len(costs) // _EDGES_A_TICK + 100, "Planning a route")
        return found

    def leaving(self, place: int) -> Records:
        return self._forwards.edges_from(place)

    def around(self, start: int, radius: float, is_open: Bools) -> set[int]:
        """The places within about that far by open edges. For a few metres, this is quicker than a flood."""
        costs, frontier = {start: 0.0}, [start]
        for place in frontier:
            edges = self.leaving(place)
            edges = edges[is_open[edges]]
            for target, length in zip(self.target[edges].tolist(), self.edges["length"][edges].tolist(), strict=True):
                if target not in costs and costs[place] + length < radius:
                    costs[target] = costs[place] + length
                    frontier.append(target)
        return set(costs)

    def path(self, flood: Flood, place: int) -> list[int]:
        """The edges from a flood's source to a place."""
        edges = []
        while (edge := int(flood.by[place])) != NONE:
            edges.append(edge)
            place = self.source[edge]
        return edges[::-1]


def _by_keys(edges_of: Iterable[tuple[LevelObject, Ints]]) -> dict[Keys, Ints]:
    found: dict[Keys, list[Ints]] = {}
    for item, edges in edges_of:
        found.setdefault(frozenset(item.key_names), []).append(edges)
    return {keys: _all_of(parts) for keys, parts in found.items()}


def _all_of(parts: Iterable[Ints]) -> Ints:
    return np.concatenate([np.zeros(0, np.int64), *parts])
