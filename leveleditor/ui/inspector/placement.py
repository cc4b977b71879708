"""The inspector's forms for what is no object: whole groups, and an opening."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial

import numpy as np

from leveleditor.editing.document import Document
from leveleditor.editing.edit import Edit
from leveleditor.editing.marks import AXIS_COLORS
from leveleditor.editing.openings import Opening
from leveleditor.editing.operations.grouping import Units, objects_of, origin_of, renamed
from leveleditor.editing.operations.transform import moved
from leveleditor.editing.proposal import Rigid
from leveleditor.editing.tools.opening_handles import MIN_OPENING
from leveleditor.editing.workspace import Workspace
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import AXES, as_vec3, vector
from leveleditor.model import values
from leveleditor.model.groups import Group
from leveleditor.model.shapes import LevelObject
from leveleditor.model.values import Vec3
from leveleditor.ui.widgets.editors import TextEditor
from leveleditor.ui.widgets.form import Field, Form, Row
from leveleditor.ui.widgets.number_editor import NumberEditor


@dataclass(frozen=True)
class Placed:
    """A whole group, or an object beside one, with the name and the frame that the form shows for it."""

    unit: Group | LevelObject
    name: str
    position: Vec3
    rotation: Vec3


def _placed(document: Document, unit: Group | LevelObject) -> Placed:
    position = (
        as_vec3(origin_of(document, unit).round(values.DECIMALS) + 0.0) if isinstance(unit, Group) else unit.position
    )
    return Placed(unit, unit.name, position, unit.rotation)


class GroupForm(Form):
    """A group moves and turns as one body."""

    def __init__(self, document: Document) -> None:
        def axes(path: str, step: float) -> list[Field]:
            return [Field(f"{path}.{axis}", NumberEditor(step, accent=AXIS_COLORS[axis])) for axis in range(3)]

        rows = [
            Row("Name", "Shown in the outliner", [Field("name", TextEditor())], lambda _: self._is_one),
            Row("Position", "The middle of the group's base", axes("position", 0.05)),
            Row("Rotation", "Pitch, yaw and roll of the whole group, in degrees", axes("rotation", 1)),
        ]
        super().__init__(rows, self._change)
        self._document, self._is_one = document, False

    def show_units(self, units: Units) -> None:
        self._is_one = len(units.holders) == 1
        shown: list[Group | LevelObject] = [*units.groups, *units.objects] if units.groups else []
        self.show_targets([_placed(self._document, unit) for unit in shown])

    def _change(self, targets: list[Placed], step: str, gesture: Hashable | None) -> None:
        document, edit = self._document, Edit()
        for wanted in targets:
            key, is_group = wanted.unit.id, isinstance(wanted.unit, Group)
            unit: Group | LevelObject = document.groups[key] if is_group else document.objects[key]
            now = _placed(document, unit)
            turn = (
                rotation.matrix(wanted.rotation) @ rotation.matrix(now.rotation).T
                if wanted.rotation != now.rotation
                else AXES
            )
            objects = objects_of(document, unit) if isinstance(unit, Group) else [unit]
            if wanted.name != now.name:
                edit += renamed(document, unit.id, wanted.name)
            else:
                edit += Edit(moved(objects, Rigid(vector(wanted.position) - turn @ now.position, turn)))
        document.apply(edit, step, gesture=gesture)


class OpeningForm(Form):
    def __init__(self, workspace: Workspace) -> None:
        def size(which: int) -> Field:
            return Field(
                f"size.{which}",
                NumberEditor(0.05, (MIN_OPENING, values.MAX_LENGTH), unit="m"),
                partial(_resized, which),
                read=lambda opening: round(float(opening.size[which]), values.DECIMALS),
            )

        def margin(which: int) -> Field:
            return Field(
                f"margin.{which}",
                NumberEditor(0.05, (0, values.MAX_LENGTH), unit="m"),
                partial(_slid, which),
                read=lambda opening: round(opening.margins[which], values.DECIMALS),
            )

        rows = [
            Row("Width", "It grows about its middle", [size(0)]),
            Row("Height", "In a wall, it keeps its sill", [size(1)]),
            Row("From side", "From the left end of its wall or floor, seen from the front", [margin(0)]),
            Row("Sill", "From the foot of its wall, or from the near side of its floor", [margin(1)]),
        ]
        super().__init__(
            rows,
            lambda changed, step, gesture: workspace.document.apply(Edit([changed[0].owner]), step, gesture=gesture),
        )


def _resized(which: int, opening: Opening, length: float) -> Opening:
    growth = values.number(length, "The size", MIN_OPENING) - opening.size[which]
    keeps_sill = which == 1 and opening.is_upright
    shares = ([0, 1] if opening.direction(1)[1] > 0 else [-1, 0]) if keeps_sill else [-0.5, 0.5]
    return opening.reshaped(opening.bounds + np.outer(shares, AXES[opening.axes[which]] * growth))


def _slid(which: int, opening: Opening, margin: float) -> Opening:
    way = opening.direction(which) * (-1 if opening.direction(which)[1] < -0.99 else 1)
    return opening.slid(way * (values.number(margin, "The distance", 0) - opening.margins[which]))
