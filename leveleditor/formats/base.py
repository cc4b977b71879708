"""What every format is given and gives."""

import codecs
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import islice
from numbers import Integral
from pathlib import Path
from typing import Any

from leveleditor.formats.limits import MAX_GRID_CELLS
from leveleditor.model import values
from leveleditor.model.errors import LevelError
from leveleditor.model.level import Level
from leveleditor.model.shapes import ROLES

# As (column, row).
Cell = tuple[int, int]
# The least and the greatest value of each.
GRID_MEASURES = {"cell": (0.1, 100.0), "wall_height": (0.1, 100.0)}

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_HEAD_BYTES = 1 << 16
_CONFLICT = re.compile(r"^<{7}(?: |$)", re.MULTILINE)


class DamagedLevel(LevelError):
    """A level with mistakes, of which a part can be used: `level` lacks `left_out` objects and settings."""

    def __init__(self, message: str, level: Level, left_out: int) -> None:
        super().__init__(message)
        self.level, self.left_out = level, left_out

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.level, self.left_out)


@dataclass(frozen=True)
class ReadOptions:
    """The reading options of `load` and of the command line. A format uses those that apply to it."""

    level: int | None = None
    array: Mapping[str, str] = field(default_factory=dict)
    all_keys: bool = False
    swap_size: bool = False
    # The letters of the axes, in the order of "xyz".
    negate: str = ""
    opacity_cell: bool = False
    cell: float = 2.0
    wall_height: float = 2.5
    start: Cell | None = None
    finish: Cell | None = None

    def __post_init__(self) -> None:
        if self.level is not None and (isinstance(self.level, bool) or not isinstance(self.level, Integral)):
            raise LevelError(f"level must be a whole number, not {self.level!r}")
        if not isinstance(self.array, Mapping):
            raise LevelError(f'array must give each name its role, as in {{"walls": "solid"}}, not {self.array!r}')
        for name, role in self.array.items():
            values.text(name, "an array's name")
            values.one_of(role, "role", ROLES)
        for name in ("all_keys", "swap_size", "opacity_cell"):
            values.flag(getattr(self, name), name)
        put = partial(object.__setattr__, self)
        put("negate", _axes(self.negate))
        for name, (low, high) in GRID_MEASURES.items():
            put(name, values.number(getattr(self, name), name, low, high))
        for name in ("start", "finish"):
            put(name, _cell(getattr(self, name), name))


def _axes(letters: object) -> str:
    if not isinstance(letters, str) or not set(letters.lower()) <= set("xyz, "):
        raise LevelError(f'negate must be letters of "xyz", such as "z" or "xz", not {letters!r}')
    return "".join(axis for axis in "xyz" if axis in letters.lower())


def _cell(value: Any, what: str) -> Cell | None:
    if value is None:
        return None
    if isinstance(value, str) or len(pair := values.items(value, what)) != 2:
        raise LevelError(f"{what} must be a column and a row, such as (3, 0), not {value!r}")
    col, row = (values.whole(number, what, 0, MAX_GRID_CELLS) for number in pair)
    return col, row


@dataclass
class Source:
    """A file being read, and the warnings that reading it has raised."""

    path: Path
    data: bytes
    warnings: list[str] = field(default_factory=list)

    @cached_property
    def encoding(self) -> str:
        for mark, name in _MARKS:
            if self.data.startswith(mark):
                return name
        if self.data[1:4:2] == b"\0\0" and self.data[0]:
            return "utf-16-le"
        if self.data[0:3:2] == b"\0\0" and self.data[1]:
            return "utf-16-be"
        try:
            self.data.isascii() or self.data.decode()
        except UnicodeDecodeError:
            return "cp1252"
        return "utf-8-sig"

    @cached_property
    def text(self) -> str:
        """The text as an editor would show it, whatever its encoding, with every line ending as LF."""
        return self._decoded(self.data)

    @cached_property
    def head(self) -> str:
        """The start of the text: enough to tell a format by, however large the file."""
        return self._decoded(self.data[:_HEAD_BYTES])

    def _decoded(self, data: bytes) -> str:
        text = data.removeprefix(codecs.BOM_UTF8).decode(self.encoding, "replace")
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

    @property
    def title(self) -> str:
        """The file's name without its ending, as a level may hold it."""
        return self.path.stem.encode(errors="replace").decode()

    def refuse_conflicts(self) -> None:
        """Raises if git has left the marks of a merge conflict."""
        text = self.text
        if "<<<<<<<" in text and (starts := [match.start() for match in islice(_CONFLICT.finditer(text), 100)]):
            message = "a merge conflict is still marked here; resolve it"
            raise LevelError("\n".join(self.located(text.count("\n", 0, start) + 1, message) for start in starts))

    def located(self, line: int | None, message: str) -> str:
        return f"{self.path}:{line}: {message}" if line else f"{self.path}: {message}"

    def warn(self, line: int | None, message: str) -> None:
        self.warnings.append(self.located(line, message))

    def error(self, line: int | None, message: str) -> LevelError:
        return LevelError(self.located(line, message))


@dataclass(frozen=True)
class Format:
    """A kind of file. `recognises` tells it by its content from other formats with the same ending."""

    name: str
    title: str
    suffixes: tuple[str, ...]
    recognises: Callable[[Source], bool]
    read: Callable[[Source, ReadOptions], Level] | None = None
    write: Callable[[Level], bytes] | None = None
    # Written by hand, with more in it than a level: never replaced unasked.
    is_script: bool = False
