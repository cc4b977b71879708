"""The tables of the objects that a touch does something to."""

from collections.abc import Sequence

import numpy as np

from leveleditor.geometry.arrays import Floats, norm, stacked
from leveleditor.geometry.motion import route
from leveleditor.model.shapes import LevelObject, Marker, Motion, Role
from leveleditor.play.kernels import layout
from leveleditor.play.kernels.layout import ACTOR, NONE, STOP, Records

ROLE_CODES: dict[Role, int] = {
    "checkpoint": layout.CHECKPOINT,
    "coin": layout.COIN,
    "key": layout.KEY,
    "door": layout.DOOR,
    "hazard": layout.HAZARD,
    "finish": layout.FINISH,
}


class Actors:
    """`table`, `stops` and `keys` are for the kernels. `bit_names` has the key names, then the ids that can vanish.

    `wander_low` and `wander_high` bound each actor's offset from its position.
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

        self.wander_low: Floats = np.zeros((len(objects), 3))
        self.wander_high: Floats = np.zeros((len(objects), 3))
        self.stops = self._lay_routes()

    def _lay_routes(self) -> Records:
        movers: dict[Motion, list[int]] = {}
        for row, item in enumerate(self.objects):
            if item.motion is not None and item.motion.speed > 0:
                movers.setdefault(item.motion, []).append(row)
        routes, first = [np.zeros(0, STOP)], 0
        for motion, rows in movers.items():
            stops = _stops_of(motion)
            self.table["speed"][rows], self.table["cycle"][rows] = motion.speed, stops["travelled"][-1]
            self.table["first_stop"][rows], self.table["end_stop"][rows] = first, first + len(stops)
            self.wander_low[rows], self.wander_high[rows] = stops["offset"].min(axis=0), stops["offset"].max(axis=0)
            routes.append(stops)
            first += len(stops)
        return np.concatenate(routes, dtype=STOP)


def _can_vanish(item: LevelObject) -> bool:
    return item.role in ("coin", "key", "door") or (item.role == "hazard" and item.fragile)


def _stops_of(motion: Motion) -> Records:
    """The route without its legs of no length, which the kernels would divide by."""
    points = route(motion)
    travelled = np.concatenate([[0], np.cumsum(norm(np.diff(points, axis=0)))])
    moved = np.diff(travelled, prepend=-1) > 0
    stops = np.zeros(moved.sum(), STOP)
    stops["offset"], stops["travelled"] = points[moved], travelled[moved]
    return stops
