"""Finds what differs between two versions of a level. Objects are matched by id."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import msgspec

from leveleditor.analysis.findings import metres, named, place
from leveleditor.formats.level_json.writer import plain
from leveleditor.model.level import Level
from leveleditor.model.shapes import LevelObject
from leveleditor.model.words import counted
from leveleditor.versions.numbering import renumbered, renumbering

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
            verb, length = "moved " * (self.kind != "moved"), metres(distance, 3 if distance > 0.01 else 6)
            parts.insert(0, f"{verb}{length} from {place(self.old.position)}")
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
    gone, come = differing_objects(old, new)
    ids = renumbering(gone, come)
    pairs = [(renumbered(gone.pop(first), ids), come.pop(second)) for first, second in ids.items()]
    pairs += [(renumbered(gone.pop(key), ids), come.pop(key)) for key in gone.keys() & come.keys()]
    changes = [ObjectChange(*pair, tuple(_changed_fields(*pair))) for pair in pairs if not is_same(*pair)]
    changes += [
        *(ObjectChange(item, None) for item in gone.values()),
        *(ObjectChange(None, each) for each in come.values()),
    ]
    return Difference(sorted(changes, key=lambda each: each.item.id), list(_changed_fields(old.settings, new.settings)))


def differing_objects(old: Level, new: Level) -> tuple[dict[str, LevelObject], dict[str, LevelObject]]:
    """Returns the objects of each version, by id, that the other does not have just so."""
    before, after = ({item.id: item for item in level.objects} for level in (old, new))
    gone = {key: item for key, item in before.items() if not is_same(item, after.get(key))}
    return gone, {key: item for key, item in after.items() if key in gone or key not in before}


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
