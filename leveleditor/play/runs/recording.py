"""Records a game as it is played."""

from dataclasses import replace

import numpy as np

from leveleditor.geometry.arrays import Floats
from leveleditor.model.values import wrapped
from leveleditor.play.game import Game
from leveleditor.play.inputs import HELD, Controls
from leveleditor.play.runs.log import Log
from leveleditor.play.runs.run import Note, Origin, Place, Run, rounded

# The pawn takes a new heading from the mouse at most this often, or a run would hold an input for every frame.
# The eye does not wait for it.
LOOK_TICKS = 4


class Recording:
    """It plays the ticks itself, from the very numbers that it keeps, so a replay cannot differ."""

    def __init__(self, game: Game, start: Place | None = None) -> None:
        self.game, self.start = game, start
        self.no_clip = False
        self.notes: list[Note] = []
        self._log = Log(game)
        # Each input, and the ticks played before it.
        self._inputs: list[tuple[int, Controls]] = []
        self._switches: list[int] = []
        self._must_look = True

    def step(self, controls: Controls) -> None:
        game = self.game
        if game.outcome != "playing":
            return
        held, respawns, falls = self._held(controls), game.respawns, game.is_about_to_fall_out
        if not self._inputs or held != self._inputs[-1][1]:
            self._inputs.append((game.ticks, held))
        if self.no_clip != len(self._switches) % 2:
            self._switches.append(game.ticks)
        game.fly(held) if self.no_clip else game.step(held)
        self._must_look = game.respawns != respawns
        self._log.follow(game.feet[None], np.array([game.on_ground]), falls)

    def pin(self, text: str, eye: Floats, yaw: float, pitch: float) -> None:
        words = text.encode(errors="replace").decode()
        self.notes.append(Note(self.game.ticks, rounded(self.game.feet), rounded(eye), *_look(yaw, pitch), words))

    def run(self, origin: Origin) -> Run:
        return replace(self.since(0, 0, origin), trail=self._log.trail())

    def since(self, tick: int, notes: int, origin: Origin) -> Run:
        """What has been added since this many ticks had been played, and this many notes pinned."""
        rows, end = [], self.game.ticks
        for begin, held in reversed(self._inputs):
            if end <= tick:
                break
            rows.append((end - max(begin, tick), *held.move, held.yaw, held.pitch, held.jump, held.run))
            end = begin
        return Run(
            np.array(rows[::-1], HELD),
            self._log.trail(tick or -1, closed=False),
            tuple(death for death in self._log.deaths if death.tick > tick),
            tuple(self.notes[notes:]),
            self._log.result(),
            origin,
            self.start,
            tuple(switch for switch in self._switches if switch >= tick),
        )

    def _held(self, controls: Controls) -> Controls:
        move = controls.row()[1:3]
        if not self._must_look:
            begin, last = self._inputs[-1]
            is_same = (move, controls.jump, controls.run) == (last.move, last.jump, last.run)
            if is_same and self.game.ticks - begin < LOOK_TICKS:
                return last
        return Controls(move, *_look(controls.yaw, controls.pitch), controls.jump, controls.run)


def _look(yaw: float, pitch: float) -> tuple[float, float]:
    return round(wrapped(yaw), 2) + 0.0, round(pitch, 1) + 0.0
