"""The parts of a level that are not objects."""

from msgspec.structs import force_setattr as put

from leveleditor.model import values
from leveleditor.model.errors import LevelError
from leveleditor.model.shapes import Record

# The least and the greatest value of each field.
PAWN_LIMITS = {
    "radius": (0.01, 100),
    "height": (0.02, 1000),
    "eye_height": (0, 1000),
    "walk_speed": (0, 1000),
    "run_speed": (0, 1000),
    "jump_height": (0, 1000),
    "gravity": (0.01, 1000),
    "step_height": (0, 1000),
    "max_slope": (0, 89),
}
MAX_LIVES = 1_000_000
# With no `kill_height`, it lies this far under the lowest object.
KILL_DEPTH = 20.0


class Pawn(Record, frozen=True, kw_only=True):
    """The player's body, an upright capsule, and how it moves."""

    radius: float = 0.3
    height: float = 1.8
    eye_height: float = 1.65
    walk_speed: float = 4.0
    run_speed: float = 7.0
    jump_height: float = 1.1
    gravity: float = 20.0
    step_height: float = 0.35
    max_slope: float = 45.0

    def __post_init__(self) -> None:
        for field, (low, high) in PAWN_LIMITS.items():
            put(self, field, values.number(getattr(self, field), field, low, high))
        if self.height < 2 * self.radius:
            raise LevelError(f"height must be at least twice the radius ({self.radius:g}), not {self.height:g}")


class Rules(Record, frozen=True, kw_only=True):
    """What a run may cost. With no `kill_height`, it lies 20 m under the lowest object."""

    lives: int = 3
    grace: float = 1.0
    kill_height: float | None = None

    def __post_init__(self) -> None:
        put(self, "lives", values.whole(self.lives, "lives", 1, MAX_LIVES))
        put(self, "grace", values.number(self.grace, "grace", 0))
        if self.kill_height is not None:
            put(self, "kill_height", values.number(self.kill_height, "kill_height"))


class Environment(Record, frozen=True, kw_only=True):
    """The sky overhead, its colour at the horizon, and how far one sees through the fog (0: no fog)."""

    sky: str = "#4a78b5"
    horizon: str = "#c3d2e2"
    fog: float = 150.0

    def __post_init__(self) -> None:
        put(self, "sky", values.color(self.sky, "sky"))
        put(self, "horizon", values.color(self.horizon, "horizon"))
        put(self, "fog", values.number(self.fog, "fog", 0))


class Layer(Record, frozen=True, kw_only=True):
    """Hiding and locking affect the editor only, and `exported` only exports.

    The layer with no name holds the objects that name none.
    """

    name: str
    hidden: bool = False
    locked: bool = False
    exported: bool = True

    def __post_init__(self) -> None:
        values.text(self.name, "name")
        put(self, "hidden", values.flag(self.hidden, "hidden"))
        put(self, "locked", values.flag(self.locked, "locked"))
        put(self, "exported", values.flag(self.exported, "exported"))

    @property
    def title(self) -> str:
        return self.name or "Default"


class Group(Record, frozen=True, kw_only=True):
    """Names the objects whose `group` is this `id`."""

    id: str
    name: str = ""

    def __post_init__(self) -> None:
        values.text(self.id, "id")
        values.text(self.name, "name")
