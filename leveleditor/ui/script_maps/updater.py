"""Writes a level back as rows of its script, after showing what would change. Importing this loads the parser."""

from collections.abc import Callable
from contextlib import suppress
from difflib import unified_diff
from enum import IntEnum
from functools import partial
from itertools import islice
from pathlib import Path

from PySide6.QtGui import QColor, QFontDatabase, QGuiApplication, QSyntaxHighlighter
from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QPlainTextEdit, QWidget

from leveleditor.editing.document import Document
from leveleditor.editing.safety.versions import digest_of
from leveleditor.formats.disk import is_file, is_same_file
from leveleditor.formats.exports.writer import exported_part
from leveleditor.formats.script import SCRIPT_FORMAT
from leveleditor.formats.script.record import ScriptRecord
from leveleditor.formats.script.update import Update, plan_update
from leveleditor.formats.script.updating.target import homes
from leveleditor.formats.script.writer import rows_text
from leveleditor.formats.texture_paths import moved_to
from leveleditor.model.errors import LevelError
from leveleditor.model.level import Level
from leveleditor.model.words import counted
from leveleditor.ui.background import errors_shown, run_task
from leveleditor.ui.files.files import Files
from leveleditor.ui.script_maps.game_numbers import GameNumbers
from leveleditor.ui.widgets.basics import column, label, ok_and_cancel
from leveleditor.ui.widgets.dialogs import Dialog

_MAX_LINES = 2000
_MAX_LINE_LENGTH = 400
# Longer scripts are compared as sets of lines, because difflib can take quadratic time.
_MAX_COMPARED = 5000
_TINTS = {"+": "#3030b565", "-": "#30e5484d"}


class _Choice(IntEnum):
    CANCEL = 0
    UPDATE = 1
    SAVE_LEVEL = 2
    ANOTHER_SCRIPT = 3


def changed_lines(update: Update) -> str:
    old, new = update.before.text.split("\n"), update.after.text.split("\n")
    common = set(old) & set(new)
    if max(len(old), len(new)) > _MAX_COMPARED:
        lines = [sign + line for sign, text in (("-", old), ("+", new)) for line in text if line not in common]
    else:
        lines = list(islice(unified_diff(old, new, n=1, lineterm=""), 2, None))
    shown = [f"Line {line[4:].split()[0].split(',')[0]}" if line[:2] == "@@" else line for line in lines[:_MAX_LINES]]
    more = [f"…and {len(lines) - len(shown):,} more lines"] if len(lines) > len(shown) else []
    return "\n".join([line[:_MAX_LINE_LENGTH] for line in shown] + more)


class _Tints(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        if tint := _TINTS.get(text[:1]):
            style = self.format(0)
            style.setBackground(QColor(tint))
            self.setFormat(0, 2 * len(text), style)


class UpdateDialog(Dialog):
    """`exec` returns a `_Choice`. `outcome` is an update with its changed lines, or the reason for refusing."""

    def __init__(self, parent: QWidget, script: Path, outcome: tuple[Update, str] | str, *, is_origin: bool) -> None:
        super().__init__(parent, "Update Script")
        self.buttons = ok_and_cancel(self, "Update Script")
        self.always = QCheckBox("Do not ask again for this script, unless something is left out")
        self.lines, self.remarks = QPlainTextEdit(readOnly=True), QPlainTextEdit(readOnly=True)
        self.lines.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.lines.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        _Tints(self.lines.document())
        writes = not isinstance(outcome, str) and outcome[0].changes_script
        if isinstance(outcome, str):
            heading, remarks = f"{script.name} cannot be updated", outcome.replace(str(script), script.name)
        else:
            update, lines = outcome
            heading = f"{script.name}: {update.counts if writes else 'no row has changed'}"
            remarks = "\n".join(f"• {line[:1].upper()}{line[1:]}" for line in (*update.losses, *update.cautions))
            self.lines.setPlainText(lines)
        self.remarks.setPlainText(remarks)
        self.heading = label(heading, "heading", wraps=True)
        where = label(f"In {script.parent}" + (", where a backup is kept" if writes else ""), "faint", wraps=True)
        layout = column(self.heading, where, self.lines, self.remarks, self.always, self.buttons, margin=10, spacing=6)
        layout.setStretch(2, 3)
        layout.setStretch(3, 1)
        self.setLayout(layout)
        self.lines.setVisible(writes)
        self.always.setVisible(writes)
        self.remarks.setVisible(bool(remarks))
        title, answer = (
            ("Save as Level File…", _Choice.SAVE_LEVEL) if is_origin else ("Another Script…", _Choice.ANOTHER_SCRIPT)
        )
        self.other = self.buttons.addButton(title, QDialogButtonBox.ButtonRole.ActionRole)
        self.other.clicked.connect(lambda: self.done(answer))
        ok = self.buttons.button(QDialogButtonBox.StandardButton.Ok)
        ok.setEnabled(writes)
        first = ok if writes else self.other
        first.setDefault(True)
        first.setFocus()
        self.resize(760, 460 if writes else 260)


class Updater:
    def __init__(
        self, parent: QWidget, document: Document, files: Files, reload: Callable[[], None], script: Path | None
    ) -> None:
        self._parent, self._document, self._files, self._reload = parent, document, files, reload
        # The script that the level was last read from or written to, and whether to write it without asking.
        self._script, self._is_trusted = script, False

    def update(self) -> bool:
        """Returns True if the work has been written, to the script or to a level file."""
        script = self._script or self._likely_script() or self._ask_for_script()
        with errors_shown(self._parent):
            while script:
                plan = partial(_plan, self._document.level, script, self._files.path)
                outcome = run_task(self._parent, f"Comparing with {script.name}", plan)
                choice = self._confirm(script, outcome)
                if choice == _Choice.UPDATE and not isinstance(outcome, str):
                    self._write(outcome[0])
                    return True
                if choice == _Choice.SAVE_LEVEL:
                    return self._files.save_as()
                script = self._ask_for_script() if choice == _Choice.ANOTHER_SCRIPT else None
        return False

    def copy_rows(self, numbers: GameNumbers) -> None:
        document = self._document
        level = Level(objects=tuple(document.selected), pawn=document.pawn, folder=document.folder)
        if script := self._script or self._likely_script():
            level = moved_to(level, script.parent.resolve())
        conventions = numbers.conventions
        spellings = {item.id: numbers.spelling(item.id) for item in level.objects}
        text, losses = run_task(self._parent, "Making rows", lambda: rows_text(level, conventions, spellings.get))
        if text:
            QGuiApplication.clipboard().setText(text)
        self._files.said.emit("Copied " + counted(text.count("\n"), "row"))
        if losses:
            self._files.warned.emit(losses)

    def _likely_script(self) -> Path | None:
        level = self._document.level
        with suppress(LevelError):
            record = ScriptRecord.of(level.source)
            beside = [folder / record.file for folder in (*homes(level, record), self._document.folder)]
            recent = [path for path in self._files.recent if path.name == record.file]
            return next((path for path in beside + recent if is_file(path) and path != self._files.path), None)
        return None

    def _ask_for_script(self) -> Path | None:
        name = self._document.settings.source.get("file")
        return self._files.ask_for_map(f"Choose the Script to Update ({name})", "Script maps", [SCRIPT_FORMAT])

    def _confirm(self, script: Path, outcome: tuple[Update, str] | str) -> int:
        is_trusted = self._is_trusted and script == self._script
        if not isinstance(outcome, str) and not outcome[0].losses and (is_trusted or not outcome[0].changes_script):
            return _Choice.UPDATE
        dialog = UpdateDialog(self._parent, script, outcome, is_origin=is_same_file(script, self._files.origin))
        dialog.always.setChecked(self._is_trusted)
        dialog.accepted.connect(lambda: setattr(self, "_is_trusted", dialog.always.isChecked()))
        return dialog.exec()

    def _write(self, update: Update) -> None:
        files, self._script = self._files, update.before.path
        run_task(self._parent, f"Updating {self._script.name}", update.write)
        self._document.set_source(update.new_source)
        message = update.summary.replace(str(self._script), self._script.name, 1)
        if not is_same_file(self._script, files.origin):
            files.said.emit(message)
            return
        if update.losses:
            files.mark_unsaved(digest_of(update.after.data))
            message += ". Save As keeps what rows cannot hold."
        elif update.foreign:
            self._reload()
            message += ". Edits made elsewhere were read in."
        else:
            files.mark_saved(digest_of(update.after.data))
        files.said.emit(message)
        files.saved.emit(files.origin)  # Exports may repeat on every save.


def _plan(level: Level, script: Path, level_file: Path | None) -> tuple[Update, str] | str:
    """Returns the update with its changed lines, or the reason why there can be none."""
    part = exported_part(level)
    try:
        update = plan_update(part, script, level_file)
    except LevelError as error:
        return str(error)
    if hidden := len(level.objects) - len(part.objects):
        update.losses.append(f"layers that are not exported were left out, with {hidden:,} of the objects")
    return update, changed_lines(update)
