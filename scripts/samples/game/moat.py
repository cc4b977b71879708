"""Jumps and checkpoints. A canal spirals in to the keep."""

import numpy as np

from leveleditor.model import presets
from samples.game.site import CELL, PAWN, STEPS, YAWS, Site, at, beside, side_towards
from samples.parts import Thing, ball, block, crate, drum, level, panel, surface, swinging
from samples.props import checkpoint, plaque

SIDE = 9
# One letter for each cell of the canal: floor, checkpoint, rafts, stones, a plank, high stones, and a rolling ball.
COURSE = "..r.rr.rC.ss.sssC.pp.ppp.C.hh.hhC.b.b.bCrpsp.C.b.b.hh.Css.pCbb.rrC.h.s.C.p..b...."
SIGNS = {
    1: "Jump the gaps.\nThe water costs a life",
    9: "You come back to\nthe last checkpoint",
    18: "Walk, don't run",
    34: "Wait for the ball,\nand then go",
}
STONE, WOOD = surface("stone", "#c9c2b4"), surface("planks", "#c29a68")
WATER_LEVEL = -0.25


def spiral():
    path, sides = [(0, SIDE - 1)], "nesw"
    while len(path) < SIDE * SIDE:
        if (ahead := beside(path[-1], sides[0])) in path or not 0 <= min(ahead) <= max(ahead) < SIDE:
            sides = sides[1:] + sides[0]
        else:
            path.append(ahead)
    return path


def crossing(cell, side, kind, number):
    def place(along, across, y):
        east, south = STEPS[side]
        return at(cell, east * along - south * across, south * along + east * across, y)

    sway = (-1) ** number
    if kind == "r":
        yield crate("Raft", place(0, 0, -0.9), (2.2, 0.9, 2.4), YAWS[side], **WOOD)
    elif kind == "p":
        yield crate("Plank", place(0, 0, -0.2), (1, 0.2, CELL), YAWS[side], **WOOD)
    elif kind in "sh":
        yield drum("Stone", place(0, 0.3 * sway, -1.4), 1.3, 1.4 + 0.45 * (kind == "h"), 8, **STONE)
    elif kind == "b":
        rolling = ball("Ball", place(0, -1.2 * sway, 0.52), 0.5, role="hazard", color="#e5402f")
        yield swinging(rolling, tuple(np.subtract(place(0, 1.2 * sway, 0.52), rolling.position).tolist()), 3)
    elif kind == "C":
        yield checkpoint(at(cell), 2.1)
    if kind in "sph":
        yield presets.coin(place(0, 0.3 * sway * (kind != "p"), 0.45 * (kind == "h")))


def banner(cell, side, text):
    """It hangs across the canal, so that it is read on the way."""
    return plaque(at(cell, y=2.45), YAWS[side], text, (3.5, 0.9))


def keep(feet):
    x, y, z = feet
    tower = drum("Tower", feet, 3, 7, 8, role="decor", **STONE)
    top = drum("Parapet", (x, y + 7, z), 3.5, 1, 8, role="decor", **STONE)
    pole = drum("Pole", (x, y + 8, z), 0.06, 3.5, 6, role="decor", **WOOD)
    return Thing(
        "Keep", [tower, top, pole, panel("Flag", (x + 1, y + 10.8, z), (2, 1.2), role="decor", color="#e5484d")]
    )


def build():
    site, path = Site(" ".join(["#" * SIDE] * SIDE), 2.7), spiral()
    site.join(path)
    sides = list(map(side_towards, path, path[1:]))
    # A jump round a corner is hard to judge, so every corner is floor.
    kinds = [
        kind if kind == "C" or side == before else "."
        for kind, side, before in zip(COURSE, sides, ["n", *sides], strict=False)
    ]
    steps = list(zip(path, sides, kinds, strict=False))
    site.floorless = {cell for cell, _, kind in steps if kind in "rpsh"}
    return level(
        "The Moat",
        "Jump from raft to stone, all the way in to the keep.",
        presets.start(at(path[0])),
        presets.finish(at(path[-1])),
        [banner(*steps[number][:2], text) for number, text in SIGNS.items()],
        [crossing(*step, number) for number, step in enumerate(steps)],
        block(
            "Water",
            (0.1, SIDE * CELL - 0.1),
            (-1.3, WATER_LEVEL),
            (0.1, SIDE * CELL - 0.1),
            role="hazard",
            message="You fell in. Jump over the water",
            **surface("water", "#3f9fd8", 5),
        ),
        keep(at(path[-1], y=2.9)),
        site.floor("#", **STONE),
        site.walls(surface("brick", "#d8b38c", 3), STONE),
        pawn=PAWN,
        rules={"lives": 20},
        environment={"sky": "#3d86dc", "horizon": "#d3e8f5", "sun": "#fffaf0", "sun_height": 68, "ambient": "#b9c3d4"},
    )
