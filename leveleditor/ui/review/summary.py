"""The summary of each level's runs, as a tree."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from leveleditor.play.runs.summary import Summary, spot_lines
from leveleditor.ui.widgets.theme import plain_tip


class SummaryTree(QTreeWidget):
    # It carries the position of a spot in the open level.
    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setHeaderHidden(True)
        self.setAccessibleName("Summary")
        self._shown: object = None
        self.itemClicked.connect(self._pick)

    def show_summaries(self, summaries: Sequence[Summary], open_level: str) -> None:
        if self._shown == (summaries, open_level):
            return
        self._shown = summaries, open_level
        self.clear()
        for summary in sorted(summaries, key=lambda each: each.level != open_level):
            top = QTreeWidgetItem(self, [f"{summary.level or 'Level'}: {summary.headline}"])
            top.setToolTip(0, plain_tip("\n".join([top.text(0), ", ".join(summary.testers)]).strip()))
            for text, spot in spot_lines(summary):
                line = QTreeWidgetItem(top, [text])
                line.setData(0, Qt.ItemDataRole.UserRole, spot.position if summary.level == open_level else None)
            top.setExpanded(summary.level == open_level)

    def _pick(self, item: QTreeWidgetItem) -> None:
        if position := item.data(0, Qt.ItemDataRole.UserRole):
            self.picked.emit(position)
