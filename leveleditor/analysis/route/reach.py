"""What the pawn can reach in a surveyed level. The checks and the figures are made from it."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from leveleditor.analysis.findings import Replay, Solution
from leveleditor.analysis.graph.budget import BudgetExhausted
from leveleditor.analysis.graph.nav_graph import HUGE_COST, START, NavGraph, ShortestPaths
from leveleditor.analysis.graph.rides import with_clear_rides
from leveleditor.analysis.route.demonstrations import Demonstrations
from leveleditor.analysis.route.planner import Planner
from leveleditor.core.records import NONE
from leveleditor.geometry.arrays import Bools, Floats, Ints
from leveleditor.geometry.pairs import components
from leveleditor.model.shapes import LevelObject
from leveleditor.model.words import kind_of


class Reach:
    def __init__(self, graph: NavGraph, solution: Solution) -> None:
        self.graph, self.solution, self.level = graph, solution, graph.level
        # In an incomplete survey, a place that was not found may still be reachable.
        self.is_complete = graph.survey.is_done(fine_pass=True)
        planner = Planner(graph)
        try:
            planner.reachable()
        except BudgetExhausted:
            self.is_complete = False
        reachable, self.space = planner.found, planner.space
        self.reached, self.usable, self.keys = reachable.reached, reachable.usable, reachable.keys_found
        self.reached[graph.death_node] = False
        self.stage, self.stage_openers = reachable.stage, reachable.stage_openers
        self.demonstrations = Demonstrations(graph)

    def attempt(self, point: ArrayLike, aim: ArrayLike | None = None, *, jumps: bool = False) -> Replay | None:
        """Returns a run to the reached place that is nearest to a point, and from there for an aim or the point."""
        places = np.flatnonzero(self.reached[:-1] & self.graph.places["on_ground"])
        goal = np.asarray(point if aim is None else aim, float)
        return self.demonstrations.run(self.space, places, np.asarray(point, float), aim=goal, jumps=jumps)

    @cached_property
    def wary_graph(self) -> NavGraph:
        """The graph for claims that the pawn can do without something. No ride in it passes through a shut door."""
        return with_clear_rides(self.graph) or self.graph

    @cached_property
    def walked(self) -> Floats:
        """The distance of each place from the start, by the edges that can ever be used."""
        return self.graph.dijkstra(START, self.graph.lengths(self.usable)).cost

    @cached_property
    def walks(self) -> Bools:
        """The edges that can ever be used, and need no jump."""
        return self.usable & ~self.graph.jumps & (self.graph.target != self.graph.death_node)

    @cached_property
    def by_fewest_jumps(self) -> ShortestPaths:
        return self.graph.dijkstra(START, self.graph.lengths(self.usable) + HUGE_COST * self.graph.jumps)

    def jumped_from(self, path: list[int]) -> LevelObject | None:
        """Returns what the path last jumps from, if it climbs. That is a wall's top only if nothing else is used."""
        graph, jumps = self.graph, [edge for edge in path if self.graph.jumps[edge]]
        rises = graph.feet[graph.target[jumps], 1] - graph.feet[graph.source[jumps], 1]
        if not (rises > self.level.pawn.step_height).any():
            return None
        used = [item for edge in jumps[::-1] for item in self.floors_under(graph.source[[edge]].astype(np.int64))]
        return min(used, key=lambda item: kind_of(item) == "wall", default=None)

    def last_lift(self, path: list[int]) -> LevelObject | None:
        """Returns the last lift or spring that a path uses."""
        graph = self.graph
        rows = graph.actors_under(graph.places[graph.source[path]])
        for row, _ in graph.with_role("spring"):
            rows[np.isin(path, graph.touching(row))] = row
        used = (graph.actors[row] for row in rows[::-1] if row != NONE)
        return next((item for item in used if kind_of(item) in ("lift", "spring")), None)

    @cached_property
    def is_open_floor(self) -> Bools:
        """The reached places that a fix can put something on: on a floor, and clear of walls if any are."""
        grounded = self.reached & np.append(self.graph.places["on_ground"], False) & (self.graph.frame == NONE)
        clear = grounded & np.append(self.graph.places["blocked"] == 0, False)
        return clear if clear.any() else grounded

    def owner_of(self, box: int) -> LevelObject:
        return self.level.objects[self.graph.survey.world.boxes["owner"][box]]

    def floors_under(self, places: Ints) -> list[LevelObject]:
        boxes = np.unique(self.graph.places["floor"][places])
        owners = np.unique(self.graph.survey.world.boxes["owner"][boxes[boxes != NONE]])
        return [self.level.objects[row] for row in owners.tolist()]

    def unless_silenced(self, places: Bools, code: str) -> Bools:
        """Leaves out the places on floors that ignore a code."""
        ignores = np.array([code in item.ignore for item in self.level.objects], bool)
        by_box = np.append(ignores[self.graph.survey.world.boxes["owner"]], False)
        return places & ~np.append(by_box[self.graph.places["floor"]], True)

    def clusters(self, places: Bools) -> list[Ints]:
        """Groups the places that are connected or nearly so, and returns the largest group first."""
        graph = self.graph
        joins = (
            (places[graph.source] | places[graph.target])
            & ~graph.jumps
            & (graph.edges["length"] < 3 * graph.survey.cell)
        )
        joins &= graph.target != graph.death_node
        rows = np.flatnonzero(places)
        labels = components(len(places), graph.source[joins], graph.target[joins])[rows]
        order = np.argsort(labels, kind="stable")
        groups = np.split(rows[order], np.flatnonzero(np.diff(labels[order])) + 1) if len(rows) else []
        return sorted(groups, key=len, reverse=True)
