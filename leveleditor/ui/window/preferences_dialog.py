"""The Preferences dialog. Every change takes effect at once."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from PySide6.QtWidgets import QTabWidget, QWidget

from leveleditor.ui.commands import Action, Commands, MenuEntries, section
from leveleditor.ui.help.shortcuts import ShortcutEditor
from leveleditor.ui.play.settings import SettingsPage
from leveleditor.ui.widgets.basics import close_button, column, widget_with
from leveleditor.ui.widgets.dialogs import Dialog
from leveleditor.ui.widgets.editors import ChoiceEditor, FlagEditor
from leveleditor.ui.widgets.form import Field, Form, Row


class Setting(NamedTuple):
    """One line of the General page: a tick box, or a list if it has `choices`."""

    title: str
    tip: str
    read: Callable[[], Any]
    write: Callable[[Any], object]
    choices: Sequence[str] = ()

    def row(self) -> Row:
        titled = [(each.capitalize(), each) for each in self.choices]
        editor = ChoiceEditor(lambda: titled) if titled else FlagEditor(self.title)
        field = Field(self.title, editor, lambda _, value: self.write(value), read=lambda _: self.read())
        return Row(self.title if titled else "", self.tip, [field])


class PreferencesDialog(Dialog):
    def __init__(self, parent: QWidget, general: Sequence[Setting], play: SettingsPage, commands: Commands) -> None:
        super().__init__(parent, "Preferences")
        self.general = Form([each.row() for each in general], lambda *_: None)
        self.general.show_targets([None])
        self.play, self.keys, self.tabs = play, ShortcutEditor(commands), QTabWidget()
        self.tabs.addTab(widget_with(column(self.general, None, margin=6)), "General")
        self.tabs.addTab(play, "Play")
        self.tabs.addTab(self.keys, "Keys")
        self.setLayout(column(self.tabs, close_button(self), margin=8))
        self.resize(600, 520)
        self.finished.connect(play.save)


def preferences_actions(show: Callable[[], object]) -> MenuEntries:
    tip, aliases = (
        "The theme, the mouse and keys in play, and every shortcut",
        "settings options theme dark light keyboard shortcuts sensitivity",
    )
    return section(
        "Edit",
        Action("preferences", "Preferences…", tip, show, "Ctrl+,", "cog-outline", works_in_play=True, aliases=aliases),
    )
