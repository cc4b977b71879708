"""JavaScript's values, operators and scopes, as far as constants need them. `None` is both `undefined` and `null`."""

import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from typing import Any, TypeAlias

from tree_sitter import Node

Key: TypeAlias = str | int
# The path from a variable to a value: `levels[1].map` is ("levels", 1, "map").
Name: TypeAlias = tuple[Key, ...]


class Usage(IntEnum):
    """What the script is seen to do with an array. If none is called `map`, the one that it draws is the map."""

    NONE = 0
    READ = 1
    DRAWN = 2


@dataclass(eq=False, slots=True)
class Unknown:
    """A value that is known only when the game runs."""

    node: Node


@dataclass(eq=False, slots=True)
class Array:
    node: Node
    region: "Scope"
    items: list["Value"]
    # The code that changes the array in ways that cannot be evaluated.
    unknown_changes: tuple[Node, ...] = ()
    usage: Usage = Usage.NONE
    is_part_of_another: bool = False


@dataclass(eq=False, slots=True)
class Object:
    node: Node
    region: "Scope"
    fields: dict[Key, "Value"] = field(default_factory=dict)


@dataclass(eq=False, slots=True)
class Function:
    node: Node
    scope: "Scope"
    name: str
    was_inlined: bool = False


Primitive: TypeAlias = float | str | bool
Container: TypeAlias = Array | Object
Value: TypeAlias = Primitive | Container | Function | Unknown | None


class Runs(Enum):
    """When a piece of code runs, compared with the code around it."""

    ONCE = auto()
    MAYBE = auto()
    REPEATEDLY = auto()
    LATER = auto()


class Scope:
    """A block's variables.

    A region is the outermost scope that is sure to run along with this one. Code can be relied on to change only the
    values that were made in its own region.
    """

    def __init__(self, parent: "Scope | None" = None, runs: Runs = Runs.ONCE, function: str | None = None) -> None:
        self.parent, self.runs = parent, runs
        self.variables: dict[str, Value] = {}
        self.region: Scope = parent.region if parent and runs is Runs.ONCE else self
        self.function_scope: Scope = parent.function_scope if parent and function is None else self
        self.function: str = function or (parent.function if parent else "")

    def _chain(self, name: str) -> Iterator["Scope"]:
        """Yields the scopes from this one out to the one that declares the name, or else to the global one."""
        scope = self
        yield scope
        while name not in scope.variables and scope.parent:
            scope = scope.parent
            yield scope

    def get(self, name: str, node: Node) -> Value:
        *inner, owner = self._chain(name)
        value = owner.variables.get(name)
        may_be_counter = isinstance(value, float) and Runs.REPEATEDLY in [scope.runs for scope in inner]
        return Unknown(node) if name not in owner.variables or isinstance(value, Unknown) or may_be_counter else value

    def assign(self, name: str, value: Value, node: Node) -> Value:
        """Sets a variable wherever the assignment is sure to have run. Returns the old value if it is gone for good."""
        *inner, owner = self._chain(name)
        before = owner.variables.get(name)
        if owner.region is self.region:
            owner.variables[name] = value
            return before
        next((scope for scope in inner if scope.runs is not Runs.ONCE), self).variables[name] = value
        if isinstance(value, Array) and (before is None or is_empty_array(before)):
            owner.variables[name] = value  # It is declared in one place and filled in another.
        elif not isinstance(before, Array) and all(scope.runs is not Runs.LATER for scope in inner):
            owner.variables[name] = Unknown(node)
        return None


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def child(node: Node | None, field_name: str) -> Node | None:
    return node.child_by_field_name(field_name) if node else None


def children(node: Node | None) -> list[Node]:
    """Returns the children that are neither punctuation nor comments."""
    return [each for each in node.named_children if each.type != "comment"] if node else []


def encloses(outer: Node, inner: Node) -> bool:
    return outer.start_byte <= inner.start_byte and inner.end_byte <= outer.end_byte


def list_items(node: Node) -> list[Node | None]:
    """Returns the items of an array or an argument list, with None for a hole."""
    items: list[Node | None] = [None]
    for each in node.children:
        if each.type == ",":
            items.append(None)
        elif each.is_named and each.type != "comment":
            items[-1:] = [items[-1], each] if items[-1] else [each]
    return items if items[-1] else items[:-1]


def parameter_names(function: Node) -> list[str]:
    return [text_of(child(each, "left") or each) for each in children(child(function, "parameters"))]


def entries(container: Container) -> list[tuple[Key, Value]]:
    return list(enumerate(container.items) if isinstance(container, Array) else container.fields.items())


def member_of(owner: Value, key: Key | None, node: Node) -> Value:
    if isinstance(owner, Object) and key in owner.fields:
        return owner.fields[key]
    if isinstance(owner, Array) and isinstance(key, int) and key < len(owner.items):
        return owner.items[key]
    if isinstance(owner, Array) and key == "length" and not owner.unknown_changes:
        return float(len(owner.items))
    return Unknown(node)


def is_empty_array(value: Value) -> bool:
    return isinstance(value, Array) and not value.items


def holds_containers(value: Value) -> bool:
    return isinstance(value, Container) and any(isinstance(item, Container) for _, item in entries(value))


def as_key(value: Value) -> Key | None:
    """Converts a value to a property's name, so that `1` and "1" are the same key."""
    if not isinstance(value, float | str):
        return None
    name = as_text(value)
    return int(name) if name.isascii() and name.isdigit() and len(name) < 10 else name


def as_text(value: Primitive) -> str:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else repr(value)
    return value if isinstance(value, str) else str(value).lower()


def as_number(value: Primitive) -> float:
    try:
        return float(value)
    except ValueError:
        return math.nan


def as_boolean(value: Value) -> bool | None:
    """Returns None if the value is unknown."""
    if isinstance(value, Unknown):
        return None
    return bool(value) and not (isinstance(value, float) and math.isnan(value))


ARITHMETIC: dict[str, Callable[..., float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": math.fmod,
    "**": math.pow,
    "|": lambda a, b: int(a) | int(b),
    "&": lambda a, b: int(a) & int(b),
    "<<": lambda a, b: int(a) << (int(b) & 31),
    ">>": lambda a, b: int(a) >> (int(b) & 31),
}
UNARY: dict[str, Callable[..., float]] = {"-": operator.neg, "+": operator.pos, "~": lambda a: ~int(a)}
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "===": operator.eq,
    "!=": operator.ne,
    "!==": operator.ne,
}
_AS_IN_PYTHON = "sqrt cbrt pow hypot exp log log2 log10 floor ceil trunc sin cos tan asin acos atan atan2"
FUNCTIONS: dict[str, Callable[..., float]] = {
    **{f"Math.{name}": getattr(math, name) for name in _AS_IN_PYTHON.split()},
    "Math.abs": abs,
    "Math.min": lambda *numbers: min(numbers),
    "Math.max": lambda *numbers: max(numbers),
    "Math.round": lambda number: math.floor(number + 0.5),
    "Math.sign": lambda number: (number > 0) - (number < 0),
    "Number": float,
    "parseFloat": float,
    "parseInt": lambda number, base=10: math.trunc(number) if base == 10 else math.nan,
}
MATH_CONSTANTS = {"PI": math.pi, "E": math.e, "SQRT2": math.sqrt(2), "SQRT1_2": math.sqrt(0.5), "LN2": math.log(2)}


def compute(function: Callable[..., float] | None, arguments: list[Value], node: Node) -> Value:
    """Applies a numeric function as JavaScript would: arguments become numbers, and an error gives NaN."""
    numbers = [as_number(value) for value in arguments if isinstance(value, Primitive)]
    if function is None or len(numbers) < len(arguments):
        return Unknown(node)
    try:
        return float(function(*numbers))
    except (ArithmeticError, ValueError, TypeError):
        return math.nan
