"""In whatever order a designer draws stairs and the floor above, the pawn can walk up."""

import numpy as np
import pytest

from leveleditor import Box, Rectangle, check, generate
from leveleditor.editing.building.stairwells import flights_under
from leveleditor.editing.document import Document
from leveleditor.editing.edit import Edit
from leveleditor.editing.picking import Pointer
from leveleditor.geometry.arrays import vector
from leveleditor.geometry.pieces import plain_pieces
from leveleditor.geometry.projection import Projection
from leveleditor.model import presets
from tests.editing.plan import PLAN, Plan
from tests.levels import floor, wall

COVERINGS = {
    "storey": lambda plan: plan.add_storey("solids"),
    "storey of floors": lambda plan: plan.add_storey("floors"),
    "storey of everything": lambda plan: plan.add_storey("all"),
    "floor": lambda plan: plan.draw("floor", (-8, -8), (8, 8), 2.5),
    "room": lambda plan: plan.draw("room", (-8, -8), (8, 8), 2.5),
    "storey, then room": lambda plan: (plan.add_storey("floors"), plan.draw("room", (-8, -8), (8, 8), 2.5)),
}


@pytest.mark.parametrize("covering", COVERINGS)
@pytest.mark.parametrize("tool", ["stairs", "ramp"])
@pytest.mark.parametrize(("foot", "head"), [((-4, -6), (2, -6)), ((3, 4), (-2, -1))])
def test_a_floor_drawn_after_the_flight_has_the_well_that_the_flight_would_have_cut(covering, tool, foot, head):
    usual, plan = Plan(), Plan()
    usual.draw("floor", (-8, -8), (8, 8), 2.5)
    for each in (usual, plan):
        each.draw(tool, foot, head)
    steps = plan.boxes
    COVERINGS[covering](plan)
    assert plan.floor_area(2.5) == pytest.approx(usual.floor_area(2.5), abs=0.01)
    assert plan.boxes == steps
    before = np.array(foot) - 0.1 * (np.array(head) - foot)
    assert plan.height_after_walking(before, head) == pytest.approx(2.5, abs=0.01)


def test_a_floor_drawn_within_the_well_closes_it():
    plan = Plan()
    plan.draw("stairs", (-4, -6), (2, -6))
    plan.draw("floor", (-2, -7), (0, -5), 2.5)
    assert plan.floor_area(2.5) == 4


def test_a_floor_drawn_over_the_well_of_a_finished_storey_closes_it():
    plan = Plan()
    plan.draw("stairs", (-4, -6), (2, -6))
    plan.add_storey("floors")
    area = plan.floor_area(2.5)
    plan.draw("floor", (-5, -7), (2, -5), 2.5)
    assert plan.floor_area(2.5) == pytest.approx(area + 14)


def test_tiles_over_a_slanting_flight_get_one_landing():
    spots = [(x, 0, z) for x in range(-4, 5) for z in range(-4, 6)]
    plan = Plan(*(Rectangle(position=spot, rotation=(-90, 0, 0), size=(1, 1)) for spot in spots))
    plan.draw("stairs", (3, 4), (-2, -1))
    plan.document.apply(Edit(remove=["floor"]), "Delete")
    plan.add_storey("floors")
    sheets = [item for item in plan.document.objects.values() if item.shape == "rectangle"]
    assert sum(item.rotation[1] % 90 != 0 for item in sheets) == 1
    assert "flicker" not in [problem.code for problem in check(plan.document.level, route=False)]


def test_a_ceiling_with_a_well_serves_as_the_new_storeys_floor():
    plan = Plan(floor(2.5, (16, 16), id="ceiling"))
    plan.draw("stairs", (-4, -6), (2, -6))
    area = plan.floor_area(2.5)
    plan.add_storey("floors")
    assert plan.floor_area(2.5) == pytest.approx(area)


def test_stairs_are_found_among_any_number_of_walls():
    plan = Plan(*(Box(position=(20 + x, 1.1, z), size=(0.5, 2.2, 0.5)) for x in range(20) for z in range(20)))
    plan.draw("stairs", (-4, -6), (2, -6))
    assert len(flights_under(plan.document, [floor(2.5, (100, 100))])) == 1


def test_an_awning_and_a_row_of_crates_are_no_flights():
    crates = [Box(position=(n, 0.9 + n / 10, 4), size=(1, 1.8 + n / 5, 1)) for n in range(3)]
    plan = Plan(*crates, Rectangle(position=(0, 2.2, -3), rotation=(-85, 0, 0), size=(6, 6)))
    assert not flights_under(plan.document, [floor(2.5, (16, 16))])


def test_a_door_goes_through_the_blocks_behind_a_wall():
    plan = Plan(wall(length=8), Box(position=(0, 0.25, -0.55), size=(8, 0.5, 1)))
    plan.draw("door", (0, 0), (0, 0))
    assert sum(piece.size[0] for box in plan.boxes for piece in plain_pieces(box)) == pytest.approx(7)


@pytest.mark.parametrize("view", ["plan", "through the opening", "on the lintel"])
def test_a_door_fills_a_doorway_that_is_there(view):
    plan = Plan(wall(length=8))
    plan.draw("hole", (-1, 0), (1, 0))
    before, ahead = set(plan.document.objects.values()), Projection(vector([0.3, 1, 6]), np.eye(3), 1000, 1000)
    spot = vector([0.3, 2.3 if view == "on the lintel" else 0.5, 0])
    pointer = Pointer(PLAN, 512, 500) if view == "plan" else Pointer(ahead, *ahead.project(spot))
    plan.interaction.use("door")
    for _ in range(2):
        plan.interaction.press(pointer)
        plan.interaction.release(pointer)
    (door,) = set(plan.document.objects.values()) ^ before
    assert (door.role, door.position, door.size) == ("door", (0, 1.05, 0), (2, 2.1))


def test_generated_stairs_are_known_by_their_shape_and_walls_are_none():
    level = generate(8, 8, storeys=2)
    (found,) = flights_under(Document(level), [floor(2.5, (100, 100))])
    assert found.ids == {item.id for item in level.objects if item.name.startswith("Step")}


def test_a_hole_in_the_floor_spares_the_steps_under_it():
    plan = Plan()
    plan.draw("stairs", (-4, -6), (2, -6))
    plan.add_storey("floors")
    steps, area = plan.boxes, plan.floor_area(2.5)
    plan.draw("hole", (3, -4), (-5, -8), 2.5)
    assert plan.boxes == steps
    assert plan.floor_area(2.5) < area


def test_a_hole_runs_across_pieces_of_floor_and_may_begin_beside_them():
    plan = Plan()
    plan.draw("hole", (1, 1), (2, 2))
    plan.draw("hole", (-9, -5), (9, -1))
    assert plan.floor_area(0) == 16 * 12 - 1
    plan.draw("hole", (-6.1, 4.1), (6.1, 5.1))
    assert plan.floor_area(0) == 16 * 12 - 1 - 12


def test_a_new_door_is_selected_and_its_wall_is_not():
    plan = Plan(wall(length=8))
    plan.draw("door", (0, 0), (0, 0))
    assert [item.role for item in plan.document.selected] == ["door"]


def test_move_drags_a_pickup_that_was_not_selected_and_a_second_key_of_a_name_is_remarked_on():
    plan, said = Plan(presets.key((2, 0, 2), "red")), []
    plan.draw("move", (2, 2), (5, 2))
    assert [(item.role, item.position[0]) for item in plan.document.selected] == [("key", 5)]
    plan.workspace.said.connect(said.append)
    plan.draw("key", (0, 0), (0, 0))
    assert said[0].startswith('There is a "red" key already')
