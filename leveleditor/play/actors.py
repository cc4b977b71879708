"""The tables of the actors, which are the objects that react to a touch."""

from collections.abc import Sequence

import numpy as np

from leveleditor.core import records
from leveleditor.core.records import ACTOR, NONE, STOP
from leveleditor.geometry.arrays import stacked
from leveleditor.geometry.motion import Motions
from leveleditor.model.roles import ROLES
from leveleditor.model.shapes import LevelObject, Marker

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
