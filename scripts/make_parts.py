"""Writes the parts that ship, in resources/parts. Each stands on the origin, and faces +Z."""

import math
import sys
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from leveleditor import Box, Cylinder, Level, Rectangle, Sphere, Stairs, save
from leveleditor.editing.part_library import SHIPPED_PARTS
from leveleditor.model import presets
from leveleditor.model.groups import Group
from leveleditor.model.shapes import LevelObject

STONE = {"color": "#d8d2c4", "texture": "builtin:stone", "texture_size": 2}
BRICK = {"color": "#b9775a", "texture": "builtin:brick", "texture_size": 2}
WOOD = {"color": "#a87c4f", "texture": "builtin:planks", "texture_size": 2}
LEAVES = {"color": "#4f9a4a", "texture": "builtin:hedge", "texture_size": 2}
IRON = {"color": "#7d8590"}


def block(width, height, depth, x=0.0, base=0.0, z=0.0, **more):
    return Box(position=(x, base + height / 2, z), size=(width, height, depth), **more)


def post(radius, height, x=0.0, base=0.0, z=0.0, **more):
    return Cylinder(position=(x, base + height / 2, z), radius=radius, height=height, **more)


def opening(width, height, wall_height, x=0.0, sill=0.0):
    return {"size": (width, height, 1), "offset": (x, sill + (height - wall_height) / 2, 0)}


def pillar():
    yield block(0.8, 0.2, 0.8, name="Base", **STONE)
    yield post(0.28, 2.1, base=0.2, name="Shaft", **STONE)
    yield block(0.8, 0.2, 0.8, base=2.3, name="Capital", **STONE)


def archway():
    holes = [opening(2, 2.2, 3.4), opening(1.6, 0.3, 3.4, sill=2.2), opening(1, 0.2, 3.4, sill=2.5)]
    yield block(3.2, 3.4, 0.5, holes=holes, **STONE)
    yield block(3.5, 0.2, 0.7, base=3.4, name="Coping", **STONE)


def window_wall():
    yield block(4, 2.5, 0.2, holes=[opening(1, 1.1, 2.5, x, 0.9) for x in (-1, 1)], **BRICK)
    for x in (-1, 1):
        yield Rectangle(name="Pane", position=(x, 1.45, 0), size=(1, 1.1), color="#a9cde6", opacity=0.35)


def locked_gate():
    yield block(4, 3, 0.4, holes=[opening(2, 2.3, 3)], **STONE)
    yield presets.door((0, 1.15, 0), (0, 0, 0), (2, 2.3), "red")
    yield presets.key((0, 0, 2.5), "red")


def stepping_stones():
    yield presets.hazard((0, 0, 0), size=(4, 0.15, 8))
    for x, z in ((-0.7, 2.7), (0.7, 0), (-0.7, -2.7)):
        yield post(0.7, 0.5, x, z=z, sides=8, name="Stone", **STONE)


def footbridge():
    yield block(1.6, 0.15, 3, base=0.85, name="Deck", **WOOD)
    for side in (-1, 1):
        yield Stairs(
            position=(0, 0.5, 2.25 * side), rotation=(0, 90 - 90 * side, 0), size=(1.6, 1, 1.5), steps=5, **WOOD
        )
        gaps = [opening(0.85, 0.8, 0.9, x) for x in (-0.95, 0, 0.95)]
        yield block(3, 0.9, 0.08, 0.76 * side, 1, rotation=(0, 90, 0), holes=gaps, name="Rail", **WOOD)


def turning_stairs():
    """They climb one storey of the usual height."""
    yield Stairs(position=(-0.75, 0.625, 0.75), size=(1.5, 1.25, 2), steps=7, **STONE)
    yield block(3, 1.25, 1.5, z=-1, name="Landing", **STONE)
    yield block(1.5, 1.25, 2, 0.75, z=0.75, name="Support", **STONE)
    yield Stairs(position=(0.75, 1.875, 0.75), rotation=(0, 180, 0), size=(1.5, 1.25, 2), steps=7, **STONE)


def crates():
    """They can be climbed, one jump at a time."""
    for x, base, z, yaw in ((-0.55, 0, 0, 0), (0.55, 0, 0, 0), (0.45, 1, 0, 12), (-0.2, 0, 1.2, -20)):
        yield block(1, 1, 1, x, base, z, rotation=(0, yaw, 0), name="Crate", **WOOD)


def table():
    yield block(2, 0.08, 0.9, base=0.72, name="Top", **WOOD)
    for side in (-1, 1):
        yield block(0.1, 0.72, 0.7, 0.8 * side, name="Leg", **WOOD)
        yield block(1.8, 0.45, 0.3, z=0.8 * side, holes=[opening(1.5, 0.38, 0.45)], name="Bench", **WOOD)


def fence():
    gaps = [opening(0.82, 0.3, 1.1, x, sill) for x in (-1.47, -0.49, 0.49, 1.47) for sill in (0.1, 0.6)]
    yield block(4, 1.1, 0.08, holes=gaps, **WOOD)


def tree():
    yield post(0.2, 2.2, sides=8, name="Trunk", color="#6b4a2f")
    for x, y, z, radius in ((0, 3.1, 0, 1.2), (0.7, 2.7, 0.3, 0.8), (-0.6, 2.8, -0.4, 0.85)):
        yield Sphere(role="decor", name="Crown", position=(x, y, z), radius=radius, **LEAVES)


def lamp_post():
    yield post(0.2, 0.3, sides=8, name="Foot", **IRON)
    yield post(0.06, 2.3, base=0.3, sides=8, name="Pole", **IRON)
    yield Sphere(name="Lamp", position=(0, 2.8, 0), radius=0.22, color="#ffe9a8", glow={"range": 8})


def fountain():
    yield post(1.6, 0.5, sides=12, open=True, name="Basin", **STONE)
    yield post(1.55, 0.35, sides=12, name="Water", color="#6db6e8", texture="builtin:water", texture_size=2)
    yield post(0.2, 1, base=0.35, sides=12, name="Stem", **STONE)
    yield post(0.6, 0.15, base=1.35, sides=12, name="Bowl", **STONE)


def coin_arc():
    """It follows a running jump."""
    for step in range(-2, 3):
        yield presets.coin((step, round(1.1 * math.cos(step * math.pi / 4.6), 2) - 0.2, 0))


PARTS = (
    *(pillar, archway, window_wall, locked_gate, stepping_stones, footbridge, turning_stairs),
    *(crates, table, fence, tree, lamp_post, fountain, coin_arc),
)


def level_of(name: str, objects: Iterator[LevelObject]) -> Level:
    title = name.replace("_", " ").capitalize()
    group = Group(id=name, name=f"{title} 1", part=f"builtin:{name}", position=(0, 0, 0))
    members = [replace(item, group=name, member=f"m{number}") for number, item in enumerate(objects, 1)]
    return Level(name=title, groups=(group,), objects=members)


def main(folder: Path = SHIPPED_PARTS) -> None:
    folder.mkdir(exist_ok=True)
    for build in PARTS:
        save(level_of(build.__name__, build()), folder / f"{build.__name__}.json")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
