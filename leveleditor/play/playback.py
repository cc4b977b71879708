"""Plays a game in real time: whole ticks at a fixed rate, and a smooth eye between them."""

import math
from dataclasses import replace

from leveleditor.geometry.arrays import UP, Floats
from leveleditor.geometry.start import Start
from leveleditor.play.game import Game
from leveleditor.play.inputs import TICK, Controls
from leveleditor.play.runs.recording import Recording
from leveleditor.play.runs.run import Place

# In seconds. After a longer stall the game loses time, so that it does not run on unseen.
MAX_CATCH_UP = 0.25
# The eye lags behind the feet on a step. This share of the lag is left after a tick, and a third after 0.07 s.
_EASING = math.exp(-TICK / 0.07)
# In seconds. Frame times that add up to a whole tick must play it, whichever way their sum was rounded.
_ROUNDING = 1e-9


class Playback:
    """The frame rate decides only when ticks are played, never what happens in them."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self._recording: Recording | None
        self._begin()

    def restart(self) -> None:
        self.game.restart()
        self._begin()

    def record(self, start: Start | None) -> Recording:
        """Starts a recording. Call it before the first tick, with the start that the game was given."""
        self._recording = Recording(self.game, Place(start.position, start.yaw) if start else None)
        return self._recording

    def press_jump(self) -> None:
        """Reports a press, which counts even if the key is up again by the next tick."""
        self._jump_pressed = True

    def advance(self, seconds: float, controls: Controls) -> None:
        """Lets time pass with these controls held."""
        if seconds > 0:
            self._accumulator += min(seconds, MAX_CATCH_UP)
        while self._accumulator >= TICK - _ROUNDING and self.game.outcome == "playing":
            self._accumulator -= TICK
            self._tick(controls)

    @property
    def eye(self) -> Floats:
        return self._eye_before + (self._eye_after - self._eye_before) * self._share()

    @property
    def feet(self) -> Floats:
        """The interpolated feet, directly under `eye`."""
        return self.eye - self.game.level.pawn.eye_height * UP

    @property
    def seconds(self) -> float:
        """The game time that `eye` shows, which is up to a tick ago."""
        return max(self.game.ticks - 1 + self._share(), 0.0) * TICK

    def _begin(self) -> None:
        self._recording = None
        self._accumulator = self._lag = 0.0
        self._jump_pressed = self._jump_held = False
        self._stale_yaw: float | None = None
        self._eye_before = self._eye_after = self._eased_eye()

    def _share(self) -> float:
        return min(max(self._accumulator / TICK, 0.0), 1.0) if self.game.outcome == "playing" else 1.0

    def _eased_eye(self) -> Floats:
        return self.game.feet + (self.game.level.pawn.eye_height + self._lag) * UP

    def _tick(self, controls: Controls) -> None:
        game, pawn = self.game, self.game.level.pawn
        height, on_ground, on_step, relocations = game.feet[1], game.on_ground, game.on_step, game.relocations
        (self._recording or game).step(replace(controls, jump=self._jump(controls), yaw=self._yaw(controls)))
        self._lag *= _EASING
        is_relocated = game.relocations != relocations
        if is_relocated:
            self._lag, self._stale_yaw = 0.0, controls.yaw
        elif on_ground and game.on_ground and (on_step or game.on_step):
            most, lift = max(pawn.step_height, pawn.radius), game.ground_velocity[1] * TICK
            self._lag = min(max(self._lag + height + lift - game.feet[1], -most, -pawn.eye_height / 2), most)
        eye = self._eased_eye()
        self._eye_before, self._eye_after = eye if is_relocated else self._eye_after, eye

    def _jump(self, controls: Controls) -> bool:
        if self._jump_pressed and self._jump_held:
            # The key went up and down again between two ticks, and the step must see it up to take the press.
            self._jump_held = False
        else:
            self._jump_held, self._jump_pressed = controls.jump or self._jump_pressed, False
        return self._jump_held

    def _yaw(self, controls: Controls) -> float:
        """A relocation's heading holds until the caller looks elsewhere, or the rest of a frame would undo it."""
        if controls.yaw == self._stale_yaw:
            return self.game.yaw
        self._stale_yaw = None
        return controls.yaw
