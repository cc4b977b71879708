"""`diff` and `merge` at 100,000 objects, against loading their files; and `Game.step`, late in a run and early."""

import subprocess
import sys
from functools import partial

from _harness import FOLDER, LARGE, SMALL, Table, in_turns, maze, maze_file, milliseconds
from msgspec.structs import replace

import leveleditor

# Each side changes one object in this many.
EVERY = 100
LOAD = "import sys, leveleditor; levels = [leveleditor.load(file) for file in sys.argv[1:]]"


def changed(level, first, **fields):
    objects = [replace(item, **fields) if row % EVERY == first else item for row, item in enumerate(level.objects)]
    leveleditor.save(replace(level, objects=objects), path := FOLDER / f"side-{first}.json")
    return path


def python(*arguments):
    return milliseconds(lambda _: subprocess.run([sys.executable, *arguments], check=True, capture_output=True))


def steps(game):
    twin = game.copy()
    return milliseconds(lambda turn: twin.step({"ticks": 1, "move": [0, 1], "yaw": turn}), 500) * 1000


def main():
    table, level = Table(), maze(LARGE)
    files = maze_file(LARGE), changed(level, 1, color="#ff0000"), changed(level, 2, opacity=0.5)
    for name, words, read in (("diff", ["--no-route"], files[:2]), ("merge", ["-o", FOLDER / "out.json"], files)):
        jobs = partial(python, "-m", "leveleditor", name, *read, *words), partial(python, "-c", LOAD, *read)
        ours, loading = in_turns(*jobs, repeats=3)
        table.row(f"`{name}`", ours, "loading its files", loading, 3)
    early = leveleditor.Game(maze(SMALL))
    (late := early.copy()).step({"ticks": 100_000})
    times = in_turns(partial(steps, late), partial(steps, early), repeats=5)
    table.row("`Game.step` at tick 100,000", times[0], "at tick 1", times[1], 1.2, "µs")
    return table.missed


if __name__ == "__main__":
    sys.exit(main())
