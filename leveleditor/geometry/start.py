"""Where play begins."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Context
from operator import attrgetter

import numpy as np

from leveleditor.geometry.arrays import TOUCH, UP, Bools, Floats, as_vec3, dot, matmul, norm, stacked
from leveleditor.geometry.boxes import Volumes, capsule
from leveleditor.geometry.portable import sin_cos
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.roles import (
    roles_where,
)
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import LevelObject, Marker
from leveleditor.model.values import DECIMALS, ZERO, Vec3

# Starting against one of these would cost a life or end the run at once.
_UNSAFE_ROLES = roles_where(lambda spec: spec.is_unsafe_start)
# Room kept around the body, in metres: more than the reach of a touch.
_CLEARANCE = 0.05
# So many of the nearest floors are tried, and as many again of the rest, ever more thinly spread.
_FLOORS_TRIED = 48
# Points along the pawn's axis that are tested for room.
_MAX_BODY_SAMPLES = 48
# Spots on a floor are tried on square lattices of this many steps each way, each wider than the last.
_LATTICE_STEPS = 6
_LATTICE_GROWTH = 4
# One of the first few is nearly always free.
_SPOTS_AT_ONCE = 16
_ORIGIN = np.zeros(3)
_COMPASS = np.array([(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)])


@dataclass(frozen=True)
class Start:
    """The pawn's feet and its heading."""

    position: Vec3
    yaw: float


def start_of(objects: Sequence[LevelObject], pawn: Pawn) -> Start:
    """The first start by id; with none, the free floor nearest the origin; with no floor, the origin."""
    first = min((item for item in objects if item.role == "start"), key=attrgetter("id"), default=None)
    if isinstance(first, Marker):
        return Start(first.position, first.rotation[1])
    site = _FloorFinder(objects, pawn)
    feet = site.nearest_free_spot() if first is None else site.foot_of(first)
    position = ZERO if feet is None else as_vec3(np.round(feet, DECIMALS) + 0.0)
    return Start(position, 0.0 if first is None else first.rotation[1])


def free_spot_near(objects: Sequence[LevelObject], pawn: Pawn, point: Floats) -> Floats | None:
    """The place on a floor, with room for the pawn, that is nearest to a point."""
    spot = _FloorFinder(objects, pawn, point).nearest_free_spot()
    return None if spot is None else spot + point


class _FloorFinder:
    """What stands in a level, and its floors: the faces that the pawn can stand on, as flat boxes facing +Z."""

    def __init__(self, objects: Sequence[LevelObject], pawn: Pawn, origin: Floats = _ORIGIN) -> None:
        self._pawn = pawn
        standing = [item for item in objects if item.blocks or item.role in _UNSAFE_ROLES]
        volumes = volumes_of(standing, pawn)
        self._volumes = replace(volumes, centre=volumes.centre - origin)
        self._low, self._high = self._volumes.bounds()
        self._solid = np.array([item.is_fixed_solid for item in standing], dtype=bool)[self._volumes.owner]
        self._floors = top_faces(self._volumes[self._solid], pawn.max_slope)

    def foot_of(self, item: LevelObject) -> Floats:
        """Under the middle of a shape: at its base, or on the floor that it is sunk into."""
        low, high = (corner[0] for corner in volumes_of([item], self._pawn).owner_bounds())
        middle, floors = (low + high) / 2, self._floors
        normal = floors.axes[:, :, 2]
        height = middle[1] + dot(floors.centre - middle, normal) / normal[:, 1]
        plumb = middle + np.outer(height - middle[1], UP)
        under = (np.abs(floors.to_local(plumb[:, None])[:, 0]) <= floors.half + TOUCH).all(axis=1)
        under &= height <= middle[1] + self._pawn.step_height
        base = (height + self._slope_offset(normal))[under].max(initial=low[1])
        return np.array([middle[0], base, middle[2]])

    def nearest_free_spot(self) -> Floats | None:
        """Broad floors come first, then perches such as the top of a wall, then floors with no room on them."""
        floors = self._floors
        if not len(floors):
            return None
        # A spot keeps a radius away from its floor's edge.
        inner = np.maximum(floors.half[:, :2] - self._pawn.radius, 0)
        nearest = np.clip(floors.to_local(np.zeros((1, 3)))[:, 0, :2], -inner, inner)
        feet = self._feet(floors, nearest[:, None])[:, 0]
        distances = self._distance_from_origin(feet)
        order = np.argsort(distances, kind="stable")
        if len(order) > 2 * _FLOORS_TRIED:
            ranks = _geometric_series(_FLOORS_TRIED, len(order) - 1, _FLOORS_TRIED)
            order = np.concatenate([order[:_FLOORS_TRIED], order[ranks]])
        for broad in (True, False):
            best, best_distance = None, math.inf
            for row in order:
                if distances[row] >= best_distance:
                    break
                spot = self._free_spot(floors[row : row + 1], nearest[row], inner[row], broad)
                if spot is not None and (distance := float(self._distance_from_origin(spot))) < best_distance:
                    best, best_distance = spot, distance
            if best is not None:
                return best
        return feet[order[0]]

    def _free_spot(self, floor: Volumes, nearest: Floats, inner: Floats, broad: bool) -> Floats | None:
        for lattice in _lattices(nearest, inner, self._pawn.radius / 2):
            spots = self._feet(floor, lattice[None])[0]
            spots = spots[np.argsort(self._distance_from_origin(spots), kind="stable")]
            for first in range(0, len(spots), _SPOTS_AT_ONCE):
                some = spots[first : first + _SPOTS_AT_ONCE]
                free = self._free(some, floor.axes[0], broad)
                if free.any():
                    return some[free][0]
        return None

    def _free(self, spots: Floats, floor_axes: Floats, broad: bool) -> Bools:
        """Whether the pawn fits at each spot and, if `broad`, has floor on every side of it."""
        radius, height = self._pawn.radius, self._pawn.height
        reach = 2 * radius + _CLEARANCE
        least, most = spots.min(axis=0) - reach, spots.max(axis=0) + reach + height * UP
        near = np.flatnonzero((self._low[:, 0] <= most[0]) & (self._high[:, 0] >= least[0]))
        near = near[((self._low[near] <= most) & (self._high[near] >= least)).all(axis=1)]
        samples = min(2 + int(2 * height / radius), _MAX_BODY_SAMPLES)
        spine = np.outer(np.linspace(radius, height - radius, samples), UP)
        rim = matmul(radius * _COMPASS, floor_axes[:, :2].T) + radius * (UP - floor_axes[:, 2])
        free = np.zeros(len(spots), dtype=bool)
        for index, spot in enumerate(spots):
            rows = near[((self._low[near] <= spot + reach + height * UP) & (self._high[near] >= spot - reach)).all(1)]
            volumes, solid = self._volumes[rows], self._solid[rows]
            gap = volumes.distances(spot + spine).min(axis=1) - radius
            free[index] = (gap >= np.where(solid, -TOUCH, _CLEARANCE)).all()
            if free[index] and broad:
                free[index] = (volumes[solid].distances(spot + rim) <= radius / 4).any(axis=0).all()
            if free[index]:
                break
        return free

    def _feet(self, floors: Volumes, spots: Floats) -> Floats:
        """(n, k, 2) spots on floors as (n, k, 3) places of the feet."""
        points = floors.to_world(np.pad(spots, ((0, 0), (0, 0), (0, 1))))
        return points + self._slope_offset(floors.axes[:, :, 2])[:, None, None] * UP

    def _slope_offset(self, normal: Floats) -> Floats:
        """How far the feet are above a slope that the round end of the body rests on."""
        return self._pawn.radius * (1 / normal[:, 1] - 1)

    def _distance_from_origin(self, feet: Floats) -> Floats:
        """From the origin to the body, so that the floor of the room around the origin beats its ceiling."""
        nearest = feet + np.clip(-feet[..., 1:2], 0, self._pawn.height) * UP
        return norm(nearest) + TOUCH * norm(feet)


def top_faces(volumes: Volumes, max_slope: float) -> Volumes:
    """The most level face of each box, and the crown of each ball and capsule, if the pawn can stand there."""
    rows = np.arange(len(volumes))[:, None]
    rounded = volumes.radius > 0
    # A sheet's rim is no face, however it points.
    has_area = (np.roll(volumes.half, 1, axis=1) * np.roll(volumes.half, 2, axis=1) > 0) | rounded[:, None]
    rise = np.abs(volumes.axes[:, 1]) * has_area
    order = (np.argmax(rise, axis=1)[:, None] + [1, 2, 0]) % 3
    axes, half = volumes.axes[rows, :, order].transpose(0, 2, 1), volumes.half[rows, order]
    axes[:, :, 2] *= np.where(axes[:, 1, 2] < 0, -1, 1)[:, None]
    centre = volumes.centre + axes[:, :, 2] * half[:, 2:] + np.outer(volumes.radius, UP)
    axes[rounded] = [[1, 0, 0], [0, 0, 1], [0, -1, 0]]
    half[rounded] = 0
    half[:, 2] = 0
    walkable = rounded | (rise.max(axis=1, initial=0) >= sin_cos(math.radians(max_slope))[1] - 1e-9)
    return Volumes(centre, axes, half, np.zeros(len(volumes)), volumes.owner)[walkable]


def _geometric_series(first: int, last: int, count: int) -> list[int]:
    """Rounded down. Decimal arithmetic gives the same numbers on every machine, which `np.geomspace` does not."""
    exact = Context(prec=20)
    ratio = exact.power(exact.divide(last, first), exact.divide(1, count - 1))
    return [*(int(exact.multiply(first, exact.power(ratio, step))) for step in range(count - 1)), last]


def _lattices(middle: Floats, inner: Floats, spacing: float) -> Iterator[Floats]:
    """Spots within ±`inner`: first `middle` alone, then ever wider lattices around it."""
    yield middle[None]
    steps = np.arange(-_LATTICE_STEPS, _LATTICE_STEPS + 1)
    square = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    covered = 0.0
    while covered < 2 * inner.max():
        yield np.unique(np.clip(middle + square * spacing, -inner, inner), axis=0)
        covered, spacing = spacing * _LATTICE_STEPS, spacing * _LATTICE_GROWTH


def arrival_points(targets: Sequence[LevelObject], pawn: Pawn) -> Floats:
    """Where a teleport puts the feet: at a marker, or under the middle of any other target, at its base."""
    points = stacked([item.position for item in targets], 3)
    if targets:
        bases = volumes_of(targets, pawn).owner_bounds()[0][:, 1].round(DECIMALS)
        points[:, 1] = np.where([isinstance(item, Marker) for item in targets], points[:, 1], bases)
    return points


def body_at(pawn: Pawn, feet: Floats) -> Volumes:
    """The pawn at each point, a third thinner. Play pushes it out of a shallower overlap, and nobody notices."""
    body = capsule(pawn, feet)
    return Volumes(body.centre, body.axes, body.half, body.radius * 2 / 3, body.owner)
