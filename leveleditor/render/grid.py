"""The grid at the working height, and the world's axes on it."""

import math

import numpy as np

from leveleditor.editing.marks import AXIS_COLORS
from leveleditor.geometry.arrays import AXES, Floats
from leveleditor.geometry.projection import Projection
from leveleditor.render.frame import Grid
from leveleditor.render.gl import Records
from leveleditor.render.overlays import vertices

# The grid's lines are at least this far apart on the screen.
_MIN_PIXELS = 12
# One line in this many is stronger.
MAJOR_EVERY = 4
# From the point that is looked at, which bounds the cost of a frame.
_LINES_EACH_WAY = 72


def shown_step(step: float, pixel_size: float) -> float:
    """The grid's step, doubled until its lines are far enough apart to be told apart."""
    return step * 2 ** max(math.ceil(math.log2(_MIN_PIXELS * pixel_size / step)), 0)


def grid_lines(grid: Grid, view: Projection) -> tuple[list[Records], Floats, float]:
    """The lines as offsets from the eye, their centre likewise, and the distance from it at which they fade out."""
    # A front or side view sees the floor edge on, and gets an upright grid.
    normal = int(np.abs(view.forward).argmax()) if view.sees_floor_edge_on else 1
    centre = grid.focus.copy()
    if normal == 1:
        centre[1] = grid.height
    else:  # behind everything
        centre[normal] = (view.eye + view.forward * view.far * 0.99)[normal]
    distance = float(np.linalg.norm(centre - view.eye))
    pixel = float(view.pixel_size(view.eye + view.forward * distance))
    step = shown_step(grid.step, pixel)
    count = _LINES_EACH_WAY if view.is_orthographic else min(_LINES_EACH_WAY, math.ceil(2.5 * distance / step) + 8)
    radius = count * step
    fade = radius * (3 if view.is_orthographic else 1)
    # Lifted by a pixel, so that a floor at its height does not cut into its lines.
    lift = AXES[normal] * pixel * np.sign(view.eye - centre)[normal]
    parts = []
    for across in {0, 1, 2} - {normal}:
        along = 3 - normal - across
        numbers = np.arange(-count, count + 1) + round(centre[across] / step)
        middles = centre * (1 - AXES[across]) + np.outer(numbers * step, AXES[across]) + lift - view.eye
        # Each ends where it has faded out.
        half = np.sqrt(np.maximum(fade**2 - (numbers * step - centre[across]) ** 2, 0)).clip(max=radius)
        lines = middles[:, None] + half[:, None, None] * np.outer([-1, 1], AXES[along])
        major = numbers % MAJOR_EVERY == 0
        parts += [
            vertices(lines[~major], "#ffffff1c", 1),
            vertices(lines[major & (numbers != 0)], "#ffffff3c", 1),
            vertices(lines[numbers == 0], AXIS_COLORS[along] + "d0", 1.5),
        ]
    if normal == 1:
        upright = np.outer([grid.height, grid.height + MAJOR_EVERY * step], AXES[1]) - view.eye
        parts.append(vertices(upright[None], AXIS_COLORS[1] + "d0", 1.5))
    return parts, centre - view.eye, fade
