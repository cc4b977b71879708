"""Has runs made ready to watch, off the window's thread, and keeps the last."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from leveleditor.editing.document import Document
from leveleditor.editing.signal import Signal
from leveleditor.model.level import Level
from leveleditor.play.runs.run import Run
from leveleditor.ui.jobs import Jobs

if TYPE_CHECKING:
    from leveleditor.play.runs.film import Film

_JOB = "film"


def _film(level: Level, run: Run) -> "Film":
    from leveleditor.play.runs.film import Film

    return Film(level, run)


class Films:
    def __init__(self, document: Document, jobs: Jobs) -> None:
        self.made: Signal[[]] = Signal()
        self._document, self._jobs = document, jobs
        self._run: Run | None = None
        self._film: Film | None = None
        self._then: Callable[[Film], object] | None = None

    def of(self, run: Run) -> "Film | None":
        return self._film if run is self._run else None

    def request(self, run: Run, then: "Callable[[Film], object] | None" = None) -> None:
        """A request that nobody waits for gives way to one that somebody does."""
        if then is None and self._then is not None and _JOB in self._jobs:
            return
        self._then = then
        if run is not self._run or (then and self._film is None and _JOB not in self._jobs):
            level, self._run, self._film = self._document.level, run, None
            self._jobs.start(_JOB, lambda: _film(level, run), self._keep)
        self._deliver()

    def stop_waiting(self) -> None:
        self._then = None

    def forget(self) -> None:
        """Call when the level changes."""
        self._jobs.cancel(_JOB)
        self._run = self._film = self._then = None

    def _keep(self, film: "Film") -> None:
        self._film = film
        self._deliver()
        self.made.emit()

    def _deliver(self) -> None:
        if self._then and self._film:
            then, self._then = self._then, None
            then(self._film)
