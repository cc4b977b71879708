"""What the product raises and warns with."""


class LevelError(ValueError):
    """A level, a file or an input that cannot be used. The message says where and why."""


class LevelWarning(UserWarning):
    """Something in a file was skipped or guessed at, and the level was read all the same."""
