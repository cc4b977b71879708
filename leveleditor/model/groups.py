"""Groups, which nest, and parts: groups whose copies are linked."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from itertools import count
from typing import Annotated, Literal

from msgspec.structs import replace

from leveleditor.model import values
from leveleditor.model.fields import COORDINATE, Record, about
from leveleditor.model.values import ZERO, Vec3

# Far deeper than any level needs, and shallow enough to walk by recursion.
MAX_DEPTH = 64
NameKind = Literal["key", "signal"]
NAME_KINDS: tuple[NameKind, ...] = ("key", "signal")
_NUMBER_AT_END = re.compile(r" \d{1,9}$")


class OwnName(Record, frozen=True, kw_only=True):
    """The name of a key or a signal that one copy of a part has in place of the part's."""

    shared: Annotated[str, about("The name in the part.")]
    own: Annotated[str, about("The name in this copy.")]
    kind: Annotated[NameKind, about("What it names.")] = "key"


class Group(Record, frozen=True, kw_only=True):
    """Names the objects whose `group` is this `id`. Those are in world space, whatever the group's frame."""

    # fmt: off
    id: Annotated[str, about("Any unique text.")]
    name: Annotated[str, about("For people.")] = ""
    parent: Annotated[str, about("The id of the group that it is in.", since=2)] = ""
    position: Annotated[Vec3 | None, about(
        "The origin of a part's copy. That of any other group is the middle of its base.", COORDINATE, since=2,
    )] = None
    rotation: Annotated[Vec3, about("[pitch, yaw, roll] of its frame.", check=values.rotation, since=2)] = ZERO
    mirrored: Annotated[bool, about("Whether its own X axis is reversed.", since=2)] = False
    part: Annotated[str, about("Groups with the same part are linked copies.", since=2)] = ""
    member: Annotated[str, about("In a part: the id that it shares with its twin in each copy.", since=2)] = ""
    own_names: Annotated[tuple[OwnName, ...], about("The keys and signals that are this copy's own.", since=2)] = ()
    # fmt: on

    @property
    def title(self) -> str:
        return self.name or self.id

    @property
    def stem(self) -> str:
        """Its title with no number: "Pillar" for "Pillar 3"."""
        return _NUMBER_AT_END.sub("", self.title)

    def names(self, kind: NameKind) -> dict[str, str]:
        """The copy's own name for each shared one."""
        return {each.shared: each.own for each in self.own_names if each.kind == kind}

    def with_names(self, kind: NameKind, names: Mapping[str, str]) -> "Group":
        own = [OwnName(shared=shared, own=name, kind=kind) for shared, name in names.items() if shared != name]
        own += [each for each in self.own_names if each.kind != kind]
        return replace(self, own_names=sorted(own, key=lambda each: (each.kind, each.shared)))

    def unlinked(self) -> "Group":
        return replace(self, part="", position=None, own_names=())


def misnested(parents: Mapping[str, str]) -> list[str]:
    """The groups that must leave their parents, so that none is inside itself or nested too deeply."""
    depths, found = {"": 0}, []
    for start in parents:
        path, group = dict[str, None](), start
        while group not in depths and group not in path:
            path[group], group = None, parents.get(group, "")
        depth = depths.get(group, MAX_DEPTH)  # A circle counts as too deep.
        for group in reversed(path):
            if depth == MAX_DEPTH:
                found.append(group)
            depths[group] = depth = depth % MAX_DEPTH + 1
    return found


class GroupTree:
    """A level's groups by id, by parent and by part. A group that only objects name is a plain one at the top."""

    def __init__(self, groups: Iterable[Group]) -> None:
        self.by_id = {group.id: group for group in groups}
        self.children: defaultdict[str, list[str]] = defaultdict(list)
        self.copies: defaultdict[str, list[str]] = defaultdict(list)
        for group in self.by_id.values():
            self._link(group)

    def put(self, group: Group) -> None:
        old, self.by_id[group.id] = self.by_id.get(group.id), group
        if old is None or (old.parent, old.part) != (group.parent, group.part):
            self._unlink(old)
            self._link(group)

    def remove(self, group_id: str) -> None:
        self._unlink(self.by_id.pop(group_id, None))

    def _link(self, group: Group) -> None:
        if group.parent:
            self.children[group.parent].append(group.id)
        if group.part:
            self.copies[group.part].append(group.id)

    def _unlink(self, group: Group | None) -> None:
        if group and group.parent:
            self.children[group.parent].remove(group.id)
        if group and group.part:
            self.copies[group.part].remove(group.id)

    def __getitem__(self, group_id: str) -> Group:
        return self.by_id.get(group_id) or Group(id=group_id)

    def chain(self, group_id: str) -> list[str]:
        """The group, and then each that holds it. It is empty for no group."""
        found = []
        while group_id:
            found.append(group_id)
            group_id = self.by_id[group_id].parent if group_id in self.by_id else ""
        return found

    def copies_around(self, group_id: str) -> list[Group]:
        """The copies of parts among `chain`."""
        return [group for group in map(self.by_id.get, self.chain(group_id)) if group and group.part]

    def subtree(self, group_id: str) -> list[str]:
        """The group and all that are inside it, each before those that it holds."""
        found = [group_id]
        for each in found:
            found += self.children.get(each, ())
        return found

    def in_use(self, holding_objects: Iterable[str]) -> set[str]:
        """The groups that hold objects, and all that hold those."""
        return {each for group_id in holding_objects for each in self.chain(group_id)}


def unused_names(stem: str, taken: Container[str]) -> Iterator[str]:
    """Such as "Pillar 1" and "Pillar 4"."""
    return (name for name in (f"{stem} {number}" for number in count(1)) if name not in taken)
