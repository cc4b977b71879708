"""A run as a value. It holds all that lists, trails and plots show, so they need neither the level nor the physics."""

import sys
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from platform import machine
from typing import Annotated

import msgspec
import numpy as np

from leveleditor.core.records import Records
from leveleditor.geometry.arrays import Bools, Floats, Ints, norm
from leveleditor.model.values import Vec3
from leveleditor.play.inputs import HELD, TICK, Outcome

# Increase this when movement changes, even in the last bit. From revision 2, every machine gives the same bits.
PHYSICS_REVISION = 2
PLATFORM = f"{sys.platform}-{machine().lower()}"
# The trail has a point this often, and one on each side of a respawn.
TRAIL_TICKS = 10

# These bounds are checked when a file is read, so that no value overflows in a sum or a picture.
Count = Annotated[int, msgspec.Meta(ge=0, le=10**9)]
Number = Annotated[float, msgspec.Meta(ge=-1e12, le=1e12)]
Point = tuple[Number, Number, Number]


class Death(msgspec.Struct, frozen=True):
    """A lost life. The `position` of a fall is where the pawn last stood."""

    tick: Count
    position: Point
    fell: bool = False


class Note(msgspec.Struct, frozen=True):
    """A tester's words, pinned to the feet's `position` and to the view. The text is never markup."""

    tick: Count
    position: Point
    eye: Point
    yaw: Number
    pitch: Number
    text: str


class Result(msgspec.Struct, frozen=True):
    """How things stood at the last tick. A run that was left before its end is still "playing"."""

    outcome: Outcome
    ticks: Count
    lives: Count
    lives_lost: Count
    coins: Count
    coin_total: Count
    keys: tuple[str, ...] = ()


class Origin(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What a run was played on. Whatever is not known is empty."""

    level: str = ""
    fingerprint: str = ""
    platform: str = ""
    physics: Count = 0
    # This is local time, as in 2026-03-01T14:05:09.250+01:00. Older files have whole seconds.
    time: str = ""
    tester: str = ""
    # These are what the player had for help, such as "minimap" and "ghost".
    aids: tuple[str, ...] = ()


class Place(msgspec.Struct, frozen=True):
    position: Point
    yaw: Number


@dataclass(frozen=True, eq=False)
class Trail:
    """The feet at some ticks, in order, to the millimetre. `respawns` are the ticks of respawns and teleports."""

    ticks: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    feet: Floats = field(default_factory=lambda: np.zeros((0, 3)))
    respawns: tuple[int, ...] = ()

    def __len__(self) -> int:
        return len(self.ticks)

    @cached_property
    def walked(self) -> Bools:
        """For each point but the first, whether the pawn moved there from the one before, and was not put there."""
        return ~np.isin(self.ticks[1:], self.respawns)

    @property
    def speeds(self) -> Floats:
        """For each point but the first, the horizontal speed on the way there."""
        return norm(np.diff(self.feet[:, ::2], axis=0)) / (np.diff(self.ticks) * TICK) * self.walked

    def feet_at(self, tick: float) -> Floats:
        return np.array([np.interp(tick, self.ticks, column) for column in self.feet.T])


@dataclass(frozen=True, eq=False)
class Run:
    """Only `inputs` is sure to be there: a run written by hand has no trail and no result."""

    inputs: Records = field(default_factory=lambda: np.zeros(0, HELD))
    trail: Trail = field(default_factory=Trail)
    deaths: tuple[Death, ...] = ()
    notes: tuple[Note, ...] = ()
    result: Result | None = None
    origin: Origin = field(default_factory=Origin)
    # This is None if the run began at the level's own start.
    start: Place | None = None
    # No-clip goes on after the first of these ticks, off after the second, and so on.
    no_clip: tuple[int, ...] = ()

    @cached_property
    def input_ticks(self) -> int:
        return int(self.inputs["ticks"].sum())

    @property
    def ticks(self) -> int:
        """The run's length. The inputs of a truncated file end sooner."""
        return self.result.ticks if self.result else max(self.input_ticks, int(self.trail.ticks.max(initial=0)))

    @property
    def seconds(self) -> float:
        return round(self.ticks * TICK, 2)

    def goes_beyond(self, other: "Run") -> bool:
        """Whether this is the later of two saves of one try."""
        return (self.ticks, len(self.notes)) > (other.ticks, len(other.notes))

    def is_of_another_level(self, name: str, fingerprint: str) -> bool:
        """Compares names, if both levels have one. A level that was only renamed is still the same level."""
        return self.is_older_than(fingerprint) and bool(name) and self.origin.level not in ("", name)

    def is_older_than(self, fingerprint: str) -> bool:
        """Whether it is known to have been played on another version of the level."""
        return self.origin.fingerprint not in ("", fingerprint)


@dataclass(frozen=True)
class Score:
    """How things stand from `tick` until the next score."""

    tick: int
    lives: int
    coins: int
    keys: frozenset[str]
    signals: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Divergence:
    """The first point of a trail at which the replay diverges from it."""

    tick: int
    recorded: Vec3
    replayed: Vec3


@dataclass(frozen=True, eq=False)
class Replay:
    """The arrays have a row for the start and one for each tick. `run` is the run as it went this time."""

    run: Run
    feet: Floats
    on_ground: Bools
    yaw: Floats
    pitch: Floats
    scores: list[Score]
    # This has the tick at which each pickup, door or fragile hazard vanished.
    vanished: dict[str, int]
    parting: Divergence | None

    def score_at(self, tick: float) -> Score:
        return self.scores[max(bisect_right(self.scores, tick, key=attrgetter("tick")) - 1, 0)]


def rounded(point: Floats) -> Vec3:
    x, y, z = (np.round(point, 3) + 0.0).tolist()
    return x, y, z


def level_name_in(runs: Iterable[Run], name: str, fingerprint: str) -> str:
    """A level with no name was packed under its file's, which the runs that were played on it tell."""
    return name or next((run.origin.level for run in runs if run.origin.fingerprint == fingerprint), "")
