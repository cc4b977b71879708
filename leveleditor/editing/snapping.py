"""Snapping: to the grid, to angles, and to other objects' corners, edges and faces."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from leveleditor.editing.document import Document
from leveleditor.editing.picking import Pointer
from leveleditor.geometry.arrays import TOUCH, Floats, norm
from leveleditor.geometry.boxes import Volumes, boxes
from leveleditor.geometry.rays import Ray, cast
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.shapes import LevelObject

GRID_SIZES = (0.01, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
# In metres. Windows and doorways want a finer step than the grid of a maze.
_WALL_STEP = 0.25
# A drag snaps to an object that is this near on the screen.
_SNAP_PIXELS = 9
# These two bound the work for each move of the mouse in a crowded place.
_MAX_TARGETS = 64
_MAX_CORNERS = 16
# The cosine of the angle within which a face is perpendicular to the drag.
_PERPENDICULAR = 0.999


@dataclass(frozen=True)
class Snap:
    grid: float = 1.0
    angle: float = 15.0
    to_grid: bool = True
    to_objects: bool = True

    def under(self, pointer: Pointer) -> "Snap":
        """Ctrl inverts: it frees a drag that would snap, and snaps one that would be free."""
        if not pointer.ctrl:
            return self
        return replace(self, to_grid=not (self.to_grid or self.to_objects), to_objects=False)

    @property
    def on_walls(self) -> "Snap":
        return replace(self, grid=min(self.grid, _WALL_STEP))

    def length(self, value: float) -> float:
        """A free drag still lands on whole millimetres."""
        step = self.grid if self.to_grid else 0.001
        return round(value / step) * step

    def turn(self, degrees: float) -> float:
        step = self.angle if self.to_grid else 0.1
        return round(degrees / step) * step

    def with_grid_moved(self, steps: int) -> "Snap":
        nearest = int(np.argmin(np.abs(np.array(GRID_SIZES) - self.grid)))
        return replace(self, grid=GRID_SIZES[min(max(nearest + steps, 0), len(GRID_SIZES) - 1)])


def point_volume(point: Floats) -> Volumes:
    return boxes(np.zeros((1, 3)), centre=point)


@dataclass(frozen=True)
class Snapper:
    """Snaps the travel of `moving`, which is where it was when the drag began, along one or two perpendicular axes."""

    document: Document
    ignored: Container[str]
    moving: Volumes
    axes: Sequence[Floats]
    # Gives what the neighbours count as.
    stand_ins: Callable[[list[LevelObject]], list[LevelObject]] = list

    def snapped(self, travel: Floats, snap: Snap, pointer: Pointer) -> tuple[Floats, Floats | None]:
        """The snapped travel, and the point on another object that it snapped to, if any."""
        axes = np.array(self.axes)
        free = axes @ travel
        result = np.array([snap.length(value) for value in free])
        if not snap.to_objects:
            return result @ axes, None
        here = self.moving.moved(free @ axes)
        snap_distance = _SNAP_PIXELS * float(pointer.view.pixel_size(here.centre.mean(axis=0)))
        snap_distance = min(snap_distance, snap.grid / 2) if snap.to_grid else snap_distance
        targets = self._targets(here, snap_distance)
        if corner := _corner_to_corner(here, targets, axes, snap_distance):
            return free @ axes + corner[0], corner[1]
        met = None
        for row, axis in enumerate(axes):
            found = _flush(here, targets, axis, snap_distance) or _onto_slanted_face(here, targets, axis, snap_distance)
            if found:
                result[row], met = free[row] + found[0], found[1]
            here = here.moved(axis * (result[row] - free[row]))
        return result @ axes, met

    def _targets(self, here: Volumes, snap_distance: float) -> Volumes:
        low, high = here.bounds()
        index = self.document.index
        low, high = low.min(axis=0), high.max(axis=0)
        slots = index.in_box(low - snap_distance, high + snap_distance)
        # Those with a side nearest to one of the moving sides come first.
        gaps = np.abs(np.array(index.bounds(slots))[:, None] - np.array([low, high])[:, None])
        slots = slots[np.argsort(gaps[..., np.abs(self.axes).max(axis=0) > 1e-6].min(axis=(0, 1, 3)), kind="stable")]
        ids = islice((each for each in index.ids_of(slots) if each not in self.ignored), _MAX_TARGETS)
        return volumes_of(self.stand_ins(self.document.get(ids)), self.document.pawn, colliders=False)


def _corners(volumes: Volumes) -> Floats:
    return np.unique(volumes[volumes.radius == 0].corners().reshape(-1, 3).round(7), axis=0)


def _corner_to_corner(
    here: Volumes, targets: Volumes, axes: Floats, snap_distance: float
) -> tuple[Floats, Floats] | None:
    own, others = _corners(here), _corners(targets)
    gaps = (others[:, None] - own).reshape(-1, 3)
    distance = np.where(norm(gaps - gaps @ axes.T @ axes) < TOUCH, norm(gaps), np.inf)
    if distance.min(initial=np.inf) > snap_distance:
        return None
    best = int(distance.argmin())
    return gaps[best] @ axes.T @ axes, others[best // len(own)]


def _extremes(volumes: Volumes, axis: Floats) -> Floats:
    """(n, 2, 3): for each owner, a point of it furthest back along the axis, and one furthest on."""
    out = np.einsum("nij,nj->ni", volumes.axes, np.sign((axis @ volumes.axes).round(9)) * volumes.half)
    out += np.outer(volumes.radius, axis)
    ends = []
    for sign in (-1, 1):
        points = volumes.centre + sign * out
        order = np.lexsort((-sign * points @ axis, volumes.owner))
        ends.append(points[order[np.unique(volumes.owner[order], return_index=True)[1]]])
    return np.stack(ends, axis=1)


def _flush(here: Volumes, targets: Volumes, axis: Floats, snap_distance: float) -> tuple[float, Floats] | None:
    """Lines up an end of the moving things with an end of a neighbour."""
    own = _extremes(here, axis).reshape(-1, 3)
    own = own[[np.argmin(own @ axis), np.argmax(own @ axis)]]
    gaps = (_extremes(targets, axis).reshape(-1, 3) @ axis)[:, None] - own @ axis
    if np.abs(gaps).min(initial=np.inf) > snap_distance:
        return None
    best = int(np.abs(gaps).argmin())
    return float(gaps.flat[best]), own[best % 2] + axis * gaps.flat[best]


def _onto_slanted_face(
    here: Volumes, targets: Volumes, axis: Floats, snap_distance: float
) -> tuple[float, Floats] | None:
    """Brings a corner onto a face or an edge that the axis crosses at a slant."""
    slanted = targets[(np.abs(axis @ targets.axes).max(axis=1, initial=0) < _PERPENDICULAR) | (targets.radius > 0)]
    found: list[tuple[float, Floats]] = []
    for corner in _corners(here)[:_MAX_CORNERS] if len(slanted) else ():
        for sign in (1, -1):
            ray = Ray(corner - sign * snap_distance * axis, sign * axis)
            distance = float(cast(ray, slanted)[0].min())
            if distance <= 2 * snap_distance:
                found.append((sign * (distance - snap_distance), ray.at(distance)))
    return min(found, key=lambda each: abs(each[0]), default=None)
