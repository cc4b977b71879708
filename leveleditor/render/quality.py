"""Chooses how many pixels to draw, to hold the frame rate."""

import statistics

# The shares of the window's width and height that the automatic quality steps through.
SCALES = (1.0, 0.75, 0.6, 0.5, 0.4)
# A player may fix one of these.
QUALITIES = {"automatic": None, "high": 1.0, "medium": 0.75, "low": 0.5}
# In seconds. Slower frames lower the quality, and quicker ones try a higher. A screen of 60 Hz counts as quick.
SLOW_FRAME, QUICK_FRAME = 0.024, 0.0175
# The median of this many frames is judged.
JUDGED_FRAMES = 8
# A step down is taken back unless a frame then takes at most this share of the time.
LEAST_GAIN = 0.96
# After this many judgements a step is tried again. It doubles each time that one fails.
FIRST_PATIENCE = 16


class AutomaticScale:
    def __init__(self) -> None:
        self._step, self._last_move = 0, 0
        self._times: list[float] = []
        self._before, self._waiting, self._patience = 0.0, 0, FIRST_PATIENCE

    @property
    def scale(self) -> float:
        return SCALES[self._step]

    def note(self, seconds: float) -> None:
        """Takes the time of a frame."""
        self._times.append(seconds)
        if len(self._times) < JUDGED_FRAMES:
            return
        time, last, self._times = statistics.median(self._times), self._last_move, []
        self._last_move, self._waiting = 0, self._waiting - 1
        if (last > 0 and time > LEAST_GAIN * self._before) or (last < 0 and time > SLOW_FRAME):
            self._step, self._waiting, self._patience = self._step - last, self._patience, 2 * self._patience
        elif self._waiting <= 0:
            step = min(max(self._step + (time > SLOW_FRAME) - (time < QUICK_FRAME), 0), len(SCALES) - 1)
            self._step, self._last_move, self._before = step, step - self._step, time
