"""Movement keys, known by where they are on the keyboard rather than by what they type."""

import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

Key = Qt.Key

# The letters of a US keyboard, and the code of each one's place.
_LETTERS = "wasdqepv"
_PLACES = {
    "win32": (0x11, 0x1E, 0x1F, 0x20, 0x10, 0x12, 0x19, 0x2F),
    "darwin": (13, 0, 1, 2, 12, 14, 35, 9),
}.get(sys.platform, (25, 38, 39, 40, 24, 26, 33, 55))
_BY_PLACE = dict(zip(_PLACES, _LETTERS, strict=True))
_BY_LETTER = {ord(letter.upper()): letter for letter in _LETTERS}
_NAMED: dict[int, str] = {
    Key.Key_Space: "space",
    Key.Key_Shift: "shift",
    Key.Key_Up: "up",
    Key.Key_Down: "down",
    Key.Key_Left: "left",
    Key.Key_Right: "right",
}


def key_name(event: QKeyEvent) -> str | None:
    """ "w" for the key where a US keyboard has W, whatever the layout and Caps Lock; None for keys of no interest."""
    if event.key() in _NAMED:
        return _NAMED[event.key()]
    if not (event.nativeScanCode() or event.nativeVirtualKey() or event.nativeModifiers()):
        return _BY_LETTER.get(event.key())  # made by a program, with no place
    return _BY_PLACE.get(event.nativeVirtualKey() if sys.platform == "darwin" else event.nativeScanCode())


class HeldKeys(set[str]):
    def follow(self, event: QKeyEvent) -> str | None:
        """Notes a press or a release, and gives the key's name. A held key's repeats are neither."""
        name = key_name(event)
        if name and not event.isAutoRepeat():
            (self.add if event.type() == QKeyEvent.Type.KeyPress else self.discard)(name)
        return name

    def axis(self, less: str, more: str) -> float:
        return float(more in self) - float(less in self)
