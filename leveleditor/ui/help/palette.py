"""The command palette: find any command by typing part of its name."""

from itertools import accumulate

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QIcon, QKeyEvent, QKeySequence, QPixmap
from PySide6.QtWidgets import QApplication, QLineEdit, QTreeWidgetItem, QWidget

from leveleditor.ui.commands import Action, Commands
from leveleditor.ui.widgets.basics import column, table
from leveleditor.ui.widgets.dialogs import Dialog
from leveleditor.ui.widgets.handlers import safe_handlers

_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


def match_rank(action: Action, query: str) -> int | None:
    """Returns None for no match. The title's start ranks lowest and best, then its words, and so on."""
    title, words = action.plain_title.casefold(), query.casefold().split()
    # Both spellings of "colour" are found.
    parts = (title, title.replace("colour", "color"), action.aliases, action.menu, action.tip)
    texts = accumulate(f" {part.casefold()}" for part in parts)
    if title.startswith(" ".join(words)):
        return int(title != " ".join(words))
    return next((2 + rank for rank, text in enumerate(texts) if all(word in text for word in words)), None)


def _blank() -> QIcon:
    """Returns an empty icon, which keeps a title with no icon in line with the others."""
    nothing = QPixmap(32, 32)
    nothing.fill(Qt.GlobalColor.transparent)
    return QIcon(nothing)


@safe_handlers
class CommandPalette(Dialog):
    def __init__(self, parent: QWidget, commands: Commands) -> None:
        super().__init__(parent, "Commands")
        self._commands = commands.for_palette()
        self._found: list[Action] = []
        self.setWindowFlags(Qt.WindowType.Popup)
        self.search = QLineEdit(placeholderText="Type a command")
        self.list = table(3)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(column(self.search, self.list, margin=8))
        self.resize(560, 380)
        top = parent.mapToGlobal(parent.rect().topLeft())
        self.move(top.x() + (parent.width() - self.width()) // 2, top.y() + 70)
        self.search.installEventFilter(self)
        self.search.textChanged.connect(self._find)
        self.search.returnPressed.connect(self._run)
        self.list.itemClicked.connect(self._run)
        self.search.setFocus()
        self._find("")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in _LIST_KEYS:
            return QApplication.sendEvent(self.list, event)
        return False

    def _find(self, query: str) -> None:
        commands = self._commands
        ranks = {action: match_rank(action, query) for action in commands}
        found = [action for action, rank in ranks.items() if rank is not None]
        self._found = sorted(found, key=lambda action: (ranks[action], not commands[action].isEnabled()))
        self.list.clear()
        for action in self._found:
            command = commands[action]
            keys = command.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            item = QTreeWidgetItem(self.list, [action.plain_title, action.menu.replace("/", " › "), keys])
            item.setIcon(0, _blank() if command.icon().isNull() else command.icon())
            item.setToolTip(0, action.tip)
            item.setForeground(1, self.palette().placeholderText())
            item.setDisabled(not command.isEnabled())
        if not self._found:
            QTreeWidgetItem(self.list, ["No command matches"]).setDisabled(True)
        # Enter runs only a command that matches as well as the best one does.
        best = (row for row, action in enumerate(self._found) if ranks[action] == ranks[self._found[0]])
        row = next((row for row in best if commands[self._found[row]].isEnabled()), -1)
        self.list.setCurrentIndex(self.list.model().index(row, 0))

    def _run(self) -> None:
        if (row := self.list.currentIndex().row()) >= 0:
            command = self._commands[self._found[row]]
            self.accept()
            # A command's own dialog could otherwise see this one deleted while its key event is still being handled.
            QTimer.singleShot(0, command, command.trigger)
