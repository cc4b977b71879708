"""Converts between a level's coordinates and a game's: pixels, with Y down and CSS's order of rotations."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any

import numpy as np

from leveleditor.formats.base import ReadOptions
from leveleditor.formats.script.rows import PIXELS_PER_METRE
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import Floats
from leveleditor.model.shapes import Marker, Rectangle
from leveleditor.model.values import DECIMALS, ZERO, Vec3

Numbers = tuple[float, ...]

# A game's start is the player's centre, which is this many pixels above the feet.
_PLAYER_CENTRE_HEIGHT = 50
_PIXEL_DECIMALS = DECIMALS - 2
# Angles have one decimal fewer than the model keeps, so that its rounding does not show.
_ANGLE_DECIMALS = DECIMALS - 1
_ANGLE_TOLERANCE = 2 * 10**-_ANGLE_DECIMALS
_BLANK_ROW = (math.nan, math.nan, math.nan, *ZERO, math.nan, math.nan)
# Mirroring Y, in the world and in the rectangle, reverses the rotations about X and Z and keeps its top on top.
_MIRROR_Y = np.array([-1, 1, -1])


@dataclass(frozen=True)
class RowConventions:
    """How a game's rows differ from the usual ones. `negate` names coordinates; it leaves the angles alone."""

    swap_size: bool = False
    negate: str = ""
    opacity_cell: bool = False

    @classmethod
    def of(cls, options: ReadOptions) -> "RowConventions":
        return cls(*(getattr(options, field.name) for field in fields(cls)))

    @property
    def _scales(self) -> list[int]:
        return [PIXELS_PER_METRE * (-1 if (axis in self.negate) != (axis == "y") else 1) for axis in "xyz"]

    def placements(self, rows: Sequence[Numbers]) -> Iterator[dict[str, Any]]:
        """Yields the position, rotation and size of each row's rectangle."""
        numbers = np.array(rows).reshape(-1, 8)
        css_angles = numbers[:, 3:6] % 360 * _MIRROR_Y
        x, y, z = (rotation.matrix(css_angles * axis) for axis in np.eye(3))
        positions = numbers[:, :3] / self._scales
        sizes = numbers[:, [7, 6] if self.swap_size else [6, 7]] / PIXELS_PER_METRE
        for position, angles, size in zip(
            positions.tolist(), rotation.angles(x @ y @ z).tolist(), sizes.tolist(), strict=True
        ):
            yield {"position": position, "rotation": angles, "size": size}

    def start_placement(self, numbers: Numbers) -> dict[str, Any]:
        x, y, z = (number / scale for number, scale in zip(numbers, self._scales, strict=False))
        return {"position": (x, y - _PLAYER_CENTRE_HEIGHT / PIXELS_PER_METRE, z), "rotation": (0, numbers[4], 0)}

    def numbers_of(self, item: Rectangle | Marker, old: Numbers | None = None) -> Numbers:
        """Returns a row's eight numbers, or a start's five. Any of `old` that is still right is kept as it is."""
        x, y, z = item.position
        before = (*(old or ()), *_BLANK_ROW[len(old or ()) :])
        if isinstance(item, Marker):
            y += _PLAYER_CENTRE_HEIGHT / PIXELS_PER_METRE
            rest = [before[3], _angle(item.rotation[1], before[4])]
        else:
            width, height = item.size[::-1] if self.swap_size else item.size
            rest = [*_css_angles(item.rotation, before[3:6])]
            rest += [_pixels(width * PIXELS_PER_METRE, before[6]), _pixels(height * PIXELS_PER_METRE, before[7])]
        centre = (metres * scale for metres, scale in zip((x, y, z), self._scales, strict=True))
        return (*map(_pixels, centre, before), *rest)


def _pixels(new: float, old: float) -> float:
    return old if abs(new - old) < 0.6 * 10**-_PIXEL_DECIMALS else round(new, _PIXEL_DECIMALS) + 0.0


def _angle(new: float, old: float) -> float:
    if abs(math.remainder(new - old, 360)) < _ANGLE_TOLERANCE:
        return old
    result = round(math.remainder(new, 360), _ANGLE_DECIMALS) + 0.0
    return 180.0 if result == -180 else result


@lru_cache(maxsize=4096)
def _css_angles(angles: Vec3, old: Numbers) -> Numbers:
    """Several triples of rx, ry and rz give one rotation. Returns the one that differs least from `old`."""
    matrix = rotation.matrix(angles * _MIRROR_Y)
    free = math.degrees(math.atan2(-matrix[1, 2], matrix[2, 2]))
    # In gimbal lock any rx will do, so try the old one, and the one that lets rz stay.
    rest = matrix @ rotation.matrix((0, 0, -(old[2] % 360)))
    tried = (old[0], free, free + 180, math.degrees(math.atan2(rest[2, 1], rest[1, 1])))
    found = [each for rx in tried if (each := _angles_given_rx(matrix, _angle(rx, old[0]), old))]
    return min(found, key=lambda new: (sum(map(float.__ne__, new, old)), abs(new[0]) + abs(new[2])))


def _angles_given_rx(matrix: Floats, rx: float, old: Numbers) -> Numbers | None:
    rest = rotation.matrix((-(rx % 360), 0, 0)) @ matrix
    if abs(rest[1, 2]) > 2 * math.radians(_ANGLE_TOLERANCE):
        return None
    ry, rz = math.atan2(rest[0, 2], rest[2, 2]), math.atan2(rest[1, 0], rest[1, 1])
    return rx, _angle(math.degrees(ry), old[1]), _angle(math.degrees(rz), old[2])
