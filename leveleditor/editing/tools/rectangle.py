"""The rectangle tool."""

import numpy as np

from leveleditor.editing.edit import Edit
from leveleditor.editing.marks import GUIDE, Label, Lines, dot_mark, metres
from leveleditor.editing.operations.cutting import MIN_PIECE
from leveleditor.editing.picking import Pointer
from leveleditor.editing.proposal import NOTHING, Proposal
from leveleditor.editing.tools.base import Drag, Tool
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import AXES, UP, Floats, as_vec3, norm, unit
from leveleditor.geometry.outlines import polyline
from leveleditor.model.shapes import Rectangle

# In metres. A rectangle stands this far off the surface that it is drawn on, so that the two do not flicker in a game.
_LIFT = 0.003


def _axes_facing(normal: Floats) -> Floats:
    """Rows: right, up and out, for a rectangle with this normal and a level top edge."""
    right = AXES[0] if abs(normal[1]) > 1 - 1e-9 else unit(np.cross(UP, normal))
    return np.array([right, np.cross(normal, right), normal])


class RectangleTool(Tool):
    """Draws on the surface under the pointer, or on the working plane. Upright, it stands on the point pressed."""

    uses_color = True

    def hover(self, pointer: Pointer) -> Proposal:
        start = self._start(pointer)
        return NOTHING if start is None else Proposal(local_marks=dot_mark(pointer.view, start[0], GUIDE, 3.5))

    def click(self, pointer: Pointer) -> Proposal:
        if (start := self._start(pointer)) is None:
            return NOTHING
        return self._rectangle(*start, np.ones(2) * self.workspace.options.snap.grid)

    def drag(self, press: Pointer) -> Drag | None:
        if (start := self._start(press)) is None:
            return None
        corner, axes = start

        def follow(pointer: Pointer) -> Proposal:
            if abs(axes[2] @ press.ray.direction) < 0.05:  # It is seen from above, so only its foot can be drawn.
                end = self.workspace.on_grid(pointer, float(corner[1]))
                if end is None or norm(end - corner) < MIN_PIECE:
                    return NOTHING
                size = np.array([norm(end - corner), self.workspace.block_height])
                return self._rectangle(corner, _axes_facing(unit(np.cross(end - corner, UP))), size)
            point = pointer.on_plane(corner, axes[2])
            return (
                NOTHING
                if point is None
                else self._rectangle(corner, axes, self._snapped(point - corner, axes, pointer))
            )

        return follow

    def _start(self, pointer: Pointer) -> tuple[Floats, Floats] | None:
        """The first corner, and the rectangle's axes."""
        hit = self.workspace.surface(pointer)
        is_upright = self.workspace.options.upright != pointer.shift
        if hit is None or hit.distance == 0:  # At no distance, it is the plan's cut through a wall.
            point, normal, lift = pointer.on_level(self.workspace.storeys.height), UP, 0.0
        else:
            point, normal, lift = hit.point, hit.normal, _LIFT
        if point is None:
            return None
        axes = _axes_facing(normal)
        corner = self._snapped(point, axes, pointer) @ axes[:2] + normal * (point @ normal)
        if not is_upright:
            return corner + normal * lift, axes
        back = pointer.view.axes[:, 2] * (1 - UP) + AXES[2] * 1e-6
        nearest = int(np.abs(back).argmax())
        return corner, _axes_facing(AXES[nearest] * np.sign(back[nearest]))

    def _snapped(self, offset: Floats, axes: Floats, pointer: Pointer) -> Floats:
        snap = self.workspace.snap(pointer)
        snap = snap if axes[2, 1] > 0.99 else snap.on_walls
        return np.array([snap.length(float(value)) for value in axes[:2] @ offset])

    def _rectangle(self, corner: Floats, axes: Floats, size: Floats) -> Proposal:
        ring = corner + np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]]) * size @ axes[:2]
        marks = [Lines(polyline(ring), GUIDE, 2), Label(ring[2], " × ".join(map(metres, np.abs(size))))]
        if np.abs(size).min() < MIN_PIECE:
            advice = "A rectangle needs a width and a height: drag from one corner to the opposite one."
            return Proposal(marks=marks, finish=lambda: self.workspace.said.emit(advice))
        centre, turn = as_vec3((ring[0] + ring[2]) / 2), as_vec3(rotation.angles(axes.T))
        item = self.workspace.finished(Rectangle(position=centre, rotation=turn, size=tuple(np.abs(size))))
        return Proposal("Draw rectangle", Edit([item]), select_result=True, marks=marks)
