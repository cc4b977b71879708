"""The minimap: the storey round the player, turned so that ahead is up."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen, QPixmap, QPolygonF
from PySide6.QtWidgets import QWidget

from leveleditor.editing.document import Document
from leveleditor.editing.operations.transform import positions_of
from leveleditor.geometry.arrays import Floats, norm, vector
from leveleditor.geometry.pieces import half_size, to_world
from leveleditor.geometry.projection import Projection
from leveleditor.model.presets import paint_of
from leveleditor.model.shapes import Box, LevelObject
from leveleditor.ui.views.plan_painter import view_from_above
from leveleditor.ui.views.plan_symbols import DARK
from leveleditor.ui.views.storey_picture import paint_storey, slots_in_view
from leveleditor.ui.widgets.handlers import safe_handlers

# This is the map's diameter in pixels.
_SIZE = 150
# The map spans this many pawn heights, so that it suits a level of any scale.
_PAWNS_ACROSS = 12
# In pawn heights. A pit is left blank, but a hazard in it is drawn down to this depth.
_HAZARD_DEPTH = 2
_FOOTPRINT = np.array([(-1, 0, -1), (1, 0, -1), (1, 0, 1), (-1, 0, 1)])
_ARROW = QPolygonF([QPointF(0, -7), QPointF(5, 6), QPointF(0, 3), QPointF(-5, 6)])


@safe_handlers
class Minimap(QWidget):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent)
        self.setFixedSize(_SIZE, _SIZE)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._document = document
        self._feet, self._yaw, self._floor = vector([0, 0, 0]), 0.0, 0.0
        self._dots: list[tuple[Floats, LevelObject]] = []
        self._drawn: tuple[Projection, float, frozenset[str], QPixmap] | None = None

    def forget(self) -> None:
        self._drawn = None

    def follow(self, feet: Floats, yaw: float, on_ground: bool, unseen: frozenset[str], seconds: float) -> None:
        """A picture twice as wide as the map is drawn now and then, and only slid and turned in between."""
        pawn = self._document.pawn
        scale = pawn.height * _PAWNS_ACROSS / _SIZE
        self._floor = float(feet[1]) if on_ground or self._drawn is None else self._floor
        if self._drawn is not None:
            view, floor, was_unseen, _ = self._drawn
            strayed = norm((feet - view.eye)[::2]) > scale * _SIZE / 2
            if strayed or abs(floor - self._floor) > pawn.step_height or unseen is not was_unseen:
                self._drawn = None
        dots = self._movers_near(feet, scale * _SIZE / 2, unseen, seconds)
        if self._drawn is None:
            view = view_from_above(feet[0], feet[2], 2 * _SIZE, 2 * _SIZE, scale)
            self._drawn = view, self._floor, unseen, self._picture(view, unseen)
        elif yaw == self._yaw and (feet == self._feet).all() and not dots and not self._dots:
            return
        self._feet, self._yaw, self._dots = feet, yaw, dots
        self.update()

    def _movers_near(
        self, feet: Floats, reach: float, unseen: frozenset[str], seconds: float
    ) -> list[tuple[Floats, LevelObject]]:
        document = self._document
        ids, offsets = document.offsets_at(seconds)
        places = positions_of(document.get(ids)) + offsets
        near = (norm(places - feet) < reach) & (np.abs(places[:, 1] - feet[1]) < 2 * document.pawn.height)
        return [(places[row], document.objects[ids[row]]) for row in np.flatnonzero(near) if ids[row] not in unseen]

    def _picture(self, view: Projection, unseen: frozenset[str]) -> QPixmap:
        document, ratio = self._document, self.devicePixelRatioF()
        picture = QPixmap(round(view.width * ratio), round(view.height * ratio))
        picture.setDevicePixelRatio(ratio)
        picture.fill(DARK.paper)
        unseen = unseen.union(document.offsets_at(0)[0])  # Movers are drawn over it, where they are now.
        band = self._floor - 1.5 * document.pawn.step_height - 0.1, self._floor + 0.95 * document.pawn.height
        sunken = slots_in_view(document, view, (self._floor - _HAZARD_DEPTH * document.pawn.height, band[0]), unseen)
        hazards = sunken[[item.role == "hazard" for item in document.in_slots(sunken)]]
        slots = np.union1d(hazards, slots_in_view(document, view, band, unseen))
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_storey(painter, document, slots, view, self._floor)
        return picture

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._drawn is None:
            return
        view, _, _, picture = self._drawn
        rim, disc = QRectF(1 - _SIZE / 2, 1 - _SIZE / 2, _SIZE - 2, _SIZE - 2), QPainterPath()
        disc.addEllipse(rim)
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.translate(_SIZE / 2, _SIZE / 2)
            painter.save()
            painter.setClipPath(disc)
            painter.rotate(self._yaw)
            painter.drawPixmap(-QPointF(*view.project(self._feet)), picture)
            painter.setPen(Qt.PenStyle.NoPen)
            for place, item in self._dots:
                painter.setBrush(QColor(paint_of(item)))
                painter.drawEllipse(QPointF(*view.project(place) - view.project(self._feet)), 3, 3)
                if isinstance(item, Box):
                    corners = to_world(item, _FOOTPRINT * half_size(item)) - item.position + place
                    painter.drawPolygon([QPointF(*each) for each in view.project(corners) - view.project(self._feet)])
            painter.restore()
            painter.setPen(QPen(QColor("#8b93a3"), 2))
            painter.drawEllipse(rim)
            painter.setPen(QPen(QColor(DARK.paper), 1))
            painter.setBrush(QColor("white"))
            painter.drawPolygon(_ARROW)
