"""Evaluates literals, operators and references: the expressions that change nothing."""

import math
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import msgspec
from tree_sitter import Node

from leveleditor.formats.base import Source
from leveleditor.formats.limits import MAX_COPIED_ITEMS, MAX_EVALUATION_STEPS, MAX_SCRIPT_DEPTH, TOO_MANY_EXPRESSIONS
from leveleditor.formats.script import values as js
from leveleditor.formats.script.values import Array, Container, Key, Object, Runs, Scope, Unknown, Value, child, text_of
from leveleditor.model import progress

Visitor: TypeAlias = Callable[[Any, Node, Scope], Value]

MEMBERS = ("member_expression", "subscript_expression")
_VISITORS: dict[str, Visitor] = {}
_STEPS_PER_PROGRESS_REPORT = 10_000
_JSON_ROW = msgspec.json.Decoder(list[float | str])
# A longer array is unlikely to be one row, so it is not worth trying as JSON.
_MAX_JSON_ROW_BYTES = 1000
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}
_DRAWING_FUNCTION = re.compile("draw|render|create|build|paint|make", re.IGNORECASE)


@dataclass(slots=True)
class Binding:
    """A value, and the name that the script gives it."""

    name: js.Name
    value: Container | Unknown
    was_replaced: bool = False


def visits(*node_types: str) -> Callable[[Visitor], Visitor]:
    """Makes a method the one that evaluates these types of tree-sitter's nodes."""

    def register(method: Visitor) -> Visitor:
        _VISITORS.update(dict.fromkeys(node_types, method))
        return method

    return register


def variable_name(node: Node | None) -> str:
    """Returns "map" for both `map` and `window.map`, and "" if the node is not a variable."""
    if node and node.type in ("identifier", "this"):
        return text_of(node)
    owner = child(node, "object")
    is_global = owner and owner.type == "identifier" and text_of(owner) in ("window", "globalThis")
    return text_of(child(node, "property")) if is_global else ""


def note_usage(value: Value, function: str) -> Value:
    if isinstance(value, Array):
        value.usage = max(value.usage, js.Usage.DRAWN if _DRAWING_FUNCTION.search(function) else js.Usage.READ)
    return value


def _unescape(sequence: str) -> str:
    if sequence[1] in "xu" and len(sequence) > 2:
        return chr(min(int(sequence[2:].strip("{}"), 16), 0x10FFFF))
    return _ESCAPES.get(sequence[1:], sequence[1:])


class ExpressionEvaluator:
    """The base of `ConstantEvaluator`. It also keeps the work within the limits on depth, steps and memory."""

    def __init__(self, source: Source) -> None:
        self.source = source
        # The values that were passed on or returned without being assigned. Each is named after a function nearby.
        self.unnamed: list[Binding] = []
        # Where each array or object is put into another: as an item, an argument, or by an assignment.
        self.sites: defaultdict[Container, list[Node]] = defaultdict(list)
        self._too_deep_at: Node | None = None
        self._depth = self._steps = self._copied_items = 0

    def evaluate(self, node: Node | None, scope: Scope) -> Value:
        if node is None:
            return None
        if self._depth >= MAX_SCRIPT_DEPTH:
            self._too_deep_at = self._too_deep_at or node
            return Unknown(node)
        self._steps += 1
        if not self._steps % _STEPS_PER_PROGRESS_REPORT:
            progress.report("Reading the script")
            if self._steps >= MAX_EVALUATION_STEPS:
                raise self.source.error(js.line_of(node), TOO_MANY_EXPRESSIONS)
        self._depth += 1
        visitor = _VISITORS.get(node.type)
        value = visitor(self, node, scope) if visitor else self._search(node, scope, *js.children(node))
        self._depth -= 1
        return value

    def _search(self, node: Node, scope: Scope, *parts: Node | None) -> Value:
        """Looks for arrays in the parts of a node whose own value is unknown."""
        for part in parts:
            self._keep_unnamed(self.evaluate(part, scope), scope.function)
        return Unknown(node)

    def _keep_unnamed(self, value: Value, function: str) -> None:
        if isinstance(value, Container):
            self.unnamed.append(Binding((function or "rows",), value))

    def _count_copies(self, count: int, node: Node) -> None:
        self._copied_items += count
        if self._copied_items > MAX_COPIED_ITEMS:
            message = f"the script's constants grow to more than {MAX_COPIED_ITEMS:,} items here; write the rows out"
            raise self.source.error(js.line_of(node), message)

    @visits("true", "false", "null", "undefined")
    def _keyword(self, node: Node, scope: Scope) -> Value:
        return {"true": True, "false": False}.get(node.type)

    @visits("number")
    def _number(self, node: Node, scope: Scope) -> Value:
        digits = text_of(node).replace("_", "").removesuffix("n").lower()
        try:
            if re.fullmatch("0[0-7]+", digits):
                return float(int(digits, 8))  # A browser reads 010 as eight.
            return float(int(digits, 0) if digits.startswith(("0x", "0o", "0b")) else digits)
        except OverflowError:
            return math.inf
        except ValueError:
            return Unknown(node)

    @visits("string", "template_string")
    def _string(self, node: Node, scope: Scope) -> Value:
        pieces = []
        for part in js.children(node):
            if part.type != "template_substitution":
                pieces.append(_unescape(text_of(part)) if part.type == "escape_sequence" else text_of(part))
            elif isinstance(value := self._last_child(part, scope), js.Primitive):
                pieces.append(js.as_text(value))
                self._count_copies(len(pieces[-1]), node)
            else:
                return Unknown(node)
        # The trip through UTF-16 joins a surrogate pair that was written as two escapes.
        return "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    @visits("parenthesized_expression", "sequence_expression", "computed_property_name")
    def _last_child(self, node: Node, scope: Scope) -> Value:
        values = [self.evaluate(part, scope) for part in js.children(node)]
        return values[-1] if values else None

    @visits("array")
    def _array(self, node: Node, scope: Scope) -> Value:
        # Most rows are JSON already, and decoding one is ten times quicker than visiting its cells.
        if node.end_byte - node.start_byte < _MAX_JSON_ROW_BYTES:
            text = node.text or b""
            try:
                cells = _JSON_ROW.decode(text if b'"' in text or b"\\" in text else text.replace(b"'", b'"'))
                return Array(node, scope.region, list(cells))
            except msgspec.DecodeError:
                pass
        return Array(node, scope.region, self._items(node, scope))

    def _items(self, node: Node | None, scope: Scope) -> list[Value]:
        """Evaluates an array's items or a call's arguments, and expands the spreads among them."""
        items: list[Value] = []
        for part in js.list_items(node) if node else ():
            if part and part.type == "spread_element":
                spread = self._last_child(part, scope)
                items += self._copy_items(spread, part) if isinstance(spread, Array) else [Unknown(part)]
            else:
                items.append(item := self.evaluate(part, scope))
                if part and isinstance(item, Container):
                    self.sites[item].append(part)
        return items

    def _copy_items(self, array: Array, node: Node) -> list[Value]:
        """Returns the items to put into another array. Each unknown change comes along as an unknown item."""
        self._count_copies(len(array.items) + len(array.unknown_changes), node)
        array.is_part_of_another = True
        return [*array.items, *map(Unknown, array.unknown_changes)]

    @visits("object")
    def _object(self, node: Node, scope: Scope) -> Value:
        result = Object(node, scope.region)
        for part in js.children(node):
            if part.type == "pair":
                key = self._key(child(part, "key"), scope)
                result.fields["?" if key is None else key] = self.evaluate(child(part, "value"), scope)
            elif part.type == "shorthand_property_identifier":
                result.fields[text_of(part)] = self.evaluate(part, scope)
            elif part.type != "spread_element":
                self.evaluate(part, scope)
            elif isinstance(spread := self._last_child(part, scope), Object):
                self._count_copies(len(spread.fields), part)
                result.fields |= spread.fields
            else:
                return Unknown(node)
        return result

    def _key(self, node: Node | None, scope: Scope) -> Key | None:
        is_name = node and node.type.endswith("property_identifier")
        return text_of(node) if is_name else js.as_key(self.evaluate(node, scope))

    def _member_key(self, node: Node, scope: Scope) -> Key | None:
        return self._key(child(node, "property") or child(node, "index"), scope)

    @visits("identifier", "this", "shorthand_property_identifier")
    def _variable(self, node: Node, scope: Scope) -> Value:
        return note_usage(scope.get(text_of(node), node), scope.function)

    @visits(*MEMBERS)
    def _member(self, node: Node, scope: Scope) -> Value:
        if name := variable_name(node):
            return note_usage(scope.get(name, node), scope.function)
        owner_node, index = child(node, "object"), child(node, "index")
        owner, key = self.evaluate(owner_node, scope), self._member_key(node, scope)
        if key in js.MATH_CONSTANTS and variable_name(owner_node) == "Math":
            return js.MATH_CONSTANTS[str(key)]
        # Two rows with no comma between them are valid JavaScript: the second indexes the first.
        if owner_node and owner_node.type == "array" and index and index.type == "sequence_expression":
            raise self.source.error(owner_node.end_point[0] + 1, "a comma is missing after this row; add it")
        if key is None:
            self._keep_unnamed(owner, scope.function)
        return note_usage(js.member_of(owner, key, node), scope.function)

    @visits("unary_expression")
    def _unary(self, node: Node, scope: Scope) -> Value:
        operator, value = text_of(child(node, "operator")), self.evaluate(child(node, "argument"), scope)
        if operator == "!" and not isinstance(value, Unknown):
            return not js.as_boolean(value)
        return js.compute(js.UNARY.get(operator), [value], node)

    @visits("binary_expression")
    def _binary(self, node: Node, scope: Scope) -> Value:
        operator, left = text_of(child(node, "operator")), self.evaluate(child(node, "left"), scope)
        if operator not in ("&&", "||", "??"):
            return self._apply(operator, left, self.evaluate(child(node, "right"), scope), node)
        if isinstance(left, Unknown):
            return self._search(node, Scope(scope, Runs.MAYBE), child(node, "right"))
        short_circuits = left is not None if operator == "??" else js.as_boolean(left) == (operator == "||")
        return left if short_circuits else self.evaluate(child(node, "right"), scope)

    def _apply(self, operator: str, left: Value, right: Value, node: Node) -> Value:
        if not isinstance(left, js.Primitive) or not isinstance(right, js.Primitive):
            return Unknown(node)
        if operator == "+" and (isinstance(left, str) or isinstance(right, str)):
            joined = js.as_text(left) + js.as_text(right)
            self._count_copies(len(joined), node)
            return joined
        if operator in js.COMPARISONS and type(left) is type(right):
            return js.COMPARISONS[operator](left, right)
        return js.compute(js.ARITHMETIC.get(operator), [left, right], node)

    @visits("ternary_expression")
    def _ternary(self, node: Node, scope: Scope) -> Value:
        holds = js.as_boolean(self.evaluate(child(node, "condition"), scope))
        if holds is not None:
            return self.evaluate(child(node, "consequence" if holds else "alternative"), scope)
        self._search(node, Scope(scope, Runs.MAYBE), child(node, "consequence"))
        return self._search(node, Scope(scope, Runs.MAYBE), child(node, "alternative"))
