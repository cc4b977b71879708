"""Finds what differs between two versions of a level. Objects are matched by id."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import msgspec

from leveleditor.analysis.findings import metres, named, place
from leveleditor.formats.level_json.writer import plain
from leveleditor.model.level import Level, is_ordered_id
from leveleditor.model.shapes import LevelObject
from leveleditor.model.words import counted

Kind = Literal["added", "removed", "moved", "changed"]
KIND_COLORS: dict[Kind, str] = {"added": "#1a9c4a", "removed": "#e03131", "moved": "#1c7ed6", "changed": "#e08a00"}
# Lists of records, and the field that tells their members apart.
KEYED_LISTS = {"groups": "id", "layers": "name"}
_PLACING = {"position", "rotation"}
_MAX_VALUE_LENGTH = 60


class FieldChange(NamedTuple):
    """`field` is a path such as "motion.speed". The values are as in the file, and None stands for none."""

    field: str
    old: Any
    new: Any

    @property
    def text(self) -> str:
        return f"{self.field} {shown(self.old)} → {shown(self.new)}"


@dataclass(frozen=True)
class ObjectChange:
    old: LevelObject | None
    new: LevelObject | None
    fields: tuple[FieldChange, ...] = ()

    @property
    def item(self) -> LevelObject:
        item = self.new or self.old
        assert item is not None
        return item

    @property
    def kind(self) -> Kind:
        if self.old is None or self.new is None:
            return "removed" if self.old else "added"
        return "moved" if {each.field for each in self.fields} <= _PLACING else "changed"

    @property
    def text(self) -> str:
        parts = [each.text for each in self.fields if each.field != "position"]
        if self.old and self.new and self.old.position != self.new.position:
            distance = math.dist(self.old.position, self.new.position)
            parts.insert(0, f"{metres(distance, 6)} from {place(self.old.position)}")
        return f"{named(self.item)}: {', '.join(parts)}" if parts else named(self.item)


@dataclass(frozen=True)
class Difference:
    objects: list[ObjectChange]
    settings: list[FieldChange]

    def __bool__(self) -> bool:
        return bool(self.objects or self.settings)

    def of_kind(self, kind: Kind) -> list[ObjectChange]:
        return [each for each in self.objects if each.kind == kind]

    @property
    def summary(self) -> str:
        parts = [f"{len(some):,} {kind}" for kind in KIND_COLORS if (some := self.of_kind(kind))]
        parts += [f"{counted(len(self.settings), 'setting')} changed"] * bool(self.settings)
        return ", ".join(parts) or "No changes"


def shown(value: Any) -> str:
    text = "none" if value is None else msgspec.json.format(msgspec.json.encode(value), indent=0).decode()
    return text if len(text) <= _MAX_VALUE_LENGTH else text[: _MAX_VALUE_LENGTH - 1] + "…"


def is_same(a: Any, b: Any) -> bool:
    """Equal as saved: in the user's JSON, 1 and true differ."""
    if a is b or a is None or b is None or a != b:
        return a is b
    own = (a.properties, b.properties) if isinstance(a, LevelObject) else (a, b)
    return own[0] is None or msgspec.json.encode(own[0], order="sorted") == msgspec.json.encode(own[1], order="sorted")


def difference(old: Level, new: Level) -> Difference:
    before, after = ({item.id: item for item in level.objects} for level in (old, new))
    gone = {key: item for key, item in before.items() if not is_same(item, after.get(key))}
    come = {key: item for key, item in after.items() if key in gone or key not in before}
    _drop_renumbered(gone, come)
    changes = []
    for key in sorted(gone.keys() | come.keys()):
        first, second = gone.get(key), come.get(key)
        changes.append(ObjectChange(first, second, tuple(_changed_fields(first, second)) if first and second else ()))
    return Difference(changes, list(_changed_fields(old.settings, new.settings)))


def _drop_renumbered(gone: dict[str, LevelObject], come: dict[str, LevelObject]) -> None:
    """A script or an importer numbers its objects in order, so one more wall renumbers all that follow it."""
    if len(gone) < 2 and len(come) < 2:
        return
    by_content: defaultdict[bytes, list[str]] = defaultdict(list)
    for key, content in _numbered_contents(gone.values()):
        by_content[content].append(key)
    for key, content in list(_numbered_contents(come.values())):
        if by_content[content]:
            del gone[by_content[content].pop()], come[key]


def _numbered_contents(objects: Iterable[LevelObject]) -> Iterator[tuple[str, bytes]]:
    for item in objects:
        if is_ordered_id(item.id):
            yield item.id, msgspec.json.encode(item).replace(item.id.encode(), b"", 1)


def _members(value: Any, name: str) -> dict[str, Any] | None:
    if isinstance(value, msgspec.Struct):
        shape = {"shape": value.shape} if isinstance(value, LevelObject) else {}
        return shape | msgspec.structs.asdict(value)
    if name in KEYED_LISTS:
        return {getattr(each, KEYED_LISTS[name]): each for each in value}
    return value if isinstance(value, dict) else None


def _changed_fields(old: Any, new: Any, path: str = "") -> Iterator[FieldChange]:
    first, second = _members(old, path), _members(new, path)
    if first is None or second is None:
        yield FieldChange(path, plain(old), plain(new))
        return
    for name in first | second:
        a, b = first.get(name), second.get(name)
        inner = f"{path}.{name}" if path else name
        if a != b or (name in first) != (name in second) or (inner.startswith("properties") and not is_same(a, b)):
            yield from _changed_fields(a, b, inner)
