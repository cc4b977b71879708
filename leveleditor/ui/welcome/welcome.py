"""Shows and hides the welcome page. It takes no keys, and anything else that the user does dismisses it."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QSinglePointEvent
from PySide6.QtWidgets import QWidget

from leveleditor.editing.document import Document
from leveleditor.locations import GAME
from leveleditor.ui.background import start_another
from leveleditor.ui.commands import Action, Commands, MenuEntries, section
from leveleditor.ui.files.files import Files
from leveleditor.ui.preferences import Preferences
from leveleditor.ui.views.area import ViewArea
from leveleditor.ui.welcome.page import Page
from leveleditor.ui.widgets.handlers import safe_handlers

_PRESSES = (QEvent.Type.MouseButtonPress, QEvent.Type.Wheel, QEvent.Type.NativeGesture)


@safe_handlers
class Welcome(QObject):
    def __init__(
        self,
        window: QWidget,
        views: ViewArea,
        document: Document,
        files: Files,
        commands: Commands,
        preferences: Preferences,
    ) -> None:
        super().__init__(window)
        # The page is created when it is first shown, because it reads every sample.
        self.page: Page | None = None
        self._create_page = partial(Page, window, views, files, commands, preferences)
        self._window, self._views, self._preferences = window, views, preferences
        self._is_due = False
        commands.about_to_run.connect(self.dismiss)
        document.changed.connect(lambda _: self.dismiss())

    @property
    def is_shown(self) -> bool:
        return self.page is not None and self.page.isVisible()

    def greet(self) -> None:
        """Shows it after the first frame, unless it is turned off or the user has begun by then."""
        self._is_due = self._preferences.get("welcome", True)
        self._views.viewport.frameSwapped.connect(self._first_frame, Qt.ConnectionType.SingleShotConnection)

    def show(self) -> None:
        if self.page is None:
            self.page = self._create_page()
            self.page.chosen.connect(self.dismiss)
        self.page.present()
        # The window's handle sees every press, whichever widget it is for.
        for watched in (self._window.windowHandle(), self._views):
            watched.installEventFilter(self)

    def dismiss(self) -> None:
        self._is_due = False
        if self.page is not None and not self.page.isHidden():
            self.page.hide()
            for watched in (self._window.windowHandle(), self._views):
                watched.removeEventFilter(self)

    def shut_down(self) -> None:
        self.dismiss()
        if self.page is not None:
            self.page.thumbnails.stop()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        assert self.page is not None
        if watched is self._views:
            if event.type() in (QEvent.Type.Resize, QEvent.Type.Move):
                self.page.place()
        elif isinstance(event, QSinglePointEvent) and event.type() in _PRESSES:
            is_beside = not self.page.geometry().contains(event.position().toPoint())
            if is_beside:
                self.dismiss()
        return False

    def _first_frame(self) -> None:
        QTimer.singleShot(0, self, lambda: self.show() if self._is_due else None)


def welcome_actions(welcome: Welcome) -> MenuEntries:
    # fmt: off
    return section("Help",
        Action("welcome", "Welcome", "Samples, templates and recent files", welcome.show, icon="hand-wave-outline"),
        Action("play_game", "Play the Sample Game", "Dawn to dark: six levels made here, in a window of their own",
            lambda: start_another("play", str(GAME)), icon="gamepad-variant-outline"),
    )
    # fmt: on
