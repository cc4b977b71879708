import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from leveleditor import Box, Level, Sphere, load
from leveleditor.editing import marks
from leveleditor.geometry.arrays import AXES, vector
from tests.levels import count_near, floor, hue_is, saved, wall, yard
from tests.ui.designer import ALT, CTRL, SHIFT, Button, dialog

CRATE = Box(id="crate", position=(0, 1, 0), size=(2, 2, 2), color="#2040ff")


@pytest.fixture
def with_crate(designer):
    designer.open(yard(CRATE)).click((0, 2, 0))
    return designer


def test_clicks_select_add_toggle_and_reach_behind(in_either_view):
    designer = in_either_view.open(yard(CRATE, wall(x=5)))
    designer.keys("Q")
    selection = []
    for spot, held in (((0, 2, 0), None), ((5, 2, 0), SHIFT), ((0, 2, 0), CTRL), ((0, 2, 0), ALT), ((0, 2, 0), ALT)):
        designer.click(spot, *([held] if held else []))
        selection.append(set(designer.document.selection))
    assert selection == [{"crate"}, {"crate", "wall"}, {"wall"}, {"crate"}, {"floor"}]
    assert count_near(designer.picture(), marks.SELECTION) > 300
    assert not designer.steps


def test_a_rubber_band_selects(in_either_view):
    designer = in_either_view.open(yard(CRATE, wall(x=5, length=2)))
    middle = designer.place_of(CRATE.position)
    designer.drag(middle - QPoint(50, 60), middle + QPoint(50, 60))
    assert designer.document.selection == {"crate"}


@pytest.mark.parametrize("axis", range(3))
def test_an_arrow_moves_along_its_axis_by_grid_steps(with_crate, axis):
    grip = with_crate.gizmo(*AXES[axis] * 0.8)
    with_crate.drag(grip, grip + AXES[axis] * 2.7)
    assert with_crate["crate"].position == tuple(CRATE.position + AXES[axis] * 3)
    assert with_crate.steps == ["Move box"]


def test_a_tile_moves_in_its_plane_and_ctrl_frees_it(with_crate):
    grip = with_crate.gizmo(0.37, 0, 0.37)
    with_crate.drag(grip, grip + vector([2.4, 0, -3.4]), held=CTRL)
    assert with_crate["crate"].position == pytest.approx((2.4, 1, -3.4), abs=0.08)


def test_local_axes_follow_the_object(designer):
    designer.open(yard(wall(yaw=30))).click((0, 2, 0))
    designer.keys("L")
    along = vector([3**0.5 / 2, 0, -0.5])
    designer.drag(designer.gizmo(*along * 0.8), designer.gizmo(*along * 0.8) + along * 2)
    assert designer["wall"].position == pytest.approx((3**0.5, 1.25, -1))


def test_the_selection_slides_by_its_body_and_snaps_flush(in_either_view):
    designer = in_either_view.open(yard(Box(id="crate", position=(0, 1, 0), size=(4, 2, 4)), wall(x=-5.3, yaw=90)))
    designer.click((-1.5, 2, -1.5))
    designer.drag((-1.5, 2, -1.5), (-4.7, 2, -1.5))
    assert designer["crate"].position == (-3.3, 1, 0)


def test_a_ring_turns_by_the_angle_step(in_either_view):
    designer = in_either_view.open(yard(wall()))
    designer.click((1, 2, 0))
    designer.keys("E")
    designer.drag(
        designer.gizmo(0, 0, 1) if designer.in_plan else designer.gizmo(0.6, 0, 0.8),
        designer.gizmo(*((0.7, 0, 0.7) if designer.in_plan else (0.98, 0, 0.17))),
    )
    assert designer["wall"].rotation == (0, 45, 0)
    assert designer.steps == ["Rotate wall"]


def test_a_side_is_dragged_while_the_opposite_one_stays(in_either_view):
    designer = in_either_view.open(yard(wall()))
    designer.click((1, 2, 0))
    designer.keys("R")
    designer.drag((2, 1.25, 0), (5.1, 1.25, 0))
    assert (designer["wall"].position, designer["wall"].size) == ((1.5, 1.25, 0), (7, 2.5))
    designer.drag((5, 1.25, 0), (4, 1.25, 0), held=SHIFT)
    assert (designer["wall"].position, designer["wall"].size) == ((1.5, 1.25, 0), (5, 2.5))


def test_a_ball_is_resized_from_its_top_and_stays_on_the_floor(designer):
    designer.open(yard(Sphere(id="ball", position=(0, 1, 0), radius=1))).click((0, 2, 0))
    designer.keys("R")
    designer.drag((0, 2, 0), (0, 4, 0))
    assert (designer["ball"].position, designer["ball"].radius) == ((0, 2, 0), 2)


def test_a_collider_has_handles_of_its_own(with_crate):
    designer = with_crate
    designer.click_on(designer.field("collider"), QPoint(8, 8))
    designer.keys("R")
    knob = next(h for h in designer.window.interaction.tool.handles(designer.view) if h.color == marks.VOLUME).segments[
        0, 0
    ]
    designer.drag(knob, knob + AXES[0] * 2)
    assert (designer["crate"].collider.size, designer["crate"].collider.offset) == ((4, 2, 2), (1, 0, 0))
    assert designer["crate"].size == CRATE.size


def test_both_objects_turn_yellow_while_one_is_dragged_into_the_other(designer):
    designer.open(yard(CRATE, wall(x=4, length=8, yaw=90, color="#ff0000"))).click((0, 2, 0))
    designer.keys("V")
    grip, far_end = designer.gizmo(0.8, 0, 0), (4, 2, 3.5)
    designer.drag(grip, grip + vector([3, 0, 0]), release=False)
    assert count_near(designer.picture(), marks.OVERLAP) == 0
    designer.hover(grip + vector([4, 0, 0]))
    assert hue_is(designer.color_at(far_end), marks.OVERLAP, 0.2)
    assert hue_is(designer.color_at((4.6, 2, -0.6)), marks.OVERLAP, 0.2)
    designer.release(grip + vector([4, 0, 0]))
    assert hue_is(designer.color_at(far_end), "#ff0000", 0.2)
    assert count_near(designer.picture(), marks.OVERLAP) > 100
    designer.keys("Ctrl+Z")
    assert count_near(designer.picture(), marks.OVERLAP) == 0


def test_deleting_or_saving_in_mid_drag_does_no_harm(with_crate, tmp_path):
    designer, before = with_crate, with_crate.document.level
    designer.window.files.path = tmp_path / "level.json"
    grip = designer.gizmo(0.8, 0, 0)
    designer.drag(grip, grip + vector([3, 0, 0]), release=False)
    designer.keys("Ctrl+S", "Del")
    designer.hover(grip)
    designer.release(grip + vector([3, 0, 0]))
    assert load(tmp_path / "level.json") == before
    assert designer.steps == ["Delete box"]
    designer.keys("Ctrl+Z")
    assert designer.document.level == before


def test_keys_nudge_by_the_grid_and_a_held_key_is_one_step(with_crate):
    designer = with_crate
    designer.keys("Right", "Up", "]", "PgUp", "Shift+Left")
    assert designer["crate"].position == (0.95, 3, -1)
    designer.hold("Down")
    for _ in range(3):
        repeat = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Down, Qt.KeyboardModifier.NoModifier, autorep=True)
        QApplication.sendEvent(designer.window.windowHandle(), repeat)
    designer.let_go("Down")
    assert designer["crate"].position == (0.95, 3, 7)
    assert len(designer.steps) == 5
    designer.keys("End")
    assert designer["crate"].position == (0.95, 1, 7)


def test_turns_and_mirrors_by_key_give_back_the_same_bytes(designer):
    designer.open(yard(wall(x=1.234567, yaw=17.5), CRATE))
    before = saved(designer.document)
    designer.keys("Ctrl+A", "T")
    assert saved(designer.document) != before
    designer.keys("T", "T", "T", "Shift+X", "Shift+Z", "Shift+Z", "Shift+X")
    assert saved(designer.document) == before


def test_align_from_the_palette_and_duplicate_from_the_context_menu(designer):
    designer.open(yard(CRATE, wall(x=5, length=2)))
    designer.click((0, 2, 0))
    designer.click((5, 2, 0), held=SHIFT)
    designer.command("align greatest x")
    assert designer["crate"].position == (5, 1, 0)
    designer.click((5, 2, 0), button=Button.RightButton)
    menu = dialog()
    designer.click_on(menu, menu.actionGeometry(designer.window.commands["duplicate"]).center())
    assert sorted(item.position for item in designer.new) == [(6, 1, 1), (6, 1.25, 1)]


def test_an_array_is_previewed_and_then_added_in_one_step(with_crate):
    designer = with_crate
    designer.keys("Shift+A")
    form = dialog().form
    designer.fill(form.editor("count"), "3", "Tab")
    designer.fill(form.editor("step.0"), "-3", "Tab")
    assert hue_is(designer.color_at((-6, 2, 0.5)), CRATE.color, 0.15)
    assert not designer.new
    designer.keys("Return")
    assert [item.position for item in designer.new] == [(-3, 1, 0), (-6, 1, 0)]
    assert designer.steps == ["Array"]


def test_the_inspector_follows_a_drag_and_its_cancelling(with_crate):
    grip = with_crate.gizmo(0.8, 0, 0)
    with_crate.drag(grip, grip + vector([3, 0, 0]), release=False)
    assert with_crate.field("position.0").text() == "3"
    with_crate.keys("Esc")
    assert with_crate.field("position.0").text() == "0"
    with_crate.release(grip)


def test_a_right_click_is_about_what_was_clicked(designer):
    designer.open(yard(CRATE)).click((0, 2, 0), button=Button.RightButton)
    assert designer.window.commands["delete"] in dialog().actions()
    assert designer.document.selection == {"crate"}


def test_typing_in_a_fresh_dialog_replaces_its_number_and_is_previewed_at_once(with_crate):
    with_crate.keys("Shift+A")
    box = dialog()
    with_crate.type("6")
    assert box.note.text() == "Adds 5 objects."
    assert len(with_crate.window.interaction.proposal.edit.put) == 6
    with_crate.keys("Return")
    assert len(with_crate.new) == 5


def test_a_drag_past_the_edge_of_the_world_is_refused_with_the_plan_open(designer):
    designer.open(
        Level(objects=[floor(x=999_999), Box(id="crate", position=(999_999, 1, 0), size=(2, 2, 2))])
    ).use_plan()
    designer.click((999_999, 2, 0))
    designer.drag((999_998.2, 2, -0.8), (1_000_000.4, 2, -0.8))
    assert "position must be" in designer.window.status.hint.text()
    assert not designer.steps
