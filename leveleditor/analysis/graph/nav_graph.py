"""The nav graph: a survey's places and edges, with what each edge needs and what it touches."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from leveleditor.analysis.graph.budget import Budget
from leveleditor.analysis.graph.static_world import Condition, Lock
from leveleditor.analysis.graph.survey import Survey
from leveleditor.core.facade import PathFinder
from leveleditor.core.records import HAZARD, NONE, READ, Records
from leveleditor.core.survey_records import NO_JUMP
from leveleditor.geometry.arrays import Bools, Floats, Ints
from leveleditor.model.shapes import LevelObject

Keys = frozenset[str]
NO_KEYS: Keys = frozenset()
START = 0
_NO_EDGES = np.zeros(0, np.int64)
# In metres, added to an edge's length. A player prefers to walk straight, and away from walls, drops and hazards.
_JUMP_PENALTY = 1.5
_INDIRECT_PENALTY = 0.3
_DANGER_PENALTY = 0.25
_WALL_PENALTY = 0.01
# Getting on or off a mover takes a wait. A jump counts twice, since it has a shorter time in which it works.
_BOARDING_PENALTY = 5.0
# Going from one mover to another may take a wait of many laps.
_TRANSFER_PENALTY = 25.0
# Nobody rides with their heels over the edge.
_RIM_PENALTY = 3.0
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
    """What the pawn can get to, over every order of taking things and pressing switches."""

    reached: Bools
    usable: Bools
    # Each place opens at a stage. That follows a touch of an actor (or None), with a number of coins taken by then.
    stage: Ints
    stage_openers: list[tuple[int | None, int]] = field(default_factory=list)
    keys_found: Keys = NO_KEYS
    signals_found: frozenset[str] = frozenset()
    most_coins: int = 0


class NavGraph:
    """A node is a place, and an edge is a move that the survey played. A fatal edge leads to an extra node,
    `death_node`.

    An edge may need terms to hold: n or ~n for a bit n of the survey's `variables`. `locks` and `finishes` map a set of
    keys to the edges that touch what needs them, and `keys` maps a key to the edges that pick it up. The driver marks
    as `banned` the edges that it fails to play. A graph of a survey that has grown takes over what was learnt in the
    `earlier` one. `needs` are more terms, each with the edges that are to need it.
    """

    def __init__(
        self, survey: Survey, budget: Budget, earlier: "NavGraph | None" = None, needs: Iterable[tuple[int, Ints]] = ()
    ) -> None:
        self.survey, self.budget, self.level = survey, budget, survey.compiled.level
        self.places, self.edges = survey["places"], survey["edges"]
        self.feet = np.ascontiguousarray(self.places["feet"])
        self.death_node = len(self.places)
        self.frame = np.append(np.maximum(self.places["owner"], NONE), NONE)
        self.source = np.ascontiguousarray(self.edges["source"])
        self.target = np.where(self.edges["target"] == NONE, self.death_node, self.edges["target"]).astype(np.int32)
        self.is_straight = self.edges["move"] == NONE
        self.jumps = np.append(survey["moves"]["jump_at"] != NO_JUMP, False)[self.edges["move"]]
        # These were played with the moving solids there, at one moment.
        self.is_timed = np.append(survey["moves"]["moment"] != NONE, False)[self.edges["move"]]
        self.banned = np.zeros(len(self.edges), bool)
        self.can_die = np.append(self.places["can_die"], False)
        self.actors, self.variables = survey.compiled.actors.objects, survey.static.variables
        self.touches = touches = _with_needs(survey["touches"], needs)
        self._touching = _edges_by_subject(touches[touches["kind"] != READ])
        self._needing = _edges_by_subject(touches[touches["kind"] == READ])
        # For each moving actor, the edges that cross its way but never meet it.
        self.missed: dict[int, Ints] = {}
        if earlier:
            self.banned[: len(earlier.banned)], self.missed = earlier.banned, earlier.missed
        self.locks = _by_keys((item, self.touching(actor)) for actor, item in self.with_role("door"))
        self._find_goals()

    def _find_goals(self) -> None:
        self.finishes, keys = (
            _by_keys(
                (item, np.setdiff1d(self.touching(row), self.missed.get(row, ()))) for row, item in self.with_role(role)
            )
            for role in ("finish", "key")
        )
        # Only keys that something needs are worth fetching.
        self.all_keys: Keys = NO_KEYS.union(*self.locks, *self.finishes)
        self.keys = {name: edges for (name,), edges in sorted(keys.items(), key=str) if name in self.all_keys}

    def forget_touches(self, actors: Iterable[int], edges: Ints) -> None:
        """Notes that these edges do not get to these moving actors, which are never there in time."""
        for actor in actors:
            self.missed[actor] = np.union1d(self.missed.get(actor, edges), edges)
        self._find_goals()

    def copy(self) -> "NavGraph":
        """Returns a graph in which a driver may ban edges with no effect on this one."""
        other = copy(self)
        other.banned, other.missed, other.can_die = self.banned.copy(), dict(self.missed), self.can_die.copy()
        return other

    def needing(self, term: int) -> Ints:
        return self._needing.get(term, _NO_EDGES)

    def events_of(self, edge: int) -> tuple[list[int], list[int]]:
        """Returns the terms that an edge needs, and the actors that it touches."""
        own = self.touches[slice(*np.searchsorted(self.touches["edge"], [edge, edge + 1]))]
        return own["subject"][own["kind"] == READ].tolist(), own["subject"][own["kind"] != READ].tolist()

    def ends_in_air(self, edge: int) -> bool:
        return bool(self.target[edge] != self.death_node and not self.places["on_ground"][self.target[edge]])

    def crossing(self, mover: int) -> Ints:
        """Returns the edges that a moving actor crosses at some time."""
        return self.touching(self.survey.static.sensor_of[mover])

    def touching(self, actor: int) -> Ints:
        return self._touching.get(actor, _NO_EDGES)

    def actors_under(self, places: Records) -> Ints:
        """Returns the actor that each place stands on, or NONE. A place's frame stands for all that move alike."""
        return np.append(self.survey.world.boxes["actor"], NONE)[places["floor"]]

    def with_role(self, *roles: str) -> list[tuple[int, LevelObject]]:
        return [(row, item) for row, item in enumerate(self.actors) if item.role in roles]

    @cached_property
    def floor_bits(self) -> set[int]:
        """The variables of the doors and the conditional solids that the pawn can stand on."""
        world, under = self.survey.world, self.actors_under(self.places)
        actors = world.actors[np.unique(under[under != NONE])]
        return {
            max(term, ~term) for each in actors for term in world.terms[each["first_when"] : each["end_key"]].tolist()
        }

    @cached_property
    def is_conditional(self) -> Bools:
        """The edges that depend on signals."""
        found = np.zeros(len(self.edges), bool)
        for variable, bit in self.variables.items():
            if isinstance(variable, Condition):
                found[self.needing(bit)] = found[self.needing(~bit)] = True
        return found

    @cached_property
    def movers(self) -> Ints:
        return np.flatnonzero(self.survey.compiled.actors.table["cycle"] > 0)

    @cached_property
    def is_swept(self) -> Bools:
        """The edges that may work only at some times, because of a moving hazard, solid or mechanism."""
        swept, table = self.is_timed.copy(), self.survey.compiled.actors.table[self.movers]
        for actor in self.movers[(table["role"] == HAZARD) | (table["frame"] != NONE)].tolist():
            swept[self.crossing(actor)] = True
        return swept

    @cached_property
    def is_deadly(self) -> Bools:
        """The edges on which the pawn can lose a life: the fatal ones, and those that a moving hazard crosses."""
        deadly = self.target == self.death_node
        for actor in self.movers[self.survey.compiled.actors.table["role"][self.movers] == HAZARD].tolist():
            deadly[self.crossing(actor)] = True
        return deadly

    @cached_property
    def is_exposed(self) -> Bools:
        """The places where the pawn cannot wait safely, because every edge from them is swept."""
        return np.bincount(self.source[~self.is_swept], minlength=self.death_node + 1) == 0

    @cached_property
    def is_unsafe(self) -> Bools:
        """The exposed places that a moving hazard comes to."""
        crossed = self.is_deadly & (self.target != self.death_node)
        return self.is_exposed & (np.bincount(self.source[crossed], minlength=self.death_node + 1) > 0)

    @cached_property
    def base_costs(self) -> Floats:
        by_wall = np.append(self.places["blocked"] != 0, False)[self.target]
        in_danger = np.append(self.places["drops"] != 0, False)[self.target] | self.is_swept
        penalties = _JUMP_PENALTY * self.jumps + _INDIRECT_PENALTY * ~self.is_straight + _DANGER_PENALTY * in_danger
        if self.is_timed.any():
            is_on_rim = np.append(self.places["ground_normal"][:, 1] < 1 - 1e-6, False) & (self.frame != NONE)
            changes = self.frame[self.source] != self.frame[self.target]
            is_transfer = changes & (self.frame[self.source] != NONE) & (self.frame[self.target] != NONE)
            penalties += _BOARDING_PENALTY * changes * (1 + self.jumps) + _RIM_PENALTY * is_on_rim[self.target]
            penalties += _TRANSFER_PENALTY * is_transfer
        return self.edges["length"] + penalties + _WALL_PENALTY * by_wall

    def costs(self, keys: Keys) -> Floats:
        """Returns the cost of each edge, which is infinite if these keys do not allow it. Coins and signals all do."""
        costs = np.where(self.banned, np.inf, self.base_costs)
        for variable, bit in self.variables.items():
            if isinstance(variable, Lock) and not variable.keys <= keys:
                costs[self.needing(bit)] = np.inf
            elif isinstance(variable, Lock) and bit in self.floor_bits and not variable.coins:
                costs[self.needing(~bit)] = np.inf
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

    def dijkstra(
        self,
        sources: Ints | Bools | int,
        costs: Floats,
        *,
        backwards: bool = False,
        initial: Floats | float = 0.0,
        limit: float = np.inf,
    ) -> ShortestPaths:
        """The sources begin at their `initial` costs. No edge is begun at a cost above the limit."""
        found = ShortestPaths(
            *(self._backwards if backwards else self._forwards).search(sources, costs, initial, limit)
        )
        self.budget.spend(len(costs) // _EDGES_PER_TICK + _SEARCH_TICKS, "Planning a route")
        return found

    def standing(self, reached: Bools) -> Records:
        """Returns the reached places. One on a moving solid is listed where it is at each of that one's stops."""
        motions, places = self.survey.compiled.actors.motions, self.places[reached[:-1]]
        parts = [places[places["owner"] <= NONE]]
        for frame in np.unique(places["owner"][places["owner"] > NONE]).tolist():
            for offset in np.unique(motions.offsets[motions.first_stop[frame] : motions.end_stop[frame]], axis=0):
                parts.append(places[places["owner"] == frame])
                parts[-1]["feet"] += offset
                parts[-1]["ground_height"] += offset[1]
        return np.concatenate(parts, dtype=places.dtype)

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


def _with_needs(touches: Records, needs: Iterable[tuple[int, Ints]]) -> Records:
    for term, edges in needs:
        rows = np.zeros(len(edges), touches.dtype)
        rows["edge"], rows["kind"], rows["subject"] = edges, READ, term
        touches = np.insert(touches, np.searchsorted(touches["edge"], edges), rows)
    return touches


def _edges_by_subject(touches: Records) -> dict[int, Ints]:
    order = np.argsort(touches["subject"], kind="stable")
    subjects, firsts = np.unique(touches["subject"][order], return_index=True)
    return dict(zip(subjects.tolist(), np.split(touches["edge"][order].astype(np.int64), firsts[1:]), strict=False))


def _by_keys(edges_of: Iterable[tuple[LevelObject, Ints]]) -> dict[Keys, Ints]:
    found: dict[Keys, list[Ints]] = {}
    for item, edges in edges_of:
        found.setdefault(frozenset(item.key_names), []).append(edges)
    return {keys: _concatenated(parts) for keys, parts in found.items()}


def _concatenated(parts: Iterable[Ints]) -> Ints:
    return np.concatenate([_NO_EDGES, *parts])
