"""The objects of a level. Each class is also the definition of its JSON."""

from typing import Any, Literal, get_args

import msgspec
from msgspec.structs import force_setattr as put

from leveleditor.model import values
from leveleditor.model.errors import LevelError
from leveleditor.model.values import ZERO, Vec2, Vec3

Role = Literal["solid", "decor", "start", "checkpoint", "coin", "key", "door", "hazard", "finish"]
MotionMode = Literal["bounce", "loop", "restart"]
Effect = Literal["wave"]
# Left, bottom, right and top, as shares of an image.
Crop = tuple[float, float, float, float]

ROLES: tuple[Role, ...] = get_args(Role)
MOTION_MODES: tuple[MotionMode, ...] = get_args(MotionMode)
EFFECTS: tuple[Effect, ...] = get_args(Effect)
BLOCKING_ROLES: tuple[Role, ...] = ("solid", "door")
MARKER_ROLES: tuple[Role, ...] = ("start", "checkpoint")
LOCKED_ROLES: tuple[Role, ...] = ("door", "finish")

DEFAULT_COLOR = "#b4b4b4"
DEFAULT_KEY = "key"
BUILTIN = "builtin:"
WHOLE_IMAGE: Crop = (0.0, 0.0, 1.0, 1.0)
MAX_SIDES = 4096
MAX_WINDINGS = 32

_NO_TEXT = ""
_ROTATIONS = values.Known(values.rotation, "rotation")
_COLORS = values.Known(values.color, "color")
_FLAT_SIZES = values.Known(values.size2, "size")
_BOX_SIZES = values.Known(values.size3, "size")


class Record(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, repr_omit_defaults=True):
    """An immutable value that checks and normalises itself."""


class Collider(Record, frozen=True, kw_only=True):
    """A box in an object's frame that stands in for its shape."""

    size: Vec3
    offset: Vec3 = ZERO

    def __post_init__(self) -> None:
        put(self, "size", values.vec3(self.size, "size", 0))
        put(self, "offset", values.vec3(self.offset, "offset"))


class Motion(Record, frozen=True, kw_only=True):
    """Offsets from an object's position, along the world's axes, that it passes through."""

    path: tuple[Vec3, ...]
    speed: float = 2.0
    mode: MotionMode = "bounce"

    def __post_init__(self) -> None:
        put(self, "path", tuple(values.vec3(point, "path") for point in values.items(self.path, "path")))
        put(self, "speed", values.number(self.speed, "speed", 0))
        values.one_of(self.mode, "mode", MOTION_MODES)


class LevelObject(Record, frozen=True, kw_only=True, tag_field="shape", gc=False):
    """What all shapes have. An empty `id` is filled in by the `Level`."""

    id: str = ""
    name: str = ""
    role: Role = "solid"
    position: Vec3 = ZERO
    rotation: Vec3 = ZERO
    color: str = DEFAULT_COLOR
    opacity: float = 1.0
    gradient: str | None = None
    texture: str | None = None
    texture_size: float | None = None
    texture_crop: Crop | None = None
    effect: Effect | None = None
    key: str | tuple[str, ...] | None = None
    collider: Collider | None = None
    motion: Motion | None = None
    fragile: bool = False
    layer: str = ""
    group: str = ""
    ignore: tuple[str, ...] = ()
    source: Any = None
    properties: Any = None

    @property
    def shape(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def blocks(self) -> bool:
        return self.role in BLOCKING_ROLES

    @property
    def key_names(self) -> tuple[str, ...]:
        """The key that this gives, or all the keys that it needs."""
        if self.role not in ("key", *LOCKED_ROLES):
            return ()
        if self.key is None:
            return () if self.role == "finish" else (DEFAULT_KEY,)
        return (self.key,) if isinstance(self.key, str) else self.key

    def __post_init__(self) -> None:
        # Loading runs this for every object, so it makes few calls, and a field at its default is not looked at.
        if type(self.id) is not str or not self.id.isascii():
            put(self, "id", values.text(self.id, "id"))
        if self.position is not ZERO:
            put(self, "position", values.vec3(self.position, "position"))
        try:
            if self.rotation is not ZERO:
                put(self, "rotation", _ROTATIONS[self.rotation])
            if self.color is not DEFAULT_COLOR:
                put(self, "color", _COLORS[self.color])
        except TypeError:  # a list or an array
            put(self, "rotation", values.rotation(self.rotation))
            put(self, "color", values.color(self.color, "color"))
        if (
            self.texture is None
            and self.gradient is None
            and self.texture_size is None
            and self.texture_crop is None
            and self.effect is None
            and self.key is None
            and self.collider is None
            and self.motion is None
            and self.source is None
            and self.properties is None
            and self.name is self.layer is self.group is _NO_TEXT
            and self.fragile is False
            and self.opacity == 1.0
            and self.role == "solid"
            and self.ignore == ()
        ):
            self._check_shape()
        else:
            self._check_details()

    def _check_details(self) -> None:
        if self.role != "solid":
            values.one_of(self.role, "role", ROLES)
        if self.name != "" or self.layer != "" or self.group != "":
            for field in ("name", "layer", "group"):
                values.text(getattr(self, field), field)
        if self.ignore != ():
            put(self, "ignore", tuple(values.text(code, "ignore") for code in values.items(self.ignore, "ignore")))
        if self.source is not None:
            put(self, "source", values.own_json(self.source, "source"))
        if self.properties is not None:
            put(self, "properties", values.own_json(self.properties, "properties"))
        self._check_surface()
        self._check_behaviour()
        self._check_shape()

    def _check_surface(self) -> None:
        if self.opacity != 1:
            put(self, "opacity", values.number(self.opacity, "opacity", 0, 1))
        if self.gradient is not None:
            put(self, "gradient", values.color(self.gradient, "gradient"))
        if self.texture is not None:
            texture = values.text(self.texture, "texture")
            put(self, "texture", texture.lower() if texture[: len(BUILTIN)].lower() == BUILTIN else texture or None)
        if self.texture_size is not None:
            put(self, "texture_size", values.length(self.texture_size, "texture_size"))
        if self.texture_crop is not None:
            crop = tuple(
                values.number(side, "texture_crop", 0, 1) for side in values.items(self.texture_crop, "texture_crop")
            )
            if len(crop) != 4 or crop[0] > crop[2] or crop[1] > crop[3]:
                raise LevelError(f"texture_crop must be left, bottom, right and top, in that order, not {list(crop)}")
            put(self, "texture_crop", None if crop == WHOLE_IMAGE else crop)
        if self.effect is not None:
            values.one_of(self.effect, "effect", EFFECTS)

    def _check_behaviour(self) -> None:
        if self.key == DEFAULT_KEY and self.role in ("key", "door"):
            put(self, "key", None)
        elif isinstance(self.key, str):
            values.text(self.key, "key")
        elif self.key is not None:
            if self.role not in LOCKED_ROLES:
                raise LevelError(f'key may be a list only on a door or a finish; give this "{self.role}" one name')
            put(self, "key", tuple(values.text(name, "key") for name in values.items(self.key, "key")))
        if self.collider is not None:
            put(self, "collider", values.record(self.collider, "collider", Collider))
        if self.motion is not None:
            put(self, "motion", values.record(self.motion, "motion", Motion))
            if self.blocks:
                raise LevelError(f'motion is for roles that do not block, and "{self.role}" does; change the role')
        if self.fragile is not False:
            put(self, "fragile", values.flag(self.fragile, "fragile"))

    def _check_shape(self) -> None:
        """Checks the fields that a shape adds."""


class Rectangle(LevelObject, frozen=True, kw_only=True, tag="rectangle"):
    """A sheet in its XY plane, seen and hit from both sides. A floor has pitch -90."""

    size: Vec2

    def _check_shape(self) -> None:
        try:
            put(self, "size", _FLAT_SIZES[self.size])
        except TypeError:
            put(self, "size", values.size2(self.size, "size"))


class Box(LevelObject, frozen=True, kw_only=True, tag="box"):
    """A block of `size` (width, height, depth)."""

    size: Vec3

    def _check_shape(self) -> None:
        try:
            put(self, "size", _BOX_SIZES[self.size])
        except TypeError:
            put(self, "size", values.size3(self.size, "size"))


class Sphere(LevelObject, frozen=True, kw_only=True, tag="sphere"):
    """A ball."""

    radius: float

    def _check_shape(self) -> None:
        put(self, "radius", values.length(self.radius, "radius"))


class Cylinder(LevelObject, frozen=True, kw_only=True, tag="cylinder"):
    """A prism about Y, its first corner on +Z. An open one is a ring of wall."""

    radius: float
    height: float
    sides: int = 32
    open: bool = False

    def _check_shape(self) -> None:
        put(self, "radius", values.length(self.radius, "radius"))
        put(self, "height", values.length(self.height, "height"))
        put(self, "open", values.flag(self.open, "open"))
        put(self, "sides", values.whole(self.sides, "sides", 3 if self.open else 4, MAX_SIDES))


class Torus(LevelObject, frozen=True, kw_only=True, tag="torus"):
    """A ring about Z: a tube of radius `tube` along a circle of radius `radius`."""

    radius: float
    tube: float

    def _check_shape(self) -> None:
        put(self, "radius", values.length(self.radius, "radius"))
        put(self, "tube", values.length(self.tube, "tube"))


class TorusKnot(LevelObject, frozen=True, kw_only=True, tag="torus_knot"):
    """A tube that winds `p` times about Z and `q` times about the ring."""

    radius: float
    tube: float
    p: int = 2
    q: int = 3

    def _check_shape(self) -> None:
        put(self, "radius", values.length(self.radius, "radius"))
        put(self, "tube", values.length(self.tube, "tube"))
        put(self, "p", values.whole(self.p, "p", 1, MAX_WINDINGS))
        put(self, "q", values.whole(self.q, "q", 1, MAX_WINDINGS))


class Sprite(LevelObject, frozen=True, kw_only=True, tag="sprite"):
    """A picture that faces the camera. Its volume is a ball as wide as its longer side."""

    size: Vec2

    def _check_shape(self) -> None:
        put(self, "size", values.size2(self.size, "size"))


class Marker(LevelObject, frozen=True, kw_only=True, tag="marker"):
    """A start or a checkpoint, unseen in play: `position` is the pawn's feet and yaw its heading."""

    role: Role = "start"

    def _check_shape(self) -> None:
        if self.role not in MARKER_ROLES:
            raise LevelError(f'role must be "start" or "checkpoint" on a marker, not "{self.role}"')


AnyShape = Rectangle | Box | Sphere | Cylinder | Torus | TorusKnot | Sprite | Marker
SHAPES: dict[str, type[LevelObject]] = {kind.__struct_config__.tag: kind for kind in get_args(AnyShape)}


def dimension_fields(kind: type[LevelObject]) -> tuple[str, ...]:
    """The fields that a shape adds to those of every object."""
    return tuple(field for field in kind.__struct_fields__ if field not in LevelObject.__struct_fields__)
