"""Watches a game, and writes down what came of the inputs."""

import numpy as np

from leveleditor.geometry.arrays import Bools, Floats, stacked
from leveleditor.play.game import Game
from leveleditor.play.runs.run import TRAIL_TICKS, Death, Result, Trail, rounded


class Log:
    """Recording and replaying both use it, so they write the same trail."""

    def __init__(self, game: Game) -> None:
        self.deaths: list[Death] = []
        self.respawns: list[int] = []
        self._game = game
        self._feet = self._stood = game.feet
        self._lives, self._respawns = game.lives, game.respawns
        self._points: list[tuple[float, ...]] = [(0, *rounded(game.feet))]

    def follow(self, feet: Floats, on_ground: Bools, fell: bool) -> None:
        """Takes the rows of the ticks just played. Only the last of them may have cost a life."""
        game = self._game
        first = game.ticks - len(feet) + 1
        before = feet[-2] if len(feet) > 1 else self._feet
        respawned = game.respawns != self._respawns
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
        self._lives, self._respawns = game.lives, game.respawns

    def trail(self, after: int = -1, *, closed: bool = True) -> Trail:
        """The points later than a tick. A closed trail ends where the pawn is now."""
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
