"""Widgets that edit one value of one or many things, and show when the things disagree."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QEvent, QPointF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QHelpEvent,
    QIcon,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QWheelEvent,
)
from PySide6.QtWidgets import QCheckBox, QColorDialog, QComboBox, QLineEdit, QPushButton, QSizePolicy, QToolTip

from leveleditor.formats.script.backgrounds import css_color
from leveleditor.model.errors import LevelError
from leveleditor.ui.widgets import arithmetic
from leveleditor.ui.widgets.basics import transient
from leveleditor.ui.widgets.fitting import paint_fitted, paint_unit, text_area
from leveleditor.ui.widgets.handlers import safe_handlers
from leveleditor.ui.widgets.theme import plain_tip

# From a thing's old value to its new one.
Update = Callable[[Any], Any]
T = TypeVar("T")


class Mixed:
    """The value of things that disagree."""


MIXED = Mixed()
_SCRUB_SLOP = 3
_PIXELS_A_STEP = 4


class Originals(Generic[T]):
    """Each edit of a gesture starts from the values that were there before the gesture."""

    def __init__(self) -> None:
        self._held: tuple[Hashable, T] | None = None

    def of(self, gesture: Hashable | None, current: Callable[[], T]) -> T:
        if gesture is None or self._held is None or self._held[0] is not gesture:
            self._held = gesture, current()
        return self._held[1]


@safe_handlers
class TextEditor(QLineEdit):
    """Like every editor, it emits `edited(update, gesture)`; edits with one gesture are one undo step."""

    edited = Signal(object, object)
    # Enter or Esc was pressed: the keyboard can go back to the view.
    done = Signal()

    def __init__(self, placeholder: str = "") -> None:
        super().__init__()
        self._placeholder, self._shown = placeholder, ""
        self._typing: Hashable | None = None
        self._was_refused = False
        self.setMinimumWidth(44)
        self.editingFinished.connect(self._commit)

    def follow_typing(self) -> None:
        """Makes it emit at every key, for previews."""
        self.textEdited.connect(self._typed)

    def sizeHint(self) -> QSize:
        return QSize(60, super().sizeHint().height())

    def show_value(self, value: Any) -> None:
        self._shown = "" if value is MIXED or value is None else self.spelled(value)
        self.setPlaceholderText("mixed" if value is MIXED else self._placeholder)
        if self.text() != self._shown and not (self.hasFocus() and self.isModified()):
            self.setText(self._shown)
            self.selectAll() if self.hasFocus() else self.setCursorPosition(0)

    def spelled(self, value: Any) -> str:
        return str(value)

    def update_for(self, text: str) -> Update:
        return lambda _: text

    def refuse(self, message: str) -> None:
        self._was_refused = True
        self.setText(self._shown)
        QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), plain_tip(message), self, msecShowTime=6000)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            if event.key() == Qt.Key.Key_Escape:
                event.accept()
                return True
            # With nothing typed to take back, undo and redo are the level's.
            if event.modifiers() & Qt.KeyboardModifier.ControlModifier and event.key() in (Qt.Key.Key_Z, Qt.Key.Key_Y):
                event.setAccepted(self.isModified())
                return True
        return super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() not in (Qt.FocusReason.MouseFocusReason, Qt.FocusReason.PopupFocusReason):
            self.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._was_refused = False
        if event.key() == Qt.Key.Key_Escape:
            self.setText(self._shown)
        super().keyPressEvent(event)
        if self._was_refused:  # stay, for another try, and keep Enter from closing a dialog
            self.selectAll()
            event.accept()
        elif event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.done.emit()

    def _typed(self, text: str) -> None:
        self._typing = self._typing or object()
        with suppress(LevelError):  # it may make sense once it is finished
            self.edited.emit(self.update_for(text), self._typing)

    def _commit(self) -> None:
        text, was_typed, gesture, self._typing = self.text(), self.isModified(), self._typing, None
        self.setModified(False)
        if was_typed and text != self._shown:
            try:
                update = self.update_for(text)
            except LevelError as error:
                self.refuse(str(error))
            else:
                self.edited.emit(update, gesture)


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

    def spelled(self, value: Any) -> str:
        return f"{value:.6f}".rstrip("0").rstrip(".")

    def update_for(self, text: str) -> Update:
        if not text.strip() and self._placeholder:
            return lambda _: None
        update = arithmetic.parse(text)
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
            self._scrubbed += moved / _PIXELS_A_STEP / (10 if fine else 1)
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


def swatch_icon(color: str | None, size: int = 14) -> QIcon:
    pixmap = QPixmap(size, size)
    pixmap.fill(QColor(color or "#30808080"))
    return QIcon(pixmap)


class ColorEditor(TextEditor):
    """Takes any CSS colour. Its swatch opens the colour dialog, which shows each choice in the level at once."""

    def __init__(self, placeholder: str = "") -> None:
        super().__init__(placeholder)
        self.swatch = self.addAction(swatch_icon(None), QLineEdit.ActionPosition.LeadingPosition)
        self.swatch.setToolTip("Choose a colour")
        self.swatch.triggered.connect(self.choose)

    def show_value(self, value: Any) -> None:
        super().show_value(value)
        self.swatch.setIcon(swatch_icon(self._shown))

    def update_for(self, text: str) -> Update:
        color = css_color(text) or css_color("#" + text.strip())
        if color is None and (text.strip() or not self._placeholder):
            raise LevelError(f'"{text}" is not a colour. Try #cc8844 or tomato.')
        return lambda _: color

    def choose(self) -> None:
        dialog, gesture = QColorDialog(QColor(self._shown or "#b4b4b4"), self.window()), object()
        for signal in (dialog.currentColorChanged, dialog.colorSelected):
            signal.connect(lambda color: self.edited.emit(lambda _: color.name(), gesture))
        dialog.rejected.connect(lambda: self.edited.emit(None, gesture))
        transient(dialog).open()


class FlagEditor(QCheckBox):
    edited = Signal(object, object)

    def __init__(self, text: str = "") -> None:
        super().__init__(text)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_value(self, value: Any) -> None:
        states = Qt.CheckState
        self.setCheckState(states.PartiallyChecked if value is MIXED else states.Checked if value else states.Unchecked)

    def nextCheckState(self) -> None:
        wanted = self.checkState() != Qt.CheckState.Checked
        self.show_value(wanted)
        self.edited.emit(lambda _: wanted, None)


@safe_handlers
class ChoiceEditor(QComboBox):
    edited = Signal(object, object)

    def __init__(self, choices: Callable[[], Sequence[tuple[str, Any]]]) -> None:
        """`choices` gives each title and its value."""
        super().__init__()
        self._choices = choices
        self._offered: Sequence[tuple[str, Any]] = ()
        self.setPlaceholderText("mixed")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(4)
        self.activated.connect(lambda row: self.edited.emit(lambda _, value=self._offered[row][1]: value, None))

    def show_value(self, value: Any) -> None:
        if (offered := self._choices()) != self._offered:
            self._offered = offered
            self.clear()
            self.addItems([title for title, _ in offered])
        self.setCurrentIndex(next((row for row, (_, each) in enumerate(offered) if each == value), -1))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a panel must not change what passes under the pointer


class ButtonEditor(QPushButton):
    """Sums the value up, and opens a dialog for it. `ask` is given the value, and a function to call with a new one."""

    edited = Signal(object, object)

    def __init__(self, summary: Callable[[Any], str], ask: Callable[[Any, Callable[[Update], None]], None]) -> None:
        super().__init__()
        self._summary, self._value = summary, None
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAutoDefault(False)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setStyleSheet("text-align: left; padding: 3px 6px")
        self.clicked.connect(lambda: ask(self._value, lambda update: self.edited.emit(update, None)))

    def show_value(self, value: Any) -> None:
        self._value = value
        self.setText("mixed" if value is MIXED else self._summary(value).replace("&", "&&"))


Editor = TextEditor | FlagEditor | ChoiceEditor | ButtonEditor
