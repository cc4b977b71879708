"""Keeps a new floor from closing over the stairs and ramps that are there already.

They are known by their shape, so those that were imported, generated or built by hand count too.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeGuard

import numpy as np

from leveleditor.editing.document import Document
from leveleditor.editing.operations.cutting import SLIVER, half_size, to_local, to_world
from leveleditor.editing.operations.stairs import Flight, well
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import UP, Bools, Floats, Ints, vector
from leveleditor.geometry.floors import SLACK, floor_top
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.shapes import Box, LevelObject, Rectangle

_FEWEST_STEPS = 3
# Rubble may have thousands of boxes that end just under a floor, and a drag asks at every move.
_MOST_TRIED = 200


class Found(NamedTuple):
    flight: Flight
    ids: frozenset[str]


def flights_under(document: Document, floors: Sequence[LevelObject]) -> list[Found]:
    """The stairs and ramps that come within a step of these floors, from below."""
    if not floors:
        return []
    (low, high), step = volumes_of(floors, document.pawn).bounds(), document.pawn.step_height
    low, high = low.min(axis=0), high.max(axis=0)
    slots = document.index.in_box(low - UP * 2 * step, high - UP * SLACK)
    bottom, top = (ends[:, 1] for ends in document.index.bounds(slots))
    near = document.in_slots(np.sort(slots[(bottom < low[1] - SLACK) & _is_broad(document, slots)]))
    # Every flight of stairs has a step that ends just under the floor, where few other boxes do.
    steps = document.in_slots(np.sort(slots[top < high[1] - SLACK])[:_MOST_TRIED])
    found = [each for item in near if isinstance(item, Rectangle) for each in _as_ramp(document, item)]
    for item in steps:
        if _is_block(item) and not any(item.id in each.ids for each in found):
            found += _stairs_through(document, item)
    return [each for each in found if each.flight.head[1] >= high[1] - step - SLACK]


def left_open(document: Document, objects: Sequence[LevelObject]) -> list[LevelObject]:
    """The objects, which are not in the level yet, with a well in each floor that would close over a flight."""
    kept = [item for item in objects if not floor_top(item)]
    by_height: dict[float, list[LevelObject]] = {}
    for item in objects:
        if top := floor_top(item):
            by_height.setdefault(top[0], []).append(item)
    for floors in by_height.values():
        for flight, _ in flights_under(document, floors):
            cuts = [(item, well([item], flight, document.pawn)) for item in floors]
            floors = [piece for item, cut in cuts for piece in (cut.put if cut else [item])]
        kept += floors
    return kept


def _is_broad(document: Document, slots: Ints) -> Bools:
    """Not so a maze's walls, which may be very many."""
    low, high = document.index.bounds(slots)
    return (high - low)[:, ::2].min(axis=1) > SLACK


def _as_ramp(document: Document, item: Rectangle) -> Iterator[Found]:
    pitch, _, roll = item.rotation
    if item.role == "solid" and not roll % 180 and 0 < 90 - abs(pitch) <= document.pawn.max_slope:
        foot, head = sorted(to_world(item, np.outer([-1, 1], UP) * half_size(item)), key=lambda end: end[1])
        yield Found(Flight(foot, head, item.size[0]), frozenset([item.id]))


def _stairs_through(document: Document, step: Box) -> Iterator[Found]:
    axes = rotation.matrix(step.rotation).T
    for ahead in (axes[0], -axes[0], axes[2], -axes[2]):
        steps = [*reversed(list(_beyond(document, step, -ahead, -1))), step, *_beyond(document, step, ahead, 1)]
        if len(steps) >= _FEWEST_STEPS:
            rise = _top(steps[1]) - _top(steps[0])
            foot, head = _edge(steps[0], -ahead) - UP * rise, _edge(steps[-1], ahead)
            yield Found(Flight(foot, head, _breadth(step, ahead)), frozenset(each.id for each in steps))
            return


def _beyond(document: Document, step: Box, way: Floats, sign: int) -> Iterator[Box]:
    """The steps that follow in a straight line, each higher or each lower than the last."""
    highest = document.pawn.step_height + SLIVER
    while True:
        point = _edge(step, way) + way * SLACK
        for item in document.in_box(point - UP * highest, point + UP * highest):
            if (
                _is_block(item)
                and SLACK < sign * (_top(item) - _top(step)) <= highest
                and np.all((np.abs(to_local(item, point)) <= half_size(item))[::2])
                and abs(_breadth(item, way) - _breadth(step, way)) <= SLACK
            ):
                yield (step := item)
                break
        else:
            return


def _is_block(item: LevelObject) -> TypeGuard[Box]:
    return isinstance(item, Box) and item.role == "solid" and not item.rotation[0] and not item.rotation[2] % 180


def _top(box: Box) -> float:
    return box.position[1] + box.size[1] / 2


def _reach(box: Box, way: Floats) -> float:
    return float(np.abs(way @ rotation.matrix(box.rotation)) @ half_size(box))


def _edge(box: Box, way: Floats) -> Floats:
    """The middle of the top's edge on that side."""
    return vector(box.position) + UP * box.size[1] / 2 + way * _reach(box, way)


def _breadth(box: Box, way: Floats) -> float:
    return 2 * _reach(box, np.cross(way, UP))
