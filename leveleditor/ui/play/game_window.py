"""The game alone, for testers."""

import signal
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QCloseEvent, QShortcut
from PySide6.QtWidgets import QMainWindow, QMessageBox

from leveleditor.editing.document import Document
from leveleditor.formats.base import ReadOptions
from leveleditor.formats.files import open_pack
from leveleditor.formats.pack import Pack
from leveleditor.model.errors import LevelError
from leveleditor.ui.graphics import start_application
from leveleditor.ui.play.recorder import testers_runs_folder
from leveleditor.ui.play.tester_session import TesterSession
from leveleditor.ui.preferences import Preferences
from leveleditor.ui.recovery.errors import log
from leveleditor.ui.views.viewport import Viewport
from leveleditor.ui.widgets.basics import message_box
from leveleditor.ui.widgets.dialogs import FileDialog, choose_levels
from leveleditor.ui.widgets.handlers import safe_handlers
from leveleditor.ui.widgets.keyboard import default_keys
from leveleditor.ui.widgets.theme import apply_theme

_SHARE_OF_SCREEN = 0.85
_FAILED_STATUS = 2
_WAKE_MILLISECONDS = 300


@safe_handlers
class GameWindow(QMainWindow):
    def __init__(self, pack: Pack, file: Path, runs: Path | None = None) -> None:
        super().__init__()
        apply_theme(Preferences().get("theme", "dark"))
        document = Document()
        self.viewport = Viewport(document)
        buttons = {"Full Screen": self.toggle_full_screen, "Quit": self.quit}
        self.play = TesterSession(self.viewport, document, runs or testers_runs_folder(), pack, buttons)
        self.setCentralWidget(self.viewport)
        self.setWindowTitle(f"{file.name.replace('[*]', '[*][*]')} – leveleditor play")
        self.resize(self.screen().availableGeometry().size() * _SHARE_OF_SCREEN)
        for keys, command in (("F6", self.play.restart), ("F11", self.toggle_full_screen), ("Ctrl+Q", self.quit)):
            QShortcut(default_keys(keys), self, command, autoRepeat=False)
        self.play.begin_game(file.stem)

    def present(self, full_screen: bool = False) -> None:
        if full_screen:
            self.showFullScreen()
        else:
            self.show()
        self.activateWindow()
        self.viewport.setFocus()

    def toggle_full_screen(self) -> None:
        self.play.focus_lost()  # This frees the mouse, because the point that it is warped to will move.
        if self.isFullScreen():
            self.showNormal()
        else:
            self.showFullScreen()

    def quit(self) -> None:
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.viewport.shut_down()
        self.play.leave()


def ask_for_game(options: ReadOptions) -> tuple[Pack, Path] | None:
    """Asks again after a file that cannot be read. Returns None if the player cancels."""
    apply_theme(Preferences().get("theme", "dark"))
    for_one = FileDialog.FileMode.ExistingFile
    while chosen := choose_levels(None, "Choose a Game to Play", Path.cwd(), for_one):
        try:
            return open_pack(chosen[0], options)[0], chosen[0]
        except LevelError as error:
            message_box(None, QMessageBox.Icon.Warning, str(error)).exec()
    return None


def run_game(game: tuple[Pack, Path] | None, options: ReadOptions, runs: Path | None, full_screen: bool) -> int:
    """With no game, it asks for a file."""
    application = start_application()
    if (game := game or ask_for_game(options)) is None:
        return 0
    window = GameWindow(*game, runs)

    def fail(error: BaseException) -> None:
        """There is no work to save but the run, which closing the window completes."""
        sys.excepthook = lambda *_: None
        details = f"; the details are in {path}" if (path := log(error)) else ""
        cause = str(error) if isinstance(error, LevelError) else f"the game failed unexpectedly: {error!r}"
        print(f"leveleditor: {cause}{details}", file=sys.stderr)
        try:
            window.close()
        finally:
            application.exit(_FAILED_STATUS)

    sys.excepthook = lambda kind, error, trace: fail(error)
    print(f"Runs are recorded in {(runs or testers_runs_folder()).absolute()}", flush=True)
    for number in (signal.SIGINT, signal.SIGTERM):  # They end the game as Quit does, with a complete run file.
        signal.signal(number, lambda *_: QTimer.singleShot(0, window, window.quit))
    # Python sees a signal only while it runs, which it otherwise would not during a pause.
    waker = QTimer(window, interval=_WAKE_MILLISECONDS)
    waker.timeout.connect(lambda: None)
    waker.start()
    window.present(full_screen)
    return application.exec()
