"""The quick form of `scripts/fuzz.py`."""

import random

import pytest

from tests.formats.fuzzing import FORMATS, SEEDS, check, mutated


@pytest.mark.parametrize("name", FORMATS)
def test_a_mutated_file_gives_a_level_or_a_level_error(name):
    rng = random.Random(1)
    assert all(check(name, seed) for seed in SEEDS[name])
    outcomes = {check(name, mutated(rng.choice(SEEDS[name]), rng)) is None for _ in range(200)}
    assert outcomes == {True, False}
