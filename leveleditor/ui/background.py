"""Background work: a `Task` runs on a thread, and a `HelperProcess` in another Python process."""

import atexit
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from threading import Lock, Thread
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, QProcess, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtWidgets import QProgressDialog, QWidget

from leveleditor.model.errors import LevelError
from leveleditor.model.progress import Cancelled, Progress
from leveleditor.ui.widgets.basics import deleted_on_close, label, show_error

T = TypeVar("T")

# Work that ends within this time shows no progress.
PATIENCE_SECONDS = 0.25
_PROGRESS_MILLISECONDS = 30
_PROGRESS_STEPS = 1000
# Each OpenGL call releases the GIL. With Python's usual 5 ms to get it back, a frame beside a task would take seconds.
_SWITCH_SECONDS = 0.0002


class _Relay(QObject):
    """Calls the functions that are posted, from any thread, on the window's thread."""

    _posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)
        # A thread that emitted while Qt shuts down would crash the process, so the lock is taken for good at exit.
        self._lock = Lock()
        atexit.register(self._lock.acquire)

    def post(self, function: Callable[[], None]) -> None:
        with self._lock:
            self._posted.emit(function)

    def _call(self, function: Callable[[], None]) -> None:
        function()


# It outlives every window, so that a thread never emits the signal of an object that is being deleted.
_RELAY = _Relay()


class Task(Generic[T]):
    """Runs `work` on a thread. The work must touch no widget, and nothing that the window may change meanwhile.

    Unless the task is cancelled first, `then` is called on the window's thread with the result, or `refused` with the
    message of a `LevelError`. Any other exception goes to `sys.excepthook`. With no `then`, call `result` instead.
    """

    def __init__(
        self,
        work: Callable[[], T],
        then: Callable[[T], object] | None = None,
        refused: Callable[[str], object] | None = None,
    ) -> None:
        self.progress = Progress()
        self._future: Future[T] = Future()
        self._on_done: Callable[[], None] | None = partial(self._hand_over, then, refused) if then else None
        sys.setswitchinterval(_SWITCH_SECONDS)
        # QThreadPool and ThreadPoolExecutor wait for their threads at exit, so cancelled work could delay quitting.
        Thread(target=self._run, args=(work,), name="leveleditor-task", daemon=True).start()

    @property
    def is_pending(self) -> bool:
        """Whether `then` or `refused` is still to be called."""
        return self._on_done is not None

    def cancel(self) -> bool:
        """Drops the callbacks and asks the work to stop. Returns False if the work is past stopping."""
        self._on_done = None
        return self.progress.cancel()

    def wait(self, seconds: float | None = None) -> bool:
        """Blocks the window for at most this long. Returns whether the work has ended."""
        return bool(wait([self._future], seconds).done)

    def result(self) -> T:
        """Blocks the window until the work has ended. Returns its result, or raises what it raised."""
        return self._future.result()

    def result_with_progress(self, parent: QWidget | None, title: str) -> T:
        """Is like `result`, but shows a dialog for slow work, and raises `Cancelled` if the user cancels it."""
        self._on_done = None
        while not self.wait(PATIENCE_SECONDS):  # The dialog comes back if it was too late to cancel.
            dialog = ProgressDialog(parent, title, self.progress)
            self._on_done = dialog.accept
            dialog.exec()
            self._on_done = None
            if self.progress.is_cancelled:
                raise Cancelled
        return self.result()

    def _run(self, work: Callable[[], T]) -> None:
        try:
            self._future.set_result(self.progress.run(work))
        except BaseException as error:
            self._future.set_exception(error)
        _RELAY.post(self._finish)

    def _finish(self) -> None:
        on_done, self._on_done = self._on_done, None
        if on_done:
            on_done()

    def _hand_over(self, then: Callable[[T], object], refused: Callable[[str], object] | None) -> None:
        try:
            then(self.result())
        except LevelError as error:
            if refused is None:
                raise
            refused(str(error))


class LatestTask:
    """Holds one task at a time, for work whose result is useless once newer work has been asked for."""

    def __init__(self, refused: Callable[[str], object]) -> None:
        self.task: Task[Any] | None = None
        self._refused = refused

    @property
    def is_pending(self) -> bool:
        return self.task is not None and self.task.is_pending

    def start(self, work: Callable[[], T], then: Callable[[T], object]) -> None:
        self.cancel()
        self.task = Task(work, then, self._refused)

    def cancel(self) -> None:
        if self.task:
            self.task.cancel()
            self.task = None


def run_task(parent: QWidget | None, title: str, work: Callable[[], T]) -> T:
    """Returns `work()`, with a progress dialog if it is slow. A command may let `Cancelled` pass, and ends silently."""
    return Task(work).result_with_progress(parent, title)


@contextmanager
def errors_shown(parent: QWidget) -> Iterator[None]:
    """Shows a `LevelError` from the block in a message box, and ignores `Cancelled`."""
    try:
        yield
    except LevelError as error:
        show_error(parent, str(error))
    except Cancelled:
        pass


class ProgressDialog(QProgressDialog):
    def __init__(self, parent: QWidget | None, title: str, progress: Progress) -> None:
        super().__init__(parent, autoReset=False, maximum=0)
        self._title, self._progress = title, progress
        self.setWindowTitle("leveleditor")
        self.setLabel(label(f"{title}…\n{progress.stage}", wraps=True))
        self.setMinimumWidth(380)
        self.canceled.connect(self.reject)
        self.rejected.connect(lambda: progress.cancel())
        timer = QTimer(self, interval=_PROGRESS_MILLISECONDS)
        timer.timeout.connect(self._show_progress)
        timer.start()
        self.finished.connect(timer.stop)
        deleted_on_close(self)

    def _show_progress(self) -> None:
        share = self._progress.share
        self.setLabelText(f"{self._title}…\n{self._progress.stage}")
        self.setMaximum(0 if share is None else _PROGRESS_STEPS)  # A maximum of 0 shows a busy indicator.
        if share is not None:
            self.setValue(round(_PROGRESS_STEPS * share))


def start_another(*arguments: str) -> None:
    """Runs `leveleditor` again, in a process that outlives this one."""
    QProcess.startDetached(sys.executable, ["-m", "leveleditor", *arguments])


class HelperProcess(QProcess):
    """Runs a module's `main` in another Python process, and emits each line that it prints."""

    line_read = Signal(object)
    # It has ended, or could not start, without `stop` being called.
    ended = Signal()

    def __init__(self, parent: QObject | None, module: str) -> None:
        super().__init__(parent)
        self._module = module
        self.setStandardErrorFile(QProcess.nullDevice())
        self.readyReadStandardOutput.connect(self._read_lines)
        self.stateChanged.connect(self._state_changed)

    @property
    def is_running(self) -> bool:
        return self.state() != QProcess.ProcessState.NotRunning

    def launch(self, *arguments: str) -> None:
        """The process finds the arguments in `sys.argv[2:]`."""
        self.stop()
        # It must import this very copy of the package, which it might not find by itself.
        program = f"import sys; sys.path.insert(0, sys.argv[1]); from {self._module} import main; main()"
        self.start(sys.executable, ["-P", "-c", program, str(Path(__file__).resolve().parents[2]), *arguments])

    def stop(self) -> None:
        with QSignalBlocker(self):
            self.close()

    def _read_lines(self) -> None:
        while self.canReadLine():
            self.line_read.emit(bytes(self.readLine().data()))

    def _state_changed(self) -> None:
        if not self.is_running:
            self.ended.emit()
