"""The bounds of every object, kept current through edits, for finding the few worth an exact test.

One vectorised pass over 100,000 boxes takes about a millisecond, less than keeping a tree balanced would cost.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from leveleditor.geometry.arrays import AXES, TOUCH, Bools, Floats, Ints
from leveleditor.geometry.pairs import Bounds, lies_flat
from leveleditor.geometry.projection import boxes_reach_inside
from leveleditor.geometry.rays import Ray, slab_span
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import Cylinder, LevelObject

_FIRST_CAPACITY = 256
# Bounds the memory that shapes of many volumes each can take at once.
_BATCH = 10_000
_MOST_SIDES_A_BATCH = 320_000
_STUB = 0.05


def shows_between(low: Floats, high: Floats, bottom: float, top: float) -> Bools:
    """Which (n, 3) bounds show between two heights. Walls that only come up to the bottom do not, but floors do."""
    return (low[:, 1] <= top) & (high[:, 1] >= np.where(lies_flat(low, high), bottom, bottom + _STUB))


def _batches(objects: Sequence[LevelObject]) -> Iterator[slice]:
    most_sides = max((item.sides for item in objects if type(item) is Cylinder), default=1)
    size = min(_BATCH, _MOST_SIDES_A_BATCH // most_sides)
    return (slice(begin, begin + size) for begin in range(0, len(objects), size))


class SpatialIndex:
    """Gives each object a slot: a small number that is its own for as long as it exists."""

    def __init__(self) -> None:
        self.slots: dict[str, int] = {}
        self.ids: list[str] = []
        self._free: list[int] = []
        # Axis first, so that each test runs along contiguous memory. A free slot is NaN, which fails every test.
        self._low = np.full((3, _FIRST_CAPACITY), np.nan)
        self._high = self._low.copy()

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
                box_low, box_high = volumes_of([batch[row] for row in boxed], pawn).bounds()
                low[boxed], high[boxed] = np.minimum(low[boxed], box_low), np.maximum(high[boxed], box_high)
            self._low[:, rows], self._high[:, rows] = low.T, high.T

    def remove(self, ids: Iterable[str]) -> None:
        slots = [self.slots.pop(object_id) for object_id in ids]
        self._low[:, slots] = self._high[:, slots] = np.nan
        self._free += slots

    def slots_of(self, ids: Iterable[str]) -> Ints:
        return np.fromiter(map(self.slots.__getitem__, ids), np.int64)

    def ids_of(self, slots: Ints) -> list[str]:
        return [self.ids[slot] for slot in slots.tolist()]

    def bounds(self, slots: Ints) -> Bounds:
        return self._low[:, slots].T, self._high[:, slots].T

    def extent(self, ids: Iterable[str] | None = None) -> Bounds | None:
        """One box round these objects, or round all."""
        slots = slice(None) if ids is None else self.slots_of(ids)
        low, high = self._low[:, slots], self._high[:, slots]
        if not low.size or not self.slots:
            return None
        return np.fmin.reduce(low, axis=1), np.fmax.reduce(high, axis=1)

    def in_box(self, low: Floats, high: Floats) -> Ints:
        meets = (self._low <= high[:, None] + TOUCH) & (self._high >= low[:, None] - TOUCH)
        return np.flatnonzero(meets[0] & meets[1] & meets[2])

    def within_heights(self, slots: Ints, bottom: float, top: float) -> Bools:
        return shows_between(*self.bounds(slots), bottom, top)

    def inside_planes(self, planes: Floats) -> Ints:
        return np.flatnonzero(boxes_reach_inside(planes, self._low.T, self._high.T))

    def along(self, ray: Ray, margin: float = 0.0) -> tuple[Ints, Floats]:
        """The slots whose bounds the ray crosses, nearest first, and the distance to each."""
        # A plane that holds the ray rules out most boxes at a third of the full test's cost.
        normal = np.array([-ray.direction[2], 0, ray.direction[0]]) if ray.direction[::2].any() else AXES[0]
        ahead, behind = np.maximum(normal, 0), np.minimum(normal, 0)
        offset, slack = normal @ ray.origin, (margin + TOUCH) * np.abs(normal).sum()
        most, least = ahead @ self._high + behind @ self._low, ahead @ self._low + behind @ self._high
        slots = np.flatnonzero((most >= offset - slack) & (least <= offset + slack))
        low, high = self._low[:, slots] - margin, self._high[:, slots] + margin
        enter, leave = slab_span(ray.origin[:, None], ray.direction[:, None], low, high)
        crossed = np.flatnonzero((enter <= leave) & (leave >= 0))
        crossed = crossed[np.argsort(enter[crossed])]
        return slots[crossed], enter[crossed]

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
