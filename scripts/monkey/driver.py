"""Sends the gestures, collects what is raised, and tries undoing everything."""

import random
import sys
import threading
import traceback
from collections import Counter

from gestures import Gestures, nothing
from PySide6.QtCore import QEvent, QEventLoop, QObject, QThread, QTimer
from PySide6.QtWidgets import (
    QApplication,
)

from leveleditor.formats.writing import encoded

MAX_OBJECTS = 2000
SHARE_DRAWN = 0.04
STEPS_BETWEEN_CHECKS = 250


class Monkey(QObject):
    """A timer sends one event at a time, so that it goes on inside dialogs that block."""

    def __init__(self, window, folder, seed, steps):
        super().__init__(window)
        self.window, self.document, self.rng = window, window.document, random.Random(seed)
        self.steps, self.done, self.counts, self.faults = steps, 0, Counter(), {}
        self.gestures = Gestures(window, folder, self.rng)
        self._events, self._busy_levels, self._unchecked = self._all_events(), [], 0
        self._history = self._first = None
        self._loop, self._may_draw, self._wants_frame = QEventLoop(), False, False
        self.document.changed.connect(self._follow)
        window.installEventFilter(self)
        sys.excepthook = lambda kind, error, trace: self.report(error)
        threading.excepthook = lambda failure: self.report(failure.exc_value)

    def run(self):
        QTimer.singleShot(0, self._tick)
        self._loop.exec()
        self.window.removeEventFilter(self)

    def report(self, error):
        place = "".join(traceback.format_tb(error.__traceback__)[-2:])
        if self.faults.setdefault(place, error) is error:
            print(f"step {self.done}, after {', '.join(self.gestures.recent)}:", file=sys.stderr)
            traceback.print_exception(error)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Close:
            event.ignore()
            return True
        # In software, a frame for every event would take most of the time.
        if event.type() == QEvent.Type.UpdateRequest:
            self._wants_frame = not self._may_draw
            return not self._may_draw
        return False

    def _follow(self, change):
        self.counts["changes"] += 1
        if self.document.history is not self._history:
            self._history, self._first = self.document.history, encoded(self.document.level)
            self.counts["levels"] += 1

    def _tick(self):
        QTimer.singleShot(1, self._tick)
        level = QThread.currentThread().loopLevel()
        if level in self._busy_levels:
            return
        self._busy_levels.append(level)
        try:
            next(self._events, self._loop.quit)()
            self._draw_at_times()
        except Exception as error:
            self.report(error)
        finally:
            self._busy_levels.pop()

    def _draw_at_times(self):
        if self.rng.random() < SHARE_DRAWN and self._wants_frame:
            self._may_draw = True
            try:
                QApplication.sendEvent(self.window, QEvent(QEvent.Type.UpdateRequest))
            finally:
                self._may_draw = False

    def _all_events(self):
        """Yields a function for each event, which sends it."""
        while self.done < self.steps:
            self.done, self._unchecked = self.done + 1, self._unchecked + 1
            gesture = self.gestures.choose(self.gestures.front)
            self.counts[gesture.__name__] += 1
            yield from gesture(self.gestures.front)
            if self._unchecked >= STEPS_BETWEEN_CHECKS or len(self.document.objects) > MAX_OBJECTS:
                yield from self._checking()
        yield from self._checking()

    def _checking(self):
        self._unchecked = 0
        print(f"step {self.done}", end="\r", file=sys.stderr)
        while self.gestures.front is not self.window or len(self._busy_levels) > 1:
            yield self.gestures.front.close if self.gestures.front is not self.window else nothing
        yield self._check

    def _check(self):
        document, history = self.document, self.document.history
        self.window.views.viewport.setFocus()
        position, last = history.position, encoded(document.level)
        document.go_to(0)
        assert encoded(document.level) == self._first, "undoing everything did not give the first bytes"
        document.go_to(position)
        assert encoded(document.level) == last, "redoing everything did not give the last bytes"
        self.counts["steps undone"] += position
        while len(document.objects) > MAX_OBJECTS and history.position:
            document.undo()
