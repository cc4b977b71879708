"""How objects refer to each other: by the names of keys and signals, and by the ids of teleporters' targets."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from msgspec.structs import replace

from leveleditor.model.groups import NameKind, unused_names
from leveleditor.model.presets import KEY_COLORS, SIGNAL_COLORS, key_color, signal_color, with_keys
from leveleditor.model.roles import ROLES
from leveleditor.model.shapes import NOT, LevelObject

TARGET_ROLES = ("arrival", "teleporter")


def is_present(item: LevelObject, signals: Collection[str]) -> bool:
    """Whether the object is there while just these signals are on."""
    return all((term.removeprefix(NOT) in signals) != term.startswith(NOT) for term in item.when)


def coins_needed(item: LevelObject, coin_count: int) -> int:
    return coin_count if item.coins == "all" else int(item.coins or 0)


def target_of(item: LevelObject, objects: Mapping[str, LevelObject]) -> LevelObject | None:
    """Where a teleporter leads, if it leads anywhere."""
    target = objects.get(item.target)
    return target if target and target.role in TARGET_ROLES and target.id != item.id else None


def with_signals(item: LevelObject, names: Mapping[str, str]) -> LevelObject:
    """With its signals renamed. An object that has its signal's colour takes the new one's."""
    if names.keys().isdisjoint(item.signal_names):
        return item
    bare = [term.removeprefix(NOT) for term in item.when]
    fields: dict[str, Any] = {
        "when": [term.removesuffix(name) + names.get(name, name) for term, name in zip(item.when, bare, strict=True)]
    }
    if item.role == "switch":
        fields["signal"] = names.get(item.signal, item.signal)
    first = item.signal_names[0]
    if item.color == signal_color(first):
        fields["color"] = signal_color(names.get(first, first))
    return replace(item, **fields)


def with_names(item: LevelObject, kind: NameKind, names: Mapping[str, str]) -> LevelObject:
    if kind == "signal":
        return with_signals(item, names)
    return (
        item
        if names.keys().isdisjoint(item.key_names)
        else with_keys(item, [names.get(each, each) for each in item.key_names])
    )


def names_of(item: LevelObject, kind: NameKind) -> tuple[str, ...]:
    return item.signal_names if kind == "signal" else item.key_names


def unused(kind: NameKind, objects: Iterable[LevelObject]) -> Iterator[str]:
    """Names that none of the objects has. Those that bring a colour come first."""
    taken = {name for item in objects for name in names_of(item, kind)}
    colored = KEY_COLORS if kind == "key" else SIGNAL_COLORS
    return chain((name for name in colored if name not in taken), unused_names(kind, taken))


def inverted(names: Mapping[str, str]) -> dict[str, str]:
    return {new: old for old, new in names.items()}


@dataclass
class Wire:
    """A key or a signal, with the objects that give or set it and those that depend on it."""

    kind: NameKind
    name: str
    sources: list[LevelObject] = field(default_factory=list)
    users: list[LevelObject] = field(default_factory=list)

    @property
    def color(self) -> str:
        return signal_color(self.name) if self.kind == "signal" else key_color(self.name)


def wires_of(objects: Iterable[LevelObject]) -> list[Wire]:
    """Keys come first, and each kind is in order of name."""
    wires: dict[tuple[NameKind, str], Wire] = {}

    def wire(kind: NameKind, name: str) -> Wire:
        return wires.setdefault((kind, name), Wire(kind, name))

    for item in objects:
        for name in dict.fromkeys(item.key_names):
            (wire("key", name).sources if ROLES[item.role].key == "gives" else wire("key", name).users).append(item)
        if item.role == "switch":
            wire("signal", item.signal).sources.append(item)
        for name in dict.fromkeys(term.removeprefix(NOT) for term in item.when):
            wire("signal", name).users.append(item)
    return [wires[key] for key in sorted(wires)]
