"""Words that messages share."""

from collections.abc import Collection, Sequence

from leveleditor.model.roles import (
    SCENERY_ROLES,
)
from leveleditor.model.shapes import Box, Cylinder, LevelObject, Rectangle

# A plain box is called a wall if it is this many times as long as it is thick, which a step is not.
_SLENDER = 6
# A short wall is this many times as long, and as high, as it is thick.
_SLENDER_BOTH_WAYS = 4
_PLURALS = {
    "ferry": "ferries",
    "switch": "switches",
    "finish": "finishes",
    "box": "boxes",
    "stairs": "flights of stairs",
    "torus": "toruses",
}


def counted(count: int, noun: str, plural: str = "") -> str:
    """Such as "1 row" and "2,000 rows"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def counted_kind(count: int, kind: str) -> str:
    """For what `kind_of` returns."""
    return counted(count, kind, _PLURALS.get(kind, ""))


def listed(names: Sequence[str], most: int = 12) -> str:
    """Such as "a, b and 3 more"."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def is_panel(item: LevelObject) -> bool:
    """Whether it is a rectangle, or a box that is a rectangle with a thickness along its own Z."""
    if not isinstance(item, Box):
        return isinstance(item, Rectangle)
    width, height, depth = item.size
    return (bool(item.back or item.holes) and depth <= min(width, height)) or depth < min(width, height / 2)


def is_flat(item: LevelObject) -> bool:
    """Whether it is wider than it is high, like something to stand on."""
    if isinstance(item, Cylinder):
        return not item.open and item.height < 2 * item.radius
    if not isinstance(item, Rectangle | Box):
        return False
    width, height, depth = (*item.size, 0.0)[:3]
    return depth < min(width, height) if abs(item.rotation[0]) > 45 else height < min(width, depth)


def _kind_of_mechanism(item: LevelObject) -> str:
    if item.motion is None:
        return "bridge" if is_flat(item) else "gate"
    rises = any(abs(y) > abs(x) + abs(z) for x, y, z in item.motion.path)
    return ("lift" if rises else "ferry") if is_flat(item) else "crusher" if rises else "pusher"


def _is_slender(box: Box) -> bool:
    length, height, thickness = box.size
    return length > _SLENDER * thickness or min(length, height) > _SLENDER_BOTH_WAYS * thickness


def kind_of(item: LevelObject) -> str:
    """What a designer would call an object."""
    if item.role not in SCENERY_ROLES:
        return item.role
    if item.role == "solid" and not item.is_fixed_solid:
        return _kind_of_mechanism(item)
    if item.text and item.role == "decor":
        return "sign"
    if isinstance(item, Rectangle):
        return {0.0: "wall", 90.0: "floor"}.get(abs(item.rotation[0]), "slope")
    if isinstance(item, Box) and is_panel(item) and (item.back or item.holes or _is_slender(item)):
        return {0.0: "wall", 90.0: "floor"}.get(abs(item.rotation[0]), "box")
    return "ring" if getattr(item, "open", False) else item.shape.replace("_", " ")


def described(objects: Collection[LevelObject]) -> str:
    """Objects as a step's name speaks of them: "box", or "3 objects"."""
    return f"{len(objects):,} objects" if len(objects) != 1 else kind_of(next(iter(objects)))
