"""Moving solids, switches, teleporters and springs in the step."""

import numpy as np
import pytest
from msgspec.structs import replace

from leveleditor import Box, Cylinder, Marker, Rectangle, Sphere, simulate
from leveleditor.geometry.motion import Motions
from leveleditor.model.settings import Pawn
from leveleditor.play.game import Game
from leveleditor.play.inputs import Controls
from leveleditor.play.playback import Playback
from leveleditor.play.runs.film import Film
from leveleditor.play.runs.replay import origin_of, record
from tests.play import oracle
from tests.play.scenes import barrier, level_of, token, wait, walk, wall

FLOOR = Rectangle(rotation=(-90, 0, 0), size=(80, 80))


def slab(x=0.0, y=0.0, z=0.0, size=(4, 4), **more):
    return Box(position=(x, y - 0.2, z), size=(size[0], 0.4, size[1]), **more)


def pad(role, z, x=0.0, **more):
    return Box(role=role, position=(x, 0.05, z), size=(1, 0.1, 1), **more)


def moving(item, *path, speed=2.0, **more):
    return replace(item, motion={"path": path, "speed": speed, **more})


def relative_to(item, positions):
    return positions - Motions([item.motion]).track(0, np.arange(len(positions)) / 100) if item.motion else positions


def test_pauses_and_the_phase_set_where_a_mover_is():
    motions = Motions([moving(slab(), (4, 0, 0), (4, 0, 2), pause=1, phase=0.5).motion])
    times = np.array([0, 0.5, 1.5, 2.5, 3.5, 4, 5, 6.5, 7.5, 9.5, 10])
    assert motions.period(0) == 10
    assert motions.track(0, times)[:, 0].tolist() == [0, 0, 2, 4, 4, 4, 4, 4, 4, 0, 0]
    assert motions.track(0, times)[:, 2].tolist() == [0, 0, 0, 0, 0, 1, 2, 0, 0, 0, 0]
    assert all(np.allclose(motions.offsets_at(each)[0], motions.track(0, each)) for each in times)


@pytest.mark.parametrize("speed", [0.5, 10])
@pytest.mark.parametrize(
    "shape", [slab(), Cylinder(position=(0, -0.1, 0), radius=2, height=0.2), replace(FLOOR, size=(3, 3))]
)
def test_a_rider_keeps_its_place_exactly(shape, speed):
    mover = moving(shape, (7, 3, 0), (7, -30, 4), (0, -30, 0), speed=speed, pause=0.2, mode="loop", phase=0.3)
    start = Motions([mover.motion]).offsets_at(0)[0]
    run = simulate(level_of(mover, start=start), wait(3000))
    assert np.ptp(relative_to(mover, run.positions), axis=0).max() < 1e-6
    assert run.on_ground.all() and run.lives == 3


@pytest.mark.parametrize("rate", [24, 61, 240])
def test_the_eye_is_steady_on_a_mover_at_any_frame_rate(rate):
    mover = moving(slab(), (50, 40, 0), speed=5)
    playback, seen = Playback(Game(level_of(mover))), []
    for _ in range(2 * rate):
        playback.advance(1 / rate, Controls())
        seen.append(playback.eye - Motions([mover.motion]).offsets_at(playback.seconds)[0])
    assert np.ptp(seen[3:], axis=0).max() < 1e-6


def test_a_jump_keeps_the_floors_sideways_speed_and_adds_its_upward_speed():
    mover = moving(slab(), (60, 80, 0), speed=5)
    own = relative_to(mover, simulate(level_of(mover), wait(50) + wait(5, jump=True) + wait(100)).positions)
    assert own[:, 1].max() == pytest.approx(1.1, abs=0.01)
    assert np.abs(own[-1]).max() < 0.04


def test_a_pawn_that_walks_off_drifts_until_it_lands():
    run = simulate(level_of(moving(slab(y=3, size=(2, 2)), (60, 0, 0), speed=3), FLOOR, start=(0, 3, 0)), walk(150))
    drift = np.diff(run.positions[:, 0]) * 100
    assert drift[~run.on_ground[1:]] == pytest.approx(3) and drift[-1] == 0


@pytest.mark.parametrize("speed", [1, 40])
def test_a_sheet_pushes_and_then_crushes_against_a_wall(speed):
    pusher = moving(wall((-5, 1), (5, 1)), (0, 0, -6), speed=speed, pause=0.2)
    pushed = simulate(level_of(FLOOR, pusher), wait(700))
    assert (pushed.positions[:, 2].min(), pushed.lives) == (pytest.approx(-5.3, abs=1e-3), 3)
    crushed = simulate(level_of(FLOOR, pusher, barrier(-4), rules={"lives": 1}), wait(700))
    assert crushed.outcome == "failed" and crushed.positions[:, 2].min() >= -3.7 - 1e-4


def test_posts_that_jam_a_rider_scrape_it_off_and_do_not_crush_it():
    posts = [Cylinder(position=(x, 2, -2), radius=0.5, height=3.8) for x in (-0.78, 0.78)]
    run = simulate(
        level_of(moving(slab(), (0, 0, -12), speed=6), *posts, replace(FLOOR, position=(0, -2, 0))), wait(150)
    )
    assert (run.lives, round(run.positions[-1, 1], 3)) == (3, -2)


def test_a_solid_that_appears_pushes_the_pawn_out_the_shortest_way_that_is_free():
    block = Box(position=(0.5, 2, -2), size=(3, 4, 6), when=["a"])
    switch = pad("switch", -2, signal="a")
    assert simulate(level_of(FLOOR, block, switch), walk(45) + wait(30)).positions[-1, 0] == pytest.approx(
        -1.3, abs=1e-3
    )
    fenced = simulate(level_of(FLOOR, block, switch, wall((-1.1, 9), (-1.1, -9), 9)), walk(45) + wait(30))
    assert (fenced.positions[-1, 0], fenced.lives) == (pytest.approx(2.3, abs=1e-3), 3)


def test_a_solid_that_appears_with_no_way_out_crushes():
    cell = [wall(a, b) for a, b in (((-1, 1), (1, 1)), ((1, 1), (1, -4)), ((1, -4), (-1, -4)), ((-1, -4), (-1, 1)))]
    block = Box(position=(0, 1.25, -1.5), size=(2, 2.5, 5), when=["a"])
    level = level_of(
        FLOOR, replace(FLOOR, position=(0, 2.5, 0)), *cell, block, pad("switch", -2, signal="a"), rules={"lives": 1}
    )
    assert simulate(level, walk(60)).outcome == "failed"


@pytest.mark.parametrize(
    ("actions", "is_on"), [("on", True), ("on off", False), ("toggle toggle toggle", True), ("off", False)]
)
def test_switches_act_in_turn(actions, is_on):
    pads = [pad("switch", -2 - 2 * row, signal="a", action=action) for row, action in enumerate(actions.split())]
    assert simulate(level_of(FLOOR, *pads), walk(200)).signals == ({"a"} if is_on else set())


def test_a_toggle_of_many_pieces_acts_once_however_long_it_is_stood_on():
    toggle = Cylinder(role="switch", action="toggle", position=(0, 0.05, -2), radius=0.6, height=0.1)
    for ticks in (100, 101):
        assert simulate(level_of(FLOOR, toggle), walk(52) + wait(ticks)).signals == {"switch"}


def test_a_timer_runs_from_the_last_touch_and_a_plain_switch_stops_it():
    game = Game(level_of(FLOOR, pad("switch", 0, signal="a", seconds=1), pad("switch", 0, 3, signal="a")))
    for _ in range(300):
        game.step(Controls())
    assert game.timers == {"a": 1}
    for _ in range(100):
        game.step(Controls((-1, 0)))
    assert 0.1 < game.timers["a"] < 0.3
    for _ in range(30):
        game.step(Controls())
    assert (game.signals, game.timers) == (set(), {})
    for _ in range(400):
        game.step(Controls((1, 0)))
    assert (game.signals, game.timers) == ({"a"}, {})


@pytest.mark.parametrize("role", ["coin", "key", "hazard", "finish", "checkpoint", "spring", "switch", "door"])
def test_what_is_absent_does_nothing(role):
    bare = simulate(level_of(FLOOR), walk(100))
    run = simulate(level_of(FLOOR, token(role, -2, when=["a"])), walk(100))
    assert (run.positions.tolist(), run.coins, run.keys, run.signals) == (bare.positions.tolist(), 0, set(), set())


def teleporting():
    there = Marker(id="there", role="arrival", position=(20, 0, 0), rotation=(0, 90, 0))
    return level_of(FLOOR, pad("teleporter", -2, target="there"), there, token("coin", -1, 10, radius=2))


def test_a_teleport_sets_the_place_and_the_heading_and_touches_nothing_between():
    run = simulate(teleporting(), [{"ticks": 80, "move": [0, 1]}])
    assert [20, 0, 0] in run.positions.tolist()
    assert (run.positions[-1, 0] < 19, round(run.positions[-1, 2], 6), run.coins) == (True, 0, 0)


def test_a_teleport_is_smeared_neither_in_the_view_nor_in_the_trail_nor_in_a_film():
    playback, level = Playback(Game(teleporting())), teleporting()
    for _ in range(100):
        playback.advance(1 / 170, Controls((0, 1)))
        assert not 1 < playback.eye[0] < 18
    run = record(level, [{"ticks": 80, "move": [0, 1]}])
    (tick,), film = run.trail.respawns, Film(level, run)
    assert run.trail.speeds.max() < 4.1 and not run.deaths
    assert [(round(film.at(each).feet[0]), round(film.at(each).yaw)) for each in (tick - 0.5, tick)] == [
        (0, 0),
        (20, 90),
    ]


def test_a_teleporter_that_the_pawn_arrives_in_waits_until_it_is_left():
    pair = pad("teleporter", -2, id="one", target="two"), pad("teleporter", -2, 20, id="two", target="one")
    assert simulate(level_of(FLOOR, *pair), walk(35) + wait(300)).positions[-1, 0] == 20
    assert simulate(level_of(FLOOR, *pair), walk(35) + walk(50) + walk(50, 180) + wait(10)).positions[-1, 0] < 1


def test_a_teleporter_with_no_target_does_nothing():
    assert simulate(level_of(FLOOR, pad("teleporter", -2, target="gone")), walk(100)).positions[-1, 2] < -3.5


@pytest.mark.parametrize("launch", [0.5, 4, 300])
def test_a_spring_throws_as_high_as_it_says_each_time(launch):
    heights = simulate(level_of(FLOOR, pad("spring", 0, launch=launch)), wait(3000)).positions[:, 1]
    assert heights[: len(heights) // 2].max() == pytest.approx(launch, abs=0.13)
    assert heights[len(heights) // 2 :].max() == pytest.approx(launch, abs=0.13)


@pytest.mark.parametrize(
    ("fields", "passes"), [({"coins": 2}, True), ({"coins": "all"}, False), ({"coins": 2, "key": "key"}, False)]
)
def test_a_door_counts_coins(fields, passes):
    coins = [token("coin", -1), token("coin", -2), token("coin", -2, 9)]
    run = simulate(level_of(FLOOR, *coins, barrier(-4, role="door", **fields)), walk(200))
    assert (run.positions[-1, 2] < -5) == passes


def test_a_message_is_given_by_decor_too():
    game = Game(level_of(FLOOR, token("decor", -2, message="<b>Mind the gap</b>")))
    assert game.message is None
    for _ in range(50):
        game.step(Controls((0, 1)))
    assert game.message == ("<b>Mind the gap</b>", 0)


def test_a_runs_fingerprint_follows_mechanisms():
    base = moving(pad("switch", -2), (1, 0, 0))
    variants = [base, replace(base, seconds=1), replace(base, when=["a"]), moving(base, (1, 0, 0), pause=1)]
    assert len({origin_of(level_of(each)).fingerprint for each in variants}) == len(variants)


def random_mover(rng):
    position, turn = rng.uniform((-3, 0, -3), (3, 2.5, 3)), rng.uniform(-180, 180, 3) * (rng.random(3) < (0.3, 1, 0.3))
    shape = [
        Box(position=position, rotation=turn, size=rng.uniform(0.2, 3, 3)),
        Rectangle(position=position, rotation=turn, size=rng.uniform(1, 4, 2)),
        Sphere(position=position, radius=rng.uniform(0.2, 1.2)),
        Cylinder(position=position, rotation=turn, radius=rng.uniform(0.3, 1.2), height=rng.uniform(0.2, 2), sides=8),
    ][rng.integers(4)]
    path = rng.uniform((-4, -2, -4), (4, 2, 4), (rng.integers(1, 4), 3)).tolist()
    fields = {"pause": rng.choice([0, 0.4]), "phase": rng.uniform(0, 5), "mode": str(rng.choice(["bounce", "loop"]))}
    return moving(shape, *path, speed=rng.choice([1, 3, 10, 30]), **fields)


@pytest.mark.parametrize("seed", range(25))
def test_among_random_movers_the_pawn_is_never_in_a_solid_nor_through_one(seed):
    rng, corners = np.random.default_rng(seed), [(-4, -4), (4, -4), (4, 4), (-4, 4)]
    cell = [*(wall(corners[side - 1], corners[side]) for side in range(4)), FLOOR, replace(FLOOR, position=(0, 4, 0))]
    movers = [random_mover(rng) for _ in range(4)]
    inputs = [
        {
            "ticks": 25,
            "move": rng.uniform(-1, 1, 2).tolist(),
            "yaw": rng.uniform(0, 360),
            "jump": rng.random() < 0.3,
            "run": True,
        }
        for _ in range(60)
    ]
    level = level_of(*cell, *movers, rules={"lives": 1000})
    feet, crushes = simulate(level, inputs).positions, record(level, inputs).trail.respawns
    # A respawn may be into a mover, and is freed from that in the next tick, wherever there is room.
    is_played = ~np.isin(np.arange(len(feet)), [0, *crushes])
    for item in (*cell, *movers):
        assert oracle.gaps(item, Pawn(), relative_to(item, feet))[is_played].min() > -1e-3
    is_inside = (np.abs(feet[:, ::2]).max(axis=1) < 4) & (np.abs(feet[:, 1] - 2) < 2.01)
    assert not (is_inside[:-1] & ~is_inside[1:] & is_played[:-1]).any()
    for sheet in (item for item in movers if isinstance(item, Rectangle)):
        middle = (relative_to(sheet, feet) + np.array([0, 0.9, 0]) - sheet.position) @ oracle.turn(sheet.rotation)
        is_over = (np.abs(middle[:, :2]) < np.divide(sheet.size, 2)).all(axis=1) & is_played
        assert not (is_over[:-1] & is_over[1:] & (middle[:-1, 2] * middle[1:, 2] < 0)).any()
