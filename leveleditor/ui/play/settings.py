"""A player's own settings, for play in the editor and for the game alone, and the page that edits them."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QPushButton, QSlider, QWidget

from leveleditor.render.quality import QUALITIES
from leveleditor.ui.preferences import Preferences
from leveleditor.ui.widgets.basics import close_button, column, label, row
from leveleditor.ui.widgets.dialogs import Dialog
from leveleditor.ui.widgets.handlers import safe_handlers
from leveleditor.ui.widgets.keyboard import key_name, with_key_names

# Each slider has a title, its number of steps in one unit, and a format for its value.
_SLIDERS = {
    "sensitivity": ("Mouse sensitivity", 20, "× {:.2f}"),
    "field_of_view": ("Field of view", 1, "{:.0f}°"),
    "volume": ("Volume", 100, "{:.0%}"),
}
_ADVICE = "Click a key to change it."


class Binding(NamedTuple):
    """`name` is as `key_name` gives it, and `label` what is printed on the key."""

    name: str
    label: str


PLAYER_ACTIONS = {
    "forward": ("Forward", Binding("w", "W")),
    "left": ("Left", Binding("a", "A")),
    "back": ("Back", Binding("s", "S")),
    "right": ("Right", Binding("d", "D")),
    "jump": ("Jump", Binding("space", "Space")),
    "run": ("Run", Binding("shift", "Shift")),
    "note": ("Pin a note", Binding("t", "T")),
}
RANGES = {"sensitivity": (0.1, 5.0), "field_of_view": (40.0, 100.0), "volume": (0.0, 1.0)}
_PREFERENCE = "play"


@dataclass(frozen=True)
class PlaySettings:
    sensitivity: float = 1.0
    inverts_look: bool = False
    # This is the vertical angle, in degrees.
    field_of_view: float = 64.0
    volume: float = 0.8
    is_muted: bool = False
    quality: str = "automatic"
    keys: dict[str, Binding] = field(
        default_factory=lambda: {action: key for action, (_, key) in PLAYER_ACTIONS.items()}
    )

    @property
    def gain(self) -> float:
        """The ear hears the square of the volume as even steps."""
        return 0.0 if self.is_muted else self.volume**2

    def action_of(self, key_name: str | None) -> str | None:
        return next((action for action, key in self.keys.items() if key.name == key_name), None)

    def bound(self, action: str, key: Binding) -> "PlaySettings":
        """If another action has the key, the two swap keys, so that none is ever left unbound."""
        other = self.action_of(key.name) or action
        return replace(self, keys=self.keys | {other: self.keys[action]} | {action: key})

    def controls(self, can_capture: bool) -> list[tuple[str, str]]:
        """Returns each control's keys and title, for the pause menu and the key sheet."""
        look = "Mouse" if can_capture else "Drag"
        has_arrows = not any(map(self.action_of, ("left", "right", "up", "down")))
        return [
            (" ".join(self.keys[action].label for action in ("forward", "left", "back", "right")), "Walk"),
            (f"{look} or arrows" if has_arrows else look, "Look"),
            *((self.keys[action].label, PLAYER_ACTIONS[action][0]) for action in ("jump", "run", "note")),
        ]


def load_settings() -> PlaySettings:
    """A damaged value gives its default."""
    saved: dict[str, Any] = Preferences().get(_PREFERENCE, {})
    numbers: dict[str, Any] = {
        name: float(saved[name])
        for name, (low, high) in RANGES.items()
        if type(saved.get(name)) in (int, float) and low <= saved[name] <= high
    }
    flags: dict[str, Any] = {name: saved.get(name) is True for name in ("inverts_look", "is_muted")}
    quality = next((name for name in QUALITIES if name == saved.get("quality")), PlaySettings.quality)
    settings = PlaySettings(quality=quality, **flags, **numbers)
    for action, key in saved["keys"].items() if isinstance(saved.get("keys"), dict) else ():
        if action in PLAYER_ACTIONS and isinstance(key, list) and [type(part) for part in key] == [str, str]:
            settings = settings.bound(action, Binding(key[0], key[1][:20]))
    return settings


def save_settings(settings: PlaySettings) -> None:
    Preferences().set(_PREFERENCE, asdict(settings))


@safe_handlers
class SettingsPage(QWidget):
    def __init__(self, settings: PlaySettings, apply: Callable[[PlaySettings], None]) -> None:
        super().__init__()
        self._settings, self._apply = settings, apply
        self._awaited: str | None = None
        self._first = settings
        self.sliders = {name: QSlider(Qt.Orientation.Horizontal) for name in _SLIDERS}
        self._values = {name: label() for name in _SLIDERS}
        self.invert = QCheckBox("Invert up and down")
        self.mute, self.quality = QCheckBox("Mute"), QComboBox()
        self.keys = {action: QPushButton(autoDefault=False) for action in PLAYER_ACTIONS}
        self.advice = label(_ADVICE, "faint")
        form = QFormLayout()
        for name, (title, steps, _) in _SLIDERS.items():
            self.sliders[name].setRange(*(round(limit * steps) for limit in RANGES[name]))
            self.sliders[name].setMinimumWidth(200)
            self.sliders[name].setAccessibleName(title)
            self.sliders[name].valueChanged.connect(lambda value, n=name, s=steps: self._change(**{n: value / s}))
            self._values[name].setMinimumWidth(48)
            form.addRow(title, row(self.sliders[name], self._values[name]))
        self.sliders["field_of_view"].setToolTip("From the top of the picture to its bottom")
        self.invert.clicked.connect(lambda checked: self._change(inverts_look=checked))
        self.mute.clicked.connect(lambda checked: self._change(is_muted=checked))
        form.addRow("", row(self.mute, self.invert))
        self.quality.addItems([name.capitalize() for name in QUALITIES])
        self.quality.setToolTip("How many pixels are drawn. Automatic draws fewer when frames are slow")
        self.quality.activated.connect(lambda place: self._change(quality=list(QUALITIES)[place]))
        form.addRow("Quality", self.quality)
        for action, button in self.keys.items():
            button.clicked.connect(partial(self._await_key, action))
            form.addRow(PLAYER_ACTIONS[action][0], button)
        self.defaults = QPushButton("Restore Defaults", autoDefault=False)
        self.defaults.clicked.connect(lambda: self._show(PlaySettings()))
        self.setLayout(column(form, row(self.advice, None, self.defaults), None, margin=12, spacing=10))
        self._show(settings)

    def save(self) -> None:
        if self._settings != self._first:
            save_settings(self._settings)

    def event(self, event: QEvent) -> bool:
        action = getattr(self, "_awaited", None)  # Events arrive before __init__ has finished.
        if action and isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if name := key_name(event):
                printed = name.title() if name in ("shift", "ctrl") else QKeySequence(event.key()).toString()
                self._show(self._settings.bound(action, Binding(name, with_key_names(printed))))
            elif event.key() == Qt.Key.Key_Escape:
                self._show(self._settings)
            else:
                self.advice.setText(with_key_names("Choose a letter, a digit, an arrow, Space, Shift or Ctrl."))
            return True
        return super().event(event)

    def _await_key(self, action: str, *_: object) -> None:
        self._show(self._settings)
        self._awaited = action
        self.keys[action].setText("Press a key…")
        self.advice.setText("Esc keeps the key that it has.")
        self.setFocus()  # The button would otherwise take Space and the arrows for itself.

    def _change(self, **changes: Any) -> None:
        self._show(replace(self._settings, **changes))

    def _show(self, settings: PlaySettings) -> None:
        self._settings, self._awaited = settings, None
        for name, (_, steps, spelling) in _SLIDERS.items():
            self.sliders[name].blockSignals(True)
            self.sliders[name].setValue(round(getattr(settings, name) * steps))
            self.sliders[name].blockSignals(False)
            self._values[name].setText(spelling.format(getattr(settings, name)))
        self.invert.setChecked(settings.inverts_look)
        self.mute.setChecked(settings.is_muted)
        self.quality.setCurrentText(settings.quality.capitalize())
        for action, button in self.keys.items():
            button.setText(settings.keys[action].label.replace("&", "&&"))
        self.advice.setText(_ADVICE)
        self._apply(settings)


class SettingsDialog(Dialog):
    """The page alone, for the pause menu. The editor has it among its preferences."""

    def __init__(self, parent: QWidget, page: SettingsPage) -> None:
        super().__init__(parent, "Play Settings")
        self.page = page
        self.setLayout(column(page, close_button(self), margin=6))
        self.finished.connect(page.save)
