"""Small pictures of levels. Another process draws them, once, so that the window never waits."""

import base64
import glob
import hashlib
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from PIL import Image, ImageFilter, ImageOps
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QPixmap

from leveleditor.formats.atomic import write_atomically
from leveleditor.formats.disk import state_folder
from leveleditor.formats.files import open_level
from leveleditor.model.errors import LevelError
from leveleditor.render.picture import picture
from leveleditor.ui.background import HelperProcess
from leveleditor.ui.graphics import offscreen_context
from leveleditor.ui.lettering import lettering


class Thumbnails(QObject):
    ready = Signal(Path, QPixmap)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.process = HelperProcess(self, __name__)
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
    for older in path.parent.glob(f"{glob.escape(Path(path.stem).stem)}.*.png"):
        older.unlink()
    write_atomically(path, data)


# This many pixels are enough for a screen at 200%.
_SIZE = (320, 180)
_DRAWN_SIZE = (560, 315)
# An edge must be stronger than this, out of 255, so that the sky's gradient does not count.
_SHARP_EDGE = 40
# This share of the level's outline is shown, so its corners may be cut off.
_SHARE_SHOWN = 0.96


def main() -> None:
    """The drawing process. For each level on its command line it prints a line: a PNG in base64, or nothing."""
    with offscreen_context():
        for name in sys.argv[2:]:
            data = io.BytesIO()
            with suppress(LevelError):
                level = open_level(Path(name)).level
                _close_up(picture(level, _DRAWN_SIZE, "corner", False, False, lettering)).save(data, "PNG")
            print(base64.b64encode(data.getvalue()).decode(), flush=True)


def _close_up(whole: Image.Image) -> Image.Image:
    """Crops the picture to the level. The camera frames a level's bounding box, most of which may be sky."""
    edges = ImageOps.crop(whole.convert("L").filter(ImageFilter.FIND_EDGES), 1)
    left, top, right, bottom = edges.point(lambda value: value > _SHARP_EDGE).getbbox() or (0, 0, *whole.size)
    share = max((right - left) / whole.width, (bottom - top) / whole.height) * _SHARE_SHOWN
    width, height = whole.width * share, whole.height * share
    x = min(max((left + right - width) / 2, 0), whole.width - width)
    y = min(max((top + bottom - height) / 2, 0), whole.height - height)
    return whole.resize(_SIZE, Image.Resampling.LANCZOS, (x, y, x + width, y + height))
