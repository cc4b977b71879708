"""Paints one side of a wall or a floor, or the whole inside of a room."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from leveleditor.editing.building.rooms import Room
from leveleditor.editing.building.wall import Wall, in_space, reversed_sides, wall_of
from leveleditor.editing.edit import Edit
from leveleditor.editing.operations.appearance import paint_on
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import UP, Floats
from leveleditor.geometry.floors import is_flat_panel
from leveleditor.model.shapes import Box, LevelObject, back_side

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
    """A wall that runs on into the next room is cut at the corner. A floor that does is left as it is."""
    site, middle = room.site, (room.site.base + room.top) / 2
    for item in filter(is_flat_panel, room.objects() if with_floors else ()):
        if item.id not in site.locked:
            site.put_other(item.id, with_side_painted(item, UP if item.position[1] < middle else -UP, paint))
    for side in room.sides:
        for wall, _, _ in site.in_line(side.start, side.end):
            if wall.item.id not in site.locked and (part := site.split(wall, side.start, side.end)):
                site.put(Wall.of(with_side_painted(part.item, in_space(side.inward, 0), paint)))
    return site.edit()
