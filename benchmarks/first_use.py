"""What a new install waits for: its first `solve`, its first verdict in the window, and its first F5."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from _harness import Table

from leveleditor.locations import FIRST_SAMPLE

ROOT = Path(__file__).parents[1]
MOST_SECONDS_TO_A_VERDICT = 3
# It prints milliseconds: from the first frame to the verdict, and from each F5 to a frame of play.
WINDOW = """
import os, time
from PySide6.QtWidgets import QApplication
from leveleditor.cli.main import main

def until(condition):
    began = time.perf_counter()
    while not condition():
        QApplication.processEvents()
        time.sleep(0.001)
    return 1000 * (time.perf_counter() - began)

def play(window):
    began = time.perf_counter()
    window.commands["play"].trigger()
    until(lambda: window.play.playback)
    drawn = window.views.viewport.frames_drawn
    until(lambda: window.views.viewport.frames_drawn > drawn)
    spent = 1000 * (time.perf_counter() - began)
    window.commands["play"].trigger()
    return spent

def measure(application):
    (window,) = (each for each in application.topLevelWidgets() if each.inherits("QMainWindow"))
    until(lambda: window.views.viewport.frames_drawn)
    verdict = until(lambda: window.checker.is_decided)
    until(lambda: window.checker.is_surveyed)
    print(verdict, play(window), play(window))
    window.close()

QApplication.exec = measure
main()
"""


def new_install(folder):
    """The environment of a user who has just installed the package, and has no caches."""
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", folder / "site", ROOT]
    subprocess.run(pip, check=True, stderr=subprocess.DEVNULL)
    homes = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "LEVELEDITOR_CONFIG"), str(folder))
    return {"cwd": folder, "env": os.environ | homes | {"PYTHONPATH": str(folder / "site")}}


def solving(install):
    began = time.perf_counter()
    subprocess.check_output([sys.executable, "-m", "leveleditor", "solve", FIRST_SAMPLE], **install)
    return 1000 * (time.perf_counter() - began)


def main():
    table = Table()
    with tempfile.TemporaryDirectory() as folder:
        install = new_install(Path(folder))
        table.row("The first `solve` of Courtyard", solving(install), "the second", solving(install), 1.5)
        output = subprocess.check_output([sys.executable, "-c", WINDOW, FIRST_SAMPLE], **install)
    verdict, first, second = map(float, output.split())
    table.row("The first frame to the first verdict", verdict, "the limit", 1000 * MOST_SECONDS_TO_A_VERDICT, 1)
    table.row("The first F5, to a frame of play", first, "the second", second)
    table.row("The first F5, to a frame of play", first, "the wait before “Starting…” shows", 500, 1)
    return table.missed


if __name__ == "__main__":
    sys.exit(main())
