"""Small levels, and ways to tell colours, for many tests."""

import msgspec
import numpy as np

from leveleditor import Level, Marker, Rectangle
from leveleditor.formats.writing import encoded
from leveleditor.model.fields import fields_of


def floor(y=0.0, size=(16, 16), x=0.0, z=0.0, **more):
    return Rectangle(**{"id": "floor", "color": "#6f7885", **more}, position=(x, y, z), rotation=(-90, 0, 0), size=size)


def wall(id="wall", x=0.0, z=0.0, length=4.0, yaw=0.0, height=2.5, base=0.0, **more):
    position = (x, base + height / 2, z)
    return Rectangle(
        id=id, position=position, rotation=(0, yaw, 0), size=(length, height), **{"color": "#cdbfa6", **more}
    )


def yard(*objects, **settings):
    """A floor, a start that faces the origin, and whatever else is given."""
    return Level(objects=[floor(), Marker(id="start", position=(0, 0, 6)), *objects], **settings)


def saved(document):
    return encoded(document.level)


def hue_is(pixel, color, tolerance=0.08):
    """Whether a pixel is this colour in some light."""
    seen, wanted = np.array(pixel[:3], float), np.array(list(bytes.fromhex(color[1:])), float)
    return seen.max() > 0.4 * wanted.max() and np.abs(seen / seen.max() - wanted / wanted.max()).max() < tolerance


def count_near(image, color, tolerance=40):
    """The number of pixels close to a colour."""
    return int(
        (np.abs(np.asarray(image, int)[..., :3] - list(bytes.fromhex(color[1:]))).max(axis=-1) <= tolerance).sum()
    )


def example_of(kind, **more):
    """An object of any shape, with 1 for each measure that has no default."""
    required = {name: field for name, field in fields_of(kind).items() if field.default is msgspec.NODEFAULT}
    return kind(**{name: (1.0,) * field.width or 1 for name, field in required.items()} | more)
