"""Each shape blocks and triggers where its true surface is."""

import numpy as np
import pytest
from msgspec.structs import replace
from pytest import approx

from leveleditor import Box, Cylinder, Level, Rectangle, Sphere, Sprite, Torus, TorusKnot, simulate
from leveleditor.geometry.start import Start
from leveleditor.model.settings import Pawn
from leveleditor.play.game import Game
from tests.play import oracle, rubble
from tests.play.scenes import RADIUS, floor, level_of, wait, walk

SHAPES = [
    Rectangle(size=(3, 2)),
    Box(size=(2, 2, 3)),
    Sphere(radius=1.5),
    Sprite(size=(1, 3)),
    Cylinder(radius=1.5, height=3),
    Cylinder(radius=1.5, height=3, sides=5),
    Cylinder(radius=1.5, height=3, sides=3, open=True),
    Torus(radius=0.8, tube=0.4),
    TorusKnot(radius=1, tube=0.3),
    Sphere(radius=0.1, collider={"size": (4, 2, 1), "offset": (1, 0, 1)}),
]


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: shape.shape)
def test_a_shape_blocks_at_its_surface(shape):
    level = level_of(floor(), solid := replace(shape, position=(0.1, 1, -6), rotation=(0, 10, 0)))
    gaps = oracle.gaps(solid, level.pawn, simulate(level, walk(160)).positions, 61)
    assert gaps.min() == approx(0, abs=oracle.tolerance(solid) + 2e-4)


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: shape.shape)
def test_a_shape_triggers_two_centimetres_from_its_surface(shape):
    level = level_of(floor(), finish := replace(shape, role="finish", position=(0.1, 1, -4), rotation=(20, 10, 0)))
    run = simulate(level, walk(10_000, pace=0.02))
    assert run.outcome == "finished"
    assert oracle.gaps(finish, level.pawn, run.positions[-1:], 241) == approx(0.02, abs=oracle.tolerance(finish) + 1e-3)


@pytest.mark.parametrize("role", ["solid", "hazard"])
def test_the_hole_of_a_torus_is_empty(role):
    run = simulate(level_of(floor(), Torus(role=role, position=(0, 0.9, -3), radius=1.3, tube=0.3)), walk(200))
    assert run.positions[-1] == approx((0, 0, -8), abs=0.1)
    assert run.lives == 3


def test_the_pawn_steps_over_the_tube_of_a_torus_that_stands_on_the_floor():
    run = simulate(level_of(floor(), Torus(position=(0, 1.65, -3), radius=1.5, tube=0.15)), walk(200))
    assert run.positions[-1] == approx((0, 0, -8), abs=0.1)
    assert run.positions[:, 1].max() == approx(0.3, abs=0.015)


def test_it_falls_through_the_hole_of_a_lying_torus_and_stands_on_its_tube():
    ring = Torus(position=(0, 3, 0), rotation=(90, 0, 0), radius=2, tube=0.5)
    for x, rest in ((0, 0), (2, 3.5)):
        run = simulate(level_of(floor(), ring, start=(x, 6, 0)), wait(150))
        assert run.positions[-1] == approx((x, rest, 0), abs=0.02)


@pytest.mark.parametrize("sides", [3, 8, 32, 500])
def test_an_open_cylinder_keeps_the_pawn_in(sides):
    ring = Cylinder(position=(0, 2, 0), radius=3, height=4, sides=sides, open=True)
    inputs = wait(20) + [held for yaw in range(0, 360, 25) for held in walk(80, yaw, run=True, jump=yaw % 2 == 1)]
    feet = simulate(level_of(floor(), ring), inputs).positions
    assert feet[20] == approx(0)
    assert 3 - 2 * RADIUS - 0.01 < np.hypot(feet[:, 0], feet[:, 2]).max() <= 3 - RADIUS + 1e-4


@pytest.mark.parametrize("sides", [4, 5, 32])
def test_the_top_of_a_closed_cylinder_is_one_floor(sides):
    drum = Cylinder(position=(0, -1, 0), radius=6, height=2, sides=sides)
    run = simulate(level_of(drum, start=(0.5, 0, 3)), walk(150))
    assert run.positions[:, 1] == approx(0)
    assert run.on_ground.all()


def test_a_collider_stands_in_for_the_shape():
    big = Sphere(position=(0, 1, -4), radius=3, collider={"size": (1, 1, 1), "offset": (2, 0, 0)})
    assert simulate(level_of(floor(), big), walk(200)).positions[-1, 2] < -7.9


def test_the_compiled_distance_agrees_with_brute_force():
    """A pawn set down at random must touch just the finishes that the oracle puts within its reach."""
    rng, pawn, verdicts = np.random.default_rng(5), Pawn(), []
    for _ in range(150):
        finish = rubble.random_shape(rng, role="finish", key="absent")
        places = rng.uniform(-2.5, 2.5, (30, 3))
        gaps = oracle.gaps(finish, pawn, places, 13)
        if gaps.max() < 0.1 or gaps.min() > 0:
            continue
        # Close in on the edge of reach from both sides.
        inner, outer = places[gaps.argmin()], places[gaps.argmax()]
        margin = oracle.tolerance(finish) + 2e-4
        for gap in (0.02 - margin, 0.02 + margin):
            low, high = inner, outer
            for _ in range(18):
                middle = (low + high) / 2
                low, high = (middle, high) if oracle.gaps(finish, pawn, middle[None], 151) < gap else (low, middle)
            game = Game(Level(objects=[finish]), Start(tuple(low), 0))
            assert (game.lock is not None) == (gap < 0.02), (finish, low)
            verdicts.append(gap < 0.02)
    assert len(verdicts) > 150
