"""Joins what guards the work to the window."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QApplication

from leveleditor.ui.safety.autosave import Autosave
from leveleditor.ui.safety.disk import Disk
from leveleditor.ui.safety.recovering import RecoveryDialog
from leveleditor.ui.safety.slots import claim_orphans

if TYPE_CHECKING:
    from leveleditor.ui.window import MainWindow


class Guard(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window: MainWindow = window
        self.autosave = Autosave(window.files, window.document)
        self.disk = Disk(window, window.files, window.document, window.alerts, self._is_busy)
        self._autosave_problem = ""
        self.autosave.wrote.connect(self._show_autosave)

    def offer_recovery(self) -> bool:
        """False if there is nothing to offer."""
        if orphans := claim_orphans():
            RecoveryDialog(self._window, self._window.files, self.autosave, orphans).open()
        return bool(orphans)

    def close(self) -> None:
        self.disk.watcher.watch(None)
        self.autosave.close()

    def _is_busy(self) -> bool:
        """Whether changing the level now would pull it from under a hand, a dialog or a game."""
        window, front = self._window, QApplication.activeModalWidget() or QApplication.activePopupWidget()
        is_pressed = QApplication.mouseButtons() != Qt.MouseButton.NoButton
        return bool(front) or is_pressed or window.views.viewport.director is not window.views.editing

    def _show_autosave(self, problem: str) -> None:
        if not problem:
            self._window.alerts.clear("autosave")
        elif problem != self._autosave_problem:  # once dismissed, it stays away until there is news
            text = f"Autosave is failing, so save often. In {self.autosave.slot.path.parent}: {problem}."
            self._window.alerts.tell("autosave", text, {"Save": self._window.files.save})
        self._autosave_problem = problem
