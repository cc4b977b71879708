"""The one kind of edit, and the notification after it, which names the fields so that listeners can skip changes."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import force_setattr as put

from leveleditor.model.level import Settings
from leveleditor.model.shapes import SHAPES, LevelObject, dimension_fields


@dataclass(frozen=True)
class Edit:
    """Objects to put in place of those with their ids, ids to remove, and new settings. An object with no id is new."""

    put: Sequence[LevelObject] = ()
    remove: Collection[str] = ()
    settings: Settings | None = None

    @cached_property
    def displaced(self) -> frozenset[str]:
        """The ids of the objects that would be changed or removed."""
        return frozenset(self.remove).union(item.id for item in self.put if item.id)

    def __add__(self, other: "Edit") -> "Edit":
        return Edit([*self.put, *other.put], [*self.remove, *other.remove], other.settings or self.settings)

    def __bool__(self) -> bool:
        return bool(self.put or self.remove or self.settings)


@dataclass(frozen=True)
class Change:
    """What an edit, an undo or a redo did.

    `old` holds the changed and removed objects as they were, and `new` the added and changed ones as they are.
    """

    added: Sequence[str] = ()
    changed: Sequence[str] = ()
    removed: Sequence[str] = ()
    old: Sequence[LevelObject] = ()
    new: Sequence[LevelObject] = ()
    # The only fields in which objects changed. None if any came, went or became another shape, or the pawn changed.
    fields: frozenset[str] | None = None
    settings: bool = False
    # Another level was opened: nothing known about the last one holds.
    reset: bool = False

    def touches(self, fields: Iterable[str]) -> bool:
        return self.fields is None or not self.fields.isdisjoint(fields)


DIMENSION_FIELDS = frozenset(field for kind in SHAPES.values() for field in dimension_fields(kind))
# An object's volumes are made from these. With its role, they decide what the pawn meets.
GEOMETRY_FIELDS = DIMENSION_FIELDS | {"position", "rotation", "collider", "holes"}
PHYSICAL_FIELDS = GEOMETRY_FIELDS | {"role"}
# What a designer calls an object depends on these.
KIND_FIELDS = DIMENSION_FIELDS | {"role", "rotation", "holes", "back", "motion", "when"}
# The document keeps a table of ids for each of these.
LOOKUP_FIELDS = frozenset({"role", "layer", "group", "motion", "when"})


def differing_fields(old: Sequence[LevelObject], new: Sequence[LevelObject]) -> frozenset[str] | None:
    """The fields in which any pair differs; None if a pair differs in shape."""
    found: list[str] = []
    for before, after in zip(old, new, strict=True):
        # One comparison of whole objects, with the fields found so far made equal, is ten times as fast as one a field.
        probe = before.__copy__()  # type: ignore[attr-defined]
        if type(probe) is not type(after):
            return None
        for field in found:
            if field not in DIMENSION_FIELDS or hasattr(probe, field):
                put(probe, field, getattr(after, field))
        if probe != after:
            found += [field for field in probe.__struct_fields__ if getattr(probe, field) != getattr(after, field)]
    return frozenset(found)


def with_field(item: LevelObject, field: str, value: object) -> LevelObject:
    """As `replace`, but quick: for a value that is already as the model keeps it, and that bears on no other field."""
    changed: LevelObject = item.__copy__()  # type: ignore[attr-defined]
    put(changed, field, value)
    return changed


def with_fields(item: LevelObject, **values: object) -> LevelObject:
    """As `with_field`, for several."""
    changed: LevelObject = item.__copy__()  # type: ignore[attr-defined]
    for field, value in values.items():
        put(changed, field, value)
    return changed
