"""Offers back the work of editors that ended without saving it."""

from datetime import datetime
from pathlib import Path

from PySide6.QtWidgets import QDialogButtonBox, QMessageBox, QTreeWidgetItem, QWidget

from leveleditor.editing.document import index_of
from leveleditor.editing.safety.journal import Header, recover
from leveleditor.formats.base import Format, ReadOptions, gc_paused
from leveleditor.formats.files import FORMATS, OpenedLevel
from leveleditor.formats.level_json import LEVEL_FORMAT
from leveleditor.geometry.index import SpatialIndex
from leveleditor.model.errors import LevelError
from leveleditor.ui.background import errors_shown, run_task
from leveleditor.ui.files.files import Answer, Files
from leveleditor.ui.recovery.autosave import Autosave, Orphan
from leveleditor.ui.widgets.basics import column, label, message_box, table
from leveleditor.ui.widgets.dialogs import Dialog
from leveleditor.ui.widgets.theme import plain_tip

Role = QDialogButtonBox.ButtonRole


def format_time(timestamp: float) -> str:
    then = datetime.fromtimestamp(timestamp)
    return then.strftime("today, %H:%M:%S" if then.date() == datetime.now().date() else "%Y-%m-%d, %H:%M:%S")


class RecoveryDialog(Dialog):
    """What is neither recovered nor discarded is offered again at the next start."""

    def __init__(self, window: QWidget, files: Files, autosave: Autosave, orphans: list[Orphan]) -> None:
        super().__init__(window, "Recover Unsaved Work")
        self._window, self._files, self._autosave, self._orphans = window, files, autosave, orphans
        self.list = table(3, ["Level", "Last change", "Folder"])
        for orphan in orphans:
            origin = orphan.header.origin
            item = QTreeWidgetItem([orphan.header.name, format_time(orphan.written_at) + "   ", _folder_name(origin)])
            item.setToolTip(2, plain_tip(origin or "It has no file yet"))
            self.list.addTopLevelItem(item)
        self.list.setCurrentIndex(self.list.model().index(0, 0))
        self.list.itemDoubleClicked.connect(self.accept)
        buttons = QDialogButtonBox()
        self.recover_button = buttons.addButton("Recover", Role.AcceptRole)
        self.discard_button = buttons.addButton("Discard…", Role.DestructiveRole)
        buttons.addButton("Later", Role.RejectRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.discard_button.clicked.connect(self._discard)
        words = "The editor ended before these changes were saved. Recovering opens them, and changes no file."
        self.setLayout(column(label(words, wraps=True), self.list, buttons, margin=12, spacing=8))
        self.recover_button.setDefault(True)
        self.resize(560, 240)
        self.finished.connect(self._release)

    def accept(self) -> None:
        orphan = self._orphans[self.list.currentIndex().row()]
        with errors_shown(self):
            opened, index = run_task(self, f"Recovering {orphan.header.name}", lambda: _read(orphan))
            if not self._files.may_discard():
                return
            header, options = orphan.header, _options(orphan.header)
            origin = Path(header.origin) if header.origin and options else None
            self._files.adopt(opened, origin, header.name, options, index)
            self._files.mark_unsaved(header.digest)
            self._autosave.inherit(orphan.file)
            self._orphans.remove(orphan)
            more = " File › Recover has more." if self._orphans else ""
            self._files.said.emit(f"Recovered {header.name}. Save to keep it.{more}")
            super().accept()

    def _discard(self) -> None:
        row = self.list.currentIndex().row()
        text = f"Delete the unsaved changes to {self._orphans[row].header.name} for good?"
        box = message_box(self, QMessageBox.Icon.Question, text)
        box.setStandardButtons(Answer.Discard | Answer.Cancel)
        box.setDefaultButton(Answer.Cancel)
        if box.exec() == Answer.Discard:
            self._orphans.pop(row).file.discard()
            self.list.takeTopLevelItem(row)
            if not self._orphans:
                self.reject()

    def _release(self) -> None:
        for orphan in self._orphans:
            orphan.file.release()


# Recovery files of version 1 have these names.
_RENAMED_FORMATS = {"micromouse": "text", "blocks": "text", "movingai": "moving_ai"}


def _folder_name(origin: str | None) -> str:
    return Path(origin).parent.name[:40] if origin else "none yet"


def _format_of(header: Header) -> Format | None:
    name = _RENAMED_FORMATS.get(header.origin_format, header.origin_format)
    return next((each for each in FORMATS if each.name == name), None)


def _options(header: Header) -> ReadOptions | None:
    """Returns None if another release read the file in a way that this one does not know. It then opens unlinked."""
    try:
        return ReadOptions(**header.options) if _format_of(header) else None
    except (TypeError, LevelError):
        return None


def _read(orphan: Orphan) -> tuple[OpenedLevel, SpatialIndex]:
    with gc_paused():
        found = recover(orphan.file.path, orphan.header)
    entry = _format_of(orphan.header) or LEVEL_FORMAT
    warnings = [] if found.is_whole else ["The last changes were cut off; this is the level as it was just before."]
    return OpenedLevel(found.level, entry, warnings), index_of(found.level.objects, found.level.pawn)
