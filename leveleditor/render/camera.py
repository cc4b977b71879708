"""The editor's camera: it orbits a point that it looks at, and can pan, zoom, fly and frame."""

import math
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import UP, Bounds, Floats, norm
from leveleditor.geometry.projection import Projection
from leveleditor.model.settings import Pawn
from leveleditor.model.values import MAX_LENGTH, wrapped

# In degrees, from the top of the picture to its bottom.
FIELD_OF_VIEW = 55.0
_PLAYERS_FIELD_OF_VIEW = 64.0
_NEAREST, _FURTHEST = 0.2, 8 * MAX_LENGTH
# Framing leaves this factor of room around its subject.
_FRAME_MARGIN = 1.12
_HALF_SPREAD = math.tan(math.radians(FIELD_OF_VIEW / 2))
# (pitch, yaw) of each straight view.
VIEWS = {"top": (-90.0, 0.0), "front": (0.0, 0.0), "side": (0.0, 90.0), "corner": (-50.0, 24.0)}


def eye_clearance(pawn: Pawn) -> float:
    """How near a wall or a ceiling can come to the pawn's eye."""
    return min(pawn.radius, max(pawn.height - pawn.eye_height, 0.02))


def first_person(eye: Floats, yaw: float, pitch: float, pawn: Pawn, width: float, height: float) -> Projection:
    """The near plane stays inside the pawn's body, so that no wall is seen through."""
    near = eye_clearance(pawn) / 3
    axes = rotation.matrix((pitch, yaw, 0))
    return Projection(eye, axes, max(width, 1), max(height, 1), _PLAYERS_FIELD_OF_VIEW, near=near, far=_FURTHEST)


@dataclass
class Camera:
    focus: Floats = field(default_factory=lambda: np.zeros(3))
    distance: float = 24.0
    pitch: float = VIEWS["corner"][0]
    yaw: float = VIEWS["corner"][1]
    orthographic: bool = False

    @property
    def axes(self) -> Floats:
        return rotation.matrix((self.pitch, self.yaw, 0))

    @property
    def eye(self) -> Floats:
        return self.focus + self.axes[:, 2] * self.distance

    def projection(self, width: float, height: float, level: Bounds | None = None) -> Projection:
        """An orthographic view backs away until the whole of `level` is in front of it."""
        width, height = max(width, 1), max(height, 1)
        if not self.orthographic:
            near = min(max(self.distance / 200, 0.03), 50)
            return Projection(self.eye, self.axes, width, height, FIELD_OF_VIEW, near=near, far=4 * _FURTHEST)
        reach = 0.0 if level is None else float(norm(np.maximum(*np.abs(np.array(level) - self.focus))))
        back = reach + 4 * self.distance
        span = 2 * self.distance * _HALF_SPREAD
        return Projection(
            self.focus + self.axes[:, 2] * back, self.axes, width, height, span=span, near=0, far=2 * back
        )

    def orbit(self, yaw: float, pitch: float, pivot: Floats | None = None) -> None:
        """Swings about a point, which keeps its place in the view."""
        pivot, before = self.focus if pivot is None else pivot, self.axes
        self.yaw, self.pitch = wrapped(self.yaw + yaw), min(max(self.pitch + pitch, -90), 90)
        self.focus = pivot + self.axes @ before.T @ (self.focus - pivot)

    def look(self, yaw: float, pitch: float) -> None:
        self.orbit(yaw, pitch, self.eye)

    def pan(self, right: float, up: float) -> None:
        self._shift(self.axes[:, :2] @ [right, up])

    def fly(self, right: float, up: float, forward: float) -> None:
        self._shift(self.axes @ [right, 0, -forward] + UP * up)

    def focus_at_depth_of(self, point: Floats) -> None:
        """Moves the focus along the line of sight, which changes nothing that is seen."""
        depth = float((self.eye - point) @ self.axes[:, 2])
        if not self.orthographic and depth > _NEAREST:
            self.focus, self.distance = self.eye - self.axes[:, 2] * depth, depth

    def zoom(self, factor: float, towards: Floats) -> None:
        """Scales the view about a point, which keeps its place in it."""
        distance = min(max(self.distance * factor, _NEAREST), _FURTHEST)
        self.focus = towards + (self.focus - towards) * (distance / self.distance)
        self.distance = distance

    def frame(self, bounds: Bounds | None, aspect: float, around: float = 0.0) -> None:
        """At least `around` metres are in view on each side of the middle."""
        low, high = bounds or (np.array([-8.0, 0, -8]), np.array([8.0, 0, 8]))
        self.focus = (low + high) / 2
        corners = (np.array(list(product(*zip(low, high, strict=True)))) - self.focus) @ self.axes
        spread = np.array([aspect, 1]) * _HALF_SPREAD / _FRAME_MARGIN
        depth = corners[:, 2:] * (not self.orthographic)
        if not self.orthographic:
            # The near side looms larger, so the middle of the picture is not the middle of the box.
            most, least = (corners[:, :2] + depth * spread).max(axis=0), (corners[:, :2] - depth * spread).min(axis=0)
            corners[:, :2] -= (most + least) / 2
            self.pan(*(most + least) / 2)
        self.distance = max(float((np.abs(corners[:, :2]) / spread + depth).max()), around / spread.min(), 1.5)

    def _shift(self, offset: Floats) -> None:
        self.focus = np.clip(self.focus + offset, -_FURTHEST, _FURTHEST)
