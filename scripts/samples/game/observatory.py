"""The puzzle, after the Chinese rings: to reach a toggle, the one before it must be on, and all earlier ones off."""

from leveleditor import Torus
from leveleditor.model import presets
from samples.game.site import PAWN, YAWS, Site, at, beside
from samples.parts import Thing, ball, drum, level, surface
from samples.props import glowing, lamp, switch

PLAN = """
    aa..fff..tt
    aa..fff..tt
    .....d.....
    ....hhh....
    .###hhh###.
    ....hhh....
    .###hhh###.
    ....hhh....
    vv..hhh..ll
    vv.......ll
"""
# For each signal: the hall's cell and side where its passage begins, what its gates ask, and the corner of its tower.
WINGS = {
    "amber": ((4, 4), "w", (), (0, 0)),
    "teal": ((6, 4), "e", ("amber",), (9, 0)),
    "violet": ((4, 6), "w", ("teal", "!amber"), (0, 8)),
    "lime": ((6, 6), "e", ("violet", "!teal", "!amber"), (9, 8)),
}
MARBLE, BRASS = surface("stone", "#dfe3f0"), {"color": "#d9ae5a"}


def passage(site, cell, side, needs, length):
    for need in (*needs, *[None] * (length - len(needs))):
        if need:
            signal, is_on = need.removeprefix("!"), need[0] != "!"
            yield site.gate(cell, side, signal, is_on)
            yield site.sign(cell, side, f"{signal.capitalize()} {'on' if is_on else 'off'}")
        else:
            site.doorway(cell, side)
        cell = beside(cell, side)


def wing(site, signal, mouth, side, needs, corner):
    color, (col, row) = presets.signal_color(signal), corner
    end = beside(beside(beside(mouth, side), side), side)
    yield from passage(site, mouth, side, needs, 3)
    ends = {f"{signal}-hall": (end, "e" if side == "w" else "w"), f"{signal}-tower": ((col, row + 1), "e")}
    for (name, (cell, facing)), target in zip(ends.items(), reversed(ends), strict=True):
        fields = {"id": name, "target": target, "color": color, "rotation": (0, YAWS[facing], 0)}
        yield glowing(presets.piece("teleporter", at(cell), **fields), 7)
    yield glowing(switch(at((col + 1, row)), signal, action="toggle"), 2.5)
    yield site.sign((col + 1, row), "n", f"Turns {signal}\non and off")
    yield lamp(at((col + 1, row + 1), 1, 1))
    yield presets.coin(at(corner))


def beacon(feet, signal):
    """It shows from the hall whether a signal is on."""
    x, _, z = feet
    color = presets.signal_color(signal)
    light = ball("Light", (x, 2, z), 0.35, role="decor", color=color, glow={"range": 5}, when=[signal])
    dark = ball("Dark", (x, 2, z), 0.3, role="decor", color=presets.mixed(color, "#000000", 0.7), when=[f"!{signal}"])
    return Thing("Beacon", [drum("Stand", feet, 0.18, 1.65, 8, role="decor", **BRASS), light, dark])


def orrery(x, z):
    rings = [
        Torus(name="Ring", role="decor", position=(x, 6.5, z), rotation=turn, radius=radius, tube=0.07, **BRASS)
        for radius, turn in ((3.4, (70, 0, 0)), (2.7, (20, 50, 0)), (2, (-35, -40, 0)))
    ]
    return Thing("Orrery", [*rings, ball("Moon", (x, 6.5, z), 0.9, role="decor", color="#eef2ff", glow={"range": 14})])


def build():
    site = Site(PLAN)
    return level(
        "The Observatory",
        "Four toggles, each behind the others' gates. Work out the order.",
        presets.start(at((5, 8))),
        glowing(presets.finish(at((5, 0)))),
        [list(wing(site, signal, *layout)) for signal, layout in WINGS.items()],
        list(passage(site, (5, 3), "n", ("lime", "amber"), 2)),
        site.sign((4, 4), "w", "A teleporter leads\nto each toggle"),
        site.sign((4, 7), "w", "Each gate says\nwhat it needs"),
        site.sign((6, 7), "e", "Every step can\nbe taken back"),
        [beacon(at((5, 5), east), signal) for east, signal in zip((-3.6, -1.4, 1.4, 3.6), WINGS, strict=True)],
        [lamp(at((col, row), east)) for col, east in ((4, -1), (6, 1)) for row in (3, 8)],
        orrery(22, 4),
        site.floor("hd#", **surface("checker", "#aab2d0", 4)),
        site.floor("fatvl", **surface("tiles", "#b9bfd8", 2)),
        site.walls(surface("brick", "#9aa3c4", 3), MARBLE),
        pawn=PAWN,
        environment={
            "sky": "#050a1e",
            "horizon": "#1c2c52",
            "fog": 80,
            "sun": "#5f74b0",
            "sun_yaw": -140,
            "sun_height": 45,
            "ambient": "#5c6890",
        },
    )
