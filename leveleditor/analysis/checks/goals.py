"""Whether the pawn can get to the finish, and to all that is meant to be picked up."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from leveleditor.analysis.findings import Solution
from leveleditor.analysis.naming import metres, named
from leveleditor.analysis.obstacles import nearest_approach
from leveleditor.analysis.problems import Fix, Problem, replacing
from leveleditor.analysis.reach import Reach
from leveleditor.analysis.route.finder import RouteFinder
from leveleditor.analysis.ways import START
from leveleditor.geometry.arrays import UP, as_vec3, norm
from leveleditor.model import presets
from leveleditor.model.level import Level
from leveleditor.model.shapes import LevelObject, Marker

# Each of these is measured against every place, so a level full of them gets the rest in short.
_MOST_MEASURED = 100


def farthest_finish(reach: Reach) -> Fix | None:
    if not reach.is_firm.any():
        return None
    farthest = reach.ways.feet[np.where(reach.is_firm, reach.walked, -1).argmax()]
    return replacing("Add a finish at the farthest place", presets.finish(as_vec3(farthest.round(3))))


def no_route(level: Level, solution: Solution) -> Iterator[Problem]:
    if (obstacle := solution.obstacle) and any(item.role == "finish" for item in level.objects):
        opening = "No route. " if solution.verdict == "no-route" else "Undecided. "
        position = obstacle.cut.start if obstacle.cut else obstacle.nearest
        yield Problem(solution.verdict, opening + solution.reason, obstacle.object_ids, position)


def unsurveyed(reach: Reach) -> Iterator[Problem]:
    if not reach.is_whole and reach.solution.verdict != "undecided":
        message = "The level is too large to explore whole, so it is not checked for traps or for things out of reach."
        yield Problem("undecided", message)


def out_of_reach(reach: Reach) -> Iterator[Problem]:
    ways = reach.ways
    pickups = ways.with_role("key", "checkpoint", "coin") if reach.is_whole and reach.is_firm.any() else []
    # What is touched in dying is kept, but only a pawn with a life to spare can use it.
    takes = reach.usable & ((ways.target != ways.nowhere) | (reach.level.rules.lives > 1))
    lost = [(row, item) for row, item in pickups if not takes[ways.touching(row)].any()]
    yield from _behind_finishes(reach, [(row, item) for row, item in pickups if takes[ways.touching(row)].any()])
    for count, (row, item) in enumerate(lost):
        message, fix = f"{named(item, 'The')} is out of reach", None
        if count < _MOST_MEASURED:
            gap = nearest_approach(ways, reach.reached, [item])[2]
            is_locked_in = (ways.target[ways.touching(row)] != ways.nowhere).any() and not ways.banned.any()
            message += (
                ", behind a door that cannot be opened"
                if is_locked_in
                else f": the pawn stands {metres(gap, 1)} from it at best" * (gap >= 0.05)
            )
            fix = _brought_near(reach, item)
        yield Problem(f"unreachable-{item.role}", message + ".", (item.id,), fix=fix)


def _behind_finishes(reach: Reach, pickups: list[tuple[int, LevelObject]]) -> Iterator[Problem]:
    """The survey goes through finishes. If that seems to matter, another one keeps clear of them, as of hazards."""
    ways, level = reach.ways, reach.level
    finishes = {row: item for row, item in ways.with_role("finish") if not item.key_names and not item.motion}
    if not pickups or not finishes:
        return
    goes_on = reach.usable.copy()
    for row in finishes:
        goes_on[ways.touching(row)] = False
    takes = reach.usable & ways.flood(START, ways.lengths(goes_on)).reached[ways.source]
    if not (suspects := [(row, item) for row, item in pickups if not takes[ways.touching(row)].any()]):
        return
    hazards = {item.id: replace(item, role="hazard", key=None) for item in finishes.values()}
    finder = RouteFinder(replace(level, objects=[hazards.get(item.id, item) for item in level.objects]))
    wary = Reach(finder.explored(), reach.solution)
    for count, (row, item) in enumerate(suspects if wary.is_whole else []):
        if not wary.usable[wary.ways.touching(row)].any():
            message = f"{named(item, 'The')} is out of reach, behind a finish that ends the run first."
            fix = _brought_near(wary, item) if count < _MOST_MEASURED and wary.is_firm.any() else None
            yield Problem(f"unreachable-{item.role}", message, (item.id,), fix=fix)


def _brought_near(reach: Reach, item: LevelObject) -> Fix:
    lift = UP * (0 if type(item) is Marker else reach.level.pawn.height / 2)
    spots = reach.ways.feet[reach.is_firm[:-1]] + lift
    spot = spots[norm(spots - item.position).argmin()].round(3)
    return replacing("Move it within reach", replace(item, position=as_vec3(spot)))
