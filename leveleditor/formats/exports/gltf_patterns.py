"""The patterns that show what a hazard, a finish or a door is, as grey images that take the object's colour."""

import numpy as np
from PIL import Image

# The width of a tile of each pattern that repeats.
PATTERN_METRES = {"stripes": 0.4, "chequer": 0.5}
_SIDE = 128


def pattern_image(name: str) -> Image.Image | None:
    x, y = np.meshgrid(np.linspace(-0.5, 0.5, _SIDE, endpoint=False), np.linspace(0.5, -0.5, _SIDE, endpoint=False))
    hole = (np.hypot(x, y - 0.13) < 0.15) | ((np.abs(x) < 0.06 - 0.2 * y) & (np.abs(y + 0.12) < 0.2))
    shades = {"stripes": 1 - 0.6 * ((x + y) % 1 < 0.4), "chequer": 1 - 0.5 * (x * y < 0), "keyhole": 1 - 0.92 * hole}
    if name not in shades:
        return None
    image = Image.fromarray((255 * shades[name]).astype(np.uint8)).convert("RGBA")
    if name == "keyhole":
        image.putalpha(Image.fromarray(255 * (np.hypot(x, y) < 0.49).astype(np.uint8)))
    return image
