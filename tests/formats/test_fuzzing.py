"""The quick form of `scripts/fuzz.py`."""

import random

import pytest

from tests.formats.fuzzing import FORMATS, SEEDS, check, spoilt


@pytest.mark.parametrize("name", FORMATS)
def test_a_spoilt_file_gives_a_level_or_a_level_error(name):
    chance = random.Random(1)
    assert all(check(name, seed) for seed in SEEDS[name])
    outcomes = {check(name, spoilt(chance.choice(SEEDS[name]), chance)) is None for _ in range(200)}
    assert outcomes == {True, False}
