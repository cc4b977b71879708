"""What every tool is, and the cursor of those that draw."""

from collections.abc import Callable

import numpy as np

from leveleditor.editing.marks import GUIDE, Lines, Mark, dot_mark
from leveleditor.editing.picking import Pointer
from leveleditor.editing.proposal import NOTHING, Proposal
from leveleditor.editing.workspace import Workspace
from leveleditor.geometry.arrays import UP, Floats
from leveleditor.geometry.projection import Projection

# Gives the whole effect of a drag from its start to this pointer.
Drag = Callable[[Pointer], Proposal]


class Tool:
    # It makes or paints things in the current colour.
    uses_color = False
    # It needs a view that looks down on the floor.
    draws_on_floor = False
    # It picks objects, and works on those selected.
    selects = False
    # It shows how objects move, whatever the View menu says.
    animates = False

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.document = workspace.document

    def hover(self, pointer: Pointer) -> Proposal:
        """What to show while no button is down."""
        return NOTHING

    def click(self, pointer: Pointer) -> Proposal:
        """By default, a click does what hovering showed."""
        return self.hover(pointer)

    def double_click(self, pointer: Pointer) -> Proposal | None:
        """None treats the second click as any other."""
        return None

    def drag(self, press: Pointer) -> Drag | None:
        """None leaves the gesture to end as a click, where the button is released."""
        return None

    def marks(self, view: Projection) -> list[Mark]:
        """What the tool shows in a view between gestures, such as a gizmo."""
        return []

    def cancel(self) -> bool:
        """Drops anything half done, and tells whether there was any."""
        return False

    def step_back(self) -> bool:
        """Undoes the last part of something half done, and tells whether there was any."""
        return False


def cursor_marks(pointer: Pointer, point: Floats, height: float = 0.0) -> list[Mark]:
    return [Lines(np.array([[point, point + UP * height]]), GUIDE + "90"), *dot_mark(pointer.view, point, GUIDE, 3.5)]
