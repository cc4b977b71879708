"""The maze generator's dialog, with its live preview."""

import secrets
from dataclasses import asdict, dataclass, replace
from typing import Any

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QSizePolicy, QWidget

from leveleditor.editing.document import Document
from leveleditor.editing.edit import Edit
from leveleditor.editing.operations.organise import merged_in, replaced_by_level
from leveleditor.editing.workspace import Workspace
from leveleditor.geometry.arrays import Bounds
from leveleditor.mazes.algorithms import ALGORITHMS
from leveleditor.mazes.generate import generate
from leveleditor.mazes.options import COUNT_LIMITS, MEASURE_LIMITS, MazeOptions
from leveleditor.model.errors import LevelError
from leveleditor.model.level import Level
from leveleditor.model.progress import Cancelled, Progress
from leveleditor.ui.background import LatestTask, run_task
from leveleditor.ui.commands import Action, MenuEntries, section
from leveleditor.ui.files.files import Files
from leveleditor.ui.views.area import ViewArea
from leveleditor.ui.views.preview import CAPTION_COLOR, Preview, view_of_all
from leveleditor.ui.views.storey_picture import paint_storey, slots_in_view
from leveleditor.ui.widgets.dialogs import FormDialog
from leveleditor.ui.widgets.editors import ButtonEditor, ChoiceEditor, FlagEditor
from leveleditor.ui.widgets.form import Field, Row
from leveleditor.ui.widgets.number_editor import NumberEditor

_MAX_STOREYS_SHOWN = 9
_CAPTION_PIXELS = 18
_TITLE = "Generating the maze"


@dataclass(frozen=True)
class MazeSettings:
    """Holds `generate`'s arguments as the form edits them, and whether the maze replaces the level."""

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
        """Raises `LevelError` for a bad value, so that it is reported before any work starts."""
        given: dict[str, Any] = asdict(self) | {"seed": int(self.seed) if self.seed % 1 == 0 else self.seed}
        del given["replaces"]
        return asdict(MazeOptions(**given))


def _rows() -> list[Row]:
    def number(name: str, step: float = 1, unit: str = "") -> Field:
        return Field(name, NumberEditor(step, (COUNT_LIMITS | MEASURE_LIMITS).get(name), unit=unit))

    shuffle = ButtonEditor(
        lambda _: "Shuffle", lambda _, accept: accept(lambda old: (old + 1 + secrets.randbelow(99_999)) % 100_000)
    )
    algorithms = ChoiceEditor(lambda: [(algorithm.title, name) for name, algorithm in ALGORITHMS.items()])
    shuffle.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    return [
        Row("Cells", "Across, and deep", [number("width", unit="across"), number("height", unit="deep")]),
        Row("Seed", "The same seed gives the same maze", [number("seed"), Field("seed", shuffle)]),
        Row("Algorithm", "Each gives mazes of another character", [Field("algorithm", algorithms)]),
        Row("Loops", "The share of dead ends that are opened, from 0 to 1", [number("loops", 0.01, "0 to 1")]),
        Row("Storeys", "Joined by stairs", [number("storeys")]),
        Row("Coins", "How many to scatter", [number("coins")]),
        Row("Keys", "Each opens a door on the way to the finish", [number("keys")]),
        Row("Cell width", "The width of a corridor, in metres", [number("cell", 0.1, "m")]),
        Row("Wall height", "In metres", [number("wall_height", 0.1, "m")]),
        Row(
            "",
            "Otherwise the maze is added, at the working height",
            [Field("replaces", FlagEditor("Replace the level"))],
        ),
    ]


class MazePreview(Preview):
    """Shows the storeys side by side."""

    def __init__(self) -> None:
        super().__init__()
        self.setMinimumSize(200, 200)

    def sizeHint(self) -> QSize:
        return QSize(440, 400)

    def paint_level(self, painter: QPainter, document: Document, extent: Bounds) -> None:
        floors = document.settings.storeys[:_MAX_STOREYS_SHOWN]
        columns = next(count for count in (1, 2, 3) if count * count >= len(floors))
        rows = -(-len(floors) // columns)
        width, height = self.width() / columns, self.height() / rows - _CAPTION_PIXELS
        view, size = view_of_all(extent, width, height), extent[1] - extent[0]
        for place, floor in enumerate(floors):
            painter.save()
            painter.translate(place % columns * width, place // columns * (height + _CAPTION_PIXELS))
            band = floor - 0.02, floor + size[1] / len(document.settings.storeys) * 0.8
            paint_storey(painter, document, slots_in_view(document, view, band, ()), view, floor)
            painter.setPen(QColor(CAPTION_COLOR))
            caption = QRectF(0, (height + size[2] / view.pixel_size(view.eye)) / 2 + 2, width, _CAPTION_PIXELS)
            painter.drawText(caption, Qt.AlignmentFlag.AlignCenter, f"Storey {place + 1}")
            painter.restore()


class GeneratorDialog(FormDialog[MazeSettings]):
    """Mazes are made on a thread, so that a large one does not hold the dialog up."""

    def __init__(self, parent: QWidget, workspace: Workspace, settings: MazeSettings, keeps_settings: bool) -> None:
        """`keeps_settings` is whether the sky, the rules and the properties outlast a level that is replaced."""
        self.picture = MazePreview()
        super().__init__(parent, "Generate a Maze", "Generate", settings, _rows(), self.picture)
        self._workspace, self._keeps_settings = workspace, keeps_settings
        # This is the maze for the current settings, once it is made. The picture may still show an older one.
        self._made: Document | None = None
        self._generating = LatestTask(self._refuse)
        self.picture.show_progress_of(self._generating, _progress_text)
        self.finished.connect(self._cancel)

    def preview(self) -> str:
        self._cancel()
        arguments = self.value.arguments()
        self._generating.start(lambda: Document(generate(**arguments)), self._show)
        return ALGORITHMS[self.value.algorithm].description

    def accept(self) -> None:
        try:
            edit = self._edit(self._maze())
        except Cancelled:
            self._cancel()
        except LevelError as error:
            self._refuse(str(error))
        else:
            self._workspace.document.apply(
                edit, "Generate maze", select=not self.value.replaces, exact=self.value.replaces
            )
            super().accept()

    def _maze(self) -> Level:
        if self._made is not None:
            return self._made.level
        if not self._generating.is_pending:  # An earlier wait for it was cancelled.
            self.preview()
        assert self._generating.task is not None
        return self._generating.task.result_with_progress(self, _TITLE).level

    def _edit(self, maze: Level) -> Edit:
        document, storeys = self._workspace.document, self._workspace.storeys
        if not self.value.replaces:
            return run_task(self, _TITLE, lambda: merged_in(document, storeys, maze))
        edit = replaced_by_level(document, maze)
        return edit if self._keeps_settings else replace(edit, settings=maze.settings)

    def _cancel(self) -> None:
        self._generating.cancel()
        self._made = None
        self.picture.show_level(self.picture.document)

    def _show(self, maze: Document) -> None:
        self._made = maze
        self.picture.show_level(maze)

    def _refuse(self, message: str) -> None:
        self.picture.show_level(None)
        self.show_error(message)


def _progress_text(progress: Progress) -> str:
    share = "" if progress.share is None else f" {progress.share:.0%}"
    return f"{progress.stage or 'Generating'}…{share}"


def generator_actions(parent: QWidget, workspace: Workspace, files: Files, views: ViewArea) -> MenuEntries:
    last_used = MazeSettings()

    def open_dialog() -> None:
        # An unedited sample has nothing of the designer's to keep, not even its name.
        is_unedited_sample = files.is_sample and not workspace.document.history.has_edits
        dialog = GeneratorDialog(parent, workspace, last_used, keeps_settings=not is_unedited_sample)
        dialog.accepted.connect(lambda: generated(dialog.value, is_unedited_sample))
        dialog.open()

    def generated(settings: MazeSettings, was_unedited_sample: bool) -> None:
        nonlocal last_used
        last_used = settings
        if settings.replaces:
            workspace.visibility.reveal()
            workspace.storeys.work_at(0.0)
            if was_unedited_sample:
                files.forget_name()
        views.frame_ids(frozenset())

    # fmt: off
    return section("Level",
        Action("generate", "Generate Maze…", "Make a maze of ordinary objects, with a live preview", open_dialog,
            "Ctrl+M", "auto-fix", toolbar=True, captioned=True),
    )
    # fmt: on
