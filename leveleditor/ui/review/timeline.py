"""The bar under the views while a run is watched, and the captions over the 3D view."""

from bisect import bisect_right
from operator import attrgetter

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QComboBox, QFrame, QSizePolicy, QToolButton, QToolTip, QWidget

from leveleditor.editing.marks import BAD
from leveleditor.model.words import counted
from leveleditor.ui.review.overlays import DIVERGED_COLOR, NOTE_COLOR, death_text, short_text, time_text
from leveleditor.ui.review.replayer import CAMERAS, SPEEDS, Replayer
from leveleditor.ui.views.labels import fit_overlay, overlay_label, set_overlay_text
from leveleditor.ui.views.plan_painter import paint_dot
from leveleditor.ui.views.viewport import Viewport
from leveleditor.ui.widgets import theme
from leveleditor.ui.widgets.basics import label, row
from leveleditor.ui.widgets.handlers import safe_handlers

_END_PIXELS = 9
_PIN_PIXELS, _PIN_Y, _GROOVE_Y = 13, 8, 21
# The captions of a note and of a death stay for this long.
_NOTE_TICKS, _DEATH_TICKS = 400, 120
# This is in pixels.
_MARGIN = 10


@safe_handlers
class Timeline(QWidget):
    """A press on the groove goes to that time, and a press on a mark above it to the mark's."""

    pressed = Signal()

    def __init__(self, replayer: Replayer) -> None:
        super().__init__()
        self._replayer = replayer
        self._was_running = False
        self._pins: tuple[object, QPixmap] | None = None
        self.setFixedHeight(30)
        self.setMinimumWidth(30)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName("Timeline")
        replayer.moved.connect(self.update)

    @property
    def marks(self) -> list[tuple[int, str, str, str]]:
        """Returns the tick, colour, symbol and text of each mark."""
        if (film := self._replayer.film) is None:
            return []
        return [
            *(
                [(film.parting.tick, DIVERGED_COLOR, "plain", "The replay diverges from the trail")]
                if film.parting
                else []
            ),
            *((death.tick, BAD, "cross", death_text(death)) for death in film.run.deaths),
            *((note.tick, NOTE_COLOR, "text", note.text) for note in film.run.notes),
        ]

    def x_of(self, tick: float) -> float:
        return _END_PIXELS + min(tick / self._length, 1) * (self.width() - 2 * _END_PIXELS)

    def paintEvent(self, event: QPaintEvent) -> None:
        colors, now = theme.current(), self.x_of(self._replayer.tick)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for color, end in ((colors.border, self.x_of(self._length)), (colors.accent, now)):
                painter.setPen(QPen(QColor(color), 5, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
                painter.drawLine(QPointF(_END_PIXELS, _GROOVE_Y), QPointF(end, _GROOVE_Y))
            painter.drawPixmap(0, 0, self._pin_picture())
            painter.setPen(QPen(QColor(colors.accent), 2))
            painter.setBrush(QColor("white"))
            painter.drawEllipse(QPointF(now, _GROOVE_Y), 6, 6)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.buttons() == Qt.MouseButton.LeftButton:
            self.pressed.emit()
            self._was_running = self._replayer.is_running
            self._replayer.set_running(False)
            mark = self._mark_at(event.position())
            self._replayer.seek(mark[0] if mark else self._tick_at(event.position()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._replayer.seek(self._tick_at(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._was_running:
            self._replayer.set_running(self._replayer.tick < self._length)

    def event(self, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ToolTip or not isinstance(event, QHelpEvent):
            return super().event(event)
        place = event.pos().toPointF()
        tick, *_, text = self._mark_at(place) or (self._tick_at(place), "← →: 5 s · , and .: one tick")
        QToolTip.showText(event.globalPos(), theme.plain_tip(f"{time_text(tick)}\n{short_text(text)}"), self)
        return True

    @property
    def _length(self) -> int:
        return max(self._replayer.film.ticks if self._replayer.film else 0, 1)

    def _tick_at(self, place: QPointF) -> int:
        return round(min(max((place.x() - _END_PIXELS) / (self.width() - 2 * _END_PIXELS), 0), 1) * self._length)

    def _mark_at(self, place: QPointF) -> tuple[int, str, str, str] | None:
        near = [mark for mark in self.marks if abs(self.x_of(mark[0]) - place.x()) <= _PIN_PIXELS / 2]
        is_among_them = place.y() <= _PIN_Y + _PIN_PIXELS / 2
        return (
            min(reversed(near), key=lambda mark: abs(self.x_of(mark[0]) - place.x()))
            if near and is_among_them
            else None
        )

    def _pin_picture(self) -> QPixmap:
        ratio = self.devicePixelRatioF()
        key = self._replayer.film, self.width(), ratio
        if self._pins is None or self._pins[0] != key:
            picture = QPixmap(self.size() * ratio)
            picture.setDevicePixelRatio(ratio)
            picture.fill(Qt.GlobalColor.transparent)
            with QPainter(picture) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                for tick, color, symbol, _ in self.marks:
                    painter.fillRect(QRectF(self.x_of(tick) - 1, _PIN_Y, 2, _GROOVE_Y - _PIN_Y + 2.5), QColor(color))
                    paint_dot(painter, QPointF(self.x_of(tick), _PIN_Y), color, _PIN_PIXELS, symbol)
            self._pins = key, picture
        return self._pins[1]


class ReplayBar(QFrame):
    # A control was used, so the keyboard should go back to the replay.
    used = Signal()

    def __init__(self, replayer: Replayer) -> None:
        super().__init__()
        self._replayer = replayer
        self.run_button, self.close_button = QToolButton(), QToolButton()
        self.run_button.setIconSize(QSize(22, 22))
        self.clock, self.timeline, self.speed, self.camera = label(), Timeline(replayer), QComboBox(), QComboBox()
        self.speed.addItems([f"{speed:g}×" for speed in SPEEDS])
        self.camera.addItems(CAMERAS)
        for widget, tip in (
            (self.run_button, "Play or pause (Space)"),
            (self.speed, "Speed (↑ and ↓)"),
            (self.camera, "Camera (C). From above, drag to orbit and scroll to zoom"),
            (self.close_button, "Back to editing (Esc)"),
        ):
            widget.setToolTip(tip)
            widget.setAccessibleName(tip.partition(" (")[0])
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(
            row(self.run_button, self.clock, self.timeline, self.speed, self.camera, self.close_button, margin=2)
        )
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(370)  # Its natural width would push the window off a small screen.
        self.run_button.clicked.connect(replayer.toggle)
        self.close_button.clicked.connect(replayer.leave)
        self.speed.activated.connect(lambda index: replayer.set_speed(SPEEDS[index]))
        self.camera.textActivated.connect(replayer.set_camera)
        for signal in (self.run_button.clicked, self.timeline.pressed, self.speed.activated, self.camera.activated):
            signal.connect(self.used)
        replayer.state_changed.connect(self.refresh)
        replayer.moved.connect(self._show_time)
        self.hide()

    def refresh(self) -> None:
        replayer = self._replayer
        self.setVisible(replayer.film is not None)
        if replayer.film:
            self.run_button.setIcon(theme.icon("pause" if replayer.is_running else "play"))
            self.close_button.setIcon(theme.icon("close"))
            self.speed.setCurrentIndex(SPEEDS.index(replayer.speed))
            self.camera.setCurrentText(replayer.camera_name)
            # The clock is made as wide as it will ever be, so that the timeline does not move under the pointer.
            widest = " / ".join(["".join("0" if c.isdigit() else c for c in time_text(replayer.film.ticks))] * 2)
            self.clock.setFixedWidth(self.fontMetrics().horizontalAdvance(widest) + 6)

    def _show_time(self) -> None:
        if film := self._replayer.film:
            self.clock.setText(f"{time_text(self._replayer.tick)} / {time_text(film.ticks)}")


class Captions:
    """Shows the run's name and score, and what has just happened in it."""

    def __init__(self, viewport: Viewport, replayer: Replayer) -> None:
        self.title = ""
        self.heading, self.event = (
            overlay_label(viewport),
            overlay_label(viewport, "font-size: 14px; padding: 6px 12px"),
        )
        self._viewport, self._replayer = viewport, replayer
        for signal in (replayer.moved, replayer.state_changed, viewport.resized):
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        set_overlay_text(self.heading, self._score_text())
        set_overlay_text(self.event, self._event_text())
        width, height = self._viewport.width(), self._viewport.height()
        fit_overlay(self.heading, width - 2 * _MARGIN)
        self.heading.move(_MARGIN, _MARGIN)
        self.event.move((width - self.event.width()) // 2, height - self.event.height() - 2 * _MARGIN)

    def _score_text(self) -> str:
        film, moment = self._replayer.film, self._replayer.moment
        if film is None or moment is None:
            return ""
        if moment.score is None:
            legend = "" if moment.replayed_feet is None else "; orange is the replay"
            return f"{self.title}\nFollowing the recorded trail{legend}"
        score, total = moment.score, film.run.result.coin_total if film.run.result else 0
        parts = [counted(score.lives, "life", "lives")]
        if total:
            parts.append(f"{score.coins} of {total} coins")
        if score.keys:
            parts.append(f"keys: {', '.join(sorted(score.keys))}"[:40])
        if bisect_right(film.run.no_clip, self._replayer.tick) % 2:  # It lists the ticks where no-clip was toggled.
            parts.append("no-clip")
        return f"{self.title}\n{' · '.join(parts)}"

    def _event_text(self) -> str:
        film, tick = self._replayer.film, self._replayer.tick
        if film is None:
            return ""
        notes = [note for note in film.run.notes if 0 <= tick - note.tick < _NOTE_TICKS]
        if notes:
            return short_text(max(reversed(notes), key=attrgetter("tick")).text)
        if tick >= film.ticks and film.run.result:
            return {"finished": "Finished", "failed": "Game over", "playing": "Stopped here"}[film.run.result.outcome]
        deaths = [death for death in film.run.deaths if 0 <= tick - death.tick < _DEATH_TICKS]
        return "" if not deaths else "Fell" if deaths[-1].fell else "Lost a life"
