"""The File menu."""

import sys
from functools import partial

from PySide6.QtCore import QLocale, QProcess
from PySide6.QtWidgets import QMenu

from leveleditor.editing.safety.versions import versions_of
from leveleditor.ui.actions.export import EXPORT
from leveleditor.ui.actions.record import Action, ListMenu, Window, section
from leveleditor.ui.actions.scripts import IMPORT
from leveleditor.ui.files import sample_files
from leveleditor.ui.safety.recovering import moment

_DECIMAL_UNITS = QLocale.DataSizeFormat.DataSizeSIFormat


def _recent(window: Window, menu: QMenu) -> None:
    files = window.files
    for path in files.recent:
        menu.addAction(f"{path.name}    {path.parent}".replace("&", "&&"), partial(files.open, path))
    menu.addSeparator()
    menu.addAction("Clear This List", files.clear_recent).setEnabled(bool(files.recent))


def _samples(window: Window, menu: QMenu) -> None:
    for path in sample_files():
        menu.addAction(path.stem.replace("_", " ").title(), partial(window.files.open_sample, path))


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
        Action("new_window", "New Window", "Open another editor, to copy and paste between levels", _new_window,
            "Ctrl+Shift+N"),
        Action("open", "Open…", "Open a level or a script map", lambda w: w.files.choose_and_open(),
            "Ctrl+O", "folder-open-outline", toolbar=True),
    ),
    ListMenu("File/Open Recent", _recent),
    ListMenu("File/Open Sample", _samples),
    *section("File",
        Action("save", "Save", "Write the level to its file", lambda w: w.files.save(),
            "Ctrl+S", "content-save-outline", toolbar=True),
        Action("save_as", "Save As…", "Write the level to another file, and go on with that one",
            lambda w: w.files.save_as(), "Ctrl+Shift+S"),
    ),
    *IMPORT,
    *EXPORT,
    *section("File",
        Action("reload", "Reload from Disk", "Read the file again, as a step that Undo takes back",
            lambda w: w.guard.disk.reload(), enabled=lambda w: w.files.origin is not None),
        Action("recover", "Recover Unsaved Work…", "Open what was left by an editor that did not close", _recover),
    ),
    ListMenu("File/Restore Earlier Version", _versions),
    *section("File", Action("quit", "Quit", "Close the editor", lambda w: w.close(), "Ctrl+Q", works_in_play=True)),
]
