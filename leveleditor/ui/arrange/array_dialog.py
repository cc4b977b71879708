"""The dialog that repeats the selection in a line or a circle, with a preview in the views."""

from dataclasses import dataclass

from PySide6.QtWidgets import QWidget

from leveleditor.editing.edit import Edit
from leveleditor.editing.interaction import Interaction
from leveleditor.editing.marks import AXIS_COLORS
from leveleditor.editing.operations.arrange import circle_array, line_array
from leveleditor.editing.operations.transform import middle_of
from leveleditor.editing.proposal import Proposal
from leveleditor.geometry.arrays import as_vec3, vector
from leveleditor.model import values
from leveleditor.model.values import Vec3
from leveleditor.model.words import counted
from leveleditor.ui.widgets.dialogs import FormDialog
from leveleditor.ui.widgets.editors import FlagEditor
from leveleditor.ui.widgets.form import Field, Row
from leveleditor.ui.widgets.number_editor import NumberEditor

# These count objects. The first bounds the memory that an array takes, and the second keeps its preview quick.
_MAX_COPIES = 200_000
_MAX_PREVIEWED = 3000


@dataclass(frozen=True)
class Array:
    in_circle: bool
    count: float
    step: Vec3
    centre: Vec3
    sweep: float = 360
    rise: float = 0
    turns: bool = True


def _array_rows() -> list[Row]:
    def axes(path: str, *which: int) -> list[Field]:
        return [Field(f"{path}.{axis}", NumberEditor(0.05, accent=AXIS_COLORS[axis])) for axis in which]

    def in_circle(array: Array) -> bool:
        return array.in_circle

    return [
        Row("Count", "The original and its copies", [Field("count", NumberEditor(1, (2, _MAX_COPIES)))]),
        Row("Step", "From each to the next, in metres", axes("step", 0, 1, 2), lambda array: not array.in_circle),
        Row("Centre", "X and Z of the upright axis to go round", axes("centre", 0, 2), in_circle),
        Row("Sweep", "In degrees; 360 closes the circle", [Field("sweep", NumberEditor(5, unit="°"))], in_circle),
        Row("Rise", "Of each above the last, for a spiral", [Field("rise", NumberEditor(0.05, unit="m"))], in_circle),
        Row("", "Otherwise all face one way", [Field("turns", FlagEditor("Turn the copies"))], in_circle),
    ]


class ArrayDialog(FormDialog[Array]):
    def __init__(self, parent: QWidget, interaction: Interaction, in_circle: bool) -> None:
        self._interaction, self._document = interaction, interaction.workspace.document
        extent = self._document.index.extent(self._document.selection)
        assert extent is not None
        snap, size = interaction.workspace.options.snap, extent[1] - extent[0]
        stride = snap.length(size[0]) + snap.grid
        centre = (middle_of(self._document.selected) - [0, 0, snap.length(size[::2].max()) + 2 * snap.grid]).round(3)
        first = Array(in_circle, 8 if in_circle else 4, (stride, 0, 0), as_vec3(centre))
        super().__init__(parent, "Array in a Circle" if in_circle else "Array in a Line", "Add", first, _array_rows())
        self.finished.connect(interaction.cancel)
        # It opens to one side, so that it does not hide its own preview.
        self.move(
            parent.mapToGlobal(parent.rect().topRight()).x() - 330, parent.mapToGlobal(parent.rect().center()).y()
        )

    def preview(self) -> str:
        count, size = self._count(), len(self._document.selection)
        self._interaction.preview(Proposal(edit=self._edit() if count * size <= _MAX_PREVIEWED else Edit()))
        return f"Adds {counted((count - 1) * size, 'object')}."

    def accept(self) -> None:
        self._document.apply(self._edit(), "Array", select=True)
        super().accept()

    def _count(self) -> int:
        return values.whole(self.value.count, "count", 2, max(_MAX_COPIES // len(self._document.selection), 2))

    def _edit(self) -> Edit:
        array, document = self.value, self._document
        if not array.in_circle:
            copies = line_array(document, document.selected, self._count(), vector(array.step))
        else:
            centre = vector(array.centre)
            copies = circle_array(
                document, document.selected, self._count(), centre, array.sweep, array.rise, array.turns
            )
        return Edit(document.selected) + copies
