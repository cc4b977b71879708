"""Lays floor only where there is none."""

from collections.abc import Iterable

import numpy as np

from leveleditor.editing.document import Document
from leveleditor.editing.operations.cutting import SLIVER, Cuttable, half_size, pierced, to_local
from leveleditor.geometry.floors import floor_top
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.shapes import LevelObject, Rectangle


def not_yet_there(document: Document, objects: Iterable[LevelObject]) -> list[LevelObject]:
    """The objects, with each sheet of floor among them cut down to what the level lacks."""
    return [
        part
        for item in objects
        for part in (_uncovered(document, item) if isinstance(item, Rectangle) and floor_top(item) else [item])
    ]


def _uncovered(document: Document, sheet: Rectangle) -> list[Cuttable]:
    """The parts of it that no floor covers. Only floors that lie square to it are cut round."""
    corners = volumes_of([sheet], document.pawn).corners()[0]
    parts: list[Cuttable] = [sheet]
    for item in document.in_box(corners.min(axis=0), corners.max(axis=0)):
        if isinstance(item, Rectangle) and floor_top(item):
            if np.all(np.abs(to_local(item, corners)) <= half_size(item) + SLIVER):
                return []
            if item.rotation[1] % 90 == 0:
                covered = volumes_of([item], document.pawn, colliders=False).corners()[0]
                cut = [(part, pierced(part, covered)) for part in parts]
                parts = [piece for part, pieces in cut for piece in ([part] if pieces is None else pieces)]
    return parts
