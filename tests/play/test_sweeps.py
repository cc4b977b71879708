"""Things that move, and touches between two ticks."""

from typing import get_args

import numpy as np
import pytest

from leveleditor import Marker, simulate
from leveleditor.geometry.motion import Motions
from leveleditor.model.shapes import Motion, MotionMode
from tests.play import oracle
from tests.play.scenes import RADIUS, barrier, floor, level_of, token, wait, walk


def stone(x, z, path, speed, mode="bounce", role="hazard"):
    return token(role, z, x, radius=0.001, fragile=True, motion={"path": path, "speed": speed, "mode": mode})


def lives_after(inputs, *objects, **settings):
    return simulate(level_of(floor(), *objects, **settings), inputs).lives


@pytest.mark.parametrize("speed", [50, 3000, 1e6])
@pytest.mark.parametrize(("gap", "lives"), [(-0.3, 2), (0.019, 2), (0.022, 3)])
def test_a_tiny_fast_hazard_hits_only_what_its_line_touches(speed, gap, lives):
    assert lives_after(wait(100), stone(RADIUS + gap, -17, [(0, 0, 41)], speed)) == lives


def test_a_fast_pawn_takes_a_coin_that_it_only_grazes():
    coins = [token("coin", -7.3 * i, x=RADIUS + 0.02, radius=0.001) for i in range(1, 6)]
    assert simulate(level_of(floor(), *coins, pawn={"run_speed": 1000}), walk(8, run=True)).coins == 5


def test_a_fast_fall_meets_a_sheet_of_hazard():
    assert lives_after(wait(600), floor(20, role="hazard"), start=(0, 300, 0)) == 2


def test_crossing_a_path_at_another_time_is_safe():
    assert lives_after(walk(200), stone(-8, -4, [(16, 0, 0)], 8)) == 2
    assert lives_after(wait(30) + walk(170), stone(-8, -4, [(16, 0, 0)], 8)) == 3


def test_a_hazard_that_keeps_its_distance_never_hits():
    assert lives_after(walk(20, run=True), stone(0, -0.5, [(0, 0, -400)], 200), pawn={"run_speed": 200}) == 3


@pytest.mark.parametrize("speed", [7, 900, 1e6])
@pytest.mark.parametrize(("mode", "lives"), [("bounce", 3), ("restart", 3), ("loop", 2)])
def test_only_a_loop_sweeps_the_way_straight_back(mode, lives, speed):
    assert lives_after(wait(300), stone(-2, 0, [(0, 0, -2), (4, 0, -2), (4, 0, 0)], speed, mode)) == lives


def test_a_respawn_sweeps_nothing():
    inputs = walk(100) + walk(100, 90) + wait(200)
    objects = [token("hazard", -4, x=-4), token("coin", -2, x=-2)]
    run = simulate(level_of(floor(), *objects), inputs)
    assert (run.lives, run.coins) == (2, 0)


@pytest.mark.parametrize(("path", "speed"), [([], 2), ([(0, 0, 0)], 2), ([(9, 0, 0)], 0)])
def test_a_motion_that_goes_nowhere_stands_still(path, speed):
    assert lives_after(walk(100), stone(0, -3, path, speed)) == 2


def test_the_clock_runs_on_through_a_respawn():
    late = stone(30, 0, [(-60, 0, 0)], 10, role="finish")
    run = simulate(level_of(floor(), late, barrier(-2, role="hazard")), walk(43) + wait(500))
    assert (run.lives, len(run.positions) - 1) == (2, 297)


def test_a_moving_checkpoint_respawns_the_pawn_where_it_was_last_touched():
    marker = Marker(role="checkpoint", position=(-5, 0, 0), motion={"path": [(90, 0, 0)], "speed": 10})
    run = simulate(level_of(floor(), marker, barrier(-2, role="hazard")), wait(100) + walk(43))
    assert run.positions[-1, 0] == pytest.approx(2 * RADIUS, abs=0.11)


@pytest.mark.parametrize("mode", get_args(MotionMode))
def test_movers_are_where_the_editor_shows_them(mode):
    """The tick in which a moving finish meets a walking pawn is that of a fine, plain sampling of both."""
    rng, met = np.random.default_rng(3), 0
    for _ in range(12):
        corners = rng.uniform((-2, -0.5, -2), (2, 0.5, 2), (3, 3))
        motion = Motion(path=[*corners, corners[-1]], speed=rng.uniform(1, 12), mode=mode)
        finish, inputs = token("finish", -7, motion=motion), walk(300, pace=0.7)
        level = level_of(floor(), finish)
        free = simulate(level_of(floor()), inputs).positions
        ticks = np.arange(150, 300, 0.2)
        feet = np.stack([np.interp(ticks, np.arange(301), axis) for axis in free.T], axis=1)
        motions = Motions([motion])
        gaps = oracle.gaps(finish, level.pawn, feet - [motions.offsets_at(tick / 100)[0] for tick in ticks], 121)
        run = simulate(level, inputs)
        if (gaps <= 0.02).any():
            met += 1
            assert len(run.positions) - 1 == np.ceil(ticks[np.argmax(gaps <= 0.02)] - 1e-6)
        else:
            assert run.outcome == "playing"
    assert met >= 4


def test_many_movers_each_keep_to_their_own_route():
    detours = [[(0, 0, 0)] * (i % 3) + [(0, 5 + i, 0)] * (i % 4) for i in range(40)]
    coins = [stone(2 + i, 0, [*detour, (-2 - i, 0, i % 2)], 60, role="coin") for i, detour in enumerate(detours)]
    assert simulate(level_of(floor(), *coins[::2]), wait(300)).coins == 20
    assert simulate(level_of(floor(), *coins), wait(300)).coins == 20
