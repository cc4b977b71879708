"""Labels over a view. Small widgets are far cheaper than painting text over the whole view."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLabel, QWidget

from leveleditor.editing.marks import Label, Mark
from leveleditor.geometry.projection import Projection
from leveleditor.ui.widgets.basics import label

_ABOVE, _BELOW = QPoint(14, -30), QPoint(14, 10)


def overlay_label(parent: QWidget, style: str = "") -> QLabel:
    """Returns a hidden label with light text on a dark background, which is legible over any picture."""
    widget = label()
    widget.setParent(parent)
    widget.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    widget.setStyleSheet(f"background: #d014161a; color: white; border-radius: 4px; padding: 3px 7px; {style}")
    widget.hide()
    return widget


def set_overlay_text(widget: QLabel, text: str) -> None:
    if widget.text() != text:
        widget.setText(text)
        widget.adjustSize()
    widget.setVisible(bool(text))


def fit_overlay(widget: QLabel, room: int) -> None:
    """Wraps the text only if it is wider than the room."""
    widget.setWordWrap(False)
    width = min(widget.sizeHint().width(), room)
    widget.setWordWrap(True)
    widget.resize(width, widget.heightForWidth(width))


class Labels:
    def __init__(self, parent: QWidget) -> None:
        self._parent = parent
        self._labels: list[QLabel] = []

    @property
    def texts(self) -> list[str]:
        return [widget.text() for widget in self._labels if widget.isVisible()]

    def show(self, marks: Sequence[Mark], view: Projection, corner: QPoint | None = None) -> None:
        labels = [mark for mark in marks if isinstance(mark, Label) and view.in_front(mark.point)]
        places = [view.project(mark.point) for mark in labels]
        seen = [
            (mark, x, y)
            for mark, (x, y) in zip(labels, places, strict=True)
            if 0 <= x <= view.width and 0 <= y <= view.height
        ]
        self._labels += [overlay_label(self._parent) for _ in range(len(seen) - len(self._labels))]
        for widget, (mark, x, y) in zip(self._labels, seen, strict=False):
            set_overlay_text(widget, mark.text)
            place = QPoint(round(x), round(y)) + (_BELOW if mark.below else _ABOVE) + (corner or QPoint())
            room = self._parent.size() - widget.size()
            widget.move(max(min(place.x(), room.width()), 0), max(min(place.y(), room.height()), 0))
            while any(
                widget.geometry().intersects(other.geometry()) for other in self._labels[: self._labels.index(widget)]
            ):
                widget.move(widget.x(), widget.y() + widget.height() + 1)
        for widget in self._labels[len(seen) :]:
            widget.hide()
