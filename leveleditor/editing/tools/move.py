"""The move tool: arrows, plane handles, and dragging the selection itself."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from leveleditor.editing.marks import AXIS_COLORS, GUIDE, Fill, Label, Lines, Mark, fan, metres
from leveleditor.editing.pointer import Pointer
from leveleditor.editing.proposal import NOTHING, Proposal, Rigid
from leveleditor.editing.snapping import Snapper
from leveleditor.editing.tools.base import Drag
from leveleditor.editing.tools.gizmo import END_ON, GizmoTool, sight_line, snap_marks
from leveleditor.editing.tools.select import Handle
from leveleditor.geometry.arrays import AXES, Floats
from leveleditor.geometry.outlines import circle, polyline
from leveleditor.geometry.projection import Projection
from leveleditor.geometry.volumes import Volumes, volumes_of

# A plane seen more nearly edge on than this cannot be dragged in with any control.
_EDGE_ON = 0.15
# A larger selection snaps by the box round it.
_MOST_SNAPPING = 16


def travel_of(press: Pointer, pointer: Pointer, anchor: Floats, axes: Sequence[Floats]) -> Floats | None:
    """How far the pointer has gone since the press, along one axis or in the plane of two."""
    if len(axes) == 1:
        start, end = press.along(anchor, axes[0]), pointer.along(anchor, axes[0])
        return None if start is None or end is None else axes[0] * (end - start)
    normal = np.cross(axes[0], axes[1])
    first, second = press.on_plane(anchor, normal), pointer.on_plane(anchor, normal)
    return None if first is None or second is None else second - first


def sliding_axes(view: Projection, point: Floats) -> list[Floats]:
    """Along the floor; in a view that sees the floor edge on, in the plane that faces it."""
    sight = np.abs(sight_line(view, point))
    normal = 1 if sight[1] > _EDGE_ON / 2 else int(sight.argmax())
    return [AXES[axis] for axis in range(3) if axis != normal]


def _arrow(start: Floats, tip: Floats, first: Floats, second: Floats, color: str) -> list[Mark]:
    neck = start + (tip - start) * 0.78
    rim = circle(neck, first * 0.07, second * 0.07, 12)
    shaft = np.array([[start, neck]])
    return [Lines(shaft, "#00000070", 4.5), Lines(shaft, color, 2.5), Fill(fan(np.vstack([tip, rim])), color)]


def _tile(ring: Floats, color: str) -> list[Mark]:
    return [Fill(fan(ring[:4]), color + "70"), Lines(polyline(ring), color)]


class MoveTool(GizmoTool):
    def handles(self, view: Projection) -> list[Handle]:
        pivot, axes, size = self.pivot, self.axes, self.size_in(view)
        facing = axes @ sight_line(view, pivot)
        handles = []
        for axis in range(3):
            along, first, second = axes[axis], axes[axis - 2], axes[axis - 1]
            if abs(facing[axis]) > _EDGE_ON:
                # Tiles sit in the quadrant nearest the eye, clear of the arrows behind them.
                sides = np.array([first, second]) * np.where(facing[[axis - 2, axis - 1]] > 1e-6, -size, size)[:, None]
                ring = pivot + np.array([[0.25, 0.25], [0.48, 0.25], [0.48, 0.48], [0.25, 0.48], [0.25, 0.25]]) @ sides
                begin = partial(self._begin, pivot, [first, second])
                handles.append(Handle(ring[[[0, 2], [1, 3]]], AXIS_COLORS[axis], partial(_tile, ring), begin))
            if abs(facing[axis]) < END_ON:
                start, tip = pivot + along * size * 0.12, pivot + along * size
                draw = partial(_arrow, start, tip, first * size, second * size)
                begin = partial(self._begin, pivot, [along])
                handles.append(Handle(np.array([[start, tip]]), AXIS_COLORS[axis], draw, begin))
        return handles

    def drag(self, press: Pointer) -> Drag | None:
        hit = next(self.workspace.hits(press), None)
        if hit and hit.item.id in self.document.selection and not press.shift and not self.handle_at(press):
            return self._begin(hit.point, sliding_axes(press.view, hit.point), press)
        return super().drag(press)

    def _moving(self) -> Volumes:
        document = self.document
        if len(document.selection) <= _MOST_SNAPPING:
            volumes = volumes_of(document.selected, document.pawn, colliders=False)
            if len(volumes) <= _MOST_SNAPPING * 8:
                return volumes
        return self.selection_box

    def _begin(self, anchor: Floats, axes: Sequence[Floats], press: Pointer) -> Drag:
        snapper = Snapper(self.document, self.others_ignored, self._moving(), axes)
        label, latest = self.label("Move"), NOTHING

        def follow(pointer: Pointer) -> Proposal:
            nonlocal latest
            travel = travel_of(press, pointer, anchor, axes)
            if travel is not None:
                shift, met = snapper.snapped(travel, self.workspace.snap(pointer), pointer)
                text = ",  ".join(metres(float(shift @ axis)) for axis in axes)
                marks = [Lines(np.array([[anchor, anchor + shift]]), GUIDE, dashed=True), Label(anchor + shift, text)]
                latest = Proposal(label, move=Rigid(shift), marks=marks, local_marks=snap_marks(pointer.view, met))
            return latest

        return follow
