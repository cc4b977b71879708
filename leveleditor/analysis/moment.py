"""A real game at one tick, with the inputs that led to it. Trying a move gives a new moment and spoils nothing."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from leveleditor.analysis.budget import Budget
from leveleditor.analysis.ways import Ways
from leveleditor.core.facade import MoveFields
from leveleditor.core.records import INPUT, NONE, Bits, Records
from leveleditor.core.survey_records import ARRIVED, FINISHED, NO_JUMP, STOPPED
from leveleditor.geometry.arrays import Floats
from leveleditor.model.settings import Pawn
from leveleditor.play.world import Stage, pawn_record

# A call from Python costs about as much as this many ticks.
_CALL_TICKS = 50


@dataclass(frozen=True, slots=True)
class Moment:
    states: Records
    bits: Bits
    before: "Moment | None" = None
    tape: bytes = b""
    end: int = ARRIVED
    flew: bool = False

    @property
    def feet(self) -> Floats:
        return self.states["feet"][0]

    @property
    def ticks(self) -> int:
        return int(self.states["ticks"][0])

    @property
    def is_finished(self) -> bool:
        return self.end == FINISHED

    @property
    def is_alive(self) -> bool:
        return self.end in (ARRIVED, STOPPED, FINISHED)

    def inputs(self) -> list[dict[str, Any]]:
        """All that was held from the start, as `simulate` takes it."""
        tapes, moment = [], self
        while moment.before is not None:
            tapes.append(moment.tape)
            moment = moment.before
        return list(_merged(np.frombuffer(b"".join(reversed(tapes)), INPUT)))


class Player:
    def __init__(self, stage: Stage, budget: Budget, pawn: Pawn | None = None) -> None:
        self.stage, self._budget = stage, budget
        self._pawn = None if pawn is None else pawn_record(pawn)
        self._key_bits = {name: bit for bit, name in enumerate(stage.actors.bit_names[: stage.actors.key_count])}

    def at(self, feet: Floats | None = None) -> Moment:
        """Before the first tick: at the level's start, or with the feet put somewhere else."""
        states, bits = self.stage.new_state()
        states["lives"] = 1  # so that any harm ends the try
        if feet is not None:
            states["respawn"] = feet
        states["feet"] = states["respawn"]
        return Moment(states, bits)

    def holds(self, moment: Moment, key: str) -> bool:
        bit = self._key_bits[key]
        return bool(moment.bits[bit >> 3] >> (bit & 7) & 1)

    def go(self, moment: Moment, aim: Floats, *, halts: bool = True, jump_at: int = NO_JUMP, least: int = 0) -> Moment:
        point = aim[0], -math.inf, aim[2]
        return self.play(moment, (point, point, jump_at), halts, least)

    def if_at(self, moment: Moment, feet: Floats) -> Moment | None:
        """The moment, if its move has finished the game or arrived at about that height."""
        is_there = moment.end == ARRIVED and abs(moment.feet[1] - feet[1]) < self.stage.level.pawn.radius
        return moment if is_there or moment.is_finished else None

    def take(self, moment: Moment, ways: Ways, edge: int, halts: bool) -> Moment | None:
        """Plays one edge, from at or about its source. None if that does not lead to its target."""
        source, target, move = ways.source[edge], ways.target[edge], ways.edges["move"][edge]
        if (halts or move != NONE) and ways.places["on_ground"][source]:
            moment = self.go(moment, ways.feet[source])
        if move != NONE:
            moment = self.play(moment, ways.survey["moves"][move].item())
        if target == ways.nowhere:
            return moment if moment.is_finished else None
        return self.if_at(self.go(moment, ways.feet[target], halts=halts), ways.feet[target])

    def play(self, moment: Moment, move: MoveFields, halts: bool = True, least: int = 0) -> Moment:
        if moment.end not in (ARRIVED, STOPPED):
            return moment
        states, bits = moment.states.view(np.uint8).copy().view(moment.states.dtype), moment.bits.copy()
        played = self.stage.simulator.attempt(states, bits, move, halts, least, self._pawn)
        self._budget.spend(played.work + _CALL_TICKS, "Playing the route")
        return Moment(states, bits, moment, played.tape, played.end, played.flew)


def _merged(tape: Records) -> Iterator[dict[str, Any]]:
    firsts = np.flatnonzero(np.append(True, tape[1:] != tape[:-1])[: len(tape)])
    yaw = math.nan
    for ticks, (_, right, forward, heading, jump, run) in zip(
        np.diff(firsts, append=len(tape)).tolist(), tape[firsts].tolist(), strict=True
    ):
        held: dict[str, Any] = {"ticks": ticks}
        if right or forward:
            held["move"] = [right + 0.0, forward + 0.0]
        if heading != yaw:
            held["yaw"] = yaw = heading + 0.0
        yield held | {name: True for name, is_held in (("jump", jump), ("run", run and "move" in held)) if is_held}
