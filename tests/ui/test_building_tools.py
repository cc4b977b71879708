import pytest

from leveleditor import Box, Cylinder, Level, Rectangle, Sphere, Sprite, Torus, TorusKnot, simulate
from leveleditor.editing import marks
from leveleditor.geometry.volumes import volumes_of
from tests.levels import count_near, floor, hue_is, saved, wall, yard
from tests.ui.designer import CTRL, SHIFT, wait_until


def placing(objects):
    return sorted((item.position, item.size) for item in objects)


def labels(designer):
    return (designer.window.views.plan if designer.in_plan else designer.viewport).labels.texts


def test_the_pen_drags_one_wall_and_shows_its_length_and_angle(in_either_view):
    designer = in_either_view
    designer.tool("wall")
    designer.drag((-3.1, 0, 2.2), (1.2, 0, -1.1), release=False)
    designer.picture()
    assert labels(designer) == ["5 m   36.9°"]
    assert not designer.new
    designer.release((1.2, 0, -1.1))
    assert placing(designer.new) == [((-1, 1.25, 0.5), (5, 2.5))]
    assert designer.document.selected == designer.new
    assert designer.steps == ["Draw wall"]


def test_the_pen_clicks_a_chain_that_merges_and_ends_when_closed(in_either_view):
    designer = in_either_view
    designer.tool("wall")
    for x, z in ((-4, -4), (0, -4), (4, -4), (4, 0), (-4, -4), (6, 6)):
        designer.click((x, 0, z))
    assert sorted(item.size[0] for item in designer.new) == [4, 8, pytest.approx(80**0.5)]
    designer.keys("Esc")
    designer.click((6, 0, 2))
    assert len(designer.new) == 3


def test_the_brush_paints_along_grid_edges_and_the_eraser_splits(in_either_view):
    designer = in_either_view
    designer.tool("wall_brush")
    designer.drag((-4, 0, 0.2), (0, 0, -0.3), (4.1, 0, 0.1), (4, 0, -3))
    assert placing(designer.new) == [((0, 1.25, 0), (8, 2.5)), ((4, 1.25, -1.5), (3, 2.5))]
    designer.tool("wall_eraser")
    designer.drag((-1, 0, 0), (1, 0, 0))
    designer.click((4, 0, -2.5))
    assert placing(designer.new) == [((-2.5, 1.25, 0), (3, 2.5)), ((2.5, 1.25, 0), (3, 2.5)), ((4, 1.25, -1), (2, 2.5))]
    assert designer.steps == ["Paint walls", "Erase walls", "Erase walls"]


def test_floors_and_boxes_are_dragged_on_the_working_plane(in_either_view):
    designer = in_either_view.open(Level(objects=[floor(-1), wall(z=-8, base=-1, height=2)]))
    designer.tool("floor")
    designer.drag((1, -1, 1), (4, -1, 3))
    designer.tool("box")
    designer.drag((-4, -1, 1), (-2, -1, 4))
    assert placing(designer.new) == [((-3, 0, 2.5), (2, 2, 3)), ((2.5, -1, 2), (3, 2))]


def test_a_room_shares_a_wall_and_a_floor_and_may_have_a_ceiling(designer):
    designer.tool("room")
    designer.drag((-4, 0, -4), (0, 0, 0))
    assert len(designer.new) == 4
    designer.click_on(designer.window.options_bar.editors["ceiling"])
    designer.drag((0, 0, -4), (4, 0, 0))
    assert placing(designer.new) == [
        ((-4, 1.25, -2), (4, 2.5)),
        ((0, 1.25, -4), (8, 2.5)),
        ((0, 1.25, -2), (4, 2.5)),
        ((0, 1.25, 0), (8, 2.5)),
        ((2, 2.5, -2), (4, 4)),
        ((4, 1.25, -2), (4, 2.5)),
    ]


def walks_to(designer, ticks=300):
    return simulate(designer.document.level, [{"ticks": ticks, "move": [0, 1]}]).positions[-1]


@pytest.mark.parametrize("barrier", [wall(length=16), Box(id="wall", position=(0, 1.25, 0), size=(16, 2.5, 0.4))])
def test_a_click_cuts_a_doorway_that_the_pawn_fits(in_either_view, barrier):
    designer = in_either_view.open(yard(barrier))
    assert walks_to(designer)[2] > 0
    designer.tool("hole")
    designer.click((0, 1, 0.0 if designer.in_plan or isinstance(barrier, Rectangle) else 0.2))
    assert walks_to(designer)[2] < -4
    assert (designer.new, len(designer[barrier.id or "o0000001"].holes)) == ([], 1)


def test_a_drag_cuts_a_window_and_a_pit(designer):
    designer.open(yard(wall(length=8, color="#ff0000")))
    designer.tool("hole")
    designer.drag((-1, 1, 0), (1, 2, 0))
    designer.drag((-2, 0, 2), (2, 0, 4))
    designer.hover((7, 0, 7))
    assert not hue_is(designer.color_at((0.5, 1.5, 0)), "#ff0000")
    assert hue_is(designer.color_at((0.5, 0.5, 0)), "#ff0000")
    assert walks_to(designer, 120)[1] < -1


@pytest.mark.parametrize("tool", ["stairs", "ramp"])
def test_a_flight_climbs_to_the_next_storey_through_its_well(in_either_view, tool):
    designer = in_either_view.open(yard(floor(3, id="upper")))
    designer.tool(tool)
    designer.drag((0, 0, 4), (0, 0, -2))
    assert walks_to(designer)[1] == pytest.approx(3, abs=0.01)
    assert len(designer.steps) == 1


def test_stairs_join_the_two_surfaces_dragged_between(designer):
    designer.open(yard(Box(position=(0, 0.6, -4), size=(4, 1.2, 6))))
    designer.tool("stairs")
    designer.drag((0, 1.2, -1.2), (0, 0, 2))
    assert walks_to(designer, 250)[1] == pytest.approx(1.2, abs=0.01)
    assert len({item.group for item in designer.new}) == 1


@pytest.mark.parametrize(
    ("tool", "kind"),
    [
        ("sphere", Sphere),
        ("cylinder", Cylinder),
        ("ring", Cylinder),
        ("torus", Torus),
        ("knot", TorusKnot),
        ("sprite", Sprite),
    ],
)
def test_a_shape_is_stood_on_the_surface_and_sized_by_a_drag(designer, tool, kind):
    designer.open(yard(Box(position=(0, 0.5, 0), size=(6, 1, 6))))
    designer.tool(tool)
    designer.drag((1, 1, 1), (2.5, 1, 1))
    (item,) = designer.new
    assert (type(item), item.position[::2], getattr(item, "radius", 1.5)) == (kind, (1, 1), 1.5)
    assert 1 - 1e-6 <= volumes_of([item], designer.document.pawn).bounds()[0][:, 1].min() < 1.4


def test_pieces_placed_by_one_click_each_make_a_game(in_either_view):
    designer = in_either_view.open(yard(wall(length=16, z=-2)))
    for tool, spot in (
        ("coin", (0, 0, 4)),
        ("checkpoint", (0, 0, 3)),
        ("key", (0, 0, 2)),
        ("hazard", (4, 0, 4)),
        ("finish", (0, 0, -7)),
    ):
        designer.tool(tool)
        designer.click(spot)
    designer.tool("door")
    designer.click((0, 1.8, -2))
    played = simulate(designer.document.level, [{"ticks": 400, "move": [0, 1]}])
    assert (played.outcome, played.coins, played.keys, played.lives) == ("finished", 1, {"red"}, 3)
    assert {item.role for item in designer.new} == {"coin", "checkpoint", "key", "hazard", "finish", "door"}


def test_the_start_tool_moves_the_one_start_and_aims_it(designer):
    designer.tool("start")
    designer.drag((2, 0, 2), (-2, 0, 2))
    assert (designer["start"].position, designer["start"].rotation) == ((2, 0, 2), (0, 90, 0))
    assert not designer.new


def test_a_selected_key_is_linked_to_its_doors(designer):
    key = Sphere(id="key", role="key", key="blue", position=(-6, 1, 4), radius=0.3, color="#ffffff")
    doors = [
        wall("mine", 4, -4, role="door", key="blue", color="#ffffff"),
        wall("other", -4, -4, role="door", color="#ffffff"),
    ]
    designer.open(yard(key, *doors))
    designer.keys("Q")
    before = count_near(designer.picture(), "#3e7bfa", 12)
    designer.click(key.position)
    assert count_near(designer.picture(), "#3e7bfa", 12) > before + 150
    (link,) = designer.window.interaction.marks(designer.view, "3D")
    assert list(link.segments[-3, 1]) == list(doors[0].position)


def test_a_path_is_clicked_dragged_trimmed_and_previewed(designer):
    designer.open(yard(Sphere(id="stone", role="hazard", position=(-4, 1, 0), radius=0.5)))
    designer.tool("path")
    for spot in ((-4, 1, 0), (2, 1, 0), (2, 1, -4)):
        designer.click(spot)
    designer.drag((2, 1, 0), (3, 1, 2))
    designer.drag((2, 1, -4), (2, 3, -4), held=SHIFT)
    assert designer["stone"].motion.path == ((7, 0, 2), (6, 2, -4))
    designer.double_click((3, 1, 2))
    assert designer["stone"].motion.path == ((6, 2, -4),)
    first = designer.picture()
    assert wait_until(lambda: (designer.picture() != first).any())


def test_the_paint_brush_and_the_eyedropper(designer):
    designer.open(
        yard(
            wall("a", -4, length=2, texture="gone.png"), wall("b", 0, length=2), wall("c", 4, length=2, color="#00c000")
        )
    )
    designer.tool("eyedropper")
    designer.click((4, 1, 0))
    designer.tool("paint")
    designer.drag((-4, 1, 0), (0, 1, 0))
    assert [designer[name].color for name in ("a", "b", "floor")] == ["#00c000", "#00c000", "#6f7885"]
    assert hue_is(designer.color_at((-4, 1, 0)), "#00c000")
    assert designer.steps == ["Paint 2 objects"]
    designer.click((0, 0, 4), held=CTRL)
    assert designer.workspace.options.color == "#6f7885"


def test_the_ruler_measures_and_stays_until_esc(in_either_view):
    designer = in_either_view
    designer.tool("ruler")
    designer.drag((-3, 0, 0), (0, 0, 4))
    designer.keys("W")
    designer.picture()
    assert labels(designer) == ["5 m"]
    designer.keys("Esc")
    designer.picture()
    assert labels(designer) == []
    assert not designer.steps


def test_the_ghost_shows_where_the_pawn_fits_and_how_far_it_jumps(designer):
    designer.open(yard(wall("a", 0, yaw=90), wall("b", 0.5, yaw=90, height=1)))
    designer.keys("Ctrl+2")
    designer.tool("ghost")
    designer.hover((-4, 0, 0))
    assert count_near(designer.picture(), marks.GOOD) > 30
    assert {"walk 2.65 m", "run 4.64 m"} < set(labels(designer))
    designer.hover((0.25, 0, 1))
    designer.picture()
    assert "no room here" in labels(designer)


@pytest.mark.parametrize("key", ["Esc", "Ctrl+Z", "F5", "W"])
def test_a_drag_that_is_interrupted_leaves_no_trace(designer, key):
    designer.tool("box")
    designer.drag((-4, 0, -4), (-2, 0, -2))
    before = saved(designer.document)
    designer.drag((0, 0, 0), (3, 0, 3), release=False)
    designer.keys(key)
    designer.release((3, 0, 3))
    designer.window.play.leave()
    assert saved(designer.document) == before
    assert designer.steps == ["Draw box"]


@pytest.mark.parametrize("tool", ["stairs", "ramp"])
def test_a_flight_to_the_middle_of_a_block_ends_at_its_edge(designer, tool):
    designer.open(yard(Box(position=(0, 0.75, -4), size=(4, 1.5, 6))))
    designer.tool(tool)
    designer.drag((0, 0, 2), (0, 1.5, -4))
    assert walks_to(designer, 250)[1] == pytest.approx(1.5, abs=0.01)


def test_undo_in_a_chain_goes_back_one_point(designer):
    designer.tool("wall")
    for x, z in ((-4, 0), (0, 0), (0, -4)):
        designer.click((x, 0, z))
    designer.keys("Ctrl+Z")
    designer.click((0, 0, 4))
    assert [item.position for item in designer.new] == [(-2, 1.25, 0), (0, 1.25, 2)]


def test_a_view_from_the_side_says_why_it_cannot_be_drawn_in(designer):
    designer.keys("Ctrl+3", "1")
    designer.drag((-2, 1, 0), (2, 1, 0))
    assert "edge on" in designer.window.status.hint.text()


def test_a_colour_chosen_for_a_tool_does_not_paint_the_last_selection(designer):
    designer.open(yard(wall())).click((1, 2, 0))
    designer.tool("paint")
    swatches = designer.window.colors.standard
    designer.click_on(swatches, swatches.cell(0).center())
    assert not designer.steps


def test_a_doorway_goes_through_both_skins_of_a_wall_and_not_through_the_next_wall(designer):
    designer.open(yard(wall("near", length=16), wall("far", z=-0.2, length=16), wall("next", z=-2, length=16)))
    designer.tool("hole")
    designer.click((0, 1, 0))
    assert walks_to(designer)[2] == pytest.approx(-1.7, abs=0.01)


def test_a_room_that_overhangs_the_floor_adds_only_the_floor_that_is_missing(designer):
    designer.open(Level(objects=[Rectangle(rotation=(-90, 0, 0), size=(8, 8))]))
    designer.tool("room")
    designer.drag((0, 0, 0), (2, 0, -5))
    [floor] = [item for item in designer.new if item.rotation[0] == -90]
    assert (floor.position, floor.size) == ((1, 0, -4.5), (2, 1))


def test_a_hazard_is_dragged_out_from_corner_to_corner(designer):
    designer.keys("Z")
    designer.drag((2, 0, 1), (-2, 0, 2.5))
    [hazard] = designer.new
    assert (hazard.role, hazard.position[::2], hazard.size[::2]) == ("hazard", (0, 1.75), (4, 1.5))


def test_a_hazard_keeps_clear_of_a_wall_that_it_is_dragged_up_to(designer):
    designer.open(yard(wall(z=-2))).keys("Z")
    designer.drag((-1, 0, 1), (1, 0, -1.9))
    [hazard] = designer.new
    assert (hazard.position[::2], hazard.size[::2]) == ((0, -0.485), (2, 2.97))
