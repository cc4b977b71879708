"""A hedge maze in two halves. Each key opens a short way back, and the race to the pavilion needs both."""

import re

from msgspec.structs import replace

from leveleditor import Box, Torus
from leveleditor.model import presets
from samples.parts import Thing, ball, block, drum, flame, gateway, level, polar, sheet, surface, tree
from samples.props import glowing, plaque, signpost, switch

# Odd rows and columns are paths, even ones hedges. Capitals are doors, small letters their keys, and o is a coin.
PLAN = """\
+++++++++++ +++++++++++
+b  #    o# #o    #  r+
+## # ##### ##### # ##+
+o  B     # #     R   +
+ ##### ### ### ##### +
+    o# #     # #o  # +
+ ##### #     # ### # +
+o  #o        B  o# #o+
+## # ###     ### # # +
+   #   #     #   #   +
+ ##### ### ### ##### +
+o  #  o#o   o#o  #o  +
+ # # ##### ##### # # +
+o#o      # #o      #o+
+++++++++++++++++++++++""".splitlines()
KEYS = {"b": "blue", "r": "red"}
PITCH, HEDGE = 2.8, 0.7
EAST, SOUTH, TERRACE = 15.4, 9.8, -17
CLAY, MARBLE = surface("brick", "#e09468", 2.4), {"color": "#f6ecd9"}


def place(row, column):
    return round((column - 11) * PITCH / 2, 3), 0, round((row - 7) * PITCH / 2, 3)


def hedges():
    def span(first, last, middle):
        """A run that ends at a post covers it; one that ends at a path's edge stops at the next post."""
        before, after = (HEDGE / 2 if end % 2 == 0 else (PITCH - HEDGE) / 2 for end in (first, last))
        return (first - middle) * PITCH / 2 - before, (last - middle) * PITCH / 2 + after

    left = [list(row) for row in PLAN]
    look = surface("hedge", "#69b552", 2.2)
    for row, text in enumerate(PLAN):
        for run in re.finditer("#{2,}", text):
            yield block("Hedge", span(run.start(), run.end() - 1, 11), (0, 2.2), span(row, row, 7), **look)
            left[row][run.start() : run.end()] = " " * len(run[0])
    for column, cells in enumerate(zip(*left, strict=True)):
        for run in re.finditer("#+", "".join(cells)):
            yield block("Hedge", span(column, column, 11), (0, 2.2), span(run.start(), run.end() - 1, 7), **look)


def pickups_and_doors():
    for row, text in enumerate(PLAN):
        for column, letter in enumerate(text):
            if letter == "o":
                yield presets.coin(place(row, column))
            elif letter in KEYS:
                yield presets.key(place(row, column), KEYS[letter])
                yield drum("Rosette", place(row, column), 0.8, 0.08, 8, **MARBLE)
            elif letter.lower() in KEYS:
                yield gateway(place(row, column), 90 if row else 0, (1.6, 2.5), KEYS[letter.lower()], **MARBLE)


def race():
    x, _, z = feet = place(0, 11)
    yield gateway(feet, 0, (1.6, 2.5), None, **MARBLE)
    look = {"color": presets.signal_color("amber"), "opacity": 0.7}
    yield Box(name="Pavilion gate", position=(x, 1.25, z), size=(1.6, 2.5, 0.12), when=["!amber"], **look)
    yield plaque((x, 3.4, z + 0.3), 0, "Its switch is in\nthe north-east corner")
    yield switch(place(3, 21), "amber", seconds=5, message="Run! The red door is the short way")
    yield signpost((-2.7, 0, 0.4), 0, "Blue key, red key,\nthen race the gate")


def walls():
    inner, outer = EAST - HEDGE / 2, EAST + HEDGE / 2
    yield block("Wall", (-inner, inner), (0, 2.2), (SOUTH - HEDGE / 2, SOUTH + HEDGE / 2), **CLAY)
    yield block("Wall", (-5.5, 5.5), (0, 3.2), (TERRACE - 0.6, TERRACE), **CLAY)
    for side in (-1, 1):
        yield block("Wall", (side * inner, side * outer), (0, 2.6), (-SOUTH + HEDGE / 2, SOUTH + HEDGE / 2), **CLAY)
        yield block("Wall", (side * 1.3, side * outer), (0, 2.6), (-SOUTH - HEDGE / 2, -SOUTH + HEDGE / 2), **CLAY)
        yield block("Wall", (side * 4.9, side * 5.5), (0, 3.2), (TERRACE, -SOUTH - HEDGE / 2), **CLAY)
        for z in (-SOUTH, SOUTH):
            x = side * EAST
            turret = drum("Turret", (x, 0, z), 0.9, 3.6, 8, **MARBLE)
            yield Thing("Turret", [turret, ball("Dome", (x, 3.6, z), 0.75, color="#2fb5b0")], (x, 0, z))
        for x, z, leaves in ((8, -13.5, "#f4a6c6"), (12.3, -14.2, "#8fcb5e")):
            yield tree((side * x, 0, z), leaves, 3, 1.7)
        for z in (-4.2, 4.2):
            yield ball("Topiary", (side * 4.2, 2.7, z), 0.65, role="decor", **surface("hedge", "#f4a6c6", 1.5))


def fountain():
    return Thing(
        "Fountain",
        [
            drum("Basin", (0, 0, 0), 1.8, 0.3, 8, **MARBLE),
            drum("Water", (0, 0.3, 0), 1.55, 0.02, 8, role="decor", **surface("water", "#55d6f2", 2)),
            drum("Stem", (0, 0.3, 0), 0.2, 1.5, 8, **MARBLE),
            drum("Bowl", (0, 1.8, 0), 0.8, 0.2, 8, **MARBLE),
            replace(flame((0, 0.32, 0), "#8fe4ff", 0.75, 1.7), glow=None),
            ball("Globe", (0, 2.35, 0), 0.38, color="#2fb5b0"),
        ],
    )


def pavilion():
    centre = (0, -13.8)
    steps = [drum("Step", polar(0, 0, 0.2 * step, centre), 2.9 - 0.35 * step, 0.2, **MARBLE) for step in range(2)]
    columns = [drum("Column", polar(2.1, 30 + 60 * n, 0.4, centre), 0.2, 3.6, 8, **MARBLE) for n in range(6)]
    ring = Torus(
        name="Ring", position=polar(0, 0, 4.1, centre), rotation=(90, 0, 0), radius=2.1, tube=0.28, color="#2fb5b0"
    )
    return Thing("Pavilion", [*steps, *columns, ring])


def build():
    paving = {"role": "decor", **surface("tiles", "#f3dfb8", 2.8)}
    return level(
        "Courtyard",
        "A sunny hedge maze round a fountain. Find two keys, and race the gate.",
        presets.start(place(13, 11)),
        glowing(presets.finish((0, 0.4, -13.8))),
        block("Lawn", (-17, 17), (-1, 0), (-18.5, 11.4), **surface("grass", "#b9cf7a", 4)),
        sheet("Plaza", (-3.85, 3.85), 0.02, (-3.85, 3.85), role="decor", **surface("checker", "#7fd0cb", 1.1)),
        sheet("Path", (-1.05, 1.05), 0.02, (3.85, SOUTH), **paving),
        sheet("Path", (-1.05, 1.05), 0.02, (-11.5, -3.85), **paving),
        hedges(),
        pickups_and_doors(),
        race(),
        walls(),
        fountain(),
        pavilion(),
        environment={"sky": "#3d8fe0", "horizon": "#d5f0f2", "sun_height": 48, "sun_yaw": 135, "ambient": "#bcc6d8"},
    )
