"""The commands that join pieces, thicken walls and floors, and paint a room."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QWidget

from leveleditor.editing.building.drawing import thickened
from leveleditor.editing.building.joining import joined
from leveleditor.editing.building.site import MAX_THICKNESS
from leveleditor.editing.building.wall import wall_of
from leveleditor.editing.edit import Edit
from leveleditor.editing.interaction import Interaction
from leveleditor.editing.picking import Hit
from leveleditor.editing.proposal import Proposal
from leveleditor.editing.tools.paint import painting_room
from leveleditor.editing.workspace import Workspace
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import UP, vector
from leveleditor.geometry.floors import floor_top, is_flat_panel
from leveleditor.model import values
from leveleditor.model.errors import LevelError
from leveleditor.model.shapes import LevelObject
from leveleditor.model.words import counted
from leveleditor.ui.background import errors_shown, run_task
from leveleditor.ui.commands import Action, MenuEntries, section
from leveleditor.ui.widgets.dialogs import FormDialog
from leveleditor.ui.widgets.form import Field, Row
from leveleditor.ui.widgets.number_editor import NumberEditor

# In metres: what the dialog suggests for walls that have no thickness yet.
_USUAL_THICKNESS = 0.2
# With more objects than this, the dialog shows nothing until it is accepted.
_MAX_PREVIEWED = 300


def pointed_or_selected(interaction: Interaction) -> Hit | None:
    """What the pointer was last on, or else the middle of the first selected floor or wall, seen from its front."""
    workspace, selection = interaction.workspace, interaction.workspace.document.selection
    hit = interaction.pointer and workspace.target(interaction.pointer)
    if hit and (not selection or hit.item.id in selection):
        return hit
    for item in sorted(workspace.document.selected[:_MAX_PREVIEWED], key=lambda each: floor_top(each) is None):
        if top := floor_top(item):
            return Hit(item, vector(item.position) * (1 - UP) + UP * top[0], UP, 0, 0)
        if wall := wall_of(item):
            return Hit(item, vector(item.position), rotation.matrix(wall.item.rotation)[:, 2], 0, 0)
    return None


def _chosen(workspace: Workspace) -> list[LevelObject]:
    """The selection, or with none, all that can be changed."""
    return workspace.document.selected or workspace.visibility.touchable(workspace.document.level.objects)


@dataclass(frozen=True)
class Thickness:
    walls: float | None
    floors: float | None


class ThicknessDialog(FormDialog[Thickness]):
    def __init__(self, parent: QWidget, interaction: Interaction) -> None:
        self._interaction, self._workspace = interaction, interaction.workspace
        self._objects = _chosen(self._workspace)
        rows = [
            Row(
                title,
                tip,
                [Field(title.lower(), NumberEditor(0.05, (0, MAX_THICKNESS), "", "as they are", "m"))],
            )
            for title, tip in (("Walls", "They grow on both sides"), ("Floors", "They grow downwards"))
        ]
        first = Thickness(self._workspace.options.wall_thickness or _USUAL_THICKNESS, None)
        if all(map(is_flat_panel, self._objects)):
            first = Thickness(None, self._workspace.options.floor_thickness or _USUAL_THICKNESS)
        super().__init__(parent, "Thickness", "Apply", first, rows)
        self.finished.connect(interaction.cancel)

    def preview(self) -> str:
        self._checked()
        self._interaction.preview(Proposal(edit=self._edit() if len(self._objects) <= _MAX_PREVIEWED else Edit()))
        where = "in the selection" if self._workspace.document.selection else "in the level"
        return f"For the walls and floors {where}, and for those that you draw next. 0 gives plain rectangles."

    def accept(self) -> None:
        with errors_shown(self):
            self._workspace.document.apply(run_task(self, "Thickening", self._edit), "Change thickness")
            chosen = zip(("wall_thickness", "floor_thickness"), self._checked(), strict=True)
            self._workspace.set_options(**{name: value for name, value in chosen if value is not None})
            super().accept()

    def _checked(self) -> list[float | None]:
        given = self.value.walls, self.value.floors
        return [None if each is None else values.number(each, "thickness", 0, MAX_THICKNESS) for each in given]

    def _edit(self) -> Edit:
        walls, floors = self._checked()
        return thickened(self._workspace.document, self._objects, walls, floors, self._workspace.visibility.untouchable)


def building_actions(parent: QWidget, interaction: Interaction) -> MenuEntries:
    workspace, document = interaction.workspace, interaction.workspace.document

    def join() -> None:
        edit = run_task(parent, "Joining", partial(joined, document, workspace.storeys, _chosen(workspace)))
        if document.apply(edit, "Join pieces"):
            pieces = counted(len(edit.put) + len(edit.remove), "piece")
            workspace.said.emit(f"Joined {pieces} into {counted(len(edit.put), 'object')}.")
        else:
            workspace.said.emit("Nothing was joined. Pieces must touch, look alike, and have no stretched picture.")

    def paint_room() -> None:
        if (hit := pointed_or_selected(interaction)) is None:
            raise LevelError("Select a floor or a wall of the room first.")
        workspace.commit(painting_room(workspace, hit))

    # fmt: off
    return section("Level",
        Action("join", "Join Pieces", "Make loose pieces into walls and floors with holes, and loose steps into stairs"
            " · In the selection, or with none in the whole level", join, "Ctrl+J", "set-merge",
            aliases="merge combine weld union convert upgrade"),
        Action("thickness", "Thickness…", "Give walls and floors a thickness, with clean corners"
            " · In the selection, or with none in the whole level", lambda: ThicknessDialog(parent, interaction).open(),
            "Ctrl+T", "arrow-split-vertical", aliases="thicken thin solidify depth"),
        Action("paint_room", "Paint Room Inside", "Paint a room in the current colour and texture"
            " · From its floor: all of it · From a wall: only the walls", paint_room, icon="format-color-fill",
            context=True, aliases="fill color wallpaper"),
    )
    # fmt: on
