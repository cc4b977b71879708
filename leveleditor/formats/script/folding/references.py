"""Reads variables, properties and items."""

import re

from tree_sitter import Node

from leveleditor.formats.script.folding.folder import Folder, Rule
from leveleditor.formats.script.folding.literals import key_of
from leveleditor.formats.script.folding.operators import MATH_CONSTANTS
from leveleditor.formats.script.folding.scope import Scope
from leveleditor.formats.script.folding.values import Array, Key, Table, Unknown, Use, Value, text_of

MEMBERS = ("member_expression", "subscript_expression")
VARIABLES = ("identifier", "this")

_DRAWS = re.compile("draw|render|create|build|paint|make", re.IGNORECASE)
_GLOBAL_OBJECTS = ("window", "globalThis")


def note_use(value: Value, function: str) -> Value:
    if isinstance(value, Array):
        value.use = max(value.use, Use.DRAWN if _DRAWS.search(function) else Use.READ)
    return value


def variable_name(node: Node | None) -> str | None:
    """The variable that a node names, as `map` and `window.map` do."""
    if node is None:
        return None
    if node.type in VARIABLES:
        return text_of(node)
    owner, name = node.child_by_field_name("object"), node.child_by_field_name("property")
    return (
        text_of(name) if owner and name and owner.type == "identifier" and text_of(owner) in _GLOBAL_OBJECTS else None
    )


def member_key(folder: Folder, node: Node, scope: Scope) -> Key | None:
    return key_of(folder, node.child_by_field_name("property") or node.child_by_field_name("index"), scope)


def item_of(owner: Value, key: Key | None, node: Node) -> Value:
    if isinstance(owner, Table) and key in owner.fields:
        return owner.fields[key]
    if isinstance(owner, Array) and isinstance(key, int) and key < len(owner.items):
        return owner.items[key]
    if isinstance(owner, Array) and key == "length" and not owner.changed_at:
        return float(len(owner.items))
    return Unknown(node)


def _variable(folder: Folder, node: Node, scope: Scope) -> Value:
    return note_use(scope.get(text_of(node), node), scope.function)


def _member(folder: Folder, node: Node, scope: Scope) -> Value:
    if name := variable_name(node):
        return note_use(scope.get(name, node), scope.function)
    owner_node, index = node.child_by_field_name("object"), node.child_by_field_name("index")
    owner, key = folder.fold_field(node, "object", scope), member_key(folder, node, scope)
    if owner_node and isinstance(key, str) and key in MATH_CONSTANTS and variable_name(owner_node) == "Math":
        return MATH_CONSTANTS[key]
    # Two rows with no comma between them are valid JavaScript: the second indexes the first.
    if owner_node and owner_node.type == "array" and index and index.type == "sequence_expression":
        raise folder.source.error(owner_node.end_point[0] + 1, "a comma is missing after this row; add it")
    if key is None:
        folder.keep_unnamed(owner, scope.function)
    return note_use(item_of(owner, key, node), scope.function)


RULES: dict[str, Rule] = {
    **dict.fromkeys((*VARIABLES, "shorthand_property_identifier"), _variable),
    **dict.fromkeys(MEMBERS, _member),
}
