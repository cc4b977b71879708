"""What the product raises and warns with."""

from collections.abc import Iterator
from contextlib import contextmanager


class LevelError(ValueError):
    """A level, a file or an input that cannot be used. The message says where and why."""


class CoreError(LevelError):
    """A game or a search cannot go on. No other is affected."""


class OutOfMemory(CoreError):
    """The system, or the core's address space, has too little memory for a level."""


class LevelWarning(UserWarning):
    """Something in a file was skipped or guessed at, and the level was read all the same."""


@contextmanager
def enough_memory() -> Iterator[None]:
    """Words a `MemoryError` for the user."""
    try:
        yield
    except MemoryError:
        raise OutOfMemory("the level is too large for the memory that is free; close other programs") from None
