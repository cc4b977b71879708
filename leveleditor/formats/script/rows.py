"""What a row is: `[x, y, z, rx, ry, rz, width, height, background, ...]`, or an object with such keys."""

import math
import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from leveleditor.formats.script.folding.values import Array, Container, Key, Table, Unknown, Value, as_number, text_of
from leveleditor.model.values import MAX_LENGTH

COLUMNS = ("x", "y", "z", "rx", "ry", "rz", "width", "height")
LAYOUT = f"[{', '.join(COLUMNS)}, background]"
PIXELS_PER_METRE = 100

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


@dataclass(slots=True)
class Row:
    """`cells` are those after the numbers, the background first. An object row has them under `keys`."""

    numbers: list[float]
    cells: list[Value]
    keys: list[Key] = field(default_factory=list)

    def kept(self) -> list[Any] | dict[str, Any]:
        """The cells as JSON, for writing back."""
        plain = [_plain(cell) for cell in self.cells]
        return dict(zip(map(str, self.keys), plain, strict=True)) if self.keys else plain


def _simplified(key: Key) -> str:
    return re.sub("[-_]", "", str(key).lower())


@lru_cache(maxsize=1024)
def column_of(key: Key) -> str | None:
    return _SPELLINGS.get(_simplified(key))


def _cells(row: Container) -> tuple[list[Value], list[Key]]:
    """A row's cells in the array layout, and the keys of those after the numbers."""
    if isinstance(row, Array):
        return row.items, []
    columns = {column_of(key): value for key, value in row.fields.items()}
    others = [key for key in row.fields if column_of(key) is None]
    others.sort(key=lambda key: _simplified(key) not in _BACKGROUND_KEYS)
    numbers = [columns.get(column, 0.0 if column.startswith("r") else None) for column in COLUMNS]
    return [*numbers, *(row.fields[key] for key in others)], others


def has_background(row: Row) -> bool:
    return bool(row.cells) and (not row.keys or _simplified(row.keys[0]) in _BACKGROUND_KEYS)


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


def code_of(unknown: Unknown) -> str:
    return text_of(unknown.node).partition("\n")[0][:40]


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
    if min(numbers[6:]) < 0.001:
        raise UnusableRow(f"it has no size ({numbers[6]:g} by {numbers[7]:g}); give it one, or remove it")
    return Row(numbers, cells[len(COLUMNS) :], keys)


def point_from(value: Value) -> Row:
    """A start, as the numbers x, y, z, rx and ry."""
    if not isinstance(value, Container) or not is_point(value):
        raise UnusableRow("it is not a start; write it as [x, y, z, rx, ry]")
    cells, keys = _cells(value)
    numbers = [number_in(cell, column) for cell, column in zip([*cells[:5], 0.0, 0.0], COLUMNS[:5], strict=False)]
    return Row(numbers, cells[len(COLUMNS) if isinstance(value, Table) else 5 :], keys)


def _plain(cell: Value) -> Any:
    if isinstance(cell, float):
        return None if not math.isfinite(cell) else int(cell) if cell.is_integer() and abs(cell) < 2**53 else cell
    if cell is None or isinstance(cell, str | bool):
        return cell
    return {"js": text_of(cell.node)} if cell.node.end_byte - cell.node.start_byte <= _LONGEST_KEPT_CODE else None
