"""The core's interface to Python. Each object has a memory of its own, and serves one thread at a time."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from leveleditor.core.instance import Contents, Instance, compiled_module, copy_bytes
from leveleditor.core.records import NONE, PLAYING, SOUNDS, Bits, Ears, Records, Run, World
from leveleditor.core.survey_records import GROWING_TABLES, MAX_FLOORS, Attempt, Graph, StateSearch, Tables
from leveleditor.geometry.arrays import Bools, Floats, Ints

# One call takes at most this many ticks or points. They cost a hundred times more than the call itself.
_BATCH_ROWS = 4096
# This is more than the longest move.
_INPUT_LOG_TICKS = 1 << 16
_FIXED_TABLES = {
    "joined": 1 << 14,  # the two hash tables need a power of two
    "tried": 1 << 16,
    "goals": 8,
    "seen": 128,
    "floors": 3 * MAX_FLOORS,
    "choices": 256,
    "movers": 64,
    "script": 1024,
    "points": _BATCH_ROWS,
    "found": _BATCH_ROWS,
}
# These are the fields of a `MOVE`.
MoveFields = tuple[ArrayLike, ArrayLike, int, int, int, int]


def load_module() -> None:
    """Compiles the module now, so that the first game does not wait for it."""
    compiled_module()


class MoveResult(NamedTuple):
    end: int
    work: int  # the cost in ticks, where a tick among many boxes counts as several
    left_ground: bool
    input_log: bytes  # an `INPUT` for each tick


class Simulator:
    """Plays in one world. A state is one `STATE` and its bits, which belong to the caller and change in place."""

    def __init__(self, world: World, bit_bytes: int) -> None:
        batches = dict.fromkeys(("inputs", "feet", "on_ground"), _BATCH_ROWS)
        run = {"bits": bit_bytes, "touching": len(world.boxes), **batches}
        ears, attempt = {"was_shown": len(world.actors), "gains": len(SOUNDS)}, {"input_log": _INPUT_LOG_TICKS}
        self._core = core = Instance({World: world._asdict(), Run: run, Attempt: attempt, Ears: ears})
        self.world, self._run, self._attempt = core[World], core[Run], core[Attempt]
        self._state_bytes = self._run.state.view(np.uint8)

    def play(self, state: Records, bits: Bits, inputs: Records, feet: Floats, on_ground: Bools) -> int:
        """Consumes `INPUT`s and writes a row a tick, until either runs out or the run ends. Returns the rows written.

        It counts the inputs' ticks down, so that a second call goes on from where the first stopped.
        """
        run, played, used = self._run, 0, 0
        while True:
            some = inputs[used : used + _BATCH_ROWS]
            copy_bytes(run.inputs, some)
            run.head[0] = len(some), min(len(feet) - played, _BATCH_ROWS)
            self._call("play", state, bits)
            done, ticks = run.head.item()
            copy_bytes(some, run.inputs[: len(some)])
            feet[played : played + ticks], on_ground[played : played + ticks] = run.feet[:ticks], run.on_ground[:ticks]
            played, used = played + ticks, used + done
            if played == len(feet) or used == len(inputs) or state["outcome"][0] != PLAYING:
                return played

    def take_events(self) -> Records:
        """Returns the `EVENT`s since the last call, as far as the log could hold them."""
        events = self.world.log[: self.world.scratch["events"][0]].copy()
        self.world.scratch["events"] = 0
        return events

    def hear(self, state: Records, bits: Bits) -> Floats:
        """Returns the left and the right volume of each of the `SOUNDS` that have begun since the last call."""
        self._call("hear", state, bits)
        return self._core[Ears].gains

    def touching(self, state: Records, bits: Bits) -> Records:
        """Returns a `TOUCHING` for each box that the pawn touches."""
        self._call("touching", state, bits)
        return self._run.touching[: self._run.head["rows"][0]].copy()

    def attempt(
        self, state: Records, bits: Bits, move: MoveFields, must_stop: bool, pawn: Records | None = None
    ) -> MoveResult:
        """Steers through a move. If `pawn` is given, it replaces the world's."""
        head, own = self._attempt.head, self.world.pawn.tobytes()
        self._attempt.move[0], head[0] = move, (must_stop, False, 0, 0, 0)
        if pawn is not None:
            self.world.pawn[:] = pawn
        self._call("attempt", state, bits)
        if pawn is not None:
            self.world.pawn[:] = np.frombuffer(own, pawn.dtype)
        _, left_ground, end, ticks, work = head.item()
        return MoveResult(end, work, left_ground, self._attempt.input_log[:ticks].tobytes())

    def _call(self, entry_point: str, state: Records, bits: Bits) -> None:
        state_bytes = state.view(np.uint8)
        self._state_bytes[:], self._run.bits[:] = state_bytes, bits
        self._core.call(entry_point)
        state_bytes[:], bits[:] = self._state_bytes, self._run.bits


class Explorer:
    """Fills the tables of a survey of one world."""

    def __init__(self, world: World, rows: dict[str, int], given: Contents) -> None:
        """`rows` has a size for each of the `GROWING_TABLES`, and `given` the tables that depend on the world."""
        self._load(world, {**_FIXED_TABLES, **given}, rows)
        self.tables.joined[:] = NONE

    def _load(self, world: World, tables: Contents, rows: dict[str, int]) -> None:
        buckets = 1 << rows["places"].bit_length()
        self._core = Instance({World: world._asdict(), Tables: {**tables, **rows, "buckets": buckets}})
        self.world, self.tables = self._core[World], self._core[Tables]
        self.tables.buckets[:], self.tables.head["indexed"] = NONE, 0

    def used(self, table: str) -> Records:
        """Returns the rows in use of one of the `GROWING_TABLES`."""
        return getattr(self.tables, table)[: self.tables.head[table][0]]

    def fill(self, table: str, rows: Records) -> None:
        self.tables.head[table] = len(rows)
        copy_bytes(self.used(table), rows)

    def resize(self, rows: dict[str, int]) -> None:
        """Moves to a new memory, with these sizes for the `GROWING_TABLES`. Earlier views keep what they held."""
        used = {name: self.used(name) for name in GROWING_TABLES}
        self._load(self.world, self.tables._asdict(), rows)
        for name, table in used.items():
            copy_bytes(getattr(self.tables, name), table)

    def explore(self, until: int, limit: int, fine_pass: bool, goals: Floats) -> None:
        """Explores up to a tick count, guided towards the first few goals. It stops early if a table is full."""
        head, goals = self.tables.head, goals[: len(self.tables.goals)]
        head["until"], head["limit"], head["fine_pass"], head["goals"] = until, limit, fine_pass, len(goals)
        self.tables.goals[: len(goals)] = goals
        self._core.call("explore")

    def try_script(self, source: int, script: Records, limit: int) -> None:
        """Plays `INPUT`s from a place, and makes edges of them. A script that is too long is left untried."""
        head = self.tables.head
        if len(script) <= len(self.tables.script):
            self.tables.script[: len(script)] = script
            head["script"], head["source"], head["limit"] = len(script), source, limit
            self._core.call("try_script")

    def locate(self, points: Floats) -> Ints:
        """Finds the place at each point on a floor.

        It is NONE if there is none, and NO_ROOM if the pawn does not fit.
        """
        found = np.zeros(len(points), np.int64)
        for first in range(0, len(points), _BATCH_ROWS):
            some = points[first : first + _BATCH_ROWS]
            self.tables.points[: len(some)], self.tables.head["points"] = some, len(some)
            self._core.call("locate")
            found[first : first + len(some)] = self.tables.found[: len(some)]
        return found


class StateTree:
    """The states that the pawn can get into from some `PLACE`s, within a bounding box."""

    def __init__(self, world: World, bit_bytes: int, roots: Records, low: Floats, high: Floats, rows: int) -> None:
        tables = {"roots": roots, "nodes": rows, "states": rows, "cells": 4 << rows.bit_length(), "bits": bit_bytes}
        self._core = Instance({World: world._asdict(), StateSearch: tables})
        self._search = self._core[StateSearch]
        self._search.head["low"], self._search.head["high"] = low, high

    def grow(self, ticks: int) -> int:
        """Searches for about that many ticks. Returns how many it took, which is 0 when it can do no more."""
        head = self._search.head
        before = int(head["ticks"][0])
        head["until"] = before + ticks
        self._core.call("search_states")
        return int(head["ticks"][0]) - before

    def found(self) -> tuple[Records, Records]:
        """Returns the `STATE_NODE`s and their `STATE`s."""
        count = self._search.head["nodes"][0]
        return self._search.nodes[:count], self._search.states[:count]


class PathFinder:
    """Dijkstra's search in one directed graph, whose edge n leads from `starts[n]` to `ends[n]`."""

    def __init__(self, nodes: int, starts: Records, ends: Records) -> None:
        order = np.argsort(starts, kind="stable")
        firsts = np.concatenate([[0], np.cumsum(np.bincount(starts, minlength=nodes))])
        scratch = {"costs": len(order), "heap": nodes + len(order), "best": nodes, "parent_edge": nodes}
        self._core = Instance({Graph: {"firsts": firsts, "edges": order, "ends": ends[order], **scratch}})
        self._graph = self._core[Graph]

    def edges_from(self, node: int) -> Records:
        return self._graph.edges[self._graph.firsts[node] : self._graph.firsts[node + 1]]

    def search(
        self, sources: Ints | Bools | int, costs: Floats, initial: Floats | float = 0.0, limit: float = np.inf
    ) -> tuple[Floats, Records]:
        """Returns each node's least cost from any source, and the edge that it is reached by (or NONE).

        The sources begin at their `initial` costs. No edge is begun at a cost above the limit.
        """
        graph = self._graph
        graph.costs[:], graph.best[:], graph.parent_edge[:] = costs, np.inf, NONE
        graph.best[sources], graph.limit[0] = initial, limit
        self._core.call("dijkstra")
        return graph.best.copy(), graph.parent_edge.copy()
