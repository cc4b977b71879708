"""The lines that round shapes follow, shared by their volumes and their meshes."""

import numpy as np

from leveleditor.geometry.arrays import Floats
from leveleditor.geometry.portable import sin_cos
from leveleditor.geometry.rotation import cos_sin

# The chords of a circle stay within 0.5% of its radius.
RING_SEGMENTS = 32


def polygon(sides: int) -> Floats:
    """The corners of a unit cylinder about Y, from +Z, with the first repeated at the end."""
    cos, sin = cos_sin(np.arange(sides + 1) % sides * 360 / sides)
    return np.stack([sin, np.zeros(sides + 1), cos], axis=1)


def ring(segments: int = RING_SEGMENTS) -> Floats:
    """A unit circle about Z, with the first point repeated at the end."""
    return polygon(segments)[:, [2, 0, 1]]


def knot(p: int, q: int, fineness: int = 1) -> Floats:
    """three.js's torus knot of radius 1, with the first point repeated at the end."""
    segments = 24 * (p + q) * fineness
    turn = np.arange(segments + 1) % segments * 2 * np.pi / segments
    (sin_p, cos_p), (sin_q, cos_q) = sin_cos(p * turn), sin_cos(q * turn)
    reach = (2 + cos_q) / 2
    return np.stack([reach * cos_p, reach * sin_p, sin_q / 2], axis=1)
