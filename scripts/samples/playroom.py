"""One room, seen by a toy: a bounce onto the stool, a ride along the shelves, and then through the parade."""

from leveleditor import Box, Cylinder, Torus
from leveleditor.model import presets
from samples.parts import (
    Thing,
    ball,
    beam,
    block,
    circle,
    coins,
    crate,
    drum,
    level,
    panel,
    surface,
    swinging,
    travelling,
)
from samples.props import glowing, signpost

EAST, NORTH, SOUTH, CEILING = 14, -10, 10, 9
RED, YELLOW, BLUE, GREEN, WHITE = "#f0584f", "#ffcf45", "#4d9be8", "#5cc47c", "#fff6e6"
WOOD = surface("planks", "#f0c088", 4)
RUG = (-3, 1.5)


def room():
    paper, dado = {"color": "#ffe9c4", "gradient": "#ffc9a8"}, surface("checker", "#8fd6cf", 2)
    yield block(
        "Floorboards",
        (-EAST - 0.5, EAST + 0.5),
        (-0.6, 0),
        (NORTH - 0.5, SOUTH + 0.5),
        **surface("planks", "#d9a066", 7),
    )
    for ys, look in (((0, 3), dado), ((3, CEILING), paper)):
        yield block("Wall", (-EAST - 0.5, EAST + 0.5), ys, (NORTH - 0.5, NORTH), **look)
        for side in (-1, 1):
            yield block("Wall", (side * EAST, side * (EAST + 0.5)), ys, (NORTH, SOUTH + 0.5), **look)
    bars = [crate("Bar", (x * 0.8, 0, SOUTH + 0.25), (0.45, 2.7, 0.12), color=WHITE) for x in range(-17, 18)]
    yield Thing("Stair gate", [*bars, block("Rail", (-EAST, EAST), (2.7, 3), (SOUTH + 0.1, SOUTH + 0.4), color=WHITE)])
    x, decor = -EAST + 0.05, {"role": "decor"}
    yield Thing(
        "Window",
        [
            panel("Pane", (x, 6, -2), (6, 4), 90, color="#6fbaf7", gradient="#e2f5ff", **decor),
            block("Mullion", (x, x + 0.15), (4, 8), (-2.1, -1.9), color=WHITE, **decor),
            block("Transom", (x, x + 0.1), (5.9, 6.1), (-4.7, 0.7), color=WHITE, **decor),
            *(block("Curtain", (x, x + 0.3), (3.6, 8.4), (z - 0.6, z + 0.6), color=RED, **decor) for z in (-5.3, 1.3)),
        ],
    )
    for n in range(11):
        position, color = (1.5 + 1.1 * n, 7.4 + 0.035 * (n - 5) ** 2, NORTH + 0.05), (RED, YELLOW, BLUE, GREEN)[n % 4]
        yield Box(name="Bunting", position=position, rotation=(0, 0, 45), size=(0.7, 0.7, 0.05), color=color, **decor)


def furniture(name, xs, top, zs, **look):
    legs = [
        drum("Leg", (x, 0, z), 0.22, top - 0.35, 32, color=WHITE)
        for x in (xs[0] + 0.5, xs[1] - 0.5)
        for z in (zs[0] + 0.5, zs[1] - 0.5)
    ]
    return Thing(name, [block("Top", xs, (top - 0.35, top), zs, **look), *legs])


def climb():
    for (x, z), colors in (((11.4, 5), [RED]), ((9.6, 3.4), [BLUE, YELLOW])):
        for n, color in enumerate(colors):
            yield crate("Block", (x, 0.9 * n, z), (1.7, 0.9, 1.7), 14 * n + 3 * x, color=color)
        yield presets.coin((x, 0.9 * len(colors), z))
    yield drum("Drum", (11.9, 0, -0.4), 1.2, 0.3, 32, color=RED)
    yield presets.piece("spring", (11.9, 0.3, -0.4), name="Drumskin", launch=4.5)
    yield signpost((9.2, 0, -1), -20, "Bounce on the drum")
    yield furniture("Stool", (10.4, 13.4), 3.5, (-5.6, -2.6), color=BLUE)
    yield furniture("Table", (2.5, 10), 4.3, (-9.8, -4.2), **WOOD)
    yield presets.checkpoint((11.9, 3.5, -4.1), 70)
    for x, color, seconds in ((7.6, "#b36bf0", 4), (5, "#ff8a3d", 3)):
        yield swinging(
            ball("Marble", (x, 4.9, -9), 0.6, role="hazard", **surface("water", color, 2)), (0, 0, 4), seconds
        )
    yield beam("Ruler", (3, 4.36, -7.4), (-2.4, 5.06, -8.6), 0.9, 0.06, **surface("tiles", YELLOW, 3.6))
    yield coins((2, 4.5, -7.6), (-1.6, 4.96, -8.4), 3)
    for xs, y in (((-4, -2), 4.95), ((-14, -12), 6.1)):
        yield block("Shelf", xs, (y - 0.3, y), (NORTH, -7.6), color=WHITE)
        books = [
            crate("Book", (xs[0] + 0.5 + 0.45 * n, y, -9.6), (0.4, 2.5 - 0.12 * n, 0.8), color=color)
            for n, color in enumerate((RED, GREEN, BLUE))
        ]
        yield Thing("Books", books, (xs[0], y, -9.6))
    motion = {"path": [(-5.8, 1.15, 0)], "speed": 2.5, "pause": 1}
    yield block("Flying book", (-6.1, -4.1), (4.7, 4.95), (-9.6, -7.6), motion=motion, color=GREEN)
    yield presets.coin((-8.1, 5.5, -8.4))
    yield glowing(presets.key((-12.8, 6.1, -8.4), "red"))


def house():
    (x, z), look = RUG, surface("brick", "#fff0d0", 2)
    parts = [
        block("Wall", (x - 1.6, x + 1.6), (0, 2.6), (z - 1.5, z - 1.3), **look),
        presets.door((x, 1.3, z + 1.4), (0, 0, 0), (1.6, 2.6), "red"),
        block("Ceiling", (x - 1.6, x + 1.6), (2.6, 2.75), (z - 1.5, z + 1.5), color=WHITE),
        Box(name="Gable", position=(x, 2.95, z), rotation=(0, 0, 45), size=(0.9, 0.9, 2.9), color=WHITE),
    ]
    for side in (-1, 1):
        parts += [
            block("Wall", (x + side * 1.4, x + side * 1.6), (0, 2.6), (z - 1.3, z + 1.3), **look),
            block("Wall", (x + side * 0.8, x + side * 1.6), (0, 2.6), (z + 1.3, z + 1.5), **look),
            beam("Roof", (x + side * 2, 2.6, z), (x, 3.9, z), 3.6 + 0.02 * side, 0.15, **surface("tiles", RED, 2)),
        ]
    return Thing("Doll's house", parts)


def parade():
    x, z = RUG
    yield drum("Rug", (x, 0, z), 6.6, 0.04, 32, **surface("grass", "#7fb8f0"))
    yield drum("Rug", (x, 0.04, z), 3.6, 0.02, 32, **surface("grass", "#a6e08a"))
    yield drum("Rug", (x, 0, z), 6.9, 0.02, 32, color=WHITE)
    for n in range(7):
        parts = (
            (drum("Trousers", (0, 0, 0), 0.42, 0.7, 32, role="decor", color="#3554a8"), 0.4),
            (drum("Tin soldier", (0, 0, 0), 0.5, 1, 12, role="hazard", **surface("grass", "#ff4a42")), 1.25),
            (ball("Head", (0, 0, 0), 0.36, role="decor", color="#ffd9b8"), 2.05),
            (drum("Hat", (0, 0, 0), 0.37, 0.7, 32, role="decor", color="#3a3550"), 2.55),
        )
        yield Thing("Tin soldier", [travelling(part, circle(5, y, RUG, 16), 10, n / 7) for part, y in parts])
    yield [presets.coin(point) for point in circle(5, 0, RUG, 6)]


def toys():
    yield ball("Beach ball", (-11.3, 1.7, -6.5), 1.7, **surface("checker", "#ff8fb8", 2.67))
    rings = [
        Torus(
            name="Ring",
            position=(-6.5, 0.4 + 0.7 * n, -7.6),
            rotation=(90, 0, 0),
            radius=1.2 - 0.25 * n,
            tube=0.4,
            color=color,
        )
        for n, color in enumerate((BLUE, GREEN, YELLOW))
    ]
    yield Thing("Stacking rings", [*rings, drum("Peg", (-6.5, 0, -7.6), 0.45, 2.4, 12, color=RED)])
    for n, color in enumerate((GREEN, "#b36bf0", YELLOW)):
        yield Cylinder(
            name="Crayon",
            position=(-12 + 0.7 * n, 0.14, 7 + 0.3 * n),
            rotation=(90, 15 * n, 0),
            radius=0.14,
            height=2.6,
            sides=6,
            color=color,
        )
    yield coins((4, 0, -7), (8.5, 0, -7), 3)


def build():
    return level(
        "Playroom",
        "You are the size of a toy, and the key to the doll's house is on the top shelf.",
        presets.start((5, 0, 8.6), 12),
        presets.finish((RUG[0], 0.06, RUG[1])),
        room(),
        climb(),
        house(),
        parade(),
        toys(),
        environment={"sky": "#fff8ec", "horizon": "#ffe2c2", "fog": 0},
    )
