"""The tool box and the status bar."""

from collections.abc import Mapping
from itertools import groupby

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QStatusBar, QToolBar

from leveleditor.editing.interaction import Interaction
from leveleditor.editing.tools.catalogue import TOOLS
from leveleditor.ui.platform_keys import with_key_names
from leveleditor.ui.theme import plain_tip
from leveleditor.ui.widgets.basics import button_for, holding, label
from leveleditor.ui.widgets.eliding_label import ElidingLabel

_MESSAGE_MILLISECONDS = 5000
_CAMERA_HINTS = {
    "orbit": "Orbiting · with Shift: pan · wheel: zoom",
    "pan": "Panning",
    "replay": "Space: pause · ← →: 5 s · ↑ ↓: speed · C: camera · drag: look from above · Esc: back to editing",
    "look": "Mouse: look · W A S D: fly · Q and E: down and up · Shift: faster · wheel: speed",
}


def tool_box(actions: Mapping[str, QAction], screen_height: int) -> QToolBar:
    """In as many columns as it takes for every tool to fit the screen."""
    columns = 2 if screen_height >= 720 else 3 if screen_height >= 600 else 4
    bar = QToolBar("Tools", orientation=Qt.Orientation.Vertical, movable=False)
    bar.setObjectName("tools")
    for _, names in groupby(TOOLS, lambda name: TOOLS[name].section):
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(1)
        for place, name in enumerate(names):
            button = button_for(actions[f"tool_{name}"])
            button.setIconSize(QSize(20, 20))
            grid.addWidget(button, place // columns, place % columns)
        if bar.actions():
            bar.addSeparator()
        bar.addWidget(holding(grid))
    return bar


class StatusBar(QStatusBar):
    """Tells what the mouse and the modifiers do now, or for a moment what has just happened."""

    def __init__(self, interaction: Interaction) -> None:
        super().__init__(sizeGripEnabled=False)
        self._interaction = interaction
        self._mode = self._message = ""
        self.hint = ElidingLabel()
        self.camera_hint = label(with_key_names("Right: fly · middle or Alt: orbit · +Shift: pan "), "faint")
        self.addWidget(self.hint, 1)
        self.addPermanentWidget(self.camera_hint)
        self._timer = QTimer(self, singleShot=True, interval=_MESSAGE_MILLISECONDS)
        self._timer.timeout.connect(lambda: self.say(""))
        interaction.tool_changed.connect(lambda: self.say(""))
        interaction.workspace.document.changed.connect(self._drop_old_message)
        interaction.changed.connect(self._refresh)
        self._refresh()

    def say(self, message: str) -> None:
        self._message = message.replace("\n", " · ")
        self._timer.start() if message else self._timer.stop()
        self._refresh()

    def _drop_old_message(self, _: object) -> None:
        """A refusal is stale once an edit has gone through; what is said about this very edit is not."""
        if self._timer.isActive() and self._timer.remainingTime() < _MESSAGE_MILLISECONDS * 0.9:
            self.say("")

    def show_camera_move(self, move: str) -> None:
        self._mode = _CAMERA_HINTS.get(move, "")
        self.say("")

    def show_play(self, hint: str) -> None:
        """`hint` is empty while nothing is played."""
        self._mode, is_playing = hint, bool(hint)
        if self.camera_hint.isHidden() != is_playing:
            self.camera_hint.setHidden(is_playing)
            self.say("")
        self._refresh()

    def _refresh(self) -> None:
        tool = TOOLS[self._interaction.tool_name]
        usual = f"{tool.title}  —  {with_key_names(tool.hint)}" + " · Esc: cancel" * self._interaction.is_dragging
        if (text := " " + (self._message or self._mode or usual)) != self.hint.text():
            self.hint.setText(text)
            self.hint.setToolTip(plain_tip(text.strip()))
