"""Runs the editor."""

import sys
from pathlib import Path

from PySide6.QtCore import QTimer

from leveleditor.formats.base import DamagedLevel, ReadOptions
from leveleditor.model.progress import Cancelled
from leveleditor.ui.background import errors_shown
from leveleditor.ui.files.opening import read_with_progress
from leveleditor.ui.graphics import start_application
from leveleditor.ui.window.main_window import MainWindow

# The route finder starts after the first frames, so that it does not delay the window.
_CHECKS_DELAY_MILLISECONDS = 400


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
    for message in read[0].warnings if read else []:
        print(message, file=sys.stderr)
    window = MainWindow()
    window.errors.install()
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
