import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from leveleditor import LevelError, Sphere, load, save, simulate
from leveleditor.formats.base import ReadOptions
from leveleditor.formats.pack import Pack, PackedLevel
from leveleditor.formats.runs.bundles import open_runs
from leveleditor.formats.runs.files import open_run
from leveleditor.model import presets
from leveleditor.play.game import Game
from leveleditor.play.runs.replay import replay
from leveleditor.ui.play import game_session, recorder
from leveleditor.ui.play.game_window import GameWindow, ask_for_game
from leveleditor.ui.play.hud import clock_text
from leveleditor.ui.play.settings import Binding, PlaySettings, load_settings
from leveleditor.ui.preferences import Preferences
from tests.levels import count_near, wall, yard
from tests.runs import corridor, playground
from tests.ui.designer import Designer, FrameSkipper, activate, dialog, wait_until

HALL = Pack.of(corridor(name="<b>Hall</b>"), Path("hall.zip"))
RACE = [{"ticks": 500, "move": [0, 1], "run": True}]
GAME = Pack(
    [PackedLevel(corridor(), "One"), PackedLevel(corridor(presets.coin((0, 0, 0))), "Two & <b>", RACE)], "Game", False
)


@pytest.fixture
def recorded(designer):
    paths = []
    designer.window.play.run_recorded.connect(paths.append)
    return paths


@pytest.fixture
def tester(qtbot, tmp_path, request):
    """The game alone, worked with a designer's keys and mouse."""
    window = GameWindow(getattr(request, "param", HALL), Path("hall.zip"), tmp_path / "runs")
    window.resize(800, 600)
    window.present()
    activate(window)
    wait_until(lambda: window.play.playback)
    tester = Designer.__new__(Designer)
    tester.window, tester.viewport, tester.in_plan = window, window.viewport, False
    FrameSkipper(window).is_on = True
    yield tester
    window.close()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def test_at_an_uneven_frame_rate_each_run_replays_with_the_same_position_at_every_tick(
    own_window, designer, recorded, monkeypatch
):
    rng, clock, tries = random.Random(7), [0.0], []

    def uneven_time():
        clock[0] += rng.choice((0.001, 0.004, 0.016, 0.016, 0.033, 0.09, 0.6))
        return clock[0]

    def watched_step(game, controls, step=Game.step):
        if not game.ticks:
            tries.append([game.feet])
        step(game, controls)
        tries[-1].append(game.feet)

    def roam():
        """More frames than a slow machine would draw, with a turn in each, so that no wall holds the pawn."""
        for _ in range(20):
            play.player_input.look(play.yaw + rng.gauss(0, 5), play.pitch)
            play.advance()

    play = designer.window.play
    monkeypatch.setattr(game_session, "time", SimpleNamespace(perf_counter=uneven_time))
    monkeypatch.setattr(Game, "step", watched_step)
    play.mouse.can_warp = False
    game = designer.open(playground()).play()
    for last_key in ("F6", "Esc"):
        designer.hold("W", "Left")
        designer.keys("Space")
        designer.let_go("Left")
        designer.drag(QPoint(600, 400), QPoint(633, 380))
        designer.keys("P", "P")
        designer.hold("W", "Shift")
        wait_until(lambda: roam() or game.respawns > 1)
        designer.let_go("W", "Shift")
        designer.keys("Space", last_key)
    assert len(recorded) == len(tries) == 2
    level = designer.document.level
    for path, feet in zip(recorded, tries, strict=True):
        opened = open_run(path)
        assert (opened.warnings, len(opened.run.trail.respawns) > 1) == ([], True)
        assert replay(level, opened.run).feet.tobytes() == np.array(feet).tobytes()
        assert np.array_equal(simulate(level, json.loads(path.read_bytes())["inputs"]).positions, feet)
    assert str(recorded[-1]) in designer.window.status.hint.text()
    assert recorded[-1].is_relative_to(os.environ["LEVELEDITOR_CONFIG"])


def test_one_key_pauses_and_pins_a_note_to_the_spot_and_the_view(designer, recorded):
    game, play = designer.play("Shift+F5"), designer.window.play
    designer.play_for(game, 30)
    designer.keys("T")
    spot, view = (game.ticks, game.feet), play.frame().view
    designer.type("<b>wasd pt</b>")
    assert (play.is_paused, game.ticks) == (True, spot[0])
    designer.keys("Return")
    assert not play.is_paused
    assert open_run(play.recorder.path).run.notes, "a note is on the disk at once"
    designer.keys("T", "X", "Esc", "T")
    designer.type("half typed")
    designer.keys("F5")
    run = open_run(recorded[-1]).run
    assert [note.text for note in run.notes] == ["<b>wasd pt</b>", "half typed"]
    note = run.notes[0]
    assert (note.tick, note.yaw) == (spot[0], pytest.approx(designer.camera.yaw, abs=0.01))
    assert [*note.position, *note.eye] == pytest.approx([*spot[1], *view.eye], abs=1e-3)
    assert run.start is not None
    assert replay(designer.document.level, run).parting is None


def test_third_person_shows_the_capsule_and_stays_out_of_walls(designer):
    designer.open(yard(wall(z=7.5, length=16, height=6, color="#ff0000")))
    designer.play()
    designer.keys("F7")
    picture, eye = designer.picture(), designer.window.play.frame().view.eye
    assert 7.3 < eye[2] < 7.5
    assert count_near(picture, "#ff0000", 90) == 0
    below_crosshair = picture[-60, picture.shape[1] // 2]
    assert below_crosshair[2] > below_crosshair[0] + 60


def test_no_clip_marks_the_run_and_edit_here_keeps_the_view_and_selects(designer, recorded):
    designer.open(yard(wall(z=5), wall("far", z=-500)))
    game, play = designer.play(), designer.window.play
    designer.keys("F9")
    designer.hold("W")
    wait_until(lambda: game.feet[2] < 3)
    designer.keys("P")
    view = play.frame().view
    designer.keys("F10")
    designer.let_go("W")
    assert (play.is_active, designer.document.selection) == (False, {"far"})
    assert np.allclose(designer.view.eye, view.eye) and np.allclose(designer.view.axes, view.axes)
    assert open_run(recorded[0]).run.no_clip


def test_edit_here_aims_at_a_mover_where_it_is_now(designer):
    motion = {"path": [(-9, 0, 0), (-9, 0, -9000)], "speed": 90}
    designer.open(yard(Sphere(id="mover", role="decor", position=(9, 1.65, 0), radius=1, motion=motion)))
    designer.play_for(designer.play(), 20)
    designer.keys("F10")
    assert designer.document.selection == {"mover"}


def test_a_key_that_is_still_held_does_not_type_into_a_note(tester):
    tester.keys("T")
    editor = tester.window.play.hud.note_box.editor
    # As X sends a repeat that Qt has not recognised, and then a real press.
    for kind, moment in ((QEvent.Type.KeyRelease, 5), (QEvent.Type.KeyPress, 5), (QEvent.Type.KeyPress, 90)):
        event = QKeyEvent(kind, Qt.Key.Key_T, Qt.KeyboardModifier.NoModifier, 28, 116, 0, "t")
        event.setTimestamp(moment)
        QApplication.sendEvent(editor, event)
    assert editor.text() == "t"


def test_settings_hold_at_once_and_are_remembered(own_window, designer):
    play = designer.window.play
    play.mouse.can_warp = False
    game = designer.play()
    designer.keys("P")
    designer.click_on(play.hud.menu.buttons["Settings"])
    box = dialog().page
    box.sliders["sensitivity"].setValue(40)
    box.sliders["field_of_view"].setValue(90)
    designer.click_on(box.invert, QPoint(6, box.invert.height() // 2))
    for deed, key in (("forward", "Space"), ("note", "V")):
        designer.click_on(box.keys[deed])
        designer.keys(key)
    designer.keys("Esc")
    designer.back_in_window()
    assert play.hud.menu.controls[0] == ("Space A S D", "Walk")
    assert (load_settings(), load_settings().keys["jump"].name) == (play.player_input.settings, "w")
    designer.keys("P")
    designer.drag(QPoint(300, 400), QPoint(310, 390))
    designer.hold("Space")
    wait_until(lambda: game.feet[2] < 5.5)
    designer.keys("V")
    assert (play.yaw, play.pitch, play.frame().view.field_of_view) == pytest.approx((-2.8, -2.8, 90))
    assert (play.hud.note_box.isVisible(), designer.window.views.editing.display.volumes) == (True, False)


def test_damaged_settings_have_their_defaults():
    keys = {"jump": ["j", "J"], "run": 3, "fly": ["f", "F"], "left": [1, 2]}
    Preferences().set("play", {"sensitivity": -1, "field_of_view": "wide", "inverts_look": "no", "keys": keys})
    assert load_settings() == PlaySettings().bound("jump", Binding("j", "J"))


def test_a_run_that_cannot_be_written_is_shown_and_play_goes_on(own_window, designer):
    recorder.editor_runs_folder().write_text("in the way")
    game, play = designer.play(), designer.window.play
    designer.play_for(game, 60)
    assert "Not being recorded" in play.hud.badge.text()
    recorder.editor_runs_folder().unlink()
    designer.keys("P")
    assert open_run(play.recorder.path).run.input_ticks == game.ticks


def test_the_editor_keeps_only_its_latest_runs(own_window, designer, recorded):
    folder = recorder.editor_runs_folder()
    folder.mkdir()
    old = [folder / f"a-20200101-{number:06}-abcd.run.json" for number in range(recorder.MAX_EDITOR_RUNS)]
    for age, path in enumerate([folder / "kept by hand.run.json", *old]):
        path.touch()
        os.utime(path, (age, age))
    designer.play_for(designer.play(), 1)
    designer.keys("Esc")
    assert set(folder.iterdir()) == {folder / "kept by hand.run.json", *old[1:], *recorded}


def test_pack_for_testers_from_the_menu(designer, tmp_path):
    designer.answering(lambda choices: choices.accept(), designer.naming(tmp_path / "yard.zip"))
    designer.window.commands["pack"].trigger()
    wait_until((tmp_path / "yard.zip").exists)
    assert load(tmp_path / "yard.zip") == designer.document.level


def test_several_levels_are_shared_as_a_page_in_the_order_chosen(designer, tmp_path):
    save(corridor(name="Opening"), tmp_path / "first.json")

    def choose(choices):
        designer.answering(designer.naming(tmp_path / "first.json"))
        designer.click_on(choices.list_buttons["Add…"])
        designer.click_on(choices.list_buttons["Earlier"])
        choices.form.editor("has_minimap").click()
        choices.accept()

    designer.answering(choose, designer.naming(tmp_path / "game.html"))
    designer.window.commands["share"].trigger()
    game = json.loads((tmp_path / "game.html").read_text().split('json">')[1].split("</script>")[0])
    assert (game["title"], game["hasMinimap"], len(game["levels"])) == ("Opening", False, 2)


def test_the_game_alone_opens_on_its_menu_pauses_on_escape_and_takes_a_note_at_the_finish(tester, tmp_path):
    play, menu = tester.window.play, tester.window.play.hud.menu
    game = play.playback.game
    assert (menu.isVisible(), menu.title.text(), game.ticks) == (True, "<b>Hall</b>", 0)
    assert (menu.footer.text().startswith("Your tries are recorded"), menu.buttons["Restart"].isHidden()) == (
        True,
        True,
    )
    assert {("T", "Pin a note"), ("Esc", "Pause")} < set(menu.controls)
    tester.keys("Return")
    tester.play_for(game, 1)
    tester.keys("Esc")
    assert menu.title.text() == "Paused"
    assert str(tmp_path) not in menu.footer.text() + menu.summary.text()
    tester.keys("Esc")
    tester.hold("W")
    wait_until(lambda: game.outcome == "finished")
    tester.let_go("W")
    tester.keys("T")
    tester.type("fun")
    tester.keys("Return")
    (path,) = (tmp_path / "runs").iterdir()
    run = json.loads(path.read_bytes())
    assert (run["result"]["outcome"], run["notes"][0]["text"], menu.title.text()) == ("finished", "fun", "Finished!")
    tester.keys("F11")
    assert tester.window.isFullScreen()


def test_the_menu_works_by_keys_and_saves_every_try_as_one_file(tester, tmp_path):
    play, menu = tester.window.play, tester.window.play.hud.menu
    tester.keys("Return")
    tester.play_for(play.playback.game, 1)
    tester.keys("Esc", "Down", "Tab", "Up")
    assert menu.chosen.text() == "Restart"
    tester.keys("Return")
    tester.play_for(play.playback.game, 1)
    tester.keys("Esc")
    tester.answering(tester.naming("Ada"), tester.naming(tmp_path / "ada.runs.json"))
    tester.click_on(menu.buttons["Save My Tries"])
    runs = [each.run for each in open_runs(tmp_path / "ada.runs.json")]
    assert [(run.origin.tester, run.origin.aids) for run in runs] == [("Ada", ("minimap",))] * 2
    assert dialog().text().startswith("Saved 2 tries")
    tester.keys("Return")


@pytest.mark.parametrize("tester", [GAME], indirect=True)
def test_a_game_goes_from_level_to_level_and_remembers_how_far_it_got(tester, tmp_path):
    play, menu = tester.window.play, tester.window.play.hud.menu
    assert menu.summary.text().splitlines() == ["Game · Level 1 of 2", "Reach the finish."]
    tester.keys("Return", "N")
    tester.hold("W")
    wait_until(lambda: play.playback.game.outcome == "finished")
    tester.let_go("W")
    assert (menu.chosen.text(), play.hud.minimap.isVisible()) == ("Next Level", False)
    assert f"Best: {clock_text(play.playback.game.ticks / 100)}" in menu.summary.text()
    tester.keys("Return")
    wait_until(lambda: menu.title.text() == "Two & <b>")
    tester.click_on(menu.buttons["Race the Ghost"])
    tester.keys("Return")
    wait_until(lambda: play.frame().proposed)
    tester.keys("Esc")
    assert play.recorder.recording.aids == {"ghost"}
    again = GameWindow(GAME, Path("hall.zip"), tmp_path / "runs")
    assert again.play.number == 1
    again.close()


def test_with_no_file_the_game_asks_for_one(designer, tmp_path):
    save(corridor(name="Chosen"), tmp_path / "a.json")
    designer.answering(designer.naming(tmp_path / "a.json"))
    assert ask_for_game(ReadOptions())[0].title == "Chosen"
    designer.window.activateWindow()


@pytest.mark.parametrize(("height", "last"), [(540, None), (720, "Step 10")])
def test_the_first_menu_has_as_much_of_the_description_as_fits(qtbot, tmp_path, height, last):
    steps = "\n".join(f"Step {number}" for number in range(1, 11))
    window = GameWindow(Pack.of(corridor(properties={"description": steps}), Path("a")), Path("a"), tmp_path / "runs")
    qtbot.addWidget(window)
    window.resize(960, height)
    window.present()
    menu = window.play.hud.menu
    wait_until(menu.isVisible)
    _, *lines = menu.summary.text().splitlines()
    assert lines[:2] == ["Step 1", "Step 2"]
    assert lines[-1] == last if last else lines[-1].endswith("…")
    assert window.viewport.rect().contains(menu.geometry())


def test_a_note_on_the_first_menu_is_counted_there(tester):
    tester.keys("T")
    tester.type("hello")
    tester.keys("Return")
    assert "1 note pinned" in tester.window.play.hud.menu.summary.text()


def test_a_killed_game_keeps_its_run(tmp_path):
    save(playground(), tmp_path / "level.json")
    command = [sys.executable, "-m", "leveleditor", "play", tmp_path / "level.json", "--runs", tmp_path / "runs"]

    def press_and_read():
        # With no window manager, the keyboard must be handed to the window.
        subprocess.run(
            ["xdotool", "search", "--name", "leveleditor play", "windowfocus", "key", "w"], capture_output=True
        )
        time.sleep(0.1)
        try:
            return [run for path in (tmp_path / "runs").iterdir() if (run := open_run(path).run).input_ticks >= 50]
        except (OSError, LevelError):
            return []

    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as game:
        try:
            assert str(tmp_path / "runs") in game.stdout.readline()
            (before,) = wait_until(press_and_read)
        finally:
            game.kill()
    (opened,) = map(open_run, (tmp_path / "runs").iterdir())
    assert (len(opened.warnings), opened.run.input_ticks >= before.input_ticks) == (1, True)
    assert replay(playground(), opened.run).parting is None
