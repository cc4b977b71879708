"""Finds the room round a point, by walking along its walls."""

import cmath
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from leveleditor.editing.building.site import Site, ways_from
from leveleditor.editing.building.wall import PARALLEL, Wall, in_space, on_plan
from leveleditor.editing.operations.cutting import MIN_PIECE, floors_at
from leveleditor.geometry.arrays import UP
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.shapes import LevelObject

# A maze is one room with a great many walls. Past this many, the walk is given up.
_MAX_SIDES = 300
# This is the limit for what is asked at each move of the mouse.
FEW_SIDES = 40
# In metres: how far off the first wall is looked for.
_MAX_ROOM = 200.0


@dataclass(frozen=True)
class Side:
    """A straight stretch of wall from corner to corner, seen from a room that lies towards `inward`."""

    start: complex
    end: complex

    @property
    def length(self) -> float:
        return abs(self.end - self.start)

    @property
    def along(self) -> complex:
        return (self.end - self.start) / self.length

    @property
    def inward(self) -> complex:
        return self.along * 1j


def next_corner(site: Site, point: complex, along: complex, inward: complex) -> complex:
    """Follows the walls in one line to where another meets them on the inward side, or to where they end."""
    while ahead := [wall for way, wall in ways_from(site.walls_at(point), point) if abs(way - along) < MIN_PIECE]:
        reach = max(((end - point) / along).real for wall in ahead for end in (wall.start, wall.end))
        stops = []
        for wall in site.walls_near(point, point + along * reach):
            if not wall.is_parallel(along) and wall.touches(at := wall.crossing(point, along)):
                leads_in = any((way / inward).real > PARALLEL for way, _ in ways_from([wall], at))
                if leads_in and MIN_PIECE < (distance := ((at - point) / along).real) < reach + MIN_PIECE:
                    stops.append(distance)
        if stops:
            return point + along * min(stops)
        point += along * reach
    return point


def sides_of(site: Site, wall: Wall, beside: complex) -> tuple[Side, Side]:
    """The side along a wall's centre line that faces a point, and the one that faces away."""
    place, sides = wall.measure(beside), []
    # A thick wall's box may stand out past its line.
    point = wall.start + wall.along * min(max(place.real, 2 * MIN_PIECE), wall.length - 2 * MIN_PIECE)
    for along in (wall.along * math.copysign(1, sign * place.imag) for sign in (1, -1)):
        end = next_corner(site, point, along, along * 1j)
        start = next_corner(site, end, -along, along * 1j)
        sides.append(Side(start, end if abs(end - start) >= MIN_PIECE else start + along * MIN_PIECE / 2))
    return sides[0], sides[1]


def _following(site: Site, side: Side) -> Side:
    """The side that turns most towards the room. At a free end, that is the other face of the same wall."""
    ways = [way for way, _ in ways_from(site.walls_at(side.end), side.end)]
    along = max(
        ways,
        key=lambda way: -math.pi if abs(way + side.along) < MIN_PIECE else cmath.phase(way / side.along),
        default=side.along,
    )
    return Side(side.end, next_corner(site, side.end, along, along * 1j))


def sides_round(site: Site, first: Side, most: int) -> list[Side]:
    """Follows the walls round a room, or round the outside of a building. It is empty if they have too many sides."""
    sides = [first]
    while abs((side := _following(site, sides[-1])).start - first.start) + abs(side.end - first.end) > MIN_PIECE:
        if len(sides) == most or side.length < MIN_PIECE:
            return []
        sides.append(side)
    return sides


@dataclass(frozen=True)
class Room:
    site: Site
    sides: list[Side]

    @classmethod
    def beside(cls, site: Site, first: Side, most: int = _MAX_SIDES) -> "Room | None":
        """None if the side is on the outside of a building, or of something that stands in a room."""
        sides = sides_round(site, first, most)
        twice_area = sum(((each.start - first.start).conjugate() * (each.end - first.start)).imag for each in sides)
        return cls(site, sides) if twice_area > MIN_PIECE else None

    @classmethod
    def around(cls, site: Site, point: complex) -> "Room | None":
        # The way is a little askew, so that it does not run along a wall or into a corner.
        way = cmath.rect(1, 0.003)
        walls = [wall for wall in site.walls_near(point, point + way * _MAX_ROOM) if not wall.is_parallel(way)]
        met = [
            (at, wall)
            for wall in walls
            if wall.touches(at := wall.crossing(point, way)) and ((at - point) / way).real > 0
        ]
        for at, wall in sorted(met, key=lambda each: abs(each[0] - point))[:8]:
            if (room := cls.beside(site, sides_of(site, wall, at - way * MIN_PIECE)[0])) and room.holds(point):
                return room
        return None

    def holds(self, point: complex) -> bool:
        """Points on its walls' centre lines count as inside."""
        places = [((point - side.start) / side.along, side.length) for side in self.sides]
        if any(
            abs(place.imag) < MIN_PIECE and -MIN_PIECE < place.real < length + MIN_PIECE for place, length in places
        ):
            return True
        return abs(sum(cmath.phase((side.end - point) / (side.start - point)) for side in self.sides)) > math.pi

    def ids(self) -> set[str]:
        return {item.id for item in (*self.objects(), *(wall.item for _, wall in self.walls()))}

    def walls(self) -> Iterator[tuple[Side, Wall]]:
        """Each wall along each side. It may run on into the next room."""
        for side in self.sides:
            for wall, low, high in self.site.in_line(side.start, side.end):
                if min(high, side.length) - max(low, 0) >= MIN_PIECE:
                    yield side, wall

    @property
    def top(self) -> float:
        return max(wall.top for _, wall in self.walls())

    def objects(self) -> list[LevelObject]:
        """What lies wholly within it, from its floor to its ceiling."""
        site, top, corners = self.site, self.top, np.array([in_space(side.start, 0) for side in self.sides])
        near = site.document.in_box(corners.min(axis=0) + UP * site.base, corners.max(axis=0) + UP * top)
        volumes = volumes_of(near, site.document.pawn, colliders=False)
        low = volumes.owner_bounds()[0]
        floors = {item.id for height in (site.base, top) for item in floors_at(near, height)}
        outside = {
            owner
            for owner, box in zip(volumes.owner.tolist(), volumes.corners(), strict=True)
            if near[owner].id in floors and not all(self.holds(on_plan(corner)) for corner in box)
        }
        return [
            item
            for row, item in enumerate(near)
            if row not in outside
            and self.holds(on_plan(volumes.centre[volumes.owner.searchsorted(row)]))
            and (
                item.id in floors
                or (site.line_of(item.id) is None and site.base - MIN_PIECE < low[row, 1] < top - MIN_PIECE)
            )
        ]
