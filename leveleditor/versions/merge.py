"""Merges two versions of a level that have a common base, by id and by field."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from leveleditor.analysis.findings import named
from leveleditor.formats.level_json.writer import plain, write
from leveleditor.model.errors import LevelError
from leveleditor.model.level import Level, Settings
from leveleditor.model.shapes import AnyShape, LevelObject
from leveleditor.model.wiring import TARGET_ROLES
from leveleditor.versions.diff import KEYED_LISTS, differing_objects, is_same, shown
from leveleditor.versions.numbering import free_id, is_numbered, renumbered, renumbering, twins
from leveleditor.versions.parts import with_merged_parts

# The members of these lists have no order, so each side may add its own.
_SETS = ("storeys", "ignore", "when")
# The file leaves these out when all their fields have their defaults.
_RECORDS = ("pawn", "rules", "environment")
_MISSING = msgspec.UNSET


class Conflict(NamedTuple):
    """`object_id` is None for the level's settings, and `field` is empty for a whole object."""

    object_id: str | None
    field: str
    message: str


@dataclass(frozen=True)
class Merged:
    """The two levels differ only where there are conflicts: each has its own side there."""

    ours: Level
    theirs: Level
    conflicts: list[Conflict]
    # The ids that theirs were given, where both sides had numbered something new alike.
    renamed: dict[str, str]

    def encoded(self) -> bytes:
        """Conflicts are marked as git marks them, so no side is lost, and nobody takes the file for finished."""
        return b"".join(_marked(write(self.ours), write(self.theirs))) if self.conflicts else write(self.ours)


def merge(base: Level | None, ours: Level, theirs: Level) -> Merged:
    """With no base, both sides added the file, so one id means one object."""
    if base is not None:
        base, ours, theirs = _numbered_alike(base, ours, theirs)
        ours, theirs = _without_twins(base, ours, theirs)
    theirs, renamed = (theirs, {}) if base is None else _with_own_ids(base, ours, theirs)
    base, ours, theirs = with_merged_parts((base or Level(), ours, theirs), _merged_fields)
    conflicts: list[Conflict] = []
    settings = _merged_record(base.settings, ours.settings, theirs.settings, Settings, conflicts)
    before, mine, others = ({item.id: item for item in level.objects} for level in (base, ours, theirs))
    results = dict(mine), dict(mine)
    for key in sorted(key for key in before.keys() | others.keys() if not is_same(before.get(key), others.get(key))):
        sides = _merged_object(before.get(key), mine.get(key), others.get(key), conflicts)
        for result, item in zip(results, sides, strict=True):
            if item:
                result[key] = item
            else:
                result.pop(key, None)
    first = Level.of(settings[0], tuple(results[0].values()), ours.folder)
    second = Level.of(settings[1], tuple(results[1].values()), ours.folder) if conflicts else first
    return Merged(first, second, conflicts, renamed)


def _numbered_alike(base: Level, ours: Level, theirs: Level) -> tuple[Level, Level, Level]:
    """Where a side has renumbered objects, gives them its numbers in all three versions. Ours come first."""
    mine, others = (renumbering(*differing_objects(base, side)) for side in (ours, theirs))
    if not mine:
        base, ours = _renumbered_levels([base, ours], others, theirs)
        return base, ours, theirs
    (theirs,) = _renumbered_levels([theirs], {new: old for old, new in others.items()}, base)
    base, theirs = _renumbered_levels([base, theirs], mine, ours)
    return base, ours, theirs


def _renumbered_levels(levels: list[Level], ids: dict[str, str], like: Level) -> list[Level]:
    """An object whose id is needed for another gets one that none of the levels has."""
    if not ids:
        return levels
    used = {item.id for level in (*levels, like) for item in level.objects}
    ids = ids | {key: free_id(key, used) for key in set(ids.values()) - ids.keys()}
    return [replace(level, objects=[renumbered(item, ids) for item in level.objects]) for level in levels]


def _without_twins(base: Level, ours: Level, theirs: Level) -> tuple[Level, Level]:
    """Leaves out what a side adds if the other brings the same under another number, as two runs of a script do."""
    (our_gone, mine), (their_gone, others) = (differing_objects(base, side) for side in (ours, theirs))
    of_theirs = _doubled(their_gone, others, mine)
    of_ours = _doubled(our_gone, mine, {key: item for key, item in others.items() if key not in of_theirs})
    ours, theirs = (
        replace(side, objects=[item for item in side.objects if item.id not in ids]) if ids else side
        for side, ids in ((ours, of_ours), (theirs, of_theirs))
    )
    return ours, theirs


def _doubled(gone: dict[str, LevelObject], come: dict[str, LevelObject], others: dict[str, LevelObject]) -> set[str]:
    """Takes one side's differences from the base, and the other's new and changed objects."""
    # Links would be lost with the id.
    added = {key: item for key, item in come.items() if not (key in gone or item.group or item.role in TARGET_ROLES)}
    pairs = twins(added, {key: item for key, item in others.items() if key not in gone})
    return {key for key, twin in pairs.items() if key != twin and is_numbered(key)}


def _with_own_ids(base: Level, ours: Level, theirs: Level) -> tuple[Level, dict[str, str]]:
    """Two things that each side added under the next number are different things."""

    def new_ids(field: str) -> dict[str, str]:
        known, mine, others = ({each.id: each for each in getattr(level, field)} for level in (base, ours, theirs))
        found, taken = {}, {*known, *mine, *others}
        for key in sorted(mine.keys() & (others.keys() - known.keys())):
            if key[-1:].isdecimal() and not is_same(mine[key], others[key]):
                found[key] = free_id(key, taken)
        return found

    objects, groups = new_ids("objects"), new_ids("groups")
    if not objects and not groups:
        return theirs, {}

    def renamed(record: Any, **tables: dict[str, str]) -> Any:
        changes = {name: table[old] for name, table in tables.items() if (old := getattr(record, name)) in table}
        return replace(record, **changes) if changes else record

    all_objects = [renamed(item, id=objects, target=objects, group=groups) for item in theirs.objects]
    all_groups = [renamed(group, id=groups, parent=groups) for group in theirs.groups]
    return replace(theirs, objects=all_objects, groups=all_groups), objects | groups


def _merged_object(
    base: LevelObject | None, ours: LevelObject | None, theirs: LevelObject | None, conflicts: list[Conflict]
) -> tuple[LevelObject | None, LevelObject | None]:
    if is_same(ours, base) or is_same(ours, theirs):
        return theirs, theirs
    if ours and theirs:
        return _merged_record(base, ours, theirs, AnyShape, conflicts)
    item = ours or theirs
    assert item is not None
    old, new = _data(base), _data(item)
    fields = ", ".join(name for name in old | new if not is_same(old.get(name), new.get(name)))
    changer, remover = ("ours", "theirs") if ours else ("theirs", "ours")
    conflicts.append(Conflict(item.id, "", f"{_title(item)}: {remover} removed it, and {changer} changed its {fields}"))
    return ours, theirs


def _merged_fields(base: LevelObject, ours: LevelObject, theirs: LevelObject) -> LevelObject | None:
    conflicts: list[Conflict] = []
    merged, _ = _merged_object(base, ours, theirs, conflicts)
    return None if conflicts else merged


def _title(record: LevelObject | Settings) -> str:
    return f'{named(record)} (id "{record.id}")' if isinstance(record, LevelObject) else "the level"


def _data(record: LevelObject | Settings | None) -> dict[str, Any]:
    """Returns a record as in the file, but with its keyed lists as dicts."""
    if not isinstance(record, Settings):
        return plain(record) or {}
    data = {name: {} for name in _RECORDS} | plain(record)
    return data | {name: {each[key]: each for each in data.get(name, ())} for name, key in KEYED_LISTS.items()}


def _merged_record(base: Any, ours: Any, theirs: Any, kind: Any, conflicts: list[Conflict]) -> tuple[Any, Any]:
    found, object_id = list[Conflict](), getattr(ours, "id", None)

    def clash(field: str, *values: Any) -> None:
        was, mine, others = ("not set" if each is _MISSING else shown(each) for each in values)
        found.append(
            Conflict(object_id, field, f"{_title(ours)}: {field} was {was}; ours is {mine}, theirs is {others}")
        )

    sides = _merged_value(_data(base), _data(ours), _data(theirs), "", clash)
    for data in sides if kind is Settings else ():
        data |= {name: list(data[name].values()) for name in KEYED_LISTS if isinstance(data[name], dict)}
    try:
        first, second = (msgspec.convert(data, kind) for data in sides)
    except (msgspec.ValidationError, LevelError) as error:
        conflicts += found or [Conflict(object_id, "", f"{_title(ours)}: the two changes do not fit together: {error}")]
        return ours, theirs
    conflicts += found
    return first, second


def _merged_value(base: Any, ours: Any, theirs: Any, path: str, clash: Callable[..., None]) -> tuple[Any, Any]:
    """Returns the result with our side of any conflict, and with theirs."""
    if is_same(ours, theirs) or is_same(theirs, base):
        return ours, ours
    if is_same(ours, base):
        return theirs, theirs
    if path in _SETS:
        was, mine, others = (list[Any]() if each is _MISSING else each for each in (base, ours, theirs))
        kept = [each for each in dict.fromkeys(mine + others) if each not in was or (each in mine and each in others)]
        return kept, kept
    if not (isinstance(ours, dict) and isinstance(theirs, dict)):
        clash(path, base, ours, theirs)
        return ours, theirs
    first, second, was = {}, {}, base if isinstance(base, dict) else {}
    for name in ours | theirs | was:
        a, b, c = (each.get(name, _MISSING) for each in (was, ours, theirs))
        first[name], second[name] = _merged_value(a, b, c, f"{path}.{name}" if path else name, clash)
    return _present(first), _present(second)


def _present(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not _MISSING}


def _marked(ours: bytes, theirs: bytes) -> Iterator[bytes]:
    """Both files have one object a line, in the same order, and no line twice."""
    sides = ours.splitlines(keepends=True), theirs.splitlines(keepends=True)
    common, rest = set(sides[0]) & set(sides[1]), iter(sides[1])
    mine = []
    for line in sides[0]:
        if line not in common:
            mine.append(line)
            continue
        others = list(iter(rest.__next__, line))
        if mine or others:
            yield from (b"<<<<<<< ours\n", *mine, b"=======\n", *others, b">>>>>>> theirs\n")
        mine = []
        yield line
