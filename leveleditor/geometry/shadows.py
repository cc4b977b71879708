"""Volumes as seen from straight above."""

import numpy as np

from leveleditor.geometry.arrays import Floats, norm
from leveleditor.geometry.volumes import Volumes


def shadows(volumes: Volumes) -> tuple[Floats, Floats, Floats]:
    """The six corners of each box's shadow, its area, and its longest diagonal. Points are (x, z) from its centre."""
    arms = (volumes.axes * volumes.half[:, None])[:, ::2].transpose(0, 2, 1)
    arms = np.where((arms[..., 1:] < 0) | ((arms[..., 1:] == 0) & (arms[..., :1] < 0)), -arms, arms)
    order = np.argsort(np.arctan2(arms[..., 1] + 0.0, arms[..., 0] + 0.0), axis=1, kind="stable")
    arms = np.take_along_axis(arms, order[..., None], axis=1)
    side = 2 * np.cumsum(arms, axis=1) - arms.sum(axis=1, keepdims=True)
    corners = np.concatenate([side, -side], axis=1)
    following = np.roll(corners, -1, axis=1)
    area = np.abs((corners[..., 0] * following[..., 1] - corners[..., 1] * following[..., 0]).sum(axis=1)) / 2
    far = side[np.arange(len(side)), norm(side).argmax(axis=1)] if len(side) else side[:, 0]
    return corners, area, np.stack([-far, far], axis=1)
