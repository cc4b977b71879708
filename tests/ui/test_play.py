import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QWidget

from leveleditor import Box, Level, Marker, Sphere, simulate
from leveleditor.core import instance
from leveleditor.model import presets
from leveleditor.play.world import CompiledLevel
from tests.levels import count_near, floor, hue_is, saved, wall, yard
from tests.ui.designer import pixels_of, wait_until


def test_play_leaves_the_editor_exactly_as_it_was(designer):
    designer.open(yard(wall(), presets.coin((0, 0, 4)))).click((1, 2, 0))
    designer.keys("Right", "F3")
    designer.hover(QPoint(5, 790))
    before = saved(designer.document), designer.steps, designer.document.selection, designer.viewport.geometry()
    picture = designer.picture()
    game = designer.play()
    designer.hold("W")
    wait_until(lambda: game.coins)
    designer.keys("Del", "Ctrl+Z", "E", "Right", "Esc")
    designer.let_go("W")
    designer.hover(QPoint(5, 790))
    assert (
        saved(designer.document),
        designer.steps,
        designer.document.selection,
        designer.viewport.geometry(),
    ) == before
    assert np.array_equal(designer.picture(), picture)
    assert QWidget.mouseGrabber() is None


def test_the_window_and_simulate_agree_to_the_bit(designer):
    designer.open(yard(wall(yaw=20), presets.coin((0, 0, 3)), Box(position=(0, 0.15, 2), size=(9, 0.3, 1))))
    game, inputs = designer.play(), []
    designer.keys("P")
    step = game.step
    game.step = lambda controls: (inputs.append(controls), step(controls))
    designer.keys("F6")
    designer.hold("W", "Left")
    designer.play_for(game, 10)
    designer.let_go("Left")
    designer.keys("Space")
    designer.play_for(game, 120)
    played = simulate(
        designer.document.level, [{"ticks": 1, "move": c.move, "yaw": c.yaw, "jump": c.jump} for c in inputs]
    )
    assert played.positions[-1].tobytes() == game.feet.tobytes()
    assert played.positions[:, 1].max() > 1


def test_losing_focus_lets_go_of_the_keys_and_the_mouse(own_window, designer, qtbot):
    game = designer.play()
    assert QWidget.mouseGrabber() is designer.viewport
    designer.hold("W")
    other = QWidget()
    qtbot.addWidget(other)
    other.setGeometry(1400, 0, 100, 100)
    other.show()
    other.activateWindow()
    wait_until(lambda: designer.window.play.is_paused)
    assert QWidget.mouseGrabber() is None
    other.close()
    designer.window.activateWindow()
    designer.back_in_window()
    designer.click(QPoint(100, 600))
    designer.play_for(game, 20)
    feet = game.feet
    designer.play_for(game, 10)
    assert np.array_equal(game.feet, feet)


def test_where_the_pointer_cannot_be_warped_dragging_looks_around(designer):
    play = designer.window.play
    play.mouse.can_warp = False
    game = designer.play()
    assert "drag or arrows" in designer.window.status.hint.text().lower()
    designer.drag(QPoint(600, 400), QPoint(700, 350))
    designer.play_for(game, 3)
    assert (play.yaw, play.pitch) == pytest.approx((-14, 7))


def test_v_marks_the_contacts(designer):
    designer.open(yard(wall(z=5, color="#0000ff")))
    game = designer.play()
    designer.hold("W")
    wait_until(lambda: "wall" in {contact.object_id for contact in game.contacts})
    assert designer.picture()[200, 300, 0] < 10
    designer.keys("V")
    assert designer.picture()[200, 300, 0] > 50


def test_shift_f5_begins_at_the_camera_or_on_the_floor_that_it_looks_at(designer):
    game = designer.play("Shift+F5")
    designer.play_for(game, 30)
    assert game.on_ground
    designer.keys("Esc")
    designer.camera.focus, designer.camera.distance = np.array([2.0, 3, 1]), 2.0
    game = designer.play("Shift+F5")
    assert game.feet[::2] == pytest.approx(designer.camera.eye[::2])
    assert designer.window.play.yaw == designer.camera.yaw


def test_the_hud_tells_of_locks_pickups_and_the_finish(designer):
    door = presets.door((0, 1.25, 5), (0, 0, 0), (16, 2.5), "blue")
    things = presets.key((0, 0, 7.5), "blue"), presets.coin((0, 0, 4)), presets.finish((0, 0, 2))
    designer.open(yard(door, wall(z=8), *things))
    game, hud = designer.play(), designer.window.play.hud
    designer.hold("W")
    wait_until(lambda: hud.hint.isVisible() and hud.hint.text() == "This door needs the blue key")
    assert count_near(pixels_of(hud.minimap.grab().toImage()), presets.KEY_COLORS["blue"]) > 50
    designer.let_go("W")
    designer.hold("S")
    wait_until(lambda: hud.hint.text() == "You have the blue key")
    assert game.keys == {"blue"}
    designer.let_go("S")
    designer.hold("W")
    wait_until(hud.menu.isVisible)
    assert (hud.menu.title.text(), hud.score_texts[1:]) == ("Finished!", ["3", "1 / 1", "blue"])
    designer.click_on(hud.menu.buttons["Restart"])
    assert (game.coins, game.outcome, hud.menu.isVisible()) == (0, "playing", False)


def test_a_stone_costs_the_last_life_and_enter_tries_again(designer):
    stone = Sphere(
        role="hazard", fragile=True, position=(0, 1, 0), radius=0.3, motion={"path": [(0, 0, 9)], "speed": 12}
    )
    designer.open(yard(stone, rules={"lives": 1}))
    game, hud = designer.play(), designer.window.play.hud
    wait_until(hud.menu.isVisible)
    assert hud.menu.title.text() == "Game Over"
    assert not hud.menu.buttons["Resume"].isVisible()
    lives = []
    designer.window.play.state_changed.connect(lambda: lives.append(game.lives))
    designer.keys("Return")
    assert lives[0] == 1


def test_pausing_stops_the_clock_and_the_menu_leads_back(designer):
    game, hud = designer.play(), designer.window.play.hud
    designer.keys("P")
    ticks = game.ticks
    designer.keys("W", "Space")
    assert (hud.menu.title.text(), game.ticks) == ("Paused", ticks)
    designer.click_on(hud.menu.buttons["Back to the Editor"])
    assert not designer.window.play.is_active


def test_markers_are_unseen_in_play(designer):
    designer.open(Level(objects=[floor(), Marker(), Marker(role="checkpoint", position=(0, 0, -3), color="#ff0000")]))
    designer.play()
    picture = designer.picture()
    assert (picture[..., 0] > picture[..., 2] + 20).sum() == 0


def test_the_window_answers_while_a_large_level_is_made_ready(designer, monkeypatch):
    ready, build = threading.Event(), CompiledLevel.__init__
    monkeypatch.setattr(CompiledLevel, "__init__", lambda *arguments: (ready.wait(), build(*arguments))[1])
    designer.draw_frames()
    designer.keys("F5")
    frames = designer.viewport.frames_drawn
    wait_until(lambda: designer.viewport.frames_drawn > frames + 3)
    assert "Starting" in designer.window.play.hud.hint.text()
    designer.keys("Esc", "Ctrl+A", "Right")
    assert designer.steps == ["Nudge 2 objects"]
    ready.set()


def test_two_pieces_of_one_wall_show_no_seam_in_play(designer):
    designer.open(yard(wall("left", -2, 3, 4), wall("right", 2, 3, 4)))
    designer.play_for(designer.play(), 2)
    picture = designer.picture().astype(int)
    height, width = picture.shape[:2]
    across = picture[height // 2 + 20, width // 2 - 20 : width // 2 + 20, :3]
    assert abs(across - across[0]).max() < 8


def test_the_minimap_shows_a_ferry_at_its_size(designer):
    ferry = Box(position=(3, 0.1, 3), size=(4, 0.2, 4), color="#ff0000", motion={"path": [(0, 0, 0.5)]})
    designer.open(yard(ferry)).play()
    minimap = designer.window.play.hud.minimap
    wait_until(lambda: 600 < count_near(pixels_of(minimap.grab().toImage()), "#ff0000") < 900)


def test_the_minimap_shows_a_mover_where_it_is(designer):
    motion = {"path": [(0, 0, 43)], "speed": 40}
    designer.open(yard(Sphere(role="hazard", position=(3, 1, -40), radius=0.3, color="#ff0000", motion=motion)))
    game, minimap = designer.play(), designer.window.play.hud.minimap
    designer.play_for(game, 2)
    for is_near in (True, False):
        wait_until(lambda wanted=is_near: (count_near(pixels_of(minimap.grab().toImage()), "#ff0000") > 10) == wanted)
    assert game.lives == 3


def test_a_level_too_large_to_play_is_explained_and_editing_goes_on(designer, monkeypatch):
    monkeypatch.setattr(instance, "_MAX_BYTES", 1000)
    said = []
    designer.answering(lambda box: (said.append(box.text()), box.accept()))
    designer.keys("F5")
    assert "the level is too large" in wait_until(lambda: said)[0] and not designer.window.play.is_active
    designer.back_in_window()
    designer.keys("Ctrl+A", "Right")
    assert designer.steps == ["Nudge 2 objects"]


def test_a_hazard_in_a_pit_is_on_the_plan_and_the_minimap_and_a_lost_life_is_announced(designer):
    lava = Box(id="lava", role="hazard", position=(0, -1, -10), size=(20, 0.2, 4), color="#ff0000")
    designer.open(Level(objects=[floor(0, (16, 16)), lava, Marker(position=(0, 0, -6))]))
    designer.use_plan()
    assert hue_is(designer.color_at((3.3, 0, -10.3)), "#ff0000", 0.2)
    designer.click((3.3, 0, -10.3))
    assert designer.document.selection == {"lava"}
    game, hud = designer.play(), designer.window.play.hud
    wait_until(lambda: count_near(pixels_of(hud.minimap.grab().toImage()), "#980e12") > 500)
    designer.hold("W")
    wait_until(lambda: hud.hint.text() == "Life lost: 2 left")
    designer.let_go("W")
    assert game.lives == 2


def test_a_finish_is_behind_bars_until_its_key_is_taken(designer):
    designer.open(yard(presets.finish((0, 0, 1), key="blue"), presets.key((0, 0, 7.5), "blue")))
    game, blue = designer.play(), presets.KEY_COLORS["blue"]
    designer.play_for(game, 2)
    assert count_near(designer.picture(), blue, 10) > 1000
    designer.hold("S")
    wait_until(lambda: game.keys)
    designer.let_go("S")
    assert count_near(designer.picture(), blue, 10) < 20
