"""The pointer as tools see it, and what is under it or inside a rubber band. Objects are picked as they are seen."""

import math
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from msgspec import structs

from leveleditor.editing.document import Document
from leveleditor.geometry.arrays import TOUCH, UP, Floats, dot
from leveleditor.geometry.boxes import Volumes
from leveleditor.geometry.projection import Projection
from leveleditor.geometry.rays import Ray, cast
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.roles import BADGED_ROLES
from leveleditor.model.shapes import Cylinder, LevelObject

EVERY_HEIGHT = (-math.inf, math.inf)


@dataclass(frozen=True)
class Pointer:
    view: Projection
    x: float
    y: float
    shift: bool = False
    ctrl: bool = False
    alt: bool = False
    # The heights that the view shows; what lies outside them cannot be pointed at.
    band: tuple[float, float] = EVERY_HEIGHT
    view_name: str = ""

    @cached_property
    def ray(self) -> Ray:
        return self.view.ray(self.x, self.y)

    def on_level(self, height: float) -> Floats | None:
        """Where the pointer meets the horizontal plane at this height."""
        point = self.on_plane(UP * height, UP)
        return None if point is None else np.array([point[0], height, point[2]])

    def on_plane(self, point: Floats, normal: Floats) -> Floats | None:
        return self._ray_towards(point).on_plane(point, normal)

    def along(self, point: Floats, direction: Floats) -> float | None:
        return self._ray_towards(point).along_line(point, direction)

    def pixels_from(self, other: "Pointer") -> float:
        return math.hypot(self.x - other.x, self.y - other.y)

    def pixels_to(self, segments: Floats) -> float:
        """From the pointer to the nearest of (n, 2, 3) segments, as seen."""
        ends = self.view.project(segments[self.view.in_front(segments).all(axis=1)]) - [self.x, self.y]
        start, step = ends[:, 0], ends[:, 1] - ends[:, 0]
        share = np.clip(-dot(start, step) / np.maximum(dot(step, step), 1e-12), 0, 1)
        return float(np.hypot(*(start + share[:, None] * step).T).min(initial=np.inf))

    def _ray_towards(self, point: Floats) -> Ray:
        # An orthographic view has no "behind the eye".
        if self.view.is_orthographic:
            return Ray(self.ray.at(float(self.view.depth(point)) - 1e4), self.ray.direction)
        return self.ray


# A sheet seen edge on, as walls are in a plan, is picked from this many pixels away.
_PICK_PIXELS = 4
# The sine of the angle under which a face counts as seen edge on.
_EDGE_ON = 0.03
# Objects tested at a time, nearest first. The first batch nearly always has the hit.
_BATCH = 48
# Surfaces within this of each other, in metres, are one plane, where the smaller is on top.
_COPLANAR_DISTANCE = 1e-3


@dataclass(frozen=True)
class Hit:
    item: LevelObject
    point: Floats
    normal: Floats
    distance: float
    area: float


def hits(document: Document, pointer: Pointer, ignored: Container[str]) -> Iterator[Hit]:
    """Every object under the pointer, the one on top first."""
    ray, was_cut = _below_cut(pointer)
    if ray is None:
        return
    margin = _PICK_PIXELS * float(pointer.view.pixel_size(ray.origin))
    slots, entries = document.index.along(ray, margin)
    shown = document.index.within_heights(slots, *pointer.band)
    slots, entries = slots[shown], entries[shown]
    waiting: list[Hit] = []
    for begin in range(0, len(slots), _BATCH):
        objects = [item for item in document.in_slots(slots[begin : begin + _BATCH]) if item.id not in ignored]
        volumes = volumes_of(list(map(_as_picked, objects)), document.pawn, colliders=False)
        waiting += _cast_at(objects, volumes, pointer, ray, was_cut)
        # Objects that have not been tried yet lie no nearer than this.
        horizon = entries[begin + _BATCH] if begin + _BATCH < len(slots) else np.inf
        while waiting and (nearest := min(hit.distance for hit in waiting) + _COPLANAR_DISTANCE) < horizon:
            on_top = min((hit for hit in waiting if hit.distance <= nearest), key=lambda hit: hit.area)
            waiting = [hit for hit in waiting if hit is not on_top]
            yield on_top


def _as_picked(item: LevelObject) -> LevelObject:
    """A ring with a badge in it, such as a finish, looks filled from above."""
    if isinstance(item, Cylinder) and item.open and item.role in BADGED_ROLES:
        return structs.replace(item, open=False, sides=max(item.sides, 4))
    return item


def _below_cut(pointer: Pointer) -> tuple[Ray | None, bool]:
    ray, cut = pointer.ray, pointer.band[1]
    if ray.origin[1] <= cut:
        return ray, False
    start = ray.on_plane(UP * cut, UP)
    return (None if start is None else Ray(start, ray.direction)), True


def _cast_at(objects: list[LevelObject], volumes: Volumes, pointer: Pointer, ray: Ray, was_cut: bool) -> list[Hit]:
    edge_on = np.abs(ray.direction @ volumes.axes) < _EDGE_ON
    reach = _PICK_PIXELS * pointer.view.pixel_size(volumes.centre)[:, None] * (volumes.radius == 0)[:, None]
    volumes = replace(volumes, half=np.where(edge_on, np.maximum(volumes.half, reach), volumes.half))
    distances, normals = cast(ray, volumes)
    if was_cut:
        sliced = volumes.distances(ray.origin[None])[:, 0] <= 0
        distances[sliced], normals[sliced] = 0, UP
    across = np.where(np.abs(np.einsum("ni,nij->nj", normals, volumes.axes)) > 0.9, 1, volumes.half + 1e-9)
    found: dict[int, Hit] = {}
    for row in np.argsort(distances)[: np.isfinite(distances).sum()]:
        point, owner = ray.at(distances[row]), int(volumes.owner[row])
        if owner not in found and pointer.band[0] <= point[1] <= pointer.band[1] + TOUCH:
            found[owner] = Hit(objects[owner], point, normals[row], float(distances[row]), float(across[row].prod()))
    return list(found.values())


def in_band(document: Document, press: Pointer, pointer: Pointer) -> list[LevelObject]:
    """A band dragged to the right takes what is wholly inside it; one dragged to the left, all that it touches."""
    (left, right), (top, bottom) = sorted((press.x, pointer.x)), sorted((press.y, pointer.y))
    planes = pointer.view.side_planes(left, top, right + 0.5, bottom + 0.5)
    slots = document.index.inside_planes(planes)
    objects = document.in_slots(slots[document.index.within_heights(slots, *pointer.band)])
    volumes = volumes_of(objects, document.pawn, colliders=False)
    depth = volumes.centre @ planes[:, :3].T + planes[:, 3]
    reach = np.einsum("npj,nj->np", np.abs(planes[:, :3] @ volumes.axes), volumes.half) + volumes.radius[:, None]
    if pointer.x >= press.x:
        owners = np.setdiff1d(volumes.owner, volumes.owner[np.any(depth < reach, axis=1)])
    else:
        owners = np.unique(volumes.owner[np.all(depth >= -reach, axis=1)])
    return [objects[owner] for owner in owners.tolist()]
