"""Makes Qt's actions, menus and toolbar from the table of commands, and keeps their keys."""

import html
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QLineEdit, QMenu, QToolBar, QToolButton

from leveleditor.editing.signal import Signal
from leveleditor.model.errors import LevelError
from leveleditor.ui import theme
from leveleditor.ui.actions.record import Action, ListMenu, Window
from leveleditor.ui.platform_keys import default_keys, with_key_names
from leveleditor.ui.tasks import explained

# They walk and look in play, where only commands that work in play have keys.
_PLAY_KEYS = ("W", "A", "S", "D", "Space", "Up", "Down", "Left", "Right", "Esc", "Return")
_CHOSEN_NOT_TICKED = ("tool_", "play", "replay")
_CAPTIONED = ("play", "plan", "volumes", "generate")


def _for_this_system(action: Action) -> Action:
    return replace(action, keys=" ".join(map(default_keys, action.keys.split())), tip=with_key_names(action.tip))


class Registry(dict[str, QAction]):
    def __init__(self, window: Window, table: Sequence[Action | ListMenu]) -> None:
        super().__init__()
        self.about_to_run: Signal[[]] = Signal()
        self.keys_changed: Signal[[]] = Signal()
        self._window = window
        self.records = {entry.name: _for_this_system(entry) for entry in table if isinstance(entry, Action)}
        self.menus: dict[str, QMenu] = {}
        for entry in table:
            menu = self._menu(entry.menu)
            if isinstance(entry, ListMenu):
                menu.aboutToShow.connect(partial(self._fill, menu, entry))
                continue
            if entry.starts_section and menu.actions():
                menu.addSeparator()
            self[entry.name] = self._make(self.records[entry.name])
            menu.addAction(self[entry.name])
        self._mnemonics = [QKeySequence.mnemonic(menu.title()) for path, menu in self.menus.items() if "/" not in path]
        # The command that last had each key.
        self._holders: dict[str, str] = {}
        self._load_keys()
        self.repaint_icons()

    def refresh(self) -> None:
        window = self._window
        for name, record in self.records.items():
            allowed = record.works_in_play or not window.play.is_active
            self[name].setEnabled(allowed and (record.enabled is None or record.enabled(window)))
            if record.checked:
                self[name].setChecked(record.checked(window))
            if record.retitle:
                self[name].setText(record.retitle(window).replace("&", "&&"))

    def repaint_icons(self) -> None:
        for name, record in self.records.items():
            if record.icon:
                self[name].setIcon(theme.icon(record.icon))

    def toolbar(self) -> QToolBar:
        bar, menu = QToolBar("Main", movable=False, iconSize=QSize(20, 20)), ""
        bar.setObjectName("main")
        for record in (each for each in self.records.values() if each.toolbar):
            if menu and record.menu.partition("/")[0] != menu:
                bar.addSeparator()
            menu = record.menu.partition("/")[0]
            bar.addAction(self[record.name])
            if record.name in _CAPTIONED and isinstance(button := bar.widgetForAction(self[record.name]), QToolButton):
                button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        return bar

    def context_menu(self) -> QMenu:
        menu, group = QMenu(self._window, toolTipsVisible=True), ""
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for record in (each for each in self.records.values() if each.context and self[each.name].isEnabled()):
            if record.menu != group:
                menu.addSeparator()
            group = record.menu
            menu.addAction(self[record.name])
        return menu

    def keys_of(self, name: str) -> str:
        """A command's first keys, as this platform spells them; empty if it has none."""
        return self[name].shortcut().toString(QKeySequence.SequenceFormat.NativeText)

    def assign(self, name: str, keys: QKeySequence) -> None:
        """Gives a command these keys in place of its own, and remembers that. Refuses keys that are taken."""
        spelled, preferences = keys.toString(QKeySequence.SequenceFormat.NativeText), self._window.preferences
        if owner := self._owner(keys, but=name):
            raise LevelError(f"{spelled} is taken by {owner}. Give that other keys first.")
        preferences.set("shortcuts", preferences.get("shortcuts", {}) | {name: keys.toString()})
        self._set_keys(name, [keys])
        self.keys_changed.emit()

    def reset_keys(self) -> None:
        self._window.preferences.set("shortcuts", {})
        self._load_keys()
        self.keys_changed.emit()

    def _owner(self, keys: QKeySequence, but: str) -> str | None:
        if self.records[but].works_in_play and keys.toString().removeprefix("Shift+") in _PLAY_KEYS:
            return "the controls in play"
        if keys in self._mnemonics:
            return "the menu bar"
        name = self._holders.get(keys.toString(), but)
        return f'"{self.records[name].plain_title}"' if name != but and keys in self[name].shortcuts() else None

    def _load_keys(self) -> None:
        """The user's keys come first; a default that one of them has taken is left out."""
        saved: dict[str, object] = self._window.preferences.get("shortcuts", {})
        own = {name: keys for name, keys in saved.items() if name in self and isinstance(keys, str)}
        for action in self.values():
            action.setShortcuts([])
        for name in dict.fromkeys([*own, *self]):
            wanted = map(QKeySequence, [own[name]] if name in own else self.records[name].keys.split())
            self._set_keys(name, [keys for keys in wanted if not self._owner(keys, but=name)])

    def _set_keys(self, name: str, keys: list[QKeySequence]) -> None:
        action, record = self[name], self.records[name]
        action.setShortcuts([each for each in keys if not each.isEmpty()])
        self._holders |= {each.toString(): name for each in keys}
        spelled = self.keys_of(name)
        heading = html.escape(record.plain_title + (f"  ({spelled})" if spelled else ""))
        action.setToolTip(f"<b>{heading}</b><br>{html.escape(record.tip).replace(' · ', '<br>')}")

    def _menu(self, path: str) -> QMenu:
        if path not in self.menus:
            parent, _, title = path.rpartition("/")
            bar = self._window.menuBar()
            self.menus[path] = self._menu(parent).addMenu(title) if parent else bar.addMenu("&" + title)
            self.menus[path].setToolTipsVisible(True)
        return self.menus[path]

    def _fill(self, menu: QMenu, entry: ListMenu) -> None:
        menu.clear()
        entry.fill(self._window, menu)

    def _make(self, record: Action) -> QAction:
        action = QAction(record.title, self._window, checkable=record.checked is not None, autoRepeat=record.repeats)
        action.setIconText(record.plain_title)
        # An icon would stand where the tick does.
        action.setIconVisibleInMenu(not record.checked or record.name.startswith(_CHOSEN_NOT_TICKED))
        action.triggered.connect(partial(self._run, record))
        if record.views_only:
            action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        return action

    def _run(self, record: Action, *_: object) -> None:
        window = self._window
        self.about_to_run.emit()
        # Half-typed text counts, as it would after a click elsewhere.
        if isinstance(window.focusWidget(), QLineEdit):
            window.views.viewport.setFocus()
        with window.document.transaction(), explained(window):
            record.run(window)
        self.refresh()
