"""Reads files for the window without blocking it, and lists the levels that come with the editor."""

import os
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QMessageBox, QWidget

from leveleditor.editing.document import index_of
from leveleditor.formats.base import DamagedLevel, ReadOptions
from leveleditor.formats.disk import is_folder
from leveleditor.formats.files import OpenedLevel, open_level
from leveleditor.formats.runs.bundles import holds_runs
from leveleditor.geometry.index import SpatialIndex
from leveleditor.locations import FIRST_SAMPLE, GAME, SAMPLE_LEVELS, TEMPLATES
from leveleditor.model.errors import LevelError
from leveleditor.model.level import description_of
from leveleditor.model.words import counted
from leveleditor.ui.background import run_task
from leveleditor.ui.widgets.basics import message_box

_MISTAKES_SHOWN = 5
_MAX_LINE_LENGTH = 300


def read_with_progress(
    parent: QWidget | None, path: Path, options: ReadOptions | None
) -> tuple[OpenedLevel, SpatialIndex]:
    def work() -> tuple[OpenedLevel, SpatialIndex]:
        opened = open_level(path, options)
        return opened, index_of(opened.level.objects, opened.level.pawn)

    return run_task(parent, f"Opening {path.name}", work)


def mistakes_box(parent: QWidget, heading: str, mistakes: str, path: Path) -> QMessageBox:
    """Returns a message box with the first few errors in a file, and all of them behind a button."""
    lines = without_folder(mistakes.splitlines(), path)
    shown = [line[:_MAX_LINE_LENGTH] for line in lines[:_MISTAKES_SHOWN]]
    more = [f"…and {len(lines) - len(shown):,} more."] if len(lines) > len(shown) else []
    box = message_box(parent, QMessageBox.Icon.Warning, "\n\n".join([heading, "\n".join(shown + more)]))
    box.setDetailedText("\n".join(lines) if lines != shown else "")
    return box


def wants_valid_part(parent: QWidget, path: Path, damaged: DamagedLevel) -> bool:
    objects = counted(len(damaged.level.objects), "object")
    heading = (
        f"{path.name} is damaged. Its valid part, with {objects}, can be opened "
        "as a new, untitled level. The file stays as it is."
    )
    box = mistakes_box(parent, heading, str(damaged), path)
    box.setStandardButtons(QMessageBox.StandardButton.Open | QMessageBox.StandardButton.Cancel)
    box.button(QMessageBox.StandardButton.Open).setText("Open the Valid Part")
    box.setDefaultButton(QMessageBox.StandardButton.Open)
    return box.exec() == QMessageBox.StandardButton.Open


def without_folder(lines: Iterable[str], file: Path) -> list[str]:
    """Messages begin with the path of their file. In the window, its name is enough."""
    return [line.removeprefix(f"{file.parent}{os.sep}") for line in lines]


def dropped_files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def are_runs(paths: Sequence[Path]) -> bool:
    """One run is enough. A stray file among runs is reported in the Runs panel, and does not replace the level."""
    return any(is_folder(path) or holds_runs(path) for path in paths)


class BundledLevel(NamedTuple):
    path: Path
    title: str
    description: str


@cache
def samples() -> list[BundledLevel]:
    return sorted(_levels_in(SAMPLE_LEVELS), key=lambda sample: sample.path != FIRST_SAMPLE)


@cache
def game_levels() -> list[BundledLevel]:
    return _levels_in(GAME)


@cache
def templates() -> list[BundledLevel]:
    return _levels_in(TEMPLATES)


def _levels_in(folder: Path) -> list[BundledLevel]:
    return [_described(path) for path in sorted(folder.glob("*.json"))]


def _described(path: Path) -> BundledLevel:
    try:
        level = open_level(path).level
    except LevelError:  # Opening it will report the error.
        return BundledLevel(path, path.stem, "")
    return BundledLevel(path, level.name or path.stem, description_of(level))
