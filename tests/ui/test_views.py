import os
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest

from leveleditor import Box, Rectangle, generate
from leveleditor.editing import marks
from leveleditor.editing.edit import Edit
from leveleditor.geometry.arrays import vector
from tests.levels import count_near, floor, hue_is, wall, yard
from tests.ui.designer import ALT, CTRL, NONE, SHIFT, Button, pixels_of, settle, wait_until

SPOT = vector([4, 0, -3])


def scroll(designer, point, notches, held=NONE):
    QTest.wheelEvent(
        designer.window.windowHandle(), QPointF(designer.place_of(point)), QPoint(0, 120 * notches), QPoint(), held
    )
    settle()


def test_the_wheel_zooms_to_the_cursor(in_either_view):
    designer = in_either_view
    place, size = designer.place_of(SPOT), designer.view.pixel_size(SPOT)
    scroll(designer, SPOT, 4)
    assert (designer.place_of(SPOT) - place).manhattanLength() <= 3
    assert designer.view.pixel_size(SPOT) == pytest.approx(size * 0.85**4, rel=0.01)


@pytest.mark.parametrize(("button", "held"), [(Button.MiddleButton, NONE), (Button.LeftButton, ALT)])
def test_orbit_swings_about_the_point_pressed_on(designer, button, held):
    place, yaw = designer.place_of(SPOT), designer.camera.yaw
    designer.drag(place, place + QPoint(100, 0), button=button, held=held)
    assert designer.camera.yaw == pytest.approx(yaw - 35, abs=0.5)
    assert (designer.place_of(SPOT) - place).manhattanLength() <= 2
    assert not designer.document.selection


@pytest.mark.parametrize(("button", "held"), [(Button.MiddleButton, SHIFT), (Button.LeftButton, ALT | SHIFT)])
def test_pan_keeps_the_point_under_the_cursor(in_either_view, button, held):
    designer = in_either_view
    place = designer.place_of(SPOT)
    designer.drag(place, place + QPoint(-60, 40), button=button, held=held)
    assert (designer.place_of(SPOT) - place - QPoint(-60, 40)).manhattanLength() <= 2


@pytest.mark.parametrize(("button", "held"), [(Button.RightButton, NONE), (Button.LeftButton, ALT | CTRL)])
def test_flying_takes_wasd_from_the_shortcuts(designer, button, held):
    designer.keys("Q")
    eye, forward, place = designer.camera.eye, designer.view.forward, designer.place_of(SPOT)
    designer.press(place, held, button)
    assert "W A S D" in designer.window.status.hint.text()
    designer.hold("W")
    wait_until(lambda: (designer.camera.eye - eye) @ forward > 1)
    designer.let_go("W")
    designer.release(place, held, button)
    assert designer.window.interaction.tool_name == "select"
    assert not designer.window.views.editing.is_animated


def test_f_frames_the_selection_in_both_views(designer):
    designer.open(yard(Box(position=(6, 0.5, -6), size=(1, 1, 1), color="#ff0000"))).click((6, 1, -6))
    designer.keys("F3", "F", "Esc")
    for designer.in_plan in (False, True):
        picture = designer.picture()
        assert (picture[..., 0] > 2.5 * picture[..., 1]).mean() > 0.03


@pytest.mark.parametrize(("key", "depth_axis"), [("Ctrl+2", 1), ("Ctrl+3", 2), ("Ctrl+4", 0)])
def test_straight_views_have_no_perspective_and_pick_truly(designer, key, depth_axis):
    crate = Box(id="crate", position=(3, 4, -3), size=(2, 2, 2), color="#ff0000")
    designer.open(yard(crate)).keys(key)
    assert designer.place_of(crate.position) == designer.place_of(crate.position + np.eye(3)[depth_axis] * 5)
    assert hue_is(designer.color_at(crate.position), "#ff0000")
    designer.click(crate.position)
    assert designer.document.selection == {"crate"}


def test_the_grid_and_the_axes_can_be_turned_off(designer):
    assert count_near(designer.picture(), marks.AXIS_COLORS[0], 50) > 100
    designer.command("grid")
    assert count_near(designer.picture(), marks.AXIS_COLORS[0], 50) == 0


def test_nothing_is_drawn_while_nothing_changes_and_waves_move_by_a_toggle(designer):
    designer.open(yard(wall(effect="wave", color="#00ff00")))
    designer.draw_frames()
    still = designer.picture()
    frames = designer.viewport.frames_drawn
    QTest.qWait(150)
    assert designer.viewport.frames_drawn == frames
    designer.keys("F4", "F12")
    wait_until(lambda: designer.viewport.frames_drawn > frames + 5)
    assert (designer.picture() != still).any()
    assert "frames/s" in designer.viewport.footnote.text()


def test_the_picture_survives_a_new_context(own_window, designer):
    designer.open(yard(wall(texture="builtin:brick")))
    before, renderer, size = designer.picture(), designer.viewport.renderer, designer.viewport.size()
    designer.viewport.setParent(None)
    designer.viewport.resize(size)
    designer.viewport.show()
    wait_until(lambda: designer.viewport.renderer not in (None, renderer))
    assert np.array_equal(designer.picture(), before)
    designer.window.views.insertWidget(0, designer.viewport)


def test_picking_and_lines_are_true_at_this_scale(designer):
    ratio = designer.viewport.devicePixelRatioF()
    assert ratio == float(os.environ.get("QT_SCALE_FACTOR", ratio))
    designer.open(yard(Rectangle(id="dot", position=(5, 0, 5), rotation=(-90, 0, 0), size=(0.4, 0.4), color="#ff0000")))
    designer.keys("Q", "Ctrl+2", "F3")
    for designer.in_plan in (False, True):
        assert hue_is(designer.color_at((5, 0, 5)), "#ff0000", 0.45)
        designer.click((5, 0, 5))
        assert designer.document.selection == {"dot"}
        designer.click((5.5, 0, 5.5))
        assert designer.document.selection == {"floor"}
    designer.in_plan = False
    picture = designer.picture()
    assert picture.shape[1] == pytest.approx(designer.viewport.width() * ratio, abs=0.5)
    across = picture[len(picture) // 3, : picture.shape[1] // 2][None]
    assert 1.5 * ratio <= count_near(across, marks.SELECTION, 70) <= 4 * ratio


@pytest.mark.parametrize("scale", ["1.25", "2"])
def test_picking_and_lines_are_true_on_a_scaled_screen(scale):
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-p",
        "no:cacheprovider",
        f"{__file__}::test_picking_and_lines_are_true_at_this_scale",
    ]
    done = subprocess.run(
        command, env=os.environ | {"QT_SCALE_FACTOR": scale}, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("cells", [8, 110])
def test_a_plan_that_has_slid_looks_as_if_painted_anew(designer, cells):
    designer.open(generate(cells, cells, seed=1, algorithm="prim")).use_plan()
    plan = designer.window.views.plan
    middle = designer.on(plan.viewport())
    designer.drag(middle, middle + QPoint(120, 80), middle + QPoint(-30, 40), button=Button.MiddleButton)
    slid = pixels_of(plan.grab().toImage())
    designer.workspace.options_changed.emit()
    assert (np.abs(pixels_of(plan.grab().toImage()) - slid).max(axis=2) > 24).mean() < 0.002


def test_a_level_that_is_opened_is_not_seen_from_a_players_angle(designer):
    editing = designer.window.views.editing
    editing.look_as(vector([0, 1.65, 0]), 0, 0)
    designer.window.files.open_sample()
    assert editing.camera.pitch < -20


def test_the_plans_ruler_has_room_for_its_numbers(designer):
    designer.window.views.show_plan(True)
    plan = designer.window.views.plan
    plan.frame_box((vector([0, 0, -101]), vector([1, 0, -100])))
    settle()
    ruler = pixels_of(plan.viewport().grab().toImage())[:-40, : round(plan.corner.x()) - 3]
    assert count_near(ruler, "#8b93a3") > 30


def test_the_plan_keeps_its_width_while_it_is_hidden(designer):
    views = designer.window.views
    designer.keys("F3")
    handle = designer.on(views.handle(1))
    designer.drag(handle, handle - QPoint(150, 0))
    width = views.plan.width()
    assert width > views.viewport.width()
    designer.keys("F3")
    designer.play()
    designer.keys("Esc", "F3")
    assert views.plan.width() == pytest.approx(width, abs=2)
    designer.play()
    assert not views.shows_plan
    designer.keys("Esc")
    assert views.plan.width() == pytest.approx(width, abs=2)


def test_a_level_under_a_bare_roof_opens_with_the_roof_cut_away(designer):
    roof = floor(2.5, id="roof")
    designer.open(yard(wall(), roof)).click((4, 0, 4))
    assert designer.document.selection == {"floor"}
    designer.keys("Esc", "U")
    designer.click((4, 2.5, 4))
    assert designer.document.selection == {"roof"}
    designer.open(yard(wall(), roof, wall("upstairs", base=2.5))).click((4, 2.5, 4))
    assert designer.document.selection == {"roof"}


def test_play_leaves_the_plan_where_the_designer_has_worked(designer):
    designer.use_plan()
    designer.tool("room")
    designer.drag((-2, 0, -2), (4, 0, 3))
    before = designer.place_of((4, 0, 3))
    designer.keys("F5", "F5")
    assert not designer.window.play.is_active and (designer.place_of((4, 0, 3)) - before).manhattanLength() <= 2


def test_the_plan_alone_has_all_the_room_and_the_keys_until_a_game_needs_the_3d_view(designer):
    views = designer.window.views
    designer.keys("Shift+F3")
    designer.in_plan = True
    assert views.plan.width() == views.width() and views.plan.hasFocus()
    designer.tool("box")
    designer.drag((1, 0, 1), (3, 0, 3))
    game = designer.play()
    assert designer.viewport.width() == views.width() and not views.shows_plan
    designer.hold("W")
    wait_until(lambda: game.feet[2] < 5.9)
    designer.let_go("W")
    designer.keys("Esc")
    assert not designer.viewport.isVisible() and views.plan.hasFocus() and designer.steps == ["Draw box"]
    designer.keys("Shift+F3")
    assert designer.viewport.hasFocus() and views.shows_plan and designer.viewport.width() > views.plan.width()


def test_the_plan_says_when_something_new_stands_above_its_storey(designer):
    designer.use_plan()
    designer.click((5, 0, 5))
    said = []
    designer.workspace.said.connect(said.append)
    for height in (1, 9):
        designer.document.apply(Edit([Box(position=(0, height, 0), size=(1, 1, 1))]), "Add")
    assert said == ["That stands above this storey, so the plan does not show it."]
