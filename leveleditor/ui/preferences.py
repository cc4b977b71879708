"""What the window remembers from one run to the next. A damaged or missing value gives its default."""

import json
import os
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any, TypeVar

from platformdirs import user_config_path

from leveleditor.formats.atomic import write_atomically
from leveleditor.model.errors import LevelError

T = TypeVar("T")


class Preferences:
    def __init__(self) -> None:
        folder = os.environ.get("LEVELEDITOR_CONFIG") or user_config_path("leveleditor", appauthor=False)
        self._file = Path(folder) / "preferences.json"
        self._values = self._read()

    def get(self, name: str, default: T) -> T:
        value = self._values.get(name)
        return value if isinstance(value, type(default)) else default

    def set(self, name: str, value: Any) -> None:
        # Read again first, so as not to undo what another window has changed.
        self._values = self._read() | {name: value}
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self._file, json.dumps(self._values, indent=2).encode())
        except (OSError, LevelError):
            pass  # with nowhere to keep them, preferences last until the window closes

    def get_record(self, name: str, default: T) -> T:
        """A dataclass of switches and positive numbers."""
        saved: dict[str, Any] = self.get(name, {})
        known = {field.name: getattr(default, field.name) for field in fields(default)}  # type: ignore[arg-type]
        usable = {
            key: value
            for key, value in saved.items()
            if key in known and isinstance(value, type(known[key])) and (value is False or 0 < value < 1e4)
        }
        return replace(default, **usable)  # type: ignore[type-var]

    def set_record(self, name: str, record: Any) -> None:
        self.set(name, asdict(record))

    def _read(self) -> dict[str, Any]:
        try:
            values = json.loads(self._file.read_bytes())
        except (OSError, ValueError, RecursionError):
            return {}
        return values if isinstance(values, dict) else {}
