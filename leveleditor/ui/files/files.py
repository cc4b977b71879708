"""New, open and save, with the questions that keep work from being lost."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from leveleditor.editing.document import Document, index_of
from leveleditor.editing.safety.versions import contents_of, digest_of, keep_version
from leveleditor.formats.atomic import remove_leftovers, write_atomically
from leveleditor.formats.base import DamagedLevel, FileKind, Format, ReadOptions
from leveleditor.formats.disk import folder_of, is_same_file
from leveleditor.formats.exports.catalogue import LEVEL_WRITER
from leveleditor.formats.files import OpenedLevel, open_level
from leveleditor.formats.level_json import LEVEL_FORMAT
from leveleditor.formats.texture_paths import moved_to
from leveleditor.formats.writing import WouldReplace, encoded, require_replaceable
from leveleditor.geometry.index import SpatialIndex
from leveleditor.locations import FIRST_SAMPLE
from leveleditor.model import presets
from leveleditor.model.errors import LevelError
from leveleditor.model.level import Level
from leveleditor.model.shapes import Rectangle
from leveleditor.ui.background import errors_shown, run_task
from leveleditor.ui.files.opening import are_runs, read_with_progress, wants_valid_part, without_folder
from leveleditor.ui.preferences import Preferences
from leveleditor.ui.widgets.basics import message_box
from leveleditor.ui.widgets.dialogs import FileDialog, level_filters, name_filter

Answer = QMessageBox.StandardButton
_UNTITLED = "Untitled"
_MAX_RECENT = 10
_NEW_LEVEL = Level(
    objects=(Rectangle(rotation=(-90, 0, 0), size=(16, 16), color="#6f7885"), presets.start((1, 0, 7))),
)


class Files(QObject):
    # The name or the modified mark may have changed.
    changed = Signal()
    # It carries the warnings about the file.
    opened = Signal(list)
    # The level was written to this path, which is its own file.
    saved = Signal(Path)
    # It carries a message for the status bar.
    said = Signal(str)
    # These warnings replace those that came with `opened`.
    warned = Signal(list)
    # The files that were chosen for opening are runs, and not a level.
    runs_chosen = Signal(list)

    def __init__(self, window: QWidget, document: Document, preferences: Preferences) -> None:
        super().__init__(window)
        self._window, self._document, self._preferences = window, document, preferences
        self.name = _UNTITLED
        # The level came from `origin`, and Save writes to `path`. A script or a sample has no `path` yet.
        self.origin: Path | None = None
        self.path: Path | None = None
        # `origin` was read with this format and these options.
        self.format: Format = LEVEL_FORMAT
        self.options = ReadOptions()
        # Save calls this while the level has no `path`. It returns True if the work was written.
        self.save_without_path: Callable[[], bool] = self.save_as
        # This is the hash of what `origin` held when it was last read or written.
        self.digest: str | None = None

    @property
    def recent(self) -> list[Path]:
        paths: list[object] = self._preferences.get("recent", [])
        return [Path(path) for path in paths if isinstance(path, str) and path.isprintable()][:_MAX_RECENT]

    @property
    def is_sample(self) -> bool:
        """A sample has a name, but no file of the user's."""
        return self.origin is None and self.name != _UNTITLED

    def forget_name(self) -> None:
        self.name = _UNTITLED
        self.changed.emit()

    def clear_recent(self) -> None:
        self._preferences.set("recent", [])

    def new(self, level: Level = _NEW_LEVEL) -> bool:
        """Returns False if the user keeps the level that is open."""
        if is_agreed := self.may_discard():
            self.adopt(OpenedLevel(level, LEVEL_FORMAT, []), None)
        return is_agreed

    def new_from(self, template: Path) -> None:
        """The template's name and description are not the new level's."""
        with errors_shown(self._window):
            self.new(replace(open_level(template).level, name="", properties=None, folder=None))

    def choose_and_open(self) -> None:
        filters = level_filters()
        dialog = FileDialog(self._window, "Open", str(self.folder()), ";;".join([*filters, "All files (*)"]))
        dialog.setFileMode(FileDialog.FileMode.ExistingFile)
        if path := _chosen(dialog):
            self.open_any([path])

    def open_any(self, paths: list[Path]) -> None:
        if are_runs(paths):
            self.runs_chosen.emit(paths)
        else:
            self.open(paths[0])

    def open(self, path: Path, options: ReadOptions | None = None, *, as_copy: bool = False) -> None:
        """Reads the file before asking about unsaved changes, so that a bad file loses nothing."""
        with errors_shown(self._window):
            try:
                opened, index = read_with_progress(self._window, path, options)
            except DamagedLevel as damaged:
                self.offer_valid_part(path, damaged)
                return
            digest = self.digest
            if self.may_discard():
                if self.digest != digest:  # Saving just now may have changed the file that was read.
                    opened, index = read_with_progress(self._window, path, options)
                self.adopt(opened, None if as_copy else path, path.name, options, index)

    def offer_valid_part(self, path: Path, damaged: DamagedLevel) -> None:
        level = damaged.level
        if wants_valid_part(self._window, path, damaged):
            index = run_task(self._window, f"Opening {path.name}", lambda: index_of(level.objects, level.pawn))
            if self.may_discard():
                mistakes = without_folder(str(damaged).splitlines(), path)
                self.adopt(OpenedLevel(level, LEVEL_FORMAT, mistakes), None, index=index)
                self.mark_unsaved()

    def open_sample(self, path: Path = FIRST_SAMPLE) -> None:
        self.open(path, as_copy=True)

    def adopt(
        self,
        opened: OpenedLevel,
        origin: Path | None,
        name: str = _UNTITLED,
        options: ReadOptions | None = None,
        index: SpatialIndex | None = None,
    ) -> None:
        # These are cleared first, so that after a failure below, Save cannot write one level into another's file.
        self.origin = self.path = self.digest = None
        self.name, self.format, self.options = name, opened.format, options or ReadOptions()
        self._document.open(opened.level, index)
        if origin is not None:
            self._belongs_to(origin, writable=opened.format is LEVEL_FORMAT)
            self.digest = digest_of(opened.data or contents_of(origin) or b"")
        self.changed.emit()
        self.opened.emit([*opened.warnings, *opened.notes, *opened.remarks])

    def save(self) -> bool:
        return self.save_without_path() if self.path is None else self._save_to(self.path)

    def save_as(self) -> bool:
        path = self.ask_where("Save As", [LEVEL_FORMAT])
        return path is not None and self._save_to(path)

    def mark_saved(self, digest: str | None = None) -> None:
        """Records that `origin` has just been written or read, and holds the level as it is now."""
        self._document.history.mark_saved()
        self.digest = digest or (digest_of(contents_of(self.origin) or b"") if self.origin else None)
        self.changed.emit()

    def mark_unsaved(self, digest: str | None = None) -> None:
        """Records that no file holds the level. `digest` is that of `origin` when the two last agreed."""
        self._document.history.mark_unsaved()
        self.digest = digest
        self.changed.emit()

    def may_discard(self) -> bool:
        if self._document.history.is_saved:
            return True
        text = f"Save the changes to {self.name}{', in a new level file' if self.origin and not self.path else ''}?"
        if not self._document.history.has_edits:
            text = f"{self.name} no longer holds the level that is open here. Save it?"
        answer = self.ask(text, Answer.Save | Answer.Discard | Answer.Cancel, Answer.Save)
        return answer == Answer.Discard or (answer == Answer.Save and self.save())

    def ask(self, text: str, answers: QMessageBox.StandardButton, default: QMessageBox.StandardButton) -> int:
        box = message_box(self._window, QMessageBox.Icon.Question, text)
        box.setStandardButtons(answers)
        box.setDefaultButton(default)
        if discard := box.button(Answer.Discard):  # Enter and Esc give the other answers.
            discard.setText("&Discard")
        return box.exec()

    def folder(self) -> Path:
        known = [self.origin, *self.recent]
        return next((path.parent for path in known if path is not None and _exists(path.parent)), Path.cwd())

    def ask_for_map(self, title: str, kinds: str, formats: Sequence[Format]) -> Path | None:
        """Asks for an existing file. A script of bare rows may end in .json, so those files are offered too."""
        patterns = " ".join(dict.fromkeys(["*.json", *(f"*{suffix}" for each in formats for suffix in each.suffixes)]))
        dialog = FileDialog(self._window, title, str(self.folder()), f"{kinds} ({patterns});;All files (*)")
        dialog.setFileMode(FileDialog.FileMode.ExistingFile)
        return _chosen(dialog)

    def ask_where(self, title: str, formats: Sequence[Format | FileKind], ending: str = "") -> Path | None:
        dialog = FileDialog(
            self._window, title, str(self.folder()), ";;".join(name_filter(f.title, [f]) for f in formats)
        )
        dialog.setAcceptMode(FileDialog.AcceptMode.AcceptSave)
        suffix = formats[0].suffixes[0]
        dialog.setDefaultSuffix(suffix)
        # A script of bare rows may itself end in .json, and must not be offered for replacing.
        taken = self.path is None and self.origin is not None and self.origin.suffix.lower() == suffix
        dialog.selectFile(Path(self.name).stem + ("-level" if taken else ending) + suffix)
        path = _chosen(dialog)
        if path is None or any(path.suffix.lower() in entry.suffixes for entry in formats):
            return path
        path = path.with_name(path.name + suffix)
        question = f"{path.name} exists already. Replace it?"
        return (
            path if not _exists(path) or self.ask(question, Answer.Yes | Answer.No, Answer.No) == Answer.Yes else None
        )

    def _save_to(self, path: Path) -> bool:
        level, title = self._document.level, f"Saving {path.name}"
        with errors_shown(self._window):
            data = run_task(self._window, title, lambda: _encoded_for(level, path))
            # The file is compared after encoding, and again after each question, so that no change is missed.
            agreed = self.digest
            while is_same_file(path, self.path) and (old := contents_of(path)) is not None and digest_of(old) != agreed:
                text = f"{path.name} has been changed by another program. Replace those changes with yours?"
                if self.ask(text, Answer.Save | Answer.Cancel, Answer.Cancel) != Answer.Save:
                    return False
                agreed = digest_of(old)
            remark = run_task(self._window, title, lambda: _replace(path, data))
            self._belongs_to(path, writable=True)
            self.format, self.options = LEVEL_FORMAT, ReadOptions()
            self.mark_saved(digest_of(data))
            self.said.emit(f"Saved {path}{remark}")
            self.saved.emit(self.path)
            return True
        return False

    def _belongs_to(self, path: Path, writable: bool) -> None:
        self.origin = path = path.absolute()
        self.path, self.name = path if writable else None, path.name
        self._preferences.set("recent", [str(each) for each in dict.fromkeys([path, *self.recent])][:_MAX_RECENT])


def _encoded_for(level: Level, path: Path) -> bytes:
    try:
        require_replaceable(path, LEVEL_WRITER)
    except WouldReplace as error:
        raise LevelError(f"{path}: this is {error.what}, and saving would replace it; choose another name") from None
    return encoded(moved_to(level, folder_of(path)))


def _replace(path: Path, data: bytes) -> str:
    """Writes the file even if its previous version cannot be kept, and in that case returns a remark."""
    remark = ""
    if (old := contents_of(path)) and old != data:
        try:
            keep_version(path, old)
        except (OSError, LevelError) as error:
            remark = f", but the version before could not be kept: {error}"
    remove_leftovers(path)
    write_atomically(path, data)
    return remark


def _chosen(dialog: FileDialog) -> Path | None:
    return next(iter(dialog.chosen()), None)


def _exists(path: Path) -> bool:
    """`Path.exists` raises on a name that is too long, and in a folder that is closed to the user."""
    return os.access(path, os.F_OK)
