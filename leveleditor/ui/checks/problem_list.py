"""The problems, each with its fixes as links under it."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter
from PySide6.QtWidgets import QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from leveleditor.analysis.checks.problems import Fix, Problem, Severity
from leveleditor.ui.checks.breakage import fixes_of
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
    # It carries the problem, and the fix.
    fix_clicked = Signal(object, object)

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

    def texts_in(self, row: int, top: int) -> list[QRect]:
        """Returns the rectangles of a row's message and of each of its fixes."""
        problem, metrics = self.problems[row], self.fontMetrics()
        room = QRect(2 * _PAD + _ICON, top + _PAD, self.viewport().width() - 3 * _PAD - _ICON, 0)
        found = []
        for text in (problem.message, *(fix.title for fix in fixes_of(problem))):
            found.append(metrics.boundingRect(room, _WRAPPED, text))
            room.moveTop(found[-1].bottom() + 3)
        return found

    def fix_at(self, event: QMouseEvent) -> tuple[Problem, Fix] | None:
        if not (index := self.indexAt(spot := event.position().toPoint())).isValid():
            return None
        problem, boxes = self.problems[index.row()], self.texts_in(index.row(), self.visualRect(index).top())[1:]
        return next(
            ((problem, fix) for fix, box in zip(fixes_of(problem), boxes, strict=True) if box.contains(spot)), None
        )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.setCursor(Qt.CursorShape.PointingHandCursor if self.fix_at(event) else Qt.CursorShape.ArrowCursor)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click has moved the list, and the second must not fix what has come under the pointer."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (chosen := self.fix_at(event)):
            self.fix_clicked.emit(*chosen)
        elif (index := self.indexAt(event.position().toPoint())).isValid():
            self.setCurrentIndex(index)
            self.chosen.emit(self.current)


@safe_handlers
class _Row(QStyledItemDelegate):
    def __init__(self, view: ProblemList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, self._view.texts_in(index.row(), 0)[-1].bottom() + _PAD + 2)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        problem, colors, box = self._view.problems[index.row()], theme.current(), option.rect
        message, *links = self._view.texts_in(index.row(), box.top())
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, QColor("#40" + colors.accent[1:]))
        theme.icon(*SEVERITY_ICONS[problem.severity]).paint(painter, QRect(_PAD, box.top() + _PAD, _ICON, _ICON))
        painter.setPen(QColor(colors.text))
        painter.drawText(message, _WRAPPED, problem.message)
        painter.setPen(QColor(colors.link))
        for fix, link in zip(fixes_of(problem), links, strict=True):
            painter.drawText(link, _WRAPPED, fix.title)
            theme.icon("wrench", colors.link).paint(painter, QRect(_PAD + 1, link.top() + 1, _ICON - 2, _ICON - 2))
