"""Tells a fresh key press from a held key's repeats, so that holding a key is one undo step."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget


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
