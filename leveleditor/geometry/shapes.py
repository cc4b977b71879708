"""The geometry of each shape: its collision volumes, its mesh, and how it stretches.

Play, the route finder, picking, drawing, the plan and the exports all work from `GEOMETRIES`.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from leveleditor.geometry import curves, meshes, panels, rotation
from leveleditor.geometry.arrays import AXES, TOUCH, Floats, norm, stacked, unit
from leveleditor.geometry.boxes import Volumes, boxes, capsule, joined
from leveleditor.geometry.meshes import BILLBOARD, CUBE, QUAD, MeshKey
from leveleditor.geometry.portable import sin_cos
from leveleditor.model.holes import Hole, cells_of
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import (
    Box,
    Cylinder,
    LevelObject,
    Marker,
    Rectangle,
    Sphere,
    Sprite,
    Stairs,
    Torus,
    TorusKnot,
)
from leveleditor.model.values import MIN_LENGTH, ZERO, Vec3

# In metres. A ring's panels run this far past its corners, so that a sheet through a corner crosses them.
_PANEL_OVERRUN = 1.3 * TOUCH


class Geometry(NamedTuple):
    # The volumes of many objects of the shape, each in its own frame.
    volumes: Callable[[Sequence[Any], Pawn], Volumes]
    # A mesh that objects can share, and the scale that makes it this object.
    mesh: Callable[[Any, Pawn], tuple[MeshKey, Vec3]]
    # The new values of its fields, when it is scaled by three factors along its own axes.
    scaled: Callable[[Any, Floats], dict[str, Any]]


def _balls(radii: Sequence[float]) -> Volumes:
    return boxes(np.zeros((len(radii), 3)), np.array(radii))


def _chain(points: Floats, tube: float) -> Volumes:
    steps = np.diff(points, axis=0)
    half = np.outer(norm(steps) / 2, AXES[1])
    return boxes(half, tube, points[:-1] + steps / 2, rotation.frame_along(unit(steps)))


@lru_cache(maxsize=256)
def _cylinder(radius: float, height: float, sides: int, is_open: bool) -> Volumes:
    sin, cos = sin_cos(np.pi / sides)
    half_side, apothem = radius * sin, radius * cos
    if is_open:
        count, half_side, depth, out = sides, half_side + _PANEL_OVERRUN, 0.0, apothem
    elif sides % 2:
        count, depth, out = sides, apothem / 2, apothem / 2
    else:  # one box serves two opposite sides
        count, depth, out = sides // 2, apothem, 0.0
    axes = rotation.matrix(np.outer((np.arange(count) + 0.5) * 360 / sides, AXES[1]))
    return boxes(np.tile([half_side, height / 2, depth], (count, 1)), 0.0, axes[:, :, 2] * out, axes)


@lru_cache(maxsize=256)
def _torus(radius: float, tube: float) -> Volumes:
    return _chain(curves.ring() * radius, tube)


@lru_cache(maxsize=64)
def _knot(radius: float, tube: float, p: int, q: int) -> Volumes:
    return _chain(curves.knot(p, q) * radius, tube)


def _between(corners: Floats) -> Volumes:
    """Boxes from (n, 3, 2) least and greatest coordinates."""
    return boxes((corners[..., 1] - corners[..., 0]) / 2, 0.0, (corners[..., 1] + corners[..., 0]) / 2)


@lru_cache(maxsize=4096)
def with_holes(size: tuple[float, ...], holes: tuple[Hole, ...], centre: Vec3 = ZERO) -> Volumes:
    return _between(np.array(cells_of(size, holes, centre).corners()))


@lru_cache(maxsize=256)
def _stairs(size: Vec3, steps: int) -> Volumes:
    return _between(panels.step_corners(steps) * np.array(size)[:, None])


def compounds(parts: Sequence[Volumes]) -> Volumes:
    return joined(parts, [np.repeat(np.arange(len(parts)), [len(part) for part in parts])])


def _tube_ratio(item: Torus | TorusKnot) -> float:
    """The tube of a unit ring, coarse enough for near twins to share a mesh."""
    return float(f"{item.tube / item.radius:.3g}")


def _greatest_change(factors: Floats) -> float:
    return float(factors[np.argmax(np.abs(factors - 1))])


def _scaled_size(item: Any, factors: Floats) -> dict[str, Any]:
    return {"size": np.maximum(factors[: len(item.size)] * item.size, MIN_LENGTH)}


def _scaled_ring(item: Any, factors: Floats, reach: float, depth: float) -> dict[str, Any]:
    """Sideways, the ring grows and the tube stays; along Z, the tube grows."""
    radius = ((reach * item.radius + item.tube) * _greatest_change(factors[:2]) - item.tube) / reach
    tube = (depth * item.radius + item.tube) * factors[2] - depth * item.radius
    return {"radius": max(radius, 0.01), "tube": max(tube, 0.001)}


GEOMETRIES: dict[type[LevelObject], Geometry] = {
    Rectangle: Geometry(
        volumes=lambda items, _: boxes(stacked([(*item.size, 0.0) for item in items], 3) / 2),
        mesh=lambda item, _: (QUAD, (item.size[0], item.size[1], 1.0)),
        scaled=_scaled_size,
    ),
    Box: Geometry(
        volumes=lambda items, _: boxes(stacked([item.size for item in items], 3) / 2),
        mesh=lambda item, _: (CUBE, item.size),
        scaled=_scaled_size,
    ),
    Stairs: Geometry(
        volumes=lambda items, _: compounds([_stairs(item.size, item.steps) for item in items]),
        mesh=lambda item, _: ((panels.stairs, item.steps), item.size),
        scaled=_scaled_size,
    ),
    Sphere: Geometry(
        volumes=lambda items, _: _balls([item.radius for item in items]),
        mesh=lambda item, _: ((meshes.capsule, 0), (item.radius,) * 3),
        scaled=lambda item, factors: {"radius": item.radius * _greatest_change(factors)},
    ),
    Cylinder: Geometry(
        volumes=lambda items, _: compounds([_cylinder(c.radius, c.height, c.sides, c.open) for c in items]),
        mesh=lambda c, _: ((meshes.cylinder, c.sides, c.open), (c.radius, c.height, c.radius)),
        scaled=lambda c, by: {"radius": c.radius * _greatest_change(by[::2]), "height": c.height * by[1]},
    ),
    Torus: Geometry(
        volumes=lambda items, _: compounds([_torus(item.radius, item.tube) for item in items]),
        mesh=lambda item, _: ((meshes.torus, _tube_ratio(item)), (item.radius,) * 3),
        scaled=lambda item, factors: _scaled_ring(item, factors, reach=1, depth=0),
    ),
    TorusKnot: Geometry(
        volumes=lambda items, _: compounds([_knot(k.radius, k.tube, k.p, k.q) for k in items]),
        mesh=lambda item, _: ((meshes.knot, _tube_ratio(item), item.p, item.q), (item.radius,) * 3),
        scaled=lambda item, factors: _scaled_ring(item, factors, reach=1.5, depth=0.5),
    ),
    Sprite: Geometry(
        volumes=lambda items, _: _balls([max(item.size) / 2 for item in items]),
        mesh=lambda item, _: (BILLBOARD, (item.size[0], item.size[1], 1.0)),
        scaled=lambda item, by: _scaled_size(item, np.array([_greatest_change(by[::2]), by[1]])),
    ),
    Marker: Geometry(
        volumes=lambda items, pawn: capsule(pawn, np.zeros((len(items), 3))),
        mesh=lambda _, pawn: ((meshes.marker, pawn.radius, pawn.height), (1.0, 1.0, 1.0)),
        scaled=lambda item, factors: {},
    ),
}


def mesh_and_scale(item: LevelObject, pawn: Pawn) -> tuple[MeshKey, Vec3]:
    """For an object with a `back`, this mesh leaves that face out, and `back_mesh` has it."""
    mesh, scale = GEOMETRIES[type(item)].mesh(item, pawn)
    return _panel_mesh(item, "front" if item.back else "all") if item.holes or item.back else mesh, scale


def back_mesh(item: LevelObject) -> MeshKey:
    return _panel_mesh(item, "back")


def _panel_mesh(item: Any, faces: panels.Faces) -> MeshKey:
    size = item.size if item.holes else (1.0,) * len(item.size)
    return panels.sheet if item.is_sheet else panels.block, size, item.holes, faces
