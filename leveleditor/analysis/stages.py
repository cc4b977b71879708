"""A level as the survey plays it: timeless, and with every touch leaving a mark."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from leveleditor.core import records
from leveleditor.core.records import NONE, Records, World
from leveleditor.core.survey_records import FIRST_ACTOR_BIT
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import AXES, UP, Floats, dot, matmul, norm, unit
from leveleditor.geometry.motion import route
from leveleditor.geometry.volumes import Volumes, boxes, joined
from leveleditor.model.shapes import LevelObject
from leveleditor.play.tree import tree_of
from leveleditor.play.world import Stage, boxes_of, empty_memo

# Turns a point into one number that other points are unlikely to share.
_SCATTER = np.sqrt([2.0, 3.0, 5.0])


def timeless(stage: Stage) -> World:
    """A world in which only still hazards and doors keep their roles, and the rest are coins.

    What moves fills all the space that it ever takes. The survey finds where it matters; the pilot finds when.
    """
    world = stage.world
    actors = world.actors.copy()
    moves = actors["cycle"] > 0
    harms = (actors["role"] == records.HAZARD) & ~moves
    actors["role"][~harms & (actors["role"] != records.DOOR)] = records.COIN
    actors["gone_bit"] = np.where(harms, NONE, FIRST_ACTOR_BIT + np.arange(len(actors)))
    actors["cycle"] = 0
    table, nodes = world.boxes, world.nodes
    table = _without_copies(_with_sweeps(stage, np.flatnonzero(moves).tolist()) if moves.any() else table)
    if table is not world.boxes:
        nodes = tree_of(*volumes_in(table).bounds())
    rules = world.rules.copy()
    # There is no need to watch a fall once it has passed everything.
    lowest = nodes[1]["low"][1] - 2 * stage.level.pawn.height
    rules["kill_height"] = max(rules["kill_height"][0], min(lowest, stage.start.position[1] - 1))
    slots, keys = np.zeros(len(table), records.SLOT), np.zeros_like(world.keys)
    return World(world.pawn, rules, empty_memo(), nodes, table, actors, world.stops, keys, slots)


def volumes_in(table: Records) -> Volumes:
    axes = np.stack([table["x"], table["y"], table["z"]], axis=2)
    return Volumes(table["centre"], axes, table["half"], table["radius"], table["owner"].astype(np.int64))


def _without_copies(table: Records) -> Records:
    """A pile of copies stops the pawn no better than one of them, and takes far longer to play."""
    piled = np.unique(dot(table["centre"], _SCATTER), return_inverse=True, return_counts=True)
    rows = np.flatnonzero((piled[2][piled[1]] > 1) & (table["actor"] == NONE))
    forms = np.column_stack([table[field][rows] for field in ("centre", "x", "y", "half", "radius", "crown")])
    copies = np.delete(rows, np.unique(forms, axis=0, return_index=True)[1])
    return np.delete(table, copies) if len(copies) else table


def _with_sweeps(stage: Stage, movers: list[int]) -> Records:
    table = stage.world.boxes
    order = np.argsort(table["actor"], kind="stable")
    firsts = np.searchsorted(table["actor"][order], np.arange(len(stage.actors.objects) + 1))
    parts = [table[~np.isin(table["actor"], movers)]]
    for actor in movers:
        own = volumes_in(table[order[firsts[actor] : firsts[actor + 1]]])
        legs = list(sweeps(stage.actors.objects[actor], own))
        swept = joined(legs, [np.zeros(len(leg), np.int64) for leg in legs])
        part = boxes_of([stage.actors.objects[actor]], swept, swept.bounds()[1][:, 1])
        part["owner"], part["actor"] = own.owner[0], actor
        parts.append(part)
    return np.concatenate(parts, dtype=records.BOX)


def sweeps(item: LevelObject, volumes: Volumes) -> Iterator[Volumes]:
    """For each leg of a motion, boxes along it that hold the volumes all the way."""
    assert item.motion is not None
    stops = route(item.motion)[: len(item.motion.path) + 1 + (item.motion.mode == "loop")]
    for start, end in pairwise(stops):
        if norm(end - start) == 0:
            continue
        if len(volumes) == 1 and not volumes.half.any():
            half = np.array([[0, norm(end - start) / 2, 0]])
            yield boxes(
                half, volumes.radius, volumes.centre + (start + end) / 2, rotation.frame_along(unit(end - start)[None])
            )
            continue
        # The smaller of two fits: squared with the object, or with the leg.
        fits = [_fitted(volumes, axes, start, end) for axes in (volumes.axes[0], _upright_frame(end - start))]
        yield min(fits, key=lambda fit: float(np.prod(fit.half + 0.1)))


def _upright_frame(heading: Floats) -> Floats:
    """Its Z axis is along the heading, and its X axis is level."""
    forward, right = unit(heading), unit(np.cross(UP, heading))
    right = right if right.any() else AXES[0]
    return np.stack([right, np.cross(forward, right), forward], axis=1)


def _fitted(volumes: Volumes, axes: Floats, start: Floats, end: Floats) -> Volumes:
    corners, margin = volumes.corners().reshape(-1, 3), volumes.radius.max()
    points = matmul(np.concatenate([corners + start, corners + end]), axes)
    low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
    return boxes((high - low)[None] / 2, 0.0, dot(axes, low + high) / 2, axes)
