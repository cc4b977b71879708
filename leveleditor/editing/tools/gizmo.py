"""What the move, rotate and resize tools share: the selection's frame, the size of a gizmo, and snapped drags."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from leveleditor.editing.marks import GOOD, dot_mark
from leveleditor.editing.picking import Pointer
from leveleditor.editing.proposal import NOTHING, Proposal
from leveleditor.editing.snapping import Snapper
from leveleditor.editing.tools.base import Drag
from leveleditor.editing.tools.handles import travel_of
from leveleditor.editing.tools.select import SelectTool
from leveleditor.editing.workspace import Workspace
from leveleditor.geometry.arrays import AXES, Floats, vector
from leveleditor.geometry.boxes import Volumes, boxes
from leveleditor.geometry.projection import Projection
from leveleditor.geometry.volumes import frames
from leveleditor.model.words import described

# The length of a gizmo's arm, at any distance.
GIZMO_PIXELS = 85
# A handle whose axis points more nearly at the eye than this cannot be dragged with any control.
END_ON = 0.985
# A plane seen more nearly edge on than this cannot be dragged in with any control.
EDGE_ON = 0.15


def sight_line(view: Projection, point: Floats) -> Floats:
    """The direction in which the view looks at a point."""
    offset = point - view.eye
    return view.forward if view.is_orthographic else offset / max(float(np.linalg.norm(offset)), 1e-9)


def sliding_axes(view: Projection, point: Floats) -> list[Floats]:
    """Along the floor; in a view that sees the floor edge on, in the plane that faces it."""
    sight = np.abs(sight_line(view, point))
    normal = 1 if sight[1] > EDGE_ON / 2 else int(sight.argmax())
    return [AXES[axis] for axis in range(3) if axis != normal]


class GizmoTool(SelectTool):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._box: tuple[object, Volumes] | None = None

    @property
    def selection_box(self) -> Volumes:
        """World-aligned, and kept until the selection or any bounds change: every frame asks for it."""
        state = self.document.index, self.document.index.revision, self.document.selection
        if self._box is None or self._box[0] != state:
            extent = self.document.index.extent(self.document.selected_ids)
            assert extent is not None
            low, high = extent
            self._box = state, boxes((high - low)[None] / 2, centre=(low + high) / 2)
        self._box = state, self._box[1]  # an equal selection is then known at a glance
        return self._box[1]

    @property
    def pivot(self) -> Floats:
        selected = self.document.selected
        return vector(selected[0].position) if len(selected) == 1 else self.selection_box.centre[0]

    @property
    def axes(self) -> Floats:
        """Rows: the world's axes, or the first selected object's."""
        return frames(self.document.selected[:1])[1][0].T if self.workspace.options.local_axes else AXES

    def size_in(self, view: Projection) -> float:
        return GIZMO_PIXELS * float(view.pixel_size(self.pivot))

    def label(self, verb: str) -> str:
        return f"{verb} {described(self.document.selected)}"

    def sliding(
        self,
        press: Pointer,
        anchor: Floats,
        axes: Sequence[Floats],
        moving: Volumes,
        propose: Callable[[Floats, Pointer], Proposal],
    ) -> Drag:
        """Drags `moving` along the axes, and proposes from its snapped shift. Past the horizon, it stays put."""
        snapper = Snapper(self.document, self.document.selection | self.workspace.visibility.hidden, moving, axes)
        latest = NOTHING

        def follow(pointer: Pointer) -> Proposal:
            nonlocal latest
            travel = travel_of(press, pointer, anchor, axes)
            if travel is not None:
                shift, met = snapper.snapped(travel, self.workspace.snap(pointer), pointer)
                snapped_to = [] if met is None else dot_mark(pointer.view, met, GOOD)
                latest = replace(propose(shift, pointer), local_marks=snapped_to)
            return latest

        return follow
