"""Adding and removing storeys, and going from one to another."""

from dataclasses import dataclass

from PySide6.QtWidgets import QWidget

from leveleditor.editing.building.storey_edits import Copied, storey_added, storey_removed
from leveleditor.editing.marks import metres
from leveleditor.editing.workspace import Workspace
from leveleditor.model import values
from leveleditor.ui.commands import Action, MenuEntries, section
from leveleditor.ui.views.area import ViewArea
from leveleditor.ui.widgets.dialogs import FormDialog
from leveleditor.ui.widgets.editors import ChoiceEditor
from leveleditor.ui.widgets.form import Field, Row
from leveleditor.ui.widgets.number_editor import NumberEditor

_COPIES = (
    ("Floors and walls", "solids"),
    ("Floors only", "floors"),
    ("Everything, game pieces too", "all"),
    ("Nothing", "nothing"),
)


@dataclass(frozen=True)
class NewStorey:
    height: float
    copies: Copied = "solids"


class StoreyDialog(FormDialog[NewStorey]):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        self._document, self._storeys = workspace.document, workspace.storeys
        rows = [
            Row("Floor at", "The height of its floor", [Field("height", NumberEditor(0.05, unit="m"))]),
            Row(
                "Copy",
                "From the current storey; never its start, its finish, or stairs that reach the new floor",
                [Field("copies", ChoiceEditor(lambda: _COPIES))],
            ),
        ]
        saved = self._document.settings.storeys
        height = max([self._storeys.height, *saved]) + self._storeys.storey_height
        super().__init__(parent, "Add a Storey", "Add", NewStorey(round(height, values.DECIMALS)), rows)

    def preview(self) -> str:
        storey_added(self._document, self._storeys, self.value.height, "nothing")
        return f"Copies come from the storey at {metres(self._storeys.height)}. Stairs up to the new floor stay open."

    def accept(self) -> None:
        height = values.number(self.value.height, "height")
        self._document.apply(storey_added(self._document, self._storeys, height, self.value.copies), "Add storey")
        self._storeys.work_at(height)
        super().accept()


def storey_actions(parent: QWidget, workspace: Workspace, views: ViewArea) -> MenuEntries:
    document, storeys = workspace.document, workspace.storeys

    def go_to(height: float | None) -> None:
        if height is not None:
            views.go_to_storey(height)

    # fmt: off
    return section("Level",
        Action("add_storey", "Add Storey…", "Add a storey above, empty or as a copy of this one",
            lambda: StoreyDialog(parent, workspace).open(), "Ctrl+U", "layers-plus"),
        Action("remove_storey", "Remove Storey", "Forget this storey's height; its objects stay",
            lambda: document.apply(storey_removed(document, storeys), "Remove storey"), icon="layers-minus",
            enabled=lambda: storeys.height in document.settings.storeys),
        Action("storey_up", "Storey Up", "Work on the storey above", lambda: go_to(storeys.above), "Ctrl+Up",
            "arrow-up", lambda: storeys.above is not None),
        Action("storey_down", "Storey Down", "Work on the storey below", lambda: go_to(storeys.below), "Ctrl+Down",
            "arrow-down", lambda: storeys.below is not None),
    )
    # fmt: on
