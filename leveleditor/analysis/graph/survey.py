"""Finds the places where the pawn can stand and the moves between them, by playing those moves.

Doors are tried shut and open, and other objects there and absent, so one survey serves all keys and signals.
"""

from functools import cached_property

import numpy as np

from leveleditor.analysis.graph.budget import Budget, BudgetExhausted
from leveleditor.analysis.graph.moments import moments_of
from leveleditor.analysis.graph.static_world import StaticWorld, volumes_in
from leveleditor.core.facade import Explorer
from leveleditor.core.records import FINISH, KEY, NONE, READ, SWITCH, Records, World
from leveleditor.core.survey_records import GROWING_TABLES, ROWS_PER_TRIAL, SPARE_ROWS
from leveleditor.geometry.arrays import Floats, Ints, norm
from leveleditor.geometry.boxes import Volumes
from leveleditor.model.errors import OutOfMemory
from leveleditor.play.world import CompiledLevel

# The grid's spacing is this many pawn radii, which is half a metre for the default pawn.
_CELL = 5 / 3
# Python can cancel the work between calls of this many ticks.
_TICKS_PER_BATCH = 50_000
# This is enough for a maze of 400 by 400 cells, and takes under 2 GB.
MAX_PLACES = 1_600_000
# Each table starts with these rows, and grows by the factor below. Rows take no memory until they are written to.
_FIRST_ROWS = {
    "places": 1 << 15,
    "edges": 1 << 18,
    "moves": 1 << 15,
    "touches": 1 << 16,
    "near_misses": 1 << 14,
    "queue": 1 << 15,
}
_GROWTH = 3
# The search is guided towards the actors with these roles.
_GOAL_ROLES = (KEY, FINISH, SWITCH)


class Survey:
    """A `coarseness` above 1 widens the grid by that factor. Such a survey finds some routes cheaply, but not all."""

    def __init__(self, compiled: CompiledLevel, coarseness: int = 1) -> None:
        self.compiled = compiled
        self.static = StaticWorld(compiled)
        world, pawn, bits = self.static.world, compiled.level.pawn, self.static.start_bits
        self.cell = _CELL * pawn.radius * coarseness
        self.speed = max(pawn.walk_speed, pawn.run_speed)
        self._spare = dict.fromkeys(GROWING_TABLES, 2 * SPARE_ROWS)
        self._spare["touches"] += ROWS_PER_TRIAL * len(world.log)  # The kernel `has_room` keeps this many back.
        moments, first_moments = moments_of(compiled.actors, 2 * self.cell)
        self._explorer = Explorer(
            world,
            {name: rows + self._spare[name] for name, rows in _FIRST_ROWS.items()},
            {"bits": bits, "probe_bits": len(bits), "moments": moments, "first_moments": first_moments},
        )
        head, lowest = self._head, min(world.nodes[1]["low"][1], compiled.start.position[1])
        head["cell"], head["speed"], head["is_coarse"] = self.cell, self.speed, coarseness > 1
        # A path through blocks is longer than the pawn's, which would make a timer seem too short.
        head["has_blocks"] = not compiled.actors.table["timer_ticks"].any()
        self.lowest = max(lowest, world.rules["kill_height"][0])
        head["lowest"] = self.lowest
        self._explorer.tables.state["respawn"] = compiled.start.position
        roles = compiled.actors.table["role"]
        # The `INPUT`s of each move that is played as a script.
        self.scripts: dict[int, Records] = {}
        self._is_unvisited_goal = np.zeros(len(world.actors), bool)
        self._is_unvisited_goal[: len(roles)] = np.isin(roles, _GOAL_ROLES)

    def __getitem__(self, table: str) -> Records:
        """Returns the rows in use of one of the `GROWING_TABLES`."""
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

    @property
    def is_cut_short(self) -> bool:
        """Whether some place had more doors, conditions or movers near it than are tried."""
        return bool(self._head["is_cut_short"][0])

    @cached_property
    def solids(self) -> Volumes:
        """Everything that always blocks the pawn, in the same place."""
        boxes = self.world.boxes
        return volumes_in(boxes[boxes["actor"] == NONE])

    def is_done(self, fine_pass: bool) -> bool:
        head = self._head[0]
        # If the budget ran out, the last place was not explored to the end.
        return bool(
            head["ticks"] < head["limit"] and not head["queue"] and (not fine_pass or head["refined"] == head["places"])
        )

    def explore(self, budget: Budget, ticks: int, fine_pass: bool) -> None:
        """Explores for about that many more ticks. The fine pass begins only when no new places are left."""
        until = self.ticks + ticks
        while self.ticks < until and not self.is_done(fine_pass):
            before, touches = self.ticks, len(self["touches"])
            pause, limit = min(before + min(_TICKS_PER_BATCH, budget.left), until), before + budget.left
            self._explorer.explore(pause, limit, fine_pass, self.goals())
            self._note_visits(self["touches"][touches:])
            budget.spend(self.ticks - before, "Exploring the level")
            if len(self["places"]) > MAX_PLACES:
                raise BudgetExhausted(
                    f"The search found {MAX_PLACES:,} places to stand, all that it can hold, before it could tell."
                )
            self._make_room()

    def _note_visits(self, touches: Records) -> None:
        self._is_unvisited_goal[touches["subject"][touches["kind"] != READ]] = False

    def load(self, tables: dict[str, Records], is_cut_short: bool) -> None:
        """Gives a new survey these rows of the `GROWING_TABLES`, as if it had found them."""
        self._explorer.resize(
            {name: max(_FIRST_ROWS[name], 2 * len(tables[name])) + spare for name, spare in self._spare.items()}
        )
        for name, rows in tables.items():
            self._explorer.fill(name, rows)
        self._head["is_cut_short"] = is_cut_short
        self._note_visits(tables["touches"])

    def try_script(self, budget: Budget, source: int, script: Records) -> None:
        before, first = self.ticks, len(self["moves"])
        self._explorer.try_script(source, script, before + budget.left)
        self.scripts |= dict.fromkeys(range(first, len(self["moves"])), script)
        self._make_room()
        budget.spend(self.ticks - before, "Exploring the level")

    def places_at(self, points: Floats) -> Ints:
        """Finds the place at each point on a floor.

        It is NONE if there is none, and NO_ROOM if the pawn does not fit.
        """
        return self._explorer.locate(points)

    def goals(self) -> Floats:
        """Returns the goals that are not yet touched. Heading for them saves filling a huge level."""
        goals = self.world.actors["position"][self._is_unvisited_goal]
        return goals[np.argsort(norm(goals - self.compiled.start.position), kind="stable")]

    def _make_room(self) -> None:
        needed = {name: len(self[name]) + spare for name, spare in self._spare.items()}
        sizes = {name: len(getattr(self._explorer.tables, name)) for name in GROWING_TABLES}
        if any(needed[name] > sizes[name] for name in GROWING_TABLES):
            try:
                self._explorer.resize({name: max(sizes[name], _GROWTH * needed[name]) for name in GROWING_TABLES})
            except OutOfMemory:
                raise BudgetExhausted("The search ran out of memory before it could tell.") from None
