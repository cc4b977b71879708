"""Plays a route in a game of its own, which is the proof: in the level that it was found for, or in an edited one."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from leveleditor.analysis.findings import Solution
from leveleditor.analysis.route.steps import steps_of
from leveleditor.geometry.arrays import Floats, as_vec3, norm
from leveleditor.model.level import Level
from leveleditor.model.values import Vec3
from leveleditor.play import inputs as scripts
from leveleditor.play.game import Game
from leveleditor.play.simulation import play_batches


class Proof:
    """A route's inputs, ready to be played any number of times. `positions` are where they led before."""

    def __init__(self, inputs: Sequence[Mapping[str, Any]], positions: Floats | None = None) -> None:
        self._inputs, self._records = list(map(dict, inputs)), scripts.steps_of(scripts.held_of(inputs))
        self._positions = np.zeros((0, 3)) if positions is None else positions

    def play(self, level: Level) -> Solution | Vec3:
        """Returns the solution, or else the point at which the pawn leaves the route that last finished."""
        game = Game(level)
        played = play_batches(game, [self._records.copy()])
        if (played.outcome, played.lives) != ("finished", level.rules.lives):
            count = min(len(self._positions), len(played.positions))
            is_off = norm(played.positions[:count] - self._positions[:count]) > level.pawn.radius
            return as_vec3(played.positions[max(int(is_off.argmax()) - 1, 0) if is_off.any() else count - 1].round(3))
        self._positions, events = played.positions, game.take_events()
        teleports = tuple(tick for tick, _, item in events if item.role == "teleporter")
        steps = steps_of(level, events, played.positions)
        return Solution("solved", self._inputs, played.positions, steps=steps, teleports=teleports)


def solution_from(level: Level, inputs: Sequence[Mapping[str, Any]]) -> Solution:
    if not isinstance(found := Proof(inputs).play(level), Solution):
        raise AssertionError("the route that was found does not finish when it is played again")
    return found
