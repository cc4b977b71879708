"""The level's own settings: its name, the pawn, the rules, the sky, the light and the music."""

from collections.abc import Callable, Hashable
from pathlib import PurePosixPath

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from leveleditor.editing.edit import Edit
from leveleditor.editing.workspace import Workspace
from leveleditor.formats.music import MUSIC_SUFFIXES, music_of
from leveleditor.formats.texture_paths import texture_for
from leveleditor.model.level import Level, Settings
from leveleditor.model.settings import ENVIRONMENT_PRESETS, Environment, Pawn, Rules
from leveleditor.ui.commands import Action, MenuEntries
from leveleditor.ui.widgets.basics import column, debounced, reveal
from leveleditor.ui.widgets.declared_rows import rows_for
from leveleditor.ui.widgets.dialogs import FileDialog
from leveleditor.ui.widgets.editors import ButtonEditor, ChoiceEditor, TextEditor, Update
from leveleditor.ui.widgets.form import Field, Form, Row
from leveleditor.ui.widgets.properties import properties_editor


def _with_height(settings: Settings, height: float) -> Settings:
    """Scales the eye height along with the pawn's height."""
    pawn = settings.pawn
    return replace(settings, pawn=replace(pawn, height=height, eye_height=pawn.eye_height / pawn.height * height))


def _preset_of(settings: Settings) -> str:
    return next((name for name, each in ENVIRONMENT_PRESETS.items() if each == settings.environment), "")


def _with_preset(settings: Settings, name: str) -> Settings:
    return replace(settings, environment=ENVIRONMENT_PRESETS.get(name, settings.environment))


def _music_editor(parent: QWidget, workspace: Workspace) -> ButtonEditor:
    def choose(accept: Callable[[Update], None]) -> None:
        folder = workspace.document.folder
        patterns = " ".join(f"*{suffix}" for suffix in MUSIC_SUFFIXES)
        dialog = FileDialog(parent.window(), "Choose the Music", str(workspace.home or folder), f"Music ({patterns})")
        dialog.setFileMode(FileDialog.FileMode.ExistingFile)
        for file in dialog.chosen():
            path = texture_for(file, folder)
            if problem := music_of(Level(music=path, folder=folder))[1]:
                workspace.said.emit(problem)
            else:
                accept(lambda _, path=path: path)  # type: ignore[misc]

    def ask(current: str, accept: Callable[[Update], None]) -> None:
        if not current:
            choose(accept)
            return
        menu = QMenu(editor)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Another File…", lambda: choose(accept))
        menu.addAction("None", lambda: accept(lambda _: ""))
        menu.popup(editor.mapToGlobal(editor.rect().bottomLeft()))

    editor = ButtonEditor(lambda path: PurePosixPath(path).name or "None", ask)
    return editor


def _rows(parent: QWidget, workspace: Workspace) -> list[Row]:
    presets = ChoiceEditor(lambda: [*((name.capitalize(), name) for name in ENVIRONMENT_PRESETS), ("Custom", "")])
    return [
        Row("Name", "The level's name", [Field("name", TextEditor())]),
        Row("Properties", "Your own JSON, kept as it is", [Field("properties", properties_editor(parent))]),
        Row(
            "Music",
            "A file that plays again and again. Packs carry it",
            [Field("music", _music_editor(parent, workspace))],
        ),
        Row("Sky and light"),
        Row(
            "Preset",
            "Sets the sky, the fog and the light together",
            [Field("environment", presets, _with_preset, read=_preset_of)],
        ),
        *rows_for(Environment, prefix="environment."),
        Row("Pawn"),
        *rows_for(Pawn, prefix="pawn.", writers={"height": _with_height}),
        Row("Rules"),
        *rows_for(Rules, prefix="rules."),
    ]


class LevelSettings(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._document = workspace.document
        self.form = Form(_rows(self, workspace), self._apply)
        self.setLayout(column(self.form, None, margin=2))
        later = debounced(self, self.refresh)
        self._document.changed.connect(lambda change: change.settings and later())
        self.form.refused.connect(workspace.said.emit)
        self.refresh()

    def refresh(self) -> None:
        self.form.show_targets([self._document.settings])

    def _apply(self, settings: list[Settings], step: str, gesture: Hashable | None) -> None:
        self._document.apply(Edit(settings=settings[0]), step, gesture=gesture)
        self.refresh()


def level_settings_actions(panel: LevelSettings) -> MenuEntries:
    tip = "The name, the music, the sky and the light, the pawn and the rules"
    return [Action("level_settings", "Level Settings", tip, lambda: reveal(panel), icon="tune", after="generate")]
