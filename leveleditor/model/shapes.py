"""The objects of a level. Each class is also the definition of its JSON, its rows in the inspector and its tools."""

from collections.abc import Callable
from copy import copy
from itertools import compress
from operator import attrgetter, is_not
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, NamedTuple, TypeVar, Union

from msgspec.structs import asdict, replace
from msgspec.structs import force_setattr as put

from leveleditor.model import values
from leveleditor.model.errors import LevelError
from leveleditor.model.fields import COORDINATE, LENGTH, SHARE, Limits, Record, about, check_fields, count, fields_of
from leveleditor.model.holes import Hole, cells_of
from leveleditor.model.roles import (
    BLOCKING_ROLES,
    BUILTIN,
    LOCKED_ROLES,
    MARKER_ROLES,
    PASSABLE_ROLES,
    ROLES,
    SCENERY_ROLES,
    Role,
)
from leveleditor.model.values import ZERO, Vec2, Vec3

MotionMode = Literal["bounce", "loop", "restart"]
Effect = Literal["wave"]
SwitchAction = Literal["on", "off", "toggle"]
# Left, bottom, right and top, as shares of an image.
Crop = tuple[float, float, float, float]


DEFAULT_COLOR = ROLES["solid"].color
DEFAULT_KEY = "key"
DEFAULT_SIGNAL = "switch"
# In `when`, this goes before a signal that must be off.
NOT = "!"
WHOLE_IMAGE: Crop = (0.0, 0.0, 1.0, 1.0)
_MAX_SIDES = 4096
MAX_STEPS = 1000
# In metres. The work of lighting grows with the cube of it.
MAX_GLOW_RANGE = 20
_NO_TEXT = ""
_DURATION = Limits(0, unit="s", step=0.1)


class Collider(Record, frozen=True, kw_only=True):
    """A box in an object's frame that stands in for its shape."""

    size: Annotated[Vec3, about("Along the object's own X, Y and Z.", Limits(0), title="Box size")]
    offset: Annotated[Vec3, about("From the centre, along the object's axes.", COORDINATE, title="Box offset")] = ZERO


class Motion(Record, frozen=True, kw_only=True):
    """Offsets from an object's position, along the world's axes, that it passes through."""

    path: Annotated[tuple[Vec3, ...], about("Offsets from the object's position, along the world's axes.")]
    speed: Annotated[float, about("Metres a second.", Limits(0, unit="m/s", step=0.1))] = 2.0
    mode: Annotated[
        MotionMode,
        about(
            "From the last point: back the same way (bounce), straight back (loop), or in a jump (restart).",
            title="At the end",
        ),
    ] = "bounce"
    pause: Annotated[float, about("Seconds of rest at the position and at each point.", _DURATION, since=2)] = 0.0
    phase: Annotated[
        float, about("Seconds into the cycle when play begins.", _DURATION._replace(low=COORDINATE.low), since=2)
    ] = 0.0


def _texture(value: Any, what: str) -> str | None:
    texture = values.text(value, what)
    return texture.lower() if texture[: len(BUILTIN)].lower() == BUILTIN else texture or None


_TEXTURE = about("An image's path, relative to this file, or builtin:NAME.", check=_texture)
_TILE = about("Metres a tile. Without it, the texture is stretched.", LENGTH, title="Tile size", unset="stretched")


class Back(Record, frozen=True, kw_only=True):
    """Another colour and texture for the -Z face of a rectangle or a box."""

    color: Annotated[str, about("sRGB, as #rrggbb or #rgb.", check=values.color)] = DEFAULT_COLOR
    texture: Annotated[str | None, _TEXTURE] = None
    texture_size: Annotated[float | None, _TILE] = None


class Glow(Record, frozen=True, kw_only=True):
    """The light that an object gives. Walls stop it."""

    color: Annotated[
        str | None, about("Without it, the object's own.", check=values.color, title="Light colour", unset="its own")
    ] = None
    range: Annotated[float, about("How far it reaches, in metres.", Limits(0, MAX_GLOW_RANGE, step=0.5))] = 6.0
    strength: Annotated[float, about("1 lights a wall close by as daylight would.", Limits(0, 4, "", 0.05))] = 1.0


def _crop(value: Any, what: str) -> tuple[float, ...] | None:
    crop = tuple(values.number(side, what, SHARE.low, SHARE.high) for side in values.items(value, what))
    if len(crop) != 4 or crop[0] > crop[2] or crop[1] > crop[3]:
        raise LevelError(f"{what} must be left, bottom, right and top, in that order, not {list(crop)}")
    return None if crop == WHOLE_IMAGE else crop


def _keys(value: Any, what: str) -> str | tuple[str, ...]:
    if isinstance(value, str):
        return values.text(value, what)
    return tuple(values.text(name, what) for name in values.items(value, what))


def _signal(value: Any, what: str) -> str:
    if not (name := values.text(value, what)) or name.startswith(NOT):
        raise LevelError(f'{what} must be a name that does not begin with "{NOT}", not {values.quoted(value)}')
    return name


def _conditions(value: Any, what: str) -> tuple[str, ...]:
    terms = tuple(values.text(term, what) for term in values.items(value, what))
    for term in terms:
        if term.removeprefix(NOT)[:1] in ("", NOT):
            raise LevelError(f'{what} must list signals, as "a" for on and "{NOT}a" for off, not {values.quoted(term)}')
    return terms


def _coins(value: Any, what: str) -> int | str:
    if isinstance(value, str) and value != "all":
        raise LevelError(f'{what} must be a count or "all", not {values.quoted(value)}')
    return value if value == "all" else values.whole(value, what, 0, values.MAX_LENGTH)


class ShapePreset(NamedTuple):
    """A tool that stands a shape on a floor."""

    name: str
    title: str
    icon: str  # one of the Material Design Icons
    # From the radius that is dragged and the walls' height. The position is measured from the floor.
    fields: Callable[[float, float], dict[str, Any]]
    radius: float = 0.5  # for a click with no drag
    uses_height: bool = False


class LevelObject(Record, frozen=True, kw_only=True, tag_field="shape", gc=False):
    """What all shapes have. An empty `id` is filled in by the `Level`."""

    presets: ClassVar[tuple[ShapePreset, ...]] = ()
    # The first version of the level file that has the shape.
    since: ClassVar[int] = 1
    _dimensions: ClassVar[list[tuple[str, values.Memoized[Any]]]]

    # fmt: off
    id: Annotated[str, about("Any unique text.")] = ""
    name: Annotated[str, about("For people.")] = ""
    role: Annotated[Role, about(f"What the object does in play. Only {' and '.join(BLOCKING_ROLES)} block.")] = "solid"
    position: Annotated[Vec3, about("The centre; of a marker, the pawn's feet.", COORDINATE)] = ZERO
    rotation: Annotated[Vec3, about(
        "[pitch, yaw, roll] in degrees, as Ry(yaw) Rx(pitch) Rz(roll). Yaw 0 looks along -Z.", check=values.rotation,
    )] = ZERO
    color: Annotated[str, about("sRGB, as #rrggbb or #rgb.", check=values.color)] = DEFAULT_COLOR
    opacity: Annotated[float, about("From 0, clear, to 1.", SHARE)] = 1.0
    gradient: Annotated[str | None, about("A second colour, at the bottom edge.", check=values.color)] = None
    texture: Annotated[str | None, _TEXTURE] = None
    texture_size: Annotated[float | None, _TILE] = None
    texture_crop: Annotated[Crop | None, about(
        "The part of a stretched image that is shown: [left, bottom, right, top].", SHARE, check=_crop,
    )] = None
    back: Annotated[Back | None, about("Another look for the -Z face of a rectangle or a box.", since=2)] = None
    holes: Annotated[tuple[Hole, ...], about("Boxes that are cut out of a rectangle or a box.", since=2)] = ()
    effect: Annotated[Effect | None, about("A wall of energy in the object's colour.")] = None
    glow: Annotated[Glow | None, about("Makes it shine, and light its surroundings.", since=2)] = None
    text: Annotated[str, about("Words shown on both faces of a rectangle, as large as fits.", since=2)] = ""
    key: Annotated[str | tuple[str, ...] | None, about(
        "The key that a key gives, or that a door or a finish needs. Of a list, all are needed.", check=_keys,
    )] = None
    collider: Annotated[Collider | None, about("A box in the object's frame that stands in for its shape.")] = None
    motion: Annotated[Motion | None, about("A path to follow. A solid that moves carries, pushes and crushes.")] = None
    fragile: Annotated[bool, about("A hazard that vanishes when it is hit.")] = False
    coins: Annotated[int | Literal["all"] | None, about(
        'How many coins a door or a finish needs, or "all". A door that has this and no key needs no key.',
        count(0, 10**6), check=_coins, since=2, roles=LOCKED_ROLES,
    )] = None
    signal: Annotated[str, about(
        "The signal that a switch acts on.", check=_signal, since=2, roles=("switch",),
    )] = DEFAULT_SIGNAL
    action: Annotated[SwitchAction, about("What a touch does to the signal.", since=2, roles=("switch",))] = "on"
    seconds: Annotated[float | None, about(
        "How long after the last touch the signal goes off again.", _DURATION._replace(low=0.01),
        title="Timer", unset="stays on", since=2, roles=("switch",),
    )] = None
    target: Annotated[str, about(
        "The id of the arrival marker, or of the other teleporter, that a teleporter leads to.",
        since=2, roles=("teleporter",),
    )] = ""
    launch: Annotated[float, about(
        "How far a spring makes the pawn's feet rise.", Limits(0.01, 10_000, step=0.25), since=2, roles=("spring",),
    )] = 4.0
    when: Annotated[tuple[str, ...], about(
        f'It is there only while all these hold: "a" for a signal that is on, and "{NOT}a" for one that is off.',
        check=_conditions, title="Only when", since=2,
    )] = ()
    message: Annotated[str, about("Shown to the player on touching it.", since=2, roles=PASSABLE_ROLES)] = ""
    required: Annotated[bool, about("The claim that no route to a finish avoids touching it.", since=2)] = False
    layer: Annotated[str, about("A layer's name.")] = ""
    group: Annotated[str, about("A group's id.")] = ""
    member: Annotated[str, about("In a part: the id that it shares with its twin in each copy.", since=2)] = ""
    ignore: Annotated[tuple[str, ...], about("Codes of problems not to report for this object.")] = ()
    source: Annotated[Any, about("What an importer keeps, to write back.")] = None
    properties: Annotated[Any, about("Your own JSON, kept as it is.")] = None
    # fmt: on

    @property
    def shape(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def blocks(self) -> bool:
        return self.role in BLOCKING_ROLES

    @property
    def is_sheet(self) -> bool:
        """Whether it is a surface with no inside, which is seen from both sides."""
        return False

    @property
    def textures(self) -> list[str]:
        """Those of its front and its back."""
        return [side.texture for side in (self, self.back) if side and side.texture]

    @property
    def key_names(self) -> tuple[str, ...]:
        """The key that this gives, or all the keys that it needs."""
        use = ROLES[self.role].key
        if use is None or self.key is None:
            return (DEFAULT_KEY,) if use in ("gives", "needs") and self.coins is None else ()
        return (self.key,) if isinstance(self.key, str) else self.key

    @property
    def signal_names(self) -> tuple[str, ...]:
        """The signal that this sets, and then those that it depends on."""
        return (self.signal,) * (self.role == "switch") + tuple(term.removeprefix(NOT) for term in self.when)

    @property
    def is_fixed_solid(self) -> bool:
        """Whether it always blocks, and always in the same place."""
        return self.role == "solid" and not self.when and self.motion is None

    @property
    def is_fixed_scenery(self) -> bool:
        """Whether it is a part of the building that is always there, in the same place."""
        return self.role in SCENERY_ROLES and not self.when and self.motion is None

    @property
    def is_door_or_gate(self) -> bool:
        """Whether it blocks only at times, as what fills an opening does."""
        return self.role == "door" or (self.role == "solid" and bool(self.when))

    def refusal_of(self, field: str) -> str:
        """Why this object cannot have a field, or nothing if it can."""
        roles = fields_of(LevelObject)[field].roles
        if roles and self.role not in roles:
            allowed = "what does not block" if roles is PASSABLE_ROLES else " or ".join(f"a {role}" for role in roles)
            return f'{field} may be only on {allowed}, and this is a "{self.role}"; remove it, or change the role'
        if field == "seconds" and self.action != "on":
            return f'seconds is for the action "on", not "{self.action}"; remove it, or change the action'
        if field == "text" and not isinstance(self, Rectangle):
            return f"text may be only on a rectangle, not on a {self.shape}; remove it"
        is_refused = field in ("when", "glow") and isinstance(self, Marker)
        return f"{field} cannot be on a marker; remove it" if is_refused else ""

    def __post_init__(self) -> None:
        # Loading runs this for every object. Most repeat a few rotations, colours and sizes, and set little else.
        if type(self.id) is not str or not self.id.isascii():
            put(self, "id", values.text(self.id, "id"))
        if self.position is not ZERO:
            put(self, "position", values.vec3(self.position, "position"))
        try:
            if self.rotation is not ZERO:
                put(self, "rotation", _ROTATIONS[self.rotation])
            if self.color is not DEFAULT_COLOR:
                put(self, "color", _COLORS[self.color])
            for name, checked in self._dimensions:
                put(self, name, checked[getattr(self, name)])
        except (TypeError, ValueError):  # a list or an array; or a mistake, which this finds again
            check_fields(self)
        # Written out, this is ten times as fast as a loop. A test names any field that is missing from it.
        if not (
            self.texture is None
            and self.gradient is None
            and self.texture_size is None
            and self.texture_crop is None
            and self.back is None
            and self.effect is None
            and self.glow is None
            and self.text is _NO_TEXT
            and self.key is None
            and self.collider is None
            and self.motion is None
            and self.source is None
            and self.properties is None
            and self.coins is None
            and self.seconds is None
            and self.name is self.layer is self.group is self.member is self.target is self.message is _NO_TEXT
            and self.fragile is self.required is False
            and self.signal is DEFAULT_SIGNAL
            and self.action == "on"
            and self.launch == 4.0
            and self.when == ()
            and self.opacity == 1.0
            and self.role == "solid"
            and self.ignore == ()
            and self.holes == ()
        ):
            self._check_details()
        self._check_together()

    def _check_building_fields(self) -> None:
        if not isinstance(self, Rectangle | Box):
            field = "holes" if self.holes else "back"
            raise LevelError(f"{field} may be only on a rectangle or a box, not on a {self.shape}; remove that")
        if self.holes:
            cells_of(self.size, self.holes)
            if self.collider:
                cells_of(self.collider.size, self.holes, self.collider.offset)

    def _check_details(self) -> None:
        for name, check in compress(_DETAIL_CHECKS, map(is_not, _get_details(self), _DETAIL_DEFAULTS)):
            put(self, name, value := check(getattr(self, name), name))
            if name in RESTRICTED_FIELDS and value != RESTRICTED_FIELDS[name] and (why := self.refusal_of(name)):
                raise LevelError(why)
        spec = ROLES[self.role]
        if spec.only_on_markers and not isinstance(self, Marker):
            raise LevelError(f'role "{self.role}" may be only on a marker, not on a {self.shape}; change one of them')
        if self.holes or self.back:
            self._check_building_fields()
        if self.key is None and self.motion is None:
            return
        if self.key == DEFAULT_KEY and spec.key in ("gives", "needs") and self.coins is None:
            put(self, "key", None)
        elif isinstance(self.key, tuple) and self.role not in LOCKED_ROLES:
            raise LevelError(f'key may be a list only on a door or a finish; give this "{self.role}" one name')
        if self.motion is not None and self.motion.mode == "restart" and spec.blocks:
            raise LevelError(f'motion of a "{self.role}" cannot jump back with "restart"; use "bounce" or "loop"')


_SIZE = about("Along the object's own X, Y and, if it has depth, Z.", LENGTH)
_RADIUS = about("In metres.", LENGTH)
_WINDINGS = count(1, 32)
_TUBE = about("The radius of the tube.", LENGTH._replace(step=0.01))


class Rectangle(LevelObject, frozen=True, kw_only=True, tag="rectangle"):
    """A sheet in its XY plane, seen and hit from both sides. A floor has pitch -90."""

    size: Annotated[Vec2, _SIZE]

    @property
    def is_sheet(self) -> bool:
        return True


class Box(LevelObject, frozen=True, kw_only=True, tag="box"):
    """A block of `size` (width, height, depth)."""

    size: Annotated[Vec3, _SIZE]


class Stairs(LevelObject, frozen=True, kw_only=True, tag="stairs"):
    """Equal steps that fill a box from below, and rise towards -Z."""

    size: Annotated[Vec3, _SIZE]
    steps: Annotated[int, about("How many there are.", count(1, MAX_STEPS))]

    since = 2


class Sphere(LevelObject, frozen=True, kw_only=True, tag="sphere"):
    """A ball."""

    radius: Annotated[float, _RADIUS]

    presets = (ShapePreset("sphere", "Sphere", "sphere", lambda r, _: {"position": (0, r, 0), "radius": r}),)


def _standing(radius: float, height: float) -> dict[str, Any]:
    return {"position": (0, height / 2, 0), "radius": radius, "height": height}


class Cylinder(LevelObject, frozen=True, kw_only=True, tag="cylinder"):
    """A prism about Y, its first corner on +Z. An open one is a ring of wall."""

    radius: Annotated[float, _RADIUS]
    height: Annotated[float, about("In metres.", LENGTH)]
    sides: Annotated[int, about("At least 4, or 3 if open. The first corner is on +Z.", count(3, _MAX_SIDES))] = 32
    open: Annotated[bool, about("A ring of wall, with no top or bottom.")] = False

    presets = (
        ShapePreset("cylinder", "Cylinder", "cylinder", _standing, uses_height=True),
        ShapePreset(
            "ring", "Ring of Wall", "hexagon-outline", lambda r, h: _standing(r, h) | {"open": True}, 1.5, True
        ),
    )

    @property
    def is_sheet(self) -> bool:
        return self.open

    def _check_together(self) -> None:
        if self.sides < 4 and not self.open:
            raise LevelError(f"sides must be from 4 to {_MAX_SIDES}, not {self.sides}")


def _ring(reach: float, thinness: float) -> Callable[[float, float], dict[str, Any]]:
    """A ring on its rim, whose line reaches that many radii from the centre."""
    return lambda r, _: {"position": (0, r * (reach + 1 / thinness), 0), "radius": r, "tube": r / thinness}


class Torus(LevelObject, frozen=True, kw_only=True, tag="torus"):
    """A ring about Z: a tube of radius `tube` along a circle of radius `radius`."""

    radius: Annotated[float, _RADIUS]
    tube: Annotated[float, _TUBE]

    presets = (ShapePreset("torus", "Torus", "circle-double", _ring(1, 10), radius=1.5),)


class TorusKnot(LevelObject, frozen=True, kw_only=True, tag="torus_knot"):
    """A tube that winds `p` times about Z and `q` times about the ring."""

    radius: Annotated[float, _RADIUS]
    tube: Annotated[float, _TUBE]
    p: Annotated[int, about("Windings about Z.", _WINDINGS, title="Windings")] = 2
    q: Annotated[int, about("Windings about the ring.", _WINDINGS, title="Windings")] = 3

    presets = (ShapePreset("knot", "Torus Knot", "all-inclusive", _ring(1.5, 5)),)


class Sprite(LevelObject, frozen=True, kw_only=True, tag="sprite"):
    """A picture that faces the camera. Its volume is a ball as wide as its longer side."""

    size: Annotated[Vec2, _SIZE]

    presets = (
        ShapePreset(
            "sprite",
            "Sprite",
            "image-outline",
            lambda r, _: {"position": (0, r, 0), "size": (2 * r, 2 * r), "role": "decor"},
        ),
    )

    @property
    def is_sheet(self) -> bool:
        return True


class Marker(LevelObject, frozen=True, kw_only=True, tag="marker"):
    """A start, a checkpoint or an arrival, unseen in play: `position` is the pawn's feet and yaw its heading."""

    role: Annotated[Role, about("What the marker stands for.")] = "start"

    def _check_together(self) -> None:
        if self.role not in MARKER_ROLES:
            allowed = " or ".join(f'"{role}"' for role in MARKER_ROLES)
            raise LevelError(f'role must be {allowed} on a marker, not "{self.role}"')


# Every class above is a shape.
SHAPES: dict[str, type[LevelObject]] = {str(kind.__struct_config__.tag): kind for kind in LevelObject.__subclasses__()}
if TYPE_CHECKING:
    AnyShape = LevelObject
else:
    AnyShape = Union[*SHAPES.values()]


def dimension_fields(kind: type[LevelObject]) -> tuple[str, ...]:
    """The fields that a shape adds to those of every object."""
    return tuple(field for field in kind.__struct_fields__ if field not in LevelObject.__struct_fields__)


_ROTATIONS = values.Memoized(values.rotation, "rotation")
_COLORS = values.Memoized(values.color, "color")
for _kind in SHAPES.values():
    _fields = fields_of(_kind)
    _kind._dimensions = [(name, values.Memoized(_fields[name].check, name)) for name in dimension_fields(_kind)]
_DETAILS = [
    field for name, field in fields_of(LevelObject).items() if name not in ("id", "position", "rotation", "color")
]
_DETAIL_CHECKS, _DETAIL_DEFAULTS = [(each.name, each.check) for each in _DETAILS], [each.default for each in _DETAILS]
_get_details = attrgetter(*(each.name for each in _DETAILS))
# The fields that only some objects can have, with their defaults.
RESTRICTED_FIELDS = {
    each.name: each.default for each in _DETAILS if each.roles or each.name in ("when", "glow", "text")
}


def with_changes(item: LevelObject, **changes: Any) -> LevelObject:
    """As `replace`, but it drops what the changed object can no longer have."""
    probe = copy(item)
    for name in changes.keys() & {"role", "action"}:
        put(probe, name, changes[name])
    dropped = {name: default for name, default in RESTRICTED_FIELDS.items() if probe.refusal_of(name)}
    if item.motion and item.motion.mode == "restart" and probe.blocks:
        dropped["motion"] = replace(item.motion, mode="loop")
    return replace(item, **changes | dropped)


def back_side(item: LevelObject) -> LevelObject:
    """The object with the look of its back."""
    if item.back is None:
        return item
    return replace(item, **asdict(item.back), back=None, gradient=None, texture_crop=None)


ShapeT = TypeVar("ShapeT", bound=LevelObject)


def as_shape(kind: type[ShapeT], item: LevelObject, **changes: Any) -> ShapeT:
    """An object of another shape, with the fields that all objects have. `changes` must give its dimensions."""
    kept = {name: getattr(item, name) for name in LevelObject.__struct_fields__}
    kept["text"] = item.text if kind is Rectangle else ""
    return kind(**kept | changes)
