"""The key sheet: on one page, every key as it is set now, and what the mouse does."""

import html
import os
from collections.abc import Callable
from itertools import groupby

from PySide6.QtCore import Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QDialog, QFrame, QLabel, QPushButton, QScrollArea, QWidget

from leveleditor.ui.commands import Commands
from leveleditor.ui.play.settings import load_settings
from leveleditor.ui.widgets import theme
from leveleditor.ui.widgets.basics import column, label, row, widget_with
from leveleditor.ui.widgets.dialogs import Dialog
from leveleditor.ui.widgets.keyboard import default_keys, with_key_names

# A line holds an action and its keys.
Line = tuple[str, str]
Sections = dict[str, list[Line]]

_CAMERA = [
    ("Orbit", "Middle button"),
    ("Orbit", "Alt+drag"),
    ("Pan", "Shift+middle button"),
    ("Pan", "Shift+Alt+drag"),
    ("Zoom", "Wheel or pinch"),
    ("Look", "Right button"),
    ("Look", "Ctrl+Alt+drag"),
    ("Fly, while looking", "W A S D Q E"),
]
# These sections come first, in this order.
_FIRST = ("Tools", "Level", "Camera", "View", "Play", "In play", "Check", "Runs")
_GLYPHS = {"Left": "←", "Right": "→", "Up": "↑", "Down": "↓", "PgDown": "PgDn", ".": "Period", ",": "Comma"}
_MAX_COLUMNS = 5
_SHARE_OF_SCREEN = 0.97
_TITLE_BAR_PIXELS = 40


def sections(commands: Commands) -> Sections:
    camera = [(move, with_key_names(default_keys(keys))) for move, keys in _CAMERA]
    found: Sections = {"Camera": camera, "In play": [(action, keys) for keys, action in load_settings().controls(True)]}
    bound = [record for record in commands.records.values() if commands.keys_of(record.name)]
    for title, family in groupby(bound, lambda record: record.family or record.plain_title):
        records = list(family)
        keys = _together([commands.keys_of(record.name) for record in records])
        found.setdefault(records[0].menu.partition("/")[0], []).append((title, keys))
    return {name: found[name] for name in dict.fromkeys([*_FIRST, *found]) if name in found}


def _together(chords: list[str]) -> str:
    """Joins shortcuts, and writes the modifiers that they share only once."""
    shared = os.path.commonprefix([chord[:-1] for chord in chords])  # noqa: RUF071
    shared = shared[: shared.rfind("+") + 1]
    return shared + " ".join(_GLYPHS.get(key, key) for key in (chord.removeprefix(shared) for chord in chords))


def in_columns(all_sections: Sections, count: int) -> list[Sections]:
    """Deals the sections, in order and unsplit, into columns that are as short as possible."""
    height = 1
    while True:
        columns: list[Sections] = [{}]
        for name, lines in all_sections.items():
            if columns[-1] and sum(len(each) + 2 for each in (*columns[-1].values(), lines)) > height:
                columns.append({})
            columns[-1][name] = lines
        if len(columns) <= count:
            return columns
        height += 1


def _table(part: Sections) -> QLabel:
    colors = theme.current()
    rows: list[str] = []
    for name, lines in part.items():
        gap = 10 if rows else 0
        rows.append(f"<tr><td><td style='padding: {gap}px 0 2px 0; color: {colors.faint}'><b>{name}</b>")
        rows += [
            f"<tr><td align=right style='padding: 2px 10px 1px 0; color: {colors.link}'>{html.escape(keys)}"
            f"<td style='padding-top: 2px'>{html.escape(action)}"
            for action, keys in lines
        ]
    table = QLabel(f"<table cellspacing=0 style='white-space: pre'>{''.join(rows)}</table>")
    table.setAlignment(Qt.AlignmentFlag.AlignTop)
    table.setStyleSheet(f"background: {colors.base}; border-radius: 5px; padding: 8px 6px")
    return table


class KeySheet(Dialog):
    def __init__(self, parent: QWidget, commands: Commands, edit_keys: Callable[[QWidget], QDialog]) -> None:
        super().__init__(parent, "Key Sheet")
        self._commands = commands
        self.page = QScrollArea(widgetResizable=True)
        self.page.setFrameShape(QFrame.Shape.NoFrame)
        self.change, close = QPushButton("Change Keys…", autoDefault=False), QPushButton("Close", default=True)
        self.change.clicked.connect(lambda: edit_keys(self).finished.connect(self._fill))
        close.clicked.connect(self.accept)
        self._note = label(style="faint")
        self._foot = widget_with(row(self._note, None, self.change, close, margin=8))
        self.setLayout(column(self.page, self._foot, spacing=0))
        self._closer = QShortcut(self)
        self._closer.activated.connect(self.accept)
        self._fill()

    def _fill(self) -> None:
        commands, screen = self._commands, self.screen().availableGeometry()
        widest, lines = round(screen.width() * _SHARE_OF_SCREEN), sections(commands)
        for count in range(_MAX_COLUMNS, 0, -1):
            tables = widget_with(row(*map(_table, in_columns(lines, count)), margin=8, spacing=6))
            if tables.sizeHint().width() <= widest:
                break
        self.page.setWidget(tables)
        palette = commands.keys_of("palette") or "The command palette"
        self._note.setText(f" {palette} finds any command by name. The status bar tells what each tool's clicks do.")
        self._closer.setKeys(commands["key_sheet"].shortcuts())
        size = tables.sizeHint()
        height = size.height() + self._foot.sizeHint().height()
        scroll_bar = self.page.verticalScrollBar().sizeHint().width()
        self.resize(size.width() + scroll_bar, min(height, screen.height() - _TITLE_BAR_PIXELS))
