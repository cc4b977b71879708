"""The history panel: click a step to go back, or forward, to just after it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from leveleditor.editing.document import Document
from leveleditor.ui.widgets import theme
from leveleditor.ui.widgets.basics import debounced


class HistoryPanel(QListWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._shown: list[tuple[str, bool]] = []
        self.setUniformItemSizes(True)
        self.setSpacing(2)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setToolTip("Click a step to go back, or forward, to it")
        self.itemClicked.connect(lambda item: document.go_to(self.row(item)))
        document.changed.connect(debounced(self, self._refresh))

    def _refresh(self) -> None:
        history = self._document.history
        labels = ["As opened", *(step.label for step in history.steps)]
        wanted = [(text, place > history.position) for place, text in enumerate(labels)]
        while self.count() > len(wanted):
            self.takeItem(self.count() - 1)
        for place, (text, is_undone) in enumerate(wanted):
            if self._shown[place : place + 1] != [(text, is_undone)]:
                item = self.item(place) or QListWidgetItem(self)
                item.setText(text)
                item.setData(Qt.ItemDataRole.ForegroundRole, QColor(theme.current().faint) if is_undone else None)
        self._shown = wanted
        self.setCurrentRow(history.position)
