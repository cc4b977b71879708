"""Mends a proof that an edit has broken, by splicing a short detour into its inputs."""

from contextlib import suppress
from itertools import islice

import numpy as np
from msgspec.structs import replace

from leveleditor.analysis.findings import Solution
from leveleditor.analysis.graph.budget import Budget, BudgetExhausted
from leveleditor.analysis.graph.state_search import inputs_along
from leveleditor.analysis.graph.survey import Survey
from leveleditor.analysis.route.bot import Bot, Snapshot, merged
from leveleditor.analysis.route.proof import Proof
from leveleditor.analysis.route.search import RouteSearch
from leveleditor.analysis.route.timing import common_period
from leveleditor.core.records import HAZARD, NONE, TICK, Records
from leveleditor.geometry.arrays import UP, Floats, as_vec3, norm
from leveleditor.geometry.start import Start, start_of
from leveleditor.model.level import Level
from leveleditor.model.shapes import LevelObject, Sphere
from leveleditor.model.wiring import is_present
from leveleditor.play.world import CompiledLevel

# A repair may take this many ticks, and this many more for each tick of the route.
_TICKS, _TICKS_PER_ROUTE_TICK = 250_000, 12
# A detour is short, so the first round of its survey has only this many ticks.
_FIRST_TICKS = 8_000
# A route may cross what has changed several times, as on the way to a key and back.
_MAX_DETOURS = 8
# In ticks from the break. The route is left at the first of these that will do, and joined again likewise.
_LEAVING, _JOINING = np.array([25, 45, 80, 140, 220, 320]), np.array([15, 30, 50, 80, 120, 200, 300])
# Among movers, the pawn may have no time to stop at the first. Each try compiles a level, so there are few.
_MAX_JOINS = 3
# In ticks. After this many, a pawn that began at rest has the velocity of one that was already running.
_RUN_IN = 14
# In metres. A run-in must end this near to the route, because the old inputs that follow correct no error.
_RUN_IN_TOLERANCE = 1e-3
# In metres. A mover this near to a break may be its cause.
_NEAR_MOVER = 4.0


def repaired(proof: Proof, level: Level, broken: int) -> tuple[Proof, Solution] | Floats:
    """`broken` is the last tick that keeps to the route. If it fails, it returns the break that it cannot mend."""
    point = proof.positions[broken]
    log = np.repeat(proof.records, proof.records["ticks"])[: len(proof.positions) - 1]
    # An input with no yaw keeps the last one, which a detour would change.
    given = np.maximum.accumulate(np.where(np.isnan(log["yaw"]), 0, np.arange(len(log))))
    log["ticks"], log["yaw"] = 1, log["yaw"][given]
    route = _Route(level, log, proof.positions, Budget(_TICKS + _TICKS_PER_ROUTE_TICK * len(log)))
    with suppress(BudgetExhausted):
        for _ in range(_MAX_DETOURS):
            if not (route.wait_for_movers(broken) or route.go_round(broken)):
                break
            proof = Proof(list(merged(route.log)), route.positions)
            if isinstance(found := proof.play(level), Solution):
                return proof, found
            broken = found
            point = point if np.isnan(route.positions[broken]).any() else route.positions[broken]
    return point


def _from_now(item: LevelObject, seconds: float) -> LevelObject:
    """Returns an object that is there whatever the signals, and begins its motion where it is at a time."""
    return replace(item, when=(), motion=item.motion and replace(item.motion, phase=item.motion.phase + seconds))


class _Route:
    """An `INPUT` for each tick, and where each should lead. In a detour, the `positions` are NaN."""

    def __init__(self, level: Level, log: Records, positions: Floats, budget: Budget) -> None:
        self.log, self.positions, self._budget = log, positions, budget
        self._bot = Bot(CompiledLevel(level, start_of(level.objects, level.pawn)), budget)
        # The ticks by which the route is behind the original.
        self._lag = 0

    def wait_for_movers(self, broken: int) -> bool:
        """If a detour has put the route out of step with the movers at a break, it waits until they repeat."""
        actors, feet = self._bot.compiled.actors, self.positions[broken]
        table, motions = actors.table, actors.motions
        apart = norm(feet - np.clip(feet, table["position"] + motions.low, table["position"] + motions.high))
        rows = (table["cycle"] > 0) & ((table["role"] == HAZARD) | (table["frame"] != NONE)) & (apart < _NEAR_MOVER)
        if not (self._lag and rows.any()):
            return False
        period = common_period(table["cycle"][rows] / table["speed"][rows] / TICK)[0]
        if not round(-self._lag % period) % round(period):
            return False
        return any(self._rejoin(leave, leave + _RUN_IN, period) for leave in broken - 2 * _LEAVING if leave >= 0)

    def go_round(self, broken: int) -> bool:
        for leave in np.maximum(broken - _LEAVING, 0).tolist():
            if stopped := self._stopped_at(leave):
                joins = (tick for tick in (broken + _JOINING + _RUN_IN).tolist() if tick < len(self.log))
                joins = (tick for tick in joins if self._run_in(stopped, tick) is not None)
                return any(self._rejoin(leave, join) for join in islice(joins, _MAX_JOINS))
        return False

    def _stopped_at(self, tick: int) -> Snapshot | None:
        """Returns the game after the route up to a tick, and a stop there."""
        bot = self._bot
        there = bot.play_inputs(bot.at(), self.log[:tick])
        stopped = bot.go(there, there.feet)
        is_still = there.states["on_ground"][0] and there.states["carrier"][0] == NONE and not stopped.left_ground
        return bot.arrived_at(stopped, there.feet) if is_still else None

    def _run_in(self, like: Snapshot, join: int) -> Floats | None:
        """Returns the point from which the last inputs before a tick take a pawn at rest exactly onto the route."""
        bot, inputs, feet = self._bot, self.log[join - _RUN_IN : join], self.positions[join - _RUN_IN]
        for _ in range(0 if np.isnan(feet + self.positions[join]).any() else 3):
            put = bot.go(like.altered(feet=feet, on_ground=False, spawned=True), feet)
            after = bot.play_inputs(put, inputs)
            if not bot.arrived_at(put, feet) or not after.is_alive:
                break
            if norm(error := self.positions[join] - after.feet) < _RUN_IN_TOLERANCE:
                return put.feet
            feet = put.feet + error
        return None

    def _rejoin(self, leave: int, join: int, period: float = 0.0) -> bool:
        """Replaces a stretch by a detour. With a `period`, it only waits, until the lag is a multiple of that."""
        bot, after = self._bot, self._stopped_at(leave)
        if after is None or (entry := self._run_in(after, join)) is None:
            return False
        if not period:
            search = RouteSearch(Survey(self._detour_level(after, entry)), self._budget)
            if not (found := search.first_pass(_FIRST_TICKS)):
                return False
            after = bot.play_inputs(after, found.log())
        if not bot.arrived_at(after := bot.go(bot.go(after, entry), entry), entry):
            return False
        run_in = self.log[join - _RUN_IN : join]
        if period:
            lag = self._lag + bot.play_from(after, entry, run_in).ticks - join
            still = np.zeros(round(-lag % period))
            after = bot.play_inputs(after, inputs_along(still, still, run_in["yaw"][0], bot.compiled.level.pawn))
        if not (after := bot.play_from(after, entry, run_in)).is_alive:
            return False
        unknown = np.full((after.ticks - leave, 3), np.nan)
        self.log = np.concatenate([after.log(), self.log[join:]], dtype=self.log.dtype)
        self.positions = np.concatenate([self.positions[: leave + 1], unknown, self.positions[join + 1 :]])
        self._lag += after.ticks - join
        return True

    def _detour_level(self, start: Snapshot, goal: Floats) -> CompiledLevel:
        """Returns the level as it is now, with only what is in the way, and a finish at a point."""
        level = self._bot.compiled.level
        keys, signals, gone = self._bot.compiled.actors.names_in(start.bits)
        objects = [
            _from_now(item, start.ticks * TICK) if item.when or item.motion else item
            for item in level.objects
            if (item.blocks or item.role == "hazard") and item.id not in gone
            if not (item.role == "door" and keys.issuperset(item.key_names))
            if is_present(item, signals)
        ]
        finish = Sphere(role="finish", position=as_vec3(goal + UP * level.pawn.height / 2), radius=0.01)
        return CompiledLevel(replace(level, objects=(*objects, finish)), Start(as_vec3(start.feet), 0.0))
