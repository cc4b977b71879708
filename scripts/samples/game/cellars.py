"""Timers. Each gate stays open only for a while, and the way to it grows longer."""

from leveleditor.model import presets
from samples.game.site import CELL, PAWN, Site, at
from samples.parts import Thing, block, drum, level, surface
from samples.props import WOOD, checkpoint, glowing, lantern, switch

PLAN = """
    vvmmmmmeee
    vvmmmmmeee
    ..mmmmmeee
    ..mmmmmeee
    ...bbbbccc
    aaabbbbccc
    aaabbbbccc
    ...bbbbfff
    ...bbbbfff
    ....ffffff
"""
STONE = surface("stone", "#b5a794")


def timer(cell, signal, seconds, **offsets):
    return glowing(switch(at(cell, **offsets), signal, seconds=seconds), 2.5)


def barrel(feet):
    x, y, z = feet
    hoops = [drum("Hoop", (x, y + up, z), 0.52, 0.07, 10, role="decor", color="#3a3f4a") for up in (0.3, 1.1)]
    return Thing("Barrel", [drum("Cask", feet, 0.5, 1.5, 10, **WOOD), *hoops], feet)


def porch(site):
    yield timer((1, 5), "amber", 5)
    yield site.gate((2, 6), "e", "amber")
    yield site.sign((1, 5), "n", "This switch is a timer.\nRun!")
    yield from (barrel(at((0, 5), east, -1.1)) for east in (-1.1, 0.1))


def winding_way(site):
    site.maze("b", (3, 6), 167)
    yield timer((3, 6), "teal", 24, east=0.5)
    yield site.gate((6, 6), "e", "teal")
    yield site.sign((3, 6), "s", "Learn the way first.\nThen press, and run")


def furnace(site):
    site.floorless = {(col, row) for col in (7, 8, 9) for row in (2, 3, 4)}
    site.join([(8, 4), (8, 3)])
    site.join([(7, 4), (7, 3)])
    site.join([(9, 4), (9, 3)])
    zs, melt = (2 * CELL, 5 * CELL), surface("water", "#ff7a1a", 5)
    yield block(
        "Melt", (28.1, 39.9), (-1.3, -0.7), (zs[0] + 0.1, zs[1] - 0.1), role="hazard", glow={"range": 12}, **melt
    )
    yield block("Bridge", (33, 35), (-0.3, 0), zs, when=["violet"], **surface("metal", presets.signal_color("violet")))
    yield timer((8, 6), "violet", 8)
    yield checkpoint(at((7, 6)))
    yield site.sign((8, 6), "s", "The bridge does not\nlast for long")
    yield checkpoint(at((7, 0)))
    yield timer((9, 1), "violet", 8)


def vault(site):
    """The timer is at the far end of the maze, and a second one inside lets the player out."""
    far, *others = site.maze("m", (6, 0), 167)
    site.doorway((7, 0), "w")
    yield timer(far, "rose", 16)
    yield site.gate((2, 0), "w", "rose")
    yield site.sign((2, 0), "w", "The key is in here")
    yield timer((1, 1), "rose", 16)
    yield glowing(presets.key(at((0, 0)), "white"))
    yield from (presets.coin(at(cell)) for cell in others)
    yield barrel(at((0, 1), -1.1, 1.1))


def way_out(site):
    end, *others = site.maze("f", (9, 7), 2)
    yield site.door((9, 6), "s", "white")
    yield site.sign((9, 6), "s", "The key is over the bridge")
    yield glowing(presets.finish(at(end)))
    yield from (presets.coin(at(cell)) for cell in others)


def build():
    site = Site(PLAN)
    return level(
        "The Cellars",
        "Beat the timers, by lantern light.",
        presets.start(at((0, 6)), -45),
        [list(part(site)) for part in (porch, winding_way, furnace, vault, way_out)],
        [lantern(at(cell, y=site.height)) for cell in site.rooms if sum(cell) % 2 == 0],
        site.floor("abcemvf", **surface("stone", "#8f8578", 2)),
        site.slabs("Ceiling", site.rooms, (site.height, site.height + 0.5), **surface("planks", "#7a6450", 3)),
        site.walls(surface("brick", "#a08a78", 3), STONE),
        pawn=PAWN,
        rules={"lives": 7},
        environment={
            "sky": "#060505",
            "horizon": "#0e0b09",
            "fog": 50,
            "sun": "#000000",
            "ambient": "#4d453f",
            "indoors": 1,
        },
    )
