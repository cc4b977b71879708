"""A short list whose rows lead to places in the level, such as the steps of a route."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from leveleditor.model.values import Vec3
from leveleditor.ui.widgets import theme
from leveleditor.ui.widgets.handlers import safe_handlers

# A list shows this many lines before it scrolls, or more if they fit a quarter of the window.
_MAX_LINES = 8


class Place(NamedTuple):
    text: str
    tip: str
    position: Vec3
    object_id: str | None = None
    color: str | None = None


@safe_handlers
class PlaceList(QListWidget):
    """It is hidden while it has fewer than two rows, which would say nothing."""

    def __init__(self, tip: str, go_to: Callable[[Place], None]) -> None:
        super().__init__()
        self._places: list[Place] = []
        self.setToolTip(tip)
        self.setIconSize(QSize(12, 12))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setWordWrap(True)
        self.itemClicked.connect(lambda item: go_to(self._places[self.row(item)]))

    def show_places(self, places: list[Place]) -> None:
        if places != self._places:
            self._places = places
            self.clear()
            for place in places:
                item = QListWidgetItem(place.text, self)
                item.setToolTip(theme.plain_tip(place.tip))
                if place.color:
                    item.setData(Qt.ItemDataRole.DecorationRole, QColor(place.color))
            self._fit_rows()
        self.setVisible(len(places) > 1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        # Qt is still placing the scroll bar, and would overwrite a layout made now.
        QTimer.singleShot(0, self, self._fit_rows)

    def _fit_rows(self) -> None:
        self.doItemsLayout()
        rows = sum(self.visualItemRect(self.item(row)).height() for row in range(min(self.count(), 4 * _MAX_LINES)))
        most = max(_MAX_LINES * self.fontMetrics().height(), self.window().height() // 4)
        self.setFixedHeight(min(rows, most) + 2 * self.frameWidth() + 4)
