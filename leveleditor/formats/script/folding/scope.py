"""Variables, and which of their values can be relied on."""

from collections.abc import Iterator
from enum import Enum, auto

from tree_sitter import Node

from leveleditor.formats.script.folding.values import Array, Unknown, Value


class Runs(Enum):
    """When a piece of code runs, compared with the code around it."""

    ONCE = auto()
    MAYBE = auto()
    REPEATEDLY = auto()
    LATER = auto()


class Scope:
    """A block's variables. A `region` is code that runs as one, so that its changes to what it made are certain."""

    def __init__(self, parent: "Scope | None" = None, runs: Runs = Runs.ONCE, function: str | None = None) -> None:
        self.parent = parent
        self.runs = runs
        self.variables: dict[str, Value] = {}
        self.region: Scope = parent.region if parent and runs is Runs.ONCE else self
        self.function_scope: Scope = parent.function_scope if parent and function is None else self
        self.function: str = function or (parent.function if parent else "")

    def _outwards(self) -> Iterator["Scope"]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    def get(self, name: str, node: Node) -> Value:
        in_loop = False
        for scope in self._outwards():
            if name in scope.variables:
                value = scope.variables[name]
                # The loop may count with it.
                return Unknown(node) if isinstance(value, Unknown) or (in_loop and isinstance(value, float)) else value
            in_loop |= scope.runs is Runs.REPEATEDLY
        return Unknown(node)

    def assign(self, name: str, value: Value, node: Node) -> Value:
        """Sets a variable for as far as the assignment is sure to have run. Returns the value replaced for good."""
        chain = []
        for owner in self._outwards():
            if name in owner.variables or owner.parent is None:
                break
            chain.append(owner)
        before = owner.variables.get(name)
        if owner.region is self.region:
            owner.variables[name] = value
            return before
        next((scope for scope in chain if scope.runs is not Runs.ONCE), self).variables[name] = value
        if isinstance(value, Array) and (before is None or (isinstance(before, Array) and not before.items)):
            owner.variables[name] = value  # declared in one place and filled in another
        elif not isinstance(before, Array) and all(scope.runs is not Runs.LATER for scope in chain):
            owner.variables[name] = Unknown(node)
        return None
