"""Keys and doors. Each key lies deep in a hedge maze."""

from leveleditor.model import presets
from samples.game.site import PAWN, Site, at
from samples.parts import Thing, coins, drum, level, surface, tree

PLAN = """
    wwwwwfffeeeee
    wwwwwfffeeeee
    wwwwwccceeeee
    wwwwwccceeeee
    wwwwwccceeeee
    wwwwwssseeeee
    .....sss.....
"""
STONE = surface("stone", "#e8dfcc")


def fountain(feet):
    x, _, z = feet
    water = {"role": "decor", "color": "#8fd4ff"}
    return Thing(
        "Fountain",
        [
            drum("Basin", feet, 1.8, 0.3, 12, **STONE),
            drum("Water", (x, 0.3, z), 1.55, 0.02, 12, role="decor", **surface("water", "#4aa8e0")),
            drum("Column", (x, 0.3, z), 0.3, 1.5, 8, **STONE),
            drum("Spray", (x, 1.8, z), 0.45, 1, 8, open=True, effect="wave", **water),
        ],
    )


def build():
    site = Site(PLAN)
    red, *west = site.maze("w", (4, 5), 6)
    blue, *east = site.maze("e", (8, 3), 3)
    site.doorway((5, 5), "w")
    site.doorway((6, 5), "n")
    return level(
        "The Garden",
        "Find the keys in the hedge mazes.",
        presets.start(at((6, 6))),
        presets.finish(at((6, 0))),
        site.door((7, 3), "e", "red"),
        site.door((6, 2), "n", "blue"),
        presets.key(at(red), "red"),
        presets.key(at(blue), "blue"),
        site.sign((5, 5), "n", "A key opens the doors\nof its colour"),
        site.sign((5, 5), "w", "The red key"),
        site.sign((7, 3), "e", "The blue key"),
        site.sign((6, 2), "n", "The way out"),
        site.sign((7, 5), "n", "Coins are only\nfor pride"),
        [presets.coin(at(cell)) for cell in (*west, *east)],
        coins(at((6, 5), south=1), at((6, 4)), 3),
        fountain(at((6, 3))),
        [tree(at(cell), "#5fae4e", 3, 1.5) for cell in ((5, 0), (7, 0), (5, 2), (7, 2), (5, 6), (7, 6))],
        site.floor("we", **surface("grass", "#8fbf5e", 3)),
        site.floor("fcs", **surface("tiles", "#e3d5b8", 2)),
        site.walls(surface("hedge", "#4f9a4a", 2.5), STONE),
        pawn=PAWN,
        environment={
            "sky": "#6aa5e8",
            "horizon": "#ffe9d0",
            "sun": "#fff0d0",
            "sun_yaw": -130,
            "sun_height": 38,
            "ambient": "#bcc4d6",
        },
    )
