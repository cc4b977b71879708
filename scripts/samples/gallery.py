"""Three halls of a museum at night, which between them show every shape, surface and role."""

import math

from msgspec.structs import replace

from leveleditor import Cylinder, Sprite, Stairs, Torus, TorusKnot
from leveleditor.model import presets
from samples.parts import (
    Thing,
    ball,
    block,
    circle,
    coins,
    crate,
    drum,
    flame,
    gateway,
    level,
    panel,
    surface,
    swinging,
    travelling,
)
from samples.props import plaque, signpost, switch

HEIGHT, SIDE = 4.2, 7
MARBLE, GOLD, LASER = {"color": "#f3efe6"}, "#f2c230", {"role": "hazard", "color": "#ff3b4e"}
LIGHT = {"role": "hazard", **surface("grass", "#ff4060")}  # a texture takes the place of a hazard's stripes
HALLS = (((-19, -5), "#35aab8", "#f1e9da"), ((-5, 9), "#6552c0", "#3f4070"), ((9, 19), "#c94566", "#f1d9a8"))
PAINTINGS = (("#ffd166", "#ef476f"), ("#9be7ff", "#2f5fd0"), ("#d9f99d", "#1f9d6b"), ("#ffb3e6", "#7b3fe4"))


def painting(x, number):
    (sky, ground), z, decor = PAINTINGS[number % 4], -SIDE, {"role": "decor"}
    sun = (x + 0.5 * (number % 3 - 1), 2.6, z + 0.12)
    return Thing(
        "Painting",
        [
            block("Frame", (x - 1.3, x + 1.3), (1.4, 3.4), (z, z + 0.08), color=GOLD, **decor),
            panel("Canvas", (x, 2.4, z + 0.1), (2.3, 1.7), color=sky, gradient=ground, **decor),
            Cylinder(
                name="Sun",
                position=sun,
                rotation=(90, 0, 0),
                radius=0.35,
                height=0.02,
                sides=16,
                color="#ffffff",
                **decor,
            ),
        ],
    )


def building():
    for xs, paint, floor in HALLS:
        yield block("Floor", xs, (-0.5, 0), (-SIDE, SIDE), **surface("checker", floor, 2))
        yield block("Wall", xs, (-0.5, HEIGHT), (-SIDE - 0.5, -SIDE), color=paint)
        yield block("Wall", xs, (-0.5, 2.2), (SIDE, SIDE + 0.5), color=paint)
    for side, (_, paint, _) in ((-1, HALLS[0]), (1, HALLS[2])):
        yield block("Wall", (side * 19, side * 19.5), (-0.5, HEIGHT), (-SIDE - 0.5, SIDE + 0.5), color=paint)
    for x, key, paint in ((-5, "red", HALLS[0][1]), (9, "green", HALLS[1][1])):
        yield gateway((x, 0, 0), 90, (2.4, 3.2), key, **MARBLE)
        for side in (-1, 1):
            yield block("Partition", (x - 0.25, x + 0.25), (0, HEIGHT), (side * 1.7, side * SIDE), color=paint)
    for x in (-19, -5, 9, 19):
        for z in (-SIDE, SIDE):
            yield drum("Column", (x, -0.6, z), 0.75, HEIGHT + 1.2, 32, **MARBLE)
    yield (painting(x, number) for number, x in enumerate((-16, -12, -8, -1, 5, 12, 16)))


def sculptures():
    for x, z, height in ((-17, -3.2, 0.55), (-15, -4.6, 1.1), (-12.6, -4.6, 1.6)):
        yield crate("Plinth", (x, 0, z), (1.4, height, 1.4), **surface("metal", "#e3e8ee", 1.4))
    yield presets.key((-12.6, 2.45, -4.6), "red")
    yield presets.coin((-15, 1.1, -4.6))
    yield Torus(name="Hoop", position=(-11, 1.6, 0), rotation=(0, 90, 0), radius=1.6, tube=0.14, color=GOLD)
    yield coins((-13, 0, 0), (-9, 0, 0), 3)
    yield ball("Ball", (-15.5, 1.1, 3.6), 1.1, **surface("checker", "#f06fb5", round(math.pi * 1.1 / 4, 3)))
    yield TorusKnot(
        name="Knot with a collider",
        position=(-8, 1.5, -4.4),
        radius=0.85,
        tube=0.15,
        p=3,
        q=4,
        color="#f5862c",
        collider={"size": (2.7, 3, 1.2)},
    )
    for place, color in enumerate(("#e5484d", "#30b565", "#3e7bfa")):
        yield panel("Glass", (-10.5 + place, 1.2, 3 + 0.9 * place), (2.2, 2.4), color=color, opacity=0.45)


def labels():
    yield plaque((-5.3, 2.4, -3.2), -90, "The red key is\non a plinth")
    for x, z, text in (
        (-16.8, 3.6, "Sphere"),
        (-11, -2.2, "Torus"),
        (-9.8, -4.4, "Torus knot"),
        (-12, 3, "Rectangles"),
    ):
        yield plaque((x, 0.3, z), -90, text, (1, 0.35))


def lasers():
    def ray(x, y):
        return Cylinder(name="Laser", position=(x, y, 0), rotation=(90, 0, 0), radius=0.06, height=2 * SIDE, **LIGHT)

    yield presets.checkpoint((-3.8, 0, 0), -90)
    yield ray(-2.2, 0.3)
    yield swinging(ray(0, 0.2), (0, 3, 0), 4)
    yield swinging(ray(4.4, 3.2), (0, -3, 0), 4)
    yield (replace(ray(6.6, y), when=["!alarm"]) for y in (0.3, 1.1, 1.9, 2.7))
    yield (switch(feet, "alarm", seconds=8) for feet in ((-3.6, 0, 5.6), (7.9, 0, 5.6)))
    yield signpost((-3.3, 0, 6.6), 180, "Puts out the last\nlasers for 8 seconds")
    for z in (-6.6, 6.6):
        bar = Cylinder(name="Scanner", position=(2.2, 1.5, z), radius=0.1, height=3, **LIGHT)
        yield swinging(bar, (0, 0, -z * 0.9), 4)
    yield drum("Case", (2.2, 0, -4.8), 0.9, 0.25, 6, open=True, color=GOLD)
    yield swinging(presets.key((2.2, 0.2, -4.8), "green"), (0, 0.4, 0), 2)
    yield (presets.coin((x, 0, z)) for x in (-1.1, 5.5) for z in (-4.8, 4.8))


def vault():
    centre = (14.3, 0)
    yield panel("Veil", (10.2, 1.2, 0), (3.4, 2.4), 90, role="decor", effect="wave", color="#38b6ff")
    yield block("Carpet", (9.5, 12), (0, 0.02), (-1, 1), **surface("grass", "#c42847"))
    for step in range(2):
        yield drum("Dais", (14.3, 0.2 * step, 0), 2.6 - 0.6 * step, 0.2, 8, **MARBLE)
    yield TorusKnot(
        name="The Knot",
        role="decor",
        position=(14.3, 3.7, 0),
        rotation=(0, 60, 0),
        radius=1,
        tube=0.22,
        color=GOLD,
        gradient="#f5862c",
    )
    yield replace(presets.finish((14.3, 0.4, 0)), radius=1, key=("red", "green"))
    for n in range(3):
        yield travelling(ball("Guard", (0, 0, 0), 0.5, **LASER), circle(3.3, 0.8, centre), 4, n / 3)
    for z in (-5, 5):
        stand = drum("Stand", (17.3, 0, z), 0.3, 2.4, 32, color="#ffffff", gradient="#3e7bfa")
        yield Thing("Lamp", [stand, flame((17.3, 2.4, z), "#ffd98a")], (17.3, 0, z))
        yield presets.coin((14.3, 0, z))
    yield presets.piece("teleporter", (17.6, 0, 2.6), name="Staff exit", target="lobby")
    yield presets.arrival((-17.6, 0, 2.5), -90, "lobby")
    yield presets.piece("spring", (11.2, 0, 5.4), launch=1.8)
    yield presets.coin((11.2, 2.2, 5.4))
    yield Stairs(name="Library steps", position=(11, 0.4, -SIDE + 0.6), size=(0.9, 0.8, 1.2), steps=4, **MARBLE)
    yield Sprite(name="Sign", role="decor", position=(9, 4.4, 0), size=(1.1, 1.1), texture="builtin:finish")


def build():
    return level(
        "Gallery",
        "Rob a museum by night: past the sculptures and the lasers to the golden knot.",
        presets.start((-17.6, 0, 0), -90),
        building(),
        sculptures(),
        labels(),
        lasers(),
        vault(),
        environment={"sky": "#0b1030", "horizon": "#44549c", "sun": "#c8d0ff", "ambient": "#a4aacb"},
    )
