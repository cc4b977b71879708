"""Logs and reports unexpected exceptions. By then, the document has rolled back the edit that was under way."""

import logging
import os
import platform
import re
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import datetime
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from leveleditor import __version__
from leveleditor.editing.interaction import Interaction
from leveleditor.editing.proposal import NOTHING
from leveleditor.formats.disk import state_folder
from leveleditor.model.errors import LevelError
from leveleditor.model.progress import Cancelled
from leveleditor.ui.files.files import Files
from leveleditor.ui.recovery.autosave import Autosave
from leveleditor.ui.widgets.alerts import Alerts
from leveleditor.ui.widgets.basics import message_box, show_error

# Later errors get only an alert above the views.
MAX_DIALOGS = 3
_MAX_LOG_BYTES = 1_000_000
_MAX_CAUSE_LENGTH = 200
_PYSIDE_PREFIX = re.compile(r"Error calling Python override of \S+: ")


class _LogFile(RotatingFileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """Passes a failure to write on to the caller, where `logging` would print a traceback."""
        raise


def log(error: BaseException) -> Path | None:
    """Appends the traceback to the log. Returns the log's path, or None if it cannot be written."""
    if os.environ.get("LEVELEDITOR_DEBUG"):
        traceback.print_exception(error)
    path = state_folder("logs") / "errors.log"
    system = f"leveleditor {__version__}, Python {platform.python_version()}, {platform.platform()}"
    entry = f"{datetime.now():%Y-%m-%d %H:%M:%S}  {system}\n{''.join(traceback.format_exception(error))}"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(_LogFile(path, "a", _MAX_LOG_BYTES, 1, "utf-8", errors="backslashreplace")) as file:
            file.emit(logging.makeLogRecord({"msg": entry}))
    except OSError:
        return None
    return path


class ErrorHandler(QObject):
    """An exception that recurs, as one in every frame would, gets one dialog and one entry in the log."""

    _raised = Signal(object)

    def __init__(
        self,
        parent: QWidget,
        interaction: Interaction,
        files: Files,
        autosave: Autosave,
        alerts: Alerts,
        leave_play: Callable[[], None],
    ) -> None:
        super().__init__(parent)
        self._parent, self._interaction, self._files = parent, interaction, files
        self._autosave, self._alerts, self._leave_play = autosave, alerts, leave_play
        self._seen: set[object] = set()
        self._waiting: list[BaseException] = []
        self._has_dialog = False
        # Exceptions are handled later, because they may come from the middle of a frame or from another thread.
        self._later = QTimer(self, singleShot=True)
        self._later.timeout.connect(self._handle_waiting)
        self._raised.connect(self._enqueue)

    def install(self) -> None:
        sys.excepthook = lambda kind, error, trace: self._raised.emit(error)
        threading.excepthook = lambda failure: self._raised.emit(failure.exc_value)

    def _enqueue(self, error: BaseException) -> None:
        if not isinstance(error, Cancelled | SystemExit):
            self._waiting.append(error)
            self._later.start()

    def _handle_waiting(self) -> None:
        waiting, self._waiting = self._waiting, []
        self._stop_input()
        for error in waiting:
            try:
                if self._is_new(error):
                    self._report(error)
                else:
                    self._remind(error)
            except Exception as second:  # Reporting this one could fail in the same way.
                if self._is_new(second):
                    log(second)

    def _is_new(self, error: BaseException) -> bool:
        frames = traceback.extract_tb(error.__traceback__)
        place = type(error), *((frame.filename, frame.lineno) for frame in frames[-1:])
        is_new = place not in self._seen
        self._seen.add(place)
        return is_new

    def _stop_input(self) -> None:
        with suppress(Exception):  # What failed may well fail again.
            if self._interaction.is_dragging or self._interaction.proposal is not NOTHING:
                self._interaction.cancel()
        with suppress(Exception):
            self._leave_play()  # This frees the mouse.

    def _report(self, error: BaseException) -> None:
        logged = log(error)
        is_kept = self._autosave.flush()
        if self._has_dialog or len(self._seen) > MAX_DIALOGS:
            self._remind(error)
            return
        if isinstance(error, LevelError):  # This is an ordinary error that no command caught.
            show_error(self._parent, str(error))
            return
        safety = "Unsaved work is in a recovery file." if is_kept else "No recovery file could be written, so save now."
        lines = [
            "Something went wrong in the editor. An edit that was under way has been taken back.",
            "Your level is saved." if self._interaction.workspace.document.history.is_saved else safety,
            _cause(error) + (f"\nThe details are in {logged}" if logged else ""),
        ]
        box = message_box(self._parent, QMessageBox.Icon.Warning, "\n\n".join(lines))
        self._has_dialog = True
        box.finished.connect(self._dialog_closed)
        box.open()

    def _dialog_closed(self) -> None:
        self._has_dialog = False

    def _remind(self, error: BaseException) -> None:
        # The alert is shown only once, because showing it asks for a frame, which may be what fails.
        if "failure" not in self._alerts.shown:
            text = f"Something went wrong again ({_cause(error)}). Save, and restart the editor."
            self._alerts.tell("failure", text, {"Save": self._files.save})


def _cause(error: BaseException) -> str:
    text = _PYSIDE_PREFIX.sub("", traceback.format_exception_only(error)[0])
    return text.strip().partition("\n")[0][:_MAX_CAUSE_LENGTH]
