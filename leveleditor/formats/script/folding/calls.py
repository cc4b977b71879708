"""Calls: array methods, `Math`, and functions that only return an expression."""

from tree_sitter import Node

from leveleditor.formats.script.folding.assignments import container_at
from leveleditor.formats.script.folding.folder import Construction, Folder, Rule
from leveleditor.formats.script.folding.functions import inlined
from leveleditor.formats.script.folding.literals import absorbed, listed
from leveleditor.formats.script.folding.operators import FUNCTIONS, computed
from leveleditor.formats.script.folding.references import item_of, note_use, variable_name
from leveleditor.formats.script.folding.scope import Scope
from leveleditor.formats.script.folding.values import (
    Array,
    Container,
    Function,
    Unknown,
    Value,
    entries,
    holds_containers,
    text_of,
)

_SAME_AS_ARGUMENT = ("Object.freeze", "Object.seal", "Array.from", "structuredClone")
_ADDING = ("push", "unshift")
_REMOVING = ("splice", "pop", "shift")
_FEWEST_CELLS = 5


def _arguments(folder: Folder, node: Node, scope: Scope) -> list[Value]:
    arguments = node.child_by_field_name("arguments")
    return listed(folder, arguments, scope) if arguments else []


def _new_array(node: Node, arguments: list[Value], scope: Scope) -> Array:
    is_length = len(arguments) == 1 and isinstance(arguments[0], float)
    return Array(node, scope.region, [] if is_length else arguments)


def _indices(arguments: list[Value]) -> list[int] | None:
    numbers = [int(value) for value in arguments if isinstance(value, float) and value.is_integer()]
    return numbers if len(numbers) == len(arguments) else None


def _may_be_row(value: Value) -> bool:
    return isinstance(value, Container) and len(entries(value)) >= _FEWEST_CELLS


def _change(folder: Folder, array: Array, method: str, arguments: list[Value], node: Node, scope: Scope) -> None:
    added = arguments if method in _ADDING else arguments[2:]
    span = _indices(arguments[:2]) if method == "splice" else []
    if array.region is not scope.region and not (method == "push" and all(map(holds_containers, added))):
        # Removing a coin once it is collected says nothing about the map.
        if added and (array.items or any(map(_may_be_row, added))):
            array.changed_at += (node,)
    elif span is None:
        array.changed_at += (node,)
    elif method == "push":
        array.items += added
    elif method == "unshift":
        array.items[:0] = added
    elif method != "splice":
        del array.items[slice(-1, None) if method == "pop" else slice(1)]
    elif span:
        start = slice(span[0], None).indices(len(array.items))[0]
        array.items[start : start + max(span[1], 0) if span[1:] else None] = added


def _copy(folder: Folder, array: Array, method: str, arguments: list[Value], node: Node, scope: Scope) -> Value:
    if method == "slice" and (span := _indices(arguments[:2])) is not None:
        folder.charge(len(array.items), node)
        start, end = [*span, None, None][:2]
        return Array(node, scope.region, array.items[start:end], array.changed_at)
    if method == "concat" or (method == "flat" and not arguments):
        items: list[Value] = []
        for piece in [array, *arguments] if method == "concat" else absorbed(folder, array, node):
            items += absorbed(folder, piece, node) if isinstance(piece, Array) else [piece]
        return Array(node, scope.region, items)
    return None


def _passed_on(folder: Folder, values: list[Value], function: str, node: Node) -> Value:
    for value in values:
        folder.keep_unnamed(note_use(value, function), function)
    return Unknown(node)


def _method_call(folder: Folder, node: Node, owner_node: Node, method: str, scope: Scope) -> Value:
    if method in _ADDING:
        owner = container_at(folder, owner_node, scope, Array(node, scope.region, []))
    else:
        owner = folder.fold(owner_node, scope)
    arguments = _arguments(folder, node, scope)
    full_name = f"{variable_name(owner_node)}.{method}"
    if full_name in FUNCTIONS:
        return computed(FUNCTIONS[full_name], arguments, node)
    if full_name in _SAME_AS_ARGUMENT and len(arguments) == 1:
        return arguments[0]
    if isinstance(owner, Array):
        if method in _ADDING + _REMOVING:
            _change(folder, owner, method, arguments, node, scope)
            return Unknown(node)
        if copy := _copy(folder, owner, method, arguments, node, scope):
            return copy
        folder.keep_unnamed(owner, scope.function)
        for callback in arguments:
            note_use(owner, callback.name if isinstance(callback, Function) else "")
    elif isinstance(function := item_of(owner, method, node), Function):
        return _function_call(folder, node, function, method, arguments, scope)
    return _passed_on(folder, arguments, method, node)


def _function_call(folder: Folder, node: Node, callee: Value, name: str, arguments: list[Value], scope: Scope) -> Value:
    _passed_on(folder, arguments, name, node)
    return inlined(folder, callee, arguments, node, scope) if isinstance(callee, Function) else Unknown(node)


def _call(folder: Folder, node: Node, scope: Scope) -> Value:
    callee = node.child_by_field_name("function") or node
    owner, method = callee.child_by_field_name("object"), callee.child_by_field_name("property")
    if owner and method:
        return _method_call(folder, node, owner, text_of(method), scope)
    name, function = variable_name(callee) or "", folder.fold_field(node, "function", scope)
    arguments = _arguments(folder, node, scope)
    if name == "Array":
        return _new_array(node, arguments, scope)
    if name in FUNCTIONS:
        return computed(FUNCTIONS[name], arguments, node)
    if name in _SAME_AS_ARGUMENT and len(arguments) == 1:
        return arguments[0]
    return _function_call(folder, node, function, name, arguments, scope)


def _new(folder: Folder, node: Node, scope: Scope) -> Value:
    callee = node.child_by_field_name("constructor") or node
    name = variable_name(callee) or text_of(callee.child_by_field_name("property") or node.children[0])
    constructor, arguments = folder.fold_field(node, "constructor", scope), _arguments(folder, node, scope)
    if name == "Array":
        return _new_array(node, arguments, scope)
    folder.constructions.append(Construction(node, name, scope, constructor, arguments))
    return _passed_on(folder, arguments, name, node)


RULES: dict[str, Rule] = {"call_expression": _call, "new_expression": _new}
