"""Runs long work on a thread, with progress and Cancel. Short work shows nothing."""

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from threading import Thread
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QProgressBar, QWidget

from leveleditor.model.errors import LevelError
from leveleditor.model.progress import Cancelled, Progress
from leveleditor.ui.widgets.basics import column, label, show_error, transient

T = TypeVar("T")

# Seconds for which the window simply waits.
PATIENCE = 0.25
_POLL_MILLISECONDS = 30
_STEPS = 1000
# Each OpenGL call gives the interpreter up. At the usual 5 ms to get it back, a frame beside a task would take seconds.
_SWITCH_SECONDS = 0.0002


class Task(Generic[T]):
    """Work under way on a thread. It must touch no widget, and nothing that the window may change meanwhile."""

    def __init__(self, work: Callable[[], T]) -> None:
        self.progress = Progress()
        self.outcome: Future[T] = Future()
        sys.setswitchinterval(_SWITCH_SECONDS)
        # A daemon, so that work that was given up does not keep the program from ending.
        Thread(target=self._run, args=(work,), name="leveleditor-task", daemon=True).start()

    def result(self, parent: QWidget | None, title: str) -> T:
        """Waits, with the window alive but taking no input. Raises what the work raised, or `Cancelled`."""
        if not wait([self.outcome], PATIENCE).done:
            TaskDialog(parent, title, self).exec()
        if self.progress.is_cancelled:
            raise Cancelled
        return self.outcome.result()

    def _run(self, work: Callable[[], T]) -> None:
        try:
            self.outcome.set_result(self.progress.run(work))
        except BaseException as error:
            self.outcome.set_exception(error)


def run_task(parent: QWidget | None, title: str, work: Callable[[], T]) -> T:
    """Gives `work()`, as `Task.result` does. A command may let `Cancelled` pass: it then ends without a word."""
    return Task(work).result(parent, title)


@contextmanager
def explained(parent: QWidget) -> Iterator[None]:
    """Ends the block with a message if it is refused, and without one if it is cancelled."""
    try:
        yield
    except LevelError as error:
        show_error(parent, str(error))
    except Cancelled:
        pass


class TaskDialog(QDialog):
    def __init__(self, parent: QWidget | None, title: str, task: Task[Any]) -> None:
        super().__init__(parent)
        self.setWindowTitle("leveleditor")
        self._task = task
        self.stage, self.bar = label(style="faint"), QProgressBar(textVisible=False)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.buttons.rejected.connect(self.reject)
        self.setLayout(column(label(f"{title}…", wraps=True), self.bar, self.stage, self.buttons, margin=12, spacing=8))
        self.setMinimumWidth(380)
        self._timer = QTimer(self, interval=_POLL_MILLISECONDS)
        self._timer.timeout.connect(self._follow)
        self._timer.start()
        self.finished.connect(self._timer.stop)
        transient(self)
        self._show_progress()

    def reject(self) -> None:
        if self._task.progress.cancel():
            super().reject()

    def _follow(self) -> None:
        self.accept() if self._task.outcome.done() else self._show_progress()

    def _show_progress(self) -> None:
        share = self._task.progress.share
        self.stage.setText(self._task.progress.stage)
        self.bar.setMaximum(0 if share is None else _STEPS)
        self.bar.setValue(round(_STEPS * (share or 0)))
