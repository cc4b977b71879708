"""Carries the members of one copy of a part to the others, through the copies' frames.

The level holds every copy in full, in world space. A member is known in all copies by its key: the `member` ids of
the groups that lead to it from the copy, and then its own.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter
from typing import Any, TypeVar

import numpy as np
from msgspec.structs import astuple, replace

from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import TOUCH, Floats, as_vec3, stacked
from leveleditor.model.errors import LevelError
from leveleditor.model.groups import NAME_KINDS, Group, GroupTree, NameKind
from leveleditor.model.shapes import SHAPES, LevelObject
from leveleditor.model.values import ZERO
from leveleditor.model.wiring import inverted, names_of, with_names

Member = LevelObject | Group
Key = tuple[str, ...]
MemberT = TypeVar("MemberT", bound=Member)
# Gives the objects that are directly in a group.
ObjectsIn = Callable[[str], Iterable[LevelObject]]

# A mirror image is the same shape with its own X axis reversed.
_FLIP = np.array([-1.0, 1.0, 1.0])
# In metres. Rounding moves the members of a copy by a micrometre each time that it is turned.
_DRIFT = 1e-3
# These belong to one copy, or follow from its frame. All other fields are the part's.
_OWN_FIELDS = ("id", "group", "layer", "source", "position", "rotation", "motion", "target")
_SHARED_FIELDS = {
    kind: attrgetter("__class__", *(name for name in kind.__struct_fields__ if name not in _OWN_FIELDS))
    for kind in SHAPES.values()
}


def frames_of(groups: Sequence[Group]) -> Floats:
    """(n, 4, 4): from each group's frame to the world."""
    frames = np.tile(np.eye(4), (len(groups), 1, 1))
    frames[:, :3, :3] = rotation.matrix(stacked([group.rotation for group in groups], 3))
    frames[np.array([group.mirrored for group in groups], bool), :3, 0] *= -1
    frames[:, :3, 3] = stacked([group.position or ZERO for group in groups], 3)
    return frames


def contents(tree: GroupTree, objects_in: ObjectsIn, group_id: str, path: Key = ()) -> dict[Key, Member]:
    """All that is inside a group, each group before its members."""
    found: dict[Key, Member] = {(*path, item.member): item for item in objects_in(group_id)}
    for child in map(tree.__getitem__, tree.children.get(group_id, ())):
        found[*path, child.member] = child
        found |= contents(tree, objects_in, child.id, (*path, child.member))
    return found


def carried(members: Sequence[MemberT], moves: Floats) -> list[list[MemberT]]:
    """The members as each of (n, 4, 4) moves leaves them. A move may mirror."""
    linear = moves[:, :3, :3]
    mirrors = np.linalg.det(linear) < 0
    places = stacked([each.position or ZERO for each in members], 3) @ linear.transpose(0, 2, 1) + moves[:, None, :3, 3]
    axes = linear[:, None] @ rotation.matrix(stacked([each.rotation for each in members], 3))
    axes[mirrors] *= _FLIP
    return [
        [_placed(*each, turn, is_mirrored) for each in zip(members, own_places, own_angles, strict=True)]
        for turn, is_mirrored, own_places, own_angles in zip(
            linear, mirrors.tolist(), places.tolist(), rotation.angles(axes).tolist(), strict=True
        )
    ]


def _placed(member: Any, position: list[float], angles: list[float], linear: Floats, mirrors: bool) -> Any:
    fields: dict[str, Any] = {"position": tuple(position), "rotation": tuple(angles)}
    if isinstance(member, Group):
        fields |= {"mirrored": member.mirrored != mirrors} if member.part else {"position": None}
        return replace(member, **fields)
    if member.motion:
        fields["motion"] = replace(member.motion, path=(stacked(member.motion.path, 3) @ linear.T).tolist())
    return replace(member, **fields, **(flipped_fields(member, _FLIP) if mirrors else {}))


def flipped_fields(item: LevelObject, signs: Floats) -> dict[str, Any]:
    """What lies off an object's centre, for when some of its own axes are reversed."""
    return {
        "collider": item.collider and replace(item.collider, offset=as_vec3(signs * item.collider.offset)),
        "holes": tuple(replace(hole, offset=as_vec3(signs * hole.offset)) for hole in item.holes),
    }


def move_between(old: Sequence[LevelObject], new: Sequence[LevelObject]) -> Floats | None:
    """The one move, if there is one, that takes each old object to the new one's place and rotation."""
    before, after = (stacked([item.position for item in each], 3) for each in (old, new))
    turns, new_turns = (rotation.matrix(stacked([item.rotation for item in each], 3)) for each in (old, new))
    fitting = []
    for signs in (np.ones(3), _FLIP):
        move = np.eye(4)
        move[:3, :3] = linear = new_turns[0] * signs @ turns[0].T
        move[:3, 3] = shift = after[0] - linear @ before[0]
        errors = before @ linear.T + shift - after, linear @ turns * signs - new_turns
        if all(np.abs(error).max() < TOUCH for error in errors):
            fitting.append(move)
    if len(fitting) == 2 and not are_alike(carried(old, fitting[0][None])[0], new):
        return fitting[1]
    return fitting[0] if fitting else None


def are_alike(first: Sequence[Member], second: Sequence[Member]) -> bool:
    """Whether two lists of members agree in their places and in all that copies share."""
    if list(map(shared_fields, first)) != list(map(shared_fields, second)):
        return False
    return all(
        (a.position, a.rotation, getattr(a, "motion", None)) == (b.position, b.rotation, getattr(b, "motion", None))
        or np.abs(_numbers(a) - _numbers(b)).max() < _DRIFT
        for a, b in zip(first, second, strict=True)
    )


def shared_fields(member: Member) -> tuple[Any, ...]:
    if isinstance(member, Group):
        return Group, member.part, member.mirrored, member.own_names
    motion = member.motion and (len(member.motion.path), *astuple(member.motion)[1:])
    return *_SHARED_FIELDS[type(member)](member), motion


def _numbers(member: Member) -> Floats:
    path = member.motion.path if isinstance(member, LevelObject) and member.motion else ()
    return np.vstack([member.position or ZERO, rotation.matrix(member.rotation), *path])


def for_copies(
    tree: GroupTree, members: Sequence[Member], source: Group, targets: Sequence[Group]
) -> Iterator[list[Member]]:
    """What each of the other copies should have in place of these members of one."""
    moves = frames_of(targets) @ np.linalg.inv(frames_of([source]))
    named = [(place, kind) for place, each in enumerate(members) for kind in NAME_KINDS if _names_in(each, kind)]
    for target, twins in zip(targets, carried(members, moves), strict=True):
        for place, kind in named:
            twin: Any = twins[place]
            names = {name: _name_in(tree, kind, name, source, target) for name in names_of(twin, kind)}
            twins[place] = with_names(twin, kind, names)
        yield twins


def _names_in(member: Member, kind: NameKind) -> tuple[str, ...]:
    return names_of(member, kind) if isinstance(member, LevelObject) else ()


def _name_in(tree: GroupTree, kind: NameKind, name: str, source: Group, target: Group) -> str:
    for copy in reversed(tree.copies_around(source.id)):
        name = inverted(copy.names(kind)).get(name, name)
    for copy in tree.copies_around(target.id):
        name = copy.names(kind).get(name, name)
    return name


def require_distinct_names(tree: GroupTree, members: Iterable[Member], source: Group, copies: Sequence[Group]) -> None:
    """Raises `LevelError` for a name in one copy that another could not tell from a name of its own."""
    named = {(kind, name) for each in members for kind in NAME_KINDS for name in _names_in(each, kind)}
    for kind, name in sorted(named):
        for copy in copies:
            if _name_in(tree, kind, _name_in(tree, kind, name, source, copy), copy, source) != name:
                raise LevelError(f'The copies of "{source.stem}" use "{name}" for their own names. Choose another.')


def unlike(tree: GroupTree, objects_in: ObjectsIn, model: Group, others: Sequence[Group]) -> list[Group]:
    """The other copies that differ from this one."""
    wanted, found = contents(tree, objects_in, model.id), []
    for copy, twins in zip(others, for_copies(tree, list(wanted.values()), model, others), strict=True):
        own = contents(tree, objects_in, copy.id)
        if own.keys() != wanted.keys() or not are_alike(twins, [own[key] for key in wanted]):
            found.append(copy)
    return found


def holds_itself(tree: GroupTree, copy: Group) -> bool:
    return any(outer.part == copy.part for outer in tree.copies_around(copy.parent))


def broken_links(objects: Iterable[LevelObject], groups: Sequence[Group]) -> dict[str, str]:
    """The copies that cannot stay linked, each with the reason."""
    tree, by_group = GroupTree(groups), defaultdict[str, list[LevelObject]](list)
    for item in objects:
        by_group[item.group].append(item)
    broken = {}
    for copy in (group for group in groups if group.part):
        inside = contents(tree, by_group.__getitem__, copy.id)
        count = sum(len(by_group[each]) + 1 for each in tree.subtree(copy.id)) - 1
        if holds_itself(tree, copy):
            broken[copy.id] = "is inside another copy of its own part"
        elif not any(isinstance(each, LevelObject) for each in inside.values()):
            broken[copy.id] = "holds no objects"
        elif copy.position is None:
            broken[copy.id] = 'has no "position"'
        elif len(inside) < count or not all(key[-1] for key in inside):
            broken[copy.id] = 'has members with no "member" id of their own'
    for ids in tree.copies.values():
        copies = [tree[key] for key in ids if key not in broken]
        if len(copies) > 1:
            odd = unlike(tree, by_group.__getitem__, copies[0], copies[1:])
            if len(odd) > len(copies) / 2:  # The first may be the odd one.
                model = odd[len(odd) // 2]
                odd = min(odd, unlike(tree, by_group.__getitem__, model, copies), key=len)
            broken |= dict.fromkeys((copy.id for copy in odd), "differs from the other copies of its part")
    return broken
