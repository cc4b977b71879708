"""A pool of molten iron. The ferry's switch lies past the fireballs, and the key past the hammers, in either order."""

from itertools import pairwise

from leveleditor import Cylinder, Torus
from leveleditor.model import presets
from samples.parts import (
    Thing,
    ball,
    between,
    block,
    coins,
    crate,
    drum,
    flame,
    gateway,
    level,
    panel,
    surface,
    travelling,
)
from samples.props import signpost, switch

EAST, NORTH, SOUTH, MELT, BED = 19, -10, 10, -1, -2.5
BRICK, STEEL = surface("brick", "#86687a", 3), surface("metal", "#8e9bb0", 2)
BASALT, COPPER, GLOW = (
    surface("stone", "#77708a", 2.5),
    {"color": "#d98a4e"},
    {"color": "#ffd24a", "gradient": "#ff5a1f"},
)
HOT = {"role": "hazard", "color": "#ffd83a"}


def works():
    yield block(
        "Molten iron", (-EAST, EAST), (BED, MELT), (NORTH, SOUTH), role="hazard", **surface("water", "#ff8419", 6)
    )
    yield block("Wall", (-EAST, EAST), (BED, 2), (SOUTH, SOUTH + 0.8), **BRICK)
    for side in (-1, 1):
        yield block("Wall", (side * EAST, side * (EAST + 0.8)), (BED, 4), (NORTH - 0.8, SOUTH + 0.8), **BRICK)
        yield block("Wall", (side * 1.7, side * EAST), (BED, 6), (NORTH - 0.8, NORTH), **BRICK)
        yield Cylinder(
            name="Pipe",
            role="decor",
            position=(side * 11, 5, NORTH + 0.3),
            rotation=(0, 0, 90),
            radius=0.3,
            height=16,
            sides=8,
            **COPPER,
        )
        for x in (side * 6, side * 11.5):
            yield Thing(
                "Spout",
                [
                    block("Lip", (x - 0.9, x + 0.9), (3, 3.5), (NORTH, NORTH + 0.7), role="decor", **STEEL),
                    panel("Pour", (x, 1, NORTH + 0.5), (1.2, 4), role="decor", glow={"range": 8}, **GLOW),
                ],
                (x, 0, NORTH),
            )
        chimney = (side * 5, BED, NORTH - 2.4)
        yield drum("Chimney", chimney, 1.4, 12, 10, **BRICK)
        yield flame((chimney[0], BED + 12, chimney[2]), "#ff7a1a", 1.1, 2.4)


def crossing():
    yield block("Dock", (-2.5, 2.5), (BED, 0), (6.5, SOUTH + 0.1), **STEEL)
    yield block("Catwalk", (-0.8, 0.8), (-0.25, -0.02), (3, 6.5), **STEEL)
    yield drum("Hub", (0, BED, 1), 3, -BED, 8, **BASALT)
    yield Torus(name="Inlay", role="decor", position=(0, 0, 1), rotation=(90, 0, 0), radius=2, tube=0.08, **COPPER)
    yield presets.checkpoint((0, 0, 1))
    motion = {"path": [(0, 0, -5.5)], "speed": 2.75, "pause": 1}
    look = surface("metal", presets.signal_color("teal"))
    yield block("Ferry", (-1.1, 1.1), (-0.3, 0), (-4.3, -2.1), motion=motion, when=["teal"], **look)
    yield coins((0, 0, -4), (0, 0, -7), 3)
    yield signpost((-1.9, 0, 2.4), 0, "Left: the ferry's switch\nRight: the key")


def vault():
    yield block("Vault floor", (-1.7, 1.7), (BED, 0), (NORTH - 4.5, NORTH), **STEEL)
    yield block("Wall", (-2.5, 2.5), (BED, 6), (NORTH - 5.3, NORTH - 4.5), **BRICK)
    for side in (-1, 1):
        yield block("Wall", (side * 1.7, side * 2.5), (BED, 6), (NORTH - 4.5, NORTH - 0.8), **BRICK)
    yield gateway((0, 0, NORTH - 0.3), 0, (2.4, 3.2), "cyan", 1.2, **STEEL)
    yield presets.finish((0, 0, NORTH - 3.5))


def fireballs():
    stones = ((-5.5, 0, 3), (-8.7, 0.3, 5.2), (-12.4, 0.6, 5.6), (-15.6, 0.9, 3.2), (-16, 1.2, -0.6))
    back = ((-10.6, 1.8, -5), (-7.2, 1.8, -3.8), (-4.2, 1.6, -1.8))  # too high to take the other way
    for x, y, z in (*stones, *back):
        yield drum("Pillar", (x, BED, z), 1.15, y - BED, 6, **BASALT)
        yield presets.coin((x, y, z))
    yield drum("Anvil", (-15, BED, -5.2), 2.3, 1.5 - BED, 6, **BASALT)
    yield switch((-15, 1.5, -5.2), "teal", message="The ferry is running")
    for number, (start, end) in enumerate(pairwise(stones)):
        x, _, z = between(start, end, 0.5)
        fireball = ball("Fireball", (0, 0, 0), 0.5, **HOT)
        yield travelling(fireball, [(x, -2, z), (x, 4.5, z)], 3, 0.3 + number / 4)


def hammers():
    yield block("Belt", (2.6, 17), (-0.4, -0.01), (0, 2), **surface("planks", "#59607a", 3))
    for number, x in enumerate((6, 9.5, 13)):
        head = crate("Hammer", (0, 0, 0), (1.6, 1.2, 2.2), **HOT)
        yield travelling(head, [(x, 0.62, 1), (x, 4.4, 1)], 3, 0.6 - number / 4)
        legs = [block("Leg", (x - 0.2, x + 0.2), (BED, 5.1), (z - 0.2, z + 0.2), **COPPER) for z in (-0.4, 2.4)]
        yield Thing("Press", [*legs, block("Beam", (x - 0.3, x + 0.3), (5.1, 5.6), (-0.8, 2.8), **STEEL)])
        yield presets.coin((x + 1.75, 0, 1))
    yield block("Belt", (15, 17), (-0.4, -0.01), (-5, 0), **surface("planks", "#59607a", 3))
    yield block("Bench", (13.5, 18.5), (BED, 0.25), (-8.5, -5), **STEEL)
    yield presets.key((16, 0.25, -7), "cyan")
    drop = {"path": [(0, -7.5, 0)], "speed": 5, "mode": "restart"}
    yield ball("Drip", (16, 5.5, -2.5), 0.4, motion=drop, **HOT)
    yield drum("Ladle", (16, 5, -2.5), 1, 1.3, 10, **COPPER)
    yield block("Jib", (17, EAST), (5.5, 5.9), (-2.7, -2.3), **STEEL)
    for x, y, z in ((11.4, 0.9, -6.8), (8, 1.6, -5.6), (4.6, 1.6, -3.6)):
        yield crate("Ingot", (x, BED, z), (1.8, y - BED, 1.8), 9 * x, **STEEL)


def build():
    return level(
        "Foundry",
        "Time the hammers and the fireballs, and ride a ferry over molten iron.",
        presets.start((0, 0, 8.5)),
        works(),
        crossing(),
        vault(),
        fireballs(),
        hammers(),
        rules={"lives": 7},
        environment={
            "sky": "#170b12",
            "horizon": "#a8391a",
            "fog": 90,
            "sun": "#ff9a5c",
            "sun_height": 30,
            "ambient": "#a08894",
        },
        storeys=[0],
    )
