"""The world that the survey plays in: nothing moves in it, and every touch sets a bit."""

from collections.abc import Iterable, Iterator

import numpy as np

from leveleditor.core import records
from leveleditor.core.records import NONE, Records, World
from leveleditor.core.survey_records import FIRST_ACTOR_BIT
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import AXES, UP, Floats, dot, matmul, norm, unit
from leveleditor.geometry.boxes import Volumes, boxes, joined
from leveleditor.play.tree import tree_of
from leveleditor.play.world import CompiledLevel, boxes_of, empty_scratch

# The dot product with these irrational weights hashes a point to one number.
_SCATTER = np.sqrt([2.0, 3.0, 5.0])
# In metres. It is added to each half size when fits are compared, so that flat boxes do not all have no volume.
_FIT_PADDING = 0.1


def static_world(compiled: CompiledLevel) -> World:
    """Returns a world in which doors and static hazards keep their roles, and all other actors are coins.

    A moving actor fills all the space that it ever sweeps. So the survey finds where it matters, and the driver finds
    when.
    """
    world = compiled.world
    actors = world.actors.copy()
    moves = actors["cycle"] > 0
    harms = (actors["role"] == records.HAZARD) & ~moves
    actors["role"][~harms & (actors["role"] != records.DOOR)] = records.COIN
    actors["gone_bit"] = np.where(harms, NONE, FIRST_ACTOR_BIT + np.arange(len(actors)))
    actors["cycle"] = 0
    table, nodes = world.boxes, world.nodes
    table = _without_copies(_with_sweeps(compiled, np.flatnonzero(moves).tolist()) if moves.any() else table)
    if table is not world.boxes:
        nodes = tree_of(*volumes_in(table).bounds())
    rules = world.rules.copy()
    # There is no need to watch a fall once it has passed everything.
    lowest = nodes[1]["low"][1] - 2 * compiled.level.pawn.height
    rules["kill_height"] = max(rules["kill_height"][0], min(lowest, compiled.start.position[1] - 1))
    slots, keys = np.zeros(len(table), records.SLOT), np.zeros_like(world.keys)
    return World(world.pawn, rules, empty_scratch(), nodes, table, actors, world.stops, keys, slots)


def volumes_in(table: Records) -> Volumes:
    axes = np.stack([table["x"], table["y"], table["z"]], axis=2)
    return Volumes(table["centre"], axes, table["half"], table["radius"], table["owner"].astype(np.int64))


def _without_copies(table: Records) -> Records:
    """Drops exact copies of a solid, which block no more than the first one and slow every tick down."""
    piled = np.unique(dot(table["centre"], _SCATTER), return_inverse=True, return_counts=True)
    rows = np.flatnonzero((piled[2][piled[1]] > 1) & (table["actor"] == NONE))
    forms = np.column_stack([table[field][rows] for field in ("centre", "x", "y", "half", "radius", "top")])
    copies = np.delete(rows, np.unique(forms, axis=0, return_index=True)[1])
    return np.delete(table, copies) if len(copies) else table


def _with_sweeps(compiled: CompiledLevel, movers: list[int]) -> Records:
    table = compiled.world.boxes
    order = np.argsort(table["actor"], kind="stable")
    firsts = np.searchsorted(table["actor"][order], np.arange(len(compiled.actors.objects) + 1))
    parts = [table[~np.isin(table["actor"], movers)]]
    for actor in movers:
        own = volumes_in(table[order[firsts[actor] : firsts[actor + 1]]])
        legs = list(sweeps(compiled.actors.motions.legs(actor), own))
        swept = joined(legs, [np.zeros(len(leg), np.int64) for leg in legs])
        part = boxes_of([compiled.actors.objects[actor]], swept, swept.bounds()[1][:, 1])
        part["owner"], part["actor"] = own.owner[0], actor
        parts.append(part)
    return np.concatenate(parts, dtype=records.BOX)


def sweeps(legs: Iterable[tuple[Floats, Floats]], volumes: Volumes) -> Iterator[Volumes]:
    """Yields boxes that hold the volumes all the way along each leg of a motion."""
    for start, end in legs:
        if len(volumes) == 1 and not volumes.half.any():
            # A sphere sweeps an exact capsule.
            half = np.array([[0, norm(end - start) / 2, 0]])
            yield boxes(
                half, volumes.radius, volumes.centre + (start + end) / 2, rotation.frame_along(unit(end - start)[None])
            )
            continue
        # Anything else gets the smaller of two boxes: one aligned with the object, and one with the leg.
        fits = [_fitted(volumes, axes, start, end) for axes in (volumes.axes[0], _upright_frame(end - start))]
        yield min(fits, key=lambda fit: float(np.prod(fit.half + _FIT_PADDING)))


def _upright_frame(heading: Floats) -> Floats:
    """Returns axes with Z along the heading and X horizontal."""
    forward, right = unit(heading), unit(np.cross(UP, heading))
    right = right if right.any() else AXES[0]
    return np.stack([right, np.cross(forward, right), forward], axis=1)


def _fitted(volumes: Volumes, axes: Floats, start: Floats, end: Floats) -> Volumes:
    corners, margin = volumes.corners().reshape(-1, 3), volumes.radius.max()
    points = matmul(np.concatenate([corners + start, corners + end]), axes)
    low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
    return boxes((high - low)[None] / 2, 0.0, dot(axes, low + high) / 2, axes)
