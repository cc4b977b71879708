"""The player's input: as a record for one tick, and as the dicts of a script or a run file."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from leveleditor.core import records
from leveleditor.core.records import Records
from leveleditor.model import values
from leveleditor.model.errors import LevelError

Outcome = Literal["playing", "finished", "failed"]


TICK = records.TICK
_MAX_TICKS = 10**15
_KEYS = ("ticks", "move", "yaw", "pitch", "jump", "run")

# These are the fields of `records.INPUT`.
InputRow = tuple[int, float, float, float, bool, bool]
# This is the record of a run's inputs. A yaw of NaN keeps the pawn's heading, and pitch is always filled in.
HELD = np.dtype(
    [
        ("ticks", np.int64),
        *((name, float) for name in ("right", "forward", "yaw", "pitch")),
        ("jump", "?"),
        ("run", "?"),
    ]
)


@dataclass(frozen=True)
class Controls:
    """`move` is (right, forward). Pitch only aims the eye."""

    move: tuple[float, float] = (0.0, 0.0)
    yaw: float = 0.0
    pitch: float = 0.0
    jump: bool = False
    run: bool = False

    def row(self) -> InputRow:
        return 1, *_move(self.move), _finite(self.yaw, "yaw"), self.jump, self.run


def row_of(held: object, index: int) -> InputRow:
    """Checks one input of a list. Nothing is rounded, so a recording replays exactly."""
    try:
        if not isinstance(held, dict | Mapping):
            raise LevelError(f'must be a dict such as {{"ticks": 100, "move": [0, 1]}}, not {held!r}')
        for key in held:
            values.one_of(key, "key", _KEYS)
        if "ticks" not in held:
            raise LevelError('needs "ticks": how many hundredths of a second it is held for')
        _finite(held.get("pitch", 0.0), "pitch")
        return (
            values.whole(held["ticks"], "ticks", 0, _MAX_TICKS),
            *_move(held.get("move", (0.0, 0.0))),
            _finite(held["yaw"], "yaw") if "yaw" in held else math.nan,
            values.flag(held.get("jump", False), "jump"),
            values.flag(held.get("run", False), "run"),
        )
    except LevelError as error:
        raise LevelError(f"inputs[{index}]: {error}") from None


def held_of(inputs: Iterable[Any]) -> Records:
    """Checks a list of inputs, and returns it as `HELD` records."""
    rows, pitch = [], 0.0
    for index, held in enumerate(inputs):
        row = row_of(held, index)
        pitch = held.get("pitch", pitch)
        rows.append((*row[:4], pitch, *row[4:]))
    return np.array(rows, HELD)


def steps_of(inputs: Records) -> Records:
    """Converts `HELD` records to the kernels' `INPUT`s."""
    steps = np.zeros(len(inputs), records.INPUT)
    for name in records.INPUT.names or ():
        steps[name] = inputs[name]
    return steps


def _move(move: Any) -> tuple[float, float]:
    try:
        right, forward = move
    except (TypeError, ValueError):
        raise LevelError(f"move must be two numbers, [right, forward], not {move!r}") from None
    right, forward = _finite(right, "move"), _finite(forward, "move")
    # The step scales a long move to 1; this only keeps it from overflowing on the way.
    longest = max(abs(right), abs(forward), 1.0)
    return right / longest, forward / longest


def _finite(value: Any, what: str) -> float:
    try:
        if not isinstance(value, bool) and math.isfinite(value):
            return float(value)
    except (TypeError, OverflowError):
        pass
    raise LevelError(f"{what} must be a finite number, not {value!r}")
