"""The baked file. As in the model, each class is also the definition of its JSON.

A field with no description means what the model's field of that name does.
"""

from typing import Annotated, Any, Literal, Union

import msgspec
from msgspec import Meta

from leveleditor.model.groups import Group
from leveleditor.model.roles import (
    Role,
)
from leveleditor.model.settings import Environment, Pawn
from leveleditor.model.shapes import SHAPES, Collider, Crop, Effect, MotionMode, Rectangle, Stairs
from leveleditor.model.values import Vec3

COLOR_PATTERN = "^#([0-9a-fA-F]{3}){1,2}$"
Quaternion = tuple[float, float, float, float]
Color = Annotated[str, Meta(pattern=COLOR_PATTERN)]


def _note(description: str, **limits: Any) -> Meta:
    return Meta(description=description, **limits)


class Baked(msgspec.Struct, kw_only=True, forbid_unknown_fields=True, gc=False):
    """A part of the baked file. No field is ever left out."""


class Bounds(Baked, kw_only=True):
    """A box along the world's axes."""

    min: Annotated[Vec3, _note("The least corner.")]
    max: Annotated[Vec3, _note("The greatest corner.")]


class Volume(Baked, kw_only=True):
    """A rounded box in the world: all points within `radius` of a box. Any of its measures may be 0."""

    centre: Annotated[Vec3, _note("In the world.")]
    quaternion: Annotated[Quaternion, _note("The rotation, as [x, y, z, w].")]
    axes: Annotated[tuple[Vec3, Vec3, Vec3], _note("The box's own X, Y and Z in the world.")]
    half_size: Annotated[Vec3, _note("Half the box's size along its axes, before rounding.")]
    radius: Annotated[float, _note("The rounding. A ball has no half_size; a capsule has one along its Y.", ge=0)]


class BakedMotion(Baked, kw_only=True):
    """How an object moves."""

    path: tuple[Vec3, ...]
    speed: float
    mode: MotionMode
    pause: float
    phase: float
    points: Annotated[list[Vec3], _note("The positions in the world of one whole cycle, in order.")]
    seconds: Annotated[float, _note("How long a cycle takes, with its pauses; 0 if the object stands still.")]


class BakedBack(Baked, kw_only=True):
    """The look of the -Z face of a rectangle or a box."""

    color: str
    tint: Annotated[Color, _note("The colour to draw with. It multiplies the texture.")]
    texture: Annotated[str | None, _note("A key of images, or else an image's path, relative to this file.")]
    texture_size: float | None
    uv_range: Annotated[Crop, _note("The [u0, v0, u1, v1] that the texture spans, seen from behind, v up.")]


class Rules(Baked, kw_only=True):
    """What a run may cost."""

    lives: int
    grace: float
    kill_height: Annotated[float, _note("Below this Y a life is lost.")]


class Start(Baked, kw_only=True):
    """Where play begins: the pawn's feet and its heading."""

    position: Annotated[Vec3, _note("The pawn's feet.")]
    yaw: Annotated[float, _note("In degrees. 0 looks along -Z, and more turns left.")]


class BakedObject(Baked, kw_only=True, tag_field="shape"):
    id: str
    part_of: Annotated[str | None, _note("For a piece of stairs or of an object with holes: that object's id.")]
    name: str
    role: Role
    blocks: Annotated[bool, _note("Whether the pawn is stopped by it. A door stops blocking once it is open.")]
    position: Vec3
    rotation: Vec3
    quaternion: Annotated[Quaternion, _note("The rotation, as [x, y, z, w].")]
    matrix: Annotated[
        list[float],
        Meta(
            description="From the object's frame to the world, column by column. It does not scale.",
            min_length=16,
            max_length=16,
        ),
    ]
    bounds: Annotated[Bounds, _note("Round what is seen, along the world's axes.")]
    volumes: Annotated[
        list[Volume],
        Meta(
            description="What the pawn meets: the collider, or else the shape. Decor has them too, and play ignores it."
        ),
    ]
    color: str
    opacity: float
    gradient: str | None
    tints: Annotated[
        tuple[Color, Color],
        _note("The colours to draw with, at the top and at the bottom. They multiply the texture."),
    ]
    texture: Annotated[str | None, _note("A key of images, or else an image's path, relative to this file.")]
    texture_size: float | None
    texture_crop: Crop
    uv_ranges: Annotated[
        list[Crop],
        _note("The [u0, v0, u1, v1] that a texture spans, v up. A box has six: +X, -X, +Y, -Y, +Z, -Z."),
    ]
    back: BakedBack | None
    effect: Effect | None
    key: str | tuple[str, ...] | None
    keys: Annotated[tuple[str, ...], _note("The key that this gives, or all that it needs; always a list.")]
    collider: Collider | None
    motion: BakedMotion | None
    fragile: bool
    layer: str
    group: str
    member: str
    ignore: tuple[str, ...]
    properties: Any


def _baked_shape(name: str) -> Any:
    kind = SHAPES[name]
    known = (*BakedObject.__struct_fields__, "source", "holes")
    fields: list[tuple[str, Any]] = [
        (each.name, each.type) for each in msgspec.structs.fields(kind) if each.name not in known
    ]
    if kind is Rectangle:
        corners = "In the world, anticlockwise from the front: bottom left, bottom right, top right, top left."
        fields.append(("corners", Annotated[tuple[Vec3, Vec3, Vec3, Vec3], _note(corners)]))
        fields.append(("normal", Annotated[Vec3, _note("Out of the front, of length 1.")]))
    return msgspec.defstruct(
        kind.__name__, fields, bases=(BakedObject,), namespace={"__doc__": kind.__doc__}, tag=name, kw_only=True
    )


BAKED_SHAPES = {name: _baked_shape(name) for name, kind in SHAPES.items() if kind is not Stairs}
AnyBakedShape: Any = Union[*BAKED_SHAPES.values()]


class BakedLevel(Baked, kw_only=True):
    """A level with every default filled in and the maths done. Metres, seconds and degrees; right-handed, Y up."""

    format: Annotated[Literal["leveleditor-baked"], _note("What kind of file this is.")] = "leveleditor-baked"
    version: Annotated[Literal[1], _note("The version of the format.")] = 1
    name: str
    pawn: Pawn
    rules: Rules
    environment: Environment
    music: str
    start: Annotated[Start, _note("Where play begins, also in a level with no start of its own.")]
    bounds: Annotated[Bounds | None, _note("Round what is seen, along the world's axes.")]
    storeys: tuple[float, ...]
    layers: Annotated[list[str], _note("The names of the layers that hold objects.")]
    groups: tuple[Group, ...]
    properties: Any
    images: Annotated[dict[str, str], _note("The built-in textures in use, by name, as data: addresses.")]
    objects: Annotated[list[AnyBakedShape], _note("Everything in the level.")]
