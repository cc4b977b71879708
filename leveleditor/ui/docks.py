"""The panels round the views, and where they begin."""

from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDockWidget, QFrame, QScrollArea, QWidget

from leveleditor.ui.actions.record import Window
from leveleditor.ui.panels.colors import ColorPanel
from leveleditor.ui.panels.history import HistoryPanel
from leveleditor.ui.panels.inspector import Inspector
from leveleditor.ui.panels.layers import LayersPanel
from leveleditor.ui.panels.level_settings import LevelSettings
from leveleditor.ui.panels.outliner import Outliner
from leveleditor.ui.proof.panel import ProblemsPanel
from leveleditor.ui.widgets.basics import coalesced

PANELS = {
    "outliner": "Outliner",
    "layers": "Layers",
    "history": "History",
    "colors": "Colours",
    "inspector": "Inspector",
    "level": "Level",
    "problems": "Problems",
}
_LAYER_COMMANDS = ("add_layer", "remove_layer", "rename_layer", "move_to_layer", "select_layer")
_ON_THE_RIGHT = ("inspector", "level", "problems")
# With their least widths. Otherwise they would push the window off a small screen.
_SCROLLING = {"inspector": 250, "level": 250, "problems": 250, "colors": 190}
_TALL_SCREEN = 700
Area = Qt.DockWidgetArea


def _scrolling(panel: QWidget, least_width: int) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setMinimumWidth(least_width)
    area.setWidget(panel)
    return area


class Docks(dict[str, QDockWidget]):
    colors: ColorPanel
    problems: ProblemsPanel

    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window, workspace, interaction, actions = window, window.workspace, window.interaction, window.commands
        self.outliner = Outliner(workspace)
        self.layers = LayersPanel(workspace, [actions[name] for name in _LAYER_COMMANDS])
        self.history = HistoryPanel(workspace.document)
        self.colors = ColorPanel(workspace)
        self.inspector = Inspector(interaction)
        self.level = LevelSettings(workspace)
        self.problems = ProblemsPanel(window)
        for name, title in PANELS.items():
            panel = getattr(self, name)
            self[name] = QDockWidget(title, window)
            self[name].setObjectName(name)
            # Docked again, it would otherwise go behind its neighbour's tab.
            self[name].topLevelChanged.connect(coalesced(self[name], self[name].raise_))
            self[name].setWidget(_scrolling(panel, _SCROLLING[name]) if name in _SCROLLING else panel)
        self._has_room = window.screen().availableGeometry().height() >= _TALL_SCREEN
        least = self.colors.minimumSizeHint().height() if self._has_room else self.colors.height_to_palette()
        self["colors"].widget().setMinimumHeight(least)
        self["runs"] = window.review.dock
        self.reset()

    def reveal(self, name: str) -> None:
        self[name].show()
        self[name].raise_()

    def reset(self) -> None:
        window = self._window
        self["runs"].setFloating(False)
        window.addDockWidget(Area.BottomDockWidgetArea, self["runs"])
        for name, dock in ((name, self[name]) for name in PANELS):
            dock.setFloating(False)
            window.addDockWidget(Area.RightDockWidgetArea if name in _ON_THE_RIGHT else Area.LeftDockWidgetArea, dock)
            dock.show()
        for first, second in (("outliner", "layers"), ("layers", "history"), *pairwise(_ON_THE_RIGHT)):
            window.tabifyDockWidget(self[first], self[second])
        for name in ("outliner", "inspector"):
            self[name].raise_()
        widths = [215, 280] if self._has_room else [1, 1]
        window.resizeDocks([self["outliner"], self["inspector"]], widths, Qt.Orientation.Horizontal)
        window.resizeDocks([self["outliner"], self["colors"]], [2000, 1], Qt.Orientation.Vertical)
