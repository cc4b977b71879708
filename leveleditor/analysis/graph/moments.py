"""Chooses the times at which the survey tries moves onto and off each moving solid."""

import math

import numpy as np

from leveleditor.core.records import TICK, Records
from leveleditor.core.survey_records import MOMENT
from leveleditor.geometry.arrays import norm
from leveleditor.play.actors import Actors

# A long route is sampled more sparsely, so that it has about this many moments. None has more than twice as many.
_USUAL_COUNT = 48
# A pause is sampled this often, in seconds, but only this many times. Another mover may pass meanwhile.
_PAUSE_STEP, _MAX_IN_PAUSE = 0.5, 4
# In seconds. A moment is kept this far from a stop, so that rounding to a tick leaves it on the same leg.
_MARGIN = 2 * TICK


def moments_of(actors: Actors, spacing: float) -> tuple[Records, Records]:
    """Returns the `MOMENT`s of all frames, about `spacing` metres apart, and the row at which each actor's begin."""
    counts, parts = np.zeros(len(actors.table) + 1, np.int32), [np.zeros(0, MOMENT)]
    for row in np.flatnonzero(actors.table["frame"] == np.arange(len(actors.table))).tolist():
        parts.append(_of_frame(actors, row, spacing))
        counts[row + 1] = len(parts[-1])
    return np.concatenate(parts, dtype=MOMENT), np.cumsum(counts, dtype=np.int32)


def _of_frame(actors: Actors, row: int, spacing: float) -> Records:
    motions = actors.motions
    own, speed, period = slice(motions.first_stop[row], motions.end_stop[row]), motions.speed[row], motions.period(row)
    times, rests = (motions.travelled[own] / speed).tolist(), norm(np.diff(motions.offsets[own], axis=0)) == 0
    step, found = max(spacing / speed, period / _USUAL_COUNT), []
    for begin, end, is_rest in zip(times, times[1:], rests.tolist(), strict=False):
        count = math.ceil((end - begin) / (_PAUSE_STEP if is_rest else step))
        count = min(count, _MAX_IN_PAUSE) if is_rest else count
        found += [(begin + _MARGIN + (end - begin) * each / count, each == 0) for each in range(count)]
        if not is_rest:
            found.append((end - _MARGIN, True))  # A jump from a lift goes highest just before that stops.
    moments = np.array(found[:: len(found) // (2 * _USUAL_COUNT) + 1], MOMENT)
    moments["seconds"] = (moments["seconds"] - motions.start[row] / speed) % period
    return moments[np.argsort(moments["seconds"], kind="stable")]
