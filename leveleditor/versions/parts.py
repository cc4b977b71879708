"""Before a merge, carries the changes to a part into the copies that a side has added, moved or removed.

Such a copy gets the merged part in all three versions, each in its own frame. Its members then differ only by what
was done to the copy as a whole, so they merge as any objects do.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any

from msgspec.structs import replace

from leveleditor.geometry.parts import Key, Member, are_alike, contents, for_copies
from leveleditor.model.groups import Group, GroupTree
from leveleditor.model.level import Level
from leveleditor.model.shapes import LevelObject
from leveleditor.versions.numbering import free_id

# Merges the base's, our and their version of an object. It gives None if they conflict.
MergeFields = Callable[[LevelObject, LevelObject, LevelObject], LevelObject | None]
# The members that are new or changed, and None for those that are gone.
Changes = dict[Key, Member | None]

_ORIGIN = Group(id="")
_FRAME = attrgetter("part", "position", "rotation", "mirrored", "own_names")


class _Version:
    """A level that can be changed a member at a time."""

    def __init__(self, level: Level) -> None:
        self._level, self._is_changed = level, False
        self.tree = GroupTree(level.groups)
        self._by_group = defaultdict[str, dict[str, LevelObject]](dict)
        for item in level.objects:
            self._by_group[item.group][item.id] = item

    def members(self, copy_id: str) -> dict[Key, Member]:
        return contents(self.tree, lambda key: self._by_group[key].values(), copy_id)

    def definition(self, copy_id: str) -> dict[Key, Member]:
        """The part in its own frame, with nothing that is one copy's. A member's id is made of its key."""
        members = self.members(copy_id)
        ids = {each.id: repr(key) for key, each in members.items()}
        (local,) = for_copies(self.tree, list(members.values()), self.tree[copy_id], [_ORIGIN])
        return {
            key: replace(
                each, id=ids[each.id], group="", layer="", source=None, target=ids.get(each.target, each.target)
            )
            if isinstance(each, LevelObject)
            else each
            for key, each in zip(members, local, strict=True)
        }

    def put(self, member: Member) -> None:
        self._is_changed = True
        if isinstance(member, Group):
            self.tree.put(member)
        else:
            self._by_group[member.group][member.id] = member

    def remove(self, member: Member) -> None:
        self._is_changed = True
        if isinstance(member, Group):
            self.tree.remove(member.id)
        else:
            del self._by_group[member.group][member.id]

    def level(self) -> Level:
        if not self._is_changed:
            return self._level
        objects = tuple(item for members in self._by_group.values() for item in members.values())
        return replace(self._level, objects=objects, groups=tuple(self.tree.by_id.values()))


def with_merged_parts(levels: Sequence[Level], merge_fields: MergeFields) -> list[Level]:
    """`levels` are the base, ours and theirs."""
    if not any(group.part for group in levels[0].groups):
        return list(levels)
    versions = list(map(_Version, levels))
    taken = {each.id for level in levels for each in level.objects} | {g.id for level in levels for g in level.groups}
    tree = versions[0].tree
    # Inner parts go first, since they are members of the outer ones.
    for part in sorted(tree.copies, key=lambda part: len(tree.subtree(tree.copies[part][0]))):
        copies = [list(each.tree.copies[part]) for each in versions]
        every = {key for ids in copies for key in ids}
        still = {key for key in every if len({_FRAME(each.tree[key]) for each in versions}) == 1}
        if not all(copies) or still == every:
            continue
        base, *sides = (each.definition(min(still or ids)) for each, ids in zip(versions, copies, strict=True))
        changes = _changes(base, sides[0], sides[1], merge_fields)
        for copy_id in sorted(every - still) if changes else ():
            known = {key: member for each in versions for key, member in each.members(copy_id).items()}
            for version in (each for each in versions if each.tree[copy_id].part == part):
                _carry(version, version.tree[copy_id], base, changes, known, taken)
    return [each.level() for each in versions]


def _changes(
    base: dict[Key, Member], ours: dict[Key, Member], theirs: dict[Key, Member], merge_fields: MergeFields
) -> Changes:
    """A member that conflicts is left out, so that the merge reports it."""
    found: Changes = {}
    for key in base | ours | theirs:
        was, mine, other = base.get(key), ours.get(key), theirs.get(key)
        if _are_same(mine, was):
            if not _are_same(other, was):
                found[key] = other
        elif _are_same(other, was) or _are_same(other, mine):
            found[key] = mine
        elif isinstance(was, LevelObject) and isinstance(mine, LevelObject) and isinstance(other, LevelObject):
            found |= {key: both} if (both := merge_fields(was, mine, other)) else {}
    return found


def _are_same(first: Member | None, second: Member | None) -> bool:
    if first is None or second is None:
        return first is second
    return are_alike([first], [second]) and _target(first) == _target(second)


def _target(member: Member | None) -> str:
    return member.target if isinstance(member, LevelObject) else ""


def _carry(
    version: _Version, copy: Group, base: dict[Key, Member], changes: Changes, known: dict[Key, Member], taken: set[str]
) -> None:
    """`known` is this copy's members in any version, and gains the new ones: each has one id in all versions."""
    own = version.members(copy.id)
    gone = {key for key, member in changes.items() if member is None}
    for key in [key for key in own if any(key[: end + 1] in gone for end in range(len(key)))]:
        version.remove(own.pop(key))
    kept = {key: member for key in sorted(changes, key=len) if (member := changes[key])}
    if not kept:
        return
    layer = next((each.layer for each in own.values() if isinstance(each, LevelObject)), "")
    own[()] = copy
    (twins,) = for_copies(version.tree, list(kept.values()), _ORIGIN, [copy])
    for key, twin in zip(kept, twins, strict=True):
        if (holder := own.get(key[:-1])) is None:  # The other side took its group away.
            continue
        was: Any = own.get(key) or known.get(key)
        if was is None or isinstance(was, Group) != isinstance(twin, Group):
            was = replace(twin, id=free_id(f"{holder.id}-{key[-1]}", taken))
            was = known[key] = was if isinstance(was, Group) else replace(was, layer=layer)
        if isinstance(twin, Group):
            own[key] = replace(twin, id=was.id, name=was.name, parent=holder.id)
        else:
            target = was.target if key in own and twin.target == _target(base.get(key)) else twin.target
            own[key] = replace(twin, id=was.id, group=holder.id, layer=was.layer, source=was.source, target=target)
    # A teleporter that leads to another member leads to that one's twin.
    ids = {repr(key): each.id for key, each in own.items()}
    for member in (own[key] for key in kept if key in own):
        version.put(replace(member, target=ids[to]) if (to := _target(member)) in ids else member)
