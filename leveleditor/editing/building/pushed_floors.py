"""Makes the floors, the pits and the hazards of a room follow a side that is pushed."""

import cmath
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

import numpy as np
from msgspec.structs import replace

from leveleditor.editing.building.rooms import Side
from leveleditor.editing.building.site import Site
from leveleditor.editing.building.stairs import UNDER_THE_FLOOR
from leveleditor.editing.building.wall import in_space
from leveleditor.editing.opening_contents import contents_of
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
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import UP, Floats, as_vec3
from leveleditor.geometry.boxes import CORNER_SIGNS
from leveleditor.geometry.pieces import Panel, half_size, to_local, to_world
from leveleditor.model.shapes import Box, Rectangle, as_shape
from leveleditor.model.words import is_flat


def free_depth(site: Site, side: Side, shift: complex, height: float, beyond: int) -> float:
    """How far the side goes before it passes a wall of the storey above, or below. The floor must still reach that."""
    base, top = sorted((height, height + beyond * site.document.pawn.step_height))
    other = Site(site.document, base, top)
    depths = [abs(shift)]
    for wall in other.walls_near(side.start, side.end, side.start + shift, side.end + shift):
        depth = ((wall.start - side.start) / shift).real * abs(shift)
        low, high = sorted(((end - side.start) / side.along).real for end in (wall.start, wall.end))
        is_beside = min(high, side.length) - max(low, 0) > MIN_PIECE
        if wall.is_parallel(side.along) and is_beside and depth > -MIN_PIECE:
            depths.append(depth)
    return min(depths)


def follow_floors(site: Site, old: Side, new: Side, height: float, reach: float, most: float) -> None:
    """The floor that the wall leaves gains the strip that it passes over, and one that ended at the wall loses it."""
    corners = np.array([in_space(point, height) for point in (old.start, old.end, new.start, new.end)])
    near = site.others_in(corners.min(axis=0) - reach, corners.max(axis=0) + reach)
    floors = {item.id: item for item in floors_at(near, height) if item.id not in site.locked}
    strip = _Strip(old, new, height, reach)
    slanting = [floors.pop(key) for key, floor in list(floors.items()) if not strip.lies_square_to(floor)]
    if patch := strip.patch(slanting):
        site.add_other(patch)
    before = dict(floors)
    if most >= MIN_PIECE:
        for key, floor in before.items():
            if len(lost := strip.boxes(floor, strip.edges(floor, 1), most)):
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
            # A new outline has new holes. Naming what is in the old ones keeps it from following those.
            for item in (item for pit in openings_of(floor) for item in contents_of(pit, site.others_in)):
                site.put_other(item.id, item)


def follow_hazards(site: Site, old: Side, new: Side, height: float, reach: float) -> None:
    """A hazard that lies right across a room, on the floor or in a pit, still does after the push."""
    corners, pawn = np.array([in_space(point, height) for point in (old.start, old.end)]), site.document.pawn
    near = site.others_in(corners.min(axis=0) - reach - UP * pawn.height / 2, corners.max(axis=0) + reach)
    strip = _Strip(old, new, height, reach)
    for item in near:
        is_pool = item.role == "hazard" and not item.motion and is_flat(item) and item.id not in site.locked
        if is_pool and isinstance(item, Box):
            strip.stretch(site, item)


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
        self._span = 0.0, old.length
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

    def stretch(self, site: Site, box: Box) -> None:
        """Moves the end of a box with the side, if the box reaches from there to the opposite wall.

        If the side spans only a part of that end, a new box covers the ground that this part gains.
        """
        (low, behind), (high, ahead) = self._extent(to_world(box, CORNER_SIGNS * half_size(box)))
        (near, far), (first, last) = sorted((behind, ahead), key=abs), np.clip([low, high], *self._span)
        is_across = abs(near) < self._reach and self._has_wall_at(site, (first + last) / 2, far)
        if not is_across or last - first < self._reach or not self.lies_square_to(box):
            return
        if high - low < last - first + 2 * self._reach:
            if (near + self._depth - far) * np.sign(near - far) >= MIN_PIECE:
                site.put_other(box.id, self._spanning(box, (low, high), (far, near + self._depth)))
        elif far < 0:
            site.add_other(self._spanning(box, (first, last), (near, near + self._depth)))

    def _spanning(self, box: Box, along: tuple[float, float], onward: tuple[float, float]) -> Box:
        middle = self._start + self._along * sum(along) / 2 + self._onward * sum(onward) / 2
        axes = np.abs(np.array([in_space(self._along, 0), in_space(self._onward, 0)]) @ rotation.matrix(box.rotation))
        size = np.select(list(axes > 0.5), list(np.ptp([along, onward], axis=1)), box.size)
        return replace(box, position=as_vec3(in_space(middle, box.position[1])), size=as_vec3(size))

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
