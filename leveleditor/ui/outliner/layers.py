"""The layers panel. The highlighted layer is the one that new objects go on."""

from collections.abc import Mapping

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QColor
from PySide6.QtWidgets import QAbstractItemView, QTreeWidgetItem, QWidget

from leveleditor.editing.edit import Edit
from leveleditor.editing.operations.organise import layer_removed, layer_renamed, layer_set
from leveleditor.editing.visibility import layers_of
from leveleditor.editing.workspace import Workspace
from leveleditor.model.errors import LevelError
from leveleditor.model.groups import unused_names
from leveleditor.model.settings import Layer
from leveleditor.ui.commands import Action, MenuEntries, section
from leveleditor.ui.widgets import theme
from leveleditor.ui.widgets.basics import button_for, column, debounced, reveal, row, table

NAME, COUNT, EYE, LOCK, EXPORT = range(5)
_BUTTONS = ("add_layer", "remove_layer", "rename_layer", "move_to_layer", "select_layer")


class LayersPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._document = workspace, workspace.document
        self._layers: list[Layer] = []
        self._shown: object = None
        self.tree = tree = table(5)
        tree.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        tree.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        tree.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._column = column(tree, margin=4)
        self.setLayout(self._column)
        tree.itemClicked.connect(self._clicked)
        tree.itemDoubleClicked.connect(self._double_clicked)
        tree.itemChanged.connect(self._renamed)
        later = debounced(self, self.refresh)
        self._document.changed.connect(later)
        workspace.options_changed.connect(later)

    def add_buttons(self, commands: Mapping[str, QAction]) -> None:
        self._column.addLayout(row(*(button_for(commands[name]) for name in _BUTTONS), None))

    def rename(self) -> None:
        """Starts editing the current layer's name."""
        reveal(self)
        self.refresh()
        place = [layer.name for layer in self._layers].index(self._workspace.options.layer)
        if place and (item := self.tree.topLevelItem(place)):
            self._edit_name(item)

    def refresh(self) -> None:
        tree, self._layers = self.tree, layers_of(self._document)
        counts = [len(self._document.by_layer.get(layer.name, ())) for layer in self._layers]
        # Setting a row, even to what it was, would disturb a name being typed.
        shown, self._shown = self._shown, (self._layers, counts, self._workspace.options.layer, theme.current())
        if shown == self._shown:
            return
        tree.blockSignals(True)
        while tree.topLevelItemCount() > len(self._layers):
            tree.takeTopLevelItem(0)
        for place, layer in enumerate(self._layers):
            item = tree.topLevelItem(place) or QTreeWidgetItem(tree)
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            item.setText(NAME, layer.title)
            item.setToolTip(NAME, "Click: draw on this layer. Double-click: rename it")
            item.setText(COUNT, f"{counts[place]:,}")
            item.setIcon(EYE, theme.icon("eye-off" if layer.hidden else "eye"))
            item.setToolTip(EYE, "Hide or show it in the editor; play always has every layer")
            item.setIcon(
                LOCK, theme.icon("lock") if layer.locked else theme.icon("lock-open-outline", theme.current().faint)
            )
            item.setToolTip(LOCK, "Lock it against selecting and changing")
            item.setIcon(
                EXPORT, theme.icon("export", theme.current().faint) if layer.exported else theme.icon("cancel")
            )
            item.setToolTip(EXPORT, "Leave it out of exports" if layer.exported else "Left out of exports: include it")
            shade = QColor(
                "#60" + theme.current().accent[1:] if layer.name == self._workspace.options.layer else "transparent"
            )
            for cell in range(tree.columnCount()):
                item.setBackground(cell, shade)
        tree.blockSignals(False)

    def _double_clicked(self, item: QTreeWidgetItem, cell: int) -> None:
        if cell != NAME:
            self._clicked(item, cell)
        elif self.tree.indexOfTopLevelItem(item):
            self._edit_name(item)

    def _edit_name(self, item: QTreeWidgetItem) -> None:
        if self.tree.state() != QAbstractItemView.State.EditingState:  # Qt would otherwise print a warning.
            self.tree.editItem(item, NAME)

    def _clicked(self, item: QTreeWidgetItem, cell: int) -> None:
        document = self._document
        layer = layers_of(document)[self.tree.indexOfTopLevelItem(item)]
        if cell == EYE:
            step = "Show layer" if layer.hidden else "Hide layer"
            document.apply(layer_set(document, replace(layer, hidden=not layer.hidden)), step)
        elif cell == LOCK:
            step = "Unlock layer" if layer.locked else "Lock layer"
            document.apply(layer_set(document, replace(layer, locked=not layer.locked)), step)
        elif cell == EXPORT:
            step = "Leave layer out of exports" if layer.exported else "Include layer in exports"
            document.apply(layer_set(document, replace(layer, exported=not layer.exported)), step)
        elif layer.hidden or layer.locked:
            self._workspace.said.emit("Show and unlock a layer to draw on it.")
        else:
            self._workspace.set_options(layer=layer.name)

    def _renamed(self, item: QTreeWidgetItem) -> None:
        layer, name = self._layers[self.tree.indexOfTopLevelItem(item)], item.text(NAME).strip()
        current, self._shown = self._workspace.options.layer, None
        try:
            self._document.apply(layer_renamed(self._document, layer, name), "Rename layer")
            current = name if current == layer.name else current
        except LevelError as error:
            self._workspace.said.emit(str(error))
        self._workspace.set_options(layer=current)


def layer_actions(panel: LayersPanel, workspace: Workspace) -> MenuEntries:
    document = workspace.document

    def add() -> None:
        name = next(unused_names("Layer", {layer.name for layer in layers_of(document)}))
        document.apply(layer_set(document, Layer(name=name)), "Add layer")
        workspace.set_options(layer=name)
        workspace.said.emit("What you draw now goes on the new layer. Click another layer to draw on that.")
        panel.rename()

    def move_selection() -> None:
        objects = [replace(item, layer=workspace.options.layer) for item in document.selected]
        document.apply(Edit(objects), "Move to layer")

    def is_named() -> bool:
        return bool(workspace.options.layer)

    # fmt: off
    return [
        *section("Edit/Layers",
            Action("add_layer", "New Layer", "Add a layer, and draw on it", add, icon="plus"),
            Action("rename_layer", "Rename Layer", "Rename the current layer", panel.rename, icon="form-textbox",
                enabled=is_named),
            Action("remove_layer", "Remove Layer", "Remove the current layer; its objects go to the default one",
                lambda: document.apply(layer_removed(document, workspace.options.layer), "Remove layer"),
                icon="minus", enabled=is_named),
            Action("move_to_layer", "Move to Current Layer", "Put the selection on the current layer", move_selection,
                icon="layers-plus", enabled=lambda: bool(document.selection)),
        ),
        Action("select_layer", "Select Layer", "Select all that is on the current layer",
            lambda: document.select(document.by_layer.get(workspace.options.layer, ())), icon="select",
            after="select_storey"),
    ]
    # fmt: on
