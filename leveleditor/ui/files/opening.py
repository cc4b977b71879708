"""Reads a file for the window without blocking it, and tells levels from runs among chosen files."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QMessageBox, QWidget

from leveleditor.editing.document import index_of
from leveleditor.formats.base import DamagedLevel, ReadOptions
from leveleditor.formats.disk import is_folder
from leveleditor.formats.files import Opened, open_level
from leveleditor.formats.runs.files import is_run_file
from leveleditor.geometry.index import SpatialIndex
from leveleditor.model.words import counted
from leveleditor.ui.background import run_task
from leveleditor.ui.widgets.basics import message_box

_MISTAKES_SHOWN = 5
_LONGEST_LINE = 300


def read_with_progress(parent: QWidget | None, path: Path, options: ReadOptions | None) -> tuple[Opened, SpatialIndex]:
    def work() -> tuple[Opened, SpatialIndex]:
        opened = open_level(path, options)
        return opened, index_of(opened.level.objects, opened.level.pawn)

    return run_task(parent, f"Opening {path.name}", work)


def mistakes_box(parent: QWidget, heading: str, mistakes: str, path: Path) -> QMessageBox:
    """The first few mistakes in a file, with all of them behind a button."""
    lines = without_folder(mistakes.splitlines(), path)
    shown = [line[:_LONGEST_LINE] for line in lines[:_MISTAKES_SHOWN]]
    more = [f"…and {len(lines) - len(shown):,} more."] * (len(lines) > len(shown))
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
    return [line.removeprefix(f"{file.parent}{os.sep}") for line in lines]


def dropped_files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def are_runs(paths: Sequence[Path]) -> bool:
    """A stray file among runs goes to the Runs panel too, to be named there: it must not replace the level."""
    return any(is_folder(path) or is_run_file(path) for path in paths)
