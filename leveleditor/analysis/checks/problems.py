"""What a check reports."""

from collections.abc import Iterable
from typing import Literal

import msgspec

from leveleditor.analysis.findings import Obstacle, Replay, Verdict
from leveleditor.model.level import Level, Settings
from leveleditor.model.shapes import AnyShape, LevelObject
from leveleditor.model.values import Vec3

Severity = Literal["error", "warning"]
# This lists every code, in the order of reporting. Codes are stable, because pipelines and `ignore` name them.
SEVERITIES: dict[str, Severity] = {
    "start-in-wall": "error",
    "start-over-nothing": "error",
    "no-route": "error",
    "costs-a-life": "error",
    "undecided": "warning",
    "no-start": "warning",
    "extra-start": "warning",
    "no-finish": "warning",
    "spawn-in-hazard": "warning",
    "mover-in-spawn": "warning",
    "missing-key": "warning",
    "unset-signal": "warning",
    "unused-signal": "warning",
    "no-target": "warning",
    "target-in-wall": "warning",
    "unused-arrival": "warning",
    "unreachable-key": "warning",
    "unreachable-checkpoint": "warning",
    "unreachable-coin": "warning",
    "unreachable-mechanism": "warning",
    "door-skipped": "warning",
    "required-skipped": "warning",
    "needless-key": "warning",
    "finish-leak": "warning",
    "key-leak": "warning",
    "buried-pickup": "warning",
    "trap": "warning",
    "fall-out": "warning",
    "tight-margin": "warning",
    "narrow-gap": "warning",
    "high-step": "warning",
    "steep-stairs": "warning",
    "low-ceiling": "warning",
    "steep-slope": "warning",
    "long-jump": "warning",
    "duplicate": "warning",
    "flicker": "warning",
    "stray-hole": "warning",
    "missing-texture": "warning",
    "missing-music": "warning",
    "not-exported": "warning",
}
# Each of these is the reason for the verdict "no-route".
NO_ROUTE_CODES = ("no-route", "costs-a-life")
# These are the codes that are found without playing the level.
STATIC_CODES = frozenset(
    {"start-in-wall", "start-over-nothing", "no-start", "extra-start", "no-finish", "spawn-in-hazard"}
    | {
        "missing-key",
        "duplicate",
        "flicker",
        "missing-texture",
        "missing-music",
        "not-exported",
        "steep-stairs",
        "stray-hole",
    }
    | {"mover-in-spawn", "unset-signal", "unused-signal", "no-target", "target-in-wall", "unused-arrival"}
)


class Fix(msgspec.Struct, frozen=True):
    """Each object in `put` replaces the one with its id, or is added if it has none. `remove` has ids."""

    title: str
    put: tuple[AnyShape, ...] = ()
    remove: tuple[str, ...] = ()
    settings: Settings | None = None

    def __call__(self, level: Level) -> Level:
        gone = {*self.remove, *(item.id for item in self.put)}
        objects = (*(item for item in level.objects if item.id not in gone), *self.put)
        return Level.of(self.settings or level.settings, objects, level.folder)


class Problem(msgspec.Struct, frozen=True):
    code: str
    message: str
    object_ids: tuple[str, ...] = ()
    # This says where to look, if that is more exact than the objects.
    position: Vec3 | None = None
    fix: Fix | None = None
    replay: Replay | None = None
    # The code of another problem that this one follows from. The window lists only that.
    cause: str | None = None

    @property
    def severity(self) -> Severity:
        return SEVERITIES[self.code]


def ids_of(objects: Iterable[LevelObject]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(item.id for item in objects))


def replacing(title: str, *objects: LevelObject) -> Fix:
    return Fix(title, objects)  # every object is one of the shapes


def verdict_problem(verdict: Verdict, obstacle: Obstacle) -> Problem:
    """Returns the problem that says why a level with a finish is not solved."""
    opening = "No route. " if verdict == "no-route" else "Undecided. "
    position = obstacle.cut.start if obstacle.cut else obstacle.nearest
    code = "costs-a-life" if obstacle.replay else verdict
    return Problem(code, opening + obstacle.message, obstacle.object_ids, position, replay=obstacle.replay)
