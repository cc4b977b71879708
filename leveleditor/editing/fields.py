"""Which fields an edit changed, so that each listener can skip the changes that do not concern it."""

from collections.abc import Sequence

from msgspec.structs import force_setattr as put

from leveleditor.model.shapes import SHAPES, LevelObject, dimension_fields

DIMENSION_FIELDS = frozenset(field for kind in SHAPES.values() for field in dimension_fields(kind))
# An object's volumes are made from these. With its role, they decide what the pawn meets.
GEOMETRY_FIELDS = DIMENSION_FIELDS | {"position", "rotation", "collider"}
PHYSICAL_FIELDS = GEOMETRY_FIELDS | {"role"}
# The document keeps a table of ids for each of these.
LOOKUP_FIELDS = frozenset({"role", "layer", "group"})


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
