"""Orders faces that overlap in one plane, smaller over larger, so that they can be drawn without flicker."""

from collections.abc import Iterable, Sequence
from heapq import heappop, heappush
from typing import Any

import numpy as np

from leveleditor.geometry.arrays import AXES, Bools, Floats, Ints, ascending, dot, stacked
from leveleditor.geometry.boxes import Volumes, boxes, joined
from leveleditor.geometry.pairs import meeting_pairs
from leveleditor.geometry.panels import FRONT
from leveleditor.geometry.volumes import frames, volumes_of
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import Box, Cylinder, LevelObject, Rectangle, Stairs
from leveleditor.model.words import is_panel

# An object's id, and the number of one of its faces, as in the meshes.
Face = tuple[str, int]

# The shaders have four bits for the rank of each face.
MAX_RANK = 15
# In metres: faces this near cannot be told apart by the depth buffer.
_SAME_PLANE = 2e-4
# Faces must share a strip at least this wide: neighbours that meet along an edge do not compete.
_MIN_OVERLAP = 1e-3
# Enough to rank any real pile, and to keep a pile of thousands from stalling an edit.
_MAX_CONFLICTS = 200_000
# In square metres.
_LARGER_THAN_ANY_FLOOR = 1e7


class FaceRanks:
    """Keeps a rank for each face that overlaps another: above every larger one, and unlike those of its size."""

    def __init__(self) -> None:
        self.ranks: dict[Face, int] = {}
        self._conflicting: dict[Face, set[Face]] = {}
        # Faces take their ranks in this order: minus the area, then the face.
        self._sort_keys: dict[Face, tuple[float, Face]] = {}

    def update(
        self, stale: Iterable[str], fresh: Sequence[LevelObject], neighbours: Sequence[LevelObject]
    ) -> set[Face]:
        """Forgets the `stale` ids and adds `fresh` objects among their neighbours. Returns the faces ranked anew."""
        unsettled: set[Face] = set()
        for face in [(each, number) for each in stale for number in range(6)] if self._conflicting else ():
            if face in self._conflicting:
                unsettled.update(self._after(face))
                self._forget(face)
        for first, first_area, second, second_area in _conflicts(fresh, neighbours):
            self._conflicting.setdefault(first, set()).add(second)
            self._conflicting.setdefault(second, set()).add(first)
            self._sort_keys[first], self._sort_keys[second] = (-first_area, first), (-second_area, second)
            unsettled.add(max(first, second, key=self._sort_keys.__getitem__))
            self.ranks.setdefault(first, 0)
            self.ranks.setdefault(second, 0)
        return self._settle(unsettled & self._conflicting.keys())

    def _after(self, face: Face) -> list[Face]:
        """The overlapping faces whose ranks depend on this face's."""
        return [other for other in self._conflicting[face] if self._sort_keys[other] > self._sort_keys[face]]

    def _forget(self, face: Face) -> None:
        del self.ranks[face], self._sort_keys[face]
        for other in self._conflicting.pop(face):
            self._conflicting[other].remove(face)

    def _settle(self, faces: set[Face]) -> set[Face]:
        """Ranks the faces, largest first, and any whose rank then has to change."""
        waiting = sorted(self._sort_keys[face] for face in faces)
        while waiting:
            turn = heappop(waiting)
            face = turn[1]
            before = [other for other in self._conflicting[face] if self._sort_keys[other] < turn]
            rank = max((self.ranks[other] + 1 for other in before if self._sort_keys[other][0] < turn[0]), default=0)
            taken = {self.ranks[other] for other in before}
            while rank in taken:
                rank += 1
            if min(rank, MAX_RANK) != self.ranks[face]:
                self.ranks[face] = min(rank, MAX_RANK)
                for other in set(self._after(face)) - faces:
                    faces.add(other)
                    heappush(waiting, self._sort_keys[other])
        return faces


def _faces(objects: Sequence[LevelObject]) -> tuple[Volumes, Ints]:
    """The flat faces as sheets, each with Z as its normal, and the number of each. A cap counts as its square."""
    rectangles, blocks, cylinders = (
        np.array([row for row, item in enumerate(objects) if type(item) in kinds], np.int64)
        for kinds in ((Rectangle,), (Box, Stairs), (Cylinder,))
    )
    sheets, solids = (
        volumes_of([objects[row] for row in rows], Pawn(), colliders=False) for rows in (rectangles, blocks)
    )
    parts, owners, numbers = [sheets], [rectangles[sheets.owner]], [np.full(len(sheets), FRONT)]
    for rows, each, axes_with_faces in (
        (blocks, solids, (0, 1, 2)),
        (cylinders, _cases([objects[row] for row in cylinders]), (1,)),
    ):
        for axis in axes_with_faces:
            order = [axis - 2, axis - 1, axis]
            for sign in (1, -1):
                centre = each.centre + each.axes[:, :, axis] * each.half[:, axis, None] * sign
                parts.append(
                    boxes(each.half[:, order] * [1, 1, 0], 0.0, centre, each.axes[:, :, order] * [1, sign, sign])
                )
                owners.append(rows[each.owner])
                numbers.append(np.full(len(each), 2 * axis + (sign < 0)))
    return joined(parts, owners), np.concatenate(numbers)


def _cases(cylinders: Sequence[Any]) -> Volumes:
    """The box round each closed cylinder. An open one has no caps, and gets an empty box."""
    half = [(0, 0, 0) if item.open else (item.radius, item.height / 2, item.radius) for item in cylinders]
    return boxes(stacked(half, 3), 0.0, *frames(cylinders))


def coplanar_faces(fresh: Sequence[LevelObject], neighbours: Sequence[LevelObject]) -> tuple[Volumes, Ints, Ints, Ints]:
    """The faces, the number of each, and the rows of the pairs that overlap in one plane, one of them fresh."""
    objects = [*fresh, *neighbours]
    faces, numbers = _faces(objects)
    real = faces.half[:, :2].min(axis=1) > _MIN_OVERLAP
    faces, numbers = faces[real], numbers[real]
    low, high = boxes(
        faces.half + (AXES[2] * (_MIN_OVERLAP + _SAME_PLANE) - _MIN_OVERLAP), 0.0, faces.centre, faces.axes
    ).bounds()
    new = np.flatnonzero(faces.owner < len(fresh))
    i, j = meeting_pairs((low[new], high[new]), (low, high))
    i = new[i]
    distinct = faces.owner[i] < faces.owner[j]
    i, j = i[distinct], j[distinct]
    facing = dot(faces.axes[i, :, 2], faces.axes[j, :, 2])
    # Solids that stand back to back hide both faces; a rectangle is seen from either side.
    two_sided = np.array([type(item) is Rectangle for item in objects], bool)[faces.owner]
    parallel = np.where(two_sided[i] | two_sided[j], np.abs(facing), facing) > 1 - 1e-8
    i, j = i[parallel], j[parallel]
    shared = _share_an_area(faces[i], faces[j])
    return faces, numbers, i[shared], j[shared]


def is_wall_top_or_base(item: LevelObject, normal: Floats) -> bool:
    """A thick wall ends in the plane of the floor that it carries or stands on, and that floor covers it."""
    return bool(abs(normal[1]) > 0.5) and type(item) is Box and is_panel(item) and not item.rotation[0]


def _conflicts(
    fresh: Sequence[LevelObject], neighbours: Sequence[LevelObject]
) -> Iterable[tuple[Face, float, Face, float]]:
    objects, (faces, numbers, i, j) = [*fresh, *neighbours], coplanar_faces(fresh, neighbours)
    # The pieces of one face share its rank, so they count with the area of them all.
    whole = faces.owner * 6 + numbers
    area = np.bincount(whole, faces.half[:, 0] * faces.half[:, 1])[whole].round(9)
    for row in ascending(np.append(i, j)).tolist():
        if is_wall_top_or_base(objects[faces.owner[row]], faces.axes[row, :, 2]):
            area[row] += _LARGER_THAN_ANY_FLOOR
    for a, b in zip(i[:_MAX_CONFLICTS].tolist(), j.tolist(), strict=False):
        first, second = objects[faces.owner[a]], objects[faces.owner[b]]
        yield (first.id, int(numbers[a])), float(area[a]), (second.id, int(numbers[b])), float(area[b])


def _share_an_area(a: Volumes, b: Volumes) -> Bools:
    offset = a.centre - b.centre
    sides = np.concatenate([a.axes[:, :, :2], b.axes[:, :, :2]], axis=2).transpose(0, 2, 1)
    reach = dot(np.abs(sides @ a.axes), a.half[:, None]) + dot(np.abs(sides @ b.axes), b.half[:, None])
    within = np.all(reach - np.abs(dot(sides, offset[:, None])) > _MIN_OVERLAP, axis=1)
    return within & (np.abs(dot(offset, a.axes[:, :, 2])) < _SAME_PLANE)
