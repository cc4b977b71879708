"""Finds what the pawn touches unseen: keys and finishes through a wall or a floor, and pickups inside one."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from leveleditor.analysis.checks.goals import moved_within_reach
from leveleditor.analysis.checks.problems import Fix, Problem, replacing
from leveleditor.analysis.explain.obstacles import gaps_to
from leveleditor.analysis.findings import Replay, named
from leveleditor.analysis.graph.static_world import volumes_in
from leveleditor.analysis.route.reach import Reach
from leveleditor.core.records import DOOR, TOUCH_DISTANCE
from leveleditor.geometry.arrays import UP, Floats, as_vec3, norm, unit
from leveleditor.geometry.boxes import Volumes
from leveleditor.geometry.proximity import overlapping_owners
from leveleditor.geometry.rays import Ray, cast
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.shapes import LevelObject, Sphere

# In metres. It is safely more than the distance of a touch.
_CLEARANCE = 0.05
# In pawn heights. If the object comes into view within this walk, the pawn only touched it round a corner.
_ROUND_A_CORNER = 2
# Each object is measured against the whole route, so only this many are checked.
_MAX_CHECKED = 100
# Each of these roles has a problem code "<role>-leak".
_LEAKING_ROLES = ("key", "finish")


def leaks(reach: Reach) -> Iterator[Problem]:
    graph, pawn, route = reach.graph, reach.level.pawn, reach.solution.positions
    if not len(route):
        return
    boxes = graph.survey.world.boxes
    solids = volumes_in(boxes[np.append(graph.survey.world.actors["role"] == DOOR, True)[boxes["actor"]]])
    low, high = solids.bounds()
    for row, item in graph.with_role(*_LEAKING_ROLES)[:_MAX_CHECKED]:
        own = volumes_of([item], pawn)
        feet = _touched_at(own, route if item.role == "key" else route[-1:], reach)
        if feet is None or item.motion:
            continue
        middle, room = own.centre.mean(axis=0), (_ROUND_A_CORNER + 1) * pawn.height
        near = solids[np.flatnonzero(((low < middle + room) & (high > middle - room)).all(axis=1))]
        near = near[near.distances(middle[None])[:, 0] > _CLEARANCE]  # What the object is embedded in does not hide it.
        if (hit := _hidden_by(near, feet + UP * pawn.height / 2, middle)) is None:
            continue
        is_open = reach.walks & np.isfinite(
            graph.costs(reach.keys.difference(item.key_names if item.role == "key" else ()))
        )
        touching = graph.source[graph.touching(row)]
        first = touching[norm(graph.feet[touching] - feet).argmin()] if len(touching) else 0
        eyes = graph.feet[list(graph.around(int(first), _ROUND_A_CORNER * pawn.height, is_open))] + UP * pawn.height / 2
        if all(_hidden_by(near, eye, middle) for eye in eyes):
            wall = reach.level.objects[near.owner[hit[0]]]
            message = f"The route touches {named(item)} through {named(wall)}."
            fix, replay = _moved_clear(item, own, *hit[1:]), Replay.of(reach.solution.inputs)
            yield Problem(f"{item.role}-leak", message, (item.id,), as_vec3(feet.round(3)), fix, replay)


def buried_pickups(reach: Reach) -> Iterator[Problem]:
    """One that is out of reach is reported as that."""
    graph, pawn = reach.graph, reach.level.pawn
    pickups = [item for row, item in graph.with_role("key", "coin") if reach.usable[graph.touching(row)].any()]
    if not (pickups := [item for item in pickups if not item.motion]):
        return
    walls = [item for item in reach.level.objects if item.is_fixed_solid and item.opacity == 1]
    solids, middles = volumes_of(walls, pawn, colliders=False), np.array([item.position for item in pickups])
    solids = solids[solids.half.min(axis=1) > _CLEARANCE]
    rows, others = overlapping_owners(
        volumes_of([Sphere(position=each, radius=0.01) for each in middles], pawn), solids
    )
    for row, other in sorted(dict(zip(rows.tolist(), others.tolist(), strict=True)).items())[:_MAX_CHECKED]:
        item, fix = pickups[row], None
        if reach.is_open_floor.any():
            fix = moved_within_reach(reach, item, title="Move it out")
        yield Problem("buried-pickup", f"{named(item, 'The')} is inside {named(walls[other])}.", (item.id,), fix=fix)


def _touched_at(own: Volumes, route: Floats, reach: Reach) -> Floats | None:
    pawn, (low, high) = reach.level.pawn, own.owner_bounds()
    near = route[((route > low - pawn.height - _CLEARANCE) & (route < high + pawn.radius + _CLEARANCE)).all(axis=1)]
    return next(iter(near[gaps_to(own, pawn, near).min(axis=0) < 2 * TOUCH_DISTANCE]), None)


def _hidden_by(solids: Volumes, eye: Floats, point: Floats) -> tuple[int, Floats, Floats] | None:
    """Returns the first box between the eye and the point, where the line hits it, and its normal there."""
    ray = Ray(eye, unit(point - eye))
    distances, normals = cast(ray, solids)
    if distances.min(initial=np.inf) >= norm(point - eye):
        return None
    return int(distances.argmin()), ray.at(distances.min()), normals[distances.argmin()]


def _moved_clear(item: LevelObject, own: Volumes, point: Floats, normal: Floats) -> Fix:
    beyond = ((point - own.corners()) @ normal - own.radius[:, None]).min()
    moved = replace(item, position=as_vec3(item.position - normal * (_CLEARANCE - beyond)))
    return replacing("Move it out of reach of that side", moved)
