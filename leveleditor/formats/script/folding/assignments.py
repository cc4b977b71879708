"""Declarations and assignments, which is where arrays get their names."""

from collections.abc import Iterator

from tree_sitter import Node

from leveleditor.formats.script.folding.folder import Folder, Rule
from leveleditor.formats.script.folding.literals import key_of
from leveleditor.formats.script.folding.operators import combined, sign_of
from leveleditor.formats.script.folding.references import MEMBERS, item_of, member_key, variable_name
from leveleditor.formats.script.folding.scope import Scope
from leveleditor.formats.script.folding.values import (
    Array,
    Container,
    Function,
    Key,
    Table,
    Unknown,
    Value,
    holds_containers,
    parts,
    text_of,
)

_LONGEST_CHAIN = 8


def unpacked(folder: Folder, pattern: Node, value: Value, scope: Scope) -> Iterator[tuple[str, Value]]:
    """The variables that a pattern such as `[width, height = 200]` sets, and their values."""
    pending = [(pattern, value)]
    while pending:
        node, value = pending.pop()
        if node.type in ("identifier", "shorthand_property_identifier_pattern"):
            yield text_of(node), value
        elif left := node.child_by_field_name("left"):
            pending.append((left, folder.fold_field(node, "right", scope) if value is None else value))
        elif node.type in ("array_pattern", "formal_parameters"):
            index = 0
            for child in node.children:
                index += child.type == ","
                is_missing = isinstance(value, Array) and index >= len(value.items)
                pending.append((child, None if is_missing else item_of(value, index, child)))
        elif node.type == "object_pattern":
            for child in parts(node):
                key = key_of(folder, child.child_by_field_name("key"), scope)
                key = text_of(child.child_by_field_name("left") or child) if key is None else key
                is_missing = isinstance(value, Table) and key not in value.fields
                target = child.child_by_field_name("value") or child
                pending.append((target, None if is_missing else item_of(value, key, child)))
        else:
            pending += [(child, Unknown(child)) for child in parts(node)]


def _named(folder: Folder, node: Node, field: str, name: str, scope: Scope) -> Value:
    """Folds the right-hand side. In `map = scaled([...])`, the rows are still known as `map`."""
    known = len(folder.unnamed)
    value = folder.fold_field(node, field, scope)
    if isinstance(value, Function) and not value.name:
        value.name = name
    if isinstance(value, Unknown) and name:
        for binding in folder.unnamed[known:]:
            if node.start_byte <= binding.value.node.start_byte < node.end_byte:
                binding.name = (name,)
                if isinstance(binding.value, Array):
                    binding.value.changed_at = (node,)
    return value


def _set_variable(folder: Folder, name: str, value: Value, node: Node, scope: Scope) -> None:
    replaced = scope.assign(name, value, node)
    if not isinstance(value, Unknown) or scope.region.parent is None:
        folder.bind((name,), value, replaced)


def _declaration(folder: Folder, node: Node, scope: Scope) -> Value:
    home = scope.function_scope if node.type == "variable_declaration" else scope
    for declarator in parts(node):
        pattern = declarator.child_by_field_name("name")
        if pattern is None:
            folder.fold(declarator, scope)
            continue
        value = _named(folder, declarator, "value", variable_name(pattern) or "", scope)
        for name, part in unpacked(folder, pattern, value, scope):
            home.variables.setdefault(name, None)
            if part is not None:
                _set_variable(folder, name, part, declarator, scope)
    return None


def container_at(folder: Folder, node: Node, scope: Scope, empty: Container, depth: int = 0) -> Value:
    """What is being written into. If another script defines it, `empty` stands in for it from here on."""
    if name := variable_name(node):
        value = scope.get(name, node)
        if value is None or isinstance(value, Unknown):
            scope.region.variables[name] = empty
            _set_variable(folder, name, empty, node, scope)
            return empty
        return value
    owner_node = node.child_by_field_name("object")
    if node.type not in MEMBERS or owner_node is None or depth > _LONGEST_CHAIN:
        return folder.fold(node, scope)
    owner = container_at(folder, owner_node, scope, Table(node, scope.region), depth + 1)
    key = member_key(folder, node, scope)
    if isinstance(owner, Table) and key is not None:
        return owner.fields.setdefault(key, empty)
    return item_of(owner, key, node)


def _put(folder: Folder, owner: Container, key: Key, value: Value, node: Node) -> None:
    if isinstance(owner, Table):
        owner.fields[key] = value
    elif isinstance(key, int):
        folder.charge(max(0, key - len(owner.items)), node)
        owner.items += [None] * (key + 1 - len(owner.items))
        owner.items[key] = value
        if isinstance(value, Container):
            folder.sites[value].append(node)
    elif key == "length" and isinstance(value, float) and 0 <= value < len(owner.items):
        del owner.items[int(value) :]


def _set_member(folder: Folder, target: Node, value: Value, scope: Scope) -> None:
    owner_node = target.child_by_field_name("object")
    owner = container_at(folder, owner_node, scope, Table(target, scope.region)) if owner_node else None
    key = member_key(folder, target, scope)
    if isinstance(owner, Container) and key is not None:
        before = item_of(owner, key, target)
        is_vacant = before is None or isinstance(before, Unknown) or (isinstance(before, Array) and not before.items)
        # A whole level that a function fills in counts; one more row, or a moved one, is the game at play.
        if owner.region is scope.region or (is_vacant and holds_containers(value)):
            _put(folder, owner, key, value, target)
            return
    if holds_containers(value):
        folder.keep_unnamed(value, key if isinstance(key, str) else variable_name(owner_node) or "")
    elif isinstance(owner, Array) and isinstance(value, Container):
        owner.changed_at += (target,)


def _store(folder: Folder, target: Node, value: Value, scope: Scope) -> Value:
    if name := variable_name(target):
        _set_variable(folder, name, value, target, scope)
    elif target.type in MEMBERS:
        _set_member(folder, target, value, scope)
    else:
        for name, part in unpacked(folder, target, value, scope):
            _set_variable(folder, name, part, target, scope)
    return value


def _assignment(folder: Folder, node: Node, scope: Scope) -> Value:
    target = node.child_by_field_name("left") or node
    name = variable_name(target) or variable_name(target.child_by_field_name("object")) or ""
    if last := target.child_by_field_name("property"):
        name = text_of(last)
    return _store(folder, target, _named(folder, node, "right", name, scope), scope)


def _augmented(folder: Folder, node: Node, scope: Scope) -> Value:
    left, right = folder.fold_field(node, "left", scope), folder.fold_field(node, "right", scope)
    value = combined(folder, sign_of(node).removesuffix("="), left, right, node)
    return _store(folder, node.child_by_field_name("left") or node, value, scope)


def _update(folder: Folder, node: Node, scope: Scope) -> Value:
    target = node.child_by_field_name("argument") or node
    before = folder.fold_field(node, "argument", scope)
    after = _store(folder, target, combined(folder, sign_of(node)[:1], before, 1.0, node), scope)
    return before if target.start_byte == node.start_byte else after


def _class_field(folder: Folder, node: Node, scope: Scope) -> Value:
    name = str(key_of(folder, node.child_by_field_name("property"), scope))
    value = _named(folder, node, "value", name, scope)
    instance = scope.variables.get("this")
    if isinstance(instance, Table):
        instance.fields[name] = value
    folder.bind((name,), value)
    return None


RULES: dict[str, Rule] = {
    "variable_declaration": _declaration,
    "lexical_declaration": _declaration,
    "assignment_expression": _assignment,
    "augmented_assignment_expression": _augmented,
    "update_expression": _update,
    "field_definition": _class_field,
}
