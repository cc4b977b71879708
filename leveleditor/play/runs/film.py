"""A run prepared for watching, with random access to any moment of it."""

from bisect import bisect_right
from dataclasses import dataclass

import numpy as np

from leveleditor.geometry.arrays import UP, Floats, norm, vector
from leveleditor.model.level import Level
from leveleditor.play.runs.replay import replay
from leveleditor.play.runs.run import TRAIL_TICKS, Note, Run, Score

# The eye's height and direction are averaged over this many ticks each way, so that stairs and turns do not shake them.
_EASING_TICKS = 6
# In metres. The pawn stood still if two points of its trail are closer than this.
_MIN_STRIDE = 0.02


@dataclass(frozen=True, eq=False)
class FilmFrame:
    feet: Floats
    eye: Floats
    yaw: float
    pitch: float
    gone: frozenset[str]
    signals: frozenset[str]
    # The score is None after the replay has diverged, because only the trail is known then.
    score: Score | None
    # After the replay has diverged, this is where the inputs take the pawn in this version of the level.
    replayed_feet: Floats | None


class Film:
    """Shows what the player did: the replay for as long as it agrees with the recorded trail, and then the trail."""

    def __init__(self, level: Level, run: Run) -> None:
        self.level, self.replay = level, replay(level, run)
        self.run = run if len(run.trail) else self.replay.run
        self.ticks, self.parting = self.run.ticks, self.replay.parting
        # This is the last tick at which the replay is known to match what happened.
        self.true_until = len(self.replay.feet) - 1
        if self.parting:
            agreed = run.trail.ticks[run.trail.ticks < self.parting.tick]
            self.true_until = min(self.true_until, int(agreed.max(initial=-1)))
        vanished = sorted((tick, name) for name, tick in self.replay.vanished.items() if tick <= self.true_until)
        self._vanished_at, self._vanished = [tick for tick, _ in vanished], [name for _, name in vanished]
        self._gone: frozenset[str] = frozenset()
        self._notes: dict[float, Note] = {note.tick: note for note in self.run.notes}
        self._respawns = frozenset(self.run.trail.respawns)
        self._breaks = np.array(self.replay.run.trail.respawns, np.int64)
        self._input_ends = np.cumsum(run.inputs["ticks"])

    def at(self, tick: float) -> FilmFrame:
        tick = min(max(tick, 0), self.ticks)
        if (count := bisect_right(self._vanished_at, tick)) != len(self._gone):
            self._gone = frozenset(self._vanished[:count])
        feet, is_replayed = self._feet_at(tick), tick <= self.true_until
        eye = feet + UP * (self.level.pawn.eye_height + (self._easing(int(tick), feet) if is_replayed else 0))
        look = self._replayed_look(tick) if is_replayed else self._look_at(int(tick))
        if note := self._notes.get(tick):
            eye, look = vector(note.eye), (note.yaw, note.pitch)
        has_diverged = self.parting is not None and tick >= self.parting.tick
        replayed_feet = self.replay.feet[min(int(tick), len(self.replay.feet) - 1)] if has_diverged else None
        return FilmFrame(
            feet,
            eye,
            *look,
            self._gone,
            self.replay.score_at(min(tick, max(self.true_until, 0))).signals,
            self.replay.score_at(tick) if is_replayed else None,
            replayed_feet,
        )

    def _easing(self, tick: int, feet: Floats) -> float:
        around = self.replay.feet[max(tick - _EASING_TICKS, 0) : tick + _EASING_TICKS + 1, 1] - feet[1]
        # A difference of more than two steps is a respawn or a long fall.
        return float(np.mean(around * (np.abs(around) <= 2 * self.level.pawn.step_height)))

    def _replayed_look(self, tick: float) -> tuple[float, float]:
        """Smooths the look. A recording samples it less often than each tick, so it would turn in jerks."""
        rows = np.clip(np.arange(-_EASING_TICKS, _EASING_TICKS + 1) + int(tick), 0, len(self.replay.yaw) - 1)
        # A relocation turns the view at once.
        is_unbroken = np.searchsorted(self._breaks, rows, "right") == np.searchsorted(self._breaks, int(tick), "right")
        weights = np.maximum(_EASING_TICKS - np.abs(rows - tick), 0) * is_unbroken
        yaw = self.replay.yaw[int(tick)]
        turns = (self.replay.yaw[rows] - yaw + 180) % 360 - 180
        turn, pitch = np.average([turns, self.replay.pitch[rows]], axis=1, weights=weights)
        return float(yaw + turn), float(pitch)

    def _feet_at(self, tick: float) -> Floats:
        whole = int(tick)
        # A respawn or a teleport is not interpolated.
        share = 0.0 if whole + 1 in self._respawns else tick - whole
        if tick > self.true_until:
            return self.run.trail.feet_at(whole + share)
        before, after = self.replay.feet[whole], self.replay.feet[min(whole + 1, self.true_until)]
        return before + (after - before) * share

    def _look_at(self, tick: int) -> tuple[float, float]:
        """Takes the look from the inputs. Where they do not give one, it follows the trail's last direction."""
        inputs, trail = self.run.inputs, self.run.trail
        row = int(np.searchsorted(self._input_ends, tick))
        if row < len(inputs) and not np.isnan(inputs["yaw"][row]):
            return float(inputs["yaw"][row]), float(inputs["pitch"][row])
        known = np.searchsorted(trail.ticks, tick + TRAIL_TICKS, side="right")
        strides = np.diff(trail.feet[:known, ::2], axis=0)
        for x, z in strides[norm(strides) * trail.walked[: len(strides)] > _MIN_STRIDE][-1:]:
            return float(np.degrees(np.arctan2(-x, -z))), 0.0
        return float(self.replay.yaw[-1]), 0.0
