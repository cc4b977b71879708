"""How a view maps the world to pixels and back. Tools and the renderer share it, so what is seen is what is picked."""

import math
from dataclasses import dataclass

import numpy as np

from leveleditor.geometry.arrays import Bools, Floats, unit
from leveleditor.geometry.rays import Ray


@dataclass(frozen=True)
class Projection:
    """Pixels are the toolkit's logical ones, from the top left corner."""

    eye: Floats
    axes: Floats  # columns: right, up, back
    width: float
    height: float
    # Perspective: the vertical field of view, in degrees. Orthographic: `span` is the height shown, in metres.
    field_of_view: float = 60.0
    span: float | None = None
    near: float = 0.05
    far: float = 1e7

    @property
    def forward(self) -> Floats:
        return -self.axes[:, 2]

    @property
    def is_orthographic(self) -> bool:
        return self.span is not None

    @property
    def sees_floor_edge_on(self) -> bool:
        return self.is_orthographic and abs(self.forward[1]) < 1e-6

    def depth(self, points: Floats) -> Floats:
        return (points - self.eye) @ self.forward

    def pixel_size(self, points: Floats) -> Floats:
        """The metres that one pixel covers at each point."""
        depth = np.maximum(self.depth(points), self.near)
        if self.span is not None:
            return np.full(np.shape(depth), self.span / self.height)
        return depth * 2 * math.tan(math.radians(self.field_of_view / 2)) / self.height

    def project(self, points: Floats) -> Floats:
        """(..., 3) points as (..., 2) pixels. Meaningless for points that `in_front` refuses."""
        across = (points - self.eye) @ self.axes[:, :2] / self.pixel_size(points)[..., None]
        return across * [1, -1] + [self.width / 2, self.height / 2]

    def in_front(self, points: Floats) -> Bools:
        return self.depth(points) > self.near

    def ray(self, x: float, y: float) -> Ray:
        scale = float(self.pixel_size(self.eye + self.forward * (self.near + 1)))
        offset = self.axes[:, :2] @ [x - self.width / 2, self.height / 2 - y] * scale
        if self.is_orthographic:
            return Ray(self.eye + offset, self.forward)
        return Ray(self.eye, unit(self.forward * (self.near + 1) + offset))

    def side_planes(self, left: float, top: float, right: float, bottom: float) -> Floats:
        """The planes round a rectangle of pixels, as rows (normal, offset) that are positive inside."""
        corners = [self.ray(x, y) for x, y in ((left, top), (right, top), (right, bottom), (left, bottom))]
        planes = []
        for first, second in zip(corners, corners[1:] + corners[:1], strict=True):
            normal = unit(np.cross(first.direction, second.at(1) - first.at(1)))
            planes.append([*normal, -normal @ first.origin])
        return np.array([*planes, [*self.forward, -self.forward @ self.eye - self.near]])

    def clip_matrix(self) -> Floats:
        """From world-aligned offsets from the eye to clip space. Offsets keep floats exact far from the origin."""
        aspect, near, far = self.width / self.height, self.near, self.far
        lens = np.zeros((4, 4))
        if self.span is None:
            zoom = 1 / math.tan(math.radians(self.field_of_view / 2))
            lens[2:, 2:] = np.array([[far + near, 2 * far * near], [far - near, 0]]) / (near - far)
        else:
            zoom = 2 / self.span
            lens[2:, 2:] = np.array([[2, far + near], [0, near - far]]) / (near - far)
        lens[0, 0], lens[1, 1] = zoom / aspect, zoom
        view = np.eye(4)
        view[:3, :3] = self.axes.T
        return lens @ view


def boxes_reach_inside(planes: Floats, low: Floats, high: Floats) -> Bools:
    """Which (n, 3) world-aligned boxes are not wholly outside any of the planes."""
    normals = planes[:, :3].T
    return np.all(high @ np.maximum(normals, 0) + low @ np.minimum(normals, 0) + planes[:, 3] >= 0, axis=1)
