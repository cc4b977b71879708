"""Connects autosave and reloading to the alerts and to the File menu."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLocale, QObject, Qt
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from leveleditor.editing.document import Document
from leveleditor.editing.safety.versions import versions_of
from leveleditor.ui.commands import Action, ListMenu, MenuEntries, section
from leveleditor.ui.files.files import Files
from leveleditor.ui.recovery.autosave import Autosave, claim_orphans
from leveleditor.ui.recovery.dialog import RecoveryDialog, format_time
from leveleditor.ui.recovery.reloader import Reloader
from leveleditor.ui.widgets.alerts import Alerts

_DECIMAL_UNITS = QLocale.DataSizeFormat.DataSizeSIFormat


class Recovery(QObject):
    def __init__(
        self, parent: QWidget, document: Document, files: Files, alerts: Alerts, is_editing: Callable[[], bool]
    ) -> None:
        """`is_editing` returns False during a game or a replay."""
        super().__init__(parent)
        self._parent, self._files, self._alerts, self._is_editing = parent, files, alerts, is_editing
        self.autosave = Autosave(files, document)
        self.reloader = Reloader(parent, files, document, alerts, self._is_busy)
        self._autosave_problem = ""
        self.autosave.wrote.connect(self._show_autosave)

    def offer_recovery(self) -> bool:
        """Returns False if there is nothing to recover."""
        if orphans := claim_orphans():
            RecoveryDialog(self._parent, self._files, self.autosave, orphans).open()
        return bool(orphans)

    def close(self) -> None:
        self.reloader.watcher.watch(None)
        self.autosave.close()

    def _is_busy(self) -> bool:
        """Returns whether reloading the level now would interrupt a drag, a dialog or a game."""
        front = QApplication.activeModalWidget() or QApplication.activePopupWidget()
        is_pressed = QApplication.mouseButtons() != Qt.MouseButton.NoButton
        return bool(front) or is_pressed or not self._is_editing()

    def _show_autosave(self, problem: str) -> None:
        if not problem:
            self._alerts.clear("autosave")
        elif problem != self._autosave_problem:  # A dismissed alert comes back only for a new problem.
            text = f"Autosave is failing, so save often. In {self.autosave.file.path.parent}: {problem}."
            self._alerts.tell("autosave", text, {"Save": self._files.save})
        self._autosave_problem = problem


def versions_menu(path: str, files: Files, choose: Callable[[Path, str], None], tip: str) -> ListMenu:
    """Lists the earlier versions of the level's file. `choose` gets one, and when it was saved."""

    def fill(menu: QMenu) -> None:
        for version in versions_of(files.path) if files.path else ():
            status = version.stat()
            when, size = format_time(status.st_mtime), QLocale().formattedDataSize(status.st_size, 1, _DECIMAL_UNITS)
            menu.addAction(f"Saved {when}\t{size}", partial(choose, version, when)).setToolTip(tip)
        if menu.isEmpty():
            menu.addAction("Each save keeps the version before it here").setEnabled(False)

    return ListMenu(path, fill)


def recovery_actions(recovery: Recovery, files: Files) -> MenuEntries:
    def recover() -> None:
        if not recovery.offer_recovery():
            files.said.emit("There is no unsaved work to recover.")

    # fmt: off
    return [
        *section("File/Recover",
            Action("reload", "Reload from Disk", "Read the file again, as a step that Undo takes back",
                recovery.reloader.reload, enabled=lambda: files.origin is not None),
            Action("recover", "Recover Unsaved Work…", "Open what was left by an editor that did not close", recover),
        ),
        versions_menu("File/Recover/Restore Earlier Version", files, recovery.reloader.restore,
            "Bring this version back, as a step that Undo takes back"),
    ]
    # fmt: on
