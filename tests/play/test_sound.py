"""What a run sounds like, by the samples that the mixer gives."""

import shutil
from zipfile import ZipFile

import numpy as np
import pytest

from leveleditor import LevelError, Marker, Sphere, load, save
from leveleditor.core.records import SOUNDS
from leveleditor.formats.music import music_of
from leveleditor.formats.pack import Pack, encoded_pack
from leveleditor.model.shapes import Glow, Motion
from leveleditor.play.game import Game
from leveleditor.play.inputs import Controls
from leveleditor.play.mixer import RATE, Mixer, sound_file
from tests.analysis.halls import box, door, hall, item
from tests.analysis.test_mechanisms import gate, switch

WALK, STAND = Controls((0, 1)), Controls()


def heard(level, *controls):
    """Plays each of the controls for a second. Returns the names of the sounds, and the samples."""
    game, mixer, names, parts = Game(level), Mixer(), set(), []
    game.hear()
    for held in controls:
        for _ in range(50):
            game.step(held)
            game.step(held)
            mixer.start(gains := game.hear())
            names |= {SOUNDS[row] for row in np.flatnonzero(gains.any(axis=1))}
            parts.append(mixer.read(RATE // 50))
    return names, np.concatenate(parts)


@pytest.mark.parametrize(
    ("objects", "controls", "sounds"),
    [
        ((), [STAND], ""),
        ((), [WALK] * 5, "step finish"),
        ((), [Controls(jump=True)], "jump land"),
        ((item("coin", 0, 0, -1), item("key", 0, 0, -2, key="a"), door(-3, "a")), [WALK], "step coin key door"),
        ((switch(0, -1, seconds=5), gate(-12, "!a")), [WALK], "step switch timer door"),
        ((box((0, 0.05, -1), (1, 0.1, 1), role="hazard"),), [WALK], "harm"),
        ((box((2, 1, 0), (1, 1, 1), motion=Motion(path=[(0, 3, 0)])),), [STAND], "lift"),
        ((box((0, 0.05, -1), (1, 0.1, 1), role="spring"),), [WALK], "spring"),
    ],
)
def test_each_event_has_its_sound(objects, controls, sounds):
    names, samples = heard(hall(*objects), *controls)
    assert names - {"step"} == set(sounds.split()) - {"step"} and ("step" in names or "step" not in sounds)
    assert (np.abs(samples).max() > 0.05) == bool(sounds)


@pytest.mark.parametrize(("x", "yaw", "side"), [(3, 0, 1), (-3, 0, 0), (3, 180, 0)])
def test_a_lift_is_heard_on_its_side(x, yaw, side):
    lift = box((x, 0, 0), (1, 0.2, 1), motion=Motion(path=[(0, 1, 0)]))
    loudness = heard(hall(lift), Controls(yaw=yaw))[1].std(axis=0)
    assert loudness[side] > 2 * loudness[1 - side] > 0


def test_music_loops_pauses_and_follows_the_volume():
    mixer = Mixer()
    mixer.set_music(sound_file("finish").read_bytes())
    assert not mixer.read(1000).any()
    mixer.plays_music = True
    loud = mixer.read(3 * RATE).reshape(3, -1).std(axis=1)
    mixer.volume = 0.25
    assert loud.min() > 0.02 and mixer.read(RATE).std() == pytest.approx(loud.mean() / 4, rel=0.3)


def test_music_travels_with_its_level_and_what_is_not_music_does_not(tmp_path):
    shutil.copy(sound_file("finish"), tmp_path / "tune.wav")
    (tmp_path / "elsewhere").mkdir()
    save(hall(music="tune.wav", folder=tmp_path), tmp_path / "elsewhere/a.json")
    level = load(tmp_path / "elsewhere/a.json")
    (tmp_path / "a.zip").write_bytes(encoded_pack(Pack.of(level, tmp_path), tmp_path)[0])
    assert level.music == "../tune.wav"
    assert music_of(load(tmp_path / "a.zip")) == (sound_file("finish").read_bytes(), "")
    (tmp_path / "tune.wav").write_text("a private file")
    data, (warning,) = encoded_pack(Pack.of(level, tmp_path), tmp_path)
    (tmp_path / "a.zip").write_bytes(data)
    assert "is damaged, or is not MP3" in warning and ZipFile(tmp_path / "a.zip").namelist() == ["level.json"]


def test_what_cannot_glow_or_have_text_says_so():
    with pytest.raises(LevelError, match="glow cannot be on a marker"):
        Marker(glow=Glow())
    with pytest.raises(LevelError, match="text may be only on a rectangle"):
        Sphere(radius=1, text="a")
