"""Whether play can begin."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from leveleditor.analysis.naming import named
from leveleditor.analysis.problems import Fix, Problem, ids_of, replacing
from leveleditor.geometry.arrays import UP, as_vec3, vector
from leveleditor.geometry.proximity import fall_distance, overlapping_owners
from leveleditor.geometry.start import free_spot_near, start_of
from leveleditor.geometry.volumes import Volumes, capsule, volumes_of
from leveleditor.model import presets
from leveleditor.model.level import Level
from leveleditor.model.shapes import LevelObject

# Play eases the pawn out of an overlap. One of less than this share of its radius is not noticed.
_UNNOTICED = 1 / 3


def start_problems(level: Level) -> Iterator[Problem]:
    starts, start = [item for item in level.objects if item.role == "start"], start_of(level.objects, level.pawn)
    if not starts:
        fix = replacing("Add a start where play begins now", presets.start(start.position))
        yield Problem("no-start", "The level has no start, so play begins on the floor nearest the origin.", fix=fix)
        return
    for extra in starts[1:]:
        message = f"Play begins at another start, so {named(extra)} is never used."
        yield Problem("extra-start", message, (extra.id,), fix=Fix("Delete it", remove=(extra.id,)))

    feet, blocking = vector(start.position), [item for item in level.objects if item.blocks]
    solids, body = volumes_of(blocking, level.pawn), capsule(level.pawn, feet[None])
    body = Volumes(body.centre, body.axes, body.half, body.radius * (1 - _UNNOTICED), body.owner)
    if walls := [blocking[row] for row in np.unique(overlapping_owners(body, solids)[1]).tolist()]:
        code, message = "start-in-wall", f"The start is inside {named(walls[0])}."
    elif not _lands(level, body, solids):
        code, message = "start-over-nothing", "There is no floor under the start."
    else:
        return
    yield Problem(code, message, ids_of([starts[0], *walls]), start.position, _moved_clear(level, starts[0], feet))


def _lands(level: Level, body: Volumes, solids: Volumes) -> bool:
    (low, high), (least, most) = solids.bounds(), body.bounds()
    under = solids[np.flatnonzero(((low <= most) & (high >= least - np.where(UP, np.inf, 0))).all(axis=1))]
    fall = fall_distance(body[np.zeros(len(under), np.int64)], under).min(initial=np.inf)
    end = -np.inf if level.rules.kill_height is None else level.rules.kill_height
    return bool(least[0, 1] - fall > end)


def _moved_clear(level: Level, start: LevelObject, feet: np.ndarray) -> Fix | None:
    spot = free_spot_near(level.objects, level.pawn, feet)
    if spot is None:
        return None
    return replacing(
        "Move it to the nearest free floor", replace(start, position=as_vec3(spot - feet + start.position))
    )
