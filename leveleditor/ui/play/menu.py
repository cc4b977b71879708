"""The panels that take input over a game: the pause menu with its list of controls, and the box for a note."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QLayout, QLineEdit, QPushButton, QWidget

from leveleditor.ui.widgets.basics import column, label, row
from leveleditor.ui.widgets.handlers import safe_handlers

_STYLE = """
#game_panel { background: #e614161a; border-radius: 8px; }
QLabel { color: white; font-size: 15px; }
QLabel#small { color: #aab0ba; font-size: 13px; }
QLabel#footer { color: #d5d9df; font-size: 14px; }
QLabel#key { background: #363a42; border-radius: 4px; padding: 2px 8px; font-size: 13px; }
QPushButton { background: #363a42; color: white; border: none; border-radius: 5px; padding: 9px 36px; font-size: 14px; }
QPushButton:hover { background: #4b515c; }
QPushButton:default { background: #3574d4; }
QPushButton:default:hover { background: #4a86e2; }
QLineEdit { background: #272a30; color: white; border: 1px solid #3574d4; padding: 7px; font-size: 15px; }
"""
# Longer lines are elided to this many pixels.
_TEXT_WIDTH = 560
_MAX_NOTE_LENGTH = 2000


def game_panel(parent: QWidget, frame: QFrame | None = None) -> QFrame:
    frame = frame or QFrame()
    frame.setParent(parent)
    frame.setObjectName("game_panel")
    frame.setStyleSheet(_STYLE)
    frame.hide()
    return frame


class Heading(NamedTuple):
    title: str
    color: str
    summary: Sequence[str]
    # This is the first button's title, or None if the run is over.
    resume_title: str | None
    has_begun: bool = True


class Menu(QFrame):
    def __init__(self, parent: QWidget, commands: dict[str, Callable[[], None]]) -> None:
        """`commands` are the buttons, by title; the first resumes a paused game, and the second restarts."""
        super().__init__()
        game_panel(parent, self)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.title, self.summary, self.footer = label(), label(), label(style="footer")
        self.buttons = {title: QPushButton(title) for title in commands}
        for title, button in self.buttons.items():
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.clicked.connect(lambda _=False, command=commands[title]: command())
        # Enter presses this button.
        self.chosen = next(iter(self.buttons.values()))
        for text in (self.title, self.summary, self.footer):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.controls: Sequence[tuple[str, str]] = ()
        self._controls_grid = QGridLayout()
        self._controls_grid.setHorizontalSpacing(10)
        self._controls_grid.setVerticalSpacing(5)
        body = row(
            None, column(*self.buttons.values(), None, spacing=8), column(self._controls_grid, None), None, spacing=28
        )
        layout = column(self.title, self.summary, body, self.footer, margin=22, spacing=12)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)

    def present(self, heading: Heading, footer: Sequence[str]) -> None:
        title, color, summary, resume_title, has_begun = heading
        self.title.setStyleSheet(f"font-size: 28px; font-weight: bold; color: {color}")
        for widget, lines in ((self.title, [title]), (self.summary, summary), (self.footer, footer)):
            widget.ensurePolished()
            elide = widget.fontMetrics().elidedText
            widget.setText("\n".join(elide(line, Qt.TextElideMode.ElideMiddle, _TEXT_WIDTH) for line in lines))
        resume, restart, *_ = self.buttons.values()
        resume.setText(resume_title or "")
        resume.setVisible(bool(resume_title))
        restart.setVisible(has_begun)
        self._choose(resume if resume_title else restart)
        self.show()
        self.adjustSize()
        self.raise_()

    def step(self, by: int) -> None:
        """Chooses the next button, or the one before."""
        shown = [button for button in self.buttons.values() if not button.isHidden()]
        self._choose(shown[min(max(shown.index(self.chosen) + by, 0), len(shown) - 1)])

    def _choose(self, chosen: QPushButton) -> None:
        self.chosen = chosen
        for button in self.buttons.values():
            button.setDefault(button is chosen)

    def show_controls(self, controls: Sequence[tuple[str, str]]) -> None:
        if controls == self.controls:
            return
        self.controls = controls
        while item := self._controls_grid.takeAt(0):
            if widget := item.widget():
                widget.hide()
                widget.deleteLater()
        for place, (keys, action) in enumerate(controls):
            self._controls_grid.addWidget(label(keys, "key"), place, 0, Qt.AlignmentFlag.AlignRight)
            self._controls_grid.addWidget(label(action, "small"), place, 1)


class NoteBox(QFrame):
    # It carries whether the note is to be kept.
    done = Signal(bool)

    def __init__(self, parent: QWidget) -> None:
        super().__init__()
        game_panel(parent, self)
        self.editor = _NoteEditor(self)
        advice = label("Enter pins it to this spot and view · Esc drops it", "small")
        self.setLayout(column(label("Note for the designer"), self.editor, advice, margin=14, spacing=8))

    def open(self) -> None:
        self.editor.clear()
        self.show()
        self.editor.setFocus()


@safe_handlers
class _NoteEditor(QLineEdit):
    """It passes no key on to the game behind it."""

    def __init__(self, box: NoteBox) -> None:
        super().__init__(maxLength=_MAX_NOTE_LENGTH)
        self._box = box
        self._released: tuple[int, int] | None = None
        self.setAccessibleName("Note for the designer")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            self._box.done.emit(event.key() != Qt.Key.Key_Escape)
        # Keys that are still down from play must not type.
        elif not (self._is_repeat(event) and event.text() and event.text().isprintable()):
            super().keyPressEvent(event)
        event.accept()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        self._released = (event.nativeScanCode(), event.timestamp()) if event.nativeScanCode() else None
        event.accept()

    def _is_repeat(self, event: QKeyEvent) -> bool:
        """X repeats a key as a release and a press at one instant, which Qt does not always see as a pair."""
        return event.isAutoRepeat() or self._released == (event.nativeScanCode(), event.timestamp())

    def focusNextPrevChild(self, forward: bool) -> bool:
        return True
