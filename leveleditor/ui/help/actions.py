"""The Help menu."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QMessageBox, QWidget

from leveleditor import __version__
from leveleditor.ui.commands import Action, Commands, MenuEntries, section
from leveleditor.ui.help.key_sheet import KeySheet
from leveleditor.ui.help.manual import Manual
from leveleditor.ui.help.palette import CommandPalette
from leveleditor.ui.widgets.basics import message_box
from leveleditor.ui.widgets.theme import application_icon


def help_actions(parent: QWidget, commands: Commands, edit_keys: Callable[[QWidget], QDialog]) -> MenuEntries:
    def manual() -> None:
        window = parent.findChild(Manual) or Manual(parent)
        window.show()
        window.raise_()
        window.activateWindow()

    def about() -> None:
        text = f"leveleditor {__version__}\nA desktop editor for 3D maze levels."
        box = message_box(parent, QMessageBox.Icon.NoIcon, text)
        box.setIconPixmap(application_icon().pixmap(64))
        box.open()

    # fmt: off
    return [
        *section("Help",
            Action("manual", "Manual", "Guides and reference, from a first level to Godot",
                manual, "Shift+F1", "book-open-variant"),
            Action("key_sheet", "Key Sheet", "Every key and the camera's moves, on one page",
                lambda: KeySheet(parent, commands, edit_keys).open(), "F1", "keyboard-outline", works_in_play=True),
            Action("palette", "Command Palette…", "Find any command by name",
                lambda: CommandPalette(parent, commands).show(), "Ctrl+Shift+P", "console-line"),
        ),
        *section("Help", Action("about", "About", "Which version this is", about)),
    ]
    # fmt: on
