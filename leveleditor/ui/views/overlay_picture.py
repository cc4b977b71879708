"""Overlays as the plan shows them: a picture that is painted once, and only moved while the plan pans and zooms."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QImage, QPainter

from leveleditor.editing.marks import Dots, Fill, Lines, Mark, corners_of, part_of
from leveleditor.editing.overlays import Overlay
from leveleditor.geometry.arrays import Floats, ranges
from leveleditor.geometry.projection import Projection
from leveleditor.ui.views.plan_painter import paint_marks, qcolor

_OTHER_STOREYS_OPACITY = 0.22
# With more shapes than this, painting waits until the plan has come to rest.
_MAX_PAINTED_IN_MOTION = 1500
_REST_MILLISECONDS = 120
_MARGIN_PIXELS = 16
# Scanlines are filled in batches of this many, which bounds the memory.
_ROWS_AT_ONCE = 1_000_000


class OverlayPicture:
    def __init__(self, owner: QObject, repaint: Callable[[], None]) -> None:
        self._shown: object = None
        self._picture: tuple[Projection, QImage] | None = None
        self._wanted: object = None
        self._rest = QTimer(owner, singleShot=True, interval=_REST_MILLISECONDS)
        self._rest.timeout.connect(repaint)

    def paint(
        self, painter: QPainter, overlays: Sequence[Overlay], view: Projection, span: tuple[float, float]
    ) -> None:
        """What lies within the `span` of heights is painted in full, and the rest faintly."""
        marks = [mark for overlay in overlays for mark in overlay.marks if isinstance(mark, Lines | Fill | Dots)]
        if not marks:
            self._picture = self._shown = None
            return
        ratio = painter.device().devicePixelRatioF()
        if _place(view) != self._wanted and sum(len(corners_of(mark)) for mark in marks) > _MAX_PAINTED_IN_MOTION:
            self._rest.start()
        self._wanted, shown = _place(view), (tuple(overlays), span, ratio)
        if (
            self._picture is None
            or shown != self._shown
            or (_place(self._picture[0]) != self._wanted and not self._rest.isActive())
        ):
            self._shown, self._picture = shown, (view, _painted(marks, view, span, ratio))
        then, picture = self._picture
        corners = view.project(np.array([then.ray(0, 0).origin, then.ray(then.width, then.height).origin]))
        painter.drawImage(QRectF(QPointF(*corners[0].round(3)), QPointF(*corners[1].round(3))), picture)


def _place(view: Projection) -> object:
    return *view.eye, view.span, view.width, view.height


def _painted(marks: Sequence[Lines | Fill | Dots], view: Projection, span: tuple[float, float], ratio: float) -> QImage:
    picture = QImage(round(view.width * ratio), round(view.height * ratio), QImage.Format.Format_ARGB32_Premultiplied)
    picture.setDevicePixelRatio(ratio)
    picture.fill(Qt.GlobalColor.transparent)
    elsewhere: list[Mark] = []
    here: list[Mark] = []
    reach = (np.array([view.width, view.height]) / 2 + _MARGIN_PIXELS) * view.pixel_size(view.eye)
    for mark in marks:
        corners = corners_of(mark).transpose(1, 0, 2)
        low, high = np.minimum.reduce(list(corners)), np.maximum.reduce(list(corners))
        in_view = ((high[:, ::2] >= view.eye[::2] - reach) & (low[:, ::2] <= view.eye[::2] + reach)).all(axis=1)
        on_storey = (high[:, 1] >= span[0]) & (low[:, 1] < span[1])
        for found, chosen in ((elsewhere, in_view & ~on_storey), (here, in_view & on_storey)):
            found += [part_of(mark, chosen)] if chosen.any() else []
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for opacity, some in ((_OTHER_STOREYS_OPACITY, elsewhere), (1.0, here)):
            painter.setOpacity(opacity)
            for part in some:
                if isinstance(part, Fill):
                    painter.drawImage(0, 0, _filled(part, view, ratio))
                else:
                    paint_marks(painter, [_trimmed(part, view) if isinstance(part, Lines) else part], view)
    return picture


def _trimmed(lines: Lines, view: Projection) -> Lines:
    """Clips lines to the view. Close up, a long dashed line would make Qt work out millions of dashes."""
    reach = max(view.width, view.height) * float(view.pixel_size(view.eye))
    start, step = lines.segments[:, 0], lines.segments[:, 1] - lines.segments[:, 0]
    squared = np.maximum((step[:, ::2] ** 2).sum(axis=1), 1e-18)
    nearest = ((view.eye - start)[:, ::2] * step[:, ::2]).sum(axis=1) / squared
    shares = np.clip(nearest[:, None] + np.outer(reach / np.sqrt(squared), [-1, 1]), 0, 1)
    return replace(lines, segments=start[:, None] + shares[..., None] * step[:, None])


def _filled(fill: Fill, view: Projection, ratio: float) -> QImage:
    """Fills scanlines in numpy, which is far faster than asking Qt for each triangle, and leaves no seams."""
    width, height = round(view.width * ratio), round(view.height * ratio)
    covered = _coverage(view.project(fill.triangles) * ratio, width, height) > 0
    pixels = covered * np.uint32(qcolor(fill.color).rgba())
    image = QImage(pixels.tobytes(), width, height, QImage.Format.Format_ARGB32).copy()
    image.setDevicePixelRatio(ratio)
    return image


def _coverage(triangles: Floats, width: int, height: int) -> Floats:
    """Counts how many of the (n, 3, 2) triangles cover the middle of each pixel."""
    starts, ends = triangles.reshape(-1, 2), np.roll(triangles, -1, axis=1).reshape(-1, 2)
    (ax, ay), (bx, by) = (triangles[:, 1] - triangles[:, 0]).T, (triangles[:, 2] - triangles[:, 0]).T
    # Going right, an edge either enters its triangle or leaves it.
    enters = np.repeat(np.sign(ay * bx - ax * by), 3) * np.sign(ends[:, 1] - starts[:, 1])
    first, last = (np.clip(np.ceil(each[:, 1] - 0.5), 0, height).astype(np.int64) for each in (starts, ends))
    crossing = np.flatnonzero(first != last)
    top, counts = np.minimum(first, last), np.abs(last - first)
    steps = np.zeros(height * (width + 1))
    for edges in np.array_split(crossing, int(counts.sum()) // _ROWS_AT_ONCE + 1):
        rows, edge = ranges(top[edges], counts[edges]), np.repeat(edges, counts[edges])
        (x0, y0), (x1, y1) = starts[edge].T, ends[edge].T
        columns = np.ceil((x0 + (rows + 0.5 - y0) * (x1 - x0) / (y1 - y0)).round(6) - 0.5)
        steps += np.bincount(rows * (width + 1) + np.clip(columns, 0, width).astype(np.int64), enters[edge], len(steps))
    return steps.reshape(height, width + 1).cumsum(axis=1)[:, :width]
