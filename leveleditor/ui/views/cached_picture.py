"""A picture from above, kept between paints. When the view pans, it slides, and only its new edges are painted."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap

from leveleditor.geometry.arrays import vector
from leveleditor.geometry.projection import Projection
from leveleditor.ui.views.plan_painter import view_from_above

# An icon or a wide line shows this many pixels from where its object is.
_MARGIN = 20
# The picture slides only if the pan is within this of a whole number of pixels.
_WHOLE_PIXEL = 0.01


class CachedPicture:
    def __init__(self, paint: Callable[[QPainter, Projection], None], background: QColor | Qt.GlobalColor) -> None:
        self._paint, self._background = paint, background
        self._kept: tuple[object, Projection, QPixmap] | None = None

    def forget(self) -> None:
        self._kept = None

    def of(self, view: Projection, ratio: float, contents: object) -> QPixmap:
        """`contents` is whatever else the picture depends on."""
        scale = float(view.pixel_size(view.eye))
        key = f"{scale:.9g}", view.width, view.height, ratio, contents
        if self._kept is not None and self._kept[0] == key:
            _, before, picture = self._kept
            shift = (before.eye - view.eye)[::2] / scale * ratio
            if np.abs(shift - shift.round()).max() < _WHOLE_PIXEL and (np.abs(shift) < picture.size().toTuple()).all():
                right, down = map(int, shift.round())
                picture.scroll(right, down, picture.rect())
                whole = picture.rect()
                beside = whole.translated(right + (-1 if right > 0 else 1) * whole.width(), 0)
                beyond = whole.translated(0, down + (-1 if down > 0 else 1) * whole.height())
                for part in (whole & beside, whole & beyond):
                    if not part.isEmpty():
                        self._paint_part(picture, part, view)
                self._kept = key, view, picture
                return picture
        picture = QPixmap(round(view.width * ratio), round(view.height * ratio))
        picture.setDevicePixelRatio(ratio)
        picture.fill(self._background)
        self._paint_part(picture, picture.rect(), view)
        self._kept = key, view, picture
        return picture

    def _paint_part(self, picture: QPixmap, part: QRect, view: Projection) -> None:
        """`part` is in the picture's own pixels."""
        ratio, scale = picture.devicePixelRatio(), float(view.pixel_size(view.eye))
        shown = QRectF(*(each / ratio for each in (part.x(), part.y(), part.width(), part.height())))
        area = shown.toAlignedRect().adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN).toRectF()
        offset = vector([area.center().x() - view.width / 2, 0, area.center().y() - view.height / 2])
        x, _, z = view.eye + offset * scale
        with QPainter(picture) as painter:
            painter.setClipRect(shown)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
            painter.fillRect(shown, self._background)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(area.topLeft())
            self._paint(painter, view_from_above(x, z, area.width(), area.height(), scale))
