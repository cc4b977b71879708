"""Numbers, strings, arrays and objects, as they are written."""

import math
import re

import msgspec
from tree_sitter import Node

from leveleditor.formats.script.folding.folder import Folder, Rule
from leveleditor.formats.script.folding.scope import Scope
from leveleditor.formats.script.folding.values import (
    Array,
    Container,
    Key,
    Table,
    Unknown,
    Value,
    as_key,
    as_text,
    items_in,
    parts,
    text_of,
)

_PLAIN_ROW = msgspec.json.Decoder(list[float | str])
_LONGEST_PLAIN_ROW = 1000
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}


def _number(folder: Folder, node: Node, scope: Scope) -> Value:
    digits = text_of(node).replace("_", "").removesuffix("n").lower()
    try:
        if re.fullmatch("0[0-7]+", digits):
            return float(int(digits, 8))  # as in a browser, 010 is eight
        return float(int(digits, 0) if digits.startswith(("0x", "0o", "0b")) else digits)
    except OverflowError:
        return math.inf
    except ValueError:
        return Unknown(node)


def _unescaped(sequence: str) -> str:
    if sequence[1] in "xu" and len(sequence) > 2:
        return chr(min(int(sequence[2:].strip("{}"), 16), 0x10FFFF))
    return _ESCAPES.get(sequence[1:], sequence[1:])


def _string(folder: Folder, node: Node, scope: Scope) -> Value:
    pieces = []
    for child in parts(node):
        if child.type != "template_substitution":
            pieces.append(_unescaped(text_of(child)) if child.type == "escape_sequence" else text_of(child))
        elif isinstance(value := last_of(folder, child, scope), float | str | bool):
            pieces.append(as_text(value))
            folder.charge(len(pieces[-1]), node)
        else:
            return Unknown(node)
    # Joins the halves of a character that was written as two escapes.
    return "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def last_of(folder: Folder, node: Node, scope: Scope) -> Value:
    values = [folder.fold(child, scope) for child in parts(node)]
    return values[-1] if values else None


def listed(folder: Folder, node: Node, scope: Scope) -> list[Value]:
    """The items of an array or an argument list, with spreads opened and holes as `None`."""
    items: list[Value] = []
    for child in items_in(node):
        if child is None:
            items.append(None)
        elif child.type == "spread_element":
            spread = last_of(folder, child, scope)
            items += absorbed(folder, spread, child) if isinstance(spread, Array) else [Unknown(child)]
        else:
            items.append(item := folder.fold(child, scope))
            if isinstance(item, Container):
                folder.sites[item].append(child)
    return items


def absorbed(folder: Folder, array: Array, node: Node) -> list[Value]:
    """The items of an array that is being copied into another. What cannot be known of it comes along."""
    folder.charge(len(array.items) + len(array.changed_at), node)
    array.is_part_of_another = True
    return [*array.items, *map(Unknown, array.changed_at)]


def _array(folder: Folder, node: Node, scope: Scope) -> Value:
    # Most rows are JSON already, and decoding one is ten times quicker than visiting its cells.
    if node.end_byte - node.start_byte < _LONGEST_PLAIN_ROW:
        text = node.text or b""
        try:
            cells = _PLAIN_ROW.decode(text if b'"' in text or b"\\" in text else text.replace(b"'", b'"'))
            return Array(node, scope.region, list(cells))
        except msgspec.DecodeError:
            pass
    return Array(node, scope.region, listed(folder, node, scope))


def key_of(folder: Folder, node: Node | None, scope: Scope) -> Key | None:
    if node is None:
        return None
    return text_of(node) if node.type.endswith("property_identifier") else as_key(folder.fold(node, scope))


def _object(folder: Folder, node: Node, scope: Scope) -> Value:
    table = Table(node, scope.region)
    for child in parts(node):
        if child.type == "pair":
            key = key_of(folder, child.child_by_field_name("key"), scope)
            table.fields["?" if key is None else key] = folder.fold_field(child, "value", scope)
        elif child.type == "shorthand_property_identifier":
            table.fields[text_of(child)] = folder.fold(child, scope)
        elif child.type != "spread_element":
            folder.fold(child, scope)
        elif isinstance(spread := last_of(folder, child, scope), Table):
            folder.charge(len(spread.fields), child)
            table.fields |= spread.fields
        else:
            return Unknown(node)
    return table


RULES: dict[str, Rule] = {
    "number": _number,
    "string": _string,
    "template_string": _string,
    "true": lambda *_: True,
    "false": lambda *_: False,
    "null": lambda *_: None,
    "undefined": lambda *_: None,
    "array": _array,
    "object": _object,
    "parenthesized_expression": last_of,
    "sequence_expression": last_of,
    "computed_property_name": last_of,
}
