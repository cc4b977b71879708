"""Turns the mouse into looking around: captured where the pointer can be put back, dragged where it cannot."""

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QCursor, QGuiApplication, QMouseEvent
from PySide6.QtWidgets import QWidget


class MouseLook(QObject):
    clicked = Signal()

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self.can_warp = not QGuiApplication.platformName().startswith("wayland")
        self.is_captured = False
        self._widget = widget
        self._home = self._came_from = QPoint()
        self._dragged, self._last = QPointF(), QPointF()
        widget.installEventFilter(self)

    def capture(self) -> None:
        self._dragged = QPointF()
        if self.can_warp and not self.is_captured:
            self._came_from = QCursor.pos()
            self.can_warp = self.is_captured = self._centre()
            if self.is_captured:
                self._widget.grabMouse(Qt.CursorShape.BlankCursor)

    def release(self) -> None:
        if self.is_captured:
            self.is_captured = False
            self._widget.releaseMouse()
            if self._widget.isActiveWindow():
                QCursor.setPos(self._came_from)

    def take_motion(self) -> QPointF:
        """The pixels moved since the last call."""
        moved, self._dragged = self._dragged, QPointF()
        if self.is_captured:
            # Asking, rather than summing events, cannot count the jump back to the centre as a move.
            moved = QPointF(QCursor.pos() - self._home)
            if not moved.isNull():
                self._centre()
        return moved

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent):
            if event.type() == QEvent.Type.MouseMove and event.buttons() != Qt.MouseButton.NoButton:
                self._dragged += event.position() - self._last
            elif event.type() == QEvent.Type.MouseButtonPress:
                self.clicked.emit()
            self._last = event.position()
        return False

    def _centre(self) -> bool:
        """False if the system does not let the pointer be moved."""
        middle = self._widget.mapToGlobal(self._widget.rect().center())
        QCursor.setPos(middle)
        self._home = QCursor.pos()
        return (self._home - middle).manhattanLength() < min(self._widget.width(), self._widget.height()) / 8
