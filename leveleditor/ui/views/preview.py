"""A dialog's picture of the level that it is about to make."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from leveleditor.editing.document import Document
from leveleditor.geometry.arrays import Bounds
from leveleditor.geometry.projection import Projection
from leveleditor.model.progress import Progress
from leveleditor.ui.background import LatestTask
from leveleditor.ui.views.plan_painter import view_from_above
from leveleditor.ui.views.plan_symbols import DARK
from leveleditor.ui.widgets.handlers import safe_handlers

CAPTION_COLOR = "#8b93a3"
# The picture spans this multiple of the level.
_MARGIN = 1.08
_PROGRESS_MILLISECONDS = 150


def view_of_all(extent: Bounds, width: float, height: float) -> Projection:
    middle, size = (extent[0] + extent[1]) / 2, extent[1] - extent[0]
    return view_from_above(middle[0], middle[2], width, height, _MARGIN * max(size[0] / width, size[2] / height, 1e-3))


@safe_handlers
class Preview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.document: Document | None = None
        self.stage = ""

    def show_level(self, document: Document | None, stage: str = "") -> None:
        """`stage` says what is being done, and is shown in place of the level."""
        if (document, stage) != (self.document, self.stage):
            self.document, self.stage = document, stage
            self.update()

    def show_progress_of(self, work: LatestTask, describe: Callable[[Progress], str]) -> None:
        """Shows a line of progress in place of the level whenever one task takes a while."""
        earlier = None

        def look() -> None:
            nonlocal earlier
            if work.task and work.task is earlier and work.is_pending:
                self.show_level(self.document, describe(work.task.progress))
            earlier = work.task

        timer = QTimer(self, interval=_PROGRESS_MILLISECONDS)
        timer.timeout.connect(look)
        timer.start()

    def paint_level(self, painter: QPainter, document: Document, extent: Bounds) -> None:
        """Each subclass paints the level in its own way."""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(DARK.paper))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.stage:
                painter.setPen(QColor("white"))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self.stage)
            elif self.document and (extent := self.document.index.extent()):
                self.paint_level(painter, self.document, extent)
