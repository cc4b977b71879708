"""Selecting, and the base of the tools that put handles on the selection."""

import numpy as np

from leveleditor.editing import picking
from leveleditor.editing.marks import GUIDE, SELECTION, Fill, Lines, Mark, fan
from leveleditor.editing.openings import Opening
from leveleditor.editing.picking import Pointer
from leveleditor.editing.proposal import NOTHING, Proposal
from leveleditor.editing.tools.base import Drag, Tool
from leveleditor.editing.tools.handles import Handle
from leveleditor.editing.tools.opening_handles import opening_at, opening_handles, opening_marks, slide
from leveleditor.editing.workspace import Workspace
from leveleditor.geometry.floors import floor_top
from leveleditor.geometry.outlines import polyline
from leveleditor.geometry.projection import Projection

# In a level larger than this, a rubber band shows what it takes only once it is released.
_LIVE_BAND_OBJECTS = 20_000


def behind_selection(workspace: Workspace, pointer: Pointer) -> frozenset[str]:
    """The next object under the pointer, behind the selected one; after the last, the first again."""
    ids = [hit.item.id for hit in workspace.hits(pointer)]
    current = max((place for place, each in enumerate(ids) if each in workspace.document.selection), default=-1)
    return frozenset([ids[(current + 1) % len(ids)]] if ids else [])


class SelectTool(Tool):
    selects = True

    def handles(self, view: Projection) -> list[Handle]:
        """Called only while something is selected."""
        return []

    def marks(self, view: Projection) -> list[Mark]:
        outline = opening_marks(opening, SELECTION) if (opening := self.workspace.opening) else []
        return [*outline, *(mark for handle in self._shown_handles(view) for mark in handle.draw(handle.color))]

    def hover(self, pointer: Pointer) -> Proposal:
        if handle := self.handle_at(pointer):
            return Proposal(local_marks=handle.draw(GUIDE))
        if opening := self._opening_at(pointer):
            return Proposal(marks=opening_marks(opening, GUIDE))
        return Proposal(hovered=self._under(pointer))

    def click(self, pointer: Pointer) -> Proposal:
        if pointer.alt:
            return Proposal(selection=behind_selection(self.workspace, pointer))
        if opening := self._opening_at(pointer):
            if doors := self.workspace.visibility.touchable(opening.doors(self.document.in_box)):
                return Proposal(selection=self.workspace.with_groups(doors[:1]))
            return Proposal(opening=(opening.owner.id, opening.place))
        return Proposal(selection=self._combined(self._under(pointer), pointer))

    def double_click(self, pointer: Pointer) -> Proposal | None:
        """Reaches one level into a group. On a floor, it selects the room."""
        hit = self.workspace.target(pointer)
        if hit is None or pointer.shift or pointer.ctrl or pointer.alt or self.workspace.opening:
            return None
        if inner := self.workspace.one_deeper(hit.item):
            return Proposal(selection=inner)
        room = floor_top(hit.item) and self.workspace.room_at(hit)
        return Proposal(selection=frozenset(room.ids())) if room else None

    def drag(self, press: Pointer) -> Drag | None:
        if handle := self.handle_at(press):
            return handle.begin(press) or (lambda _: NOTHING)
        if (opening := self._opening_at(press)) and (opening.is_upright or opening == self.workspace.opening):
            return slide(self.workspace, opening, press)
        return lambda pointer: self._rubber_band(press, pointer)

    def handle_at(self, pointer: Pointer) -> Handle | None:
        handles = self._shown_handles(pointer.view)
        gaps = [pointer.pixels_to(handle.segments) - handle.reach for handle in handles]
        return handles[int(np.argmin(gaps))] if min(gaps, default=np.inf) <= 0 else None

    def _shown_handles(self, view: Projection) -> list[Handle]:
        if opening := self.workspace.opening:
            handles = opening_handles(self.workspace, opening, view)
        else:
            handles = self.handles(view) if self.document.selection else []
        return [handle for handle in handles if len(handle.segments) and view.in_front(handle.segments).any()]

    def _opening_at(self, pointer: Pointer) -> Opening | None:
        """With Shift or Ctrl, objects are being gathered, which openings cannot be."""
        return None if pointer.shift or pointer.ctrl else opening_at(self.workspace, pointer)

    def _under(self, pointer: Pointer) -> frozenset[str]:
        hit = self.workspace.target(pointer)
        return self.workspace.with_groups([hit.item] if hit else [])

    def _combined(self, ids: frozenset[str], pointer: Pointer) -> frozenset[str]:
        selection = self.document.selection
        if pointer.ctrl:
            return selection - ids if ids <= selection else selection | ids
        return selection | ids if pointer.shift else ids

    def _rubber_band(self, press: Pointer, pointer: Pointer) -> Proposal:
        view = pointer.view
        corners = ((press.x, press.y), (pointer.x, press.y), (pointer.x, pointer.y), (press.x, pointer.y))
        rays = [view.ray(x, y) for x, y in (*corners, corners[0])]
        ring = np.array([ray.at((2 * view.near + 1) / float(ray.direction @ view.forward)) for ray in rays])
        marks = [Fill(fan(ring[:4]), GUIDE + "20"), Lines(polyline(ring), GUIDE, 1, dashed=pointer.x < press.x)]

        def taken() -> frozenset[str]:
            inside = self.workspace.visibility.touchable(picking.in_band(self.document, press, pointer))
            return self.workspace.with_groups(inside)

        if len(self.document.objects) > _LIVE_BAND_OBJECTS:
            return Proposal(local_marks=marks, finish=lambda: self.document.select(self._combined(taken(), pointer)))
        ids = taken()
        return Proposal(selection=self._combined(ids, pointer), hovered=ids, local_marks=marks)
