"""What autosave costs at 100,000 objects: editing beside the autosave, and the window while a file opens.

Needs a display; with none, it runs itself under xvfb-run.
"""

import os
import statistics
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from _harness import LARGE, maze
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

import leveleditor
from leveleditor.editing.edit import Edit
from leveleditor.editing.operations.transform import shifted
from leveleditor.editing.safety.journal import read_header, recover
from leveleditor.geometry.arrays import AXES
from leveleditor.ui.graphics import create_application
from leveleditor.ui.window.main_window import MainWindow

# An edit during a write of the whole level may take this multiple of an ordinary edit's time.
EDIT_TARGET = 2
OLDEST_SECONDS = 5


def longest_wait(work):
    """Does the work in the event loop. Returns its seconds, and the longest time for which no event was handled."""
    loop, ticks, timer = QEventLoop(), [time.perf_counter()], QTimer(interval=5)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    QTimer.singleShot(0, lambda: (work(), loop.quit()))
    loop.exec()
    ticks.append(time.perf_counter())
    return ticks[-1] - ticks[0], max(later - earlier for earlier, later in pairwise(ticks))


def edit_until_written(window):
    """Edits 50 times a second. Returns the time of each, and the seconds until the first is in the recovery file."""
    document, written, times, began = window.document, [], [], time.perf_counter()
    window.recovery.autosave.wrote.connect(written.append)
    while not written:
        edit, before = Edit(shifted([next(iter(document.objects.values()))], AXES[0])), time.perf_counter()
        document.apply(edit, "Nudge")
        times.append(time.perf_counter() - before)
        time.sleep(0.02)
        QApplication.processEvents()
    return times, time.perf_counter() - began


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LEVELEDITOR_CONFIG"], path = folder, Path(folder, "large.json")
        leveleditor.save(maze(LARGE), path)
        application, window = create_application(), MainWindow()  # It stays hidden, so that no frames are timed.
        opening = longest_wait(lambda: window.files.open(path))
        QApplication.processEvents()
        first, first_age = edit_until_written(window)
        autosave = window.recovery.autosave
        whole = autosave.file.path.stat().st_size
        later, later_age = edit_until_written(window)
        added = autosave.file.path.stat().st_size - whole
        recovering = longest_wait(lambda: recover(autosave.file.path, read_header(autosave.file.path)))[0]
        saving = longest_wait(window.files.save)
        window.close()
        application.quit()
    for name, times, age, size in (("whole level", first, first_age, whole), ("changes", later, later_age, added)):
        edits = f"{1000 * statistics.mean(times):.1f} ms, at worst {1000 * max(times):.1f} ms"
        print(f"autosave of the {name}: {size:,} bytes, on disk after {age:.2f} s; an edit meanwhile {edits}")
    for name, (seconds, wait) in (("opening", opening), ("saving", saving)):
        print(f"{name}: {seconds:.2f} s; the longest pause of the window {wait:.2f} s")
    ratio = statistics.mean(first) / statistics.mean(later)
    print(f"reading the recovery file: {recovering:.2f} s")
    print(f"an edit beside the whole level's autosave takes {ratio:.1f} times as long; target {EDIT_TARGET}")
    return int(ratio > EDIT_TARGET or first_age > OLDEST_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
