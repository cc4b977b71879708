"""Keeps a new floor from closing over the stairs and ramps that are there already.

They are known by their shape, so those that were imported, generated or built by hand count too.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TypeGuard

import numpy as np

from leveleditor.editing.building.stairs import Flight, landing, opened, well_bounds
from leveleditor.editing.document import Document
from leveleditor.editing.operations.cutting import MIN_PIECE
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import UP, Floats, vector
from leveleditor.geometry.floors import SLACK, floor_top
from leveleditor.geometry.pieces import half_size, to_local, to_world
from leveleditor.geometry.rays import floor_below
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import Box, LevelObject, Rectangle, Stairs

# Two boxes of different heights are too common to be taken for stairs.
MIN_LOOSE_STEPS = 3
# Rubble may have thousands of boxes that end just under a floor, and a drag asks at every move.
_MAX_TRIED = 200
# More boxes than this that end at one height are walls.
_MAX_FLIGHTS = 50


class FoundFlight(NamedTuple):
    flight: Flight
    ids: frozenset[str]


def flights_under(document: Document, floors: Sequence[LevelObject]) -> list[FoundFlight]:
    """The stairs and ramps that come within a step of these floors, from below."""
    if not floors:
        return []
    (low, high), step = volumes_of(floors, document.pawn).bounds(), document.pawn.step_height
    low, high = low.min(axis=0), high.max(axis=0)
    slots = document.index.in_box(low - UP * 2 * step, high - UP * SLACK)
    least, most = document.index.bounds(slots)
    # A maze's walls, which may be very many, have no breadth.
    is_broad = (most - least)[:, ::2].min(axis=1) > SLACK
    slopes = document.in_slots(np.sort(slots[is_broad & (least[:, 1] < low[1] - SLACK)]))
    found = [each for item in slopes if isinstance(item, Rectangle) for each in _as_ramp(document, item)]
    found += [
        _as_flight(item) for item in slopes if isinstance(item, Stairs) and item.blocks and item.rotation[::2] == (0, 0)
    ]
    # Every flight of loose steps has a step that ends just under the floor, where few other boxes do.
    _, alike, counts = np.unique(most[:, 1].round(3), return_inverse=True, return_counts=True)
    is_step = is_broad & (most[:, 1] < high[1] - SLACK) & (counts[alike] <= _MAX_FLIGHTS)
    for item in islice(filter(_is_block, document.in_slots(np.sort(slots[is_step]))), _MAX_TRIED):
        if not any(item.id in each.ids for each in found):
            found += _stairs_through(document, item)
    reaching = [each for each in found if each.flight.head[1] >= high[1] - step - SLACK]
    return [each for each in reaching if _can_be_entered(document, each.flight)]


def with_stairwells(document: Document, objects: Sequence[LevelObject]) -> list[LevelObject]:
    """The objects, which are not in the level yet, with a well in each floor that would close over a flight."""
    kept = [item for item in objects if not floor_top(item)]
    by_height: dict[float, list[LevelObject]] = {}
    for item in objects:
        if top := floor_top(item):
            by_height.setdefault(top[0], []).append(item)
    for floors in by_height.values():
        kept += _with_wells(floors, [flight for flight, _ in flights_under(document, floors)], document.pawn)
    return kept


def _with_wells(floors: list[LevelObject], flights: Sequence[Flight], pawn: Pawn) -> list[LevelObject]:
    if not flights:
        return floors
    left, landings = dict(enumerate(floors)), list[LevelObject]()
    low, high = volumes_of(floors, pawn, colliders=False).owner_bounds()
    for flight in flights:
        least, most = well_bounds(flight, pawn)
        cut = []
        for row in left.keys() & np.flatnonzero(np.all((low <= most) & (high >= least), axis=1)).tolist():
            if (result := opened(left[row], flight, pawn)) is not left[row]:
                cut.append(left.pop(row))
                left |= {row: result} if result else {}
        if np.all(((low.min(axis=0) <= flight.head) & (flight.head <= high.max(axis=0)))[::2]):
            landings += landing(cut, flight)
    return [*(left[row] for row in sorted(left)), *landings]


def _can_be_entered(document: Document, flight: Flight) -> bool:
    """Whether its foot is on a floor, unlike that of an awning."""
    reach = document.pawn.step_height + SLACK
    point = flight.foot - flight.ahead * SLACK + UP * SLACK
    solids = [item for item in document.in_box(point - UP * reach, point) if item.role == "solid"]
    return floor_below(point, volumes_of(solids, document.pawn), reach) is not None


def _as_ramp(document: Document, item: Rectangle) -> Iterator[FoundFlight]:
    pitch, _, roll = item.rotation
    if item.role == "solid" and not roll % 180 and 0 < 90 - abs(pitch) <= document.pawn.max_slope:
        foot, head = sorted(to_world(item, np.outer([-1, 1], UP) * half_size(item)), key=lambda end: end[1])
        yield FoundFlight(Flight(foot, head, item.size[0]), frozenset([item.id]))


def _as_flight(stairs: Stairs) -> FoundFlight:
    foot, head = to_world(stairs, np.array([[0, -1, 1], [0, 1, -1]]) * half_size(stairs))
    return FoundFlight(Flight(foot, head, stairs.size[0]), frozenset([stairs.id]))


def _stairs_through(document: Document, step: Box) -> Iterator[FoundFlight]:
    axes = rotation.matrix(step.rotation).T
    for ahead in (axes[0], -axes[0], axes[2], -axes[2]):
        steps = [*reversed(list(_beyond(document, step, -ahead, -1))), step, *_beyond(document, step, ahead, 1)]
        if len(steps) >= MIN_LOOSE_STEPS:
            rise = _top(steps[1]) - _top(steps[0])
            foot, head = _edge(steps[0], -ahead) - UP * rise, _edge(steps[-1], ahead)
            yield FoundFlight(Flight(foot, head, _width(step, ahead)), frozenset(each.id for each in steps))
            return


def _beyond(document: Document, step: Box, way: Floats, sign: int) -> Iterator[Box]:
    """The steps that follow in a straight line, each higher or each lower than the last."""
    highest = document.pawn.step_height + MIN_PIECE
    while True:
        point = _edge(step, way) + way * SLACK
        for item in document.in_box(point - UP * highest, point + UP * highest):
            if (
                _is_block(item)
                and SLACK < sign * (_top(item) - _top(step)) <= highest
                and np.all((np.abs(to_local(item, point)) <= half_size(item))[::2])
                and abs(_width(item, way) - _width(step, way)) <= SLACK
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


def _width(box: Box, way: Floats) -> float:
    return 2 * _reach(box, np.cross(way, UP))
