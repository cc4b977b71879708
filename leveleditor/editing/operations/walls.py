"""Drawing and erasing walls along lines on a floor. Walls in one line merge, and erasing splits them."""

import math
from collections.abc import Container, Sequence

import numpy as np
from msgspec.structs import replace

from leveleditor.editing.edit import Edit
from leveleditor.editing.operations.cutting import MIN_PIECE, cut_through
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import UP, Floats, as_vec3, norm, unit
from leveleditor.model.shapes import LevelObject, Rectangle

# Two points on a floor.
Stroke = tuple[Floats, Floats]


def wall_along(stroke: Stroke, height: float, look: Rectangle) -> Rectangle:
    start, end = stroke
    yaw = rotation.yaw_along(end - start)
    # A wall is the same from either end; one spelling keeps files tidy.
    yaw = yaw - 180 if yaw > 90 + 1e-9 else yaw + 180 if yaw <= -90 + 1e-9 else yaw
    centre = as_vec3((start + end) / 2 + UP * height / 2)
    return replace(look, position=centre, rotation=(0, yaw, 0), size=(float(norm(end - start)), height))


def floor_between(first: Floats, second: Floats, color: str) -> Rectangle:
    width, _, depth = np.abs(second - first)
    return Rectangle(position=as_vec3((first + second) / 2), rotation=(-90, 0, 0), size=(width, depth), color=color)


def _span_on(item: LevelObject, stroke: Stroke) -> tuple[float, float] | None:
    """Where an upright rectangle begins and ends along the stroke's line, if it stands in that line."""
    if not isinstance(item, Rectangle) or item.rotation[0] or item.rotation[2] % 90:
        return None
    # Plain floats: a long stroke asks this of hundreds of walls at every move of the mouse.
    (x, _, z), yaw = item.position, math.radians(item.rotation[1])
    (x0, _, z0), (x1, _, z1) = (end.tolist() for end in stroke)
    if any(
        abs((at_x - x) * math.sin(yaw) + (at_z - z) * math.cos(yaw)) > MIN_PIECE for at_x, at_z in ((x0, z0), (x1, z1))
    ):
        return None
    middle = ((x - x0) * (x1 - x0) + (z - z0) * (z1 - z0)) / math.hypot(x1 - x0, z1 - z0)
    reach = item.size[1 if item.rotation[2] % 180 else 0] / 2
    return middle - reach, middle + reach


def _heights(item: LevelObject) -> tuple[float, float]:
    assert isinstance(item, Rectangle)
    half = item.size[0 if item.rotation[2] % 180 else 1] / 2
    return item.position[1] - half, item.position[1] + half


def _looks_like(item: LevelObject, look: Rectangle) -> bool:
    placing = {field: getattr(look, field) for field in ("id", "position", "rotation", "size", "source")}
    return item.rotation[2] == 0 and replace(item, **placing) == look


def _difference(before: Sequence[LevelObject], after: Sequence[LevelObject]) -> Edit:
    unchanged, kept = set(map(id, before)), {item.id for item in after}
    return Edit([item for item in after if id(item) not in unchanged], [o.id for o in before if o.id not in kept])


def drawn(
    nearby: Sequence[LevelObject],
    strokes: Sequence[Stroke],
    height: float,
    look: Rectangle,
    locked: Container[str] = (),
    keep_doorways: bool = False,
) -> Edit:
    """Walls along the strokes, merged with like ones, and left out where another wall or a door stands."""
    objects = list(nearby)
    for stroke in strokes:
        length, base = float(norm(stroke[1] - stroke[0])), stroke[0][1]
        if length < MIN_PIECE:
            continue
        in_line = [(item, span) for item in objects if item.blocks and (span := _span_on(item, stroke))]
        alike, open_spans = [], [(0.0, length)]
        for item, (start, end) in in_line:
            bottom, top = _heights(item)
            reaches_top, same_base = top > base + height - MIN_PIECE, abs(bottom - base) < MIN_PIECE
            if same_base and abs(top - base - height) < MIN_PIECE and item.id not in locked and _looks_like(item, look):
                alike.append((item, start, end))
            elif item.role == "door" or (reaches_top and (keep_doorways or bottom < base + MIN_PIECE)):
                parts = [part for a, b in open_spans for part in ((a, min(b, start)), (max(a, end), b))]
                open_spans = [(a, b) for a, b in parts if b - a >= MIN_PIECE]
        along = unit(stroke[1] - stroke[0])
        for low, high in open_spans:
            joining = [each for each in alike if each[1] <= high + MIN_PIECE and each[2] >= low - MIN_PIECE]
            if any(start <= low + MIN_PIECE and end >= high - MIN_PIECE for _, start, end in joining):
                continue
            low, high = min([low, *(each[1] for each in joining)]), max([high, *(each[2] for each in joining)])
            template = next((item for item, _, _ in joining if item.id), look)
            assert isinstance(template, Rectangle)
            merged = wall_along((stroke[0] + along * low, stroke[0] + along * high), height, template)
            gone = {id(item) for item, _, _ in joining}
            objects = [*(item for item in objects if id(item) not in gone), merged]
            alike = [*(each for each in alike if id(each[0]) not in gone), (merged, low, high)]
    return _difference(nearby, objects)


def erased(nearby: Sequence[LevelObject], strokes: Sequence[Stroke], height: float) -> Edit:
    """Cuts the strokes out of the walls and doors that stand along them, from the floor up to `height`."""
    objects = list(nearby)
    for stroke in strokes:
        remaining: list[LevelObject] = []
        for item in objects:
            pieces = None
            if isinstance(item, Rectangle) and item.blocks and _span_on(item, stroke):
                bottom, top = _heights(item)
                # A wall that belongs to this storey goes whole, even if it is taller than the rest.
                reach = max(height, top - stroke[0][1]) if bottom < stroke[0][1] + height - MIN_PIECE else height
                pieces = cut_through(item, np.array([stroke[0], stroke[1] + UP * reach]))
            remaining += [item] if pieces is None else pieces
        objects = remaining
    return _difference(nearby, objects)
