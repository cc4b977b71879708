"""Turns a level into the arrays that the kernels play."""

import math
from collections.abc import Sequence

import numpy as np

from leveleditor.core import records
from leveleditor.core.facade import Simulator
from leveleditor.core.records import ACTOR, NONE, STOP, Bits, Records, World
from leveleditor.geometry.arrays import Floats, stacked
from leveleditor.geometry.boxes import Volumes
from leveleditor.geometry.motion import Motions
from leveleditor.geometry.portable import sin_cos
from leveleditor.geometry.start import Start
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.level import Level
from leveleditor.model.roles import ROLES
from leveleditor.model.settings import KILL_DEPTH, Pawn
from leveleditor.model.shapes import Cylinder, LevelObject, Marker
from leveleditor.play.tree import tree_of

# In degrees. A slope of just `max_slope` must stay walkable however it is turned and rounded.
_SLOPE_TOLERANCE = 0.01
_BOXES_PER_BATCH = 2048


class CompiledLevel:
    """A level compiled into the kernels' arrays, with one start. Only one thread may use it at a time."""

    def __init__(self, level: Level, start: Start) -> None:
        self.level, self.start = level, start
        objects = level.objects
        is_solid = np.fromiter([item.role == "solid" for item in objects], bool, len(objects))
        is_actor = ~is_solid
        is_actor[is_actor] = [ROLES[objects[row].role].acts for row in np.flatnonzero(is_actor).tolist()]
        self.actors = actors = Actors([objects[row] for row in np.flatnonzero(is_actor).tolist()])

        volumes = volumes_of(objects, level.pawn)
        low, high = volumes.bounds()
        rules = _rules_of(level, float(low[:, 1].min()) if objects else 0.0)
        in_play = np.flatnonzero((is_actor | is_solid)[volumes.owner])
        volumes, low, high = volumes[in_play], low.take(in_play, axis=0), high.take(in_play, axis=0)
        boxes = boxes_of(objects, volumes, high[:, 1])
        is_actor_box = is_actor[volumes.owner]
        rows = (np.cumsum(is_actor) - 1)[volumes.owner[is_actor_box]]
        boxes["actor"][is_actor_box] = rows
        # A moving object is indexed by all the space that it ever sweeps, so the tree never changes.
        low[is_actor_box] += actors.motions.low[rows]
        high[is_actor_box] += actors.motions.high[rows]

        nodes, slots = tree_of(low, high), np.zeros(len(boxes), records.SLOT)
        world = World(
            pawn_record(level.pawn),
            rules,
            empty_scratch(),
            nodes,
            boxes,
            actors.table,
            actors.stops,
            actors.keys,
            slots,
        )
        self._bit_bytes = math.ceil(len(actors.bit_names) / 8)
        self.simulator = Simulator(world, self._bit_bytes)
        self.world = self.simulator.world

    def new_state(self) -> tuple[Records, Bits]:
        """Returns one `STATE` and its bits, as they are before the first tick."""
        states = np.zeros(1, records.STATE)
        states["respawn"], states["respawn_yaw"] = self.start.position, self.start.yaw
        states["lives"], states["checkpoint"] = self.level.rules.lives, NONE
        return states, np.zeros(self._bit_bytes, np.uint8)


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
        part["owner"], part["actor"] = some.owner, NONE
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


# The kernels know a role by the constant of its name in capitals.
ROLE_CODES = {name: code for name in ROLES if (code := getattr(records, name.upper(), None)) is not None}


class Actors:
    """`table`, `stops` and `keys` are for the kernels.

    `bit_names` has the key names, and then the ids that can vanish.
    """

    def __init__(self, objects: Sequence[LevelObject]) -> None:
        self.objects = objects
        self.table = np.zeros(len(objects), ACTOR)
        self.table["position"] = stacked([item.position for item in objects], 3)
        self.table["yaw"] = [item.rotation[1] for item in objects]
        self.table["role"] = [ROLE_CODES[item.role] for item in objects]
        self.table["marker"] = [type(item) is Marker for item in objects]

        names = [item.key_names for item in objects]
        key_bits = {name: bit for bit, name in enumerate(sorted(set().union(*names)))}
        self.keys = np.array([key_bits[name] for some in names for name in some], dtype=np.int32)
        counts = [len(some) for some in names]
        self.table["end_key"] = np.cumsum(counts)
        self.table["first_key"] = self.table["end_key"] - counts

        vanishing = [row for row, item in enumerate(objects) if _can_vanish(item)]
        self.key_count = len(key_bits)
        self.table["gone_bit"] = NONE
        self.table["gone_bit"][vanishing] = self.key_count + np.arange(len(vanishing))
        self.bit_names = [*key_bits, *(objects[row].id for row in vanishing)]

        self.motions = motions = Motions([item.motion for item in objects])
        self.table["first_stop"], self.table["end_stop"] = motions.first_stop, motions.end_stop
        self.table["speed"], self.table["cycle"] = motions.speed, motions.cycle
        self.stops = np.zeros(len(motions.offsets), STOP)
        self.stops["offset"], self.stops["travelled"] = motions.offsets, motions.travelled


def _can_vanish(item: LevelObject) -> bool:
    spec = ROLES[item.role]
    return spec.vanishes or (spec.may_be_fragile and item.fragile)
