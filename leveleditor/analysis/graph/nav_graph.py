"""The nav graph: a survey's places and edges, with the keys that each edge needs or gives."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from leveleditor.analysis.graph.budget import Budget
from leveleditor.analysis.graph.survey import Survey
from leveleditor.core.facade import PathFinder
from leveleditor.core.records import HAZARD, NONE, Records
from leveleditor.core.survey_records import NO_JUMP
from leveleditor.geometry.arrays import Bools, Floats, Ints
from leveleditor.model.shapes import LevelObject

Keys = frozenset[str]
NO_KEYS: Keys = frozenset()
START = 0
# In metres, added to an edge's length. A player prefers to walk straight, and away from walls, drops and hazards.
_JUMP_PENALTY = 1.5
_INDIRECT_PENALTY = 0.3
_DANGER_PENALTY = 0.25
_WALL_PENALTY = 0.01
# In metres. It is more than any detour, so an edge with this cost is a last resort.
HUGE_COST = 1e6
# Relaxing this many edges takes about as long as a tick, and a search has an overhead in ticks too.
_EDGES_PER_TICK = 25
_SEARCH_TICKS = 100


@dataclass(frozen=True)
class ShortestPaths:
    """The least cost of each place from the nearest source, and the edge that it is reached by."""

    cost: Floats
    parent_edge: Records

    @cached_property
    def reached(self) -> Bools:
        return np.isfinite(self.cost)


@dataclass
class Reachable:
    """The places, the edges and the keys that the pawn can get to, over every order of taking keys."""

    reached: Bools
    usable: Bools
    keys_found: Keys


class NavGraph:
    """A node is a place, and an edge is a move that the survey played. A fatal edge leads to an extra node,
    `death_node`.

    `locks`, `finishes` and `trapdoors` map a set of keys to the edges that depend on it, and `keys` maps a key to the
    edges that pick it up. The driver marks as `banned` the edges that it fails to play. A graph of a survey that has
    grown takes over what was learnt in the `earlier` one.
    """

    def __init__(self, survey: Survey, budget: Budget, earlier: "NavGraph | None" = None) -> None:
        self.survey, self.budget, self.level = survey, budget, survey.compiled.level
        self.places, self.edges = survey["places"], survey["edges"]
        self.feet = np.ascontiguousarray(self.places["feet"])
        self.death_node = len(self.places)
        self.source = np.ascontiguousarray(self.edges["source"])
        self.target = np.where(self.edges["target"] == NONE, self.death_node, self.edges["target"]).astype(np.int32)
        self.is_straight = self.edges["move"] == NONE
        self.jumps = np.append(survey["moves"]["jump_at"] != NO_JUMP, False)[self.edges["move"]]
        self.banned = np.zeros(len(self.edges), bool)
        self.actors = survey.compiled.actors.objects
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
        self._dropped: list[tuple[str | None, Ints]] = []
        if earlier:
            self.banned[: len(earlier.banned)] = earlier.banned
            for key, edges in earlier._dropped:
                self.drop_goal_edges(key, edges)

    def drop_goal_edges(self, key: str | None, edges: Ints) -> None:
        """Forgets that these edges take a moving key (or a finish, for None), because it is never there in time."""
        self._dropped.append((key, edges))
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
        """The edges that end on top of a door. They are gone once its keys are held."""
        boxes, floors = self.survey.world.boxes, self.places["floor"]
        under = np.append(np.append(boxes["actor"], NONE)[floors], NONE)[self.target]
        doors = np.unique(under[under != NONE]).tolist()
        return _by_keys((self.actors[actor], np.flatnonzero(under == actor)) for actor in doors)

    @cached_property
    def movers(self) -> Ints:
        return np.flatnonzero(self.survey.compiled.actors.table["cycle"] > 0)

    @cached_property
    def is_swept(self) -> Bools:
        """The edges that a moving hazard crosses at some time."""
        swept = np.zeros(len(self.edges), bool)
        for actor in self.movers[self.survey.compiled.actors.table["role"][self.movers] == HAZARD].tolist():
            swept[self.touching(actor)] = True
        return swept

    @cached_property
    def is_exposed(self) -> Bools:
        """The places where the pawn cannot wait safely, because every edge from them is swept."""
        return np.bincount(self.source[~self.is_swept], minlength=self.death_node + 1) == 0

    @cached_property
    def _base_costs(self) -> Floats:
        by_wall = np.append(self.places["blocked"] != 0, False)[self.target]
        in_danger = np.append(self.places["drops"] != 0, False)[self.target] | self.is_swept
        penalties = _JUMP_PENALTY * self.jumps + _INDIRECT_PENALTY * ~self.is_straight + _DANGER_PENALTY * in_danger
        return self.edges["length"] + penalties + _WALL_PENALTY * by_wall

    def costs(self, keys: Keys) -> Floats:
        """Returns the cost of each edge, which is infinite if these keys do not allow it."""
        costs = np.where(self.banned, np.inf, self._base_costs)
        for needed, edges in self.locks.items():
            if not needed <= keys:
                costs[edges] = np.inf
        for needed, edges in self.trapdoors.items():
            if needed <= keys:
                costs[edges] = np.inf
        return costs

    def lengths(self, is_open: Bools) -> Floats:
        """Returns costs with no penalties: the length of each open edge, and infinity for the rest."""
        return np.where(is_open, self.edges["length"].astype(float), np.inf)

    def finishing(self, keys: Keys) -> Ints:
        """Returns the edges that end the run when these keys are held."""
        return _concatenated(edges for needed, edges in self.finishes.items() if needed <= keys)

    @cached_property
    def _forwards(self) -> PathFinder:
        return PathFinder(self.death_node + 1, self.source, self.target)

    @cached_property
    def _backwards(self) -> PathFinder:
        return PathFinder(self.death_node + 1, self.target, self.source)

    def dijkstra(self, sources: Ints | Bools | int, costs: Floats, *, backwards: bool = False) -> ShortestPaths:
        found = ShortestPaths(*(self._backwards if backwards else self._forwards).search(sources, costs))
        self.budget.spend(len(costs) // _EDGES_PER_TICK + _SEARCH_TICKS, "Planning a route")
        return found

    def leaving(self, place: int) -> Records:
        return self._forwards.edges_from(place)

    def around(self, start: int, radius: float, is_open: Bools) -> set[int]:
        """Returns the places within about that distance by open edges.

        For a few metres it is faster than `dijkstra`.
        """
        costs, frontier = {start: 0.0}, [start]
        for place in frontier:
            edges = self.leaving(place)
            edges = edges[is_open[edges]]
            for target, length in zip(self.target[edges].tolist(), self.edges["length"][edges].tolist(), strict=True):
                if target not in costs and costs[place] + length < radius:
                    costs[target] = costs[place] + length
                    frontier.append(target)
        return set(costs)

    def path(self, paths: ShortestPaths, place: int) -> list[int]:
        """Returns the edges of the shortest path to a place."""
        edges = []
        while (edge := int(paths.parent_edge[place])) != NONE:
            edges.append(edge)
            place = self.source[edge]
        return edges[::-1]


def _by_keys(edges_of: Iterable[tuple[LevelObject, Ints]]) -> dict[Keys, Ints]:
    found: dict[Keys, list[Ints]] = {}
    for item, edges in edges_of:
        found.setdefault(frozenset(item.key_names), []).append(edges)
    return {keys: _concatenated(parts) for keys, parts in found.items()}


def _concatenated(parts: Iterable[Ints]) -> Ints:
    return np.concatenate([np.zeros(0, np.int64), *parts])
