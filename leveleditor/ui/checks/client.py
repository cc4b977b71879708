"""Sends the level and its edits to the route finder's process, without ever making the window wait."""

import os

import msgspec
from PySide6.QtCore import QObject, QTimer, Signal

from leveleditor.analysis.worker.messages import AnyAnswer, Failed, Update, line_of
from leveleditor.editing.document import Document
from leveleditor.editing.edit import Change
from leveleditor.ui.background import HelperProcess

# Edits that follow each other faster than this, such as nudges, are checked together.
_DEBOUNCE_MILLISECONDS = 120
# Encoding this many objects takes a few milliseconds.
_OBJECTS_AT_ONCE = 2000
# Sending pauses while more than this is buffered, or a large level would be in memory twice.
_MAX_BYTES_WAITING = 1 << 19


class CheckerClient(QObject):
    # It carries an answer about the level as it is now. Outdated answers are dropped.
    answered = Signal(object)

    def __init__(self, parent: QObject, document: Document) -> None:
        super().__init__(parent)
        self.process = HelperProcess(self, "leveleditor.analysis.worker.service")
        self.process.line_read.connect(self._receive)
        self.process.ended.connect(self._ended)
        self._document = document
        self._number = 0
        self._unsent: set[str] = set()
        self._is_asked = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._send)
        self._decoder = msgspec.json.Decoder(AnyAnswer)

    def start(self) -> None:
        self.process.launch()
        self.follow(Change(added=list(self._document.objects), reset=True))

    def stop(self) -> None:
        self._timer.stop()
        self.process.stop()

    def follow(self, change: Change) -> None:
        """Cancels the check under way at once, and asks for the next one when the edits pause."""
        if not self.process.is_running:
            return
        self._number += 1
        if change.reset:
            self._unsent.clear()
        if change.reset or self._is_asked:
            self.process.write(line_of(Update(afresh=change.reset)))
        self._is_asked = False
        self._unsent.update(change.added, change.changed, change.removed)
        self._timer.start(_DEBOUNCE_MILLISECONDS)

    def _send(self) -> None:
        if self.process.bytesToWrite() > _MAX_BYTES_WAITING:
            self._timer.start(10)
            return
        document = self._document
        keys = [self._unsent.pop() for _ in range(min(len(self._unsent), _OBJECTS_AT_ONCE))]
        put = document.get(key for key in keys if key in document.objects)
        update = Update(put=put, remove=[key for key in keys if key not in document.objects])
        if self._unsent:
            self._timer.start(1)
        else:
            update.number, update.settings, update.folder = (
                self._number,
                document.settings,
                os.fsencode(document.folder),
            )
            self._is_asked, self._unsent = True, set()  # An emptied set would keep its memory.
        self.process.write(line_of(update))

    def _receive(self, line: bytes) -> None:
        # A line that some library prints must not be taken for an answer.
        if line.startswith(b"{") and (answer := self._decoder.decode(line)).number == self._number:
            self.answered.emit(answer)

    def _ended(self) -> None:
        self._timer.stop()
        self.answered.emit(Failed(self._number, "its process ended, perhaps because it ran out of memory"))
