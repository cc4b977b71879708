"""The File menu's commands for opening, saving and quitting."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from leveleditor.ui.background import start_another
from leveleditor.ui.commands import Action, ListMenu, MenuEntries, section
from leveleditor.ui.files.files import Files
from leveleditor.ui.files.opening import BundledLevel, game_levels, samples, templates
from leveleditor.ui.widgets.theme import plain_tip


def _fill_recent(files: Files, menu: QMenu) -> None:
    for path in files.recent:
        menu.addAction(f"{path.name}    {path.parent}".replace("&", "&&"), partial(files.open, path))
    menu.addSeparator()
    menu.addAction("Clear This List", files.clear_recent).setEnabled(bool(files.recent))


def _fill_bundled(menu: QMenu, levels: list[BundledLevel], open_one: Callable[[Path], None]) -> None:
    for level in levels:
        entry = menu.addAction(level.title.replace("&", "&&"), partial(open_one, level.path))
        entry.setToolTip(plain_tip(level.description))


def file_actions(files: Files) -> MenuEntries:
    # fmt: off
    return [
        *section("File",
            Action("new", "New", "Start a level with a floor and a start", files.new, "Ctrl+N", "file-outline",
                toolbar=True),
        ),
        ListMenu("File/New from Template", lambda menu: _fill_bundled(menu, templates(), files.new_from),
            in_palette=True),
        *section("File",
            Action("open", "Open…", "Open a level, a script map, a grid maze or a run", files.choose_and_open,
                "Ctrl+O", "folder-open-outline", toolbar=True),
        ),
        ListMenu("File/Open Recent", partial(_fill_recent, files)),
        ListMenu("File/Open Sample", lambda menu: _fill_bundled(menu, [*samples(), *game_levels()], files.open_sample),
            in_palette=True),
        *section("File",
            Action("save", "Save", "Write the level to its file", files.save, "Ctrl+S", "content-save-outline",
                toolbar=True),
            Action("save_as", "Save As…", "Write the level to another file, and go on with that one", files.save_as,
                "Ctrl+Shift+S"),
        ),
    ]
    # fmt: on


def quit_actions(window: QWidget) -> MenuEntries:
    # fmt: off
    return section("File",
        Action("new_window", "New Window", "Open another editor, to copy and paste between levels",
            start_another, "Ctrl+Shift+N"),
        Action("quit", "Quit", "Close the editor", window.close, "Ctrl+Q", works_in_play=True),
    )
    # fmt: on
