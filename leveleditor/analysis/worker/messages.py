"""The messages between the editor and its analysis process. Each is one line of JSON."""

from typing import Any

import msgspec
import numpy as np

from leveleditor.analysis.checks.problems import Problem
from leveleditor.analysis.findings import Figures, Margin, Obstacle, Stage, Step, Verdict
from leveleditor.geometry.arrays import Floats
from leveleditor.model.level import Settings
from leveleditor.model.shapes import AnyShape
from leveleditor.model.values import Vec3


class Update(msgspec.Struct, omit_defaults=True):
    """A change to the level. Any update cancels the analysis under way, and one with a `number` starts the next."""

    number: int | None = None
    afresh: bool = False
    put: list[AnyShape] = []
    remove: list[str] = []
    settings: Settings | None = None
    folder: bytes = b""


class Answer(msgspec.Struct, tag=True):
    number: int


class StaticChecked(Answer):
    """This has the problems that are found without playing."""

    problems: list[Problem]


class Decided(Answer):
    """This has the verdict. If the last route still finishes or is mended, one more comes before all other answers."""

    verdict: Verdict
    obstacle: Obstacle | None
    inputs: list[dict[str, Any]]
    # The points of each stretch from one teleport to the next.
    route: list[bytes]
    steps: tuple[Step, ...]
    margins: tuple[Margin, ...]
    length: float
    seconds: float
    # Where the pawn now leaves the last route that finished, if it does.
    broken_at: Vec3 | None = None
    # Then these objects have been edited since, but that alone would have left the route whole.
    harmless: frozenset[str] = frozenset()


class Surveyed(Answer):
    """The last answer has all the problems, the figures and the reachable floor."""

    problems: list[Problem]
    figures: Figures
    stages: list[Stage]


class Failed(Answer):
    cause: str


AnyAnswer = StaticChecked | Decided | Surveyed | Failed


def line_of(message: Update | Answer) -> bytes:
    return msgspec.json.encode(message) + b"\n"


def points_in(packed: bytes) -> Floats:
    return np.frombuffer(packed, np.float64).reshape(-1, 3)
