"""Shares a level's objects out among regions of neighbours, each drawn as one chunk."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from leveleditor.core.records import Records
from leveleditor.editing.document import Document
from leveleditor.editing.proposal import Rigid
from leveleditor.geometry.arrays import Floats, Ints, norm, stacked
from leveleditor.geometry.boxes import CORNER_SIGNS
from leveleditor.render.assets import QUADS_PER_MESH
from leveleditor.render.chunk import Chunk
from leveleditor.render.partition import drawn_bounds, spatial_partition

# A region is split when it outgrows one mesh of quads, into parts of at most this many.
_REGION_SIZE = QUADS_PER_MESH // 2


@dataclass(eq=False)
class Region:
    """The ids that share a chunk. The chunk is built when it first comes into view."""

    ids: set[str]
    # The lowest and highest corners of two boxes: one round all that is drawn, and one round the objects' middles.
    boxes: Floats
    chunk: Chunk | None = None
    needs_paint: bool = False
    # What the light baker needs of it, once it has come near.
    casters: Records | None = None

    def discard_chunk(self) -> None:
        if self.chunk:
            self.chunk.release()
            self.chunk = None


class Regions:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._regions: list[Region] = []
        self._region_of: dict[str, Region] = {}
        self._stacked: Floats | None = None
        # A selection that is being dragged, and the rows of its regions.
        self._lifted: tuple[frozenset[str], Ints] | None = None

    def __len__(self) -> int:
        return len(self._regions)

    def __iter__(self) -> Iterator[Region]:
        return iter(self._regions)

    def __getitem__(self, row: int) -> Region:
        return self._regions[row]

    def holding(self, ids: Iterable[str]) -> set[Region]:
        """Objects that have no region yet are passed over."""
        return set(filter(None, map(self._region_of.get, ids)))

    def near(self, point: Floats, reach: float) -> list[Region]:
        """Returns those that come within `reach` of the point along both X and Z."""
        bounds = self.boxes(frozenset(), None)[0]
        gaps = np.abs(np.clip(point, bounds[:, 0], bounds[:, 1]) - point)
        return [self._regions[row] for row in np.flatnonzero(gaps[:, ::2].max(axis=1) < reach).tolist()]

    def reassign(self, stale: set[str], present: list[str]) -> None:
        """Takes the `stale` ids out and puts the `present` ones in. The regions that this touches are made anew."""
        touched = self.holding(stale)
        for each in stale:
            if region := self._region_of.pop(each, None):
                region.ids.remove(each)
        for region in touched | self._assign(present):
            region.discard_chunk()
            self._regions.remove(region)
            self._regions += self._split(list(region.ids), QUADS_PER_MESH)
        self._stacked = None

    def discard_chunks(self) -> None:
        for region in self._regions:
            region.discard_chunk()

    def boxes(self, selected: frozenset[str], move: Rigid | None) -> Floats:
        """(2, regions, 2, 3): each region's `boxes`, grown to hold where its selected objects are being dragged to."""
        if self._stacked is None:
            self._stacked = np.array([region.boxes for region in self._regions]).reshape(-1, 2, 2, 3).swapaxes(0, 1)
            self._lifted = None
        if not move:
            return self._stacked
        if self._lifted is None or self._lifted[0] is not selected:
            self._lifted = (
                selected,
                np.flatnonzero([not each.ids.isdisjoint(selected) for each in self._regions]),
            )
        boxes, rows = self._stacked.copy(), self._lifted[1]
        corners = np.where(CORNER_SIGNS > 0, boxes[:, rows, 1:], boxes[:, rows, :1])
        corners = np.concatenate([corners, move.apply(corners)], axis=2)
        boxes[:, rows] = np.stack([corners.min(axis=2), corners.max(axis=2)], axis=2)
        return boxes

    def _assign(self, ids: list[str]) -> set[Region]:
        """Puts each object in the region whose middle is nearest; a great many get regions of their own."""
        if len(ids) > _REGION_SIZE or not self._regions:
            self._regions += self._split(ids, _REGION_SIZE)
            return set()
        middles = np.array([region.boxes[1] for region in self._regions]).mean(axis=1)
        places = stacked([item.position for item in self._document.get(ids)], 3)
        homes = [self._regions[row] for row in norm(places[:, None] - middles).argmin(axis=1)]
        for each, region in zip(ids, homes, strict=True):
            region.ids.add(each)
            self._region_of[each] = region
        return set(homes)

    def _split(self, ids: list[str], most: int) -> Iterator[Region]:
        """One region for these ids, or several if they are more than `most`."""
        if not ids:
            return
        low, high = self._drawn_bounds(ids)
        places = stacked([item.position for item in self._document.get(ids)], 3)
        for rows in [np.arange(len(ids))] if len(ids) <= most else spatial_partition(places, _REGION_SIZE):
            boxes = [
                [least[rows].min(axis=0), greatest[rows].max(axis=0)]
                for least, greatest in ((low, high), (places,) * 2)
            ]
            region = Region({ids[row] for row in rows.tolist()}, np.array(boxes))
            self._region_of.update(dict.fromkeys(region.ids, region))
            yield region

    def _drawn_bounds(self, ids: list[str]) -> tuple[Floats, Floats]:
        low, high = self._document.index.bounds(self._document.index.slots_of(ids))
        return drawn_bounds(self._document.get(ids), low, high, self._document.pawn)
