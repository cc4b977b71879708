"""The world that the survey plays in. Every touch is logged, and each lock and each condition is one bit."""

import math
from typing import NamedTuple

import numpy as np

from leveleditor.core import records
from leveleditor.core.records import NONE, Bits, Records, World
from leveleditor.core.survey_records import TIMED_BIT
from leveleditor.geometry.arrays import Ints, dot
from leveleditor.geometry.boxes import Volumes, joined
from leveleditor.geometry.sweeps import sweeps
from leveleditor.model.shapes import NOT
from leveleditor.play.tree import tree_of
from leveleditor.play.world import CompiledLevel, boxes_of, empty_scratch, give_homes

# The dot product with these irrational weights hashes a point to one number.
_SCATTER = np.sqrt([2.0, 3.0, 5.0])
# The first byte holds `TIMED_BIT`.
_FIRST_VARIABLE = 8
# The log has room for an event of each actor, and for this many more.
_SPARE_EVENTS = 512
# These keep their roles. The survey takes all other actors for coins, whose touches it only notes.
_KEPT_ROLES = (records.SOLID, records.DOOR, records.HAZARD, records.SWITCH, records.TELEPORTER, records.SPRING)


class Lock(NamedTuple):
    """What some doors need. Its bit is set while they are unlocked."""

    keys: frozenset[str]
    coins: int


class Condition(NamedTuple):
    """The `when` of some objects. Its bit is set while they are absent."""

    terms: frozenset[str]


class StaticWorld:
    """Each moving actor has a sensor that fills all the space that it ever sweeps.

    So the survey finds where it matters, and the driver finds when. While `TIMED_BIT` is set, moving solids and
    mechanisms are there themselves in place of their sensors.

    The first actors are the level's, and the others are those ones' sensors. `sensor_of` gives each mover's.
    """

    def __init__(self, compiled: CompiledLevel) -> None:
        world, self._objects = compiled.world, compiled.actors.objects
        self.variables: dict[Lock | Condition, int] = {}
        real = world.actors
        timed = np.flatnonzero(real["frame"] != NONE)
        self.sensor_of = {row: row for row in np.flatnonzero(real["cycle"]).tolist()}
        self.sensor_of.update(zip(timed.tolist(), range(len(real), len(real) + len(timed)), strict=True))
        actors, terms = self._actors(real, timed)
        first_gone = _FIRST_VARIABLE + len(self.variables)
        vanishes = np.isin(actors["role"], (records.COIN, records.DOOR)) | (np.arange(len(actors)) >= len(real))
        actors["gone_bit"] = np.where(vanishes, first_gone + np.arange(len(actors)), NONE)
        remembering = np.flatnonzero(np.isin(actors["role"], (records.SWITCH, records.TELEPORTER, records.SPRING)))
        actors["word"], actors["word"][remembering] = NONE, np.arange(len(remembering))

        table = _without_copies(_with_sensors(compiled, self.sensor_of) if len(real) else world.boxes)
        nodes, homes = world.nodes, world.homes
        if table is not world.boxes:
            (low, high), moving = volumes_in(table).bounds(), np.flatnonzero(table["frame"] != NONE)
            low[moving] += compiled.actors.motions.low[table["frame"][moving]]
            high[moving] += compiled.actors.motions.high[table["frame"][moving]]
            nodes, homes = tree_of(low, high), give_homes(table)
        rules = world.rules.copy()
        # There is no need to watch a fall once it has passed everything.
        lowest = nodes[1]["low"][1] - 2 * compiled.level.pawn.height
        rules["kill_height"] = max(rules["kill_height"][0], min(lowest, compiled.start.position[1] - 1))
        rules["is_survey"], rules["signals"], rules["first_word"] = True, 0, math.ceil((first_gone + len(actors)) / 8)
        slots, log = np.zeros(len(table), records.SLOT), np.zeros(len(actors) + _SPARE_EVENTS, records.EVENT)
        self.world = World(
            world.pawn, rules, empty_scratch(), nodes, table, actors, world.stops, terms, slots, homes, log
        )
        self.start_bits = self._start_bits(int(rules["first_word"][0]) + 4 * len(remembering))

    def _actors(self, real: Records, timed: Ints) -> tuple[Records, Records]:
        """Returns the actors and their terms."""
        actors, rows = np.concatenate([real, real[timed]], dtype=records.ACTOR), [*range(len(real)), *timed.tolist()]
        role, is_sensor = actors["role"], np.arange(len(actors)) >= len(real)
        is_kept = np.isin(role, _KEPT_ROLES) & ((actors["cycle"] == 0) | (actors["frame"] != NONE))
        is_kept &= (role != records.TELEPORTER) | (actors["target"] != NONE)
        terms: list[int] = []
        for row in np.flatnonzero(is_kept | (role == records.HAZARD)).tolist():
            item, actor = self._objects[rows[row]], actors[row]
            # Whether a switch is there changes only what a touch does, which the planner works out.
            when = [~self._bit(Condition(frozenset(item.when)))] if item.when and item.role != "switch" else []
            lock = Lock(frozenset(item.key_names), int(actor["coins"]))
            keys = [self._bit(lock)] if item.role == "door" and any(lock) else []
            if is_sensor[row]:
                when, keys = [~TIMED_BIT, *when, *(~bit for bit in keys)], []
            elif actor["frame"] != NONE:
                when.insert(0, TIMED_BIT)
            actor["first_when"], actor["first_key"] = len(terms), len(terms) + len(when)
            terms += when + keys
            actor["end_key"] = len(terms)
        is_plain = ~is_kept & (role != records.HAZARD)
        for field in ("first_when", "first_key", "end_key"):
            actors[field][is_plain] = 0
        role[~is_kept & ~np.isin(role, (records.ARRIVAL, records.INERT))] = records.COIN
        role[is_sensor] = records.INERT
        actors["frame"][is_sensor] = NONE
        actors["cycle"][actors["frame"] == NONE] = 0
        actors["signal"], actors["coins"] = NONE, 0
        return actors, np.array(terms, np.int32)

    def _bit(self, variable: Lock | Condition) -> int:
        return self.variables.setdefault(variable, _FIRST_VARIABLE + len(self.variables))

    def _start_bits(self, byte_count: int) -> Bits:
        flags = np.zeros(8 * byte_count, bool)
        flags[TIMED_BIT] = True
        for variable, bit in self.variables.items():
            flags[bit] = isinstance(variable, Condition) and not all(term.startswith(NOT) for term in variable.terms)
        return np.packbits(flags, bitorder="little")


def volumes_in(table: Records) -> Volumes:
    axes = np.stack([table["x"], table["y"], table["z"]], axis=2)
    return Volumes(table["centre"], axes, table["half"], table["radius"], table["owner"].astype(np.int64))


def _without_copies(table: Records) -> Records:
    """Drops exact copies of a solid, which block no more than the first one and slow every tick down."""
    piled = np.unique(dot(table["centre"], _SCATTER), return_inverse=True, return_counts=True)
    rows = np.flatnonzero((piled[2][piled[1]] > 1) & (table["actor"] == NONE))
    forms = np.column_stack([table[field][rows] for field in ("centre", "x", "y", "half", "radius", "top")])
    copies = np.delete(rows, np.unique(forms, axis=0, return_index=True)[1])
    return np.delete(table, copies) if len(copies) else table


def _with_sensors(compiled: CompiledLevel, sensor_of: dict[int, int]) -> Records:
    """The level's boxes, less those whose touch does nothing to a route, and with sweeps for whatever moves."""
    table, actors = compiled.world.boxes, compiled.actors
    is_idle = np.isin(actors.table["role"], (records.ARRIVAL, records.INERT))
    is_replaced = is_idle | ((actors.table["cycle"] > 0) & (actors.table["frame"] == NONE))
    if not is_idle.any() and not sensor_of:
        return table
    order = np.argsort(table["actor"], kind="stable")
    firsts = np.searchsorted(table["actor"][order], np.arange(len(actors.objects) + 1))
    parts = [table[~np.append(is_replaced, False)[table["actor"]]]]
    for actor in (each for each in sensor_of if not is_idle[each]):
        own = volumes_in(table[order[firsts[actor] : firsts[actor + 1]]])
        legs = list(sweeps(actors.motions.legs(actor), own))
        swept = joined(legs, [np.zeros(len(leg), np.int64) for leg in legs])
        part = boxes_of([actors.objects[actor]], swept, swept.bounds()[1][:, 1])
        part["owner"], part["actor"] = own.owner[0], sensor_of[actor]
        parts.append(part)
    return np.concatenate(parts, dtype=records.BOX)
