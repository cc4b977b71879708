"""The game alone, for testers."""

import signal
import sys
import textwrap
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtGui import QCloseEvent, QDesktopServices, QGuiApplication, QKeyEvent, QShortcut
from PySide6.QtWidgets import QMainWindow, QMessageBox

from leveleditor.editing.document import Document
from leveleditor.editing.marks import GUIDE
from leveleditor.geometry.arrays import UP, vector
from leveleditor.geometry.start import start_of
from leveleditor.model.errors import LevelError
from leveleditor.model.level import Level, description_of
from leveleditor.model.words import counted
from leveleditor.render.camera import first_person
from leveleditor.render.frame import Frame
from leveleditor.ui.graphics import start_application
from leveleditor.ui.play.game_session import GameSession
from leveleditor.ui.play.menu import Heading
from leveleditor.ui.play.recorder import Recorder, testers_runs_folder
from leveleditor.ui.preferences import Preferences
from leveleditor.ui.recovery.errors import log
from leveleditor.ui.views.viewport import Viewport
from leveleditor.ui.widgets.basics import message_box
from leveleditor.ui.widgets.handlers import safe_handlers
from leveleditor.ui.widgets.keyboard import default_keys, key_name, with_key_names
from leveleditor.ui.widgets.theme import apply_theme

_SHARE_OF_SCREEN = 0.85
# The level's description is wrapped to this many characters.
_COLUMNS = 64
# These are the heights of the menu with no description, and of each line of one.
_BARE_MENU_PIXELS, _LINE_PIXELS = 440, 19
_FAILED_STATUS = 2
_WAKE_MILLISECONDS = 300


class TesterSession(GameSession):
    """It starts paused, on the menu with the list of controls."""

    def __init__(self, window: "GameWindow", document: Document, folder: Path, title: str) -> None:
        commands = {"Full Screen": window.toggle_full_screen, "Open the Folder": self.show_runs, "Quit": window.quit}
        super().__init__(window.viewport, document, folder, commands)
        self._title, self._first_place = title, start_of(document.level.objects, document.pawn)
        # These are the runs recorded since the window opened, in order.
        self.recorded: list[Path] = []
        self.run_recorded.connect(self._list_run)
        window.viewport.resized.connect(lambda: None if self.hud.menu.isHidden() else self._show_menu())

    def show_runs(self) -> None:
        if self.recorder and self.recorder.close():  # The tester should find a complete file to send.
            self.run_recorded.emit(self.recorder.path)
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
        folder = self._folder.absolute()
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(folder)):
            QGuiApplication.clipboard().setText(str(folder))
            text = f"No file manager could be opened. The runs' folder is now on the clipboard:\n\n{folder}"
            message_box(self._viewport.window(), QMessageBox.Icon.Information, text).open()

    def controls(self) -> list[tuple[str, str]]:
        minimap = [] if self.player_input.settings.action_of("n") else [("N", "Minimap")]
        return [
            *super().controls(),
            *minimap,
            ("F6", "Restart"),
            (with_key_names(default_keys("F11")), "Full screen"),
            ("Esc", "Pause"),
        ]

    def frame(self) -> Frame:
        if self.playback:
            return super().frame()
        pawn, place = self._document.pawn, self._first_place
        eye, hidden = vector(place.position) + UP * pawn.eye_height, (item.id for item in self._document.markers)
        view = first_person(eye, place.yaw, 0, pawn, *self._viewport.size().toTuple())
        return Frame(view, pixel_ratio=self._viewport.devicePixelRatioF(), hidden=frozenset(hidden))

    def _other_key(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._is_waiting:
            self._is_waiting = False
        elif event.key() == Qt.Key.Key_Escape or key_name(event) == "p":
            self.toggle_pause()
        elif key_name(event) == "n":
            self.toggle_minimap()

    def _list_run(self, path: Path) -> None:
        if path not in self.recorded:
            self.recorded.append(path)
            print(f"Recorded {path}", flush=True)

    def _heading(self, recorder: Recorder) -> Heading:
        if recorder.recording.game.ticks:
            return super()._heading(recorder)
        key, notes = self.player_input.settings.keys["note"].label, len(recorder.recording.notes)
        advice = f"Press {key} at any time to leave the designer a note."
        last = f"{counted(notes, 'note')} pinned" if notes else advice
        return Heading(self._title, GUIDE, [*self._description(), last], "Play", False)

    def _description(self) -> list[str]:
        """Returns as many lines of the description as fit in the window, with the designer's line breaks kept."""
        room = max((self._viewport.height() - _BARE_MENU_PIXELS) // _LINE_PIXELS, 1)
        paragraphs = description_of(self._document.settings)[: 2 * room * _COLUMNS].splitlines()
        lines = [line for paragraph in paragraphs for line in textwrap.wrap(paragraph, _COLUMNS)]
        return lines if len(lines) <= room else [*lines[: room - 1], lines[room - 1] + " …"]

    def _footer(self, recorder: Recorder) -> list[str]:
        """Asks for every run, because each is a file and the notes may be in any of them."""
        current = [recorder.path] if recorder.recording.game.ticks else []
        tries = list(dict.fromkeys([*self.recorded, *current]))
        if len(tries) > 1:
            return [f"When you are done, send the designer all {len(tries)} tries, which begin with", tries[0].name]
        return ["When you are done, send the designer", tries[0].name] if tries else ["Each try is recorded"]

    @property
    def _starts_paused(self) -> bool:
        return True


@safe_handlers
class GameWindow(QMainWindow):
    def __init__(self, level: Level, file: Path, runs: Path | None = None) -> None:
        super().__init__()
        apply_theme(Preferences().get("theme", "dark"))
        document = Document(level)
        self.viewport = Viewport(document)
        self.play = TesterSession(self, document, runs or testers_runs_folder(), level.name.strip() or file.stem)
        self.setCentralWidget(self.viewport)
        self.setWindowTitle(f"{file.name.replace('[*]', '[*][*]')} – leveleditor play")
        self.resize(self.screen().availableGeometry().size() * _SHARE_OF_SCREEN)
        for keys, command in (("F6", self.play.restart), ("F11", self.toggle_full_screen), ("Ctrl+Q", self.quit)):
            QShortcut(default_keys(keys), self, command, autoRepeat=False)
        self.play.begin(name=file.stem)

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


def run_game(level: Level, file: Path, runs: Path | None, full_screen: bool) -> int:
    application = start_application()
    window = GameWindow(level, file, runs)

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
