"""Three ramps zigzag up a mesa. Boulders leave a cave at the top of each, and go back up inside the rock."""

import random
from itertools import pairwise

import numpy as np

from leveleditor import Cylinder
from leveleditor.model import presets
from samples.parts import Thing, ball, beam, block, drum, flame, gateway, level, panel, surface, travelling

RAMP, END, RISE, HALF_WIDTH, SPACING, FOOT = 12, 17, 3, 2.5, 7.5, -4
SAND, CARVED = surface("grass", "#f2cf94", 3), surface("brick", "#fbe6bd", 3)
ROCKS = ("#d9773f", "#c9623a", "#e28f4f")


def middle(lane):
    return SPACING * (1 - lane)


def uphill(lane):
    return -1 if lane % 2 else 1


def height(lane, x):
    return RISE * lane + float(np.interp(x * uphill(lane), (-RAMP, RAMP), (0, RISE)))


def road(lane):
    z, way, low = middle(lane), uphill(lane), RISE * lane
    zs = (z - HALF_WIDTH, z + HALF_WIDTH)
    yield beam("Ramp", (-way * RAMP, low, z), (way * RAMP, low + RISE, z), 2 * HALF_WIDTH + 0.2, 0.3, **SAND)
    for side in (-1, 1):
        y = height(lane, side * END)
        yield block("Landing", (side * RAMP, side * END), (y - 0.3, y), zs, **SAND)
        yield panel("Cave", (side * (END - 0.02), y + 1.3, z), (4.6, 2.6), 90, role="decor", color="#2a1418")
    for step, x in enumerate(range(-10, 11, 4)):
        yield presets.coin((x, round(height(lane, x), 3), z + (1.3 if step % 2 else -1.3)))


def rock(dice, xs, top, zs):
    look = surface("rock", dice.choice(ROCKS), 7)
    return block("Rock", xs, (FOOT, round(top + dice.uniform(0, 0.7), 1)), zs, **look)


def cactus(x, y, z):
    green = {"role": "decor", "color": "#4f9d5d"}
    return Thing(
        "Cactus",
        [
            drum("Stem", (x, y, z), 0.22, 2.2, 6, **green),
            block("Arms", (x - 0.6, x + 0.6), (y + 0.9, y + 1.15), (z - 0.1, z + 0.1), **green),
            drum("Arm", (x - 0.6, y + 0.85, z), 0.15, 0.8, 6, **green),
            drum("Arm", (x + 0.6, y + 0.85, z), 0.15, 1.05, 6, **green),
        ],
    )


def ridge(lane, dice):
    """The rocks south of a lane, with the gap that leads into it from the one below."""
    zs = (middle(lane) + HALF_WIDTH, middle(lane) + SPACING - HALF_WIDTH)
    way, y = uphill(lane), RISE * lane
    edges = [way * x for x in (-13, -9, -5, -1.5, 2, 6, 9.5, 13, END)]
    for number, xs in enumerate(pairwise(edges)):
        stone = rock(dice, xs, height(min(lane, 2), xs[1]) + 2 if lane < 3 else y + 2.5, zs)
        yield stone
        if number % 4 == (lane + 1) % 4:
            yield cactus(sum(xs) / 2, FOOT + stone.size[1], sum(zs) / 2)
    yield block("Shelter", (-way * END, -way * 13), (FOOT, y), zs, **CARVED)
    feet = (-way * 15, y, sum(zs) / 2)
    yield gateway(feet, 0, (3, 3), None, **CARVED)
    if lane in (1, 2):
        yield presets.checkpoint(feet, 0)


def cliffs(dice):
    for lane in range(3):
        for side in (-1, 1):
            zs = (middle(lane) - SPACING / 2 - 1.25 * (lane == 2), middle(lane) + SPACING / 2 + 1.25 * (lane == 0))
            yield rock(dice, (side * END, side * (END + 3.5)), height(lane, side * END) + 3.2, zs)


def rolling(item, lane, across, radius, seconds, phase):
    way, z = uphill(lane), middle(lane) + across
    down = [(way * x, height(lane, way * x) + radius, z) for x in (END + 1.7, RAMP, -RAMP, -END - 1.7)]
    back = [(x, y - 2 * radius - 0.6, z) for x, y, _ in reversed(down)]
    return travelling(item, down + back, seconds, phase)


def hazards():
    boulder = ball("Boulder", (0, 0, 0), 1.1, role="hazard", **surface("stone", "#8d7f95", 2.5))
    pebble = ball("Clod", (0, 0, 0), 0.45, role="hazard", fragile=True, **surface("stone", "#b5503c", 1.2))
    log = Cylinder(
        name="Log",
        role="hazard",
        rotation=(90, 0, 0),
        radius=0.25,
        height=4.9,
        sides=10,
        **surface("planks", "#d0925a"),
    )
    for n in range(8):
        yield rolling(boulder, 0, 1.25 if n % 2 else -1.25, 1.1, 16, n / 8)
        yield rolling(log, 1, 0, 0.25, 16, n / 8)
        yield rolling(boulder, 2, 1.25 if n % 2 else -1.25, 1.1, 16, n / 8)
    for n in range(3):
        yield rolling(pebble, 2, 1.5 * (n - 1), 0.45, 8, n / 3)


def camp(dice):
    yield block("Camp", (-END, -10), (FOOT, 0), (12.5, 17), **SAND)
    yield rock(dice, (-END - 2, -END), 2.4, (12.5, 17))
    yield rock(dice, (-10, -8), 1.7, (12.5, 17))
    yield rock(dice, (-END - 1, -9), 1.6, (17, 18))
    yield drum("Fire ring", (-11.8, 0, 14.8), 0.6, 0.2, 7, **surface("stone", "#8d7f95", 1))
    yield flame((-11.8, 0.2, 14.8), "#ff8a2a")


def shrine(dice):
    top = 3 * RISE
    yield block("Summit", (11, 19), (FOOT, top), (-18, -12.5), **CARVED)
    for xs in ((9.5, 11), (19, 20.5)):
        yield rock(dice, xs, top + 2.2, (-18, -12.5))
    yield block("Shrine", (9.5, 20.5), (FOOT, top + 4.5), (-19, -18), **CARVED)
    yield Cylinder(
        name="Sun",
        position=(15, top + 4, -17.9),
        rotation=(90, 0, 0),
        radius=1.7,
        height=0.3,
        sides=12,
        color="#ffc933",
    )
    for x in (12.3, 17.7):
        yield drum("Brazier", (x, top, -16.5), 0.45, 0.3, 8, color="#5a3a3a")
        yield flame((x, top + 0.3, -16.5), "#ff8a2a", 0.4, 1.8)
    yield presets.finish((15, top, -16))


def build():
    dice = random.Random(7)
    return level(
        "Stone Run",
        "Dodge boulders and hop logs up three ramps to a desert shrine.",
        presets.start((-15, 0, 15.5), -10),
        (road(lane) for lane in range(3)),
        (ridge(lane, dice) for lane in range(4)),
        cliffs(dice),
        camp(dice),
        shrine(dice),
        hazards(),
        rules={"lives": 5},
        storeys=[0, RISE, 2 * RISE, 3 * RISE],
        environment={
            "sky": "#5a4a9c",
            "horizon": "#ffb27a",
            "sun": "#ffc488",
            "sun_yaw": 120,
            "sun_height": 24,
            "ambient": "#b4a4c0",
        },
    )
