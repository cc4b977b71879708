"""Keeps the level in step with its file: reloads it, says when it cannot, and brings earlier versions back."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from leveleditor.editing.document import Document, edit_towards
from leveleditor.editing.edit import Edit
from leveleditor.editing.safety.versions import contents_of, digest_of
from leveleditor.formats.files import Opened, folder_of, open_level
from leveleditor.model.errors import LevelError
from leveleditor.model.progress import Cancelled
from leveleditor.ui.file_names import without_folder
from leveleditor.ui.files import Files
from leveleditor.ui.opening import mistakes_box
from leveleditor.ui.safety.watcher import Watcher
from leveleditor.ui.tasks import explained, run_task
from leveleditor.ui.widgets.alerts import Alerts

_TOPIC = "disk"


class Disk(QObject):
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
        """The file's level in place of this one, as one step that Undo takes back."""
        if origin := self._files.origin:
            opened, edit = self._read(origin, origin)
            changed = self._document.apply(edit, "Reload from disk")
            self._files.mark_saved(digest_of(opened.data))
            self._alerts.clear(_TOPIC)
            self._files.said.emit(f"Reloaded {origin.name}." + " Undo brings back what was here." * changed)
            self._files.warned.emit(without_folder([*opened.warnings, *opened.notes], origin))

    def restore(self, version: Path, when: str) -> None:
        with explained(self._window):
            assert self._files.origin is not None
            changed = self._document.apply(self._read(version, self._files.origin)[1], f"Restore version of {when}")
            told = "Restored the version of {}. Save to keep it." if changed else "The version of {} is the same."
            self._files.said.emit(told.format(when))

    def _read(self, path: Path, origin: Path) -> tuple[Opened, Edit]:
        options, document = self._files.options, self._document
        objects, folder = document.objects.copy(), document.folder

        def work() -> tuple[Opened, Edit]:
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
            self._alerts.clear(_TOPIC)  # its details are of an earlier change
            text = f"{origin.name} was changed by another program, and cannot be read now. The level is still here."
            self._tell(text, {"Details…": lambda: mistakes_box(self._window, text, mistakes, origin).open()})

    def _offer_choice(self) -> None:
        text = f"{self._files.name} was changed by another program, and differs from the level here."
        self._tell(text, {"Reload": self._reload_asked, "Save Mine As…": self._files.save_as}, "Keep Mine")

    def _reload_asked(self) -> None:
        with explained(self._window):
            self.reload()

    def _tell(self, text: str, choices: dict[str, Callable[[], object]], dismiss: str = "Dismiss") -> None:
        self._alerts.tell(_TOPIC, text, choices, dismiss)
        self._set_lost(True)

    def _set_lost(self, is_lost: bool) -> None:
        if self._document.history.lost_file != is_lost:
            self._document.history.lost_file = is_lost
            self._files.changed.emit()
