"""The maze generator's dialog, with its live preview."""

import secrets
import time
from dataclasses import asdict, dataclass
from typing import Any

from PySide6.QtCore import QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from leveleditor.editing.document import Document
from leveleditor.editing.operations.organise import merged_in, replaced_by_level
from leveleditor.editing.workspace import Workspace
from leveleditor.mazes.algorithms import ALGORITHMS
from leveleditor.mazes.generate import generate
from leveleditor.mazes.options import COUNT_LIMITS, MEASURE_LIMITS, MazeOptions
from leveleditor.model.errors import LevelError
from leveleditor.model.progress import Cancelled
from leveleditor.ui.dialogs.base import FormDialog
from leveleditor.ui.tasks import PATIENCE, Task, run_task
from leveleditor.ui.views.plan_painter import PAPER, view_from_above
from leveleditor.ui.views.storey_picture import paint_storey, slots_in_view
from leveleditor.ui.widgets.editors import ButtonEditor, ChoiceEditor, FlagEditor, NumberEditor
from leveleditor.ui.widgets.form import Field, Row

_POLL_MILLISECONDS = 15
_MOST_STOREYS_SHOWN = 9
_CAPTION = 18
_TITLE = "Generating the maze"


@dataclass(frozen=True)
class Recipe:
    """`generate`'s arguments as the form holds them, and what to do with the result."""

    width: float = 10
    height: float = 10
    seed: float = 1
    algorithm: str = "backtracker"
    loops: float = 0.1
    storeys: float = 1
    coins: float = 0
    keys: float = 0
    cell: float = 2.0
    wall_height: float = 2.5
    replaces: bool = True

    def arguments(self) -> dict[str, Any]:
        """Checked, so that a bad recipe is refused at once."""
        given: dict[str, Any] = asdict(self) | {"seed": int(self.seed) if self.seed % 1 == 0 else self.seed}
        del given["replaces"]
        return asdict(MazeOptions(**given))


def _rows() -> list[Row]:
    def number(name: str, step: float = 1) -> Field:
        return Field(name, NumberEditor(step, (COUNT_LIMITS | MEASURE_LIMITS).get(name)))

    shuffle = ButtonEditor(
        lambda _: "Shuffle", lambda _, accept: accept(lambda old: (old + 1 + secrets.randbelow(99_999)) % 100_000)
    )
    algorithms = ChoiceEditor(lambda: [(algorithm.title, name) for name, algorithm in ALGORITHMS.items()])
    shuffle.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    return [
        Row("Size", "Cells across, and deep", [number("width"), number("height")]),
        Row("Seed", "The same seed gives the same maze", [number("seed"), Field("seed", shuffle)]),
        Row("Algorithm", "Each gives mazes of another character", [Field("algorithm", algorithms)]),
        Row("Loops", "The share of dead ends that are opened, from 0 to 1", [number("loops", 0.01)]),
        Row("Storeys", "Joined by stairs", [number("storeys")]),
        Row("Coins", "How many to scatter", [number("coins")]),
        Row("Keys", "Each opens a door on the way to the finish", [number("keys")]),
        Row("Cell", "The width of a corridor, in metres", [number("cell", 0.1)]),
        Row("Wall height", "In metres", [number("wall_height", 0.1)]),
        Row(
            "",
            "Otherwise the maze is added, at the working height",
            [Field("replaces", FlagEditor("Replace the level"))],
        ),
    ]


class Preview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.document: Document | None = None
        self.stage = ""
        self.setMinimumSize(200, 200)

    def show_stage(self, stage: str) -> None:
        """What is being done, in place of the maze."""
        if stage != self.stage:
            self.stage = stage
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(440, 400)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(PAPER))
            if self.stage:
                painter.setPen(QColor("white"))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self.stage)
                return
            if self.document is None or (extent := self.document.index.extent()) is None:
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            floors = self.document.settings.storeys[:_MOST_STOREYS_SHOWN]
            columns = next(count for count in (1, 2, 3) if count * count >= len(floors))
            rows = -(-len(floors) // columns)
            width, height = self.width() / columns, self.height() / rows - _CAPTION
            middle, size = (extent[0] + extent[1]) / 2, extent[1] - extent[0]
            view = view_from_above(middle[0], middle[2], width, height, 1.08 * max(size[0] / width, size[2] / height))
            for place, floor in enumerate(floors):
                painter.save()
                painter.translate(place % columns * width, place // columns * (height + _CAPTION))
                band = floor - 0.02, floor + size[1] / len(self.document.settings.storeys) * 0.8
                paint_storey(painter, self.document, slots_in_view(self.document, view, band, ()), view, floor)
                painter.setPen(QColor("#8b93a3"))
                caption = QRectF(0, (height + size[2] / view.pixel_size(view.eye)) / 2 + 2, width, _CAPTION)
                painter.drawText(caption, Qt.AlignmentFlag.AlignCenter, f"Storey {place + 1}")
                painter.restore()


class GeneratorDialog(FormDialog[Recipe]):
    """Mazes are made on a thread, so that a large one does not hold the dialog up."""

    def __init__(self, parent: QWidget, workspace: Workspace, recipe: Recipe) -> None:
        self.picture = Preview()
        super().__init__(parent, "Generate a Maze", "Generate", recipe, _rows(), self.picture)
        self._workspace = workspace
        self._making: Task[Document] | None = None
        self._asked_at = 0.0
        self._timer = QTimer(self, interval=_POLL_MILLISECONDS)
        self._timer.timeout.connect(self._collect)
        self.finished.connect(self._give_up)

    def preview(self) -> str:
        self._give_up()
        arguments = self.value.arguments()
        self._making, self._asked_at = Task(lambda: Document(generate(**arguments))), time.monotonic()
        self._timer.start()
        return ALGORITHMS[self.value.algorithm].description

    def accept(self) -> None:
        document, storeys, replaces = self._workspace.document, self._workspace.storeys, self.value.replaces
        try:
            if self._making is None:
                self.preview()
            assert self._making is not None
            level = self._making.result(self, _TITLE).level
            edit = (
                replaced_by_level(document, level)
                if replaces
                else run_task(self, _TITLE, lambda: merged_in(document, storeys, level))
            )
        except Cancelled:
            self._give_up()
        except LevelError as error:
            self.complain(str(error))
        else:
            document.apply(edit, "Generate maze", select=not replaces)
            super().accept()

    def _give_up(self) -> None:
        if self._making:
            self._making.progress.cancel()
        self._making = None
        self._timer.stop()
        self.picture.show_stage("")

    def _collect(self) -> None:
        assert self._making is not None
        if self._making.progress.is_cancelled:
            self._give_up()
            return
        if not self._making.outcome.done():
            if time.monotonic() - self._asked_at > PATIENCE:
                progress = self._making.progress
                share = "" if progress.share is None else f" {progress.share:.0%}"
                self.picture.show_stage(f"{progress.stage or 'Generating'}…{share}")
            return
        self._timer.stop()
        try:
            self.picture.document = self._making.outcome.result()
        except LevelError as error:
            self.picture.document = None
            self.complain(str(error))
        self.picture.show_stage("")
        self.picture.update()
