"""Plays a route in a game of its own, which is the proof: in the level that it was found for, or in an edited one."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from leveleditor.analysis.findings import Solution
from leveleditor.analysis.route.steps import steps_of
from leveleditor.geometry.arrays import Floats, norm
from leveleditor.model.level import Level
from leveleditor.play import inputs as scripts
from leveleditor.play.game import Game
from leveleditor.play.simulation import play_batches


class Proof:
    """A route's inputs, ready to be played any number of times. `positions` are where they last led to the finish."""

    def __init__(self, inputs: Sequence[Mapping[str, Any]], positions: Floats | None = None) -> None:
        self._inputs, self.records = list(map(dict, inputs)), scripts.steps_of(scripts.held_of(inputs))
        self.positions = np.zeros((0, 3)) if positions is None else positions

    def play(self, level: Level) -> Solution | int:
        """Returns the solution, or else the last tick at which the pawn keeps to the `positions`."""
        game = Game(level)
        played = play_batches(game, [self.records.copy()])
        if (played.outcome, played.lives) != ("finished", level.rules.lives):
            count = min(len(self.positions), len(played.positions))
            is_off = norm(played.positions[:count] - self.positions[:count]) > level.pawn.radius
            return max(int(is_off.argmax() if is_off.any() else count) - 1, 0)
        self.positions, events = played.positions, game.take_events()
        teleports = tuple(tick for tick, _, item in events if item.role == "teleporter")
        steps = steps_of(level, events, played.positions)
        return Solution("solved", self._inputs, played.positions, steps=steps, teleports=teleports)


def solution_from(level: Level, inputs: Sequence[Mapping[str, Any]]) -> Solution:
    if not isinstance(found := Proof(inputs).play(level), Solution):
        raise AssertionError("the route that was found does not finish when it is played again")
    return found
