"""Rotations: [pitch, yaw, roll] in degrees, as the matrix Ry(yaw) Rx(pitch) Rz(roll)."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from leveleditor.geometry.arrays import AXES, Floats, unit
from leveleditor.geometry.portable import sin_cos
from leveleditor.model.values import Vec3


def cos_sin(degrees: ArrayLike) -> tuple[Floats, Floats]:
    """Exact at quarter turns, so that an upright wall is exactly upright."""
    sin, cos = sin_cos(np.radians(degrees))
    return np.where(np.abs(cos) < 1e-15, 0.0, cos), np.where(np.abs(sin) < 1e-15, 0.0, sin)


def matrix(rotation: ArrayLike) -> Floats:
    """(..., 3) angles as (..., 3, 3) matrices, whose columns are the object's axes."""
    return _one_matrix(rotation).copy() if isinstance(rotation, tuple) and len(rotation) == 3 else _matrices(rotation)


@lru_cache(maxsize=1024)
def _one_matrix(rotation: Vec3) -> Floats:
    """Tools and cameras ask for the same few many times in each frame."""
    return _matrices(rotation)


def _matrices(rotation: ArrayLike) -> Floats:
    cos, sin = cos_sin(rotation)
    (cx, cy, cz), (sx, sy, sz) = np.moveaxis(cos, -1, 0), np.moveaxis(sin, -1, 0)
    cells = [
        *(cy * cz + sy * sx * sz, sy * sx * cz - cy * sz, sy * cx),
        *(cx * sz, cx * cz, -sx),
        *(cy * sx * sz - sy * cz, sy * sz + cy * sx * cz, cy * cx),
    ]
    return np.stack(cells, axis=-1).reshape(*cos.shape[:-1], 3, 3)


def angles(turn: Floats) -> Floats:
    """The inverse of `matrix`."""
    level = np.hypot(turn[..., 1, 0], turn[..., 1, 1])
    locked = level < 1e-9
    pitch = np.arctan2(-turn[..., 1, 2], level)
    yaw = np.where(locked, np.arctan2(-turn[..., 2, 0], turn[..., 0, 0]), np.arctan2(turn[..., 0, 2], turn[..., 2, 2]))
    roll = np.where(locked, 0.0, np.arctan2(turn[..., 1, 0], turn[..., 1, 1]))
    return np.degrees(np.stack([pitch, yaw, roll], axis=-1))


def about(axis: Floats, degrees: float) -> Floats:
    """The right-handed turn about an axis."""
    cos, sin = cos_sin(degrees)
    axis = unit(axis)
    return cos * AXES + sin * np.cross(AXES, axis) + (1 - cos) * np.outer(axis, axis)


def frame_along(directions: Floats) -> Floats:
    """Right-handed frames whose Y axes are the given unit directions."""
    helper = AXES[np.argmin(np.abs(directions), axis=-1)]
    across = unit(np.cross(directions, helper))
    return np.stack([across, directions, np.cross(across, directions)], axis=-1)


def yaw_along(direction: Floats) -> float:
    """The yaw that lays an object's X axis along a horizontal direction."""
    return math.degrees(math.atan2(-direction[2], direction[0]))


def looking_along(direction: Floats) -> Vec3:
    """The rotation that looks along a direction."""
    pitch = math.atan2(direction[1], math.hypot(direction[0], direction[2]))
    return math.degrees(pitch), math.degrees(math.atan2(-direction[0], -direction[2])), 0.0


def quaternions(turns: Floats) -> Floats:
    """(n, 3, 3) rotation matrices as (n, 4) unit quaternions: x, y, z, w."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = np.moveaxis(turns, 0, -1)
    # Each row is the quaternion times four times one of its own parts; the row of the largest part is the most exact.
    rows = np.array(
        [
            [zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz],
            [1 + xx - yy - zz, xy + yx, xz + zx, zy - yz],
            [xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx],
            [xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy],
        ]
    ).transpose(2, 0, 1)
    lengths = np.linalg.norm(rows, axis=2)
    best = np.arange(len(rows)), lengths.round(6).argmax(axis=1)
    found = rows[best] / lengths[best][:, None]
    return np.where(found[:, 3:] < -1e-12, -found, found)
