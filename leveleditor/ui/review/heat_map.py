"""The heat map over the plan, and its legend. Importing this loads pyqtgraph."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from leveleditor.editing.marks import metres
from leveleditor.model.words import counted
from leveleditor.play.runs.dwell import Heat
from leveleditor.ui.views.plan import Plan
from leveleditor.ui.widgets.handlers import safe_handlers

# Walking through a square takes about this many seconds, and standing in one a thousand times as many,
# so the scale is logarithmic from here.
_MIN_SECONDS = 0.1
# This is out of 255.
_OPACITY = 225
_MARKED_SECONDS = {0.1: "0.1 s", 1: "1 s", 10: "10 s", 60: "1 min", 600: "10 min", 3600: "1 h", 36000: "10 h"}
# This is in pixels.
_PADDING = 7


class HeatMap:
    def __init__(self, plan: Plan) -> None:
        self.heat: Heat | None = None
        self._plan, self._colors = plan, pg.colormap.get("plasma")
        self._table = np.column_stack([self._colors.getLookupTable(nPts=256, alpha=False), np.full(256, _OPACITY)])
        self._table[0] = 0
        self._image = pg.ImageItem()
        self.legend = _Legend(plan.viewport(), self._colors)

    def show(self, heat: Heat | None, runs: int) -> None:
        self.heat = heat
        self._plan.set_underlay(self._image if heat else None)
        if heat is None:
            self.legend.show_scale("No time was spent on this storey" if runs else "No runs are loaded", None)
            return
        most = max(float(heat.seconds.max()), 10 * _MIN_SECONDS)
        shares = np.log(np.maximum(heat.seconds / _MIN_SECONDS, 1)) / math.log(most / _MIN_SECONDS)
        rows = ((1 + 254 * shares) * (heat.seconds > 0)).astype(np.uint8)
        self._image.setImage(self._table.astype(np.uint8)[rows], autoLevels=False)
        self._image.setRect(QRectF(*heat.corner, *(count * heat.side for count in heat.seconds.shape)))
        self.legend.show_scale(f"Time per {metres(heat.side)} square · {counted(runs, 'run')}", most)

    def hide(self) -> None:
        self.heat = None
        self._plan.set_underlay(None)
        self.legend.hide()


@safe_handlers
class _Legend(QWidget):
    def __init__(self, parent: QWidget, colors: pg.ColorMap) -> None:
        super().__init__(parent)
        self.title = ""
        self.most: float | None = None
        self._colors = colors
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        parent.installEventFilter(self)

    def show_scale(self, title: str, most: float | None) -> None:
        self.title, self.most = title, most
        line = self.fontMetrics().height()
        width = max(self.fontMetrics().horizontalAdvance(title), 170 if most else 0)
        self.resize(width + 2 * _PADDING, 2 * line + 18 if most else line + 8)
        self._keep_in_corner()
        self.show()
        self.update()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._keep_in_corner()
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics = self.fontMetrics()
        bar = QRectF(_PADDING, metrics.height() + 6, self.width() - 2 * _PADDING, 7)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor("#e014161a"))
            painter.drawRoundedRect(self.rect(), 4, 4)
            painter.setPen(QColor("white"))
            painter.drawText(_PADDING, 4 + metrics.ascent(), self.title)
            if self.most is None:
                return
            painter.fillRect(bar, self._colors.getGradient(bar.topLeft(), bar.topRight()))
            free = 0.0
            for seconds, text in _MARKED_SECONDS.items():
                share, width = (
                    math.log(seconds / _MIN_SECONDS, self.most / _MIN_SECONDS),
                    metrics.horizontalAdvance(text),
                )
                x = bar.left() + share * bar.width()
                left = min(max(x - width / 2, bar.left()), bar.right() - width)
                if share <= 1 and left >= free:
                    painter.drawLine(QPointF(x, bar.bottom() - 2), QPointF(x, bar.bottom() + 2))
                    painter.drawText(QPointF(left, bar.bottom() + 2 + metrics.ascent()), text)
                    free = left + width + 5

    def _keep_in_corner(self) -> None:
        if parent := self.parentWidget():
            self.move(max(parent.width() - self.width() - 6, 0), 6)
