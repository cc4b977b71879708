"""Paints in a number's field: its unit, and a number that is too long, without cutting digits off its whole part."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter
from PySide6.QtWidgets import QLineEdit, QStyle, QStyleOptionFrame

# What a line edit keeps clear on each side of its text.
_INSET = 2
# The font may shrink to this share of its size before decimals are given up.
_LEAST_SHRINKING = 0.8


def _frame(editor: QLineEdit) -> QStyleOptionFrame:
    option = QStyleOptionFrame()
    editor.initStyleOption(option)
    return option


def text_area(editor: QLineEdit) -> QRect:
    area = editor.style().subElementRect(QStyle.SubElement.SE_LineEditContents, _frame(editor), editor)
    return area.marginsRemoved(editor.textMargins()).adjusted(_INSET, 0, -_INSET, 0)


def fitted(text: str, font: QFont, width: float) -> tuple[str, float]:
    """The text to show, with "…" for decimals left out, and the scale to draw it at."""
    whole, _, decimals = text.partition(".")
    shorter = [f"{whole}.{decimals[:count]}…" for count in range(len(decimals) - 2, 0, -1)]
    for shown in (text, *shorter, f"{whole}…" if len(decimals) > 1 else text):
        scale = width / max(QFontMetricsF(font).horizontalAdvance(shown), 1)
        if scale >= _LEAST_SHRINKING:
            break
    return shown, min(scale, 1)


def paint_fitted(editor: QLineEdit, text: str) -> None:
    area = text_area(editor).adjusted(-_INSET // 2, 0, _INSET, 0)
    shown, scale = fitted(text, editor.font(), area.width())
    with QPainter(editor) as painter:
        editor.style().drawPrimitive(QStyle.PrimitiveElement.PE_PanelLineEdit, _frame(editor), painter, editor)
        painter.setPen(editor.palette().text().color())
        painter.translate(area.left(), area.center().y() + 0.5)
        painter.scale(scale, scale)
        line = QRect(0, -area.height(), round(area.width() / scale) + 1, 2 * area.height())
        painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, shown)


def paint_unit(editor: QLineEdit, unit: str) -> None:
    """Faintly at the far end, if there is room."""
    area = text_area(editor)
    if editor.fontMetrics().horizontalAdvance(f"{editor.text()}  {unit}") <= area.width():
        with QPainter(editor) as painter:
            painter.setPen(editor.palette().placeholderText().color())
            painter.drawText(area, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, unit)
