"""A run's speed and height against time, and all runs' times. Importing this loads pyqtgraph."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent
from PySide6.QtWidgets import QGraphicsItem, QToolTip

from leveleditor.editing.marks import BAD
from leveleditor.play.inputs import TICK
from leveleditor.play.runs.run import Run
from leveleditor.ui.review.entries import RunEntry
from leveleditor.ui.review.overlays import time_text
from leveleditor.ui.review.table import OUTCOME_COLORS
from leveleditor.ui.widgets import theme
from leveleditor.ui.widgets.handlers import safe_handlers

_SPEED_COLOR, _HEIGHT_COLOR = "#3d9bf5", "#a678f0"
_NOTE_COLOR = "#8b93a3"
# A time axis puts its ticks at one of these intervals.
_ROUND_SECONDS = (0.1, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200, 36000)
_NUMBER_AXIS_PIXELS, _CLOCK_AXIS_PIXELS = 38, 54


@safe_handlers
class _ClockAxis(pg.AxisItem):  # type: ignore[misc]
    """Shows minutes and seconds."""

    def tickSpacing(self, low: float, high: float, pixels: float) -> list[tuple[float, float]]:
        least = (high - low) / max(pixels, 1) * (55 if self.orientation == "bottom" else 24)
        return [(next((step for step in _ROUND_SECONDS if step >= least), _ROUND_SECONDS[-1]), 0)]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        return [time_text(round(max(value, 0) / TICK))[: None if spacing < 1 else -2] for value in values]


@safe_handlers
class _Chart(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    def __init__(self, name: str) -> None:
        super().__init__()
        self.plots: list[pg.PlotItem] = []
        self.ci.setContentsMargins(0, 4, 8, 0)
        self.ci.setSpacing(4)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAccessibleName(name)
        # A graphics view would keep drops from the panel.
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)

    def add_plot(self, **axes: pg.AxisItem) -> pg.PlotItem:
        plot = self.addPlot(row=len(self.plots), col=0, axisItems=axes, enableMenu=False)
        plot.hideButtons()
        plot.setMouseEnabled(False, False)
        plot.getAxis("left").setWidth(_CLOCK_AXIS_PIXELS if "left" in axes else _NUMBER_AXIS_PIXELS)
        for side in ("left", "bottom"):
            plot.getAxis(side).setStyle(tickLength=3, maxTickLevel=0, hideOverlappingLabels=False)
        self.plots.append(plot)
        return plot

    def repaint_theme(self) -> None:
        colors = theme.current()
        self.setBackground(colors.base)
        for axis in (plot.getAxis(side) for plot in self.plots for side in ("left", "bottom")):
            axis.setPen(colors.border)
            axis.setTextPen(colors.faint)

    def x_at(self, place: QPointF) -> float:
        return float(self.plots[0].getViewBox().mapSceneToView(self.mapToScene(place.toPoint())).x())


@safe_handlers
class MotionChart(_Chart):
    """Its cursor shows the timeline's time; pressing or dragging asks for another, and the wheel zooms."""

    seek_requested = Signal(float)

    def __init__(self) -> None:
        super().__init__("Speed and height against time")
        self.run: Run | None = None
        self.curves, self.cursors, self._titles = [], [], []
        for _ in range(2):
            plot = self.add_plot(bottom=_ClockAxis("bottom"))
            plot.setMouseEnabled(True, False)
            plot.disableAutoRange()
            curve = plot.plot()
            curve.setClipToView(True)
            curve.setDownsampling(auto=True, method="peak")
            # The cursor moves over it on every frame of a replay.
            curve.curve.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
            cursor, title = pg.InfiniteLine(), pg.TextItem(anchor=(0, 0.2))
            plot.addItem(cursor, ignoreBounds=True)
            title.setParentItem(plot.getViewBox())
            self.curves.append(curve)
            self.cursors.append(cursor)
            self._titles.append(title)
        speed, height = self.plots
        speed.hideAxis("bottom")
        height.setXLink(speed)
        self._events = pg.ScatterPlotItem(size=8, pen=None, symbol="t1")
        height.addItem(self._events, ignoreBounds=True)
        self.repaint_theme()

    def repaint_theme(self) -> None:
        super().repaint_theme()
        for curve, title, color, text in zip(
            self.curves, self._titles, (_SPEED_COLOR, _HEIGHT_COLOR), ("Speed, m/s", "Height, m"), strict=True
        ):
            curve.setPen(color)
            title.setText(text, color)
        for cursor in self.cursors:
            cursor.setPen(theme.current().text)

    def show_run(self, run: Run) -> None:
        if run is self.run:
            return
        self.run, seconds = run, run.trail.ticks * TICK
        speeds, heights = np.append(0.0, run.trail.speeds)[: len(seconds)], run.trail.feet[:, 1]
        for plot, curve, values in zip(self.plots, self.curves, (speeds, heights), strict=True):
            low, high = (math.floor(values.min() + 0.01), math.ceil(values.max() - 0.01)) if len(values) else (0, 1)
            high = max(high, low + 1)
            # The room above is for the title, and that below for deaths and notes.
            bottom = low - 0.2 * (high - low)
            plot.setLimits(xMin=0, xMax=max(run.seconds, 1), minXRange=1)
            plot.setRange(xRange=(0, max(run.seconds, 1)), yRange=(bottom, high + 0.55 * (high - low)), padding=0)
            plot.getAxis("left").setTicks([[(value, f"{value:g}") for value in (low, high)]])
            curve.setData(seconds, values)
        events = [(death.tick, BAD) for death in run.deaths] + [(note.tick, _NOTE_COLOR) for note in run.notes]
        self._events.setData(
            [{"pos": (tick * TICK, (bottom + low) / 2), "brush": QColor(color)} for tick, color in events]
        )

    def show_time(self, tick: float | None) -> None:
        for cursor in self.cursors:
            cursor.setVisible(tick is not None)
            cursor.setValue((tick or 0) * TICK)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.seek_requested.emit(round(self.x_at(event.position()) / TICK))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """The scene, which never saw the press, is not told."""


@safe_handlers
class TimesChart(_Chart):
    """Shows a bar for the route finder's time and one for each run, sorted by outcome and then by time."""

    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__("Each run's time")
        self.entries: list[RunEntry] = []
        self.route_seconds: float | None = None
        plot = self.add_plot(left=_ClockAxis("left"))
        plot.hideAxis("bottom")
        self.ci.setContentsMargins(0, 4, 8, 10)
        self.bars = pg.BarGraphItem(x=[], height=[], width=0.8)
        self.route_line, self.summary = pg.InfiniteLine(angle=0), pg.TextItem(anchor=(0, 0.1))
        plot.addItem(self.bars)
        plot.addItem(self.route_line, ignoreBounds=True)
        self.summary.setParentItem(plot.getViewBox())
        self.repaint_theme()

    def show_times(self, entries: Sequence[RunEntry], chosen: Sequence[RunEntry], route_seconds: float | None) -> None:
        """The route finder's bar is at 0, and the runs' follow from 1."""
        colors, order, bright = theme.current(), list(OUTCOME_COLORS), set(chosen or entries)
        self.entries = sorted(entries, key=lambda entry: (order.index(entry.outcome), entry.run.ticks))
        self.route_seconds = route_seconds
        heights = [route_seconds or 0, *(entry.run.seconds for entry in self.entries)]
        brushes = [
            QColor(("#ff" if each in bright else "#60") + OUTCOME_COLORS[each.outcome][1:]) for each in self.entries
        ]
        self.bars.setOpts(
            x=np.arange(len(heights)), height=heights, brushes=[QColor(colors.accent), *brushes], pen=pg.mkPen(None)
        )
        self.route_line.setVisible(route_seconds is not None)
        self.route_line.setValue(route_seconds or 0)
        self.route_line.setPen(colors.accent, style=Qt.PenStyle.DashLine)
        finished = [entry.run.ticks for entry in entries if entry.outcome == "Finished"]
        route = "no time" if route_seconds is None else time_text(round(route_seconds / TICK))
        median = f", median {time_text(float(np.median(finished)))}" if finished else ""
        self.summary.setHtml(
            f'<span style="color: {colors.accent}">■</span> <span style="color: {colors.text}">Route finder: {route}'
            f' &nbsp; <span style="color: {OUTCOME_COLORS["Finished"]}">■</span> '
            f"{len(finished)} of {len(entries)} finished{median}</span>"
        )
        self.plots[0].setRange(
            xRange=(-0.7, max(len(heights), 8) - 0.3), yRange=(0, 1.25 * max(*heights, 1)), padding=0
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if entry := self._entry_at(event.position()):
            self.picked.emit(entry)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """The scene, which never saw the press, is not told."""

    def viewportEvent(self, event: QEvent) -> Any:
        if event.type() != QEvent.Type.ToolTip or not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        if entry := self._entry_at(event.pos().toPointF()):
            text = f"{entry.name}\n{entry.outcome} at {time_text(entry.run.ticks)}"
            if self.route_seconds and entry.outcome == "Finished":
                text += f", {entry.run.seconds / self.route_seconds:.1f} times the route finder's time"
            QToolTip.showText(event.globalPos(), theme.plain_tip(text), self)
        else:
            QToolTip.hideText()
        return True

    def _entry_at(self, place: QPointF) -> RunEntry | None:
        row = round(self.x_at(place)) - 1
        return self.entries[row] if 0 <= row < len(self.entries) else None
