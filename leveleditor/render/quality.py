"""Chooses how many pixels to draw, to hold the frame rate."""

import math
import statistics

# The shares of the window's width and height that the automatic quality steps through.
SCALES = (1.0, 0.75, 0.6, 0.45, 0.35)
# A player may fix one of these.
QUALITIES = {"automatic": None, "high": 1.0, "medium": 0.75, "low": 0.5}
# In seconds. Slower frames lower the quality, and quicker ones try a higher. A screen of 60 Hz counts as quick.
SLOW_FRAME, QUICK_FRAME = 0.024, 0.0175
# The median of this many frames is judged.
JUDGED_FRAMES = 8
# If even the lowest quality is slow, the highest is taken whose frames cost at most this many times the quickest.
TOLERANCE = 1.12
# A step that was too slow is tried again after this many judgements. The wait doubles with each failure.
FIRST_PATIENCE = 48


class AutomaticScale:
    def __init__(self) -> None:
        self._step, self._has_risen = 0, False
        self._times: list[float] = []
        self._step_times = [math.inf] * len(SCALES)
        self._waiting, self._patience = 0, FIRST_PATIENCE

    @property
    def scale(self) -> float:
        return SCALES[self._step]

    def note(self, seconds: float) -> None:
        """Takes the time of a frame."""
        self._times.append(seconds)
        if len(self._times) < JUDGED_FRAMES:
            return
        time = self._step_times[self._step] = statistics.median(self._times)
        had_risen, self._has_risen, self._times, self._waiting = self._has_risen, False, [], self._waiting - 1
        if self._waiting > 0:
            return
        if time > SLOW_FRAME:
            is_lowest, enough = self._step == len(SCALES) - 1, TOLERANCE * min(self._step_times)
            self._step = [each <= enough for each in self._step_times].index(True) if is_lowest else self._step + 1
            if is_lowest or had_risen:
                self._waiting, self._patience = self._patience, 2 * self._patience
        elif time < QUICK_FRAME and self._step:
            self._step, self._has_risen = self._step - 1, True
