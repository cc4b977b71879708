"""What the samples are built from. Points are (x, y, z); a span is (from, to) along one axis."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from leveleditor import Box, Cylinder, Level, Rectangle, Sphere
from leveleditor.model import presets


class Thing(NamedTuple):
    """Objects that the editor selects as one. Things of one name that have `feet` are linked copies of a part."""

    name: str
    parts: list
    feet: tuple | None = None


def level(name, description, *contents, **settings):
    """`contents` are objects, things, and iterables of them. Decor goes on a layer of its own."""
    objects, groups = [], []

    def add(item, group=None):
        if isinstance(item, Thing):
            groups.append({"id": f"g{len(groups) + 1:02}", "name": item.name})
            members = item.parts
            if item.feet:
                groups[-1] |= {"part": item.name.lower(), "position": item.feet}
                members = [replace(each, member=f"m{number}") for number, each in enumerate(members, 1)]
            add(members, groups[-1]["id"])
        elif hasattr(item, "shape"):
            fields = {"group": group} if group else {}
            objects.append(replace(item, **fields, **({"layer": "Scenery"} if item.role == "decor" else {})))
        else:
            for part in item:
                add(part, group)

    add(contents)
    properties = {"description": description}
    return Level(
        name=name, properties=properties, objects=objects, groups=groups, layers=[{"name": "Scenery"}], **settings
    )


def surface(texture, color, metres=2):
    return {"texture": f"builtin:{texture}", "color": color, "texture_size": metres}


def tidy(numbers):
    """To the millimetre, as a designer would type them, and the same on every platform."""
    return tuple(round(float(number), 3) + 0.0 for number in numbers)


def polar(radius, degrees, y=0, centre=(0, 0)):
    """At 0° a point is south of the centre, and at 90° east. A box with that yaw faces outwards."""
    angle = math.radians(degrees)
    return tidy((centre[0] + radius * math.sin(angle), y, centre[1] + radius * math.cos(angle)))


def between(start, end, share):
    return tidy(np.add(start, np.subtract(end, start) * share))


def block(name, xs, ys, zs, **look):
    spans = (xs, ys, zs)
    size = tidy(abs(b - a) for a, b in spans)
    return Box(name=name, position=tidy((a + b) / 2 for a, b in spans), size=size, **look)


def crate(name, feet, size, yaw=0, **look):
    x, y, z = feet
    return Box(name=name, position=tidy((x, y + size[1] / 2, z)), size=tidy(size), rotation=(0, yaw, 0), **look)


def drum(name, feet, radius, height, sides=16, **look):
    """A negative height hangs it below `feet`."""
    x, y, z = feet
    return Cylinder(
        name=name, position=tidy((x, y + height / 2, z)), radius=radius, height=abs(height), sides=sides, **look
    )


def ball(name, centre, radius, **look):
    return Sphere(name=name, position=tidy(centre), radius=radius, **look)


def panel(name, centre, size, yaw=0, **look):
    return Rectangle(name=name, position=tidy(centre), size=tidy(size), rotation=(0, yaw, 0), **look)


def sheet(name, xs, y, zs, **look):
    centre, size = (sum(xs) / 2, y, sum(zs) / 2), (abs(xs[1] - xs[0]), abs(zs[1] - zs[0]))
    return Rectangle(name=name, position=tidy(centre), size=tidy(size), rotation=(-90, 0, 0), **look)


def beam(name, start, end, width, thickness, **look):
    """A plank or a ramp, whose upper face runs from `start` to `end`."""
    dx, dy, dz = np.subtract(end, start)
    yaw, pitch = math.atan2(-dx, -dz), math.atan2(dy, math.hypot(dx, dz))
    up = np.array([math.sin(pitch) * math.sin(yaw), math.cos(pitch), math.sin(pitch) * math.cos(yaw)])
    return Box(
        name=name,
        position=tidy(np.add(start, end) / 2 - up * thickness / 2),
        rotation=tidy((math.degrees(pitch), math.degrees(yaw), 0)),
        size=tidy((width, thickness, math.dist(start, end))),
        **look,
    )


def arc(name, radius, degrees, ys, thickness, **look):
    """One straight piece of a round wall about the origin, between two angles. Neighbours meet at their outer edges."""
    half = math.radians(degrees[1] - degrees[0]) / 2
    length = 2 * (radius + thickness / 2) * math.tan(half)
    middle = sum(degrees) / 2
    return crate(name, polar(radius, middle, ys[0]), (length, ys[1] - ys[0], thickness), middle, **look)


def gateway(feet, yaw, size, key, depth=0.9, **look):
    """Two posts and a lintel round an opening of this size, with the door of `key` if there is one."""
    (x, y, z), (width, height) = feet, size
    posts = [polar(side * (width / 2 + 0.25), yaw + 90, y, (x, z)) for side in (-1, 1)]
    parts = [crate("Post", post, (0.5, height, depth), yaw, **look) for post in posts]
    parts.append(crate("Lintel", (x, y + height, z), (width + 1.4, 0.45, depth + 0.2), yaw, **look))
    if key:
        parts.append(presets.door(tidy((x, y + height / 2, z)), (0, yaw, 0), size, key))
    return Thing("Gateway", parts)


def flame(feet, color, radius=0.35, height=1.1):
    return drum(
        "Flame",
        feet,
        radius,
        height,
        8,
        role="decor",
        open=True,
        effect="wave",
        color=color,
        glow={"range": 4 + 5 * radius},
    )


def tree(feet, leaves, height=2.2, spread=1.1, bark="#7a5236"):
    x, y, z = feet
    look = {"role": "decor", **surface("hedge", leaves, 2.5)}
    return Thing(
        "Tree",
        [
            drum("Trunk", feet, round(0.16 * spread, 3), height, 6, color=bark),
            ball("Crown", (x, y + height + 0.6 * spread, z), spread, **look),
            ball("Crown", (x + 0.7 * spread, y + height + 0.2 * spread, z + 0.4 * spread), 0.6 * spread, **look),
        ],
    )


def coins(start, end, count):
    return [presets.coin(between(start, end, step / (count - 1))) for step in range(count)]


def circle(radius, y, centre=(0, 0), corners=24):
    return [polar(radius, 360 * corner / corners, y, centre) for corner in range(corners)]


def travelling(item, corners, seconds, phase=0.0):
    """The object going round and round `corners`, once in so many seconds, and `phase` of the way round at first."""
    legs = list(pairwise([*corners, corners[0]]))
    ends = np.cumsum([math.dist(*leg) for leg in legs])
    along = phase % 1 * ends[-1]
    leg = int(np.searchsorted(ends, along, side="right"))
    start = between(*legs[leg], 1 - (ends[leg] - along) / math.dist(*legs[leg]))
    offsets = [tidy(np.subtract(corner, start)) for corner in (*corners[leg + 1 :], *corners[: leg + 1])]
    motion = {"path": [offset for offset in offsets if any(offset)], "speed": ends[-1] / seconds, "mode": "loop"}
    return replace(item, position=start, motion=motion)


def swinging(item, offset, seconds):
    """The object going to `offset` and back, once in so many seconds."""
    return replace(item, motion={"path": [offset], "speed": 2 * math.hypot(*offset) / seconds})
