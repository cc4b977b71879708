"""Edits source text in the layout that it has, and applies the edits to a file in its own encoding and line ends."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node

from leveleditor.formats.base import Source
from leveleditor.formats.script.values import children

_LINE_END = re.compile(r"\r\n?|\n")
_REST_OF_LINE = re.compile(rb"(?:[ \t,]|/\*(?s:.*?)\*/)*+(?://(?:(?!</script).)*+)?\n", re.IGNORECASE)


class Splice(NamedTuple):
    """Replaces a span with text. The span is in the syntax tree's byte offsets."""

    start: int
    end: int
    text: str = ""

    @classmethod
    def insert(cls, offset: int, text: str) -> "Splice":
        return cls(offset, offset, text)


def _in_order(splices: Iterable[Splice]) -> Iterator[Splice]:
    """Insertions at one offset keep their order. Where spans overlap, what they share is removed once."""
    reached = 0
    for start, end, text in sorted(splices, key=lambda splice: splice[:2]):
        yield Splice(max(start, reached), reached := max(end, reached), text)


def splice_node(text: bytes, node: Node, splices: Iterable[Splice]) -> str:
    pieces, start = [], node.start_byte
    for splice in _in_order(splices):
        pieces += [text[start : splice.start].decode(), splice.text]
        start = splice.end
    return "".join(pieces) + text[start : node.end_byte].decode()


def splice_file(source: Source, text: bytes, prefix: str, splices: Iterable[Splice]) -> bytes:
    """`text` is what was parsed, with its prefix. Bytes outside the spans are copied, never decoded and re-encoded."""
    data, codec = source.data, source.encoding.removesuffix("-sig")
    raw = data[len(source.mark) :].decode(codec, "replace")
    # These are the offsets of the file's CRLFs in the parsed text, which has LF for them.
    crlfs = [match.start() - count for count, match in enumerate(re.finditer("\r\n", raw))]
    # One cursor is counted four ways: in the parsed text's bytes and characters, and in the file's.
    text_bytes, text_characters, file_characters, file_bytes = len(prefix), 0, 0, len(source.mark)

    def advance(offset: int) -> int:
        nonlocal text_bytes, text_characters, file_characters, file_bytes
        text_characters += len(text[text_bytes:offset].decode())
        reached = text_characters + bisect_left(crlfs, text_characters)
        file_bytes += len(raw[file_characters:reached].encode(codec, "replace"))
        text_bytes, file_characters = offset, reached
        return file_bytes

    pieces, copied = [], 0
    for start, end, new in _in_order(splices):
        pieces.append(data[copied : advance(start)])
        if "\n" in new:
            new = new.replace("\n", _line_end_near(raw, file_characters))
        pieces.append(new.encode(codec, "replace"))
        copied = advance(end)
    return b"".join(pieces) + data[copied:]


def _line_end_near(raw: str, offset: int) -> str:
    before = max(raw.rfind("\n", 0, offset), raw.rfind("\r", 0, offset))
    match = _LINE_END.search(raw, before - raw.endswith("\r\n", 0, before + 1) if before >= 0 else offset)
    return match[0] if match else "\n"


def _after_spaces(text: bytes, offset: int) -> int:
    while text.startswith((b" ", b"\t"), offset):
        offset += 1
    return offset


def _before_spaces(text: bytes, offset: int) -> int:
    while text.endswith((b" ", b"\t"), 0, offset):
        offset -= 1
    return offset


def _starts_line(text: bytes, offset: int) -> bool:
    offset = _before_spaces(text, offset)
    return not offset or text.endswith(b"\n", 0, offset)


def _indent(text: bytes, node: Node) -> str:
    start = text.rfind(b"\n", 0, node.start_byte) + 1
    return text[start : _after_spaces(text, start)].decode()


def _next_line(text: bytes, node: Node) -> int | None:
    """Returns where the next line starts, if only a comma and comments follow the node on its own."""
    match = _REST_OF_LINE.match(text, node.end_byte)
    return match.end() if match else None


def remove_nodes(text: bytes, nodes: Collection[Node]) -> Iterator[Splice]:
    """Also removes the spaces that set the nodes off, and the lines that they leave blank."""
    spans: list[list[int]] = []
    for node in sorted(nodes, key=lambda node: node.start_byte):
        if spans and _after_spaces(text, spans[-1][1]) == node.start_byte:
            spans[-1][1] = node.end_byte
        else:
            spans.append([node.start_byte, node.end_byte])
    for start, end in spans:
        before, after = _before_spaces(text, start), _after_spaces(text, end)
        following, starts_line = text[after : after + 1], _starts_line(text, start)
        if starts_line and following in (b"\n", b""):
            yield Splice(before, after + len(following))
        elif text[start:end] == b"," and not starts_line:
            yield Splice(start, end)
        elif following in (b"\n", b"", b"]", b")") and not starts_line:
            yield Splice(before, end)
        else:
            yield Splice(start, after)


def edit_list(text: bytes, node: Node, removed: Collection[Node], new: list[str]) -> Iterator[Splice]:
    """Removes items from an array or an argument list, and appends `new`. Comments stay."""
    items = children(node)
    if not items:
        yield _fill_empty_list(text, node, new)
        return
    tokens = [each for each in node.children if each.type != "comment"]
    comma_after = {item: token for item, token in pairwise(tokens) if token.type == ","}
    comma_before = {item: token for token, item in pairwise(tokens) if token.type == ","}
    last, removed = items[-1], set(removed)
    has_trailing_comma, last_comma = last in comma_after, comma_before.get(last)
    commas_lead = last_comma and not has_trailing_comma and _starts_line(text, last_comma.start_byte)
    on_own_line = commas_lead or _starts_line(text, last.start_byte)
    below = _next_line(text, last) if on_own_line else None
    if new and below is None and last in removed:
        removed.remove(last)
        yield Splice(last.start_byte, last.end_byte, new[0])
        new = new[1:]
    kept = [item for item in items if item not in removed]
    own_comma = comma_before if commas_lead else comma_after
    commas = [own_comma[item] for item in removed if item in own_comma]
    if kept and commas_lead and items[0] in removed:
        commas.append(comma_before[kept[0]])
    elif kept and not commas_lead and last in removed and not has_trailing_comma and not new:
        commas.append(comma_after[kept[-1]])
    yield from remove_nodes(text, [*removed, *commas])
    if not new:
        return
    indent = _indent(text, last)
    gap = text[last_comma.end_byte : last.start_byte].decode() if last_comma else " "
    gap = " " if gap.strip(" \t") else gap
    if below is None:
        separator = f"\n{indent},{gap}" if commas_lead else f",\n{indent}" if on_own_line else f",{gap}"
        yield Splice.insert(last.end_byte, "".join(separator + item for item in new))
    elif commas_lead and kept:
        yield Splice.insert(below, "".join(f"{indent},{gap}{item}\n" for item in new))
    else:
        if not has_trailing_comma and last not in removed:
            yield Splice.insert(last.end_byte, ",")
        yield Splice.insert(below, ",\n".join(indent + item for item in new) + (",\n" if has_trailing_comma else "\n"))


def _fill_empty_list(text: bytes, node: Node, new: list[str]) -> Splice:
    outer, bracket = _indent(text, node), node.end_byte - 1
    indent = outer + ("\t" if b"\n\t" in text else "  ")
    lines = ",\n".join(indent + item for item in new) + "\n"
    if _starts_line(text, bracket):
        return Splice.insert(_before_spaces(text, bracket), lines)
    return Splice.insert(bracket, f"\n{lines}{outer}")


def insert_statements(text: bytes, after: Node, new: list[str]) -> Splice:
    indent = _indent(text, after)
    if (below := _next_line(text, after)) is not None:
        return Splice.insert(below, "".join(f"{indent}{each}\n" for each in new))
    return Splice.insert(after.end_byte, "".join(f"\n{indent}{each}" for each in new))
