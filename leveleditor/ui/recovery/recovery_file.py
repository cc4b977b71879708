"""The recovery folder. Each editor locks its own file there; one that is not locked was left by an editor that died."""

import secrets
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QLockFile

from leveleditor.editing.safety.journal import SUFFIX, Header, read_header
from leveleditor.formats.atomic import remove_leftovers
from leveleditor.formats.folders import state_folder


class Slot:
    def __init__(self, path: Path | None = None) -> None:
        self.path = path or state_folder("recovery") / (secrets.token_hex(8) + SUFFIX)
        self._lock_path = self.path.with_suffix(".lock")
        self._lock = QLockFile(str(self._lock_path))
        # With any age counting as stale, Qt takes over a lock file unless the system's own lock on it is held. The
        # process id in the file would be a poor test, because it may have passed to another program.
        self._lock.setStaleLockTime(1)

    def claim(self) -> bool:
        """Returns False if a running editor holds it. Where no lock can be made, as on a full disk, none can."""
        lock = self._lock
        return lock.isLocked() or lock.tryLock(0) or lock.error() != QLockFile.LockError.LockFailedError

    def hold(self) -> None:
        """Comes before each write, since the folder may have been cleaned away."""
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self._lock_path.exists():
            self.release()
        self.claim()

    def release(self) -> None:
        self._lock.unlock()

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()
        remove_leftovers(self.path)
        self.release()


@dataclass(frozen=True)
class Orphan:
    slot: Slot
    header: Header
    written_at: float


def claim_orphans() -> list[Orphan]:
    """The newest first. They are this editor's until it releases them. Other files are left alone."""
    orphans = []
    with suppress(OSError):
        for path in state_folder("recovery").glob("*" + SUFFIX):
            if (header := read_header(path)) and (slot := Slot(path)).claim():
                with suppress(OSError):  # its editor has closed just now
                    orphans.append(Orphan(slot, header, path.stat().st_mtime))
    return sorted(orphans, key=lambda orphan: -orphan.written_at)
