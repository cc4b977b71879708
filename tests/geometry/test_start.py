import math

import pytest

from leveleditor.geometry.start import Start, start_of
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import Box, Cylinder, Marker, Rectangle, Sphere

PAWN = Pawn()


def floor(x=0, y=0, z=0, size=(20, 20), **more):
    return Rectangle(position=(x, y, z), rotation=(-90, 0, 0), size=size, **more)


def feet(*objects, pawn=PAWN):
    return start_of(objects, pawn).position


def test_the_first_marker_by_id_wins():
    markers = [
        Marker(id="b", position=(9, 9, 9)),
        Marker(id="a", position=(1, 2, 3), rotation=(0, 40, 0)),
        Marker(id="0", role="checkpoint"),
    ]
    assert start_of(markers, PAWN) == Start((1, 2, 3), 40)


@pytest.mark.parametrize(
    "shape",
    [
        floor(3, 0, 4, (1, 1), role="start"),
        Box(role="start", position=(3, 1, 4), size=(1, 2, 1)),
        Sphere(role="start", position=(3, 0, 4), radius=1),
        Cylinder(role="start", position=(3, 0.5, 4), radius=1, height=2),
    ],
)
def test_a_shape_starts_the_pawn_at_its_base_but_never_under_the_floor(shape):
    assert feet(floor(), floor(y=3), shape) == (3, 0, 4)


def test_a_floating_shape_starts_the_pawn_in_the_air():
    shape = Sphere(role="start", position=(0, 5, 0), rotation=(0, 90, 0), radius=1)
    assert start_of([floor(), shape], PAWN) == Start((0, 4, 0), 90)


def test_with_no_floor_play_begins_at_the_origin():
    assert start_of([], PAWN) == Start((0, 0, 0), 0)
    assert feet(Rectangle(position=(5, 0, 0), size=(2, 2)), floor(y=-4, role="decor")) == (0, 0, 0)


@pytest.mark.parametrize("ceiling", [0.9, 1, 10])
def test_the_floor_of_a_room_beats_its_ceiling(ceiling):
    assert feet(floor(y=ceiling), floor(y=-1)) == (0, -1, 0)


def test_a_floor_without_headroom_is_passed_over():
    assert feet(floor(y=0), floor(y=1)) == (0, 1, 0)


def test_the_pawn_keeps_away_from_the_edge():
    assert feet(floor(30, 2, 0), floor(-50, 0, 0)) == (20.3, 2, 0)


def test_the_pawn_starts_beside_a_wall_not_in_it_or_on_it():
    x, y, _ = feet(floor(), Box(position=(0, 0.25, 0), size=(0.1, 0.5, 20)))
    assert y == 0
    assert 0.35 <= abs(x) < 0.6


@pytest.mark.parametrize("role", ["hazard", "finish", "door"])
def test_the_pawn_starts_clear_of_what_would_end_its_run_or_trap_it(role):
    x, y, z = feet(floor(), Box(role=role, position=(0, 0.5, 0), size=(6, 1, 6)))
    assert y == 0
    assert 3.32 < max(abs(x), abs(z)) < 6


def test_a_slope_is_a_floor_only_if_it_can_be_walked():
    ramp = Rectangle(rotation=(-60, 0, 0), size=(9, 9))
    assert feet(ramp) == pytest.approx((0, 0.3 / math.cos(math.radians(30)) - 0.3, 0), abs=1e-6)
    assert feet(ramp, floor(20), pawn=Pawn(max_slope=20)) == (10.3, 0, 0)


def test_round_things_and_small_tiles_can_be_stood_on():
    assert feet(Sphere(position=(0, -9, 0), radius=5)) == (0, -4, 0)
    assert feet(Cylinder(position=(0, -3, 0), radius=5, height=2)) == (0, -2, 0)
    assert feet(*(floor(x / 4, -2, z / 4, (0.25, 0.25)) for x in range(-5, 6) for z in range(-5, 6))) == (0, -2, 0)


def test_a_perch_will_do_when_there_is_nothing_broader():
    assert feet(Box(position=(4, 0, 0), size=(0.1, 2, 0.1))) == (4, 1, 0)


def test_a_free_floor_is_found_beyond_hundreds_of_covered_ones():
    tiles = [floor(x, 0, z, (1, 1)) for x in range(-20, 21) for z in range(-20, 21)]
    x, y, z = feet(*tiles, Box(position=(0, 50, 0), size=(20, 100, 20)))
    assert y == 0
    assert 10.3 <= max(abs(x), abs(z)) < 14
