"""The public `Game`: one run that a script plays an input at a time."""

from collections.abc import Mapping
from threading import Lock
from typing import Any, Self

import numpy as np

from leveleditor.core.records import INPUT
from leveleditor.geometry.arrays import Floats
from leveleditor.model.errors import LevelError
from leveleditor.model.level import Level
from leveleditor.play import game
from leveleditor.play.inputs import Outcome, row_of
from leveleditor.play.simulation import play_batches


class Game:
    """A run from the level's start. Its attributes are those of `simulate`'s result, at the current tick."""

    def __init__(self, level: Level) -> None:
        if not isinstance(level, Level):
            raise LevelError(f"Game takes a Level, such as load() gives, not {type(level).__name__}")
        self._game, self._inputs = game.Game(level), 0
        # Copies share the core's memory.
        self._lock = Lock()

    def step(self, input: Mapping[str, Any]) -> None:
        """Plays one input, such as `{"ticks": 10, "move": [0, 1]}`. Once the run has ended, nothing changes."""
        row = np.array([row_of(input, self._inputs)], INPUT)
        with self._lock:
            play_batches(self._game, [row])
        self._inputs += 1

    def copy(self) -> Self:
        """Returns a run that goes on from here by itself. It costs little, however large the level."""
        other = object.__new__(type(self))
        vars(other).update(vars(self), _game=self._game.branch())
        return other

    __copy__ = copy

    def __deepcopy__(self, _: object) -> Self:
        return self.copy()

    @property
    def position(self) -> Floats:
        """The feet."""
        return self._game.feet

    @property
    def yaw(self) -> float:
        return self._game.yaw

    @property
    def ticks(self) -> int:
        return self._game.ticks

    @property
    def on_ground(self) -> bool:
        return self._game.on_ground

    @property
    def outcome(self) -> Outcome:
        return self._game.outcome

    @property
    def lives(self) -> int:
        return self._game.lives

    @property
    def coins(self) -> int:
        return self._game.coins

    @property
    def keys(self) -> frozenset[str]:
        return self._game.keys

    @property
    def signals(self) -> frozenset[str]:
        return self._game.signals
