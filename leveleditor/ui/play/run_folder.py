"""Where runs are recorded: never beside the level, which may lie in a project, a download or a read-only place."""

import os
import re
import secrets
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from platformdirs import user_documents_path

from leveleditor.formats.folders import state_folder
from leveleditor.formats.limits import MEGABYTE
from leveleditor.formats.runs.files import RUN_ENDING

MOST_EDITOR_RUNS = 100
_MOST_EDITOR_BYTES = 100 * MEGABYTE
_LONGEST_STEM = 40
_OWN_NAME = re.compile(r".*-\d{8}-\d{6}-[0-9a-f]{4}" + re.escape(RUN_ENDING))


def editor_runs_folder() -> Path:
    return state_folder("editor-runs")


def testers_runs_folder() -> Path:
    """Where a person will find it to send it on, if the machine has such a place."""
    documents = user_documents_path()
    if "LEVELEDITOR_CONFIG" in os.environ or not os.access(documents, os.W_OK):
        return state_folder("runs")
    return documents / "leveleditor runs"


def new_run_path(folder: Path, name: str, time: datetime) -> Path:
    """The last four digits keep apart the runs of testers who begin in the same second."""
    stem = re.sub(r"[^\w-]+", "-", name)[:_LONGEST_STEM].strip("-") or "level"
    return folder.absolute() / f"{stem}-{time:%Y%m%d-%H%M%S}-{secrets.token_hex(2)}{RUN_ENDING}"


def prune(folder: Path) -> None:
    """Deletes the oldest runs beyond the limits. A file that somebody has renamed stays."""
    with suppress(OSError):  # another editor may be pruning too
        runs = [(path.stat(), path) for path in folder.iterdir() if _OWN_NAME.fullmatch(path.name)]
        size = 0
        for newer, (status, path) in enumerate(sorted(runs, key=lambda run: -run[0].st_mtime_ns)):
            size += status.st_size
            if newer >= MOST_EDITOR_RUNS or (newer and size > _MOST_EDITOR_BYTES):
                path.unlink()
