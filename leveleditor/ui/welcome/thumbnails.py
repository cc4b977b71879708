"""Small pictures of levels. Another process draws them, once, so that the window never waits."""

import base64
import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QPixmap

from leveleditor.formats.atomic import write_atomically
from leveleditor.formats.folders import state_folder
from leveleditor.model.errors import LevelError
from leveleditor.ui.background import HelperProcess


class Thumbnails(QObject):
    ready = Signal(Path, QPixmap)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.process = HelperProcess(self, "leveleditor.ui.welcome.thumbnail_process")
        self.process.line_read.connect(self._receive)
        self._awaited: list[tuple[Path, Path]] = []

    def fetch(self, levels: Sequence[Path]) -> None:
        """Cached pictures are ready at once. A level that cannot be drawn gets none."""
        self.stop()
        for level in levels:
            with suppress(OSError):
                cached, picture = _cache_path(level), QPixmap()
                if picture.load(str(cached)):
                    self.ready.emit(level, picture)
                else:
                    self._awaited.append((level, cached))
        if self._awaited:
            self.process.launch(*(os.fspath(level) for level, _ in self._awaited))

    def stop(self) -> None:
        self._awaited.clear()
        self.process.stop()

    def _receive(self, line: bytes) -> None:
        if not self._awaited:
            return
        (level, cached), picture, data = self._awaited.pop(0), QPixmap(), base64.b64decode(line)
        if picture.loadFromData(data):
            self.ready.emit(level, picture)
            with suppress(OSError, LevelError):  # It is then drawn again the next time.
                _keep(cached, data)


def _cache_path(level: Path) -> Path:
    return state_folder("thumbnails") / f"{level.stem}.{hashlib.sha256(level.read_bytes()).hexdigest()[:16]}.png"


def _keep(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    for older in path.parent.glob(f"{Path(path.stem).stem}.*.png"):
        older.unlink()
    write_atomically(path, data)
