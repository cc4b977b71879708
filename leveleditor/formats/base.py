"""What all readers share: the file being read, the reading options, and the record that describes a format."""

import gc
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import islice
from numbers import Integral
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from leveleditor.formats.disk import read_named
from leveleditor.formats.limits import MAX_FILE_BYTES, MAX_GRID_CELLS, MAX_LISTED_MISTAKES
from leveleditor.model import values
from leveleditor.model.errors import LevelError
from leveleditor.model.level import Level
from leveleditor.model.roles import ROLES

# A cell of a grid maze is a column and a row.
Cell = tuple[int, int]
# These are the least and the greatest values, in metres, of the options for grid mazes.
GRID_MEASURES = {"cell": (0.1, 100.0), "wall_height": (0.1, 100.0)}

UTF_8, WINDOWS_1252 = "utf-8-sig", "cp1252"

# This much of a file is enough to recognise its format.
_HEAD_BYTES = 1 << 16
# A message may quote the file, so it is cut to this many characters.
_MAX_MESSAGE_LENGTH = 1000
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_CONFLICT = re.compile(r"^<{7}(?: |$)", re.MULTILINE)


class DamagedLevel(LevelError):
    """A file has mistakes, but part of it is valid. `level` is that part, which lacks `left_out` values."""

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
    # This holds the letters of the negated axes, in the order of "xyz".
    negate: str = ""
    opacity_cell: bool = False
    cell: float = 2.0
    wall_height: float = 2.5
    start: Cell | None = None
    finish: Cell | None = None
    # The letters, numbers or colours that are walls. Text is split at its commas.
    wall: tuple[str, ...] = ()
    layer: str = ""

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
        put("wall", _names(self.wall))
        put("layer", _name(self.layer, "layer"))
        for name in ("start", "finish"):
            put(name, _cell(getattr(self, name), name))


def _axes(letters: object) -> str:
    if not isinstance(letters, str) or not set(letters.lower()) <= set("xyz, "):
        raise LevelError(f'negate must be letters of "xyz", such as "z" or "xz", not {letters!r}')
    return "".join(axis for axis in "xyz" if axis in letters.lower())


def _name(value: object, what: str) -> str:
    return str(value) if isinstance(value, Integral) else values.text(value, what)


def _names(value: Any) -> tuple[str, ...]:
    names = str(value).split(",") if isinstance(value, str | Integral) else values.items(value, "wall")
    return tuple(filter(None, (_name(name, "wall").strip() or name for name in names)))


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
    # These matter only to someone who will edit the file, so only the editor shows them.
    notes: list[str] = field(default_factory=list)
    # These are said like warnings, but tell of no fault in the file, so `check --strict` does not count them.
    remarks: list[str] = field(default_factory=list)

    @cached_property
    def encoding(self) -> str:
        """The encoding of what follows the byte order mark.

        The rule is exact, where a statistical detector misreads short mazes and gives up on files that were cut off.
        """
        encoding = json.detect_encoding(self.data)
        if encoding in ("utf-16", "utf-32"):
            return encoding + ("-le" if self.data[0] == 0xFF else "-be")
        # With no mark, the first two characters must be Latin. Otherwise the zero bytes are damage in 8-bit text.
        if not encoding.startswith("utf-8") and re.match(r"[\x01-\xff]{2}", self.data[:8].decode(encoding, "replace")):
            return encoding
        try:
            if not self.data.isascii():
                self.data.decode()
        except UnicodeDecodeError:
            return WINDOWS_1252
        return UTF_8

    @cached_property
    def mark(self) -> bytes:
        """The byte order mark that the file starts with, if any."""
        mark = "\ufeff".encode("utf-8" if self.encoding in (UTF_8, WINDOWS_1252) else self.encoding)
        return mark if self.data.startswith(mark) else b""

    @cached_property
    def text(self) -> str:
        """The text as an editor would show it, whatever its encoding, with every line ending as LF."""
        return self._decoded(self.data)

    @cached_property
    def head(self) -> str:
        """The start of the text, from which a format is recognised without decoding a large file."""
        return self._decoded(self.data[:_HEAD_BYTES])

    def _decoded(self, data: bytes) -> str:
        text = data.removeprefix(self.mark).decode(self.encoding, "replace")
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

    @property
    def title(self) -> str:
        """The file's name without its extension, made valid as the name of a level."""
        return self.path.stem.encode(errors="replace").decode()

    def conflicts(self) -> list[tuple[int, str]]:
        """Returns the offset of each merge conflict that git has marked, with a message."""
        marks = islice(_CONFLICT.finditer(self.text), MAX_LISTED_MISTAKES) if "<<<<<<<" in self.text else ()
        return [(mark.start(), "a merge conflict is still marked here; resolve it") for mark in marks]

    def refuse_conflicts(self) -> None:
        if conflicts := self.conflicts():
            raise self.errors(conflicts)

    def located(self, line: int | None, message: str) -> str:
        """Adds the file and the line. Text quoted from the file is cut short and escaped, to protect the terminal."""
        if len(message) > _MAX_MESSAGE_LENGTH:
            message = f"{message[: _MAX_MESSAGE_LENGTH // 2]} ... {message[-_MAX_MESSAGE_LENGTH // 2 :]}"
        message = _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], message)
        return f"{self.path}:{line}: {message}" if line else f"{self.path}: {message}"

    def _located_at(self, messages: Iterable[tuple[int, str]]) -> Iterator[str]:
        line, counted = 1, 0
        for offset, message in sorted(messages, key=itemgetter(0)):
            line, counted = line + self.text.count("\n", counted, offset), offset
            yield self.located(line, message)

    def warn_at(self, messages: Iterable[tuple[int, str]]) -> None:
        """Each message comes with its offset in the text."""
        self.warnings += self._located_at(messages)

    def errors(self, mistakes: Iterable[tuple[int, str]]) -> LevelError:
        """Returns one error with a line for each message. Each message comes with its offset in the text."""
        lines = list(self._located_at(mistakes))
        if len(lines) > MAX_LISTED_MISTAKES:
            lines[MAX_LISTED_MISTAKES:] = [
                self.located(None, f"only the first {MAX_LISTED_MISTAKES:,} mistakes are listed")
            ]
        return LevelError("\n".join(lines))

    def warn(self, line: int | None, message: str) -> None:
        self.warnings.append(self.located(line, message))

    def remark(self, line: int | None, message: str) -> None:
        self.remarks.append(self.located(line, message))

    def error(self, line: int | None, message: str) -> LevelError:
        return LevelError(self.located(line, message))


@dataclass(frozen=True)
class Format:
    """A readable file format. `recognises` looks at the content, since formats may share an extension."""

    name: str
    title: str
    suffixes: tuple[str, ...]
    recognises: Callable[[Source], bool]
    read: Callable[[Source, ReadOptions], Level]
    # The fields of `ReadOptions` that it uses.
    options: tuple[str, ...] = ()


class FileKind(NamedTuple):
    """A kind of file that is only written, as a file dialog needs it."""

    title: str
    suffixes: tuple[str, ...]


PAGE = FileKind("Web page", (".html", ".htm"))


def read_source(path: Path) -> Source:
    return Source(path, read_named(path, MAX_FILE_BYTES, "the file"))


@contextmanager
def gc_paused() -> Iterator[None]:
    """Pauses the garbage collector. A big level is a million containers with no cycles, and scans double the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
