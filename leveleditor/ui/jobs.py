"""Work on threads that nobody waits for. Work that the user must wait for is in `tasks.py`."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer

from leveleditor.model.errors import LevelError
from leveleditor.model.progress import Progress
from leveleditor.ui.tasks import PATIENCE, Task

T = TypeVar("T")

_POLL_MILLISECONDS = 15


@dataclass
class _Job:
    work: Callable[[], Any]
    then: Callable[[Any], object]
    task: Task[Any] | None = None
    asked_at: float = field(default_factory=time.perf_counter)


class Jobs(QObject):
    """Each job has a name, and replaces an unfinished one of that name.

    `refused` is given the message of a `LevelError`, and `lingers` the progress of a job that is taking a while.
    """

    def __init__(
        self, parent: QObject, refused: Callable[[str], object], lingers: Callable[[Progress], object] | None = None
    ) -> None:
        super().__init__(parent)
        self._refused, self._lingers = refused, lingers
        self._jobs: dict[str, _Job] = {}
        self._timer = QTimer(self, interval=_POLL_MILLISECONDS)
        self._timer.timeout.connect(self._poll)

    def __contains__(self, name: str) -> bool:
        return name in self._jobs

    @property
    def is_idle(self) -> bool:
        return not self._jobs

    def start(self, name: str, work: Callable[[], T], then: Callable[[T], object]) -> None:
        """The work begins between frames. `then` is given the result, on the window's thread."""
        self.cancel(name)
        self._jobs[name] = _Job(work, then)
        self._timer.start()

    def take(self, name: str) -> Task[Any]:
        """Hands an unfinished job over to someone who will wait for it."""
        job = self._jobs.pop(name)
        return job.task or Task(job.work)

    def cancel(self, *names: str) -> None:
        """With no name, all."""
        for name in names or list(self._jobs):
            if (job := self._jobs.pop(name, None)) and job.task:
                job.task.progress.cancel()

    def _poll(self) -> None:
        for name, job in list(self._jobs.items()):
            if self._jobs.get(name) is not job:
                continue
            if job.task is None:
                job.task = Task(job.work)
            elif job.task.outcome.done():
                del self._jobs[name]
                try:
                    job.then(job.task.outcome.result())
                except LevelError as error:
                    self._refused(str(error))
            elif self._lingers and time.perf_counter() - job.asked_at > PATIENCE:
                self._lingers(job.task.progress)
        if not self._jobs:
            self._timer.stop()
