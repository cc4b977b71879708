"""The bounds of every object, kept current through edits, for finding the few worth an exact test.

A search tests clusters of neighbours first. An edit does not update them: edited objects are tested one by one, until
there are so many that the clusters are rebuilt.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from itertools import compress

import numpy as np

from leveleditor.geometry.arrays import TOUCH, Bools, Bounds, Floats, Ints, ascending
from leveleditor.geometry.floors import lies_flat
from leveleditor.geometry.projection import boxes_reach_inside
from leveleditor.geometry.rays import Ray, slab_span
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import Cylinder, LevelObject, Stairs

# Boxes in a cluster.
_CLUSTER_SIZE = 64
# Slots in an empty index.
_FIRST_CAPACITY = 256
# Bounds the memory that shapes of many volumes each can take at once.
_BATCH = 10_000
_MAX_SIDES_PER_BATCH = 320_000
# In metres: a wall must rise this far into a storey to show on it.
_MIN_RISE = 0.05
# Edited objects are tested one by one until there are this many. Then the clusters are built again.
_MAX_UNCLUSTERED = 2048


class Clusters:
    """Groups of neighbours among (3, n) bounds, each with its bounding box. Rows that are NaN are left out."""

    def __init__(self, low: Floats, high: Floats) -> None:
        rows = np.flatnonzero(~np.isnan(low[0]))
        x, _, z = low[:, rows] + high[:, rows]
        # Strips across X, each of as many clusters as there are strips, then cut along Z: no layout unbalances that.
        strip = np.empty(len(rows), np.int64)
        strip[np.argsort(x)] = np.arange(len(rows)) // (_CLUSTER_SIZE * int(np.sqrt(len(rows) / _CLUSTER_SIZE) + 1))
        rows = rows[np.lexsort((z, strip))]
        # The last is filled up with repeats.
        padded = np.pad(rows, (0, -len(rows) % _CLUSTER_SIZE), "edge" if len(rows) else "constant")
        self._members = padded.reshape(-1, _CLUSTER_SIZE)
        self.low: Floats = low[:, self._members].min(axis=2)
        self.high: Floats = high[:, self._members].max(axis=2)

    def rows_in(self, chosen: Bools) -> Ints:
        return self._members[chosen].ravel()


def shows_between(low: Floats, high: Floats, bottom: float, top: float) -> Bools:
    """Which (n, 3) bounds show between two heights. Walls that only come up to the bottom do not, but floors do."""
    return (low[:, 1] <= top) & (high[:, 1] >= np.where(lies_flat(low, high), bottom, bottom + _MIN_RISE))


def _batches(objects: Sequence[LevelObject]) -> Iterator[slice]:
    compound = (item for item in objects if isinstance(item, Cylinder | Stairs))
    most_sides = max((item.sides if isinstance(item, Cylinder) else item.steps for item in compound), default=1)
    size = min(_BATCH, _MAX_SIDES_PER_BATCH // most_sides)
    return (slice(begin, begin + size) for begin in range(0, len(objects), size))


class SpatialIndex:
    """Gives each object a slot: a small number that is its own for as long as it exists."""

    def __init__(self) -> None:
        self.slots: dict[str, int] = {}
        self.ids: list[str] = []
        # Rises whenever any bounds change.
        self.revision = 0
        self._free: list[int] = []
        # Axis first, so that each test runs along contiguous memory. A free slot is NaN, which fails every test.
        self._low = np.full((3, _FIRST_CAPACITY), np.nan)
        self._high = self._low.copy()
        self._clusters = Clusters(self._low, self._high)
        # The slots that have been put since the clusters were made.
        self._unclustered: Ints = np.zeros(0, np.int64)
        self._extent: Bounds | None = None

    def put(self, objects: Sequence[LevelObject], pawn: Pawn) -> None:
        """Adds the objects, or updates them. Bounds hold both the shape and its collider."""
        slots = np.array([self._slot_for(item.id) for item in objects], np.int64)
        if len(self.ids) > self._low.shape[1]:
            room = np.full((3, len(self.ids)), np.nan)
            self._low, self._high = np.hstack([self._low, room]), np.hstack([self._high, room])
        for part in _batches(objects):
            batch, rows = objects[part], slots[part]
            low, high = volumes_of(batch, pawn, colliders=False).owner_bounds()
            if boxed := [row for row, item in enumerate(batch) if item.collider]:
                box_low, box_high = volumes_of([batch[row] for row in boxed], pawn).owner_bounds()
                low[boxed], high[boxed] = np.minimum(low[boxed], box_low), np.maximum(high[boxed], box_high)
            self._low[:, rows], self._high[:, rows] = low.T, high.T
        self._extent, self.revision = None, self.revision + 1
        if len(self._unclustered) <= _MAX_UNCLUSTERED:
            self._unclustered = np.concatenate([self._unclustered, slots])

    def remove(self, ids: Iterable[str]) -> None:
        slots = [self.slots.pop(object_id) for object_id in ids]
        self._low[:, slots] = self._high[:, slots] = np.nan
        self._free += slots
        self._extent, self.revision = None, self.revision + 1

    def slots_of(self, ids: Iterable[str]) -> Ints:
        return np.fromiter(map(self.slots.__getitem__, ids), np.int64)

    def slots_among(self, ids: Set[str]) -> Ints:
        """In no order, and without the ids that are unknown."""
        if len(ids) > len(self.slots) // 2:  # in the order that they lie in memory
            return np.fromiter(compress(self.slots.values(), map(ids.__contains__, self.slots)), np.int64)
        return self.slots_of(filter(self.slots.__contains__, ids))

    def ids_of(self, slots: Ints) -> list[str]:
        return list(map(self.ids.__getitem__, slots.tolist()))

    def bounds(self, slots: Ints) -> Bounds:
        return self._low.take(slots, axis=1).T, self._high.take(slots, axis=1).T

    def extent(self, ids: Iterable[str] | None = None) -> Bounds | None:
        """One box round these objects, or round all."""
        if ids is None:
            self._extent = self._extent or self._bounds_of(self._low, self._high)
            return self._extent
        return self._bounds_of(*(each.T for each in self.bounds(self.slots_of(ids))))

    def _bounds_of(self, low: Floats, high: Floats) -> Bounds | None:
        if not low.size or not self.slots:
            return None
        return np.fmin.reduce(low, axis=1), np.fmax.reduce(high, axis=1)

    def in_box(self, low: Floats, high: Floats) -> Ints:
        def meets(least: Floats, most: Floats) -> Bools:
            along = (least <= high[:, None] + TOUCH) & (most >= low[:, None] - TOUCH)
            return along[0] & along[1] & along[2]

        return self._search(meets)

    def within_heights(self, slots: Ints, bottom: float, top: float) -> Bools:
        return shows_between(*self.bounds(slots), bottom, top)

    def inside_planes(self, planes: Floats) -> Ints:
        return self._search(lambda low, high: boxes_reach_inside(planes, low.T, high.T))

    def along(self, ray: Ray, margin: float = 0.0) -> tuple[Ints, Floats]:
        """The slots whose bounds the ray crosses, nearest first, and the distance to each."""

        def span(low: Floats, high: Floats) -> tuple[Floats, Floats]:
            return slab_span(ray.origin[:, None], ray.direction[:, None], low - margin, high + margin)

        def is_crossed(low: Floats, high: Floats) -> Bools:
            enter, leave = span(low, high)
            return (enter <= leave) & (leave >= 0)

        slots = self._search(is_crossed)
        enter = span(self._low[:, slots], self._high[:, slots])[0]
        order = np.argsort(enter, kind="stable")
        return slots[order], enter[order]

    def _search(self, passes: Callable[[Floats, Floats], Bools]) -> Ints:
        """The slots, in order, whose (3, n) bounds pass a test. A box round any that passes must pass it too."""
        if len(self._unclustered) > _MAX_UNCLUSTERED:
            self._clusters, self._unclustered = Clusters(self._low, self._high), self._unclustered[:0]
        clusters = self._clusters
        slots = np.concatenate([clusters.rows_in(passes(clusters.low, clusters.high)), self._unclustered])
        if len(slots) > self._low.shape[1] // 8:  # quicker than picking so many out
            return np.flatnonzero(passes(self._low, self._high))
        return ascending(slots[passes(self._low.take(slots, axis=1), self._high.take(slots, axis=1))])

    def _slot_for(self, object_id: str) -> int:
        slot = self.slots.get(object_id)
        if slot is None:
            if self._free:
                slot = self._free.pop()
                self.ids[slot] = object_id
            else:
                slot = len(self.ids)
                self.ids.append(object_id)
            self.slots[object_id] = slot
        return slot
