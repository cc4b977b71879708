"""Shows what Update Script is about to write, or why it cannot."""

from difflib import unified_diff
from enum import IntEnum
from itertools import islice
from pathlib import Path

from PySide6.QtGui import QColor, QFontDatabase, QSyntaxHighlighter
from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QPlainTextEdit, QWidget

from leveleditor.formats.script.update import Update
from leveleditor.ui.dialogs.base import Dialog
from leveleditor.ui.widgets.basics import column, label, ok_and_cancel

_MOST_LINES = 2000
_LONGEST_LINE = 400
# difflib may take the square of this.
_MOST_COMPARED = 5000
_TINTS = {"+": "#3030b565", "-": "#30e5484d"}


class Answer(IntEnum):
    CANCEL = 0
    UPDATE = 1
    SAVE_LEVEL = 2
    ANOTHER_SCRIPT = 3


def changed_lines(update: Update) -> str:
    old, new = update.before.text.split("\n"), update.after.text.split("\n")
    common = set(old) & set(new)
    if max(len(old), len(new)) > _MOST_COMPARED:
        lines = [sign + line for sign, text in (("-", old), ("+", new)) for line in text if line not in common]
    else:
        lines = list(islice(unified_diff(old, new, n=1, lineterm=""), 2, None))
    shown = [f"Line {line[4:].split()[0].split(',')[0]}" if line[:2] == "@@" else line for line in lines[:_MOST_LINES]]
    more = [f"…and {len(lines) - len(shown):,} more lines"] * (len(lines) > len(shown))
    return "\n".join([line[:_LONGEST_LINE] for line in shown] + more)


class _Tints(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        if tint := _TINTS.get(text[:1]):
            style = self.format(0)
            style.setBackground(QColor(tint))
            self.setFormat(0, 2 * len(text), style)


class UpdateDialog(Dialog):
    """`exec` gives an `Answer`. `outcome` is an update with its changed lines, or the reason for refusing."""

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
        where = label(f"In {script.parent}" + ", where a backup is kept" * writes, "faint", wraps=True)
        layout = column(self.heading, where, self.lines, self.remarks, self.always, self.buttons, margin=10, spacing=6)
        layout.setStretch(2, 3)
        layout.setStretch(3, 1)
        self.setLayout(layout)
        self.lines.setVisible(writes)
        self.always.setVisible(writes)
        self.remarks.setVisible(bool(remarks))
        title, answer = (
            ("Save as Level File…", Answer.SAVE_LEVEL) if is_origin else ("Another Script…", Answer.ANOTHER_SCRIPT)
        )
        self.other = self.buttons.addButton(title, QDialogButtonBox.ButtonRole.ActionRole)
        self.other.clicked.connect(lambda: self.done(answer))
        ok = self.buttons.button(QDialogButtonBox.StandardButton.Ok)
        ok.setEnabled(writes)
        first = ok if writes else self.other
        first.setDefault(True)
        first.setFocus()
        self.resize(760, 460 if writes else 260)
