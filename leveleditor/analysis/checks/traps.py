"""Finds traps, which are places that the level cannot be finished from, and edges where the pawn can fall out."""

from collections.abc import Iterator

import numpy as np

from leveleditor.analysis.checks.problems import Problem, ids_of
from leveleditor.analysis.findings import key_words, named, place
from leveleditor.analysis.graph.nav_graph import NO_KEYS, START, Keys
from leveleditor.analysis.route.reach import Reach
from leveleditor.geometry.arrays import Bools, Floats, Ints, as_vec3, norm

# This many sets of keys are searched. Beyond that, a set is searched only to show that a place is not a trap.
_MAX_KEY_SETS = 48


def falls(reach: Reach) -> Iterator[Problem]:
    graph = reach.graph
    drops = reach.reached & np.append(graph.places["falls"] & graph.places["on_ground"], False)
    reported = set()
    for cluster in reach.clusters(reach.unless_silenced(drops, "fall-out")):
        floors, easiest = reach.floors_under(cluster), cluster[reach.by_fewest_jumps.cost[cluster].argmin()]
        takeoff = reach.jumped_from(graph.path(reach.by_fewest_jumps, easiest))
        if takeoff is None:
            middle = _middle(graph.feet[cluster])
            message = f"The pawn can fall out of the world at {place(middle)}."
            yield Problem("fall-out", message, ids_of(floors), as_vec3(middle))
        elif takeoff.id not in reported:
            # The way up is what needs fixing, however many edges it leads to.
            reported.add(takeoff.id)
            point = graph.feet[easiest].round(3)
            message = f"The pawn can jump from {named(takeoff)}, and fall out of the world at {place(point)}."
            yield Problem("fall-out", message, ids_of([takeoff, *floors]), as_vec3(point))


def traps(reach: Reach) -> Iterator[Problem]:
    graph, has_finish = reach.graph, bool(reach.graph.finishes)
    if not reach.is_complete or (has_finish and reach.solution.verdict != "solved"):
        return
    search = _TrapSearch(reach)
    if has_finish:
        search.can_finish(np.array([START]), NO_KEYS)
    else:
        search.find_one_way_areas()
    for cluster in reach.clusters(reach.unless_silenced(search.trapped, "trap")):
        middle = _middle(graph.feet[cluster])
        if not has_finish and 2 * len(cluster) > reach.reached.sum():
            continue  # This is the level itself, and only the start is outside it.
        if not has_finish:
            message = f"The pawn can get to {place(middle)}, but never leave."
        elif not search.with_every_key[cluster].all():
            message = f"The pawn can get to {place(middle)}, but never finish from there."
        else:
            lacking = sorted(graph.all_keys - next(keys for keys, lost in search.by_keys if lost[cluster].any()))
            wanted = key_words(lacking) if len(lacking) == 1 else "all the keys that it needs"
            message = f"The pawn can get to {place(middle)} without {wanted}, and then never finish."
        yield Problem("trap", message, ids_of(reach.floors_under(cluster)), as_vec3(middle))


class _TrapSearch:
    """Follows each set of keys that the pawn can come to hold, and notes where it is stuck with them."""

    def __init__(self, reach: Reach) -> None:
        self._reach = reach
        self._graph = graph = reach.graph
        self._known: dict[Keys, tuple[Bools, Bools]] = {}
        self._sets_left = _MAX_KEY_SETS
        # With a life to spare, the pawn can leave by losing it, and begin again with its keys.
        can_die = np.append(graph.places["falls"] | graph.places["harms"], False)
        can_die[graph.source[graph.is_swept]] = True
        self._escapes = np.flatnonzero(can_die & (reach.level.rules.lives > 1))
        self._escapes = np.append(np.setdiff1d(self._escapes, self._past_trapped_checkpoints()), graph.death_node)
        self.trapped = np.zeros(graph.death_node + 1, bool)
        self.by_keys: list[tuple[Keys, Bools]] = []
        self.with_every_key = self._leading_to(self._finishing_from(graph.all_keys), graph.costs(graph.all_keys))

    def _past_trapped_checkpoints(self) -> Ints:
        """Returns the places where dying is no escape, because it leads back to a checkpoint in a trap."""
        graph, costs = self._graph, self._graph.costs(self._graph.all_keys)
        goals = self._finishing_from(graph.all_keys) if graph.finishes else START
        is_free = graph.dijkstra(goals, costs, backwards=True).reached
        spots = (
            np.setdiff1d(graph.target[graph.touching(row)], [graph.death_node])
            for row, _ in graph.with_role("checkpoint")
        )
        trapped = [place for places in spots if not is_free[places].any() for place in places.tolist()]
        return np.flatnonzero(graph.dijkstra(np.array(trapped, np.int64), costs).reached)

    def find_one_way_areas(self) -> None:
        costs = self._graph.lengths(self._reach.usable)
        self.trapped = self._reach.reached & ~self._leading_to(np.array([START]), costs)

    def can_finish(self, entries: Ints, keys: Keys) -> Bools:
        """Marks the places that lead to the finish, among those reached from `entries` with these keys."""
        graph = self._graph
        if keys in self._known and self._known[keys][0][entries].all():
            return self._known[keys][1]
        self._sets_left -= 1
        if self._sets_left < -_MAX_KEY_SETS - len(graph.keys):
            return np.ones(graph.death_node + 1, bool)
        costs = graph.costs(keys)
        wanted = {name: edges[np.isfinite(costs[edges])] for name, edges in graph.keys.items() if name not in keys}
        goals = [self._finishing_from(keys)]
        for edges in (graph.finishing(keys), *wanted.values()):
            costs[edges] = np.inf
        reached = graph.dijkstra(entries, costs).reached
        good = self._leading_to(goals[0], costs)
        for name, edges in wanted.items():
            edges = edges[reached[graph.source[edges]]]
            is_settled = self._sets_left < 0 and good[reached & self.with_every_key].all()
            if len(edges) and not is_settled:
                onward = self.can_finish(graph.target[edges], keys | {name})
                goals.append(graph.source[edges[onward[graph.target[edges]]]])
                good = self._leading_to(np.concatenate(goals), costs)
        self._known[keys] = reached, good
        self.trapped |= reached & ~good
        self.by_keys.append((keys, reached & ~good))
        return good

    def _finishing_from(self, keys: Keys) -> Ints:
        edges = self._graph.finishing(keys)
        return self._graph.source[edges[np.isfinite(self._graph.costs(keys)[edges])]].astype(np.int64)

    def _leading_to(self, places: Ints, costs: Floats) -> Bools:
        return self._graph.dijkstra(np.concatenate([places, self._escapes]), costs, backwards=True).reached


def _middle(points: Floats) -> Floats:
    return points[norm(points - points.mean(axis=0)).argmin()].round(3)
