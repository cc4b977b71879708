"""Joins loose pieces into walls and floors with holes, and loose steps into stairs, with the same collision."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Hashable, Iterator, Sequence
from contextlib import suppress
from functools import partial

import numpy as np
from msgspec.structs import replace

from leveleditor.editing.building.site import Site
from leveleditor.editing.building.stairwells import MIN_LOOSE_STEPS
from leveleditor.editing.building.wall import finish_of, has_stretched_picture, on_plan, wall_of
from leveleditor.editing.document import Document
from leveleditor.editing.edit import Edit
from leveleditor.editing.operations.cutting import MIN_PIECE, boxes_in, outlined
from leveleditor.editing.storeys import Storeys
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import TOUCH, UP, Floats, vector
from leveleditor.geometry.floors import is_flat_panel
from leveleditor.geometry.pairs import components, meeting_pairs
from leveleditor.geometry.pieces import Panel, to_local, to_world
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.errors import LevelError
from leveleditor.model.progress import reporting
from leveleditor.model.roles import SCENERY_ROLES
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import MAX_STEPS, Box, LevelObject, Rectangle, Stairs, as_shape
from leveleditor.model.words import is_panel

Joined = tuple[LevelObject, Sequence[LevelObject]]


def joined(document: Document, storeys: Storeys, objects: Sequence[LevelObject]) -> Edit:
    """Pieces are joined only if they look alike, and if their look does not depend on where each one ends."""
    pieces = [item for item in objects if isinstance(item, Rectangle | Box) and _looks_the_same_joined(item)]
    results = list(_flights(document, pieces))
    taken = {item.id for _, steps in results for item in steps}
    walls: defaultdict[Hashable, list[Panel]] = defaultdict(list)
    floors: defaultdict[Hashable, list[Panel]] = defaultdict(list)
    for item in reporting("Sorting the pieces", (each for each in pieces if each.id not in taken), len(pieces)):
        if not is_flat_panel(item) and (wall := wall_of(item, any_box=True)):
            yaw = wall.item.rotation[1]
            walls[finish_of(wall.item), round(yaw if item.back else yaw % 180, 3), storeys.storey_at(wall.base)].append(
                wall.item
            )
        elif is_flat_panel(item):
            floors[finish_of(item), item.rotation[0], round(item.rotation[1] % 90, 3), item.position[1]].append(item)
    for alike in walls.values():
        results += _unions(alike, _are_one_wall)
    for alike in floors.values():
        results += _unions(alike, partial(_are_one_floor, document, alike[0]))
    put = [whole for whole, _ in results]
    return Edit(put, {item.id for _, parts in results for item in parts} - {item.id for item in put})


def _looks_the_same_joined(item: Panel) -> bool:
    return item.role in SCENERY_ROLES and not (
        has_stretched_picture(item) or item.gradient or item.collider or item.effect or item.motion
    )


def _unions(alike: Sequence[Panel], belong: Callable[[Floats, Floats], bool]) -> Iterator[Joined]:
    """`belong` is given the bounds of two pieces that share an edge, in the frame of the first of all."""
    corners = to_local(
        alike[0], volumes_of([replace(item, holes=()) for item in alike], Pawn(), colliders=False).corners()
    )
    low, high = corners.min(axis=1), corners.max(axis=1)
    first, second = meeting_pairs((low - TOUCH, high + TOUCH), (low, high))
    shared = np.minimum(high[first], high[second]) - np.maximum(low[first], low[second])
    in_plane = np.abs(low[first, 2] - low[second, 2]) < TOUCH
    bounds = np.stack([low, high], axis=1)
    pairs = zip(
        *(
            each[(first < second) & in_plane & (shared[:, :2].max(axis=1) > MIN_PIECE)].tolist()
            for each in (first, second)
        ),
        strict=True,
    )
    linked = np.array([(a, b) for a, b in pairs if belong(bounds[a], bounds[b])], np.int64).reshape(-1, 2)
    sets: defaultdict[int, list[Panel]] = defaultdict(list)
    for item, label in zip(alike, components(len(alike), *linked.T).tolist(), strict=True):
        sets[label].append(item)
    for pieces in reporting("Joining the pieces", (each for each in sets.values() if len(each) > 1), len(sets)):
        largest = max(pieces, key=lambda item: item.size[0] * item.size[1])
        with suppress(LevelError):  # It would have more holes than one object may.
            if (whole := outlined(largest, boxes_in(largest, pieces))) and is_panel(whole):
                yield whole, pieces


def _are_one_wall(a: Floats, b: Floats) -> bool:
    """They are if they reach as high, stand on each other, or share a foot, as a sill does with what is beside it."""
    same_foot, same_top = np.abs(a[:, 1] - b[:, 1]) < MIN_PIECE
    return bool(same_top or same_foot or np.abs(a[:, 0] - b[:, 0]).max() < MIN_PIECE)


def _are_one_floor(document: Document, frame: Panel, a: Floats, b: Floats) -> bool:
    """Each room keeps a floor of its own, so two that meet under a wall stay apart."""
    start, end = (on_plan(to_world(frame, corner)) for corner in (np.maximum(a[0], b[0]), np.minimum(a[1], b[1])))
    top = frame.position[1] + sum(frame.size[2:]) / 2
    return not Site(document, top, top + document.pawn.height + 1).walls_at((start + end) / 2)


def _flights(document: Document, pieces: Sequence[Panel]) -> Iterator[Joined]:
    blocks = {
        item.id: item
        for item in pieces
        if isinstance(item, Box) and item.rotation[::2] == (0, 0) and not item.holes and not item.back
    }
    by_height = Counter(round(item.size[1], 3) for item in blocks.values())
    for first in sorted(blocks.values(), key=lambda item: item.size[1]):
        if first.id not in blocks or not any(
            by_height[round(2 * first.size[1] + error, 3)] for error in (-1e-3, 0, 1e-3)
        ):
            continue
        for turn in (0, 90, 180, 270):
            steps = list(_steps_from(document, first, turn, blocks))
            if len(steps) >= MIN_LOOSE_STEPS:
                yield _as_stairs(document, steps, turn), steps
                for step in steps:
                    del blocks[step.id]
                break


def _steps_from(document: Document, first: Box, turn: float, blocks: Container[str]) -> Iterator[Box]:
    """The boxes that would be the steps of stairs which begin with this one, and are turned this much from it."""
    _, rise, tread = first.size[:: -1 if turn % 180 else 1]
    ahead = rotation.matrix((0, first.rotation[1] + turn, 0)) @ (0, 0, -tread) + UP * rise / 2
    for number in range(MAX_STEPS):
        middle, size = vector(first.position) + ahead * number, (first.size[0], rise * (number + 1), first.size[2])
        for item in document.in_box(middle, middle):
            is_step = item.id in blocks and isinstance(item, Box) and (item.rotation[1] - first.rotation[1]) % 180 == 0
            if (
                is_step
                and isinstance(item, Box)
                and np.abs([item.position - middle, np.subtract(item.size, size)]).max() < TOUCH * (1 + number)
                and finish_of(replace(item, name=first.name, size=first.size)) == finish_of(first)
            ):
                yield item
                break
        else:
            return


def _as_stairs(document: Document, steps: Sequence[Box], turn: float) -> Stairs:
    """They take the place, and the name, of a plain group that holds just their steps."""
    first, last, group = steps[0], steps[-1], document.groups[steps[0].group]
    width, _, tread = first.size[:: -1 if turn % 180 else 1]
    x, _, z = (vector(first.position) + last.position) / 2
    is_group = group.id and not group.part and document.ids_in(group.id) == {step.id for step in steps}
    return as_shape(
        Stairs,
        first,
        name=group.name if is_group else "",
        group=group.parent if is_group else group.id,
        position=(x, last.position[1], z),
        rotation=(0, first.rotation[1] + turn, 0),
        size=(width, last.size[1], tread * len(steps)),
        steps=len(steps),
    )
