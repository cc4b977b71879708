"""Takes items out of a list or a block and adds others, in the layout that it has. Comments stay."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise

from tree_sitter import Node

from leveleditor.formats.script.folding.values import parts
from leveleditor.formats.script.updating.splice import Splice

_SPACE = re.compile(rb"[ \t]*")
_REST_OF_LINE = re.compile(rb"(?:[ \t,]|/\*(?s:.*?)\*/)*+(?://(?:(?!</script).)*+)?\n", re.IGNORECASE)


def _line_start(text: bytes, place: int) -> int:
    return text.rfind(b"\n", 0, place) + 1


def _after_spaces(text: bytes, place: int) -> int:
    match = _SPACE.match(text, place)
    return match.end() if match else place


def _before_spaces(text: bytes, place: int) -> int:
    while place and text[place - 1] in b" \t":
        place -= 1
    return place


def _starts_line(text: bytes, place: int) -> bool:
    place = _before_spaces(text, place)
    return not place or text[place - 1 : place] == b"\n"


def _indent(text: bytes, place: int) -> str:
    start = _line_start(text, place)
    return text[start : _after_spaces(text, start)].decode()


def _next_line(text: bytes, place: int) -> int | None:
    """Where the next line starts, if only a comma and comments are left on this one."""
    match = _REST_OF_LINE.match(text, place)
    return match.end() if match else None


def removals(text: bytes, nodes: Collection[Node]) -> Iterator[Splice]:
    """With the spaces that set the nodes off, and the lines that they leave blank."""
    spans: list[list[int]] = []
    for node in sorted(nodes, key=lambda node: node.start_byte):
        if spans and _after_spaces(text, spans[-1][1]) == node.start_byte:
            spans[-1][1] = node.end_byte
        else:
            spans.append([node.start_byte, node.end_byte])
    for start, end in spans:
        before, after = _before_spaces(text, start), _after_spaces(text, end)
        following = text[after : after + 1]
        if _starts_line(text, start) and following in (b"\n", b""):
            yield Splice(before, after + len(following))
        elif text[start:end] == b"," and not _starts_line(text, start):
            yield Splice(start, end)
        elif following in (b"\n", b"") or (following in b"])" and not _starts_line(text, start)):
            yield Splice(before, end)
        else:
            yield Splice(start, after)


def list_splices(text: bytes, node: Node, gone: Collection[Node], new: list[str]) -> Iterator[Splice]:
    """For an array or the arguments of a call. `new` goes at the end."""
    items = parts(node)
    if not items:
        yield _first_items(text, node, new)
        return
    tokens = [child for child in node.children if child.type != "comment"]
    after = {item: token for item, token in pairwise(tokens) if token.type == ","}
    before = {item: token for token, item in pairwise(tokens) if token.type == ","}
    last, gone = items[-1], set(gone)
    commas_lead = last in before and last not in after and _starts_line(text, before[last].start_byte)
    on_own_line = commas_lead or _starts_line(text, last.start_byte)
    below = _next_line(text, last.end_byte) if on_own_line else None
    if new and below is None and last in gone:
        gone.remove(last)
        yield Splice(last.start_byte, last.end_byte, new[0])
        new = new[1:]
    kept = [item for item in items if item not in gone]
    commas = [own[item] for item in gone if item in (own := before if commas_lead else after)]
    if kept and commas_lead and items[0] in gone:
        commas.append(before[kept[0]])
    elif kept and not commas_lead and last in gone and last not in after and not new:
        commas.append(after[kept[-1]])
    yield from removals(text, [*gone, *commas])
    if not new:
        return
    indent = _indent(text, last.start_byte)
    gap = text[before[last].end_byte : last.start_byte].decode() if last in before else " "
    gap = gap if not gap.strip(" \t") else " "
    if below is None:
        lead = f"\n{indent},{gap}" if commas_lead else f",\n{indent}" if on_own_line else f",{gap}"
        yield Splice(last.end_byte, last.end_byte, "".join(lead + item for item in new))
    elif commas_lead and kept:
        yield Splice(below, below, "".join(f"{indent},{gap}{item}\n" for item in new))
    else:
        if last not in after and last not in gone:
            yield Splice(last.end_byte, last.end_byte, ",")
        yield Splice(below, below, ",\n".join(indent + item for item in new) + "," * (last in after) + "\n")


def _first_items(text: bytes, node: Node, new: list[str]) -> Splice:
    outer, close = _indent(text, node.start_byte), node.end_byte - 1
    indent = outer + ("\t" if b"\n\t" in text else "  ")
    lines = ",\n".join(indent + item for item in new) + "\n"
    if _starts_line(text, close):
        return Splice(_line_start(text, close), _line_start(text, close), lines)
    return Splice(close, close, f"\n{lines}{outer}")


def statements_after(text: bytes, statement: Node, new: list[str]) -> Splice:
    indent, end = _indent(text, statement.start_byte), statement.end_byte
    if (below := _next_line(text, end)) is not None:
        return Splice(below, below, "".join(f"{indent}{each}\n" for each in new))
    return Splice(end, end, "".join(f"\n{indent}{each}" for each in new))
