"""The main job, with input that comes through the X server, as a person's does."""

import json
import subprocess

import pytest

from leveleditor.editing import marks
from leveleditor.ui.tools.colors import PALETTE
from tests.levels import count_near, hue_is
from tests.ui.designer import settle, wait_until

SCRIPT = """var map = [
  [0, 100, 0, 90, 0, 0, 1600, 1600, "#666666"],
  [0, 0, -800, 0, 0, 0, 1600, 200, "textures/north.png"],
  [800, 0, 0, 0, 90, 0, 1600, 200, "pink"],
];
var coins = [[0, 30, 300, 0, 0, 0, 50, 50, "yellow"]];
var pawn = new player(0, 0, 500, 0, 0);
"""
# X key codes, which name places on the keyboard.
W_PLACE, CAPS_LOCK = "25", "66"


def xdotool(*words):
    process = subprocess.Popen(["xdotool", *map(str, words), "sleep", "0.05"])
    wait_until(lambda: process.poll() is not None)
    assert process.returncode == 0


def point_at(designer, target):
    place = designer.window.mapToGlobal(designer.place_of(target))
    xdotool("mousemove", place.x(), place.y())


def drag(designer, start, end):
    point_at(designer, start)
    xdotool("mousedown", 1)
    point_at(designer, end)
    xdotool("mouseup", 1)


def through_file_dialog(designer, keys, path):
    closed = []

    def reply(box):
        box.finished.connect(closed.append)
        xdotool("key", "ctrl+a", "type", "--args", 1, path, "key", "Return")

    designer.answering(reply)
    xdotool("key", keys)
    wait_until(lambda: closed)
    designer.back_in_window()


def test_open_draw_turn_colour_play_save_and_export(designer, tmp_path):
    window = designer.window
    (tmp_path / "arena.js").write_text(SCRIPT)
    through_file_dialog(designer, "ctrl+o", tmp_path / "arena.js")
    assert "arena.js" in window.windowTitle()

    xdotool("key", "--clearmodifiers", "10")  # the key of 1: the wall pen
    drag(designer, (0, -1, -3), (0, -1, 3))
    (wall,) = designer.document.selection
    xdotool("key", "e")
    drag(designer, designer.gizmo(0.7, 0, 0.7), designer.gizmo(-0.7, 0, 0.7))
    swatches = window.colors.standard
    point_at(designer, designer.on(swatches, swatches.cell(7).center()))
    xdotool("click", 1, "key", "q", "key", "v")
    assert hue_is(designer.color_at((2, 0, 0)), PALETTE[7])
    assert count_near(designer.picture(), marks.VOLUME) > 500

    xdotool("key", "F5")
    game = wait_until(lambda: window.play.playback).game
    xdotool("keydown", "w")
    wait_until(lambda: wall in {contact.object_id for contact in game.contacts})
    designer.play_for(game, 50)
    assert list(game.feet) == pytest.approx([0, -1, 0.45], abs=0.01)
    assert game.coins == 1
    xdotool("key", "space")
    wait_until(lambda: game.feet[1] > -0.3)
    xdotool("keyup", "w", "mousemove_relative", 100, 0)
    wait_until(lambda: window.play.yaw)
    assert window.play.yaw == pytest.approx(-14)
    xdotool("key", "Escape")
    assert designer.steps == ["Draw wall", "Rotate wall", "Paint wall"]

    through_file_dialog(designer, "ctrl+shift+s", tmp_path / "arena.json")
    through_file_dialog(designer, "ctrl+e", tmp_path / "exported.json")
    wait_until((tmp_path / "exported.json").exists)
    assert (tmp_path / "arena.js").read_text() == SCRIPT
    assert (tmp_path / "exported.json").read_bytes() == (tmp_path / "arena.json").read_bytes()
    found = next(item for item in json.loads((tmp_path / "exported.json").read_text())["objects"] if item["id"] == wall)
    assert found == {"id": wall, "shape": "rectangle", "size": [6, 2], "color": PALETTE[7]}
    assert not window.isWindowModified()


@pytest.mark.parametrize("layout", ["us", "fr", "ru"])
def test_movement_keys_go_by_their_place_in_any_layout_and_with_caps_lock(designer, layout):
    game = designer.play()
    subprocess.run(["setxkbmap", layout], check=True)
    try:
        xdotool("key", CAPS_LOCK, "keydown", W_PLACE)
        wait_until(lambda: game.feet[2] < 5, 20)
    finally:
        xdotool("keyup", W_PLACE, "key", CAPS_LOCK)
        subprocess.run(["setxkbmap", "us"], check=True)
        settle()
    designer.play_for(game, 20)
    feet = game.feet
    designer.play_for(game, 10)
    assert list(game.feet) == list(feet)
    assert feet[0] == 0
