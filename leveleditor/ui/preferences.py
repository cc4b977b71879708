"""What the window remembers from one run to the next. A damaged or missing value gives its default."""

import base64
import json
import zlib
from contextlib import suppress
from dataclasses import asdict, fields, replace
from typing import Any, TypeVar

from leveleditor.formats.atomic import write_atomically
from leveleditor.formats.folders import config_folder
from leveleditor.model.errors import LevelError

T = TypeVar("T")

_LARGEST_FILE = 10_000_000
_SMALLEST_NUMBER, _LARGEST_NUMBER = 1e-3, 1e4


class Preferences:
    def __init__(self) -> None:
        self._file = config_folder() / "preferences.json"
        self._values = self._read()
        # With nowhere to keep them, these last until the window closes.
        self._unwritten: dict[str, Any] = {}

    def get(self, name: str, default: T) -> T:
        return _like(default, self._values.get(name))

    def set(self, name: str, value: Any) -> None:
        self._unwritten[name] = value
        # Read again first, so as not to undo what another window has changed.
        self._values = self._values | self._read() | self._unwritten
        with suppress(OSError, LevelError):
            self._file.parent.mkdir(parents=True, exist_ok=True)
            if not self._file.is_fifo():  # writing would wait for ever
                write_atomically(self._file, json.dumps(self._values, indent=2).encode())
                self._unwritten.clear()

    def get_record(self, name: str, default: T) -> T:
        """A dataclass of switches, words and positive numbers."""
        saved: dict[str, Any] = self.get(name, {})
        known = {field.name: getattr(default, field.name) for field in fields(default)}  # type: ignore[arg-type]
        found = {key: _like(value, saved.get(key)) for key, value in known.items()}
        usable = {
            key: value
            for key, value in found.items()
            if type(value) not in (int, float) or _SMALLEST_NUMBER <= value < _LARGEST_NUMBER
        }
        return replace(default, **usable)  # type: ignore[type-var]

    def set_record(self, name: str, record: Any) -> None:
        self.set(name, asdict(record))

    def get_states(self, name: str) -> dict[str, bytes]:
        """Qt's saved states. It trusts them, and can crash on a damaged one, so each carries a checksum."""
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
            if not self._file.is_file() or self._file.stat().st_size > _LARGEST_FILE:
                return {}
            values = json.loads(self._file.read_bytes())
            json.dumps(values, indent=2)  # which gives up at less depth than reading does
        except (OSError, ValueError, RecursionError):
            return {}
        return values if isinstance(values, dict) else {}


def _like(default: T, value: Any) -> T:
    """The value, if it is of the default's kind."""
    if type(default) is float and type(value) in (int, float):
        return float(value) if abs(value) < 1e300 else default  # type: ignore[return-value]
    return value if type(value) is type(default) else default
