"""Routes the pointer to the active tool, and holds what that tool proposes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from leveleditor.editing.annotations import Annotations
from leveleditor.editing.marks import Label, Mark
from leveleditor.editing.operations.transform import moved
from leveleditor.editing.overlays import Pins
from leveleditor.editing.picking import Pointer
from leveleditor.editing.proposal import NOTHING, Proposal
from leveleditor.editing.signal import Signal
from leveleditor.editing.tools.base import Drag, Tool
from leveleditor.editing.tools.catalogue import DEFAULT_TOOL, TOOLS
from leveleditor.editing.tools.opening_handles import opening_at
from leveleditor.editing.workspace import Workspace
from leveleditor.geometry.floors import floor_top
from leveleditor.geometry.projection import Projection
from leveleditor.model.errors import LevelError
from leveleditor.model.shapes import LevelObject

# A press that moves less than this, in pixels, is a click.
CLICK_SLOP = 4


class Interaction:
    """A drag changes nothing until it ends, so anything may interrupt it."""

    def __init__(self, workspace: Workspace) -> None:
        self.changed: Signal[[]] = Signal()
        self.tool_changed: Signal[[]] = Signal()
        self.workspace = workspace
        # The views show `proposal`, which is the tool's own with all that would follow from it.
        self.proposal = self._proposed = self._preview = NOTHING
        # Where the pointer last was over a view.
        self.pointer: Pointer | None = None
        self.tool_name = DEFAULT_TOOL
        self.tool: Tool = TOOLS[DEFAULT_TOOL].make(workspace)
        self._press: Pointer | None = None
        self._drag: Drag | None = None
        self._committing = False
        self._annotations = Annotations(workspace)
        workspace.document.changed.connect(lambda _: self._interrupt())
        workspace.document.selection_changed.connect(self._interrupt)
        workspace.opening_changed.connect(self.changed.emit)
        workspace.storeys.changed.connect(self._interrupt)
        workspace.overlays.changed.connect(self.changed.emit)

    @property
    def is_dragging(self) -> bool:
        return self._drag is not None

    def use(self, tool_name: str) -> None:
        self.cancel()
        self.tool_name, self.tool = tool_name, TOOLS[tool_name].make(self.workspace)
        # Otherwise, choosing a colour for the new tool would paint whatever was selected last.
        if self.tool.uses_color:
            self.workspace.document.select(())
        self.tool_changed.emit()
        self.changed.emit()

    def press(self, pointer: Pointer) -> None:
        self._press = self.pointer = pointer
        if self.tool.draws_on_floor and pointer.view.sees_floor_edge_on:
            self.workspace.said.emit(
                "This view sees the floor edge on. Draw in the plan, from the top or in perspective."
            )

    def move(self, pointer: Pointer) -> None:
        self.pointer = pointer
        press = self._press
        if press is not None and self._drag is None:
            if pointer.pixels_from(press) < CLICK_SLOP:
                return
            with self._own_change(), suppress(LevelError):  # pressed further off than a level may reach
                self._drag = self.tool.drag(press)
        if self._drag is None and (pin := self._pin_at(pointer)):
            pins, row = pin
            self._show(Proposal(local_marks=[Label(pins.points[row], pins.texts[row])]))
        else:
            self._show(self._within_limits(self._drag or self.tool.hover, pointer))

    def release(self, pointer: Pointer) -> None:
        press, drag = self._press, self._drag
        if press is None:
            return
        self._press = self._drag = None
        self.pointer = pointer
        if drag is None and (pin := self._pin_at(pointer)) and pin[0].clicked:
            self._show(NOTHING)
            pin[0].clicked(pin[1])
        elif drag is None:
            stayed = pointer.pixels_from(press) < CLICK_SLOP
            clicked = replace(press, shift=pointer.shift, ctrl=pointer.ctrl) if stayed else pointer
            self._commit(self._within_limits(self.tool.click, clicked))
        else:
            self._commit(self._within_limits(drag, pointer))

    def double_click(self, pointer: Pointer) -> None:
        self._press = None
        if (proposal := self.tool.double_click(pointer)) is None:
            self.press(pointer)
        else:
            self._commit(proposal)

    def leave(self) -> None:
        if self._press is None:
            self._show(self._preview)

    def preview(self, proposal: Proposal) -> None:
        """Shows what a dialog would do, until `cancel`."""
        self._preview = proposal
        self._show(proposal)

    def cancel(self) -> bool:
        """Abandons a drag, or else whatever the tool has half done. False if there was neither."""
        was_busy = self._press is not None or self.tool.cancel()
        self._press = self._drag = None
        self.proposal = self._proposed = self._preview = NOTHING
        self.changed.emit()
        return was_busy

    def lose_button(self) -> None:
        """The release will never come."""
        if self._press is not None:
            self.cancel()

    def select_for_menu(self, pointer: Pointer) -> None:
        """A menu is about what was clicked, unless that is the floor under a selection that it should be about."""
        document, hit = self.workspace.document, self.workspace.target(pointer)
        if opening := opening_at(self.workspace, pointer):
            self.workspace.select_opening((opening.owner.id, opening.place))
        elif hit and hit.item.id not in document.selection and not (document.selection and floor_top(hit.item)):
            document.select(self.workspace.with_groups([hit.item]))

    def undo(self) -> None:
        """In mid-drag, gives the drag up; in a chain, goes back a point."""
        if self.is_dragging:
            self.cancel()
            return
        with self._own_change():
            stepped_back = self.tool.step_back()
        if not stepped_back:
            self.workspace.document.undo()

    def previewed_selection(self, most: int) -> list[LevelObject]:
        """The first of the selected objects, as the proposal would leave them."""
        selected = self.workspace.document.selected[:most]
        if self.proposal.move:
            with suppress(LevelError):  # dragged further than a level may reach
                return moved(selected, self.proposal.move)
        changed = {item.id: item for item in self.proposal.edit.put}
        return [changed.get(item.id, item) for item in selected]

    def marks(self, view: Projection, view_name: str) -> list[Mark]:
        """Everything to draw over a view, back to front."""
        here = self.pointer if self.pointer and self.pointer.view_name == view_name else None
        return [
            *self.workspace.overlays.labels,
            *self._annotations.marks(self.proposal),
            *(mark for marks in self.workspace.pinned.values() for mark in marks),
            *(() if self.is_dragging else self.tool.marks(view)),
            *self.proposal.marks,
            *(self.proposal.local_marks if here else ()),
        ]

    def _pin_at(self, pointer: Pointer) -> tuple[Pins, int] | None:
        """A tool that draws must be able to draw where a pin stands."""
        return self.workspace.overlays.pin_at(pointer) if self.tool.selects else None

    def _within_limits(self, propose: Callable[[Pointer], Proposal], pointer: Pointer) -> Proposal:
        """A drag that asks for what cannot be done stays where it was, and says why."""
        try:
            return propose(pointer)
        except LevelError as error:
            if self._drag:
                self.workspace.said.emit(str(error))
            return self._proposed

    def _commit(self, proposal: Proposal) -> None:
        with self._own_change():
            try:
                self.workspace.commit(proposal)
            except LevelError as error:
                self.workspace.said.emit(str(error))

    @contextmanager
    def _own_change(self) -> Iterator[None]:
        """A change that the tool itself makes is no interruption to it."""
        self._committing = True
        try:
            yield
        finally:
            self._committing = False
        self.proposal = self._proposed = NOTHING
        self.changed.emit()

    def _show(self, proposal: Proposal) -> None:
        if proposal != self._proposed:
            self.proposal = self._proposed = proposal
            with suppress(LevelError):  # Committing it will say why it cannot be done.
                self.proposal = self.workspace.previewed(proposal)
            self.changed.emit()

    def _interrupt(self) -> None:
        if not self._committing:
            self._press = None
            self.cancel()
