"""Simulates runs in the background so that they can be watched, and keeps the last one."""

from collections.abc import Callable

from leveleditor.editing.document import Document
from leveleditor.editing.signal import Signal
from leveleditor.play.runs.film import Film
from leveleditor.play.runs.run import Run
from leveleditor.ui.background import LatestTask


class FilmCache:
    def __init__(self, document: Document, refused: Callable[[str], object]) -> None:
        self.made: Signal[[]] = Signal()
        self._document, self._simulating = document, LatestTask(refused)
        self._run: Run | None = None
        self._film: Film | None = None
        self._then: Callable[[Film], object] | None = None

    @property
    def is_busy(self) -> bool:
        return self._simulating.is_pending

    def of(self, run: Run) -> Film | None:
        return self._film if run is self._run else None

    def request(self, run: Run, then: Callable[[Film], object] | None = None) -> None:
        """A request with no `then` does not interrupt one that has one."""
        if then is None and self._then is not None and self.is_busy:
            return
        self._then = then
        if run is not self._run or (then and self._film is None and not self.is_busy):
            level, self._run, self._film = self._document.level, run, None
            self._simulating.start(lambda: Film(level, run), self._keep)
        self._deliver()

    def stop_waiting(self) -> None:
        self._then = None

    def forget(self) -> None:
        """Call this when the level changes."""
        self._simulating.cancel()
        self._run = self._film = self._then = None

    def _keep(self, film: Film) -> None:
        self._film = film
        self._deliver()
        self.made.emit()

    def _deliver(self) -> None:
        if self._then and self._film:
            then, self._then = self._then, None
            then(self._film)
