"""What mechanisms cost: a tick among movers that are out of reach, and the proof of a maze that is a puzzle."""

import sys

import numpy as np
from _harness import Table, milliseconds
from msgspec.structs import replace

import leveleditor
from leveleditor import Box, Level, Rectangle
from leveleditor.model import presets
from leveleditor.play.game import Game
from leveleditor.play.inputs import held_of, steps_of

TICKS = 500_000
CELL = 2
# The lifts must not lead onto the walls, which would be a second maze to survey.
WALL_HEIGHT = 5


def ticking(level):
    """The pawn runs about, a second each way. Building the world is not timed."""
    game = Game(replace(level, objects=[item for item in level.objects if item.role != "finish"]))
    inputs = [{"ticks": 100, "move": [0, 1], "yaw": 137.5 * turn, "run": True} for turn in range(TICKS // 100)]
    steps, rows = steps_of(held_of(inputs)), (np.empty((TICKS, 3)), np.empty(TICKS, bool))

    def play(_):
        game.restart()
        assert game.play(steps.copy(), *rows) == TICKS

    return milliseconds(play, 5)


def with_movers(level, count):
    movers = (
        Box(position=(row % 32, 9, row // 32), size=(0.8, 0.2, 0.8), motion={"path": [(0, 3, 0)], "phase": row / 100})
        for row in range(count)
    )
    return replace(level, objects=[*level.objects, *movers])


def puzzle(maze):
    """Ten gates across the route, each with its toggle or its timer before it; two lifts; a pair of teleporters."""
    cells = np.floor(leveleditor.solve(maze).positions[:, ::2] / CELL)
    cells = cells[np.append(True, np.diff(cells, axis=0).any(axis=1))]
    # A route cuts corners, so two cells in a row may meet only at one.
    rows = [row for row in range(4, len(cells) - 2) if np.abs(cells[row + 1] - cells[row]).sum() == 1]
    middles, added = (cells + 0.5) * CELL, []

    def feet(row, aside=0.0):
        return middles[row, 0] + aside, 0, middles[row, 1] + aside

    for number, row in enumerate(rows[each] for each in np.linspace(0, len(rows) - 1, 10).astype(int)):
        (x, z), yaw, signal = (
            middles[row : row + 2].mean(axis=0),
            90 * (cells[row, 1] == cells[row + 1, 1]),
            f"s{number}",
        )
        kind = {"seconds": 4} if number in (3, 7) else {"action": "toggle"}
        added.append(
            Rectangle(
                position=(x, WALL_HEIGHT / 2, z), rotation=(0, yaw, 0), size=(CELL, WALL_HEIGHT), when=[f"!{signal}"]
            )
        )
        added.append(presets.piece("switch", feet(row - 2, 0.55), signal=signal, radius=0.3, **kind))
    on_route = set(map(tuple, cells.tolist()))
    spare = [
        ((x + 0.5) * CELL, 0, (z + 0.5) * CELL)
        for x in range(1, 16, 3)
        for z in range(1, 16, 3)
        if (x, z) not in on_route
    ]
    for x, _, z in spare[:2]:
        added.append(Box(position=(x, -0.07, z), size=(1.6, 0.2, 1.6), motion={"path": [(0, 2.5, 0)], "pause": 1}))
    added += [
        presets.piece("teleporter", spot, id=own, target=other)
        for spot, own, other in zip(spare[2:4], "ab", "ba", strict=True)
    ]
    return Level(objects=[*maze.objects, *added])


def checking(level):
    def check(_):
        assert not {"no-route", "undecided"} & {problem.code for problem in leveleditor.check(level)}

    return milliseconds(check, 3)


def main():
    table, maze = Table(), leveleditor.generate(16, 16, seed=1, wall_height=WALL_HEIGHT)
    table.row("Ticks with 1,000 movers out of reach", ticking(with_movers(maze, 1000)), "with none", ticking(maze), 2)
    work = "Proving and checking 16×16 with 8 toggles, 2 timers, 2 lifts and 2 teleporters"
    table.row(work, checking(puzzle(maze)), "the plain maze", checking(maze), 20)
    return table.missed


if __name__ == "__main__":
    sys.exit(main())
