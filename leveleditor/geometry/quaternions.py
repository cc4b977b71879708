"""Rotations as engines take them."""

import numpy as np

from leveleditor.geometry.arrays import Floats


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
