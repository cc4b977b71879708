"""The rotate tool: a ring about each axis."""

import math
from functools import partial

import numpy as np

from leveleditor.editing.marks import AXIS_COLORS, GUIDE, Fill, Label, Lines, Mark, degrees, fan
from leveleditor.editing.picking import Pointer
from leveleditor.editing.proposal import Proposal, Rigid
from leveleditor.editing.tools.base import Drag
from leveleditor.editing.tools.gizmo import GIZMO_PIXELS, GizmoTool, sight_line
from leveleditor.editing.tools.handles import Handle
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import Floats, norm
from leveleditor.geometry.outlines import circle, polyline
from leveleditor.geometry.projection import Projection

# A ring seen more nearly edge on than this is turned like a wheel, by dragging along it.
_EDGE_ON = 0.25


def _ring(segments: Floats, color: str) -> list[Mark]:
    return [Lines(segments, "#00000070", 4.5), Lines(segments, color, 2.5)]


class RotateTool(GizmoTool):
    def handles(self, view: Projection) -> list[Handle]:
        pivot, axes, size = self.pivot, self.axes, self.size_in(view)
        sight = sight_line(view, pivot)
        handles = []
        facing = np.abs(axes @ sight)
        # Seen straight on, as in the plan, the other two rings are lines across the one that is wanted.
        for axis in [int(facing.argmax())] if view.is_orthographic and facing.max() > 0.999 else range(3):
            segments = polyline(circle(pivot, axes[axis - 2] * size, axes[axis - 1] * size))
            # The far half of a slanted ring only gets in the way; the ring for yaw, the commonest turn, stays whole.
            if abs(axes[axis][1]) < 0.99 or facing[axis] < _EDGE_ON:
                segments = segments[(segments.mean(axis=1) - pivot) @ sight < 0.15 * size]
            begin = partial(self._begin, axes[axis], segments, AXIS_COLORS[axis])
            handles.append(Handle(segments, AXIS_COLORS[axis], partial(_ring, segments), begin))
        return handles

    def _begin(self, axis: Floats, segments: Floats, color: str, press: Pointer) -> Drag:
        pivot, view, label = self.pivot, press.view, self.label("Rotate")
        grabbed = segments[int(norm(view.project(segments[:, 0]) - [press.x, press.y]).argmin()), 0]
        first = grabbed - pivot
        second = np.cross(axis, first)
        as_wheel = abs(axis @ sight_line(view, pivot)) < _EDGE_ON
        tangent = view.project(grabbed + second * 0.01) - view.project(grabbed)
        tangent /= max(float(norm(tangent)), 1e-12)
        turned = 0.0

        def bearing(pointer: Pointer) -> float | None:
            point = pointer.on_plane(pivot, axis)
            return (
                None if point is None else math.degrees(math.atan2((point - pivot) @ second, (point - pivot) @ first))
            )

        def follow(pointer: Pointer) -> Proposal:
            nonlocal turned
            start, now = bearing(press), bearing(pointer)
            if as_wheel:
                turned = math.degrees(tangent @ [pointer.x - press.x, pointer.y - press.y] / GIZMO_PIXELS)
            elif start is not None and now is not None:
                turned += (now - start - turned + 180) % 360 - 180  # the short way from the last angle
            angle = self.workspace.snap(pointer).turn(turned)
            arc = circle(pivot, first, second, 48, math.fmod(angle, 360))
            marks = [
                Fill(fan(np.vstack([pivot, arc])), color + "55"),
                Lines(polyline(circle(pivot, first, second)), color, 2.5),
                Lines(np.array([[pivot, arc[0]], [pivot, arc[-1]]]), GUIDE),
                Label(arc[-1], degrees(angle)),
            ]
            return Proposal(label, move=Rigid.about(pivot, rotation.about(axis, angle)), local_marks=marks)

        return follow
