"""Object ids: random for hand-made objects, so that branches merge; ordered for all others."""

import secrets
import string
from collections.abc import Container, Iterator
from itertools import count

_ALPHABET = string.ascii_lowercase + string.digits
_RANDOM_LENGTH = 8


def random_id() -> str:
    bits = secrets.randbits(64)
    return "".join(_ALPHABET[bits // len(_ALPHABET) ** place % len(_ALPHABET)] for place in range(_RANDOM_LENGTH))


def ordered_ids(taken: Container[str]) -> Iterator[str]:
    """Ids that are the same every time, and sort as text in the order given."""
    return (candidate for candidate in map("o{:07d}".format, count(1)) if candidate not in taken)
