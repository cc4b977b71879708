"""Duplicating, and the clipboard's text: a level file that holds just the objects copied."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from leveleditor.editing.document import Document
from leveleditor.editing.edit import Edit, with_fields
from leveleditor.editing.operations.grouping import units_of, whole_groups
from leveleditor.formats.base import ReadOptions, Source
from leveleditor.formats.level_json import read
from leveleditor.formats.texture_paths import rebased_objects
from leveleditor.formats.writing import encoded
from leveleditor.geometry.parts import carried, move_between
from leveleditor.model.groups import Group, GroupTree, unused_names
from leveleditor.model.level import Level, Settings, random_id
from leveleditor.model.shapes import LevelObject
from leveleditor.model.wiring import inverted, unused, wires_of, with_signals

# In the copied level's `source`: the folder that its texture paths start from.
_FOLDER = "copied_from"


def copies(
    document: Document,
    sets: Iterable[Sequence[LevelObject]],
    *,
    source: Level | None = None,
    settings: Settings | None = None,
    stay_in_groups: bool = False,
) -> Edit:
    """Adds each set anew. Its objects have the ids of their originals, in `source` or else in the document.

    A group that is wholly in a set is copied too, and stays linked if it is a part. With `stay_in_groups`, whatever
    is copied without its group joins that group. A set that has both ends of a wire, or of a teleporter's link, gets
    its own. `settings` take the place of the document's.
    """
    tree, originals = (
        (GroupTree(source.groups), {o.id: o for o in source.objects}) if source else (document.groups, document.objects)
    )
    sizes = Counter(item.group for item in source.objects) if source else None
    taken = {group.name for group in document.settings.groups}
    names = cache(lambda stem: unused_names(stem, taken))
    put: list[LevelObject] = []
    groups: list[Group] = []
    free_signals = unused("signal", document.wired)
    for objects in sets:
        signals = _own_signals(objects, free_signals, document if source else None)
        counts = Counter(item.group for item in objects)
        whole = whole_groups(
            tree, counts, sizes.__getitem__ if sizes else lambda key: len(document.by_group.get(key, ()))
        )
        renamed = {key: random_id() for key in sorted(whole)}
        holders = {key: renamed.get(key, key if stay_in_groups else "") for key in (*tree.in_use(counts), "")}
        for group in _with_frames([tree[key] for key in renamed], tree, objects, originals):
            name = (
                group.name
                if group.name and group.name not in taken
                else next(names(group.stem if group.name else "Group"))
            )
            taken.add(name)
            member = group.member if group.parent in whole else ""
            if group.part and signals and not any(each.id in whole for each in tree.copies_around(group.parent)):
                group = _with_own_signals(
                    group, signals, [each for each in objects if group.id in tree.chain(each.group)]
                )
            groups.append(replace(group, id=renamed[group.id], name=name, parent=holders[group.parent], member=member))
        targets = {item.target for item in objects if item.target}
        ids = {item.id: random_id() for item in objects if item.id in targets} if targets else {}
        if signals or ids:
            objects = [
                with_fields(with_signals(item, signals), target=ids.get(item.target, item.target)) for item in objects
            ]
        # A copy has no row in a script to go back to.
        put += [
            with_fields(
                item,
                id=ids.get(item.id, ""),
                group=holders[item.group],
                member=item.member * (item.group in whole),
                source=None,
            )
            for item in objects
        ]
    base = settings or document.settings
    return Edit(put, settings=replace(base, groups=(*base.groups, *groups)) if groups else settings)


def _own_signals(objects: Sequence[LevelObject], free: Iterator[str], pasted_into: Document | None) -> dict[str, str]:
    """New names for the signals that the objects both set and use. In a level that lacks one, it needs no new name."""
    wires = wires_of(item for item in objects if item.when or item.role == "switch")
    whole = [wire.name for wire in wires if wire.kind == "signal" and wire.sources and wire.users]
    if whole and pasted_into:
        known = {name for item in pasted_into.wired for name in item.signal_names}
        whole = [name for name in whole if name in known]
    present = {wire.name for wire in wires}
    return dict(zip(whole, (name for name in free if name not in present), strict=False))


def _with_own_signals(copy: Group, renamed: Mapping[str, str], members: Sequence[LevelObject]) -> Group:
    own, used = copy.names("signal"), {name for item in members for name in item.signal_names}
    shared = inverted(own)
    return copy.with_names("signal", own | {shared.get(old, old): new for old, new in renamed.items() if old in used})


def _with_frames(
    groups: Sequence[Group], tree: GroupTree, objects: Sequence[LevelObject], originals: Mapping[str, LevelObject]
) -> Iterator[Group]:
    """Each group, with its frame moved as its objects were."""
    by_group: defaultdict[str, list[LevelObject]] = defaultdict(list)
    for item in objects if groups else ():
        by_group[item.group] += [item] * (item.id in originals)
    for group in groups:
        now = [item for key in tree.subtree(group.id) for item in by_group[key]]
        move = move_between([originals[item.id] for item in now], now) if now else None
        yield group.unlinked() if move is None else carried([group], move[None])[0][0]


def as_level(document: Document, objects: Sequence[LevelObject]) -> Level:
    """The objects, with the groups that are wholly among them."""
    tree, units = document.groups, units_of(document, objects)
    inner = [tree[key] for group in units.groups for key in tree.subtree(group.id)[1:]]
    outer = [replace(group, parent="", member="") for group in units.groups]
    whole = {group.id for group in (*inner, *outer)}
    loose = (item if item.group in whole or not item.group else replace(item, group="", member="") for item in objects)
    return Level(objects=tuple(loose), groups=(*inner, *outer), folder=document.folder)


def clipboard_text(document: Document, objects: Sequence[LevelObject]) -> str:
    source = {_FOLDER: str(document.folder)} if any(item.textures for item in objects) else None
    return encoded(replace(as_level(document, objects), source=source)).decode()


def from_clipboard(text: str, folder: Path) -> Level:
    """The level in the text, with its texture paths starting from `folder`. Lines copied from a file will do too."""
    if '"objects"' not in text and '"shape"' in text:
        lines = text.strip().rstrip(",")
        text = json.dumps({"format": "leveleditor", "version": 1})[:-1] + f', "objects": [{lines.strip("[]")}]}}'
    level = read(Source(Path("clipboard"), text.encode(errors="replace")), ReadOptions())
    origin = level.source.get(_FOLDER) if isinstance(level.source, dict) else None
    return replace(
        level, objects=rebased_objects(level.objects, Path(origin) if isinstance(origin, str) else None, folder)
    )
