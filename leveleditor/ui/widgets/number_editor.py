"""The field for a number. It evaluates arithmetic, scrubs by dragging, and shortens a number that does not fit."""

import ast
import math
import operator
import re
from collections.abc import Callable, Hashable
from typing import Any

from PySide6.QtCore import QEvent, QPointF, QRect, Qt
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QFont,
    QFontMetricsF,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QLineEdit, QStyle, QStyleOptionFrame, QToolTip

from leveleditor.model.errors import LevelError
from leveleditor.ui.widgets.editors import TextEditor, Update
from leveleditor.ui.widgets.handlers import safe_handlers
from leveleditor.ui.widgets.theme import plain_tip

# The pointer must move this many pixels before a press becomes a drag.
_SCRUB_SLOP = 3
_PIXELS_PER_STEP = 4
_OPERATORS: dict[type[ast.AST], Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_RELATIVE = {"+": ast.Add, "-": ast.Sub, "*": ast.Mult, "/": ast.Div}
_SPELLINGS = str.maketrans({",": ".", "×": "*", "÷": "/", "−": "-", "^": "**", "°": "", "%": "/100"})
_MAX_EXPRESSION_LENGTH = 200
# A line edit keeps this many pixels clear on each side of its text.
_INSET = 2
# The font may shrink to this share of its size before decimals are given up.
_MIN_FONT_SCALE = 0.8


@safe_handlers
class NumberEditor(TextEditor):
    """Click to type a number or a sum; drag sideways to scrub. With a placeholder, it may be left empty."""

    def __init__(
        self,
        step: float = 0.1,
        limits: tuple[float, float] | None = None,
        accent: str = "",
        placeholder: str = "",
        unit: str = "",
    ) -> None:
        super().__init__(placeholder)
        self._step, self._limits, self._accent = step, limits or (-float("inf"), float("inf")), accent
        self._unit = unit
        self._press: QPointF | None = None
        self._gesture: Hashable | None = None
        self._scrubbed = 0.0
        self.setTextMargins(3 if accent else 0, 0, 0, 0)
        self.setCursor(Qt.CursorShape.SizeHorCursor)

    def text_of(self, value: Any) -> str:
        return f"{value:.6f}".rstrip("0").rstrip(".")

    def update_for(self, text: str) -> Update:
        if not text.strip() and self._placeholder:
            return lambda _: None
        update = parse_number(text)
        return lambda old: update(old or 0)

    @property
    def is_cramped(self) -> bool:
        """Whether the number is shown shortened, as it is while it is too long and not being typed in."""
        is_typed_in = self.hasFocus() and self._gesture is None
        return not is_typed_in and self.fontMetrics().horizontalAdvance(self.text()) > text_area(self).width()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip and self.is_cramped:
            QToolTip.showText(event.globalPos(), plain_tip(f"{self.text()}\n{self.toolTip()}"), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.is_cramped:
            paint_fitted(self, self.text())
        else:
            super().paintEvent(event)
        if self._unit and self.text():
            paint_unit(self, self._unit)
        if self._accent:
            QPainter(self).fillRect(1, 3, 2, self.height() - 6, QColor(self._accent))

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._press = QPointF() if event.reason() == Qt.FocusReason.MouseFocusReason else None
        self.setCursor(Qt.CursorShape.SizeHorCursor if self._press is not None else Qt.CursorShape.IBeamCursor)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._press = self._gesture = None
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        super().focusOutEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._press is not None and event.button() == Qt.MouseButton.LeftButton:
            self._press, self._scrubbed = event.position(), 0.0
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._press is None or not event.buttons() & Qt.MouseButton.LeftButton:
            super().mouseMoveEvent(event)
            return
        moved = event.position().x() - self._press.x()
        if self._gesture is not None or abs(moved) > _SCRUB_SLOP:
            self._gesture, self._press = self._gesture or object(), event.position()
            fine = event.modifiers() & Qt.KeyboardModifier.ShiftModifier and self._step < 1
            self._scrubbed += moved / _PIXELS_PER_STEP / (10 if fine else 1)
            change = (round(self._scrubbed, 1) if fine else round(self._scrubbed)) * self._step
            self.edited.emit(self._stepped(change), self._gesture)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._gesture is not None:
            self.clearFocus()
            self.done.emit()
        elif self._press is not None:
            self.selectAll()
            self.setCursor(Qt.CursorShape.IBeamCursor)
        else:
            super().mouseReleaseEvent(event)
        self._press = self._gesture = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._gesture is not None:
            self.edited.emit(lambda old: old, self._gesture)
            self._press = self._gesture = None
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._commit()
            self.edited.emit(self._stepped(self._step if event.key() == Qt.Key.Key_Up else -self._step), None)
        else:
            super().keyPressEvent(event)

    def _stepped(self, change: float) -> Update:
        low, high = self._limits
        return lambda old: min(max((old or 0) + change, low), high)


def parse_number(text: str) -> Callable[[float], float]:
    """Returns a function from the old value to the new. `+=`, `-=`, `*=` and `/=` use the old; all else replaces it."""
    plain = re.sub(r"(?<![\d.])0+(?=\d)", "", text.translate(_SPELLINGS)).strip().removesuffix("m")
    relative = re.match(r"([-+*/])=|([*/])", plain)
    try:
        value = _evaluated(
            ast.parse(plain[relative.end() if relative else 0 : _MAX_EXPRESSION_LENGTH].strip(), mode="eval").body
        )
        combine = _OPERATORS[_RELATIVE[relative[1] or relative[2]]] if relative else None
        if len(plain) > _MAX_EXPRESSION_LENGTH or not math.isfinite(combine(1.0, value) if combine else value):
            raise ValueError
    except (SyntaxError, ValueError, ArithmeticError, KeyError):
        raise LevelError(f'"{text}" is not a number. Sums work too, such as (2 + 3) / 4 or += 0.5.') from None
    return (lambda old: combine(old, value)) if combine else lambda _: value


def _evaluated(node: ast.AST) -> float:
    match node:
        case ast.Constant(value=int() | float() as value) if not isinstance(value, bool):
            return float(value)
        case ast.Name(id="pi"):
            return math.pi
        case ast.Call(func=ast.Name(id="sqrt"), args=[argument], keywords=[]):
            return math.sqrt(_evaluated(argument))
        case ast.UnaryOp(op=op, operand=operand):
            return _OPERATORS[type(op)](_evaluated(operand))
        case ast.BinOp(left=left, op=op, right=right):
            return _OPERATORS[type(op)](_evaluated(left), _evaluated(right))
    raise ValueError


def _frame(editor: QLineEdit) -> QStyleOptionFrame:
    option = QStyleOptionFrame()
    editor.initStyleOption(option)
    return option


def text_area(editor: QLineEdit) -> QRect:
    area = editor.style().subElementRect(QStyle.SubElement.SE_LineEditContents, _frame(editor), editor)
    return area.marginsRemoved(editor.textMargins()).adjusted(_INSET, 0, -_INSET, 0)


def fitted(text: str, font: QFont, width: float) -> tuple[str, float]:
    """Returns the text to show, with "…" for decimals left out, and the scale to draw it at."""
    whole, _, decimals = text.partition(".")
    shorter = [f"{whole}.{decimals[:count]}…" for count in range(len(decimals) - 2, 0, -1)]
    for shown in (text, *shorter, f"{whole}…" if len(decimals) > 1 else text):
        scale = width / max(QFontMetricsF(font).horizontalAdvance(shown), 1)
        if scale >= _MIN_FONT_SCALE:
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
    """Paints the unit faintly at the far end, if there is room."""
    area = text_area(editor)
    if editor.fontMetrics().horizontalAdvance(f"{editor.text()}  {unit}") <= area.width():
        with QPainter(editor) as painter:
            painter.setPen(editor.palette().placeholderText().color())
            painter.drawText(area, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, unit)
