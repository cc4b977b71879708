"""Keys: their positions on the keyboard, their names on each system, and which of them are held."""

import re
import sys

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from leveleditor.ui.widgets.handlers import safe_handlers

Key = Qt.Key

# These are the letters of a US keyboard, and the scan code of each one's position.
_LETTERS = "qwertyuiopasdfghjklzxcvbnm"
_PC_SCAN_CODES = (*range(0x10, 0x1A), *range(0x1E, 0x27), *range(0x2C, 0x33))
_SCAN_CODES = {
    "win32": _PC_SCAN_CODES,
    "darwin": (12, 13, 14, 15, 17, 16, 32, 34, 31, 35, 0, 1, 2, 3, 5, 4, 38, 40, 37, 6, 7, 8, 9, 11, 45, 46),
}.get(sys.platform, tuple(place + 8 for place in _PC_SCAN_CODES))
_LETTER_AT = dict(zip(_SCAN_CODES, _LETTERS, strict=True))
_NAMED: dict[int, str] = {
    Key.Key_Space: "space",
    Key.Key_Shift: "shift",
    Key.Key_Control: "ctrl",
    Key.Key_Up: "up",
    Key.Key_Down: "down",
    Key.Key_Left: "left",
    Key.Key_Right: "right",
}
# The source names keys as a PC does. On macOS, Qt reads Ctrl as Command and Meta as Control.
# These replace the shortcuts that macOS keeps for itself.
_MACOS_KEYS = {
    "Ctrl+F5": "Alt+F5",  # VoiceOver
    "Ctrl+M": "Ctrl+Shift+M",  # Minimize
    "F11": "Ctrl+Meta+F",  # Show Desktop
    "Ctrl+Alt+drag": "Meta+drag",  # Flying right with those two held would toggle the Dock.
}
_MACOS_NAMES = {"Ctrl": "Command", "Alt": "Option", "Meta": "Control"}


def key_name(event: QKeyEvent) -> str | None:
    """Returns "w" for the key where a US keyboard has W, whatever the layout, and None for keys such as F5."""
    if event.key() in _NAMED:
        return _NAMED[event.key()]
    if not (event.nativeScanCode() or event.nativeVirtualKey() or event.nativeModifiers()):
        return chr(event.key()).lower() if 0 < event.key() < 0x80 else None  # A synthetic event has no scan code.
    place = event.nativeVirtualKey() if sys.platform == "darwin" else event.nativeScanCode()
    return _LETTER_AT.get(place, f"#{place}" if 0 < event.key() < Key.Key_Escape else None)


class HeldKeys(set[str]):
    def follow(self, event: QKeyEvent) -> str | None:
        """Notes a press or a release, and returns the key's name. A held key's repeats are neither."""
        name = key_name(event)
        if name and not event.isAutoRepeat():
            if event.type() == QKeyEvent.Type.KeyPress:
                self.add(name)
            else:
                self.discard(name)
        return name

    def axis(self, less: str, more: str) -> float:
        return float(more in self) - float(less in self)


def default_keys(keys: str) -> str:
    """Returns a shortcut such as "Ctrl+F5", or the one that replaces it where the system has taken it."""
    return _MACOS_KEYS.get(keys, keys) if sys.platform == "darwin" else keys


def with_key_names(hint: str) -> str:
    """Renames each modifier in a hint to what this system's keyboard calls it."""
    if sys.platform != "darwin":
        return hint
    return re.sub(r"\b(Ctrl|Alt|Meta)\b", lambda found: _MACOS_NAMES[found[0]], hint)


@safe_handlers
class KeyPresses(QObject):
    """Tells a fresh key press from a held key's repeats, so that holding a key is one undo step."""

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        # This is one object for as long as a key is held in the widget or its children, and otherwise None.
        self.current: object | None = None
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and not event.isAutoRepeat():
            self.current = None if event.type() == QEvent.Type.KeyRelease else object()
        return False
