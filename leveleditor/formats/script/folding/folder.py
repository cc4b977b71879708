"""Walks a syntax tree within limits, and keeps what it meets on the way."""

from collections import defaultdict, deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from tree_sitter import Node

from leveleditor.formats.base import Source
from leveleditor.formats.limits import MAX_FOLDED_ITEMS, MAX_FOLDING_STEPS, MAX_SCRIPT_DEPTH, TOO_MANY_EXPRESSIONS
from leveleditor.formats.script.folding.scope import Scope
from leveleditor.formats.script.folding.values import Container, Function, Name, Unknown, Value, line_of, parts
from leveleditor.model import progress

Rule: TypeAlias = Callable[["Folder", Node, Scope], Value]

_STEPS_A_REPORT = 10_000
_UNNAMED = "rows"


@dataclass(slots=True)
class Binding:
    """A value, and the name that the script gives it."""

    name: Name
    value: Container | Unknown
    was_replaced: bool = False


@dataclass(slots=True)
class Construction:
    """A `new Name(...)`."""

    node: Node
    name: str
    scope: Scope
    constructor: Value
    arguments: list[Value]


@dataclass
class Folder:
    source: Source
    rules: Mapping[str, Rule]
    bindings: dict[tuple[Name, int], Binding] = field(default_factory=dict)
    # Values that were passed on or returned without being named.
    unnamed: list[Binding] = field(default_factory=list)
    constructions: list[Construction] = field(default_factory=list)
    # Where each array or object is put into another: an item, an argument, or the target of an assignment.
    sites: defaultdict[Container, list[Node]] = field(default_factory=lambda: defaultdict(list))
    waiting: deque[Function] = field(default_factory=deque)
    inlining: list[Node] = field(default_factory=list)
    inlined_bytes: int = 0
    too_deep_at: Node | None = None
    _depth: int = 0
    _copied: int = 0
    _steps: int = 0

    def fold(self, node: Node, scope: Scope) -> Value:
        if self._depth >= MAX_SCRIPT_DEPTH:
            self.too_deep_at = self.too_deep_at or node
            return Unknown(node)
        self._steps += 1
        if not self._steps % _STEPS_A_REPORT:
            progress.report("Reading the script")
            if self._steps >= MAX_FOLDING_STEPS:
                raise self.source.error(line_of(node), TOO_MANY_EXPRESSIONS)
        self._depth += 1
        value = self.rules.get(node.type, search)(self, node, scope)
        self._depth -= 1
        return value

    def fold_field(self, node: Node, name: str, scope: Scope) -> Value:
        child = node.child_by_field_name(name)
        return self.fold(child, scope) if child else None

    def charge(self, amount: int, node: Node) -> None:
        self._copied += amount
        if self._copied > MAX_FOLDED_ITEMS:
            message = f"the script's constants grow to more than {MAX_FOLDED_ITEMS:,} items here; write the rows out"
            raise self.source.error(line_of(node), message)

    def bind(self, name: Name, value: Value, replaced: Value = None) -> None:
        if isinstance(value, Container | Unknown):
            self.bindings.setdefault((name, id(value)), Binding(name, value))
        if isinstance(value, Container) and value is not replaced and (name, id(replaced)) in self.bindings:
            self.bindings[name, id(replaced)].was_replaced = True

    def keep_unnamed(self, value: Value, near: str) -> None:
        if isinstance(value, Container):
            self.unnamed.append(Binding((near or _UNNAMED,), value))


def search(folder: Folder, node: Node, scope: Scope) -> Value:
    """The rule for code that has no other: its value is unknown, but there may be arrays in it."""
    for child in parts(node):
        folder.keep_unnamed(folder.fold(child, scope), scope.function)
    return Unknown(node)
