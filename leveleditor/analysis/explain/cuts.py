"""Finds where a level with no route is cut in two, by surveying it from the goal as well.

The place nearest to the finish is often under a floor or behind a wall, and far from what needs fixing.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from heapq import merge
from itertools import chain, takewhile
from typing import NamedTuple

import numpy as np

from leveleditor.analysis.findings import Cut, metres, named, place
from leveleditor.analysis.graph.budget import Budget, BudgetExhausted
from leveleditor.analysis.graph.nav_graph import NavGraph
from leveleditor.analysis.graph.static_world import volumes_in
from leveleditor.analysis.graph.survey import Survey
from leveleditor.core.records import Records
from leveleditor.geometry.arrays import UP, Bools, Bounds, Floats, Ints, as_vec3, norm, unit, vector
from leveleditor.geometry.boxes import Volumes
from leveleditor.geometry.pairs import meeting_pairs
from leveleditor.geometry.rays import Ray, cast, floor_below
from leveleditor.geometry.start import Start
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import LevelObject
from leveleditor.model.values import Vec3
from leveleditor.model.words import kind_of
from leveleditor.play.world import CompiledLevel

# This takes about half a second, and covers some 3,000 square metres on the goal's side.
_GOAL_SURVEY_TICKS = 1_000_000
# These weights make height count ten times in a distance, which favours places on the same storey.
_SAME_STOREY_WEIGHTS = (1, 10, 1)
# In pawn heights. Sides that are farther apart than this have more than one thing between them.
_WIDEST_GAP, _THICKEST_WALL = 8, 2.5
# A gap is measured every `_EPSILON`, at no more than this many points.
_MAX_SAMPLES = 2000
# Objects of these kinds are usually there on purpose, so they are blamed last.
_STRUCTURAL_KINDS = ("wall", "floor", "slope")
_ROOFED = ", and the ceiling shortens jumps"

# In metres. Smaller differences are ignored.
_EPSILON = 0.01
# Every place of one side is measured against every place of the other, so each side is limited to this many.
_MAX_PLACES = 6000
_ROWS_PER_BATCH = 500
# Only this many of the closest pairs of places are examined.
_MAX_PAIRS = 150
# This many solids are tested as blockers. Each is approached from a few places, and crossed to a few on its far side.
_MAX_BLOCKERS, _PLACES_PER_BLOCKER, _CROSSINGS_PER_BLOCKER = 60, 24, 8
# In pawn heights. A lintel is sought this high up, and the foot of a stair within this radius.
_LINTEL_HEIGHT, _STAIRS_RADIUS = 1.3, 2.5


class _Blocker(NamedTuple):
    """An object that is the only thing between two places at about the same height."""

    item: LevelObject
    near: Records
    far: Records


class _Sides:
    """Measures what lies between the places that the pawn reaches (`near`) and those that lead to its goal (`far`)."""

    def __init__(self, graph: NavGraph, near: Records, far: Records) -> None:
        self._level, boxes = graph.level, graph.survey.world.boxes
        self.pawn, self._cell = self._level.pawn, graph.survey.cell
        self._boxes, self._solids = boxes, graph.survey.solids
        self._bounds = self._solids.bounds()
        self._doors, self._hazards = (
            volumes_in(boxes[np.isin(boxes["actor"], [row for row, item in graph.with_role(role) if not item.motion])])
            for role in ("door", "hazard")
        )
        self.far = far[far["on_ground"]][:_MAX_PLACES]
        self.near = near[near["on_ground"]]
        if len(self.far):
            low, high = self.far["feet"].min(axis=0), self.far["feet"].max(axis=0)
            self.near = self.near[_smallest(norm(self.near["feet"] - self.near["feet"].clip(low, high)), _MAX_PLACES)]

    def between(self, near: Records, far: Records) -> list[LevelObject]:
        """Lists what a pawn would hit if it rose to the higher place's height, crossed over, and sank to the other."""
        start, end = near["feet"], far["feet"]
        knee, head = UP * (self.pawn.step_height + _EPSILON), UP * (self.pawn.height - _EPSILON)
        over_start, over_end = (np.where(UP > 0, max(start[1], end[1]), feet) for feet in (start, end))
        across = [(over_start + lift, over_end + lift) for lift in (knee, (knee + head) / 2, head)]
        return self._solids_on([(start + knee, over_start + head), *across, (over_end + head, end + knee)])

    def blockers(self) -> Iterator[_Blocker]:
        """Yields thick solids before flat walls, and then the smallest first. Each is crossed near its middle."""
        by_near, by_far = (meeting_pairs(self._bounds, self._within_reach(side)) for side in (self.near, self.far))
        rows = np.intersect1d(by_near[0], by_far[0])
        extents = self._solids.half[rows] + self._solids.radius[rows, None]
        for row in rows[np.lexsort((norm(extents), extents.min(axis=1) == 0))[:_MAX_BLOCKERS]].tolist():
            item = self._level.objects[self._solids.owner[row]]
            near, far = self.near[by_near[1][by_near[0] == row]], self.far[by_far[1][by_far[0] == row]]
            # The doorway may be on either side.
            back = (pair[::-1] for pair in self._crossings(row, far, near))
            for pair in chain(self._crossings(row, near, far), back):
                if abs(_rise(*pair)) <= self.pawn.jump_height and self.between(*pair) == [item]:
                    yield _Blocker(item, *pair)
                    break

    def fills_doorway(self, blocker: _Blocker) -> bool:
        """Checks whether the line through a blocker also goes through a door, or under a lintel."""
        start, end, height = blocker.near["feet"], blocker.far["feet"], self.pawn.height
        beyond = unit((end - start) * (1 - UP)) * height / 2
        low, high = (
            [(start - beyond + UP * lift, end + beyond + UP * lift)] for lift in (height / 2, _LINTEL_HEIGHT * height)
        )
        walls = [blocker.item, *self._solids_on(low)]
        return bool(_owners_on(low, self._doors)) or any(item not in walls for item in self._solids_on(high))

    def is_flat_around(self, spot: Records) -> bool:
        """Checks that no reached place near this one is higher or lower, as the foot of a stair would be."""
        around = self.near[norm(self.near["feet"] - spot["feet"]) < _STAIRS_RADIUS * self.pawn.height]
        return bool(np.ptp(around["ground_height"]) < _EPSILON)

    def hazard_along(self, line: Floats) -> tuple[LevelObject | None, float]:
        """Returns a hazard that a pawn on a line would touch, and the share of the line that is over any."""
        rows = np.flatnonzero(self._hazards.distances(line[::20]).min(axis=1) < self.pawn.radius)
        if not len(rows):
            return None, 0.0
        distances = self._hazards[rows].distances(line).min(axis=0)
        share = float((distances < distances.min() + _EPSILON / 2).mean())
        return self._level.objects[self._hazards.owner[rows[0]]], share

    def is_roofed(self, feet: Floats) -> bool:
        head = feet + UP * self.pawn.height
        return bool(self._solids_on([(head, head + UP * self.pawn.jump_height)]))

    def is_off(self, spot: Records, line: Floats) -> Bools:
        """Marks the points of a line that are not over the floor that a place is on."""
        level = np.where(UP > 0, spot["ground_height"], line)
        return volumes_in(self._boxes[[int(spot["floor"])]]).distances(level)[0] > _EPSILON / 2

    def _crossings(self, row: int, here: Records, there: Records) -> Iterator[tuple[Records, Records]]:
        """Pairs the most central place that has a clear line to a solid with the nearest places beyond it."""
        solid, waists = self._solids[row : row + 1], here["feet"] + UP * self.pawn.height / 2
        touches = solid.to_world(solid.to_local(waists).clip(-solid.half, solid.half))[0]
        # The line goes slightly farther, so that a wall that is flush with the solid counts.
        touches += unit(touches - waists) * _EPSILON
        for index in _smallest(norm(waists - solid.centre), _PLACES_PER_BLOCKER).tolist():
            if self._solids_on([(waists[index], touches[index])]) == [self._level.objects[solid.owner[0]]]:
                beyond = _smallest(norm(there["feet"] - here["feet"][index]), _CROSSINGS_PER_BLOCKER)
                return ((here[index], spot) for spot in there[beyond])
        return iter(())

    def _solids_on(self, lines: Sequence[tuple[Floats, Floats]]) -> list[LevelObject]:
        ends, (low, high) = np.reshape(lines, (-1, 3)), self._bounds
        close = self._solids[np.all((low <= ends.max(axis=0)) & (high >= ends.min(axis=0)), axis=1)]
        return [self._level.objects[owner] for owner in _owners_on(lines, close)]

    def _within_reach(self, places: Records) -> Bounds:
        """Returns bounds around each place, from the knees to the head and as far out as the next place."""
        around = (1 - UP) * (self.pawn.radius + self._cell)
        return places["feet"] - around + UP * self.pawn.step_height, places["feet"] + around + UP * self.pawn.height


def leading_to(graph: NavGraph, goal: LevelObject) -> Records:
    """Surveys from a finish or a key, and returns the places from which a pawn with every key could touch it."""
    feet = floor_below(vector(goal.position) + UP * _EPSILON, graph.survey.solids)
    survey = Survey(CompiledLevel(graph.level, Start(goal.position if feet is None else as_vec3(feet), 0.0)))
    with suppress(BudgetExhausted):
        survey.explore(graph.budget.part(_GOAL_SURVEY_TICKS), _GOAL_SURVEY_TICKS, fine_pass=False)
    there = NavGraph(survey, Budget())
    return places_before(there, goal, there.costs(there.all_keys))


def places_before(graph: NavGraph, goal: LevelObject, costs: Floats) -> Records:
    last = graph.touching(graph.actors.index(goal))
    last = last[np.isfinite(costs[last]) & ((graph.target[last] != graph.death_node) | (goal.role == "finish"))]
    return graph.places[graph.dijkstra(graph.source[last].astype(np.int64), costs, backwards=True).reached[:-1]]


def cut_between(graph: NavGraph, reached: Records, beyond: Records) -> Cut | None:
    """Returns the barrier between the two sides that is most likely a mistake."""
    sides = _Sides(graph, reached, beyond)
    if not len(sides.near) or not len(sides.far):
        return None
    blockers, drops = list(sides.blockers()), sides.far[sides.far["drops"] != 0]
    cuts = chain(
        (_in_the_way(*blocker) for blocker in blockers if sides.fills_doorway(blocker)),
        _openings(sides, sides.near[sides.near["blocked"] != 0], drops),
        (_in_the_way(*blocker) for blocker in blockers if kind_of(blocker.item) not in _STRUCTURAL_KINDS),
        # Under a stairwell with no stairs, the pawn stands in the open.
        _openings(sides, sides.near, drops),
        (_in_the_way(*blocker) for blocker in _across_rooms(blockers)),
        _partitions(sides),
    )
    return next(cuts, None)


def _across_rooms(blockers: list[_Blocker]) -> list[_Blocker]:
    """Where most walls stand between two floors, each room has its own, and a wall across one is the odd one out."""
    found = [each for each in blockers if each.near["floor"] == each.far["floor"]]
    return found if 2 * len(found) <= len(blockers) else []


def _openings(sides: _Sides, edges: Records, drops: Records) -> Iterator[Cut]:
    # The nearest drop may be on another storey, and must not hide the one across the gap.
    pairs = merge(_nearest_pairs(edges, drops), _nearest_pairs(edges, drops, _SAME_STOREY_WEIGHTS), key=_distance)
    close = takewhile(lambda pair: _distance(pair) <= _WIDEST_GAP * sides.pawn.height, pairs)
    # A gap is likelier to be the way than a climb to another storey is.
    for near, far in sorted(close, key=lambda pair: _rise(*pair) > sides.pawn.height):
        if not sides.between(near, far) and (cut := _opening(sides, near, far)):
            yield cut


def _opening(sides: _Sides, near: Records, far: Records) -> Cut | None:
    """Describes the ledge, the hazard or the gap between two places that have no solid between them."""
    pawn, start, end = sides.pawn, near["feet"], far["feet"]
    up, across = _rise(near, far), float(norm((end - start)[::2]))
    if up > pawn.jump_height:
        words = f"It would have to climb {metres(up, 1)} at {place(start)}, but jumps only {metres(pawn.jump_height)}"
        is_one_climb = max(up, across) <= _THICKEST_WALL * pawn.height
        return _cut(words, f"Too high: {metres(up, 1)}", near, far) if is_one_climb else None
    # The pawn may stand a little beyond an edge.
    overhang, across = unit((end - start) * (1 - UP)) * pawn.radius, across + 2 * pawn.radius
    line = np.linspace(start - overhang, end + overhang, min(math.ceil(across / _EPSILON) + 1, _MAX_SAMPLES))
    hazard, harmed = sides.hazard_along(line)
    is_bare = sides.is_off(near, line) & sides.is_off(far, line)
    width = max(across * float(is_bare.mean()), across * harmed)
    if width < 2 * pawn.radius:
        return _in_the_way(hazard, near, far) if hazard else None
    words, reach = f"A gap of {metres(width, 1)} at {place(start)} cuts it off", _jump_length(pawn, up)
    if hazard:
        words = f"{named(hazard, 'The')} is in the way, and {metres(width, 1)} across"
    if sides.is_roofed(line[len(line) // 2]):
        words += _ROOFED
    elif reach < width + 2 * pawn.radius * bool(hazard):
        words += f": a running jump carries about {metres(reach, 1)}"
    return _cut(words, f"Gap: {metres(width, 1)}", near, far, hazard)


def _partitions(sides: _Sides) -> Iterator[Cut]:
    """Yields the walls and floors between the sides, the thinnest first."""
    for near, far in _nearest_pairs(sides.near, sides.far):
        if _distance((near, far)) > _THICKEST_WALL * sides.pawn.height:
            break
        for item in sides.between(near, far)[:1]:
            if _rise(near, far) >= sides.pawn.height and sides.is_flat_around(near):
                words = f"No stairs or ramp lead to the floor {metres(_rise(near, far), 1)} above"
                yield _cut(words, "No way up", near, far)
            else:
                yield _in_the_way(item, near, far)


def _jump_length(pawn: Pawn, climb: float) -> float:
    up, down = (math.sqrt(2 * height / pawn.gravity) for height in (pawn.jump_height, pawn.jump_height - climb))
    return max(pawn.walk_speed, pawn.run_speed) * (up + down)


def _distance(pair: tuple[Records, Records]) -> float:
    return float(norm(pair[0]["feet"] - pair[1]["feet"]))


def _in_the_way(item: LevelObject, near: Records, far: Records) -> Cut:
    return _cut(f"{named(item, 'The')} is in the way", "In the way", near, far, item)


def _cut(message: str, label: str, near: Records, far: Records, item: LevelObject | None = None) -> Cut:
    start, end = (as_vec3(spot["feet"].round(3)) for spot in (near, far))
    return Cut(message, label, start, end, (item.id,) if item else ())


def _rise(near: Records, far: Records) -> float:
    return float(far["ground_height"] - near["ground_height"])


def _nearest_pairs(near: Records, far: Records, weights: Vec3 = (1, 1, 1)) -> Iterator[tuple[Records, Records]]:
    """Pairs each place of one side with the nearest of the other, and yields the closest pairs first."""
    if not len(near) or not len(far):
        return
    here, there = ((side["feet"] - far["feet"][0]) * weights for side in (near, far))
    parts = np.array_split(here, len(here) // _ROWS_PER_BATCH + 1)
    partners = np.concatenate([((there * there).sum(axis=1) - 2 * part @ there.T).argmin(axis=1) for part in parts])
    # Among pairs that are about equally close, those nearer to the goal come first.
    order = np.lexsort((far["travelled"][partners], norm(near["feet"] - far["feet"][partners]).round(1)))
    for row in order[:_MAX_PAIRS].tolist():
        yield near[row], far[partners[row]]


def _owners_on(lines: Sequence[tuple[Floats, Floats]], volumes: Volumes) -> list[int]:
    """Lists the owners of the volumes that these lines enter, in order."""
    owners: list[int] = []
    for start, end in lines:
        if length := norm(end - start):
            distances = cast(Ray(start, unit(end - start)), volumes)[0]
            owners += volumes.owner[_smallest(distances, int((distances <= length).sum()))].tolist()
    return list(dict.fromkeys(owners))


def _smallest(values: Floats, count: int) -> Ints:
    return np.argsort(values, kind="stable")[:count]
