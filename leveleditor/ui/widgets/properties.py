"""Edits `properties`: the user's own JSON."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from leveleditor.formats import json_text
from leveleditor.formats.base import Source
from leveleditor.model import values
from leveleditor.model.errors import LevelError
from leveleditor.ui.widgets.basics import column, label, ok_and_cancel, set_note
from leveleditor.ui.widgets.dialogs import Dialog
from leveleditor.ui.widgets.editors import MIXED, ButtonEditor, Update

_ADVICE = 'Any JSON, such as {"sound": "creak", "weight": 2}. Leave it empty for none.'
_MIXED_ADVICE = (
    "The objects' properties differ. Keys given here are set on each, and their others stay; null removes one."
)


class PropertiesDialog(Dialog):
    def __init__(self, parent: QWidget, value: Any, accept: Callable[[Update], None]) -> None:
        super().__init__(parent, "Properties")
        self._accept, self._merges = accept, value is MIXED
        self.text = QPlainTextEdit(
            "" if value is None or value is MIXED else json.dumps(value, indent=2, ensure_ascii=False)
        )
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.text.setTabChangesFocus(True)
        self.note = label(_MIXED_ADVICE if self._merges else _ADVICE, "faint", wraps=True)
        self.setLayout(column(self.text, self.note, ok_and_cancel(self, "Apply"), margin=8))
        self.resize(440, 320)

    def accept(self) -> None:
        typed = self.text.toPlainText()
        try:
            parsed = json_text.parse(Source(Path("line"), typed.encode(errors="replace"))) if typed.strip() else None
            value = values.own_json(parsed, "properties")
        except LevelError as error:
            set_note(self.note, str(error).replace("line:", "line ", 1), is_error=True)
            return
        self._accept((lambda old: _merged(old, value)) if self._merges else lambda _: value)
        super().accept()


def _merged(old: Any, new: Any) -> Any:
    if not isinstance(new, dict):
        return old if new is None else new
    both = (old if isinstance(old, dict) else {}) | new
    return {key: value for key, value in both.items() if value is not None or key not in new} or None


def properties_editor(parent: QWidget) -> ButtonEditor:
    return ButtonEditor(
        lambda value: "None" if value is None else json.dumps(value, ensure_ascii=False)[:60],
        lambda value, accept: PropertiesDialog(parent.window(), value, accept).open(),
    )
