"""Tools that drag out a rectangle on the working plane: floor, box and room."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from msgspec import structs

from leveleditor.editing.building.drawing import floor_between
from leveleditor.editing.building.stairwells import with_stairwells
from leveleditor.editing.building.wall import with_thickness
from leveleditor.editing.edit import Edit
from leveleditor.editing.marks import GUIDE, Label, Lines, metres
from leveleditor.editing.operations.cutting import MIN_PIECE, without_existing_floor
from leveleditor.editing.picking import Pointer
from leveleditor.editing.proposal import NOTHING, Proposal
from leveleditor.editing.tools.base import Drag, Tool, cursor_marks
from leveleditor.editing.tools.walls import walls_along
from leveleditor.editing.workspace import Workspace
from leveleditor.geometry.arrays import UP, Floats, as_vec3
from leveleditor.geometry.outlines import polyline
from leveleditor.geometry.pieces import Panel
from leveleditor.model.shapes import Box, Rectangle

# From two opposite corners on the working plane.
Builder = Callable[[Workspace, Floats, Floats], Edit]


def _ring(first: Floats, second: Floats) -> Floats:
    return np.array([first, [second[0], first[1], first[2]], second, [first[0], first[1], second[2]], first])


def _slab(workspace: Workspace) -> Panel:
    return with_thickness(Rectangle(size=(1, 1)), workspace.options.floor_thickness)


def floor(workspace: Workspace, first: Floats, second: Floats) -> Edit:
    """It leaves stairwells open, unless they are all that it would add: then it is drawn to close them."""
    document = workspace.document
    sheet = floor_between(first, second, workspace.finished(_slab(workspace), workspace.storeys.floor_paint))
    pieces = with_stairwells(document, [sheet])
    return Edit(pieces if pieces == [sheet] or without_existing_floor(document, pieces) else [sheet])


def box(workspace: Workspace, first: Floats, second: Floats) -> Edit:
    height = UP * workspace.block_height
    position, size = as_vec3((first + second + height) / 2), as_vec3(np.abs(second - first) + height)
    return Edit([workspace.finished(Box(position=position, size=size))])


def room(workspace: Workspace, first: Floats, second: Floats) -> Edit:
    storeys = workspace.storeys
    lifts = [0, storeys.wall_height] if workspace.options.ceiling else [0]
    look = structs.replace(_slab(workspace), **structs.asdict(storeys.floor_paint))
    sheets = [floor_between(first + UP * lift, second + UP * lift, look) for lift in lifts]
    parts = without_existing_floor(workspace.document, with_stairwells(workspace.document, sheets))
    walls = walls_along(workspace, list(pairwise(_ring(first, second))), keep_doorways=True)
    return Edit([workspace.on_current_layer(part) for part in parts]) + walls


class BlockTool(Tool):
    """A click fills the grid cell under the pointer."""

    uses_color = draws_on_floor = True

    def __init__(self, workspace: Workspace, noun: str, build: Builder) -> None:
        super().__init__(workspace)
        self._noun, self._build = noun, build

    def hover(self, pointer: Pointer) -> Proposal:
        point = self._corner(pointer)
        return NOTHING if point is None else Proposal(local_marks=cursor_marks(pointer, point))

    def click(self, pointer: Pointer) -> Proposal:
        grid, point = self.workspace.options.snap.grid, pointer.on_level(self.workspace.storeys.height)
        if point is None:
            return NOTHING
        corner = np.where(UP > 0, point, np.floor(point / grid) * grid)
        return self._between(corner, corner + (1 - UP) * grid)

    def drag(self, press: Pointer) -> Drag | None:
        first = self._corner(press)
        return None if first is None else lambda pointer: self._between(first, self._corner(pointer))

    def _corner(self, pointer: Pointer) -> Floats | None:
        return self.workspace.on_grid(pointer, centre_lines=self._build is not box)

    def _between(self, first: Floats, second: Floats | None) -> Proposal:
        if second is None:
            return NOTHING
        width, _, depth = np.abs(second - first)
        marks = [Lines(polyline(_ring(first, second)), GUIDE, 2), Label(second, f"{metres(width)} × {metres(depth)}")]
        if min(width, depth) < MIN_PIECE:
            advice = f"A {self._noun} needs a width and a depth: drag from one corner to the opposite one."
            return Proposal(marks=marks, finish=lambda: self.workspace.said.emit(advice))
        edit = self._build(self.workspace, first, second)
        return Proposal(f"Draw {self._noun}", edit, select_result=True, marks=marks)
