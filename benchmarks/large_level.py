"""Editing a level of 100,000 objects in the real window, against one of 1,000 and against plain ways to do the job.

Needs a display; with none, it runs itself under xvfb-run.
"""

import json
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

if sys.platform.startswith("linux") and not os.environ.get("DISPLAY"):
    os.execvp("xvfb-run", ["xvfb-run", "-a", "-s", "-screen 0 1400x900x24", sys.executable, *sys.argv])

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

import leveleditor
from leveleditor.model import presets
from leveleditor.render.gl import GL
from leveleditor.ui.window import MainWindow

SMALL, LARGE = 1_000, 100_000
# The most that each may cost in the large level, as a multiple of its cost in the small one.
TARGETS = {
    "frame, inside the maze": 3,
    "frame, close above": 3,
    "hover": 3,
    "select": 3,
    "drag, with overlaps": 3,
    "nudge": 3,
    "duplicate": 3,
    "undo": 3,
}
# Opening, up to the first frame of the whole level, as a multiple of `json.loads` on the same file.
OPEN_TARGET = 15


def maze(count):
    """A wall on one side of every cell, and a coin in every fiftieth."""
    side, rng = round(count**0.5), np.random.default_rng(1)
    objects = [presets.start((1, 0, 1)), leveleditor.Rectangle(rotation=(-90, 0, 0), size=(2 * side + 4,) * 2)]
    for cell, turned in enumerate(rng.integers(0, 2, count - 2).tolist()):
        x, z = 2 * (cell % side - side // 2), 2 * (cell // side - side // 2)
        wall = {"position": (x + 1 - turned, 1.25, z + turned), "rotation": (0, 90 * turned, 0), "size": (2, 2.5)}
        objects.append(leveleditor.Rectangle(**wall, color="#cdbfa6") if cell % 50 else presets.coin((x + 1, 0, z + 1)))
    return leveleditor.Level(objects=objects)


class Bench:
    def __init__(self):
        self.window = MainWindow()
        self.window.resize(1366, 768)
        self.window.present()
        self.editing, self.viewport = self.window.views.editing, self.window.views.viewport

    def timed(self, action, repeats=15):
        """The median, in milliseconds, of an action with the panels' updates and the frame that follow it."""
        times = []
        for turn in range(repeats):
            began = time.perf_counter()
            action(turn)
            drawn = self.viewport.frames_drawn
            self.viewport.update()
            while self.viewport.frames_drawn == drawn:
                QApplication.processEvents()
            self.viewport.makeCurrent()
            GL.glFinish()
            times.append(1000 * (time.perf_counter() - began))
        return statistics.median(times)

    def look(self, focus, distance, pitch):
        camera = self.editing.camera
        self.editing.hold_still()
        camera.focus, camera.distance, camera.pitch = np.array(focus, float), distance, pitch

    def pointer(self, point):
        return self.editing.pointer_at(QPointF(*self.editing.projection.project(np.array(point, float))))

    def measure(self, path):
        window, interaction, commands = self.window, self.window.interaction, self.window.commands
        times = {"open": self.timed(lambda _: window.files.open(path), 1)}
        times["frame, whole level"] = self.timed(lambda _: None, 5)
        self.look((1, 1.65, 0), 1, 0)
        times["frame, inside the maze"] = self.timed(lambda _: None)
        self.look((0, 0, 0), 25, -50)
        times["frame, close above"] = self.timed(lambda _: None)
        times["hover"] = self.timed(lambda turn: interaction.move(self.pointer((turn - 7, 2, 0.5))))
        walls = window.document.in_box(np.array([-4, 2, -4]), np.array([4, 2, 4]))
        times["select"] = self.timed(lambda turn: window.document.select([walls[turn % len(walls)].id]))
        grip = interaction.tool.pivot + np.array([0.8 * interaction.tool.size_in(self.editing.projection), 0, 0])
        interaction.press(self.pointer(grip))
        times["drag, with overlaps"] = self.timed(
            lambda n: interaction.move(self.pointer(grip + np.eye(3)[0] * (n + 1)))
        )
        interaction.cancel()
        for name, command in (("nudge", "nudge_right_fine"), ("duplicate", "duplicate"), ("undo", "undo")):
            times[name] = self.timed(lambda _, command=command: commands[command].trigger())
        times["select all"] = self.timed(lambda _: commands["select_all"].trigger(), 1)
        times["nudge all"] = self.timed(lambda _: commands["nudge_right"].trigger(), 1)
        commands["select_none"].trigger()
        times["first volumes"] = self.timed(lambda _: commands["volumes"].trigger(), 1)
        times["frame, with volumes"] = self.timed(lambda _: None, 5)
        commands["volumes"].trigger()
        window.document.history.mark_saved()
        return times


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LEVELEDITOR_CONFIG"] = folder
        paths = [Path(folder, f"{count}.json") for count in (SMALL, LARGE)]
        for count, path in zip((SMALL, LARGE), paths, strict=True):
            leveleditor.save(maze(count), path)
        began = time.perf_counter()
        json.loads(paths[1].read_bytes())
        parsing = 1000 * (time.perf_counter() - began)
        application = QApplication([])
        bench = Bench()
        bench.measure(paths[0])  # compiles the shaders
        small, large = map(bench.measure, paths)
        bench.window.close()
        application.quit()
    print(f"{'milliseconds':26}{SMALL:>9,}{LARGE:>9,}    ratio  target")
    ratios = {name: large[name] / small[name] for name in small}
    for name, ratio in ratios.items():
        print(f"{name:26}{small[name]:9.1f}{large[name]:9.1f}{ratio:9.1f}{TARGETS.get(name, ''):>8}")
    print(f"opening takes {large['open'] / parsing:.1f} times json.loads ({parsing:.0f} ms); target {OPEN_TARGET}")
    return int(large["open"] > OPEN_TARGET * parsing or any(ratios[name] > most for name, most in TARGETS.items()))


if __name__ == "__main__":
    sys.exit(main())
