"""Gets play ready on other threads and processes. The window waits for it only for a moment."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QProcess

from leveleditor.geometry.start import Start
from leveleditor.model.level import Level
from leveleditor.play import warmup

if TYPE_CHECKING:
    from leveleditor.play.playback import Playback

# Seconds for which the window simply waits.
_PATIENCE = 0.5


def _playback(level: Level, start: Start | None) -> "Playback":
    from leveleditor.play.game import Game
    from leveleditor.play.playback import Playback

    return Playback(Game(level, start))


class Preparer(QObject):
    """Compiles in another process, because a thread would hold the interpreter; loads and builds on a thread."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._compiler: QProcess | None = None
        self._thread = ThreadPoolExecutor(1, "leveleditor-play")
        self._began = False

    @property
    def is_compiling(self) -> bool:
        return self._compiler is not None and self._compiler.state() != QProcess.ProcessState.NotRunning

    def has_physics(self) -> bool:
        """Whether a thread could play now with no wait for the compiler, which this starts if need be."""
        self.warm_up()
        return not self.is_compiling

    def warm_up(self) -> None:
        if self._began:
            return
        self._began = True
        if warmup.is_compiled():
            self._load()
            return
        self._compiler = QProcess(self)
        self._compiler.finished.connect(self._load)
        self._compiler.start(warmup.COMPILE_COMMAND[0], warmup.COMPILE_COMMAND[1:])

    def prepare(self, level: Level, start: Start | None) -> Callable[[], "Playback | None"]:
        """A function to ask again and again: None until the game is ready."""
        self.warm_up()
        build = partial(self._thread.submit, _playback, level, start)
        building, patience = None if self.is_compiling else build(), _PATIENCE

        def poll() -> "Playback | None":
            nonlocal building, patience
            if building is None and not self.is_compiling:
                building = build()
            if building and patience:  # a frame drawn meanwhile would show nothing new, and slow the building down
                wait([building], patience)
                patience = 0
            return building.result() if building and building.done() else None

        return poll

    def stop(self) -> None:
        self._began = True
        if self._compiler is not None:
            self._compiler.blockSignals(True)
            self._compiler.kill()
            self._compiler.waitForFinished()
        self._thread.shutdown(wait=False, cancel_futures=True)

    def _load(self) -> None:
        self._thread.submit(warmup.load_kernels)
