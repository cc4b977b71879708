import numpy as np
import pytest
from pytest import approx

from leveleditor import simulate
from leveleditor.play.game import Game
from leveleditor.play.inputs import Controls
from leveleditor.play.playback import MAX_CATCH_UP, Playback
from tests.play.scenes import barrier, block, floor, level_of, ramp, token, wait

FORWARD = Controls(move=(0, 1))


def playback_of(*objects, **more):
    return Playback(Game(level_of(floor(), *objects, **more)))


def eyes(playback, frames, rate, controls=FORWARD):
    seen = []
    for _ in range(frames):
        playback.advance(1 / rate, controls)
        seen.append(playback.eye)
    return np.array(seen)


@pytest.mark.parametrize("rate", [5, 24, 60, 100, 144, 1000])
def test_the_run_is_the_same_at_any_frame_rate(rate):
    playback = playback_of(block(0.3, -1), barrier(-7, role="hazard"), yaw=120)
    eyes(playback, rate, rate, Controls((0, 1), 10, jump=True))
    eyes(playback, 2 * rate, rate, Controls((0, 1), -20))
    inputs = wait(100, move=(0, 1), yaw=10, jump=True) + wait(1, move=(0, 1), yaw=-20) + wait(199, move=(0, 1))
    assert (playback.game.ticks, playback.game.respawns, playback.game.yaw) == (300, 1, 120)
    assert np.array_equal(playback.game.feet, simulate(playback.game.level, inputs).positions[-1])


def test_the_eye_and_the_clock_move_evenly_between_ticks():
    playback = playback_of()
    seen = eyes(playback, 144, 144)
    assert np.diff(seen[20:, 2]) == approx(-4 / 144)
    assert seen[:, 1] == approx(1.65)
    playback.advance(0.004, FORWARD)
    assert playback.seconds == approx(0.994)


def test_the_eye_is_eased_over_a_step_but_not_on_a_slope():
    playback = playback_of(block(0.35, -1))
    heights = eyes(playback, 150, 100)[:, 1]
    assert 0 <= np.diff(heights).min() < np.diff(heights).max() < 0.035
    assert heights[-1] == approx(2, abs=1e-3)
    playback = playback_of(ramp(30))
    assert eyes(playback, 200, 100)[-1, 1] == approx(playback.game.feet[1] + 1.65 - 0.04 / 3**0.5, abs=1e-4)


def test_the_eye_is_never_between_a_death_and_its_respawn():
    seen = eyes(playback_of(barrier(-6, role="hazard")), 1600, 1000)
    jumps = np.diff(seen[:, 2])
    assert (jumps > 0).sum() == 1
    assert jumps.max() > 5.5


def test_a_stall_is_not_caught_up():
    playback = playback_of()
    for seconds in (60, -1, float("nan")):
        playback.advance(seconds, FORWARD)
    assert playback.game.ticks == round(MAX_CATCH_UP * 100)


def test_a_tap_between_two_ticks_jumps():
    playback = playback_of()
    playback.press_jump()
    playback.advance(0.001, Controls())
    assert eyes(playback, 100, 100, Controls())[:, 1].max() == approx(2.75, abs=0.01)
    assert playback.game.on_ground


def test_so_does_a_release_and_a_press_between_two_ticks():
    playback, held = playback_of(), Controls(jump=True)
    eyes(playback, 100, 100, held)
    assert playback.game.on_ground
    playback.press_jump()
    eyes(playback, 2, 100, held)
    assert not playback.game.on_ground


def test_time_stops_with_the_run_and_starts_over_with_a_restart():
    playback = playback_of(token("finish", -2))
    eyes(playback, 60, 60)
    assert playback.seconds == approx(playback.game.ticks / 100)
    assert playback.seconds < 0.5
    playback.restart()
    assert (playback.seconds, playback.game.outcome, playback.eye.tolist()) == (0, "playing", [0, 1.65, 0])
