"""Sends a view's left button to the active tool, and its other buttons to its camera."""

import sys
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QNativeGestureEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from leveleditor.editing.interaction import CLICK_SLOP, Interaction
from leveleditor.editing.picking import Pointer
from leveleditor.ui.widgets.handlers import safe_handlers

Button, Modifier, Type = Qt.MouseButton, Qt.KeyboardModifier, QEvent.Type
# Moves the camera by a step of the pointer, in pixels.
CameraDrag = Callable[[QPointF], None]

_ZOOM_PER_NOTCH = 0.85
# Qt reports one notch of a mouse wheel as this.
_NOTCH = 120
_MODIFIER_KEYS: dict[int, str] = {Qt.Key.Key_Shift: "shift", Qt.Key.Key_Control: "ctrl"}


class View(Protocol):
    def pointer_at(self, position: QPointF) -> Pointer: ...

    def begin_camera_drag(self, move: str, pointer: Pointer) -> CameraDrag:
        """`move` is "orbit", "pan" or "look"."""

    def end_camera_drag(self) -> None: ...

    def zoom(self, factor: float, pointer: Pointer) -> None: ...


def wheel_zoom(event: QWheelEvent) -> float:
    turned = event.angleDelta()
    return float(_ZOOM_PER_NOTCH ** ((turned.y() or turned.x()) / _NOTCH))


def _camera_move(button: Qt.MouseButton, modifiers: Qt.KeyboardModifier) -> str | None:
    """Alt with the left button does all that the other two buttons do, for trackpads."""
    if button == Button.RightButton:
        return "look"
    if button == Button.MiddleButton or (button == Button.LeftButton and modifiers & Modifier.AltModifier):
        # On macOS, Qt reports Control with the left button as the right button, which looks already.
        looks = modifiers & Modifier.ControlModifier and sys.platform != "darwin"
        return "pan" if modifiers & Modifier.ShiftModifier else "look" if looks else "orbit"
    return None


@safe_handlers
class MouseInput(QObject):
    context_menu = Signal(QPoint)
    hint_changed = Signal(str)

    def __init__(self, widget: QWidget, view: View, interaction: Interaction) -> None:
        super().__init__(widget)
        self.enabled = True
        self._view, self._interaction = view, interaction
        self._camera: tuple[Qt.MouseButton, CameraDrag] | None = None
        self._last = QPointF()
        self._travelled = 0.0
        widget.setMouseTracking(True)
        widget.installEventFilter(self)
        self._widget = widget
        interaction.tool_changed.connect(self._show_cursor)
        self._show_cursor()

    def _show_cursor(self) -> None:
        points = self._interaction.tool.selects
        self._widget.setCursor(Qt.CursorShape.ArrowCursor if points else Qt.CursorShape.CrossCursor)

    def stop_camera(self) -> None:
        if self._camera:
            self._camera = None
            self._view.end_camera_drag()
            self.hint_changed.emit("")

    def camera_has_moved(self) -> None:
        """Call this when keys have moved the camera, so that releasing the button does not count as a click."""
        self._travelled = CLICK_SLOP

    def modifier_changed(self, event: QKeyEvent) -> None:
        """Shift and Ctrl change what a tool does even while the mouse is still."""
        pointer, name = self._interaction.pointer, _MODIFIER_KEYS.get(event.key())
        if pointer and name and self._interaction.is_dragging:
            self._interaction.move(replace(pointer, **{name: event.type() == Type.KeyPress}))  # type: ignore[arg-type]

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not self.enabled:
            return False
        if isinstance(event, QMouseEvent):
            self._mouse(event)
        elif isinstance(event, QWheelEvent):
            self._wheel(event)
        elif isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self._view.zoom(1 / max(1 + event.value(), 0.1), self._view.pointer_at(event.position()))
        else:
            if event.type() == Type.Leave:
                self._interaction.leave()
            return False
        return True

    def _pointer(self, event: QMouseEvent) -> Pointer:
        held = event.modifiers()
        return replace(
            self._view.pointer_at(event.position()),
            shift=bool(held & Modifier.ShiftModifier),
            ctrl=bool(held & Modifier.ControlModifier),
            alt=bool(held & Modifier.AltModifier),
        )

    def _mouse(self, event: QMouseEvent) -> None:
        kind, button, interaction = event.type(), event.button(), self._interaction
        step, self._last = event.position() - self._last, event.position()
        if kind == Type.MouseMove and self._camera:
            self._travelled += step.manhattanLength()
            if self._travelled >= CLICK_SLOP:
                self._camera[1](step)
        elif kind == Type.MouseMove:
            if not event.buttons() & Button.LeftButton:
                interaction.lose_button()
            interaction.move(self._pointer(event))
        elif kind == Type.MouseButtonRelease and self._camera and button == self._camera[0]:
            self.stop_camera()
            if self._travelled < CLICK_SLOP:
                self._click(event)
        elif kind == Type.MouseButtonRelease and button == Button.LeftButton:
            interaction.release(self._pointer(event))
        elif kind != Type.MouseButtonRelease and not self._camera:
            self._press(event)

    def _press(self, event: QMouseEvent) -> None:
        pointer, interaction = self._pointer(event), self._interaction
        if interaction.is_dragging and event.button() == Button.RightButton:
            interaction.cancel()
        elif move := _camera_move(event.button(), event.modifiers()):
            interaction.leave()
            self._camera, self._travelled = (event.button(), self._view.begin_camera_drag(move, pointer)), 0
            self.hint_changed.emit(move)
        elif event.button() == Button.LeftButton:
            if event.type() == Type.MouseButtonPress:
                interaction.press(pointer)
            else:
                interaction.double_click(pointer)

    def _click(self, event: QMouseEvent) -> None:
        """Handles a camera button that was pressed and released without moving."""
        pointer = self._interaction.pointer = self._pointer(event)
        if event.button() == Button.LeftButton:
            self._interaction.press(pointer)
            self._interaction.release(pointer)
        elif event.button() == Button.RightButton and not self._interaction.cancel():
            self._interaction.select_for_menu(pointer)
            self.context_menu.emit(event.globalPosition().toPoint())

    def _wheel(self, event: QWheelEvent) -> None:
        pointer, turned = self._view.pointer_at(event.position()), event.angleDelta()
        if event.modifiers() & Modifier.ShiftModifier and not self._camera:
            pixels = QPointF(event.pixelDelta()) if not event.pixelDelta().isNull() else QPointF(turned) / 3
            self._view.begin_camera_drag("pan", pointer)(pixels)
        else:
            self._view.zoom(wheel_zoom(event), pointer)
