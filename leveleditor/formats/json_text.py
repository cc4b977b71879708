"""Parses JSON as people type it, carries on after its mistakes, and knows the offset of every value.

The standard library parses the values. This module only blanks out what is not JSON, such as comments, and steps from
one value to the next. A JSON5 library would not do: it stops at the first mistake, gives no offsets, drops a repeated
key, and silently reads the Windows path "img\\wall.png" as "imgwall.png".
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from leveleditor.formats.base import Source
from leveleditor.formats.limits import MAX_LISTED_MISTAKES, MAX_OBJECTS
from leveleditor.model.values import MAX_JSON_DEPTH, quoted

JsonPath = Sequence[str | int]

_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
# In the next two patterns, group 1 is a whole stretch of valid text, so Python is called only where something is wrong.
_UP_TO_EXTENSION = re.compile(
    rf"""
    ( (?: [^"/`TFNtfn\u00a0\u200b\ufeff\x1a]++ | {_STRING} | true | false | null
        | (?!(?i:true|false|null))[TFNtfn] | /(?![/*]) )*+ )
    (?: (?P<comment> //.* | /\*(?s:.*?)\*/ )
      | /\*(?s:.*)                                       # A comment with no end stays, and is reported.
      | (?P<blank> ```\w* | [\u00a0\u200b\ufeff\x1a] )   # Pasting brings Markdown fences and invisible characters.
      | (?P<keyword> (?i:true|false|null) )
      | . )?
    """,
    re.VERBOSE,
)
_UP_TO_TRAILING_COMMA = re.compile(rf'((?:[^",]++|{_STRING}|,(?!\s*+[]}}]))*+)(,?)')
# This matches git's markers, and the common ancestor's lines in a three-way conflict.
_CONFLICT_MARKERS = re.compile(r"^(?:\|{7}.*\n(?:(?![<=>|]{7}).*\n)*+)?(?:<{7}|={7}|>{7}).*", re.MULTILINE)
# This matches what is left of a keyword, a number or an escape where a file was cut off.
_TRUNCATED_TOKEN = re.compile(r"(t|tru?|f|fal?|fals|n|nul?|[-.e]|\\?u?[0-9a-f]{0,3})")
_WHITESPACE = re.compile(r"[ \t\n]*")
_BETWEEN_VALUES = re.compile(r"[\s,:]*")
# For each syntax error, `json` counts all the lines before it, which is slow in a large file.
_MAX_SYNTAX_ERRORS = 50
# This allows three comments for each object, and bounds the time that a file of junk takes.
_MAX_REPLACEMENTS = 3 * MAX_OBJECTS
# An error is explained from this many characters after it.
_LOOKAHEAD = 1000
_ENDS_EARLY = "the file ends too early; it was cut short, or lacks a closing bracket"


@dataclass(frozen=True, slots=True)
class Member:
    """A value in an object or a list. `start` is the offset of its key, or of the value if it has only an index."""

    key: str | int
    start: int
    value_start: int
    value: Any
    has_repeated_key: bool = False


class Parser:
    """A cursor in a file's JSON. `text` has spaces where the file has comments, trailing commas or conflict markers."""

    def __init__(self, source: Source) -> None:
        # Each mistake is an offset and a message.
        self.mistakes = source.conflicts()
        self.has_conflicts = bool(self.mistakes)
        text = source.text
        if self.has_conflicts:
            text = _CONFLICT_MARKERS.sub(lambda match: _blanked(match[0]), text)
        self.text, self.has_comments = to_strict_json(text)
        self.position = self._skip(0)
        # This counts the values that could not be parsed.
        self.skipped = 0
        self._repeated_keys = 0
        # Just after a mistake, a missing comma or bracket is part of that mistake and not a new one.
        self._is_recovering = False
        self._decode = json.JSONDecoder(object_pairs_hook=self._object).raw_decode

    def is_at(self, characters: str) -> bool:
        return self.text.startswith(tuple(characters), self.position)

    def add_mistake(self, offset: int, message: str) -> None:
        if len(self.mistakes) <= MAX_LISTED_MISTAKES:
            self.mistakes.append((offset, message))

    def value(self, key: str | int = "", start: int | None = None) -> Member | None:
        """Reads the value at the cursor. If it is not JSON, records a mistake and returns None."""
        begin, repeats = self.position, self._repeated_keys
        try:
            value, end = self._decode(self.text, begin)
        except json.JSONDecodeError as error:
            self.add_mistake(*_explained(self.text, error.pos, error.msg))
        except RecursionError:
            self.add_mistake(begin, f"the JSON is nested too deeply; keep it within {MAX_JSON_DEPTH} levels")
        except ValueError:
            self.add_mistake(begin, "a number here has thousands of digits; shorten it")
        else:
            self.position = self._skip(end)
            return Member(key, begin if start is None else start, begin, value, self._repeated_keys > repeats)
        self.skipped += 1
        return None

    def items(self) -> Iterator[Member]:
        """Reads the list of objects at the cursor, and leaves out those that are not JSON."""
        for index, _ in enumerate(self._entries("]")):
            begin = self.position
            if item := self.value(index):
                yield item
            else:
                self._recover(begin, r"\{", r"\]")

    def each_key(self) -> Iterator[tuple[str, int]]:
        """Yields each key of the object at the cursor, with its offset. The caller must read or skip its value."""
        for _ in self._entries("}"):
            begin = self.position
            if not self.is_at('"'):
                self.add_mistake(*_explained(self.text, begin, "expecting a key in double quotes"))
            elif key := self.value():
                if self.is_at(":"):
                    self.position = self._skip(self.position + 1)
                    yield key.value, begin
                    continue
                self.add_mistake(*_explained(self.text, self.position, "expecting a colon"))
            self.skip_member(begin)

    def skip_member(self, key_start: int) -> None:
        self._recover(key_start, '"', r"\}")

    def require_end(self) -> None:
        if self.position < len(self.text):
            self.add_mistake(self.position, "the JSON has ended before this; remove it, or a closing bracket above")

    def offset_of(self, member: Member, path: JsonPath) -> int:
        """Finds a path within the member, or as much of the path as the text has. Keys match in any case."""
        for step in path:
            wanted = str(step).lower()
            found = next((child for child in self._children(member) if str(child.key).lower() == wanted), None)
            if found is None:
                break
            member = found
        return member.start

    def repeated_key(self, member: Member) -> tuple[int, str]:
        """Finds the first repeated key within a member that has one, and returns it as a mistake."""
        while True:
            seen = set()
            for child in self._children(member):
                if child.key in seen:
                    return child.start, f"the key {quoted(child.key)} is given twice; keep one"
                seen.add(child.key)
                if child.has_repeated_key:
                    member = child
                    break
            else:
                return member.start, "a key is given twice; keep one"

    def _object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        members = dict(pairs)
        self._repeated_keys += len(pairs) - len(members)
        return members

    def _skip(self, offset: int, gap: re.Pattern[str] = _WHITESPACE) -> int:
        match = gap.match(self.text, offset)
        return match.end() if match else offset

    def _entries(self, closer: str) -> Iterator[None]:
        """Stops at each entry of the list or object at the cursor, and steps over the commas and brackets."""
        self.position, self._is_recovering = self._skip(self.position + 1), False
        while not self.is_at(closer):
            if self.position >= len(self.text):
                if not self._is_recovering:
                    self.add_mistake(len(self.text.rstrip()), _ENDS_EARLY)
                self._is_recovering = True
                return
            self._is_recovering = False
            yield
            if self.is_at(","):
                self.position = self._skip(self.position + 1)
            elif self.is_at('{"') and not self._is_recovering and not self.has_conflicts:
                self.add_mistake(self.position, "a comma is missing before this; add it")
        self.position, self._is_recovering = self._skip(self.position + 1), False

    def _recover(self, begin: int, opener: str, closer: str) -> None:
        """Moves past a broken entry: to the next one with the same indent, or to a closing bracket with less."""
        self.position, self._is_recovering = len(self.text), True
        if len(self.mistakes) >= _MAX_SYNTAX_ERRORS:
            self.mistakes.append((begin, "the rest of the file was not read; fix these mistakes first"))
            return
        before = self.text[self.text.rfind("\n", 0, begin) + 1 : begin]
        indent = len(before) if before.isspace() else 0
        pattern = rf"\n(?:[ \t]{{{indent}}}(?={opener})|[ \t]{{0,{max(indent - 1, 0)}}}(?={closer}))"
        if match := re.compile(pattern).search(self.text, begin):
            self.position = match.end()

    def _children(self, parent: Member) -> Iterator[Member]:
        """Parses a valid value again, to find the offsets of its members."""
        bracket = self.text[parent.value_start]
        start, index = self._skip(parent.value_start + 1), 0
        while bracket in "[{" and self.text[start] not in "]}":
            key, end = self._decode(self.text, start) if bracket == "{" else (index, start)
            value_start, repeats = self._skip(end, _BETWEEN_VALUES), self._repeated_keys
            value, end = self._decode(self.text, value_start)
            yield Member(key, start, value_start, value, self._repeated_keys > repeats)
            start, index = self._skip(end, _BETWEEN_VALUES), index + 1


def parse(source: Source) -> Any:
    """Returns the file's JSON, or raises a `LevelError` for its first mistake."""
    parser = Parser(source)
    member = parser.value()
    if member:
        parser.require_end()
        if member.has_repeated_key:
            parser.add_mistake(*parser.repeated_key(member))
    if member is None or parser.mistakes:
        raise source.errors(parser.mistakes[:1])
    return member.value


def to_strict_json(text: str) -> tuple[str, bool]:
    """Blanks out comments and trailing commas, and puts keywords in lower case. Everything keeps its offset.

    Returns the new text, and whether there were comments.
    """
    has_comments = False

    def replacement(match: re.Match[str]) -> str:
        nonlocal has_comments
        has_comments |= bool(match["comment"])
        if match["keyword"]:
            return match[1] + match["keyword"].lower()
        if unwanted := match["comment"] or match["blank"]:
            return match[1] + _blanked(unwanted)
        return match[0]

    text = _UP_TO_EXTENSION.sub(replacement, text, count=_MAX_REPLACEMENTS)
    return _UP_TO_TRAILING_COMMA.sub(lambda match: match[1] + _blanked(match[2]), text), has_comments


def _blanked(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))


def _explained(text: str, offset: int, cause: str) -> tuple[int, str]:
    """Turns a syntax error into a mistake that names the likely slip."""
    line_end = text.find("\n", offset)
    is_last_line = line_end < 0 or not text[line_end : line_end + _LOOKAHEAD].strip()
    after = text[offset : offset + _LOOKAHEAD].lstrip()
    if not after or (is_last_line and (cause.startswith("Unterminated") or _TRUNCATED_TOKEN.fullmatch(after))):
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
