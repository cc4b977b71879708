import numpy as np
import pytest
from pytest import approx

from leveleditor import Box, Level, Marker, simulate
from tests.play.scenes import RADIUS, barrier, block, floor, level_of, token, wait, walk


def played(objects, inputs, **settings):
    return simulate(level_of(floor(), *objects, **settings), inputs)


def respawns(run):
    """The ticks at whose end the pawn was somewhere else."""
    return np.flatnonzero(np.linalg.norm(np.diff(run.positions, axis=0), axis=1) > 0.5) + 1


@pytest.mark.parametrize("role", ["decor", "checkpoint", "coin", "key"])
def test_harmless_roles_do_not_block(role):
    assert np.array_equal(played([barrier(-2, role=role)], walk(100)).positions, played([], walk(100)).positions)


def test_each_coin_counts_once_and_any_number_can_be_taken():
    coins = [token("coin", -1 - i / 100) for i in range(700)] + [token("coin", -3, x=5)]
    assert played(coins, walk(250) + walk(250, 180)).coins == 700


@pytest.mark.parametrize(("gap", "coins"), [(0.0199, 1), (0.0201, 0)])
def test_a_touch_reaches_two_centimetres(gap, coins):
    assert played([token("coin", -2, x=RADIUS + 0.2 + gap)], walk(100)).coins == coins


def test_keys_are_held_by_name():
    run = played([token("key", -1), token("key", -2, key="red"), token("key", -3, key="red")], walk(100))
    assert run.keys == frozenset({"key", "red"})


@pytest.mark.parametrize(
    ("needs", "given", "opens"),
    [
        (None, [], False),
        (None, ["key"], True),
        ("red", ["key"], False),
        (["red", "blue"], ["red"], False),
        (["red", "blue"], ["blue", "red"], True),
        ([], [], True),
        ([f"k{i}" for i in range(200)], [f"k{i}" for i in range(199)], False),
        ([f"k{i}" for i in range(200)], [f"k{i}" for i in range(200)], True),
    ],
)
def test_a_door_blocks_until_all_its_keys_are_held(needs, given, opens):
    run = played([barrier(-3, role="door", key=needs), *(token("key", -1, key=name) for name in given)], walk(200))
    assert run.positions[-1, 2] == approx(-8 if opens else RADIUS - 3, abs=0.1)


def test_a_door_opens_without_slowing_the_pawn():
    inputs, fast = walk(50, run=True), {"run_speed": 60}
    run = played([token("key", -1), barrier(-9, role="door")], inputs, pawn=fast)
    assert np.array_equal(run.positions, played([], inputs, pawn=fast).positions)


def test_a_key_that_lies_in_its_door_opens_it():
    assert played([barrier(-3, role="door"), barrier(-3, role="key")], walk(200)).positions[-1, 2] < -7.5


def test_a_trapdoor_drops_a_pawn_that_a_key_comes_to():
    key = token("key", -3, motion={"path": [(0, 0, 3)], "speed": 3})
    run = simulate(level_of(floor(role="door"), floor(-5), key), wait(200))
    assert run.positions[[50, 200], 1] == approx((0, -5))


def test_the_finish_ends_the_run_and_its_rows():
    run = played([barrier(-4, role="finish")], walk(500))
    assert run.outcome == "finished"
    assert len(run.positions) == len(run.on_ground) < 100
    assert run.positions[-1, 2] == approx(RADIUS - 4, abs=0.04)


@pytest.mark.parametrize("flush", [floor(z=-2, size=(1, 1), role="finish"), barrier(-3, role="finish")])
def test_a_finish_flush_with_a_solid_can_be_reached(flush):
    assert played([barrier(-3), flush], walk(100)).outcome == "finished"


def test_a_locked_finish_neither_ends_the_run_nor_blocks():
    objects = [token("key", -1, key="a"), barrier(-2, role="finish", key=["a", "b"]), token("key", -4, key="b")]
    assert played(objects, walk(100)).outcome == "playing"
    assert played(objects, walk(100) + walk(100, 180)).outcome == "finished"


@pytest.mark.parametrize("order", [1, -1])
def test_a_key_counts_for_a_finish_touched_in_the_same_tick(order):
    run = played([token("finish", 0, key="key"), token("key", 0)][::order], wait(9))
    assert (run.outcome, len(run.positions)) == ("finished", 2)


@pytest.mark.parametrize(("hazard_z", "outcome"), [(-2.999, "failed"), (-3, "finished"), (-3.001, "finished")])
def test_of_a_hazard_and_a_finish_the_first_touched_counts(hazard_z, outcome):
    objects = [barrier(hazard_z, role="hazard"), barrier(-3, role="finish")]
    assert played(objects, walk(100), rules={"lives": 1}).outcome == outcome


def test_a_hazard_costs_a_life_and_respawning_keeps_what_was_won():
    objects = [token("coin", -1), token("key", -1), barrier(-2, role="door"), barrier(-6, role="hazard")]
    run = played(objects, walk(280))
    assert (run.outcome, run.lives, run.coins, run.keys) == ("playing", 2, 1, {"key"})
    assert run.positions[respawns(run)].tolist() == [[0, 0, 0]]
    assert run.on_ground.all()
    assert run.positions[-1, 2] < -5


def test_the_last_life_ends_the_run_where_it_was_lost():
    run = played([barrier(-6, role="hazard")], walk(9000))
    assert (run.outcome, run.lives, len(respawns(run))) == ("failed", 0, 2)
    assert run.positions[-1, 2] == approx(RADIUS - 6, abs=0.04)


@pytest.mark.parametrize(("grace", "ticks"), [(1, 203), (0.25, 53), (0, 3)])
def test_a_start_in_a_hazard_costs_a_life_after_each_grace(grace, ticks):
    run = played([token("hazard", 0), token("hazard", 0.1)], wait(900), rules={"grace": grace})
    assert (run.outcome, len(run.positions) - 1) == ("failed", ticks)


def test_a_fragile_hazard_vanishes_and_the_pawn_plays_on():
    run = played([token("hazard", -2, fragile=True)], walk(300) + walk(300, 180))
    assert run.lives == 2
    assert not len(respawns(run))


def test_in_grace_hazards_do_no_harm_and_fragile_ones_break():
    objects = [token("hazard", -2, fragile=True), token("hazard", -3, fragile=True), token("hazard", -4)]
    assert played(objects, walk(200)).lives == 2
    assert played(objects[:2], walk(200) + walk(200, 180)).lives == 2
    assert played(objects, walk(200) + walk(100, 180)).lives == 1


def test_a_marker_checkpoint_gives_the_place_and_the_heading():
    checkpoint = Marker(role="checkpoint", position=(0.4, 0, -3), rotation=(0, 90, 0))
    run = played([checkpoint, barrier(-6, role="hazard")], wait(250, move=(0, 1)))
    assert run.positions[respawns(run)].tolist() == [[0.4, 0, -3]]
    assert run.positions[-1, 2] == approx(-3)
    assert run.positions[-1, 0] < -3


def test_the_checkpoint_touched_last_counts():
    markers = [Marker(role="checkpoint", position=(0, 0, z)) for z in (-2, -4)]
    run = played([*markers, barrier(3, role="hazard")], walk(120) + walk(200, 180))
    assert run.positions[respawns(run), 2] == approx([-2])


def test_another_checkpoint_gives_the_place_where_it_was_entered():
    run = played([block(2, -2, 8, role="checkpoint"), barrier(-9, role="hazard")], walk(230))
    assert run.positions[respawns(run)[0]] == approx((0, 0, RADIUS - 2), abs=0.04)


def test_touched_in_the_air_it_gives_the_place_of_the_jump():
    objects = [token("checkpoint", -3.3, y=2.8), barrier(-8, role="hazard")]
    run = played(objects, walk(50) + walk(150, jump=True))
    assert run.positions[respawns(run)[0]] == approx(run.positions[50])


def test_a_checkpoint_at_a_hazard_does_not_respawn_the_pawn_in_it():
    run = played([barrier(-3, role="checkpoint"), barrier(-3, role="hazard")], wait(69, move=(0, 1)) + wait(400))
    assert run.lives == 2


@pytest.mark.parametrize(("rules", "depth"), [({}, -27), ({"kill_height": -12}, -12)])
def test_falling_out_of_the_world_costs_a_life(rules, depth):
    level = level_of(floor(size=(2, 2)), Box(role="decor", position=(50, -6, 0), size=(2, 2, 2)), rules=rules)
    run = simulate(level, walk(60) + wait(300))
    assert run.lives == 2
    assert depth < run.positions[:, 1].min() < depth + 0.4
    assert run.positions[-1] == approx(0)


def test_a_fall_during_grace_respawns_but_is_free():
    run = simulate(level_of(rules={"kill_height": -5}), wait(150))
    assert (run.lives, len(respawns(run))) == (2, 2)


def test_an_empty_level_is_a_fall_from_the_origin():
    run = simulate(Level(), wait(9000))
    assert (run.outcome, run.lives) == ("failed", 0)
    assert run.positions[0] == approx(0)
    assert not run.on_ground.any()


def test_with_no_start_play_begins_on_the_floor():
    run = simulate(Level(objects=[floor(-1), floor(1)]), wait(20))
    assert run.positions[:, 1] == approx(-1)
    assert run.on_ground.all()
