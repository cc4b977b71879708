"""Ferries, lifts and springs. Islands climb round a pond to the top of the mill."""

import numpy as np

from leveleditor import Box
from leveleditor.model import presets
from samples.game.site import PAWN
from samples.parts import Thing, beam, between, block, coins, crate, drum, level, surface, tidy
from samples.props import WOOD, checkpoint, glowing, lamp, signpost

BED, WATER, HALF, DECK = -3, -1, 3.5, 3
STONE = surface("stone", "#c9b8a8", 3)
# The middle of each island's top, how it is reached, and a sign for the way on.
ISLANDS = (
    ((0, 0, 48), None, "Wait for the ferry,\nand ride it across"),
    ((0, 0, 26), "ferry", ""),
    ((0, 0, 0), "bridge", "A lift is a ferry\nthat goes up"),
    ((10.2, 4, 0), "lift", ""),
    ((34, 4, 0), "ferry", "A spring throws you.\nSteer in the air"),
    ((42, 7, 0), "spring", ""),
    ((42, 7, 24), "bridge", ""),
    ((42, 7, 48), "ferry", ""),
    ((31.8, 11, 48), "lift", ""),
    ((12, 11, 48), "bridge", ""),
    ((12, 11, 24), "ferry", ""),
    ((20, 14, 24), "spring", ""),
)


def way_between(start, end):
    """Returns the direction, its yaw, and the two edges that face each other."""
    step = np.sign(np.subtract(end, start)) * (1, 0, 1)
    return step, round(np.degrees(np.arctan2(-step[0], -step[2]))), start + step * HALF, end - step * HALF


def platform(name, top, offset, speed):
    motion = {"path": [tidy(offset)], "speed": speed, "pause": 1.5}
    return Box(name=name, position=tidy(top - np.array((0, 0.15, 0))), size=(DECK, 0.3, DECK), motion=motion, **WOOD)


def link(start, end, kind):
    step, _, near, far = way_between(start, end)
    berth = step * (DECK / 2 + 0.1)
    if kind == "ferry":
        yield platform("Ferry", near + berth, far - near - 2 * berth, 2.5)
        yield coins(between(near, far, 0.3), between(near, far, 0.7), 3)
    elif kind == "lift":
        yield platform("Lift", near + berth, (0, end[1] - start[1], 0), 1.5)
    elif kind == "bridge":
        yield beam("Bridge", near, far, 1.8, 0.25, **WOOD)
    else:
        yield presets.piece("spring", tidy(near - step * 1.2), launch=5)


def island(middle, after, text):
    x, y, z = middle
    yield block("Island", (x - HALF, x + HALF), (BED, y), (z - HALF, z + HALF), **STONE)
    step, yaw, _, _ = way_between(middle, after)
    aside = np.array((-step[2], 0, step[0]))
    yield lamp(tidy(middle + 2.9 * (step - aside)))
    if text:
        yield signpost(tidy(middle + 2.9 * step + 2.4 * aside), yaw, text)


def windmill(feet):
    x, y, z = feet
    look = {"role": "decor", **WOOD}
    posts = [drum("Post", (x + dx, y, z + dz), 0.2, 4, 6, **look) for dx in (-2.2, 2.2) for dz in (-2.2, 2.2)]
    body = drum("Loft", (x, y + 4, z), 3.4, 4.5, 8, role="decor", **surface("brick", "#f0e2cc", 3))
    sails = [
        Box(
            name="Sail",
            position=(x, y + 7.5, z + 3.6 + roll / 900),
            rotation=(0, 0, roll),
            size=(13, 1.1, 0.08),
            **look,
        )
        for roll in (35, 125)
    ]
    roof = crate("Roof", (x, y + 8.5, z), (7, 0.4, 7), role="decor", color="#a04a3c")
    return Thing("Mill", [*posts, body, roof, *sails])


def build():
    middles = [middle for middle, _, _ in ISLANDS]
    afters = [*middles[1:], (99, 0, middles[-1][2])]
    return level(
        "The Mill",
        "Ride ferries, lifts and springs to the top of the mill.",
        presets.start((0, 0, 50)),
        glowing(presets.finish(middles[-1])),
        [island(middle, after, text) for (middle, _, text), after in zip(ISLANDS, afters, strict=True)],
        [link(start, end, kind) for start, (end, kind, _) in zip(middles, ISLANDS[1:], strict=False)],
        [checkpoint(middle, 3.2) for middle in middles[2::2]],
        windmill(middles[-1]),
        block("Pond", (-25, 67), (BED + 0.5, WATER), (-25, 73), role="hazard", **surface("water", "#4a6fb0", 8)),
        pawn=PAWN,
        rules={"lives": 12},
        environment={
            "sky": "#3b3a7c",
            "horizon": "#ffa46b",
            "fog": 100,
            "sun": "#ffb066",
            "sun_yaw": 120,
            "sun_height": 18,
            "ambient": "#9a90b4",
        },
    )
