"""The File menu."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLocale, QProcess
from PySide6.QtWidgets import QMenu

from leveleditor.editing.safety.versions import versions_of
from leveleditor.ui.actions.export import EXPORT
from leveleditor.ui.actions.record import Action, ListMenu, Window, section
from leveleditor.ui.actions.scripts import IMPORT
from leveleditor.ui.safety.recovering import moment
from leveleditor.ui.theme import plain_tip
from leveleditor.ui.welcome import shelf

_DECIMAL_UNITS = QLocale.DataSizeFormat.DataSizeSIFormat


def _recent(window: Window, menu: QMenu) -> None:
    files = window.files
    for path in files.recent:
        menu.addAction(f"{path.name}    {path.parent}".replace("&", "&&"), partial(files.open, path))
    menu.addSeparator()
    menu.addAction("Clear This List", files.clear_recent).setEnabled(bool(files.recent))


def _list(menu: QMenu, levels: list[shelf.Shipped], begin: Callable[[Path], None]) -> None:
    for level in levels:
        entry = menu.addAction(level.title.replace("&", "&&"), partial(begin, level.path))
        entry.setToolTip(plain_tip(level.description))


def _versions(window: Window, menu: QMenu) -> None:
    path = window.files.path
    for version in versions_of(path) if path else ():
        status = version.stat()
        when, size = moment(status.st_mtime), QLocale().formattedDataSize(status.st_size, 1, _DECIMAL_UNITS)
        entry = menu.addAction(f"Saved {when}\t{size}", partial(window.guard.disk.restore, version, when))
        entry.setToolTip("Bring this version back, as a step that Undo takes back")
    if menu.isEmpty():
        menu.addAction("Each save keeps the version before it here").setEnabled(False)


def _recover(window: Window) -> None:
    if not window.guard.offer_recovery():
        window.status.say("There is no unsaved work to recover.")


def _new_window(window: Window) -> None:
    QProcess.startDetached(sys.executable, ["-m", "leveleditor"])


# fmt: off
FILE = [
    *section("File",
        Action("new", "New", "Start a level with a floor and a start", lambda w: w.files.new(),
            "Ctrl+N", "file-outline", toolbar=True),
    ),
    ListMenu("File/New from Template", lambda w, menu: _list(menu, shelf.templates(), w.files.new_from)),
    *section("File",
        Action("open", "Open…", "Open a level, a script map, a grid maze or a run", lambda w: w.files.choose_and_open(),
            "Ctrl+O", "folder-open-outline", toolbar=True),
    ),
    ListMenu("File/Open Recent", _recent),
    ListMenu("File/Open Sample", lambda w, menu: _list(menu, shelf.samples(), w.files.open_sample)),
    *section("File",
        Action("save", "Save", "Write the level to its file", lambda w: w.files.save(),
            "Ctrl+S", "content-save-outline", toolbar=True),
        Action("save_as", "Save As…", "Write the level to another file, and go on with that one",
            lambda w: w.files.save_as(), "Ctrl+Shift+S"),
    ),
    *section("File/Recover",
        Action("reload", "Reload from Disk", "Read the file again, as a step that Undo takes back",
            lambda w: w.guard.disk.reload(), enabled=lambda w: w.files.origin is not None),
        Action("recover", "Recover Unsaved Work…", "Open what was left by an editor that did not close", _recover),
    ),
    ListMenu("File/Recover/Restore Earlier Version", _versions),
    *IMPORT,
    *EXPORT,
    *section("File",
        Action("new_window", "New Window", "Open another editor, to copy and paste between levels", _new_window,
            "Ctrl+Shift+N"),
        Action("quit", "Quit", "Close the editor", lambda w: w.close(), "Ctrl+Q", works_in_play=True),
    ),
]
