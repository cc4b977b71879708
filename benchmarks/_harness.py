"""What the benchmarks share: mazes of any size, the real window, a clock, and a table of ratios.

Import it before Qt: with no display, it runs the script again under xvfb-run. With `--cpu` on the command line, times
are the process's CPU time, which a busy machine disturbs less.
"""

import os
import statistics
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

from leveleditor.render.frame import Display

if sys.platform.startswith("linux") and not os.environ.get("DISPLAY"):
    os.execvp("xvfb-run", ["xvfb-run", "-a", "-s", "-screen 0 1400x900x24", sys.executable, *sys.orig_argv[1:]])

import numpy as np
from msgspec import structs
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

import leveleditor
from leveleditor.formats.pack import Pack
from leveleditor.model import presets
from leveleditor.render.gl import GL
from leveleditor.ui.graphics import create_application
from leveleditor.ui.play.game_window import GameWindow
from leveleditor.ui.window.main_window import MainWindow

SIZES = SMALL, MEDIUM, LARGE = 1_000, 10_000, 100_000
WINDOW = 1280, 720
FOG = 60
FRAMES_A_TURN = 24
USES_CPU_TIME = "--cpu" in sys.argv
clock = time.process_time if USES_CPU_TIME else time.perf_counter

_folder = tempfile.TemporaryDirectory()
FOLDER = Path(_folder.name)
os.environ["LEVELEDITOR_CONFIG"] = _folder.name


def maze(count):
    """`count` objects round the origin: a floor, a start, an unmerged wall in each 2 m cell, a coin in every 50th."""
    side, rng = round(count**0.5), np.random.default_rng(1)
    objects = [presets.start((1, 0, 1)), leveleditor.Rectangle(rotation=(-90, 0, 0), size=(2 * side + 4,) * 2)]
    for cell, turned in enumerate(rng.integers(0, 2, count - 2).tolist()):
        x, z = 2 * (cell % side - side // 2), 2 * (cell // side - side // 2)
        wall = {"position": (x + 1 - turned, 1.25, z + turned), "rotation": (0, 90 * turned, 0), "size": (2, 2.5)}
        objects.append(leveleditor.Rectangle(**wall, color="#cdbfa6") if cell % 50 else presets.coin((x + 1, 0, z + 1)))
    return leveleditor.Level(objects=objects, environment=structs.replace(leveleditor.Level().environment, fog=FOG))


@cache
def maze_file(count):
    path = FOLDER / f"maze-{count}.json"
    leveleditor.save(maze(count), path)
    return path


def milliseconds(action, repeats=1):
    """Returns the median time of `action(turn)`."""
    times = []
    for turn in range(repeats):
        began = clock()
        action(turn)
        times.append(1000 * (clock() - began))
    return statistics.median(times)


def in_turns(*jobs, repeats=11):
    """Returns each job's median, after a warm-up round. The jobs take turns, so that all meet the same load."""
    rounds = [[job() for job in jobs] for _ in range(repeats + 1)]
    return [statistics.median(times) for times in zip(*rounds[1:], strict=True)]


class Bench:
    """The editor's window, with its panels open."""

    def __init__(self):
        self.window = MainWindow()
        self.window.resize(*WINDOW)
        self.window.present()
        self.editing, self.viewport = self.window.views.editing, self.window.views.viewport

    def open(self, count):
        self.window.document.history.mark_saved()  # Opening would otherwise ask about saving.
        self.window.files.open(maze_file(count))
        self.frame()
        while not self.viewport.renderer.scene.is_whole:
            self.frame()
        while not self.viewport.renderer.lighting.is_whole:
            QApplication.processEvents()

    def frame(self):
        """Handles what is waiting, such as the panels' updates, and draws one frame to its end."""
        drawn = self.viewport.frames_drawn
        self.viewport.update()
        while self.viewport.frames_drawn == drawn:
            QApplication.processEvents()
        self.viewport.makeCurrent()
        GL.glFinish()

    def timed(self, action=lambda turn: None, repeats=15):
        """Returns the median milliseconds of `action(turn)` with the frame that follows it."""
        return milliseconds(lambda turn: (action(turn), self.frame()), repeats)

    def look(self, focus, distance, pitch):
        camera = self.editing.camera
        self.editing.stop_framing()
        camera.focus, camera.distance, camera.pitch = np.array(focus, float), distance, pitch

    def pointer(self, point):
        return self.editing.pointer_at(QPointF(*self.editing.projection.project(np.array(point, float))))


@contextmanager
def opened_window():
    application = QApplication.instance() or create_application()
    bench = Bench()
    try:
        yield bench
    finally:
        bench.window.document.history.mark_saved()
        bench.window.close()
        application.processEvents()


@contextmanager
def played(level, quality="automatic", light=True):
    """Plays a level in the testers' window. Yields a job that gives the milliseconds of a frame, over one full turn."""
    application = QApplication.instance() or create_application()
    window = GameWindow(Pack.of(level, Path("level.json")), Path("level.json"), FOLDER)
    window.resize(*WINDOW)
    window.present()
    viewport, play = window.viewport, window.play
    play.player_input.settings = replace(play.player_input.settings, quality=quality)
    lit_frame = play.frame
    play.frame = lambda: replace(lit_frame(), display=Display(light=light))

    def frame(turn):
        drawn = viewport.frames_drawn
        play.player_input.look(360 * turn / FRAMES_A_TURN, -5)
        play.resume() if play.is_paused else play.advance()
        viewport.update()
        while viewport.frames_drawn == drawn:
            QApplication.processEvents()

    def full_turn():
        window.raise_()
        frame(0)
        spent = milliseconds(lambda _: [frame(turn) for turn in range(FRAMES_A_TURN)])
        play.pause()
        QApplication.processEvents()
        return spent / FRAMES_A_TURN

    try:
        yield full_turn
    finally:
        window.close()
        application.processEvents()


class Table:
    """Prints Markdown, a row at a time. `missed` is the script's exit status."""

    def __init__(self):
        self.missed = 0
        print("\n| Work | Measured | Against | Baseline | Ratio | Target |\n|---|--:|---|--:|--:|--:|")

    def row(self, work, measured, against, baseline, target=None, unit="ms"):
        """`target` is the most that `measured` may be, as a multiple of `baseline`."""
        ratio = measured / baseline
        is_missed = target is not None and ratio > target
        self.missed |= is_missed
        first, second = (f"{each:,.{(each < 100) + (each < 1)}f}" for each in (measured, baseline))
        verdict = "" if target is None else f"{target:g}{', **missed**' * is_missed}"
        print(f"| {work} | {first} {unit} | {against} | {second} {unit} | {ratio:.2f} | {verdict} |", flush=True)
