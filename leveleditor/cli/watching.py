"""Shows the progress of long work on a terminal, and lets Ctrl+C end it."""

import os
import shutil
import signal
import sys
import threading
import time
from collections.abc import Callable
from typing import TypeVar

from leveleditor.cli.status import INTERRUPTED
from leveleditor.model.progress import Progress

T = TypeVar("T")
# In seconds. Quick work shows nothing.
_QUIET = 0.5
_BETWEEN_LINES = 0.2


def watched(title: str, work: Callable[[], T]) -> T:
    """Does work that writes nothing, and so can be dropped at any point."""
    progress, done, began = Progress(), threading.Event(), time.monotonic()

    def show() -> None:
        done.wait(_QUIET)
        while not done.is_set():
            share = f", {progress.share:.0%} of the budget" if progress.share else ""
            _overwrite(f"{title}: {progress.stage or 'Starting'} ({time.monotonic() - began:.0f} s{share})")
            done.wait(_BETWEEN_LINES)

    def stop(*_: object) -> None:
        # Not by an exception, which the compiler's callbacks would print and then swallow.
        done.set()
        _overwrite("")
        os.write(2, b"leveleditor: interrupted\n")
        os._exit(INTERRUPTED)

    watcher = threading.Thread(target=show, daemon=True)
    usual = signal.signal(signal.SIGINT, stop)
    watcher.start()
    try:
        return progress.run(work)
    finally:
        done.set()
        watcher.join()
        _overwrite("")
        signal.signal(signal.SIGINT, usual)


def _overwrite(line: str) -> None:
    if sys.stderr.isatty():
        width = shutil.get_terminal_size().columns - 1
        os.write(2, f"\r{line[-width:]:{width}}\r".encode(errors="replace"))
