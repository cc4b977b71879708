"""Boxes round the space that moving objects pass through."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import AXES, UP, Floats, dot, matmul, norm, unit
from leveleditor.geometry.boxes import Volumes, boxes, joined
from leveleditor.geometry.motion import Motions
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import LevelObject

# In metres. It is added to each half size when fits are compared, so that flat boxes do not all have no volume.
_FIT_PADDING = 0.1


def swept_volumes(objects: Sequence[LevelObject], pawn: Pawn) -> Volumes:
    """The objects' own volumes, and those of each leg of their motions."""
    volumes, parts, owners = volumes_of(objects, pawn), [], []
    motions = Motions([item.motion for item in objects])
    for row in np.flatnonzero(motions.cycle).tolist():
        for leg in sweeps(motions.legs(row), volumes[np.flatnonzero(volumes.owner == row)]):
            parts.append(leg)
            owners.append(np.full(len(leg), row))
    return joined([volumes, *parts], [volumes.owner, *owners])


def sweeps(legs: Iterable[tuple[Floats, Floats]], volumes: Volumes) -> Iterator[Volumes]:
    """Yields boxes that hold the volumes all the way along each leg of a motion."""
    for start, end in legs:
        if len(volumes) == 1 and not volumes.half.any():
            # A sphere sweeps an exact capsule.
            half = np.array([[0, norm(end - start) / 2, 0]])
            yield boxes(
                half, volumes.radius, volumes.centre + (start + end) / 2, rotation.frame_along(unit(end - start)[None])
            )
            continue
        # Anything else gets the smaller of two boxes: one aligned with the object, and one with the leg.
        fits = [_fitted(volumes, axes, start, end) for axes in (volumes.axes[0], _upright_frame(end - start))]
        yield min(fits, key=lambda fit: float(np.prod(fit.half + _FIT_PADDING)))


def _upright_frame(heading: Floats) -> Floats:
    """Returns axes with Z along the heading and X horizontal."""
    forward, right = unit(heading), unit(np.cross(UP, heading))
    right = right if right.any() else AXES[0]
    return np.stack([right, np.cross(forward, right), forward], axis=1)


def _fitted(volumes: Volumes, axes: Floats, start: Floats, end: Floats) -> Volumes:
    corners, margin = volumes.corners().reshape(-1, 3), volumes.radius.max()
    points = matmul(np.concatenate([corners + start, corners + end]), axes)
    low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
    return boxes((high - low)[None] / 2, 0.0, dot(axes, low + high) / 2, axes)
