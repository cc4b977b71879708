"""Boxes in small clusters of neighbours, so that a search looks at the clusters first."""

import numpy as np

from leveleditor.geometry.arrays import Bools, Floats, Ints

_SIZE = 64


class Clusters:
    """Of the (3, n) bounds as they were when it was made. Rows that are NaN are left out."""

    def __init__(self, low: Floats, high: Floats) -> None:
        rows = np.flatnonzero(~np.isnan(low[0]))
        x, _, z = low[:, rows] + high[:, rows]
        # Strips across X, each of as many clusters as there are strips, then cut along Z: no layout unbalances that.
        strip = np.empty(len(rows), np.int64)
        strip[np.argsort(x)] = np.arange(len(rows)) // (_SIZE * int(np.sqrt(len(rows) / _SIZE) + 1))
        rows = rows[np.lexsort((z, strip))]
        # The last is filled up with repeats.
        self._members = np.pad(rows, (0, -len(rows) % _SIZE), "edge" if len(rows) else "constant").reshape(-1, _SIZE)
        self.low: Floats = low[:, self._members].min(axis=2)
        self.high: Floats = high[:, self._members].max(axis=2)

    def rows_in(self, chosen: Bools) -> Ints:
        return self._members[chosen].ravel()
