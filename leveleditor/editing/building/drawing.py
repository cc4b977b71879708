"""Drawing and erasing walls along lines on a floor, and giving walls and floors a thickness."""

from collections.abc import Container, Iterable, Sequence

import numpy as np
from msgspec.structs import replace

from leveleditor.editing.building.site import Site
from leveleditor.editing.building.wall import Wall, in_space, on_plan, wall_along, with_thickness
from leveleditor.editing.document import Document
from leveleditor.editing.edit import Edit
from leveleditor.editing.openings import openings_of
from leveleditor.editing.operations.cutting import MIN_PIECE, cut_through
from leveleditor.geometry.arrays import UP, Floats, as_vec3
from leveleditor.geometry.floors import is_flat_panel
from leveleditor.geometry.pieces import Panel
from leveleditor.model.progress import reporting
from leveleditor.model.shapes import Box, LevelObject, Rectangle
from leveleditor.model.values import MAX_LENGTH

# Two points on a floor.
Stroke = tuple[Floats, Floats]


def floor_between(first: Floats, second: Floats, look: Panel) -> Panel:
    """A floor whose top is at the points' height, with the look and the thickness of another object."""
    (width, _, depth), thickness = np.abs(second - first), look.size[2:]
    middle = (first + second) / 2 - UP * sum(thickness) / 2
    return replace(look, position=as_vec3(middle), rotation=(-90, 0, 0), size=(width, depth, *thickness))


def draw(site: Site, strokes: Iterable[Stroke], look: Panel, keep_doorways: bool = False) -> None:
    """Walls along the strokes, merged with like ones, and left out where another wall or a door stands.

    A stroke over the whole of an empty doorway walls it up, unless the doorways are to be kept.
    """
    for start, end in _on_plan(strokes):
        along, open_spans = (end - start) / abs(end - start), [(0.0, abs(end - start))]
        taken = [(low, high) for _, low, high in site.doors_in_line(start, end)]
        for wall, low, high in site.in_line(start, end):
            if (
                wall.item.blocks
                and wall.top > site.top - MIN_PIECE
                and (keep_doorways or wall.base < site.base + MIN_PIECE)
            ):
                taken.append((low, high))
                if wall.item.holes and not keep_doorways and wall.item.id not in site.locked:
                    _wall_up(site, wall, start, end)
        for low, high in taken:
            parts = [part for a, b in open_spans for part in ((a, min(b, low)), (max(a, high), b))]
            open_spans = [(a, b) for a, b in parts if b - a >= MIN_PIECE]
        for low, high in open_spans:
            site.merge(
                site.add(wall_along(start + along * low, start + along * high, site.base, site.top - site.base, look))
            )


def _on_plan(strokes: Iterable[Stroke]) -> list[tuple[complex, complex]]:
    ends = ((on_plan(start), on_plan(end)) for start, end in strokes)
    return [(start, end) for start, end in ends if abs(end - start) >= MIN_PIECE]


def _wall_up(site: Site, wall: Wall, start: complex, end: complex) -> None:
    low, high = sorted(wall.measure(point).real - wall.length / 2 for point in (start, end))
    kept = [
        wall.item.holes[each.place]
        for each in openings_of(wall.item)
        if not (each.is_doorway and low - MIN_PIECE < each.bounds[0, 0] < each.bounds[1, 0] < high + MIN_PIECE)
        or each.doors(site.document.in_box)
    ]
    if len(kept) < len(wall.item.holes):
        site.put(Wall.of(replace(wall.item, holes=kept)))


def erase(site: Site, strokes: Iterable[Stroke]) -> None:
    """Takes away the walls and doors that stand along the strokes. A wall from the storey below is only notched."""
    for start, end in _on_plan(strokes):
        for wall, _, _ in site.in_line(start, end):
            if not wall.item.blocks or wall.item.id in site.locked:
                continue
            if wall.base > site.base - MIN_PIECE:
                if part := site.split(wall, start, end):
                    site.remove(part)
            elif notched := cut_through(wall.item, np.array([in_space(start, site.base), in_space(end, wall.top)])):
                site.put(Wall.of(notched))
        for door, low, high in site.doors_in_line(start, end):
            if door.id not in site.locked and min(high, abs(end - start)) - max(low, 0) >= MIN_PIECE:
                site.put_other(door.id, None)


def thickened(
    document: Document,
    objects: Sequence[LevelObject],
    walls: float | None,
    floors: float | None,
    locked: Container[str] = (),
) -> Edit:
    """Walls grow about their centre lines, and floors downwards. None leaves the walls, or the floors, as they are."""
    site = Site(document, -MAX_LENGTH, MAX_LENGTH, locked)
    for item in reporting("Finding the walls", objects, len(objects)):
        if walls is not None and (wall := site.line_of(item.id)):
            site.put(Wall.of(with_thickness(wall.item, walls)))
        elif floors is not None and isinstance(item, Rectangle | Box) and is_flat_panel(item):
            sunk = UP * (floors - sum(item.size[2:])) / 2
            site.put_other(item.id, replace(with_thickness(item, floors), position=as_vec3(item.position - sunk)))
    return site.edit()
