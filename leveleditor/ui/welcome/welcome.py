"""When the welcome shows. It is never in the way: it takes no keys, and whatever else the user does puts it away."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QSinglePointEvent

from leveleditor.ui.actions.record import Window

if TYPE_CHECKING:
    from leveleditor.ui.welcome.page import Page

_PRESSES = (QEvent.Type.MouseButtonPress, QEvent.Type.Wheel, QEvent.Type.NativeGesture)


class Welcome(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.page: Page | None = None
        self._window = window
        self._is_due = False
        window.commands.about_to_run.connect(self.put_away)
        window.document.changed.connect(lambda _: self.put_away())

    @property
    def is_shown(self) -> bool:
        return self.page is not None and self.page.isVisible()

    @property
    def greets(self) -> bool:
        return self._window.preferences.get("welcome", True)

    def set_greets(self, greets: bool) -> None:
        self._window.preferences.set("welcome", greets)

    def greet(self) -> None:
        """Shows it after the first frame, unless it is turned off or the user has begun by then."""
        self._is_due = self.greets
        self._window.views.viewport.frameSwapped.connect(self._first_frame, Qt.ConnectionType.SingleShotConnection)

    def show(self) -> None:
        from leveleditor.ui.welcome.page import Page

        window = self._window
        self.page = self.page or Page(window)
        self.page.present()
        # The window's handle sees every press, whichever widget it is for.
        for watched in (window.windowHandle(), window.views):
            watched.installEventFilter(self)

    def put_away(self) -> None:
        self._is_due = False
        if self.page is not None and not self.page.isHidden():
            self.page.hide()
            for watched in (self._window.windowHandle(), self._window.views):
                watched.removeEventFilter(self)

    def shut_down(self) -> None:
        self.put_away()
        if self.page is not None:
            self.page.thumbnails.stop()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        assert self.page is not None
        if watched is self._window.views:
            if event.type() in (QEvent.Type.Resize, QEvent.Type.Move):
                self.page.place()
        elif isinstance(event, QSinglePointEvent) and event.type() in _PRESSES:
            is_beside = not self.page.geometry().contains(event.position().toPoint())
            if is_beside:
                self.put_away()
        return False

    def _first_frame(self) -> None:
        QTimer.singleShot(0, self, lambda: self.show() if self._is_due else None)
