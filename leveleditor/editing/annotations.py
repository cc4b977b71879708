"""Marks that explain the selection, whatever the tool: paths, keys and their locks, steps, and linked copies."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from leveleditor.editing.document import Document
from leveleditor.editing.marks import LINKED, Label, Lines, Mark, metres
from leveleditor.editing.operations.grouping import copies_among
from leveleditor.editing.proposal import Proposal
from leveleditor.editing.wire_marks import arc, path_marks, spring_marks
from leveleditor.editing.workspace import Workspace
from leveleditor.geometry.arrays import Floats, vector
from leveleditor.geometry.flights import is_too_steep, step_rise
from leveleditor.geometry.outlines import box_outlines
from leveleditor.model.presets import key_color
from leveleditor.model.roles import (
    LOCKED_ROLES,
)
from leveleditor.model.shapes import LevelObject, Stairs
from leveleditor.model.words import counted

# Objects that get paths and links. More would hide the level, and slow each frame.
_MAX_ANNOTATED = 200


class Annotations:
    """Every frame asks for the marks, so the objects that have any are found only when the selection changes."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._document = workspace, workspace.document
        self._siblings: list[Mark] = []
        self._selected: list[LevelObject] | None = None
        self._annotated: list[LevelObject] = []

    def marks(self, proposal: Proposal) -> list[Mark]:
        if self._selected is not self._document.selected:
            self._selected = self._document.selected
            self._annotated = list(islice(filter(_has_annotations, self._selected), _MAX_ANNOTATED))
            self._siblings = _sibling_marks(self._workspace)
        proposed = (
            item
            for item in proposal.edit.put
            if item.id in self._document.selection and (item.role != "solid" or item.motion or isinstance(item, Stairs))
        )
        shown = {item.id: item for item in (*self._annotated, *proposed)}
        return [*self._siblings, *_marks(self._document, list(shown.values())[:_MAX_ANNOTATED], proposal)]


def _sibling_marks(workspace: Workspace) -> list[Mark]:
    """A dashed box round each other copy of the parts that the selection is, or is in."""
    document = workspace.document
    copies = copies_among(document, workspace.units) if document.groups.copies else []
    others = {key for part in {copy.part for copy in copies} for key in document.groups.copies[part]}
    shown = (
        document.ids_in(key) - workspace.visibility.hidden for key in sorted(others - {copy.id for copy in copies})
    )
    extents = list(filter(None, map(document.index.extent, islice(shown, _MAX_ANNOTATED))))
    low, high = np.reshape(extents, (-1, 2, 3)).swapaxes(0, 1)
    return [Lines(box_outlines(low - 0.03, high + 0.03)[0], LINKED, 1.5, dashed=True)] if extents else []


def _has_annotations(item: LevelObject) -> bool:
    return (
        bool(item.motion)
        or (item.role != "solid" and bool(item.key_names or item.role == "spring"))
        or type(item) is Stairs
    )


def _marks(document: Document, selected: Sequence[LevelObject], proposal: Proposal) -> list[Mark]:
    def placed(item: LevelObject, points: Floats) -> Floats:
        return proposal.move.apply(points) if proposal.move and item.id in document.selection else points

    marks: list[Mark] = []
    for item in selected:
        own = path_marks(item, document.pawn) + (
            spring_marks(item, document.pawn, True) if item.role == "spring" else []
        )
        marks += [replace(mark, segments=placed(item, mark.segments)) for mark in own]
        if isinstance(item, Stairs) and len(document.selection) == 1:
            text = f"{counted(item.steps, 'step')} of {metres(step_rise(item))}"
            warning = ": too high for the pawn" * is_too_steep(item, document.pawn)
            marks.append(Label(placed(item, vector(item.position)), text + warning, below=True))
    for key, lock in _links(document, selected):
        start, end = (placed(item, vector(item.position)) for item in (key, lock))
        marks.append(Lines(arc(start, end), key_color(key.key_names[0]), 2.5, dashed=True))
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
