"""Solving a maze, against playing in it and against a smaller one; and what a solve costs the window's frames."""

import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
from _harness import Table, milliseconds, opened_window
from msgspec.structs import replace

import leveleditor
from leveleditor.analysis.route.finder import RouteFinder
from leveleditor.analysis.route.proof import Proof
from leveleditor.analysis.route.repair import repaired
from leveleditor.formats.files import OpenedLevel
from leveleditor.formats.level_json import LEVEL_FORMAT

TICKS = 1_000_000
# The second has ten times the floor of the first.
AREAS = [((10, 10), (32, 31)), ((32, 31), (100, 99))]
PEAK = r"""
import ctypes, re, sys, leveleditor
def peak_kilobytes():
    return int(re.search(r"VmHWM:\s*(\d+)", open("/proc/self/status").read())[1])
level = leveleditor.generate(*map(int, sys.argv[1:]), seed=1)
leveleditor.simulate(level, [])
solve = leveleditor.solve
ctypes.CDLL(None).malloc_trim(0)  # The solve must not reuse what compiling has freed.
with open("/proc/self/clear_refs", "w") as reset:
    reset.write("5")
before = peak_kilobytes()
solve(level)
print(peak_kilobytes() - before)
"""


def maze(width, height, seed=1):
    return leveleditor.generate(width, height, seed=seed)


def solving(level):
    def solve(_):
        assert leveleditor.solve(level).verdict == "solved"

    return milliseconds(solve, 3)


def peak_megabytes(width, height):
    """Returns how far a solve raises the resident memory of a new process. tracemalloc would miss the core's."""
    return float(subprocess.check_output([sys.executable, "-c", PEAK, str(width), str(height)])) / 1000


def simulating(level):
    """The pawn runs about, a second each way, with no finish to end it early."""
    endless = leveleditor.Level(objects=[item for item in level.objects if item.role != "finish"])
    inputs = [{"ticks": 100, "move": [0, 1], "yaw": 137.5 * turn, "run": True} for turn in range(TICKS // 100)]
    return milliseconds(lambda _: leveleditor.simulate(endless, inputs), 3)


def after_edits(table, name, level, shares):
    """Times the first verdict with a pillar high over the route, and with one on it, at some shares of its length."""
    solution, cold = (finder := RouteFinder(level)).solve(), solving(level)
    finder.reach()
    for edit, height, target in (("leaves the route whole", 30, 0.1), ("the pawn can walk round", 1, 0.33)):
        times = []
        for share in shares:
            middle = np.add(solution.positions[int(share * len(solution.positions))], (0, height, 0))
            edited = replace(level, objects=(*level.objects, leveleditor.Box(position=middle, size=(0.4, 2, 0.4))))
            proof = Proof(solution.inputs, solution.positions)
            times.append(milliseconds(partial(first_verdict, proof, finder.survey, edited)))
        table.row(f"{name}: the verdict after an edit that {edit}", max(times), "a cold solve", cold, target)


def first_verdict(proof, survey, level, _):
    """As in the editor, a route that cannot be mended waits for the search."""
    if isinstance(played := proof.play(level), int) and not isinstance(repaired(proof, level, played), tuple):
        assert RouteFinder(level, earlier=survey).solve()


def frames(table):
    with opened_window() as bench:
        checker = bench.window.checker
        bench.window.files.adopt(OpenedLevel(maze(100, 100), LEVEL_FORMAT, []), None)
        bench.look((20, 0, 20), 30, -50)
        checker.switch("route", False)
        checker.begin()
        while not checker.is_surveyed:
            bench.frame()
        idle, busy = bench.timed(repeats=60), []
        while len(busy) < 60:
            checker.check_again()
            while not checker.is_surveyed:
                busy.append(bench.timed(repeats=1))
        table.row("A frame during a solve of 100×100", sum(busy) / len(busy), "one without", idle, 1.5)


def main():
    table, contest = Table(), maze(16, 16)
    leveleditor.solve(contest)
    table.row("Solving 16×16", solving(contest), "simulating 1,000,000 ticks in it", simulating(contest), 1)
    for small, large in AREAS:
        work, against = (f"{width}×{height}" for width, height in (large, small))
        table.row(f"Solving {work}", solving(maze(*large)), against, solving(maze(*small)), 15)
        table.row(f"Its memory, {work}", peak_megabytes(*large), against, peak_megabytes(*small), 15, "MB")
    after_edits(table, "Tower", leveleditor.load(Path(__file__).parents[1] / "sample_levels/tower.json"), (0.15, 0.6))
    after_edits(table, "100×100", maze(100, 100), (0.2, 0.5, 0.8))
    frames(table)
    return table.missed


if __name__ == "__main__":
    sys.exit(main())
