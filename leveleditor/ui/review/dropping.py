"""Tells runs from a level, among files that are dropped or opened."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QMimeData

from leveleditor.formats.disk import is_folder
from leveleditor.formats.runs.files import is_run_file


def dropped_files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def are_runs(paths: Sequence[Path]) -> bool:
    """A stray file among runs goes to the Runs panel too, to be named there: it must not replace the level."""
    return any(is_folder(path) or is_run_file(path) for path in paths)
