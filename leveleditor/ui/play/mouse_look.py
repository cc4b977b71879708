"""Turns the mouse into looking around: captured where the pointer can be warped, dragged where it cannot."""

import ctypes
import sys
import time
from functools import cache

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QCursor, QGuiApplication, QMouseEvent
from PySide6.QtWidgets import QWidget

from leveleditor.ui.widgets.handlers import safe_handlers

# The pointer is warped back once it is this share of the view from the middle. Each warp may lose part of a pixel.
_FREE_SHARE = 1 / 6
# A warp that has not happened by then was refused.
_WARP_SECONDS = 0.5


class _CGPoint(ctypes.Structure):
    _fields_ = (("x", ctypes.c_double), ("y", ctypes.c_double))


@cache
def _core_graphics() -> ctypes.CDLL:
    return ctypes.CDLL("/System/Library/Frameworks/CoreGraphics.framework/CoreGraphics")


def warp_pointer(place: QPoint) -> None:
    if sys.platform == "darwin":
        # There `QCursor.setPos` posts an event, which arrives late and needs the Accessibility permission.
        _core_graphics().CGWarpMouseCursorPosition(_CGPoint(place.x(), place.y()))
        # Without this, the system ignores the mouse for a quarter of a second after each warp.
        _core_graphics().CGAssociateMouseAndMouseCursorPosition(1)
    else:
        QCursor.setPos(place)


@safe_handlers
class MouseLook(QObject):
    clicked = Signal()
    # The system has refused a warp, so from now on the player drags.
    refused = Signal()

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self.can_warp = not QGuiApplication.platformName().startswith("wayland")
        self.is_captured = False
        self._widget = widget
        self._came_from = QPoint()
        self._dragged, self._last_event = QPointF(), QPointF()
        self._last_place, self._last_motion = QPointF(), QPointF()
        # A pending warp has its target, and the time when it was requested.
        self._warp: tuple[QPointF, float] | None = None
        widget.setMouseTracking(True)
        widget.installEventFilter(self)

    def capture(self) -> None:
        self._dragged = QPointF()
        if self.can_warp and not self.is_captured:
            self.is_captured, self._came_from = True, QCursor.pos()
            self._last_place, self._last_motion, self._warp = self._pointer(), QPointF(), None
            self._keep_centred()
            self._widget.grabMouse(Qt.CursorShape.BlankCursor)

    def release(self) -> None:
        if self.is_captured:
            self.is_captured = False
            self._widget.releaseMouse()
            if self._widget.isActiveWindow():
                warp_pointer(self._came_from)

    def take_motion(self) -> QPointF:
        """Returns the pixels moved since the last call."""
        moved, self._dragged = self._dragged, QPointF()
        if self.is_captured:
            place = self._pointer()
            moved = place - self._last_place
            # A warp may be late. It has happened if that makes the motion more like the last.
            if self._warp and _apart(place - self._warp[0], self._last_motion) < _apart(moved, self._last_motion):
                moved, self._warp = place - self._warp[0], None
            self._last_place, self._last_motion = place, moved
            self._keep_centred()
        return moved

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent):
            if event.type() == QEvent.Type.MouseMove and event.buttons() != Qt.MouseButton.NoButton:
                self._dragged += event.globalPosition() - self._last_event
            elif event.type() == QEvent.Type.MouseButtonPress:
                self.clicked.emit()
            self._last_event = event.globalPosition()
        return False

    def _pointer(self) -> QPointF:
        """`QCursor.pos` works outside the window too, but only events have fractions of a pixel on a scaled screen."""
        place = QCursor.pos()
        return self._last_event if self._last_event.toPoint() == place else QPointF(place)

    def _keep_centred(self) -> None:
        widget = self._widget
        middle, free = widget.mapToGlobal(widget.rect().center()), _FREE_SHARE * min(widget.width(), widget.height())
        if self._warp and time.perf_counter() > self._warp[1] + _WARP_SECONDS:
            self.can_warp = False
            self.release()
            self.refused.emit()
        elif not self._warp and _apart(self._last_place, QPointF(middle)) > free:
            warp_pointer(middle)
            if _apart(QPointF(QCursor.pos()), QPointF(middle)) < free / 2:
                self._last_place = QPointF(middle)
            else:
                self._warp = QPointF(middle), time.perf_counter()


def _apart(first: QPointF, second: QPointF) -> float:
    return (first - second).manhattanLength()
