from itertools import combinations_with_replacement

import numpy as np
import pytest
from msgspec.structs import replace

from leveleditor import Box, Cylinder, Rectangle, Sphere, Torus
from leveleditor.geometry import proximity
from leveleditor.geometry.pairs import meeting_pairs
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.settings import Pawn
from tests.geometry import oracle


def all_pairs(first, second):
    a, b = volumes_of([first], Pawn()), volumes_of([second], Pawn())
    i, j = np.divmod(np.arange(len(a) * len(b)), len(b))
    return a[i], b[j]


def overlap(first, second):
    return len(proximity.overlapping_owners(volumes_of([first, second], Pawn()))[0]) > 0


@pytest.mark.parametrize(("first_kind", "second_kind"), list(combinations_with_replacement(oracle.KINDS, 2)))
def test_distance_and_overlap_agree_with_brute_force(first_kind, second_kind):
    rng = np.random.default_rng([oracle.KINDS.index(first_kind), oracle.KINDS.index(second_kind)])
    for spread in (0.2, 0.5, 0.8, 1.3):
        first, second = oracle.random_object(rng, first_kind, spread), oracle.random_object(rng, second_kind, spread)
        expected = oracle.gap(first, second)
        measured = proximity.least_distance(volumes_of([first], Pawn()), volumes_of([second], Pawn()))
        assert measured == pytest.approx(max(expected, 0), abs=0.02)
        if abs(expected) > 0.02:
            assert overlap(first, second) == (expected < 0)
        else:
            assert overlap(first, second) == (measured == 0)


WALL = Rectangle(size=(4, 2))
CUBE = Box(size=(2, 2, 2))
MEETINGS = {
    "walls that cross": (True, WALL, Rectangle(size=(4, 2), rotation=(0, 90, 0))),
    "a wall that ends on another": (False, WALL, Rectangle(size=(4, 2), rotation=(0, 90, 0), position=(0, 0, 2))),
    "a wall a millimetre through": (True, WALL, Rectangle(size=(4, 2), rotation=(0, 90, 0), position=(0, 0, 1.999))),
    "walls in one plane": (False, WALL, Rectangle(size=(4, 2), position=(1, 0, 0))),
    "a wall and its twin": (False, WALL, WALL),
    "a wall on a floor": (False, WALL, Rectangle(size=(9, 9), rotation=(-90, 0, 0), position=(0, -1, 0))),
    "a sheet on a box's face": (False, CUBE, Rectangle(size=(1, 1), position=(0, 0, 1))),
    "a sheet inside a box": (True, CUBE, Rectangle(size=(1, 1))),
    "boxes side by side": (False, CUBE, replace(CUBE, position=(2, 0, 0))),
    "boxes whose bounds alone meet": (False, CUBE, replace(CUBE, position=(1.9, 0, 1.9), rotation=(0, 45, 0))),
    "a ball resting on a box": (False, CUBE, Sphere(radius=1, position=(0, 2, 0))),
    "a ball off a corner": (False, CUBE, Sphere(radius=1, position=(1.6, 1.6, 1.6))),
    "a ball inside a box": (True, CUBE, Sphere(radius=0.1)),
    "a ball centred on a wall": (True, WALL, Sphere(radius=0.1)),
    "a ball in a torus's hole": (False, Torus(radius=1, tube=0.2), Sphere(radius=0.7)),
    "a box inside a ring": (False, Cylinder(radius=2, height=2, open=True), CUBE),
    "a wall through a ring's corners": (True, Cylinder(radius=1, height=2, open=True), WALL),
    "a wall touching a ring's corner": (False, Cylinder(radius=1, height=2, open=True, position=(0, 0, 1)), WALL),
}


@pytest.mark.parametrize("yaw", [0, 37])
@pytest.mark.parametrize("name", MEETINGS)
def test_touching_is_not_overlapping(name, yaw):
    expected, *pair = MEETINGS[name]
    spin = oracle.turn(replace(WALL, rotation=(0, yaw, 0)))
    placed = [
        replace(item, position=spin @ item.position + (900, 40, -700), rotation=np.add(item.rotation, (0, yaw, 0)))
        for item in pair
    ]
    assert overlap(*placed) == expected


@pytest.mark.parametrize("kind", oracle.KINDS)
def test_a_fall_ends_touching(kind):
    rng = np.random.default_rng(3)
    below = Box(size=(6, 1, 6), rotation=(10, 20, 5))
    falling = replace(oracle.random_object(rng, kind), position=(0.3, 5, 0.2))
    fallen = proximity.fall_distance(*all_pairs(falling, below)).min()
    assert oracle.gap(replace(falling, position=(0.3, 5 - fallen, 0.2)), below) == pytest.approx(0, abs=0.01)


def test_a_fall_slides_past_a_side_but_lands_on_an_edge_in_its_plane():
    assert proximity.fall_distance(*all_pairs(replace(CUBE, position=(2, 5, 0)), CUBE)) == np.inf
    assert proximity.fall_distance(*all_pairs(Sphere(radius=1, position=(2, 5, 0)), CUBE)) == np.inf
    assert proximity.fall_distance(*all_pairs(replace(WALL, position=(1, 5, 0)), WALL)) == 3


def test_meeting_pairs_finds_each_pair_once():
    rng = np.random.default_rng(0)
    low = rng.integers(0, 60, (2, 1500, 3)).astype(float)
    high = low + rng.choice([0, 1, 2, 50], low.shape, p=[0.3, 0.4, 0.28, 0.02])
    expected = np.all((low[0][:, None] <= high[1]) & (high[0][:, None] >= low[1]), axis=2)
    found = np.transpose(meeting_pairs((low[0], high[0]), (low[1], high[1])))
    assert sorted(found.tolist()) == np.argwhere(expected).tolist()
