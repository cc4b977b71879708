"""Chooses how a script map or a grid maze is read, with a live preview."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPen, QPolygonF
from PySide6.QtWidgets import QDialogButtonBox, QFrame, QPlainTextEdit, QScrollArea, QWidget

from leveleditor.editing.document import Document
from leveleditor.formats.base import GRID_MEASURES, Format, ReadOptions, read_source
from leveleditor.formats.files import open_level
from leveleditor.formats.grids.format import plan_of
from leveleditor.formats.grids.plan import Plan, level_of
from leveleditor.formats.script.selection import ArraySummary, Outline
from leveleditor.geometry.arrays import Bounds, vector
from leveleditor.geometry.projection import Projection
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.errors import LevelError
from leveleditor.model.roles import ROLES
from leveleditor.model.shapes import Marker
from leveleditor.model.words import counted
from leveleditor.ui.background import LatestTask
from leveleditor.ui.script_maps.source_view import SourcePicture, SourceText
from leveleditor.ui.views.plan_painter import qcolor
from leveleditor.ui.views.preview import CAPTION_COLOR, Preview, view_of_all
from leveleditor.ui.views.storey_picture import MAX_IN_DETAIL, paint_storey, slots_in_view
from leveleditor.ui.widgets.basics import column, label, ok_and_cancel, row, set_note
from leveleditor.ui.widgets.dialogs import Dialog
from leveleditor.ui.widgets.editors import ChoiceEditor, FlagEditor, TextEditor, Update
from leveleditor.ui.widgets.form import Field, Form, Row
from leveleditor.ui.widgets.handlers import safe_handlers
from leveleditor.ui.widgets.number_editor import NumberEditor

# These are in pixels.
_FRONT_HEIGHT, _RING_RADIUS = 96, 7
# These corners of a volume go around its XY face.
_FACE = [0, 2, 6, 4]
_MAX_ARRAYS = 100
_MAX_NAME_LENGTH = 24
# The dialog shows these choices itself.
_LEFT_OUT = re.compile(r"left out; (to read it|choose another level)")


@safe_handlers
class ImportPreview(Preview):
    # It carries a place on the ground, as x and z.
    clicked = Signal(float, float)

    def __init__(self, shows_front: bool) -> None:
        super().__init__()
        self._front_height = _FRONT_HEIGHT if shows_front else 0
        self.setMinimumSize(320, 300)

    def sizeHint(self) -> QSize:
        return QSize(520, 460)

    @property
    def view(self) -> Projection | None:
        if self.document is None or (extent := self.document.index.extent()) is None:
            return None
        return view_of_all(extent, self.width(), self.height() - self._front_height)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (view := self.view) and event.button() == Qt.MouseButton.LeftButton:
            scale, offset = view.pixel_size(view.eye), event.position() - QPointF(view.width, view.height) / 2
            self.clicked.emit(view.eye[0] + offset.x() * scale, view.eye[2] + offset.y() * scale)

    def paint_level(self, painter: QPainter, document: Document, extent: Bounds) -> None:
        if view := self.view:
            self._paint_plan(painter, document, view, extent)
        if self._front_height:
            self._paint_front(painter, document, extent)

    def _paint_plan(self, painter: QPainter, document: Document, view: Projection, extent: Bounds) -> None:
        low, high = extent[0][1], extent[1][1]
        floor = next((item.position[1] for item in document.markers), low)
        paint_storey(painter, document, slots_in_view(document, view, (low - 1, high + 1), ()), view, floor)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for item in document.with_role("start", "finish")[:MAX_IN_DETAIL]:  # In a large maze they would be specks.
            painter.setPen(QPen(QColor(ROLES[item.role].color), 2))
            painter.drawEllipse(QPointF(*view.project(vector(item.position))), _RING_RADIUS, _RING_RADIUS)

    def _paint_front(self, painter: QPainter, document: Document, extent: Bounds) -> None:
        area = QRectF(0, self.height() - self._front_height, self.width(), self._front_height)
        painter.setPen(QColor(CAPTION_COLOR))
        painter.drawLine(area.topLeft(), area.topRight())
        painter.drawText(QPointF(6, 14), "From above")
        painter.drawText(area.topLeft() + QPointF(6, 14), "From the front")
        area.adjust(8, 20, -8, -8)
        middle, size = (extent[0] + extent[1]) / 2, extent[1] - extent[0]
        scale = 1 / max(size[0] / area.width(), size[1] / area.height(), 1e-3)
        objects = list(document.objects.values())
        objects = [item for item in objects[:: len(objects) // MAX_IN_DETAIL + 1] if not isinstance(item, Marker)]
        corners = (volumes_of(objects, document.pawn).corners()[:, _FACE] - middle)[..., :2] * [scale, -scale]
        for item, outline in zip(objects, corners.tolist(), strict=True):
            is_floor = abs(item.rotation[0]) == 90
            painter.setPen(QPen(qcolor(ROLES[item.role].color + ("ff" if is_floor else "90")), 3 if is_floor else 1))
            painter.drawPolygon(QPolygonF([area.center() + QPointF(x, y) for x, y in outline]))


@dataclass(frozen=True)
class Choices:
    """For a script, `options.array` names every array that is wanted."""

    options: ReadOptions
    # A click in a grid's preview places this.
    click: str = "start"


class _CellEditor(TextEditor):
    def text_of(self, value: Any) -> str:
        return f"{value[0]}, {value[1]}"

    def update_for(self, text: str) -> Update:
        match = re.fullmatch(r"\s*([0-9]{1,9})[\s,;]+([0-9]{1,9})\s*", text)
        if text.strip() and not match:
            raise LevelError("Give a column and a row, counted from 0, such as 3, 0.")
        return lambda _: (int(match[1]), int(match[2])) if match else None


class _WallsEditor(TextEditor):
    def text_of(self, value: Any) -> str:
        return ", ".join(value)

    def update_for(self, text: str) -> Update:
        return lambda _: text


def _grid_rows(kind: Format, plan: Callable[[], Plan | None]) -> list[Row]:
    """`plan` gives what was last read."""

    def layers() -> Sequence[str]:
        return found.layers if (found := plan()) else ()

    def metres(name: str) -> list[Field]:
        return [Field(f"options.{name}", NumberEditor(0.1, GRID_MEASURES[name], unit="m"))]

    def cell(name: str) -> list[Field]:
        return [Field(f"options.{name}", _CellEditor("as in the file"))]

    has_walls = "wall" in kind.options
    ends = ChoiceEditor(
        lambda: [("The start", "start"), ("The finish", "finish"), *[("What is wall", "wall")] * has_walls]
    )
    layer = ChoiceEditor(lambda: [(name, str(number)) for number, name in enumerate(layers(), 1)])

    def layer_of(_: Choices) -> str | None:
        return str(found.layers.index(found.layer) + 1) if (found := plan()) and found.layers else None

    return [
        Row(
            "Layer",
            "Which of the file's mazes to read",
            [Field("options.layer", layer, read=layer_of)],
            lambda _: len(layers()) > 1,
        ),
        Row(
            "Walls",
            "The letters, numbers or colours that are walls",
            [Field("options.wall", _WallsEditor("guessed"))],
            lambda _: has_walls,
        ),
        Row("Cell width", "The width of a cell, in metres", metres("cell")),
        Row("Wall height", "In metres", metres("wall_height")),
        Row("Start", "Its column and row, counted from 0 at the top left", cell("start")),
        Row("Finish", "Its column and row, counted from 0 at the top left", cell("finish")),
        Row("A click sets", "Click a cell in the maze on the right", [Field("click", ends)]),
    ]


def _script_rows(outline: Outline, level: int | None) -> list[Row]:
    def with_options(choices: Choices, **changes: Any) -> Choices:
        return replace(choices, options=replace(choices.options, **changes))

    def with_level(choices: Choices, wanted: int) -> Choices:
        return with_options(choices, level=wanted, array=outline.chosen(ReadOptions(level=wanted))[1])

    def array(offer: ArraySummary) -> Row:
        def with_role(choices: Choices, role: str | None) -> Choices:
            roles = {**choices.options.array, offer.name: role}
            return with_options(choices, array={name: role for name, role in roles.items() if role})

        roles = ChoiceEditor(lambda: [("Leave out", None), *((role.capitalize(), role) for role in ROLES)])
        field = Field(f"array {offer.name}", roles, with_role, read=lambda each: each.options.array.get(offer.name))
        name = offer.name if len(offer.name) <= _MAX_NAME_LENGTH else f"…{offer.name[1 - _MAX_NAME_LENGTH :]}"
        return Row(f"{name}  ({offer.rows:,})", f"The role of the rows that start on line {offer.line}", [field])

    def negated(axis: str) -> Field:
        def write(choices: Choices, wanted: bool) -> Choices:
            others = choices.options.negate.replace(axis, "")
            return with_options(choices, negate=others + axis if wanted else others)

        return Field(f"negate {axis}", FlagEditor(axis.upper()), write, read=lambda each: axis in each.options.negate)

    def switch(name: str, title: str, text: str, tip: str) -> Row:
        return Row(title, tip, [Field(f"options.{name}", FlagEditor(text))])

    levels = ChoiceEditor(lambda: [(str(number), number) for number in outline.levels])
    # fmt: off
    return [
        Row("Level", "The number in mapArray[N] and the like", [Field("options.level", levels, with_level)],
            lambda _: outline.levels),
        Row("Arrays"),
        *map(array, outline.offers(level)[:_MAX_ARRAYS]),
        Row("Where the game differs"),
        switch("swap_size", "Size", "Height comes first", "The game's rows give the height before the width"),
        Row("Negate", "Coordinates that the game draws with a minus sign", [negated(axis) for axis in "xyz"]),
        switch("opacity_cell", "Tenth cell", "Is the opacity", "The cell after the background, from 0 to 1"),
        switch("all_keys", "Finish", "Needs all keys", "Otherwise any one key opens it"),
    ]
    # fmt: on


class ImportDialog(Dialog):
    """`content` is a script's outline, or a grid maze's picture or text."""

    def __init__(
        self,
        parent: QWidget,
        path: Path,
        options: ReadOptions,
        kind: Format,
        content: Outline | QImage | str,
        take: Callable[[ReadOptions], None],
    ) -> None:
        super().__init__(parent, f"Import {path.name}")
        outline = content if isinstance(content, Outline) else None
        self._path, self._kind, self._outline, self._take = path, kind, outline, take
        self._plan: Plan | None = None
        self.source: SourcePicture | SourceText | None = None
        if outline:
            level, roles = outline.chosen(options)
            options = replace(options, level=level, array=roles)
        self.choices = Choices(options)
        # This is the width of a cell in the picture, which may be older than the choices.
        self._shown_cell = options.cell
        self._reading = LatestTask(self._refuse)
        self.finished.connect(lambda: self._reading.cancel())
        self.picture = ImportPreview(shows_front=outline is not None)
        self.picture.show_progress_of(self._reading, lambda _: "Reading…")
        self.note, self.warnings = label(style="faint", wraps=True), QPlainTextEdit(readOnly=True)
        self.warnings.setFixedHeight(4 * self.fontMetrics().lineSpacing() + 12)
        self.warnings.hide()
        self.buttons = ok_and_cancel(self, "Import")
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setFrameShape(QFrame.Shape.NoFrame)
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        body = row(self._scroller, self.picture, spacing=8)
        body.setStretch(1, 1)
        self.setLayout(column(body, self.warnings, self.note, self.buttons, margin=8, spacing=6))
        if not isinstance(content, Outline):
            self.source = SourceText(content) if isinstance(content, str) else SourcePicture(content)
            if isinstance(self.source, SourcePicture):
                self.source.picked.connect(lambda color: self._set(wall=color))
            body.insertWidget(1, self.source, 1)
            self.picture.setCursor(Qt.CursorShape.CrossCursor)
            self.picture.clicked.connect(self._place)
        self._make_form()
        self._read()

    @property
    def options(self) -> ReadOptions:
        """The default arrays are not named, so that a reload finds any that the script has gained."""
        options = self.choices.options
        is_usual = self._outline and self._outline.chosen(ReadOptions(level=options.level))[1] == options.array
        return replace(options, array={}) if is_usual else options

    def accept(self) -> None:
        options = self.options
        super().accept()
        self._take(options)

    def _make_form(self) -> None:
        rows = (
            _script_rows(self._outline, self.choices.options.level)
            if self._outline
            else _grid_rows(self._kind, lambda: self._plan)
        )
        self.form = Form(rows, self._changed)
        self.form.refused.connect(lambda message: set_note(self.note, message, is_error=True))
        for editor in self.form.findChildren(NumberEditor):
            editor.follow_typing()
        self.form.show_targets([self.choices])
        if old := self._scroller.takeWidget():
            old.deleteLater()  # One of its editors may be the caller.
        self._scroller.setWidget(self.form)
        self._scroller.setFixedWidth(max(self.form.sizeHint().width() + 24, 290))

    def _changed(self, values: Sequence[Choices], step: str = "", gesture: Hashable | None = None) -> None:
        old, self.choices = self.choices, values[0]
        if old.options.level != self.choices.options.level:
            self._make_form()
        self.form.show_targets([self.choices])
        if old.options != self.choices.options:
            self._read()

    def _place(self, x: float, z: float) -> None:
        plan, col, row = self._plan, int(x // self._shown_cell), int(z // self._shown_cell)
        if plan is None or not (0 <= row < len(plan.solid) and 0 <= col < plan.solid.shape[1]):
            return
        if self.choices.click != "wall":
            self._set(**{self.choices.click: (col, row)})
        elif plan.kinds is not None and (name := plan.names[plan.kinds[row, col]]):
            # A picture has one colour of wall. In a grid of several kinds, a click adds one or takes it away.
            walls = sorted({*plan.walls} ^ {name.upper()}) if len({*plan.names} - {""}) > 2 else [name]
            self._set(wall=walls)

    def _set(self, **options: Any) -> None:
        self._changed([replace(self.choices, options=replace(self.choices.options, **options))])

    def _read(self) -> None:
        self._reading.cancel()
        if self._outline and not self.choices.options.array:
            self.picture.show_level(None)
            self._say("Give at least one array a role.", False)
            return
        path, options, kind = self._path, self.options, None if self._outline else self._kind

        def work() -> tuple[Document, list[str], Plan | None]:
            if kind is None:
                opened = open_level(path, options)
                return Document(opened.level), opened.warnings, None
            plan = plan_of(kind.name, source := read_source(path), options)
            return Document(level_of(plan, source, options)), [*source.warnings, *source.remarks], plan

        self._reading.start(work, self._show)

    def _show(self, read: tuple[Document, list[str], Plan | None]) -> None:
        (document, warnings, self._plan), self._shown_cell = read, self.choices.options.cell
        if self._plan and isinstance(self.source, SourceText):
            self.source.show_lines(self._plan.lines)
            self.form.show_targets([self.choices])
        self.picture.show_level(document)
        self._say(_described(document), True, [line for line in warnings if not _LEFT_OUT.search(line)])

    def _refuse(self, message: str) -> None:
        # A grid's picture stays, for another click.
        self.picture.show_level(None if self._outline else self.picture.document)
        *warnings, cause = message.splitlines()
        self._say(cause.removeprefix(f"{self._path}:").strip(), False, warnings)

    def _say(self, note: str, usable: bool, warnings: Sequence[str] = ()) -> None:
        set_note(self.note, note, is_error=not usable)
        self.warnings.setPlainText("\n".join(line.replace(str(self._path), self._path.name, 1) for line in warnings))
        if warnings:  # It then stays, so that the maze does not move between two clicks.
            self.warnings.show()
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(usable)


def _described(document: Document) -> str:
    counts = Counter({role: len(ids) for role, ids in document.by_role.items()})
    roles = ", ".join(f"{role} {counts[role]:,}" for role in ROLES if counts[role])
    extent = document.index.extent()
    size = "" if extent is None else " × ".join(f"{round(length, 1):,g}" for length in (extent[1] - extent[0])[::2])
    return f"{counted(counts.total(), 'object')} on {size} m: {roles}"
