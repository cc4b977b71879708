"""Reads the maps of the Moving AI pathfinding benchmarks, which have a header and then one character for each cell."""

from leveleditor.formats.base import ReadOptions, Source
from leveleditor.formats.grids.cells import Cells
from leveleditor.formats.grids.lines import Line, lines_of
from leveleditor.formats.grids.plan import Plan, require_size

_WALLS, _FLOORS = "@OTW", ".GS"
_HEADER = 'a Moving AI map starts with the lines "type octile", "height N", "width N" and "map"'


def read_plan(source: Source, options: ReadOptions) -> Plan:
    lines = [Line(number, line.strip()) for number, line in lines_of(source) if line.strip()]
    lines = [line for line in lines if not line.text.startswith(("```", "#", "//"))]
    end = next((index for index, line in enumerate(lines) if line.text.lower() == "map"), None)
    if end is None:
        raise source.error(lines[0].number if lines else 1, f'the line "map" is missing; {_HEADER}')
    columns, rows = (_dimension(source, lines[: end + 1], name) for name in ("width", "height"))
    require_size(source, columns, rows)
    last, lines = lines[-1], lines[end + 1 :]
    for line in lines[:rows]:
        if len(line.text) != columns:
            raise source.error(line.number, f"this row has {len(line.text)} cells, and the width is {columns}; fix it")
    if len(lines) != rows:
        number = lines[rows].number if len(lines) > rows else last.number
        raise source.error(number, f"the map has {len(lines)} rows, and its height is {rows}; fix one or the other")
    letters = Cells.of_letters(lines, columns)
    if (unknown := ~letters.among(_WALLS + _FLOORS)).any():
        at, letter = letters.first(unknown)
        raise source.error(at, f"{letter} is not a terrain; walls are @, O, T or W, and floor is a dot, G or S")
    return Plan(letters.among(_WALLS))


def _dimension(source: Source, header: list[Line], name: str) -> int:
    for line in header:
        word, *numbers = line.text.split(maxsplit=2)
        if word.lower() == name:
            if len(numbers) != 1 or not numbers[0].isdecimal() or len(numbers[0]) > 18 or not int(numbers[0]):
                raise source.error(line.number, f"the {name} must be a whole number of cells, at least 1")
            return int(numbers[0])
    raise source.error(header[-1].number, f"the {name} is missing; {_HEADER}")
