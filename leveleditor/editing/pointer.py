"""The mouse, as tools see it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from leveleditor.geometry.arrays import UP, Floats, dot
from leveleditor.geometry.projection import Projection
from leveleditor.geometry.rays import Ray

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
