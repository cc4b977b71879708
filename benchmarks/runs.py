"""What 100 ten-minute runs cost in the real window, in frames of the same window without them.

Needs a display; with none, it runs itself under xvfb-run.
"""

import math
import os
import statistics
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

from leveleditor.ui.widgets.basics import reveal

if sys.platform.startswith("linux") and not os.environ.get("DISPLAY"):
    os.execvp("xvfb-run", ["xvfb-run", "-a", "-s", "-screen 0 1400x900x24", sys.executable, *sys.argv])

import numpy as np
from msgspec import structs
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import leveleditor
from leveleditor.formats.runs.files import encoded_run
from leveleditor.play.runs.replay import record
from leveleditor.play.runs.run import Note
from leveleditor.render.gl import GL
from leveleditor.ui.graphics import create_application
from leveleditor.ui.review.replayer import ABOVE, FIRST_PERSON
from leveleditor.ui.window.main_window import MainWindow

RUNS, TICKS, CELLS = 100, 60_000, 24
# Making runs takes longer than all the rest, and a copy costs the window as much as another run.
DIFFERENT_RUNS = 20
# Each may cost at most this many frames.
TARGETS = {
    "frame while loading": 3,
    "frame with trails": 3,
    "frame with the heat map": 1.5,
    "panning the heat map": 2,
    "summing the heat map anew": 3,
    "choosing another run": 4,
    "scrubbing, first person": 2,
    "scrubbing, from above": 2,
    "scrubbing on the chart": 2,
}


def maze():
    """The maze has many loops, so that runs spread over it, and no finish, so that they last."""
    level = leveleditor.generate(CELLS, CELLS, seed=1, loops=1)
    return structs.replace(level, objects=tuple(item for item in level.objects if item.role != "finish"))


def wandering(seed):
    """A tester at 50 frames a second, whose mouse is never still, and who turns a corner now and then."""
    rng, count = np.random.default_rng(seed), TICKS // 2
    wanted = np.repeat(90.0 * rng.choice([-1, 0, 1], count // 25).cumsum(), 25) + np.repeat(
        rng.normal(0, 20, count // 25), 25
    )
    yaws = np.convolve(wanted, np.ones(8) / 8, "same").round(2)
    pitches, hurried = (8 * np.sin(np.arange(count) / 40)).round(2), np.arange(count) // 500 % 2
    return [
        {"ticks": 2, "move": [0, 1], "yaw": yaw, "pitch": pitch, "run": bool(run), "jump": not turn % 300}
        for turn, (yaw, pitch, run) in enumerate(zip(yaws.tolist(), pitches.tolist(), hurried, strict=True))
    ]


def write_runs(level, folder):
    for seed in range(DIFFERENT_RUNS):
        run = record(level, wandering(seed))
        places = [(tick, tuple(run.trail.feet_at(tick).tolist())) for tick in (20_000, 40_000)]
        notes = tuple(Note(tick, feet, feet, 0, 0, "I have been here before") for tick, feet in places)
        data = encoded_run(replace(run, notes=notes))
        for number in range(seed, RUNS, DIFFERENT_RUNS):
            (folder / f"tester-{number:03}.run.json").write_bytes(data)


class Bench:
    def __init__(self, path):
        self.window = MainWindow()
        self.window.resize(1366, 768)
        self.window.present()
        self.window.files.open(path)
        self.window.views.show_plan(True)
        reveal(self.window.docks["runs"])
        self.review, self.viewport, self.plan = self.window.review, self.window.views.viewport, self.window.views.plan

    def frame(self, action=lambda: None):
        """Returns the milliseconds from an action to the end of a frame of both views."""
        began = time.perf_counter()
        action()
        drawn = self.viewport.frames_drawn
        self.viewport.update()
        self.plan.refresh()
        while self.viewport.frames_drawn == drawn:
            QApplication.processEvents()
        self.viewport.makeCurrent()
        GL.glFinish()
        return 1000 * (time.perf_counter() - began)

    def timed(self, action=lambda _: None):
        self.rest()
        return statistics.median(self.frame(lambda turn=turn: action(turn)) for turn in range(21))

    def rest(self):
        QTest.qWait(400)
        while self.review.is_busy:
            QTest.qWait(100)

    def choose(self, entries):
        self.review.library.choose(entries)
        self.review.refresh()

    def pan(self, turn):
        self.plan.getPlotItem().getViewBox().translateBy(x=0.3 * (-1) ** (turn // 5))

    def scrubbed(self, widget, camera):
        def drag(turn):
            place = QPoint(round(widget.width() * (0.55 + 0.4 * math.sin(2.4 * turn))), widget.height() * 3 // 4)
            QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=place)

        self.review.replayer.set_camera(camera)
        self.review.replay(self.review.library.entries[0], running=False)
        return self.timed(drag)

    def measure(self, folder):
        """Each row is the time, and that of the frame to count it in."""
        review, library = self.review, self.review.library
        still, loading = self.timed(), []
        began = time.perf_counter()
        review.load([folder])
        while library.is_loading:
            loading.append(self.frame())
        print(f"{len(library.entries)} runs loaded in {time.perf_counter() - began:.1f} s; the longest frame", end=" ")
        print(f"meanwhile took {max(loading):.0f} ms")
        entries, timeline, chart = library.entries, review.bar.timeline, review.panel.motion.viewport()
        return {
            "frame while loading": (statistics.median(loading), still),
            "frame with trails": self.compared(self.timed, trails=True),
            "frame with the heat map": self.compared(self.timed, heat=True),
            "panning the heat map": self.compared(lambda: self.timed(self.pan), heat=True, bare=self.pan),
            "summing the heat map anew": self.compared(
                lambda: self.timed(lambda turn: self.choose(entries[turn % 2 :])), heat=True
            ),
            "choosing another run": self.compared(
                lambda: self.timed(lambda turn: self.choose([entries[turn]])), trails=True, heat=True
            ),
            **{
                name: self.compared(partial(self.scrubbed, widget, camera), trails=True, heat=True)
                for name, widget, camera in (
                    ("scrubbing, first person", timeline, FIRST_PERSON),
                    ("scrubbing, from above", timeline, ABOVE),
                    ("scrubbing on the chart", chart, FIRST_PERSON),
                )
            },
        }

    def compared(self, measure, trails=False, heat=False, bare=lambda _: None):
        """The frame without runs is timed just before, so that both meet the same load on the machine."""
        self.review.stop()
        self.choose([])
        self.review.show_trails(False)
        self.review.show_heat(False)
        frame = self.timed(bare)
        self.review.show_trails(trails)
        self.review.show_heat(heat)
        return measure(), frame


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LEVELEDITOR_CONFIG"] = folder
        level, path, runs = maze(), Path(folder, "maze.json"), Path(folder, "runs")
        leveleditor.save(level, path)
        runs.mkdir()
        write_runs(leveleditor.load(path), runs)
        application = create_application()
        bench = Bench(path)
        rows = bench.measure(runs)
        bench.window.close()
        application.quit()
    print(f"{'milliseconds':28}{'with runs':>10}{'without':>9}{'frames':>8}{'target':>8}")
    for name, (cost, frame) in rows.items():
        print(f"{name:28}{cost:10.1f}{frame:9.1f}{cost / frame:8.1f}{TARGETS[name]:8}")
    return int(any(cost > TARGETS[name] * frame for name, (cost, frame) in rows.items()))


if __name__ == "__main__":
    sys.exit(main())
