"""Tells dropped runs from a dropped level."""

import os
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QMimeData

from leveleditor.formats.runs.files import is_run_file


def dropped_files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def are_runs(paths: Sequence[Path]) -> bool:
    """A stray file among runs goes to the Runs panel too, to be named there: it must not replace the level."""
    return any(os.path.isdir(path) or is_run_file(path) for path in paths)  # noqa: PTH112 - Path.is_dir can raise
