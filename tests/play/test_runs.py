import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace as changed

from leveleditor import Marker, Sphere, load, save, simulate
from leveleditor.formats.base import Source
from leveleditor.formats.runs.files import encoded_run, open_run, read_run
from leveleditor.geometry.start import Start
from leveleditor.play.game import Game
from leveleditor.play.inputs import Controls, held_of
from leveleditor.play.runs.film import Film
from leveleditor.play.runs.recording import Recording
from leveleditor.play.runs.replay import fingerprint, origin_of, record, replay
from leveleditor.play.runs.run import PHYSICS_REVISION, Place, Run
from tests.levels import wall, yard
from tests.runs import TO_THE_FINISH, corridor, playground, wander

DATA = Path(__file__).parents[1] / "data"


@pytest.mark.parametrize(
    ("flies", "place"), [(False, None), (True, None), (True, Place((1.23456789, 2.0, 3.0), 370.123))]
)
def test_a_recording_replays_from_its_file_to_the_bit(flies, place):
    level = playground()
    recording, feet = wander(Game(level, place and Start(place.position, place.yaw)), 3000, start=place, flies=flies)
    data = encoded_run(recording.run(origin_of(level)))
    run = read_run(Source(Path("run"), data))
    again = replay(level, run)
    assert again.feet.tobytes() == np.array(feet).tobytes()
    assert {death.fell for death in run.deaths} == {True, False}
    assert (again.parting, bool(run.no_clip), encoded_run(again.run)) == (None, flies, data)
    if not flies:
        assert np.array_equal(simulate(level, json.loads(data)["inputs"]).positions, feet)


def test_ten_minutes_with_a_restless_mouse_stay_near_a_megabyte():
    recording, _ = wander(Game(playground()), 6000)
    assert 10 * len(encoded_run(recording.run(origin_of(playground())))) < 1_200_000


def test_a_replay_knows_the_tick_of_everything():
    level, game = corridor(), Game(corridor())
    while not game.coins:
        game.step(Controls((0, 1)))
    again, (coin,) = replay(level, Run(held_of(TO_THE_FINISH))), game.gone
    assert again.vanished == {coin: game.ticks}
    assert [again.score_at(tick).coins for tick in (0, game.ticks - 1, game.ticks)] == [0, 0, 1]
    film = Film(level, again.run)
    assert (film.at(game.ticks - 1).gone, film.at(game.ticks).gone) == (frozenset(), {coin})
    assert (again.run.result.outcome, again.run.ticks) == (
        "finished",
        len(simulate(level, TO_THE_FINISH).positions) - 1,
    )


def test_a_look_that_is_left_out_stays_until_a_respawn_sets_the_heading():
    level = yard(Sphere(role="hazard", position=(-3, 1, 6), radius=0.5))
    inputs = [{"ticks": 5}, {"ticks": 0, "yaw": 3}, {"ticks": 5, "yaw": 90, "pitch": 20}, {"ticks": 90, "move": [0, 1]}]
    again = replay(level, Run(held_of(inputs)))
    (death,) = again.run.deaths
    assert again.yaw[[5, 6, death.tick - 1, death.tick, -1]].tolist() == [0, 90, 90, 0, 0]
    assert again.pitch[[5, 6, -1]].tolist() == [0, 20, 20]
    assert (death.fell, death.position[0]) == (False, pytest.approx(-2.2, abs=0.1))


def test_a_fall_is_pinned_to_the_edge_and_the_trail_breaks_at_the_respawn():
    run = record(yard(), [{"ticks": 300, "move": [0, -1]}])
    (death,), trail = run.deaths, run.trail
    assert (death.fell, death.position) == (True, pytest.approx((0, 0, 8.2), abs=0.1))
    assert trail.ticks[1:][~trail.walked].tolist() == [death.tick]
    assert trail.speeds.max() == pytest.approx(4, abs=0.1)


def test_on_a_changed_level_the_replay_says_where_it_first_diverges():
    run = record(corridor(), TO_THE_FINISH)
    assert replay(corridor(wall(x=6)), run).parting is None
    parting = replay(corridor(wall()), run).parting
    assert (parting.tick, parting.replayed) == (150, pytest.approx((0, 0, 0.3), abs=1e-4))
    assert replay(corridor(Marker(id="a", position=(1, 0, 6))), run).parting.tick == 0
    assert replay(corridor(Sphere(role="finish", radius=1)), run).parting.replayed[2] > 0
    # A trail that outlasts what is left of the inputs has not diverged from them.
    assert replay(corridor(), replace(run, inputs=held_of([{"ticks": 55, "move": [0, 1]}]))).parting is None


def test_no_clip_passes_walls_touches_nothing_and_ends_outside_solids():
    recording = Recording(game := Game(corridor(wall(z=4), Sphere(position=(0, 1, -6), radius=1))))
    recording.no_clip = True
    for _ in range(150):
        recording.step(Controls((0, 1)))
    assert (game.feet.tolist(), game.coins, game.outcome) == (pytest.approx([0, 0, -6]), 0, "playing")
    recording.no_clip = False
    recording.step(Controls())
    assert np.linalg.norm(game.feet - [0, 0, -6]) > 1


def test_the_fingerprint_follows_what_a_player_meets(tmp_path):
    def with_wall(**fields):
        return fingerprint(yard(changed(wall(texture="art/brick.png"), **fields)))

    same = [{"name": "x"}, {"layer": "y"}, {"texture": "..\\b/brick.png"}, {"properties": 1}, {"opacity": 1}]
    other = [{"position": (0, 1.25, 1e-6)}, {"color": "#123456"}, {"texture": "art/moss.png"}, {"role": "decor"}]
    assert {with_wall(**fields) for fields in same} == {with_wall()}
    assert len({with_wall(**fields) for fields in [{}, *other]}) == 5
    assert fingerprint(yard(pawn={"gravity": 9})) != fingerprint(yard()) != fingerprint(yard(rules={"lives": 1}))
    save(playground(), tmp_path / "level.json")
    assert fingerprint(load(tmp_path / "level.json")) == fingerprint(playground())


def test_a_run_of_version_1_still_reads_and_replays():
    """If it diverges from its trail, the physics has changed, and PHYSICS_REVISION must go up."""
    opened, level = open_run(DATA / "playground_v1.run.json"), load(DATA / "playground_v1.json")
    run, again = opened.run, replay(level, opened.run)
    assert (opened.warnings, run.is_older_than(fingerprint(level)), run.notes[0].text) == ([], False, "Tëst <b>")
    assert all([run.deaths, run.no_clip, run.start, run.trail.respawns])
    assert run.origin.physics < PHYSICS_REVISION or (again.parting, again.run.result) == (None, run.result)
