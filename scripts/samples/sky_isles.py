"""Floating islands, in low gravity: out along the south to the key, up a spring, and back by cloud to the temple."""

import math
import random
from itertools import pairwise

from leveleditor import Torus
from leveleditor.model import presets
from samples.parts import (
    Thing,
    ball,
    between,
    block,
    circle,
    coins,
    drum,
    flame,
    gateway,
    level,
    polar,
    surface,
    tidy,
    travelling,
    tree,
)
from samples.props import signpost

TURF, EARTH, MARBLE = surface("grass", "#8fe08a", 3), ("#c99a8a", "#a87c86", "#86648a"), {"color": "#fff4f0"}
# The feet at the middle of each island, and its radius, in the order that they are visited.
HOME, GROVE, TEMPLE = ((-16, 0, 7), 3.8), ((16, 3.5, 3), 4.2), ((-11, 10, -8), 4.8)
ISLANDS = (
    HOME,
    ((-8, 0.6, 9), 2),
    ((-1.5, 1.2, 6.5), 1.8),
    ((5, 1.8, 9.5), 2.3),
    ((11, 2.8, 9), 1.3),
    GROVE,
)
PERCH = ((16, 8, -6), 2.4)


def island(feet, radius):
    x, y, z = feet
    parts, depth = [drum("Turf", feet, radius, -0.3, 9, **TURF)], 0.3
    for share, color in zip((0.92, 0.66, 0.33), EARTH, strict=True):
        thickness = 0.45 + radius * 0.2
        parts.append(drum("Earth", (x, y - depth, z), round(radius * share, 2), -thickness, 7, color=color))
        depth += thickness
    return Thing("Island", parts)


def hoops():
    """A coin at the top of each leap shows the way; the longer leaps go through a hoop."""
    for number, ((start, _), (end, _)) in enumerate(pairwise(ISLANDS)):
        x, _, z = between(start, end, 0.5)
        y = max(start[1], end[1]) + 1
        yield presets.coin((x, y, z))
        if number % 3 == 1:
            yaw = round(math.degrees(math.atan2(end[0] - start[0], end[2] - start[2])))
            yield Torus(
                name="Hoop",
                role="decor",
                position=(x, y + 1, z),
                rotation=(0, yaw, 0),
                radius=1.6,
                tube=0.1,
                color="#ffd45c",
            )


def grove():
    (x, y, z), _ = GROVE
    yield presets.checkpoint((x - 1.8, y, z + 2.4), -40)
    yield drum("Altar", (x + 0.6, y, z - 0.4), 0.7, 0.3, 8, **MARBLE)
    yield presets.key((x + 0.6, y + 0.3, z - 0.4), "pink")
    yield tree((x + 2.9, y, z + 1), "#ffb3d6", 3, 1.4)
    for n in range(2):
        bee = ball("Bee", (0, 0, 0), 0.4, role="hazard", color="#ffc933")
        yield travelling(bee, circle(1.8, y + 1, (x + 0.6, z - 0.4), 12), 4, n / 2)


def way_back():
    (x, y, z), radius = PERCH
    yield presets.piece("spring", (15.4, 3.5, -0.2), launch=6)
    yield presets.checkpoint((x, y, z), 90)
    yield signpost((x - 1, y, z - 1.8), 90, "Wait for the cloud")
    motion = {"path": [(-16.4, 2, -2)], "speed": round(math.hypot(16.4, 2, 2) / 4.5, 4), "pause": 1.5}
    yield drum(
        "Cloud ferry", (x - radius - 1.7, y, z), 1.6, -0.4, 9, motion=motion, color="#ffffff", gradient="#ffc4e0"
    )
    yield coins((8, 8.5, -6.5), (0, 9.5, -7.5), 4)


def temple():
    (x, y, z), _ = TEMPLE
    look = surface("brick", "#fff4f0", 3)
    yield Thing(
        "Temple",
        [
            block("Wall", (x - 2.4, x - 2), (y, y + 3.2), (z - 1.6, z + 1.6), **look),
            *(
                block("Wall", (x - 2.4, x + 0.55), (y, y + 3.2), (z + side * 1.6, z + side * 2), **look)
                for side in (-1, 1)
            ),
            block("Roof", (x - 2.7, x + 1.3), (y + 3.2, y + 3.55), (z - 2.3, z + 2.3), color="#f58fb8"),
            drum("Drum", (x - 0.7, y + 3.55, z), 1.5, 0.6, 12, **MARBLE),
            ball("Dome", (x - 0.7, y + 4.6, z), 1.35, color="#ffd45c"),
        ],
    )
    yield gateway((x + 1, y, z), 90, (3, 2.9), "pink", **MARBLE)
    yield presets.finish((x - 0.8, y, z))
    for side in (-1, 1):
        feet = tidy((x + 2.6, y, z + side * 2.3))
        yield Thing("Brazier", [drum("Bowl", feet, 0.5, 0.2, 8, **MARBLE), flame(feet, "#ff9ccb", 0.4, 1.6)], feet)


def lagoon():
    """Whoever falls into the lagoon loses a life."""
    for centre, radius, y in (((-10, -1), 15.5, -4), ((9, 0), 15.5, -4.1)):
        yield drum("Lagoon", polar(0, 0, y, centre), radius, -0.3, 32, role="hazard", **surface("water", "#8fd4ff", 14))
    dice = random.Random(3)
    for x, z in ((-24, 3), (-17, -13), (-1, -13), (21, -9), (22, 8), (0, 13), (-15, 13)):
        puffs = [
            ball(
                "Puff", (x + dx, -4, z + dice.uniform(-1, 1)), radius, role="decor", color="#ffffff", gradient="#ffc4e0"
            )
            for dx, radius in ((-2.6, 1.7), (0, round(dice.uniform(2.3, 3), 1)), (2.7, 1.9))
        ]
        yield Thing("Cloud", puffs)


def build():
    return level(
        "Sky Isles",
        "Long leaps in low gravity, a spring, and a ride on a cloud.",
        presets.start((-18, 0, 7.5), -72),
        (island(*each) for each in (*ISLANDS, PERCH, TEMPLE)),
        tree((-17.5, 0, 4.3), "#ffb3d6", 2.8, 1.5),
        tree((5.2, 1.8, 11.2), "#b9a6ff", 2.6, 0.9),
        signpost((-13.9, 0, 4.6), -60, "You are light here.\nRun, and leap"),
        hoops(),
        grove(),
        way_back(),
        temple(),
        lagoon(),
        pawn={"gravity": 10, "jump_height": 2},
        rules={"lives": 9, "kill_height": -6},
        environment={"sky": "#6f8cf0", "horizon": "#ffd3e2", "sun_height": 40, "ambient": "#d2c8e0"},
        storeys=[0, 3.5, 8],
    )
