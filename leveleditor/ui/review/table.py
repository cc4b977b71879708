"""The list of runs, and the list of their notes."""

import re
from collections.abc import Callable, Sequence
from functools import cache

from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QPixmap
from PySide6.QtWidgets import QHeaderView, QListWidget, QListWidgetItem, QTreeWidget, QTreeWidgetItem

from leveleditor.play.runs.run import Note
from leveleditor.ui.review.entries import RunEntry
from leveleditor.ui.review.library import Library
from leveleditor.ui.review.overlays import time_text
from leveleditor.ui.widgets.handlers import safe_handlers
from leveleditor.ui.widgets.theme import plain_tip

# These are legible on both themes. Outcomes sort in this order.
OUTCOME_COLORS = {"Finished": "#27a35c", "Failed": "#e5484d", "Left": "#868d99", "Unknown": "#868d99"}
HEADINGS = {
    "Run": "The run's file",
    "Tester": "The name that the tester gave",
    "Outcome": "How it ended",
    "Time": "How long it took",
    "Deaths": "Lives lost",
    "Coins": "Coins taken, of all that there were",
    "Notes": "How many notes were pinned",
    "Marks": "Whether it was of an older or another level, used no-clip or the ghost, began elsewhere, or is damaged",
}
_ALIGNMENTS = {
    3: Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter,
    **dict.fromkeys((4, 5, 6), Qt.AlignmentFlag.AlignCenter),
}
_MAX_TESTER_LENGTH = 24
_MAX_NOTES_LISTED = 500
_MAX_NOTE_LISTED_LENGTH = 600


@cache
def _swatch(color: str) -> QIcon:
    picture, swatch = QPixmap(8, 8), QIcon()
    picture.fill(QColor(color))
    for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):
        swatch.addPixmap(picture, mode)
    return swatch


class _Row(QTreeWidgetItem):
    def __init__(self, entry: RunEntry) -> None:
        super().__init__()
        self.entry = entry
        self._shown: object = None
        self.setIcon(0, _swatch(entry.color))
        for column, alignment in _ALIGNMENTS.items():
            self.setTextAlignment(column, alignment)
        self.refresh()

    def refresh(self) -> None:
        entry, run, result = self.entry, self.entry.run, self.entry.run.result
        if self._shown == (run, entry.marks):
            return
        self._shown = run, entry.marks
        lost, marks = result.lives_lost if result else len(run.deaths), ", ".join(entry.marks)
        coins = f"{result.coins}/{result.coin_total}" if result and result.coin_total else "–"
        rank = list(OUTCOME_COLORS).index(entry.outcome)
        tester, notes = " ".join(run.origin.tester.split())[:_MAX_TESTER_LENGTH], len(run.notes)
        name = [
            (len(part), part) if part.isdigit() else (0, part) for part in re.split(r"(\d+)", entry.name.casefold())
        ]
        self.keys = (
            name,
            tester.casefold(),
            (rank, run.ticks),
            run.ticks,
            lost,
            result.coins if result else -1,
            notes,
            marks,
        )
        played = f"Played {run.origin.time[:16].replace('T', ' ')}" if run.origin.time else ""
        level = f"Level: {run.origin.level}" if run.origin.level else ""
        aids = f"Used: {', '.join(run.origin.aids)}" if run.origin.aids else ""
        said = [note.text[:_MAX_NOTE_LISTED_LENGTH] for note in run.notes[:3]]
        lines = [str(entry.path), level, played, aids, marks.capitalize(), *entry.warnings, *said]
        texts = entry.name, tester, entry.outcome, time_text(run.ticks), str(lost), coins, str(notes or ""), marks
        for column, text in enumerate(texts):
            self.setText(column, text)
            self.setToolTip(column, plain_tip("\n".join(filter(None, lines))))
        self.setForeground(2, QColor(OUTCOME_COLORS[entry.outcome]))

    def __lt__(self, other: QTreeWidgetItem) -> bool:
        assert isinstance(other, _Row)
        tree = self.treeWidget() or other.treeWidget()
        column = max(tree.sortColumn(), 0) if tree else 0
        return (self.keys[column], self.keys[0]) < (other.keys[column], other.keys[0])


@safe_handlers
class RunTable(QTreeWidget):
    replay_requested = Signal(object)

    def __init__(self, library: Library) -> None:
        super().__init__()
        self._library = library
        self._rows: dict[RunEntry, _Row] = {}
        self.setHeaderLabels(list(HEADINGS))
        for column, tip in enumerate(HEADINGS.values()):
            self.headerItem().setToolTip(column, tip)
        for column, alignment in _ALIGNMENTS.items():
            self.headerItem().setTextAlignment(column, alignment)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.setAccessibleName("Runs")
        self.header().setStretchLastSection(False)
        self.header().setMinimumSectionSize(40)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.sortByColumn(0, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        self.itemSelectionChanged.connect(self._choose)
        self.itemActivated.connect(lambda row: self.replay_requested.emit(row.entry))
        library.changed.connect(self._refresh)
        library.chosen_changed.connect(self._show_chosen)

    def event(self, event: QEvent) -> bool:
        # Elsewhere in the window, these keys act on the level's objects.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and self._is_own(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._library.remove(self._library.chosen)
        elif event.key() == Qt.Key.Key_Escape:
            self.clearSelection()
        else:
            super().keyPressEvent(event)

    @staticmethod
    def _is_own(event: QKeyEvent) -> bool:
        selects_all = event.key() == Qt.Key.Key_A and event.modifiers() == Qt.KeyboardModifier.ControlModifier
        return selects_all or event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace, Qt.Key.Key_Escape)

    def _choose(self) -> None:
        self._library.choose([row.entry for row in self.selectedItems() if isinstance(row, _Row)])

    def _refresh(self) -> None:
        entries = self._library.entries
        with QSignalBlocker(self):
            self.setSortingEnabled(False)
            for entry in self._rows.keys() - set(entries):
                self.takeTopLevelItem(self.indexOfTopLevelItem(self._rows.pop(entry)))
            for row in self._rows.values():
                row.refresh()
            new = {entry: _Row(entry) for entry in entries if entry not in self._rows}
            self._rows |= new
            self.addTopLevelItems(list(new.values()))
            self.setSortingEnabled(True)
        for column in range(1, len(HEADINGS)):
            self.resizeColumnToContents(column)
        self._show_chosen()

    def _show_chosen(self) -> None:
        rows = [self._rows[entry] for entry in self._library.chosen]
        if {id(row) for row in rows} == {id(row) for row in self.selectedItems()}:
            return
        selection, flag = QItemSelection(), QItemSelectionModel.SelectionFlag
        for index in map(self.indexFromItem, rows):
            selection.select(index, index)
        with QSignalBlocker(self):
            self.selectionModel().select(selection, flag.ClearAndSelect | flag.Rows)
            for row in rows[:1]:
                self.setCurrentItem(row, 0, flag.NoUpdate)


@safe_handlers
class NoteList(QListWidget):
    # Each of these carries an entry and a note of its run.
    picked = Signal(object, object)
    replay_requested = Signal(object, object)

    def __init__(self) -> None:
        super().__init__()
        self.notes: list[tuple[RunEntry, Note]] = []
        self.setWordWrap(True)
        self.setAlternatingRowColors(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setAccessibleName("Notes")
        self.itemClicked.connect(lambda item: self._emit(self.picked.emit, item))
        self.itemActivated.connect(lambda item: self._emit(self.replay_requested.emit, item))

    def show_notes(self, entries: Sequence[RunEntry]) -> None:
        notes = [(entry, note) for entry in entries for note in entry.run.notes]
        if notes == self.notes and self.count():
            return
        self.notes = notes
        self.clear()
        for entry, note in notes[:_MAX_NOTES_LISTED]:
            text = note.text if len(note.text) <= _MAX_NOTE_LISTED_LENGTH else note.text[:_MAX_NOTE_LISTED_LENGTH] + "…"
            who = f"{tester[:_MAX_TESTER_LENGTH]}: " if (tester := entry.run.origin.tester) else ""
            item = QListWidgetItem(_swatch(entry.color), f"{time_text(note.tick)}  {who}{text}", self)
            item.setToolTip(plain_tip(f"{entry.name}\n{note.text}"))
        if not notes or len(notes) > _MAX_NOTES_LISTED:
            text = f"{len(notes) - _MAX_NOTES_LISTED} more: choose fewer runs" if notes else "No notes"
            QListWidgetItem(text, self).setFlags(Qt.ItemFlag.NoItemFlags)

    def point_at(self, entry: RunEntry, note: Note) -> None:
        if (entry, note) in self.notes[:_MAX_NOTES_LISTED]:
            self.setCurrentRow(self.notes.index((entry, note)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentRow()
        super().keyPressEvent(event)
        if self.currentRow() != before:
            self._emit(self.picked.emit, self.currentItem())

    def _emit(self, emit: Callable[[RunEntry, Note], object], item: QListWidgetItem) -> None:
        if item.flags() & Qt.ItemFlag.ItemIsEnabled:
            emit(*self.notes[self.row(item)])
