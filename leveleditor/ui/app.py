"""Runs the editor."""

import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent

from leveleditor.formats.base import DamagedLevel, ReadOptions
from leveleditor.model.progress import Cancelled
from leveleditor.ui.background import errors_shown
from leveleditor.ui.files.opening import read_with_progress
from leveleditor.ui.graphics import start_application
from leveleditor.ui.widgets.handlers import safe_handlers
from leveleditor.ui.window.main_window import MainWindow

# The route finder starts after the first frames, so that it does not delay the window.
_CHECKS_DELAY_MILLISECONDS = 400


@safe_handlers
class FileOpener(QObject):
    """On macOS, a file that is dropped on the app's icon arrives as an event, and not as an argument."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file() not in sys.argv:
            self._window.files.open_any([Path(event.file())])
        return False


def run_editor(path: Path | None, options: ReadOptions) -> int:
    """Raises `LevelError`, before any window opens, if no part of the file can be read."""
    application = start_application()
    read = damaged = None
    try:
        read = read_with_progress(None, path, options) if path else None
    except DamagedLevel as error:
        damaged = error
        print(error, file=sys.stderr)
    except Cancelled:
        return 0
    for message in (*read[0].warnings, *read[0].remarks) if read else []:
        print(message, file=sys.stderr)
    window = MainWindow()
    window.errors.install()
    if sys.platform == "darwin":  # The filter sees every event, which would slow other systems for nothing.
        application.installEventFilter(FileOpener(window))
    if read:
        window.files.adopt(read[0], path, options=options, index=read[1])
    elif damaged:
        window.files.new()
    else:
        window.files.open_sample()
        window.welcome.greet()
    window.present()

    def ask_questions() -> None:
        if path and damaged:
            with errors_shown(window):
                window.files.offer_valid_part(path, damaged)
        window.recovery.offer_recovery()

    QTimer.singleShot(0, window, ask_questions)
    QTimer.singleShot(_CHECKS_DELAY_MILLISECONDS, window, window.checker.begin)
    return application.exec()
