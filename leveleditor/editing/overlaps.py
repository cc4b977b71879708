"""Which objects pass into others: through the whole level, and live during a drag."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from leveleditor.editing.document import Document
from leveleditor.editing.edit import PHYSICAL_FIELDS, Change
from leveleditor.editing.marks import OVERLAP, Fill, Lines
from leveleditor.editing.overlays import Overlay
from leveleditor.editing.proposal import Proposal
from leveleditor.geometry.arrays import Ints, ascending
from leveleditor.geometry.boxes import BOX_EDGES, Volumes, boxes, joined
from leveleditor.geometry.pairs import meeting_pairs
from leveleditor.geometry.proximity import overlapping_rows, shared_boxes
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.shapes import LevelObject

# In metres. An overlap is drawn this much larger, so that it shows outside the objects, even where two sheets cross.
_SPREAD = 0.03
# More overlaps than this are a pile, and the first ones show it well enough.
_MAX_REGIONS = 10_000
_BOX_TRIANGLES = np.array([[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]])[
    :, [[0, 1, 2], [0, 2, 3]]
].reshape(-1, 3)


def with_volumes(objects: Sequence[LevelObject]) -> list[LevelObject]:
    return [item for item in objects if item.role != "decor"]


@dataclass(frozen=True)
class Overlapping:
    # What is being moved or drawn, and what that runs into. These are painted whole.
    ids: frozenset[str] = frozenset()
    # Places in a proposal's `edit.put`, whose new objects have no ids yet.
    proposed: frozenset[int] = frozenset()
    # Where objects that stand still pass into each other.
    regions: tuple[Overlay, ...] = ()


class Overlaps:
    """Finds overlaps lazily, and only for the objects that have changed since the last query."""

    def __init__(self, document: Document) -> None:
        self._document = document
        # The box round each overlap, and the ids of its two objects.
        self._regions, self._pairs = boxes(np.zeros((0, 3))), list[tuple[str, str]]()
        # Before the first query it is None, which stands for every object.
        self._stale: set[str] | None = None
        self._dragged: tuple[frozenset[str], list[LevelObject], Volumes] | None = None
        self._latest: tuple[Proposal, bool, Overlapping] | None = None
        self._static: tuple[frozenset[str], tuple[Overlay, ...]] | None = None
        document.changed.connect(self._follow)

    def find(self, proposal: Proposal, *, everywhere: bool) -> Overlapping:
        """What the proposal's objects would run into and, with `everywhere`, where all other objects overlap."""
        if self._latest is None or self._latest[0] is not proposal or self._latest[1] != everywhere:
            self._latest = proposal, everywhere, self._compute(proposal, everywhere)
        return self._latest[2]

    def _compute(self, proposal: Proposal, everywhere: bool) -> Overlapping:
        document = self._document
        if proposal.move:
            away, objects, volumes = self._dragged_objects()
            volumes = volumes.moved(proposal.move.shift, proposal.move.turn)
        else:
            away = proposal.edit.displaced
            objects = with_volumes(proposal.edit.put)
            volumes = volumes_of(objects, document.pawn)
        hits, _, others = self._collisions(volumes, away)
        met = [(objects[row], other) for row, other in zip(volumes.owner[hits].tolist(), others, strict=True)]
        if met and not proposal.move:  # A wall that stretches has not run into what stood in it all along.
            olds = with_volumes(document.get(away & document.objects.keys()))
            hits, _, others = self._collisions(before := volumes_of(olds, document.pawn), away)
            known = {(olds[row].id, other) for row, other in zip(before.owner[hits].tolist(), others, strict=True)}
            met = [(item, other) for item, other in met if (item.id, other) not in known]
        ids = frozenset(key for item, other in met for key in (item.id, other)) - {""}
        hit = {id(item) for item, _ in met}
        proposed = frozenset(n for n, item in enumerate(proposal.edit.put) if id(item) in hit)
        return Overlapping(ids, proposed, self._shown_regions(away) if everywhere else ())

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """The ids of the two objects of each overlap in the level."""
        if self._stale is None or self._stale:
            self._refresh()
        return self._pairs

    def _shown_regions(self, away: frozenset[str]) -> tuple[Overlay, ...]:
        """The overlaps that do not involve these objects. The same overlay is returned all through a drag."""
        if self._static is None or self._static[0] != away:
            rows = np.flatnonzero(np.fromiter(map(away.isdisjoint, self.pairs), bool))[:_MAX_REGIONS]
            regions = self._regions[rows]
            corners = replace(regions, half=regions.half + _SPREAD).corners()
            marks = (
                Fill(corners[:, _BOX_TRIANGLES].reshape(-1, 3, 3), OVERLAP + "90"),
                Lines(corners[:, BOX_EDGES].reshape(-1, 2, 3), OVERLAP, 3),
            )
            self._static = away, (Overlay(marks, through_walls=True),) * bool(len(rows))
        return self._static[1]

    def _dragged_objects(self) -> tuple[frozenset[str], list[LevelObject], Volumes]:
        document = self._document
        if self._dragged is None or self._dragged[0] is not document.selection:
            objects = with_volumes(document.selected)
            self._dragged = document.selection, objects, volumes_of(objects, document.pawn)
        return self._dragged

    def _collisions(self, volumes: Volumes, ignored: frozenset[str]) -> tuple[Ints, Volumes, list[str]]:
        """For each overlap: the row among `volumes`, the level's volume, and the id of that one's object."""
        document, index = self._document, self._document.index
        if not len(volumes) or ignored.issuperset(document.objects):
            return np.zeros(0, np.int64), volumes[:0], []
        low, high = volumes.bounds()
        slots = index.in_box(low.min(axis=0), high.max(axis=0))
        slots = slots[np.fromiter((each not in ignored for each in index.ids_of(slots)), bool, len(slots))]
        others = with_volumes(document.in_slots(slots[ascending(meeting_pairs((low, high), index.bounds(slots))[1])]))
        theirs = volumes_of(others, document.pawn)
        rows, columns = overlapping_rows(volumes, theirs)
        return rows, theirs[columns], [others[owner].id for owner in theirs.owner[columns].tolist()]

    def _follow(self, change: Change) -> None:
        if not change.touches(PHYSICAL_FIELDS):
            return
        self._dragged = self._latest = self._static = None
        if change.reset:
            self._regions, self._pairs, self._stale = self._regions[:0], [], None
        if self._stale is not None:
            self._stale.update(change.added, change.changed, change.removed)

    def _refresh(self) -> None:
        stale, self._stale = frozenset(self._document.objects if self._stale is None else self._stale), set()
        is_kept = np.fromiter(map(stale.isdisjoint, self._pairs), bool, len(self._pairs))
        objects = with_volumes(self._document.get(stale & self._document.objects.keys()))
        volumes = volumes_of(objects, self._document.pawn)
        rows, theirs, others = self._collisions(volumes, stale)
        first, second = overlapping_rows(volumes)
        own, other = (volumes.owner[each].tolist() for each in (np.concatenate([rows, first]), second))
        others += [objects[owner].id for owner in other]
        self._pairs = [*compress(self._pairs, is_kept), *zip((objects[owner].id for owner in own), others, strict=True)]
        regions = [
            self._regions[is_kept],
            shared_boxes(volumes[rows], theirs),
            shared_boxes(volumes[first], volumes[second]),
        ]
        self._regions = joined(regions, [np.arange(len(self._pairs))])
