"""Records a game as it is played: its inputs, and the trail and the deaths that come of them."""

from dataclasses import replace

import numpy as np
from msgspec import structs

from leveleditor.geometry.arrays import Bools, Floats, stacked
from leveleditor.model.values import wrapped
from leveleditor.play.game import Game
from leveleditor.play.inputs import HELD, Controls
from leveleditor.play.runs.run import TRAIL_TICKS, Death, Note, Origin, Place, Result, Run, Trail, rounded

# The pawn takes a new heading from the mouse at most this often, or a run would hold an input for every frame.
# The eye does not wait for it.
LOOK_TICKS = 4


class Log:
    """Keeps a game's trail and deaths. Recording and replaying both use it, so they write the same trail."""

    def __init__(self, game: Game) -> None:
        self.deaths: list[Death] = []
        self.respawns: list[int] = []
        self._game = game
        self._feet = self._stood = game.feet
        self._lives, self._respawns = game.lives, game.relocations
        self._points: list[tuple[float, ...]] = [(0, *rounded(game.feet))]

    def follow(self, feet: Floats, on_ground: Bools, fell: bool) -> None:
        """Takes the rows of the ticks just played. Only the last of them may have cost a life."""
        game = self._game
        first = game.ticks - len(feet) + 1
        before = feet[-2] if len(feet) > 1 else self._feet
        respawned = game.relocations != self._respawns
        walked = len(feet) - respawned
        for row in range(-first % TRAIL_TICKS, walked, TRAIL_TICKS):
            self._mark(first + row, feet[row])
        if on_ground[:walked].any():
            self._stood = feet[np.flatnonzero(on_ground[:walked])[-1]].copy()
        if game.lives < self._lives:
            place = self._stood if fell else before if respawned else feet[-1]
            self.deaths.append(Death(game.ticks, rounded(place), fell))
        self._feet = game.feet
        if respawned:
            self._mark(game.ticks - 1, before)
            self._mark(game.ticks, self._feet)
            self.respawns.append(game.ticks)
            self._stood = self._feet
        self._lives, self._respawns = game.lives, game.relocations

    def trail(self, after: int = -1, *, closed: bool = True) -> Trail:
        """Returns the points after a tick. A closed trail ends where the pawn is now."""
        first = len(self._points)
        while first and self._points[first - 1][0] > after:
            first -= 1
        points = self._points[first:]
        if closed and self._points[-1][0] < self._game.ticks:
            points.append((self._game.ticks, *rounded(self._feet)))
        table = stacked(points, 4)
        return Trail(table[:, 0].astype(np.int64), table[:, 1:], tuple(tick for tick in self.respawns if tick > after))

    def result(self) -> Result:
        game = self._game
        lost = game.level.rules.lives - game.lives
        return Result(game.outcome, game.ticks, game.lives, lost, game.coins, game.coin_total, tuple(sorted(game.keys)))

    def _mark(self, tick: int, feet: Floats) -> None:
        if tick > self._points[-1][0]:
            self._points.append((tick, *rounded(feet)))


class Recording:
    """It plays the ticks itself, from the very numbers that it keeps, so a replay cannot differ."""

    def __init__(self, game: Game, start: Place | None = None) -> None:
        self.game, self.start = game, start
        self.no_clip = False
        self.notes: list[Note] = []
        # These are what the player has had for help.
        self.aids: set[str] = set()
        self._log = Log(game)
        # Each input is kept with the number of ticks that were played before it.
        self._inputs: list[tuple[int, Controls]] = []
        self._switches: list[int] = []
        self._must_look = True

    def step(self, controls: Controls) -> None:
        game = self.game
        if game.outcome != "playing":
            return
        held, respawns, falls = self._held(controls), game.relocations, game.is_about_to_fall_out
        if not self._inputs or held != self._inputs[-1][1]:
            self._inputs.append((game.ticks, held))
        if self.no_clip != len(self._switches) % 2:
            self._switches.append(game.ticks)
        if self.no_clip:
            game.fly(held)
        else:
            game.step(held)
        self._must_look = game.relocations != respawns
        self._log.follow(game.feet[None], np.array([game.on_ground]), falls)

    def pin(self, text: str, eye: Floats, yaw: float, pitch: float) -> None:
        words = text.encode(errors="replace").decode()
        self.notes.append(Note(self.game.ticks, rounded(self.game.feet), rounded(eye), *_look(yaw, pitch), words))

    def run(self, origin: Origin) -> Run:
        return replace(self.since(0, 0, origin), trail=self._log.trail())

    def since(self, tick: int, notes: int, origin: Origin) -> Run:
        """Returns what has been added since this many ticks were played and this many notes were pinned."""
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
            structs.replace(origin, aids=tuple(sorted(self.aids))),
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
