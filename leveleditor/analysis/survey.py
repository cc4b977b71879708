"""Finds the places where the pawn can stand and the moves between them, by playing those moves.

Doors are tried both shut and open, so one survey serves whatever keys are held.
"""

import math
from functools import cached_property

import numpy as np

from leveleditor.analysis.budget import Budget, Spent
from leveleditor.analysis.stages import timeless, volumes_in
from leveleditor.core.facade import Explorer
from leveleditor.core.records import FINISH, KEY, NONE, Records, World
from leveleditor.core.survey_records import FIRST_ACTOR_BIT, GROWING, SPARE_ROWS
from leveleditor.geometry.arrays import Floats, Ints, norm
from leveleditor.geometry.volumes import Volumes
from leveleditor.model.errors import OutOfMemory
from leveleditor.play.world import Stage

# In the pawn's radii: half a metre for the usual one.
_CELL = 5 / 3
# Between calls of this many ticks, Python can notice that it should stop.
_TICKS_AT_ONCE = 50_000
# Enough for a maze of 400 by 400 cells, in under 2 GB.
MOST_PLACES = 1_600_000
# Rows that each table starts with, and the factor that it grows by. Rows take no memory until they are written to.
_FIRST_ROWS = {
    "places": 1 << 15,
    "edges": 1 << 18,
    "moves": 1 << 15,
    "touches": 1 << 16,
    "snags": 1 << 14,
    "queue": 1 << 15,
}
_GROWTH = 3


class Survey:
    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        world, pawn = timeless(stage), stage.level.pawn
        self.cell = _CELL * pawn.radius
        self.speed = max(pawn.walk_speed, pawn.run_speed)
        self._spare = {name: 2 * SPARE_ROWS + 4 * len(world.actors) * (name == "touches") for name in GROWING}
        self._explorer = Explorer(
            world,
            {name: rows + self._spare[name] for name, rows in _FIRST_ROWS.items()},
            bit_bytes=math.ceil((FIRST_ACTOR_BIT + len(world.actors)) / 8),
        )
        head, lowest = self._head, min(world.nodes[1]["low"][1], stage.start.position[1])
        head["cell"], head["speed"], head["jump_height"] = self.cell, self.speed, pawn.jump_height
        head["lowest"] = max(lowest, world.rules["kill_height"][0])
        self._explorer.tables.state["respawn"] = stage.start.position
        self._unmet = np.isin(stage.actors.table["role"], (KEY, FINISH))

    def __getitem__(self, table: str) -> Records:
        """The rows in use of one of the `GROWING` tables."""
        return self._explorer.used(table)

    @property
    def world(self) -> World:
        return self._explorer.world

    @property
    def _head(self) -> Records:
        return self._explorer.tables.head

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
            pause, limit = before + min(_TICKS_AT_ONCE, budget.left), before + budget.left
            self._explorer.explore(pause, limit, finely, self._goals())
            self._unmet[self["touches"]["actor"][touches:]] = False
            budget.spend(self.ticks - before, "Exploring the level")
            if len(self["places"]) > MOST_PLACES:
                raise Spent(
                    f"The search found {MOST_PLACES:,} places to stand, all that it can hold, before it could tell."
                )
            self._make_room()

    def places_at(self, points: Floats) -> Ints:
        """For each point on a floor: the place found there, NONE, or NO_ROOM if the pawn cannot stand there."""
        return self._explorer.locate(points)

    def _goals(self) -> Floats:
        """The search leans towards the keys and finishes that it has not met, so a huge level need not be filled."""
        goals = self.world.actors["position"][self._unmet]
        return goals[np.argsort(norm(goals - self.stage.start.position), kind="stable")]

    def _make_room(self) -> None:
        needed = {name: len(self[name]) + spare for name, spare in self._spare.items()}
        sizes = {name: len(getattr(self._explorer.tables, name)) for name in GROWING}
        if any(needed[name] > sizes[name] for name in GROWING):
            try:
                self._explorer.resize({name: max(sizes[name], _GROWTH * needed[name]) for name in GROWING})
            except OutOfMemory:
                raise Spent("The search ran out of memory before it could tell.") from None
