"""What objects do in play. One `RoleSpec` tells every layer what a role is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

BUILTIN = "builtin:"
# In metres. A floor has no thickness, so whatever stood flush on it could be touched from the storey below.
CLEARANCE = 0.03


@dataclass(frozen=True, kw_only=True)
class RoleSpec:
    name: str
    # That of an object which has no colour of its own.
    color: str
    # The first version of the level file that has the role.
    since: int = 1

    # In play. A role that `acts` needs a code in `core/records.py`, and its effect in the kernels.
    blocks: bool = False
    acts: bool = False
    vanishes: bool = False  # when it acts
    may_be_fragile: bool = False
    # Whether it gives the key that it names, needs it, or needs one only if it names one.
    key: Literal["gives", "needs", "may need"] | None = None
    on_markers: bool = False
    only_on_markers: bool = False
    # A level with no start must not begin against it.
    is_unsafe_start: bool = False

    # In the editor. `piece` is what its tool places, as in the level file, with the position measured from the floor.
    piece: Mapping[str, Any] | None = None
    icon: str = ""  # one of the Material Design Icons
    shortcut: str = ""
    hint: str = ""
    is_unique: bool = False  # it is not copied with its storey
    rank: int = 6  # the outliner lists the lowest first, so game pieces come before scenery

    # In pictures. A badge is the built-in texture of the role's name, shown over the object.
    has_badge: bool = False
    pattern: Literal["stripes", "chequer", "keyhole", "glow"] | None = None
    # On a printed plan: an SVG path 2 units wide, distinct in black and white too.
    symbol: str = ""

    @property
    def is_scenery(self) -> bool:
        """Whether it is part of the building, and no game piece."""
        return not self.acts and not self.on_markers


# fmt: off
_SPECS = (
    RoleSpec(name="solid", color="#b4b4b4", blocks=True, rank=9),
    RoleSpec(name="decor", color="#9aa7b0", rank=8),
    RoleSpec(
        name="start", color="#3fb8f0", on_markers=True,
        piece={"shape": "marker"},
        icon="human-handsdown", shortcut="Shift+S", hint="Click: put the start here · drag: aim it",
        is_unique=True, rank=0,
        has_badge=True, symbol="M0-1.2 .9 1 0 .5-.9 1Z",
    ),
    RoleSpec(
        name="checkpoint", color="#9d7bff", acts=True, on_markers=True,
        piece={"shape": "marker"},
        icon="map-marker", hint="Click: place a checkpoint, which players do not see · drag: aim it", rank=2,
        has_badge=True, symbol="M0-1 1 0 0 1-1 0Z",
    ),
    RoleSpec(
        name="coin", color="#ffc933", acts=True, vanishes=True,
        piece={"shape": "sprite", "position": (0, 0.9, 0), "size": (0.5, 0.5), "texture": BUILTIN + "coin"},
        icon="star-circle", shortcut="C", hint="Click: place a coin", rank=7,
        has_badge=True, pattern="glow", symbol="M0-.55a.55.55 0 1 0 0 1.1a.55.55 0 1 0 0-1.1Z",
    ),
    RoleSpec(
        name="key", color="#f0a030", acts=True, vanishes=True, key="gives",
        piece={"shape": "sprite", "position": (0, 0.9, 0), "size": (0.7, 0.7), "texture": BUILTIN + "key"},
        icon="key-variant", shortcut="K", hint="Click: place a key, which opens the doors of its name", rank=3,
        has_badge=True, pattern="glow", symbol="M-.05-.2A.55.55 0 1 0-.05.2H.3V.6H.58V.2H.75V.6H1.05V-.2Z",
    ),
    RoleSpec(
        name="door", color="#f0a030", blocks=True, acts=True, vanishes=True, key="needs",
        icon="door", shortcut="Shift+K", rank=4,
        hint="Click a wall: cut an opening and fill it with a door · click a doorway: fill it · drag: set its width",
        pattern="keyhole",
        symbol="M-.8-.2H-.5V-.5a.5.5 0 0 1 1 0V-.2H.8V1H-.8ZM-.25-.2H.25V-.5a.25.25 0 0 0-.5 0Z",
    ),
    RoleSpec(
        name="hazard", color="#e5402f", acts=True, may_be_fragile=True, is_unsafe_start=True,
        piece={"shape": "box", "position": (0, CLEARANCE + 0.075, 0), "size": (1, 0.15, 1)},
        icon="fire", shortcut="Z", rank=5,
        hint="Click: place a hazard, which costs a life, or fill a pit · drag from corner to corner: cover an area",
        pattern="stripes", symbol="M-.9-.5-.5-.9 0-.4.5-.9.9-.5.4 0 .9.5.5.9 0 .4-.5.9-.9.5-.4 0Z",
    ),
    RoleSpec(
        name="finish", color="#35e07a", acts=True, key="may need", is_unsafe_start=True,
        piece={"shape": "cylinder", "position": (0, CLEARANCE + 1, 0), "radius": 0.6, "height": 2, "open": True,
               "effect": "wave"},
        icon="flag-checkered", shortcut="Shift+F", hint="Click: place a finish", is_unique=True, rank=1,
        has_badge=True, pattern="chequer",
        symbol="M0-1.2.32-.44 1.14-.37.52.17.71.97 0 .55-.71.97-.52.17-1.14-.37-.32-.44Z",
    ),
    RoleSpec(
        name="switch", color="#ff8a3d", since=2, acts=True,
        piece={"shape": "cylinder", "position": (0, CLEARANCE + 0.04, 0), "radius": 0.45, "height": 0.08, "sides": 16},
        icon="gesture-tap-button", shortcut="Shift+W", rank=3,
        hint="Click: place a switch · drag onto a gate, or anything else: wire the switch to it",
        has_badge=True, pattern="glow", symbol="M-.95.7V.2H-.55V-.5H.55V.2H.95V.7Z",
    ),
    RoleSpec(
        name="teleporter", color="#c65bff", since=2, acts=True, is_unsafe_start=True,
        piece={"shape": "cylinder", "position": (0, CLEARANCE + 1, 0), "radius": 0.55, "height": 2, "sides": 16,
               "effect": "wave"},
        icon="swap-horizontal-circle", shortcut="O", rank=4,
        hint="Drag from one place to another: a pair of teleporters · Shift: one way only",
        has_badge=True, pattern="glow",
        symbol="M0-1a1 1 0 1 0 0 2a1 1 0 1 0 0-2ZM0-.55a.55.55 0 1 1 0 1.1a.55.55 0 1 1 0-1.1Z",
    ),
    RoleSpec(
        name="arrival", color="#c65bff", since=2, acts=True, on_markers=True, only_on_markers=True, rank=4,
        has_badge=True, symbol="M0 1-.9 0H-.35V-1H.35V0H.9Z",
    ),
    RoleSpec(
        name="spring", color="#2fd6c3", since=2, acts=True, is_unsafe_start=True,
        piece={"shape": "cylinder", "position": (0, CLEARANCE + 0.05, 0), "radius": 0.55, "height": 0.1, "sides": 8},
        icon="chevron-triple-up", shortcut="Shift+U", rank=5,
        hint="Click: place a spring · drag onto a ledge: make it throw that high",
        has_badge=True, pattern="glow", symbol="M0-1 .9-.1V.35L0-.5-.9.35V-.1ZM0-.1.9.7V1.1L0 .35-.9 1.1V.7Z",
    ),
)
# fmt: on
ROLES: dict[str, RoleSpec] = {spec.name: spec for spec in _SPECS}

if TYPE_CHECKING:
    Role = str
else:
    Role = Literal[*ROLES]


def roles_where(test: Callable[[RoleSpec], object]) -> tuple[Role, ...]:
    return tuple(name for name, spec in ROLES.items() if test(spec))


BLOCKING_ROLES = roles_where(lambda spec: spec.blocks)
PASSABLE_ROLES = roles_where(lambda spec: not spec.blocks)
MARKER_ROLES = roles_where(lambda spec: spec.on_markers)
LOCKED_ROLES = roles_where(lambda spec: spec.key in ("needs", "may need"))
KEYED_ROLES = roles_where(lambda spec: spec.key)
SCENERY_ROLES = roles_where(lambda spec: spec.is_scenery)
BADGED_ROLES = roles_where(lambda spec: spec.has_badge)
