"""Defines a row: `[x, y, z, rx, ry, rz, width, height, background, ...]`, or an object with such keys."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from leveleditor.formats.script.values import Array, Container, Key, Object, Unknown, Value, as_number, text_of
from leveleditor.model.settings import Pawn
from leveleditor.model.values import MAX_LENGTH

COLUMNS = ("x", "y", "z", "rx", "ry", "rz", "width", "height")
START_COLUMNS = COLUMNS[:5]
LAYOUT = f"[{', '.join(COLUMNS)}, background]"
PIXELS_PER_METRE = 100
# A rectangle narrower than this many pixels would round to no size in metres.
MIN_SIZE = 0.001
# This is how the player moves in such games.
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

_MAX_PIXELS = MAX_LENGTH * PIXELS_PER_METRE / 2
# Without a background, only its size in pixels and its number of cells tell a row from a line of a tile grid.
_MIN_BARE_SIZE = 10
_MAX_BARE_CELLS = 12
# A cell's code is saved with the level, so longer code is dropped.
_MAX_CODE_BYTES = 200
_COLUMN_OF_KEY = {
    **{form.format(axis): axis for axis in "xyz" for form in ("{}", "pos{}", "{}pos", "position{}", "start{}", "p{}")},
    **{f"{prefix}{axis}": f"r{axis}" for axis in "xyz" for prefix in ("r", "rot", "rotate", "rotation", "angle")},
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
    """Says why a row is skipped, and how to fix it."""


@dataclass(frozen=True, slots=True)
class Code:
    """The source text of a cell that is not a plain value."""

    text: str


Cell = float | str | bool | Code | None


class Row(NamedTuple):
    """`cells` are those after the numbers, with the background first. In an object row, `keys` names them."""

    numbers: tuple[float, ...]
    cells: tuple[Cell, ...] = ()
    keys: tuple[str, ...] | None = None

    @classmethod
    def from_json(cls, numbers: Iterable[float], saved: object) -> "Row":
        cells = saved.values() if isinstance(saved, dict) else saved if isinstance(saved, list) else ()
        return cls(tuple(numbers), tuple(map(_from_json, cells)), tuple(saved) if isinstance(saved, dict) else None)

    def cells_as_json(self) -> list[Any] | dict[str, Any]:
        plain = [as_json(cell) for cell in self.cells]
        return plain if self.keys is None else dict(zip(self.keys, plain, strict=True))

    @property
    def has_surplus_number(self) -> bool:
        return self.keys is None and bool(self.cells) and isinstance(self.cells[0], float)

    @property
    def background_index(self) -> int | None:
        """The background is the first cell, or the first text if the row has a number too many."""
        if not self.cells or (self.keys and _normalised(self.keys[0]) not in _BACKGROUND_KEYS):
            return None
        if self.has_surplus_number:
            return next((index for index, cell in enumerate(self.cells) if isinstance(cell, str)), None)
        return 0

    @property
    def background(self) -> str:
        index = self.background_index
        return cell if index is not None and isinstance(cell := self.cells[index], str) else ""

    def with_cell(self, index: int, cell: Cell) -> "Row":
        return self._replace(cells=(*self.cells[:index], cell, *self.cells[index + 1 :]))

    def with_background(self, text: str) -> "Row":
        if (index := self.background_index) is not None:
            return self.with_cell(index, text)
        if self.keys is None:
            return self._replace(cells=(*self.cells, text))
        return Row(self.numbers, (text, *self.cells), ("background", *self.keys))


def _normalised(key: Key) -> str:
    return re.sub("[-_]", "", str(key).lower())


@lru_cache(maxsize=1024)
def column_of(key: Key) -> str | None:
    return _COLUMN_OF_KEY.get(_normalised(key))


def _cells(row: Value) -> tuple[list[Value], tuple[str, ...] | None]:
    """Returns a row's cells in the order of an array row, and the keys of those after the numbers."""
    if not isinstance(row, Object):
        return row.items if isinstance(row, Array) else [], None
    columns = {column_of(key): value for key, value in row.fields.items()}
    others = [key for key in row.fields if column_of(key) is None]
    others.sort(key=lambda key: _normalised(key) not in _BACKGROUND_KEYS)
    numbers = [columns.get(column, 0.0 if column.startswith("r") else None) for column in COLUMNS]
    return [*numbers, *(row.fields[key] for key in others)], tuple(map(str, others))


def _is_numeric(cell: Value) -> bool:
    return isinstance(cell, (float, Unknown)) or (isinstance(cell, str) and not math.isnan(as_number(cell)))


def _is_text(cell: Value) -> bool:
    return isinstance(cell, str) and not _is_numeric(cell)


def is_row(value: Value) -> bool:
    cells, _ = _cells(value)
    if len(cells) < len(COLUMNS) or not all(map(_is_numeric, cells[: len(COLUMNS)])):
        return False
    if isinstance(value, Object) or any(map(_is_text, cells[len(COLUMNS) : _MAX_BARE_CELLS])):
        return True
    sizes = cells[6:8]
    return len(cells) <= _MAX_BARE_CELLS and all(isinstance(size, float) and size >= _MIN_BARE_SIZE for size in sizes)


def is_start(value: Value) -> bool:
    """A start begins with x, y and z."""
    cells = _cells(value)[0][:3]
    return len(cells) == 3 and all(map(_is_numeric, cells))


def excerpt(code: str) -> str:
    return code.partition("\n")[0][:40]


def read_row(value: Value, *, as_start: bool) -> Row:
    """Raises `UnusableRow` if the value is not a usable row. A start has only the numbers x, y, z, rx and ry."""
    cells, keys = _cells(value)
    if as_start:
        if not is_start(value):
            raise UnusableRow("it is not a start; write it as [x, y, z, rx, ry]")
        numbers = tuple(map(_number, [*cells[:5], 0.0, 0.0], START_COLUMNS))
        return Row(numbers, tuple(map(_as_cell, cells[len(START_COLUMNS if keys is None else COLUMNS) :])), keys)
    if isinstance(value, Unknown):
        raise UnusableRow(f"`{excerpt(text_of(value.node))}` is known only when the game runs; write the rows out")
    if not isinstance(value, Container):
        raise UnusableRow(f"it is not a row; write it as {LAYOUT}")
    count = next((index for index, cell in enumerate(cells) if isinstance(cell, str) and _is_text(cell)), None)
    numbers = tuple(map(_number, cells[:count], COLUMNS))
    if len(numbers) < len(COLUMNS):
        raise UnusableRow(f"it starts with {len(numbers)} numbers, not {len(COLUMNS)}; write it as {LAYOUT}")
    if min(numbers[6:]) < MIN_SIZE:
        raise UnusableRow(f"it has no size ({numbers[6]:g} by {numbers[7]:g}); give it one, or remove it")
    return Row(numbers, tuple(map(_as_cell, cells[len(COLUMNS) :])), keys)


def _number(cell: Value, column: str) -> float:
    if type(cell) is float and abs(cell) <= _MAX_PIXELS:
        return cell
    if isinstance(cell, Unknown):
        code = excerpt(text_of(cell.node))
        raise UnusableRow(f"its {column}, `{code}`, is known only when the game runs; write the number")
    if cell is None:
        raise UnusableRow(f"its {column} is missing; write it in")
    number = as_number(cell) if isinstance(cell, float | str) else math.nan
    if not abs(number) <= _MAX_PIXELS:
        limits = f"{-_MAX_PIXELS:,.0f} and {_MAX_PIXELS:,.0f}"
        raise UnusableRow(f"its {column} is not a number between {limits}; make it one")
    return number


def _as_cell(value: Value) -> Cell:
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, str | bool):
        return value
    return Code(text_of(value.node) if value.node.end_byte - value.node.start_byte <= _MAX_CODE_BYTES else "")


def as_json(cell: Cell) -> Any:
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() and abs(cell) < 2**53 else cell
    return {"js": cell.text} if isinstance(cell, Code) else cell


def _from_json(saved: object) -> Cell:
    if saved is None or isinstance(saved, str | bool | float):
        return saved
    if isinstance(saved, int):
        return float(saved) if abs(saved) < 2**53 else None
    return Code(str(saved.get("js", ""))) if isinstance(saved, dict) else None
