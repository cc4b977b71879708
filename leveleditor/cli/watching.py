"""Shows the progress of long work on a terminal."""

import os
import shutil
import sys
import threading
import time
from collections.abc import Callable
from typing import TypeVar

from leveleditor.model.errors import CoreError, enough_memory
from leveleditor.model.progress import Progress

T = TypeVar("T")
# In seconds. Quick work shows nothing.
_QUIET = 0.5
_BETWEEN_LINES = 0.2


def watched(title: str, work: Callable[[], T]) -> T:
    """`title` is the file that the work is on."""
    progress, done, began = Progress(), threading.Event(), time.perf_counter()

    def show() -> None:
        done.wait(_QUIET)
        while not done.is_set():
            share = f", {progress.share:.0%} of the budget" if progress.share else ""
            _overwrite(f"{title}: {progress.stage or 'Starting'} ({time.perf_counter() - began:.0f} s{share})")
            done.wait(_BETWEEN_LINES)

    watcher = threading.Thread(target=show, daemon=True)
    watcher.start()
    try:
        with enough_memory():
            return progress.run(work)
    except CoreError as error:
        raise CoreError(f"{title}: {error}") from error
    finally:
        done.set()
        watcher.join()
        _overwrite("")


def _overwrite(line: str) -> None:
    if sys.stderr.isatty():
        width = shutil.get_terminal_size().columns - 1
        os.write(2, f"\r{line[-width:]:{width}}\r".encode(errors="replace"))
