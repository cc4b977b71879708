"""The one kind of edit, and the one kind of news that a document gives of it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from leveleditor.model.kinds import kind_of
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
    """What an edit, an undo or a redo did. `old` holds the changed and removed objects as they were."""

    added: Sequence[str] = ()
    changed: Sequence[str] = ()
    removed: Sequence[str] = ()
    old: Sequence[LevelObject] = ()
    settings: bool = False
    # Another level was opened: nothing known about the last one holds.
    reset: bool = False


def counted(objects: Collection[LevelObject]) -> str:
    """Objects as a step's name speaks of them: "box", or "3 objects"."""
    return f"{len(objects):,} objects" if len(objects) != 1 else kind_of(next(iter(objects)))
