"""The OpenGL widget. It draws the frames of its controller: the editor's camera, a game or a replay."""

import time
from collections import deque
from typing import Protocol

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtOpenGLWidgets import QOpenGLWidget

from leveleditor.core.facade import load_module
from leveleditor.editing.document import Document
from leveleditor.render.frame import Frame
from leveleditor.render.gl import GL
from leveleditor.render.renderer import Renderer
from leveleditor.ui.background import Task
from leveleditor.ui.graphics import best_format
from leveleditor.ui.lettering import lettering
from leveleditor.ui.views.labels import Labels, overlay_label, set_overlay_text
from leveleditor.ui.widgets.handlers import safe_handlers

# An animated view is advanced this often, which is about 120 times a second.
_FRAME_MILLISECONDS = 8
# A large level is uploaded over several frames, so that the window stays responsive.
_OBJECTS_PER_FRAME = 8192
# An animated frame spends this long on baking light. A still view bakes between frames, in slices of this length.
_BAKE_SECONDS = 0.003
# A still view bakes once it has rested this long, so that no edit, drag or camera move waits for light.
_REST_MILLISECONDS = 60
# Light that is still coming in is shown this often.
_RELIGHT_SECONDS = 0.25


class Controller(Protocol):
    @property
    def is_animated(self) -> bool:
        """Whether time alone changes the picture. If not, nothing is drawn until something asks."""

    def advance(self) -> None:
        """Advances by the time that has passed since the last call."""

    def frame(self) -> Frame: ...

    def claims(self, event: QKeyEvent) -> bool:
        """Returns whether a key is for the controller, in which case it triggers no shortcut."""

    def key(self, event: QKeyEvent) -> None: ...

    def focus_lost(self) -> None: ...


@safe_handlers
class Viewport(QOpenGLWidget):
    resized = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.controller: Controller | None = None
        self.renderer: Renderer | None = None
        self.labels = Labels(self)
        self.footnote = overlay_label(self)
        self.frames_drawn = 0
        self._document = document
        self._frame: Frame | None = None
        self._drawn_at: deque[float] = deque(maxlen=240)
        self._timer = QTimer(self, interval=_FRAME_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._core: Task[None] | None = None
        self._relighting, self._relight_due = QTimer(self, singleShot=True), 0.0
        self._relighting.timeout.connect(self._relight)
        self.frameSwapped.connect(self._load_core, Qt.ConnectionType.SingleShotConnection)
        self.setFormat(best_format())
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setMinimumSize(160, 110)
        self.setAccessibleName("3D view")

    def refresh(self, *_: object) -> None:
        if self.controller and self.controller.is_animated and not self._timer.isActive():
            self._timer.start()
        self.update()

    def initializeGL(self) -> None:
        # Qt makes a new context when the widget moves to another window, so this can run many times.
        self.context().aboutToBeDestroyed.connect(self.release_graphics, Qt.ConnectionType.DirectConnection)

    def shut_down(self) -> None:
        self.controller = None
        self.release_graphics()

    def release_graphics(self) -> None:
        if self.renderer:
            self.makeCurrent()
            self.renderer.release()
            self.renderer = None
            self.doneCurrent()

    def paintGL(self) -> None:
        if self.controller is None:
            return
        began = time.perf_counter()
        self.renderer = self.renderer or Renderer(self._document, lettering)
        self.renderer.scene.most_a_frame = _OBJECTS_PER_FRAME
        frame = self._frame = self.controller.frame()
        self.renderer.lighting.budget = _BAKE_SECONDS * (self.controller.is_animated and self._may_bake(self.renderer))
        self.renderer.draw(frame)
        self.frames_drawn += 1
        if not self.renderer.scene.is_whole:
            QTimer.singleShot(0, self, self.update)
        elif not self.renderer.lighting.is_whole:
            self._relight_due = time.perf_counter() + _RELIGHT_SECONDS
            self._relighting.start(_REST_MILLISECONDS)
        self.labels.show(frame.marks, frame.view)
        self._report(began, frame.display.frame_rate, self.renderer.left_out_outlines)

    def _load_core(self) -> None:
        """It takes a fifth of a second, which neither the first frame nor the first play should wait for."""
        self._core = Task(load_module)

    def _may_bake(self, renderer: Renderer) -> bool:
        return self._core is not None and self._core.wait(0) and not renderer.scene.is_edited

    def _relight(self) -> None:
        """Bakes one slice of a still view's light, with no drawing."""
        renderer, controller, frame = self.renderer, self.controller, self._frame
        if not (renderer and controller and frame) or controller.is_animated or renderer.scene.is_edited:
            return  # A frame is on its way.
        lighting = renderer.lighting
        if self._may_bake(renderer):
            self.makeCurrent()
            lighting.budget = _BAKE_SECONDS
            lighting.update(frame)
            lighting.budget = 0.0
            self.doneCurrent()
        is_due = lighting.is_whole or time.perf_counter() > self._relight_due
        if is_due and lighting.has_unseen_tiles:
            self.update()
        elif not lighting.is_whole:
            self._relighting.start(0 if self._may_bake(renderer) else _REST_MILLISECONDS)

    def resizeGL(self, width: int, height: int) -> None:
        self.resized.emit()

    def event(self, event: QEvent) -> bool:
        controller = getattr(self, "controller", None)  # Events arrive before __init__ has finished.
        if controller and isinstance(event, QKeyEvent):
            if event.type() != QEvent.Type.ShortcutOverride:
                controller.key(event)
            if controller.claims(event):
                event.accept()
                return True
        elif controller and event.type() in (QEvent.Type.FocusOut, QEvent.Type.WindowDeactivate):
            controller.focus_lost()
        return super().event(event)

    def _tick(self) -> None:
        if self.controller and self.controller.is_animated:
            self.controller.advance()
        else:
            self._timer.stop()
        self.update()

    def _report(self, began: float, frame_rate: bool, left_out_outlines: bool) -> None:
        parts = ["Only the nearest volumes are outlined"] if left_out_outlines else []
        if frame_rate:
            GL.glFinish()
            now = time.perf_counter()
            self._drawn_at.append(now)
            rate = sum(now - moment < 1 for moment in self._drawn_at)
            parts.insert(0, f"{rate} frames/s · {1000 * (now - began):.1f} ms")
        set_overlay_text(self.footnote, " · ".join(parts))
        self.footnote.move(8, self.height() - self.footnote.height() - 8)
