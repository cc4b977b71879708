"""Turns a level into the arrays that the kernels play."""

import math
from collections.abc import Sequence

import numpy as np

from leveleditor.core import records
from leveleditor.core.facade import Simulator
from leveleditor.core.records import NONE, Bits, Records, World
from leveleditor.geometry.arrays import Floats
from leveleditor.geometry.boxes import Volumes
from leveleditor.geometry.portable import sin_cos
from leveleditor.geometry.start import Start
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.level import Level
from leveleditor.model.settings import KILL_DEPTH, Pawn
from leveleditor.model.shapes import Cylinder, LevelObject
from leveleditor.play.actors import Actors, is_actor
from leveleditor.play.tree import tree_of

# In degrees. A slope of just `max_slope` must stay walkable however it is turned and rounded.
_SLOPE_TOLERANCE = 0.01
_BOXES_PER_BATCH = 2048
# The log has room for an event of each actor, and for this many more.
_SPARE_EVENTS = 4096


class CompiledLevel:
    """A level compiled into the kernels' arrays, with one start. Only one thread may use it at a time.

    `with_scenery`, the decor that moves or depends on signals has actors too. They have no boxes, and are only drawn.
    """

    def __init__(self, level: Level, start: Start, *, with_scenery: bool = False) -> None:
        self.level, self.start = level, start
        objects = level.objects
        # Most objects are plain solids, and are passed over quickly.
        is_solid = np.fromiter(
            [item.role == "solid" and not (item.when or item.motion) for item in objects], bool, len(objects)
        )
        acts = ~is_solid
        acts[acts] = [is_actor(objects[row]) for row in np.flatnonzero(acts).tolist()]
        scenery = (
            [item for item in objects if (item.when or item.motion) and not is_actor(item)] if with_scenery else []
        )
        self.actors = actors = Actors([*(objects[row] for row in np.flatnonzero(acts).tolist()), *scenery], level.pawn)

        volumes = volumes_of(objects, level.pawn)
        low, high = volumes.bounds()
        lowest = float(low[:, 1].min()) if objects else 0.0
        in_play = np.flatnonzero((acts | is_solid)[volumes.owner])
        volumes, low, high = volumes[in_play], low.take(in_play, axis=0), high.take(in_play, axis=0)
        boxes = boxes_of(objects, volumes, high[:, 1])
        is_actor_box = acts[volumes.owner]
        rows = (np.cumsum(acts) - 1)[volumes.owner[is_actor_box]]
        boxes["actor"][is_actor_box], boxes["frame"][is_actor_box] = rows, actors.table["frame"][rows]
        homes = give_homes(boxes)
        # A moving object is indexed by all the space that it ever sweeps, so the tree never changes.
        low[is_actor_box] += actors.motions.low[rows]
        high[is_actor_box] += actors.motions.high[rows]

        # A lift that goes down is no fall.
        rides = np.flatnonzero(is_actor_box)[np.isin(actors.table["role"][rows], (records.SOLID, records.DOOR))]
        rules = _rules_of(level, float(low[rides, 1].min(initial=lowest)))
        rules["first_signal"], rules["signals"] = len(actors.key_names), len(actors.signal_names)
        rules["first_word"], rules["has_movers"] = actors.first_word, len(homes) > 0
        world = World(
            pawn_record(level.pawn),
            rules,
            empty_scratch(),
            tree_of(low, high),
            boxes,
            actors.table,
            actors.stops,
            actors.terms,
            np.zeros(len(boxes), records.SLOT),
            homes,
            np.zeros(len(actors.table) + _SPARE_EVENTS, records.EVENT),
        )
        self.simulator = Simulator(world, actors.byte_count)
        self.world = self.simulator.world

    def new_state(self) -> tuple[Records, Bits]:
        """Returns one `STATE` and its bits, as they are before the first tick."""
        states = np.zeros(1, records.STATE)
        states["respawn"], states["respawn_yaw"] = self.start.position, self.start.yaw
        states["lives"] = self.level.rules.lives
        states["checkpoint"] = states["carrier"] = states["message"] = NONE
        return states, np.zeros(self.actors.byte_count, np.uint8)


def give_homes(boxes: Records) -> Records:
    """Returns a `HOME` for each box that moves, and points the box to it."""
    rows = np.flatnonzero(boxes["frame"] != NONE)
    homes = np.zeros(len(rows), records.HOME)
    homes["centre"], homes["top"], boxes["home"][rows] = boxes["centre"][rows], boxes["top"][rows], np.arange(len(rows))
    return homes


def empty_scratch() -> Records:
    scratch = np.zeros(1, records.SCRATCH)
    scratch["low"] = np.inf
    return scratch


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
    # Batches keep a large table from passing through the cache once for each field.
    for begin in range(0, len(boxes), _BOXES_PER_BATCH):
        rows = slice(begin, begin + _BOXES_PER_BATCH)
        part, some = boxes[rows], volumes[rows]
        part["centre"], part["half"], part["radius"], part["top"] = some.centre, some.half, some.radius, tops[rows]
        part["x"], part["y"], part["z"] = np.moveaxis(some.axes, 2, 0)
        part["owner"], part["actor"], part["frame"] = some.owner, NONE, NONE
    # The facets of a lying cylinder are one curved surface, not a flight of steps. Four sides make a plain box.
    faceted, closed = np.zeros((2, len(objects)), bool)
    for row in np.flatnonzero(np.bincount(volumes.owner) > 1).tolist():
        if type(item := objects[row]) is Cylinder:
            faceted[row], closed[row] = item.sides > 4 and not item.collider, not item.open
    object_top, capped = np.full(len(objects), -np.inf), np.flatnonzero(closed[volumes.owner])
    np.maximum.at(object_top, volumes.owner[capped], tops[capped])
    boxes["seamed"][faceted[volumes.owner]] = True
    boxes["top"][capped] = object_top[volumes.owner[capped]]
    return boxes
