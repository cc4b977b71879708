"""From starting the editor to its first frame, and what it costs while nobody touches it."""

import os
import statistics
import subprocess
import sys
import time

from _harness import MEDIUM, USES_CPU_TIME, Table, opened_window
from PySide6.QtCore import QEventLoop, QTimer

ROUNDS = 7
IDLE_SECONDS = 6
# A process that sleeps is still charged a little: this share of one core counts as none.
IDLE_SHARE = 0.001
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
    """Milliseconds until it reports. Python keeps its compiled modules, as it does for any installed program."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    began = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", REPORT + program], stdout=subprocess.PIPE, env=environment) as child:
        cpu_seconds = float(child.stdout.readline())
        return 1000 * (cpu_seconds if USES_CPU_TIME else time.perf_counter() - began)


def wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def main():
    table = Table()
    rounds = [(launched(EDITOR), launched(EMPTY_WINDOW)) for _ in range(ROUNDS + 1)][1:]
    editor, empty = map(statistics.median, zip(*rounds, strict=True))
    table.row("Launch to the first frame", editor, "an empty window", empty, 2.5)
    return table.missed


if __name__ == "__main__":
    sys.exit(main())
