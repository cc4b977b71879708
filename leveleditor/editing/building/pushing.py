"""Pushes one side of a room, and stretches the walls, the floor and the ceiling that meet it."""

import cmath
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

import numpy as np
from msgspec.structs import replace

from leveleditor.editing.building.rooms import FEW_SIDES, Room, Side
from leveleditor.editing.building.site import Site, ways_from
from leveleditor.editing.building.stairs import UNDER_THE_FLOOR
from leveleditor.editing.building.wall import Wall, in_space, on_plan, wall_along
from leveleditor.editing.openings import openings_of
from leveleditor.editing.operations.cutting import (
    MIN_PIECE,
    floors_at,
    less_floors,
    outlined,
    solid_boxes,
    through_all,
    without,
)
from leveleditor.editing.operations.transform import shifted
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import UP, Floats, as_vec3
from leveleditor.geometry.boxes import CORNER_SIGNS
from leveleditor.geometry.pieces import Panel, half_size, to_local, to_world
from leveleditor.model.errors import LevelError
from leveleditor.model.roles import CLEARANCE
from leveleditor.model.shapes import Box, Rectangle, as_shape
from leveleditor.model.words import is_flat

# In metres: how far from a wall's face a panel may hang.
_MOUNTING_GAP = 0.05


def push(site: Site, side: Side, distance: float) -> Side:
    """Moves a side into its room, or for a negative distance out of it, and returns it as it then is.

    Raises `LevelError` if that would take it past the end of a wall that it shortens, or if it is locked.
    """
    if abs(distance) < MIN_PIECE:
        return side
    shift = side.inward * distance
    in_line = site.in_line(side.start, side.end)
    moving = [part for wall, _, _ in in_line if (part := site.split(wall, side.start, side.end))]
    if not moving or any(wall.item.id in site.locked for wall, _, _ in in_line):
        raise LevelError("This wall is hidden or locked, in part or as a whole.")
    model = max(moving, key=lambda wall: (wall.top - wall.base, wall.length))
    heights, reach = (
        (min(wall.base for wall in moving), max(wall.top for wall in moving)),
        model.thickness / 2 + 2 * MIN_PIECE,
    )
    _require_depth(site, side if distance > 0 else Side(side.end, side.start), abs(distance) + model.thickness)
    doors = [
        door
        for door, low, high in site.doors_in_line(side.start, side.end, reach)
        if 0 < (low + high) / 2 < abs(side.end - side.start)
    ]
    for wall in [*moving, *(mounted := _mounted_on(site, side, model))]:
        site.remove(wall)
    moved = Side(*(_follow_corner(site, corner, side, shift, model) for corner in (side.start, side.end)))
    if ((moved.end - moved.start) / side.along).real < MIN_PIECE:
        raise LevelError("The room would be left with no width.")
    for corner in (moved.start, moved.end):
        _require_no_doorway(site, corner, side.along, model.thickness)
    _follow_branches(site, side, shift)
    ends = {side.start: moved.start, side.end: moved.end}
    placed = []
    for wall in moving:
        start, end = (
            next((new for old, new in ends.items() if abs(old - each) < MIN_PIECE), each + shift)
            for each in (wall.start, wall.end)
        )
        placed.append(site.put(wall.shifted(shift).stretched(start, end)))
    for wall in placed:
        if site.line_of(wall.item.id) is wall:
            site.merge(wall)
    for wall in mounted:
        site.put(wall.shifted(shift))
    for door in shifted(doors, in_space(shift, 0)):
        site.put_other(door.id, door)
    for height, beyond in zip(heights, (-1, 1), strict=True):
        _follow_floors(site, side, moved, height, reach, _free_depth(site, side, shift, height, beyond))
    _follow_hazards(site, side, moved, heights[0], reach + CLEARANCE)
    return moved


def _require_depth(site: Site, side: Side, depth: float) -> None:
    """The side must stay clear of those across the room that it faces."""
    room = Room.beside(site, side, FEW_SIDES)
    for other in room.sides if room else ():
        start, end = ((point - side.start) / side.along for point in (other.start, other.end))
        is_opposite = min(start.real, abs(side.end - side.start)) - max(end.real, 0) > MIN_PIECE
        if is_opposite and min(start.imag, end.imag) > MIN_PIECE and max(start.imag, end.imag) < depth + MIN_PIECE:
            raise LevelError("The room would be left with no depth.")


def _require_no_doorway(site: Site, corner: complex, along: complex, thickness: float) -> None:
    """A wall that ended in the doorway of one that runs on would block it."""
    for wall in (each for each in site.walls_at(corner) if not each.is_parallel(along) and not each.ends_at(corner)):
        for opening in (each for each in openings_of(wall.item) if each.is_doorway):
            if abs(on_plan(opening.centre) - corner) < (opening.size[0] + thickness) / 2 - MIN_PIECE:
                raise LevelError("The wall would end in a doorway, and block it.")


def _mounted_on(site: Site, side: Side, model: Wall) -> list[Wall]:
    """The panels that lie on either face of a side, such as pictures."""
    found = []
    for wall in site.walls_near(side.start, side.end):
        middle = ((wall.start + wall.end) / 2 - side.start) / side.along
        is_on_face = MIN_PIECE < abs(middle.imag) < (model.thickness + wall.thickness) / 2 + _MOUNTING_GAP
        is_within = wall.length / 2 - MIN_PIECE < middle.real < abs(side.end - side.start) - wall.length / 2 + MIN_PIECE
        if wall.is_parallel(side.along) and is_on_face and is_within and wall.item.id not in site.locked:
            found.append(wall)
    return found


def _follow_corner(site: Site, corner: complex, side: Side, shift: complex, model: Wall) -> complex:
    """Closes the room between where a corner was and where it goes, and returns that place."""
    ways = ways_from(site.walls_at(corner), corner)
    crossing = sorted(
        ((way, wall) for way, wall in ways if not wall.is_parallel(side.along)),
        key=lambda each: -(each[0] / side.inward).real,
    )
    is_held = len(crossing) < len(ways)  # The wall runs on into the next room.
    target = crossing[0][1].crossing(corner + shift, side.along) if crossing else corner + shift
    onward = (target - corner) / abs(target - corner)
    ahead, behind = ([wall for way, wall in crossing if abs(way - sign * onward) < MIN_PIECE] for sign in (1, -1))
    if ahead and len(ahead) == len(ways):
        for wall in ahead:
            _shorten(site, wall, corner, target)
    elif ahead or behind or is_held:
        _close(site, corner, target, max(ahead or behind, key=lambda wall: wall.top - wall.base, default=model))
    return target


def _shorten(site: Site, wall: Wall, corner: complex, target: complex) -> None:
    far = wall.other_end(corner)
    if abs(far - corner) < abs(target - corner) - MIN_PIECE and not any(
        each.is_parallel(wall.along) or len(site.walls_at(far)) > 2 for each in site.walls_at(far) if each is not wall
    ):
        raise LevelError("The room would be left with no depth.")
    # It stays as far as another wall needs it.
    joints = [
        end
        for each in site.walls_near(corner, target)
        for end in (each.start, each.end)
        if each is not wall and wall.touches(end) and not each.is_parallel(wall.along)
    ]
    end = min(
        [target, far, *(each for each in joints if abs(each - corner) > MIN_PIECE)], key=lambda each: abs(each - corner)
    )
    if wall.item.id in site.locked:
        return
    if abs(end - far) >= MIN_PIECE:
        site.put(wall.stretched(far, end))
        return
    site.remove(wall)
    going_on = [each for each in site.walls_at(far) if each.is_parallel(wall.along)]
    if abs(far - target) >= MIN_PIECE and len(going_on) == len(site.walls_at(far)):
        for each in going_on:
            _shorten(site, each, far, target)


def _close(site: Site, start: complex, end: complex, model: Wall) -> None:
    """Makes sure of a wall all the way from one point to another, by stretching the model or by adding one like it."""
    along, covered = (end - start) / abs(end - start), 0.0
    for wall, low, high in sorted(site.in_line(start, end), key=lambda each: each[1]):
        if low < covered + MIN_PIECE < high:
            covered, model = high, wall
    if covered > abs(end - start) - MIN_PIECE:
        return
    start += along * covered
    if model.is_parallel(along) and model.ends_at(start) and model.item.id not in site.locked:
        site.merge(site.put(model.stretched(model.other_end(start), end)))
    else:
        # The new wall turns the corner with the same face towards the room.
        ends = (start, end) if model.measure(start).real > model.length / 2 else (end, start)
        site.merge(site.add(wall_along(*ends, model.base, model.top - model.base, model.item)))


def _follow_branches(site: Site, side: Side, shift: complex) -> None:
    """Walls that meet the side from the next room keep to it."""
    length = abs(side.end - side.start)
    for wall, end in [(each, at) for each in site.walls_near(side.start, side.end) for at in (each.start, each.end)]:
        place = (end - side.start) / side.along
        if (
            abs(place.imag) < MIN_PIECE
            and MIN_PIECE < place.real < length - MIN_PIECE
            and not wall.is_parallel(side.along)
        ):
            far, target = wall.other_end(end), wall.crossing(end + shift, side.along)
            if ((target - far) / (end - far)).real * wall.length < MIN_PIECE:
                raise LevelError("The next room would be left with no depth.")
            if wall.item.id not in site.locked:
                site.put(wall.stretched(far, target))


def _free_depth(site: Site, side: Side, shift: complex, height: float, beyond: int) -> float:
    """How far the side goes before it passes a wall of the storey above, or below. The floor must still reach that."""
    base, top = sorted((height, height + beyond * site.document.pawn.step_height))
    other = Site(site.document, base, top)
    depths = [abs(shift)]
    for wall in other.walls_near(side.start, side.end, side.start + shift, side.end + shift):
        depth = ((wall.start - side.start) / shift).real * abs(shift)
        low, high = sorted(((end - side.start) / side.along).real for end in (wall.start, wall.end))
        is_beside = min(high, abs(side.end - side.start)) - max(low, 0) > MIN_PIECE
        if wall.is_parallel(side.along) and is_beside and depth > -MIN_PIECE:
            depths.append(depth)
    return min(depths)


def _follow_floors(site: Site, old: Side, new: Side, height: float, reach: float, free_depth: float) -> None:
    """The floor that the wall leaves gains the strip that it passes over, and one that ended at the wall loses it."""
    corners = np.array([in_space(point, height) for point in (old.start, old.end, new.start, new.end)])
    near = site.others_in(corners.min(axis=0) - reach, corners.max(axis=0) + reach)
    floors = {item.id: item for item in floors_at(near, height) if item.id not in site.locked}
    strip = _Strip(old, new, height, reach)
    slanting = [floors.pop(key) for key, floor in list(floors.items()) if not strip.lies_square_to(floor)]
    if patch := strip.patch(slanting):
        site.add_other(patch)
    before = dict(floors)
    if free_depth >= MIN_PIECE:
        for key, floor in before.items():
            if len(lost := strip.boxes(floor, strip.edges(floor, 1), free_depth)):
                _reshape(floors, key, without(solid_boxes(floor), lost))
    # What touches the wall goes first. Then the whole width counts, so that a stairwell by the wall is not widened.
    # That leaves out a floor which has lost the strip: behind the wall it has only a notch, from an earlier push.
    uncut = [(key, floor) for key, floor in before.items() if floors.get(key) is floor]
    for whole, (key, floor) in (*product([False], before.items()), *product([True], uncut)):
        gained = strip.boxes(floor, strip.edges(floor, -1, whole))
        if key in floors and len(gained):
            others = [each for other, each in floors.items() if other != key]
            gained = without(less_floors(floor, gained, others), strip.boxes(floor, strip.trenches(site, floor)))
            if len(gained):
                offset = to_local(floors[key], np.array(floor.position))
                _reshape(floors, key, np.concatenate([solid_boxes(floors[key]), gained + offset]))
    # An inner wall passes over floor that is there already, which a trench must cut through.
    trenches = strip.open_trenches(site, list(before.values()))
    for key, floor in list(floors.items()) if trenches else ():
        solid = solid_boxes(floor)
        if not np.array_equal(rest := without(solid, strip.boxes(floor, trenches)), solid):
            _reshape(floors, key, rest)
    for key, floor in before.items():
        if floors.get(key) is not floor:
            site.put_other(key, floors.get(key))


def _follow_hazards(site: Site, old: Side, new: Side, height: float, reach: float) -> None:
    """A hazard that lies right across a room, on the floor or in a pit, still does after the push."""
    corners, pawn = np.array([in_space(point, height) for point in (old.start, old.end)]), site.document.pawn
    near = site.others_in(corners.min(axis=0) - reach - UP * pawn.height / 2, corners.max(axis=0) + reach)
    strip = _Strip(old, new, height, reach)
    for item in near:
        is_pool = item.role == "hazard" and not item.motion and is_flat(item) and item.id not in site.locked
        if is_pool and isinstance(item, Box) and (stretched := strip.stretched(site, item)):
            site.put_other(item.id, stretched)


def _reshape(floors: dict[str, Panel], key: str, boxes: Floats) -> None:
    if result := outlined(floors[key], boxes):
        floors[key] = result
    else:
        del floors[key]


class _Strip:
    """The ground that a side passes over. Places in it are measured along the side, and the way that it goes."""

    def __init__(self, old: Side, new: Side, height: float, reach: float) -> None:
        self._start, self._height, self._reach = old.start, height, reach
        shift = ((new.start - old.start) / old.inward).real
        self._along, self._onward, self._depth = old.along, old.inward * np.sign(shift), abs(shift)
        self._span = 0.0, abs(old.end - old.start)
        ends = [((point - old.start) / old.along).real for point in (new.start, new.end)]
        self._new_span = ends
        self._widest = min(ends[0], 0), max(ends[1], self._span[1])

    def lies_square_to(self, floor: Panel) -> bool:
        return bool(np.abs(in_space(self._along, 0) @ rotation.matrix(floor.rotation)).max() > 1 - 1e-9)

    def patch(self, floors: Sequence[Panel]) -> Panel | None:
        """Floors at a slant cannot gain the strip, so it is a piece of its own if the side leaves them."""

        def holding(along: float, onward: float) -> list[Panel]:
            point = in_space(self._start + self._along * along + self._onward * onward, self._height)
            return [each for each in floors if np.all(np.abs(to_local(each, point)) < half_size(each) + MIN_PIECE)]

        (low, high), behind = self._widest, holding(self._span[1] / 2, -self._reach)
        if not behind or all(holding(along, self._depth) for along in self._new_span):
            return None
        middle = self._start + self._along * (low + high) / 2 + self._onward * self._depth / 2
        position, yaw = in_space(middle, self._height - UNDER_THE_FLOOR), -math.degrees(cmath.phase(self._along))
        size = (high - low, self._depth)
        return as_shape(
            Rectangle, behind[0], position=position, rotation=(-90, yaw, 0), size=size, holes=(), collider=None
        )

    def edges(self, floor: Panel, way: int, whole: bool = False) -> Iterator[tuple[float, float, float]]:
        """Where a floor lies against the side, ahead of it (1) or behind it (-1): from, to, and how far its edge is on.

        With `whole`, the floor's holes are passed over. Ahead, a floor that runs on under the wall has no edge.
        """
        boxes = np.array([[-half_size(floor), half_size(floor)]]) if whole else solid_boxes(floor)
        points = to_world(floor, np.where(CORNER_SIGNS > 0, boxes[:, 1:], boxes[:, :1])) - in_space(
            self._start, self._height
        )
        places = points @ np.array([in_space(self._along, 0), in_space(self._onward, 0)]).T
        spans = np.stack([places.min(axis=1), places.max(axis=1)], axis=1)
        here, opposite = (
            [span for span in spans if span[0, 1] < probe < span[1, 1]]
            for probe in (way * self._reach, -way * self._reach)
        )
        for (low, near), (high, far) in here:
            low, high = max(low, self._span[0]), min(high, self._span[1])
            runs_under = any(each[0, 0] < high - MIN_PIECE and each[1, 0] > low + MIN_PIECE for each in opposite)
            if high - low < MIN_PIECE or (way > 0 and runs_under):
                continue
            low, high = (
                (
                    self._widest[end] if abs(at - self._span[end]) < self._reach else at
                    for end, at in enumerate((low, high))
                )
                if self._widest != self._span
                else (low, high)
            )
            yield low, high, 0.0 if runs_under else near if way > 0 else far

    def trenches(self, site: Site, floor: Panel) -> Iterator[tuple[float, float, float]]:
        """The edges of holes that reach from the side to the opposite wall. Floor beside one would lead round it."""
        for opening in openings_of(floor):
            (low, far), (high, near) = self._extent(opening.corners)
            if far < -self._reach < near and self._has_wall_at(site, (low + high) / 2, far):
                yield low, high, 0.0

    def open_trenches(self, site: Site, floors: Sequence[Panel]) -> list[tuple[float, float, float]]:
        """The trenches beside the side that no other floor fills. A floor's notch round the next room is none."""
        floored = [edge for floor in floors for edge in self.edges(floor, -1)]
        spans = [
            (max(low, 0), min(high, self._span[1])) for floor in floors for low, high, _ in self.trenches(site, floor)
        ]
        return [
            (low, high, 0.0)
            for low, high in spans
            if high - low > self._reach
            and all(min(high, end) - max(low, start) < MIN_PIECE for start, end, _ in floored)
        ]

    def stretched(self, site: Site, box: Box) -> Box | None:
        """Moves the end of a box with the side, if the box reaches from there to a wall on either hand."""
        (low, behind), (high, ahead) = self._extent(to_world(box, CORNER_SIGNS * half_size(box)))
        near, far = sorted((behind, ahead), key=abs)
        length, middle = ahead - behind - self._depth * np.sign(far), (low + high) / 2
        is_across = abs(near) < self._reach and 0 < middle < self._span[1] and self._has_wall_at(site, middle, far)
        if not is_across or length < MIN_PIECE or not self.lies_square_to(box):
            return None
        onward = in_space(self._onward, 0)
        size = np.where(np.abs(onward @ rotation.matrix(box.rotation)) > 0.5, length, box.size)
        return replace(box, position=as_vec3(box.position + onward * self._depth / 2), size=as_vec3(size))

    def _extent(self, points: Floats) -> tuple[Floats, Floats]:
        frame = np.array([in_space(self._along, 0), in_space(self._onward, 0)]).T
        places = (points - in_space(self._start, self._height)) @ frame
        return places.min(axis=0), places.max(axis=0)

    def _has_wall_at(self, site: Site, along: float, onward: float) -> bool:
        spot = self._start + self._along * along + self._onward * onward
        return any(
            each.is_parallel(self._along) and abs(each.measure(spot).imag) < each.thickness / 2 + self._reach
            for each in site.walls_near(spot - self._onward * self._reach, spot + self._onward * self._reach)
        )

    def boxes(self, floor: Panel, edges: Iterable[tuple[float, float, float]], most: float = np.inf) -> Floats:
        """The strip along each edge, in a floor's frame, and at `most` so deep."""
        found = [np.zeros((0, 2, 3))]
        for low, high, edge in edges:
            corners = [
                self._start + self._along * u + self._onward * v
                for u in (low, high)
                for v in (edge, edge + min(self._depth, most))
            ]
            local = to_local(floor, np.array([in_space(corner, self._height) for corner in corners]))
            found.append(through_all(floor, np.array([[local.min(axis=0), local.max(axis=0)]])))
        return np.concatenate(found)
