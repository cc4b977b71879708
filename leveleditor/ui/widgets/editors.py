"""Widgets that edit one value of one or many targets, and show when the targets differ."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QIcon,
    QKeyEvent,
    QPixmap,
    QWheelEvent,
)
from PySide6.QtWidgets import QCheckBox, QColorDialog, QComboBox, QLineEdit, QPushButton, QSizePolicy, QToolTip

from leveleditor.formats.script.backgrounds import css_color
from leveleditor.model.errors import LevelError
from leveleditor.ui.widgets.basics import deleted_on_close
from leveleditor.ui.widgets.handlers import safe_handlers
from leveleditor.ui.widgets.theme import plain_tip

# An update maps a target's old value to its new one.
Update = Callable[[Any], Any]
T = TypeVar("T")


class Mixed:
    """Stands for the value of targets whose values differ."""


MIXED = Mixed()


class ValuesBeforeGesture(Generic[T]):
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
        self._shown = "" if value is MIXED or value is None else self.text_of(value)
        self.setPlaceholderText("mixed" if value is MIXED else self._placeholder)
        if self.text() != self._shown and not (self.hasFocus() and self.isModified()):
            self.setText(self._shown)
            if self.hasFocus():
                self.selectAll()
            else:
                self.setCursorPosition(0)

    def text_of(self, value: Any) -> str:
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
            # With no typing to undo, these keys go to the level's undo and redo.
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
        if self._was_refused:  # The focus stays for another try, and Enter must not close a dialog.
            self.selectAll()
            event.accept()
        elif event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.done.emit()

    def _typed(self, text: str) -> None:
        self._typing = self._typing or object()
        with suppress(LevelError):  # The text may be valid once it is complete.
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
        deleted_on_close(dialog).open()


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
        event.ignore()  # Scrolling a panel must not change the values that pass under the pointer.


class ButtonEditor(QPushButton):
    """Summarises the value, and opens a dialog for it. `ask` gets the value, and a function to call with an update."""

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
