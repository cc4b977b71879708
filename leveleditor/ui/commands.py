"""Commands as records, and the registry that makes Qt's actions, menus, toolbar and shortcuts from them."""

import html
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QLineEdit, QMainWindow, QMenu, QToolBar, QToolButton

from leveleditor.editing.document import Document
from leveleditor.editing.signal import Signal
from leveleditor.model.errors import LevelError
from leveleditor.ui.background import errors_shown
from leveleditor.ui.preferences import Preferences
from leveleditor.ui.widgets import theme
from leveleditor.ui.widgets.keyboard import default_keys, with_key_names

# These keys walk and look in play, so a command that works in play may not take them.
_PLAY_KEYS = ("W", "A", "S", "D", "Space", "Up", "Down", "Left", "Right", "Esc", "Return")


_MENU_ROLES = {
    "preferences": QAction.MenuRole.PreferencesRole,
    "about": QAction.MenuRole.AboutRole,
    "quit": QAction.MenuRole.QuitRole,
}


@dataclass(frozen=True, eq=False)
class Action:
    """One command. The menus, the toolbar, the palette, the key sheet and the manual are all made from these."""

    name: str
    title: str
    tip: str
    run: Callable[[], object]
    # The default shortcuts, with spaces between them.
    keys: str = ""
    icon: str = ""
    enabled: Callable[[], bool] | None = None
    checked: Callable[[], bool] | None = None
    # Returns the title, for a command whose title changes.
    retitle: Callable[[], str] | None = None
    # Whether it is in the main toolbar, and whether its button there shows its title.
    toolbar: bool = False
    captioned: bool = False
    # Whether it is in the context menu.
    context: bool = False
    # A menu normally shows a tick in place of the icon of a command that can be checked.
    keeps_icon: bool = False
    works_in_play: bool = False
    # Its keys work only in the views, because lists need the same keys.
    views_only: bool = False
    # Holding its key runs it again.
    repeats: bool = False
    # Neighbours of one family share a line of the key sheet, under this title.
    family: str = ""
    # The name of the command that it follows, for one that joins a section of another feature.
    after: str = ""
    # What else people call it, for the command palette.
    aliases: str = ""
    # `section` fills these in.
    menu: str = ""
    starts_section: bool = False

    @property
    def plain_title(self) -> str:
        return self.title.removesuffix("…")


@dataclass(frozen=True)
class ListMenu:
    """A submenu that lists files or the like. `fill` adds its entries each time that it opens."""

    menu: str
    fill: Callable[[QMenu], None]
    # Whether the command palette finds its entries too.
    in_palette: bool = False

    def refill(self, menu: QMenu) -> None:
        menu.clear()
        self.fill(menu)


MenuEntries = list[Action | ListMenu]


def section(menu: str, *actions: Action) -> MenuEntries:
    """Puts commands together, between separators, in a menu such as "Arrange/Align"."""
    return [replace(action, menu=menu, starts_section=not place) for place, action in enumerate(actions)]


def _in_menu_order(entries: MenuEntries) -> MenuEntries:
    def with_followers(entry: Action | ListMenu) -> Iterator[Action | ListMenu]:
        yield entry
        if isinstance(entry, Action) and (follower := followers.pop(entry.name, None)):
            yield from with_followers(replace(follower, menu=entry.menu))

    followers = {entry.after: entry for entry in entries if isinstance(entry, Action) and entry.after}
    ordered = [each for entry in entries if entry.menu for each in with_followers(entry)]
    assert len(ordered) == len(entries), "each command needs a section, or a command of its own to follow"
    return ordered


def _for_this_system(action: Action) -> Action:
    return replace(action, keys=" ".join(map(default_keys, action.keys.split())), tip=with_key_names(action.tip))


class Commands(dict[str, QAction]):
    """Qt's actions by name. Each command runs in one transaction of the document."""

    def __init__(
        self, window: QMainWindow, document: Document, preferences: Preferences, is_playing: Callable[[], bool]
    ) -> None:
        super().__init__()
        self.about_to_run: Signal[[]] = Signal()
        self.keys_changed: Signal[[]] = Signal()
        self.records: dict[str, Action] = {}
        self.menus: dict[str, QMenu] = {}
        self._window, self._document, self._preferences, self._is_playing = window, document, preferences, is_playing
        # The command that last had each shortcut.
        self._holders: dict[str, str] = {}
        self._palette_lists: list[ListMenu] = []

    def install(self, entries: MenuEntries) -> None:
        """Fills the menu bar, in the order of the entries, and loads the shortcuts."""
        for entry in _in_menu_order(entries):
            menu = self._menu(entry.menu)
            if isinstance(entry, ListMenu):
                menu.aboutToShow.connect(partial(entry.refill, menu))
                self._palette_lists += [entry] * entry.in_palette
                continue
            if entry.starts_section and menu.actions():
                menu.addSeparator()
            self.records[entry.name] = _for_this_system(entry)
            self[entry.name] = self._make(entry)
            menu.addAction(self[entry.name])
        self._mnemonics = [QKeySequence.mnemonic(menu.title()) for path, menu in self.menus.items() if "/" not in path]
        self._load_keys()
        self.repaint_icons()

    def refresh(self) -> None:
        is_playing = self._is_playing()
        for name, record in self.records.items():
            is_allowed = record.works_in_play or not is_playing
            self[name].setEnabled(is_allowed and (record.enabled is None or record.enabled()))
            if record.checked:
                self[name].setChecked(record.checked())
            if record.retitle:
                self[name].setText(record.retitle().replace("&", "&&"))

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
            if record.captioned and isinstance(button := bar.widgetForAction(self[record.name]), QToolButton):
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

    def for_palette(self) -> dict[Action, QAction]:
        """Returns every command, and then the entries of lists such as the samples."""
        found = {record: self[name] for name, record in self.records.items()}
        for entry in self._palette_lists:
            entry.refill(menu := self.menus[entry.menu])
            found |= {Action("", each.iconText(), "", each.trigger, menu=entry.menu): each for each in menu.actions()}
        return found

    def keys_of(self, name: str) -> str:
        """Returns a command's first shortcut as this system writes it, or "" if it has none."""
        return self[name].shortcut().toString(QKeySequence.SequenceFormat.NativeText)

    def assign(self, name: str, keys: QKeySequence) -> None:
        """Replaces a command's shortcut, and saves the choice. Raises `LevelError` if the shortcut is taken."""
        shortcut, preferences = keys.toString(QKeySequence.SequenceFormat.NativeText), self._preferences
        if owner := self._owner(keys, but=name):
            raise LevelError(f"{shortcut} is taken by {owner}. Give that other keys first.")
        preferences.set("shortcuts", preferences.get("shortcuts", {}) | {name: keys.toString()})
        self._set_keys(name, [keys])
        self.keys_changed.emit()

    def reset_keys(self) -> None:
        self._preferences.set("shortcuts", {})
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
        """The user's shortcuts come first. A default shortcut that one of them has taken is left out."""
        saved: dict[str, object] = self._preferences.get("shortcuts", {})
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
        shortcut = self.keys_of(name)
        heading = html.escape(record.plain_title + (f"  ({shortcut})" if shortcut else ""))
        action.setToolTip(f"<b>{heading}</b><br>{html.escape(record.tip).replace(' · ', '<br>')}")

    def _menu(self, path: str) -> QMenu:
        if path not in self.menus:
            parent, _, title = path.rpartition("/")
            bar = self._window.menuBar()
            self.menus[path] = self._menu(parent).addMenu(title) if parent else bar.addMenu("&" + title)
            self.menus[path].setToolTipsVisible(True)
            self.menus[path].aboutToShow.connect(self.refresh)
        return self.menus[path]

    def _make(self, record: Action) -> QAction:
        action = QAction(record.title, self._window, checkable=record.checked is not None, autoRepeat=record.repeats)
        action.setIconText(record.plain_title)
        action.setIconVisibleInMenu(not record.checked or record.keeps_icon)
        # On macOS, Qt would otherwise move any command with a word such as "settings" in it to the application's menu.
        action.setMenuRole(_MENU_ROLES.get(record.name, QAction.MenuRole.NoRole))
        action.triggered.connect(partial(self._run, record))
        if record.views_only:
            action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        return action

    def _run(self, record: Action, *_: object) -> None:
        self.about_to_run.emit()
        # Taking the focus from a field commits half-typed text, as a click elsewhere would.
        if isinstance(self._window.focusWidget(), QLineEdit):
            self._window.setFocus()
        with self._document.transaction(), errors_shown(self._window):
            record.run()
        self.refresh()
