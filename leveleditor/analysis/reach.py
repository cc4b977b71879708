"""A finished survey, with what the checks and the figures ask of it."""

from functools import cached_property

import numpy as np

from leveleditor.analysis.findings import Solution
from leveleditor.analysis.planning import Planner
from leveleditor.analysis.ways import LAST_RESORT, START, Flood, Ways
from leveleditor.core.records import NONE
from leveleditor.geometry.arrays import Bools, Floats, Ints
from leveleditor.model.shapes import LevelObject


class Reach:
    def __init__(self, ways: Ways, solution: Solution) -> None:
        self.ways, self.solution, self.level = ways, solution, ways.survey.stage.level
        # If not, all that was found can be reached, but what was not found may be too.
        self.is_whole = ways.survey.is_done(finely=True)
        roamed = Planner(ways).roam()
        self.reached, self.usable, self.keys = roamed.reached, roamed.usable, roamed.keys_found
        self.reached[ways.nowhere] = False

    @cached_property
    def walked(self) -> Floats:
        """How far each place is from the start, by the edges that can ever be used."""
        return self.ways.flood(START, self.ways.lengths(self.usable)).cost

    @cached_property
    def walks(self) -> Bools:
        """The edges that can ever be used, and need no jump."""
        return self.usable & ~self.ways.jumps & (self.ways.target != self.ways.nowhere)

    @cached_property
    def by_fewest_jumps(self) -> Flood:
        return self.ways.flood(START, self.ways.lengths(self.usable) + LAST_RESORT * self.ways.jumps)

    def springboard(self, path: list[int]) -> LevelObject | None:
        """What the pawn stands on for the last jump among these edges, if any of their jumps is a climb."""
        ways, jumps = self.ways, [edge for edge in path if self.ways.jumps[edge]]
        if (ways.feet[ways.target[jumps], 1] - ways.feet[ways.source[jumps], 1] > self.level.pawn.step_height).any():
            return next(iter(self.floors_under(ways.source[jumps[-1:]].astype(np.int64))), None)
        return None

    @cached_property
    def is_firm(self) -> Bools:
        """The reached places that are good for putting something on: on a floor, and clear of walls if any are."""
        firm = self.reached & np.append(self.ways.places["on_ground"], False)
        clear = firm & np.append(self.ways.places["blocked"] == 0, False)
        return clear if clear.any() else firm

    def owner_of(self, box: int) -> LevelObject:
        return self.level.objects[self.ways.survey.world.boxes["owner"][box]]

    def floors_under(self, places: Ints) -> list[LevelObject]:
        boxes = np.unique(self.ways.places["floor"][places])
        owners = np.unique(self.ways.survey.world.boxes["owner"][boxes[boxes != NONE]])
        return [self.level.objects[row] for row in owners.tolist()]

    def unless_silenced(self, places: Bools, code: str) -> Bools:
        """Without the places on floors that ignore a code."""
        ignores = np.array([code in item.ignore for item in self.level.objects], bool)
        by_box = np.append(ignores[self.ways.survey.world.boxes["owner"]], False)
        return places & ~np.append(by_box[self.ways.places["floor"]], True)

    def patches(self, places: Bools) -> list[Ints]:
        """The places in groups that hang together, or nearly, the largest first."""
        ways = self.ways
        joins = (
            (places[ways.source] | places[ways.target]) & ~ways.jumps & (ways.edges["length"] < 3 * ways.survey.cell)
        )
        joins &= ways.target != ways.nowhere
        rows = np.flatnonzero(places)
        labels = components(len(places), ways.source[joins], ways.target[joins])[rows]
        order = np.argsort(labels, kind="stable")
        groups = np.split(rows[order], np.flatnonzero(np.diff(labels[order])) + 1) if len(rows) else []
        return sorted(groups, key=len, reverse=True)


def components(count: int, first: np.ndarray, second: np.ndarray) -> Ints:
    """For each of `count` things, the least one that these pairs join it to."""
    labels = np.arange(count)
    while (labels[first] != labels[second]).any():
        np.minimum.at(labels, np.maximum(labels[first], labels[second]), np.minimum(labels[first], labels[second]))
        while (labels[labels] != labels).any():
            labels = labels[labels]
    return labels
