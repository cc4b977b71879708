"""The Tools menu, and the tool box beside the views."""

from collections.abc import Mapping
from itertools import groupby

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QToolBar

from leveleditor.editing.interaction import Interaction
from leveleditor.editing.tools.catalogue import TOOLS
from leveleditor.ui.commands import Action, MenuEntries, section
from leveleditor.ui.widgets.basics import button_for, widget_with

_SUBMENUS = {"Shapes": "Tools/Shapes", "Game": "Tools/Game Pieces"}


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
        )

    return [
        entry
        for part, names in groupby(TOOLS, lambda name: TOOLS[name].section)
        for entry in section(_SUBMENUS.get(part, "Tools"), *map(action, names))
    ]


def tool_box(actions: Mapping[str, QAction], screen_height: int) -> QToolBar:
    """Uses as many columns as it takes for every tool to fit on the screen."""
    columns = 2 if screen_height >= 720 else 3 if screen_height >= 600 else 4
    bar = QToolBar("Tools", orientation=Qt.Orientation.Vertical, movable=False)
    bar.setObjectName("tools")
    for _, names in groupby(TOOLS, lambda name: TOOLS[name].section):
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(1)
        for place, name in enumerate(names):
            button = button_for(actions[f"tool_{name}"])
            button.setIconSize(QSize(20, 20))
            grid.addWidget(button, place // columns, place % columns)
        if bar.actions():
            bar.addSeparator()
        bar.addWidget(widget_with(grid))
    return bar
