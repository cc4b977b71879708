"""Switches. They open gates, bring a bridge, and at last swap one gate for another."""

from leveleditor.model import presets
from samples.game.site import CELL, PAWN, Site, at
from samples.parts import block, level, surface, tree
from samples.props import checkpoint, switch

PLAN = """
    ddddhhhiiijjj
    ddddhhhiiijjj
    ddddeeefffkkk
    ddddeeefffkkk
    ddddeeefffkkk
    .aaabbbccckkk
    .aaabbbccckkk
"""
STONE = surface("stone", "#d5cab4")


def yard(site):
    yield switch(at((2, 5), south=1), "amber")
    yield site.gate((3, 5), "e", "amber")
    yield site.sign((2, 5), "n", "Step on a switch\nto open its gate")


def east_wing(site):
    end, *others = site.maze("k", (10, 6), 1)
    site.doorway((6, 6), "e")
    site.doorway((9, 6), "e")
    yield site.gate((5, 5), "n", "teal")
    yield site.sign((6, 6), "e", "To the teal switch")
    yield site.window((8, 5), "n")
    yield switch(at(end), "teal")
    yield from (presets.coin(at(cell)) for cell in others)


def ditch(site):
    end, *others = site.maze("d", (3, 4), 5)
    site.floorless = {(col, row) for col in (4, 5, 6) for row in (2, 3)}
    site.doorway((4, 4), "w")
    site.doorway((5, 2), "n")
    xs, zs, violet = (4 * CELL + 0.1, 7 * CELL - 0.1), (2 * CELL, 4 * CELL), presets.signal_color("violet")
    yield block("Water", xs, (-1.3, -0.7), (zs[0] + 0.1, zs[1] - 0.1), role="hazard", **surface("water", "#3f8fc8", 5))
    yield block("Bridge", (20.9, 23.1), (-0.3, 0), zs, when=["violet"], **surface("planks", violet))
    yield checkpoint(at((5, 4), south=1), 1.2)
    yield site.sign((4, 4), "w", "A switch can\nbring a bridge")
    yield switch(at(end), "violet", message="There is a bridge now")
    yield from (presets.coin(at(cell)) for cell in others)


def lock(site):
    """The rose toggle shuts the way in as it opens the way on, so there is one on each side."""
    yield site.gate((6, 0), "e", "rose")
    yield site.gate((8, 1), "s", "rose", opens_when_on=False)
    yield site.sign((5, 0), "n", "This one is a toggle:\non, off, on again")
    yield site.sign((8, 1), "s", "Open while rose is off")
    yield from (switch(at(cell), "rose", action="toggle") for cell in ((4, 0), (7, 1)))
    yield switch(at((8, 4)), "lime")
    yield site.gate((9, 0), "e", "lime")


def build():
    site = Site(PLAN)
    return level(
        "The Gatehouse",
        "Press switches to open gates and bring a bridge.",
        presets.start(at((2, 6), south=1)),
        presets.finish(at((12, 1))),
        [list(part(site)) for part in (yard, east_wing, ditch, lock)],
        [tree(at(cell), "#c9a03c", 3, 1.4) for cell in ((1, 6), (7, 5), (7, 2), (9, 2), (12, 0))],
        site.floor("abcehij", **surface("tiles", "#b8ab98", 2)),
        site.floor("dkf", **surface("grass", "#9ab560", 3)),
        site.walls(surface("brick", "#c07a58", 3), STONE),
        pawn=PAWN,
        rules={"lives": 5},
        environment={
            "sky": "#4f7fc4",
            "horizon": "#f4dfb8",
            "sun": "#ffe6b8",
            "sun_yaw": 125,
            "sun_height": 40,
            "ambient": "#b4b6c8",
        },
    )
