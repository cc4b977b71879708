"""What the move, rotate and resize tools share: the selection's frame, and the size of a gizmo."""

import numpy as np

from leveleditor.editing.marks import GOOD, Mark, dot_mark
from leveleditor.editing.tools.select import SelectTool
from leveleditor.editing.workspace import Workspace
from leveleditor.geometry.arrays import AXES, Floats, vector
from leveleditor.geometry.projection import Projection
from leveleditor.geometry.volumes import Volumes, boxes, frames
from leveleditor.model.kinds import described

GIZMO_PIXELS = 85
# A handle whose axis points more nearly at the eye than this cannot be dragged with any control.
END_ON = 0.985


def sight_line(view: Projection, point: Floats) -> Floats:
    """The direction in which the view looks at a point."""
    offset = point - view.eye
    return view.forward if view.is_orthographic else offset / max(float(np.linalg.norm(offset)), 1e-9)


def snap_marks(view: Projection, point: Floats | None) -> list[Mark]:
    return [] if point is None else dot_mark(view, point, GOOD)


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

    @property
    def others_ignored(self) -> frozenset[str]:
        return self.document.selection | self.workspace.visibility.hidden

    def size_in(self, view: Projection) -> float:
        return GIZMO_PIXELS * float(view.pixel_size(self.pivot))

    def label(self, verb: str) -> str:
        return f"{verb} {described(self.document.selected)}"
