"""Turns a level into the arrays that the kernels play."""

import math
from collections.abc import Sequence

import numpy as np

from leveleditor.core import records
from leveleditor.core.facade import Simulator
from leveleditor.core.records import NONE, Bits, Records, World
from leveleditor.geometry.arrays import Floats
from leveleditor.geometry.portable import sin_cos
from leveleditor.geometry.start import Start
from leveleditor.geometry.volumes import Volumes, volumes_of
from leveleditor.model.level import Level
from leveleditor.model.settings import KILL_DEPTH, Pawn
from leveleditor.model.shapes import Cylinder, LevelObject
from leveleditor.play.actors import ROLE_CODES, Actors
from leveleditor.play.tree import tree_of

# In degrees. A slope of just `max_slope` must stay walkable however it is turned and rounded.
_SLOPE_TOLERANCE = 0.01
_BOXES_AT_ONCE = 2048


class Stage:
    """A level made ready to play, from one start. Only one thread may use it at a time."""

    def __init__(self, level: Level, start: Start) -> None:
        self.level, self.start = level, start
        objects = level.objects
        is_solid = np.fromiter([item.role == "solid" for item in objects], bool, len(objects))
        acts = ~is_solid
        acts[acts] = [objects[row].role in ROLE_CODES for row in np.flatnonzero(acts).tolist()]
        self.actors = actors = Actors([objects[row] for row in np.flatnonzero(acts).tolist()])

        volumes = volumes_of(objects, level.pawn)
        low, high = volumes.bounds()
        rules = _rules_of(level, float(low[:, 1].min()) if objects else 0.0)
        met = np.flatnonzero((acts | is_solid)[volumes.owner])
        volumes, low, high = volumes[met], low.take(met, axis=0), high.take(met, axis=0)
        boxes = boxes_of(objects, volumes, high[:, 1])
        acting = acts[volumes.owner]
        rows = (np.cumsum(acts) - 1)[volumes.owner[acting]]
        boxes["actor"][acting] = rows
        # What moves is indexed by all the space that it ever takes, so the tree never changes.
        low[acting] += actors.wander_low[rows]
        high[acting] += actors.wander_high[rows]

        nodes, slots = tree_of(low, high), np.zeros(len(boxes), records.SLOT)
        world = World(
            pawn_record(level.pawn), rules, empty_memo(), nodes, boxes, actors.table, actors.stops, actors.keys, slots
        )
        self._bit_bytes = math.ceil(len(actors.bit_names) / 8)
        self.simulator = Simulator(world, self._bit_bytes)
        self.world = self.simulator.world

    def new_state(self) -> tuple[Records, Bits]:
        """One `STATE` and its bits, before the first tick."""
        states = np.zeros(1, records.STATE)
        states["respawn"], states["respawn_yaw"] = self.start.position, self.start.yaw
        states["lives"], states["checkpoint"] = self.level.rules.lives, NONE
        return states, np.zeros(self._bit_bytes, np.uint8)


def empty_memo() -> Records:
    memo = np.zeros(1, records.MEMO)
    memo["low"] = np.inf
    return memo


def pawn_record(pawn: Pawn) -> Records:
    record = np.zeros(1, records.PAWN)
    for field in ("radius", "height", "walk_speed", "run_speed", "gravity", "step_height"):
        record[field] = getattr(pawn, field)
    sin, cos = sin_cos(math.radians(pawn.max_slope + _SLOPE_TOLERANCE))
    record["min_floor_y"], record["max_grade"] = cos, sin / cos
    record["spine"] = pawn.height - 2 * pawn.radius
    record["jump_speed"] = math.sqrt(2 * pawn.gravity * pawn.jump_height)
    return record


def _rules_of(level: Level, lowest: float) -> Records:
    record = np.zeros(1, records.RULES)
    record["grace_ticks"] = round(level.rules.grace * records.TICKS_PER_SECOND)
    record["kill_height"] = lowest - KILL_DEPTH if level.rules.kill_height is None else level.rules.kill_height
    return record


def boxes_of(objects: Sequence[LevelObject], volumes: Volumes, tops: Floats) -> Records:
    boxes = np.zeros(len(volumes), records.BOX)
    # Field by field, a large table would pass through the cache many times.
    for begin in range(0, len(boxes), _BOXES_AT_ONCE):
        rows = slice(begin, begin + _BOXES_AT_ONCE)
        part, some = boxes[rows], volumes[rows]
        part["centre"], part["half"], part["radius"], part["crown"] = some.centre, some.half, some.radius, tops[rows]
        part["x"], part["y"], part["z"] = np.moveaxis(some.axes, 2, 0)
        part["owner"], part["actor"] = some.owner, NONE
    # The facets of a lying cylinder are one curved surface, not a flight of steps. Four sides make a plain box.
    faceted, closed = np.zeros((2, len(objects)), bool)
    for row in np.flatnonzero(np.bincount(volumes.owner) > 1).tolist():
        if type(item := objects[row]) is Cylinder:
            faceted[row], closed[row] = item.sides > 4 and not item.collider, not item.open
    summit, crowned = np.full(len(objects), -np.inf), np.flatnonzero(closed[volumes.owner])
    np.maximum.at(summit, volumes.owner[crowned], tops[crowned])
    boxes["seamed"][faceted[volumes.owner]] = True
    boxes["crown"][crowned] = summit[volumes.owner[crowned]]
    return boxes
