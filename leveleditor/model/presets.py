"""Ready-made objects for the game's roles, as the tools and the generator place them. `feet` is a point on a floor."""

import colorsys
import zlib
from collections.abc import Sequence

from msgspec.structs import replace

from leveleditor.model.shapes import BUILTIN, Box, Cylinder, LevelObject, Marker, Rectangle, Role, Sprite
from leveleditor.model.values import Vec2, Vec3

ROLE_COLORS: dict[Role, str] = {
    "solid": "#b4b4b4",
    "decor": "#9aa7b0",
    "start": "#3fb8f0",
    "checkpoint": "#9d7bff",
    "coin": "#ffc933",
    "key": "#f0a030",
    "door": "#f0a030",
    "hazard": "#e5402f",
    "finish": "#35e07a",
}
KEY_COLORS = {
    "red": "#e5484d",
    "blue": "#3e7bfa",
    "green": "#30b565",
    "orange": "#f5862c",
    "purple": "#a35ce0",
    "cyan": "#2cc5d8",
    "pink": "#f06fb5",
    "white": "#f2f2f2",
}
PICTURED_ROLES = ("start", "checkpoint", "coin", "key", "finish")
_PICKUP_HEIGHT = 0.9
# A floor has no thickness, so what stands flush on it is touched by a pawn that jumps on the storey below.
CLEAR = 0.03


def is_picture(texture: str) -> bool:
    """Whether it is a role's built-in picture, rather than a surface that tiles."""
    return texture.startswith(BUILTIN) and texture.removeprefix(BUILTIN) in PICTURED_ROLES


def tint_of(name: str, saturation: float = 0.7, value: float = 0.9) -> str:
    """A colour that a name always gets, and that similar names do not."""
    bits = zlib.crc32(name.encode())
    channels = colorsys.hsv_to_rgb(bits % 360 / 360, saturation, value - (bits >> 16) % 4 * 0.05)
    return "#" + "".join(f"{round(channel * 255):02x}" for channel in channels)


def key_color(name: str) -> str:
    return KEY_COLORS.get(name) or (ROLE_COLORS["key"] if name == "key" else tint_of(name))


def with_keys(item: LevelObject, names: Sequence[str]) -> LevelObject:
    """A key or a door that has its key's colour takes the new key's."""
    result = replace(item, key=tuple(names) if len(names) > 1 else next(iter(names), None))
    if item.role != "finish" and item.key_names and item.color == key_color(item.key_names[0]):
        return replace(result, color=key_color(result.key_names[0]))
    return result


def _above(feet: Vec3, height: float) -> Vec3:
    return feet[0], feet[1] + height, feet[2]


def start(feet: Vec3, yaw: float = 0.0) -> Marker:
    return Marker(role="start", position=feet, rotation=(0, yaw, 0))


def checkpoint(feet: Vec3, yaw: float = 0.0) -> Marker:
    return Marker(role="checkpoint", position=feet, rotation=(0, yaw, 0))


def coin(feet: Vec3) -> Sprite:
    position = _above(feet, _PICKUP_HEIGHT)
    return Sprite(role="coin", position=position, size=(0.5, 0.5), texture=BUILTIN + "coin", color=ROLE_COLORS["coin"])


def key(feet: Vec3, name: str) -> Sprite:
    position = _above(feet, _PICKUP_HEIGHT)
    return Sprite(
        role="key", key=name, position=position, size=(0.7, 0.7), texture=BUILTIN + "key", color=key_color(name)
    )


def door(position: Vec3, rotation: Vec3, size: Vec2, key_name: str) -> Rectangle:
    return Rectangle(
        role="door", key=key_name, position=position, rotation=rotation, size=size, color=key_color(key_name)
    )


def hazard(feet: Vec3) -> Box:
    return Box(role="hazard", position=_above(feet, CLEAR + 0.075), size=(1, 0.15, 1), color=ROLE_COLORS["hazard"])


def finish(feet: Vec3) -> Cylinder:
    color = ROLE_COLORS["finish"]
    return Cylinder(
        role="finish", position=_above(feet, CLEAR + 1), radius=0.6, height=2, open=True, effect="wave", color=color
    )
