"""The one kind of edit, and the notification that a document sends after it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from leveleditor.model.level import Settings
from leveleditor.model.shapes import LevelObject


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
