"""The wall pen, the wall brush and the wall eraser."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from leveleditor.editing.building import drawing
from leveleditor.editing.building.drawing import Stroke
from leveleditor.editing.building.site import Site
from leveleditor.editing.building.wall import with_thickness
from leveleditor.editing.edit import Edit
from leveleditor.editing.marks import BAD, GUIDE, Label, Lines, Mark, degrees, dot_mark, metres
from leveleditor.editing.operations.cutting import MIN_PIECE
from leveleditor.editing.picking import Pointer
from leveleditor.editing.proposal import NOTHING, Proposal
from leveleditor.editing.tools.base import Drag, Tool, cursor_marks
from leveleditor.editing.workspace import Workspace
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import AXES, UP, Floats, norm
from leveleditor.geometry.projection import Projection
from leveleditor.model.shapes import Rectangle
from leveleditor.model.values import wrapped

# The brush takes the next edge once the pointer is this far along it, so a wobbly hand draws a straight wall.
_EDGE_THRESHOLD = 0.65
# Near the horizon, one move of the mouse could otherwise paint kilometres of wall.
_MAX_EDGES_PER_MOVE = 500


def _site(workspace: Workspace) -> Site:
    base = workspace.storeys.height
    return Site(workspace.document, base, base + workspace.storeys.wall_height, workspace.visibility.untouchable)


def walls_along(workspace: Workspace, strokes: Sequence[Stroke], keep_doorways: bool = False) -> Edit:
    site, look = _site(workspace), with_thickness(Rectangle(size=(1, 1)), workspace.options.wall_thickness)
    drawing.draw(site, strokes, workspace.finished(look, workspace.storeys.wall_paint), keep_doorways)
    return site.edit()


class WallPen(Tool):
    """Each click adds a wall from the last one's end. A drag makes a single wall."""

    uses_color = draws_on_floor = True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._chain: list[Floats] = []
        # For each point after the first, the number of steps that were done before its wall.
        self._steps_before: list[int] = []

    def marks(self, view: Projection) -> list[Mark]:
        return dot_mark(view, self._chain[-1], GUIDE, 3.5) if self._chain else []

    def hover(self, pointer: Pointer) -> Proposal:
        if self._chain:
            return self._wall(self._chain[-1], pointer)
        point = self.workspace.on_grid(pointer, centre_lines=True)
        height = self.workspace.storeys.wall_height
        return NOTHING if point is None else Proposal(local_marks=cursor_marks(pointer, point, height))

    def click(self, pointer: Pointer) -> Proposal:
        if not self._chain:
            start = self.workspace.on_grid(pointer, centre_lines=True)
            self._chain, self._steps_before = [] if start is None else [start], []
            return NOTHING
        proposal, end = self._wall(self._chain[-1], pointer), self._end(self._chain[-1], pointer)
        if end is not None:
            closes = any(norm(end - point) < MIN_PIECE for point in (self._chain[0], self._chain[-1]))
            self._chain = [] if closes else [*self._chain, end]
            self._steps_before.append(self.document.history.position)
        return proposal

    def double_click(self, pointer: Pointer) -> Proposal:
        self._chain = []
        return NOTHING

    def drag(self, press: Pointer) -> Drag | None:
        start = self.workspace.on_grid(press, centre_lines=True)
        if self._chain or start is None:
            return None
        return lambda pointer: self._wall(start, pointer)

    def cancel(self) -> bool:
        chain, self._chain = self._chain, []
        return bool(chain)

    def step_back(self) -> bool:
        if len(self._chain) < 2:
            return self.cancel()
        self._chain.pop()
        self.document.go_to(self._steps_before.pop())
        return True

    def _end(self, start: Floats, pointer: Pointer) -> Floats | None:
        """With Shift, the angle and the length snap, in place of the end."""
        if not pointer.shift:
            return self.workspace.on_grid(pointer, centre_lines=True)
        point, snap = pointer.on_level(start[1]), self.workspace.options.snap
        if point is None:
            return None
        yaw = round(rotation.yaw_along(point - start) / snap.angle) * snap.angle
        return start + rotation.about(UP, yaw)[:, 0] * snap.under(pointer).length(float(norm(point - start)))

    def _wall(self, start: Floats, pointer: Pointer) -> Proposal:
        end = self._end(start, pointer)
        if end is None or norm(end - start) < MIN_PIECE:
            return NOTHING
        text = f"{metres(float(norm(end - start)))}   {degrees(wrapped(rotation.yaw_along(end - start)))}"
        return Proposal(
            "Draw wall",
            walls_along(self.workspace, [(start, end)]),
            select_result=True,
            marks=[Lines(np.array([[start, end]]), GUIDE, 2), Label(end, text)],
            local_marks=cursor_marks(pointer, end),
        )


class WallBrush(Tool):
    """Paints, or erases, walls along the grid's edges. Shift does the other."""

    uses_color = draws_on_floor = True

    def __init__(self, workspace: Workspace, erases: bool = False) -> None:
        super().__init__(workspace)
        self._erases = erases

    def hover(self, pointer: Pointer) -> Proposal:
        edge = self._edge_at(pointer)
        return NOTHING if edge is None else Proposal(marks=self._stroked(edge, pointer).marks[:1])

    def click(self, pointer: Pointer) -> Proposal:
        edge = self._edge_at(pointer)
        return NOTHING if edge is None else self._stroked(edge, pointer)

    def drag(self, press: Pointer) -> Drag | None:
        first, grid = self._edge_at(press), self.workspace.options.snap.grid
        start = press.on_level(self.workspace.storeys.height)
        if first is None or start is None:
            return None
        path = [min(first, key=lambda corner: float(norm(corner - start)))]

        def follow(pointer: Pointer) -> Proposal:
            point = pointer.on_level(start[1])
            for _ in range(_MAX_EDGES_PER_MOVE):
                ahead = np.zeros(3) if point is None else point - path[-1]
                axis = int(np.abs(ahead).argmax())
                if abs(ahead[axis]) < _EDGE_THRESHOLD * grid:
                    break
                path.append(path[-1] + AXES[axis] * np.sign(ahead[axis]) * grid)
            return self._stroked(path if len(path) > 1 else first, pointer)

        return follow

    def _edge_at(self, pointer: Pointer) -> list[Floats] | None:
        grid, point = self.workspace.options.snap.grid, pointer.on_level(self.workspace.storeys.height)
        if point is None:
            return None
        corner = np.where(UP > 0, point, np.round(point / grid) * grid)
        axis = 2 * int(np.abs(point - corner)[::2].argmax())
        return [corner, corner + AXES[axis] * (grid if point[axis] >= corner[axis] else -grid)]

    def _stroked(self, path: Sequence[Floats], pointer: Pointer) -> Proposal:
        points = np.array(path)
        turns = np.abs(np.diff(points, 2, axis=0)).max(axis=1, initial=0) > MIN_PIECE
        strokes = list(pairwise(points[np.concatenate([[True], turns, [True]])]))
        erases = self._erases != pointer.shift
        length = sum(float(norm(end - start)) for start, end in strokes)
        marks = [Lines(np.array(strokes), BAD if erases else GUIDE, 3), Label(points[-1], metres(length))]
        if erases:
            site = _site(self.workspace)
            drawing.erase(site, strokes)
            return Proposal("Erase walls", site.edit(), marks=marks)
        return Proposal("Paint walls", walls_along(self.workspace, strokes), marks=marks)
