"""Finds the mazes in a text, whether they stand on its lines, in comments, in strings or in arrays.

Each style has a test for one row, and a run of lines that pass it is a candidate. A candidate that is most of the file
is accepted as it is, so that its reader can report its mistakes. Any other must also look like a maze.
"""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby, islice, pairwise
from typing import Literal, NamedTuple

from leveleditor.formats.base import Source
from leveleditor.formats.grids.cells import FINISHES, FLOORS, HALF_BLOCKS, STARTS, WALL_LETTERS
from leveleditor.formats.grids.lines import MAX_LINES, Line, lines_of, text_of
from leveleditor.formats.limits import MAX_GRID_SIDE

Style = Literal["fields", "drawing", "letters"]
# This many characters are enough to tell a row from a caption, and this many rows a maze from other text.
_SAMPLE_LENGTH, _SAMPLE_ROWS = 400, 200
# Each unusual wall letter costs a pass over the text, and each maze is compared with all the others.
_MAX_OTHER_WALLS, _MAX_MAZES = 3, 100
# A flat array is cut into rows only at a width that makes more than this share of the border wall.
_MIN_FLAT_WALL_SHARE = 0.85
# Its own line breaks are overruled only by a width that raises that share by more than this.
_MIN_REWRAP_GAIN = 0.04

_NUMBER = r"0x[\da-fA-F]{1,8}+|-?\d{1,10}+(?:\.0*+)?+(?:[eE]\+00)?+"
_FIELD = re.compile(rf"{_NUMBER}|.?")
_ITEM = rf"""{_NUMBER}|'[^'\n]?'|"[^"\n]?"|(?i:true|false|[a-z_])\b"""
_GAP = r"(?:[\s,]++|//.*+|\# .*+|-- .*+|/\*[^*]{0,200}+\*/)"
_ARRAY = re.compile(rf"[\[{{(]{_GAP}*+(?:(?:{_ITEM}){_GAP}*+){{3,}}+[\]}})]")
_TOKEN = re.compile(rf"({_ITEM})|{_GAP}")
# A row may have its type before it, as in `vec![`, or be a statement, as in `maze.append([` or `maze[1] = [`.
_BETWEEN_ROWS = re.compile(
    rf"{_GAP}*+(?:new \w++\s*+\[\]\s*+)?|,{_GAP}*+[\w!]++|\)?;?{_GAP}*+[\w.]++(?:\(|\[\d++\]\s*+=\s*+)"
)
_STRING = re.compile(r""""([^"\n]*+)"|'([^'\n]*+)'""")
# These match what may share a line with a row: the delimiters of a multi-line string, a comment or an HTML element.
_OPENER = re.compile(
    r"""^(?:(?:.{0,80}?(?:[=(]|return) ?)?[rf]?(?:\"{3}|'{3}|`(?!`)|(?<== )\[\[)\\?|\s*+(?://++|>)(?= )"""
    r"""|\s*+/\*++$|.{0,80}?(?:R"\(|<(?:pre|code)\b[^>]{0,80}+>(?!<)))"""
)
_CLOSER = re.compile(r"""(?:\"{3}|'{3}|`|\]\]|\\n\\?|\)")[ ;,.()\w]{0,20}$|(?:</\w++>)++$| (?:<-++|//) ?\w\w.*+$""")
_WORD = re.compile(r"[^\W\d_]{3}")
_STROKE = re.compile(r"[|_\u2500-\u257f]|--|[o+][- \t]++[o+]", re.IGNORECASE)
_NOT_DRAWING = re.compile(r"[^-+|_ \t.:oO\u2500-\u257f]")
_DIGITS, _WALLED_DIGITS = re.compile(r"[ \t]*+[\dA-Z][\dA-Z \t]*+"), re.compile(r"1[\dA-Z.]{2,}1")


class Candidate(NamedTuple):
    """A run of lines that may be a maze. Only the style "fields" has `rows`, which are lists of cells."""

    style: Style
    lines: Sequence[Line]
    rows: Sequence[Sequence[str]] = ()

    @property
    def span(self) -> range:
        return range(self.lines[0].number, self.lines[-1].number + 1)

    @property
    def size(self) -> int:
        return sum(map(len, self.rows or [line.text.strip() for line in self.lines]))

    @property
    def height(self) -> int:
        """Lines that are far shorter than the rest are a header or labels, and do not count."""
        lengths = sorted(len(line.text.strip()) for line in self.lines)
        return sum(2 * length >= lengths[len(lengths) // 2] for length in lengths)


def find_mazes(source: Source) -> list[Candidate]:
    """Returns the mazes in the order of the file. Where candidates overlap, the one with the most rows is kept."""
    lines = lines_of(source)
    filled = sum(bool(line.text.strip()) and "```" not in line.text for line in lines)
    is_program = source.path.suffix.lower() not in ("", ".txt", ".maze", ".md")
    bare = [Line(number, _without_delimiters(text)) for number, text in _uncommented(lines, is_program)]
    found = [each for each in _candidates_in(bare) if 2 * len(each.lines) > filled or _looks_like_a_maze(each)]
    if not any(len(each.lines) >= filled for each in found):
        text = text_of(source)
        others = [*islice(_arrays(text), MAX_LINES), *_candidates_in(list(islice(_strings(lines), MAX_LINES)))]
        found = [*filter(_looks_like_a_maze, others), *found]
    kept: list[Candidate] = []
    for each in sorted(found, key=lambda each: -each.height)[: 4 * _MAX_MAZES]:
        if not any(each.span.start < other.span.stop and other.span.start < each.span.stop for other in kept):
            kept.append(each)
    return sorted(kept[:_MAX_MAZES], key=lambda each: each.span.start)


def _uncommented(lines: Sequence[Line], is_program: bool) -> Iterator[Line]:
    """Removes the comment mark from each block of comment lines.

    `#` and `*` are walls too. So a block counts as a comment only if its mark occurs nowhere else in it, or if it is in
    a program and holds prose beside the maze.
    """
    for mark, group in groupby(lines, lambda line: line.text.lstrip()[:1]):
        block = list(group)
        rests = [line.text.lstrip()[1:] for line in block] if mark in ("#", "*", ";", "%") else []
        if len(rests) > 2 and all(rest[:1] in " /" for rest in rests):
            text = "\n".join(rests)
            if mark not in text or (is_program and 2 * mark in text and any(map(_is_prose, rests))):
                block = [Line(line.number, rest) for line, rest in zip(block, rests, strict=True)]
        yield from block


def _is_prose(text: str) -> bool:
    return text == "/" or any(len(set(word)) > 2 for word in _WORD.findall(text[:_SAMPLE_LENGTH]))


def _without_delimiters(text: str) -> str:
    text = _OPENER.sub("", text, count=1)
    if text.endswith('";') and text.count('"') == 1:  # This ends a string that began on an earlier line.
        text = text[:-2].removesuffix(")")
    return text[:-40] + _CLOSER.sub("", text[-40:])


def _strings(lines: Sequence[Line]) -> Iterator[Line]:
    for number, text in lines:
        for match in _STRING.finditer(text):
            yield from (Line(number, row) for row in (match[1] or match[2] or "").split("\\n") if len(row) > 2)


def _candidates_in(lines: Sequence[Line]) -> Iterator[Candidate]:
    for delimiter in ",;\t ":
        for run in _runs(lines, partial(_has_fields, delimiter=delimiter)):
            run = [line for line in run if line.text.strip(" ")]
            if len(run) > 1:
                yield Candidate("fields", run, [_fields(line.text, delimiter) for line in run])
    for run in _runs(lines, _is_drawing):
        if any(re.search(r"[-_\u2500-\u257f]", line.text) for line in run) and len(run) > 1:
            yield Candidate("drawing", run)
    for walls in (WALL_LETTERS, *_other_walls(lines)):
        runs = _runs(lines, partial(_is_row, walls=walls, unknown=_unknown_among(walls)))
        for run in (run for run in runs if len(run) > 2 or walls == WALL_LETTERS):
            if any(wall in line.text for line in run for wall in walls):
                yield Candidate("letters", run)
    yield from (Candidate("letters", run) for run in _runs(lines, _has_digits) if len(run) > 1)


def _fields(text: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        return text.split()
    try:
        return [
            field.strip() for field in next(csv.reader([text.strip(" ")], delimiter=delimiter, skipinitialspace=True))
        ]
    except csv.Error:
        return [text]


def _has_fields(text: str, delimiter: str) -> bool:
    if delimiter not in (
        text := text[:_SAMPLE_LENGTH].rpartition(delimiter)[0] if len(text) > _SAMPLE_LENGTH else text
    ):
        return False
    fields = _fields(text, delimiter)
    if delimiter == " ":  # Letters that are spaced out may have blank cells, and so are read as letters.
        return len(fields) > 2 and all(re.fullmatch(r"-?\d{1,3}(\.0*(e\+00)?)?|[A-Z]", field) for field in fields)
    return len(fields) > 1 and all(map(_FIELD.fullmatch, fields))


def _is_drawing(text: str) -> bool:
    text = text.strip()[:_SAMPLE_LENGTH]
    others = _NOT_DRAWING.findall(text)
    is_plain = 3 * len(others) <= len(text) and {*others}.isdisjoint("#\"'")
    return is_plain and bool(_STROKE.search(text)) and not _WORD.search(text)


def _other_walls(lines: Sequence[Line]) -> list[str]:
    """Returns the letters that fill most of some line, as that of an outer wall does."""
    counts: Counter[str] = Counter()
    for text in (line.text[:_SAMPLE_LENGTH].replace(" ", "") for line in lines):
        if len(text) > 2 and 3 * text.count(letter := max(text[0], text[-1], key=text.count)) > 2 * len(text):
            counts[letter] += letter not in WALL_LETTERS + FLOORS + "-_|`\t" and not letter.isdecimal()
    return [letter for letter, _ in (+counts).most_common(_MAX_OTHER_WALLS)]


def _unknown_among(walls: str) -> re.Pattern[str]:
    return re.compile(
        f"[^\t{re.escape(walls + WALL_LETTERS + HALF_BLOCKS + STARTS + FINISHES + FLOORS)}]", re.IGNORECASE
    )


def _is_row(text: str, walls: str, unknown: re.Pattern[str]) -> bool:
    text = text.strip()[:_SAMPLE_LENGTH]
    if not (others := unknown.findall(text)):
        return bool(text)
    has_words = any(
        len(set(unknown.findall(word))) > 1 or word.islower()
        for word in _WORD.findall(text.replace(walls, " "))
        if len(set(word)) > 1
    )
    is_walled = text[0] in walls and text[-1] in walls and len(set(others)) <= 4
    is_code = not {*others}.isdisjoint("\"'")
    return not (has_words or is_code or {*text}.isdisjoint(walls)) and (
        is_walled or 2 * len(others) < len(text) or len({*others}) == 1
    )


def _has_digits(text: str) -> bool:
    text = text[:_SAMPLE_LENGTH]
    if _WALLED_DIGITS.fullmatch(text.strip()):
        return True
    return bool(_DIGITS.fullmatch(text)) and 2 * sum(map(str.isdecimal, text)) > len(text.replace(" ", "").strip())


def _runs(lines: Sequence[Line], is_row: Callable[[str], bool]) -> Iterator[list[Line]]:
    """Yields runs of rows. One odd line or a blank one does not end a run, unless a whole maze lies on each side."""
    rows = [index for index, line in enumerate(lines) if is_row(line.text)]
    steps = [lines[second].number - lines[first].number for first, second in pairwise(rows)]
    spacing = 2 if 2 * steps.count(2) > len(steps) > 1 else 1
    parts: list[list[int]] = []
    for index in rows:
        if parts and index == parts[-1][-1] + 1 and lines[index].number - lines[index - 1].number <= spacing:
            parts[-1].append(index)
        else:
            parts.append([index])
    first = 0
    for at, part in enumerate(parts):
        if at + 1 == len(parts) or not _are_one_maze(lines, part, parts[at + 1]):
            yield list(lines[parts[first][0] : part[-1] + 1])
            first = at + 1


def _are_one_maze(lines: Sequence[Line], above: list[int], below: list[int]) -> bool:
    last, first = lines[above[-1]], lines[below[0]]
    between = [text for _, text in lines[above[-1] + 1 : below[0]][:3] if text.strip()]
    widths = [len(text.rstrip()) for text in (last.text, *between, first.text)]
    if first.number - last.number > 4 or len(between) > 1 or (between and max(widths) - min(widths) > 2):
        return False
    if _is_outer_wall(last.text) and _is_outer_wall(first.text) and min(len(above), len(below)) > 1:
        return False
    return widths[0] == widths[-1] or not ((_is_outer_wall(last.text) and len(above) > 1) or _is_outer_wall(first.text))


def _is_outer_wall(text: str) -> bool:
    text = text.strip()[:_SAMPLE_LENGTH]
    blank_fields = sum(text.count(2 * delimiter) for delimiter in ",;\t")
    return 4 * (sum(map(text.count, " .0")) + 2 * blank_fields) <= len(text)


def _arrays(text: str) -> Iterator[Candidate]:
    """Yields each array of rows and each flat array, in any language that writes them in brackets."""
    group: list[tuple[int, str]] = []
    number, counted, end = 1, 0, 0
    for match in _ARRAY.finditer(text):
        if group and not _BETWEEN_ROWS.fullmatch(text, end, match.start()):
            yield _array(group)
            group = []
        number, counted, end = number + text.count("\n", counted, match.start()), match.start(), match.end()
        if len(group) <= MAX_GRID_SIDE:  # One row too many is enough for the reader to refuse the grid.
            group.append((number, match[0][1:-1]))
    if group:
        yield _array(group)


def _array(group: list[tuple[int, str]]) -> Candidate:
    def items(text: str) -> list[str]:
        return [item[1:-1] if item[0] in "'\"" else item for item in _TOKEN.findall(text) if item]

    is_flat = len(group) == 1
    lines = [Line(*each) for each in (enumerate(group[0][1].split("\n"), group[0][0]) if is_flat else group)]
    filled = [(line, row) for line in lines if (row := items(line.text))]
    lines, rows = [line for line, _ in filled], [row for _, row in filled]
    flat = [item for row in rows for item in row] if is_flat else []
    # The lines of a flat array are its rows, unless they are too few, or were only wrapped.
    if flat and (len(rows) < 3 or len(rows[0]) < 3 or _is_wrapped(flat, len(rows[0]))):
        width = _width_of(flat)
        rows = [flat[at : at + width] for at in range(0, len(flat), width)]
        lines = [lines[0]] * (len(rows) - 1) + lines[-1:]
    return Candidate("fields", lines, rows)


def _wall_share(flat: list[str], width: int) -> float:
    border = flat[:width] + flat[-width:] + flat[::width] + flat[width - 1 :: width]
    return 1 - border.count("0") / len(border)


def _is_wrapped(flat: list[str], line_width: int) -> bool:
    width = _width_of(flat)
    return width < len(flat) and _wall_share(flat, width) > _wall_share(flat, line_width) + _MIN_REWRAP_GAIN


def _width_of(flat: list[str]) -> int:
    """Returns the width at which a flat array has an outer wall, or else its length."""
    share = partial(_wall_share, flat)
    widths = [width for width in range(4, min(len(flat) // 4, MAX_GRID_SIDE) + 1) if len(flat) % width == 0]
    best = max(widths, key=lambda width: (share(width), -abs(width * width - len(flat))), default=0)
    return best if best and share(best) > _MIN_FLAT_WALL_SHARE else len(flat)


def _looks_like_a_maze(found: Candidate) -> bool:
    """Among other text, a maze must have inner walls, which a banner lacks, and few kinds of cell, unlike a table."""
    rows = [row[:_SAMPLE_LENGTH] for row in (found.rows or [line.text.strip() for line in found.lines])[:_SAMPLE_ROWS]]
    if len(rows) < 3 or sorted(map(len, rows))[len(rows) // 2] < 3:
        return False
    counts, inner = Counter(cell for row in rows for cell in row), [row[1:-1] for row in rows[1:-1]]
    if found.style == "drawing":
        return any(_STROKE.search("".join(row)) for row in inner) and counts[" "] > 0
    is_simple = 2 * sum(count for _, count in counts.most_common(2)) > counts.total()
    return is_simple and len(rows) * len(rows[1]) >= 15 and max(len(list(groupby(row))) for row in inner) > 1
