"""The problems, each with its fix as a link under it."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter
from PySide6.QtWidgets import QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from leveleditor.analysis.checks.problems import Problem, Severity
from leveleditor.ui.widgets import theme
from leveleditor.ui.widgets.handlers import safe_handlers

Index = QModelIndex | QPersistentModelIndex
SEVERITY_ICONS: dict[Severity, tuple[str, str]] = {
    "error": ("close-circle", "#e5484d"),
    "warning": ("alert", "#e0a020"),
}
_WRAPPED = Qt.TextFlag.TextWordWrap
# These are in pixels.
_PAD, _ICON = 5, 16


@safe_handlers
class ProblemList(QListWidget):
    chosen = Signal(object)
    fix_clicked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.problems: list[Problem] = []
        self.setItemDelegate(_Row(self))
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMouseTracking(True)
        self.setAccessibleName("Problems")

    @property
    def current(self) -> Problem | None:
        return self.problems[self.currentRow()] if self.currentRow() >= 0 else None

    def show_problems(self, problems: list[Problem]) -> None:
        if problems == self.problems:
            return
        was, scrolled = self.current, self.verticalScrollBar().value()
        self.clear()
        self.problems = problems
        for row, problem in enumerate(problems):
            self.addItem(problem.message)
            self.item(row).setToolTip(f"{problem.code}: click to select and frame it")
            if was and (was.code, was.object_ids) == (problem.code, problem.object_ids):
                self.setCurrentRow(row)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)

    def texts_in(self, row: int, top: int) -> tuple[QRect, QRect]:
        """Returns the rectangles of a row's message and of its fix."""
        problem, metrics = self.problems[row], self.fontMetrics()
        room = QRect(2 * _PAD + _ICON, top + _PAD, self.viewport().width() - 3 * _PAD - _ICON, 0)
        message = metrics.boundingRect(room, _WRAPPED, problem.message)
        room.moveTop(message.bottom() + 3)
        return message, metrics.boundingRect(room, _WRAPPED, problem.fix.title) if problem.fix else room

    def fix_at(self, event: QMouseEvent) -> Problem | None:
        spot = event.position().toPoint()
        index = self.indexAt(spot)
        is_on_fix = index.isValid() and self.texts_in(index.row(), self.visualRect(index).top())[1].contains(spot)
        return self.problems[index.row()] if is_on_fix and self.problems[index.row()].fix else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.setCursor(Qt.CursorShape.PointingHandCursor if self.fix_at(event) else Qt.CursorShape.ArrowCursor)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click has moved the list, and the second must not fix what has come under the pointer."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (problem := self.fix_at(event)):
            self.fix_clicked.emit(problem)
        elif (index := self.indexAt(event.position().toPoint())).isValid():
            self.setCurrentIndex(index)
            self.chosen.emit(self.current)


@safe_handlers
class _Row(QStyledItemDelegate):
    def __init__(self, view: ProblemList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, self._view.texts_in(index.row(), 0)[1].bottom() + _PAD)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        problem, colors, box = self._view.problems[index.row()], theme.current(), option.rect
        message, fix = self._view.texts_in(index.row(), box.top())
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, QColor("#40" + colors.accent[1:]))
        theme.icon(*SEVERITY_ICONS[problem.severity]).paint(painter, QRect(_PAD, box.top() + _PAD, _ICON, _ICON))
        painter.setPen(QColor(colors.text))
        painter.drawText(message, _WRAPPED, problem.message)
        if problem.fix:
            painter.setPen(QColor(colors.link))
            painter.drawText(fix, _WRAPPED, problem.fix.title)
            theme.icon("wrench", colors.link).paint(painter, QRect(_PAD + 1, fix.top() + 1, _ICON - 2, _ICON - 2))
