"""Controls the viewport while a run is watched."""

import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent

from leveleditor.editing.marks import GUIDE, Dots, Fill, Lines, Mark
from leveleditor.editing.signal_display import SignalDisplay
from leveleditor.editing.workspace import Workspace
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import Floats
from leveleditor.geometry.boxes import capsule
from leveleditor.geometry.floors import SLACK
from leveleditor.geometry.outlines import outlines
from leveleditor.geometry.projection import Projection
from leveleditor.model.settings import Pawn
from leveleditor.play.inputs import TICK
from leveleditor.play.runs.film import Film, FilmFrame
from leveleditor.render.camera import Camera, first_person
from leveleditor.render.chase import behind, body
from leveleditor.render.frame import Frame
from leveleditor.ui.review.overlays import DIVERGED_COLOR
from leveleditor.ui.views.area import ViewArea
from leveleditor.ui.views.editing_view import ORBIT_DEGREES_PER_PIXEL
from leveleditor.ui.views.mouse_input import wheel_zoom
from leveleditor.ui.widgets.handlers import safe_handlers

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)
FIRST_PERSON, BEHIND, ABOVE = CAMERAS = ("First person", "From behind", "From above")
# The left and right arrows skip five seconds.
_SKIP_TICKS = 500
# A stalled frame advances the replay no further than one of this length would.
_MAX_STEP_SECONDS = 0.25
# The view from above cuts this many metres under the next storey, to take its floor away.
_SLAB = 0.4
_PAWN_COLOR = "#3d9bf5"
_PINNED = "replay"
Key = Qt.Key


def _capsule(pawn: Pawn, feet: Floats, color: str) -> list[Mark]:
    return [Lines(outlines(capsule(pawn, feet[None]))[0], color, 1.3)]


@safe_handlers
class Replayer(QObject):
    # The replay began, ended or paused, or its speed or camera changed.
    state_changed = Signal()
    moved = Signal()

    def __init__(self, views: ViewArea, workspace: Workspace) -> None:
        super().__init__(views)
        self.film: Film | None = None
        self.moment: FilmFrame | None = None
        self.tick = 0.0
        self.speed = 1.0
        self.is_running = False
        self.camera_name = FIRST_PERSON
        self._views, self._viewport, self._workspace = views, views.viewport, workspace
        self._above = Camera(pitch=-58, distance=11)
        self._clock = self._storey_before = 0.0
        self._pointer = QPointF()
        self._unseen: tuple[frozenset[str] | None, frozenset[str]] = None, frozenset()
        self._signals = SignalDisplay(self._workspace.document)
        self._keys: dict[int, Callable[[], None]] = {
            Key.Key_Escape: self.leave,
            Key.Key_Space: self.toggle,
            Key.Key_Left: lambda: self.seek(self.tick - _SKIP_TICKS),
            Key.Key_Right: lambda: self.seek(self.tick + _SKIP_TICKS),
            Key.Key_Comma: lambda: self._step(-1),
            Key.Key_Period: lambda: self._step(1),
            Key.Key_Home: lambda: self.seek(0),
            Key.Key_End: lambda: self.seek(np.inf),
            Key.Key_Down: lambda: self.set_speed(SPEEDS[max(SPEEDS.index(self.speed) - 1, 0)]),
            Key.Key_Up: lambda: self.set_speed(SPEEDS[min(SPEEDS.index(self.speed) + 1, len(SPEEDS) - 1)]),
            Key.Key_C: lambda: self.set_camera(CAMERAS[(CAMERAS.index(self.camera_name) + 1) % len(CAMERAS)]),
        }

    def begin(self, film: Film, tick: float = 0, running: bool = True) -> None:
        editing = self._views.editing
        if self.film is None:
            self._storey_before, self._above.yaw = self._workspace.storeys.height, editing.camera.yaw
            editing.stop_framing()
            editing.mouse_input.stop_camera()
            editing.mouse_input.enabled = False
            self._viewport.installEventFilter(self)
            self._viewport.controller = self
            self._views.eye = lambda: self.projection
        self.film, self._unseen = film, (None, frozenset())
        # This may hide the plan, which must not have followed the pawn by then.
        self.tick, self.moment = 0.0, film.at(0)
        self.state_changed.emit()
        self.seek(tick)
        self._viewport.setFocus()
        self.set_running(running)

    def leave(self) -> None:
        if self.film is None:
            return
        self.film = self.moment = None
        self.is_running = False
        views, storeys = self._views, self._workspace.storeys
        self._viewport.removeEventFilter(self)
        self._workspace.pinned.pop(_PINNED, None)
        views.eye = lambda: views.editing.projection
        if self._viewport.controller is self:  # Play may have taken over.
            self._viewport.controller, views.editing.mouse_input.enabled = views.editing, True
        if storeys.height != self._storey_before and self._storey_before in storeys.heights:
            storeys.work_at(self._storey_before)
        self.state_changed.emit()
        self._redraw()

    def seek(self, tick: float) -> None:
        if self.film is None:
            return
        self.tick = float(min(max(tick, 0), self.film.ticks))
        self.moment = self.film.at(self.tick)
        self._follow_in_plan(self.moment)
        self.moved.emit()
        self._redraw()

    def set_running(self, running: bool) -> None:
        if self.film and running != self.is_running:
            if running and self.tick >= self.film.ticks:
                self.seek(0)
            self.is_running, self._clock = running, time.perf_counter()
            self.state_changed.emit()
            self._viewport.refresh()

    def toggle(self) -> None:
        self.set_running(not self.is_running)

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.state_changed.emit()

    def set_camera(self, name: str) -> None:
        self.camera_name = name
        self.state_changed.emit()
        self._redraw()

    @property
    def projection(self) -> Projection:
        assert self.moment
        moment, size = self.moment, (self._viewport.width(), self._viewport.height())
        if self.camera_name == ABOVE:
            self._above.focus = moment.eye
            return self._above.projection(*size)
        document, eye, look = self._workspace.document, moment.eye, (moment.yaw, moment.pitch)
        if self.camera_name == BEHIND:
            eye = behind(document, eye, *look, self._unseen_ids(moment))
        return first_person(eye, *look, document.pawn, *size)

    @property
    def is_animated(self) -> bool:
        return self.is_running

    def advance(self) -> None:
        now = time.perf_counter()
        seconds, self._clock = min(now - self._clock, _MAX_STEP_SECONDS), now
        self.seek(self.tick + seconds * self.speed / TICK)
        if self.film and self.tick >= self.film.ticks:
            self.set_running(False)

    def claims(self, event: QKeyEvent) -> bool:
        chord = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier | Qt.KeyboardModifier.AltModifier
        return event.key() in self._keys and not event.modifiers() & chord

    def key(self, event: QKeyEvent) -> None:
        if event.type() == QEvent.Type.KeyPress and self.claims(event):
            self._keys[event.key()]()

    def focus_lost(self) -> None:
        """It plays on while the designer is in the plan or a panel."""

    def frame(self) -> Frame:
        assert self.moment
        moment, view, pawn = self.moment, self.projection, self._workspace.document.pawn
        above = self.camera_name == ABOVE
        # From above, walls often hide the pawn, and its outline shows through them.
        marks = _capsule(pawn, moment.feet, GUIDE + "b0") if above else []
        marks += [] if moment.replayed_feet is None else _capsule(pawn, moment.replayed_feet, DIVERGED_COLOR)
        ceilings = [height for height in self._workspace.storeys.heights if height > moment.feet[1] + pawn.height / 2]
        return Frame(
            view,
            replace(self._views.editing.display, fog=not above),
            self._viewport.devicePixelRatioF(),
            self.tick * TICK,
            cut_height=ceilings[0] - _SLAB if above and ceilings else None,
            hidden=self._unseen_ids(moment),
            in_motion=True,
            proposed=() if self.camera_name == FIRST_PERSON else body(moment.feet, moment.yaw, pawn, view.eye),
            overlays=(*(self._workspace.overlays if above else ()), *self._signals.at(moment.signals, {}).overlays),
            marks=marks,
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Dragging and scrolling look at the pawn from above, whichever camera was in use."""
        if isinstance(event, QMouseEvent):
            step, self._pointer = event.position() - self._pointer, event.position()
            if event.type() != QEvent.Type.MouseMove or not event.buttons() or step.isNull():
                return True
            self._above.orbit(-step.x() * ORBIT_DEGREES_PER_PIXEL, -step.y() * ORBIT_DEGREES_PER_PIXEL)
        elif isinstance(event, QWheelEvent):
            self._above.zoom(wheel_zoom(event), self._above.focus)
        else:
            return False
        self.set_camera(ABOVE)
        return True

    def _step(self, ticks: int) -> None:
        self.set_running(False)
        self.seek(round(self.tick) + ticks)

    def _redraw(self) -> None:
        self._viewport.update()
        if self._views.plan is not None:
            seconds, gone = (self.tick * TICK, self._gone(self.moment)) if self.moment else (None, frozenset[str]())
            self._views.plan.show_moment(seconds, gone)

    def _follow_in_plan(self, moment: FilmFrame) -> None:
        workspace, storeys = self._workspace, self._workspace.storeys
        radius = workspace.document.pawn.radius
        nose = np.array([[0, 0, -4.5], [1.4, 0, 0], [-1.4, 0, 0]]) * radius @ rotation.matrix((0, moment.yaw, 0)).T
        marks: list[Mark] = [Fill((moment.feet + nose)[None], GUIDE + "c0"), Dots(moment.feet[None], _PAWN_COLOR, 13)]
        marks += [] if moment.replayed_feet is None else [Dots(moment.replayed_feet[None], DIVERGED_COLOR, 12)]
        workspace.pinned[_PINNED] = marks
        if self._views.plan is not None and self._views.shows_plan:
            self._views.plan.keep_in_view(moment.feet)
            floor = storeys.storey_at(moment.feet[1])
            if abs(floor - storeys.height) > SLACK:
                storeys.work_at(floor)

    def _gone(self, moment: FilmFrame) -> frozenset[str]:
        absent = self._signals.at(moment.signals, {}).absent
        return moment.gone | absent if absent else moment.gone

    def _unseen_ids(self, moment: FilmFrame) -> frozenset[str]:
        if self._unseen[0] != (gone := self._gone(moment)):
            self._unseen = gone, gone.union(item.id for item in self._workspace.document.markers)
        return self._unseen[1]
