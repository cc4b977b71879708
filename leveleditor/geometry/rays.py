"""Rays, and where they meet planes, lines and volumes."""

from dataclasses import dataclass

import numpy as np

from leveleditor.geometry.arrays import UP, Floats, dot, unit
from leveleditor.geometry.boxes import Volumes

# It stands in for 0 in a direction, to avoid dividing by that.
_PARALLEL = 1e-12
# Closes the hairline between tiles, so that a ray down a seam hits one of them.
_SEAM = 1e-7


@dataclass(frozen=True)
class Ray:
    origin: Floats
    direction: Floats  # of length 1

    def at(self, distance: float) -> Floats:
        return self.origin + distance * self.direction

    def on_plane(self, point: Floats, normal: Floats) -> Floats | None:
        """Where the ray meets a plane, unless it runs along it or away from it."""
        approach = float(self.direction @ normal)
        if abs(approach) < 1e-3:
            return None
        distance = float((point - self.origin) @ normal) / approach
        return self.at(distance) if distance >= 0 else None

    def along_line(self, point: Floats, direction: Floats) -> float | None:
        """How far along a line the ray passes nearest, unless it looks down the line or away from it."""
        across = unit(np.cross(direction, np.cross(self.direction, direction)))
        met = self.on_plane(point, across)
        return None if met is None else float((met - point) @ direction)


def slab_span(origin: Floats, direction: Floats, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """Where a ray enters and leaves axis-aligned boxes, with the three axes first in every array."""
    step = 1 / np.where(np.abs(direction) < _PARALLEL, _PARALLEL, direction)
    first, second = (low - _SEAM - origin) * step, (high + _SEAM - origin) * step
    return np.minimum(first, second).max(axis=0), np.maximum(first, second).min(axis=0)


def cast(ray: Ray, volumes: Volumes) -> tuple[Floats, Floats]:
    """The distance to each volume (infinite for a miss, or from inside), and its normal there."""
    origin = volumes.to_local(ray.origin[None])[:, 0]
    direction = ray.direction @ volumes.axes
    enter, leave = slab_span(origin.T, direction.T, -volumes.half.T, volumes.half.T)
    distance = np.where((enter <= leave) & (enter >= 0), enter, np.inf)
    rounded = volumes.radius > 0
    if rounded.any():
        distance[rounded] = _to_capsules(
            origin[rounded], direction[rounded], volumes.half[rounded, 1], volumes.radius[rounded]
        )
    point = origin + np.where(np.isfinite(distance), distance, 0)[:, None] * direction
    face = np.eye(3)[np.argmax(np.abs(point) - volumes.half, axis=1)]
    normal = np.where(
        rounded[:, None], unit(point - np.clip(point, -volumes.half, volumes.half)), -face * np.sign(direction)
    )
    return distance, np.einsum("nij,nj->ni", volumes.axes, normal)


def floor_below(point: Floats, volumes: Volumes, reach: float = np.inf) -> Floats | None:
    """Where a plumb line from the point first meets a surface that faces up, within reach."""
    ray = Ray(point, -UP)
    distances, normals = cast(ray, volumes)
    distance = distances[(normals[:, 1] > 0.5) & (distances <= reach)].min(initial=np.inf)
    return ray.at(distance) if np.isfinite(distance) else None


def _to_capsules(origin: Floats, direction: Floats, half_length: Floats, radius: Floats) -> Floats:
    flat = np.array([1.0, 0.0, 1.0])
    side = _to_radius(origin * flat, direction * flat, radius)
    height = origin[:, 1] + np.where(np.isfinite(side), side, 0) * direction[:, 1]
    end = np.outer(half_length, 1 - flat)
    nearest = np.minimum(_to_radius(origin - end, direction, radius), _to_radius(origin + end, direction, radius))
    inside = np.hypot(np.hypot(origin[:, 0], origin[:, 2]), np.maximum(np.abs(origin[:, 1]) - half_length, 0)) < radius
    return np.where(inside, np.inf, np.minimum(nearest, np.where(np.abs(height) <= half_length, side, np.inf)))


def _to_radius(origin: Floats, direction: Floats, radius: Floats) -> Floats:
    """The first t >= 0 at which origin + t * direction comes within the radius."""
    a, b = np.maximum(dot(direction, direction), _PARALLEL), dot(origin, direction)
    discriminant = b * b - a * (dot(origin, origin) - radius * radius)
    distance = (-b - np.sqrt(np.maximum(discriminant, 0))) / a
    return np.where((discriminant >= 0) & (distance >= 0), distance, np.inf)
