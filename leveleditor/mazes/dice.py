"""Seeded chance that is the same on every platform and Python version."""

import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """Built on `random()` alone, the one method whose sequence Python promises to keep."""

    def __init__(self, seed: int) -> None:
        # Python would give -1 and 1 the same sequence.
        self._fraction = random.Random(2 * seed if seed >= 0 else -2 * seed - 1).random

    def below(self, count: int) -> int:
        return int(self._fraction() * count)

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.below(len(choices))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self._fraction())
