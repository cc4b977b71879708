"""Controls the viewport while editing: moves the camera, and says what each frame shows."""

import math
import time
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent

from leveleditor.editing.interaction import Interaction
from leveleditor.editing.picking import EVERY_HEIGHT, Pointer
from leveleditor.editing.signal import Signal
from leveleditor.editing.signal_display import Shown, SignalDisplay
from leveleditor.geometry.arrays import UP, Bounds, Floats, norm, unit
from leveleditor.geometry.projection import Projection
from leveleditor.model.values import wrapped
from leveleditor.render.camera import VIEWS, Camera
from leveleditor.render.frame import Display, Frame, Grid
from leveleditor.ui.views.mouse_input import CameraDrag, MouseInput
from leveleditor.ui.views.viewport import Viewport
from leveleditor.ui.widgets.keyboard import HeldKeys

NAME = "3D"
ORBIT_DEGREES_PER_PIXEL = 0.35
_LOOK_DEGREES_PER_PIXEL = 0.2
# Shift multiplies the flying speed by this.
_FAST_FLIGHT = 3
# After taking a player's view, the camera orbits a point this far ahead.
_FOCUS_METRES = 4.0
# A stalled frame flies no further than one of this length would.
_MAX_STEP_SECONDS = 0.1


class EditingView:
    def __init__(self, viewport: Viewport, interaction: Interaction, display: Display) -> None:
        self.display_changed: Signal[[]] = Signal()
        self.camera_moved: Signal[[]] = Signal()
        self.camera = Camera()
        self.display = display
        self.mouse_input = MouseInput(viewport, self, interaction)
        self._viewport, self._interaction, self._workspace = viewport, interaction, interaction.workspace
        self._held = HeldKeys()
        self._flying, self._was_moving = False, display.animate
        self._fly_speed = 1.0
        self._clock = time.perf_counter()
        self._signals = SignalDisplay(interaction.workspace.document)
        # Until the designer moves the camera or edits, the level stays framed as the window finds its size.
        self._keeps_framed = True
        workspace = interaction.workspace
        for signal in (
            interaction.changed,
            workspace.visibility.changed,
            workspace.options_changed,
            workspace.preview.changed,
        ):
            signal.connect(viewport.refresh)
        workspace.wires.set_on(display.wires)
        interaction.tool_changed.connect(self._stop_clock)
        viewport.resized.connect(lambda: self.frame_all() if self._keeps_framed else None)
        workspace.document.changed.connect(lambda _: self.stop_framing())
        viewport.controller = self

    def stop_framing(self) -> None:
        self._keeps_framed = False

    def set_display(self, **changes: bool) -> None:
        self.display = replace(self.display, **changes)
        self._workspace.wires.set_on(self.display.wires)
        self._stop_clock()
        self.display_changed.emit()
        self._viewport.refresh()

    def _stop_clock(self) -> None:
        """When motion stops being shown, things go back to their positions, where they can be edited."""
        if self._was_moving and not self._shows_motion:
            self._workspace.preview.seek(None)
        self._was_moving = self._shows_motion

    @property
    def projection(self) -> Projection:
        level = self._workspace.document.index.extent() if self.camera.orthographic else None
        return self.camera.projection(self._viewport.width(), self._viewport.height(), level)

    def pointer_at(self, position: QPointF) -> Pointer:
        band = (-math.inf, self._workspace.storeys.band[1]) if self.display.cutaway else EVERY_HEIGHT
        return Pointer(self.projection, position.x(), position.y(), band=band, view_name=NAME)

    def frame_all(self) -> None:
        self.frame_ids(None)
        self._keeps_framed = True

    def frame_ids(self, ids: frozenset[str] | None) -> None:
        self.frame_box(self._workspace.document.index.extent(ids))

    def frame_box(self, bounds: Bounds | None, around: float = 0.0) -> None:
        self.camera.frame(bounds, self._viewport.width() / max(self._viewport.height(), 1), around)
        self._camera_moved()

    def look_as(self, eye: Floats, yaw: float, pitch: float) -> None:
        """Takes up a player's view."""
        camera = self.camera
        camera.yaw, camera.pitch, camera.orthographic = wrapped(yaw), min(max(pitch, -90), 90), False
        camera.distance = _FOCUS_METRES
        camera.focus = eye - camera.axes[:, 2] * camera.distance
        self._camera_moved()

    def look_from(self, name: str) -> None:
        self.camera.pitch, self.camera.yaw = VIEWS[name]
        self.camera.orthographic = name != "corner"
        if self._keeps_framed:
            self.frame_all()
        else:
            self._camera_moved()

    def begin_camera_drag(self, move: str, pointer: Pointer) -> CameraDrag:
        camera, target = self.camera, self._target(pointer)
        scale = float(pointer.view.pixel_size(target))
        self._flying = move == "look"

        def follow(step: QPointF) -> None:
            if move == "pan":
                camera.pan(-step.x() * scale, step.y() * scale)
            elif move == "orbit":
                camera.orbit(-step.x() * ORBIT_DEGREES_PER_PIXEL, -step.y() * ORBIT_DEGREES_PER_PIXEL, target)
            else:
                camera.look(-step.x() * _LOOK_DEGREES_PER_PIXEL, -step.y() * _LOOK_DEGREES_PER_PIXEL)
            camera.orthographic &= move == "pan"
            self._camera_moved()

        return follow

    def end_camera_drag(self) -> None:
        self._flying = False
        self._held.clear()

    def zoom(self, factor: float, pointer: Pointer) -> None:
        if self._flying:
            self._fly_speed = min(max(self._fly_speed / factor, 0.05), 50)
            self._workspace.said.emit(f"Flying speed × {self._fly_speed:.2g}")
            return
        target = self._target(pointer)
        self.camera.focus_at_depth_of(target)
        self.camera.zoom(factor, target)
        self._camera_moved()

    @property
    def is_animated(self) -> bool:
        return bool(self._held - {"shift"}) or self._shows_motion

    def advance(self) -> None:
        now = time.perf_counter()
        seconds, self._clock = min(now - self._clock, _MAX_STEP_SECONDS), now
        if self._shows_motion:
            self._workspace.preview.seek((self._workspace.preview.seconds or 0.0) + seconds)
        heading = np.array([self._held.axis("a", "d"), self._held.axis("q", "e"), self._held.axis("s", "w")])
        if heading.any():
            speed = max(self.camera.distance / 2, 4) * self._fly_speed * (_FAST_FLIGHT if "shift" in self._held else 1)
            self.camera.orthographic = False
            self.camera.fly(*unit(heading) * speed * seconds)
            self._camera_moved()

    def claims(self, event: QKeyEvent) -> bool:
        # A key still down after the flight must not go on to pick a tool by repeating.
        return self._flying or (event.isAutoRepeat() and event.text().lower() in tuple("wasdqe"))

    def key(self, event: QKeyEvent) -> None:
        if not self._flying:
            self.mouse_input.modifier_changed(event)
        elif event.key() == Qt.Key.Key_Escape:
            self.mouse_input.stop_camera()
        else:
            self.advance()
            if self._held.follow(event):
                self.mouse_input.camera_has_moved()
            self._viewport.refresh()

    def focus_lost(self) -> None:
        self.mouse_input.stop_camera()
        self._interaction.lose_button()

    def frame(self) -> Frame:
        workspace, interaction, display = self._workspace, self._interaction, self.display
        document, proposal, view = workspace.document, interaction.proposal, self.projection
        preview = workspace.preview
        shown = Shown() if preview.signals is None else self._signals.at(preview.signals, {})
        replaced = proposal.edit.displaced | shown.absent if shown.absent else proposal.edit.displaced
        grid = Grid(workspace.storeys.height, workspace.options.snap.grid, self._grid_focus(view))
        return Frame(
            view,
            display,
            self._viewport.devicePixelRatioF(),
            preview.seconds or 0.0,
            grid,
            clear_distance=2 * self.camera.distance,
            cut_height=workspace.storeys.band[1] if display.cutaway else None,
            focus=grid.focus * (1 - UP) + UP * grid.height,
            hidden=workspace.visibility.hidden | replaced if replaced else workspace.visibility.hidden,
            selected=document.selection,
            hovered=proposal.hovered,
            overlapping=workspace.overlaps.find(proposal, everywhere=display.shows_volumes),
            move=proposal.move,
            in_motion=preview.seconds is not None,
            proposed=proposal.edit.put,
            overlays=(*workspace.overlays, *shown.overlays),
            marks=interaction.marks(view, NAME),
        )

    @property
    def _shows_motion(self) -> bool:
        return self.display.animate or self._interaction.tool.animates

    def _camera_moved(self) -> None:
        self._keeps_framed = False
        self.camera_moved.emit()
        self._viewport.refresh()

    def _target(self, pointer: Pointer) -> Floats:
        """Returns the camera's pivot: the object under the pointer, the grid there, or a point at the focus's depth."""
        if hit := self._workspace.surface(pointer):
            return hit.point
        ground = None if self.camera.orthographic else pointer.on_level(self._workspace.storeys.height)
        if ground is not None and norm(ground - pointer.view.eye) < 2 * self.camera.distance:
            return ground
        point = pointer.on_plane(self.camera.focus, pointer.view.forward)
        return self.camera.focus if point is None else point

    def _grid_focus(self, view: Projection) -> Floats:
        """Returns where the line of sight meets the grid, but never so far off that the grid fades under the eye."""
        if view.is_orthographic:
            return self.camera.focus
        rise = abs(view.eye[1] - self._workspace.storeys.height)
        ahead = min(rise / max(abs(view.forward[1]), 1e-6), max(2.5 * rise, 12))
        return view.eye + view.forward * (1 - UP) * ahead
