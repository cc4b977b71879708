"""The ruler, and the ghost: a stand-in for the pawn, to judge gaps, steps and jumps by."""

import math
from dataclasses import replace

import numpy as np

from leveleditor.editing.marks import BAD, GOOD, GUIDE, VOLUME, Label, Lines, Mark, degrees, metres
from leveleditor.editing.picking import Pointer
from leveleditor.editing.proposal import NOTHING, Proposal
from leveleditor.editing.snapping import Snapper, point_volume
from leveleditor.editing.tools.base import Drag, Tool, cursor_marks
from leveleditor.geometry.arrays import AXES, UP, Floats, norm, unit
from leveleditor.geometry.boxes import capsule
from leveleditor.geometry.outlines import circle, outlines, polyline
from leveleditor.geometry.proximity import overlapping_owners
from leveleditor.geometry.volumes import volumes_of

_RULER_COLOR = "#ffd84a"
# In metres. A measure with less rise or less run gets no slope.
_FLAT = 1e-3


class MeasuringTool(Tool):
    """What it shows when the button comes up stays in the views until the next measure, or Esc."""

    def pinning(self, marks: list[Mark]) -> Proposal:
        return Proposal(marks=marks, finish=lambda: self.workspace.pinned.update({type(self).__name__: marks}))


class Ruler(MeasuringTool):
    def hover(self, pointer: Pointer) -> Proposal:
        point = self._point(pointer)
        return NOTHING if point is None else Proposal(local_marks=cursor_marks(pointer, point))

    def drag(self, press: Pointer) -> Drag | None:
        start = self._point(press)
        return None if start is None else lambda pointer: self._measured(start, self._point(pointer))

    def _point(self, pointer: Pointer) -> Floats | None:
        workspace = self.workspace
        hit = workspace.surface(pointer)
        if hit is None or (pointer.view.is_orthographic and pointer.view.forward[1] < -0.99):
            return workspace.on_grid(pointer)
        # The point slides over the face that it is on, along the two world axes nearest to it.
        level = int(np.abs(hit.normal).argmax())
        if abs(hit.normal[level]) < 1 - 1e-9:
            return hit.point
        base, axes = AXES[level] * hit.point[level], [AXES[level - 2], AXES[level - 1]]
        snapper = Snapper(self.document, workspace.visibility.hidden, point_volume(base), axes)
        snap = workspace.snap(pointer)
        return base + snapper.snapped(hit.point, snap.on_walls, pointer)[0]

    def _measured(self, start: Floats, end: Floats | None) -> Proposal:
        if end is None:
            return NOTHING
        corner = np.array([end[0], start[1], end[2]])
        across, rise = float(norm(corner - start)), float(end[1] - start[1])
        text = metres(float(norm(end - start)))
        marks: list[Mark] = [Lines(np.array([[start, end]]), _RULER_COLOR, 2.5)]
        if min(across, abs(rise)) > _FLAT:
            text += f"  ({metres(across)} across, {metres(rise)} up, {degrees(math.degrees(math.atan2(rise, across)))})"
            marks.append(Lines(polyline(np.array([start, corner, end])), _RULER_COLOR, 1, dashed=True))
        return self.pinning([*marks, Label((start + end) / 2, text)])


class Ghost(MeasuringTool):
    """Rings show the highest step and the highest jump; arcs, how far a walking and a running jump carry."""

    def hover(self, pointer: Pointer) -> Proposal:
        feet = self.workspace.footing(pointer)
        return NOTHING if feet is None else self._standing(feet, pointer.view.axes[:, 0])

    def drag(self, press: Pointer) -> Drag | None:
        feet = self.workspace.footing(press)
        if feet is None:
            return None

        def follow(pointer: Pointer) -> Proposal:
            point = pointer.on_level(feet[1])
            return self._standing(feet, press.view.axes[:, 0] if point is None else point - feet)

        return follow

    def _fits(self, feet: Floats) -> bool:
        """Whether the body is free above what it could step over."""
        pawn = self.document.pawn
        lift = min(pawn.step_height, pawn.height - 2 * pawn.radius)
        body = capsule(pawn, feet[None])
        body = replace(body, centre=body.centre + UP * lift / 2, half=body.half - UP * lift / 2)
        low, high = body.bounds()
        blocking = [item for item in self.document.in_box(low[0], high[0]) if item.blocks]
        return not len(overlapping_owners(body, volumes_of(blocking, pawn))[0])

    def _standing(self, feet: Floats, heading: Floats) -> Proposal:
        pawn, fits = self.document.pawn, self._fits(feet)
        marks: list[Mark] = [Lines(outlines(capsule(pawn, feet[None]))[0], GOOD if fits else BAD, 2)]
        for height in (pawn.step_height, pawn.jump_height):
            ring = circle(feet + UP * height, AXES[0] * pawn.radius * 1.6, AXES[2] * pawn.radius * 1.6, 32)
            marks.append(Lines(polyline(ring), GUIDE, 1.2, dashed=True))
        launch = math.sqrt(2 * pawn.gravity * pawn.jump_height)
        time = np.linspace(0, 2 * launch / pawn.gravity, 33)
        for speed, gait in {pawn.run_speed: "run", pawn.walk_speed: "walk"}.items():
            arc = (
                feet
                + np.outer(time * speed, unit(heading * [1, 0, 1]))
                + np.outer((launch - pawn.gravity * time / 2) * time, UP)
            )
            marks += [
                Lines(polyline(arc), VOLUME, 1.5, dashed=True),
                Label(arc[-1], f"{gait} {metres(round(speed * time[-1], 2))}"),
            ]
        text = f"step {metres(pawn.step_height)}, jump {metres(pawn.jump_height)}" if fits else "no room here"
        return self.pinning([*marks, Label(feet + UP * pawn.height, text)])
