import pytest
from PySide6.QtCore import QEvent
from PySide6.QtGui import QSurfaceFormat
from PySide6.QtWidgets import QApplication

from leveleditor.ui.graphics import surface_format
from leveleditor.ui.safety.shield import shield_handlers
from leveleditor.ui.window import MainWindow
from tests.levels import yard
from tests.ui.designer import Designer, settle, wait_until

shield_handlers()
QSurfaceFormat.setDefaultFormat(surface_format())


@pytest.fixture
def open_window(qtbot):
    """Opens main windows, and sees to it that they leave nothing open behind them."""
    windows = []

    def opened():
        window = MainWindow()
        windows.append(window)
        if not window.preferences.get("layout", {}):
            window.setGeometry(0, 0, 1280, 800)
        window.present()
        wait_until(lambda: window.isActiveWindow() and window.views.viewport.frames_drawn)
        return Designer(window).open(yard())

    yield opened
    while front := QApplication.activePopupWidget() or QApplication.activeModalWidget():
        front.close()
    for window in windows:
        window.document.history.mark_saved()
        window.close()
        window.deleteLater()
    settle()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not [
        widget for widget in QApplication.topLevelWidgets() if widget.isVisible() and not widget.inherits("QTipLabel")
    ]


@pytest.fixture
def designer(open_window):
    return open_window()


@pytest.fixture(params=["3d", "plan"])
def in_either_view(designer, request):
    if request.param == "plan":
        designer.use_plan()
    return designer
