"""Keeps the monkey from changing anything but its own files."""

import os
import sys
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QProcess
from PySide6.QtGui import QDesktopServices

# For each audit event that changes a file, which of its arguments are the paths changed.
CHANGING = {"os.mkdir": (0,), "os.remove": (0,), "os.rename": (0, 1), "os.rmdir": (0,), "os.chmod": (0,)}


@contextmanager
def sandboxed(folders):
    """Writing anywhere else is refused, and the commands that start another program do nothing."""
    allowed = [Path(folder).resolve() for folder in folders]

    def audit(event, arguments):
        writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        for path in (arguments[place] for place in ((0,) if writes else CHANGING.get(event, ()))):
            if not allowed or isinstance(path, int) or path == os.devnull:
                continue
            if not any(Path(os.path.realpath(os.fsdecode(path))).is_relative_to(folder) for folder in allowed):
                raise PermissionError(f"the monkey may not change {path}")

    sys.addaudithook(audit)
    QProcess.startDetached = QDesktopServices.openUrl = staticmethod(lambda *_: False)
    try:
        yield
    finally:
        allowed.clear()  # An audit hook cannot be removed.
