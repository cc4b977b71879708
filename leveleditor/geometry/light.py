"""Where the sun stands."""

from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import Floats
from leveleditor.model.settings import Environment


def sun_direction(environment: Environment) -> Floats:
    """Returns the unit vector towards the sun."""
    return -rotation.matrix((environment.sun_height, environment.sun_yaw, 0))[:, 2]
