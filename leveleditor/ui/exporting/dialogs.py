"""The Export dialog, for the open level or for many files."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QScrollArea, QSizePolicy, QWidget

from leveleditor.formats.disk import is_folder, is_same_file
from leveleditor.formats.exports.catalogue import WRITERS, ending_of, stem_of
from leveleditor.model.errors import LevelError
from leveleditor.ui.exporting.targets import Target
from leveleditor.ui.widgets.basics import column, label, widget_with
from leveleditor.ui.widgets.dialogs import FileDialog, FormDialog
from leveleditor.ui.widgets.editors import ButtonEditor, ChoiceEditor, FlagEditor, TextEditor, Update
from leveleditor.ui.widgets.form import Field, Row

# These are in pixels.
_WIDTH, _GAP = 560, 4
# A longer list scrolls.
_MAX_ROWS_SHOWN = 5


class CheckList(QScrollArea):
    """A list of check boxes."""

    def __init__(self, lines: Sequence[tuple[str, bool]]) -> None:
        super().__init__(widgetResizable=True)
        # The states are kept outside the widgets, which are deleted with their dialog.
        self.chosen = [is_on for _, is_on in lines]
        self.boxes = [QCheckBox(text.replace("&", "&&")) for text, _ in lines]
        for place, box in enumerate(self.boxes):
            box.setChecked(self.chosen[place])
            box.toggled.connect(partial(self.chosen.__setitem__, place))
        self.setWidget(widget_with(column(*self.boxes, None, margin=_GAP, spacing=_GAP)))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        shown = sum(box.sizeHint().height() + _GAP for box in self.boxes[:_MAX_ROWS_SHOWN])
        self.setFixedHeight(shown + 3 * _GAP)


class TargetDialog(FormDialog[Target]):
    """Asks for a format, a path and the options. Relative paths start from `folder`."""

    def __init__(self, parent: QWidget, title: str, target: Target, folder: Path, place: Row, *more: Row) -> None:
        formats = ChoiceEditor(
            lambda: [(f"{each.title}  ({each.suffixes[0]})", each.name) for each in WRITERS.values()]
        )
        rows = [
            Row("Format", "The kind of file to write", [Field("format", formats, self._with_format)]),
            place,
            Row(
                "Images",
                "Otherwise the export names the images where they are now",
                [Field("copy_textures", FlagEditor("Copy them into a folder, textures, beside the export"))],
                lambda each: each.writer.links != "none",
            ),
            Row(
                "Route",
                "The route finder's way from the start to the finish",
                [Field("route", FlagEditor("Draw the route"))],
                lambda each: each.writer.draws_route,
            ),
            *more,
        ]
        super().__init__(parent, title, "Export", target, rows)
        self._folder = folder
        self.may_accept: Callable[[], bool] = lambda: True
        self.setMinimumWidth(_WIDTH)

    def run(self) -> bool:
        self.refresh()
        return bool(self.exec())

    def accept(self) -> None:
        if self.may_accept():
            super().accept()

    @property
    def target(self) -> Target:
        return replace(self.value, path=os.path.normpath(self._folder / os.path.expanduser(self.value.path.strip())))  # noqa: PTH111 (never raises)

    def _with_format(self, target: Target, name: str) -> Target:
        return replace(target, format=name)

    def _place(self, title: str, tip: str, write: Callable[[Target, str], Target] | None = None) -> Row:
        def browse(_: object, accept: Callable[[Update], None]) -> None:
            for path in self._file_dialog().chosen():
                accept(lambda _, path=path: str(path))  # type: ignore[misc]

        button = ButtonEditor(lambda _: "Browse…", browse)
        button.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        return Row(title, tip, [Field("path", TextEditor(), write), Field("path", button, write)])

    def _file_dialog(self) -> FileDialog:
        raise NotImplementedError

    def _add_list(self, title: str, lines: Sequence[tuple[str, bool]]) -> CheckList:
        checks = CheckList(lines)
        part = widget_with(column(label(title, "heading"), checks))
        part.setContentsMargins(8, 0, 8, 4)
        layout = self.layout()
        layout.insertWidget(layout.count() - 2, part)  # type: ignore[union-attr]
        part.setVisible(bool(lines))
        return checks


class ExportDialog(TargetDialog):
    def __init__(
        self,
        parent: QWidget,
        target: Target,
        folder: Path,
        origin: Path | None,
        layers: Sequence[tuple[str, bool]],
        repeated: Sequence[Target],
    ) -> None:
        place = self._place("File", "A name with another format's ending chooses that format", _with_path)
        repeat = Row(
            "Repeat",
            "Remembered for this level, on this machine",
            [Field("repeats", FlagEditor("Export again on every save"))],
        )
        super().__init__(parent, "Export", replace(target, path=_near(target, folder)), folder, place, repeat)
        self._origin = origin
        self.layers = self._add_list("Layers to export", layers)
        self.repeated = self._add_list(
            "Also exported on every save", [(_near(each, folder), True) for each in repeated]
        )
        name = self.form.editor("path")
        name.setFocus()

    @property
    def target(self) -> Target:
        target = super().target
        has_ending = target.path.lower().endswith(Path("name" + target.writer.suffixes[0]).suffix)
        return target if has_ending else replace(target, path=target.path + target.writer.suffixes[0])

    def preview(self) -> str:
        path = Path(self.target.path)
        if not self.value.path.strip() or (is_folder(super().target.path) and not self.value.writer.is_project):
            raise LevelError("Name the file to write.")
        if is_same_file(path, self._origin):
            raise LevelError("This is the file that is open. Choose another name; Save writes to this one.")
        where = f"Writes {path}" if is_folder(path.parent) else f"Makes the folder {path.parent}"
        return f"{self.value.writer.description}\n{where}"

    def _with_format(self, target: Target, name: str) -> Target:
        path = Path(target.path)
        stem = stem_of(path) if ending_of(path) else path.name
        ending = WRITERS[name].suffixes[0]
        if is_same_file(self._folder / path.parent / (stem + ending), self._origin):
            stem += "-export"
        return replace(target, format=name, path=str(path.parent / (stem + ending)))

    def _file_dialog(self) -> FileDialog:
        writer = self.value.writer
        dialog = FileDialog(self, "Export", self.target.path, f"{writer.title} (*{writer.suffixes[0]});;All files (*)")
        dialog.setAcceptMode(FileDialog.AcceptMode.AcceptSave)
        dialog.setOption(FileDialog.Option.DontConfirmOverwrite)  # Export asks, however the name was given.
        return dialog


def _near(target: Target, folder: Path) -> str:
    path = Path(target.path)
    return str(path.relative_to(folder) if path.is_relative_to(folder) else path)


def _with_path(target: Target, text: str) -> Target:
    """The name's ending chooses the format, but a plain .json keeps whichever JSON format is chosen."""
    ending = ending_of(Path(text.strip()))
    keeps_format = ending is None or target.writer.suffixes[0].endswith(ending[0])
    return replace(target, path=text, format=target.format if keeps_format or not ending else ending[1].name)


class BatchDialog(TargetDialog):
    def __init__(self, parent: QWidget, target: Target, folder: Path, files: Sequence[Path]) -> None:
        super().__init__(parent, "Export Many Files", target, folder, self._place("Folder", "Made if it is not there"))
        self.files = self._add_list("Files", [(file.name, True) for file in files])

    def preview(self) -> str:
        writer = self.value.writer
        return f"{writer.description}\nEach file becomes {Path(self.target.path) / ('NAME' + writer.suffixes[0])}"

    def _file_dialog(self) -> FileDialog:
        dialog = FileDialog(self, "Export Into", self.target.path)
        dialog.setFileMode(FileDialog.FileMode.Directory)
        return dialog
