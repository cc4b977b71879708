"""What a row is: `[x, y, z, rx, ry, rz, width, height, background, ...]`, or an object with such keys."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from leveleditor.formats.script.folding.values import Array, Container, Key, Table, Unknown, Value, as_number, text_of
from leveleditor.model.settings import Pawn
from leveleditor.model.values import MAX_LENGTH

COLUMNS = ("x", "y", "z", "rx", "ry", "rz", "width", "height")
START_COLUMNS = COLUMNS[:5]
LAYOUT = f"[{', '.join(COLUMNS)}, background]"
PIXELS_PER_METRE = 100
SMALLEST_SIZE = 0.001
PAWN = Pawn(
    radius=0.45,
    height=1,
    eye_height=0.9,
    walk_speed=3,
    run_speed=3,
    jump_height=1.25,
    gravity=10,
    step_height=0.2,
    max_slope=37,
)

_LARGEST = MAX_LENGTH * PIXELS_PER_METRE / 2
# Without a background, only its size tells a row from a line of a tile grid.
_LEAST_BARE_SIZE = 10
_LONGEST_BARE_ROW = 12
_LONGEST_KEPT_CODE = 200
_SPELLINGS = {
    **{f"{before}{axis}{after}": axis for axis in "xyz" for before, after in (("", ""), ("pos", ""), ("", "pos"))},
    **{f"{before}{axis}": axis for axis in "xyz" for before in ("position", "start", "p")},
    **{f"{before}{axis}": f"r{axis}" for axis in "xyz" for before in ("r", "rot", "rotate", "rotation", "angle")},
    **{f"{axis}rot": f"r{axis}" for axis in "xyz"},
    "pitch": "rx",
    "yaw": "ry",
    "roll": "rz",
    "w": "width",
    "width": "width",
    "h": "height",
    "height": "height",
}
_BACKGROUND_KEYS = ("background", "bg", "backgroundcolor", "color", "colour", "fill")


class UnusableRow(Exception):
    """Says why a row is skipped, and how to mend it."""


@dataclass(frozen=True, slots=True)
class Code:
    """A cell that is no plain value, as it is written. Long code is kept as no text."""

    text: str


Cell = float | str | bool | Code | None


class Row(NamedTuple):
    """`cells` are those after the numbers, the background first. An object row has them under `keys`."""

    numbers: tuple[float, ...]
    cells: tuple[Cell, ...] = ()
    keys: tuple[str, ...] | None = None

    @classmethod
    def of(cls, numbers: Iterable[float], kept: object) -> "Row":
        """The row whose `kept` cells these are."""
        cells = kept.values() if isinstance(kept, dict) else kept if isinstance(kept, list) else ()
        return cls(tuple(numbers), tuple(map(_from_json, cells)), tuple(kept) if isinstance(kept, dict) else None)

    def kept(self) -> list[Any] | dict[str, Any]:
        """The cells as JSON, for writing back."""
        plain = [as_json(cell) for cell in self.cells]
        return plain if self.keys is None else dict(zip(self.keys, plain, strict=True))


def _simplified(key: Key) -> str:
    return re.sub("[-_]", "", str(key).lower())


@lru_cache(maxsize=1024)
def column_of(key: Key) -> str | None:
    return _SPELLINGS.get(_simplified(key))


def _cells(row: Container) -> tuple[list[Value], list[Key] | None]:
    """A row's cells in the array layout, and the keys of those after the numbers."""
    if isinstance(row, Array):
        return row.items, None
    columns = {column_of(key): value for key, value in row.fields.items()}
    others = [key for key in row.fields if column_of(key) is None]
    others.sort(key=lambda key: _simplified(key) not in _BACKGROUND_KEYS)
    numbers = [columns.get(column, 0.0 if column.startswith("r") else None) for column in COLUMNS]
    return [*numbers, *(row.fields[key] for key in others)], others


def background_place(row: Row) -> int | None:
    """Which of the cells is the background: the first, or after a number too many, the first text."""
    if not row.cells or (row.keys and _simplified(row.keys[0]) not in _BACKGROUND_KEYS):
        return None
    if has_surplus(row):
        return next((place for place, cell in enumerate(row.cells) if isinstance(cell, str)), None)
    return 0


def has_surplus(row: Row) -> bool:
    return row.keys is None and bool(row.cells) and isinstance(row.cells[0], float)


def _is_numeric(cell: Value) -> bool:
    return isinstance(cell, float | Unknown) or (isinstance(cell, str) and not math.isnan(as_number(cell)))


def is_row(value: Value) -> bool:
    if not isinstance(value, Container):
        return False
    cells, _ = _cells(value)
    if len(cells) < len(COLUMNS) or not all(map(_is_numeric, cells[: len(COLUMNS)])):
        return False
    if isinstance(value, Table) or any(isinstance(cell, str) and not _is_numeric(cell) for cell in cells[8:12]):
        return True
    sizes = cells[6:8]
    return len(cells) <= _LONGEST_BARE_ROW and all(isinstance(s, float) and s >= _LEAST_BARE_SIZE for s in sizes)


def is_point(value: Value) -> bool:
    """Whether this can be a start: `[x, y, z]`, with or without more."""
    cells = _cells(value)[0][:3] if isinstance(value, Container) else []
    return len(cells) == 3 and all(map(_is_numeric, cells))


def code_of(unknown: Unknown | Code) -> str:
    return (unknown.text if isinstance(unknown, Code) else text_of(unknown.node)).partition("\n")[0][:40]


def number_in(cell: Value, column: str) -> float:
    if type(cell) is float and abs(cell) <= _LARGEST:
        return cell
    if isinstance(cell, Unknown):
        raise UnusableRow(f"its {column}, `{code_of(cell)}`, is known only when the game runs; write the number")
    if cell is None:
        raise UnusableRow(f"its {column} is missing; write it in")
    number = as_number(cell) if isinstance(cell, float | str) else math.nan
    if not abs(number) <= _LARGEST:
        raise UnusableRow(f"its {column} is not a number between {-_LARGEST:,.0f} and {_LARGEST:,.0f}; make it one")
    return number


def row_from(value: Value) -> Row:
    if isinstance(value, Unknown):
        raise UnusableRow(f"`{code_of(value)}` is known only when the game runs; write the rows out")
    if not isinstance(value, Container):
        raise UnusableRow(f"it is not a row; write it as {LAYOUT}")
    cells, keys = _cells(value)
    count = next((i for i, cell in enumerate(cells[:8]) if isinstance(cell, str) and not _is_numeric(cell)), len(cells))
    numbers = [number_in(cell, column) for cell, column in zip(cells[:count], COLUMNS, strict=False)]
    if len(numbers) < len(COLUMNS):
        raise UnusableRow(f"it starts with {count} numbers, not {len(COLUMNS)}; write it as {LAYOUT}")
    if min(numbers[6:]) < SMALLEST_SIZE:
        raise UnusableRow(f"it has no size ({numbers[6]:g} by {numbers[7]:g}); give it one, or remove it")
    return _row(numbers, cells[len(COLUMNS) :], keys)


def point_from(value: Value) -> Row:
    """A start, as the numbers x, y, z, rx and ry."""
    if not isinstance(value, Container) or not is_point(value):
        raise UnusableRow("it is not a start; write it as [x, y, z, rx, ry]")
    cells, keys = _cells(value)
    numbers = [number_in(cell, column) for cell, column in zip([*cells[:5], 0.0, 0.0], START_COLUMNS, strict=False)]
    return _row(numbers, cells[len(COLUMNS) if isinstance(value, Table) else 5 :], keys)


def _row(numbers: list[float], cells: list[Value], keys: list[Key] | None) -> Row:
    return Row(tuple(numbers), tuple(map(_as_cell, cells)), None if keys is None else tuple(map(str, keys)))


def _as_cell(value: Value) -> Cell:
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, str | bool):
        return value
    return Code(text_of(value.node) if value.node.end_byte - value.node.start_byte <= _LONGEST_KEPT_CODE else "")


def as_json(cell: Cell) -> Any:
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() and abs(cell) < 2**53 else cell
    return {"js": cell.text} if isinstance(cell, Code) else cell


def _from_json(kept: object) -> Cell:
    if kept is None or isinstance(kept, str | bool | float):
        return kept
    if isinstance(kept, int):
        return float(kept) if abs(kept) < 2**53 else None
    return Code(str(kept.get("js", ""))) if isinstance(kept, dict) else None
