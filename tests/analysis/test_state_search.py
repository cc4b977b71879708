"""Routes that no single walk or jump finds, and ways out of what looks like a trap."""

import pytest

from leveleditor import Level, Marker, check, solve
from leveleditor.analysis.route.finder import RouteFinder
from tests.analysis.halls import box, hall, item, placed


def islands(*objects, gap=3):
    floors = [box((0, -0.2, z), (4, 0.4, 3)) for z in (0, -3 - gap)]
    return Level(objects=[*floors, Marker(position=(0, 0.01, 0)), item("finish", 0, 0, -3.5 - gap), *objects])


def window(x, width):
    """A wall of fire across the gap, with an opening that is over a step high."""
    sides = [box((x + side * (5 + width / 2), 0, -3), (10, 16, 0.1), role="hazard") for side in (-1, 1)]
    return islands(*sides, *(box((x, y, -3), (width, 6, 0.1), role="hazard") for y in (-2.4, 5.9)))


def shaft(*xs):
    """Each hazard covers a little more than half of the shaft."""
    depth = 9 * len(xs) + 9
    walls = [box((x, 3 - depth / 2, -2), (0.2, depth + 6, 6)) for x in (-1.6, 1.6)]
    walls += [box((0, 3 - depth / 2, -4.1), (3, depth + 6, 0.2)), box((0, -depth / 2, 0), (3, depth, 2))]
    hazards = [box((x, -9 * row - 9, -2.5), (1.6, 0.1, 3), role="hazard") for row, x in enumerate(xs)]
    ends = [box((0, -depth - 0.2, -2.5), (3, 0.4, 3)), item("finish", 0, -depth, -2.5), Marker(position=(0, 0.01, 0))]
    return Level(objects=[*walls, *hazards, *ends])


HARD = {
    "round the end of a wall": islands(
        box((-2.8, 1, -1.75), (10.2, 8, 0.5)), box((0, 1, -1.75), (4.7, 8, 0.5)), gap=0.5
    ),
    "through a window": window(0.4, 0.85),
    "through a window straight ahead": window(0, 0.8),
    "down a shaft": shaft(0.7, -0.7, 0.7),
}


@pytest.mark.parametrize("turn", [0, 37])
@pytest.mark.parametrize("name", HARD)
def test_a_way_that_is_steered_in_the_air_is_found(name, turn):
    assert solve(placed(HARD[name], turn, (0, 0, 0)))


def test_an_opening_narrower_than_the_pawn_is_no_way():
    assert solve(window(0.4, 0.6)).verdict == "no-route"


def test_a_level_that_the_survey_solves_has_no_scripts():
    finder = RouteFinder(hall(gap=3))
    assert finder.reach().solution
    assert not finder.survey.scripts


def test_a_place_that_only_a_steered_jump_leaves_is_no_trap():
    level = window(0.4, 0.85)
    drop = [box((0, 5.8, 3), (2, 0.4, 3)), Marker(position=(0, 6.01, 3)), item("finish", 0, 6, 4)]
    objects = [each for each in level.objects if each.role != "start"]
    found = check(Level(objects=[*objects, *drop], rules={"lives": 1}))
    assert "trap" not in [each.code for each in found]
