"""New, open, save and export, with the questions that keep work from being lost."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from leveleditor.editing.document import Document
from leveleditor.formats.base import Format, ReadOptions
from leveleditor.formats.files import READABLE, Opened, open_level
from leveleditor.formats.level_json import LEVEL_FORMAT
from leveleditor.formats.writing import WRITABLE, write_level
from leveleditor.locations import FIRST_SAMPLE, SAMPLE_LEVELS
from leveleditor.model import presets
from leveleditor.model.errors import LevelError
from leveleditor.model.level import Level
from leveleditor.model.progress import Cancelled
from leveleditor.model.shapes import Rectangle
from leveleditor.ui.preferences import Preferences
from leveleditor.ui.tasks import run_task
from leveleditor.ui.widgets.basics import chosen_files, message_box, show_error

Answer = QMessageBox.StandardButton
_MOST_RECENT = 10
_NEW_LEVEL = Level(
    objects=(Rectangle(rotation=(-90, 0, 0), size=(16, 16), color="#6f7885"), presets.start((1, 0, 7))),
)


def sample_files() -> list[Path]:
    return sorted(SAMPLE_LEVELS.glob("*.json"))


def _filter(title: str, formats: list[Format]) -> str:
    return f"{title} ({' '.join(dict.fromkeys('*' + suffix for entry in formats for suffix in entry.suffixes))})"


class Files(QObject):
    # The name or the modified mark may have changed.
    changed = Signal()
    opened = Signal(list)
    # The level was written to this path, which is its own file.
    saved = Signal(Path)
    said = Signal(str)

    def __init__(self, window: QWidget, document: Document, preferences: Preferences) -> None:
        super().__init__(window)
        self._window, self._document, self._preferences = window, document, preferences
        self.name = "Untitled"
        # Where the level came from, and where Save writes: nowhere yet, for a script or a sample.
        self.origin: Path | None = None
        self.path: Path | None = None
        # How `origin` was read.
        self.format: Format = LEVEL_FORMAT
        self.options = ReadOptions()
        # What Save does while the level has no file of its own. True if the work is safe then.
        self.save_without_path: Callable[[], bool] = self.save_as
        self._stamp: tuple[int, int] | None = None

    @property
    def recent(self) -> list[Path]:
        paths: list[object] = self._preferences.get("recent", [])
        return [Path(path) for path in paths if isinstance(path, str)]

    def clear_recent(self) -> None:
        self._preferences.set("recent", [])

    def new(self) -> None:
        if self.may_discard():
            self.adopt(Opened(_NEW_LEVEL, LEVEL_FORMAT, []), None)

    def choose_and_open(self) -> None:
        filters = [_filter("Levels and maps", list(READABLE)), *(_filter(each.title, [each]) for each in READABLE)]
        dialog = QFileDialog(self._window, "Open", str(self.folder()), ";;".join([*filters, "All files (*)"]))
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        if path := _chosen(dialog):
            self.open(path)

    def open(self, path: Path, options: ReadOptions | None = None, *, as_copy: bool = False) -> None:
        """The file is read first, so a bad one costs nothing."""
        read = partial(run_task, self._window, f"Opening {path.name}", partial(open_level, path, options))
        try:
            opened = read()
            was_saved = self._document.history.is_saved
            if self.may_discard():
                # Saving just now may have changed the very file that was read.
                opened = opened if was_saved else read()
                self.adopt(opened, None if as_copy else path, path.name, options)
        except LevelError as error:
            show_error(self._window, str(error))
        except Cancelled:
            pass

    def open_sample(self, path: Path = FIRST_SAMPLE) -> None:
        self.open(path, as_copy=True)

    def adopt(
        self, opened: Opened, origin: Path | None, name: str = "Untitled", options: ReadOptions | None = None
    ) -> None:
        self._document.open(opened.level)
        self.origin = self.path = None
        self.name, self.format, self.options = name, opened.format, options or ReadOptions()
        if origin is not None:
            self._belongs_to(origin, writable=opened.format is LEVEL_FORMAT)
        self.changed.emit()
        self.opened.emit(opened.warnings)

    def save(self) -> bool:
        if self.path is None:
            return self.save_without_path()
        if _stamp(self.path) not in (self._stamp, None):
            text = f"{self.path.name} has been changed by another program. Replace those changes with yours?"
            if self.ask(text, Answer.Save | Answer.Cancel, Answer.Cancel) != Answer.Save:
                return False
        return self._save_to(self.path)

    def save_as(self) -> bool:
        path = self.ask_where("Save As", [LEVEL_FORMAT])
        return path is not None and self._save_to(path)

    def export(self) -> None:
        path = self.ask_where("Export", list(WRITABLE.values()), "-export")
        if path is not None and self._write(path, None):
            self.said.emit(f"Exported {path}")
            if path == self.path:
                self._stamp = _stamp(path)

    def mark_saved(self) -> None:
        """Says that `origin` has just been written, and holds the level as it is now."""
        self._document.history.mark_saved()
        self._stamp = _stamp(self.origin) if self.origin else None
        self.changed.emit()

    def may_discard(self) -> bool:
        if self._document.history.is_saved:
            return True
        answer = self.ask(
            f"Save the changes to {self.name}{', in a new level file' if self.origin and not self.path else ''}?",
            Answer.Save | Answer.Discard | Answer.Cancel,
            Answer.Save,
        )
        return answer == Answer.Discard or (answer == Answer.Save and self.save())

    def ask(self, text: str, answers: QMessageBox.StandardButton, default: QMessageBox.StandardButton) -> int:
        box = message_box(self._window, QMessageBox.Icon.Question, text)
        box.setStandardButtons(answers)
        box.setDefaultButton(default)
        return box.exec()

    def folder(self) -> Path:
        known = [self.origin, *self.recent]
        return next((path.parent for path in known if path is not None and path.parent.is_dir()), Path.cwd())

    def ask_where(self, title: str, formats: list[Format], ending: str = "") -> Path | None:
        dialog = QFileDialog(self._window, title, str(self.folder()), ";;".join(_filter(f.title, [f]) for f in formats))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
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
            path if not path.exists() or self.ask(question, Answer.Yes | Answer.No, Answer.No) == Answer.Yes else None
        )

    def _write(self, path: Path, format_name: str | None) -> bool:
        try:
            write_level(self._document.level, path, format_name)
        except LevelError as error:
            show_error(self._window, str(error).removesuffix(", or use --force"))
            return False
        return True

    def _save_to(self, path: Path) -> bool:
        if not self._write(path, LEVEL_FORMAT.name):
            return False
        self._belongs_to(path, writable=True)
        self.format, self.options = LEVEL_FORMAT, ReadOptions()
        self.mark_saved()
        self.said.emit(f"Saved {path}")
        self.saved.emit(self.path)
        return True

    def _belongs_to(self, path: Path, writable: bool) -> None:
        self.origin = path = path.absolute()
        self.path, self.name, self._stamp = path if writable else None, path.name, _stamp(path)
        self._preferences.set("recent", [str(each) for each in dict.fromkeys([path, *self.recent])][:_MOST_RECENT])


def _chosen(dialog: QFileDialog) -> Path | None:
    return next(iter(chosen_files(dialog)), None)


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
