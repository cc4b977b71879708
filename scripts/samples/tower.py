"""A lighthouse. Stairs wind round the outside. Each room holds the key to the next, and the last starts the lift."""

from msgspec.structs import replace

from leveleditor import Box
from leveleditor.model import presets
from samples.parts import (
    Thing,
    arc,
    ball,
    beam,
    block,
    circle,
    crate,
    drum,
    flame,
    gateway,
    level,
    polar,
    surface,
    swinging,
    travelling,
)
from samples.props import signpost, switch

STOREY, SLAB, WALL = 6, 0.4, 0.5
RADII = (8.4, 6, 3.6)
DOORS, KEYS = (None, "blue", "orange"), ("blue", "orange", None)
PAINTS = (surface("brick", "#fff7ec", 3), surface("brick", "#e8493f", 3), surface("brick", "#fff7ec", 3))
SLATE, DECK, ROCK = surface("tiles", "#93a7ba", 3), surface("planks", "#d9a468", 2), surface("rock", "#8a94a0", 5)
TOP = STOREY * len(RADII)
SPARK = {"role": "hazard", "color": "#ff7a2f"}


def room(storey):
    radius, y, paint = RADII[storey], STOREY * storey, PAINTS[storey]
    step, ceiling = 30 if storey < 2 else 45, y + STOREY - SLAB
    for angle in range(0, 360, step):
        sill = y + 3 if angle == 0 else y  # the doorway faces south
        sunk = 0.05 * (angle // step % 2)  # or the ends of neighbours would share a plane
        yield arc("Wall", radius, (angle - step / 2, angle + step / 2), (sill - sunk, ceiling + sunk), WALL, **paint)
        if angle % (2 * step) == 0:
            yield crate(
                "Window",
                polar(radius, angle, y + 3.7),
                (0.9, 1.3, WALL + 0.1),
                angle,
                role="decor",
                color="#ffe9a0",
                gradient="#ffb347",
            )
    width = (3.8, 2.5, 2.3)[storey]
    yield gateway(polar(radius, 0, y), 0, (width, 2.9), DOORS[storey], color="#4f6f96")
    yield drum("Floor", (0, ceiling, 0), radius + 0.55, SLAB, 24, **SLATE)
    prize = polar(radius * 0.6, 180, y)
    yield presets.key(prize, KEYS[storey]) if KEYS[storey] else switch(prize, "lime", message="The lift is running")
    yield ball("Lamp", (0, ceiling - 1, 0), 0.3, role="decor", color="#ffe2b0", glow={"range": radius + 5})
    if storey:
        yield presets.checkpoint(polar(radius + 1.5, 0, y))


def stairs(storey):
    """From beside the doorway once round the east side; the upper flight has lost some treads."""
    radius, y = RADII[storey] + 1.4, STOREY * storey
    first, last = ((25, 150), (15, 190))[storey]
    missing, count, treads = ((), (9, 10))[storey], 20, []
    for tread in range(1, count + 1):
        angle, top = first + (last - first) * tread / count, y + STOREY * tread / count
        if tread not in missing:
            treads.append(crate("Tread", polar(radius, angle, top - 0.27), (1.25, 0.25, 2), angle, **DECK))
        if tread % 5 == 0:
            yield presets.coin(polar(radius, angle, top))
    yield Thing("Stairs", treads)


def lift():
    motion = {"path": [(0, STOREY - 0.2, 0)], "speed": 2.9, "pause": 2}
    look = surface("planks", presets.signal_color("lime"))
    return crate("Lift", polar(RADII[2] + 1.7, 90, TOP - STOREY), (2.2, 0.2, 2.2), motion=motion, when=["lime"], **look)


def dangers():
    yield drum("Cellar floor", (0, 0, 0), RADII[0], 0.04, 12, role="decor", **DECK)
    for n in range(6):
        keg = drum("Keg", (0, 0, 0), 0.6, 1.4, 10, role="hazard", **surface("planks", "#e5603f", 1.4))
        track = circle(2.6, 0.72) if n < 2 else circle(6.6, 0.72)[::-1]
        yield travelling(keg, track, 4 if n < 2 else 8, n / 2 if n < 2 else n / 4)
    yield drum("Pillar", (0, 0, 0), 1.2, STOREY - SLAB, 12, **SLATE)
    yield [presets.coin(polar(4.6, angle)) for angle in (60, 120, 240, 300)]
    boom = Box(name="Boom", position=(0, STOREY + 0.25, -2.4), size=(10, 0.25, 0.25), **SPARK)
    yield swinging(boom, (0, 0, 4.8), 4)
    for storey in (1, 2):
        track = circle(RADII[storey] + 1.9, STOREY * storey + 0.9)[14:22]
        yield travelling(ball("Spark", (0, 0, 0), 0.4, fragile=True, **SPARK), track + track[-2:0:-1], 8)


def lantern():
    posts = [drum("Post", polar(1.7, 30 + 60 * n, TOP), 0.12, 3.2, 6, color="#4f6f96") for n in range(6)]
    roof = [drum("Roof", (0, TOP + 3.2 + 0.35 * n, 0), 2.1 - 0.55 * n, 0.35, 12, color="#e8493f") for n in range(4)]
    yield Thing("Lantern", posts + roof)
    yield replace(presets.finish((0, TOP, 0)), radius=1.1, color="#ffe066")
    yield ball("Lamp", (0, TOP + 2.5, 0), 0.6, role="decor", color="#fff3b0", glow={"range": 10})


def island():
    yield drum("Sea", (0, -1.3, 0), 17.5, -0.6, 32, role="hazard", **surface("water", "#2f9fc4", 7))
    yield drum("Island", (0, -0.02, 0), 12, -1.6, 11, **ROCK)
    yield drum("Turf", (0, -0.02, 0), 11, 0.04, 11, role="decor", **surface("grass", "#8fbf6a", 3))
    for angle, size in ((70, 2.2), (100, 1.5), (150, 2.6), (215, 2), (255, 2.8), (300, 1.6)):
        yield drum("Skerry", polar(14.5, angle, -1.5), size * 0.7, size * 0.6, 5, **ROCK)
        yield presets.coin(polar(14.5, angle, size * 0.6 - 1.5))
    yield beam("Jetty", (-3.1, 0, 10.7), (-5.7, 0, 15.6), 2.2, 0.2, **DECK)
    for x, z in ((-6.8, 14.9), (-4.5, 16)):
        post = drum("Post", (x, -1.5, z), 0.16, 2.6, 6, color="#6b4a2f")
        yield Thing("Torch", [post, flame((x, 1.1, z), "#ffb347", 0.2, 0.6)], (x, 0, z))
    yield signpost((-4.4, 0, 9.9), -10, "Each room has the\nway to the next")
    yield block("Crate", (5, 5.9), (0, 0.9), (9.3, 10.2), **DECK)


def build():
    return level(
        "Tower",
        "Climb a lighthouse, by stairs and then by lift, to light its lamp.",
        presets.start((-5.4, 0, 15), -20),
        island(),
        map(room, range(3)),
        map(stairs, range(2)),
        lift(),
        dangers(),
        lantern(),
        storeys=list(range(0, TOP + 1, STOREY)),
        rules={"lives": 5, "kill_height": -4},
        environment={"sky": "#35527d", "horizon": "#a9d3dd", "sun_height": 35, "ambient": "#b4c0d0", "indoors": 0.6},
    )
