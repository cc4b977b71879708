"""The resize tool: drag one side of the selection, or of a collider, while the opposite side stays."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from msgspec.structs import replace

from leveleditor.editing.edit import Edit
from leveleditor.editing.marks import AXIS_COLORS, GUIDE, VOLUME, Label, Lines, Mark, dot_mark, metres
from leveleditor.editing.openings import openings_of
from leveleditor.editing.operations.transform import stretched
from leveleditor.editing.picking import Pointer
from leveleditor.editing.proposal import Proposal
from leveleditor.editing.snapping import Snap
from leveleditor.editing.tools.base import Drag
from leveleditor.editing.tools.gizmo import END_ON, GizmoTool, sight_line
from leveleditor.editing.tools.handles import KNOB_REACH, Handle
from leveleditor.geometry.arrays import AXES, Floats
from leveleditor.geometry.boxes import Volumes, boxes
from leveleditor.geometry.outlines import outlines
from leveleditor.geometry.projection import Projection
from leveleditor.geometry.volumes import frames, local_volumes, volumes_of
from leveleditor.model.shapes import LevelObject, Marker, Sprite

# In metres. Anything smaller could not be grabbed again.
_MIN_SIZE = 0.01
# A larger selection shows only its new box until the button is released.
_MAX_PREVIEWED = 1000
# Handles stand this far from a small thing's middle, and a collider's from its faces, which are often the shape's too.
_STALK_PIXELS = 24


@dataclass(frozen=True)
class _Side:
    """One face of the box round the selection, or of a collider."""

    box: Volumes
    axis: int
    sign: int
    is_collider: bool

    @property
    def outward(self) -> Floats:
        return self.box.axes[0, :, self.axis] * self.sign

    @property
    def length(self) -> float:
        return 2 * float(self.box.half[0, self.axis])

    @property
    def middle(self) -> Floats:
        return self.box.centre[0] + self.outward * self.length / 2

    def grown(self, growth: float, snap: Snap) -> float:
        """The new length. Dragged past the far side, it stops at the last step of the grid before that."""
        if self.length + growth >= _MIN_SIZE:
            return self.length + growth
        return max(min(self.length % snap.grid or snap.grid, self.length) if snap.to_grid else 0.0, _MIN_SIZE)


class ResizeTool(GizmoTool):
    def marks(self, view: Projection) -> list[Mark]:
        shown = self._boxes() if self.document.selection else []
        cages = [Lines(outlines(box)[0], VOLUME if own else GUIDE + "70", 1.2, dashed=True) for box, own in shown]
        return [*cages, *super().marks(view)]

    def handles(self, view: Projection) -> list[Handle]:
        handles = []
        for box, is_collider in self._boxes():
            for axis in range(3):
                for sign in (1, -1):
                    side = _Side(box, axis, sign, is_collider)
                    has_length = is_collider or side.length > 1e-6
                    if has_length and abs(side.outward @ sight_line(view, side.middle)) < END_ON:
                        handles.append(self._handle(view, side))
        return handles

    def _boxes(self) -> list[tuple[Volumes, bool]]:
        """The box round the selection and, for one object with a collider, that collider."""
        document = self.document
        if len(document.selection) > 1:
            return [(self.selection_box, False)]
        item = document.selected[0]
        item = replace(item, holes=())
        found = [(volumes_of([item], document.pawn), True)] if item.collider else []
        if isinstance(item, Sprite):
            found.insert(0, (boxes(np.array([[*item.size, item.size[0]]]) / 2, centre=self.pivot), False))
        elif not isinstance(item, Marker):
            low, high = local_volumes([item], document.pawn, colliders=False).owner_bounds()
            (position,), (axes,) = frames([item])
            found.insert(0, (boxes((high - low) / 2, centre=(high + low) / 2).moved(position, axes), False))
        return found

    def _handle(self, view: Projection, side: _Side) -> Handle:
        pixel = float(view.pixel_size(side.middle))
        stalk = max(_STALK_PIXELS * pixel - side.length / 2, 0) + side.is_collider * _STALK_PIXELS * pixel
        knob = side.middle + side.outward * stalk

        def draw(color: str) -> list[Mark]:
            return [Lines(np.array([[side.middle, knob]]), color), *dot_mark(view, knob, color, 5.5)]

        color = VOLUME if side.is_collider else AXIS_COLORS[side.axis]
        return Handle(np.array([[knob, knob]]), color, draw, partial(self._begin, side), KNOB_REACH)

    def _begin(self, side: _Side, press: Pointer) -> Drag:
        face = boxes(side.box.half * (1 - AXES[side.axis]), 0.0, side.middle, side.box.axes)
        return self.sliding(press, side.middle, [side.outward], face, partial(self._proposal, side))

    def _proposal(self, side: _Side, shift: Floats, pointer: Pointer) -> Proposal:
        both_ways = pointer.shift
        length = side.grown(float(shift @ side.outward) * (2 if both_ways else 1), self.workspace.snap(pointer))
        anchor = side.box.centre[0] - (0 if both_ways else side.outward * side.length / 2)
        far = anchor - (side.outward * length / 2 if both_ways else 0)
        near = far + side.outward * length
        marks = [Lines(np.array([[far, near]]), GUIDE, dashed=True), Label(near, metres(length))]
        if side.is_collider:
            label, resized = "Resize collider", partial(self._collider_resized, side, length, both_ways)
        else:
            label, resized = self.label("Resize"), partial(self._stretched, side, anchor, length)
        if len(self.document.selection) > _MAX_PREVIEWED:
            half = np.where(AXES[side.axis] > 0, length / 2, side.box.half)
            marks.append(Lines(outlines(boxes(half, centre=(far + near) / 2))[0], GUIDE, 2))
            return Proposal(marks=marks, finish=lambda: self.document.apply(Edit(resized()), label))
        objects = resized()
        if objects[0].collider and len(objects) == 1:
            marks.append(Lines(outlines(volumes_of(objects, self.document.pawn))[0], VOLUME, dashed=True))
        return Proposal(label, Edit(objects), marks=marks)

    def _stretched(self, side: _Side, anchor: Floats, length: float) -> list[LevelObject]:
        selected = self.document.selected
        if len(selected) == 1 and isinstance(selected[0], Sprite):  # it faces the camera, however it is turned
            result = stretched([replace(selected[0], rotation=(0, 0, 0))], anchor, side.outward, length / side.length)
            return [replace(result[0], rotation=selected[0].rotation)]
        # A door keeps its size, as its opening does, and follows that by itself.
        walls = (opening for item in selected for opening in openings_of(item))
        doors = {door.id for opening in walls for door in opening.doors(self.document.in_box)}
        return stretched(
            [item for item in selected if item.id not in doors], anchor, side.outward, length / side.length
        )

    def _collider_resized(self, side: _Side, length: float, both_ways: bool) -> list[LevelObject]:
        item = self.document.selected[0]
        assert item.collider is not None
        growth = length - side.length
        shift = side.outward * (0 if both_ways else growth / 2) @ frames([item])[1][0]
        size, offset = item.collider.size + AXES[side.axis] * growth, item.collider.offset + shift
        return [replace(item, collider=replace(item.collider, size=size, offset=offset))]
