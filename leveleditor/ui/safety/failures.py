"""What happens to an exception that nothing expected. The document has rolled its edit back by then."""

import os
import platform
import re
import sys
import threading
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QMessageBox

from leveleditor.editing.proposal import NOTHING
from leveleditor.formats.folders import state_folder
from leveleditor.model.errors import LevelError
from leveleditor.model.progress import Cancelled
from leveleditor.ui.widgets.basics import message_box, show_error

if TYPE_CHECKING:
    from leveleditor.ui.window import MainWindow

MOST_DIALOGS = 3
_LARGEST_LOG = 1_000_000
_LONGEST_CAUSE = 200
_PYSIDE_PREFIX = re.compile(r"Error calling Python override of \S+: ")


def log(error: BaseException) -> Path | None:
    """Gives the log, or None if it cannot be written."""
    if os.environ.get("LEVELEDITOR_DEBUG"):
        traceback.print_exception(error)
    from importlib.metadata import version  # slow to load, and seldom needed

    path = state_folder("logs") / "errors.log"
    system = f"leveleditor {version('leveleditor')}, Python {platform.python_version()}, {platform.platform()}"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and path.stat().st_size > _LARGEST_LOG:
            path.replace(path.with_name("errors.old.log"))
        with path.open("a", encoding="utf-8", errors="backslashreplace") as file:
            print(f"{datetime.now():%Y-%m-%d %H:%M:%S}  {system}", file=file)
            print("".join(traceback.format_exception(error)), file=file)
    except OSError:
        return None
    return path


class Failures(QObject):
    """One that recurs with every frame gets one dialog and one entry in the log."""

    _raised = Signal(object)

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self._seen: set[object] = set()
        self._waiting: list[BaseException] = []
        self._has_dialog = False
        # Later, since it may have come from the middle of a frame or from another thread.
        self._later = QTimer(self, singleShot=True)
        self._later.timeout.connect(self._deal)
        self._raised.connect(self._note)

    def install(self) -> None:
        sys.excepthook = lambda kind, error, trace: self._raised.emit(error)
        threading.excepthook = lambda failure: self._raised.emit(failure.exc_value)

    def _note(self, error: BaseException) -> None:
        if not isinstance(error, Cancelled | SystemExit):
            self._waiting.append(error)
            self._later.start()

    def _deal(self) -> None:
        waiting, self._waiting = self._waiting, []
        self._stop_input()
        for error in waiting:
            try:
                (self._report if self._is_new(error) else self._remind)(error)
            except Exception as second:  # it must not come round again
                if self._is_new(second):
                    log(second)

    def _is_new(self, error: BaseException) -> bool:
        frames = traceback.extract_tb(error.__traceback__)
        place = type(error), *((frame.filename, frame.lineno) for frame in frames[-1:])
        is_new = place not in self._seen
        self._seen.add(place)
        return is_new

    def _stop_input(self) -> None:
        window = self._window
        with suppress(Exception):  # what failed may well fail again
            if window.interaction.is_dragging or window.interaction.proposal is not NOTHING:
                window.interaction.cancel()
        with suppress(Exception):
            window.play.leave()  # which frees the mouse

    def _report(self, error: BaseException) -> None:
        window, logged = self._window, log(error)
        is_kept = window.guard.autosave.flush()
        if self._has_dialog or len(self._seen) > MOST_DIALOGS:
            self._remind(error)
            return
        if isinstance(error, LevelError):  # a refusal that found nobody to show it
            show_error(window, str(error))
            return
        safety = "Unsaved work is in a recovery file." if is_kept else "No recovery file could be written, so save now."
        lines = [
            "Something went wrong in the editor. An edit that was under way has been taken back.",
            "Your level is saved." if window.document.history.is_saved else safety,
            _cause(error) + (f"\nThe details are in {logged}" if logged else ""),
        ]
        box = message_box(window, QMessageBox.Icon.Warning, "\n\n".join(lines))
        self._has_dialog = True
        box.finished.connect(self._dialog_closed)
        box.open()

    def _dialog_closed(self) -> None:
        self._has_dialog = False

    def _remind(self, error: BaseException) -> None:
        alerts = self._window.alerts
        # Only once, since showing the strip asks for a frame, which may be what fails.
        if "failure" not in alerts.shown:
            text = f"Something went wrong again ({_cause(error)}). Save, and start the editor afresh."
            alerts.tell("failure", text, {"Save": self._window.files.save})


def _cause(error: BaseException) -> str:
    text = _PYSIDE_PREFIX.sub("", traceback.format_exception_only(error)[0])
    return text.strip().partition("\n")[0][:_LONGEST_CAUSE]
