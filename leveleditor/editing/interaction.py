"""Routes the pointer to the active tool, and holds what that tool proposes."""

from collections.abc import Callable
from dataclasses import replace

from leveleditor.editing.annotations import annotations
from leveleditor.editing.marks import Mark
from leveleditor.editing.pointer import Pointer
from leveleditor.editing.proposal import NOTHING, Proposal
from leveleditor.editing.signal import Signal
from leveleditor.editing.tools.base import Drag, Tool
from leveleditor.editing.tools.catalogue import DEFAULT_TOOL, TOOLS
from leveleditor.editing.workspace import Workspace
from leveleditor.geometry.projection import Projection
from leveleditor.model.errors import LevelError

# A press that moves less than this, in pixels, is a click.
CLICK_SLOP = 4


class Interaction:
    """A drag changes nothing until it ends, so anything may interrupt it."""

    def __init__(self, workspace: Workspace) -> None:
        self.changed: Signal[[]] = Signal()
        self.tool_changed: Signal[[]] = Signal()
        self.workspace = workspace
        self.proposal = NOTHING
        # Where the pointer last was over a view.
        self.pointer: Pointer | None = None
        self.tool_name = DEFAULT_TOOL
        self.tool: Tool = TOOLS[DEFAULT_TOOL].make(workspace)
        self._press: Pointer | None = None
        self._drag: Drag | None = None
        self._committing = False
        workspace.document.changed.connect(lambda _: self._interrupt())
        workspace.document.selection_changed.connect(self._interrupt)
        workspace.storeys.changed.connect(self._interrupt)

    @property
    def is_dragging(self) -> bool:
        return self._drag is not None

    def use(self, tool_name: str) -> None:
        self.cancel()
        # Otherwise, choosing a colour for the new tool would paint whatever was selected last.
        if TOOLS[tool_name].section == "Build" or tool_name == "paint":
            self.workspace.document.select(())
        self.tool_name, self.tool = tool_name, TOOLS[tool_name].make(self.workspace)
        self.tool_changed.emit()
        self.changed.emit()

    def press(self, pointer: Pointer) -> None:
        self._press = self.pointer = pointer

    def move(self, pointer: Pointer) -> None:
        self.pointer = pointer
        press = self._press
        if press is not None and self._drag is None:
            if pointer.pixels_from(press) < CLICK_SLOP:
                return
            self._drag = self.tool.drag(press)
        self.show(self._within_limits(self._drag or self.tool.hover, pointer))

    def release(self, pointer: Pointer) -> None:
        press, drag = self._press, self._drag
        if press is None:
            return
        self._press = self._drag = None
        self.pointer = pointer
        if drag is None:
            clicked = replace(press, shift=pointer.shift, ctrl=pointer.ctrl) if self._is_click(press) else pointer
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
            self.show(NOTHING)

    def cancel(self) -> bool:
        """Abandons a drag, or else whatever the tool has half done. False if there was neither."""
        was_busy = self._press is not None or self.tool.cancel()
        self._press = self._drag = None
        self.proposal = NOTHING
        self.changed.emit()
        return was_busy

    def marks(self, view: Projection, view_name: str) -> list[Mark]:
        """Everything to draw over a view, back to front."""
        here = self.pointer if self.pointer and self.pointer.view_name == view_name else None
        return [
            *annotations(self.workspace, self.proposal),
            *(mark for marks in self.workspace.pinned.values() for mark in marks),
            *(() if self.is_dragging else self.tool.marks(view)),
            *self.proposal.marks,
            *(self.proposal.local_marks if here else ()),
        ]

    def _is_click(self, press: Pointer) -> bool:
        return self.pointer is None or self.pointer.pixels_from(press) < CLICK_SLOP

    def _within_limits(self, propose: Callable[[Pointer], Proposal], pointer: Pointer) -> Proposal:
        """Towards the horizon, a drag can ask for more than a level may hold; it then stays where it was."""
        try:
            return propose(pointer)
        except LevelError:
            return self.proposal

    def _commit(self, proposal: Proposal) -> None:
        self._committing = True
        try:
            self.workspace.commit(proposal)
        except LevelError as error:
            self.workspace.said.emit(str(error))
        finally:
            self._committing = False
        self.proposal = NOTHING
        self.changed.emit()

    def show(self, proposal: Proposal) -> None:
        if proposal != self.proposal:
            self.proposal = proposal
            self.changed.emit()

    def _interrupt(self) -> None:
        if not self._committing:
            self._press = None
            self.cancel()
