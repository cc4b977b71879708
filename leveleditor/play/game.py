"""One run of a level, a tick at a time."""

import math
from copy import copy
from dataclasses import dataclass

import numpy as np

from leveleditor.core import records
from leveleditor.core.records import Bits, Records
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import UP, Bools, Floats, as_vec3, dot, norm, vector
from leveleditor.geometry.start import Start, start_of
from leveleditor.model.errors import enough_memory
from leveleditor.model.level import Level
from leveleditor.model.roles import LOCKED_ROLES, Role
from leveleditor.model.shapes import LevelObject
from leveleditor.model.values import Vec3
from leveleditor.model.wiring import coins_needed
from leveleditor.model.words import kind_of
from leveleditor.play.inputs import TICK, Controls, Outcome
from leveleditor.play.world import CompiledLevel

_OUTCOMES: dict[int, Outcome] = {records.PLAYING: "playing", records.FINISHED: "finished", records.FAILED: "failed"}
# Two contacts with one object are on the same face if the cosine between their normals is at least this.
_SAME_FACE = 0.9
# No-clip flies this many times faster than the pawn walks or runs.
_NO_CLIP_SPEED_FACTOR = 2
_EVENT_COUNTERS = ("vanished", "lives", "respawns", "teleports", "flips", "lapses", "outcome")


@dataclass(frozen=True)
class Contact:
    """A point on something that blocks the pawn, and the normal out of it."""

    object_id: str
    point: Vec3
    normal: Vec3


class Game:
    """Plays a level, which it never changes, from its own start or from the one given."""

    @enough_memory()
    def __init__(self, level: Level, start: Start | None = None) -> None:
        self._compiled = CompiledLevel(level, start or start_of(level.objects, level.pawn))
        self._held = np.zeros(1, records.INPUT)
        self._last_tick = np.zeros((1, 3)), np.zeros(1, bool)
        self.restart()

    def restart(self) -> None:
        self._states, self._bits = self._compiled.new_state()
        self._state = self._states[0]
        self._known: tuple[object, tuple[frozenset[str], ...]] = None, ()
        self.play(self._held[:0], *self._last_tick)

    def step(self, controls: Controls) -> None:
        """Plays one tick, unless the run has ended."""
        self._held[0] = controls.row()
        self.play(self._held, *self._last_tick)

    def fly(self, controls: Controls, ticks: int = 1) -> Floats:
        """Moves in no-clip: where the pawn looks, or up with jump, and through everything.

        Returns the feet at each tick.
        """
        state, pawn = self._state, self.level.pawn
        (right, forward), look = controls.move, (controls.pitch, math.fmod(controls.yaw, 360), 0)
        heading = dot(rotation.matrix(look), vector((right, 0, -forward))) + UP * controls.jump
        speed = _NO_CLIP_SPEED_FACTOR * (max(pawn.run_speed, 2 * pawn.walk_speed) if controls.run else pawn.walk_speed)
        strides = np.tile(heading * (speed * TICK / max(float(norm(heading)), 1.0)), (ticks, 1))
        # The strides are added one by one, so that a batch of ticks ends exactly where single ticks do.
        strides[0] += state["feet"]
        feet = np.cumsum(strides, axis=0)
        state["feet"] = feet[-1]
        state["ticks"] += ticks
        state["yaw"], state["jump_held"] = controls.yaw, controls.jump
        state["velocity"] = state["drift"] = 0.0
        # The next step frees it from whatever it has stopped in.
        state["on_ground"], state["spawned"] = False, True
        return feet

    def branch(self) -> "Game":
        """Returns a game in the same state, which shares the compiled level."""
        other = copy(self)
        other._states, other._bits = self.saved()
        other._state = other._states[0]
        return other

    def saved(self) -> tuple[Records, Bits]:
        return self._states.copy(), self._bits.copy()

    def restore(self, saved: tuple[Records, Bits]) -> None:
        self._states[:], self._bits[:] = saved
        self._known = None, ()

    def play(self, inputs: Records, feet: Floats, on_ground: Bools) -> int:
        """Consumes `INPUT`s and writes a row a tick, until either runs out or the run ends.

        Returns the rows written.
        """
        return self._compiled.simulator.play(self._states, self._bits, inputs, feet, on_ground)

    def hear(self) -> Floats:
        """Returns the volumes for `Mixer.start`. Call it at the start of a run, and then in each frame."""
        return self._compiled.simulator.hear(self._states, self._bits)

    def take_events(self) -> list[tuple[int, int, LevelObject]]:
        """Returns the tick, the kind and the object of each `records.EVENT` since the last call."""
        actors = self._compiled.actors.objects
        return [(tick, kind, actors[row]) for tick, row, kind in self._compiled.simulator.take_events().tolist()]

    @property
    def level(self) -> Level:
        return self._compiled.level

    @property
    def feet(self) -> Floats:
        return self._state["feet"].copy()

    @property
    def yaw(self) -> float:
        """The heading: that of the last tick, or the one that a start or a respawn has just set."""
        return float(self._state["yaw"])

    @property
    def on_ground(self) -> bool:
        return bool(self._state["on_ground"])

    @property
    def on_step(self) -> bool:
        """Whether the pawn is going over an edge, where its height changes faster than an eye should."""
        return self.on_ground and bool(self._state["on_step"])

    @property
    def ticks(self) -> int:
        return int(self._state["ticks"])

    @property
    def lives(self) -> int:
        return int(self._state["lives"])

    @property
    def coins(self) -> int:
        return int(self._state["coins"])

    @property
    def coin_total(self) -> int:
        return self._compiled.actors.coin_count

    @property
    def outcome(self) -> Outcome:
        return _OUTCOMES[int(self._state["outcome"])]

    @property
    def respawns(self) -> int:
        return int(self._state["respawns"])

    @property
    def lapses(self) -> int:
        """How often a timer has run out."""
        return int(self._state["lapses"])

    @property
    def relocations(self) -> int:
        """How often the pawn has been put somewhere else, by a respawn or a teleporter."""
        return self.respawns + int(self._state["teleports"])

    @property
    def events(self) -> tuple[int, ...]:
        """Counters of what has vanished, of lives, relocations and changes of signals, and the outcome."""
        return tuple(int(self._state[name]) for name in _EVENT_COUNTERS)

    @property
    def ground_velocity(self) -> Floats:
        """That of the solid that the pawn stands on."""
        return self._state["drift"] * (self.on_ground and self._state["carrier"] != records.NONE)

    @property
    def signals(self) -> frozenset[str]:
        """Those that are on."""
        return self._names()[1]

    @property
    def timers(self) -> dict[str, float]:
        """The seconds that are left of each signal that will lapse."""
        lapses = self._compiled.actors.lapses_in(self._bits) if self._state["next_lapse"] else {}
        return {name: (tick - self.ticks) * TICK for name, tick in lapses.items()}

    @property
    def message(self) -> tuple[str, float] | None:
        """The last message that the pawn has touched, and how many seconds ago that was."""
        row = int(self._state["message"])
        age = (self.ticks - int(self._state["message_tick"])) * TICK
        return None if row == records.NONE else (self._compiled.actors.objects[row].message, age)

    @property
    def is_about_to_fall_out(self) -> bool:
        """Whether the next tick, if nothing stops the pawn, takes it under the kill height."""
        drop = 0.0 if self.on_ground else (self.level.pawn.gravity * TICK - self._state["velocity"][1]) * TICK
        return bool(self._state["feet"][1] - drop < self._compiled.world.rules["kill_height"][0])

    @property
    def checkpoint_id(self) -> str | None:
        row = int(self._state["checkpoint"])
        return None if row == records.NONE else self._compiled.actors.objects[row].id

    @property
    def keys(self) -> frozenset[str]:
        return self._names()[0]

    @property
    def gone(self) -> frozenset[str]:
        """The ids of the pickups taken, hazards broken and doors opened. It is the same set until one more goes."""
        return self._names()[2]

    @property
    def contacts(self) -> list[Contact]:
        """Where the pawn touches what blocks it. The pieces of one face of an object give one contact."""
        found = self._touched()
        contacts: dict[int, list[Contact]] = {}
        for point, normal, _, owner, _ in np.sort(found[found["blocks"]], order="gap").tolist():
            nearer = contacts.setdefault(owner, [])
            if all(normal @ contact.normal < _SAME_FACE for contact in nearer):
                nearer.append(Contact(self.level.objects[owner].id, as_vec3(point), as_vec3(normal)))
        return [contact for some in contacts.values() for contact in some]

    @property
    def lock(self) -> tuple[Role, tuple[str, ...], int] | None:
        """The role of a locked door or finish that the pawn touches, and the keys and the coins that it still needs."""
        for owner in self._touched()["owner"].tolist():
            item = self.level.objects[owner]
            keys, coins = self.lacking_for(item)
            if (keys or coins) and item.role in LOCKED_ROLES:
                return item.role, keys, coins
        return None

    @property
    def touches_gate(self) -> bool:
        objects = (self.level.objects[owner] for owner in self._touched()["owner"].tolist())
        return any(item.when and kind_of(item) == "gate" for item in objects)

    def lacking_for(self, item: LevelObject) -> tuple[tuple[str, ...], int]:
        """Returns the keys and the number of coins that a door or a finish still needs."""
        keys = tuple(name for name in dict.fromkeys(item.key_names) if name not in self.keys)
        return keys, max(coins_needed(item, self.coin_total) - self.coins, 0)

    def _touched(self) -> Records:
        return self._compiled.simulator.touching(self._states, self._bits)

    def _names(self) -> tuple[frozenset[str], ...]:
        changes = tuple(int(self._state[name]) for name in ("vanished", "flips", "lapses"))
        if changes != self._known[0]:
            self._known = changes, self._compiled.actors.names_in(self._bits)
        return self._known[1]
