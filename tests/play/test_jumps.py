import numpy as np
import pytest
from pytest import approx

from tests.play.scenes import barrier, block, floor, hop, level_speeds, ramp, wait, walk

JUMP = wait(1, jump=True)


@pytest.mark.parametrize(("jump_height", "gravity"), [(1.1, 20), (1.25, 10), (40, 100), (0, 20)])
def test_a_jump_is_as_high_as_the_pawn_says(play, jump_height, gravity):
    feet, on_ground = play([floor()], JUMP + wait(200), jump_height=jump_height, gravity=gravity)
    assert feet[:, 1].max() == approx(jump_height, abs=0.002)
    assert on_ground[-1]


def test_there_is_no_second_jump_in_the_air(play):
    feet, _ = play([floor()], JUMP + wait(20) + JUMP + wait(100))
    assert feet[:, 1].max() == approx(1.1, abs=0.001)


def test_a_held_key_jumps_once(play):
    _, on_ground = play([floor()], wait(100, jump=True) + wait(100, jump=True) + wait(1) + JUMP)
    assert not on_ground[1:66].any()
    assert on_ground[68:202].all()
    assert not on_ground[202]


def test_a_start_just_above_the_floor_can_jump_at_once(play):
    feet, on_ground = play([floor()], JUMP + wait(50), start=(0, 0.01, 0))
    assert feet[0, 1] == approx(0.01)
    assert on_ground[0]
    assert feet[:, 1].max() == approx(1.1, abs=0.001)


def test_it_steers_in_the_air(play):
    feet, on_ground = play([floor()], JUMP + walk(25) + walk(25, 90))
    assert not on_ground[1:].any()
    assert (feet[25] - feet[24])[::2] == approx((0, -0.04), abs=1e-6)
    assert (feet[-1] - feet[-2])[::2] == approx((-0.04, 0), abs=1e-6)


def test_landing_costs_no_speed(play):
    feet, _ = play([floor()], walk(20) + hop(30))
    assert level_speeds(feet[10:]) == approx(4)


@pytest.mark.parametrize("height", [1.0, 1.1, 1.25, 1.6])
def test_it_gets_onto_a_ledge_only_where_the_jump_reaches(play, height):
    feet, _ = play([floor(), block(height, -2, 30)], walk(60) + hop(30) + wait(100))
    assert feet[-1, 1] == approx(height if height <= 1.1 else 0, abs=1e-4)


def test_a_wall_neither_shortens_a_jump_nor_holds_the_pawn(play):
    feet, on_ground = play([floor(), barrier(-1)], walk(60) + walk(2, jump=True) + walk(100))
    assert feet[:, 1].max() == approx(1.1, abs=0.001)
    assert on_ground[128:].all()


def test_a_ceiling_ends_a_jump_at_once(play):
    feet, on_ground = play([floor(), floor(2.2)], JUMP + wait(100))
    assert feet[:, 1].max() == approx(0.4, abs=1e-4)
    assert on_ground[29:].all()


def test_a_wall_that_leans_over_it_does_not(play):
    feet, _ = play([floor(), ramp(100)], walk(100) + walk(1, jump=True) + walk(100))
    assert feet[:, 1].max() > 1


@pytest.mark.parametrize(("height", "gravity"), [(300, 20), (9005, 1000)])
def test_a_long_fall_ends_on_a_thin_floor(play, height, gravity):
    feet, on_ground = play([floor()], wait(700), start=(0, height, 0), gravity=gravity)
    assert feet[100, 1] == approx(height - gravity / 2)
    assert feet[-1, 1] == approx(0, abs=1e-4)
    assert np.array_equal(on_ground, feet[:, 1] < 1e-4)
