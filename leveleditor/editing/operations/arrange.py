"""Lining objects up, spacing them, repeating them and letting them fall. A group moves as one."""

from collections.abc import Container, Sequence

import numpy as np

from leveleditor.editing.document import Document
from leveleditor.editing.edit import Edit
from leveleditor.editing.operations.copies import copies
from leveleditor.editing.operations.grouping import objects_of, units_of
from leveleditor.editing.operations.transform import moved, positions_of, shifted
from leveleditor.editing.proposal import Rigid
from leveleditor.editing.snapping import Snap
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import AXES, UP, Bounds, Floats, Ints
from leveleditor.geometry.boxes import Volumes
from leveleditor.geometry.pairs import meeting_pairs
from leveleditor.geometry.proximity import fall_distance
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import LevelObject
from leveleditor.model.values import MAX_LENGTH

Body = list[LevelObject]


def bodies_of(document: Document, objects: Sequence[LevelObject]) -> list[Body]:
    units = units_of(document, objects)
    return [*(objects_of(document, group) for group in units.groups), *([item] for item in units.objects)]


def _bounds(document: Document, bodies: Sequence[Body]) -> Bounds:
    low, high = document.index.bounds(document.index.slots_of(item.id for body in bodies for item in body))
    firsts = np.cumsum([0, *map(len, bodies[:-1])])
    return np.minimum.reduceat(low, firsts), np.maximum.reduceat(high, firsts)


def _each_shifted(bodies: Sequence[Body], shifts: Floats) -> list[LevelObject]:
    return shifted(
        [item for body in bodies for item in body], np.repeat(shifts, [len(body) for body in bodies], axis=0)
    )


def aligned(document: Document, objects: Sequence[LevelObject], axis: int, share: float) -> list[LevelObject]:
    """With their low sides (`share` 0), middles (0.5) or high sides (1) in line with those of the whole."""
    bodies = bodies_of(document, objects)
    low, high = (corner[:, axis] for corner in _bounds(document, bodies))
    line = low.min() + share * (high.max() - low.min())
    return _each_shifted(bodies, np.outer(line - (low + share * (high - low)), AXES[axis]))


def distributed(document: Document, objects: Sequence[LevelObject], axis: int) -> list[LevelObject]:
    """With equal gaps between them; the first and the last stay."""
    bodies = bodies_of(document, objects)
    low, high = (corner[:, axis] for corner in _bounds(document, bodies))
    order = np.argsort(low + high, kind="stable")
    widths = (high - low)[order]
    gap = (high[order[-1]] - low[order[0]] - widths.sum()) / max(len(bodies) - 1, 1)
    starts = low[order[0]] + np.cumsum(widths + gap) - widths - gap
    return _each_shifted([bodies[row] for row in order], np.outer(starts - low[order], AXES[axis]))


def placed_on(objects: Sequence[LevelObject], feet: Floats, snap: Snap, pawn: Pawn) -> list[LevelObject]:
    """Moved by whole grid steps until their middle is over a point, and up or down until they stand on it."""
    low, high = volumes_of(objects, pawn, colliders=False).bounds()
    x, _, z = feet - (low.min(axis=0) + high.max(axis=0)) / 2
    return shifted(objects, np.array([snap.length(x), feet[1] - low[:, 1].min(), snap.length(z)]))


def line_array(document: Document, objects: Sequence[LevelObject], count: int, step: Floats) -> Edit:
    """The copies that make a row of `count`, the original included."""
    return copies(document, [shifted(objects, step * place) for place in range(1, count)], stay_in_groups=True)


def circle_array(
    document: Document,
    objects: Sequence[LevelObject],
    count: int,
    centre: Floats,
    sweep: float,
    rise: float,
    turn: bool,
) -> Edit:
    """The copies that make `count` round a vertical axis, over `sweep` degrees, each `rise` above the last."""
    angle = sweep / (count if abs(sweep) == 360 else max(count - 1, 1))
    middle = positions_of(objects).mean(axis=0)
    sets = []
    for place in range(1, count):
        swing = Rigid.about(centre, rotation.about(UP, angle * place))
        move = swing if turn else Rigid(swing.apply(middle) - middle)
        sets.append(moved(objects, Rigid(move.shift + UP * rise * place, move.turn)))
    return copies(document, sets, stay_in_groups=True)


def dropped(document: Document, objects: Sequence[LevelObject], ignored: Container[str]) -> list[LevelObject]:
    """Let fall, lowest first, until each rests on something that blocks or on another of them.

    An object with nothing under it stays where it is.
    """
    bodies, falling = bodies_of(document, objects), {item.id for item in objects}
    low, high = _bounds(document, bodies)
    order = np.argsort(low[:, 1], kind="stable")
    fall_bounds = low * [1, 0, 1] - UP * 2 * MAX_LENGTH, high
    ground = [
        item
        for item in document.in_box(fall_bounds[0].min(axis=0), high.max(axis=0))
        if item.blocks and item.id not in falling and item.id not in ignored
    ]
    volumes = volumes_of([item for body in bodies for item in body], document.pawn)
    body_of = np.repeat(np.arange(len(bodies)), [len(body) for body in bodies])[volumes.owner]
    falls = np.full(len(bodies), np.inf)
    rows, _, gaps = _gaps(volumes, volumes_of(ground, document.pawn))
    np.minimum.at(falls, body_of[rows], gaps)
    # On one that falls too, a body falls the gap between them and then as far as that one does.
    rows, columns, gaps = _gaps(volumes, volumes, body_of)
    turn = np.argsort(order)
    upper, lower = body_of[rows], body_of[columns]
    for pair in np.argsort(turn[upper], kind="stable").tolist():
        if turn[lower[pair]] < turn[upper[pair]]:
            below = falls[lower[pair]]
            falls[upper[pair]] = min(falls[upper[pair]], gaps[pair] + (below if np.isfinite(below) else 0))
    return _each_shifted(bodies, np.outer(np.where(np.isfinite(falls), -falls, 0), UP))


def _gaps(above: Volumes, below: Volumes, body_of: Ints | None = None) -> tuple[Ints, Ints, Floats]:
    """Each pair in which a volume of `above` would land on one of `below`, and after how far a fall."""
    low, high = above.bounds()
    rows, columns = meeting_pairs((low * [1, 0, 1] - UP * 2 * MAX_LENGTH, high), below.bounds())
    if body_of is not None:
        apart = body_of[rows] != body_of[columns]
        rows, columns = rows[apart], columns[apart]
    # Starting from higher up finds a floor that it has sunk into a little, where it then stays.
    lift = (high - low)[rows, 1] / 2
    gaps = np.maximum(fall_distance(above[rows].moved(np.outer(lift, UP)), below[columns]) - lift, 0)
    lands = np.isfinite(gaps)
    return rows[lands], columns[lands], gaps[lands]
