"""Finds the places where the pawn can stand and the moves between them, by playing those moves.

Doors are tried both shut and open, so one survey serves whatever keys are held.
"""

import math
from functools import cached_property

import numpy as np

from leveleditor.analysis.budget import Budget, Spent
from leveleditor.analysis.kernels import SOURCES, entry, layout
from leveleditor.analysis.kernels.layout import FIRST_ACTOR_BIT, GROWING, SPARE_ROWS
from leveleditor.analysis.stages import timeless, volumes_in
from leveleditor.geometry.arrays import Floats, Ints, norm
from leveleditor.geometry.start import Start
from leveleditor.geometry.volumes import Volumes
from leveleditor.model import progress
from leveleditor.model.level import Level
from leveleditor.model.values import ZERO
from leveleditor.play import cache, warmup
from leveleditor.play.kernels.layout import FINISH, INPUT, KEY, NONE, STATE, Records, World
from leveleditor.play.world import Stage

# In the pawn's radii: half a metre for the usual one.
_CELL = 5 / 3
# Between calls of this many ticks, Python can notice that it should stop.
_TICKS_AT_ONCE = 50_000
# Enough for a maze of 400 by 400 cells, in under 2 GB.
MOST_PLACES = 1_600_000
_MOST_GOALS = 8
_MOST_SEEN = 128
_MOST_STOREYS = 32


class Survey:
    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.arrays = timeless(stage)
        self.world = world = World(*self.arrays)
        pawn = stage.level.pawn
        self.cell = _CELL * pawn.radius
        self.speed = max(pawn.walk_speed, pawn.run_speed)
        self._head = np.zeros(1, layout.HEAD)
        self._head["cell"], self._head["speed"], self._head["jump_height"] = self.cell, self.speed, pawn.jump_height
        lowest = min(world.nodes[1]["low"][1], stage.start.position[1])
        self._head["lowest"] = max(lowest, world.rules["kill_height"][0])
        self._tables = {name: np.zeros(0, kind) for name, kind in GROWING.items()}
        self._buckets = np.zeros(0, np.int32)
        state = np.zeros(1, STATE)
        state["respawn"] = stage.start.position
        bits = np.zeros(math.ceil((FIRST_ACTOR_BIT + len(world.actors)) / 8), np.uint8)
        self._pawn = state, bits, np.zeros(1, INPUT)
        self._joined = np.full(1 << 14, NONE, np.int64)
        self._tried = np.zeros(1 << 16, layout.TRIED)
        self._scratch = np.zeros(_MOST_SEEN, layout.SEEN), np.zeros((3, _MOST_STOREYS))
        self._unmet = np.isin(stage.actors.table["role"], (KEY, FINISH))
        self._make_room()

    def __getitem__(self, table: str) -> Records:
        """The rows in use of one of the `GROWING` tables."""
        return self._tables[table][: self._head[table][0]]

    @property
    def ticks(self) -> int:
        return int(self._head["ticks"][0])

    @cached_property
    def solids(self) -> Volumes:
        """All that blocks, but for doors."""
        boxes = self.world.boxes
        return volumes_in(boxes[boxes["actor"] == NONE])

    def is_done(self, finely: bool) -> bool:
        head = self._head[0]
        # The place in hand when the budget ran out was not explored to the end.
        return bool(
            head["ticks"] < head["limit"] and not head["queue"] and (not finely or head["refined"] == head["places"])
        )

    def explore(self, budget: Budget, ticks: int, finely: bool) -> None:
        """Goes on for about that many ticks. Ledges get their second look, `finely`, once all else is explored."""
        until = self.ticks + ticks
        while self.ticks < until and not self.is_done(finely):
            before, touches = self.ticks, len(self["touches"])
            self._head["limit"] = before + budget.left
            entry.explore(self.arrays, self._arrays(), before + min(_TICKS_AT_ONCE, budget.left), finely)
            self._unmet[self["touches"]["actor"][touches:]] = False
            budget.spend(self.ticks - before, "Exploring the level")
            if len(self["places"]) > MOST_PLACES:
                raise Spent(
                    f"The search found {MOST_PLACES:,} places to stand, all that it can hold, before it could tell."
                )
            self._make_room()

    def places_at(self, points: Floats) -> Ints:
        """For each point on a floor: the place found there, NONE, or NO_ROOM if the pawn cannot stand there."""
        found = np.zeros(len(points), np.int64)
        entry.locate(self.arrays, self._arrays(), np.ascontiguousarray(points, np.float64), found)
        return found

    def _arrays(self) -> tuple[Records, ...]:
        # The search leans towards the keys and finishes that it has not met, so that a huge level need not be filled.
        goals = self.world.actors["position"][self._unmet]
        goals = goals[np.argsort(norm(goals - self.stage.start.position), kind="stable")[:_MOST_GOALS]]
        return (
            self._head,
            *self._pawn,
            *self._tables.values(),
            self._buckets,
            self._joined,
            self._tried,
            goals,
            *self._scratch,
        )

    def _make_room(self) -> None:
        for name, table in self._tables.items():
            used = int(self._head[name][0])
            spare = 2 * SPARE_ROWS + (4 * len(self.world.actors) if name == "touches" else 0)
            if len(table) < used + spare:
                self._tables[name] = np.zeros(3 * (used + spare) // 2, table.dtype)
                self._tables[name].view(np.uint8)[: table.nbytes] = table.view(np.uint8)
        size = 1 << len(self._tables["places"]).bit_length()
        if size != len(self._buckets):
            self._buckets, self._head["indexed"] = np.full(size, NONE, np.int32), 0


def load_kernels() -> None:
    """Loads the route finder's kernels from the cache, or compiles them into it."""
    if not cache.is_complete(SOURCES):
        progress.report("Compiling the route finder, which happens only once")
    warmup.load_through(_call_entry_points, SOURCES)
    warmup.load_kernels()


def _call_entry_points() -> None:
    stage = Stage(Level(), Start(ZERO, 0.0))
    survey = Survey(stage)
    survey.explore(Budget(), 1, False)
    survey.places_at(np.zeros((0, 3)))
    states, bits = stage.new_state()
    entry.attempt(stage.arrays, states, bits, np.zeros(1, layout.MOVE), True, 0, np.zeros(1, INPUT))
    rows, costs = np.zeros(1, np.int32), np.zeros(0)
    entry.spread(rows, rows, rows, costs, np.zeros(0, layout.QUEUED), costs, rows)
