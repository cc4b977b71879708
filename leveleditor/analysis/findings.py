"""The route finder's results, and the wording of messages. Holding these does not import the route finder."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Self

import msgspec
import numpy as np

from leveleditor.core.records import TICK
from leveleditor.geometry.arrays import Floats, norm
from leveleditor.model.shapes import DEFAULT_SIGNAL, LevelObject
from leveleditor.model.values import Vec3
from leveleditor.model.words import kind_of

Verdict = Literal["solved", "no-route", "undecided"]
# In seconds. Few players hit a shorter time than the first reliably, and a jump is measured only up to the second.
TIGHT_MARGIN, EASY_MARGIN = 0.1, 0.5


class Cut(msgspec.Struct, frozen=True):
    """The break in a level: `start` is a place that the pawn reaches, and `end` is one that leads to the finish."""

    message: str
    # This is a word or two, for a mark in a view.
    label: str
    start: Vec3
    end: Vec3
    object_ids: tuple[str, ...] = ()


class Replay(msgspec.Struct, frozen=True):
    """A run that shows what a message says. The inputs are kept as JSON, so that what holds them can be hashed."""

    encoded: bytes

    @classmethod
    def of(cls, inputs: list[dict[str, Any]]) -> Self:
        return cls(msgspec.json.encode(inputs))

    @property
    def inputs(self) -> list[dict[str, Any]]:
        return msgspec.json.decode(self.encoded, type=list[dict[str, Any]])

    def __repr__(self) -> str:
        return "Replay(…)"


class Obstacle(msgspec.Struct, frozen=True):
    message: str
    object_ids: tuple[str, ...] = ()
    # These say where the pawn comes nearest to a finish, and how many metres are left.
    nearest: Vec3 | None = None
    distance: float | None = None
    cut: Cut | None = None
    # If the level can be finished by losing a life, this run does so.
    replay: Replay | None = None


class Step(msgspec.Struct, frozen=True):
    """One thing that a route does, with when and where."""

    text: str
    seconds: float
    position: Vec3
    object_id: str | None = None


class Margin(msgspec.Struct, frozen=True):
    """How far a player may be off at one jump or timer of a route, and still get through.

    A jump may be pressed `early` or `late` by some seconds, and run at `off_line` by some metres to either side. A
    timer leaves `late` seconds to spare. `seconds` is the sum of `early` and `late`.
    """

    kind: Literal["jump", "timer"]
    seconds: float
    early: float
    late: float
    off_line: float | None
    position: Vec3
    # Where the jump lands.
    end: Vec3 | None = None
    # The timer's switch.
    object_id: str | None = None

    @property
    def text(self) -> str:
        if self.kind == "timer":
            return f"{self.seconds:.2f} s to spare on a timer"
        return f"{self.seconds:.2f} s{' or more' * (self.seconds >= EASY_MARGIN)} to jump"

    @property
    def details(self) -> str:
        if self.off_line is None:
            return f"The timer at {place(self.position)} leaves {self.seconds:.2f} s to spare."
        timing = f"{self.early:.2f} s earlier or {self.late:.2f} s later than the route's"
        return f"The jump at {place(self.position)} may be {timing}, and {metres(self.off_line)} off its line."


@dataclass(frozen=True, eq=False)
class Solution:
    """`inputs` finish the level with no life lost, if it is solved; if not, `reason` says why."""

    verdict: Verdict
    inputs: list[dict[str, Any]] = field(default_factory=list, repr=False)
    # There is a row for the feet at each tick.
    positions: Floats = field(default_factory=lambda: np.zeros((0, 3)), repr=False)
    obstacle: Obstacle | None = field(default=None, repr=False)
    steps: tuple[Step, ...] = field(default=(), repr=False)
    # The ticks at which the pawn is teleported.
    teleports: tuple[int, ...] = field(default=(), repr=False)
    # There is one for each jump, and for each timer that the route races, the tightest first.
    margins: tuple[Margin, ...] = field(default=(), repr=False)

    def __bool__(self) -> bool:
        """Makes `assert solve(level)` mean what it says."""
        return self.verdict == "solved"

    @property
    def reason(self) -> str:
        return self.obstacle.message if self.obstacle else ""

    @property
    def margin(self) -> float | None:
        """The seconds that the route's tightest jump or timer allows, if it has any."""
        return self.margins[0].seconds if self.margins else None

    @property
    def length(self) -> float:
        """The route's length in metres, seen from above."""
        return float(sum(norm(np.diff(part[:, ::2], axis=0)).sum() for part in self.stretches))

    @property
    def stretches(self) -> list[Floats]:
        """The positions, split at each teleport."""
        return np.split(self.positions, self.teleports)

    @property
    def seconds(self) -> float:
        return round(max(len(self.positions) - 1, 0) * TICK, 2)


class Stage(msgspec.Struct, frozen=True):
    """The floor that opens at once, or after the pawn has touched an object. `floor` holds the corners of triangles."""

    title: str
    object_id: str | None
    middle: Vec3
    floor: bytes


class Figures(msgspec.Struct, frozen=True):
    """A figure is None if it has no meaning without a route, or if the survey was cut short."""

    route_length: float | None = None
    straight_line: float | None = None
    seconds: float | None = None
    jumps_needed: int | None = None
    reachable_share: float | None = None
    dead_ends: int | None = None
    margin: float | None = None


def figure_lines(figures: Figures) -> list[tuple[str, str]]:
    """Returns the name and the text of each figure that is known."""
    lines = []
    if figures.route_length is not None:
        lines.append(("Route", f"{figures.route_length:,.1f} m in {figures.seconds:,.1f} s"))
    if figures.route_length and figures.straight_line:
        winding = figures.route_length / figures.straight_line
        lines.append(("Straight line", f"{figures.straight_line:,.1f} m (route × {winding:.1f})"))
    for name, value, form in (
        ("Jumps needed", figures.jumps_needed, ","),
        ("Floor reachable", figures.reachable_share, ".0%"),
        ("Dead ends", figures.dead_ends, ","),
    ):
        if value is not None:
            lines.append((name, format(value, form)))
    if figures.margin is not None:
        lines.append(("Tightest margin", f"{figures.margin:.2f} s"))
    return lines


_LONGEST_NAME = 60


def named(item: LevelObject, article: str = "the") -> str:
    """Refers to an object by its name, or by its position if the name says no more than its kind."""
    kind, name = kind_of(item), item.name[:_LONGEST_NAME]
    if name.lower() in ("", kind):
        kind = f'"{item.key_names[0][:_LONGEST_NAME]}" key' if kind == "key" and item.key else kind
        kind = f'"{item.signal[:_LONGEST_NAME]}" switch' if kind == "switch" and item.signal != DEFAULT_SIGNAL else kind
        return f"{article} {kind} at {place(item.position)}"
    return f'{article} "{name}"' if name.lower().endswith(f" {kind}") else f'{article} {kind} "{name}"'


def place(point: Iterable[float]) -> str:
    return f"({', '.join(f'{round(float(each), 1) + 0.0:g}' for each in point)})"


def metres(length: float, decimals: int = 2) -> str:
    return f"{round(float(length), decimals) + 0.0:g} m"


def key_words(names: Sequence[str]) -> str:
    quoted = [f'"{name}"' for name in dict.fromkeys(names)]
    return f"the key {quoted[0]}" if len(quoted) == 1 else f"the keys {', '.join(quoted[:-1])} and {quoted[-1]}"
