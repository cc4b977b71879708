"""The dialog for a player's settings. Each change holds at once."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QFormLayout, QPushButton, QSlider, QWidget

from leveleditor.ui.play.settings import DEEDS, RANGES, Binding, PlaySettings, save_settings
from leveleditor.ui.widgets.basics import column, label, row, transient
from leveleditor.ui.widgets.handlers import safe_handlers
from leveleditor.ui.widgets.keyboard import key_name, with_key_names

# The title, the steps in a unit, and how the value is spelt.
_SLIDERS = {"sensitivity": ("Mouse sensitivity", 20, "× {:.2f}"), "field_of_view": ("Field of view", 1, "{:.0f}°")}
_ADVICE = "Click a key to change it."


@safe_handlers
class SettingsDialog(QDialog):
    def __init__(self, parent: QWidget, settings: PlaySettings, apply: Callable[[PlaySettings], None]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Play Settings")
        self._settings, self._apply = settings, apply
        self._awaited: str | None = None
        self.sliders = {name: QSlider(Qt.Orientation.Horizontal) for name in _SLIDERS}
        self._values = {name: label() for name in _SLIDERS}
        self.invert = QCheckBox("Invert up and down")
        self.keys = {deed: QPushButton(autoDefault=False) for deed in DEEDS}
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
        form.addRow("", self.invert)
        for deed, button in self.keys.items():
            button.clicked.connect(partial(self._await_key, deed))
            form.addRow(DEEDS[deed][0], button)
        kinds = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(kinds.RestoreDefaults | kinds.Close)
        self.buttons.button(kinds.RestoreDefaults).clicked.connect(lambda: self._show(PlaySettings()))
        self.buttons.button(kinds.RestoreDefaults).setAutoDefault(False)
        self.buttons.button(kinds.Close).setDefault(True)
        self.buttons.rejected.connect(self.reject)
        self.setLayout(column(form, self.advice, self.buttons, margin=12, spacing=10))
        self.finished.connect(lambda: save_settings(self._settings))
        transient(self)
        self._show(settings)

    def event(self, event: QEvent) -> bool:
        deed = getattr(self, "_awaited", None)  # events arrive before __init__ has run its course
        if deed and isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if name := key_name(event):
                printed = name.title() if name in ("shift", "ctrl") else QKeySequence(event.key()).toString()
                self._show(self._settings.bound(deed, Binding(name, with_key_names(printed))))
            elif event.key() == Qt.Key.Key_Escape:
                self._show(self._settings)
            else:
                self.advice.setText(with_key_names("Choose a letter, a digit, an arrow, Space, Shift or Ctrl."))
            return True
        return super().event(event)

    def _await_key(self, deed: str, *_: object) -> None:
        self._show(self._settings)
        self._awaited = deed
        self.keys[deed].setText("Press a key…")
        self.advice.setText("Esc keeps the key that it has.")
        self.setFocus()  # or the button would take Space and the arrows for itself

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
        for deed, button in self.keys.items():
            button.setText(settings.keys[deed].label.replace("&", "&&"))
        self.advice.setText(_ADVICE)
        self._apply(settings)
