"""The move tool: arrows, plane handles, and dragging the selection itself."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from leveleditor.editing.marks import AXIS_COLORS, GUIDE, Fill, Label, Lines, Mark, fan, metres
from leveleditor.editing.openings import opening_around
from leveleditor.editing.picking import Pointer
from leveleditor.editing.proposal import Proposal, Rigid
from leveleditor.editing.tools.base import Drag
from leveleditor.editing.tools.gizmo import EDGE_ON, END_ON, GizmoTool, sight_line, sliding_axes
from leveleditor.editing.tools.handles import Handle
from leveleditor.editing.tools.opening_handles import opening_at, slide
from leveleditor.geometry.arrays import Floats
from leveleditor.geometry.boxes import Volumes
from leveleditor.geometry.outlines import circle, polyline
from leveleditor.geometry.projection import Projection
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.roles import (
    BADGED_ROLES,
)

# A larger selection snaps by the box round it.
_MAX_SNAPPING = 16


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
            if abs(facing[axis]) > EDGE_ON:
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
        hit = self.workspace.target(press)
        if (
            hit is None
            or press.shift
            or self.handle_at(press)
            or (self.workspace.opening and hit.item.role not in BADGED_ROLES)
            or opening_at(self.workspace, press)
        ):
            return super().drag(press)
        # A door that is dragged by itself slides along its wall. The arrows can take it out.
        if self.document.selection <= {hit.item.id} and (opening := opening_around(hit.item, self.document.in_box)):
            return slide(self.workspace, opening, press)
        # A drag from a floor or a wall is a band, since there is seldom any other place to begin one.
        if hit.item.role in BADGED_ROLES and hit.item.id not in self.document.selection:
            self.document.select(self.workspace.with_groups([hit.item]))
        if hit.item.id not in self.document.selection:
            return super().drag(press)
        return self._begin(hit.point, sliding_axes(press.view, hit.point), press)

    def _moving(self) -> Volumes:
        document = self.document
        if len(document.selection) <= _MAX_SNAPPING:
            volumes = volumes_of(document.selected, document.pawn, colliders=False)
            if len(volumes) <= _MAX_SNAPPING * 8:
                return volumes
        return self.selection_box

    def _begin(self, anchor: Floats, axes: Sequence[Floats], press: Pointer) -> Drag:
        label = self.label("Move")

        def propose(shift: Floats, pointer: Pointer) -> Proposal:
            text = ",  ".join(metres(float(shift @ axis)) for axis in axes)
            marks = [Lines(np.array([[anchor, anchor + shift]]), GUIDE, dashed=True), Label(anchor + shift, text)]
            return Proposal(label, move=Rigid(shift), marks=marks)

        return self.sliding(press, anchor, axes, self._moving(), propose)
