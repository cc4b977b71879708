"""Loading and saving 100,000 objects, against the standard library's JSON on the same file.

Times are the process's CPU time, the least of several rounds, so that a busy machine or a slow disk does not count.
"""

import gc
import json
import random
import sys
import tempfile
import time
from pathlib import Path

import leveleditor
from leveleditor import Box, Level, Rectangle
from leveleditor.model import presets

COUNT = 100_000
ROUNDS = 5
# These are multiples of `json.loads` and `json.dumps`.
LOAD_TARGET, SAVE_TARGET = 1, 2


def maze(rng):
    """Unmerged walls on a grid, and a coin in every fiftieth cell."""
    side = round(COUNT**0.5)
    for cell in range(COUNT):
        x, z, turned = 2 * (cell % side), 2 * (cell // side), rng.randrange(2)
        wall = {"position": (x + 1 - turned, 1.25, z + turned), "rotation": (0, 90 * turned, 0), "size": (2, 2.5)}
        yield Rectangle(**wall, color="#cdbfa6") if cell % 50 else presets.coin((x + 1, 0, z + 1))


def rubble(rng):
    """No two objects share a number, so each is checked anew: loading's worst case, not held to its target."""
    for _ in range(COUNT):
        position, size = [rng.uniform(-300, 300) for _ in range(3)], [rng.uniform(0.1, 4) for _ in range(3)]
        yield Box(position=position, rotation=(0, rng.uniform(-180, 180), 0), size=size)


def seconds(*jobs):
    """The jobs take turns, so that each meets the same load."""
    least = [float("inf")] * len(jobs)
    for _ in range(ROUNDS):
        for index, job in enumerate(jobs):
            gc.collect()
            began = time.process_time()
            result = job()
            gc.collect(0)  # The collector's first pass over the result is part of its cost.
            least[index] = min(least[index], time.process_time() - began)
            del result
    return least


def measure(objects, path):
    leveleditor.save(Level(objects=list(objects(random.Random(1)))), path)
    text = path.read_text()
    loading = seconds(lambda: leveleditor.load(path), lambda: json.loads(text))
    level, document = leveleditor.load(path), json.loads(text)
    saving = seconds(lambda: leveleditor.save(level, path), lambda: json.dumps(document))
    return [("load", *loading, LOAD_TARGET if objects is maze else None), ("save", *saving, SAVE_TARGET)]


def main():
    print("| 100,000 objects | leveleditor, ms | `json`, ms | Ratio | Target |\n|---|---|---|---|---|")
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        for objects in (maze, rubble):
            for job, ours, plain, target in measure(objects, Path(folder) / "level.json"):
                ratio = ours / plain
                times = f"{ours * 1e3:.0f} | {plain * 1e3:.0f}"
                print(f"| `{job}`, {objects.__name__} | {times} | {ratio:.2f} | {target or ''} |")
                missed |= target is not None and ratio > target
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
