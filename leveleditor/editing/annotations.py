"""Marks that explain the selection, whatever the tool: a mover's path, and the links between keys and locks."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from leveleditor.editing.document import Document
from leveleditor.editing.marks import TRIGGER, Lines, Mark
from leveleditor.editing.proposal import Proposal
from leveleditor.geometry.arrays import UP, Floats, norm, vector
from leveleditor.geometry.motion import waypoints
from leveleditor.geometry.outlines import outlines, polyline
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.presets import key_color
from leveleditor.model.roles import (
    LOCKED_ROLES,
)
from leveleditor.model.shapes import LevelObject

# Objects that get paths and links. More would hide the level, and slow each frame.
_MAX_ANNOTATED = 200
_ARC = np.linspace(0, 1, 25)


class Annotations:
    """Every frame asks for the marks, so the objects that have any are found only when the selection changes."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._selected: list[LevelObject] | None = None
        self._annotated: list[LevelObject] = []

    def marks(self, proposal: Proposal) -> list[Mark]:
        if self._selected is not self._document.selected:
            self._selected = self._document.selected
            self._annotated = list(islice(filter(_has_annotations, self._selected), _MAX_ANNOTATED))
        proposed = (item for item in proposal.edit.put if item.id in self._document.selection and item.role != "solid")
        shown = {item.id: item for item in (*self._annotated, *proposed)}
        return _marks(self._document, list(shown.values())[:_MAX_ANNOTATED], proposal)


def _has_annotations(item: LevelObject) -> bool:
    return item.role != "solid" and bool(item.motion or item.key_names)


def _marks(document: Document, selected: Sequence[LevelObject], proposal: Proposal) -> list[Mark]:
    def placed(item: LevelObject, points: Floats) -> Floats:
        return proposal.move.apply(points) if proposal.move and item.id in document.selection else points

    marks: list[Mark] = []
    for item in selected:
        if item.motion and item.motion.path:
            stops = waypoints(item.motion)
            marks.append(Lines(polyline(placed(item, stops + item.position)), TRIGGER, 2, dashed=True))
            ghost = outlines(volumes_of([item], document.pawn))[0] + item.motion.path[-1]
            marks.append(Lines(placed(item, ghost), TRIGGER + "80", 1))
    for key, lock in _links(document, selected):
        start, end = (placed(item, vector(item.position)) for item in (key, lock))
        arc = start + np.outer(_ARC, end - start) + np.outer(_ARC * (1 - _ARC), UP) * norm(end - start) / 2
        marks.append(Lines(polyline(arc), key_color(key.key_names[0]), 2.5, dashed=True))
    return marks


def _links(document: Document, selected: Sequence[LevelObject]) -> Iterator[tuple[LevelObject, LevelObject]]:
    chosen = {item.id for item in selected if item.key_names}
    if not chosen:
        return
    names = {name for item in selected for name in item.key_names}
    keys, locks = (
        [item for item in document.with_role(*roles) if names.intersection(item.key_names)][:_MAX_ANNOTATED]
        for roles in (("key",), LOCKED_ROLES)
    )
    links = (
        (key, lock)
        for key in keys
        for lock in locks
        if key.key_names[0] in lock.key_names and (key.id in chosen or lock.id in chosen)
    )
    yield from islice(links, _MAX_ANNOTATED)
