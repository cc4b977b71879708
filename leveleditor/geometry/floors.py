"""Level floors, and the storeys that they suggest."""

from collections import Counter

import numpy as np

from leveleditor.geometry.arrays import Bools, Floats
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import Box, LevelObject, Rectangle
from leveleditor.model.values import DECIMALS

# Things this near a storey's height, in metres, are on it.
SLACK = 0.02
# Of the largest storey's floor area: less makes a platform, not a storey.
_LEAST_SHARE = 0.05


def floor_top(item: LevelObject) -> tuple[float, float] | None:
    """The height and area of a level floor or slab; None for anything else."""
    if item.role == "solid":
        if type(item) is Rectangle and abs(item.rotation[0]) == 90:
            return item.position[1], item.size[0] * item.size[1]
        if type(item) is Box and item.rotation[0] == item.rotation[2] == 0 and 2 * item.size[1] < min(item.size[::2]):
            return round(item.position[1] + item.size[1] / 2, DECIMALS), item.size[0] * item.size[2]
    return None


def lies_flat(low: Floats, high: Floats) -> Bools:
    """Which (n, 3) bounds are those of a floor or a slab."""
    size = high - low
    return 2 * size[:, 1] < np.minimum(size[:, 0], size[:, 2])


def suggested_storeys(area_at: Counter[float], pawn: Pawn) -> tuple[float, ...]:
    """The heights with the most floor, at least a pawn apart."""
    floors = (+area_at).most_common()
    chosen: list[float] = []
    for height, area in floors:
        if area < _LEAST_SHARE * floors[0][1]:
            break
        if all(abs(height - other) >= pawn.height for other in chosen):
            chosen.append(height)
    return tuple(sorted(chosen))
