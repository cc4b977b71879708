"""Lets long work say how far it has come, and be cancelled. While nobody watches, these calls do nothing."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from threading import Lock
from typing import TypeVar

T = TypeVar("T")

# Few enough for Cancel to act at once, and enough for reporting to cost nothing.
_ITEMS_PER_REPORT = 2048


class Cancelled(BaseException):
    """The user gave the work up. As with KeyboardInterrupt, `except Exception` lets it pass."""


class Progress:
    """Shared by the thread that works and the one that watches."""

    def __init__(self) -> None:
        self.stage = ""
        # From 0 to 1, if the stage can tell.
        self.share: float | None = None
        self.is_cancelled = False
        self._is_committed = False
        self._lock = Lock()

    def run(self, work: Callable[[], T]) -> T:
        token = _current.set(self)
        try:
            return work()
        finally:
            _current.reset(token)

    def cancel(self) -> bool:
        """False if it is too late."""
        with self._lock:
            self.is_cancelled = not self._is_committed
            return self.is_cancelled

    def commit(self) -> None:
        with self._lock:
            if self.is_cancelled:
                raise Cancelled
            self._is_committed = True


_current: ContextVar[Progress | None] = ContextVar("progress", default=None)


def report(stage: str, share: float | None = None) -> None:
    """Says what is being done. Cancelled work stops here."""
    if progress := _current.get():
        if progress.is_cancelled:
            raise Cancelled
        progress.stage, progress.share = stage, share


def reporting(stage: str, items: Iterable[T], count: int) -> Iterator[T]:
    """The items, with the progress through them reported."""
    for done, item in enumerate(items):
        if not done % _ITEMS_PER_REPORT:
            report(stage, done / count)
        yield item


def commit() -> None:
    """Comes before a step that cannot be taken back. Cancelled work stops here; other work now runs to its end."""
    if progress := _current.get():
        progress.commit()
