"""Import, Update Script and Copy as Rows. Each loads its part of the script code when used, so launch need not."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication

from leveleditor.editing.safety.versions import digest_of
from leveleditor.formats.base import Format, ReadOptions
from leveleditor.formats.disk import is_file, is_same_file
from leveleditor.formats.exports.layers import exported_part
from leveleditor.formats.files import FORMATS, format_of, read_source
from leveleditor.formats.grids.format import GRID_FORMATS
from leveleditor.formats.script.format import SCRIPT_FORMAT
from leveleditor.formats.script.record import Record, is_from_script
from leveleditor.formats.texture_paths import moved_to
from leveleditor.model.errors import LevelError
from leveleditor.model.level import Level
from leveleditor.model.words import counted
from leveleditor.ui.tasks import explained, run_task
from leveleditor.ui.widgets.file_dialog import FileDialog

if TYPE_CHECKING:
    from leveleditor.formats.script.update import Update
    from leveleditor.ui.window import MainWindow

_IMPORTED = (SCRIPT_FORMAT, *GRID_FORMATS)


class Scripts:
    def __init__(self, window: "MainWindow") -> None:
        self._window, self._document, self._files = window, window.document, window.files
        # The script that the level was last read from or written to, and whether to write it unasked.
        self._script: Path | None = None
        self._is_trusted = False
        self._files.opened.connect(self._opened)
        self._files.save_without_path = self._save

    @property
    def can_import_again(self) -> bool:
        return self._files.origin is not None and self._files.format in _IMPORTED

    @property
    def can_update(self) -> bool:
        return is_from_script(self._document.settings.source)

    def choose_and_import(self) -> None:
        if path := self._chosen_file("Import", "Script maps and grid mazes", FORMATS):
            self.import_file(path, ReadOptions())

    def import_again(self) -> None:
        if self._files.origin:
            self.import_file(self._files.origin, self._files.options)

    def import_file(self, path: Path, options: ReadOptions) -> None:
        from leveleditor.formats.script.outline import Outline
        from leveleditor.ui.scripts.import_dialog import ImportDialog

        def outline() -> Outline:
            return Outline(read_source(path), options)

        with explained(self._window):
            kind = run_task(self._window, f"Reading {path.name}", lambda: format_of(path))
            found = run_task(self._window, f"Reading {path.name}", outline) if kind is SCRIPT_FORMAT else None
            if kind not in _IMPORTED or (found and found.is_empty):
                self._files.open(path)  # there is nothing to choose, and this says what is wrong, if anything is
            else:
                ImportDialog(self._window, path, options, found, lambda chosen: self._files.open(path, chosen)).open()

    def update(self) -> bool:
        """True if the work has been written, to the script or to a level file."""
        from leveleditor.ui.scripts.update_dialog import Answer

        script = self._script or self._likely_script() or self._ask_for_script()
        with explained(self._window):
            while script:
                outcome = run_task(self._window, f"Comparing with {script.name}", self._planner(script))
                answer = self._answer(script, outcome)
                if answer == Answer.UPDATE and not isinstance(outcome, str):
                    self._write(outcome[0])
                    return True
                if answer == Answer.SAVE_LEVEL:
                    return self._files.save_as()
                script = self._ask_for_script() if answer == Answer.ANOTHER_SCRIPT else None
        return False

    def copy_rows(self) -> None:
        from leveleditor.formats.script.writer import rows_text

        document, numbers = self._document, self._window.docks.inspector.game_numbers
        level = Level(objects=tuple(document.selected), pawn=document.pawn, folder=document.folder)
        if script := self._script or self._likely_script():
            level = moved_to(level, script.parent.resolve())
        dialect = numbers.dialect
        spellings = {item.id: numbers.spelling(item.id) for item in level.objects}
        text, losses = run_task(self._window, "Making rows", lambda: rows_text(level, dialect, spellings.get))
        if text:
            QGuiApplication.clipboard().setText(text)
        self._files.said.emit("Copied " + counted(text.count("\n"), "row"))
        if losses:
            self._window.alerts.warn(losses)

    def _opened(self) -> None:
        self._script, self._is_trusted = self._files.origin if self._files.format is SCRIPT_FORMAT else None, False

    def _save(self) -> bool:
        is_script = self.can_update and self._files.origin is not None and self._files.format is SCRIPT_FORMAT
        return self.update() if is_script else self._files.save_as()

    def _likely_script(self) -> Path | None:
        from leveleditor.formats.script.updating.images import homes

        level = self._document.level
        with suppress(LevelError):
            record = Record.of(level.source)
            beside = [folder / record.file for folder in (*homes(level, record), self._document.folder)]
            recent = [path for path in self._files.recent if path.name == record.file]
            return next((path for path in beside + recent if is_file(path) and path != self._files.path), None)
        return None

    def _ask_for_script(self) -> Path | None:
        name = self._document.settings.source.get("file")
        return self._chosen_file(f"Choose the Script to Update ({name})", "Script maps", (SCRIPT_FORMAT,))

    def _chosen_file(self, title: str, kinds: str, formats: tuple[Format, ...]) -> Path | None:
        patterns = " ".join(dict.fromkeys(["*.json", *(f"*{suffix}" for each in formats for suffix in each.suffixes)]))
        dialog = FileDialog(self._window, title, str(self._files.folder()), f"{kinds} ({patterns});;All files (*)")
        dialog.setFileMode(FileDialog.FileMode.ExistingFile)
        return next(iter(dialog.chosen()), None)

    def _planner(self, script: Path) -> Callable[[], "tuple[Update, str] | str"]:
        from leveleditor.formats.script.update import plan_update
        from leveleditor.ui.scripts.update_dialog import changed_lines

        level, level_file = self._document.level, self._files.path

        def plan() -> "tuple[Update, str] | str":
            part = exported_part(level)
            try:
                update = plan_update(part, script, level_file)
            except LevelError as error:
                return str(error)
            if hidden := len(level.objects) - len(part.objects):
                update.losses.append(f"layers that are not exported were left out, with {hidden:,} of the objects")
            return update, changed_lines(update)

        return plan

    def _answer(self, script: Path, outcome: "tuple[Update, str] | str") -> int:
        from leveleditor.ui.scripts.update_dialog import Answer, UpdateDialog

        is_trusted = self._is_trusted and script == self._script
        if not isinstance(outcome, str) and not outcome[0].losses and (is_trusted or not outcome[0].changes_script):
            return Answer.UPDATE
        dialog = UpdateDialog(self._window, script, outcome, is_origin=is_same_file(script, self._files.origin))
        dialog.always.setChecked(self._is_trusted)
        dialog.accepted.connect(lambda: setattr(self, "_is_trusted", dialog.always.isChecked()))
        return dialog.exec()

    def _write(self, update: "Update") -> None:
        files, self._script = self._files, update.before.path
        run_task(self._window, f"Updating {self._script.name}", update.write)
        self._document.set_source(update.new_source)
        said = update.summary.replace(str(self._script), self._script.name, 1)
        if not is_same_file(self._script, files.origin):
            files.said.emit(said)
            return
        if update.losses:
            files.mark_unsaved(digest_of(update.after.data))
            said += ". Save As keeps what rows cannot hold."
        elif update.foreign:
            self._window.guard.disk.reload()
            said += ". Edits made elsewhere were read in."
        else:
            files.mark_saved(digest_of(update.after.data))
        files.said.emit(said)
        files.saved.emit(files.origin)  # exports may repeat on every save
