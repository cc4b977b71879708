"""Checks that the pawn can spawn safely, at the start and at each checkpoint."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from leveleditor.analysis.checks.problems import Fix, Problem, ids_of, replacing
from leveleditor.analysis.findings import named
from leveleditor.core.records import TOUCH_DISTANCE
from leveleditor.geometry.arrays import UP, as_vec3, vector
from leveleditor.geometry.boxes import Volumes
from leveleditor.geometry.proximity import fall_distance, overlapping_owners
from leveleditor.geometry.rays import floor_below
from leveleditor.geometry.start import body_at, free_spot_near, start_of
from leveleditor.geometry.sweeps import swept_volumes
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model import presets
from leveleditor.model.level import Level
from leveleditor.model.shapes import LevelObject, Marker
from leveleditor.model.wiring import is_present


def start_problems(level: Level) -> Iterator[Problem]:
    starts, start = [item for item in level.objects if item.role == "start"], start_of(level.objects, level.pawn)
    if not starts:
        fix = replacing("Add a start where play begins now", presets.start(start.position))
        yield Problem("no-start", "The level has no start, so play begins on the floor nearest the origin.", fix=fix)
        return
    for extra in starts[1:]:
        message = f"Play begins at another start, so {named(extra)} is never used."
        yield Problem("extra-start", message, (extra.id,), fix=Fix("Delete it", remove=(extra.id,)))

    feet, blocking = (
        vector(start.position),
        [item for item in level.objects if item.blocks and (not item.when or is_present(item, ()))],
    )
    solids, body = volumes_of(blocking, level.pawn), body_at(level.pawn, feet[None])
    if walls := [blocking[row] for row in np.unique(overlapping_owners(body, solids)[1]).tolist()]:
        code, message = "start-in-wall", f"The start is inside {named(walls[0])}."
    elif not _lands(level, body, solids):
        code = "start-over-nothing"
        message = "There is no floor under the start, above the height at which a fall ends."
    else:
        return
    yield Problem(code, message, ids_of([starts[0], *walls]), start.position, _moved_clear(level, starts[0], feet))


def spawns_in_hazards(level: Level) -> Iterator[Problem]:
    markers = [item for item in level.objects if type(item) is Marker and not item.motion]
    hazards = [item for item in level.objects if item.role == "hazard" and not item.fragile] if markers else []
    bodies = volumes_of(markers, level.pawn)
    bodies = Volumes(bodies.centre, bodies.axes, bodies.half, bodies.radius + TOUCH_DISTANCE, bodies.owner)
    rows, others = overlapping_owners(bodies, swept_volumes(hazards, level.pawn))
    for row, other in sorted(dict(zip(rows.tolist(), others.tolist(), strict=True)).items()):
        marker, hazard = markers[row], hazards[other]
        where = f"in the path of {named(hazard)}" if hazard.motion else f"in {named(hazard)}"
        message = f"{named(marker, 'The')} is {where}, so a player who waits there loses every life."
        yield Problem("spawn-in-hazard", message, (marker.id, hazard.id), marker.position)


def _lands(level: Level, body: Volumes, solids: Volumes) -> bool:
    """Checks that a body that overlaps nothing comes to rest above the kill height."""
    (low, high), (least, most) = solids.bounds(), body.bounds()
    under = solids[np.flatnonzero(((low <= most) & (high >= least - np.where(UP, np.inf, 0))).all(axis=1))]
    end = -np.inf if level.rules.kill_height is None else level.rules.kill_height
    # One ray settles nearly every case. Sweeping the capsule takes longer than all the other static checks together.
    floor = floor_below(body.centre[0], under)
    if floor is not None and floor[1] > end:
        return True
    fall = fall_distance(body[np.zeros(len(under), np.int64)], under).min(initial=np.inf)
    return bool(least[0, 1] - fall > end)


def _moved_clear(level: Level, start: LevelObject, feet: np.ndarray) -> Fix | None:
    spot = free_spot_near(level.objects, level.pawn, feet)
    if spot is None:
        return None
    if spot[0] < feet[0]:
        # From the middle of a wall, the game pushes the pawn towards +X, and the other problems assume that side.
        opposite = np.array([2 * feet[0] - spot[0], *spot[1:]])
        found = free_spot_near(level.objects, level.pawn, opposite)
        spot = opposite if found is not None and np.allclose(found, opposite) else spot
    return replacing(
        "Move it to the nearest free floor", replace(start, position=as_vec3(spot - feet + start.position))
    )
