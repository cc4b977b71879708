"""The walls of a storey as an operation changes them, and the corners where they meet.

Operations work on centre lines, which meet exactly. A thick wall's box is a little longer or shorter than its line, so
that it butts against its neighbour with no gap and no overlap. `Site` finds the lines from the boxes, and makes the
boxes again at the end.
"""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Iterator
from contextlib import suppress
from itertools import count, product

import numpy as np
from msgspec.structs import replace

from leveleditor.editing.building.wall import Wall, finish_of, has_stretched_picture, in_space, wall_of, with_thickness
from leveleditor.editing.document import Document
from leveleditor.editing.draft import ObjectsById
from leveleditor.editing.edit import Edit, with_field, with_fields
from leveleditor.editing.operations.cutting import MIN_PIECE
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import TOUCH, Floats, as_vec3
from leveleditor.geometry.pieces import Panel, hole_bounds, to_local
from leveleditor.model.errors import LevelError
from leveleditor.model.holes import NothingLeft
from leveleditor.model.progress import reporting
from leveleditor.model.shapes import Box, LevelObject

# In metres: the thickest wall that the tools make. A centre line ends no further than this from its box.
MAX_THICKNESS = 1.0
# The ids of new objects begin with this until the edit is made.
_NEW = "\0"
# In metres: the grid by which changed walls are found.
_SQUARE = 8.0
_MAX_SQUARES, _EVERYWHERE = 1000, (1 << 40, 0)


class Site:
    """Holds what stands between two heights. It reads the document only around the places that it is asked about.

    With `beside`, it holds only what is in the same copy of a part as that object, or like it in none.
    """

    def __init__(
        self,
        document: Document,
        base: float,
        top: float,
        locked: Container[str] = (),
        beside: LevelObject | None = None,
    ) -> None:
        self.document, self.base, self.top, self.locked = document, base, top, locked
        self._copy = beside and document.groups.copies_around(beside.group)[:1]
        self._boxes: dict[str, Wall | None] = {}
        self._lines: dict[str, Wall | None] = {}
        self._changed: dict[str, Wall | None] = {}
        # The ids of the changed walls in each square of a grid, since the document's index has only their old places.
        self._changed_in: defaultdict[tuple[int, int], dict[str, None]] = defaultdict(dict)
        self._others: dict[str, LevelObject | None] = {}
        self._new_ids = (f"{_NEW}{number}" for number in count())

    def line_of(self, object_id: str) -> Wall | None:
        """The wall with this id, from one end of its centre line to the other."""
        if object_id in self._changed:
            return self._changed[object_id]
        if object_id not in self._lines:
            box = self._box_of(self.document.objects[object_id])
            self._lines[object_id] = box and _centre_line(box, self._boxes_by(box))
        return self._lines[object_id]

    def as_sheets(self, objects: list[LevelObject]) -> list[LevelObject]:
        """The objects, with a rectangle along its centre line in place of each thick wall."""
        lines = (self.line_of(item.id) if isinstance(item, Box) else None for item in objects)
        return [with_thickness(line.item, 0) if line else item for line, item in zip(lines, objects, strict=True)]

    def walls_near(self, *points: complex) -> list[Wall]:
        """At least all those that meet the box round the points."""
        low, high = _bounds(points, self.base, self.top, MAX_THICKNESS)
        ids = dict.fromkeys(item.id for item in self._in_box(low, high))
        for square in _squares(low, high, self._changed_in):
            ids |= self._changed_in.get(square, {})
        return [wall for wall in map(self.line_of, ids) if wall and wall.shares_height(self.base, self.top)]

    def walls_at(self, point: complex) -> list[Wall]:
        return [wall for wall in self.walls_near(point) if wall.touches(point)]

    def in_line(self, start: complex, end: complex) -> list[tuple[Wall, float, float]]:
        """The walls in the line from one point to another that at least touch it, each with its span along it."""
        spans = ((wall, wall.span_on(start, (end - start) / abs(end - start))) for wall in self.walls_near(start, end))
        return [
            (wall, *span)
            for wall, span in spans
            if span and span[0] < abs(end - start) + MIN_PIECE and span[1] > -MIN_PIECE
        ]

    def doors_in_line(
        self, start: complex, end: complex, reach: float = MIN_PIECE
    ) -> list[tuple[LevelObject, float, float]]:
        """As `in_line`, for the doors that are within reach of the line."""
        along, found = (end - start) / abs(end - start), []
        for item in self.others_in(*_bounds((start, end), self.base + 2 * MIN_PIECE, self.top - 2 * MIN_PIECE, reach)):
            if (
                item.is_door_or_gate
                and (door := wall_of(with_fields(item, role="solid", when=())))
                and door.is_parallel(along)
            ):
                first, second = (door.start - start) / along, (door.end - start) / along
                if abs(first.imag) <= reach:
                    found.append((item, min(first.real, second.real), max(first.real, second.real)))
        return found

    def others_in(self, low: Floats, high: Floats) -> list[LevelObject]:
        """The objects in a box, as `put_other` has left them."""
        now = {item.id: item for item in self._in_box(low, high)} | self._others
        return list(filter(None, now.values()))

    def put(self, wall: Wall) -> Wall:
        """A wall with no id is new."""
        if not wall.item.id:
            wall = Wall.of(replace(wall.item, id=next(self._new_ids)))
        self._changed[wall.item.id] = wall
        squares = _squares(*_bounds((wall.start, wall.end), 0, 0, 0), None)
        for square in squares:
            self._changed_in[square][wall.item.id] = None
        return wall

    def add(self, wall: Wall) -> Wall:
        """Puts a new wall, which may be made from an old one."""
        return self.put(Wall.of(replace(wall.item, id="", member="", source=None)))

    def remove(self, wall: Wall) -> None:
        self._changed[wall.item.id] = None

    def put_other(self, object_id: str, item: LevelObject | None) -> None:
        """Changes or removes something that is no wall."""
        self._others[object_id] = item

    def add_other(self, item: LevelObject) -> None:
        key = next(self._new_ids)
        self._others[key] = replace(item, id=key, member="", source=None)

    def split(self, wall: Wall, first: complex, second: complex) -> Wall | None:
        """Cuts a wall where it runs on past two points on its line. Returns the piece between them, if there is one."""
        low, high = sorted(min(max(wall.measure(point).real, 0), wall.length) for point in (first, second))
        if high - low < MIN_PIECE:
            return None
        spans = [(a, b) for a, b in ((0, low), (low, high), (high, wall.length)) if b - a >= MIN_PIECE]
        if len(spans) == 1:
            return wall
        pieces: dict[float, Wall] = {}
        # The longest piece keeps the id.
        for a, b in sorted(spans, key=lambda span: span[0] - span[1]):
            with suppress(NothingLeft):  # This piece lies within an opening.
                pieces[a] = (self.add if pieces else self.put)(
                    wall.between(wall.start + wall.along * a, wall.start + wall.along * b)
                )
        return pieces.get(low)

    def merge(self, wall: Wall) -> Wall:
        """Joins a wall with the like ones that overlap it or go on from its ends."""
        for other, low, high in self.in_line(wall.start, wall.end):
            is_like = abs(other.base - wall.base) + abs(other.top - wall.top) < MIN_PIECE and finish_of(
                other.item
            ) == finish_of(wall.item)
            faces_alike = wall.item.back is None or (other.along / wall.along).real > 0
            if (
                other.item.id != wall.item.id
                and is_like
                and faces_alike
                and other.item.id not in self.locked
                and _can_grow(wall)
            ):
                ends = wall.start + wall.along * min(low, 0), wall.start + wall.along * max(high, wall.length)
                kept, gone = sorted((other, wall), key=lambda each: (each.item.id.startswith(_NEW), each.item.id))
                self.remove(gone)
                return self.merge(self.put(_with_holes_of(kept.between(*ends), gone)))
        return wall

    def edit(self, *, checked: bool = False) -> Edit:
        """If `checked`, it raises `LevelError` for walls that could not be worked on again as they would be left."""
        old = (self._lines.get(key) for key in self._changed)
        touched = [wall for wall in (*self._changed.values(), *old) if wall]
        walls = dict(self._changed)
        for wall in reporting("Finding the corners", touched, len(touched)):
            for other in self.walls_near(wall.start, wall.end):
                meets = wall.touches(other.start) or wall.touches(other.end) or other.ends_at(wall.start)
                if meets and other.item.id not in self.locked and (wall.thickness or other.thickness):
                    walls.setdefault(other.item.id, other)
        items = {
            key: self._butted(wall).item if wall else None
            for key, wall in reporting("Joining the corners", walls.items(), len(walls))
        }
        if checked:
            self._require_sound(walls, items)
        changes: ObjectsById = {
            key: item for key, item in items.items() if item != ((box := self._boxes.get(key)) and box.item)
        }
        changes |= self._others
        put = [with_field(item, "id", "") if key.startswith(_NEW) else item for key, item in changes.items() if item]
        return Edit(put, [key for key, item in changes.items() if item is None and not key.startswith(_NEW)])

    def _require_sound(self, lines: dict[str, Wall | None], items: dict[str, Panel | None]) -> None:
        boxes = {key: item and wall_of(item) for key, item in items.items()}
        for key, line in lines.items():
            if line is None:
                continue
            box, old = boxes[key], self._boxes.get(key)
            near = (
                boxes.get(each.item.id, self._boxes.get(each.item.id)) for each in self.walls_near(line.start, line.end)
            )
            found = box and _centre_line(box, [each for each in near if each and each is not box])
            if not found or not (found.ends_at(line.start) and found.ends_at(line.end)):
                raise LevelError("That would leave a piece of wall that is too short for its thickness.")
            if old and line.length < old.length and _count_crowded(line.item) > _count_crowded(old.item):
                raise LevelError("A wall would be left too short for its openings.")

    def _in_box(self, low: Floats, high: Floats) -> list[LevelObject]:
        near, tree = self.document.in_box(low, high), self.document.groups
        return (
            near if self._copy is None else [item for item in near if tree.copies_around(item.group)[:1] == self._copy]
        )

    def _boxes_by(self, box: Wall) -> list[Wall]:
        near = self._in_box(*_bounds((box.start, box.end), box.base, box.top, box.thickness + MIN_PIECE))
        return [wall for wall in map(self._box_of, near) if wall and wall is not box]

    def _box_of(self, item: LevelObject) -> Wall | None:
        if item.id not in self._boxes:
            self._boxes[item.id] = wall_of(item)
        return self._boxes[item.id]

    def _butted(self, line: Wall) -> Wall:
        before, after = self._overrun(line, line.start, -line.along), self._overrun(line, line.end, line.along)
        if (not before and not after) or line.length + before + after < MIN_PIECE:
            return line
        return _respanned(line, line.start - line.along * before, line.end + line.along * after)

    def _overrun(self, wall: Wall, point: complex, outward: complex) -> float:
        """How far a wall's box goes past an end of its centre line. It is negative where the box stops short."""
        others = [
            each
            for each in self.walls_at(point)
            if each.item.id != wall.item.id and each.shares_height(wall.base, wall.top)
        ]
        crossing = [each for each in others if not each.is_parallel(outward)]
        if not crossing:
            return 0.0
        ways = [way for way, _ in ways_from(crossing, point)]
        runs_past = any(abs(a + b) < MIN_PIECE for a in ways for b in ways)
        other = max(crossing, key=_precedence)
        if len(crossing) < len(others):  # Its own line goes on. Of two such lines that cross, one gives way.
            runs_through = any(not each.ends_at(point) for each in crossing)
            if not runs_through and not (
                runs_past
                and _precedence(other)
                > max(map(_precedence, (wall, *(each for each in others if each not in crossing))))
            ):
                return 0.0
        turn = ways_from([other], point)[0][0] / -outward
        sin, cos = abs(turn.imag), turn.real
        if runs_past:
            return -max(other.thickness - wall.thickness * abs(cos), 0) / 2 / sin
        if abs(cos) < MIN_PIECE:
            return other.thickness / 2 if _precedence(wall) > _precedence(other) else -other.thickness / 2
        # At a slant, both go on to where their outer faces meet, but not into a spike.
        return min(max(other.thickness + wall.thickness * cos, 0) / 2 / sin, other.thickness / 2)


def _bounds(points: Iterable[complex], base: float, top: float, margin: float) -> tuple[Floats, Floats]:
    xs, zs = zip(*((point.real, point.imag) for point in points), strict=True)
    return np.array([min(xs) - margin, base, min(zs) - margin]), np.array([max(xs) + margin, top, max(zs) + margin])


def _squares(low: Floats, high: Floats, among: Collection[tuple[int, int]] | None) -> list[tuple[int, int]]:
    """The squares that a box meets. A wall that is too long for that goes into one square which every box meets."""
    xs, zs = (range(int(low[axis] // _SQUARE), int(high[axis] // _SQUARE) + 1) for axis in (0, 2))
    if len(xs) * len(zs) > _MAX_SQUARES:
        return [_EVERYWHERE] if among is None else list(among)
    return [*product(xs, zs), *([] if among is None else [_EVERYWHERE])]


def _precedence(wall: Wall) -> tuple[float, ...]:
    """At a corner, the wall that is taller, thicker, or more nearly along X goes through, and the other butts on it."""
    return round(wall.top, 3), wall.thickness, round(abs(wall.along.real), 6), round((wall.along**2).imag, 6)


def _centre_line(box: Wall, near: Iterable[Wall]) -> Wall | None:
    """None for a box that has another flat against it, as a step has."""
    others = [wall for wall in near if wall.shares_height(box.base, box.top)]
    if box.thickness and any(_lies_against(box, other) for other in others):
        return None
    start, end = (
        min(_joins(box, point, others), key=lambda at: abs(at - point), default=point) for point in (box.start, box.end)
    )
    is_same = abs(start - box.start) + abs(end - box.end) < TOUCH or ((end - start) / box.along).real < MIN_PIECE
    return box if is_same else _respanned(box, start, end)


def _count_crowded(item: Panel) -> int:
    """How many pairs of holes overlap."""
    ends = np.reshape([hole_bounds(hole) for hole in item.holes], (-1, 2, 3))
    shared = np.minimum(ends[:, None, 1], ends[:, 1]) - np.maximum(ends[:, None, 0], ends[:, 0])
    return int(np.triu(np.all(shared > MIN_PIECE, axis=2), 1).sum())


def ways_from(walls: Iterable[Wall], point: complex) -> list[tuple[complex, Wall]]:
    """Each direction in which a wall leads away from a point that it touches."""
    return [
        (way, wall)
        for wall in walls
        for way, end in ((wall.along, wall.end), (-wall.along, wall.start))
        if ((end - point) / way).real > MIN_PIECE
    ]


def _joins(box: Wall, end: complex, others: Iterable[Wall]) -> Iterator[complex]:
    """The points near an end of a box at which its centre line meets that of a wall which touches it."""
    for other in others:
        if (box.thickness or other.thickness) and not other.is_parallel(box.along):
            point, sin = other.crossing(end, box.along), abs((other.along / box.along).imag)
            place, reach = other.measure(point).real, min(box.thickness / 2 / sin, MAX_THICKNESS) + MIN_PIECE
            if (
                abs(point - end) < min(other.thickness / 2 / sin, MAX_THICKNESS) + MIN_PIECE
                and -reach < place < other.length + reach
            ):
                yield point


def _lies_against(box: Wall, other: Wall) -> bool:
    middle = box.measure((other.start + other.end) / 2)
    is_flush = abs(abs(middle.imag) - (box.thickness + other.thickness) / 2) < MIN_PIECE
    return (
        bool(other.thickness)
        and other.is_parallel(box.along)
        and is_flush
        and abs(middle.real - box.length / 2) + abs(box.length - other.length) < MIN_PIECE
    )


def _respanned(wall: Wall, start: complex, end: complex) -> Wall:
    """Only its ends change, by no more than a join does, so its holes and its picture are kept as they are."""
    middle = in_space((start + end) / 2, wall.item.position[1])
    shift = to_local(wall.item, middle)
    holes = [replace(hole, offset=as_vec3(hole.offset - shift)) for hole in wall.item.holes]
    return Wall.of(
        replace(wall.item, position=as_vec3(middle), size=(abs(end - start), *wall.item.size[1:]), holes=holes)
    )


def _can_grow(wall: Wall) -> bool:
    """Two stretched pictures are not one."""
    return not wall.item.collider and not has_stretched_picture(wall.item)


def _with_holes_of(wall: Wall, other: Wall) -> Wall:
    turn = rotation.matrix(wall.item.rotation).T @ rotation.matrix(other.item.rotation)
    middle = to_local(wall.item, np.array(other.item.position))
    holes = [replace(hole, offset=as_vec3(middle + turn @ hole.offset)) for hole in other.item.holes]
    return Wall.of(replace(wall.item, holes=(*wall.item.holes, *holes))) if holes else wall
