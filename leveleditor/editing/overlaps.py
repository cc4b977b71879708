"""Which objects pass into others: through the whole level, and live during a drag."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from leveleditor.editing.document import Document
from leveleditor.editing.edit import PHYSICAL_FIELDS, Change
from leveleditor.editing.proposal import Proposal
from leveleditor.geometry.arrays import ascending
from leveleditor.geometry.boxes import Volumes
from leveleditor.geometry.pairs import meeting_pairs
from leveleditor.geometry.proximity import overlapping_owners
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.shapes import LevelObject


def with_volumes(objects: Sequence[LevelObject]) -> list[LevelObject]:
    return [item for item in objects if item.role != "decor"]


@dataclass(frozen=True)
class Overlapping:
    ids: frozenset[str] = frozenset()
    # Places in a proposal's `edit.put`, whose new objects have no ids yet.
    proposed: frozenset[int] = frozenset()


class Overlaps:
    """Finds overlaps lazily, and only for the objects that have changed since the last query."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._partners: dict[str, set[str]] = {}
        # Before the first query it is None, which stands for every object.
        self._stale: set[str] | None = None
        self._dragged: tuple[frozenset[str], list[LevelObject], Volumes] | None = None
        self._latest: tuple[Proposal, bool, Overlapping] | None = None
        self._static: tuple[tuple[frozenset[str], bool], frozenset[str]] | None = None
        document.changed.connect(self._follow)

    def find(self, proposal: Proposal, *, everywhere: bool) -> Overlapping:
        """What the proposal's objects would run into and, with `everywhere`, all other overlaps too."""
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
        rows, others = self._collisions(volumes, away)
        ids = frozenset([*others, *(objects[row].id for row in rows)]) - {""}
        if everywhere:
            static = self._static_overlaps(away, as_one_body=bool(proposal.move))
            ids = static if ids <= static else static | ids
        hit = {id(objects[row]) for row in rows}
        return Overlapping(ids, frozenset(n for n, item in enumerate(proposal.edit.put) if id(item) in hit))

    def _static_overlaps(self, away: frozenset[str], as_one_body: bool) -> frozenset[str]:
        """What overlaps wherever these objects go. The same set is returned all through a drag."""
        if self._static is None or self._static[0] != (away, as_one_body):
            self._refresh()
            partners = self._partners
            moving = partners.keys() & away
            freed = {other for one in moving for other in partners[one] if partners[other] <= away}
            # Things that move as one body stay in each other.
            held = {one for one in moving if as_one_body and not partners[one].isdisjoint(away)}
            self._static = (away, as_one_body), frozenset(partners).difference(moving, freed) | held
        return self._static[1]

    def _dragged_objects(self) -> tuple[frozenset[str], list[LevelObject], Volumes]:
        document = self._document
        if self._dragged is None or self._dragged[0] is not document.selection:
            objects = with_volumes(document.selected)
            self._dragged = document.selection, objects, volumes_of(objects, document.pawn)
        return self._dragged

    def _collisions(self, volumes: Volumes, ignored: frozenset[str]) -> tuple[list[int], list[str]]:
        """For each overlap: the owner among `volumes`, and the id of the level's object."""
        document, index = self._document, self._document.index
        if not len(volumes) or ignored.issuperset(document.objects):
            return [], []
        low, high = volumes.bounds()
        slots = index.in_box(low.min(axis=0), high.max(axis=0))
        slots = slots[np.fromiter((each not in ignored for each in index.ids_of(slots)), bool, len(slots))]
        others = with_volumes(document.in_slots(slots[ascending(meeting_pairs((low, high), index.bounds(slots))[1])]))
        rows, columns = overlapping_owners(volumes, volumes_of(others, document.pawn))
        return rows.tolist(), [others[column].id for column in columns.tolist()]

    def _follow(self, change: Change) -> None:
        if not change.touches(PHYSICAL_FIELDS):
            return
        self._dragged = self._latest = self._static = None
        if change.reset:
            self._partners, self._stale = {}, None
        if self._stale is not None:
            self._stale.update(change.added, change.changed, change.removed)

    def _refresh(self) -> None:
        stale, self._stale = frozenset(self._document.objects if self._stale is None else self._stale), set()
        for one in stale & self._partners.keys():
            for other in self._partners.pop(one, ()):
                self._partners[other].discard(one)
                if not self._partners[other]:
                    del self._partners[other]
        objects = with_volumes(self._document.get(stale & self._document.objects.keys()))
        volumes = volumes_of(objects, self._document.pawn)
        rows, others = self._collisions(volumes, stale)
        first, second = overlapping_owners(volumes)
        others += [objects[row].id for row in second.tolist()]
        for row, other in zip(rows + first.tolist(), others, strict=True):
            self._partners.setdefault(objects[row].id, set()).add(other)
            self._partners.setdefault(other, set()).add(objects[row].id)
