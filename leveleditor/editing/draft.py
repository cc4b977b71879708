"""The level as an edit would leave it. What follows from the edit is added here, before any of it is done."""

from collections import defaultdict
from typing import Protocol

from msgspec.structs import replace

from leveleditor.geometry.arrays import Floats
from leveleditor.model.groups import Group, GroupTree
from leveleditor.model.level import Settings, random_id
from leveleditor.model.shapes import LevelObject

# By id; None for an object that does not exist.
ObjectsById = dict[str, LevelObject | None]


class State(Protocol):
    """What a draft reads of the document."""

    objects: dict[str, LevelObject]
    by_group: defaultdict[str, set[str]]
    dynamic: set[str]
    settings: Settings

    @property
    def groups(self) -> GroupTree: ...

    def in_box(self, low: Floats, high: Floats) -> list[LevelObject]: ...


class Draft:
    def __init__(self, before: State, changes: ObjectsById, settings: Settings | None) -> None:
        self.before, self.changes, self._settings = before, changes, settings
        has_new_groups = settings is not None and settings.groups != before.settings.groups
        self.groups = GroupTree(settings.groups) if settings and has_new_groups else before.groups
        self._groups_changed = False
        # The changed objects that are in each group now.
        self._joined: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for item in filter(None, changes.values()):
            if item.group:
                self._joined[item.group][item.id] = None

    @property
    def settings(self) -> Settings | None:
        if not self._groups_changed:
            return self._settings
        return replace(self._settings or self.before.settings, groups=tuple(self.groups.by_id.values()))

    def get(self, object_id: str) -> LevelObject | None:
        return self.changes[object_id] if object_id in self.changes else self.before.objects.get(object_id)

    def old_objects_in(self, group_id: str) -> list[LevelObject]:
        return [self.before.objects[key] for key in sorted(self.before.by_group.get(group_id, ()))]

    def objects_in(self, group_id: str) -> list[LevelObject]:
        """Those that were there before come first."""
        ids = dict.fromkeys(sorted(self.before.by_group.get(group_id, ()))) | self._joined.get(group_id, {})
        return [item for item in map(self.get, ids) if item and item.group == group_id]

    def put(self, member: LevelObject | Group) -> None:
        if isinstance(member, LevelObject):
            self.changes[member.id] = member
            self._joined[member.group][member.id] = None
        elif member != self.groups.by_id.get(member.id):
            self._own_groups().put(member)

    def remove(self, member: LevelObject | Group) -> None:
        if isinstance(member, LevelObject):
            self.changes[member.id] = None
        elif member.id in self.groups.by_id:
            self._own_groups().remove(member.id)

    def fresh_id(self) -> str:
        while (key := random_id(self.before.objects)) in self.before.objects or key in self.changes:
            pass
        return key

    def _own_groups(self) -> GroupTree:
        if self.groups is self.before.groups:
            self.groups = GroupTree(self.groups.by_id.values())
        self._groups_changed = True
        return self.groups
