"""The spatial index of play: a tree of bounding boxes, split at medians so that no layout can unbalance it."""

import numpy as np

from leveleditor.geometry.arrays import Floats, Ints
from leveleditor.play.kernels.layout import NODE, NONE, Records

# Groups this small are left in the order they have.
_UNSORTED_GROUP = 4
# A group's widest direction is judged from about this many of its members.
_SAMPLES = 16


def tree_of(low: Floats, high: Floats) -> Records:
    """The `NODE`s over boxes with these bounds."""
    count = len(low)
    leaves = 1 << max(count - 1, 0).bit_length()
    nodes = np.zeros(2 * leaves, NODE)
    nodes["low"], nodes["high"], nodes["box"] = np.inf, -np.inf, NONE
    if count:
        order = _leaf_order(np.concatenate([low, high], axis=1), leaves)
        places = leaves + np.flatnonzero(order < count)
        rows = order[order < count]
        nodes["low"][places], nodes["high"][places], nodes["box"][places] = low[rows], high[rows], rows
    while leaves > 1:
        children, parents = nodes[leaves : 2 * leaves], nodes[leaves // 2 : leaves]
        parents["low"] = np.minimum(children["low"][::2], children["low"][1::2])
        parents["high"] = np.maximum(children["high"][::2], children["high"][1::2])
        leaves //= 2
    return nodes


def _leaf_order(bounds: Floats, leaves: int) -> Ints:
    """Halves every group along the widest of its six bounds, which also parts huge boxes from small ones.

    Rows past the last box fill the tree up, and stand where the first boxes do.
    """
    bounds = np.resize(bounds, (leaves, 6))
    groups = np.arange(leaves)[None]
    while (size := groups.shape[1]) > _UNSORTED_GROUP:
        some = bounds[groups[:, :: max(size // _SAMPLES, 1)].T]
        widest = np.argmax(some.max(axis=0) - some.min(axis=0), axis=1)
        halves = np.argpartition(bounds[groups, widest[:, None]], size // 2, axis=1)
        groups = np.take_along_axis(groups, halves, axis=1).reshape(-1, size // 2)
    return groups.ravel()
