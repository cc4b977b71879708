"""Parses JSON as people type it, goes on past its mistakes, and finds their lines."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from leveleditor.formats.base import Source
from leveleditor.formats.limits import MAX_OBJECTS, MOST_MISTAKES
from leveleditor.model.values import MAX_JSON_DEPTH, quoted

JsonPath = Sequence[str | int]

_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
# Each pattern passes over all that is in order, and ends on the next thing to mend.
_TO_ODDITY = re.compile(
    rf"""((?:[^"/`TFNtfn\u00a0\u200b\ufeff\x1a]++|{_STRING}|true|false|null"""
    r"|(?!(?i:true|false|null))[TFNtfn]|/(?![/*]))*+)"
    r"(?:(?P<comment>//.*|/\*(?s:.*?)\*/)|/\*(?s:.*)|(?P<blank>```\w*|[\u00a0\u200b\ufeff\x1a])"
    r"|(?P<word>(?i:true|false|null))|.)?"
)
_TO_LAST_COMMA = re.compile(rf'((?:[^",]++|{_STRING}|,(?!\s*+[]}}]))*+)(,?)')
_CONFLICT_MARKS = re.compile(r"^(?:\|{7}.*\n(?:(?![<=>|]{7}).*\n)*+)?(?:<{7}|={7}|>{7}).*", re.MULTILINE)
_CUT_WORD = re.compile(r"(t|tru?|f|fal?|fals|n|nul?|[-.e]|\\?u?[0-9a-f]{0,3})")
_SPACE = re.compile(r"[ \t\n]*")
_BETWEEN_VALUES = re.compile(r"[\s,:]*")
# Each costs a count of the lines before it.
_MOST_SYNTAX_MISTAKES = 50
_MOST_MENDS = 3 * MAX_OBJECTS
_ENDS_EARLY = "the file ends too early; it was cut short, or lacks a closing bracket"


@dataclass(frozen=True, slots=True)
class Member:
    """A value with its key or index, where that starts, and where the value does."""

    key: str | int
    start: int
    value_start: int
    value: Any
    has_repeats: bool = False


class Parser:
    """Offsets count into `text`, which has blanks where the file has comments, last commas or conflict marks."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.mistakes: list[tuple[int, str]] = []
        # How many values could not be parsed.
        self.skipped = 0
        self._repeats = 0
        # Whether a mistake has just been passed over, so that a missing comma or bracket is not another.
        self._is_resuming = False
        self._decode = json.JSONDecoder(object_pairs_hook=self._object).raw_decode
        self.text = source.text
        self.mistakes += source.conflicts()
        self.is_conflicted = bool(self.mistakes)
        if self.is_conflicted:
            self.text = _CONFLICT_MARKS.sub(lambda match: _blanked(match[0]), self.text)
        self.text, self.has_comments = mended(self.text)
        self.position = self.skip(0)

    def _object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        members = dict(pairs)
        self._repeats += len(members) < len(pairs)
        return members

    def skip(self, offset: int, gap: re.Pattern[str] = _SPACE) -> int:
        match = gap.match(self.text, offset)
        return match.end() if match else offset

    def is_at(self, letters: str) -> bool:
        return self.text.startswith(tuple(letters), self.position)

    def note(self, offset: int, message: str) -> None:
        if len(self.mistakes) <= MOST_MISTAKES:
            self.mistakes.append((offset, message))

    def value(self, key: str | int = "", start: int | None = None) -> Member | None:
        """Reads the value at `position`. None, and a mistake, if it is not JSON."""
        begin, repeats = self.position, self._repeats
        try:
            value, end = self._decode(self.text, begin)
        except json.JSONDecodeError as error:
            self.note(*_explained(self.text, error.pos, error.msg))
        except RecursionError:
            self.note(begin, f"the JSON is nested too deeply; keep it within {MAX_JSON_DEPTH} levels")
        except ValueError:
            self.note(begin, "a number here has thousands of digits; shorten it")
        else:
            self.position = self.skip(end)
            return Member(key, begin if start is None else start, begin, value, self._repeats > repeats)
        self.skipped += 1
        return None

    def items(self) -> Iterator[Member]:
        """The list at `position`. Past an item that is not JSON, it goes on at the next with the same indent."""
        for index, _ in enumerate(self._entries("]")):
            begin = self.position
            if item := self.value(index):
                yield item
            else:
                self._resume(begin, r"\{", r"\]")

    def each_key(self) -> Iterator[tuple[str, int]]:
        """Each key of the object at `position`, with its offset. The caller reads each value, or calls `pass_over`."""
        for _ in self._entries("}"):
            begin = self.position
            if not self.is_at('"'):
                self.note(*_explained(self.text, begin, "expecting a key in double quotes"))
            elif key := self.value():
                if self.is_at(":"):
                    self.position = self.skip(self.position + 1)
                    yield key.value, begin
                    continue
                self.note(*_explained(self.text, self.position, "expecting a colon"))
            self.pass_over(begin)

    def pass_over(self, key_start: int) -> None:
        self._resume(key_start, '"', r"\}")

    def _resume(self, begin: int, opener: str, closer: str) -> None:
        indent = self.text[self.text.rfind("\n", 0, begin) + 1 : begin]
        same = len(indent) if indent.isspace() or not indent else 0
        pattern = rf"\n(?:[ \t]{{{same}}}(?={opener})|[ \t]{{0,{max(same - 1, 0)}}}(?={closer}))"
        match = re.compile(pattern).search(self.text, begin) if len(self.mistakes) < _MOST_SYNTAX_MISTAKES else None
        if not match and len(self.mistakes) >= _MOST_SYNTAX_MISTAKES:
            self.mistakes.append((begin, "the rest of the file was not read; mend these mistakes first"))
        self.position, self._is_resuming = match.end() if match else len(self.text), True

    def _entries(self, closer: str) -> Iterator[None]:
        self.position, self._is_resuming = self.skip(self.position + 1), False
        while not self.is_at(closer):
            if self.position >= len(self.text):
                if not self._is_resuming:
                    self.note(len(self.text.rstrip()), _ENDS_EARLY)
                self._is_resuming = True
                return
            self._is_resuming = False
            yield
            if self.is_at(","):
                self.position = self.skip(self.position + 1)
            elif self.is_at('{"') and not self._is_resuming and not self.is_conflicted:
                self.note(self.position, "a comma is missing before this; add it")
        self.position, self._is_resuming = self.skip(self.position + 1), False

    def require_end(self) -> None:
        if self.position < len(self.text):
            self.note(self.position, "the JSON has ended before this; remove it, or a closing bracket above")

    def members(self, offset: int) -> Iterator[Member]:
        """Of a value that has been read already."""
        is_object = self.text[offset] == "{"
        start, index = self.skip(offset + 1), 0
        while self.text[offset] in "[{" and self.text[start] not in "]}":
            key, end = self._decode(self.text, start) if is_object else (index, start)
            value_start, repeats = self.skip(end, _BETWEEN_VALUES), self._repeats
            value, end = self._decode(self.text, value_start)
            yield Member(key, start, value_start, value, self._repeats > repeats)
            start, index = self.skip(end, _BETWEEN_VALUES), index + 1

    def offset_of(self, member: Member, path: JsonPath) -> int:
        """Of a path within the member, or of as much of it as the text has. Keys match in any case."""
        for step in path:
            wanted = str(step).lower()
            found = next((each for each in self.members(member.value_start) if str(each.key).lower() == wanted), None)
            if found is None:
                break
            member = found
        return member.start

    def repeated_key(self, member: Member) -> tuple[int, str]:
        """Where, in a member that `has_repeats`, a key is given again, so that one of its values would be lost."""
        while True:
            seen = set()
            for inner in self.members(member.value_start):
                if inner.key in seen:
                    return inner.start, f"the key {quoted(inner.key)} is given twice; keep one"
                seen.add(inner.key)
                if inner.has_repeats:
                    member = inner
                    break
            else:
                return member.start, "a key is given twice; keep one"


def parse(source: Source) -> Any:
    """The file's JSON, or a `LevelError` for its first mistake."""
    parser = Parser(source)
    member = parser.value()
    if member:
        parser.require_end()
        if member.has_repeats:
            parser.note(*parser.repeated_key(member))
    if member is None or parser.mistakes:
        raise source.errors(parser.mistakes[:1])
    return member.value


def mended(text: str) -> tuple[str, bool]:
    """With blanks for comments and last commas, and keywords in lower case; and whether there were comments.

    Everything keeps its offset.
    """
    has_comments = False

    def mend(match: re.Match[str]) -> str:
        nonlocal has_comments
        has_comments |= bool(match["comment"])
        if match["word"]:
            return match[1] + match["word"].lower()
        return match[1] + _blanked(odd) if (odd := match["comment"] or match["blank"]) else match[0]

    return _TO_LAST_COMMA.sub(_without_comma, _TO_ODDITY.sub(mend, text, count=_MOST_MENDS)), has_comments


def _blanked(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))


def _without_comma(match: re.Match[str]) -> str:
    return match[1] + " " * len(match[2])


def _explained(text: str, offset: int, cause: str) -> tuple[int, str]:
    line_end = text.find("\n", offset)
    is_last_line = line_end < 0 or not text[line_end : line_end + 1000].strip()
    after = text[offset : offset + 1000].lstrip()
    if not after or (is_last_line and (cause.startswith("Unterminated") or _CUT_WORD.fullmatch(after))):
        return len(text.rstrip()), _ENDS_EARLY if text.strip() else "the file is empty"
    column = offset - text.rfind("\n", 0, offset)
    if after.startswith("/*"):
        return offset, "this comment has no end; add */"
    if after.startswith("#"):
        return offset, "a comment starts with //, not with #"
    if after[0] in "'\u201c\u201d\u2018":
        return offset, f'JSON needs straight double quotes (") at column {column}'
    if word := re.match(r"(?i)[-+]?(nan|inf\w*|undefined|none)\b", after):
        return offset, f"{word[0]} at column {column} is not a value that JSON can hold"
    if cause.startswith("Invalid \\"):
        return offset, f"a backslash at column {column} must be doubled; in a path, write / instead"
    cause = cause.removesuffix(" at").removesuffix(" starting")
    return offset, f"this is not valid JSON at column {column}: {cause[0].lower()}{cause[1:]}"
