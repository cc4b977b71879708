"""The import dialog's picture: the level from above, and for a script, from the front too."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen, QPolygonF

from leveleditor.editing.document import Document
from leveleditor.geometry.arrays import Bounds, vector
from leveleditor.geometry.projection import Projection
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.presets import ROLE_COLORS
from leveleditor.model.shapes import Marker
from leveleditor.ui.views.plan_painter import qcolor
from leveleditor.ui.views.preview import CAPTION_COLOR, Preview, view_of_all
from leveleditor.ui.views.storey_picture import MOST_IN_DETAIL, paint_storey, slots_in_view
from leveleditor.ui.widgets.handlers import safe_handlers

_FRONT_HEIGHT = 96
# The corners of a volume that go round its XY face.
_FACE = [0, 2, 6, 4]
_RING_RADIUS = 7


@safe_handlers
class ImportPreview(Preview):
    # A place on the ground, as x and z.
    clicked = Signal(float, float)

    def __init__(self, shows_front: bool) -> None:
        super().__init__()
        self._front_height = _FRONT_HEIGHT * shows_front
        self.setMinimumSize(320, 300)

    def sizeHint(self) -> QSize:
        return QSize(520, 460)

    @property
    def view(self) -> Projection | None:
        if self.document is None or (extent := self.document.index.extent()) is None:
            return None
        return view_of_all(extent, self.width(), self.height() - self._front_height)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (view := self.view) and event.button() == Qt.MouseButton.LeftButton:
            scale, offset = view.pixel_size(view.eye), event.position() - QPointF(view.width, view.height) / 2
            self.clicked.emit(view.eye[0] + offset.x() * scale, view.eye[2] + offset.y() * scale)

    def paint_level(self, painter: QPainter, document: Document, extent: Bounds) -> None:
        if view := self.view:
            self._paint_plan(painter, document, view, extent)
        if self._front_height:
            self._paint_front(painter, document, extent)

    def _paint_plan(self, painter: QPainter, document: Document, view: Projection, extent: Bounds) -> None:
        low, high = extent[0][1], extent[1][1]
        floor = next((item.position[1] for item in document.markers), low)
        paint_storey(painter, document, slots_in_view(document, view, (low - 1, high + 1), ()), view, floor)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for item in document.with_role("start", "finish")[:MOST_IN_DETAIL]:  # in a large maze they are specks
            painter.setPen(QPen(QColor(ROLE_COLORS[item.role]), 2))
            painter.drawEllipse(QPointF(*view.project(vector(item.position))), _RING_RADIUS, _RING_RADIUS)

    def _paint_front(self, painter: QPainter, document: Document, extent: Bounds) -> None:
        area = QRectF(0, self.height() - self._front_height, self.width(), self._front_height)
        painter.setPen(QColor(CAPTION_COLOR))
        painter.drawLine(area.topLeft(), area.topRight())
        painter.drawText(QPointF(6, 14), "From above")
        painter.drawText(area.topLeft() + QPointF(6, 14), "From the front")
        area.adjust(8, 20, -8, -8)
        middle, size = (extent[0] + extent[1]) / 2, extent[1] - extent[0]
        scale = 1 / max(size[0] / area.width(), size[1] / area.height(), 1e-3)
        objects = list(document.objects.values())
        objects = [item for item in objects[:: len(objects) // MOST_IN_DETAIL + 1] if not isinstance(item, Marker)]
        corners = (volumes_of(objects, document.pawn).corners()[:, _FACE] - middle)[..., :2] * [scale, -scale]
        for item, outline in zip(objects, corners.tolist(), strict=True):
            is_floor = abs(item.rotation[0]) == 90
            painter.setPen(QPen(qcolor(ROLE_COLORS[item.role] + ("ff" if is_floor else "90")), 1 + 2 * is_floor))
            painter.drawPolygon(QPolygonF([area.center() + QPointF(x, y) for x, y in outline]))
