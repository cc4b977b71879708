"""Level floors, and the storeys that they suggest."""

import math
from collections import Counter

import numpy as np

from leveleditor.geometry.arrays import Bools, Floats
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import Box, Cylinder, LevelObject, Rectangle
from leveleditor.model.values import DECIMALS
from leveleditor.model.words import is_panel

# Things this near a storey's height, in metres, are on it.
SLACK = 0.02
# Of the largest storey's floor area: less makes a platform, not a storey.
_MIN_SHARE = 0.05


def floor_top(item: LevelObject) -> tuple[float, float] | None:
    """The height and area of a level floor, slab or disc; None for anything else."""
    if item.role != "solid":
        return None
    if type(item) is Rectangle:
        return (item.position[1], item.size[0] * item.size[1]) if abs(item.rotation[0]) == 90 else None
    if type(item) is Box and abs(item.rotation[0]) == 90 and is_panel(item):
        return round(item.position[1] + item.size[2] / 2, DECIMALS), item.size[0] * item.size[1]
    if item.rotation[0] or item.rotation[2] % 180:
        return None
    if type(item) is Box and 2 * item.size[1] < min(item.size[::2]):
        thickness, area = item.size[1], item.size[0] * item.size[2]
    elif type(item) is Cylinder and not item.open and item.height < item.radius:
        thickness, area = item.height, item.sides / 2 * item.radius**2 * math.sin(math.tau / item.sides)
    else:
        return None
    return round(item.position[1] + thickness / 2, DECIMALS), area


def is_flat_panel(item: LevelObject) -> bool:
    """Whether it is a floor that is a rectangle, or a rectangle with a thickness."""
    return is_panel(item) and floor_top(item) is not None


def is_one_storey(height: float, other: float) -> bool:
    return round(abs(height - other), DECIMALS) <= SLACK


def lies_flat(low: Floats, high: Floats) -> Bools:
    """Which (n, 3) bounds are those of a floor or a slab."""
    size = high - low
    return 2 * size[:, 1] < np.minimum(size[:, 0], size[:, 2])


def suggested_storeys(area_at: Counter[float], pawn: Pawn) -> tuple[float, ...]:
    """The heights with the most floor, at least a pawn apart."""
    floors = (+area_at).most_common()
    chosen: list[float] = []
    for height, area in floors:
        if area < _MIN_SHARE * floors[0][1]:
            break
        if all(abs(height - other) >= pawn.height for other in chosen):
            chosen.append(height)
    return tuple(sorted({_roundest_floor_near(height, area_at) for height in chosen}))


def _roundest_floor_near(height: float, area_at: Counter[float]) -> float:
    """Paving is often laid a hair off the ground, so that it does not flicker."""
    rounded = (round(height, decimals) + 0.0 for decimals in range(DECIMALS))
    return next((other for other in rounded if area_at[other] > 0 and is_one_storey(height, other)), height)
