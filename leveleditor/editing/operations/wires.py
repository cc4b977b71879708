"""Connects switches, keys and teleporters to what they work, and renames keys and signals."""

from collections.abc import Sequence

from msgspec.structs import replace

from leveleditor.editing.document import Document
from leveleditor.editing.edit import Edit
from leveleditor.editing.operations.grouping import with_groups
from leveleditor.model.errors import LevelError
from leveleditor.model.groups import NameKind
from leveleditor.model.presets import with_keys
from leveleditor.model.roles import LOCKED_ROLES
from leveleditor.model.shapes import NOT, LevelObject, Marker
from leveleditor.model.wiring import TARGET_ROLES, names_of, with_names, with_signals
from leveleditor.model.words import is_flat, kind_of


def _is_obstacle(item: LevelObject) -> bool:
    return item.role == "hazard" or (item.blocks and not is_flat(item))


def wired(document: Document, source: LevelObject, targets: Sequence[LevelObject], other_way: bool) -> tuple[Edit, str]:
    """Returns the edit that connects a source to some objects, and what that does. Doing it again disconnects them.

    The first of the objects decides what is meant. It raises `LevelError` for a pair that cannot be connected.
    """
    first = targets[0]
    if source.role == "teleporter":
        if first.role not in TARGET_ROLES:
            raise LevelError("A teleporter leads to another teleporter, to an arrival, or to a floor.")
        return Edit([replace(source, target=first.id)]), "Leads here"
    if source.role == "key":
        if first.role not in LOCKED_ROLES:
            raise LevelError("A key opens a door or a finish.")
        name, given = source.key_names[0], {item.key_names[0] for item in document.with_role("key")}
        others = [each for each in first.key_names if each != name and each in given]
        is_new = name not in first.key_names
        return Edit([with_keys(first, others + [name] * is_new)]), "Needs this key" if is_new else "No longer needs it"
    if first.role == "switch" and not other_way:
        return Edit([with_signals(first, {first.signal: source.signal})]), "Acts on the same signal"
    return _with_condition(document, source, [item for item in targets if not isinstance(item, Marker)], other_way)


def _with_condition(
    document: Document, switch: LevelObject, targets: Sequence[LevelObject], other_way: bool
) -> tuple[Edit, str]:
    """Usually, a press takes an obstacle away, and brings anything else."""
    if not targets:
        raise LevelError("A marker is always there.")
    first, name = targets[0], switch.signal
    is_removed = _is_obstacle(first) != (other_way and first.role != "switch")
    term = NOT * (is_removed != (switch.action == "off")) + name
    is_new = term not in first.when
    # A condition that no switch can change would hold the object for good.
    settable = {item.signal for item in document.with_role("switch")} - {name}
    put = []
    for item in targets:
        kept = [each for each in item.when if each.removeprefix(NOT) in settable]
        orphans = {each: name for each in item.signal_names[:1] if each not in settable and item.role != "switch"}
        put.append(replace(with_signals(item, orphans), when=kept + [term] * is_new))
    kind = "group" if len(targets) > 1 else kind_of(first)
    verb = ("Opens" if kind in ("gate", "wall", "door") else "Removes") if is_removed else "Brings"
    return Edit(put), f"{verb} this {kind}" if is_new else "Disconnects it"


def renamed(document: Document, kind: NameKind, old: str, new: str) -> Edit:
    """Renames a key or a signal everywhere. The edit is `exact`: it keeps the copies of parts in step by itself."""
    objects, owners = document.wired, [group for group in document.settings.groups if group.names(kind)]
    if not new:
        raise LevelError(f"A {kind} needs a name.")
    if new != old and any(new in names_of(item, kind) for item in objects):
        raise LevelError(f'Another {kind} is named "{new}". To join the two, drag a wire.')
    names = {old: new}
    groups = [
        group.with_names(
            kind, {names.get(shared, shared): names.get(own, own) for shared, own in group.names(kind).items()}
        )
        for group in owners
    ]
    put = [with_names(item, kind, names) for item in objects if old in names_of(item, kind)]
    return Edit(put, settings=with_groups(document, groups) if groups else None)
