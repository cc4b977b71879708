"""What the Runs panel works out from a run."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from leveleditor import Box, simulate
from leveleditor.geometry.arrays import vector
from leveleditor.geometry.outlines import simplified_mask
from leveleditor.play.runs.dwell import dwell_of, heat_of
from leveleditor.play.runs.film import Film
from leveleditor.play.runs.replay import record
from leveleditor.play.runs.run import Run, Trail
from tests.levels import wall, yard

EVERYWHERE, EVERY_HEIGHT = (vector([-1e5] * 3), vector([1e5] * 3)), (-np.inf, np.inf)
INPUTS = [{"ticks": 100, "move": [0, 1]}, {"ticks": 150, "move": [0, 1], "yaw": -90}, {"ticks": 50}]


def trail(*points, respawns=()):
    table = np.array(points, float).reshape(-1, 4)
    return Trail(table[:, 0].astype(int), table[:, 1:], respawns)


def course(*more):
    coin = Box(id="coin", role="coin", position=(0, 1, 4), size=(0.2, 0.2, 0.2))
    return yard(coin, Box(id="fire", role="hazard", position=(4, 0, 2), size=(1, 1, 1)), *more)


@pytest.mark.parametrize("seed", range(4))
def test_a_thinned_line_stays_near_every_point(seed):
    rng = np.random.default_rng(seed)
    steps = np.repeat(rng.normal(0, 0.2, (60, 3)) * rng.integers(0, 2, (60, 1)), 8, axis=0)
    points = steps.cumsum(axis=0) + rng.normal(0, 0.005, steps.shape)
    rows = np.flatnonzero(simplified_mask(points, 0.08, np.arange(len(points)) == 101))
    assert {0, 101, len(points) - 1} <= set(rows)
    assert len(rows) < 70
    for first, last in pairwise(rows):
        line = np.linspace(points[first], points[last], 2000)
        assert np.linalg.norm(points[first:last, None] - line, axis=2).min(axis=1).max() < 0.082


def test_heat_adds_up_runs_by_storey_and_leaves_out_the_way_to_a_respawn():
    stood = dwell_of(trail((0, 1.1, 0, -0.2), (300, 1.1, 0, -0.2), (301, 9, 3, 4.2), (501, 9, 3, 4.2), respawns=(301,)))
    heat = heat_of([stood, stood, dwell_of(trail())], EVERY_HEIGHT, EVERYWHERE)
    assert (heat.corner, heat.side, heat.seconds.shape) == ((1, -0.5), 0.5, (17, 10))
    assert (heat.seconds[0, 0], heat.seconds[-1, -1]) == pytest.approx((6.02, 4))
    assert np.count_nonzero(heat.seconds) == 2
    assert heat_of([stood], (2.75, np.inf), EVERYWHERE).seconds.tolist() == [[pytest.approx(2)]]
    assert heat_of([stood], (5, 8), EVERYWHERE) is None


def test_a_wide_heat_map_gets_larger_squares_and_loses_no_time():
    heat = heat_of([dwell_of(trail((0, -9e4, 0, 0), (900, 9e4, 0, 9e4)))], EVERY_HEIGHT, EVERYWHERE)
    assert max(heat.seconds.shape) <= 1024
    assert heat.seconds.sum() == pytest.approx(9)


def test_a_film_gives_each_tick_in_any_order():
    film, played = Film(course(), record(course(), INPUTS)), simulate(course(), INPUTS)
    for tick in np.random.default_rng(1).permutation(301).tolist():
        moment = film.at(tick)
        assert np.array_equal(moment.feet, played.positions[tick])
        assert moment.gone == ({"coin"} if played.positions[: tick + 1, 2].min() < 4.42 else set())
    (respawn,) = film.run.trail.respawns
    assert np.array_equal(film.at(respawn - 0.5).feet, played.positions[respawn - 1])
    assert [film.at(tick).score.lives for tick in (respawn - 1, respawn)] == [3, 2]


@pytest.mark.parametrize("kept", [0, 1])
def test_a_film_goes_on_along_the_trail_where_inputs_are_lost(kept):
    run = record(course(), INPUTS)
    moment = Film(course(), replace(run, inputs=run.inputs[:kept])).at(150)
    assert moment.feet == pytest.approx(run.trail.feet_at(150))
    assert moment.yaw == pytest.approx(-90, abs=1)
    assert moment.replayed_feet is None


def test_a_film_of_an_older_run_shows_both_ways():
    run = record(course(), INPUTS)
    moment = Film(course(wall(z=5)), run).at(100)
    assert moment.feet == pytest.approx(run.trail.feet_at(100))
    assert moment.replayed_feet[2] == pytest.approx(5.3, abs=0.02)


def test_a_film_of_nothing_stands_at_the_start():
    assert Film(course(), Run()).at(7).feet == pytest.approx([0, 0, 6], abs=0.01)
