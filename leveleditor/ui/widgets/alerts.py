"""Banners above the views that report a problem until it is fixed. They never take the keyboard."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QMessageBox, QPushButton, QSizePolicy, QWidget

from leveleditor.ui.widgets.basics import column, label, message_box, row
from leveleditor.ui.widgets.handlers import safe_handlers

Choices = Mapping[str, Callable[[], object]]
_MAX_WARNINGS_SHOWN = 5
_MAX_WARNING_LENGTH = 240


@safe_handlers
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
        words.setMinimumWidth(1)  # A long name would otherwise widen the window.
        line = row(words, *self.buttons.values(), margin=4)
        line.setStretch(0, 1)
        self.setLayout(line)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Fits the height to the text. Qt would leave room for many more lines."""
        self.setFixedHeight(self.heightForWidth(self.width()))


class Alerts(QWidget):
    """Holds at most one banner for each topic."""

    def __init__(self) -> None:
        super().__init__()
        self.shown: dict[str, Alert] = {}
        self.warnings: Sequence[str] = ()
        self._hides_warnings = False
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
        self._show_banners()

    def warn(self, lines: Sequence[str]) -> None:
        """Shows the first, and has the rest behind a button. They replace the last warnings."""
        self.warnings = lines
        self.clear("warnings")
        if lines:
            first = lines[0] if len(lines[0]) <= _MAX_WARNING_LENGTH else lines[0][:_MAX_WARNING_LENGTH] + "…"
            text = f"{len(lines):,} warnings. {first}" if len(lines) > 1 else first
            self.tell("warnings", text, {"Details…": self._show_warnings} if text != lines[0] else {})

    def clear(self, topic: str) -> None:
        if alert := self.shown.pop(topic, None):
            alert.hide()
            alert.deleteLater()
            self._show_banners()

    def hide_warnings(self, hidden: bool) -> None:
        """Only warnings can be hidden, because the other banners are about work that may be lost."""
        self._hides_warnings = hidden
        self._show_banners()

    def _show_banners(self) -> None:
        for topic, alert in self.shown.items():
            alert.setHidden(topic == "warnings" and self._hides_warnings)
        self.setHidden(all(alert.isHidden() for alert in self.shown.values()))

    def _show_warnings(self) -> None:
        lines = self.warnings
        box = message_box(self.window(), QMessageBox.Icon.Warning, "\n\n".join(lines[:_MAX_WARNINGS_SHOWN]))
        box.setDetailedText("\n".join(lines) if len(lines) > _MAX_WARNINGS_SHOWN else "")
        box.open()
