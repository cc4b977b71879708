"""The status bar."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QStatusBar

from leveleditor.editing.interaction import Interaction
from leveleditor.editing.tools.catalogue import TOOLS
from leveleditor.ui.widgets.basics import label
from leveleditor.ui.widgets.handlers import safe_handlers
from leveleditor.ui.widgets.keyboard import with_key_names
from leveleditor.ui.widgets.theme import plain_tip

_MESSAGE_MILLISECONDS = 5000
_CAMERA_HINTS = {
    "orbit": "Orbiting · with Shift: pan · wheel: zoom",
    "pan": "Panning",
    "replay": "Space: pause · ← →: 5 s · ↑ ↓: speed · C: camera · drag: look from above · Esc: back to editing",
    "look": "Mouse: look · W A S D: fly · Q and E: down and up · Shift: faster · wheel: speed",
}


@safe_handlers
class ElidingLabel(QLabel):
    def __init__(self) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        room = self.contentsRect()
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, room.width())
        with QPainter(self) as painter:
            painter.drawText(room, self.alignment(), shown)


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
        if message:
            self._timer.start()
        else:
            self._timer.stop()
        self._refresh()

    def _drop_old_message(self, _: object) -> None:
        """Clears the message after an edit, unless it is so new that it must be about this edit."""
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
        usual = f"{tool.title}  —  {with_key_names(tool.hint)}"
        if self._interaction.is_dragging:
            usual += " · Esc: cancel"
        if (text := " " + (self._message or self._mode or usual)) != self.hint.text():
            self.hint.setText(text)
            self.hint.setToolTip(plain_tip(text.strip()))
