"""Warns where a script draws or writes its rows in a way that the reader does not follow."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from tree_sitter import Node

from leveleditor.formats.script.arrays import Script
from leveleditor.formats.script.conventions import RowConventions
from leveleditor.formats.script.values import line_of

_MOVES = (
    re.compile(r"translate3d\((.{1,300}?)px(.{1,300}?)px(.{1,300}?)px", re.DOTALL),
    re.compile(r"translateX\((.{1,300}?)px.{1,40}?Y\((.{1,300}?)px.{1,40}?Z\((.{1,300}?)px", re.DOTALL),
)
_TEXT_PARTS = ("string", "template_string", "binary_expression", "parenthesized_expression")
# The camera's transform is not a row's. It is known by what it is given to, or by whose place it uses.
_WORLD, _PLAYER = (
    re.compile(words, re.IGNORECASE) for words in ("pawn|player|cam|world|scene|view", "pawn|player|cam")
)
_MAX_TRANSFORMS, _MAX_PARTS, _MAX_LENGTH = 100, 100, 1500
_ROW_NUMBERS = 8


def warn_of_drawing(script: Script, conventions: RowConventions) -> None:
    warnings = {}
    for line, before, target, value in _transforms(script.tree.root):
        move = _MOVES[0].search(value) or _MOVES[1].search(value)
        turn = re.search("rotate[XYZ]", value)
        if not move or not turn:
            continue
        places = [_spelled_out(argument, before) for argument in move.groups()]
        axes = "".join(axis for index, axis in enumerate("xyz") if _is_negated(places[index], index, axis))
        turns_first = turn.start() < move.start()
        # Under any name, a camera turns first and then moves the world the other way.
        if _WORLD.search(target) or _PLAYER.search(places[2]) or (turns_first and {*"xz"} <= {*axes}):
            continue
        if set(axes) - set(conventions.negate):
            message = f"the game draws {' and '.join(axes)} negated, so the level is mirrored; give --negate {axes}"
            warnings[message] = line
        if turns_first:
            warnings["the game rotates before translate3d, so turned rows are misplaced; put translate3d first"] = line
    for message, line in warnings.items():
        script.source.warn(line, message)


def _transforms(root: Node) -> Iterator[tuple[int | None, str, str, str]]:
    """For each expression that builds a CSS move, yields its line, the code before it, its target and its text."""
    code = root.text or b""

    def text(start: int, end: int) -> str:
        return code[max(start - root.start_byte, 0) : end - root.start_byte][:_MAX_LENGTH].decode(errors="replace")

    for match in islice(re.finditer(rb"translate(?:3d|X)\(", code), _MAX_TRANSFORMS):
        node = root.descendant_for_byte_range(*(root.start_byte + at for at in match.span()))
        if not node or node.type != "string_fragment":
            continue
        for _ in range(_MAX_PARTS):
            if not (owner := node.parent) or owner.type not in _TEXT_PARTS:
                break
            node = owner
        if owner:
            before, start = text(node.start_byte - _MAX_LENGTH, node.start_byte), node.start_byte
            yield line_of(owner), before, text(owner.start_byte, start), text(start, node.end_byte)


def _spelled_out(argument: str, before: str) -> str:
    """Takes the quotes out of `"-" + z` and `-${z}`, and puts in what each variable was last given."""

    def value(name: re.Match[str]) -> str:
        given = re.findall(rf"(?<![\w.]){name[0]}\s*+=(?![=>])([^;,\n]++)", before)
        return f"({given[-1]})" if given else name[0]

    return re.sub(r"(?<![\w.\[])[A-Za-z_]\w*+(?![.\[(])", value, re.sub(r"""\$\{|["']\s*+\+""", "", argument))


def _is_negated(argument: str, index: int, axis: str) -> bool:
    """Tells whether the coordinate has a minus sign, as in `-row[2]`, `400 - wall.y` or `z * -1`."""
    coordinate = rf"(?:\w++(?:\.\w++|\[\w++\])*\[{index}\]|(?:[\w\[\]]++\.)*+(?:pos)?{axis}\b)"
    return bool(re.search(rf"-[\s(]*+(?:1\s*\*\s*)?{coordinate}|{coordinate}\s*\*[\s(]*+-", argument, re.IGNORECASE))


def warn_of_constructed_rows(script: Script) -> None:
    calls = [
        call
        for call in script.evaluator.new_expressions
        if call.name.lower() != "player"
        and sum(isinstance(item, int | float) for item in call.arguments.items) >= _ROW_NUMBERS
    ]
    first = {call.name: call.node for call in reversed(calls)}
    for name, count in Counter(call.name for call in calls).items():
        message = f"rows made by `new {name}(…)` are left out ({count:,}); write each as an array of its arguments"
        script.source.warn(line_of(first[name]), message)
