"""Measures what lies between the places that the pawn gets to, and those that it needs to get to."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from leveleditor.analysis.stages import volumes_in
from leveleditor.analysis.ways import Ways
from leveleditor.core.records import Records
from leveleditor.geometry.arrays import UP, Bools, Bounds, Floats, Ints, norm, unit
from leveleditor.geometry.pairs import meeting_pairs
from leveleditor.geometry.rays import Ray, cast
from leveleditor.geometry.volumes import Volumes
from leveleditor.model.shapes import LevelObject
from leveleditor.model.values import Vec3

# In metres: the least that is told apart.
HAIR = 0.01
# On each side. Every place of one is measured against every place of the other.
_MOST_PLACES = 6000
_ROWS_AT_ONCE = 500
_MOST_PAIRS = 150
_MOST_PLUGS, _SPOTS_A_PLUG, _TRIES_A_PLUG = 60, 24, 8
# In the pawn's heights: over a doorway's opening but under the ceiling, and how far round stairs are looked for.
_LINTEL, _LANDING = 1.3, 2.5


class Plug(NamedTuple):
    """An object that alone parts two places on about one level."""

    item: LevelObject
    near: Records
    far: Records


class Sides:
    def __init__(self, ways: Ways, near: Records, far: Records) -> None:
        self._level, boxes = ways.survey.stage.level, ways.survey.world.boxes
        self.pawn, self._cell = self._level.pawn, ways.survey.cell
        self._boxes, self._solids = boxes, ways.survey.solids
        self._bounds = self._solids.bounds()
        self._doors, self._hazards = (
            volumes_in(boxes[np.isin(boxes["actor"], [row for row, item in ways.with_role(role) if not item.motion])])
            for role in ("door", "hazard")
        )
        self.far = far[far["on_ground"]][:_MOST_PLACES]
        self.near = near[near["on_ground"]]
        if len(self.far):
            low, high = self.far["feet"].min(axis=0), self.far["feet"].max(axis=0)
            self.near = self.near[_least(norm(self.near["feet"] - self.near["feet"].clip(low, high)), _MOST_PLACES)]

    def between(self, near: Records, far: Records) -> list[LevelObject]:
        """What a pawn would meet that rose to the higher place's level, crossed over, and sank to the other."""
        start, end = near["feet"], far["feet"]
        knee, head = UP * (self.pawn.step_height + HAIR), UP * (self.pawn.height - HAIR)
        over_start, over_end = (np.where(UP > 0, max(start[1], end[1]), feet) for feet in (start, end))
        across = [(over_start + lift, over_end + lift) for lift in (knee, (knee + head) / 2, head)]
        return self._solids_on([(start + knee, over_start + head), *across, (over_end + head, end + knee)])

    def plugs(self) -> Iterator[Plug]:
        """Solids before walls, and then the smallest first; each is crossed near its middle."""
        by_near, by_far = (meeting_pairs(self._bounds, self._within_reach(side)) for side in (self.near, self.far))
        rows = np.intersect1d(by_near[0], by_far[0])
        extents = self._solids.half[rows] + self._solids.radius[rows, None]
        for row in rows[np.lexsort((norm(extents), extents.min(axis=1) == 0))[:_MOST_PLUGS]].tolist():
            item = self._level.objects[self._solids.owner[row]]
            near, far = self.near[by_near[1][by_near[0] == row]], self.far[by_far[1][by_far[0] == row]]
            # The doorway may be on either side.
            back = (pair[::-1] for pair in self._crossings(row, far, near))
            for pair in chain(self._crossings(row, near, far), back):
                if abs(rise(*pair)) <= self.pawn.jump_height and self.between(*pair) == [item]:
                    yield Plug(item, *pair)
                    break

    def fills_doorway(self, plug: Plug) -> bool:
        """Whether the way through it also leads through a door, or under a lintel."""
        start, end, height = plug.near["feet"], plug.far["feet"], self.pawn.height
        beyond = unit((end - start) * (1 - UP)) * height / 2
        low, high = (
            [(start - beyond + UP * lift, end + beyond + UP * lift)] for lift in (height / 2, _LINTEL * height)
        )
        walls = [plug.item, *self._solids_on(low)]
        return bool(_owners_on(low, self._doors)) or any(item not in walls for item in self._solids_on(high))

    def is_flat_around(self, spot: Records) -> bool:
        """Whether nothing near a place of the pawn's even begins to climb."""
        around = self.near[norm(self.near["feet"] - spot["feet"]) < _LANDING * self.pawn.height]
        return bool(np.ptp(around["ground_height"]) < HAIR)

    def hazard_by(self, points: Floats) -> LevelObject | None:
        harms = self._hazards.distances(points).min(axis=1) < self.pawn.radius
        return self._level.objects[self._hazards.owner[harms.argmax()]] if harms.any() else None

    def is_roofed(self, feet: Floats) -> bool:
        head = feet + UP * self.pawn.height
        return bool(self._solids_on([(head, head + UP * self.pawn.jump_height)]))

    def is_off(self, spot: Records, line: Floats) -> Bools:
        """Where the line is not over the floor that a place is on."""
        level = np.where(UP > 0, spot["ground_height"], line)
        return volumes_in(self._boxes[[int(spot["floor"])]]).distances(level)[0] > HAIR / 2

    def _crossings(self, row: int, here: Records, there: Records) -> Iterator[tuple[Records, Records]]:
        """From the most central place that has a clear way up to a solid, to the nearest ones beyond it."""
        solid, waists = self._solids[row : row + 1], here["feet"] + UP * self.pawn.height / 2
        touches = solid.to_world(solid.to_local(waists).clip(-solid.half, solid.half))[0]
        # A hair further, so that a wall that is flush with it counts.
        touches += unit(touches - waists) * HAIR
        for index in _least(norm(waists - solid.centre), _SPOTS_A_PLUG).tolist():
            if self._solids_on([(waists[index], touches[index])]) == [self._level.objects[solid.owner[0]]]:
                beyond = _least(norm(there["feet"] - here["feet"][index]), _TRIES_A_PLUG)
                return ((here[index], spot) for spot in there[beyond])
        return iter(())

    def _solids_on(self, lines: Sequence[tuple[Floats, Floats]]) -> list[LevelObject]:
        ends, (low, high) = np.reshape(lines, (-1, 3)), self._bounds
        close = self._solids[np.all((low <= ends.max(axis=0)) & (high >= ends.min(axis=0)), axis=1)]
        return [self._level.objects[owner] for owner in _owners_on(lines, close)]

    def _within_reach(self, places: Records) -> Bounds:
        """From the knees to the head, and as far as the next place."""
        around = (1 - UP) * (self.pawn.radius + self._cell)
        return places["feet"] - around + UP * self.pawn.step_height, places["feet"] + around + UP * self.pawn.height


def rise(near: Records, far: Records) -> float:
    return float(far["ground_height"] - near["ground_height"])


def nearest_pairs(near: Records, far: Records, weights: Vec3 = (1, 1, 1)) -> Iterator[tuple[Records, Records]]:
    """Places of one side, each with the nearest of the other; the closest first."""
    if not len(near) or not len(far):
        return
    here, there = ((side["feet"] - far["feet"][0]) * weights for side in (near, far))
    parts = np.array_split(here, len(here) // _ROWS_AT_ONCE + 1)
    partners = np.concatenate([((there * there).sum(axis=1) - 2 * part @ there.T).argmin(axis=1) for part in parts])
    # Of pairs that are about as close, those with the shortest way on to the goal.
    order = np.lexsort((far["travelled"][partners], norm(near["feet"] - far["feet"][partners]).round(1)))
    for row in order[:_MOST_PAIRS].tolist():
        yield near[row], far[partners[row]]


def _owners_on(lines: Sequence[tuple[Floats, Floats]], volumes: Volumes) -> list[int]:
    """Of the volumes that these lines enter, in order."""
    owners: list[int] = []
    for start, end in lines:
        if length := norm(end - start):
            distances = cast(Ray(start, unit(end - start)), volumes)[0]
            owners += volumes.owner[_least(distances, int((distances <= length).sum()))].tolist()
    return list(dict.fromkeys(owners))


def _least(values: Floats, count: int) -> Ints:
    return np.argsort(values, kind="stable")[:count]
