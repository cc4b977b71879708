import pytest
from msgspec.structs import replace
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QColorDialog

from leveleditor import Box, LevelError, Sphere, generate
from leveleditor.editing.edit import Edit
from leveleditor.ui.outliner import layers
from leveleditor.ui.tools.colors import PALETTE
from leveleditor.ui.widgets.basics import reveal
from leveleditor.ui.widgets.number_editor import parse_number
from tests.levels import count_near, hue_is, saved, wall, yard
from tests.ui.designer import CTRL, SHIFT, Button, dialog, pixels_of, settle, wait_until


@pytest.fixture
def two_walls(designer):
    designer.open(yard(wall("a", -3, name="West gate"), wall("b", 3, color="#ff0000")))
    designer.click((-3, 2, 0))
    designer.click((4, 2, 0), held=SHIFT)
    return designer


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1,5", 1.5),
        (" 2 + 3*4 ", 14),
        ("-.5", -0.5),
        ("(1,5+0.5)/4", 0.5),
        ("+=2", 12),
        ("*2", 20),
        ("007", 7),
        ("50%", 0.5),
        ("45°", 45),
        ("2^3 m", 8),
        ("1e3", 1000),
        ("1.05", 1.05),
    ],
)
def test_number_fields_do_arithmetic(text, value):
    assert parse_number(text)(10) == value


@pytest.mark.parametrize(
    "text", ["", "abc", "1/0", "/=0", "9^9^9", "1,2,3", "1e999", "__import__('os')", "True", "(" * 150, "1\0"]
)
def test_number_fields_refuse_the_rest(text):
    with pytest.raises(LevelError, match="is not a number"):
        parse_number(text)


def test_the_inspector_shows_mixed_values_and_edits_one_number_of_many_objects(two_walls):
    designer = two_walls
    assert (designer.field("position.0").text(), designer.field("position.0").placeholderText()) == ("", "mixed")
    assert designer.field("position.1").text() == "1.25"
    assert designer.window.inspector.heading.text().endswith("2 m apart")
    designer.fill(designer.field("position.2"), "0,5 * 3")
    designer.fill(designer.field("position.0"), "+= 1")
    assert [designer[name].position for name in "ab"] == [(-2, 1.25, 1.5), (4, 1.25, 1.5)]
    assert designer.viewport.hasFocus()


def test_a_refused_number_changes_nothing_and_says_why(two_walls):
    designer = two_walls
    designer.fill(designer.field("size.0"), "-2")
    assert "size must be more than 0" in designer.window.status.hint.text()
    assert (designer.field("size.0").selectedText(), designer.field("size.0").hasFocus()) == ("4", True)
    assert not designer.steps


def test_scrubbing_is_one_step_and_esc_takes_it_back(two_walls):
    designer = two_walls
    grip = designer.on(designer.field("position.0"))
    designer.drag(grip, grip + QPoint(40, 0), grip + QPoint(80, 0))
    assert [designer[name].position[0] for name in "ab"] == [-2, 4]
    designer.drag(grip, grip + QPoint(-60, 0), release=False)
    assert designer["b"].position[0] == 3.25
    designer.keys("Esc")
    designer.release(grip)
    assert designer["b"].position[0] == 4
    assert designer.steps == ["Change position"]


def test_text_left_in_a_field_goes_to_the_objects_that_it_was_typed_for(two_walls):
    designer = two_walls
    designer.click_on(designer.field("name"))
    designer.type("Gate")
    designer.click((0, 0, 4))
    assert [designer[name].name for name in ("a", "b", "floor")] == ["Gate", "Gate", ""]


def test_roles_bring_their_own_fields(designer):
    designer.open(yard(Sphere(id="ball", position=(0, 1, 0), radius=1))).click((0, 2, 0))
    assert not designer.field("fragile").isVisible()
    designer.choose(designer.field("role"), "Hazard")
    for path in ("fragile", "motion"):
        designer.click_on(designer.field(path), QPoint(8, 8))
    designer.fill(designer.field("motion.speed"), "9")
    assert (designer["ball"].fragile, designer["ball"].motion.speed) == (True, 9)
    designer.choose(designer.field("role"), "Door")
    designer.fill(designer.field("key_names"), "red, blue")
    assert (designer["ball"].motion.speed, designer["ball"].key) == (9, ("red", "blue"))


def test_properties_are_edited_as_json_and_bad_json_is_kept_for_fixing(two_walls):
    designer = two_walls
    designer.click_on(designer.field("properties"))
    box = dialog()
    designer.type('{"weight": 2.0 kg}')
    designer.keys("Tab", "Return")
    assert "Line 1" in box.note.text()
    box.text.setPlainText('{"weight": 2.0}')
    designer.keys("Return")
    assert b'"properties": {"weight": 2.0}' in saved(designer.document)


def test_the_texture_browser_offers_images_near_the_level(designer, tmp_path):
    (tmp_path / "art").mkdir()
    Image.new("RGB", (8, 8), "#00ff00").save(tmp_path / "art" / "moss.png")
    designer.open(yard(wall())).click((1, 2, 0))
    designer.answering(designer.naming(tmp_path / "level.json"))
    designer.keys("Ctrl+S")
    designer.back_in_window()
    designer.click_on(designer.field("texture"))
    browser = dialog()
    designer.type("moss")
    wait_until(lambda: count_near(pixels_of(browser.grab().toImage()), "#00ff00", 70) > 2000)
    designer.keys("Return")
    assert hue_is(designer.color_at((-1.5, 0.5, 0)), "#00ff00")
    Image.new("RGB", (8, 8), "#0000ff").save(tmp_path / "art" / "moss.png")
    designer.back_in_window()
    designer.keys("Ctrl+R", "Ctrl+S")
    assert '"texture": "art/moss.png"' in (tmp_path / "level.json").read_text()
    assert hue_is(designer.color_at((-1.5, 0.5, 0)), "#0000ff")


def test_level_settings_change_the_pawn_and_the_sky(designer):
    designer.fill(designer.field("pawn.height", "level"), "1")
    designer.fill(designer.field("pawn.radius", "level"), "3")
    designer.fill(designer.field("environment.horizon", "level"), "red")
    assert (designer.document.pawn.height, designer.document.pawn.radius) == (1, 0.3)
    assert designer.document.index.extent(["start"])[1][1] == 1
    assert designer.picture()[-1, 0, 0] > 3 * designer.picture()[-1, 0, 2]


def test_swatches_paint_and_select_by_colour(two_walls):
    designer, panel = two_walls, two_walls.window.colors
    designer.click_on(panel.own, panel.own.cell(panel.own.colors.index("#ff0000")).center(), button=Button.RightButton)
    assert designer.document.selection == {"b"}
    designer.click_on(panel.standard, panel.standard.cell(4).center())
    assert hue_is(designer.color_at((1.5, 0.5, 0)), PALETTE[4])
    assert set(panel.own.colors) == {PALETTE[4], "#cdbfa6", "#6f7885"}


def test_the_colour_picker_shows_live_and_cancel_takes_it_back(two_walls):
    designer, before = two_walls, saved(two_walls.document)
    designer.keys("Ctrl+K")
    picker = dialog()
    assert isinstance(picker, QColorDialog)
    designer.click_on(picker, QPoint(picker.width() - 120, 60))
    assert designer["a"].color == designer["b"].color == picker.currentColor().name()
    designer.keys("Esc")
    assert saved(designer.document) == before
    assert not designer.steps


def row_of(outliner, text):
    model = outliner.model
    row = next(row for row in range(model.rowCount()) if model.index(row).data().startswith(text))
    return outliner.view.viewport(), outliner.view.visualRect(model.index(row)).center()


def test_the_outliner_selects_searches_and_renames(two_walls, qtmodeltester):
    designer, outliner = two_walls, two_walls.window.outliner
    qtmodeltester.check(outliner.model)
    assert len(outliner.view.selectionModel().selectedRows()) == 2
    designer.click_on(*row_of(outliner, "Start"))
    designer.click_on(*row_of(outliner, "Floor"), held=CTRL)
    assert designer.document.selection == {"start", "floor"}
    designer.keys("Ctrl+F")
    designer.type("GATE wall")
    designer.keys("Return")
    assert designer.document.selection == {"a"}
    designer.keys("F2")
    designer.type("<b>Portal</b>")
    designer.keys("Return")
    assert designer["a"].name == "<b>Portal</b>"


def test_the_outliner_lists_a_level_alike_however_it_came_about(designer):
    model, pieces = designer.window.outliner.model, [wall("c", role="coin"), wall("z", role="finish"), wall("a")]
    for item in pieces:
        designer.document.apply(Edit([item]), "Add")
    assert model.entries == ["start", "z", "c", "floor", "a"]
    designer.open(designer.document.level)
    assert model.entries == ["start", "z", "c", "floor", "a"]


def test_a_group_is_one_thing_to_click_and_opens_to_a_double_click(two_walls):
    designer, outliner = two_walls, two_walls.window.outliner
    designer.keys("Ctrl+G", "Esc")
    designer.click((-4, 2, 0))
    assert designer.document.selection == {"a", "b"}
    designer.double_click((-4, 2, 0))
    assert designer.document.selection == {"a"}
    rows = outliner.model.rowCount()
    viewport, middle = row_of(outliner, "Group 1")
    designer.click_on(viewport, QPoint(8, middle.y()))
    assert outliner.model.rowCount() == rows + 2
    designer.keys("Ctrl+A", "Ctrl+Shift+G")
    assert not designer.document.settings.groups


def test_a_layer_takes_new_objects_and_hides_and_locks_them(designer):
    tree = designer.window.layers.tree

    def click(cell):
        designer.click_on(tree.viewport(), tree.visualRect(tree.model().index(1, cell)).center())

    designer.command("new layer")
    designer.type("Props")
    designer.keys("Return")
    designer.workspace.set_options(color="#ff0000")
    designer.tool("box")
    designer.drag((-1, 0, -1), (1, 0, 1))
    assert [item.layer for item in designer.new] == ["Props"]
    designer.keys("Q")
    click(layers.LOCK)
    designer.click((0, 2.5, 0))
    assert designer.document.selection == {"floor"}
    assert hue_is(designer.color_at((0.5, 2.5, 0.5)), "#ff0000")
    click(layers.EYE)
    assert not hue_is(designer.color_at((0.5, 2.5, 0.5)), "#ff0000")
    assert b'"layers": [{"name": "Props", "hidden": true, "locked": true}]' in saved(designer.document)


def test_isolating_hides_the_rest_and_is_no_edit(designer):
    designer.open(yard(wall(color="#ff0000"), Box(position=(5, 1, 0), size=(2, 2, 2)))).click((5, 2, 0))
    designer.keys("/")
    assert count_near(designer.picture(), "#ed0000") == 0
    designer.keys("/")
    assert count_near(designer.picture(), "#ed0000") > 500
    assert not designer.steps


def test_the_history_goes_back_and_forth_by_named_steps(two_walls):
    designer, history = two_walls, two_walls.window.history
    designer.keys("Right", "Ctrl+D", "Del")
    reveal(designer.window.docks["history"])
    settle()
    assert [history.item(row).text() for row in range(1, 4)] == [
        "Nudge 2 objects",
        "Duplicate 2 objects",
        "Delete 2 objects",
    ]
    for row, count in ((0, 4), (2, 6)):
        designer.click_on(history.viewport(), history.visualItemRect(history.item(row)).center())
        assert len(designer.document.objects) == count


def test_objects_are_copied_as_level_json_into_another_window(two_walls, open_window):
    two_walls.keys("Ctrl+C")
    assert '"format": "leveleditor"' in QApplication.clipboard().text()
    other = open_window()
    other.keys("Ctrl+V")
    assert sorted((item.position[0], item.name) for item in other.new) == [(-3, "West gate"), (3, "")]
    other.hover((2, 0, 4))
    other.keys("Ctrl+Shift+V")
    assert sorted(item.position for item in other.document.selected) == [(-1, 1.25, 4), (5, 1.25, 4)]
    QApplication.clipboard().setText("not a level")
    other.keys("Ctrl+V")
    assert "Nothing was pasted" in other.window.status.hint.text()


def test_the_generator_previews_and_gives_the_same_maze_as_the_api(own_window, designer):
    designer.keys("Ctrl+M")
    box = dialog()
    wait_until(lambda: box.picture.document)
    first = pixels_of(box.picture.grab().toImage())
    designer.click_on(box.form.rows[1].fields[1].editor)
    assert box.value.seed != 1
    designer.fill(box.form.editor("seed"), "1", "Tab")
    designer.fill(box.form.editor("width"), "0", "Tab")
    assert "Width must be" in box.note.text()
    for path, text in (("width", "7"), ("storeys", "2"), ("keys", "1")):
        designer.fill(box.form.editor(path), text, "Tab")
    wait_until(lambda: box.picture.document and len(box.picture.document.settings.storeys) == 2)
    assert (pixels_of(box.picture.grab().toImage()) != first).any()
    designer.keys("Return")
    assert designer.document.level == generate(7, 10, 1, loops=0.1, storeys=2, keys=1)
    assert designer.steps == ["Generate maze"]


def test_a_storey_is_added_as_a_copy_and_the_plan_shows_one_at_a_time(designer):
    designer.open(yard(wall(color="#ff0000")))
    designer.keys("Ctrl+U")
    dialog()
    designer.keys("Return")
    designer.back_in_window()
    assert sorted(item.position[1] for item in designer.new) == [2.5, 3.75]
    designer.use_plan()
    designer.workspace.set_options(color="#00ff00")
    designer.tool("wall")
    designer.drag((-5, 0, 3), (5, 0, 3))
    designer.keys("Esc", "Esc")
    assert designer.new[-1].position[1] == 3.75
    assert count_near(designer.picture(), "#00ff00") > 100
    designer.keys("Ctrl+Down")
    assert count_near(designer.picture(), "#00ff00") == 0
    designer.in_plan = False
    assert count_near(designer.picture(), "#00ed00") == 0
    assert hue_is(designer.color_at((1, 1, 0)), "#ff0000")


def test_typed_text_is_not_carried_over_to_a_selection_made_in_a_panel(two_walls):
    designer, swatches = two_walls, two_walls.window.colors.own
    designer.fill(designer.field("position.2"), "7", "Up")
    designer.keys("Ctrl+A")
    designer.type("9")
    designer.click_on(swatches, swatches.cell(swatches.colors.index("#6f7885")).center(), button=Button.RightButton)
    designer.click((0, 0, 4))
    assert [designer[name].position[2] for name in ("a", "b", "floor")] == [9, 9, 0]
    designer.keys("Ctrl+Z")
    assert designer["a"].position[2] == 7.05


def test_walls_and_boxes_share_one_size_row(designer):
    designer.open(yard(wall(), Box(id="box", size=(1, 1, 1)))).keys("Ctrl+A")
    designer.fill(designer.field("size.0"), "3")
    designer.fill(designer.field("size.2"), "5")
    assert (designer["wall"].size, designer["box"].size) == ((3, 2.5), (3, 1, 5))


def test_the_inspector_says_when_a_door_has_no_key(designer):
    designer.open(yard(wall(role="door", key="<i>blue"))).click((1, 2, 0))
    assert designer.window.inspector.warning.text() == 'No key is named "<i>blue".'


def test_a_generated_maze_is_all_shown_whatever_was_hidden(designer):
    designer.open(generate(5, 5)).keys("Ctrl+A", "H", "Ctrl+M")
    dialog()
    designer.keys("Return")
    assert not designer.workspace.visibility.hidden


def test_a_maze_takes_nothing_from_a_sample_but_keeps_the_designers_own_sky(own_window, designer):
    designer.window.files.open_sample()
    designer.keys("Ctrl+M")
    dialog()
    designer.keys("Return")
    assert (designer.document.level, designer.window.files.name) == (generate(10, 10, 1, loops=0.1), "Untitled")
    designer.back_in_window()
    designer.fill(designer.field("environment.sky", "level"), "#102030")
    designer.keys("Ctrl+M")
    designer.fill(dialog().form.editor("seed"), "2")
    assert (designer.steps[-1], designer.document.settings.environment.sky) == ("Generate maze", "#102030")


def test_the_inspector_follows_each_edit_to_a_large_selection(two_walls, monkeypatch):
    monkeypatch.setattr("leveleditor.ui.inspector.panel._MAX_READ_WHOLE", 0)
    designer, document = two_walls, two_walls.document
    document.select(document.objects)

    def shown():
        settle()
        return {path: designer.field(path).text() for path in ("name", "opacity", "position.0", "position.1")}

    shown()
    for fields in ({"name": "All"}, {"opacity": 0.5, "position": (1, 2, 3)}, {"name": ""}, None, None):
        document.apply(
            Edit([replace(item, **fields) for item in document.selected]), "Edit"
        ) if fields else document.undo()
        followed = shown()
        document.select(())
        settle()
        document.select(document.objects)
        assert shown() == followed
    assert followed["name"] == "All"


def test_all_panels_hide_and_come_back_as_they_were(designer):
    docks, views = designer.window.docks, designer.window.views
    designer.command("Layers")
    before = docks.shown, views.width(), docks["outliner"].height()
    designer.keys("Shift+F2")
    assert not docks.shown and views.width() > before[1] + 300
    designer.keys("Shift+F2", "F8", "F8")
    assert (docks.shown, views.width()) == before[:2]
    assert docks["outliner"].height() >= before[2] - 10


def test_placing_a_sign_shows_the_inspector(designer):
    reveal(designer.window.problems)
    designer.tool("sign")
    designer.click((2, 0, 2))
    assert not designer.window.inspector.visibleRegion().isEmpty()


def test_a_colour_that_is_only_on_a_back_is_listed_and_selects_its_wall(designer):
    panel = designer.open(yard(wall(back={"color": "#ffee00"}))).window.colors
    wait_until(lambda: "#ffee00" in panel.own.colors)
    designer.click_on(panel.own, panel.own.cell(panel.own.colors.index("#ffee00")).center(), button=Button.RightButton)
    assert [item.back.color for item in designer.document.selected] == ["#ffee00"]
