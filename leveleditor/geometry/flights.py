"""How high the steps of stairs are, and how many they should be."""

import math

from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import MAX_STEPS, Stairs
from leveleditor.model.values import MIN_LENGTH

# In metres: the rise of a comfortable step.
STEP_RISE = 0.2


def step_rise(stairs: Stairs) -> float:
    return stairs.size[1] / stairs.steps


def is_too_steep(stairs: Stairs, pawn: Pawn) -> bool:
    """Stairs that are turned over, or that the pawn does not meet as steps, are not for climbing."""
    is_walked = stairs.blocks and not stairs.collider and not stairs.rotation[0] and not stairs.rotation[2]
    return is_walked and step_rise(stairs) > pawn.step_height + MIN_LENGTH


def steps_for(rise: float, pawn: Pawn) -> int:
    tallest = max(min(STEP_RISE, pawn.step_height * 0.9), rise / MAX_STEPS)
    return max(math.ceil(rise / tallest - 1e-9), 1)
