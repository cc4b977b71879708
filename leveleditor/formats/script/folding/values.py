"""The values that JavaScript expressions fold to. `None` is both `undefined` and `null`."""

import math
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING, TypeAlias

from tree_sitter import Node

if TYPE_CHECKING:
    from leveleditor.formats.script.folding.scope import Scope

Key: TypeAlias = str | int
Name: TypeAlias = tuple[Key, ...]


class Use(IntEnum):
    """What the script is seen to do with an array."""

    NONE = 0
    READ = 1
    DRAWN = 2


@dataclass(eq=False, slots=True)
class Unknown:
    """Known only when the game runs."""

    node: Node


@dataclass(eq=False, slots=True)
class Array:
    node: Node
    region: "Scope"
    items: list["Value"]
    # Places that change the array in a way that cannot be folded.
    changed_at: tuple[Node, ...] = ()
    use: Use = Use.NONE
    is_part_of_another: bool = False


@dataclass(eq=False, slots=True)
class Table:
    """A JavaScript object."""

    node: Node
    region: "Scope"
    fields: dict[Key, "Value"] = field(default_factory=dict)


@dataclass(eq=False, slots=True)
class Function:
    node: Node
    scope: "Scope"
    name: str
    was_inlined: bool = False


Container: TypeAlias = Array | Table
Value: TypeAlias = float | str | bool | Unknown | Array | Table | Function | None


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def parts(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


def items_in(node: Node) -> list[Node | None]:
    """The items of an array or an argument list, with None for a hole."""
    items: list[Node | None] = []
    expects_item = True
    for child in node.children:
        if child.type == ",":
            items += [None] * expects_item
            expects_item = True
        elif child.is_named and child.type != "comment":
            items.append(child)
            expects_item = False
    return items


def entries(container: Container) -> list[tuple[Key, Value]]:
    return list(enumerate(container.items) if isinstance(container, Array) else container.fields.items())


def holds_containers(value: Value) -> bool:
    return isinstance(value, Container) and any(isinstance(item, Container) for _, item in entries(value))


def as_key(value: Value) -> Key | None:
    """A property's name, with `1` and "1" the same."""
    if not isinstance(value, float | str):
        return None
    name = as_text(value)
    return int(name) if name.isascii() and name.isdigit() and len(name) < 10 else name


def as_text(value: float | str | bool) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).lower()
    return str(int(value)) if value.is_integer() else repr(value)


def as_number(value: float | str | bool) -> float:
    try:
        return float(value)
    except ValueError:
        return math.nan


def truth(value: Value) -> bool | None:
    """Whether a condition holds, if that is known."""
    if isinstance(value, Unknown):
        return None
    return bool(value) and not (isinstance(value, float) and math.isnan(value))
