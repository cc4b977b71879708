"""Selecting, and the base of the tools that put handles on the selection."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from leveleditor.editing import picking
from leveleditor.editing.marks import GUIDE, Fill, Lines, Mark, fan
from leveleditor.editing.picking import Pointer
from leveleditor.editing.proposal import NOTHING, Proposal
from leveleditor.editing.tools.base import Drag, Tool
from leveleditor.editing.workspace import Workspace
from leveleditor.geometry.arrays import Floats
from leveleditor.geometry.outlines import polyline
from leveleditor.geometry.projection import Projection

# A handle can be grabbed from this far away.
_GRAB_PIXELS = 9
# In a level larger than this, a rubber band shows what it takes only once it is released.
_LIVE_BAND_OBJECTS = 20_000


@dataclass(frozen=True)
class Handle:
    """Something to grab by its (n, 2, 3) `segments`. `draw` gives its marks in a colour."""

    segments: Floats
    color: str
    draw: Callable[[str], list[Mark]]
    begin: Callable[[Pointer], Drag | None]
    # Pixels by which it reaches further than a thin line does.
    bulk: float = 0.0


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
        return [mark for handle in self._shown_handles(view) for mark in handle.draw(handle.color)]

    def hover(self, pointer: Pointer) -> Proposal:
        if handle := self.handle_at(pointer):
            return Proposal(local_marks=handle.draw(GUIDE))
        return Proposal(hovered=self._under(pointer))

    def click(self, pointer: Pointer) -> Proposal:
        if pointer.alt:
            return Proposal(selection=behind_selection(self.workspace, pointer))
        return Proposal(selection=self._combined(self._under(pointer), pointer))

    def double_click(self, pointer: Pointer) -> Proposal | None:
        """Reaches into a group, for one of its objects."""
        hit = self.workspace.target(pointer)
        if hit is None or not hit.item.group or pointer.shift or pointer.ctrl or pointer.alt:
            return None
        return Proposal(selection=frozenset([hit.item.id]))

    def drag(self, press: Pointer) -> Drag | None:
        if handle := self.handle_at(press):
            return handle.begin(press) or (lambda _: NOTHING)
        return lambda pointer: self._rubber_band(press, pointer)

    def handle_at(self, pointer: Pointer) -> Handle | None:
        handles = self._shown_handles(pointer.view)
        gaps = [pointer.pixels_to(handle.segments) - handle.bulk for handle in handles]
        return handles[int(np.argmin(gaps))] if min(gaps, default=np.inf) <= _GRAB_PIXELS else None

    def _shown_handles(self, view: Projection) -> list[Handle]:
        handles = self.handles(view) if self.document.selection else []
        return [handle for handle in handles if len(handle.segments) and view.in_front(handle.segments).any()]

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
