"""Proving mazes of 512 by 512 cells, drawn as Moving AI's are, within the default budget and 1 GB."""

import random
import subprocess
import sys

import numpy as np
from _harness import FOLDER, Table

from leveleditor.analysis.graph.budget import DEFAULT_TICKS

SIDE = 512
PROVE = """
import resource, sys, leveleditor
from leveleditor.analysis.route.finder import RouteFinder
finder = RouteFinder(leveleditor.load(sys.argv[1], start=(1, 1), finish=(int(sys.argv[2]),) * 2))
assert finder.solve()
print(finder.budget.used, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000)
"""


def write_maze(path, corridor):
    """Carves by depth-first search, which gives the longest routes. Returns the last row and column that are open."""
    pitch, rng = corridor + 1, random.Random(1)
    count, grid = SIDE // pitch, np.full((SIDE, SIDE), "@")
    stack, seen = [(0, 0)], {(0, 0)}
    while stack:
        x, y = stack[-1]
        ways = [way for way in ((x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)) if 0 <= min(way) <= max(way) < count]
        if ways := [way for way in ways if way not in seen]:
            u, v = way = rng.choice(ways)
            grid[min(y, v) * pitch + 1 : (max(y, v) + 1) * pitch, min(x, u) * pitch + 1 : (max(x, u) + 1) * pitch] = "."
            stack.append(way)
            seen.add(way)
        else:
            stack.pop()
    path.write_text(f"type octile\nheight {SIDE}\nwidth {SIDE}\nmap\n" + "".join("".join(row) + "\n" for row in grid))
    return count * pitch - 1


def main():
    table, path = Table(), FOLDER / "maze.map"
    for corridor in (1, 32):
        last = write_maze(path, corridor)
        ticks, peak = map(float, subprocess.check_output([sys.executable, "-c", PROVE, path, str(last)]).split())
        table.row(f"Proving 512×512, corridors of {corridor}", ticks, "the budget", DEFAULT_TICKS, 1, "ticks")
        table.row("Its process's memory", peak, "the limit", 1000, 1, "MB")
    return table.missed


if __name__ == "__main__":
    sys.exit(main())
