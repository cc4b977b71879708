"""Chooses where runs are recorded, and keeps a run's file up to date. A failure to write never stops the game."""

import os
import re
import secrets
from contextlib import suppress
from datetime import datetime
from functools import cached_property, partial
from pathlib import Path

from msgspec.structs import replace
from platformdirs import user_documents_path

from leveleditor.formats.disk import make_folder, state_folder
from leveleditor.formats.limits import MAX_RUN_TICKS, MEGABYTE
from leveleditor.formats.runs.files import RUN_ENDING, append_to_journal, write_run
from leveleditor.model.errors import LevelError
from leveleditor.play.runs.recording import Recording
from leveleditor.play.runs.replay import origin_of
from leveleditor.play.runs.run import Origin
from leveleditor.ui.background import Task

# The editor records every play, so it deletes its oldest runs beyond these limits.
MAX_EDITOR_RUNS = 100
_MAX_EDITOR_BYTES = 100 * MEGABYTE
_MAX_STEM_LENGTH = 40
_OWN_NAME = re.compile(r".*-\d{8}-\d{6}-[0-9a-f]{4}" + re.escape(RUN_ENDING))
# The journal is written every so many ticks, so a crash loses no more than this.
WRITE_TICKS = 25
# After a failed write, the next attempt waits this long.
_RETRY_TICKS = 500
# A frame waits this long for the level's fingerprint, which is enough for a small level.
_FINGERPRINT_WAIT_SECONDS = 0.005


def editor_runs_folder() -> Path:
    """Runs are never recorded beside the level, which may lie in a project, a download or a read-only place."""
    return state_folder("editor-runs")


def testers_runs_folder() -> Path:
    """Returns a folder in Documents, where a tester will find it, if the machine has such a place."""
    documents = user_documents_path()
    if "LEVELEDITOR_CONFIG" in os.environ or not os.access(documents, os.W_OK):
        return state_folder("runs")
    return documents / "leveleditor runs"


def new_run_path(folder: Path, name: str, time: datetime) -> Path:
    """The last four digits keep apart the runs of testers who begin in the same second."""
    return folder.absolute() / f"{_stem_of(name)}-{time:%Y%m%d-%H%M%S}-{secrets.token_hex(2)}{RUN_ENDING}"


def recorded_runs(folder: Path, name: str) -> list[Path]:
    """Returns the runs that were recorded under a name, the oldest first."""
    return sorted(folder.glob(f"{_stem_of(name)}-*{RUN_ENDING}"))


def _stem_of(name: str) -> str:
    return re.sub(r"[^\w-]+", "-", name)[:_MAX_STEM_LENGTH].strip("-") or "level"


def prune(folder: Path) -> None:
    """Deletes the oldest runs beyond the limits. A file that somebody has renamed stays."""
    with suppress(OSError):  # Another editor may be pruning too.
        runs = [(path.stat(), path) for path in folder.iterdir() if _OWN_NAME.fullmatch(path.name)]
        size = 0
        for newer, (status, path) in enumerate(sorted(runs, key=lambda run: -run[0].st_mtime_ns)):
            size += status.st_size
            if newer >= MAX_EDITOR_RUNS or (newer and size > _MAX_EDITOR_BYTES):
                path.unlink()


class Recorder:
    def __init__(self, recording: Recording, folder: Path, name: str, level_title: str = "") -> None:
        """`name` goes into the file's name. `level_title` stands in for a level's name, if that has none."""
        self.recording, self._level_title = recording, level_title
        self._began = datetime.now().astimezone()
        self.path = new_run_path(folder, name, self._began)
        # This says why the file is not up to date, if it is not.
        self.problem = ""
        # These count the ticks and the notes that the file holds, as a journal and as a complete run.
        self._journaled = self._closed = (0, 0)

    def write_journal(self, *, at_once: bool = False) -> None:
        (ticks, notes), now = self._journaled, self._progress
        is_due = now[0] >= ticks + (_RETRY_TICKS if self.problem else WRITE_TICKS)
        is_due = at_once or (is_due and self._finding_origin.wait(_FINGERPRINT_WAIT_SECONDS))
        if now[0] >= MAX_RUN_TICKS - 4 * WRITE_TICKS:
            self._stop("the run is too long")
        elif is_due and now not in (self._journaled, self._closed):
            # After a failure the journal may end in half a line, so it is begun again.
            is_first = bool(self.problem) or self._journaled == (0, 0)
            piece = self.recording.since(*((0, 0) if is_first else (ticks, notes)), self._origin)
            self._journaled = now
            try:
                append_to_journal(self.path, piece, is_first=is_first)
                self.problem = ""
            except LevelError as error:
                self._fail(error)

    def close(self) -> bool:
        """Writes the complete run. Returns False if it has nothing new, or cannot be written."""
        if self._progress == self._closed or self._progress[0] > MAX_RUN_TICKS:
            return False
        try:
            make_folder(self.path.parent)
            write_run(self.recording.run(self._origin), self.path)
        except LevelError as error:
            self._fail(error)
            return False
        self._closed, self._journaled, self.problem = self._progress, (0, 0), ""
        return True

    @property
    def _progress(self) -> tuple[int, int]:
        return self.recording.game.ticks, len(self.recording.notes)

    @cached_property
    def _finding_origin(self) -> Task[Origin]:
        """It is a task because a large level's fingerprint takes as long as many frames."""
        return Task(partial(origin_of, self.recording.game.level, self._began.isoformat("T", "milliseconds")))

    @property
    def _origin(self) -> Origin:
        origin = self._finding_origin.result()
        return replace(origin, level=origin.level or self._level_title)

    def _stop(self, cause: str) -> None:
        if self.problem != cause:
            self.close()
        self.problem = cause

    def _fail(self, error: LevelError) -> None:
        self.problem = str(error).removeprefix(f"{self.path}: ")
