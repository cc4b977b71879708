"""The Window and Help menus."""

from importlib.metadata import version

from PySide6.QtWidgets import QMessageBox

from leveleditor.ui.actions.record import Action, Window, section
from leveleditor.ui.dialogs.palette import CommandPalette
from leveleditor.ui.dialogs.shortcuts import ShortcutEditor
from leveleditor.ui.docks import PANELS
from leveleditor.ui.theme import THEMES
from leveleditor.ui.widgets.basics import message_box

_MOUSE_HELP = """Fly: right button, with W A S D, and Q E for down and up
Orbit: middle button, or Alt and the left button
Pan: the same with Shift, or Shift and scroll
Zoom to the pointer: scroll or pinch
Fly, on a trackpad: Ctrl, Alt and the left button

In the plan, any of these drags pans.
The status bar tells what the left button does with each tool."""


def _panel(name: str) -> Action:
    return Action(
        f"panel_{name}",
        PANELS[name],
        f"Show or hide the {PANELS[name].lower()} panel",
        lambda w: w.docks.reveal(name) if w.docks[name].isHidden() else w.docks[name].hide(),
        checked=lambda w: not w.docks[name].isHidden(),
    )


def _theme(name: str) -> Action:
    title, tip = f"{name.capitalize()} Theme", f"Give the window {name} colours"
    return Action(f"theme_{name}", title, tip, lambda w: w.set_theme(name), checked=lambda w: w.theme_name == name)


def _tell(window: Window, text: str) -> None:
    message_box(window, QMessageBox.Icon.NoIcon, text).open()


# fmt: off
WINDOW = [
    *section("Window",
        *map(_panel, PANELS),
        Action("reset_layout", "Reset Layout", "Put the panels back where they began", lambda w: w.docks.reset()),
    ),
    *section("Window", *map(_theme, THEMES)),
    *section("Help",
        Action("palette", "Command Palette…", "Find any command by name",
            lambda w: CommandPalette(w, w.commands).show(), "Ctrl+Shift+P", "console-line"),
        Action("shortcuts", "Keyboard Shortcuts…", "See every command's keys, and change them",
            lambda w: ShortcutEditor(w, w.commands).open(), "F1", "keyboard-outline"),
        Action("mouse_help", "Mouse and Trackpad", "How to move the camera", lambda w: _tell(w, _MOUSE_HELP),
            icon="mouse"),
        Action("about", "About", "Which version this is",
            lambda w: _tell(w, f"leveleditor {version('leveleditor')}\nA desktop editor for 3D maze levels.")),
    ),
]
