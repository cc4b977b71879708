"""Keeps unsaved work in a recovery file. A thread writes it, so the window neither waits nor can hold it up."""

from dataclasses import asdict, dataclass, field
from itertools import chain
from threading import Event, Lock

from PySide6.QtCore import QObject, QTimer, Signal

from leveleditor.editing.document import Document
from leveleditor.editing.edit import Change
from leveleditor.editing.safety.journal import Header, Journal
from leveleditor.model.level import Settings
from leveleditor.model.shapes import LevelObject
from leveleditor.ui.background import Task
from leveleditor.ui.files.files import Files
from leveleditor.ui.recovery.recovery_file import Slot

# Seconds for which changes gather before they are written.
DELAY = 1.0
RETRY_MILLISECONDS = 3000
_FLUSH_SECONDS = 10


@dataclass
class _Batch:
    """What the thread has yet to write. With no header, the work is safe elsewhere, and the file is to go."""

    header: Header | None = None
    settings: Settings = field(default_factory=Settings)
    everything: dict[str, LevelObject] | None = None
    changes: dict[str, LevelObject | None] = field(default_factory=dict)
    # Files of editors that died, whose work this one now has.
    inherited: list[Slot] = field(default_factory=list)


class Autosave(QObject):
    # After each write: why it failed, or "".
    wrote = Signal(str)

    def __init__(self, files: Files, document: Document) -> None:
        super().__init__(files)
        self.slot = Slot()
        self._files, self._document = files, document
        self._is_keeping = self._is_closed = False
        self._lock, self._hurry = Lock(), Event()
        self._batch: _Batch | None = None
        # The latest task. Tasks write in the order in which they began, so when it has ended, all have.
        self._writing: Task[str] | None = None
        # A task holds this lock while it writes. Only its holder uses the journal and the inherited files.
        self._write_lock = Lock()
        self._journal = Journal(self.slot.path)
        self._inherited: list[Slot] = []
        self._retry = QTimer(self, singleShot=True, interval=RETRY_MILLISECONDS)
        self._retry.timeout.connect(self._file_changed)
        document.changed.connect(self._follow)
        files.changed.connect(self._file_changed)

    def inherit(self, slot: Slot) -> None:
        """The level was recovered from this file, which goes once the work is in this editor's own."""
        self._follow(Change(), slot)

    def flush(self) -> bool:
        """Writes at once. True if all unsaved work is in the recovery file."""
        self._follow(Change(reset=True))
        self._hurry.set()
        is_done = self._writing is None or (self._writing.wait(_FLUSH_SECONDS) and not self._writing.result())
        self._hurry.clear()
        return is_done

    def close(self) -> None:
        """The user has saved the work, or given it up."""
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

    def _follow(self, change: Change, inherited: Slot | None = None) -> None:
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
        self._hurry.wait(DELAY)
        with self._write_lock:
            with self._lock:
                batch, self._batch = self._batch, None
            assert batch is not None
            try:
                self._write(batch)
            except Exception as error:
                cause = str(error).removeprefix(f"{self.slot.path}: ").partition(";")[0]
                return getattr(error, "strerror", None) or cause or repr(error)
        return ""

    def _write(self, batch: _Batch) -> None:
        self._inherited += batch.inherited
        if batch.header is None:
            self._journal.restart({})
            self.slot.discard()
        else:
            if batch.everything is not None:
                self._journal.restart(batch.everything)
            self._journal.take(batch.changes)
            self.slot.hold()
            self._journal.write(batch.header, batch.settings)
        while self._inherited:
            self._inherited.pop().discard()
