"""The shortcut editor. It lists every command with its keys, and refuses a key that is taken."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QKeySequenceEdit,
    QLineEdit,
    QPushButton,
    QTreeWidgetItem,
    QWidget,
)

from leveleditor.model.errors import LevelError
from leveleditor.ui.commands import Commands
from leveleditor.ui.help.palette import match_rank
from leveleditor.ui.widgets.basics import column, label, row, set_note, table

_ADVICE = "Choose a command, click the box, and press its new keys."


class ShortcutEditor(QWidget):
    def __init__(self, commands: Commands) -> None:
        super().__init__()
        self._commands = commands
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.list = table(3, ["Command", "Menu", "Keys"])
        self.items = {name: QTreeWidgetItem(self.list) for name in commands.records}
        self.keys = QKeySequenceEdit()
        self.keys.setMaximumSequenceLength(1)
        self.note = label(_ADVICE, "faint", wraps=True)
        buttons = {
            "No Keys": lambda: self._assign(QKeySequence()),
            "Reset All": self._reset,
        }
        bar = row(self.keys)
        for title, slot in buttons.items():
            button = QPushButton(title, autoDefault=False)
            button.clicked.connect(slot)
            bar.addWidget(button)
        self.setLayout(column(self.search, self.list, self.note, bar, margin=8))
        self.search.textChanged.connect(self._refresh)
        self.list.itemDoubleClicked.connect(lambda: self.keys.setFocus())
        self.keys.keySequenceChanged.connect(lambda keys: None if keys.isEmpty() else self._assign(keys))
        self._refresh()

    def _assign(self, keys: QKeySequence) -> None:
        name = next((name for name, item in self.items.items() if item is self.list.currentItem()), None)
        QTimer.singleShot(0, self, self.keys.clear)
        try:
            if name is None:
                raise LevelError("Choose a command first.")
            self._commands.assign(name, keys)
        except LevelError as error:
            set_note(self.note, str(error), is_error=True)
        else:
            self._refresh()

    def _reset(self) -> None:
        self._commands.reset_keys()
        self._refresh()

    def _refresh(self) -> None:
        set_note(self.note, _ADVICE)
        for name, item in self.items.items():
            action = self._commands.records[name]
            keys = ",  ".join(
                key.toString(QKeySequence.SequenceFormat.NativeText) for key in self._commands[name].shortcuts()
            )
            for cell, text in enumerate((action.plain_title, action.menu.replace("/", " › "), keys)):
                item.setText(cell, text)
                item.setData(cell, Qt.ItemDataRole.ToolTipRole, action.tip)
            item.setHidden(
                match_rank(action, self.search.text()) is None and self.search.text().casefold() != keys.casefold()
            )
