"""Finds where a level with no route is cut in two, by surveying it from the goal as well.

The place nearest to the finish is often under a floor or behind a wall, and far from what needs mending.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from heapq import merge
from itertools import chain

import numpy as np

from leveleditor.analysis.budget import Budget, Spent
from leveleditor.analysis.findings import Cut
from leveleditor.analysis.naming import metres, named, place
from leveleditor.analysis.sides import HAIR, Sides, nearest_pairs, rise
from leveleditor.analysis.survey import Survey
from leveleditor.analysis.ways import Ways
from leveleditor.core.records import Records
from leveleditor.geometry.arrays import UP, Floats, as_vec3, norm, unit, vector
from leveleditor.geometry.rays import floor_below
from leveleditor.geometry.start import Start
from leveleditor.model.kinds import kind_of
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import LevelObject
from leveleditor.play.world import Stage

# About half a second: some 3,000 square metres on the goal's side.
_TICKS = 1_000_000
_LEVEL_FIRST = (1, 10, 1)
# In the pawn's heights. Sides that are farther apart than this have more than one thing between them.
_WIDEST_GAP, _THICKEST = 8, 2.5
_MOST_SAMPLES = 2000
_BUILDING = ("wall", "floor", "slope")
_ROOFED = ", and the ceiling shortens jumps"


def leading_to(ways: Ways, goal: LevelObject) -> Records:
    """The places from which a pawn with every key could touch a finish or a key, by a survey that begins at it."""
    feet = floor_below(vector(goal.position) + UP * HAIR, ways.survey.solids)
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
    """Many things may part the two sides. This is the one that is least likely to be meant."""
    sides = Sides(ways, reached, beyond)
    if not len(sides.near) or not len(sides.far):
        return None
    plugs, brinks = list(sides.plugs()), sides.far[sides.far["brinks"] != 0]
    cuts = chain(
        (_in_the_way(*plug) for plug in plugs if sides.fills_doorway(plug)),
        _openings(sides, sides.near[sides.near["blocked"] != 0], brinks),
        (_in_the_way(*plug) for plug in plugs if kind_of(plug.item) not in _BUILDING),
        # Under a stairwell with no stairs, the pawn stands in the open.
        _openings(sides, sides.near, brinks),
        _partitions(sides),
    )
    return next(cuts, None)


def _openings(sides: Sides, edges: Records, brinks: Records) -> Iterator[Cut]:
    # The nearest brink may be on another storey, and must not hide the one across the gap.
    for near, far in merge(nearest_pairs(edges, brinks), nearest_pairs(edges, brinks, _LEVEL_FIRST), key=_apart):
        if _apart((near, far)) > _WIDEST_GAP * sides.pawn.height:
            break
        if not sides.between(near, far) and (cut := _opening(sides, near, far)):
            yield cut


def _opening(sides: Sides, near: Records, far: Records) -> Cut | None:
    """The ledge, the hazard or the gap between two places that nothing solid parts."""
    pawn, start, end = sides.pawn, near["feet"], far["feet"]
    up, across = rise(near, far), float(norm((end - start)[::2]))
    if up > pawn.jump_height:
        words = f"It would have to climb {metres(up, 1)} at {place(start)}, but jumps only {metres(pawn.jump_height)}"
        is_one_climb = max(up, across) <= _THICKEST * pawn.height
        return _cut(words, f"Too high: {metres(up, 1)}", near, far) if is_one_climb else None
    # The pawn may stand a little past a brink.
    overhang, across = unit((end - start) * (1 - UP)) * pawn.radius, across + 2 * pawn.radius
    line = np.linspace(start - overhang, end + overhang, min(math.ceil(across / HAIR) + 1, _MOST_SAMPLES))
    is_roofed = sides.is_roofed(line[len(line) // 2])
    if hazard := sides.hazard_by(line[::20]):
        return _in_the_way(hazard, near, far, _ROOFED * is_roofed)
    width = across * float(np.mean(sides.is_off(near, line) & sides.is_off(far, line)))
    if width < 2 * pawn.radius:
        return None
    words, reach = f"A gap of {metres(width, 1)} at {place(start)} cuts it off", _jump_length(pawn, up)
    if is_roofed:
        words += _ROOFED
    elif reach < width:
        words += f": a running jump carries about {metres(reach, 1)}"
    return _cut(words, f"Gap: {metres(width, 1)}", near, far)


def _partitions(sides: Sides) -> Iterator[Cut]:
    """Walls and floors, the thinnest first."""
    for near, far in nearest_pairs(sides.near, sides.far):
        if _apart((near, far)) > _THICKEST * sides.pawn.height:
            break
        for item in sides.between(near, far)[:1]:
            if rise(near, far) >= sides.pawn.height and sides.is_flat_around(near):
                words = f"No stairs or ramp lead to the floor {metres(rise(near, far), 1)} above"
                yield _cut(words, "No way up", near, far)
            else:
                yield _in_the_way(item, near, far)


def _jump_length(pawn: Pawn, climb: float) -> float:
    up, down = (math.sqrt(2 * height / pawn.gravity) for height in (pawn.jump_height, pawn.jump_height - climb))
    return max(pawn.walk_speed, pawn.run_speed) * (up + down)


def _apart(pair: tuple[Records, Records]) -> float:
    return float(norm(pair[0]["feet"] - pair[1]["feet"]))


def _in_the_way(item: LevelObject, near: Records, far: Records, why: str = "") -> Cut:
    return _cut(f"{named(item, 'The')} is in the way{why}", "In the way", near, far, item)


def _cut(message: str, label: str, near: Records, far: Records, item: LevelObject | None = None) -> Cut:
    start, end = (as_vec3(spot["feet"].round(3)) for spot in (near, far))
    return Cut(message, label, start, end, (item.id,) if item else ())
