"""Plays a level from a script."""

from collections.abc import Iterable, Iterator, Mapping, Sized
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from leveleditor.core.records import INPUT, Records
from leveleditor.geometry.arrays import Bools, Floats
from leveleditor.model.errors import LevelError, enough_memory
from leveleditor.model.level import Level
from leveleditor.play.game import Game
from leveleditor.play.inputs import Outcome, row_of

# This is over 55 hours of play, and 500 MB of positions.
MAX_TICKS = 20_000_000
_INPUTS_PER_BATCH = 1024
# Between calls of this many ticks, Python can notice Ctrl+C.
_TICKS_PER_BATCH = 1 << 16


@dataclass(frozen=True, eq=False)
class Simulation:
    """How a run went. `positions` (the feet) and `on_ground` have a row for the start and one for each tick."""

    positions: Floats
    on_ground: Bools
    outcome: Outcome
    lives: int
    coins: int
    keys: frozenset[str]
    signals: frozenset[str] = frozenset()


@enough_memory()
def simulate(level: Level, inputs: Iterable[Mapping[str, Any]]) -> Simulation:
    """Plays inputs such as `{"ticks": 100, "move": [0, 1], "yaw": 90}` until they end, or the run does."""
    if not isinstance(level, Level):
        raise LevelError(f"simulate takes a Level, such as load() gives, not {type(level).__name__}")
    if isinstance(inputs, str | bytes | Mapping) or not isinstance(inputs, Iterable):
        raise LevelError(f'inputs must be a list such as [{{"ticks": 100}}], not {type(inputs).__name__}')
    return played_through(Game(level), inputs)


def played_through(game: Game, inputs: Iterable[Mapping[str, Any]]) -> Simulation:
    # A list is checked whole, so a mistake in it shows however soon the run ends. A generator may be endless.
    return play_batches(game, list(_batches(inputs)) if isinstance(inputs, Sized) else _batches(inputs))


def play_batches(game: Game, batches: Iterable[Records]) -> Simulation:
    """Plays arrays of `INPUT`s, and uses them up."""
    positions, on_ground = [game.feet[None]], [np.array([game.on_ground])]
    for batch in batches:
        while game.outcome == "playing" and (ticks := min(int(batch["ticks"].sum()), _TICKS_PER_BATCH)):
            if game.ticks >= MAX_TICKS:
                raise LevelError(f"inputs: the run has not ended after {MAX_TICKS:,} ticks; give it fewer")
            feet, grounded = np.empty((ticks, 3)), np.empty(ticks, bool)
            played = game.play(batch, feet, grounded)
            positions.append(feet[:played])
            on_ground.append(grounded[:played])
        if game.outcome != "playing":
            break
    trace = np.concatenate(positions), np.concatenate(on_ground)
    return Simulation(*trace, game.outcome, game.lives, game.coins, game.keys, game.signals)


def _batches(inputs: Iterable[object]) -> Iterator[Records]:
    rows = (row_of(held, index) for index, held in enumerate(inputs))
    while some := list(islice(rows, _INPUTS_PER_BATCH)):
        yield np.array(some, INPUT)
