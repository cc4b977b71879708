"""Whether the pawn can get to the finish, and to all that is meant to be picked up."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from msgspec.structs import replace

from leveleditor.analysis.findings import Solution
from leveleditor.analysis.naming import metres, named
from leveleditor.analysis.obstacles import nearest_approach
from leveleditor.analysis.problems import Fix, Problem, replacing
from leveleditor.analysis.reach import Reach
from leveleditor.analysis.stages import volumes_in
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import TOUCH, UP, as_vec3, norm
from leveleditor.geometry.volumes import capsule, volumes_of
from leveleditor.model import presets
from leveleditor.model.level import Level
from leveleditor.model.shapes import LevelObject, Marker, Rectangle

# Each of these is measured against every place, so a level full of them gets the rest in short.
_MOST_MEASURED = 100
# In metres: beyond the reach of a touch.
_CLEAR = 0.05


def farthest_finish(reach: Reach) -> Fix | None:
    if not reach.is_firm.any():
        return None
    farthest = reach.ways.feet[np.where(reach.is_firm, reach.walked, -1).argmax()]
    return replacing("Add one, as far off as the pawn gets", presets.finish(as_vec3(farthest.round(3))))


def no_route(level: Level, solution: Solution) -> Iterator[Problem]:
    if solution.obstacle and any(item.role == "finish" for item in level.objects):
        opening = "No route. " if solution.verdict == "no-route" else "Undecided. "
        yield Problem(
            solution.verdict, opening + solution.reason, solution.obstacle.object_ids, solution.obstacle.nearest
        )


def leaking_finish(reach: Reach) -> Iterator[Problem]:
    """A sheet has no thickness, so what stands flush against it is within reach of its other side."""
    level, pawn, feet = reach.level, reach.level.pawn, reach.solution.positions[-1:]
    if not len(feet):
        return
    boxes, body = volumes_in(reach.ways.survey.world.boxes), capsule(pawn, feet)
    spine = feet + np.outer(np.linspace(pawn.radius, pawn.height - pawn.radius, 9), UP)
    (low, high), (least, most) = boxes.bounds(), body.bounds()
    near = boxes[np.flatnonzero(((low <= most + _CLEAR) & (high >= least - _CLEAR)).all(axis=1))]
    touched = [
        level.objects[row] for row in np.unique(near.owner[near.distances(spine).min(axis=1) < pawn.radius + _CLEAR])
    ]
    sheets = [item for item in touched if type(item) is Rectangle and item.role == "solid" and not item.collider]
    for finish, sheet in product([item for item in touched if item.role == "finish" and not item.motion], sheets):
        normal, volumes = rotation.matrix(sheet.rotation)[:, 2], volumes_of([finish], pawn)
        away = normal * np.sign((sheet.position - body.centre[0]) @ normal)
        beyond = (volumes.corners() - sheet.position) @ away - volumes.radius[:, None]
        if beyond.min() > -TOUCH and (volumes.centre.mean(axis=0) - sheet.position) @ away > _CLEAR:
            moved = replace(finish, position=as_vec3(finish.position + away * (_CLEAR - beyond.min())))
            message = f"The route ends by touching the finish through {named(sheet)}."
            fix = replacing(f"Move it {_CLEAR * 100:g} cm clear", moved)
            yield Problem("finish-leak", message, (finish.id,), as_vec3(feet[0].round(3)), fix)
            return


def unsurveyed(reach: Reach) -> Iterator[Problem]:
    if not reach.is_whole and reach.solution.verdict != "undecided":
        message = "The level is too large to explore whole, so it is not checked for traps or for things out of reach."
        yield Problem("undecided", message)


def out_of_reach(reach: Reach) -> Iterator[Problem]:
    ways = reach.ways
    pickups = ways.with_role("key", "checkpoint", "coin") if reach.is_whole and reach.is_firm.any() else []
    lost = [(row, item) for row, item in pickups if not reach.usable[ways.touching(row)].any()]
    for count, (row, item) in enumerate(lost):
        message, fix = f"{named(item, 'The')} is out of reach", None
        if count < _MOST_MEASURED:
            gap = nearest_approach(ways, reach.reached, [item])[2]
            is_locked_in = len(ways.touching(row)) and not ways.banned.any()
            message += (
                ", behind a door that cannot be opened"
                if is_locked_in
                else f": the pawn stands {metres(gap, 1)} from it at best" * (gap >= 0.05)
            )
            fix = _brought_near(reach, item)
        yield Problem(f"unreachable-{item.role}", message + ".", (item.id,), fix=fix)


def _brought_near(reach: Reach, item: LevelObject) -> Fix:
    lift = UP * (0 if type(item) is Marker else reach.level.pawn.height / 2)
    spots = reach.ways.feet[reach.is_firm[:-1]] + lift
    spot = spots[norm(spots - item.position).argmin()].round(3)
    return replacing("Move it within reach", replace(item, position=as_vec3(spot)))
