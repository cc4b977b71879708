import math

import numpy as np
import pytest
from pytest import approx

from leveleditor import Box, Cylinder, Rectangle, Sphere, Torus, simulate
from leveleditor.geometry.rotation import angles
from tests.play import oracle
from tests.play.scenes import RADIUS, barrier, block, floor, hop, is_still, level_of, level_speeds, ramp, wait, walk


@pytest.mark.parametrize("degrees", [15, 30, 44, 45])
def test_a_walkable_slope_is_climbed_at_pace_stood_on_and_walked_down(play, degrees):
    feet, on_ground = play([floor(), ramp(degrees)], walk(200) + wait(100) + walk(250, 180))
    assert level_speeds(feet[10:200]) == approx(4)
    assert is_still(feet[210:300])
    assert feet[-1, 1] == approx(0, abs=1e-4)
    assert on_ground.all()


def test_it_holds_its_line_across_a_slope_and_when_jumping_on_it(play):
    feet, _ = play([floor(), ramp(35)], walk(150) + wait(30) + walk(150, 90) + wait(1, jump=True) + wait(100))
    assert np.ptp(feet[180:, 2]) < 1e-4
    assert feet[-1, 0] < -5


@pytest.mark.parametrize("degrees", [46, 60, 80])
def test_a_steep_slope_can_be_neither_walked_nor_hopped_up(play, degrees):
    feet, _ = play([floor(), ramp(degrees)], walk(300) + hop(100))
    assert feet[:300, 1].max() < 1e-4
    assert is_still(feet[200:300])
    assert feet[:, 1].max() < 1.101


def test_nor_can_a_steep_slope_made_of_strips(play):
    up, on = 0.2 * math.sin(math.radians(55)), 0.2 * math.cos(math.radians(55))
    strips = [ramp(55, 0.2, z=-2 - on * i, y=up * i) for i in range(30)]
    feet, _ = play([floor(), *strips], walk(300) + hop(100))
    assert feet[:300, 1].max() < 0.35
    assert feet[:, 1].max() < 1.46


@pytest.mark.parametrize(
    "round_thing",
    [Sphere(position=(0, -1, -9), radius=7), Cylinder(position=(0, -1, -9), rotation=(0, 0, 90), radius=7, height=40)],
)
def test_nor_can_the_steep_side_of_something_round(play, round_thing):
    feet, _ = play([floor(), round_thing], walk(100) + hop(60))
    assert feet[:, 1].max() < 1.101


def test_it_slides_off_a_steep_slope(play):
    feet, on_ground = play([floor(), ramp(60)], wait(300), start=(0, 6, -5))
    assert feet[-1, 1] == approx(0, abs=1e-4)
    assert not on_ground[feet[:, 1] > 0.01].any()


def test_it_slides_down_a_steep_slope_that_it_walks_onto(play):
    feet, on_ground = play([floor(6, z=4, size=(9, 10)), floor(), ramp(-60, z=-1, y=6)], walk(300, pace=0.3), (0, 6, 0))
    assert feet[-1, 1] == approx(0, abs=1e-4)
    assert not on_ground[(feet[:, 1] > 0.01) & (feet[:, 1] < 5.8)].any()


def test_it_follows_a_steep_bank_up_a_ramp(play):
    feet, on_ground = play([floor(), ramp(20, 30), ramp(70, 30, z=-1, yaw=90)], walk(300, 30))
    assert level_speeds(feet[10:]).min() > 3.3
    assert on_ground.all()


def test_the_foot_of_a_ramp_beside_a_bank_never_catches_it():
    for slope, bank, yaw in np.random.default_rng(0).uniform((20, 50, 2), (30, 65, 30), (150, 3)):
        level = level_of(floor(), ramp(slope, 30), ramp(bank, 30, z=-1, yaw=90))
        run = simulate(level, walk(200, yaw) + walk(250, 180 - yaw))
        assert np.delete(level_speeds(run.positions), range(200, 210))[10:].min() > 0.5
        assert run.on_ground.all()


@pytest.mark.parametrize("step_height", [0.35, 0])
def test_a_crest_launches_it_neither_way(play, step_height):
    top, edge = 4 * math.sin(math.radians(40)), -2 - 4 * math.cos(math.radians(40))
    scene = [floor(), ramp(40, 4), floor(top, z=edge - 15, size=(20, 30))]
    feet, on_ground = play(scene, walk(150, run=True) + walk(200, 180, run=True), step_height=step_height)
    assert (feet[150, 1], feet[:, 1].max(), feet[-1, 1]) == approx((top, top, 0), abs=1e-4)
    assert on_ground.all()


def test_it_climbs_a_tunnel_that_is_barely_high_enough(play):
    feet, on_ground = play([floor(), ramp(25), ramp(25, y=1.9)], walk(300))
    assert level_speeds(feet[10:]) == approx(4)
    assert on_ground.all()


@pytest.mark.parametrize("run", [False, True])
@pytest.mark.parametrize("treads_only", [False, True])
@pytest.mark.parametrize(("rise", "going"), [(0.18, 0.28), (0.35, 0.5), (0.25, 0.17)])
def test_stairs_are_taken_at_pace_and_on_the_ground(play, rise, going, treads_only, run):
    steps = [(rise * (i + 1), -2 - going * i) for i in range(8)]
    flight = [floor(y, z=z - going / 2, size=(40, going)) if treads_only else block(y, z, going) for y, z in steps]
    landing = floor(8 * rise, z=-12 - 8 * going, size=(40, 20))
    feet, on_ground = play([floor(), *flight, landing], walk(250, 20, run=run) + walk(300, 200, run=run))
    assert (feet[250, 1], feet[-1, 1]) == approx((8 * rise, 0), abs=1e-4)
    assert level_speeds(feet).max() < (7.1 if run else 4.1)
    assert level_speeds(feet[10:250]).min() > 3.9
    assert on_ground.all()


def test_a_step_can_be_taken_slowly(play):
    feet, _ = play([floor(), block(0.3, -1)], walk(600, pace=0.1))
    assert feet[-1, 1] == approx(0.3)
    assert level_speeds(feet).max() < 0.41


@pytest.mark.parametrize(("height", "step_height"), [(0.36, 0.35), (0.4, 0.35), (0.06, 0.05)])
def test_too_high_a_step_is_a_wall(play, height, step_height):
    feet, _ = play([floor(), block(height, -2)], walk(200, -30), step_height=step_height)
    assert feet[:, 1].max() < 1e-4
    assert np.ptp(feet[100:, 2]) < 1e-4
    assert level_speeds(feet[100:]) == approx(2, rel=1e-3)


def test_a_step_without_headroom_is_a_wall_too(play):
    feet, on_ground = play([floor(), floor(1.9), block(0.3, -2)], walk(300, -30))
    assert feet[-1, 2] > -2
    assert feet[-1, 0] > 5
    assert on_ground.all()


@pytest.mark.parametrize(
    "low",
    [
        barrier(-2, height=0.3),
        Sphere(position=(0, 0.15, -2), radius=0.15),
        Cylinder(position=(0, 0.15, -2), rotation=(0, 0, 90), radius=0.15, height=9),
        Torus(position=(0, 0.1, -3), rotation=(90, 0, 0), radius=1.5, tube=0.1),
        Box(position=(0, 0.1, -2), rotation=(40, 0, 0), size=(9, 0.3, 0.3)),
    ],
)
def test_whatever_is_lower_than_a_step_is_walked_over(play, low):
    feet, on_ground = play([floor(), low], walk(200))
    assert level_speeds(feet[10:]) == approx(4)
    assert feet[:, 1].max() > 0.19
    assert on_ground.all()


@pytest.mark.parametrize("crack", [0.15, 0.4])
def test_a_crack_in_the_floor_is_crossed(play, crack):
    feet, on_ground = play([floor(size=(9, 6)), floor(z=-13 - crack, size=(9, 20))], walk(250))
    assert feet[-1, 2] < -9.9
    assert feet[:, 1].min() > math.sqrt(RADIUS**2 - crack**2 / 4) - RADIUS - 1e-4
    assert on_ground.all()


@pytest.mark.parametrize("pace", [1, 0.1])
def test_it_falls_off_an_edge_rather_than_clinging_or_snapping_down(play, pace):
    feet, on_ground = play([floor(), block(3, 1, 1.5)], walk(300, pace=pace), start=(0, 3, 0))
    assert not on_ground[(feet[:, 1] > 0.01) & (feet[:, 1] < 2.9)].any()
    assert np.diff(feet[:, 1]).min() > -0.12
    assert feet[-1, 1] == approx(0, abs=1e-4)


def test_it_walks_over_a_globe_until_that_gets_too_steep(play):
    feet, on_ground = play([floor(-30), Sphere(position=(0, -5, 0), radius=5)], walk(200))
    slope = np.degrees(np.arctan2(-feet[:, 2], feet[:, 1] + 5 + RADIUS))
    stride = np.diff(slope[on_ground]).max()
    assert on_ground[slope < 45 - stride].all()
    assert not on_ground[slope > 45].any()


@pytest.mark.parametrize(("left", "right", "tilt"), [(60, 60, 0), (50, 78, 0), (65, 55, 12), (65, 55, -12)])
def test_a_trough_of_steep_faces_is_ground(play, left, right, tilt):
    sides = [ramp(left, 6, z=0), ramp(right, 6, z=0, yaw=180)]
    lean = oracle.turn((0, 0, tilt))
    sides = [
        Rectangle(position=lean @ side.position, rotation=angles(lean @ oracle.turn(side.rotation)), size=side.size)
        for side in sides
    ]
    feet, on_ground = play(sides, wait(200) + walk(100, 80) + wait(10) + wait(60, jump=True), start=(0, 2, 0.1))
    assert is_still(feet[150:200])
    assert on_ground[150:310].all()
    assert feet[300, 0] - feet[200, 0] < -3
    assert feet[310:, 1].max() - feet[310, 1] == approx(1.1, abs=0.01)


def test_a_ball_of_a_pawn_climbs_to_a_wall_and_rests(play):
    feet, _ = play([floor(), ramp(30), barrier(-6, height=8)], walk(400), radius=0.5, height=1)
    assert feet[-1, 2] == approx(-5.5, abs=1e-4)
    assert is_still(feet[300:])


def test_a_pawn_lower_than_its_step_climbs_steps_but_not_through_ceilings(play):
    small = {"radius": 0.05, "height": 0.1}
    feet, _ = play([floor(), block(0.3, -1)], walk(100), **small)
    assert feet[-1, 1] == approx(0.3)
    feet, _ = play([floor(), floor(0.15, z=-3, size=(9, 5)), block(0.3, -1)], walk(100), **small)
    assert feet[-1, 1:] == approx((0, -0.95), abs=1e-4)
