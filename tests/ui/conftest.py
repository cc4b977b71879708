"""The tests share a window, which is reset after each. A test that cannot share asks for `own_window`."""

import pytest
from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtGui import QSurfaceFormat
from PySide6.QtWidgets import QApplication

from leveleditor.editing.tools.catalogue import DEFAULT_TOOL
from leveleditor.editing.workspace import ToolOptions
from leveleditor.render.frame import Display
from leveleditor.ui.graphics import surface_format
from leveleditor.ui.review.replayer import FIRST_PERSON
from leveleditor.ui.views.area import PLAN_SHARE
from leveleditor.ui.window.main_window import MainWindow
from tests.levels import yard
from tests.ui.designer import Designer, activate, settle, wait_until

QSurfaceFormat.setDefaultFormat(surface_format())
GEOMETRY = QRect(0, 0, 1366, 800)


def new_designer():
    window = MainWindow()
    if not window.preferences.get("layout", {}):
        window.setGeometry(GEOMETRY)
    # Light comes in over several frames, so a picture would depend on when it is taken.
    window.views.editing.set_display(light=False)
    window.present()
    wait_until(lambda: window.views.viewport.frames_drawn)
    activate(window)
    designer = Designer(window)
    designer.skip_frames()
    return designer


def close_dialogs():
    while front := QApplication.activePopupWidget() or QApplication.activeModalWidget():
        front.close()


def dispose(*windows):
    for window in windows:
        window.document.history.mark_saved()
        window.close()
        window.deleteLater()
    settle()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def visible_windows():
    return [each for each in QApplication.topLevelWidgets() if each.isVisible() and not each.inherits("QTipLabel")]


class SharedWindow:
    """A window costs half a second. One that a test leaves in a state that `reset` does not undo is replaced."""

    def __init__(self):
        self.designer = None

    def take(self):
        if self.designer is None:
            self.designer = new_designer().open(yard())
            self.docks, self.first_state = self.designer.window.saveState(), self.state()
        self.designer.window.present()
        activate(self.designer.window)
        return self.designer

    def state(self):
        window = self.designer.window
        checked = {name for name, record in window.commands.records.items() if record.checked and record.checked()}
        return window.isVisible(), window.geometry(), window.views.size(), checked

    def reset(self):
        designer, window = self.designer, self.designer.window
        if window.isVisible():
            designer.skip_frames()
            window.play.leave()
            window.play.mouse.can_warp = True
            window.interaction.cancel()
            window.interaction.use(DEFAULT_TOOL)
            window.workspace.set_options(**vars(ToolOptions()))
            window.workspace.pinned.clear()
            window.workspace.overlays.hide("test")
            window.views.editing.set_display(**vars(Display()))
            window.views.plan_share = PLAN_SHARE
            window.views.show_plan(False)
            window.review.library.stop_loading()
            window.review.library.remove(window.review.library.entries)
            window.review.replayer.set_speed(1)
            window.review.replayer.set_camera(FIRST_PERSON)
            window.review.shows_heat = False
            window.review.panel.alerts.warn([])
            window.review.panel.tabs.setCurrentIndex(0)
            window.review.panel.table.sortByColumn(0, Qt.SortOrder.AscendingOrder)
            window.outliner.search.clear()
            window.outliner.search.returnPressed.emit()
            window.files.clear_recent()
            window.restoreState(self.docks)
            designer.in_plan = designer.camera.orthographic = False
            designer.open(yard())
        if self.state() != self.first_state:
            self.discard()

    def discard(self):
        if self.designer:
            dispose(self.designer.window)
            self.designer = None


@pytest.fixture(scope="session")
def shared_window(qapp):
    shared = SharedWindow()
    yield shared
    shared.discard()


@pytest.fixture
def open_window(qtbot, shared_window):
    """Opens new main windows, and checks that they leave nothing open behind them."""
    shared_window.discard()
    windows = []

    def opened():
        designer = new_designer()
        windows.append(designer.window)
        return designer.open(yard())

    yield opened
    close_dialogs()
    dispose(*windows)
    assert not visible_windows()


@pytest.fixture
def own_window(open_window):
    """Makes `designer` use a new window, whose preferences and recovery folder are the test's own."""


@pytest.fixture
def designer(request, qtbot, shared_window):
    if "open_window" in request.fixturenames:
        yield request.getfixturevalue("open_window")()
        return
    designer = shared_window.take()
    yield designer
    close_dialogs()
    shared_window.reset()
    assert visible_windows() == ([designer.window] if shared_window.designer else [])


@pytest.fixture(params=["3d", "plan"])
def in_either_view(designer, request):
    if request.param == "plan":
        designer.use_plan()
    return designer
