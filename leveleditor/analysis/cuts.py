"""Finds where a level with no route is cut in two, by surveying it from the goal as well.

The place nearest to the finish is often under a floor or behind a wall, and far from what needs mending.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from heapq import merge

import numpy as np

from leveleditor.analysis.budget import Budget, Spent
from leveleditor.analysis.findings import Cut
from leveleditor.analysis.naming import metres, named, place
from leveleditor.analysis.stages import volumes_in
from leveleditor.analysis.survey import Survey
from leveleditor.analysis.ways import Ways
from leveleditor.geometry.arrays import UP, Bools, Floats, Ints, as_vec3, norm, unit, vector
from leveleditor.geometry.rays import Ray, cast, floor_below
from leveleditor.geometry.start import Start
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import LevelObject
from leveleditor.model.values import Vec3
from leveleditor.play.kernels.layout import Records
from leveleditor.play.world import Stage

# About half a second: some 3,000 square metres on the goal's side.
_TICKS = 1_000_000
# On each side. Every place of one is measured against every place of the other.
_MOST_PLACES = 6000
_ROWS_AT_ONCE = 500
_MOST_TRIED = 150
_LEVEL_FIRST = (1, 10, 1)
# In the pawn's heights. Sides that are farther apart than this have more than one thing between them.
_WIDEST_GAP, _THICKEST = 8, 2.5
# In metres, between the points at which the ground is looked for.
_STRIDE = 0.01
_MOST_SAMPLES = 2000
_ROOFED = ", and the ceiling shortens jumps"


def leading_to(ways: Ways, goal: LevelObject) -> Records:
    """The places from which a pawn with every key could touch a finish or a key, by a survey that begins at it."""
    feet = floor_below(vector(goal.position) + UP * _STRIDE, ways.survey.solids)
    survey = Survey(Stage(ways.survey.stage.level, Start(goal.position if feet is None else as_vec3(feet), 0.0)))
    with suppress(Spent):
        survey.explore(Budget(_TICKS), _TICKS, finely=False)
    there = Ways(survey, Budget())
    return places_before(there, goal, there.costs(there.all_keys))


def places_before(ways: Ways, goal: LevelObject, costs: Floats) -> Records:
    last = ways.touching(ways.actors.index(goal))
    last = last[np.isfinite(costs[last]) & ((ways.target[last] != ways.nowhere) | (goal.role == "finish"))]
    return ways.places[ways.flood(ways.source[last].astype(np.int64), costs, backwards=True).reached[:-1]]


def cut_between(ways: Ways, reached: Records, beyond: Records) -> Cut | None:
    """A gap, a ledge or a hazard between the two sides; failing that, the thinnest wall or floor."""
    sides = _Sides(ways, reached, beyond)
    if not len(sides.near) or not len(sides.far):
        return None
    edges = sides.near[sides.near["blocked"] != 0], sides.far[sides.far["brinks"] != 0]
    # The nearest brink may be on another storey, and must not hide the one across the gap.
    for near, far in merge(_nearest_pairs(*edges), _nearest_pairs(*edges, _LEVEL_FIRST), key=_apart):
        if _apart((near, far)) > _WIDEST_GAP * sides.pawn.height:
            break
        if sides.between(near["feet"], far["feet"]) is None and (cut := sides.opening(near, far)):
            return cut
    for near, far in _nearest_pairs(sides.near, sides.far):
        if _apart((near, far)) > _THICKEST * sides.pawn.height:
            break
        if item := sides.between(near["feet"], far["feet"]):
            return _in_the_way(item, near, far)
    return None


class _Sides:
    """The places that the pawn gets to, and those that it needs to get to."""

    def __init__(self, ways: Ways, near: Records, far: Records) -> None:
        self._level, boxes = ways.survey.stage.level, ways.survey.world.boxes
        self.pawn = self._level.pawn
        self._all, self._solids = volumes_in(boxes), ways.survey.solids
        self._bounds = self._solids.bounds()
        hazards = [row for row, item in ways.with_role("hazard") if not item.motion]
        self._hazards = volumes_in(boxes[np.isin(boxes["actor"], hazards)])
        self.far = far[far["on_ground"]][:_MOST_PLACES]
        self.near = near[near["on_ground"]]
        if len(self.far):
            low, high = self.far["feet"].min(axis=0), self.far["feet"].max(axis=0)
            self.near = self.near[_least(norm(self.near["feet"] - self.near["feet"].clip(low, high)), _MOST_PLACES)]

    def between(self, near: Floats, far: Floats) -> LevelObject | None:
        """What a pawn would meet that rose to the higher place's level, crossed over, and sank to the other."""
        pawn, top = self.pawn, max(near[1], far[1])
        knee, head = UP * (pawn.step_height + _STRIDE), UP * (pawn.height - _STRIDE)
        over_near, over_far = (np.where(UP > 0, top, feet) for feet in (near, far))
        lines = [(near + knee, over_near + head), (over_far + head, far + knee)]
        lines[1:1] = [(over_near + lift, over_far + lift) for lift in (knee, (knee + head) / 2, head)]
        low, high = np.minimum(near, far), np.maximum(near, far) + head
        solids = self._solids[np.all((self._bounds[0] <= high) & (self._bounds[1] >= low), axis=1)]
        for start, end in lines:
            distances = cast(Ray(start, unit(end - start)), solids)[0] if norm(end - start) else np.zeros(0)
            if distances.min(initial=np.inf) <= norm(end - start):
                return self._level.objects[solids.owner[distances.argmin()]]
        return None

    def opening(self, near: Records, far: Records) -> Cut | None:
        """What keeps apart two places that have nothing solid between them."""
        pawn, start, end = self.pawn, near["feet"], far["feet"]
        rise, across = float(far["ground_height"] - near["ground_height"]), float(norm((end - start)[::2]))
        if rise > pawn.jump_height:
            words = (
                f"It would have to climb {metres(rise, 1)} at {place(start)}, but jumps only {metres(pawn.jump_height)}"
            )
            is_one_climb = max(rise, across) <= _THICKEST * pawn.height
            return _cut(words, f"Too high: {metres(rise, 1)}", near, far) if is_one_climb else None
        # The pawn may stand a little past a brink.
        overhang, across = unit((end - start) * (1 - UP)) * pawn.radius, across + 2 * pawn.radius
        line = np.linspace(start - overhang, end + overhang, min(math.ceil(across / _STRIDE) + 1, _MOST_SAMPLES))
        harms = self._hazards.distances(line[::20]).min(axis=1) < pawn.radius
        is_roofed = self._is_roofed(line[len(line) // 2])
        if harms.any():
            item = self._level.objects[self._hazards.owner[harms.argmax()]]
            return _in_the_way(item, near, far, _ROOFED * is_roofed)
        width = across * float(np.mean(self._is_off(near, line) & self._is_off(far, line)))
        if width < 2 * pawn.radius:
            return None
        words, reach = f"A gap of {metres(width, 1)} at {place(start)} cuts it off", _jump_length(pawn, rise)
        if is_roofed:
            words += _ROOFED
        elif reach < width:
            words += f": a running jump carries about {metres(reach, 1)}"
        return _cut(words, f"Gap: {metres(width, 1)}", near, far)

    def _is_roofed(self, feet: Floats) -> bool:
        ray = Ray(feet + UP * self.pawn.height, UP)
        return bool(cast(ray, self._solids)[0].min(initial=np.inf) < self.pawn.jump_height)

    def _is_off(self, spot: Records, line: Floats) -> Bools:
        """Where the line is not over the floor that a place is on."""
        level = np.where(UP > 0, spot["ground_height"], line)
        return self._all[np.array([spot["floor"]], np.int64)].distances(level)[0] > _STRIDE / 2


def _jump_length(pawn: Pawn, rise: float) -> float:
    up, down = (math.sqrt(2 * height / pawn.gravity) for height in (pawn.jump_height, pawn.jump_height - rise))
    return max(pawn.walk_speed, pawn.run_speed) * (up + down)


def _least(values: Floats, count: int) -> Ints:
    return np.argsort(values, kind="stable")[:count]


def _apart(pair: tuple[Records, Records]) -> float:
    return float(norm(pair[0]["feet"] - pair[1]["feet"]))


def _nearest_pairs(near: Records, far: Records, weights: Vec3 = (1, 1, 1)) -> Iterator[tuple[Records, Records]]:
    """Places of one side, each with the nearest of the other; the closest first."""
    if not len(near) or not len(far):
        return
    here, there = ((side["feet"] - far["feet"][0]) * weights for side in (near, far))
    parts = np.array_split(here, len(here) // _ROWS_AT_ONCE + 1)
    partners = np.concatenate([((there * there).sum(axis=1) - 2 * part @ there.T).argmin(axis=1) for part in parts])
    # Of pairs that are about as close, those with the shortest way on to the goal.
    order = np.lexsort((far["travelled"][partners], norm(near["feet"] - far["feet"][partners]).round(1)))
    for row in order[:_MOST_TRIED].tolist():
        yield near[row], far[partners[row]]


def _in_the_way(item: LevelObject, near: Records, far: Records, why: str = "") -> Cut:
    return _cut(f"{named(item, 'The')} is in the way{why}", "In the way", near, far, item)


def _cut(message: str, label: str, near: Records, far: Records, item: LevelObject | None = None) -> Cut:
    start, end = (as_vec3(spot["feet"].round(3)) for spot in (near, far))
    return Cut(message, label, start, end, (item.id,) if item else ())
