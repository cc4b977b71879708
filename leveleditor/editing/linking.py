"""Keeps groups and parts right through any edit, so that no tool or command needs to know of them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from operator import attrgetter, sub

from msgspec.structs import replace

from leveleditor.editing.draft import Draft
from leveleditor.editing.edit import with_field, with_fields
from leveleditor.geometry import parts
from leveleditor.geometry.arrays import TOUCH
from leveleditor.geometry.parts import Key, Member
from leveleditor.model.errors import LevelError
from leveleditor.model.groups import NAME_KINDS, Group, unused_names
from leveleditor.model.level import random_id
from leveleditor.model.shapes import LevelObject
from leveleditor.model.wiring import inverted, names_of, unused, with_names

_PLACE = attrgetter("id", "group")


def follow_groups(draft: Draft) -> None:
    """A group's frame follows its members, the copies of a part follow each other, and an emptied group goes.

    Where one edit changes a member in several copies, the copy with the first id decides. It raises `LevelError` for
    an edit that would put a part inside itself.
    """
    if not (touched := _touched_groups(draft)):
        return
    moved = _follow_moves(draft, touched)
    _name_members(draft, touched - moved)
    _require_no_part_in_itself(draft, touched - moved)
    copies: defaultdict[str, list[Group]] = defaultdict(list)
    for copy in (draft.groups[key] for key in sorted(touched - moved)):
        if copy.part and _holds_objects(draft, copy.id):
            copies[copy.part].append(copy)
    # Inner parts go first, since they are members of the outer ones.
    order = sorted(copies, key=lambda part: len(draft.groups.subtree(copies[part][0].id)))
    for part in order:
        _link(draft, part, copies[part])
        _require_no_part_in_itself(draft, draft.groups.copies[part])
    # Changes that one edit makes in several places may cross. Whatever still differs then follows the first copy.
    is_one_place = any(len(draft.groups.chain(key)) == len(touched) for key in touched)
    for part in () if is_one_place else order:
        _make_alike(draft, [draft.groups[key] for key in draft.groups.copies[part]])
    for key in _touched_groups(draft) if copies else touched - moved:
        if not _holds_objects(draft, key):
            for each in draft.groups.subtree(key):
                draft.remove(draft.groups[each])


def _touched_groups(draft: Draft) -> set[str]:
    """Each group that an edit reaches into, or whose record it changes."""
    old, new = draft.before.groups, draft.groups
    objects = filter(None, chain(draft.changes.values(), map(draft.before.objects.get, draft.changes)))
    direct = set(map(attrgetter("group"), objects)) - {""}
    if new is not old:
        direct.update(key for key in old.by_id.keys() | new.by_id if old.by_id.get(key) is not new.by_id.get(key))
    return old.in_use(direct) | new.in_use(direct)


def _require_no_part_in_itself(draft: Draft, groups: Iterable[str]) -> None:
    tree = draft.groups
    for copy in (tree[each] for key in groups for each in tree.subtree(key)):
        if copy.part and parts.holds_itself(tree, copy):
            raise LevelError(f'"{copy.stem}" cannot hold a copy of itself. Unlink one of them first.')


def _holds_objects(draft: Draft, group_id: str) -> bool:
    return any(map(draft.objects_in, draft.groups.subtree(group_id)))


def _follow_moves(draft: Draft, touched: set[str]) -> set[str]:
    """Moves the frame of each group that has moved as one body, and has not changed otherwise. Returns their ids."""
    before, moved = draft.before, set[str]()
    for key in sorted(touched, key=lambda key: len(before.groups.chain(key))):
        inner = [] if key in moved else before.groups.subtree(key)
        if not inner or not all(each in draft.changes for group in inner for each in before.by_group.get(group, ())):
            continue
        old, new = (
            [item for group in inner for item in objects_in(group)]
            for objects_in in (draft.old_objects_in, draft.objects_in)
        )
        groups = [before.groups[each] for each in inner]
        if (
            not old
            or list(map(_PLACE, old)) != list(map(_PLACE, new))
            or groups != [draft.groups[each] for each in draft.groups.subtree(key)]
        ):
            continue
        if (now := _shifted(groups, old, new) or _turned(groups, old, new)) is not None:
            moved.update(inner)
            for was, group in zip(groups, now, strict=True):
                if group != was:
                    draft.put(group)
    return moved


def _shifted(groups: list[Group], old: list[LevelObject], new: list[LevelObject]) -> list[Group] | None:
    """This is most moves, and needs no matrices."""
    shift = list(map(sub, old[0].position, new[0].position))
    for a, b in zip(old, new, strict=True):
        errors = map(sub, map(sub, a.position, b.position), shift)
        if with_field(a, "position", b.position) != b or max(map(abs, errors)) > TOUCH:
            return None
    return [replace(each, position=tuple(map(sub, each.position, shift))) if each.position else each for each in groups]


def _turned(groups: list[Group], old: list[LevelObject], new: list[LevelObject]) -> list[Group] | None:
    if all(
        (a.position, a.rotation, a.holes, a.motion) == (b.position, b.rotation, b.holes, b.motion)
        for a, b in zip(old, new, strict=True)
    ):
        return None
    move = parts.move_between(old, new)
    if move is None or not parts.are_alike(parts.carried(old, move[None])[0], new):
        return None
    return parts.carried(groups, move[None])[0]


def _name_members(draft: Draft, touched: Iterable[str]) -> None:
    """In a part, each member has an id that no other in its group has. Outside, it has none."""
    loose = [item for item in draft.changes.values() if item and item.member and not item.group]
    for item in loose:
        draft.put(with_field(item, "member", ""))
    for key in {each for group in touched for each in draft.groups.subtree(group)}:
        group, taken = draft.groups[key], {""}
        if group.member and not group.parent:
            draft.put(replace(group, member=""))
        is_in_part = bool(draft.groups.copies_around(key))
        members: list[Member] = [
            *draft.objects_in(key),
            *map(draft.groups.__getitem__, draft.groups.children.get(key, ())),
        ]
        for member in members:
            if is_in_part and member.member in taken:
                draft.put(replace(member, member=random_id()))
            elif member.member and not is_in_part:
                draft.put(replace(member, member=""))
            taken.add(member.member)


def _link(draft: Draft, part: str, touched: list[Group]) -> None:
    old_tree, decided = draft.before.groups, set[Key]()
    updates = []
    for copy in (each for each in touched if old_tree[each.id].part == part):
        old = parts.contents(old_tree, draft.old_objects_in, copy.id)
        _follow_own_names(draft, copy, old)
        new = parts.contents(draft.groups, draft.objects_in, copy.id)
        changed = {key: new.get(key) for key in new | old if key not in decided and new.get(key) != old.get(key)}
        decided.update(changed)
        updates.append((draft.groups[copy.id], changed))
    copies = [draft.groups[key] for key in draft.groups.copies[part] if _holds_objects(draft, key)]
    fresh = {copy.id for copy in touched if old_tree[copy.id].part != part}
    for source, changed in updates:
        if changed and len(copies) > 1:
            _require_no_member_taken_out(draft, source)
            _give_own_signals(draft, source, changed.values(), copies)
            parts.require_distinct_names(draft.groups, filter(None, changed.values()), source, copies)
            _carry(draft, changed, source, [copy for copy in copies if copy.id != source.id])
    # A copy that is pasted or dragged in becomes what the level's part is now.
    older = [copy for copy in copies if copy.id not in fresh]
    _make_alike(draft, [*older[:1], *(copy for copy in copies if copy.id in fresh)])


def _require_no_member_taken_out(draft: Draft, copy: Group) -> None:
    """Its twins would be deleted, which nobody who regroups a thing expects."""
    for item in (item for key in draft.before.groups.subtree(copy.id) for item in draft.old_objects_in(key)):
        if (now := draft.get(item.id)) and now.group != item.group and copy.id not in draft.groups.chain(now.group):
            raise LevelError(f'That would take a member out of every "{copy.stem}". Unlink this copy first.')


def _make_alike(draft: Draft, copies: Sequence[Group]) -> None:
    """Makes the copies like the first of them."""
    copies = [copy for copy in copies if _holds_objects(draft, copy.id)]
    if len(copies) < 2:
        return
    model = copies[0]
    for copy in parts.unlike(draft.groups, draft.objects_in, model, copies[1:]):
        surplus: dict[Key, Member | None] = dict.fromkeys(parts.contents(draft.groups, draft.objects_in, copy.id))
        _carry(draft, surplus | parts.contents(draft.groups, draft.objects_in, model.id), model, [copy])


def _follow_own_names(draft: Draft, copy: Group, old: dict[Key, Member]) -> None:
    """Renaming a key or a signal that is the copy's own renames it throughout that copy, and in no other."""
    objects = [item for item in old.values() if isinstance(item, LevelObject)] if copy.own_names else []
    for kind in NAME_KINDS:
        own = inverted(draft.groups[copy.id].names(kind))
        pairs = [(item, now) for item in objects if names_of(item, kind) and (now := draft.get(item.id))]
        renamed = {
            was: name
            for item, now in pairs
            if len(names_of(item, kind)) == len(names_of(now, kind))
            for was, name in zip(names_of(item, kind), names_of(now, kind), strict=True)
            if was in own and name not in own
        }
        if renamed:
            draft.put(draft.groups[copy.id].with_names(kind, {own[name]: renamed.get(name, name) for name in own}))
            for _, now in pairs:
                draft.put(with_names(now, kind, renamed))


def _give_own_signals(draft: Draft, source: Group, changed: Iterable[Member | None], copies: Sequence[Group]) -> None:
    """A switch that is new to a part, and wired to nothing outside it, gets a signal of its own in each other copy."""
    signals = {each.signal for each in changed if isinstance(each, LevelObject) and each.role == "switch"}
    if not signals:
        return
    everything = [item for key in draft.before.dynamic | draft.changes.keys() if (item := draft.get(key))]
    outside = [item for item in everything if source.id not in draft.groups.chain(item.group)]
    signals.difference_update(*(item.signal_names for item in outside), source.names("signal").values())
    signals.difference_update(*(copy.names("signal") for copy in copies))
    free = unused("signal", everything)
    for copy in (draft.groups[each.id] for each in copies if each.id != source.id and signals):
        draft.put(copy.with_names("signal", copy.names("signal") | dict(zip(sorted(signals), free, strict=False))))


def _carry(draft: Draft, changed: dict[Key, Member | None], source: Group, targets: Sequence[Group]) -> None:
    """Puts the changed members into the other copies. Each twin keeps its id, its layer and its row in a script."""
    kept = {key: member for key in sorted(changed, key=len) if (member := changed[key])}
    gone = changed.keys() - kept
    leading = {key: each.target for key, each in kept.items() if isinstance(each, LevelObject) and each.target}
    keys = (
        {each.id: key for key, each in parts.contents(draft.groups, draft.objects_in, source.id).items()}
        if leading
        else {}
    )
    for target, twins in zip(
        targets, parts.for_copies(draft.groups, list(kept.values()), source, targets), strict=True
    ):
        own = parts.contents(draft.groups, draft.objects_in, target.id)
        for key in [key for key in own if any(key[: end + 1] in gone for end in range(len(key)))] if gone else ():
            draft.remove(own.pop(key))
        layer = next((each.layer for each in own.values() if isinstance(each, LevelObject)), "")
        own[()] = target
        for key, twin in zip(kept, twins, strict=True):
            was, holder = own.get(key), own.get(key[:-1])
            if holder is None:  # Another copy took its group away, in the same edit.
                continue
            if isinstance(twin, Group):
                was = was if isinstance(was, Group) else _new_group(draft, twin)
                own[key] = replace(twin, id=was.id, name=was.name, parent=holder.id)
            elif isinstance(was, LevelObject):
                own[key] = with_fields(twin, id=was.id, group=holder.id, layer=was.layer, source=was.source)
            else:
                own[key] = with_fields(twin, id=draft.fresh_id(), group=holder.id, layer=layer, source=None)
            draft.put(own[key])
        # A teleporter that leads to another member leads to that one's twin.
        for key, to in leading.items():
            if isinstance(teleporter := own.get(key), LevelObject) and to in keys and keys[to] in own:
                draft.put(with_field(teleporter, "target", own[keys[to]].id))


def _new_group(draft: Draft, like: Group) -> Group:
    taken = {group.name for group in draft.groups.by_id.values()}
    return Group(id=random_id(), name=next(unused_names(like.stem, taken)))
