"""Base classes for dialogs, and the file dialog."""

from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Generic, TypeVar

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QHeaderView, QToolButton, QTreeView, QWidget

from leveleditor.formats.base import FileKind, Format
from leveleditor.formats.files import FORMATS
from leveleditor.model.errors import LevelError
from leveleditor.ui.widgets import theme
from leveleditor.ui.widgets.basics import column, deleted_on_close, label, ok_and_cancel, row, set_note
from leveleditor.ui.widgets.editors import TextEditor
from leveleditor.ui.widgets.form import Form, Row
from leveleditor.ui.widgets.handlers import safe_handlers

T = TypeVar("T")
# These replace Qt's own icons in the file dialog, which are black whatever the theme.
_ICONS = {
    "backButton": "arrow-left",
    "forwardButton": "arrow-right",
    "toParentButton": "arrow-up",
    "newFolderButton": "folder-plus-outline",
    "listModeButton": "view-grid-outline",
    "detailModeButton": "format-list-bulleted",
}
_MIN_FILE_DIALOG_PIXELS = 760


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        deleted_on_close(self)


class FormDialog(Dialog, Generic[T]):
    """Edits one immutable `value`. Subclasses show its effect in `preview`, which may refuse it with a `LevelError`."""

    def __init__(
        self, parent: QWidget, title: str, ok_text: str, value: T, rows: Sequence[Row], beside: QWidget | None = None
    ) -> None:
        super().__init__(parent, title)
        self.value = value
        self.form = Form(rows, self._changed)
        self.form.setMinimumWidth(300)
        self.note = label(style="faint", wraps=True)
        self.note.setContentsMargins(8, 0, 8, 0)
        self.note.setMinimumHeight(2 * self.note.fontMetrics().lineSpacing())
        self.buttons = ok_and_cancel(self, ok_text)
        body = row(column(self.form, None), *([beside] if beside else []), spacing=8)
        body.setStretch(1, 1)
        self.setLayout(column(body, self.note, self.buttons, margin=8))
        for editor in self.form.findChildren(TextEditor):
            editor.follow_typing()
        self.form.refused.connect(lambda message: set_note(self.note, message, is_error=True))

    def preview(self) -> str:
        """Returns a line that describes what OK would do."""
        return ""

    def refresh(self) -> None:
        self.form.show_targets([self.value])
        try:
            self._say(self.preview(), usable=True)
        except LevelError as error:
            self.show_error(str(error))

    def show_error(self, message: str) -> None:
        self._say(message, usable=False)

    def _say(self, note: str, usable: bool) -> None:
        set_note(self.note, note, is_error=not usable)
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(usable)

    def open(self) -> None:
        self.refresh()
        super().open()

    def _changed(self, values: list[T], step: str, gesture: Hashable | None) -> None:
        self.value = values[0]
        self.refresh()


@safe_handlers
class FileDialog(QFileDialog):
    def chosen(self) -> list[Path]:
        """Runs the dialog, and returns the chosen files. There are none if it is cancelled."""
        files: list[Path] = []
        self.accepted.connect(lambda: files.extend(map(Path, self.selectedFiles())))
        deleted_on_close(self).exec()
        return files

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        for name, icon in _ICONS.items():
            if button := self.findChild(QToolButton, name):
                button.setIcon(theme.icon(icon))
        if details := self.findChild(QTreeView, "treeView"):
            details.header().setStretchLastSection(False)
            details.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
            details.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
            self.resize(
                max(self.width(), min(_MIN_FILE_DIALOG_PIXELS, self.screen().availableGeometry().width())),
                self.height(),
            )


def name_filter(title: str, formats: Sequence[Format | FileKind]) -> str:
    return f"{title} ({' '.join(dict.fromkeys('*' + suffix for entry in formats for suffix in entry.suffixes))})"


def level_filters() -> list[str]:
    return [name_filter("Levels and maps", FORMATS), *(name_filter(each.title, [each]) for each in FORMATS)]


def choose_levels(parent: QWidget | None, title: str, folder: Path, mode: FileDialog.FileMode) -> list[Path]:
    dialog = FileDialog(parent, title, str(folder))
    dialog.setFileMode(mode)
    dialog.setNameFilters(level_filters())
    return dialog.chosen()
