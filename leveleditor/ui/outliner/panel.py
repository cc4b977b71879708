"""The outliner: a list of the level's objects, with search."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QMargins, QModelIndex, Qt, Signal
from PySide6.QtGui import QGuiApplication, QMouseEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from leveleditor.editing.workspace import Workspace
from leveleditor.model.words import counted
from leveleditor.ui.commands import Action, MenuEntries
from leveleditor.ui.outliner.model import GroupRow, Index, OutlinerModel
from leveleditor.ui.widgets.basics import column, debounced, label, reveal
from leveleditor.ui.widgets.handlers import safe_handlers

# The members of a group are indented by this many pixels.
_INDENT = 18
_SEARCH_DELAY_MILLISECONDS = 150
# Qt compares every pair of ranges when a selection changes; rows past these are only painted as selected.
_MAX_RANGES = 300


class _Indenting(QStyledItemDelegate):
    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        model = index.model()
        if isinstance(model, OutlinerModel) and (depth := model.depth(index.row())):
            option.decorationSize = option.decorationSize.grownBy(QMargins(_INDENT * depth, 0, 0, 0))
            option.decorationAlignment = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


@safe_handlers
class _List(QTableView):
    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click on a group's arrow folds or unfolds it."""
        model, row = self.model(), self.rowAt(round(event.position().y()))
        assert isinstance(model, OutlinerModel)
        if (
            row >= 0
            and isinstance(entry := model.entries[row], GroupRow)
            and 0 <= event.position().x() - _INDENT * model.depth(row) < _INDENT + 6
        ):
            model.toggle(entry.id)
        else:
            super().mousePressEvent(event)


class Outliner(QWidget):
    frame_requested = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._document = workspace.document
        self._syncing = False
        self._searched = ""
        self._shown: frozenset[str] = frozenset()
        self.model = OutlinerModel(workspace, self)
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setToolTip("By name, kind, role, layer, group, colour, texture, key or id. Enter selects all found")
        self.count = label(style="faint")
        self.view = view = _List()
        view.setModel(self.model)
        view.setItemDelegate(_Indenting(view))
        view.setShowGrid(False)
        view.setWordWrap(False)
        view.setTabKeyNavigation(False)
        view.horizontalHeader().hide()
        view.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        view.verticalHeader().hide()
        view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 7)
        view.setEditTriggers(QAbstractItemView.EditTrigger.EditKeyPressed)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setLayout(column(self.search, view, self.count, margin=4))
        self.search.textChanged.connect(debounced(self, self._search, _SEARCH_DELAY_MILLISECONDS))
        self.search.returnPressed.connect(self._select_found)
        view.selectionModel().selectionChanged.connect(self._picked)
        view.doubleClicked.connect(self.frame_requested)
        self._document.changed.connect(lambda change: view.scrollToTop() if change.reset else None)
        later = debounced(self, self._show_selection)
        self.model.modelReset.connect(later)
        self._document.selection_changed.connect(later)

    def listed_ids(self) -> Iterable[str]:
        """All ids, but while the list has the keyboard, only those that its search has found."""
        self._search()
        is_filtered = self.model.is_searching and self.view.hasFocus()
        return self.model.ids_in(self.model.entries) if is_filtered else self._document.objects

    def _ids_in(self, selection: QItemSelection) -> set[str]:
        spans = (selection.at(place) for place in range(selection.count()))
        return self.model.ids_in(
            entry for span in spans for entry in self.model.entries[span.top() : span.bottom() + 1]
        )

    def _picked(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        if self._syncing:
            return
        # With Ctrl, the change is applied to the level's selection, which may hold more than the list shows.
        adding = QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ControlModifier
        kept = self._document.selection - self._ids_in(deselected) if adding else frozenset()
        self._document.select(kept | self._ids_in(self.view.selectionModel().selection()))

    def _search(self) -> None:
        """Enter may have searched already, and a second search would end a rename begun since."""
        if self.search.text() != self._searched:
            self._searched = self.search.text()
            self.model.search(self._searched)

    def _select_found(self) -> None:
        self._search()
        self._document.select(self.model.ids_in(self.model.entries))
        self.view.setFocus()

    def _show_selection(self) -> None:
        model, document, chosen = self.model, self._document, self._document.selection
        is_new, self._shown = chosen is not self._shown, chosen
        found = f"{len(model.entries):,} of " if model.is_searching else ""
        selected = f", {len(chosen):,} selected" if chosen else ""
        self.count.setText(f"{found}{counted(len(document.objects), 'object')}{selected}")
        self.view.viewport().update()
        if self._ids_in(self.view.selectionModel().selection()) == chosen:
            return
        groups = document.groups.in_use({item.group for item in document.selected})
        heads = [GroupRow(group) for group in groups if document.ids_in(group) <= chosen]
        rows = model.rows_of(chosen.union(heads) if heads else chosen)
        firsts = np.flatnonzero(np.diff(rows, prepend=-2) > 1).tolist()
        selection = QItemSelection()
        for first, end in zip(firsts[:_MAX_RANGES], [*firsts[1:], len(rows)], strict=False):
            selection.select(model.index(rows[first]), model.index(rows[end - 1]))
        self._syncing = True
        current = model.index(rows[0]) if rows else QModelIndex()
        self.view.setAutoScroll(is_new)
        self.view.selectionModel().setCurrentIndex(current, QItemSelectionModel.SelectionFlag.NoUpdate)
        self.view.setAutoScroll(True)
        self.view.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._syncing = False


def outliner_actions(panel: Outliner) -> MenuEntries:
    def find() -> None:
        reveal(panel)
        panel.search.setFocus()
        panel.search.selectAll()

    return [Action("find", "Find…", "Search the outliner", find, "Ctrl+F", "magnify", after="select_layer")]
