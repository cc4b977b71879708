"""What stands in more than one sample."""

from msgspec.structs import replace

from leveleditor.model import presets
from samples.parts import Thing, ball, crate, drum, panel, polar, surface

IRON, WOOD = {"color": "#3a3f4a"}, surface("planks", "#b98a5a")
LAMPLIGHT = "#ffd9a0"


def lamp(feet, reach=9, color=LAMPLIGHT):
    x, y, z = feet
    globe = ball("Globe", (x, y + 2.6, z), 0.2, role="decor", color=color, glow={"range": reach})
    return Thing("Lamp", [drum("Pole", feet, 0.06, 2.4, 6, role="decor", **IRON), globe], feet)


def lantern(ceiling):
    x, y, z = ceiling
    flame = crate("Flame", (x, y - 0.85, z), (0.22, 0.3, 0.22), role="decor", color="#ffb866", glow={"range": 7.5})
    return Thing("Lantern", [drum("Chain", ceiling, 0.02, -0.55, 4, role="decor", **IRON), flame], ceiling)


def signpost(feet, yaw, text):
    """It faces one who looks along `yaw`."""
    x, y, z = feet
    board = plaque(polar(0.08, yaw, y + 1.7, (x, z)), yaw, text, (2.2, 0.9))
    return Thing("Signpost", [drum("Post", feet, 0.06, 2, 6, role="decor", **WOOD), board])


def plaque(centre, yaw, text, size=(2.4, 0.8)):
    return panel("Sign", centre, size, yaw, role="decor", text=text, color="#2b3a55")


def switch(feet, signal, **fields):
    color = presets.signal_color(signal)
    return presets.piece("switch", feet, name=f"{signal.capitalize()} switch", signal=signal, color=color, **fields)


def checkpoint(feet, radius=1.6):
    """A ring across the whole way, since a player could walk past a marker."""
    x, y, z = feet
    return drum("Checkpoint", (x, y + 0.03, z), radius, 0.45, 24, role="checkpoint", open=True, effect="wave")


def glowing(item, reach=4):
    return replace(item, glow={"range": reach})
