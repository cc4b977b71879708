"""Keys: their positions on the keyboard, their names on each system, and which of them are held."""

import re
import sys

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from leveleditor.ui.widgets.handlers import safe_handlers

Key = Qt.Key

# The letters of a US keyboard, and the code of each one's place.
_LETTERS = "qwertyuiopasdfghjklzxcvbnm"
_PC_PLACES = (*range(0x10, 0x1A), *range(0x1E, 0x27), *range(0x2C, 0x33))
_PLACES = {
    "win32": _PC_PLACES,
    "darwin": (12, 13, 14, 15, 17, 16, 32, 34, 31, 35, 0, 1, 2, 3, 5, 4, 38, 40, 37, 6, 7, 8, 9, 11, 45, 46),
}.get(sys.platform, tuple(place + 8 for place in _PC_PLACES))
_BY_PLACE = dict(zip(_PLACES, _LETTERS, strict=True))
_NAMED: dict[int, str] = {
    Key.Key_Space: "space",
    Key.Key_Shift: "shift",
    Key.Key_Control: "ctrl",
    Key.Key_Up: "up",
    Key.Key_Down: "down",
    Key.Key_Left: "left",
    Key.Key_Right: "right",
}
# Replacements for what macOS keeps for itself. Meta is its Control key.
_MACOS_KEYS = {
    "Ctrl+F5": "Alt+F5",  # VoiceOver
    "Ctrl+M": "Ctrl+Shift+M",  # Minimize
    "F11": "Ctrl+Meta+F",  # Show Desktop
    "Ctrl+Alt+drag": "Meta+drag",  # flying right with those two held would toggle the Dock
}
_MACOS_NAMES = {"Ctrl": "Command", "Alt": "Option", "Meta": "Control"}


def key_name(event: QKeyEvent) -> str | None:
    """ "w" for the key where a US keyboard has W, whatever the layout and Caps Lock; None for keys such as F5."""
    if event.key() in _NAMED:
        return _NAMED[event.key()]
    if not (event.nativeScanCode() or event.nativeVirtualKey() or event.nativeModifiers()):
        return chr(event.key()).lower() if 0 < event.key() < 0x80 else None  # made by a program, with no place
    place = event.nativeVirtualKey() if sys.platform == "darwin" else event.nativeScanCode()
    return _BY_PLACE.get(place, f"#{place}" if 0 < event.key() < Key.Key_Escape else None)


class HeldKeys(set[str]):
    def follow(self, event: QKeyEvent) -> str | None:
        """Notes a press or a release, and gives the key's name. A held key's repeats are neither."""
        name = key_name(event)
        if name and not event.isAutoRepeat():
            (self.add if event.type() == QKeyEvent.Type.KeyPress else self.discard)(name)
        return name

    def axis(self, less: str, more: str) -> float:
        return float(more in self) - float(less in self)


def default_keys(keys: str) -> str:
    """A shortcut such as "Ctrl+F5", or the one that replaces it where the system has taken it."""
    return _MACOS_KEYS.get(keys, keys) if sys.platform == "darwin" else keys


def with_key_names(hint: str) -> str:
    """A hint of the editor's own, with each modifier named as on this system's keyboard."""
    if sys.platform != "darwin":
        return hint
    return re.sub(r"\b(Ctrl|Alt|Meta)\b", lambda found: _MACOS_NAMES[found[0]], hint)


@safe_handlers
class KeyPresses(QObject):
    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        # The same object for as long as a key is held in the widget or its children; otherwise None.
        self.current: object | None = None
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and not event.isAutoRepeat():
            self.current = None if event.type() == QEvent.Type.KeyRelease else object()
        return False
