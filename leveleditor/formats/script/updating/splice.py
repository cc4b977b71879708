"""Makes changes to a script's text in its own bytes, whatever their encoding and line ends."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from leveleditor.formats.script.parsed import Parsed

_LINE_END = re.compile(r"\r\n?|\n")


class Splice(NamedTuple):
    """Text in place of a span, which is counted as the syntax tree counts."""

    start: int
    end: int
    text: str = ""


def in_order(splices: Iterable[Splice]) -> list[Splice]:
    """Insertions at one place keep their order. Where spans overlap, what they share is taken out once."""
    ordered, reached = [], 0
    for start, end, text in sorted(splices, key=lambda splice: splice[:2]):
        ordered.append(Splice(max(start, reached), reached := max(end, reached), text))
    return ordered


def spliced_part(text: bytes, start: int, end: int, splices: Iterable[Splice]) -> str:
    pieces = []
    for splice in in_order(splices):
        pieces += [text[start : splice.start].decode(), splice.text]
        start = splice.end
    return "".join(pieces) + text[start:end].decode()


def spliced_file(script: Parsed, text: bytes, splices: Iterable[Splice]) -> bytes:
    """Bytes outside the spans are copied, never decoded and encoded again."""
    data, mark = script.source.data, script.source.mark
    codec = script.source.encoding.removesuffix("-sig")
    raw = data[len(mark) :].decode(codec, "replace")
    # Where each CRLF is in the text that was parsed, which has LF for it.
    pairs = [match.start() - count for count, match in enumerate(re.finditer("\r\n", raw))]
    # One place, counted in the parsed bytes, in their characters, in the file's characters and in its bytes.
    parsed, characters, in_raw, in_file = len(script.prefix), 0, 0, len(mark)

    def advance(to: int) -> int:
        nonlocal parsed, characters, in_raw, in_file
        characters += len(text[parsed:to].decode())
        reached = characters + bisect_left(pairs, characters)
        in_file += len(raw[in_raw:reached].encode(codec, "replace"))
        parsed, in_raw = to, reached
        return in_file

    pieces, copied = [], 0
    for start, end, new in in_order(splices):
        pieces.append(data[copied : advance(start)])
        if "\n" in new:
            new = new.replace("\n", _line_end_near(raw, in_raw))
        pieces.append(new.encode(codec, "replace"))
        copied = advance(end)
    return b"".join(pieces) + data[copied:]


def _line_end_near(raw: str, place: int) -> str:
    before = max(raw.rfind("\n", 0, place), raw.rfind("\r", 0, place))
    match = _LINE_END.search(raw, before - raw.endswith("\r\n", 0, before + 1) if before >= 0 else place)
    return match[0] if match else "\n"
