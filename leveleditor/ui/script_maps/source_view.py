"""Shows a grid maze's file as it is, beside what was read from it."""

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QFontDatabase, QImage, QMouseEvent, QPainter, QPaintEvent, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from leveleditor.formats.base import Source
from leveleditor.formats.grids.bitmap import picture_of
from leveleditor.ui.widgets.handlers import safe_handlers

_SIZE = QSize(320, 300)
_MAX_LINES, _MAX_COLUMNS, _MAX_PIXELS = 400, 400, 1024
# This many lines are shown above the maze.
_CONTEXT = 3


def image_of(source: Source) -> QImage:
    picture = picture_of(source)
    picture.thumbnail((_MAX_PIXELS, _MAX_PIXELS))
    return QImage(picture.tobytes(), *picture.size, 3 * picture.width, QImage.Format.Format_RGB888).copy()


@safe_handlers
class SourcePicture(QWidget):
    # It carries the colour that was clicked, as #rrggbb.
    picked = Signal(str)

    def __init__(self, image: QImage) -> None:
        super().__init__()
        self._image = image
        self.setMinimumSize(_SIZE)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setToolTip("The picture as it is. Click the colour that is wall")

    @property
    def area(self) -> QRect:
        area = QRect(self.rect().topLeft(), self._image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio))
        area.moveCenter(self.rect().center())
        return area

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self.area.width() < self._image.width())
            painter.drawImage(self.area, self._image)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.area.contains(point := event.position().toPoint()):
            offset, scale = point - self.area.topLeft(), self._image.width() / self.area.width()
            row = min(int(offset.y() * scale), self._image.height() - 1)
            self.picked.emit(self._image.pixelColor(int(offset.x() * scale), row).name())


class SourceText(QPlainTextEdit):
    def __init__(self, text: str) -> None:
        super().__init__(readOnly=True)
        self._lines = text.split("\n")
        self.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setMinimumSize(_SIZE)
        self.setToolTip("The file as it is, with the lines that were read selected")
        self.show_lines(None)

    def show_lines(self, numbers: range | None) -> None:
        first = max(numbers.start - 1 - _CONTEXT, 0) if numbers else 0
        self.setPlainText("\n".join(line[:_MAX_COLUMNS] for line in self._lines[first : first + _MAX_LINES]))
        if numbers:
            blocks, cursor = self.document(), self.textCursor()
            last = blocks.findBlockByNumber(min(numbers.stop - 1 - first, blocks.blockCount()) - 1)
            cursor.setPosition(last.position() + last.length() - 1)
            cursor.setPosition(
                blocks.findBlockByNumber(numbers.start - 1 - first).position(), QTextCursor.MoveMode.KeepAnchor
            )
            self.setTextCursor(cursor)
