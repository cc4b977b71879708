"""Editing 100,000 objects in the real window, against editing 1,000, and against `json.loads` on the same file.

The panels are open, and autosave and the route finder follow each edit. An edit is timed until the panels and the
graphics card have caught up with it: all that the next frame needs, but its drawing.
"""

import gc
import json
import mmap
import statistics
import subprocess
import sys
import tracemalloc
from itertools import pairwise
from pathlib import Path

import numpy as np
from _harness import LARGE, MEDIUM, SIZES, SMALL, Table, clock, maze_file, milliseconds, opened_window
from msgspec.structs import replace
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from leveleditor.core.records import INPUT
from leveleditor.editing.edit import Edit
from leveleditor.editing.operations.copies import copies
from leveleditor.editing.operations.transform import shifted
from leveleditor.editing.part_library import SHIPPED_PARTS, read_part
from leveleditor.play.game import Game

REPEATS = 21
# This is for the work that touches every object.
ROUNDS = 5
WALKS, INPUTS_A_WALK, TICKS_AN_INPUT = 50, 40, 50
BYTES_AN_OBJECT = 2000
COPIES = 200
TARGETS = {
    "Hover": 2,
    "Click": 2,
    "Hover, with Push Wall": 2,
    "A step of a drag, with overlap shown": 2,
    "Undo, of a nudge": 2,
    "Undo, of a duplicate": 2,
    "Select all": 1,
    "Recolour all": 1,
    "Undo that": 1,
    "F5 to the first frame of play": 0.5,
    "F5, just after an edit": 0.5,
}
PAGES = Path("/proc/self/statm")


class Designer:
    """Each job returns its milliseconds by name."""

    def __init__(self, bench):
        self.bench, self.window = bench, bench.window
        self.document, self.interaction = bench.window.document, bench.window.interaction

    def small_edits(self):
        bench, interaction = self.bench, self.interaction
        bench.look((0, 0, 0), 25, -50)
        bench.frame()
        walls = self.document.in_box(np.array([-8, 2, -4]), np.array([8, 2, 4]))
        on_walls = [bench.pointer(np.add(wall.position, (0, 1, 0))) for wall in walls]
        times = {"Hover": self._timed(lambda turn: interaction.move(on_walls[turn]))}
        times["Click"] = self._timed(lambda n: (interaction.press(on_walls[n]), interaction.release(on_walls[n])))
        times["A step of a drag, with overlap shown"] = self._drag(next(wall for wall in walls if not wall.rotation[1]))
        interaction.use("push")
        times["Hover, with Push Wall"] = self._timed(lambda turn: interaction.move(on_walls[turn]))
        interaction.use("move")
        for name, command in (("Nudge", "nudge_right_fine"), ("Duplicate", "duplicate")):
            times[name] = self._timed(self._command(command))
            times[f"Undo, of a {name.lower()}"] = self._timed(self._command("undo"))
        assert not self.document.history.position
        return times

    def whole_edits(self):
        """The whole level is in view, so that none of the renderer's work is put off."""
        editing = self.bench.editing
        editing.set_display(fog=False)
        editing.frame_all()
        steps = {
            "Select all": self._command("select_all"),
            "Recolour all": lambda _: self.window.colors.standard.chosen.emit("#35a7e8"),
            "Undo that": self._command("undo"),
        }
        rounds = []
        for _ in range(ROUNDS):
            self.document.select(())
            self.bench.frame()
            rounds.append([self._timed(step, 1) for step in steps.values()])
        times = dict(zip(steps, np.median(rounds, axis=0).tolist(), strict=True))
        times["Nudge all"] = self._timed(self._command("nudge_right"), 1)
        self.document.undo()
        self.document.select(())
        editing.set_display(fog=True)
        return times

    def part_edits(self):
        """Moves one member of a part, and so one in each copy; then as many objects that are in no group."""
        document, pillar = self.document, read_part(SHIPPED_PARTS / "pillar.json", self.document.folder)
        places = [np.array([2.0 * (n % 20), 3, 2.0 * (n // 20)]) for n in range(COPIES)]
        document.apply(copies(document, [shifted(pillar.objects, at) for at in places], source=pillar), "Place")
        member = next(item for item in document.objects.values() if item.member)
        plain = [replace(item, id="", group="") for at in places for item in shifted([pillar.objects[0]], at + 1)]
        self.bench.look((20, 0, 10), 40, -50)
        document.apply(Edit(plain), "Place", select=True)
        unlinked = self._timed(self._command("nudge_right_fine"))
        document.select([member.id])
        linked = self._timed(self._command("nudge_right_fine"))
        document.go_to(0)
        return linked, unlinked

    def plays(self):
        self.document.select([self.document.with_role("coin")[0].id])
        befores = {"F5 to the first frame of play": lambda: None, "F5, just after an edit": self._command("duplicate")}
        return {name: statistics.median(self._play(before) for _ in range(ROUNDS)) for name, before in befores.items()}

    def longest_stall(self, action):
        """Returns the longest time that no event was handled, from an action until a second after it."""
        beats, timer = [clock()], QTimer(interval=5)
        timer.timeout.connect(lambda: beats.append(clock()))
        timer.start()
        action()
        wait(1000)
        timer.stop()
        return 1000 * max(after - before for before, after in pairwise(beats))

    def bytes_a_step(self):
        """Returns the memory that clearing the history frees, for each step that moved one object."""
        self.document.select([self.document.with_role("coin")[0].id])
        history = self.document.history
        history.steps, history.position = [], 0
        tracemalloc.start()
        for _ in range(REPEATS):
            self._command("nudge_right_fine")()
        held = tracemalloc.get_traced_memory()[0]
        history.steps, history.position = [], 0
        freed = held - tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        return freed / REPEATS

    def _command(self, name):
        return lambda *_: self.window.commands[name].trigger()

    def _timed(self, action, repeats=REPEATS):
        def caught_up(turn):
            action(turn)
            for _ in range(2):  # One panel's update can ask for another's.
                QApplication.processEvents()
            self.bench.viewport.makeCurrent()
            self.bench.viewport.renderer.prepare(self.bench.editing.frame())

        self.window.setUpdatesEnabled(False)
        time = milliseconds(caught_up, repeats)
        self.window.setUpdatesEnabled(True)
        self.bench.frame()
        return time

    def _drag(self, wall):
        """Drags a wall off its line, where other walls would only touch it, and then through them."""
        bench, interaction, tool = self.bench, self.interaction, self.interaction.tool
        self.document.apply(Edit(shifted([wall], np.array([0, 0, 0.5]))), "Move", select=True)
        grip = tool.pivot + np.array([0.8 * tool.size_in(bench.editing.projection), 0, 0])
        steps = [bench.pointer(grip + np.array([turn % 9 + 1, 0, 0])) for turn in range(REPEATS)]
        interaction.press(bench.pointer(grip))
        time = self._timed(lambda turn: interaction.move(steps[turn]))
        assert any(interaction.move(step) or bench.editing.frame().overlapping.ids for step in steps)
        interaction.cancel()
        self.document.undo()
        return time

    def _play(self, before):
        before()
        self.bench.frame()
        began = clock()
        self._command("play")()
        while self.window.play.playback is None:
            wait(1)
        self.bench.frame()
        time = 1000 * (clock() - began)
        self.window.play.leave()
        return time


def wait(time):
    loop = QEventLoop()
    QTimer.singleShot(time, loop.quit)
    loop.exec()


def parsing(path):
    """The time to free the result is not counted."""
    text, kept = path.read_text(), []
    gc.collect()
    return milliseconds(lambda _: kept.append(json.loads(text)))


def tick(level):
    """Returns microseconds, over short walks that stay inside the smallest maze."""
    game, rng, times = Game(level), np.random.default_rng(1), []
    feet, on_ground = np.empty((INPUTS_A_WALK * TICKS_AN_INPUT, 3)), np.empty(INPUTS_A_WALK * TICKS_AN_INPUT, bool)
    for _ in range(WALKS):
        yaws = np.cumsum(rng.uniform(-90, 90, INPUTS_A_WALK))
        inputs = np.array([(TICKS_AN_INPUT, 0, 1, yaw, rng.random() < 0.1, False) for yaw in yaws], INPUT)
        game.restart()
        times.append(milliseconds(lambda _, inputs=inputs: game.play(inputs, feet, on_ground)) / game.ticks)
    return 1000 * statistics.median(times)


def print_memory(path):
    """Returns the bytes that opening, drawing and editing a level add to an empty editor. It needs a new process."""

    def resident():
        bench.frame()
        wait(1500)  # This waits for autosave.
        while not bench.viewport.renderer.scene.is_whole:
            bench.frame()
        return int(PAGES.read_text().split()[1]) * mmap.PAGESIZE

    with opened_window() as bench:
        window = bench.window
        window.checker.begin()
        window.files.new()
        empty = resident()
        window.files.open(Path(path))
        bench.editing.set_display(fog=False)
        window.document.select([window.document.with_role("coin")[0].id])
        window.commands["nudge_right"].trigger()
        print(resident() - empty)


def main():
    loads = statistics.median(parsing(maze_file(LARGE)) for _ in range(ROUNDS))
    small, ticks, steps, stalls = {}, {}, {}, {}
    with opened_window() as bench:
        designer = Designer(bench)
        bench.window.checker.begin()
        for count in SIZES:
            maze_file(count)
            stalls[count] = designer.longest_stall(lambda count=count: bench.open(count))
            if count == SMALL:
                designer.small_edits()  # This compiles the shaders.
            small[count] = designer.small_edits()
            ticks[count], steps[count] = tick(designer.document.level), designer.bytes_a_step()
        linked, unlinked = designer.part_edits()
        whole = designer.plays() | designer.whole_edits()
    table = Table()
    for count in (MEDIUM, LARGE):
        for name, time in small[count].items():
            table.row(f"{name}, at {count:,}", time, "at 1,000", small[SMALL][name], TARGETS.get(name))
    table.row(f"Moving a member of a part with {COPIES} copies", linked, f"moving {COPIES} objects", unlinked, 2)
    for name, time in whole.items():
        table.row(name, time, "`json.loads`", loads, TARGETS.get(name))
    table.row("The longest stall while opening", stalls[LARGE], "`json.loads`", loads)
    table.row("A pawn tick", ticks[LARGE], "at 1,000", ticks[SMALL], 1.5, "µs")
    table.row("An undo step that moved one object", steps[LARGE], "at 1,000", steps[SMALL], 1.5, "B")
    if PAGES.exists():
        used = int(subprocess.check_output([sys.executable, __file__, "--memory", maze_file(LARGE)]))
        table.row("Memory an object, over the empty editor", used / LARGE, "the limit", BYTES_AN_OBJECT, 1, "B")
    return table.missed


if __name__ == "__main__":
    sys.exit(print_memory(sys.argv[-1]) if "--memory" in sys.argv else main())
