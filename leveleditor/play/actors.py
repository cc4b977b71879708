"""The tables of the objects that a touch does something to."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from leveleditor.core import records
from leveleditor.core.records import ACTOR, NONE, STOP, Records
from leveleditor.geometry.arrays import Floats, norm, stacked
from leveleditor.geometry.motion import route
from leveleditor.model.shapes import LevelObject, Marker, Role

ROLE_CODES: dict[Role, int] = {
    "checkpoint": records.CHECKPOINT,
    "coin": records.COIN,
    "key": records.KEY,
    "door": records.DOOR,
    "hazard": records.HAZARD,
    "finish": records.FINISH,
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
        # Routes with the same number of points are measured together.
        alike: defaultdict[int, list[tuple[int, float, Floats]]] = defaultdict(list)
        for row, item in enumerate(self.objects):
            if item.motion is not None and item.motion.speed > 0:
                points = route(item.motion)
                alike[len(points)].append((row, item.motion.speed, points))
        routes, laid = [np.zeros(0, STOP)], 0
        for movers in alike.values():
            rows, speeds, points = (np.array(column) for column in zip(*movers, strict=True))
            stops = np.zeros(points.shape[:2], STOP)
            stops["offset"], stops["travelled"][:, 1:] = points, np.cumsum(norm(np.diff(points, axis=1)), axis=1)
            # A leg of no length is left out, since the kernels divide by it.
            kept = np.diff(stops["travelled"], prepend=-1) > 0
            ends = laid + np.cumsum(kept.sum(axis=1))
            self.table["first_stop"][rows], self.table["end_stop"][rows] = ends - kept.sum(axis=1), ends
            self.table["speed"][rows], self.table["cycle"][rows] = speeds, stops["travelled"][:, -1]
            self.wander_low[rows], self.wander_high[rows] = points.min(axis=1), points.max(axis=1)
            routes.append(stops[kept])
            laid = ends[-1]
        return np.concatenate(routes, dtype=STOP)


def _can_vanish(item: LevelObject) -> bool:
    return item.role in ("coin", "key", "door") or (item.role == "hazard" and item.fragile)
