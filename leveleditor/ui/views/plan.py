"""The plan: one storey from above, with the 3D view's selection and tools. Importing this loads pyqtgraph."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QPainter, QResizeEvent

from leveleditor.editing import marks
from leveleditor.editing.edit import Change
from leveleditor.editing.interaction import Interaction
from leveleditor.editing.marks import Fill, Lines, Mark
from leveleditor.editing.operations.transform import shifted
from leveleditor.editing.picking import Pointer
from leveleditor.geometry.arrays import AXES, Bounds, Floats, Ints, vector
from leveleditor.geometry.floors import SLACK, floor_top
from leveleditor.geometry.index import shows_between
from leveleditor.geometry.projection import Projection
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.shapes import LevelObject
from leveleditor.model.wiring import is_present
from leveleditor.render.frame import Display
from leveleditor.render.grid import MAJOR_EVERY, shown_step
from leveleditor.ui.views.labels import Labels
from leveleditor.ui.views.mouse_input import CameraDrag, MouseInput
from leveleditor.ui.views.overlay_picture import OverlayPicture
from leveleditor.ui.views.plan_painter import paint_marks, paint_objects, view_from_above
from leveleditor.ui.views.plan_symbols import DARK, LIGHT
from leveleditor.ui.views.storey_picture import (
    MAX_IN_DETAIL,
    CachedPicture,
    is_crowded,
    paint_storey,
    slots_among,
    slots_in_view,
    walls_and_pieces,
)
from leveleditor.ui.widgets import theme
from leveleditor.ui.widgets.handlers import safe_handlers

NAME = "plan"
# Zooming stays within this range.
_METRES_PER_PIXEL = (1e-4, 1e4)
_BELOW_OPACITY = 0.3
# The numbers on the rulers are at least this far apart.
_PIXELS_PER_NUMBER = 44
# In a replay, any further movers are shown at rest.
_MAX_MOVERS = 200


@safe_handlers
class _Canvas(pg.GraphicsObject):  # type: ignore[misc]
    """Covers the view box, and has the plan paint on it in pixels."""

    def __init__(self, paint: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._paint = paint

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewRangeChanged(self, *_: Any) -> None:
        self.prepareGeometryChange()

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.resetTransform()
        painter.translate(self.getViewBox().scenePos())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        try:
            self._paint(painter)
        except Exception as error:
            # Qt does not survive an exception here, nor a painter that outlives the call in a traceback.
            QTimer.singleShot(0, partial(sys.excepthook, type(error), error.with_traceback(None), None))


@safe_handlers
class Plan(pg.PlotWidget):  # type: ignore[misc]
    def __init__(self, interaction: Interaction, display: Callable[[], Display], eye: Callable[[], Projection]) -> None:
        super().__init__(enableMenu=False)
        self._interaction, self._workspace, self._display, self._eye = interaction, interaction.workspace, display, eye
        self._box, self._ruler_step = self.getPlotItem().getViewBox(), 0.0
        self._box.setAspectLocked(True)
        self._box.invertY(True)
        self._box.disableAutoRange()
        # Left until the paint, this would move the axes and ask for a second paint.
        self._box.sigRangeChanged.connect(lambda *_: self._box.updateMatrix())
        self._box.sigRangeChanged.connect(lambda *_: self._space_rulers())
        self.getPlotItem().hideButtons()
        # pyqtgraph leaves out a number that does not fit.
        self.getPlotItem().getAxis("left").setWidth(self.fontMetrics().horizontalAdvance("-100.5") + 6)
        # The underlay lies between the two.
        ground, self._canvas = _Canvas(lambda painter: self._paint_still(painter, self._ground)), _Canvas(self._paint)
        for canvas, depth in ((ground, -1), (self._canvas, 1)):
            canvas.setZValue(depth)
            self.addItem(canvas, ignoreBounds=True)
        self._overlays = OverlayPicture(self, self.refresh)
        self._underlay: pg.GraphicsObject | None = None
        self._ground = CachedPicture(self._paint_storey, Qt.GlobalColor.transparent)
        self._thin_things = CachedPicture(self._paint_thin_things, Qt.GlobalColor.transparent)
        self._is_sketched = self._shows_preview = False
        # During a replay, these are the objects that have moved or vanished, and the movers as they are now.
        self._changed_in_replay, self._movers = frozenset[str](), list[LevelObject]()
        self._keeps_framed = True
        self.labels = Labels(self.viewport())
        self.mouse_input = MouseInput(self.viewport(), self, interaction)
        self.setMinimumWidth(140)
        self.setAccessibleName("Plan")
        # A graphics view would keep drops from the window.
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        workspace = self._workspace
        interaction.changed.connect(self.refresh)
        workspace.document.changed.connect(self._follow)
        for signal in (workspace.visibility.changed, workspace.storeys.changed, workspace.options_changed):
            signal.connect(self._redraw)
        workspace.preview.changed.connect(self._show_preview)
        workspace.document.changed.connect(lambda _: self._show_preview())
        self.restyle()

    def _follow(self, change: Change) -> None:
        if change.reset:
            self.frame_ids(None)
        else:
            # Once the designer has worked in this framing, a resize must not choose another.
            self._keeps_framed &= not self.isVisible()
            self._redraw()
            extent = self._workspace.document.index.extent(change.added) if change.added and self.hasFocus() else None
            if extent and extent[0][1] > self._workspace.storeys.band[1]:
                self._workspace.said.emit("That stands above this storey, so the plan does not show it.")

    def _show_preview(self) -> None:
        preview, document = self._workspace.preview, self._workspace.document
        is_previewed = preview.seconds is not None or preview.signals is not None
        if (is_previewed and self.isVisible()) or self._shows_preview:
            self._shows_preview = is_previewed
            objects = [] if preview.signals is None else document.get(document.dynamic)
            self.show_moment(
                preview.seconds, frozenset(item.id for item in objects if not is_present(item, preview.signals or ()))
            )

    def restyle(self) -> None:
        self._sheet = LIGHT if theme.is_light() else DARK
        self._ground.background = QColor(self._sheet.paper)
        self.setBackground(self._sheet.paper)
        for side in ("left", "bottom"):
            self.getPlotItem().getAxis(side).setPen(theme.current().border)
            self.getPlotItem().getAxis(side).setTextPen(theme.current().faint)
        self._redraw()

    @property
    def projection(self) -> Projection:
        shown = self._box.viewRect()
        scale = shown.height() / max(self._box.height(), 1)
        return view_from_above(shown.center().x(), shown.center().y(), self._box.width(), self._box.height(), scale)

    @property
    def corner(self) -> QPointF:
        """Returns where the drawing begins, beside the axes."""
        return self._box.scenePos()

    def pointer_at(self, position: QPointF) -> Pointer:
        place = position - self.corner
        return Pointer(self.projection, place.x(), place.y(), band=self._workspace.storeys.band, view_name=NAME)

    def frame_ids(self, ids: frozenset[str] | None) -> None:
        self.frame_box(self._workspace.document.index.extent(ids) or (vector([-10, 0, -10]), vector([10, 0, 10])))
        self._keeps_framed = ids is None

    def frame_box(self, bounds: Bounds) -> None:
        low, high = bounds
        self._box.setRange(xRange=(low[0] - 1, high[0] + 1), yRange=(low[2] - 1, high[2] + 1), padding=0.04)
        self._keeps_framed = False
        self._redraw()

    def keep_in_view(self, point: Floats) -> None:
        if not self._box.viewRect().contains(point[0], point[2]) and not self._keeps_framed:
            self._box.translateBy(QPointF(point[0], point[2]) - self._box.viewRect().center())

    def show_moment(self, seconds: float | None, gone: frozenset[str] = frozenset()) -> None:
        """Shows the level as it is so far into a run; with None, as it is edited."""
        document = self._workspace.document
        ids, offsets = ([], np.zeros((0, 3))) if seconds is None else document.offsets_at(seconds)
        moving = [(key, offset) for key, offset in zip(ids[:_MAX_MOVERS], offsets, strict=False) if key not in gone]
        self._changed_in_replay = gone.union(key for key, _ in moving)
        self._movers = [each for key, offset in moving for each in shifted([document.objects[key]], offset)]
        self.refresh()

    def set_underlay(self, item: pg.GraphicsObject | None) -> None:
        """Sets an item, measured in X and Z, that lies over the floors and under the walls."""
        if item is not self._underlay:
            if self._underlay is not None:
                self.removeItem(self._underlay)
            if item is not None:
                self.addItem(item, ignoreBounds=True)
            self._underlay = item

    def begin_camera_drag(self, move: str, pointer: Pointer) -> CameraDrag:
        self._keeps_framed = False
        scale = float(pointer.view.pixel_size(pointer.view.eye))
        return lambda step: self._box.translateBy(x=-step.x() * scale, y=-step.y() * scale)

    def end_camera_drag(self) -> None:
        """Panning leaves nothing to clear up."""

    def zoom(self, factor: float, pointer: Pointer) -> None:
        self._keeps_framed = False
        if _METRES_PER_PIXEL[0] < factor * pointer.view.pixel_size(pointer.view.eye) < _METRES_PER_PIXEL[1]:
            self._box.scaleBy((factor, factor), center=QPointF(*pointer.ray.origin[::2]))

    def refresh(self) -> None:
        if self.isVisible():
            self._canvas.update()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self.__dict__.get("_keeps_framed"):  # pyqtgraph resizes during its own __init__.
            self.frame_ids(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.mouse_input.modifier_changed(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        self.mouse_input.modifier_changed(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.mouse_input.stop_camera()
        self._interaction.lose_button()

    def _space_rulers(self) -> None:
        """Gives both rulers the same spacing. pyqtgraph would crowd the shorter one."""
        least = _PIXELS_PER_NUMBER * self._box.viewRect().height() / max(self._box.height(), 1)
        power = 10.0 ** np.floor(np.log10(max(least, 1e-9)))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
        if step != self._ruler_step:
            self._ruler_step = step
            for side in ("left", "bottom"):
                self.getPlotItem().getAxis(side).setTickSpacing(levels=[(step, 0)])

    def _redraw(self) -> None:
        self._ground.forget()
        self._thin_things.forget()
        self.refresh()

    @property
    def _drawn_elsewhere(self) -> frozenset[str]:
        """Returns the objects that a tool's proposal or a replay draws. The cached picture leaves them out."""
        proposal = self._interaction.proposal
        return self._changed_in_replay or (
            self._workspace.document.selection if proposal.move else proposal.edit.displaced
        )

    def _paint(self, painter: QPainter) -> None:
        workspace, proposal, view = self._workspace, self._interaction.proposal, self.projection
        document, storeys = workspace.document, workspace.storeys
        proposed = self._interaction.previewed_selection(MAX_IN_DETAIL) if proposal.move else proposal.edit.put
        proposed = [*proposed, *(item for item in self._movers if item.id not in proposal.edit.displaced)]
        overlapping = workspace.overlaps.find(proposal, everywhere=self._display().shows_volumes)
        low, high = volumes_of(proposed, document.pawn).owner_bounds()
        shown = [(n, proposed[n]) for n in np.flatnonzero(shows_between(low, high, *storeys.band)).tolist()]
        if self._underlay is not None:
            self._paint_still(painter, self._thin_things)
        overlays = [*overlapping.regions, *(each for each in workspace.overlays if each.in_plan)]
        # A proposed floor must not hide what stands on it, which is painted already.
        modes = QPainter.CompositionMode
        painter.setCompositionMode(
            modes.CompositionMode_Darken if self._sheet is LIGHT else modes.CompositionMode_Lighten
        )
        if floors := [item for _, item in shown if floor_top(item)]:
            paint_objects(painter, floors, view, storeys.height, document.pawn, document.folder, sheet=self._sheet)
        painter.setCompositionMode(modes.CompositionMode_SourceOver)
        self._overlays.paint(painter, overlays, view, storeys.span)
        for tint, ids, objects in (
            (None, frozenset[str](), [item for _, item in shown if not floor_top(item)]),
            (self._sheet.ink, proposal.hovered, []),
            (marks.SELECTION, document.selection, [item for _, item in shown if item.id in document.selection]),
            (
                marks.OVERLAP,
                overlapping.ids,
                [item for n, item in shown if item.id in overlapping.ids or n in overlapping.proposed],
            ),
        ):
            if ids and (still := ids - self._drawn_elsewhere if self._drawn_elsewhere else ids):
                paint_storey(
                    painter,
                    document,
                    slots_among(document, still, view, storeys.band),
                    view,
                    storeys.height,
                    tint,
                    sheet=self._sheet,
                )
            if objects:
                paint_objects(painter, objects, view, storeys.height, document.pawn, document.folder, tint, self._sheet)
        drawn = self._interaction.marks(view, NAME)
        paint_marks(painter, [*self._camera_marks(view), *map(self._in_ink, drawn)], view)
        self.labels.show(drawn, view, self.corner.toPoint())

    def _in_ink(self, mark: Mark) -> Mark:
        """The tools' white guides would not show on white paper."""
        if isinstance(mark, Lines | Fill) and mark.color.startswith(marks.GUIDE):
            return replace(mark, color=self._sheet.ink + mark.color[7:])
        return mark

    def _paint_still(self, painter: QPainter, picture: CachedPicture) -> None:
        """Paints what changes far less often than the things that are drawn over it."""
        view, document, storeys = self.projection, self._workspace.document, self._workspace.storeys
        self._is_sketched = is_crowded(document, view, storeys.band)
        contents = self._drawn_elsewhere, self._display().grid, self._is_sketched
        painter.drawPixmap(0, 0, picture.of(view, self.devicePixelRatioF(), contents))

    def _shown_in(self, view: Projection, band: tuple[float, float]) -> Ints:
        return slots_in_view(
            self._workspace.document, view, band, self._drawn_elsewhere | self._workspace.visibility.hidden
        )

    def _paint_storey(self, painter: QPainter, view: Projection) -> None:
        storeys = self._workspace.storeys
        paint = partial(paint_storey, painter, self._workspace.document, sketched=self._is_sketched, sheet=self._sheet)
        if storeys.below is not None:
            painter.setOpacity(_BELOW_OPACITY)
            paint(self._shown_in(view, (storeys.below + 2 * SLACK, storeys.height - 2 * SLACK)), view, storeys.below)
            painter.setOpacity(1)
        paint(self._shown_in(view, storeys.band), view, storeys.height)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        paint_marks(painter, self._grid_marks(view) if self._display().grid else [], view)

    def _paint_thin_things(self, painter: QPainter, view: Projection) -> None:
        document, storeys = self._workspace.document, self._workspace.storeys
        walls, pieces = walls_and_pieces(document, self._shown_in(view, storeys.band))
        paint_storey(painter, document, walls, view, storeys.height, self._sheet.ink, self._is_sketched)
        paint_storey(painter, document, pieces, view, storeys.height, sketched=self._is_sketched)

    def _grid_marks(self, view: Projection) -> list[Mark]:
        scale = float(view.pixel_size(view.eye))
        step, reach = shown_step(self._workspace.options.snap.grid, scale), scale * max(view.width, view.height) / 2
        found: list[Mark] = []
        for across, along in ((0, 2), (2, 0)):
            numbers = np.arange((view.eye[across] - reach) // step, (view.eye[across] + reach) // step + 1)
            ends = np.outer(view.eye[along] + np.array([-reach, reach]), AXES[along])
            lines = np.outer(numbers * step, AXES[across])[:, None] + ends
            major = numbers % MAJOR_EVERY == 0
            found += [Lines(lines[~major], self._sheet.ink + "10", 1), Lines(lines[major], self._sheet.ink + "22", 1)]
            found.append(Lines(lines[numbers == 0], marks.AXIS_COLORS[along] + "60", 1))
        return found

    def _camera_marks(self, view: Projection) -> list[Mark]:
        """Returns a wedge that shows where the 3D view looks from."""
        eye = self._eye()
        ahead = np.cross(AXES[1], eye.axes[:, 0]) * 22 * view.pixel_size(view.eye)
        side = np.cross(AXES[1], ahead) / 2
        wedge = np.array([[eye.eye, eye.eye + ahead + side, eye.eye + ahead - side]])
        return [] if eye.is_orthographic else [Fill(wedge, self._sheet.ink + "50")]
