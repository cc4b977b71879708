"""Strips above the views that say what is wrong until it is mended, and take no keys from the work."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy, QWidget

from leveleditor.ui.widgets.basics import column, label, row

Choices = Mapping[str, Callable[[], object]]


class Alert(QFrame):
    def __init__(self, text: str, choices: Choices) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.text = text
        self.buttons = {title: QPushButton(title) for title in choices}
        for title, button in self.buttons.items():
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
            button.clicked.connect(lambda _=False, choice=choices[title]: choice())
        words = label(text, wraps=True)
        words.setIndent(4)
        words.setMinimumWidth(1)  # or a long name would widen the window
        line = row(words, *self.buttons.values(), margin=4)
        line.setStretch(0, 1)
        self.setLayout(line)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """As high as its lines of text, where Qt would leave room for many more."""
        self.setFixedHeight(self.heightForWidth(self.width()))


class Alerts(QWidget):
    """At most one strip for each topic."""

    def __init__(self) -> None:
        super().__init__()
        self.shown: dict[str, Alert] = {}
        self._column = column(spacing=1)
        self.setLayout(self._column)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.hide()

    def tell(self, topic: str, text: str, choices: Choices | None = None, dismiss: str = "Dismiss") -> None:
        if topic in self.shown and self.shown[topic].text == text:
            return
        self.clear(topic)
        self.shown[topic] = Alert(text, {**(choices or {}), dismiss: lambda: self.clear(topic)})
        self._column.addWidget(self.shown[topic])
        self.show()

    def clear(self, topic: str) -> None:
        if alert := self.shown.pop(topic, None):
            alert.hide()
            alert.deleteLater()
            self.setVisible(bool(self.shown))
