"""Making and breaking groups and parts. `editing/linking.py` keeps them right afterwards."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from leveleditor.editing.document import Document
from leveleditor.editing.edit import Edit
from leveleditor.geometry import parts, rotation
from leveleditor.geometry.arrays import Floats, as_vec3, norm, stacked, vector
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.errors import LevelError
from leveleditor.model.groups import NAME_KINDS, Group, GroupTree, unused_names
from leveleditor.model.level import Settings, random_id
from leveleditor.model.shapes import LevelObject
from leveleditor.model.values import Vec3
from leveleditor.model.wiring import inverted, names_of, unused, with_names

# In metres. Objects of two groups that are this near, once one group is laid on the other, may be twins.
_SAME_PLACE = 2e-3


class Units(NamedTuple):
    """Some objects as a designer sees them: the outermost groups that are wholly among them, and the others."""

    groups: list[Group]
    objects: Sequence[LevelObject]

    @property
    def holders(self) -> list[str]:
        """The id of the group that each is in."""
        return [*(group.parent for group in self.groups), *(item.group for item in self.objects)]


def units_of(document: Document, objects: Sequence[LevelObject]) -> Units:
    if document.by_group.keys() <= {""}:
        return Units([], objects)
    tree, counts = document.groups, Counter(map(attrgetter("group"), objects))
    whole = whole_groups(tree, counts, lambda group: len(document.by_group.get(group, ())))
    outermost = [tree[key] for key in sorted(whole) if tree[key].parent not in whole]
    return Units(outermost, [item for item in objects if item.group not in whole] if whole else objects)


def whole_groups(tree: GroupTree, counts: Mapping[str, int], size_of: Callable[[str], int]) -> set[str]:
    """The groups of which all objects are counted, those of inner groups included."""
    reached = tree.in_use(counts)
    return {key for key in reached if all(counts.get(each, 0) >= size_of(each) for each in tree.subtree(key))}


def objects_of(document: Document, group: Group) -> list[LevelObject]:
    return document.get(sorted(document.ids_in(group.id)))


def origin_of(document: Document, group: Group) -> Floats:
    """A part's copy keeps its origin as members come and go. That of any other group is the middle of its base."""
    return vector(group.position) if group.position else _base_of(document, objects_of(document, group), group.rotation)


def _base_of(document: Document, objects: Sequence[LevelObject], turn: Vec3) -> Floats:
    axes = rotation.matrix(turn)
    low, high = volumes_of(objects, document.pawn, colliders=False).moved(np.zeros(3), axes.T).bounds()
    return axes @ (low.min(axis=0) + (high.max(axis=0) - low.min(axis=0)) * [0.5, 0, 0.5])


def with_groups(document: Document, put: Iterable[Group], remove: Iterable[str] = ()) -> Settings:
    groups = document.groups.by_id | {group.id: group for group in put}
    return replace(document.settings, groups=[groups[key] for key in groups.keys() - set(remove)])


def _names(document: Document, stem: str) -> Iterator[str]:
    return unused_names(stem, {group.name for group in document.settings.groups})


def _put_into(document: Document, units: Units, group: Group) -> Edit:
    inner = [replace(each, parent=group.id) for each in units.groups]
    return Edit(
        [replace(item, group=group.id) for item in units.objects], settings=with_groups(document, [group, *inner])
    )


def _new_group(document: Document, units: Units, stem: str) -> Group:
    """It goes into the innermost group that holds all of them."""
    first, *others = map(document.groups.chain, dict.fromkeys(units.holders))
    parent = next((key for key in first if all(key in chain for chain in others)), "")
    return Group(id=random_id(), name=next(_names(document, stem)), parent=parent)


def grouped(document: Document, objects: Sequence[LevelObject]) -> Edit:
    units = units_of(document, objects)
    return _put_into(document, units, _new_group(document, units, "Group"))


def ungrouped(document: Document, objects: Sequence[LevelObject]) -> Edit:
    """Breaks up the outermost groups among the objects. An object that is chosen without its group leaves it."""
    tree, units = document.groups, units_of(document, objects)
    leaving = [
        *(item for group in units.groups for item in document.get(document.by_group.get(group.id, ()))),
        *units.objects,
    ]
    inner = [
        replace(tree[key], parent=group.parent) for group in units.groups for key in tree.children.get(group.id, ())
    ]
    settings = with_groups(document, inner, (group.id for group in units.groups))
    return Edit([replace(item, group=tree[item.group].parent) for item in leaving if item.group], settings=settings)


def added_to_group(document: Document, objects: Sequence[LevelObject]) -> Edit:
    """Puts all the others into one of the groups among the objects: a part's copy if there is one, and the largest."""
    units = units_of(document, objects)
    if not units.groups or len(units.holders) < 2:
        raise LevelError("Select a group, and with Shift the things to add to it.")
    target = max(units.groups, key=lambda group: (bool(group.part), len(document.ids_in(group.id))))
    return _put_into(document, Units([each for each in units.groups if each is not target], units.objects), target)


def renamed(document: Document, group_id: str, name: str) -> Edit:
    """A name that another group has gets a number. Copies of a part that were named alike stay so."""
    tree = document.groups
    old, new = tree[group_id], replace(tree[group_id], name=name)
    family = [each for each in map(tree.__getitem__, tree.copies.get(old.part, ())) if each.stem == old.stem]
    if name and len(family) > 1 and new.stem == name != old.stem:
        family.sort(key=lambda each: (each is not old, len(each.name), each.name))
        titles = zip(family, _names(document, name), strict=False)
        return Edit(settings=with_groups(document, (replace(each, name=title) for each, title in titles)))
    if name and any(each.name == name and each.id != group_id for each in tree.by_id.values()):
        new = replace(new, name=next(_names(document, new.stem)))
    return Edit(settings=with_groups(document, [new]))


def made_part(document: Document, objects: Sequence[LevelObject]) -> Edit:
    """Of one group, or of a new group round the objects. Several groups that look alike become copies of one part."""
    units = units_of(document, objects)
    if units.groups and not units.objects:
        first, *others = sorted(units.groups, key=lambda group: not group.part)
        edit, count = _linked(document, first, others)
        if count == len(others):
            return edit
    group = _new_group(document, units, "Part")
    origin = as_vec3(_base_of(document, objects, group.rotation))
    return _put_into(document, units, replace(group, part=random_id(), position=origin))


def linked_to_look_alikes(document: Document, model: Group) -> tuple[Edit, int]:
    """Makes a group a part, and each plain group that looks like it a copy. Also returns how many those are."""
    tree = document.groups
    others = tree.in_use(document.by_group).difference(tree.chain(model.id), tree.subtree(model.id))
    return _linked(
        document, model, [tree[key] for key in sorted(others) if not tree[key].part and not tree.copies_around(key)]
    )


def _linked(document: Document, model: Group, candidates: Sequence[Group]) -> tuple[Edit, int]:
    if not model.part:
        model = replace(model, part=random_id(), position=as_vec3(origin_of(document, model)))
    members = [replace(item, member=item.member or random_id()) for item in objects_of(document, model)]
    groups, put, linked = [model], list(members), set(document.groups.subtree(model.id))
    names = _names(document, model.stem)
    for group in candidates:
        same_count = len(document.ids_in(group.id)) == len(members) and linked.isdisjoint(
            document.groups.subtree(group.id)
        )
        if same_count and group.id not in linked and (match := _match(members, objects_of(document, group))):
            move, twins = match
            name = next(names) if not group.name or any(each.name == group.name for each in groups) else group.name
            frame = parts.carried([model], move[None])[0][0]
            groups.append(
                replace(frame, id=group.id, name=name, parent=group.parent, member=group.member, own_names=())
            )
            put += [replace(twin, member=item.member) for item, twin in zip(members, twins, strict=True)]
            linked.update(document.groups.subtree(group.id))
    return Edit(put, settings=with_groups(document, groups)), len(groups) - 1


def _match(model: Sequence[LevelObject], others: Sequence[LevelObject]) -> tuple[Floats, list[LevelObject]] | None:
    """The move that lays the model's objects on the others, and the others in the model's order."""
    bare, others_bare = ([replace(item, member="") for item in each] for each in (model, others))
    places = stacked([item.position for item in others], 3)
    for anchor in (item for item in others_bare if parts.shared_fields(item) == parts.shared_fields(bare[0])):
        move = parts.move_between(bare[:1], [anchor])
        assert move is not None
        rows: dict[int, None] = {}
        for item in parts.carried(bare, move[None])[0]:
            near = np.flatnonzero(norm(places - item.position) < _SAME_PLACE).tolist()
            if (
                row := next(
                    (row for row in near if row not in rows and parts.are_alike([item], [others_bare[row]])), None
                )
            ) is None:
                break
            rows[row] = None
        else:
            return move, [others[row] for row in rows]
    return None


def copies_among(document: Document, units: Units) -> list[Group]:
    """The innermost copy of a part that each selected group is, or that each group or object is in."""
    keys = dict.fromkeys([*(group.id for group in units.groups), *(item.group for item in units.objects)])
    return list({copy.id: copy for key in keys for copy in document.groups.copies_around(key)[:1]}.values())


def unlinked(document: Document, copies: Sequence[Group]) -> Edit:
    return Edit(settings=with_groups(document, (copy.unlinked() for copy in copies)))


def with_own_names(document: Document, copies: Sequence[Group]) -> Edit:
    """Gives the keys and signals of each copy names that nothing else has. Copies that have their own give them up."""
    is_undoing, groups, put = all(copy.own_names for copy in copies), [], []
    free = {kind: unused(kind, document.wired) for kind in NAME_KINDS}
    for copy in copies:
        objects = [item for item in objects_of(document, copy) if item.key_names or item.signal_names]
        for kind in NAME_KINDS:
            own = copy.names(kind)
            shared = sorted({name for item in objects for name in names_of(item, kind)}.difference(own.values()))
            names = inverted(own) if is_undoing else dict(zip(shared, free[kind], strict=False))
            objects = [with_names(item, kind, names) for item in objects]
            copy = copy.with_names(kind, {} if is_undoing else own | names)
        groups.append(copy)
        put += objects
    if not put:
        raise LevelError("This part has no keys and no signals.")
    return Edit(put, settings=with_groups(document, groups))
