"""Arithmetic, comparisons and `Math`, by JavaScript's rules."""

import math
import operator
from collections.abc import Callable
from typing import Any

from tree_sitter import Node

from leveleditor.formats.script.folding.folder import Folder, Rule
from leveleditor.formats.script.folding.scope import Runs, Scope
from leveleditor.formats.script.folding.values import Unknown, Value, as_number, as_text, truth

_ARITHMETIC: dict[str, Callable[..., float]] = {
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
_UNARY: dict[str, Callable[..., float]] = {"-": operator.neg, "+": operator.pos, "~": lambda a: ~int(a)}
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "===": operator.eq,
    "!=": operator.ne,
    "!==": operator.ne,
}
_AS_IN_PYTHON = ("sqrt", "cbrt", "pow", "hypot", "exp", "log", "log2", "log10", "floor", "ceil", "trunc")
_TRIGONOMETRY = ("sin", "cos", "tan", "asin", "acos", "atan", "atan2")

FUNCTIONS: dict[str, Callable[..., float]] = {
    **{f"Math.{name}": getattr(math, name) for name in _AS_IN_PYTHON + _TRIGONOMETRY},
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


def computed(function: Callable[..., float], arguments: list[Value], node: Node) -> Value:
    numbers = [as_number(value) for value in arguments if isinstance(value, float | str | bool)]
    if len(numbers) < len(arguments):
        return Unknown(node)
    try:
        return float(function(*numbers))
    except (ArithmeticError, ValueError, TypeError):
        return math.nan


def combined(folder: Folder, sign: str, left: Value, right: Value, node: Node) -> Value:
    if not isinstance(left, float | str | bool) or not isinstance(right, float | str | bool):
        return Unknown(node)
    if sign == "+" and (isinstance(left, str) or isinstance(right, str)):
        joined = as_text(left) + as_text(right)
        folder.charge(len(joined), node)
        return joined
    if sign in _COMPARISONS and type(left) is type(right):
        return _COMPARISONS[sign](left, right)
    return computed(_ARITHMETIC[sign], [left, right], node) if sign in _ARITHMETIC else Unknown(node)


def sign_of(node: Node) -> str:
    sign = node.child_by_field_name("operator")
    return sign.type if sign else ""


def _either(folder: Folder, node: Node, fields: tuple[str, ...], scope: Scope) -> Value:
    for field in fields:
        folder.keep_unnamed(folder.fold_field(node, field, Scope(scope, Runs.MAYBE)), scope.function)
    return Unknown(node)


def _binary(folder: Folder, node: Node, scope: Scope) -> Value:
    sign, left = sign_of(node), folder.fold_field(node, "left", scope)
    if sign not in ("&&", "||", "??"):
        return combined(folder, sign, left, folder.fold_field(node, "right", scope), node)
    if isinstance(left, Unknown):
        return _either(folder, node, ("right",), scope)
    is_settled = left is not None if sign == "??" else truth(left) == (sign == "||")
    return left if is_settled else folder.fold_field(node, "right", scope)


def _unary(folder: Folder, node: Node, scope: Scope) -> Value:
    sign, value = sign_of(node), folder.fold_field(node, "argument", scope)
    if sign == "!" and not isinstance(value, Unknown):
        return not truth(value)
    return computed(_UNARY[sign], [value], node) if sign in _UNARY else Unknown(node)


def _ternary(folder: Folder, node: Node, scope: Scope) -> Value:
    holds = truth(folder.fold_field(node, "condition", scope))
    if holds is None:
        return _either(folder, node, ("consequence", "alternative"), scope)
    return folder.fold_field(node, "consequence" if holds else "alternative", scope)


RULES: dict[str, Rule] = {"binary_expression": _binary, "unary_expression": _unary, "ternary_expression": _ternary}
