"""From starting the editor to its first frame, and what it costs while nobody touches it."""

import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

from _harness import SMALL, USES_CPU_TIME, Table, in_turns, opened_window
from PySide6.QtCore import QEventLoop, QProcess, QTimer

ROUNDS = 5
IDLE_SECONDS = 4
# Waking to end the wait takes a little.
MOST_IDLE_MILLISECONDS = 2
# This leaves time for the autosave, and for the status bar's message to go.
SETTLING_SECONDS = 6
REPORT = """
import os, time
def report(*_):
    print(time.process_time(), flush=True)
    os._exit(0)
"""
EMPTY_WINDOW = """
import numpy, OpenGL.GL
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMainWindow
class Window(QMainWindow):
    def paintEvent(self, event):
        QTimer.singleShot(0, report)
application, window = QApplication([]), Window()
window.resize(1280, 720)
window.show()
application.exec()
"""
EDITOR = """
from leveleditor.cli.main import main
from leveleditor.ui.views.viewport import Viewport
paint = Viewport.paintGL
Viewport.paintGL = lambda self: (self.frameSwapped.connect(report), paint(self))
main()
"""


def launched(program):
    """Returns the milliseconds until it reports. Python caches its bytecode, as for any installed program."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    began = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", REPORT + program], stdout=subprocess.PIPE, env=environment) as child:
        cpu_seconds = float(child.stdout.readline())
        return 1000 * (cpu_seconds if USES_CPU_TIME else time.perf_counter() - began)


def wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def helpers_seconds(window):
    """Returns the CPU time of the processes that the editor has started, where the system tells it."""
    stats = [Path(f"/proc/{each.processId()}/stat") for each in window.findChildren(QProcess)]
    ticks = [sum(map(int, each.read_text().rpartition(")")[2].split()[11:13])) for each in stats if each.exists()]
    return sum(count / os.sysconf("SC_CLK_TCK") for count in ticks)


def idle():
    """Returns the frames and the CPU time of an idle editor, once an edit has been autosaved and checked."""
    with opened_window() as bench:
        window, written = bench.window, []
        bench.open(SMALL)
        window.views.show_plan(True)
        window.checker.begin()
        window.recovery.autosave.wrote.connect(written.append)
        window.document.select([list(window.document.objects)[-1]])
        window.commands["nudge_right"].trigger()
        while not written or not (window.checker.is_surveyed or window.checker.failure):
            wait(0.2)
        wait(SETTLING_SECONDS)
        frames, helpers, began = bench.viewport.frames_drawn, helpers_seconds(window), time.process_time()
        wait(IDLE_SECONDS)
        used = time.process_time() - began
        return bench.viewport.frames_drawn - frames, 1000 * (used + helpers_seconds(window) - helpers)


def main():
    table = Table()
    editor, empty = in_turns(*(partial(launched, program) for program in (EDITOR, EMPTY_WINDOW)), repeats=ROUNDS)
    table.row("Launch to the first frame", editor, "an empty window", empty, 2.5)
    frames, used = idle()
    is_busy = frames > 0 or used > MOST_IDLE_MILLISECONDS
    work = f"Idle for {IDLE_SECONDS} s, after an edit is autosaved and checked"
    print(f"| {work} | {frames} frames, {used:.1f} ms of CPU | | | | none{', **missed**' * is_busy} |")
    return table.missed or int(is_busy)


if __name__ == "__main__":
    sys.exit(main())
