"""Turns the keys and the mouse into a game's controls, as the player's settings say."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from leveleditor.play.inputs import Controls
from leveleditor.play.playback import Playback
from leveleditor.ui.play.mouse_look import MouseLook
from leveleditor.ui.play.settings import PlaySettings
from leveleditor.ui.widgets.keyboard import HeldKeys, key_name

_DEGREES_PER_PIXEL = 0.14
_ARROW_DEGREES_PER_SECOND = 130
# A stalled frame turns the view no further than one of this length would.
_MAX_TURN_SECONDS = 0.25
_MAX_PITCH_DEGREES = 89
# The arrow keys turn the view, unless they are bound to something else.
_LOOKING = {arrow: f"look {arrow}" for arrow in ("up", "down", "left", "right")}


class PlayerInput:
    def __init__(self, mouse: MouseLook, settings: PlaySettings) -> None:
        self.settings = settings
        self.yaw = self.pitch = 0.0
        self._mouse = mouse
        self._keys = HeldKeys()

    def look(self, yaw: float, pitch: float) -> None:
        self.yaw, self.pitch = yaw, min(max(pitch, -_MAX_PITCH_DEGREES), _MAX_PITCH_DEGREES)

    def release_all(self) -> None:
        self._keys.clear()
        self._mouse.release()

    def claims(self, event: QKeyEvent) -> bool:
        return self._action_of(key_name(event)) is not None and not self._is_chord(event)

    def follow(self, event: QKeyEvent) -> str | None:
        """Notes a press or a release, and returns the key's action."""
        return self._action_of(self._keys.follow(event))

    def drive(self, playback: Playback, seconds: float) -> None:
        held = HeldKeys(action for key in self._keys if (action := self._action_of(key)))
        moved = self._mouse.take_motion() * _DEGREES_PER_PIXEL * self.settings.sensitivity
        turn = _ARROW_DEGREES_PER_SECOND * min(seconds, _MAX_TURN_SECONDS)
        rise = held.axis("look down", "look up") * turn - moved.y()
        yaw = self.yaw + held.axis("look right", "look left") * turn - moved.x()
        self.look(yaw, self.pitch + (-rise if self.settings.inverts_look else rise))
        move, relocations = (held.axis("left", "right"), held.axis("back", "forward")), playback.game.relocations
        playback.advance(seconds, Controls(move, self.yaw, self.pitch, "jump" in held, "run" in held))
        if playback.game.relocations != relocations:
            self.look(playback.game.yaw, 0.0)

    def _action_of(self, key: str | None) -> str | None:
        return self.settings.action_of(key) or _LOOKING.get(key or "")

    def _is_chord(self, event: QKeyEvent) -> bool:
        modifiers = Qt.KeyboardModifier.MetaModifier
        if not self.settings.action_of("ctrl"):
            modifiers |= Qt.KeyboardModifier.ControlModifier
        return bool(event.modifiers() & modifiers)
