"""The Window and Help menus."""

from importlib.metadata import version

from PySide6.QtWidgets import QMessageBox

from leveleditor.ui.actions.record import Action, Window, section
from leveleditor.ui.application_icon import application_icon
from leveleditor.ui.dialogs.key_sheet import KeySheet
from leveleditor.ui.dialogs.palette import CommandPalette
from leveleditor.ui.dialogs.shortcuts import ShortcutEditor
from leveleditor.ui.docks import PANELS
from leveleditor.ui.theme import THEMES
from leveleditor.ui.widgets.basics import message_box


def _panel(name: str) -> Action:
    return Action(
        f"panel_{name}",
        PANELS[name],
        f"Show or hide the {PANELS[name].lower()} panel",
        lambda w: w.docks.reveal(name) if w.docks[name].isHidden() else w.docks[name].hide(),
        checked=lambda w: not w.docks[name].isHidden(),
    )


def _theme(name: str) -> Action:
    title, tip = f"{name.capitalize()} Theme", f"Set your preferences to {name} colours"
    return Action(f"theme_{name}", title, tip, lambda w: w.set_theme(name), checked=lambda w: w.theme_name == name)


def _about(window: Window) -> None:
    text = f"leveleditor {version('leveleditor')}\nA desktop editor for 3D maze levels."
    box = message_box(window, QMessageBox.Icon.NoIcon, text)
    box.setIconPixmap(application_icon().pixmap(64))
    box.open()


# fmt: off
WINDOW = [
    *section("Window",
        *map(_panel, PANELS),
        Action("reset_layout", "Reset Layout", "Put the panels back where they began", lambda w: w.docks.reset()),
    ),
    *section("Window", *map(_theme, THEMES)),
    *section("Help",
        Action("welcome", "Welcome", "Samples, templates and recent files", lambda w: w.welcome.show(),
            icon="hand-wave-outline"),
        Action("guide", "Hints on New Levels", "Say over the 3D view what a new level needs next",
            lambda w: w.guide.toggle(), checked=lambda w: w.guide.is_on),
    ),
    *section("Help",
        Action("key_sheet", "Key Sheet", "Every key and the camera's moves, on one page",
            lambda w: KeySheet(w, w.commands).open(), "F1", "keyboard-outline", works_in_play=True),
        Action("shortcuts", "Keyboard Shortcuts…", "Your preferences for any command's keys",
            lambda w: ShortcutEditor(w, w.commands).open()),
        Action("palette", "Command Palette…", "Find any command by name",
            lambda w: CommandPalette(w, w.commands).show(), "Ctrl+Shift+P", "console-line"),
    ),
    *section("Help", Action("about", "About", "Which version this is", _about)),
]
