"""The docks around the views, their default layout, and the Window menu."""

from collections.abc import Mapping
from itertools import pairwise

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import QDockWidget, QFrame, QMainWindow, QScrollArea, QWidget

from leveleditor.ui.commands import Action, MenuEntries, section
from leveleditor.ui.tools.colors import ColorPanel
from leveleditor.ui.widgets.basics import debounced, reveal

PANELS = {
    "outliner": "Outliner",
    "parts": "Parts",
    "layers": "Layers",
    "history": "History",
    "colors": "Colours",
    "inspector": "Inspector",
    "level": "Level",
    "problems": "Problems",
    "wiring": "Wiring",
}
_ON_THE_RIGHT = ("inspector", "level", "problems", "wiring")
# These panels scroll, or they would push the window off a small screen. Each has its minimum width in pixels.
_SCROLLING = {"inspector": 250, "level": 250, "problems": 250, "colors": 190}
_TALL_SCREEN_PIXELS = 700
Area = Qt.DockWidgetArea


def _scrolling(panel: QWidget, min_width: int) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setMinimumWidth(min_width)
    area.setWidget(panel)
    return area


class Docks(dict[str, QDockWidget]):
    def __init__(self, window: QMainWindow, panels: Mapping[str, QWidget], runs: QDockWidget) -> None:
        """`panels` has a widget for each name in `PANELS`."""
        super().__init__(runs=runs)
        self._window = window
        # What Hide All Panels hid, and the layout that they had.
        self._put_away: tuple[list[QDockWidget], QByteArray] | None = None
        self._has_room = window.screen().availableGeometry().height() >= _TALL_SCREEN_PIXELS
        for name, title in PANELS.items():
            panel = panels[name]
            dock = self[name] = QDockWidget(title, window)
            dock.setObjectName(name)
            # A panel that is docked again would otherwise go behind its neighbour's tab.
            dock.topLevelChanged.connect(debounced(dock, dock.raise_))
            content = _scrolling(panel, _SCROLLING[name]) if name in _SCROLLING else panel
            dock.setWidget(content)
            if isinstance(panel, ColorPanel):
                content.setMinimumHeight(
                    panel.minimumSizeHint().height() if self._has_room else panel.height_to_palette()
                )
        runs.visibilityChanged.connect(self._keep_colors_height)
        self.reset()

    def _keep_colors_height(self, shows_runs: bool) -> None:
        """Qt would share out the room that the Runs panel leaves, though only the lists can use it."""
        colors = self["colors"]
        if not shows_runs and colors.isVisible():
            lists = [dock for dock in self.shown if dock is not colors and dock.x() == colors.x()]
            heights = [self._window.height() - colors.height()] * len(lists)
            self._window.resizeDocks([*lists, colors], [*heights, colors.height()], Qt.Orientation.Vertical)

    def toggle(self, name: str) -> None:
        if self[name].isHidden():
            reveal(self[name])
        else:
            self[name].hide()

    @property
    def shown(self) -> list[QDockWidget]:
        return [self[name] for name in PANELS if not self[name].isHidden()]

    def toggle_all(self) -> None:
        if self.shown:
            self._put_away = self.shown, self._window.saveState()
            for dock in self.shown:
                dock.hide()
        elif self._put_away is None:
            self.reset()
        else:
            (docks, layout), shows_runs = self._put_away, not self["runs"].isHidden()
            for dock in docks:
                dock.show()
            self._window.restoreState(layout)
            self["runs"].setVisible(shows_runs)

    def reset(self) -> None:
        window = self._window
        self["runs"].setFloating(False)
        window.addDockWidget(Area.BottomDockWidgetArea, self["runs"])
        for name, dock in ((name, self[name]) for name in PANELS):
            dock.setFloating(False)
            window.addDockWidget(Area.RightDockWidgetArea if name in _ON_THE_RIGHT else Area.LeftDockWidgetArea, dock)
            dock.show()
        for first, second in (
            ("outliner", "parts"),
            ("parts", "layers"),
            ("layers", "history"),
            *pairwise(_ON_THE_RIGHT),
        ):
            window.tabifyDockWidget(self[first], self[second])
        for name in ("outliner", "inspector"):
            self[name].raise_()
        widths = [215, 280] if self._has_room else [1, 1]
        window.resizeDocks([self["outliner"], self["inspector"]], widths, Qt.Orientation.Horizontal)
        window.resizeDocks([self["outliner"], self["colors"]], [2000, 1], Qt.Orientation.Vertical)


def window_actions(docks: Docks) -> MenuEntries:
    def panel_action(name: str) -> Action:
        title, tip = PANELS[name], f"Show or hide the {PANELS[name].lower()} panel"
        return Action(
            f"panel_{name}", title, tip, lambda: docks.toggle(name), checked=lambda: not docks[name].isHidden()
        )

    reset = Action("reset_layout", "Reset Layout", "Put the panels back where they began", docks.reset)
    tip = "Give the views the whole window, or bring the panels back"
    hide = Action("hide_panels", "Hide All Panels", tip, docks.toggle_all, "Shift+F2", checked=lambda: not docks.shown)
    return section("Window", *map(panel_action, PANELS), hide, reset)
