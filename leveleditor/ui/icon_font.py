"""Icons from the Material Design font that QtAwesome ships.

QtAwesome itself is not imported: with QtPy and its eleven other fonts, it would add a fifth to the editor's start.
"""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPixmap

# The share of an icon's height that the font's size is.
_FILL = 0.875


@cache
def _font() -> tuple[str, dict[str, str]]:
    """Its family, and the code of each icon, in hexadecimal."""
    package = find_spec("qtawesome")
    assert package and package.origin
    folder = Path(package.origin).with_name("fonts")
    font, codes = (max(folder.glob(f"materialdesignicons6-webfont*.{ending}")) for ending in ("ttf", "json"))
    families = QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(font)))
    return next(iter(families), ""), json.loads(codes.read_bytes())


class _Glyph(QIconEngine):
    def __init__(self, letter: str, color: QColor, disabled: QColor) -> None:
        super().__init__()
        self._letter, self._color, self._disabled = letter, color, disabled

    def clone(self) -> QIconEngine:
        return _Glyph(self._letter, self._color, self._disabled)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        font = QFont(_font()[0])
        font.setPixelSize(max(round(_FILL * rect.height()), 1))
        font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
        painter.save()
        painter.setFont(font)
        painter.setPen(
            {QIcon.Mode.Disabled: self._disabled, QIcon.Mode.Selected: QColor("white")}.get(mode, self._color)
        )
        painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, self._letter)
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        picture = QPixmap(size)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            self.paint(painter, QRect(QPoint(), size), mode, state)
        return picture


def glyph_icon(name: str, color: QColor, disabled: QColor) -> QIcon:
    return QIcon(_Glyph(chr(int(_font()[1][name], 16)), color, disabled))
