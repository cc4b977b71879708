"""Reads what is typed into a number field."""

import ast
import math
import operator
import re
from collections.abc import Callable

from leveleditor.model.errors import LevelError

_OPERATORS: dict[type[ast.AST], Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_RELATIVE = {"+": ast.Add, "-": ast.Sub, "*": ast.Mult, "/": ast.Div}
_SPELLINGS = str.maketrans({",": ".", "×": "*", "÷": "/", "−": "-", "^": "**", "°": "", "%": "/100"})
_LONGEST = 200


def parse(text: str) -> Callable[[float], float]:
    """From the old value to the new. `+=`, `-=`, `*=` and `/=` work on the old one; anything else replaces it."""
    plain = re.sub(r"(?<![\d.])0+(?=\d)", "", text.translate(_SPELLINGS)).strip().removesuffix("m")
    relative = re.match(r"([-+*/])=|([*/])", plain)
    try:
        value = _evaluated(ast.parse(plain[relative.end() if relative else 0 : _LONGEST].strip(), mode="eval").body)
        combine = _OPERATORS[_RELATIVE[relative[1] or relative[2]]] if relative else None
        if len(plain) > _LONGEST or not math.isfinite(combine(1.0, value) if combine else value):
            raise ValueError
    except (SyntaxError, ValueError, ArithmeticError, KeyError):
        raise LevelError(f'"{text}" is not a number. Sums work too, such as (2 + 3) / 4 or += 0.5.') from None
    return (lambda old: combine(old, value)) if combine else lambda _: value


def _evaluated(node: ast.AST) -> float:
    match node:
        case ast.Constant(value=int() | float() as value) if not isinstance(value, bool):
            return float(value)
        case ast.Name(id="pi"):
            return math.pi
        case ast.Call(func=ast.Name(id="sqrt"), args=[argument], keywords=[]):
            return math.sqrt(_evaluated(argument))
        case ast.UnaryOp(op=op, operand=operand):
            return _OPERATORS[type(op)](_evaluated(operand))
        case ast.BinOp(left=left, op=op, right=right):
            return _OPERATORS[type(op)](_evaluated(left), _evaluated(right))
    raise ValueError
