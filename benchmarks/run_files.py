"""What ten minutes of play with a restless mouse cost to record, keep, read and replay."""

import json
import random
import sys
import tempfile
import time
from pathlib import Path

from msgspec.structs import replace

from leveleditor import generate
from leveleditor.formats.runs.files import open_run, write_run
from leveleditor.play.game import Game
from leveleditor.play.inputs import Controls
from leveleditor.play.runs.recording import Recording
from leveleditor.play.runs.replay import origin_of, replay

TICKS = 60_000
RUNS = 100
# Reading, with every value checked, against `json.loads` on the same bytes.
TARGET = 1.0


def timed(work, times=1):
    began = time.process_time()
    for _ in range(times):
        work()
    return time.process_time() - began


def play(recording):
    dice, yaw, pitch, move = random.Random(1), 0.0, 0.0, (0.0, 1.0)
    for _ in range(TICKS):
        move = (dice.choice((-1.0, 0.0, 1.0)), 1.0) if dice.random() < 0.02 else move
        yaw, pitch = yaw + dice.gauss(0, 3), min(max(pitch + dice.gauss(0, 1), -60), 60)
        recording.step(Controls(move, yaw, pitch))


def main():
    maze = generate(16, 16, seed=1)
    level = replace(maze, objects=tuple(item for item in maze.objects if item.role != "finish"))
    recording = Recording(Game(level))
    print(f"Playing and recording a tick  {timed(lambda: play(recording)) / TICKS * 1e6:8.0f} µs")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "a.run.json"
        print(f"Closing the run               {timed(lambda: write_run(recording.run(origin_of(level)), path)):8.2f} s")
        print(f"Its file                      {path.stat().st_size / 1e6:8.2f} MB")
        run = open_run(path).run
        print(f"Replaying it                  {timed(lambda: replay(level, run)):8.2f} s")
        ours, plain = timed(lambda: open_run(path), RUNS), timed(lambda: json.loads(path.read_bytes()), RUNS)
    print(f"Reading {RUNS} of them           {ours:8.2f} s, {ours / plain:.2f} times json.loads (target {TARGET})")
    return int(ours > TARGET * plain)


if __name__ == "__main__":
    sys.exit(main())
