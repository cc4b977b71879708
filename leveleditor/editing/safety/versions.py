"""What files held before they were saved over: plain copies, away from the user's folder and their version control."""

import hashlib
import os
import re
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from leveleditor.formats.atomic import remove_leftovers, write_atomically
from leveleditor.formats.disk import state_folder
from leveleditor.formats.limits import MAX_FILE_BYTES

# For one file.
MAX_VERSIONS = 20
# For all files together.
MAX_BYTES = 500_000_000
# When the copy was made. Its modification time is when that version was saved.
_STAMP = "%Y%m%d-%H%M%S-%f"
_NAME = re.compile(r"\d{8}-\d{6}-\d{6}(\.[^.]*)?")


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def contents_of(path: Path) -> bytes | None:
    """None unless it is a file that could be opened."""
    try:
        return path.read_bytes() if path.is_file() and path.stat().st_size <= MAX_FILE_BYTES else None
    except OSError:
        return None


def versions_of(path: Path) -> list[Path]:
    """The newest first."""
    return _copies_in(_folder_for(path))


def keep_version(path: Path, data: bytes) -> None:
    """Keeps what the file holds now. Raises `OSError` or `LevelError`."""
    folder = _folder_for(path)
    if any(contents_of(newest) == data for newest in _copies_in(folder)[:1]):
        return
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    remove_leftovers(folder)
    copy = folder / (datetime.now(UTC).strftime(_STAMP) + path.suffix[:10])
    write_atomically(copy, data)
    with suppress(OSError):  # another editor may be pruning too
        os.utime(copy, ns=(path.stat().st_mtime_ns,) * 2)
        _prune(copy)


def _folder_for(path: Path) -> Path:
    target = Path(os.path.realpath(path))
    return state_folder("versions") / f"{target.stem[:40]}-{digest_of(os.fsencode(target))[:12]}"


def _copies_in(folder: Path) -> list[Path]:
    try:
        return sorted(
            (each for each in folder.iterdir() if _NAME.fullmatch(each.name) and each.is_file()), reverse=True
        )
    except OSError:
        return []


def _prune(newest: Path) -> None:
    """When room runs out, a file's last version outlives the older ones of every other file."""
    ranked = [pair for folder in newest.parent.parent.iterdir() for pair in enumerate(_copies_in(folder))]
    ranked.sort(key=lambda pair: (-pair[0], pair[1].name), reverse=True)
    total = 0
    for rank, copy in ranked:
        total += copy.stat().st_size if rank < MAX_VERSIONS else 0
        if copy != newest and (rank >= MAX_VERSIONS or total > MAX_BYTES):
            copy.unlink()
