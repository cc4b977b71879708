"""The broad phase's bounding volume hierarchy. It is split at medians, so no layout can unbalance it."""

import numpy as np

from leveleditor.core.records import NODE, NONE, Records
from leveleditor.geometry.arrays import Floats, Ints

# Groups this small are left in the order they have.
_UNSORTED_GROUP = 4
# A group's widest direction is judged from about this many of its members.
_SAMPLES = 16
# Bounds are quantised to this many steps across the level for sorting.
_KEY_STEPS = 1 << 30
_EMPTY_BOUNDS = np.repeat([np.inf, -np.inf], 3)


def tree_of(low: Floats, high: Floats) -> Records:
    """Builds the `NODE`s over boxes with these bounds."""
    count = len(low)
    leaves = 1 << max(count - 1, 0).bit_length()
    bounds = np.concatenate([low, high], axis=1)
    rows = np.minimum(_leaf_order(bounds, leaves), count)
    # The axis comes first, so that each step runs along contiguous memory.
    least, most = np.split(np.vstack([bounds, _EMPTY_BOUNDS]).take(rows, axis=0).T.copy(), 2)
    nodes = np.zeros(2 * leaves, NODE)
    nodes[0] = *np.split(_EMPTY_BOUNDS, 2), NONE
    nodes["box"][:leaves], nodes["box"][leaves:] = NONE, np.where(rows < count, rows, NONE)
    while leaves:
        nodes["low"][leaves : 2 * leaves], nodes["high"][leaves : 2 * leaves] = least.T, most.T
        least, most = np.minimum(least[:, :-1:2], least[:, 1::2]), np.maximum(most[:, :-1:2], most[:, 1::2])
        leaves //= 2
    return nodes


def _leaf_order(bounds: Floats, leaves: int) -> Ints:
    """Halves every group along the widest of its six bounds, which also separates huge boxes from small ones.

    Rows past the last box pad the tree, and repeat the bounds of the first boxes.
    """
    if not len(bounds):
        return np.arange(leaves)
    least, most = bounds.min(), bounds.max()
    steps = np.resize(((bounds - least) * (_KEY_STEPS / max(most - least, 1.0))).astype(np.int32), (leaves, 6))
    # A key is a bound in its upper bits and the row in its lower. No two are equal, so every machine sorts them alike,
    # and the order of the leaves decides ties in play.
    keys, groups = (steps.T.astype(np.int64, order="C") << 32 | np.arange(leaves)).ravel(), np.arange(leaves)[None]
    while (size := groups.shape[1]) > _UNSORTED_GROUP:
        some = steps.take(groups[:, :: max(size // _SAMPLES, 1)].T, axis=0)
        widest = np.argmax(some.max(axis=0) - some.min(axis=0), axis=1)
        groups = keys.take(groups + leaves * widest[:, None])
        groups.sort()
        groups = (groups & 0xFFFFFFFF).reshape(-1, size // 2)
    return groups.ravel()
