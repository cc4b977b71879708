"""What the window remembers from one run to the next. A damaged or missing value gives its default."""

import base64
import json
import zlib
from contextlib import suppress
from dataclasses import asdict, fields, replace
from typing import Any, TypeVar

from leveleditor.formats.atomic import write_atomically
from leveleditor.formats.disk import config_folder
from leveleditor.model.errors import LevelError

T = TypeVar("T")

# A larger file is taken to be damaged.
_MAX_FILE_BYTES = 10_000_000
# The numbers in records are grid steps and angles. One outside this range is taken to be damaged.
_MIN_NUMBER, _MAX_NUMBER = 1e-3, 1e4


class Preferences:
    def __init__(self) -> None:
        self._file = config_folder() / "preferences.json"
        self._values = self._read()
        # Values that could not be written still hold until the window closes.
        self._unwritten: dict[str, Any] = {}

    def get(self, name: str, default: T) -> T:
        return _like(default, self._values.get(name))

    def set(self, name: str, value: Any) -> None:
        self._unwritten[name] = value
        # The file is read again first, so that changes made by another window are kept.
        self._values = self._values | self._read() | self._unwritten
        with suppress(OSError, LevelError):
            self._file.parent.mkdir(parents=True, exist_ok=True)
            if not self._file.is_fifo():  # Writing to a pipe would block for ever.
                write_atomically(self._file, json.dumps(self._values, indent=2).encode())
                self._unwritten.clear()

    def get_record(self, name: str, default: T) -> T:
        """Returns a dataclass whose fields are booleans, strings and positive numbers."""
        saved: dict[str, Any] = self.get(name, {})
        known = {field.name: getattr(default, field.name) for field in fields(default)}  # type: ignore[arg-type]
        found = {key: _like(value, saved.get(key)) for key, value in known.items()}
        usable = {
            key: value
            for key, value in found.items()
            if type(value) not in (int, float) or _MIN_NUMBER <= value < _MAX_NUMBER
        }
        return replace(default, **usable)  # type: ignore[type-var]

    def set_record(self, name: str, record: Any) -> None:
        self.set(name, asdict(record))

    def get_states(self, name: str) -> dict[str, bytes]:
        """Returns Qt's saved states. Qt can crash on a damaged one, so each is stored with zlib's checksum."""
        saved: dict[str, Any] = self.get(name, {})
        states = {}
        for key, text in saved.items():
            with suppress(TypeError, ValueError, zlib.error):
                states[key] = zlib.decompress(base64.b64decode(text))
        return states

    def set_states(self, name: str, states: dict[str, bytes]) -> None:
        self.set(name, {key: base64.b64encode(zlib.compress(state)).decode() for key, state in states.items()})

    def _read(self) -> dict[str, Any]:
        try:
            if not self._file.is_file() or self._file.stat().st_size > _MAX_FILE_BYTES:
                return {}
            values = json.loads(self._file.read_bytes())
            json.dumps(values, indent=2)  # Writing fails on less nesting than reading does.
        except (OSError, ValueError, RecursionError):
            return {}
        return values if isinstance(values, dict) else {}


def _like(default: T, value: Any) -> T:
    """Returns the value if it has the default's type, and otherwise the default."""
    if type(default) is float and type(value) in (int, float):
        return float(value) if abs(value) < 1e300 else default  # type: ignore[return-value]
    return value if type(value) is type(default) else default
