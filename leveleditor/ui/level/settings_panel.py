"""The level's own settings: its name, the pawn, the rules, the sky and the fog."""

from collections.abc import Hashable

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from leveleditor.editing.edit import Edit
from leveleditor.editing.workspace import Workspace
from leveleditor.model.level import Settings
from leveleditor.model.settings import MAX_LIVES, PAWN_LIMITS
from leveleditor.model.values import MAX_LENGTH
from leveleditor.ui.commands import Action, MenuEntries
from leveleditor.ui.widgets.basics import column, debounced, reveal
from leveleditor.ui.widgets.editors import ColorEditor, TextEditor
from leveleditor.ui.widgets.form import Field, Form, Row
from leveleditor.ui.widgets.number_editor import NumberEditor
from leveleditor.ui.widgets.properties import properties_editor

_PAWN_FIELDS = {
    "radius": ("Of the pawn's capsule, in metres", 0.01, "m"),
    "height": ("Of the pawn's capsule, in metres", 0.01, "m"),
    "eye_height": ("Above the feet, in metres", 0.01, "m"),
    "walk_speed": ("Metres a second", 0.1, "m/s"),
    "run_speed": ("Metres a second, with Shift held", 0.1, "m/s"),
    "jump_height": ("How far a jump lifts the feet, in metres", 0.01, "m"),
    "gravity": ("Metres a second, each second", 0.1, "m/s²"),
    "step_height": ("The highest step that needs no jump, in metres", 0.01, "m"),
    "max_slope": ("The steepest slope that can be walked, in degrees", 1, "°"),
}


def _with_height(settings: Settings, height: float) -> Settings:
    """Scales the eye height along with the pawn's height."""
    pawn = settings.pawn
    return replace(settings, pawn=replace(pawn, height=height, eye_height=pawn.eye_height / pawn.height * height))


def _rows(parent: QWidget) -> list[Row]:
    def number(path: str, step: float, limits: tuple[float, float] | None, unit: str, empty: str = "") -> list[Field]:
        editor = NumberEditor(step, limits, placeholder=empty, unit=unit)
        return [Field(path, editor, _with_height if path == "pawn.height" else None)]

    pawn = [
        Row(name.replace("_", " ").capitalize(), tip, number(f"pawn.{name}", step, PAWN_LIMITS[name], unit))
        for name, (tip, step, unit) in _PAWN_FIELDS.items()
    ]
    return [
        Row("Name", "The level's name", [Field("name", TextEditor())]),
        Row("Properties", "Your own JSON, kept as it is", [Field("properties", properties_editor(parent))]),
        Row("Pawn"),
        *pawn,
        Row("Rules"),
        Row("Lives", "At 0 the run has failed", number("rules.lives", 1, (1, MAX_LIVES), "")),
        Row("Grace", "Seconds without harm after a lost life", number("rules.grace", 0.1, (0, MAX_LENGTH), "s")),
        Row(
            "Kill height",
            "Falling below it costs a life. Left empty, it is 20 m under the lowest object",
            number("rules.kill_height", 1, None, "m", "automatic"),
        ),
        Row("Sky and fog"),
        Row("Sky", "The colour overhead", [Field("environment.sky", ColorEditor())]),
        Row("Horizon", "The colour at the horizon, and of the fog", [Field("environment.horizon", ColorEditor())]),
        Row("Fog", "How far one sees, in metres; 0 for no fog", number("environment.fog", 1, (0, MAX_LENGTH), "m")),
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
