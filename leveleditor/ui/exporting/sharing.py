"""Sends levels to testers from the window: as a web page, or as a zip for `leveleditor play`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPushButton, QWidget

from leveleditor.editing.workspace import Workspace
from leveleditor.formats.atomic import write_atomically
from leveleditor.formats.base import PAGE, FileKind
from leveleditor.formats.files import open_pack
from leveleditor.formats.pack import PACK_FORMAT, Pack
from leveleditor.ui.background import errors_shown, run_task
from leveleditor.ui.commands import Action, MenuEntries
from leveleditor.ui.files.files import Files
from leveleditor.ui.preferences import Preferences
from leveleditor.ui.widgets.alerts import Alerts
from leveleditor.ui.widgets.basics import column, label, row, widget_with
from leveleditor.ui.widgets.dialogs import FileDialog, FormDialog, choose_levels
from leveleditor.ui.widgets.editors import FlagEditor, TextEditor
from leveleditor.ui.widgets.form import Field, Row
from leveleditor.ui.widgets.theme import plain_tip
from leveleditor.web.sharing import Sharing, encoded

# Among a game's files, this stands for the level that is open, as it is now.
_OPEN_LEVEL = ""
_ZIP = FileKind(PACK_FORMAT.title, PACK_FORMAT.suffixes)
# The choices are remembered for this many levels.
_MAX_REMEMBERED = 50


@dataclass(frozen=True)
class Choices:
    title: str = ""
    has_minimap: bool = True
    has_ghost: bool = False


class ShareDialog(FormDialog[Choices]):
    def __init__(self, parent: QWidget, title: str, choices: Choices, levels: Sequence[str], files: Files) -> None:
        rows = [
            Row("Title", "The game's name", [Field("title", TextEditor("the first level's name"))]),
            Row("Minimap", "A map gives a maze away", [Field("has_minimap", FlagEditor("Players may use a minimap"))]),
            Row(
                "Ghost",
                "It runs the proved route",
                [Field("has_ghost", FlagEditor("Players may race the route finder"))],
            ),
        ]
        self.list, self._files, self.levels = QListWidget(), files, list(levels)
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.list.setAccessibleName("Levels")
        buttons = {
            "Add…": (self._add, "Add level files to the game"),
            "Remove": (self._remove, "Leave the chosen level out"),
            "Earlier": (lambda: self._move(-1), "Play the chosen level sooner"),
            "Later": (lambda: self._move(1), "Play the chosen level later"),
        }
        self.list_buttons = {text: QPushButton(text, autoDefault=False) for text in buttons}
        for text, (action, tip) in buttons.items():
            self.list_buttons[text].clicked.connect(action)
            self.list_buttons[text].setToolTip(tip)
        beside = widget_with(column(label("Levels, in order", "heading"), self.list, row(*self.list_buttons.values())))
        super().__init__(parent, title, "Save…", choices, rows, beside)
        self._append(levels)
        self.accepted.connect(self._note_levels)

    def preview(self) -> str:
        return "Each level is proved first. Testers save their tries as one file, which you drop on this window."

    def _append(self, paths: Sequence[str]) -> None:
        for path in paths:
            item = QListWidgetItem(Path(path).name or f"{self._files.name} (open)", self.list)
            item.setData(Qt.ItemDataRole.UserRole, path)
            item.setToolTip(plain_tip(path or "The level as it is now, saved or not"))
        self.list.setCurrentRow(self.list.count() - 1)

    def _add(self) -> None:
        chosen = choose_levels(self, "Add Levels", self._files.folder(), FileDialog.FileMode.ExistingFiles)
        self._append([str(path) for path in chosen])

    def _remove(self) -> None:
        if self.list.count() > 1:
            self.list.takeItem(self.list.currentRow())

    def _move(self, step: int) -> None:
        if 0 <= (place := self.list.currentRow() + step) < self.list.count():
            self.list.insertItem(place, self.list.takeItem(place - step))
            self.list.setCurrentRow(place)

    def _note_levels(self) -> None:
        self.levels = [self.list.item(place).data(Qt.ItemDataRole.UserRole) for place in range(self.list.count())]


class Sharer:
    def __init__(self, window: QWidget, workspace: Workspace, files: Files, alerts: Alerts, preferences: Preferences):
        self._window, self._document, self._files, self._preferences = window, workspace.document, files, preferences
        self._say, self._warn = workspace.said.emit, alerts.warn

    def share_page(self) -> None:
        if path := self._share("Share as a Web Page", PAGE):
            self._say(f"Saved {path}. Send it to anyone: it plays in a browser, with no connection.")

    def pack(self) -> None:
        if path := self._share("Pack for Testers", _ZIP):
            # Every shell understands double quotes.
            name = path.name if re.fullmatch(r"[\w.-]+", path.name) else f'"{path.name}"'
            self._say(f"Packed {path}. A tester plays it with: leveleditor play {name}")

    def _share(self, title: str, kind: FileKind) -> Path | None:
        dialog = ShareDialog(self._window, title, *self._remembered(), self._files)
        dialog.refresh()
        if not dialog.exec() or not (path := self._files.ask_where(title, [kind])):
            return None
        choices, levels = dialog.value, dialog.levels
        self._remember(choices, levels)
        own, warnings = Pack.of(self._document.level, Path(self._files.name)), list[str]()

        def write() -> None:
            packs = [open_pack(Path(each)) if each else (own, []) for each in levels]
            entries = [entry for pack, _ in packs for entry in pack.levels]
            game = Pack(entries, choices.title.strip() or packs[0][0].title, choices.has_minimap)
            data, more = encoded(game, path, Sharing(choices.has_ghost))
            warnings.extend([*(line for _, lines in packs for line in lines), *more])
            write_atomically(path, data)

        with errors_shown(self._window):
            run_task(self._window, f"Packing {path.name}", write)
            self._warn([line.removeprefix(f"{path}: ") for line in warnings])
            return path
        return None

    def _remembered(self) -> tuple[Choices, list[str]]:
        saved = self._preferences.get("shared", dict[str, object]()).get(str(self._files.origin))
        try:
            return msgspec.convert(saved, tuple[Choices, Annotated[list[str], msgspec.Meta(min_length=1)]])
        except msgspec.ValidationError:
            return Choices(), [_OPEN_LEVEL]

    def _remember(self, choices: Choices, levels: list[str]) -> None:
        if self._files.origin:
            saved, key = self._preferences.get("shared", dict[str, object]()), str(self._files.origin)
            others = [each for each in saved.items() if each[0] != key][1 - _MAX_REMEMBERED :]
            self._preferences.set("shared", dict([*others, (key, msgspec.to_builtins([choices, levels]))]))


def sharing_actions(sharer: Sharer) -> MenuEntries:
    # fmt: off
    return [
        Action("share", "Share as a Web Page…", "Write one HTML file that anyone can play in a browser, offline",
            sharer.share_page, icon="web", after="edit_here", aliases="html send publish browser"),
        Action("pack", "Pack for Testers…", "Write one zip of levels and their images, for leveleditor play",
            sharer.pack, icon="folder-zip-outline", after="share"),
    ]
    # fmt: on
