"""The path tool: the points that a moving thing, or a whole group, passes through."""

from functools import partial

import numpy as np
from msgspec.structs import replace

from leveleditor.editing.edit import Edit
from leveleditor.editing.marks import GUIDE, TRIGGER, Label, Mark, dot_mark, metres
from leveleditor.editing.picking import Pointer
from leveleditor.editing.proposal import NOTHING, Proposal
from leveleditor.editing.tools.base import Drag
from leveleditor.editing.tools.gizmo import sliding_axes
from leveleditor.editing.tools.handles import KNOB_REACH, Handle, travel_of
from leveleditor.editing.tools.opening_handles import thing_at
from leveleditor.editing.tools.select import SelectTool
from leveleditor.geometry.arrays import UP, Floats, as_vec3, norm, stacked, vector
from leveleditor.geometry.projection import Projection
from leveleditor.model.shapes import LevelObject, Marker, Motion
from leveleditor.model.values import ZERO, Vec3

_MAX_MOVED = 1000


def _is_picked(item: LevelObject) -> bool:
    """While a path is drawn, a click on the building adds a point."""
    return not item.is_fixed_solid and not isinstance(item, Marker)


class PathTool(SelectTool):
    animates = True

    @property
    def _mover(self) -> LevelObject | None:
        selected = self.document.selected
        is_one = len(selected) == 1 or (len(selected) < _MAX_MOVED and len(self.workspace.units.holders) == 1)
        return selected[0] if is_one and not any(isinstance(item, Marker) for item in selected) else None

    def _with_path(self, mover: LevelObject, path: list[Vec3]) -> Edit:
        """All the members of a group get the same motion."""
        motion, selected = replace(mover.motion or Motion(path=()), path=path), self.document.selected
        if motion.mode == "restart" and any(item.blocks for item in selected):
            motion = replace(motion, mode="loop")
        return Edit([replace(item, motion=motion if path else None) for item in selected])

    @property
    def _path(self) -> list[Vec3]:
        return list(self._mover.motion.path) if self._mover and self._mover.motion else []

    def handles(self, view: Projection) -> list[Handle]:
        if self._mover is None:
            return []

        def draw(point: Floats, color: str) -> list[Mark]:
            return dot_mark(view, point, color, 5.5)

        return [
            Handle(np.array([[point, point]]), TRIGGER, partial(draw, point), partial(self._begin, place), KNOB_REACH)
            for place, point in enumerate(stacked(self._path, 3) + self._mover.position)
        ]

    def hover(self, pointer: Pointer) -> Proposal:
        if self.handle_at(pointer) or self._picks(pointer):
            return super().hover(pointer)
        return self._extended(pointer)

    def click(self, pointer: Pointer) -> Proposal:
        if self.handle_at(pointer):
            return NOTHING
        if not self._picks(pointer):
            return self._extended(pointer)
        hit = thing_at(self.workspace, pointer, self.workspace.target(pointer))
        return Proposal(selection=self.workspace.with_groups([hit.item] if hit else []))

    def double_click(self, pointer: Pointer) -> Proposal | None:
        handle, mover = self.handle_at(pointer), self._mover
        if handle is None or mover is None:
            return None
        path = self._path
        del path[int(norm(stacked(path, 3) + mover.position - handle.segments[0, 0]).argmin())]
        return Proposal("Remove path point", self._with_path(mover, path))

    def drag(self, press: Pointer) -> Drag | None:
        return super().drag(press) if self.handle_at(press) else None

    def _picks(self, pointer: Pointer) -> bool:
        """Whether a click here chooses the thing to move, rather than adding a point."""
        hit = thing_at(self.workspace, pointer, self.workspace.target(pointer))
        return self._mover is None or (hit is not None and _is_picked(hit.item))

    def _extended(self, pointer: Pointer) -> Proposal:
        mover = self._mover
        assert mover is not None
        last = vector([ZERO, *self._path][-1])
        point = pointer.on_level(mover.position[1] + last[1])
        if point is None:
            return NOTHING
        snap = self.workspace.snap(pointer)
        offset = last + [snap.length(value) for value in point - mover.position - last]
        marks = [*dot_mark(pointer.view, offset + mover.position, GUIDE), self._note(mover, offset, last)]
        edit = self._with_path(mover, [*self._path, as_vec3(offset)]) if norm(offset - last) else Edit()
        return Proposal("Add path point", edit, local_marks=marks)

    def _begin(self, place: int, press: Pointer) -> Drag:
        mover, path = self._mover, self._path
        assert mover is not None
        start = vector(path[place])
        anchor = start + mover.position

        def follow(pointer: Pointer) -> Proposal:
            travel = travel_of(press, pointer, anchor, [UP] if pointer.shift else sliding_axes(press.view, anchor))
            if travel is None:
                return NOTHING
            offset = start + [self.workspace.snap(pointer).length(value) for value in travel]
            edit = self._with_path(mover, [*path[:place], as_vec3(offset), *path[place + 1 :]])
            return Proposal("Move path point", edit, marks=[self._note(mover, offset, vector([ZERO, *path][place]))])

        return follow

    @staticmethod
    def _note(mover: LevelObject, offset: Floats, previous: Floats) -> Label:
        return Label(offset + mover.position, metres(float(norm(offset - previous))))
