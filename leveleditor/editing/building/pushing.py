"""Pushes one side of a room, and stretches the walls, the floor and the ceiling that meet it."""

import math

import numpy as np

from leveleditor.editing.building.painting import keeping_paint
from leveleditor.editing.building.pushed_floors import follow_floors, follow_hazards, free_depth
from leveleditor.editing.building.rooms import FEW_SIDES, Room, Side
from leveleditor.editing.building.site import Site, ways_from
from leveleditor.editing.building.wall import Wall, in_space, on_plan, wall_along, wall_of
from leveleditor.editing.openings import openings_of
from leveleditor.editing.operations.cutting import (
    MIN_PIECE,
)
from leveleditor.editing.operations.transform import shifted
from leveleditor.geometry.arrays import UP
from leveleditor.geometry.floors import floor_top
from leveleditor.model.errors import LevelError
from leveleditor.model.roles import CLEARANCE
from leveleditor.model.shapes import LevelObject

# In metres: how far from a wall's face a panel may hang, and the middle of other decor, such as a lamp.
_MOUNTING_GAP, _DECOR_GAP = 0.05, 0.25


def push(site: Site, side: Side, distance: float) -> Side:
    """Moves a side into its room, or for a negative distance out of it, and returns it as it then is.

    Raises `LevelError` if that would take it past the end of a wall that it shortens, or if it is locked.
    """
    if abs(distance) < MIN_PIECE:
        return side
    with keeping_paint(site, side, side.inward * distance):
        return _pushed(site, side, distance)


def _pushed(site: Site, side: Side, distance: float) -> Side:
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
        if 0 < (low + high) / 2 < side.length
    ]
    for wall in [*moving, *(mounted := _mounted_on(site, side, model))]:
        site.remove(wall)
    _require_no_wall_passed(site, side, distance, model.thickness)
    decor = _decor_on(site, side, model)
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
    for item in shifted([*doors, *decor], in_space(shift, 0)):
        site.put_other(item.id, item)
    for height, beyond in zip(heights, (-1, 1), strict=True):
        follow_floors(site, side, moved, height, reach, free_depth(site, side, shift, height, beyond))
    follow_hazards(site, side, moved, heights[0], reach + CLEARANCE)
    return moved


def passed_by(site: Site, old: Side, new: Side) -> list[LevelObject]:
    """What a side has passed over, and so left in the next room or outside, with what has followed the side."""
    start, end = ((point - old.start) / old.along for point in (new.start, new.end))
    swept = Side(old.start + old.along * min(start.real, 0), old.start + old.along * max(end.real, old.length))
    return _standing_in(site, swept, *sorted((0, start.imag)))


def _standing_in(site: Site, side: Side, near: float, far: float) -> list[LevelObject]:
    """The things other than walls and floors whose middles are between two distances from a side."""
    corners = [in_space(end + side.inward * depth, 0) for end in (side.start, side.end) for depth in (near, far)]
    low, high = np.min(corners, axis=0) + UP * site.base, np.max(corners, axis=0) + UP * site.top
    return [
        item
        for item in site.others_in(low, high)
        if 0 < (place := (on_plan(item.position) - side.start) / side.along).real < side.length
        and near <= place.imag <= far
        and site.base - MIN_PIECE < item.position[1] < site.top - MIN_PIECE
        and not (wall_of(item) or (item.is_fixed_scenery and floor_top(item)))
    ]


def _require_no_wall_passed(site: Site, side: Side, distance: float, thickness: float) -> None:
    """A side may come to rest in line with another room's wall. Beyond that, it would cut a piece off that room."""
    reach = side.inward * math.copysign(abs(distance) + thickness, distance)
    for wall in site.walls_near(side.start, side.end, side.start + reach, side.end + reach):
        start, end = ((point - side.start) / side.along for point in (wall.start, wall.end))
        is_beside = min(max(start.real, end.real), side.length) - max(min(start.real, end.real), 0) > MIN_PIECE
        depth = start.imag * math.copysign(1, distance)
        is_met = MIN_PIECE < depth < abs(distance) + (thickness + wall.thickness) / 2 - MIN_PIECE
        is_in_line = abs(depth - abs(distance)) < MIN_PIECE
        is_in_way = wall.is_parallel(side.along) and is_beside and is_met and not is_in_line
        # A screen that stands free is furniture.
        if is_in_way and any(len(site.walls_at(point)) > 1 for point in (wall.start, wall.end)):
            raise LevelError("The wall would pass through another.")


def _require_depth(site: Site, side: Side, depth: float) -> None:
    """The side must stay clear of those across the room that it faces."""
    room = Room.beside(site, side, FEW_SIDES)
    for other in room.sides if room else ():
        start, end = ((point - side.start) / side.along for point in (other.start, other.end))
        is_opposite = min(start.real, side.length) - max(end.real, 0) > MIN_PIECE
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
        is_within = wall.length / 2 - MIN_PIECE < middle.real < side.length - wall.length / 2 + MIN_PIECE
        if wall.is_parallel(side.along) and is_on_face and is_within and wall.item.id not in site.locked:
            found.append(wall)
    return found


def _decor_on(site: Site, side: Side, model: Wall) -> list[LevelObject]:
    """The decor other than panels that hangs on either face of a side, such as lamps."""
    gap, lowest = model.thickness / 2 + _DECOR_GAP, model.base + site.document.pawn.height / 2
    near = _standing_in(site, side, -gap, gap)
    return [item for item in near if item.role == "decor" and item.position[1] > lowest and item.id not in site.locked]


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
    length = side.length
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
