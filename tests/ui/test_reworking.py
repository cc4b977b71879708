"""Openings, rooms, groups and parts, worked in the real window."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QToolButton

from leveleditor import Box, Cylinder, Level, Marker, Stairs, load
from leveleditor.editing import marks
from leveleditor.editing.openings import openings_of
from leveleditor.editing.part_library import own_parts_folder
from leveleditor.editing.tools.catalogue import TOOLS
from leveleditor.geometry.pieces import plain_pieces
from leveleditor.ui.widgets.basics import reveal
from tests.levels import count_near, floor, hue_is, wall, yard
from tests.ui.designer import SHIFT, dialog, pixels_of, settle, wait_until

DOORWAY = {"size": (1, 2, 1), "offset": (0, -0.25, 0)}


def room():
    sides = [wall("north", z=-3, length=6), wall("south", z=3, length=6)]
    sides += [wall("west", x=-3, length=6, yaw=90), wall("east", x=3, length=6, yaw=90)]
    return Level(objects=[floor(size=(6, 6)), Marker(position=(-2, 0, -2)), *sides, floor(-1, (20, 20), id="ground")])


def pillars():
    members = [
        item
        for n, x in enumerate((-4, 0, 4))
        for item in (
            Box(id=f"base{n}", position=(x, 0.25, 0), size=(2, 0.5, 2), group=f"g{n}"),
            Cylinder(id=f"shaft{n}", position=(x, 1.25, 0), radius=0.3, height=1.5, group=f"g{n}"),
        )
    ]
    return yard(*members)


def openings(designer, key="wall"):
    return [(*each.centre.round(3)[:2], *each.size.round(3)) for each in openings_of(designer[key])]


@pytest.mark.parametrize(
    ("typed", "tool"),
    [("rectangle", "rectangle"), ("quad", "rectangle"), ("scale", "resize"), ("cube", "box"), ("spawn", "start")],
)
def test_the_palette_knows_the_usual_names(designer, typed, tool):
    designer.command(typed)
    assert designer.window.interaction.tool_name == tool


def test_the_palette_opens_templates_and_samples(designer):
    designer.command("key and door")
    assert len(designer.document.with_role("key", "door")) == 2
    designer.command("sample playroom")
    assert designer.document.settings.name == "Playroom"


def test_a_rectangle_is_drawn_on_a_floor_on_a_wall_and_upright(designer):
    designer.open(yard(wall(z=-4, length=8))).tool("rectangle")
    designer.drag((1, 0, 1), (4, 0, 3))
    designer.drag((-2, 0.5, -4), (1, 2, -4))
    designer.drag((-5, 0, 2), (-3, 2, 2), held=SHIFT)
    assert [(item.position, item.rotation, item.size) for item in designer.new] == [
        ((2.5, 0.003, 2), (-90, 0, 0), (3, 2)),
        ((-0.5, 1.25, -3.997), (0, 0, 0), (3, 1.5)),
        ((-4, 1, 2), (0, 0, 0), (2, 2)),
    ]


def test_an_opening_is_selected_slid_resized_duplicated_and_deleted(in_either_view):
    designer = in_either_view.open(yard(wall(length=12, holes=[DOORWAY])))
    designer.click((0, 1, 0))
    assert designer.window.inspector.heading.text().startswith("Doorway")
    designer.drag((0, 1, 0), (-3, 1, 0))
    designer.drag((-2.5, 1, 0), (-1.5, 1, 0))
    assert openings(designer) == [(-2.5, 1, 2, 2)]
    designer.keys("Ctrl+D", "Right")
    assert openings(designer)[1] == (0.25, 1, 2, 2)
    designer.fill(designer.window.inspector.opening_form.editor("size.1"), "1.5")
    assert openings(designer)[1] == (0.25, 0.75, 2, 1.5)
    designer.keys("Del")
    assert openings(designer) == [(-2.5, 1, 2, 2)]
    assert designer.steps == [f"{verb} doorway" for verb in ("Move", "Resize", "Duplicate", "Nudge")] + [
        "Change height",
        "Delete doorway",
    ]


def test_an_opening_is_pasted_into_the_wall_under_the_pointer(designer):
    window = {"size": (2, 1, 1), "offset": (0, 0.25, 0)}
    designer.open(yard(wall(z=3, holes=[window]), wall("other", z=-5, length=12))).click((0, 1.5, 3))
    designer.keys("Ctrl+C")
    designer.hover((4, 0.5, -5))
    designer.keys("Ctrl+V")
    assert openings(designer, "other") == [(4, 1.5, 2, 1)]


def test_a_wall_is_pushed_and_the_room_follows(in_either_view):
    designer = in_either_view.open(room())
    designer.workspace.storeys.work_at(0)
    designer.keys("D")
    designer.drag((3, 2, 0), (6, 2, 0))
    assert [designer[key].size[0] for key in ("north", "south", "floor")] == [9, 9, 9]
    assert hue_is(designer.color_at((4.3, 0, -1.3)), "#6f7885", 0.2)
    designer.keys("Ctrl+Z")
    assert designer["floor"].size == (6, 6)


def test_the_brush_paints_the_side_that_is_clicked(designer):
    designer.open(yard(wall(length=8))).tool("paint")
    designer.workspace.set_options(color="#ff0000")
    designer.click((0, 1, 0))
    designer.hover((7, 0, 7))
    assert hue_is(designer.color_at((2, 1, 0)), "#ff0000")
    designer.camera.orbit(180, 0)
    assert hue_is(designer.color_at((2, 1, 0)), "#cdbfa6")


def test_pieces_are_joined_and_thickened_from_the_keyboard(designer):
    pieces = [
        *plain_pieces(wall(length=8, holes=[DOORWAY])),
        *plain_pieces(Stairs(position=(5, 1, 0), size=(2, 2, 4), steps=10)),
    ]
    designer.open(
        yard(*(type(each)(**{name: getattr(each, name) for name in ("position", "size")}) for each in pieces))
    )
    designer.keys("Ctrl+J", "Ctrl+T")
    dialog()
    designer.type("0.3")
    designer.keys("Return")
    designer.back_in_window()
    assert sorted(
        (item.shape, item.size, len(item.holes)) for item in designer.document.objects.values() if item.position[1]
    ) == [("box", (8, 2.5, 0.3), 1), ("stairs", (2, 2, 4), 0)]


def test_stairs_say_when_a_step_is_too_high(designer):
    designer.open(yard(Stairs(id="stairs", position=(0, 1, 0), size=(2, 2, 4), steps=10))).click((0, 0.2, 1.8))
    designer.fill(designer.field("steps"), "4")
    assert "Each step is 0.5 m high" in designer.window.inspector.warning.text()
    designer.picture()
    assert designer.viewport.labels.texts == ["4 steps of 0.5 m: too high for the pawn"]


def test_a_typed_size_keeps_the_base_and_the_openings(designer):
    slab = Box(id="slab", position=(5, 2.9, 5), rotation=(-90, 0, 0), size=(4, 4, 0.2))
    designer.open(yard(wall(holes=[DOORWAY]), slab)).document.select(["wall"])
    designer.fill(designer.field("size.1"), "4")
    assert (designer["wall"].position[1], openings(designer)) == (2, [(0, 1, 1, 2)])
    designer.document.select(["slab"])
    designer.fill(designer.field("size.2"), "0.6")
    assert designer["slab"].position[1] == 2.7


def test_a_group_has_a_position_and_a_rotation_of_its_own(designer):
    designer.open(pillars()).click((4, 2, 0))
    form = designer.window.inspector.group_form
    designer.fill(form.editor("position.1"), "3")
    designer.fill(form.editor("rotation.1"), "30")
    assert [(designer[key].position, designer[key].rotation[1]) for key in ("base2", "shaft2")] == [
        ((4, 3.25, 0), 30),
        ((4, 4.25, 0), 30),
    ]
    assert form.editor("rotation.1").text() == "30"


def test_pillars_are_linked_marked_and_all_given_a_capital(designer):
    designer.open(pillars()).click((0.8, 0.5, 0.8))
    assert not count_near(designer.picture(), marks.LINKED, 20)
    designer.keys("Ctrl+Shift+L")
    assert count_near(designer.picture(), marks.LINKED, 20) > 100
    designer.double_click((0.8, 0.5, 0.8))
    assert designer.document.selection == {"base1"}
    designer.keys("Ctrl+D")
    for axis, value in enumerate(("0", "2.25", "0")):
        designer.fill(designer.field(f"position.{axis}"), value)
    assert sorted(item.position for item in designer.new) == [(x, 2.25, 0) for x in (-4, 0, 4)]
    designer.click((-4, 2.5, 0))
    designer.fill(designer.window.inspector.group_form.editor("name"), "Pillar")
    designer.command("unlink")
    assert [bool(group.part) for group in designer.document.settings.groups] == [False, True, True]


def test_a_part_is_dragged_in_pictured_and_saved_for_other_levels(designer):
    panel = designer.window.parts
    reveal(panel)
    panel.show_shelf("shipped")
    settle()
    designer.picture()
    panel.refresh()
    for x in (-3, 3):
        designer.drag(
            designer.on(panel.list.viewport(), panel.list.visualItemRect(panel.list.item(0)).center()), (x, 0, 0)
        )
    assert [
        (group.name, group.position) for group in sorted(designer.document.settings.groups, key=lambda each: each.name)
    ] == [("Archway 1", (-3, 0, 0)), ("Archway 2", (3, 0, 0))]
    assert designer.window.interaction.tool_name == "move"
    designer.choose(panel.chooser, "In this level")
    assert [panel.list.item(row).text() for row in range(panel.list.count())] == ["Archway"]
    wait_until(lambda: pixels_of(panel.list.item(0).icon().pixmap(88, 50).toImage()).std() > 20)
    designer.command("save to my parts")
    assert (panel.shelf, panel.list.count()) == ("own", 1)
    assert load(own_parts_folder() / "Archway.json").groups[0].position == (0, 0, 0)
    panel.thumbnails.stop()


def test_a_swatch_is_for_the_next_room_while_a_tool_draws(designer):
    colors = designer.window.colors
    designer.tool("room")
    designer.drag((-6, 0, -4), (0, 0, 2))
    first = designer.new
    designer.click_on(colors.standard, colors.standard.cell(0).center())
    designer.click_on(colors.textures, colors.textures.cell(1).center())
    designer.drag((0, 0, -4), (6, 0, 2))
    assert designer.new[: len(first)] == first
    assert {(item.color, item.texture) for item in designer.new[len(first) :]} == {("#e5484d", "builtin:brick")}


def test_ctrl_a_in_a_filtered_outliner_selects_what_is_found(designer):
    outliner = designer.open(pillars()).window.outliner
    designer.fill(outliner.search, "cylinder")
    designer.click_on(outliner.view.viewport(), QPoint(60, 8))
    designer.keys("Ctrl+A")
    assert designer.document.selection == {"shaft0", "shaft1", "shaft2"}
    designer.click((7, 0, 7))
    designer.keys("Ctrl+A")
    assert len(designer.document.selection) == 8


def test_a_low_box_leaves_the_next_storey_and_the_plan_at_full_height(designer):
    designer.open(yard(Box(id="sign", position=(0, 2, 0), size=(1, 0.4, 1)))).tool("box")
    designer.fill(designer.window.options_bar.editors["block_height"], "0.3")
    designer.use_plan()
    designer.keys("Q")
    designer.drag((-2, 0, -2), (2, 0, 2))
    assert designer.document.selection == {"sign"}
    designer.keys("Ctrl+U")
    assert dialog().value.height == 2.5


@pytest.mark.parametrize("theme", ["Dark", "Light"])
def test_the_plan_draws_walls_solid_and_doorways_open_in_both_themes(own_window, designer, theme):
    box = designer.preferences()
    designer.choose(box.general.editor("Theme"), theme)
    box.accept()
    designer.back_in_window()
    designer.open(yard(wall(z=0.4, length=8, color="#ff0000", holes=[DOORWAY]))).use_plan()
    assert (designer.color_at((-8.6, 0, 4.3)).mean() > 200) == (theme == "Light")
    assert [hue_is(designer.color_at((x, 0, 0.4)), "#ff0000") for x in (-2.3, 0.2, 2.3)] == [True, False, True]


def test_the_tools_show_their_names_until_that_is_turned_off(own_window, designer):
    tools = designer.window.tool_box
    wide, button = tools.width(), tools.findChildren(QToolButton)[-1]
    assert button.toolButtonStyle() == Qt.ToolButtonStyle.ToolButtonTextUnderIcon
    box = designer.preferences()
    designer.click_on(tick := box.general.editor("Show the tools' names and keys"), QPoint(6, tick.height() // 2))
    box.accept()
    wait_until(lambda: tools.width() < 0.7 * wide)


@pytest.mark.parametrize("height", [620, 768, 1100])
def test_every_tool_shows_in_a_window_of_any_height(own_window, designer, height):
    window = designer.window
    window.resize(1366, height)
    wait_until(lambda: window.height() == height)
    buttons = [button for button in window.tool_box.findChildren(QToolButton) if button.defaultAction()]
    assert len(buttons) >= len(TOOLS)
    wait_until(
        lambda: all(button.visibleRegion().boundingRect() == button.rect() for button in buttons if button.text())
    )
