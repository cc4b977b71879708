"""Parses a script or a web page. A syntax error among the rows is fatal, and one elsewhere is only a warning."""

import re
import string
from collections.abc import Iterator
from html.parser import HTMLParser
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

import numpy as np
import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

from leveleditor.formats import limits
from leveleditor.formats.base import Source
from leveleditor.formats.script.values import line_of, text_of
from leveleditor.model import progress

JAVASCRIPT = Language(tree_sitter_javascript.language())

# A Markdown fence comes along when a map is pasted from a chat or a README.
_CODE_FENCE = re.compile(r"^```\w*$", re.MULTILINE | re.ASCII)
_SCRIPT_TYPE = re.compile(r"|module|.*(script|json).*", re.IGNORECASE)
_CELLS = r"\[\s*+(?:[-+*/\w. ]{1,40}+,\s*+){4}"
_ROWS = re.compile(rf"{_CELLS}|[\[,]\s*+\{{[^{{}}]*?\b(?:z|posZ)[\"']?\s*:")
_UNCLOSED_ROW = re.compile(rf"^[ \t]*+{_CELLS}[^]\n]*+\n\s*+\[", re.MULTILINE)
_PART_OF_ROWS = re.compile(r"[][]|,\s*$|\d\s*,|:\s*[-\d]")
_STRING = r""""(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?"""
_STRING_OR_COMMENT = re.compile(rf"{_STRING}|`[^`]*+`?|//.*|/\*(?s:.*?)(?:\*/|\Z)")
# A plain row, a string or a comment takes at most one step to evaluate, whatever commas it holds.
_ONE_STEP = re.compile(rf"\[(?:[-+.,\deE\s]|{_STRING}){{0,1000}}+\]|{_STRING_OR_COMMENT.pattern}")

# Text is checked for junk in chunks of this many characters, which are quick to parse whatever they hold.
_CHUNK_LENGTH = 1 << 14
_MAX_JUNK_PER_CHUNK = 500
# Confirming a suspect chunk costs a parse of all the text before it.
_MAX_SUSPECT_CHUNKS = 3
# A string or a comment of this many characters holds enough prose to make its chunk suspect.
_LONG_PROSE = 1000
# These tokens stand beside stray ones in valid code that has only been cut short.
_HARMLESS_TOKENS = (",", "(", "[", "{", "comment", "string_fragment", "escape_sequence")
# The first closes a comment or a string that has been cut short, and the second closes a template.
_CLOSERS = ("""/*'"*/""", "}`")


class SyntaxTree(NamedTuple):
    root: Node
    # The text that was put before the file's. A node's byte offsets count the two together, in UTF-8.
    prefix: str
    # The addresses in a page's `<script src>` tags.
    linked_scripts: list[str]


class _Page(HTMLParser):
    """Blanks all of a page but its inline scripts, so that they keep their lines and byte offsets."""

    def __init__(self, text: str) -> None:
        super().__init__(convert_charrefs=False)
        self.linked_scripts: list[str] = []
        self.pieces: list[str] = []
        self._text, self._end, self._in_script = text, 0, False
        self._line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        # "<![" sections hold no scripts, and some Python versions raise on a broken one.
        self.feed(text.replace("<![", "<! ") + "</script>")

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        self._in_script = tag == "script" and bool(_SCRIPT_TYPE.fullmatch(attributes.get("type") or ""))
        if self._in_script and (address := attributes.get("src")):
            self.linked_scripts.append(address)

    def handle_endtag(self, tag: str) -> None:
        self._in_script = False

    def handle_data(self, data: str) -> None:
        if self._in_script:
            line, column = self.getpos()
            start = self._line_starts[line - 1] + column
            gap = "\n".join(map(_blank, self._text[self._end : start].split("\n")))
            self._end = start + len(data)
            # "\r;" ends the previous script's last comment and statement, and does not count as a line.
            self.pieces += [gap.replace("  ", "\r;", 1), self._text[start : self._end]]


def parse(source: Source) -> SyntaxTree:
    if len(source.data) > limits.MAX_SCRIPT_BYTES:
        too_large = limits.too_large("the script", limits.MAX_SCRIPT_BYTES)
        raise source.error(None, f"{too_large}; split it, a level to a file")
    source.refuse_conflicts()
    progress.report("Reading the script")
    text, prefix, linked_scripts = source.text, "", []
    if re.match(r"\s*<(?!<)", text) or (source.path.suffix.lower().startswith(".htm") and "<script" in text.lower()):
        page = _Page(text)
        code, linked_scripts = "".join(page.pieces), page.linked_scripts
    else:
        code = _CODE_FENCE.sub(lambda fence: _blank(fence[0]), text)
        if re.match(r'\s*\{\s*"', code):  # This is a JSON object, whose brace would open a block.
            prefix, code = "(", f"({code}\n)"
    _check_size(source, code)
    _check_for_junk(source, code)
    return SyntaxTree(_parse_and_check(source, code), prefix, linked_scripts)


def _blank(text: str) -> str:
    return " " * len(text.encode())


def _tree(code: str) -> Node:
    return Parser(JAVASCRIPT).parse(code.encode()).root_node


def _check_size(source: Source, code: str) -> None:
    """tree-sitter crashes when it runs out of memory. Tokens in strings and comments count too, to be safe."""
    text = np.frombuffer(code.encode(), np.uint8)
    is_word = np.isin(text, list((string.ascii_letters + string.digits).encode())) | (text > 127)
    tokens = np.count_nonzero(~is_word & (text > 32)) + np.count_nonzero(is_word[1:] & ~is_word[:-1])
    if tokens > limits.MAX_SCRIPT_TOKENS:
        message = f"the script has more than {limits.MAX_SCRIPT_TOKENS:,} tokens; split it, a level to a file"
        raise source.error(None, message)
    steps = np.isin(text, list(b"([{")).astype(np.int8) - np.isin(text, list(b")]}"))
    if np.cumsum(steps, dtype=np.int32).max(initial=0) > limits.MAX_SCRIPT_OPEN_BRACKETS:
        raise source.error(None, f"brackets are nested more than {limits.MAX_SCRIPT_OPEN_BRACKETS:,} deep; close them")
    # The evaluator counts its steps exactly, but only after seconds of parsing.
    if _has_too_many_steps(code) and _has_too_many_steps(_ONE_STEP.sub("", code)):
        raise source.error(None, limits.TOO_MANY_EXPRESSIONS)


def _has_too_many_steps(code: str) -> bool:
    return code.count(",") + code.count(";") > limits.MAX_EVALUATION_STEPS


def _check_for_junk(source: Source, code: str) -> None:
    """Junk is slow to parse, and some of it takes quadratic memory, so a long text is first tried in chunks.

    A chunk may look like junk only because it begins inside a string, so it is confirmed with all the text before it.
    """
    if len(code) <= 2 * _CHUNK_LENGTH:
        return
    bare = _STRING_OR_COMMENT.sub(_blank_long_prose, code)
    ends = range(_CHUNK_LENGTH, len(code), _CHUNK_LENGTH)
    suspects = (end for end in ends if _junk_line(bare[end - _CHUNK_LENGTH : end], ("",)))
    for end in islice(suspects, _MAX_SUSPECT_CHUNKS):
        if line := _junk_line(code[:end], _CLOSERS):
            raise source.error(line, "hardly anything from here on is JavaScript; open the map's script")


def _blank_long_prose(match: re.Match[str]) -> str:
    text = match[0]
    is_closed = match.end() < len(match.string) or text.endswith(("*/", "`", '"', "'"))
    return text if len(text) < _LONG_PROSE or not is_closed else ("" if text[0] == "/" else "0").ljust(len(text))


def _junk_line(code: str, closers: tuple[str, ...]) -> int | None:
    """Returns the line where junk begins, if the code has too much of it whichever closer is appended."""
    progress.report("Reading the script")
    for closer in closers:
        junk = list(islice(_junk(_tree(code + closer)), _MAX_JUNK_PER_CHUNK + 1))
        if len(junk) <= _MAX_JUNK_PER_CHUNK:
            return None
    return line_of(junk[0])


def _junk(root: Node) -> Iterator[Node]:
    """Yields each error and each stray token in it, since the parser may make one error of any amount of junk."""
    for error, _ in _errors(root):
        yield error
        for pair in pairwise(error.children):
            if not any(each.child_count or each.type in _HARMLESS_TOKENS for each in pair):
                yield pair[0]


def _parse_and_check(source: Source, code: str) -> Node:
    root = _tree(code)
    if not root.has_error:
        return root
    first_error, _ = next(_errors(root), (root, root))
    if among_rows := _error_among_rows(root):
        # While it recovers, the parser may swallow valid rows below an error, so try again without that line.
        lines, index = code.split("\n"), among_rows[0].start_point[0]
        culprit, lines[index] = lines[index], _blank(lines[index])
        if _PART_OF_ROWS.search(culprit) or _error_among_rows(root := _tree("\n".join(lines))):
            raise source.error(*_explain(*among_rows))
    message = "this is not valid JavaScript, but the rows are elsewhere; fix it before running the game"
    source.warn(line_of(first_error), message)
    return root


def _is_statement(node: Node) -> bool:
    return node.type.endswith(("_statement", "_declaration")) or node.type in ("statement_block", "class_body")


def _errors(root: Node) -> Iterator[tuple[Node, Node]]:
    """Yields each error in source order, with the statement that holds it."""
    pending = [(root, root, True)]
    while pending:
        node, statement, is_in_block = pending.pop()
        if is_in_block or _is_statement(node):
            statement = node
        if node.is_error or node.is_missing:
            yield node, statement
        is_block = node.type in ("program", "statement_block")
        pending += [(child, statement, is_block) for child in reversed(node.children) if child.has_error]


def _error_among_rows(root: Node) -> tuple[Node, Node] | None:
    first_errors: dict[Node, Node] = {}
    for error, statement in _errors(root):
        first_errors.setdefault(statement, error)
    return next(((error, at) for at, error in first_errors.items() if _ROWS.search(_own_text(at))), None)


def _own_text(statement: Node) -> str:
    """Leaves out comments and inner statements, which the parser has judged on their own."""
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


def _explain(error: Node, statement: Node) -> tuple[int, str]:
    text, line = text_of(statement), line_of(error)
    if unclosed := _UNCLOSED_ROW.search(text):
        return line_of(statement) + text.count("\n", 0, unclosed.start()), 'this row is not closed; end it with "],"'
    if error.is_error and any(child.type == "[" for child in error.children) and text.count("[") > text.count("]"):
        return error.end_point[0] + 1, f"the rows that start on line {line} are still open here; add the missing `]`"
    if error.is_missing:
        wanted = "a value" if error.is_named else f"`{error.type}`"
        return line, f"{wanted} is missing here, among the rows; add it"
    near = text_of(error).partition("\n")[0][:40]
    return line, f"the rows are not valid JavaScript from `{near}` on; check the commas, quotes and brackets"
