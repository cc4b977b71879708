"""Whether a door keeps anyone out."""

from collections.abc import Iterator

import numpy as np

from leveleditor.analysis.naming import key_words, named
from leveleditor.analysis.planning import Planner
from leveleditor.analysis.problems import Problem
from leveleditor.analysis.reach import Reach
from leveleditor.analysis.ways import START, Keys
from leveleditor.geometry.arrays import Ints, as_vec3
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.shapes import LevelObject

# In the pawn's heights, beyond the door's own width: a way round that is no longer than this is a leak beside it.
_LEAK = 4
_MOST_DOORS = 100


def skipped_doors(reach: Reach) -> Iterator[Problem]:
    """A door whose far side is reached without its key, if that is close by or saves the key on the way to the finish.

    A door to a side room, or one that the finish does not lie behind, is the designer's own business.
    """
    ways, doors = reach.ways, [(row, item) for row, item in reach.ways.with_role("door") if item.key_names]
    planners: dict[Keys, Planner] = {}
    through_doors = _open_route(reach) if doors else np.zeros(0, np.int64)
    for row, door in doors[:_MOST_DOORS]:
        keys = frozenset(door.key_names)
        if keys not in planners:
            planners[keys] = Planner(ways, shut=keys).roam()
        roamed, edges = planners[keys], ways.touching(row)
        near, far, width = _sides(reach, door, edges)
        near, far = near[roamed.reached[near]], far[roamed.reached[far]]
        if not len(near) or not len(far):
            continue
        if reach.walked[far].min() < reach.walked[near].min():
            near, far = far, near
        flood = ways.flood(near, ways.lengths(roamed.usable))
        end = int(far[flood.cost[far].argmin()])
        spares_key = np.isin(edges, through_doors).any() and roamed.usable[ways.finishing(roamed.keys_found)].any()
        if flood.cost[end] < width + _LEAK * reach.level.pawn.height or (spares_key and flood.reached[end]):
            path = ways.path(flood, end)
            how, board = "over" if ways.jumps[path].any() else "round", reach.springboard(path)
            message = f"The pawn can go {how} {named(door)} without {key_words(door.key_names)}"
            message += f", by jumping from {named(board)}." if board else "."
            leak = ways.feet[ways.target[path[len(path) // 2]]]
            yield Problem("door-skipped", message, (door.id,), as_vec3(leak.round(3)))


def _open_route(reach: Reach) -> Ints:
    """The shortest way to the finish if every door were open."""
    ways = reach.ways
    flood, ends = ways.flood(START, ways.costs(ways.all_keys)), ways.source[ways.finishing(ways.all_keys)]
    return np.array(ways.path(flood, ends[flood.cost[ends].argmin()]) if len(ends) else [], np.int64)


def _sides(reach: Reach, door: LevelObject, edges: Ints) -> tuple[Ints, Ints, float]:
    """The places just before each face of a door, and its width."""
    ways, box = reach.ways, volumes_of([door], reach.level.pawn)[:1]
    edges = edges[~ways.jumps[edges]]
    places = np.unique(np.concatenate([ways.source[edges], ways.target[edges]]))
    places = places[places != ways.nowhere].astype(np.int64)
    depth = int(box.half[0].argmin())
    local = box.to_local(ways.feet[places] + [0, reach.level.pawn.height / 2, 0])[0]
    tilts = np.abs(box.axes[0, 1])
    is_level = (tilts < 0.5) | (tilts == tilts.min())  # a door on its corner has no level axis
    is_before = ((np.abs(local) <= box.half[0]) | ~is_level | (np.arange(3) == depth)).all(axis=1)
    if is_level[depth]:
        # On top of the door, or of the wall beside it, is no side.
        low, high = box.bounds()
        heights = ways.feet[places, 1]
        is_before &= (heights < high[0, 1] - reach.level.pawn.radius) & (heights + reach.level.pawn.height > low[0, 1])
    side = np.where(is_before & ~ways.places["in_door"][places], local[:, depth], 0)
    return places[side > box.half[0, depth]], places[side < -box.half[0, depth]], 2 * float(box.half[0][is_level].max())
