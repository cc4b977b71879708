import itertools
import math
import subprocess
import sys

import numpy as np
import pytest
from pytest import approx

from leveleditor import Box, LevelError, simulate
from leveleditor.model.settings import PAWN_LIMITS
from leveleditor.play import simulation
from tests.play.scenes import RADIUS, barrier, block, floor, level_of, ramp, token, wait, walk

OPEN = level_of(floor())


def test_with_no_inputs_there_is_only_the_start():
    run = simulate(level_of(floor(), start=(1, 2, 3)), [])
    assert (run.positions.tolist(), run.on_ground.tolist()) == ([[1, 2, 3]], [False])
    assert (run.outcome, run.lives, run.coins, run.keys) == ("playing", 3, 0, frozenset())


def test_yaw_starts_as_the_start_has_it_and_stays_until_given():
    forward = wait(50, move=[0, 1]) + wait(10)
    feet = simulate(level_of(floor(), yaw=90), forward + wait(1, yaw=180, pitch=80) + forward).positions
    assert feet[60] == approx((-2, 0, 0), abs=0.05)
    assert feet[-1] == approx((-2, 0, 2), abs=0.05)


def test_how_inputs_are_cut_up_changes_nothing():
    level = level_of(floor(), ramp(20), barrier(-9, height=20))
    whole = simulate(level, walk(70_000, 0.01, jump=True))
    cut = simulate(level, walk(1, 0.01, jump=True) * 3000 + wait(0) + walk(67_000, 0.01, jump=True))
    assert np.array_equal(whole.positions, cut.positions)


def test_inputs_may_be_endless_if_the_run_is_not():
    level = level_of(floor(), token("finish", -5))
    assert simulate(level, itertools.cycle(walk(1))).outcome == "finished"
    assert simulate(level, walk(10**12)).outcome == "finished"


def test_a_run_without_end_is_stopped_before_it_fills_the_memory(monkeypatch):
    monkeypatch.setattr(simulation, "MAX_TICKS", 1000)
    with pytest.raises(LevelError, match="has not ended after 1,000 ticks"):
        simulate(OPEN, wait(10**12))


def test_numpy_values_will_do():
    held = {"ticks": np.int64(5), "move": np.array([0, 1]), "yaw": np.float32(0), "run": np.True_}
    assert np.array_equal(simulate(OPEN, (held,)).positions, simulate(OPEN, walk(5, run=True)).positions)


@pytest.mark.parametrize(
    ("held", "message"),
    [
        (5, "must be a dict"),
        ({}, 'needs "ticks"'),
        ({"ticks": -1}, "ticks must be from 0"),
        ({"ticks": 1.5}, "ticks must be a whole number"),
        ({"ticks": True}, "ticks must be a number"),
        ({"ticks": 1, "jmup": True}, 'unknown key "jmup"; the nearest known key is "jump"'),
        ({"ticks": 1, "move": [1]}, "move must be two numbers"),
        ({"ticks": 1, "move": "ab"}, "move must be a finite number"),
        ({"ticks": 1, "move": [0, math.inf]}, "move must be a finite number"),
        ({"ticks": 1, "yaw": math.nan}, "yaw must be a finite number"),
        ({"ticks": 1, "yaw": 10**400}, "yaw must be a finite number"),
        ({"ticks": 1, "pitch": None}, "pitch must be a finite number"),
        ({"ticks": 1, "run": "no"}, "run must be true or false"),
    ],
)
def test_a_bad_input_is_named_by_its_place_and_cause(held, message):
    with pytest.raises(LevelError, match=rf"inputs\[2000\]: {message}"):
        simulate(level_of(token("finish", 0)), [*wait(1) * 2000, held])


@pytest.mark.parametrize(("level", "inputs"), [(OPEN, {"ticks": 1}), (OPEN, None), (OPEN, "run.json"), ("a.json", [])])
def test_the_wrong_kind_of_argument_is_explained(level, inputs):
    with pytest.raises(LevelError, match=r"must be a list|takes a Level"):
        simulate(level, inputs)


def test_every_extreme_of_the_pawn_stays_on_its_side_of_a_wall():
    scene = floor(size=(4000, 4000)), Box(position=(0, 0, -700), size=(9e5, 9e5, 800)), block(0.2, -1), ramp(30)
    fields = [field for field in PAWN_LIMITS if field not in ("eye_height", "walk_speed")]
    for limits in itertools.product(*(PAWN_LIMITS[field] for field in fields)):
        pawn = dict(zip(fields, limits, strict=True))
        pawn["height"] = max(pawn["height"], 2 * pawn["radius"])
        feet = simulate(level_of(*scene, pawn=pawn), walk(20, run=True) + walk(20, run=True, jump=True)).positions
        assert feet[:, 1].min() > -1e-4, pawn
        assert feet[:, 2].min() > pawn["radius"] - 300 - 1e-4, pawn


def test_huge_and_far_flung_objects_do_not_hide_small_ones():
    rng = np.random.default_rng(0)
    far = [Box(position=place, size=(1, 1, 1)) for place in rng.uniform((-1e6, 10, -1e6), 1e6, (3000, 3))]
    coins = [token("coin", -1 - i / 10, radius=0.01) for i in range(50)]
    run = simulate(level_of(floor(size=(1e6, 1e6)), *far, *coins, barrier(-9)), walk(300))
    assert run.coins == 50
    assert run.positions[-1] == approx((0, 0, RADIUS - 9))


def test_only_playing_loads_the_core(tmp_path):
    script = """
import sys, leveleditor
from leveleditor.play import game, inputs
leveleditor.save(leveleditor.Level(), sys.argv[1]), leveleditor.load(sys.argv[1])
assert "wasmtime" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script, tmp_path / "level.json"], check=True)
