"""Paints one side of a wall or a floor, or the whole inside of a room."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import pairwise, product
from typing import Any

import numpy as np
from msgspec.structs import asdict, replace

from leveleditor.editing.building.rooms import FEW_SIDES, Room, Side, sides_of, sides_round
from leveleditor.editing.building.site import Site
from leveleditor.editing.building.wall import (
    PARALLEL,
    Wall,
    has_stretched_picture,
    in_space,
    on_plan,
    reversed_sides,
    wall_of,
)
from leveleditor.editing.edit import Edit
from leveleditor.editing.operations.appearance import paint_on
from leveleditor.editing.operations.cutting import MIN_PIECE, floors_at, outlined, solid_boxes, through_all, without
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import TOUCH, UP, Floats
from leveleditor.geometry.floors import is_flat_panel
from leveleditor.geometry.pieces import Panel, to_local, to_world
from leveleditor.model.shapes import Back, Box, LevelObject, back_side

# Gives an object in its new look.
Painter = Callable[[Any], Any]


def with_side_painted(item: Any, outward: Floats, paint: Painter) -> Any:
    """`outward` points away from the side. What is no wall and no floor is painted whole.

    The edges of a thick wall go with its front, so the first side to be painted becomes its back.
    """
    if isinstance(item, Box) and (wall := wall_of(item)):
        item = wall.item
    elif not (item.back or wall_of(item) or is_flat_panel(item)):
        return paint(item)
    facing = float(outward @ rotation.matrix(item.rotation)[:, 2])
    if abs(facing) < 0.5:
        return with_both_sides_painted(item, paint)
    if facing > 0 and isinstance(item, Box) and not item.back and not item.rotation[0]:
        item, facing = reversed_sides(item), -1
    if facing > 0:
        result = paint(replace(item, back=item.back or paint_on(item)))
    else:
        result = replace(item, back=paint_on(paint(back_side(item))))
    return replace(result, back=None) if result.back == paint_on(result) else result


def with_both_sides_painted(item: LevelObject, paint: Painter) -> LevelObject:
    return paint(replace(item, back=None) if item.back else item)


def shows_back(item: LevelObject, outward: Floats) -> bool:
    return bool(item.back and outward @ rotation.matrix(item.rotation)[:, 2] < -0.5)


def painted_room(room: Room, paint: Painter, *, with_floors: bool) -> Edit:
    """A wall that runs on into the next room is cut at the corner, and a floor that does is cut under the walls."""
    site, middle = room.site, (room.site.base + room.top) / 2
    within = {item.id: item for item in filter(is_flat_panel, room.objects() if with_floors else ())}
    for item in within.values():
        if item.id not in site.locked:
            site.put_other(item.id, with_side_painted(item, UP if item.position[1] < middle else -UP, paint))
    for height, outward in ((site.base, UP), (room.top, -UP)) if with_floors else ():
        corners = np.array([in_space(side.start, height) for side in room.sides])
        for floor in floors_at(site.others_in(corners.min(axis=0) - TOUCH, corners.max(axis=0) + TOUCH), height):
            if floor.id not in within and floor.id not in site.locked and (parts := _parted(floor, room, corners)):
                # Both parts are new, or the room's outline would be taken for a pit that has moved.
                site.put_other(floor.id, None)
                site.add_other(with_side_painted(parts[0], outward, paint))
                site.add_other(parts[1])
    for side in room.sides:
        for wall, _, _ in site.in_line(side.start, side.end):
            if wall.item.id not in site.locked and (part := site.split(wall, side.start, side.end)):
                site.put(Wall.of(with_side_painted(part.item, in_space(side.inward, 0), paint)))
    _face_corners(room)
    return site.edit()


def _face_corners(room: Room) -> None:
    """Where a corner juts into a room, a thick wall's end shows there. Ends have the front's look, so it is turned."""
    site = room.site
    for before, after in zip(room.sides, [*room.sides[1:], *room.sides[:1]], strict=True):
        for side in (before, after) if (after.along / before.along).imag < -PARALLEL else ():
            for wall in site.walls_at(after.start):
                is_free = (
                    wall.item.id not in site.locked and not wall.item.text and not has_stretched_picture(wall.item)
                )
                if is_free and wall.ends_at(after.start) and shows_back(wall.item, in_space(side.inward, 0)):
                    site.put(Wall.of(reversed_sides(wall.item)))


@contextmanager
def keeping_paint(site: Site, pushed: Side, shift: complex) -> Iterator[None]:
    """A room beside a push that has one look all the way round still has it afterwards. So has a building's outside."""
    near = site.walls_near(pushed.start, pushed.end, pushed.start + shift, pushed.end + shift)
    seen, looks = set[Side](), list[tuple[Side, Back]]()
    for wall in near if any(each.item.back for each in near) else ():
        for first in (
            side for end in (pushed.start, pushed.end) for side in sides_of(site, wall, end + wall.along * 1j)
        ):
            if first not in seen:
                seen.update(sides := sides_round(site, first, FEW_SIDES))
                if len(found := {look for _, _, look in _faces(Room(site, sides))}) == 1:
                    # The room is found again by the side that is furthest from the push.
                    looks.append((max(sides, key=lambda side: _distance(side, pushed)), found.pop()))
    yield
    for anchor, wanted in looks:
        middle = (anchor.start + anchor.end) / 2
        for wall in [each for each in site.walls_at(middle) if each.is_parallel(anchor.along)][:1]:
            first = sides_of(site, wall, middle + anchor.inward)[0]
            _restore(Room(site, sides_round(site, first, FEW_SIDES)), wanted)
            if room := Room.beside(site, first, FEW_SIDES):
                _face_corners(room)


def _distance(side: Side, other: Side) -> float:
    return abs((((side.start + side.end) / 2 - other.start) / other.along).imag)


def _faces(room: Room) -> Iterator[tuple[Side, Wall, Back]]:
    for side, wall in room.walls():
        yield (
            side,
            wall,
            paint_on(back_side(wall.item) if shows_back(wall.item, in_space(side.inward, 0)) else wall.item),
        )


def _restore(room: Room, wanted: Back) -> None:
    site, painted = room.site, []
    for side, wall, look in _faces(room):
        is_wrong = look != wanted and wall.item.id not in site.locked and not has_stretched_picture(wall.item)
        if is_wrong and (part := site.split(wall, side.start, side.end)):
            item = with_side_painted(part.item, in_space(side.inward, 0), partial(replace, **asdict(wanted)))
            painted.append(site.put(Wall.of(item)))
    for wall in painted:
        if site.line_of(wall.item.id) is wall:
            site.merge(wall)


def _parted(floor: Panel, room: Room, corners: Floats) -> tuple[Panel, Panel] | None:
    """The part of a floor that is in a room and the rest, if there are both and the room lies square to the floor."""
    local, solid = to_local(floor, corners).round(6), solid_boxes(floor)
    if (np.abs(local - np.roll(local, 1, axis=0)) > MIN_PIECE).sum(axis=1).max() > 1:
        return None
    spans = [list(pairwise(np.unique(each))) or [(0.0, 0.0)] for each in local.T]
    cells = np.array(list(product(*spans))).transpose(0, 2, 1)
    is_inside = [room.holds(on_plan(point)) for point in to_world(floor, cells.mean(axis=1))]
    outside = without(solid, through_all(floor, cells[is_inside]))
    inner, outer = outlined(floor, without(solid, outside)), outlined(floor, outside)
    return (inner, outer) if inner and outer else None
