"""The Runs panel: the list, the notes and the charts, side by side."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QAction, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QPushButton, QSplitter, QStackedWidget, QTabWidget, QToolButton, QWidget

from leveleditor.model.words import counted
from leveleditor.ui.files.opening import dropped_files
from leveleditor.ui.review.library import Library
from leveleditor.ui.review.summary import SummaryTree
from leveleditor.ui.review.table import NoteList, RunTable
from leveleditor.ui.widgets.alerts import Alerts
from leveleditor.ui.widgets.basics import button_for, column, label, row, widget_with
from leveleditor.ui.widgets.handlers import safe_handlers

if TYPE_CHECKING:
    from leveleditor.ui.review.charts import MotionChart, TimesChart

_COMMANDS = {
    "add_runs": "",
    "add_run_folder": "",
    "remove_runs": "",
    "replay": "Replay",
    "trails": "Trails",
    "heat_map": "Heat Map",
    "export_summary": "",
}
_NAME_PIXELS = 200
_INVITATION = "Drop testers' run files here, or a folder or a zip of them.\nYour own plays are listed as you make them."


@safe_handlers
class RunsPanel(QWidget):
    charts_made = Signal()
    restyled = Signal()
    dropped = Signal(list)

    def __init__(self, library: Library) -> None:
        super().__init__()
        self.table, self.notes, self.alerts = RunTable(library), NoteList(), Alerts()
        self.summary = SummaryTree()
        self.motion: MotionChart | None = None
        self.times: TimesChart | None = None
        self.count, self.report = label(style="faint"), label(wraps=True)
        self.subject = label(style="faint")
        self.subject.setContentsMargins(0, 0, 0, 5)
        self.stop, self.show_parting = QToolButton(), QPushButton("Show")
        self.show_parting.setToolTip("Go to where the replay leaves the trail")
        self.stop.setText("Stop")
        self.stop.setToolTip("Load no more runs")
        self.stop.clicked.connect(library.stop_loading)
        invitation = label(_INVITATION, "faint", wraps=True)
        invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._list = QStackedWidget()
        self._list.addWidget(invitation)
        self._list.addWidget(self.table)
        self._report_row = widget_with(row(self.report, self.show_parting, margin=2))
        self._report_row.layout().setStretch(0, 1)  # type: ignore[union-attr]
        self.tabs, self._note_tab = QTabWidget(documentMode=True), QTabWidget(documentMode=True)
        self._note_tab.addTab(self.notes, "Notes")
        self.tabs.setCornerWidget(self.subject)
        self.tabs.setUsesScrollButtons(False)  # The run's name would push the last tab out of sight.
        self._parts = QSplitter(childrenCollapsible=False)
        self._buttons = row(None, self.count, self.stop, spacing=2)
        self._parts.addWidget(widget_with(column(self._buttons, self._list, self._report_row, spacing=1)))
        for part in (self._note_tab, self.tabs):
            part.tabBar().setDrawBase(False)
            self._parts.addWidget(part)
        for widget in (self.stop, self.show_parting, self.tabs, self._note_tab):
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(column(self.alerts, self._parts, spacing=0))
        self.setAcceptDrops(True)
        self.show_count(library, 0)
        self.show_report("", False)

    def add_buttons(self, commands: Mapping[str, QAction]) -> None:
        for place, (name, caption) in enumerate(_COMMANDS.items()):
            self._buttons.insertWidget(place, button_for(commands[name], caption))

    def sizeHint(self) -> QSize:
        return QSize(1100, 185)

    def make_charts(self) -> None:
        if self.motion is None:
            from leveleditor.ui.review.charts import MotionChart, TimesChart

            self.motion, self.times = MotionChart(), TimesChart()
            self.tabs.addTab(self.motion, "Motion")
            self.tabs.addTab(self.times, "Times")
            self.tabs.addTab(self.summary, "Summary")
            self.tabs.setTabToolTip(2, "Who finished each level, and where it went wrong; click a spot to go there")
            self.tabs.setTabToolTip(0, "Press or drag to go to a time in the replay; scroll to zoom")
            self.tabs.setTabToolTip(1, "Each run's time beside the route finder's; click a bar to choose its run")
            self.tabs.currentChanged.connect(lambda index: self.subject.setVisible(index == 0))
            self._parts.setSizes([5000, 2000, 3000])
            self.charts_made.emit()

    def show_count(self, library: Library, trails: int) -> None:
        """`trails` is how many are drawn, if that is not all of those shown."""
        total, chosen = len(library.entries), len(library.chosen)
        if library.is_loading:
            text = f"{library.unread_count} to load…" if library.unread_count else "Looking…"
        else:
            text = counted(total, "run") if total else ""
            if chosen:
                text = f"{chosen} of {text}"
            if trails:
                text += f" · first {trails} trails"
        self.count.setText(text + " ")
        self.stop.setVisible(library.is_loading)
        self._list.setCurrentIndex(bool(total))
        for part in (self._note_tab, self.tabs):
            part.setVisible(bool(total))

    def show_report(self, text: str, has_parting: bool) -> None:
        self.report.setText(text)
        self.show_parting.setVisible(has_parting)
        self._report_row.setVisible(bool(text))

    def name_charts(self, name: str) -> None:
        self.subject.setText(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, _NAME_PIXELS) + " ")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropped_files(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self.dropped.emit(dropped_files(event.mimeData()))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self.restyled.emit()
