"""Draws the text of signs. Qt shapes it, and finds a font for each script."""

import os
import sys

from PIL import Image
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QGuiApplication, QImage, QPainter, QTextDocument, QTextOption

# The share of the image's shorter side that stays clear at each edge.
_MARGIN = 0.08
# In pixels. Text is made smaller by this factor until it fits, or has this size.
_SHRINKING, _LEAST_SIZE = 0.92, 6


def lettering(text: str, size: tuple[int, int]) -> Image.Image:
    """Returns how much the letters cover each pixel. They are centred, wrapped, and as large as fits."""
    if QGuiApplication.instance() is None:  # A command has no window, and perhaps no display.
        QGuiApplication([sys.argv[0], *(["-platform", "offscreen"] if os.name == "posix" else [])])
    margin = _MARGIN * min(size)
    width, height = (side - 2 * margin for side in size)
    document, option, font = QTextDocument(), QTextOption(Qt.AlignmentFlag.AlignHCenter), QFont()
    # Text that has its own line breaks keeps to them.
    option.setWrapMode(QTextOption.WrapMode.NoWrap if "\n" in text.strip() else QTextOption.WrapMode.WordWrap)
    font.setBold(True)
    document.setDocumentMargin(0)
    document.setDefaultTextOption(option)
    document.setPlainText(text)
    document.setTextWidth(width)
    pixels = min(height, 2 * (width * height / max(len(text), 1)) ** 0.5)
    while True:
        font.setPixelSize(round(pixels))
        document.setDefaultFont(font)
        if (document.size().height() <= height and document.size().width() <= width + 1) or pixels <= _LEAST_SIZE:
            break
        pixels *= _SHRINKING
    image = QImage(*size, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        painter.translate(QPointF(margin, margin + max(height - document.size().height(), 0) / 2))
        document.drawContents(painter, QRectF(0, 0, width, height))
    return Image.frombytes("RGBA", size, bytes(image.constBits())).getchannel("A")
