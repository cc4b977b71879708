"""Keeps a recording's file up to date. A failure to write never stops the game."""

from datetime import datetime
from functools import cached_property, partial
from pathlib import Path

from leveleditor.formats.limits import MAX_RUN_TICKS
from leveleditor.formats.runs.files import write_run
from leveleditor.formats.runs.journal import append_to_journal
from leveleditor.formats.writing import make_folder
from leveleditor.model.errors import LevelError
from leveleditor.play.runs.recording import Recording
from leveleditor.play.runs.replay import origin_of
from leveleditor.play.runs.run import Origin
from leveleditor.ui.background import Task
from leveleditor.ui.play.run_folder import new_run_path

# A crash loses no more than this.
WRITE_TICKS = 25
_RETRY_TICKS = 500
_MOMENT = 0.005


class Recorder:
    def __init__(self, recording: Recording, folder: Path, name: str) -> None:
        self.recording = recording
        self._began = datetime.now().astimezone()
        self.path = new_run_path(folder, name, self._began)
        # Why the file is not up to date, if it is not.
        self.trouble = ""
        # The ticks and the notes that the file holds, as a journal and as a whole run.
        self._journaled = self._closed = (0, 0)

    def keep_up(self, *, at_once: bool = False) -> None:
        (ticks, notes), now = self._journaled, self._progress
        is_due = now[0] >= ticks + (_RETRY_TICKS if self.trouble else WRITE_TICKS)
        is_due = at_once or (is_due and self._finding_origin.wait(_MOMENT))
        if now[0] >= MAX_RUN_TICKS - 4 * WRITE_TICKS:
            self._stop("the run is too long")
        elif is_due and now not in (self._journaled, self._closed):
            # After a failure the journal may end in half a line, so it is begun again.
            is_first = bool(self.trouble) or self._journaled == (0, 0)
            piece = self.recording.since(*((0, 0) if is_first else (ticks, notes)), self._origin)
            self._journaled = now
            try:
                append_to_journal(self.path, piece, is_first=is_first)
                self.trouble = ""
            except LevelError as error:
                self._fail(error)

    def close(self) -> bool:
        """Writes the run whole. False if it has nothing new, or cannot be written."""
        if self._progress == self._closed or self._progress[0] > MAX_RUN_TICKS:
            return False
        try:
            make_folder(self.path.parent)
            write_run(self.recording.run(self._origin), self.path)
        except LevelError as error:
            self._fail(error)
            return False
        self._closed, self._journaled, self.trouble = self._progress, (0, 0), ""
        return True

    @property
    def _progress(self) -> tuple[int, int]:
        return self.recording.game.ticks, len(self.recording.notes)

    @cached_property
    def _finding_origin(self) -> Task[Origin]:
        """A large level's fingerprint takes as long as many frames."""
        return Task(partial(origin_of, self.recording.game.level, self._began.isoformat(timespec="seconds")))

    @property
    def _origin(self) -> Origin:
        return self._finding_origin.result()

    def _stop(self, cause: str) -> None:
        if self.trouble != cause:
            self.close()
        self.trouble = cause

    def _fail(self, error: LevelError) -> None:
        self.trouble = str(error).removeprefix(f"{self.path}: ")
