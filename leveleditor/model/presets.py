"""Ready-made objects for the game's roles, as the tools and the generator place them. `feet` is a point on a floor."""

import colorsys
import zlib
from collections.abc import Sequence
from functools import partial
from operator import add
from typing import Any

from msgspec.structs import replace

from leveleditor.model.roles import BADGED_ROLES, BUILTIN, ROLES, SCENERY_ROLES, Role
from leveleditor.model.shapes import DEFAULT_COLOR, DEFAULT_KEY, DEFAULT_SIGNAL, SHAPES, LevelObject, Marker, Rectangle
from leveleditor.model.values import ZERO, Vec2, Vec3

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
# New signals take these names. None is that of a key, so that "amber" can only mean one thing.
SIGNAL_COLORS = {
    "amber": "#ffb020",
    "teal": "#14b8a6",
    "violet": "#8b6cff",
    "lime": "#9bd628",
    "rose": "#fb6f92",
    "sky": "#4cc2ff",
    "coral": "#ff7452",
    "mint": "#7ee8b5",
}


def is_picture(texture: str) -> bool:
    """Whether it is a role's built-in picture, rather than a surface that tiles."""
    return texture.startswith(BUILTIN) and texture.removeprefix(BUILTIN) in BADGED_ROLES


def tint_of(name: str, saturation: float = 0.7, value: float = 0.9) -> str:
    """A colour that a name always gets, and that similar names do not."""
    bits = zlib.crc32(name.encode())
    channels = colorsys.hsv_to_rgb(bits % 360 / 360, saturation, value - (bits >> 16) % 4 * 0.05)
    return "#" + "".join(f"{round(channel * 255):02x}" for channel in channels)


def mixed(first: str, second: str, share: float) -> str:
    """The colour that lies a share of the way from the first to the second."""
    channels = zip(bytes.fromhex(first[1:7]), bytes.fromhex(second[1:7]), strict=True)
    return "#" + bytes(round(a + (b - a) * min(max(share, 0), 1)) for a, b in channels).hex()


def key_color(name: str) -> str:
    return KEY_COLORS.get(name) or (ROLES["key"].color if name == DEFAULT_KEY else tint_of(name))


def signal_color(name: str) -> str:
    return SIGNAL_COLORS.get(name) or (ROLES["switch"].color if name == DEFAULT_SIGNAL else tint_of(name))


def with_keys(item: LevelObject, names: Sequence[str]) -> LevelObject:
    """A key or a door that has its key's colour takes the new key's."""
    result = replace(item, key=tuple(names) if len(names) > 1 else next(iter(names), None))
    if (
        ROLES[item.role].key != "may need"
        and item.key_names
        and result.key_names
        and item.color == key_color(item.key_names[0])
    ):
        return replace(result, color=key_color(result.key_names[0]))
    return result


def standing(kind: type[LevelObject], feet: Vec3, position: Vec3 = ZERO, **fields: Any) -> Any:
    """An object whose position is given from a point on a floor."""
    x, y, z = map(add, feet, position)
    return kind(position=(x, y, z), **fields)


def piece(role: Role, feet: Vec3, **changes: Any) -> Any:
    """What the role's tool places. A marker takes its role's colour when it is drawn, and so is given none."""
    fields = dict(ROLES[role].piece or {})
    kind = SHAPES[fields.pop("shape")]
    color = DEFAULT_COLOR if kind is Marker else ROLES[role].color
    return standing(kind, feet, **{"role": role, "color": color, **fields, **changes})


def start(feet: Vec3, yaw: float = 0.0) -> Marker:
    return piece("start", feet, rotation=(0, yaw, 0))


def checkpoint(feet: Vec3, yaw: float = 0.0) -> Marker:
    return piece("checkpoint", feet, rotation=(0, yaw, 0))


def arrival(feet: Vec3, yaw: float, object_id: str, color: str = DEFAULT_COLOR) -> Marker:
    return Marker(id=object_id, role="arrival", position=feet, rotation=(0, yaw, 0), color=color)


def key(feet: Vec3, name: str, role: Role = "key") -> LevelObject:
    return piece(role, feet, key=name, color=key_color(name))


def door(position: Vec3, rotation: Vec3, size: Vec2, key_name: str) -> Rectangle:
    return Rectangle(
        role="door", key=key_name, position=position, rotation=rotation, size=size, color=key_color(key_name)
    )


coin, hazard, finish = (partial(piece, role) for role in ("coin", "hazard", "finish"))


def paint_of(item: LevelObject) -> str:
    """An object's colour, or its role's if it has none of its own."""
    if item.color != DEFAULT_COLOR or item.role in SCENERY_ROLES:
        return item.color
    if item.role == "switch":
        return signal_color(item.signal)
    return (
        key_color(item.key_names[0])
        if ROLES[item.role].key in ("gives", "needs") and item.key_names
        else ROLES[item.role].color
    )


def glow_color(item: LevelObject) -> str:
    return (item.glow and item.glow.color) or paint_of(item)


def ink_on(color: str) -> str:
    """Returns the colour of text on a sign: dark or light, whichever reads better."""
    red, green, blue = bytes.fromhex(color[1:])
    return "#15171c" if 0.3 * red + 0.59 * green + 0.11 * blue > 135 else "#ffffff"
