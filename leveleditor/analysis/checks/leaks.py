"""Keys and finishes that the route takes through a wall or a floor, which a touch's reach allows."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from leveleditor.analysis.naming import named
from leveleditor.analysis.obstacles import gaps_to
from leveleditor.analysis.problems import Fix, Problem, replacing
from leveleditor.analysis.reach import Reach
from leveleditor.analysis.stages import volumes_in
from leveleditor.core.records import DOOR, REACH
from leveleditor.geometry.arrays import UP, Floats, as_vec3, norm, unit
from leveleditor.geometry.rays import Ray, cast
from leveleditor.geometry.volumes import Volumes, volumes_of
from leveleditor.model.shapes import LevelObject

# In metres: beyond the reach of a touch.
_CLEAR = 0.05
# In the pawn's heights: if the thing comes into view within this walk, the pawn has only brushed it round a corner.
_ROUND_A_CORNER = 2
_MOST_LOOKED_AT = 100


def leaks(reach: Reach) -> Iterator[Problem]:
    ways, pawn, route = reach.ways, reach.level.pawn, reach.solution.positions
    boxes = ways.survey.world.boxes
    solids = volumes_in(boxes[np.append(ways.survey.world.actors["role"] == DOOR, True)[boxes["actor"]]])
    low, high = solids.bounds()
    for row, item in ways.with_role("key", "finish")[:_MOST_LOOKED_AT] if len(route) else []:
        own = volumes_of([item], pawn)
        feet = _touched_at(own, route if item.role == "key" else route[-1:], reach)
        if feet is None or item.motion:
            continue
        middle, room = own.centre.mean(axis=0), (_ROUND_A_CORNER + 1) * pawn.height
        near = solids[np.flatnonzero(((low < middle + room) & (high > middle - room)).all(axis=1))]
        near = near[near.distances(middle[None])[:, 0] > _CLEAR]  # not what it is set into
        if (hit := _hidden_by(near, feet + UP * pawn.height / 2, middle)) is None:
            continue
        is_open = reach.walks & np.isfinite(
            ways.costs(reach.keys.difference(item.key_names if item.role == "key" else ()))
        )
        touching = ways.source[ways.touching(row)]
        first = touching[norm(ways.feet[touching] - feet).argmin()] if len(touching) else 0
        eyes = ways.feet[list(ways.around(int(first), _ROUND_A_CORNER * pawn.height, is_open))] + UP * pawn.height / 2
        if all(_hidden_by(near, eye, middle) for eye in eyes):
            wall = reach.level.objects[near.owner[hit[0]]]
            message = f"The route touches {named(item)} through {named(wall)}."
            yield Problem(
                f"{item.role}-leak", message, (item.id,), as_vec3(feet.round(3)), _moved_clear(item, own, *hit[1:])
            )


def _touched_at(own: Volumes, route: Floats, reach: Reach) -> Floats | None:
    pawn, (low, high) = reach.level.pawn, own.owner_bounds()
    near = route[((route > low - pawn.height - _CLEAR) & (route < high + pawn.radius + _CLEAR)).all(axis=1)]
    return next(iter(near[gaps_to(own, pawn, near).min(axis=0) < 2 * REACH]), None)


def _hidden_by(solids: Volumes, eye: Floats, point: Floats) -> tuple[int, Floats, Floats] | None:
    """The first box between the two, where the line meets it, and its normal there."""
    ray = Ray(eye, unit(point - eye))
    distances, normals = cast(ray, solids)
    if distances.min(initial=np.inf) >= norm(point - eye):
        return None
    return int(distances.argmin()), ray.at(distances.min()), normals[distances.argmin()]


def _moved_clear(item: LevelObject, own: Volumes, point: Floats, normal: Floats) -> Fix:
    beyond = ((point - own.corners()) @ normal - own.radius[:, None]).min()
    moved = replace(item, position=as_vec3(item.position - normal * (_CLEAR - beyond)))
    return replacing("Move it out of reach of that side", moved)
