"""The levels that come with the editor: samples to play, and templates to build on."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from leveleditor.formats.files import open_level
from leveleditor.locations import FIRST_SAMPLE, SAMPLE_LEVELS, TEMPLATES
from leveleditor.model.errors import LevelError
from leveleditor.model.level import description_of


class Shipped(NamedTuple):
    path: Path
    title: str
    description: str


@cache
def samples() -> list[Shipped]:
    return sorted(_shelf(SAMPLE_LEVELS), key=lambda sample: sample.path != FIRST_SAMPLE)


@cache
def templates() -> list[Shipped]:
    return _shelf(TEMPLATES)


def _shelf(folder: Path) -> list[Shipped]:
    return [_described(path) for path in sorted(folder.glob("*.json"))]


def _described(path: Path) -> Shipped:
    try:
        level = open_level(path).level
    except LevelError:  # opening it will say why
        return Shipped(path, path.stem, "")
    return Shipped(path, level.name or path.stem, description_of(level))
