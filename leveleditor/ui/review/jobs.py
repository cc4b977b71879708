"""Work on threads that nobody waits for."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer

from leveleditor.model.errors import LevelError
from leveleditor.ui.play.preparing import Preparer
from leveleditor.ui.tasks import Task

T = TypeVar("T")

_POLL_MILLISECONDS = 15


@dataclass
class _Job:
    work: Callable[[], Any]
    then: Callable[[Any], object]
    needs_physics: bool
    task: Task[Any] | None = None


class Jobs(QObject):
    """Each job has a name, and replaces an unfinished one of that name."""

    def __init__(self, parent: QObject, preparer: Preparer, refused: Callable[[str], object]) -> None:
        super().__init__(parent)
        self._preparer, self._refused = preparer, refused
        self._jobs: dict[str, _Job] = {}
        self._timer = QTimer(self, interval=_POLL_MILLISECONDS)
        self._timer.timeout.connect(self._poll)

    def __contains__(self, name: str) -> bool:
        return name in self._jobs

    @property
    def is_idle(self) -> bool:
        return not self._jobs

    def start(self, name: str, work: Callable[[], T], then: Callable[[T], object], needs_physics: bool = False) -> None:
        """`then` is given the result, on the window's thread."""
        self.cancel(name)
        if needs_physics:
            self._preparer.warm_up()
        self._jobs[name] = _Job(work, then, needs_physics)
        self._timer.start()

    def cancel(self, *names: str) -> None:
        """With no name, all."""
        for name in names or list(self._jobs):
            if (job := self._jobs.pop(name, None)) and job.task:
                job.task.progress.cancel()

    def _poll(self) -> None:
        for name, job in list(self._jobs.items()):
            if self._jobs.get(name) is not job:
                continue
            if job.task is None and not (job.needs_physics and self._preparer.is_compiling):
                job.task = Task(job.work)
            elif job.task and job.task.outcome.done():
                del self._jobs[name]
                try:
                    job.then(job.task.outcome.result())
                except LevelError as error:
                    self._refused(str(error))
        if not self._jobs:
            self._timer.stop()
