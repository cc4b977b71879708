"""Warns where a script draws or writes its rows in a way that the reader does not follow."""

import re
from collections import Counter

from leveleditor.formats.script.arrays import Script
from leveleditor.formats.script.conventions import RowConventions
from leveleditor.formats.script.values import line_of

# One assignment of a CSS transform, which may go on over several lines.
_TRANSFORM = re.compile(
    r"(?P<target>[\w.\])]{0,60})[.\[]['\"]?\w{0,6}[tT]ransform['\"\]]{0,2}\s*+\+?=(?P<value>[^;]{0,1500})"
)
_MOVE = re.compile(r"translate3d\((.{1,300}?)px(.{1,300}?)px(.{1,300}?)px", re.DOTALL)
# The camera's transform turns first and negates every axis, and is not a row's.
_CAMERA = re.compile(r"pawn|player|cam|world|scene|view", re.IGNORECASE)
_ROW_NUMBERS = 8


def warn_of_drawing(script: Script, conventions: RowConventions) -> None:
    source, warnings = script.source, {}
    for transform in _TRANSFORM.finditer(source.text) if "translate3d" in source.text else ():
        move = _MOVE.search(transform["value"])
        if (
            not move
            or _CAMERA.search(transform["target"] + move[3])
            or not re.search("rotate[XYZ]", transform["value"])
        ):
            continue
        axes = "".join(axis for index, axis in enumerate("xyz") if _is_negated(move[index + 1], index, axis))
        if set(axes) - set(conventions.negate):
            message = f"the game draws {' and '.join(axes)} negated, so the level is mirrored; give --negate {axes}"
            warnings[message] = transform.start("value")
        if re.search("rotate[XYZ]", transform["value"][: move.start()]):
            message = "the game rotates before translate3d, so turned rows are misplaced; put translate3d first"
            warnings[message] = transform.start("value")
    source.warn_at((offset, message) for message, offset in warnings.items())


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
