"""Keeps the level in step with its file: reloads it, reports when it cannot, and restores earlier versions."""

import os
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from leveleditor.editing.document import Document, edit_towards
from leveleditor.editing.edit import Edit
from leveleditor.editing.safety.versions import contents_of, digest_of
from leveleditor.formats.disk import folder_of
from leveleditor.formats.files import OpenedLevel, open_level
from leveleditor.model.errors import LevelError
from leveleditor.model.progress import Cancelled
from leveleditor.ui.background import errors_shown, run_task
from leveleditor.ui.files.files import Files
from leveleditor.ui.files.opening import mistakes_box, without_folder
from leveleditor.ui.widgets.alerts import Alerts

# A file must stay unchanged for this long before its writer is taken to be done.
_QUIET_MILLISECONDS = 200
Stamp = tuple[int, int, int, int] | None
_TOPIC = "disk"


class Watcher(QObject):
    """Notices that a file may have changed, and waits until the writer is done."""

    touched = Signal()

    def __init__(self, parent: QObject, is_busy: Callable[[], bool]) -> None:
        super().__init__(parent)
        self._is_busy = is_busy
        self._path: Path | None = None
        # These are the file's status when it was last seen, and when it was last reported. () means never.
        self._seen: Stamp = None
        self._reported: Stamp | tuple[()] = ()
        self._system = QFileSystemWatcher(self)
        self._timer = QTimer(self, singleShot=True, interval=_QUIET_MILLISECONDS)
        self._timer.timeout.connect(self._look)
        self._system.fileChanged.connect(self._look_soon)
        self._system.directoryChanged.connect(self._look_soon)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.applicationStateChanged.connect(self._on_return)

    def watch(self, path: Path | None) -> None:
        """It reports once in any case, because the file may have changed while it was being read."""
        self._path, self._reported = path, ()
        self._seen = self._arm()
        if path:
            self._timer.start()
        else:
            self._timer.stop()

    def _on_return(self, state: Qt.ApplicationState) -> None:
        # Network drives report no changes.
        if state == Qt.ApplicationState.ApplicationActive:
            self._look_soon()

    def _look_soon(self) -> None:
        # A running timer is not restarted, or a busy folder would delay it for ever.
        if self._path and not self._timer.isActive():
            self._timer.start()

    def _look(self) -> None:
        before, self._seen = self._seen, self._arm()
        if self._seen == self._reported:
            return
        if self._seen != before or self._is_busy():
            self._timer.start()
        else:
            self._reported = self._seen
            self.touched.emit()

    def _arm(self) -> Stamp:
        """A watch ends when its file is replaced, so the folder is watched too, or the nearest one that is left."""
        if watched := self._system.files() + self._system.directories():
            self._system.removePaths(watched)
        if self._path is None:
            return None
        for path in {self._path, Path(os.path.realpath(self._path))}:
            self._system.addPaths([str(each) for each in (path, *path.parents) if os.access(each, os.F_OK)][:2])
        try:
            status = self._path.stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns, status.st_ctime_ns, status.st_size


class Reloader(QObject):
    def __init__(
        self, window: QWidget, files: Files, document: Document, alerts: Alerts, is_busy: Callable[[], bool]
    ) -> None:
        super().__init__(window)
        self._window, self._files, self._document, self._alerts = window, files, document, alerts
        self._agreed: tuple[Path | None, str | None] = None, None
        self.watcher = Watcher(self, is_busy)
        self.watcher.touched.connect(self._compare)
        files.changed.connect(self._file_changed)
        files.opened.connect(self._watch_anew)
        files.saved.connect(self._watch_anew)

    def reload(self) -> None:
        """Replaces the level with the one in the file, as one undo step."""
        if origin := self._files.origin:
            opened, edit = self._read(origin, origin)
            changed = self._document.apply(edit, "Reload from disk", exact=True)
            self._files.mark_saved(digest_of(opened.data))
            self._alerts.clear(_TOPIC)
            self._files.said.emit(f"Reloaded {origin.name}." + (" Undo brings back what was here." if changed else ""))
            self._files.warned.emit(without_folder([*opened.warnings, *opened.notes], origin))

    def restore(self, version: Path, when: str) -> None:
        with errors_shown(self._window):
            assert self._files.origin is not None
            changed = self._document.apply(
                self._read(version, self._files.origin)[1], f"Restore version of {when}", exact=True
            )
            told = "Restored the version of {}. Save to keep it." if changed else "The version of {} is the same."
            self._files.said.emit(told.format(when))

    def _read(self, path: Path, origin: Path) -> tuple[OpenedLevel, Edit]:
        options, document = self._files.options, self._document
        objects, folder = document.objects.copy(), document.folder

        def work() -> tuple[OpenedLevel, Edit]:
            opened = open_level(path, options)
            return opened, edit_towards(objects, folder, opened.level.in_folder(folder_of(origin)))

        return run_task(self._window, f"Reading {origin.name}", work)

    def _file_changed(self) -> None:
        if (self._files.origin, self._files.digest) != self._agreed:
            self._watch_anew()

    def _watch_anew(self) -> None:
        origin, _ = self._agreed = self._files.origin, self._files.digest
        self._alerts.clear(_TOPIC)
        # A pipe can be read only once.
        self.watcher.watch(None if origin and (origin.is_fifo() or origin.is_char_device()) else origin)

    def _compare(self) -> None:
        files = self._files
        if files.origin is None:
            return
        data = contents_of(files.origin)
        if data is None:
            text = f"{files.name} has been deleted or moved, or cannot be read. The level is still here."
            self._tell(text, {"Save": files.save})
        elif digest_of(data) == files.digest:
            self._alerts.clear(_TOPIC)
            self._set_lost(False)
        elif self._document.history.has_edits:
            self._offer_choice()
        else:
            self._reload_unasked(files.origin)

    def _reload_unasked(self, origin: Path) -> None:
        try:
            self.reload()
        except Cancelled:
            self._offer_choice()
        except LevelError as error:
            mistakes = str(error)
            self._alerts.clear(_TOPIC)  # Its details are about an earlier change.
            text = f"{origin.name} was changed by another program, and cannot be read now. The level is still here."
            self._tell(text, {"Details…": lambda: mistakes_box(self._window, text, mistakes, origin).open()})

    def _offer_choice(self) -> None:
        text = f"{self._files.name} was changed by another program, and differs from the level here."
        self._tell(text, {"Reload": self._reload_asked, "Save Mine As…": self._files.save_as}, "Keep Mine")

    def _reload_asked(self) -> None:
        with errors_shown(self._window):
            self.reload()

    def _tell(self, text: str, choices: dict[str, Callable[[], object]], dismiss: str = "Dismiss") -> None:
        self._alerts.tell(_TOPIC, text, choices, dismiss)
        self._set_lost(True)

    def _set_lost(self, is_lost: bool) -> None:
        if self._document.history.lost_file != is_lost:
            self._document.history.lost_file = is_lost
            self._files.changed.emit()
