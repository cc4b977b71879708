"""The baked file. As in the model, each class is also the definition of its JSON."""

from typing import Any, Literal, Union

import msgspec

from leveleditor.model.settings import Environment, Group, Pawn
from leveleditor.model.shapes import SHAPES, Collider, Crop, Effect, MotionMode, Rectangle, Role, dimension_fields
from leveleditor.model.values import Vec3

Quaternion = tuple[float, float, float, float]


class Baked(msgspec.Struct, kw_only=True, forbid_unknown_fields=True, gc=False):
    """A part of the baked file. No field is ever left out."""


class Bounds(Baked, kw_only=True):
    """A box along the world's axes."""

    min: Vec3
    max: Vec3


class Volume(Baked, kw_only=True):
    """A rounded box in the world: all points within `radius` of a box. Any of its measures may be 0."""

    centre: Vec3
    quaternion: Quaternion
    axes: tuple[Vec3, Vec3, Vec3]
    half_size: Vec3
    radius: float


class BakedMotion(Baked, kw_only=True):
    """How an object moves."""

    path: tuple[Vec3, ...]
    speed: float
    mode: MotionMode
    points: list[Vec3]
    seconds: float


class Rules(Baked, kw_only=True):
    """What a run may cost."""

    lives: int
    grace: float
    kill_height: float


class Start(Baked, kw_only=True):
    """Where play begins: the pawn's feet and its heading."""

    position: Vec3
    yaw: float


class BakedObject(Baked, kw_only=True, tag_field="shape"):
    id: str
    name: str
    role: Role
    blocks: bool
    position: Vec3
    rotation: Vec3
    quaternion: Quaternion
    matrix: list[float]
    bounds: Bounds
    volumes: list[Volume]
    color: str
    opacity: float
    gradient: str | None
    tints: tuple[str, str]
    texture: str | None
    texture_size: float | None
    texture_crop: Crop
    uv_ranges: list[Crop]
    effect: Effect | None
    key: str | tuple[str, ...] | None
    keys: tuple[str, ...]
    collider: Collider | None
    motion: BakedMotion | None
    fragile: bool
    layer: str
    group: str
    ignore: tuple[str, ...]
    properties: Any


def _baked_shape(name: str) -> Any:
    kind = SHAPES[name]
    types = {field.name: field.type for field in msgspec.structs.fields(kind)}
    fields = [(field, types[field]) for field in dimension_fields(kind)]
    if kind is Rectangle:
        fields += [("corners", tuple[Vec3, Vec3, Vec3, Vec3]), ("normal", Vec3)]
    return msgspec.defstruct(
        kind.__name__, fields, bases=(BakedObject,), namespace={"__doc__": kind.__doc__}, tag=name, kw_only=True
    )


BAKED_SHAPES = {name: _baked_shape(name) for name in SHAPES}
AnyBakedShape: Any = Union[*BAKED_SHAPES.values()]


class BakedLevel(Baked, kw_only=True):
    """A level with every default filled in and the maths done. Metres, seconds and degrees; right-handed, Y up."""

    format: Literal["leveleditor-baked"] = "leveleditor-baked"
    version: Literal[1] = 1
    name: str
    pawn: Pawn
    rules: Rules
    environment: Environment
    start: Start
    bounds: Bounds | None
    storeys: tuple[float, ...]
    layers: list[str]
    groups: tuple[Group, ...]
    properties: Any
    images: dict[str, str]
    objects: list[AnyBakedShape]
