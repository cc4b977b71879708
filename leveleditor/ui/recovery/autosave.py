"""Keeps unsaved work in a recovery file. A thread writes it, so the window never waits for the disk."""

import secrets
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from itertools import chain
from pathlib import Path
from threading import Event, Lock

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from leveleditor.editing.document import Document
from leveleditor.editing.edit import Change
from leveleditor.editing.safety.journal import SUFFIX, Header, Journal, read_header
from leveleditor.formats.atomic import remove_leftovers
from leveleditor.formats.disk import state_folder
from leveleditor.model.level import Settings
from leveleditor.model.shapes import LevelObject
from leveleditor.ui.background import Task
from leveleditor.ui.files.files import Files

# Changes gather for this long before they are written.
DELAY_SECONDS = 1.0
RETRY_MILLISECONDS = 3000
# After an error, the window waits no longer than this for the write.
_FLUSH_SECONDS = 10


class RecoveryFile:
    """Each editor locks its own file. One that is not locked was left by an editor that crashed."""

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
        """Call this before each write, because the folder may have been cleaned away."""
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
    file: RecoveryFile
    header: Header
    written_at: float


def claim_orphans() -> list[Orphan]:
    """Locks the files that crashed editors left, and returns them newest first. Other files are left alone."""
    orphans = []
    with suppress(OSError):
        for path in state_folder("recovery").glob("*" + SUFFIX):
            if (header := read_header(path)) and (file := RecoveryFile(path)).claim():
                with suppress(OSError):  # Its editor may have closed just now.
                    orphans.append(Orphan(file, header, path.stat().st_mtime))
    return sorted(orphans, key=lambda orphan: -orphan.written_at)


@dataclass
class _Batch:
    """Holds what has yet to be written. With no header, the work is saved, and the file is to be deleted."""

    header: Header | None = None
    settings: Settings = field(default_factory=Settings)
    everything: dict[str, LevelObject] | None = None
    changes: dict[str, LevelObject | None] = field(default_factory=dict)
    # These files were left by editors that crashed, and this editor now has their work.
    inherited: list[RecoveryFile] = field(default_factory=list)


class Autosave(QObject):
    # It is emitted after each write, with the cause of its failure or "".
    wrote = Signal(str)

    def __init__(self, files: Files, document: Document) -> None:
        super().__init__(files)
        self.file = RecoveryFile()
        self._files, self._document = files, document
        self._is_keeping = self._is_closed = False
        self._lock, self._hurry = Lock(), Event()
        self._batch: _Batch | None = None
        # The latest task. Tasks write in the order in which they began, so when it has ended, all have.
        self._writing: Task[str] | None = None
        # A task holds this lock while it writes. Only its holder uses the journal and the inherited files.
        self._write_lock = Lock()
        self._journal = Journal(self.file.path)
        self._inherited: list[RecoveryFile] = []
        self._retry = QTimer(self, singleShot=True, interval=RETRY_MILLISECONDS)
        self._retry.timeout.connect(self._file_changed)
        document.changed.connect(self._follow)
        files.changed.connect(self._file_changed)

    def inherit(self, file: RecoveryFile) -> None:
        """Takes over the file that the level was recovered from. It is deleted once this editor's own is written."""
        self._follow(Change(), file)

    def flush(self) -> bool:
        """Writes at once. Returns True if all unsaved work is in the recovery file."""
        self._follow(Change(reset=True))
        self._hurry.set()
        is_done = self._writing is None or (self._writing.wait(_FLUSH_SECONDS) and not self._writing.result())
        self._hurry.clear()
        return is_done

    def close(self) -> None:
        """Deletes the recovery file, because the user has saved the work or discarded it."""
        if not self._is_closed:
            self._is_closed = True
            self._follow(Change())
            self._hurry.set()
            if self._writing:
                self._writing.wait()

    def _file_changed(self) -> None:
        self._follow(Change())

    def _written(self, problem: str) -> None:
        if self._is_closed:
            return
        self.wrote.emit(problem)
        if problem:
            self._retry.start()

    def _follow(self, change: Change, inherited: RecoveryFile | None = None) -> None:
        document, was_keeping = self._document, self._is_keeping
        self._is_keeping = not (document.history.is_saved or self._is_closed)
        if not (self._is_keeping or was_keeping):
            return
        with self._lock:
            if self._batch is None:
                self._batch, self._writing = _Batch(), Task(self._write_soon, self._written)
            batch = self._batch
            batch.header, batch.settings = self._header() if self._is_keeping else None, document.settings
            batch.inherited += [inherited] if inherited else []
            if self._is_keeping and (change.reset or not was_keeping):
                batch.everything, batch.changes = document.objects.copy(), {}
            else:
                ids = chain(change.added, change.changed, change.removed)
                batch.changes.update((key, document.objects.get(key)) for key in ids)

    def _header(self) -> Header:
        files = self._files
        return Header(
            name=files.name,
            folder=str(self._document.folder),
            origin=str(files.origin) if files.origin else None,
            origin_format=files.format.name,
            options=asdict(files.options),
            digest=files.digest,
        )

    def _write_soon(self) -> str:
        """Returns why the write failed, or "". It waits on its own thread, so a hung window cannot hold it up."""
        self._hurry.wait(DELAY_SECONDS)
        with self._write_lock:
            with self._lock:
                batch, self._batch = self._batch, None
            assert batch is not None
            try:
                self._write(batch)
            except Exception as error:
                cause = str(error).removeprefix(f"{self.file.path}: ").partition(";")[0]
                return getattr(error, "strerror", None) or cause or repr(error)
        return ""

    def _write(self, batch: _Batch) -> None:
        self._inherited += batch.inherited
        if batch.header is None:
            self._journal.restart({})
            self.file.discard()
        else:
            if batch.everything is not None:
                self._journal.restart(batch.everything)
            self._journal.take(batch.changes)
            self.file.hold()
            self._journal.write(batch.header, batch.settings)
        while self._inherited:
            self._inherited.pop().discard()
