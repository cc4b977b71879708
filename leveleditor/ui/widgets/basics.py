"""Short constructors for the widgets and layouts that recur."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QBoxLayout,
    QDialog,
    QDialogButtonBox,
    QDockWidget,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QLayout,
    QMessageBox,
    QToolButton,
    QTreeWidget,
    QVBoxLayout,
    QWidget,
)

# None stands for a stretch.
Part = QWidget | QLayout | None
DialogT = TypeVar("DialogT", bound=QDialog)


def label(text: str = "", style: str = "", *, wraps: bool = False) -> QLabel:
    """Shows its text as typed, even if that looks like HTML."""
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setObjectName(style)
    widget.setWordWrap(wraps)
    return widget


def _filled(layout: QBoxLayout, parts: tuple[Part, ...], margin: int, spacing: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)
    return layout


def row(*parts: Part, margin: int = 0, spacing: int = 4) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, margin, spacing)


def column(*parts: Part, margin: int = 0, spacing: int = 4) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, spacing)


def widget_with(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def button_for(action: QAction, caption: str = "") -> QToolButton:
    button = QToolButton()
    button.setDefaultAction(action)
    if caption:
        action.setIconText(caption)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return button


def ok_and_cancel(dialog: QDialog, ok_text: str) -> QDialogButtonBox:
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    buttons.button(QDialogButtonBox.StandardButton.Ok).setText(ok_text)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    return buttons


def close_button(dialog: QDialog) -> QDialogButtonBox:
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.button(QDialogButtonBox.StandardButton.Close).setDefault(True)
    buttons.rejected.connect(dialog.reject)
    return buttons


def deleted_on_close(dialog: DialogT) -> DialogT:
    """Makes a dialog delete itself on closing, and reactivate its window, which needs no window manager."""
    if parent := dialog.parentWidget():
        dialog.finished.connect(parent.window().activateWindow)
    # The second half of a double click may be waiting, and would press OK again.
    dialog.finished.connect(lambda: dialog.setEnabled(False))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return dialog


def message_box(parent: QWidget | None, kind: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(kind, "leveleditor", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return deleted_on_close(box)


def show_error(parent: QWidget | None, text: str) -> None:
    message_box(parent, QMessageBox.Icon.Warning, text).open()


def debounced(owner: QObject, work: Callable[[], object], delay: int = 0) -> Callable[..., None]:
    """Returns a slot that does the work once, soon after any number of calls."""
    timer = QTimer(owner, singleShot=True, interval=delay)
    timer.timeout.connect(work)
    return lambda *_: timer.start()


def table(columns: int, headings: Sequence[str] = ()) -> QTreeWidget:
    """Returns a flat list whose first column takes the room that the others leave."""
    tree = QTreeWidget(columnCount=columns)
    tree.setRootIsDecorated(False)
    tree.setHeaderLabels(headings)
    tree.setHeaderHidden(not headings)
    tree.header().setStretchLastSection(False)
    tree.header().setMinimumSectionSize(24)
    tree.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    return tree


def set_note(note: QLabel, text: str, *, is_error: bool = False) -> None:
    note.setText(text[:1].upper() + text[1:])
    note.setStyleSheet("color: #e5484d" if is_error else "")


def reveal(panel: QWidget) -> None:
    """Shows the dock that holds a panel, and brings its tab to the front."""
    dock: QWidget | None = panel
    while dock is not None and not isinstance(dock, QDockWidget):
        dock = dock.parentWidget()
    assert dock is not None
    dock.show()
    dock.raise_()
