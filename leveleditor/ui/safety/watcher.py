"""Notices that a file may have changed, however that came about, and waits until the writer is done."""

import os
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication

_QUIET_MILLISECONDS = 200
Stamp = tuple[int, int, int, int] | None


class Watcher(QObject):
    touched = Signal()

    def __init__(self, parent: QObject, is_busy: Callable[[], bool]) -> None:
        super().__init__(parent)
        self._is_busy = is_busy
        self._path: Path | None = None
        # As last seen, and as last told of; () while nothing has been told.
        self._seen: Stamp = None
        self._told: Stamp | tuple[()] = ()
        self._system = QFileSystemWatcher(self)
        self._timer = QTimer(self, singleShot=True, interval=_QUIET_MILLISECONDS)
        self._timer.timeout.connect(self._look)
        self._system.fileChanged.connect(self._look_soon)
        self._system.directoryChanged.connect(self._look_soon)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.applicationStateChanged.connect(self._on_return)

    def watch(self, path: Path | None) -> None:
        """It tells once in any case, since the file may have changed while it was being read."""
        self._path, self._told = path, ()
        self._seen = self._arm()
        self._timer.start() if path else self._timer.stop()

    def _on_return(self, state: Qt.ApplicationState) -> None:
        # Network drives report no changes.
        if state == Qt.ApplicationState.ApplicationActive:
            self._look_soon()

    def _look_soon(self) -> None:
        # Not restarted, or a busy folder would put it off for ever.
        if self._path and not self._timer.isActive():
            self._timer.start()

    def _look(self) -> None:
        before, self._seen = self._seen, self._arm()
        if self._seen == self._told:
            return
        if self._seen != before or self._is_busy():
            self._timer.start()
        else:
            self._told = self._seen
            self.touched.emit()

    def _arm(self) -> Stamp:
        """A watch ends when its file is replaced, so the folder is watched too, or the nearest one that is left."""
        if watched := self._system.files() + self._system.directories():
            self._system.removePaths(watched)
        if self._path is None:
            return None
        for path in {self._path, Path(os.path.realpath(self._path))}:
            self._system.addPaths([str(each) for each in (path, *path.parents) if os.access(each, os.F_OK)][:2])
        try:
            status = self._path.stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns, status.st_ctime_ns, status.st_size
