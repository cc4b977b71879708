"""Level ground, walls and ceilings."""

import math

import numpy as np
import pytest
from pytest import approx

from leveleditor import Box, Cylinder, Sphere
from tests.play.scenes import RADIUS, barrier, block, floor, hop, is_still, level_speeds, ramp, wait, walk, wall


def test_a_pawn_left_alone_stays_where_it_is(play):
    feet, on_ground = play([floor()], wait(300))
    assert feet == approx(0, abs=1e-5)
    assert on_ground.all()


def test_it_gets_to_speed_reverses_and_stops_within_a_tenth_of_a_second(play):
    feet, _ = play([floor()], walk(100) + walk(100, run=True) + walk(100, 180, run=True) + wait(50))
    speed = -np.diff(feet[:, 2]) * 100
    assert speed[9:100] == approx(4)
    assert speed[109:200] == approx(7)
    assert speed[209:300] == approx(-7)
    assert is_still(feet[310:])
    assert feet[:, 0] == approx(0, abs=1e-5)


@pytest.mark.parametrize(
    ("move", "yaw", "velocity"),
    [((1, 1), 0, (8**0.5, -(8**0.5))), ((0, 1), 90, (-4, 0)), ((-0.5, 0), 0, (-2, 0)), ((0, -1e300), 0, (0, 4))],
)
def test_a_move_is_relative_to_the_heading_and_never_longer_than_one(play, move, yaw, velocity):
    feet, _ = play([floor()], wait(150, move=move, yaw=yaw))
    assert (feet[150] - feet[50])[::2] == approx(velocity, abs=1e-6)


@pytest.mark.parametrize("ends", [((-5, -3), (5, -3)), ((5, -3), (-5, -3))])
def test_a_sheet_stops_it_from_either_side(play, ends):
    feet, _ = play([floor(), wall(*ends)], walk(200))
    assert feet[-1, 2] == approx(RADIUS - 3, abs=1e-4)
    assert is_still(feet[100:])


@pytest.mark.parametrize("speed", [60, 300, 1000])
def test_no_speed_carries_it_through_a_sheet(play, speed):
    feet, _ = play([floor(), barrier(-20)], walk(100, run=True), run_speed=speed)
    assert feet[-1, 2] == approx(RADIUS - 20, abs=1e-4)


@pytest.mark.parametrize("panel", [20, 0.5, 0.13])
def test_the_seams_of_a_wall_are_not_felt(play, panel):
    panels = [wall((x, -1), (x + panel, -1)) for x in np.arange(-2, 12, panel)]
    feet, _ = play([floor(), *panels], walk(350, -45))
    assert np.diff(feet[50:, 0]) * 100 == approx(8**0.5, rel=0.01)
    assert np.ptp(feet[50:, 2]) < 1e-4


def test_the_courses_of_a_brick_wall_are_not_ledges(play):
    bricks = [Box(position=(0, 0.17 + 0.34 * i, -2), size=(40, 0.34, 1)) for i in range(9)]
    feet, on_ground = play([floor(), *bricks], walk(150, -30) + hop(30, -30) + wait(70))
    assert feet[:150, 1] == approx(0, abs=1e-4)
    assert feet[:, 1].max() < 1.101
    assert on_ground[:150].all()


@pytest.mark.parametrize("boxes", [False, True])
def test_the_seams_of_a_floor_are_not_felt(play, boxes):
    places = [(x / 2, -z / 2) for x in range(-1, 3) for z in range(26)]
    tiles = [Box(position=(x, -0.25, z), size=(0.5,) * 3) if boxes else floor(0, x, z, (0.5, 0.5)) for x, z in places]
    feet, on_ground = play(tiles, walk(300, -2))
    assert level_speeds(feet[10:]) == approx(4)
    assert np.ptp(feet[:, 1]) < 1e-4
    assert on_ground.all()


@pytest.mark.parametrize("degrees", [10, 30, 90, 140])
def test_it_rests_in_a_corner_and_walks_out_again(play, degrees):
    across, along = 12 * math.sin(math.radians(degrees / 2)), 12 * math.cos(math.radians(degrees / 2))
    walls = [wall((0, -8), (side * across, along - 8)) for side in (-1, 1)]
    feet, _ = play([floor(), *walls], walk(500, 3) + walk(100, 180))
    assert feet[500, 2] == approx(RADIUS * 12 / across - 8, abs=1e-3)
    assert is_still(feet[400:500])
    assert feet[:, 1].max() < 1e-4
    assert feet[-1, 2] - feet[500, 2] > 3


def test_it_slips_past_the_edge_of_a_sheet_on_its_own_side(play):
    feet, _ = play([floor(), wall((0.1, -2), (0.1, -8))], walk(300))
    assert feet[-1, 0] < -0.199
    assert feet[-1, 2] < -8


@pytest.mark.parametrize("run", [False, True])
@pytest.mark.parametrize("width", [0.66, 0.61, 0.59, 0.56])
def test_it_passes_only_a_doorway_that_it_fits(play, width, run):
    posts = [wall((-9, -3), (-width / 2, -3)), wall((width / 2, -3), (9, -3))]
    feet, on_ground = play([floor(), *posts], walk(300, 1, run=run))
    assert feet[-1, 2] < -4 if width > 2 * RADIUS else feet[-1, 2] > -3 and is_still(feet[200:])
    assert feet[:, 1].max() < 1e-4
    assert on_ground.all()


@pytest.mark.parametrize("height", [1.86, 1.8, 1.79, 1.74])
def test_it_passes_only_under_a_beam_that_it_fits(play, height):
    feet, _ = play([floor(), Box(position=(0, height + 0.5, -4), size=(20, 1, 2))], walk(300))
    assert (feet[-1, 2] < -6) == (height >= 1.8)
    assert feet[:, 1] == approx(0, abs=1e-4)


@pytest.mark.parametrize("degrees", [10, 40])
def test_a_sloping_ceiling_stops_it_without_pressing_it_down(play, degrees):
    feet, _ = play([floor(), ramp(-degrees, 20, z=-1, y=2.5)], walk(300) + walk(100, 180))
    assert feet[:, 1] == approx(0, abs=1e-4)
    assert is_still(feet[220:300])
    assert feet[-1, 2] - feet[300, 2] > 3


def test_it_slides_round_a_sphere(play):
    feet, _ = play([floor(), Sphere(position=(0.3, 1, -4), radius=1)], walk(400))
    assert feet[-1, 0] == approx(-1, abs=0.01)
    assert feet[-1, 2] < -7


@pytest.mark.parametrize("solid", [barrier(-0.1), block(3, -0.1), block(3, 0.4), block(30, 3, 60)])
def test_a_start_inside_a_solid_ends_on_its_near_side_and_above_the_floor(play, solid):
    near_face = solid.position[2] + (solid.size[2] / 2 if isinstance(solid, Box) else 0)
    feet, on_ground = play([floor(), solid], wait(50))
    assert feet[-1, 1:] == approx((0, near_face + RADIUS), abs=1e-3)
    assert on_ground[-1]


@pytest.mark.parametrize("depth", [0.1, 0.3, 1.0])
def test_a_start_sunk_in_the_floor_ends_on_it(play, depth):
    feet, _ = play([floor()], wait(5), start=(0, -depth, 0))
    assert feet[-1] == approx(0, abs=1e-4)


def test_a_start_inside_a_pillar_or_too_narrow_a_gap_ends_free(play):
    for solids in ([Cylinder(radius=2, height=9)], [barrier(-0.2), barrier(0.25)]):
        feet, on_ground = play([floor(), *solids], wait(50))
        assert feet[-1, 1] == approx(0, abs=1e-4)
        assert np.linalg.norm(feet[-1]) < 2.4
        assert on_ground[-1]
