"""A bot that plays moves in the real level. Each move makes a new snapshot, so a search can branch freely."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from leveleditor.analysis.graph.budget import Budget
from leveleditor.analysis.graph.nav_graph import NavGraph
from leveleditor.analysis.graph.state_search import inputs_along
from leveleditor.core import records
from leveleditor.core.facade import MoveFields
from leveleditor.core.records import INPUT, NONE, TICK, Bits, Records
from leveleditor.core.survey_records import ARRIVED, FELL, FINISHED, HARMED, HEADINGS, LAUNCHED, NO_JUMP, STOPPED
from leveleditor.geometry.arrays import Floats, norm
from leveleditor.model.settings import Pawn
from leveleditor.play.world import CompiledLevel, pawn_record

# A call from Python costs about as much as this many ticks.
_CALL_TICKS = 50
# In ticks. A longer wait is played in parts, because the length of one move is limited.
_LONGEST_WAIT = 10_000
# In metres. A pawn that came too fast, and has stopped this far beyond a place, goes back to it.
_OVERSHOOT = 0.002
_PLAYING_ENDS = (ARRIVED, STOPPED, LAUNCHED)
_END_OF_OUTCOME = {records.PLAYING: ARRIVED, records.FINISHED: FINISHED, records.FAILED: HARMED}


@dataclass(frozen=True, slots=True)
class Snapshot:
    """A game at one tick, linked to the snapshots and the inputs that led to it."""

    states: Records
    bits: Bits
    before: "Snapshot | None" = None
    input_log: bytes = b""
    end: int = ARRIVED
    left_ground: bool = False

    @property
    def feet(self) -> Floats:
        return self.states["feet"][0]

    @property
    def ticks(self) -> int:
        return int(self.states["ticks"][0])

    @property
    def flips(self) -> int:
        return int(self.states["flips"][0])

    @property
    def checkpoint(self) -> int:
        return int(self.states["checkpoint"][0])

    def altered(self, **fields: object) -> "Snapshot":
        """Returns a copy with other values in its state. No inputs lead to it, so it serves only for trials."""
        states = self.states.copy()
        for name, value in fields.items():
            states[name] = value
        return Snapshot(states, self.bits.copy())

    def has_bit(self, bit: int) -> bool:
        return bool(self.bits[bit >> 3] >> (bit & 7) & 1)

    @property
    def is_finished(self) -> bool:
        return self.end == FINISHED

    @property
    def is_alive(self) -> bool:
        return self.end in (ARRIVED, STOPPED, LAUNCHED, FINISHED)

    def inputs(self) -> list[dict[str, Any]]:
        """Returns all the inputs since the start, in the form that `simulate` takes."""
        return list(merged(self.log()))

    def log(self) -> Records:
        """Returns an `INPUT` for each tick since the start."""
        return np.frombuffer(self.log_since(None), INPUT)

    def log_since(self, earlier: "Snapshot | None") -> bytes:
        logs, snapshot = [], self
        while snapshot.before is not None and snapshot is not earlier:
            logs.append(snapshot.input_log)
            snapshot = snapshot.before
        return b"".join(reversed(logs))


class Bot:
    def __init__(self, compiled: CompiledLevel, budget: Budget, pawn: Pawn | None = None) -> None:
        self.compiled, self._budget = compiled, budget
        self._pawn = None if pawn is None else pawn_record(pawn)

    def has_switched(self, before: Snapshot, after: Snapshot) -> bool:
        """Checks whether a switch has changed a signal that anything depends on."""
        actors = self.compiled.actors
        bits = (actors.signal_bits[name] for name in actors.used_signals)
        return after.flips != before.flips and any(after.has_bit(bit) != before.has_bit(bit) for bit in bits)

    def at(self, feet: Floats | None = None) -> Snapshot:
        """Returns a new game, at the level's start or with the feet somewhere else."""
        states, bits = self.compiled.new_state()
        states["lives"] = 1  # Any harm then ends the attempt.
        if feet is not None:
            states["respawn"] = feet
        states["feet"] = states["respawn"]
        return Snapshot(states, bits)

    def go(
        self,
        snapshot: Snapshot,
        aim: Floats,
        frame: int = NONE,
        *,
        must_stop: bool = True,
        jump_at: int = NO_JUMP,
        wait: int = 0,
    ) -> Snapshot:
        """Heads for a point that moves with a frame, and takes at least `wait` ticks."""
        point = aim[0], -math.inf, aim[2]
        return self.play(snapshot, (point, point, jump_at, frame, wait, NONE), must_stop)

    def feet_in(self, snapshot: Snapshot, frame: int) -> Floats:
        if frame == NONE:
            return snapshot.feet
        return snapshot.feet - self.compiled.actors.motions.track(frame, np.array(snapshot.ticks * TICK))

    def arrived_at(self, snapshot: Snapshot, feet: Floats, frame: int = NONE) -> Snapshot | None:
        """Returns the snapshot if its move finished the game or arrived at about that height."""
        is_there = (
            snapshot.end == ARRIVED
            and abs(self.feet_in(snapshot, frame)[1] - feet[1]) < self.compiled.level.pawn.radius
        )
        return snapshot if is_there or snapshot.is_finished else None

    def go_to(
        self, snapshot: Snapshot, graph: NavGraph, place: int, *, must_stop: bool = True, wait: int = 0
    ) -> Snapshot | None:
        """Returns None unless going straight for a place gets there."""
        feet, frame = graph.feet[place], int(graph.frame[place])
        for _ in range(wait // _LONGEST_WAIT):
            snapshot = self.go(snapshot, feet, frame, wait=_LONGEST_WAIT)
        return self.arrived_at(
            self.go(snapshot, feet, frame, must_stop=must_stop, wait=wait % _LONGEST_WAIT), feet, frame
        )

    def can_stop_at(self, snapshot: Snapshot, graph: NavGraph, place: int, since: Snapshot) -> bool:
        """Checks that the pawn can come to rest there, with no switch having changed a signal since a snapshot."""
        stopped = self.go_to(snapshot, graph, place)
        return stopped is not None and (stopped.is_finished or not self.has_switched(since, stopped))

    def begin(self, snapshot: Snapshot, graph: NavGraph, edge: int, must_stop: bool) -> Snapshot:
        """Plays all of an edge but the last walk to its target."""
        source, move = graph.source[edge], graph.edges["move"][edge]
        if (must_stop or move != NONE) and graph.places["on_ground"][source]:
            feet, frame = graph.feet[source], int(graph.frame[source])
            snapshot = self.go(snapshot, feet, frame)
            if move != NONE and norm(self.feet_in(snapshot, frame) - feet) > _OVERSHOOT:
                snapshot = self.go(snapshot, feet, frame)
        if (script := graph.survey.scripts.get(move)) is not None:
            landed = self.play_from(snapshot, graph.feet[source], script)
            return self.go(landed, landed.feet)
        return snapshot if move == NONE else self.play(snapshot, graph.survey["moves"][move].item())

    def take(self, snapshot: Snapshot, graph: NavGraph, edge: int, must_stop: bool) -> Snapshot | None:
        """Plays one edge, from at or near its source. Returns None if that does not lead to its target."""
        snapshot, target = self.begin(snapshot, graph, edge, must_stop), graph.target[edge]
        if target == graph.death_node or snapshot.is_finished:
            return snapshot if snapshot.is_finished else None
        if not graph.places["on_ground"][target]:
            is_near = norm(snapshot.feet - graph.feet[target]) < 3 * graph.survey.cell
            return snapshot if snapshot.end == LAUNCHED and is_near else None
        return self.go_to(snapshot, graph, target, must_stop=must_stop)

    def die(self, snapshot: Snapshot, graph: NavGraph, place: int, edge: int, wait: int) -> Snapshot | None:
        """Loses a life on an edge, or by a walk or a wait at a place. Returns the game after the respawn."""
        feet, frame = graph.feet[place], int(graph.frame[place])
        if edge == NONE:
            aims = [feet, *(feet + np.array([x, 0, z]) * 2 * graph.survey.cell for x, z in HEADINGS)]
            tries = (self.go(self.go(snapshot, feet, frame), aim, frame, wait=wait) for aim in aims)
        else:
            begun, target = self.begin(snapshot, graph, edge, must_stop=True), graph.target[edge]
            ends = (place, place if target == graph.death_node else target)
            tries = (self.go(begun, graph.feet[end], int(graph.frame[end]), wait=wait) for end in ends)
        dead = next((each for each in tries if each.end in (HARMED, FELL)), None)
        if dead is None:
            return None
        # The same inputs are played again, with a life to spare.
        return self.play_inputs(snapshot, np.frombuffer(dead.log_since(snapshot), INPUT), lives=2)

    def play_from(self, snapshot: Snapshot, feet: Floats, inputs: Records) -> Snapshot:
        """Plays inputs from exactly a point. They do not steer, so the last millimetre is made up first."""
        pawn = self.compiled.level.pawn
        # It takes a tick to move, and one to stop.
        x, _, z = np.outer((feet - snapshot.feet) / (TICK * max(pawn.walk_speed, pawn.run_speed)), [1, 0])
        nudge = inputs_along(x, z, float(inputs["yaw"][0]), pawn)
        return self.play_inputs(snapshot, np.concatenate([nudge, inputs], dtype=INPUT))

    def play_inputs(self, snapshot: Snapshot, inputs: Records, lives: int = 1) -> Snapshot:
        if snapshot.end not in _PLAYING_ENDS:
            return snapshot
        log, states, bits = np.repeat(inputs, inputs["ticks"]), snapshot.states.copy(), snapshot.bits.copy()
        log["ticks"], states["lives"] = 1, lives
        ticks = self.compiled.simulator.play(
            states, bits, log.copy(), np.empty((len(log), 3)), np.empty(len(log), bool)
        )
        self._budget.spend(ticks + _CALL_TICKS, "Playing the route")
        end = _END_OF_OUTCOME[int(states["outcome"][0])]
        return Snapshot(states, bits, snapshot, log[:ticks].tobytes(), end, left_ground=True)

    def play(self, snapshot: Snapshot, move: MoveFields, must_stop: bool = True) -> Snapshot:
        if snapshot.end not in _PLAYING_ENDS:
            return snapshot
        states, bits = snapshot.states.view(np.uint8).copy().view(snapshot.states.dtype), snapshot.bits.copy()
        played = self.compiled.simulator.attempt(states, bits, move, must_stop, self._pawn)
        self._budget.spend(played.work + _CALL_TICKS, "Playing the route")
        return Snapshot(states, bits, snapshot, played.input_log, played.end, played.left_ground)


def merged(input_log: Records) -> Iterator[dict[str, Any]]:
    """Run-length encodes a log of inputs."""
    firsts = np.flatnonzero(np.append(True, input_log[1:] != input_log[:-1])[: len(input_log)])
    yaw = math.nan
    for ticks, (_, right, forward, heading, jump, run) in zip(
        np.diff(firsts, append=len(input_log)).tolist(), input_log[firsts].tolist(), strict=True
    ):
        held: dict[str, Any] = {"ticks": ticks}
        if right or forward:
            held["move"] = [right + 0.0, forward + 0.0]
        if heading != yaw:
            held["yaw"] = yaw = heading + 0.0
        yield held | {name: True for name, is_held in (("jump", jump), ("run", run and "move" in held)) if is_held}
