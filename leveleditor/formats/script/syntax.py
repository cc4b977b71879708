"""Parses JavaScript. A mistake among the rows stops the reading; one elsewhere only earns a warning."""

import re
import string
from collections.abc import Iterator
from itertools import islice, pairwise

import numpy as np
import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

from leveleditor.formats.base import Source
from leveleditor.formats.limits import (
    MAX_FOLDING_STEPS,
    MAX_SCRIPT_OPEN_BRACKETS,
    MAX_SCRIPT_TOKENS,
    TOO_MANY_EXPRESSIONS,
)
from leveleditor.formats.script.folding.values import line_of, text_of
from leveleditor.model import progress

_WORD_BYTES = list((string.ascii_letters + string.digits).encode())
_CELLS = r"\[\s*+(?:[-+*/\w. ]{1,40}+,\s*+){4}"
_ROWS = re.compile(rf"{_CELLS}|[\[,]\s*+\{{[^{{}}]*?\b(?:z|posZ)[\"']?\s*:")
_UNCLOSED_ROW = re.compile(rf"^[ \t]*+{_CELLS}[^]\n]*+\n\s*+\[", re.MULTILINE)
_PART_OF_ROWS = re.compile(r"[][]|,\s*$|\d\s*,|:\s*[-\d]")
_PIECE = 1 << 14
_MOST_JUNK = 500
# Each costs a parse of all the text before it.
_MOST_SUSPECTS = 3
# These stand beside loose tokens in sound code that is only cut short.
_GLUE = (",", "(", "[", "{", "comment", "string_fragment", "escape_sequence")
# The first ends a comment or a string that is cut short, and the second a template.
_ENDINGS = ("""/*'"*/""", "}`")
_STRING = r""""(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?"""
_QUOTED = re.compile(rf"{_STRING}|`[^`]*+`?|//.*|/\*(?s:.*?)(?:\*/|\Z)")
_LONG = 1000
# What takes at most one step to fold, whatever commas it holds: a plain row, a string or a comment.
_ONE_STEP = re.compile(rf"\[(?:[-+.,\deE\s]|{_STRING}){{0,1000}}+\]|{_QUOTED.pattern}")


def parse(source: Source, code: str) -> Node:
    _require_parsable_size(source, code)
    _require_foldable_size(source, code)
    _require_code(source, code)
    root = _tree(code)
    if not root.has_error:
        return root
    mistake, _ = next(_mistakes(root), (root, root))
    if spoilt := _mistake_among_rows(root):
        # Recovering from a mistake, the parser may have swallowed sound rows below it.
        lines = code.split("\n")
        culprit = lines[line_of(spoilt[0]) - 1]
        lines[line_of(spoilt[0]) - 1] = " " * len(culprit.encode())  # so that the rest keeps its place
        if _PART_OF_ROWS.search(culprit) or _mistake_among_rows(root := _tree("\n".join(lines))):
            raise source.error(*_explained(*spoilt))
    message = "this is not valid JavaScript, but the rows are elsewhere; mend it before running the game"
    source.warn(line_of(mistake), message)
    return root


def _require_parsable_size(source: Source, code: str) -> None:
    """tree-sitter crashes when it runs out of memory. Strings and comments count too, to be safe."""
    text = np.frombuffer(code.encode(), np.uint8)
    is_word = np.isin(text, _WORD_BYTES) | (text > 127)
    tokens = np.count_nonzero(~is_word & (text > 32)) + np.count_nonzero(is_word[1:] & ~is_word[:-1])
    if tokens > MAX_SCRIPT_TOKENS:
        message = f"the script has more than {MAX_SCRIPT_TOKENS:,} words and signs; split it, a level to a file"
        raise source.error(None, message)
    steps = np.isin(text, list(b"([{")).astype(np.int8) - np.isin(text, list(b")]}"))
    if np.cumsum(steps, dtype=np.int32).max(initial=0) > MAX_SCRIPT_OPEN_BRACKETS:
        raise source.error(None, f"brackets are nested more than {MAX_SCRIPT_OPEN_BRACKETS:,} deep; close them")


def _require_foldable_size(source: Source, code: str) -> None:
    """Folding counts exactly, but only after seconds of parsing. A comma or a semicolon stands for one step or more."""

    def is_too_long(text: str) -> bool:
        return text.count(",") + text.count(";") > MAX_FOLDING_STEPS

    if is_too_long(code) and is_too_long(_ONE_STEP.sub("", code)):
        raise source.error(None, TOO_MANY_EXPRESSIONS)


def _require_code(source: Source, code: str) -> None:
    """Junk is slow to parse, and some takes memory as the square of its length. So a text is first tried in pieces.

    A piece may look like junk only because it begins within a string, so it is judged with all that comes before it.
    """
    ends = range(_PIECE, len(code), _PIECE) if len(code) > 2 * _PIECE else range(0)
    # Long prose in a comment or a string must not use the suspects up.
    bare = _QUOTED.sub(_blanked_if_long, code) if ends else code
    suspects = (end for end in ends if _junk_line(bare[end - _PIECE : end], ("",)))
    for end in islice(suspects, _MOST_SUSPECTS):
        if line := _junk_line(code[:end], _ENDINGS):
            raise source.error(line, "hardly anything from here on is JavaScript; open the map's script")


def _blanked_if_long(quoted: re.Match[str]) -> str:
    text = quoted[0]
    is_closed = quoted.end() < len(quoted.string) or text.endswith(("*/", "`", '"', "'"))
    return text if len(text) < _LONG or not is_closed else ("" if text[0] == "/" else "0").ljust(len(text))


def _junk_line(start: str, endings: tuple[str, ...]) -> int | None:
    """Where the junk begins, if a text that may be cut short has much of it however it is ended."""
    progress.report("Reading the script")
    for ending in endings:
        junk = list(islice(_junk(_tree(start + ending)), _MOST_JUNK + 1))
        if len(junk) <= _MOST_JUNK:
            return None
    return line_of(junk[0])


def _junk(root: Node) -> Iterator[Node]:
    """Each mistake, and each loose token in it: the parser may make one mistake of any amount of junk."""
    for mistake, _ in _mistakes(root):
        yield mistake
        for pair in pairwise(mistake.children):
            if not any(each.child_count or each.type in _GLUE for each in pair):
                yield pair[0]


def _tree(code: str) -> Node:
    return Parser(Language(tree_sitter_javascript.language())).parse(code.encode()).root_node


def _mistake_among_rows(root: Node) -> tuple[Node, Node] | None:
    first_mistakes: dict[Node, Node] = {}
    for mistake, statement in _mistakes(root):
        first_mistakes.setdefault(statement, mistake)
    return next(((mistake, at) for at, mistake in first_mistakes.items() if _ROWS.search(_own_text(at))), None)


def _is_statement(node: Node) -> bool:
    return node.type.endswith(("_statement", "_declaration")) or node.type in ("statement_block", "class_body")


def _mistakes(root: Node) -> Iterator[tuple[Node, Node]]:
    """Each mistake in source order, with the statement that it spoils."""
    pending = [(root, root, True)]
    while pending:
        node, statement, is_between_statements = pending.pop()
        if is_between_statements or _is_statement(node):
            statement = node
        if node.is_error or node.is_missing:
            yield node, statement
        holds_statements = node.type in ("program", "statement_block")
        pending += [(child, statement, holds_statements) for child in reversed(node.children) if child.has_error]


def _own_text(statement: Node) -> str:
    """Without comments and inner statements, which the parser has judged on their own."""
    pieces, pending = [], statement.children[::-1]
    while pending:
        node = pending.pop()
        if node.type == "comment" or _is_statement(node):
            continue
        if node.child_count and (node.has_error or node.type != "array"):
            pending += node.children[::-1]
        else:
            pieces.append(text_of(node))
    return "".join(pieces)


def _explained(mistake: Node, statement: Node) -> tuple[int, str]:
    text = text_of(statement)
    if unclosed := _UNCLOSED_ROW.search(text):
        return line_of(statement) + text.count("\n", 0, unclosed.start()), 'this row is not closed; end it with "],"'
    if mistake.is_error and any(child.type == "[" for child in mistake.children) and text.count("[") > text.count("]"):
        cause = f"the rows that start on line {line_of(mistake)} are still open here; add the missing `]`"
        return mistake.end_point[0] + 1, cause
    if mistake.is_missing:
        wanted = "a value" if mistake.is_named else f"`{mistake.type}`"
        return line_of(mistake), f"{wanted} is missing here, among the rows; add it"
    near = text_of(mistake).partition("\n")[0][:40]
    return line_of(
        mistake
    ), f"the rows are not valid JavaScript from `{near}` on; check the commas, quotes and brackets"
