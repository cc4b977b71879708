"""The Tools menu, and the tool box beside the views."""

import math
from collections.abc import Mapping
from itertools import groupby

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QColor, QFontMetrics, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QToolBar, QToolButton

from leveleditor.editing.interaction import Interaction
from leveleditor.editing.tools.catalogue import TOOLS
from leveleditor.ui.commands import Action, MenuEntries, section
from leveleditor.ui.widgets import theme
from leveleditor.ui.widgets.basics import widget_with
from leveleditor.ui.widgets.handlers import safe_handlers

_SUBMENUS = {"Shapes": "Tools/Shapes", "Game": "Tools/Game Pieces", "Mechanisms": "Tools/Mechanisms"}
# The height of the letters under an icon.
_NAME_PIXELS = 9
# A separator and its margins.
_SECTION_GAP_PIXELS = 12


def tool_actions(interaction: Interaction) -> MenuEntries:
    def action(name: str) -> Action:
        tool = TOOLS[name]
        return Action(
            f"tool_{name}",
            tool.title,
            tool.hint,
            lambda: interaction.use(name),
            tool.key,
            tool.icon,
            checked=lambda: interaction.tool_name == name,
            keeps_icon=True,
            aliases=tool.aliases,
        )

    return [
        entry
        for part, names in groupby(TOOLS, lambda name: TOOLS[name].section)
        for entry in section(_SUBMENUS.get(part, "Tools"), *map(action, names))
    ]


@safe_handlers
class _ToolButton(QToolButton):
    """Shows its tool's key in a corner, where that is a single key."""

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        keys = self.defaultAction().shortcut().toString().replace("Shift+", "⇧")
        if self.toolButtonStyle() != Qt.ToolButtonStyle.ToolButtonIconOnly and len(keys) <= 2:
            with QPainter(self) as painter:
                painter.setPen(QColor(theme.current().link))
                painter.drawText(self.rect().adjusted(0, 2, -4, 0), Qt.AlignmentFlag.AlignRight, keys)


@safe_handlers
class ToolBox(QToolBar):
    def __init__(self, actions: Mapping[str, QAction], shows_names: bool) -> None:
        super().__init__("Tools", orientation=Qt.Orientation.Vertical, movable=False)
        self.setObjectName("tools")
        self._sections: list[tuple[QGridLayout, list[QToolButton]]] = []
        for _, names in groupby(TOOLS, lambda name: TOOLS[name].section):
            grid, buttons = QGridLayout(), list[QToolButton]()
            grid.setContentsMargins(0, 0, 0, 0)
            grid.setSpacing(0)
            for name in names:
                buttons.append(button := _ToolButton())
                button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
                button.setIconSize(QSize(20, 20))
                button.setDefaultAction(actions[f"tool_{name}"])
            if self._sections:
                self.addSeparator()
            self.addWidget(widget_with(grid))
            self._sections.append((grid, buttons))
        self.show_names(shows_names)

    def show_names(self, shown: bool) -> None:
        self.shows_names, font = shown, self.font()
        font.setPixelSize(_NAME_PIXELS)
        metrics = QFontMetrics(font)
        widest = max(metrics.horizontalAdvance(tool.title) for tool in TOOLS.values())
        self._cell = QSize(widest + 4, metrics.height() + 26) if shown else QSize(29, 29)
        for button in (button for _, buttons in self._sections for button in buttons):
            button.setStyleSheet(f"padding: 0; font-size: {_NAME_PIXELS}px")
            button.setToolButtonStyle(
                Qt.ToolButtonStyle.ToolButtonTextUnderIcon if shown else Qt.ToolButtonStyle.ToolButtonIconOnly
            )
            button.setFixedSize(self._cell)
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().height() != event.oldSize().height():
            self._arrange()

    def _arrange(self) -> None:
        """Uses as many columns as it takes for every tool to show."""
        counts = [len(buttons) for _, buttons in self._sections]
        rows = (self.height() - _SECTION_GAP_PIXELS * len(counts)) // self._cell.height()
        columns = next((n for n in (2, 3, 4) if sum(math.ceil(count / n) for count in counts) <= rows), 5)
        for grid, buttons in self._sections:
            for place, button in enumerate(buttons):
                grid.addWidget(button, place // columns, place % columns)
