"""What an update keeps beside the script: backups, and the record of a level whose own file is not rewritten."""

import glob
import hashlib
import json
import re
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from leveleditor.formats.atomic import write_atomically
from leveleditor.formats.disk import plain_bytes
from leveleditor.formats.files import folder_of
from leveleditor.formats.limits import MAX_FILE_BYTES
from leveleditor.formats.texture_paths import texture_for

_MOST_BACKUPS = 10
_MOST_FORMER_RECORDS = 100


def back_up(script: Path, data: bytes) -> Path:
    """As `game.js.1.bak` and so on. The first is kept for good, and so are the latest few."""
    names = (path.name for path in script.parent.glob(f"{glob.escape(script.name)}.*.bak"))
    numbers = sorted(int(match[1]) for name in names if (match := re.search(r"\.([0-9]+)\.bak$", name)))
    backup = script.with_name(f"{script.name}.{max(numbers, default=0) + 1}.bak")
    write_atomically(backup, data)
    with suppress(OSError):
        shutil.copymode(script, backup)
        for number in numbers[1 : 2 - _MOST_BACKUPS]:
            script.with_name(f"{script.name}.{number}.bak").unlink()
    return backup


class Journal:
    """The record that a level file would hold if it had been saved after its last update of a script."""

    def __init__(self, script: Path, level_file: Path) -> None:
        self._path = script.with_name(f".{script.name}.updates")
        self._key = texture_for(folder_of(level_file) / level_file.name, folder_of(script))

    def newer_than(self, source: Any) -> Any:
        entry = self._entry(self._entries())
        return entry.get("source") if _fingerprint(source) in entry["replaces"] else None

    def keep(self, source: Any, in_place_of: Any) -> None:
        entries = self._entries()
        former, latest = self._entry(entries), _fingerprint(in_place_of)
        continues = latest in former["replaces"] or latest == _fingerprint(former.get("source"))
        replaces = list(dict.fromkeys([*(former["replaces"] if continues else []), latest]))
        del replaces[1:-_MOST_FORMER_RECORDS]
        entries[self._key] = {"replaces": replaces, "source": source}
        write_atomically(self._path, json.dumps(entries, indent=1).encode() + b"\n")

    def _entry(self, entries: dict[str, Any]) -> dict[str, Any]:
        entry = entries.get(self._key)
        replaces = entry.get("replaces") if isinstance(entry, dict) else None
        is_whole = isinstance(replaces, list) and all(isinstance(each, str) for each in replaces)
        return entries[self._key] if is_whole else {"replaces": []}

    def _entries(self) -> dict[str, Any]:
        with suppress(ValueError, RecursionError):
            entries = json.loads(plain_bytes(self._path, MAX_FILE_BYTES))
            return entries if isinstance(entries, dict) else {}
        return {}


def _fingerprint(source: Any) -> str:
    return hashlib.sha256(json.dumps(source, sort_keys=True).encode()).hexdigest()[:16]
