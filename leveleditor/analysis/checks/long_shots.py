"""Slopes and jumps that only just keep a level from being finished. Each is found by solving for a luckier pawn."""

import math
from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from leveleditor.analysis.naming import named, place
from leveleditor.analysis.obstacles import gaps_to
from leveleditor.analysis.problems import Problem, ids_of
from leveleditor.analysis.reach import Reach
from leveleditor.analysis.route.finder import solve
from leveleditor.core.survey_records import NEARLY_CLIMBS
from leveleditor.geometry.arrays import Floats, as_vec3
from leveleditor.geometry.pairs import meeting_pairs
from leveleditor.geometry.start import top_faces
from leveleditor.geometry.volumes import Volumes
from leveleditor.model.settings import PAWN_LIMITS
from leveleditor.model.shapes import LevelObject
from leveleditor.play.simulation import simulate

# For each luckier pawn: about five seconds. A level that took half of it to explore is not tried again.
_TICKS = 10_000_000


def long_shots(reach: Reach) -> Iterator[Problem]:
    ways = reach.ways
    if reach.solution.verdict == "no-route" and ways.finishes and ways.survey.ticks < _TICKS // 2:
        yield from _steep_slope(reach, ways.survey.solids)
        yield from _long_jump(reach, ways.survey.solids)


def _steep_slope(reach: Reach, solids: Volumes) -> Iterator[Problem]:
    pawn, luck = reach.level.pawn, _luckier(reach, "max_slope")
    faces = top_faces(solids, luck["max_slope"])
    faces = faces[faces.axes[:, 1, 2] < reach.ways.survey.world.pawn["min_floor_y"][0]]
    if not len(faces) or (stride := _first_new_ground(reach, luck)) is None:
        return
    gaps = gaps_to(faces, pawn, stride[-1:])[:, 0]
    if gaps.min() < pawn.radius:
        item, slope = reach.level.objects[faces.owner[gaps.argmin()]], math.acos(faces.axes[gaps.argmin(), 1, 2])
        message = f"{named(item, 'The')} is {math.degrees(slope):.3g}° steep, and the pawn climbs {pawn.max_slope:g}°."
        yield Problem("steep-slope", message, (item.id,), as_vec3(stride[-1].round(3)))


def _long_jump(reach: Reach, solids: Volumes) -> Iterator[Problem]:
    if not reach.ways.places["brinks"][reach.reached[:-1]].any():
        return
    flight = _first_new_ground(reach, _luckier(reach, "walk_speed", "run_speed"))
    if flight is not None and len(flight) > 2 and len(solids):
        ends = flight[[0, -1]]
        message = f"The jump from {place(ends[0])} to {place(ends[1])} is too long; a pawn a quarter faster makes it."
        yield Problem("long-jump", message, ids_of(_nearest(reach, solids, ends)), as_vec3(ends[0].round(3)))


def _luckier(reach: Reach, *fields: str) -> dict[str, float]:
    return {name: min(NEARLY_CLIMBS * getattr(reach.level.pawn, name), PAWN_LIMITS[name][1]) for name in fields}


def _first_new_ground(reach: Reach, luck: dict[str, float]) -> Floats | None:
    """The feet of a pawn that finishes with this luck, as it first comes to stand where the level's own cannot.

    They begin where it last stood before that, so there are more than two only if it came through the air.
    """
    ways, pawn = reach.ways, reach.level.pawn
    level = replace(reach.level, pawn=replace(pawn, **luck))
    played = simulate(level, solve(level, budget=_TICKS).inputs)
    ticks = np.flatnonzero(played.on_ground)
    stood, known = played.positions[ticks], ways.feet[reach.reached[:-1]]
    near = np.array([ways.survey.cell, max(pawn.step_height, pawn.radius), ways.survey.cell])
    is_new = np.ones(len(stood), bool)
    is_new[meeting_pairs((stood - near, stood + near), (known, known))[0]] = False
    first = int(is_new.argmax()) if is_new.any() else 0
    return played.positions[ticks[first - 1] : ticks[first] + 1] if first else None


def _nearest(reach: Reach, solids: Volumes, feet: Floats) -> list[LevelObject]:
    return [reach.level.objects[row] for row in solids.owner[solids.distances(feet).argmin(axis=0)].tolist()]
