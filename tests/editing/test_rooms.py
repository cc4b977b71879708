"""Reworking walls and rooms with the tools, in the plan."""

from itertools import pairwise

import numpy as np
import pytest
from msgspec.structs import replace

from leveleditor import Box, Level, Rectangle, Stairs, generate
from leveleditor.editing.building.drawing import thickened
from leveleditor.editing.building.joining import joined
from leveleditor.editing.building.painting import shows_back
from leveleditor.editing.building.rooms import Room
from leveleditor.editing.document import Document
from leveleditor.editing.edit import Edit
from leveleditor.editing.operations.arrange import line_array
from leveleditor.editing.operations.grouping import made_part
from leveleditor.editing.picking import Pointer
from leveleditor.editing.proposal import Proposal
from leveleditor.editing.snapping import Snap
from leveleditor.editing.workspace import Workspace
from leveleditor.geometry.arrays import vector
from leveleditor.geometry.pieces import plain_pieces
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.words import kind_of
from tests.editing.house import THICKNESSES, area_of, flaws, house, is_solid, of_kind
from tests.editing.plan import PLAN, Plan
from tests.levels import floor, saved, wall


def test_thick_walls_meet_with_no_gap_and_no_overlap():
    plan = house(0.3, ceiling=False)
    walls = of_kind(plan, "wall")
    assert len(walls) == 5
    assert sum(item.size[0] * item.size[2] for item in walls) == pytest.approx(12.3 * 6.3 - 2 * 5.7 * 5.7)
    assert is_solid(walls, (-6.14, 1, -3.14), (6.14, 1, 3.14), (0, 1, 2.9), (-6.16, 1, 0)) == [True, True, True, False]
    assert not plan.workspace.overlaps.pairs


@pytest.mark.parametrize("end", [(4, 3), (4, -1), (-3, 3), (0, 4)])
def test_thick_walls_leave_no_gap_at_a_slant(end):
    plan = Plan(ground=False)
    plan.workspace.set_options(wall_thickness=0.4)
    plan.draw("wall", (-4, 0), (0, 0))
    plan.draw("wall", (0, 0), end)
    around = [(0.19 * np.cos(turn), 1, 0.19 * np.sin(turn)) for turn in np.linspace(0, 6.28, 40)]
    assert all(is_solid(plan.document.objects.values(), *around))
    thin = thickened(plan.document, plan.document.level.objects, 0, None)
    assert sorted(round(item.size[0], 4) for item in thin.put) == sorted([4, round(np.hypot(*end), 4)])


def test_thickening_and_thinning_again_gives_the_same_walls():
    plan = house()
    plan.draw("door", (0, 0), (0, 0))
    before = saved(plan.document)
    for thickness in (0.4, 0.2, 0):
        plan.document.apply(thickened(plan.document, plan.document.level.objects, thickness, thickness), "Thickness")
        assert (area_of(plan, -3, 0), plan.floor_area(0), flaws(plan)) == (36, 72, [])
        assert is_solid(of_kind(plan, "wall"), (thickness / 2, 1, 0), (thickness / 2, 1, 1)) == [False, True]
    assert saved(plan.document) == before


@THICKNESSES
@pytest.mark.parametrize("distance", [4, -2])
def test_pushing_moves_only_this_rooms_stretch_and_pushing_back_undoes_it(thickness, distance):
    plan = house(thickness)
    before = len(plan.document.objects)
    plan.draw("push", (3, 3), (3, 3 + distance))
    assert (area_of(plan, -3, 0), area_of(plan, 3, 0)) == (36, 36 + 6 * distance)
    assert plan.floor_area(0) == plan.floor_area(2.5) == 72 + 6 * distance
    assert is_solid(of_kind(plan, "wall"), (-3, 1, 3), (3, 1, 3)) == [True, False]
    assert flaws(plan) == []
    plan.draw("push", (3, 3 + distance), (3, 3))
    assert (area_of(plan, 3, 0), plan.floor_area(0), len(plan.document.objects)) == (36, 72, before)


@THICKNESSES
def test_a_wall_between_rooms_takes_its_door_and_moves_both_floors(thickness):
    plan = house(thickness)
    plan.draw("door", (0, 1), (0, 1))
    plan.draw("push", (0, -1.5), (2, -1.5))
    assert sorted(item.size[0] for item in of_kind(plan, "floor")) == [4, 4, 8, 8]
    assert of_kind(plan, "door")[0].position == (2, 1.05, 1)
    assert is_solid(of_kind(plan, "wall"), (2, 1, 1), (2, 1, -1)) == [False, True]


@THICKNESSES
def test_a_corner_is_dragged(thickness):
    plan = house(thickness)
    plan.draw("push", (6, 3), (8, 6))
    assert (area_of(plan, -3, 0), area_of(plan, 3, 0), plan.floor_area(0)) == (36, 72, 108)
    assert plan.document.history.last_done.label == "Move corner"


def test_a_shared_floor_gains_only_the_rooms_strip_and_keeps_to_the_walls_upstairs():
    plan = house(ceiling=False)
    plan.draw("floor", (-6, -3), (6, 3), 2.5)
    plan.draw("wall", (-6, 3), (6, 3), 2.5)
    plan.draw("push", (3, 3), (3, 5))
    assert plan.floor_area(2.5) == 72 + 12
    plan.draw("push", (3, 5), (3, 1))
    assert (plan.floor_area(0), plan.floor_area(2.5)) == (60, 72)


@THICKNESSES
def test_a_shared_floor_follows_a_wall_that_is_pushed_again_and_again(thickness):
    plan = Plan()
    plan.workspace.set_options(wall_thickness=thickness)
    plan.draw("room", (-8, 0), (8, 8))
    plan.draw("room", (-8, -8), (8, 0))
    for old, new in pairwise([8, 6, 5, 2, 4, 3, 8]):
        plan.draw("push", (old, 4), (new, 4))
        assert plan.floor_area(0) == 256 - 8 * (8 - new)


def test_a_wall_is_not_pushed_through_the_far_side_of_its_room():
    plan = house()
    before = saved(plan.document)
    plan.draw("push", (6, 0), (-9, 0))
    assert saved(plan.document) == before


@THICKNESSES
@pytest.mark.parametrize("seed", range(6))
def test_rooms_stay_closed_and_floored_through_any_pushes(thickness, seed):
    plan, rng = house(thickness), np.random.default_rng(seed)
    for _ in range(8):
        side = rng.choice(Room.around(plan.workspace.site_around(0), complex(rng.choice([-3, 3]), 0.1)).sides)
        grip = (side.start + side.end) / 2 + side.inward * 0.05
        to = grip + side.inward * rng.choice([-2, -1, 1])
        if (
            min(abs(((each - to) / side.inward).real) for each in (-3, 3)) > 1.2
            and abs(side.end - side.start) > 1.5
            and abs(to) < 11
        ):
            plan.draw("push", (grip.real, grip.imag), (to.real, to.imag))
        areas = area_of(plan, -3, 0.1), area_of(plan, 3, 0.1)
        assert all(areas)
        assert sum(areas) == plan.floor_area(0) == plan.floor_area(2.5)
        assert flaws(plan) == []


def test_a_short_thick_wall_is_called_a_wall_and_a_step_is_not():
    assert [kind_of(Box(size=size)) for size in ((2.75, 2.5, 0.5), (2, 1.2, 0.5))] == ["wall", "box"]


def test_a_free_end_is_dragged():
    plan = Plan(wall(length=4))
    plan.draw("push", (2, 0), (5, 0))
    assert (plan.document.objects["wall"].position[0], plan.document.objects["wall"].size[0]) == (1.5, 7)


@THICKNESSES
def test_a_rooms_inside_is_painted_and_the_next_room_is_not(thickness):
    plan = house(thickness)
    plan.workspace.set_options(color="#ff0000")
    plan.draw("paint", (3, 0), (3, 0), shift=True)
    painted = [item for item in plan.document.level.objects if item.back]
    assert sorted(map(kind_of, painted)) == ["floor"] * 2 + ["wall"] * 4
    for item in painted:
        front = volumes_of([item], Level().pawn).axes[0, :, 2]
        inside = item if front @ (vector([3, 1, 0]) - item.position) > 0 else item.back
        assert (inside.color, item.color != item.back.color) == ("#ff0000", True)
    assert (area_of(plan, -3, 0), area_of(plan, 3, 0), flaws(plan)) == (36, 36, [])


@THICKNESSES
@pytest.mark.parametrize("has_notch", [False, True])
def test_painting_a_room_cuts_its_part_out_of_a_shared_floor_and_leaves_its_pit_alone(thickness, has_notch):
    plan = Plan()
    plan.workspace.set_options(wall_thickness=thickness, color="#ff0000")
    notch = [(5, 0), (2, 0), (2, 3)] if has_notch else [(5, 3)]
    for start, end in pairwise([(-5, -10), (5, -10), *notch, (-5, 3), (-5, -10)]):
        plan.draw("wall", start, end)
    plan.draw("floor", (-5, -10), (5, -8))
    plan.draw("hole", (-2, -4), (2, -2))
    plan.draw("hazard", (0, -3), (0, -3))
    (hazard,), area = of_kind(plan, "hazard"), plan.floor_area(0)
    assert hazard.size[::2] == (4, 2) and hazard.position[1] < -0.5
    plan.workspace.set_options(color="#00ff00")
    plan.draw("paint", (0, -6), (0, -6), shift=True)
    green = [item for item in of_kind(plan, "floor") if item.color == "#00ff00"]
    spots = (0, 0, -9), (-4, 0, 2), (4, 0, 2), (6, 0, 0), (0, 0, -3)
    assert is_solid(green, *spots) == [True, True, not has_notch, False, False]
    assert (of_kind(plan, "hazard"), plan.floor_area(0), flaws(plan)) == ([hazard], area, [])


@THICKNESSES
@pytest.mark.parametrize("seed", range(5))
def test_painted_rooms_keep_their_paint_through_pushes(thickness, seed):
    plan, rng = house(thickness, ceiling=False), np.random.default_rng(seed)
    plan.draw("room", (-6, 3), (6, 9))
    colors = {(-3, 0): "#ff0000", (3, 0): "#00ff00", (0, 6): "#0000ff"}
    for spot, color in colors.items():
        plan.workspace.set_options(color=color)
        plan.draw("paint", spot, spot, shift=True)
    before = plan.document.history.position
    for spot in rng.permutation(list(colors)):
        side = rng.choice(Room.around(plan.workspace.site_around(0), complex(*spot)).sides)
        grip = side.start * 0.6 + side.end * 0.4 + side.inward * 0.05
        to = grip + side.inward * rng.choice([-1, 1])
        plan.draw("push", (grip.real, grip.imag), (to.real, to.imag))
        for middle, color in colors.items():
            room = Room.around(plan.workspace.site_around(0), complex(*middle))
            faces = [(each.item, vector([side.inward.real, 0, side.inward.imag])) for side, each in room.walls()]
            assert {(item.back if shows_back(item, way) else item).color for item, way in faces} == {color}
    assert plan.document.history.position == before + 3 and flaws(plan) == []


@pytest.mark.parametrize("paints_first", [True, False])
def test_a_corner_that_juts_into_a_painted_room_has_its_paint_on_every_face(paints_first):
    plan = house(0.5, ceiling=False)
    plan.draw("wall", (0, 0), (6, 0))
    plan.workspace.set_options(color="#00ff00")
    steps = [
        lambda: plan.draw("paint", (-3, 0), (-3, 0), shift=True),
        lambda: plan.draw("push", (0.2, 1.5), (2.2, 1.5)),
    ]
    for step in steps if paints_first else steps[::-1]:
        step()
    # A wall's ends have its front's colour.
    assert [item.color for item in of_kind(plan, "wall") if is_solid([item], (-0.24, 1, 0.24))[0]] == ["#00ff00"]


def test_a_double_click_on_a_floor_selects_its_room():
    plan = house()
    plan.draw("coin", (3, 1), (3, 1))
    plan.draw("coin", (-3, 1), (-3, 1))
    plan.interaction.use("select")
    plan.interaction.double_click(Pointer(PLAN, 580, 460, band=plan.workspace.storeys.band))
    assert sorted(map(kind_of, plan.document.selected)) == ["coin", "floor", "floor", "wall", "wall", "wall", "wall"]
    assert all(item.position[0] >= 0 for item in plan.document.selected)


@pytest.mark.parametrize("yaw", [0, 37])
def test_joining_gives_back_the_objects_that_pieces_came_from(yaw):
    holes = [{"size": (1, 2.1, 1), "offset": (-2, -0.2, 0)}, {"size": (2, 1, 1), "offset": (1, 0.25, 0)}]
    wholes = [
        wall(length=8, yaw=yaw, holes=holes),
        Box(position=(0, 1.25, 9), rotation=(0, yaw, 0), size=(8, 2.5, 0.2), holes=holes),
        Rectangle(position=(20, 0, 0), rotation=(-90, yaw, 0), size=(8, 8), holes=holes[1:]),
        Stairs(position=(-20, 1, 0), rotation=(0, yaw, 0), size=(2, 2, 4), steps=12),
    ]
    workspace = Workspace(
        Document(Level(objects=[replace(piece, id="") for item in wholes for piece in plain_pieces(item)]))
    )
    document, before = workspace.document, workspace.document.level.objects
    document.apply(joined(document, workspace.storeys, before), "Join")
    assert sorted((item.shape, len(item.holes)) for item in document.objects.values()) == sorted(
        (item.shape, len(item.holes)) for item in wholes
    )
    volumes = [volumes_of(list(each), document.pawn) for each in (before, document.objects.values())]
    assert np.allclose(*(np.sort(each.corners().reshape(-1, 3), axis=0) for each in volumes), atol=1e-4)


def test_joining_a_generated_maze_leaves_what_the_pawn_meets():
    workspace = Workspace(Document(generate(6, 6, seed=2, storeys=2, keys=1)))
    document, before = workspace.document, workspace.document.level.objects
    document.apply(joined(document, workspace.storeys, before), "Join")
    assert sum(isinstance(item, Stairs) for item in document.objects.values()) == 1
    points = np.random.default_rng(0).uniform((0, 0, 0), (12, 5, 12), (3000, 3))
    old, new = (
        volumes_of(list(each), document.pawn).distances(points).min(axis=0)
        for each in (before, document.objects.values())
    )
    assert np.allclose(old, new, atol=1e-4)


def test_a_low_box_or_wall_changes_neither_the_storeys_height_nor_the_plans_cut():
    plan = Plan()
    plan.workspace.set_options(block_height=0.3)
    plan.draw("box", (0, 0), (2, 2))
    plan.workspace.storeys.set_wall_height(0.5)
    assert [box.size[1] for box in plan.boxes] == [0.3]
    assert (plan.workspace.storeys.storey_height, plan.workspace.storeys.band[1]) == (2.5, 2.48)


def test_new_walls_take_the_storeys_texture_until_another_is_chosen():
    plan = Plan(wall(texture="builtin:brick", texture_size=3))
    for texture, z in ((None, 2), ("builtin:stone", 4), ("", 6)):
        plan.workspace.set_options(texture=texture)
        plan.draw("wall", (0, z), (3, z))
        assert plan.document.selected[0].texture == ("builtin:brick" if texture is None else texture or None)


def test_the_collision_view_shows_just_where_objects_overlap():
    plan = Plan(wall(length=12), wall("across", 3, length=12, yaw=45), Box(position=(-4, 0.5, 0.25), size=(1, 1, 1)))
    found = plan.workspace.overlaps.find(plan.interaction.proposal, everywhere=True)
    corners = found.regions[0].marks[0].triangles.reshape(-1, 3)
    assert not found.ids
    assert np.all(np.minimum(abs(corners[:, 0] - 3), abs(corners[:, 0] + 4) - 0.5) < 0.05)
    assert np.ptp(corners[:, 0]) > 7


@pytest.mark.parametrize("thickness", [0, 0.3, 0.6])
@pytest.mark.parametrize("grip", [(3, 3), (0, 1), (6, 3), (0, 3)])
def test_a_short_or_a_wild_drag_leaves_both_rooms_closed(thickness, grip):
    plan = house(thickness, ceiling=False)
    plan.workspace.set_options(snap=Snap(grid=0.25))
    for x, z in [(0.25, 0.25), (-0.25, -0.25), (0.5, -0.5), (-0.75, 0.75), (0, -6), (-6, -6), (-6, 0), (-12, 0)]:
        steps = plan.document.history.position
        plan.draw("push", grip, (grip[0] + x, grip[1] + z))
        assert area_of(plan, -5.5, -2.5)
        assert area_of(plan, 5.5, -2.5) or area_of(plan, 0.6, -2.5)
        plan.document.go_to(steps)


def test_a_wall_is_not_shortened_until_its_doorways_run_together():
    plan = house()
    for x in (1, 5):
        plan.draw("hole", (x, 3), (x, 3))
    before = saved(plan.document)
    plan.draw("push", (6, 0), (2, 0))
    assert saved(plan.document) == before


def test_a_picture_follows_its_wall_and_what_stood_in_a_stretched_wall_is_not_marked():
    plan = house()
    post = Box(id="post", position=(2, 1, 3), size=(1, 2, 1))
    plan.document.apply(Edit([wall("picture", 5.99, length=1, yaw=90, height=1, base=1), post]), "Add")
    plan.draw("push", (6, 2), (8, 2))
    assert plan.document.objects["picture"].position == (7.99, 1.5, 0)
    longer = [replace(item, size=(30, 2.5)) for item in of_kind(plan, "wall") if item.position[2] == 3]
    assert not plan.workspace.overlaps.find(Proposal(edit=Edit(longer)), everywhere=False).ids


@pytest.mark.parametrize("to", [(2, 2), (3.7, 3.7)])
def test_a_slanting_wall_leaves_the_floor_under_it_alone(to):
    plan = Plan(floor(0, (8, 8), holes=[{"size": (1, 1, 1), "offset": (2.5, -2.5, 0)}]), ground=False)
    for start, end in pairwise([(-4, -4), (4, -4), (4, 2), (2, 4), (-4, 4), (-4, -4)]):
        plan.draw("wall", start, end)
    before = of_kind(plan, "floor")
    plan.draw("push", (3, 3), to)
    assert plan.document.history.last_done.label == "Push wall"
    assert of_kind(plan, "floor") == before


def test_a_slanting_wall_that_leaves_its_floor_gets_a_strip_of_floor():
    plan = Plan(floor(0, (8, 8)), ground=False)
    for start, end in pairwise([(0, -4), (4, 0), (0, 4), (-4, 0), (0, -4)]):
        plan.draw("wall", start, end)
    plan.draw("push", (2, 2), (4, 4))
    assert plan.height_after_walking((0, 0), (5, 2)) == pytest.approx(0, abs=0.01)


def test_a_room_is_painted_from_anywhere_on_a_thick_wall():
    plan = house(0.4)
    for spot in [(6.15, 3.15), (-6.19, -3.1), (0.1, 3.1)]:
        plan.draw("paint", spot, spot, shift=True)
    assert area_of(plan, 3, 0) == 36


def test_pushing_a_wall_of_a_part_changes_each_copy_alike_and_not_as_a_neighbour():
    plan = Plan(ground=False)
    plan.draw("room", (-6, -3), (0, 3))
    document = plan.document
    document.apply(made_part(document, document.level.objects), "Make part")
    document.apply(line_array(document, document.level.objects, 2, vector([6, 0, 0])), "Array")
    plan.draw("push", (3, 3), (3, 5))
    assert sorted(item.size[0] for item in of_kind(plan, "wall")) == [6] * 4 + [8] * 4
    assert plan.floor_area(0) == 96


@THICKNESSES
def test_a_wall_is_not_pushed_into_a_doorway(thickness):
    plan = house(thickness, ceiling=False)
    plan.draw("hole", (2.5, 3), (3.5, 3))
    before = plan.document.level
    plan.draw("push", (0, -1.5), (3, -1.5))
    assert plan.document.level == before
    plan.draw("push", (0, -1.5), (4, -1.5))
    assert area_of(plan, -3, 0) == 60


def test_a_piece_that_is_begun_on_a_thick_wall_in_the_plan_lies_on_the_floor():
    plan = house(0.3, ceiling=False)
    plan.draw("hazard", (0, -1), (-6, 1))
    assert of_kind(plan, "hazard")[0].position[1] == pytest.approx(0.105)


@THICKNESSES
@pytest.mark.parametrize(("to", "is_pushed"), [(4, True), (5, True), (6, False)])
def test_a_wall_is_not_pushed_through_that_of_a_room_which_it_does_not_touch(thickness, to, is_pushed):
    plan = house(thickness)
    plan.draw("room", (4, 5), (10, 9))
    plan.draw("push", (3, 2.95), (3, to - 0.05))
    assert (area_of(plan, 3, 0), area_of(plan, 8, 7)) == (6 * (to + 3) if is_pushed else 36, 24)


@THICKNESSES
@pytest.mark.parametrize(
    ("grip", "to", "left"),
    [
        ((6, 0), (3, 0), "the key"),
        ((6, 3), (3, 0), "the coin, the key"),
        ((0, 0), (3, 0), "the coin"),
        ((6, 0), (8, 0), None),
    ],
)
def test_a_push_tells_of_what_it_leaves_on_the_walls_other_side(thickness, grip, to, left):
    plan, said = house(thickness), []
    for tool, spot in (("key", (5, -1)), ("coin", (2, 2)), ("door", (6, -2))):
        plan.draw(tool, spot, spot)
    plan.workspace.said.connect(said.append)
    plan.draw("push", grip, to)
    assert (
        [sorted(each.rstrip(".").split(": ")[1].split(", ")) for each in said] == [left.split(", ")]
        if left
        else not said
    )


@THICKNESSES
def test_a_lamp_follows_its_wall_and_a_vase_at_its_foot_does_not(thickness):
    plan, x = house(thickness), 5.8 - thickness / 2
    decor = [Box(id=key, role="decor", position=(x, y, 1), size=(0.2,) * 3) for key, y in (("lamp", 2), ("vase", 0.1))]
    plan.document.apply(Edit(decor), "Add")
    plan.draw("push", (6, -1), (8, -1))
    assert [plan.document.objects[key].position[0] for key in ("lamp", "vase")] == pytest.approx([x + 2, x])
