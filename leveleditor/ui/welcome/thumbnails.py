"""Small pictures of levels. Another process draws them, once, so that the window never waits."""

import base64
import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QProcess, Signal
from PySide6.QtGui import QPixmap

from leveleditor.formats.atomic import write_atomically
from leveleditor.formats.folders import state_folder
from leveleditor.model.errors import LevelError
from leveleditor.ui.processes import command_for


class Thumbnails(QObject):
    ready = Signal(Path, QPixmap)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.process = QProcess(self)
        self.process.setStandardErrorFile(QProcess.nullDevice())
        self.process.readyReadStandardOutput.connect(self._receive)
        self._awaited: list[tuple[Path, Path]] = []

    def fetch(self, levels: Sequence[Path]) -> None:
        """Those that are kept are ready at once. A level that cannot be drawn never is."""
        self.stop()
        for level in levels:
            with suppress(OSError):
                kept, picture = _kept_as(level), QPixmap()
                if picture.load(str(kept)):
                    self.ready.emit(level, picture)
                else:
                    self._awaited.append((level, kept))
        if self._awaited:
            program, *arguments = command_for("leveleditor.ui.welcome.photographer", "main")
            self.process.start(program, [*arguments, *(os.fspath(level) for level, _ in self._awaited)])

    def stop(self) -> None:
        self._awaited.clear()
        self.process.kill()
        self.process.waitForFinished()

    def _receive(self) -> None:
        while self._awaited and self.process.canReadLine():
            (level, kept), picture = self._awaited.pop(0), QPixmap()
            data = base64.b64decode(self.process.readLine().data())
            if picture.loadFromData(data):
                self.ready.emit(level, picture)
                with suppress(OSError, LevelError):  # it is then drawn again the next time
                    _keep(kept, data)


def _kept_as(level: Path) -> Path:
    return state_folder("thumbnails") / f"{level.stem}.{hashlib.sha256(level.read_bytes()).hexdigest()[:16]}.png"


def _keep(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    for older in path.parent.glob(f"{Path(path.stem).stem}.*.png"):
        older.unlink()
    write_atomically(path, data)
