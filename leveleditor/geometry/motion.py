"""Motion along a path. `Motions` is the one table of stops that the views, play and the route finder all use."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from leveleditor.geometry.arrays import Floats, norm, stacked
from leveleditor.model.shapes import Motion
from leveleditor.model.values import ZERO

_JUMP_SECONDS = 0.002


def waypoints(motion: Motion) -> Floats:
    """Returns the offsets along the path as it is drawn, in which each leg is there once."""
    return stacked([ZERO, *motion.path, ZERO] if motion.mode == "loop" else [ZERO, *motion.path], 3)


def route(motion: Motion) -> Floats:
    """Returns the offsets of one full cycle, in order. After the last, the object is at the first again."""
    points = waypoints(motion)
    return np.concatenate([points, points[-2::-1]]) if motion.mode == "bounce" else points


def _with_pauses(motion: Motion) -> tuple[Floats, Floats]:
    """Returns the stops of one cycle, and the distance that resting adds before each."""
    points = route(motion)
    if not motion.pause:
        return points, np.zeros(len(points))
    # A route that ends at the position rests there only once, when the next cycle begins.
    count = 2 * len(points) - (motion.mode != "restart")
    return points.repeat(2, axis=0)[:count], np.arange(count, dtype=float) % 2 * (motion.pause * motion.speed)


def keyframes(motion: Motion) -> tuple[Floats, Floats]:
    """Returns the times and the offsets of one cycle from the start of play. What stands still has none."""
    one = Motions([motion])
    if not one.cycle[0]:
        return np.zeros(0), np.zeros((0, 3))
    times, period, start = one.travelled / motion.speed, one.cycle[0] / motion.speed, one.start[0] / motion.speed
    # The jump back of a restart takes a moment, since no two keyframes may share a time.
    times[-1] -= min(_JUMP_SECONDS, (times[-1] - times[-2]) / 2)
    end = len(times) - (motion.mode != "restart")
    twice = np.concatenate([times[:end], times[:end] + period, [2 * period]]) - start
    offsets = np.concatenate([one.offsets[:end], one.offsets[:end], one.offsets[:1]])
    is_corner = (twice > _JUMP_SECONDS / 4) & (twice < period - _JUMP_SECONDS / 4)
    wanted = np.concatenate([[0], twice[is_corner], [period]])
    return wanted, np.stack([np.interp(wanted, twice, column) for column in offsets.T], axis=1)


class Motions:
    """The routes of many objects, as one table of stops. An object with no motion has no stops.

    Each stop has a row in `offsets` and in `travelled`, which is its distance along its own route. A pause is two stops
    in one place, as far apart as the object would have gone meanwhile. The other arrays have a row for each object: its
    stops are `first_stop:end_stop`, `cycle` is the length of its route (0 if it stands still), `start` is how far along
    that it begins, and `low` and `high` bound its offsets.
    """

    def __init__(self, motions: Sequence[Motion | None]) -> None:
        self._motions = motions
        self.first_stop, self.end_stop = np.zeros((2, len(motions)), np.int64)
        self.speed, self.cycle, self.start = np.zeros((3, len(motions)))
        self.low, self.high = np.zeros((2, len(motions), 3))
        # Routes with the same number of points are measured together, which is much faster than one by one.
        groups: defaultdict[int, list[tuple[int, float, float, Floats, Floats]]] = defaultdict(list)
        for row, motion in enumerate(motions):
            if motion is not None and motion.speed > 0 and any(map(any, motion.path)):
                points, rests = _with_pauses(motion)
                groups[len(points)].append((row, motion.speed, motion.phase, points, rests))
        offsets, distances, stop_count = [np.zeros((0, 3))], [np.zeros(0)], 0
        for group in groups.values():
            rows, speeds, phases, points, rests = (np.array(column) for column in zip(*group, strict=True))
            travelled = np.cumsum(norm(np.diff(points, axis=1, prepend=0)) + rests, axis=1)
            # A leg of no length is left out, because interpolation divides by it.
            kept = np.diff(travelled, prepend=-1) > 0
            ends = stop_count + np.cumsum(kept.sum(axis=1))
            self.first_stop[rows], self.end_stop[rows] = ends - kept.sum(axis=1), ends
            self.speed[rows], self.cycle[rows] = speeds, travelled[:, -1]
            self.start[rows] = speeds * phases % travelled[:, -1]
            self.low[rows], self.high[rows] = points.min(axis=1), points.max(axis=1)
            offsets.append(points[kept])
            distances.append(travelled[kept])
            stop_count = ends[-1]
        self.offsets, self.travelled = np.concatenate(offsets), np.concatenate(distances)

    def legs(self, row: int) -> Iterator[tuple[Floats, Floats]]:
        """Returns the two ends of each leg of an object's route. The way back of a bounce is not listed again."""
        motion, stops = self._motions[row], self.offsets[self.first_stop[row] : self.end_stop[row]]
        stops = stops[np.diff(stops, axis=0, prepend=np.inf).any(axis=1)]
        if motion is not None and motion.mode == "bounce":
            stops = stops[: len(stops) // 2 + 1]
        return pairwise(stops)

    def period(self, row: int) -> float:
        """In seconds, of an object that moves."""
        return float(self.cycle[row] / self.speed[row])

    def track(self, row: int, seconds: Floats) -> Floats:
        """Returns the offsets of one object that moves, at many times."""
        own = slice(self.first_stop[row], self.end_stop[row])
        travelled = (self.start[row] + self.speed[row] * seconds) % self.cycle[row]
        return np.stack([np.interp(travelled, self.travelled[own], column) for column in self.offsets[own].T], axis=-1)

    def offsets_at(self, seconds: float) -> Floats:
        """Returns every object's offset at a time. The kernel `offset_at` does the same for one object in play."""
        if not len(self.offsets):
            return np.zeros((len(self.cycle), 3))
        travelled = (self.start + self.speed * seconds) % np.where(self.cycle > 0, self.cycle, 1)
        distances = self._end_to_end[self.first_stop] + travelled * (self.cycle > 0)
        return np.stack([np.interp(distances, self._end_to_end, column) for column in self.offsets.T], axis=1)

    @cached_property
    def _end_to_end(self) -> Floats:
        """The distance to each stop when the routes are laid end to end, so that one look-up serves them all."""
        return np.cumsum(np.maximum(np.diff(self.travelled, prepend=0), 0))
