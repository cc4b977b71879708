"""The level's own settings: its name, the pawn, the rules, the sky and the fog."""

from collections.abc import Hashable

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from leveleditor.editing.edit import Edit
from leveleditor.editing.workspace import Workspace
from leveleditor.model.level import Settings
from leveleditor.model.settings import Environment, Pawn, Rules
from leveleditor.ui.commands import Action, MenuEntries
from leveleditor.ui.widgets.basics import column, debounced, reveal
from leveleditor.ui.widgets.declared_rows import rows_for
from leveleditor.ui.widgets.editors import TextEditor
from leveleditor.ui.widgets.form import Field, Form, Row
from leveleditor.ui.widgets.properties import properties_editor


def _with_height(settings: Settings, height: float) -> Settings:
    """Scales the eye height along with the pawn's height."""
    pawn = settings.pawn
    return replace(settings, pawn=replace(pawn, height=height, eye_height=pawn.eye_height / pawn.height * height))


def _rows(parent: QWidget) -> list[Row]:
    return [
        Row("Name", "The level's name", [Field("name", TextEditor())]),
        Row("Properties", "Your own JSON, kept as it is", [Field("properties", properties_editor(parent))]),
        Row("Pawn"),
        *rows_for(Pawn, prefix="pawn.", writers={"height": _with_height}),
        Row("Rules"),
        *rows_for(Rules, prefix="rules."),
        Row("Sky and fog"),
        *rows_for(Environment, prefix="environment."),
    ]


class LevelSettings(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._document = workspace.document
        self.form = Form(_rows(self), self._apply)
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
    tip = "The name, the pawn, the rules, the sky and the fog"
    return [Action("level_settings", "Level Settings", tip, lambda: reveal(panel), icon="tune", after="generate")]
