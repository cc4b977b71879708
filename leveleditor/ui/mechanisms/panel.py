"""The Wiring panel. Its clock scrubs all motion, and its list shows who sets and who uses each key and signal."""

from collections import Counter
from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QPaintEvent
from PySide6.QtWidgets import QAbstractItemView, QSlider, QTreeWidget, QTreeWidgetItem, QWidget

from leveleditor.analysis.findings import named, place
from leveleditor.editing.operations.wires import renamed
from leveleditor.editing.workspace import Workspace
from leveleditor.model.errors import LevelError
from leveleditor.model.shapes import NOT, LevelObject
from leveleditor.model.wiring import Wire, wires_of
from leveleditor.model.words import kind_of
from leveleditor.ui.commands import Action, MenuEntries, section
from leveleditor.ui.views.area import ViewArea
from leveleditor.ui.widgets import theme
from leveleditor.ui.widgets.basics import button_for, column, debounced, label, reveal, row
from leveleditor.ui.widgets.handlers import safe_handlers

_SLIDER_STEPS = 1000
# Of wires, and of the objects under each.
_MAX_LISTED = 200
_IDS = Qt.ItemDataRole.UserRole
_HELP = "Tick a signal to see the level with it on. Double-click a name to change it."
_IF_EMPTY = "Keys and signals are listed here. Place a gate, a switch or a key."
_ACTIONS = {"on": "On by", "off": "Off by", "toggle": "Toggled by"}


def _role_of(item: LevelObject, wire: Wire, is_source: bool) -> str:
    """What an object has to do with a wire, such as "Toggled by"."""
    if wire.kind == "key":
        return "Given by" if is_source else "Opens"
    if not is_source:
        return "Removes" if NOT + wire.name in item.when else "Brings"
    return f"On for {item.seconds:g} s by" if item.seconds else _ACTIONS[item.action]


@safe_handlers
class WiringPanel(QWidget):
    def __init__(self, workspace: Workspace, views: ViewArea) -> None:
        super().__init__()
        self._workspace, self._document, self._views = workspace, workspace.document, views
        self.wires: list[Wire] = []
        self._is_stale = True
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(_SLIDER_STEPS)
        self.slider.setToolTip("The clock: drag it to see where everything that moves is at that time")
        self.slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.time, self.note = label(), label(style="faint", wraps=True)
        self.time.setMinimumWidth(self.fontMetrics().horizontalAdvance("00.0 s"))
        self.list = QTreeWidget()
        self.list.setHeaderHidden(True)
        self.list.setIndentation(2 * self.fontMetrics().height())
        self.list.setRootIsDecorated(False)
        self.list.setEditTriggers(
            QAbstractItemView.EditTrigger.DoubleClicked | QAbstractItemView.EditTrigger.EditKeyPressed
        )
        self.list.setExpandsOnDoubleClick(False)
        self._clock = row(self.slider, self.time)
        self.setLayout(column(self._clock, self.list, self.note, margin=4))

        self._refresh_soon = debounced(self, self.refresh)
        self._document.changed.connect(self._refresh_soon)
        workspace.preview.changed.connect(self._show_preview)
        self.slider.actionTriggered.connect(self._scrub)
        self.list.itemChanged.connect(self._edited)
        self.list.itemClicked.connect(self._select)
        self.list.itemDoubleClicked.connect(self._go_to)

    def add_buttons(self, commands: Mapping[str, QAction]) -> None:
        self._clock.insertWidget(0, button_for(commands["animate"]))
        self._clock.addWidget(button_for(commands["reset_preview"]))

    def reset(self) -> None:
        self._views.editing.set_display(animate=False)
        self._workspace.preview.reset()

    def paintEvent(self, event: QPaintEvent) -> None:
        """A dock that comes out from behind another's tab gets no show event."""
        if self._is_stale:
            self._refresh_soon()

    def refresh(self) -> None:
        self._is_stale = self.visibleRegion().isEmpty()
        if self._is_stale:
            return
        self.wires = wires_of(self._document.wired)[:_MAX_LISTED]
        scrolled = self.list.verticalScrollBar().value()
        self.list.clear()
        self.list.addTopLevelItems(list(map(self._item_for, self.wires)))
        self.list.expandAll()
        self.list.verticalScrollBar().setValue(scrolled)
        self.note.setText(_HELP if self.wires else _IF_EMPTY)
        self._show_preview()

    def _item_for(self, wire: Wire) -> QTreeWidgetItem:
        item = QTreeWidgetItem([wire.name])
        item.setIcon(0, theme.icon("key-variant" if wire.kind == "key" else "flash", wire.color))
        item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
        if wire.kind == "signal":
            item.setCheckState(0, Qt.CheckState.Unchecked)
        for objects, is_source in ((wire.sources, True), (wire.users, False)):
            self._add_objects(item, wire, objects[:_MAX_LISTED], is_source)
        return item

    def _add_objects(
        self, parent: QTreeWidgetItem, wire: Wire, objects: Sequence[LevelObject], is_source: bool
    ) -> None:
        if not objects:
            verb = "uses" if not is_source else "gives" if wire.kind == "key" else "sets"
            QTreeWidgetItem(parent, [f"Nothing {verb} it"]).setIcon(0, theme.icon("alert", "#e0a020"))
        counts = Counter(map(kind_of, objects))
        for each in objects:
            what, kind = _role_of(each, wire, is_source), kind_of(each)
            # The wire's name is in the row above, and here would leave no room for the place.
            unnamed = f"a {kind} at {place(each.position)}" if counts[kind] > 1 else f"a {kind}"
            child = QTreeWidgetItem(parent, [f"{what} {named(each) if each.name else unnamed}"])
            child.setToolTip(0, theme.plain_tip(f"{what} {named(each)}"))
            child.setData(0, _IDS, each.id)

    def _show_preview(self) -> None:
        preview = self._workspace.preview
        if self.visibleRegion().isEmpty():
            self._is_stale = True
            return
        span, seconds = preview.span, preview.seconds or 0.0
        seconds = seconds if seconds <= span else seconds % span
        if not self.slider.isSliderDown():
            self.slider.setValue(round(seconds / span * _SLIDER_STEPS))
        self.slider.setEnabled(bool(self._document.movers[0]))
        self.time.setText(f"{seconds:.1f} s")
        was_blocked = self.list.blockSignals(True)
        for number, wire in enumerate(self.wires):
            if wire.kind == "signal" and (item := self.list.topLevelItem(number)):
                item.setCheckState(
                    0, Qt.CheckState.Checked if wire.name in (preview.signals or ()) else Qt.CheckState.Unchecked
                )
        self.list.blockSignals(was_blocked)

    def _scrub(self) -> None:
        preview, share = self._workspace.preview, self.slider.sliderPosition() / _SLIDER_STEPS
        if self._views.editing.display.animate:
            self._views.editing.set_display(animate=False)
        preview.seek(share * preview.span)

    def _edited(self, item: QTreeWidgetItem) -> None:
        if (number := self.list.indexOfTopLevelItem(item)) < 0:
            return
        wire, preview = self.wires[number], self._workspace.preview
        if item.text(0) == wire.name:
            others = (preview.signals or frozenset()) - {wire.name}
            preview.set_signals(others | {wire.name} if item.checkState(0) == Qt.CheckState.Checked else others)
            return
        try:
            edit = renamed(self._document, wire.kind, wire.name, item.text(0).strip())
            self._document.apply(edit, f"Rename {wire.kind}", exact=True)
        except LevelError as error:
            self._workspace.said.emit(str(error))
        self._refresh_soon()

    def _select(self, item: QTreeWidgetItem) -> None:
        rows = [item, *map(item.child, range(item.childCount()))]
        self._document.select(each.data(0, _IDS) or "" for each in rows if each)

    def _go_to(self, item: QTreeWidgetItem) -> None:
        if item.parent() and self._document.selection:
            self._views.frame_ids(self._document.selection)


def wiring_actions(panel: WiringPanel, workspace: Workspace) -> MenuEntries:
    preview = workspace.preview

    def toggle_signals() -> None:
        reveal(panel)
        preview.set_signals(frozenset() if preview.signals is None else None)

    # fmt: off
    return section("View",
        Action("preview_signals", "Preview Signals", "Leave out what is not there for the signals ticked in Wiring",
            toggle_signals, icon="flash", checked=lambda: preview.signals is not None, aliases="flip switch state"),
        Action("reset_preview", "Reset Clock and Signals", "Show everything, and at its position", panel.reset,
            "Shift+F4", "restore", aliases="rewind time"),
    )
    # fmt: on
