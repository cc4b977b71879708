"""Light, signs and sound, as a designer sets them up and plays them."""

import shutil

import miniaudio
import numpy as np

from leveleditor.core.baker import Baker
from leveleditor.editing.edit import Edit
from leveleditor.model import presets
from leveleditor.model.settings import ENVIRONMENT_PRESETS
from leveleditor.play.mixer import Mixer, sound_file
from leveleditor.ui.play import speaker
from tests.levels import wall, yard
from tests.ui.designer import pixels_of, wait_until


def baked(designer):
    designer.draw_frames()
    designer.picture()
    wait_until(lambda: designer.viewport.renderer.lighting.is_whole)
    designer.skip_frames()


def test_a_lamp_lights_a_cellar_and_one_key_gives_plain_light(designer):
    designer.open(yard(wall()))
    plain = designer.color_at((0, 0, 2)).sum()
    designer.choose(designer.field("environment", "level"), "Cellar")
    assert designer.document.settings.environment == ENVIRONMENT_PRESETS["cellar"]
    designer.click((5, 0, 5))
    designer.keys("J")
    baked(designer)
    dark = designer.color_at((0.4, 0, 1.6)).sum()
    designer.tool("lamp")
    designer.click((0, 1.5, 0))
    designer.tool("select")
    baked(designer)
    assert dark < plain / 2 and designer.color_at((0.4, 0, 1.6)).sum() > 1.8 * dark
    designer.fill(designer.field("glow.range"), "1")
    baked(designer)
    assert designer.color_at((0.4, 0, 1.6)).sum() < 1.1 * dark


def test_frames_of_a_still_view_bake_nothing_and_the_light_comes_once_it_rests(designer, monkeypatch):
    designer.open(yard(wall())).keys("J")
    baked(designer)
    tiles, bake = [], Baker.bake
    monkeypatch.setattr(Baker, "bake", lambda baker: tiles.append(tile := bake(baker)) or tile)
    designer.document.apply(Edit([wall("other", x=3, z=3)]), "Add")
    at_once, _ = (pixels_of(designer.viewport.grabFramebuffer()) for _ in range(2))
    assert tiles == []
    baked(designer)
    assert any(tiles) and (designer.picture().sum(axis=2) < at_once.sum(axis=2) - 30).sum() > 200


def test_a_sign_shows_what_is_typed(designer):
    designer.open(yard(wall())).tool("sign")
    designer.click((0, 1.5, 0))
    designer.tool("select")
    before = designer.picture()
    designer.fill(designer.field("text"), "<i>Way\\nout")
    assert designer.document.selected[0].text == "<i>Way\nout"
    assert (designer.picture() != before).any(axis=2).sum() > 20


def test_play_sounds_through_a_device_until_it_is_muted(designer, monkeypatch, tmp_path):
    # miniaudio's own silent device asks for samples in real time, as a sound card would.
    monkeypatch.setattr(speaker, "backends", lambda: [miniaudio.Backend.NULL])
    peaks, read = [], Mixer.read
    monkeypatch.setattr(Mixer, "read", lambda *given: peaks.append(np.abs(part := read(*given)).max()) or part)
    shutil.copy(sound_file("lift"), tmp_path / "tune.wav")
    designer.open(yard())
    designer.answering(designer.naming(tmp_path / "tune.wav"))
    designer.click_on(designer.field("music", "level"))
    wait_until(lambda: designer.document.settings.music.endswith("tune.wav"))
    designer.back_in_window()
    designer.play()
    wait_until(lambda: max(peaks, default=0) > 0.02)
    designer.keys("M")
    peaks.clear()
    wait_until(lambda: len(peaks) > 8)
    designer.keys("M")
    assert max(peaks[2:8]) == 0


def test_with_no_device_and_no_music_play_goes_on_and_says_so_once(designer, own_window, monkeypatch):
    monkeypatch.setattr(speaker, "backends", lambda: [miniaudio.Backend.WASAPI])
    designer, said = designer.open(yard(presets.coin((0, 0, 5)), music="gone.ogg")), []
    designer.window.play.said.connect(said.append)
    for _ in range(2):
        game = designer.play()
        designer.hold("W")
        wait_until(lambda game=game: game.coins and designer.window.play.speaker.problems)
        designer.let_go("W")
        designer.keys("Esc")
    assert [sum(words in line for line in said) for words in ("no audio device", '"gone.ogg" is missing')] == [1, 1]
