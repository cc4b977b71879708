"""Cells as JavaScript."""

import json
import re

from leveleditor.formats.script.rows import Cell, Code, as_json

# These would end a string, a line, a template or a page's script.
_UNSAFE = r"""[\\\x00-\x1f\x7f\u2028\u2029]|<(?=/|!--)"""


def literal(cell: Cell, quote: str = '"', *, ascii_only: bool = False) -> str:
    if isinstance(cell, Code):
        return cell.text or "null"
    if isinstance(cell, float):
        text = repr(as_json(cell))
        return f"{cell:.10f}".rstrip("0") if "e-" in text and round(cell, 10) == cell else text
    if not isinstance(cell, str):
        return json.dumps(cell)
    unsafe = _UNSAFE + f"|{quote}" + r"|\$(?=\{)" * (quote == "`") + r"|[^\x00-\x7f]" * ascii_only
    return quote + re.sub(unsafe, lambda match: _escaped(match[0]), cell) + quote


def _escaped(character: str) -> str:
    if character in "'`$":
        return "\\" + character
    return {"<": r"\u003c", "\x7f": r"\u007f"}.get(character) or json.dumps(character)[1:-1]
