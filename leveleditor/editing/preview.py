"""The editor's clock and signals, which show the level as it would be at some moment of play."""

from leveleditor.editing.document import Document
from leveleditor.editing.edit import Change
from leveleditor.editing.signal import Signal

# In seconds: the clock's range in a level with no slower motion.
_MIN_SPAN = 1.0


class Preview:
    """Neither the clock nor the signals are part of the level, so they are no steps of the history."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.changed: Signal[[]] = Signal()
        self.signals_changed: Signal[[]] = Signal()
        # With None, everything is at its position.
        self.seconds: float | None = None
        # Those that are on. With None, everything is there, whatever its conditions.
        self.signals: frozenset[str] | None = None
        document.changed.connect(self._follow)

    @property
    def span(self) -> float:
        """The longest cycle of any motion."""
        motions = self._document.movers[1]
        moves = motions.cycle > 0
        return float((motions.cycle[moves] / motions.speed[moves]).max(initial=_MIN_SPAN))

    def seek(self, seconds: float | None) -> None:
        self.seconds = seconds
        self.changed.emit()

    def set_signals(self, signals: frozenset[str] | None) -> None:
        self.signals = signals
        self.signals_changed.emit()
        self.changed.emit()

    def reset(self) -> None:
        self.seconds = None
        self.set_signals(None)

    def _follow(self, change: Change) -> None:
        if change.reset:
            self.reset()
