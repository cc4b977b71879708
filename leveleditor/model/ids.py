"""Object ids: random for hand-made objects, so that branches merge; ordered for all others."""

import secrets
import string
from collections.abc import Collection, Container, Iterator
from itertools import count

_ALPHABET = string.ascii_lowercase + string.digits
# In characters: about 41 bits, so that ids made on two branches do not clash.
_RANDOM_LENGTH = 8
_ORDERED = "o{:07d}"


def random_id(among: Collection[str] = ()) -> str:
    """It sorts at a random place among the others, so that lines added on two branches are seldom neighbours.

    Ordered ids all lie between the same two random ones, so a place among those is had by extending one.
    """
    neighbour = _ORDERED.format(secrets.randbelow(len(among) + 1))
    bits = secrets.randbits(64)
    return (f"{neighbour}-" if neighbour in among else "") + "".join(
        _ALPHABET[bits // len(_ALPHABET) ** place % len(_ALPHABET)] for place in range(_RANDOM_LENGTH)
    )


def ordered_ids(taken: Container[str]) -> Iterator[str]:
    """Ids that are the same every time, and sort as text in the order given."""
    return (candidate for candidate in map(_ORDERED.format, count(1)) if candidate not in taken)
