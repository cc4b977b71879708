import math

import numpy as np
import pytest
from pytest import approx

from leveleditor import Cylinder, LevelError, Marker, simulate
from leveleditor.geometry.start import Start
from leveleditor.play.game import Game
from leveleditor.play.inputs import Controls
from tests.play import rubble
from tests.play.scenes import barrier, floor, level_of, token

FORWARD = Controls(move=(0, 1))


def stepped(game, ticks, controls=FORWARD):
    for _ in range(ticks):
        game.step(controls)
    return game


def eventful_level(rng):
    places = rng.uniform(-4, 4, (12, 2))
    things = [token(role, z, x) for role, (x, z) in zip(["coin", "key", "checkpoint"] * 4, places, strict=True)]
    sweeper = barrier(-5, role="hazard", motion={"path": [(0, 0, 10)], "speed": 3})
    return level_of(*rubble.heap(rng, 12), *things, sweeper, start=(0, 3, 0), yaw=30, rules={"lives": 50})


def test_a_game_and_simulate_agree_to_the_bit():
    rng = np.random.default_rng(2)
    level, inputs = eventful_level(rng), rubble.wander(rng, 100)
    for held in inputs[::2] + inputs[::3]:
        held.pop("yaw", None)
    game = Game(level)
    feet, on_ground = [game.feet], [game.on_ground]
    for held in inputs:
        for _ in range(held["ticks"]):
            game.step(Controls(held["move"], held.get("yaw", game.yaw), jump=held["jump"], run=held["run"]))
            # Looking must not disturb the run.
            assert game.contacts is not None and game.lock is None
            feet.append(game.feet)
            on_ground.append(game.on_ground)
    run = simulate(level, inputs)
    assert game.respawns > 3
    assert np.array_equal(run.positions, feet)
    assert np.array_equal(run.on_ground, on_ground)
    assert (run.outcome, run.lives, run.coins, run.keys) == (game.outcome, game.lives, game.coins, game.keys)


def test_a_restart_plays_as_a_new_game_does():
    level = eventful_level(np.random.default_rng(4))
    used, new = stepped(Game(level), 900, Controls((1, 1), 50)), Game(level)
    used.restart()
    assert (used.ticks, used.lives, used.coins, used.yaw, used.respawns) == (0, 50, 0, 30, 0)
    assert (used.gone, used.keys, used.checkpoint_id) == (frozenset(), frozenset(), None)
    assert np.array_equal(stepped(used, 900).feet, stepped(new, 900).feet)


def test_another_start_may_be_given():
    game = Game(level_of(floor()), Start((5, 2, 1), 45))
    assert (game.feet.tolist(), game.yaw, game.on_ground) == ([5, 2, 1], 45, False)


def test_it_tells_what_has_gone_and_what_is_held():
    things = [
        token("coin", -1, id="coin"),
        token("coin", 9, id="other"),
        token("key", -2, id="pickup", key="red"),
        barrier(-3, id="door", role="door", key="red"),
        token("hazard", -4, id="stone", fragile=True),
        Marker(id="flag", role="checkpoint", position=(0, 0, -5)),
    ]
    game = stepped(Game(level_of(floor(), *things)), 60)
    assert game.gone == {"coin", "pickup"}
    stepped(game, 70)
    assert game.gone == {"coin", "pickup", "door", "stone"}
    assert game.gone is game.gone
    assert (game.keys, game.coins, game.coin_total, game.checkpoint_id) == ({"red"}, 1, 2, "flag")
    assert (game.lives, game.respawns) == (2, 0)


def test_contacts_are_on_what_blocks():
    drum = Cylinder(id="drum", position=(0, -1, 0), radius=5, height=2)
    game = stepped(Game(level_of(drum, barrier(-1, id="wall"), barrier(-1, role="checkpoint"))), 50)
    ground, wall = sorted(game.contacts, key=lambda contact: contact.object_id)
    assert (ground.object_id, wall.object_id) == ("drum", "wall")
    assert (*ground.point, *ground.normal) == approx((0, 0, -0.7, 0, 1, 0))
    assert (wall.point[2], *wall.normal) == approx((-1, 0, 0, 1))
    assert stepped(game, 20, Controls((0, -1), jump=True)).contacts == []


@pytest.mark.parametrize("role", ["door", "finish"])
def test_missing_keys_are_told_only_while_touching(role):
    game = Game(level_of(floor(), token("key", -1, key="b"), barrier(-3, role=role, key=["c", "b", "a"])))
    assert stepped(game, 50).lock is None
    assert stepped(game, 22).lock == (role, ("c", "a"), 0)
    assert stepped(game, 50, Controls((0, -1))).lock is None


def test_an_ended_run_stays_as_it_is():
    game = stepped(Game(level_of(floor(), token("finish", -1))), 50)
    ticks, feet = game.ticks, game.feet
    assert game.outcome == "finished"
    assert stepped(game, 50).ticks == ticks < 50
    assert np.array_equal(game.feet, feet)


def test_controls_that_are_not_numbers_are_refused():
    with pytest.raises(LevelError, match="move must be a finite number"):
        Game(level_of()).step(Controls((math.nan, 0)))
