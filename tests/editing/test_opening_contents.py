"""Doors, hazards and ferries, as their openings and the walls round them are reworked."""

import numpy as np
import pytest
from msgspec.structs import replace

from leveleditor.editing.building.drawing import thickened
from leveleditor.editing.edit import Edit
from leveleditor.editing.openings import openings_of
from leveleditor.editing.operations.arrange import line_array
from leveleditor.editing.operations.cutting import cut_through
from leveleditor.editing.operations.grouping import made_part
from leveleditor.editing.operations.transform import mirrored, quarter_turned, shifted, stretched
from leveleditor.geometry.arrays import AXES, vector
from tests.editing.house import THICKNESSES, house, is_solid, of_kind
from tests.editing.plan import Plan
from tests.levels import floor, wall


def with_door():
    plan = Plan(wall(length=8))
    plan.draw("door", (2, 0), (2, 0))
    return plan, plan.document, plan.document.selected[0].id


def is_in_its_opening(document, door):
    (opening,) = openings_of(document.objects["wall"])
    item = document.objects[door]
    return (
        np.allclose(opening.centre, item.position)
        and np.allclose(opening.size, item.size)
        and opening.is_in_plane(item)
    )


@pytest.mark.parametrize(
    "change",
    [
        lambda objects: shifted(objects, vector([1, 2, 3])),
        lambda objects: quarter_turned(objects, 1, 1),
        lambda objects: mirrored(objects, 0),
        lambda objects: stretched(objects, vector([-4, 0, 0]), AXES[0], 0.5),
        lambda objects: stretched(objects, vector([-4, 0, 0]), AXES[1], 2),
    ],
)
def test_a_door_and_its_opening_follow_their_wall_and_keep_their_size(change):
    _, document, door = with_door()
    document.apply(Edit(change([document.objects["wall"]])), "Change")
    assert is_in_its_opening(document, door)
    assert document.objects[door].size == (1, 2.1)


def test_an_opening_follows_its_door_along_the_wall_but_not_out_of_it():
    plan, document, door = with_door()
    plan.draw("move", (2, 0), (-1, 2))
    assert document.objects[door].position == (-1, 1.05, 0)
    assert is_in_its_opening(document, door)
    before = document.objects["wall"]
    document.apply(Edit(shifted([document.objects[door]], vector([1, 0, 3]))), "Move")
    assert document.objects["wall"] == before


def test_the_wall_pen_walls_up_an_empty_doorway_only():
    plan, document, _ = with_door()
    plan.draw("hole", (-2, 0), (-2, 0))
    plan.draw("wall", (-4, 0), (4, 0))
    assert [hole.offset[0] for hole in document.objects["wall"].holes] == [2]
    assert len(document.objects) == 3


def test_a_door_stays_in_its_doorway_when_that_is_cut_wider():
    plan, document, door = with_door()
    plan.draw("hole", (-2, 0), (-2, 0))
    document.apply(Edit([cut_through(document.objects["wall"], vector([[1, 0, 0], [3, 2.2, 0]]))]), "Cut")
    assert (document.objects[door].position[0], document.objects[door].size) == (2, (2, 2.2))


def test_doors_follow_their_openings_in_every_copy_of_a_part():
    _, document, _ = with_door()
    document.apply(made_part(document, [document.objects["wall"]]), "Make part")
    document.apply(line_array(document, document.level.objects, 2, vector([0, 0, 30])), "Array")
    document.apply(Edit([openings_of(document.objects["wall"])[0].slid(vector([-3, 0, 0])).owner]), "Slide")
    assert [item.position[0] for item in document.with_role("door")] == [-1, -1]


@THICKNESSES
@pytest.mark.parametrize(("width", "grows"), [(6, True), (2, False)], ids=["wall to wall", "by one wall"])
def test_a_pit_right_across_a_room_grows_with_it(thickness, width, grows):
    plan = house(thickness, ceiling=False)
    west = min(of_kind(plan, "floor"), key=lambda item: item.position[0])
    hole = {"size": (width, 2, 1), "offset": (width / 2 - 3, 0, 0)}
    plan.document.apply(Edit([replace(west, holes=[hole])]), "Pit")
    plan.draw("push", (-6, 2), (-7, 2))
    floors = of_kind(plan, "floor")
    assert is_solid(floors, (-6.5, 0, 0), (-6.5, 0, 2), (-6.5, 0, -2)) == [not grows, True, True]


@THICKNESSES
def test_a_hole_dragged_from_wall_to_wall_is_a_pit(thickness):
    plan = house(thickness, ceiling=False)
    plan.draw("hole", (-6, -1), (0, 1))
    assert is_solid(of_kind(plan, "floor"), (-3, 0, 0), (-3, 0, 2)) == [False, True]
    assert not any(item.holes for item in of_kind(plan, "wall"))


@THICKNESSES
@pytest.mark.parametrize("has_pit", [True, False])
@pytest.mark.parametrize(("east", "to", "growth"), [(0, -8, 2), (0, -5, -1), (-2, -8, 0)])
def test_a_hazard_right_across_a_room_follows_a_pushed_wall(thickness, has_pit, east, to, growth):
    plan = house(thickness, ceiling=False)
    if has_pit:
        plan.draw("hole", (-6, -1), (east, 1))
    plan.draw("hazard", (east, -1), (-6, 1))
    (before,) = of_kind(plan, "hazard")
    plan.draw("push", (-6, 2), (to, 2))
    (after,) = of_kind(plan, "hazard")
    changes = after.size[0] - before.size[0], after.position[0] - before.position[0]
    assert changes == pytest.approx((growth, -growth / 2)) and after.size[1:] == before.size[1:]


@THICKNESSES
@pytest.mark.parametrize("has_one_floor", [True, False])
def test_a_pit_right_across_a_room_grows_over_the_floor_that_an_inner_wall_passes(thickness, has_one_floor):
    plan = house(thickness, ceiling=False)
    if has_one_floor:
        plan.document.apply(Edit([floor(0, (30, 30))], remove=[each.id for each in of_kind(plan, "floor")]), "Floor")
    plan.draw("hole", (-6, -3), (0, -1))
    plan.draw("push", (0, 2.5), (1, 2.5))
    assert is_solid(of_kind(plan, "floor"), (0.5, 0, -2), (0.5, 0, 0), (1.5, 0, -2)) == [False, True, True]


def with_ferry(thickness=0):
    plan = house(thickness, ceiling=False)
    plan.draw("room", (-6, 3), (0, 12))
    plan.draw("hole", (-6, 5), (0, 10))
    plan.draw("ferry", (-3, 4), (-3, 11))
    (pit,) = (each for item in of_kind(plan, "floor") for each in openings_of(item))
    return plan, pit


def stops(plan):
    (ferry,) = of_kind(plan, "ferry")
    return np.array([(0, 0, 0), *ferry.motion.path]) + ferry.position


@THICKNESSES
@pytest.mark.parametrize(("near", "far"), [(-1, 0), (0, 1), (1, 1), (0.5, -0.5)])
def test_a_ferry_keeps_to_the_edges_of_its_pit(thickness, near, far):
    plan, pit = with_ferry(thickness)
    before = stops(plan)
    # The floor's own Y runs against the world's Z.
    plan.document.apply(Edit([pit.reshaped(pit.bounds - [[0, far, 0], [0, near, 0]]).owner]), "Resize")
    assert stops(plan) - before == pytest.approx(np.array([[0, 0, near], [0, 0, far]]))


@THICKNESSES
def test_a_ferry_stays_when_its_pit_grows_sideways_and_goes_with_its_floor(thickness):
    plan, pit = with_ferry(thickness)
    before = stops(plan)
    for grip, to in [((-6, 4), (-9, 4)), ((-3, 12), (-3, 11)), ((0, 4), (2, 4))]:
        plan.draw("push", grip, to)
        assert stops(plan) == pytest.approx(before)
    plan.document.apply(Edit(shifted([plan.document.objects[pit.owner.id]], vector([1, 2, 3]))), "Move")
    assert stops(plan) == pytest.approx(before + vector([1, 2, 3]))


def test_a_ferry_turns_with_its_floor():
    plan, pit = with_ferry()
    length = np.ptp(stops(plan)[:, 2])
    plan.document.apply(Edit(quarter_turned([pit.owner], 1, 1)), "Turn")
    assert np.ptp(stops(plan), axis=0) == pytest.approx([length, 0, 0])
    assert stops(plan).mean(axis=0)[::2] == pytest.approx(
        openings_of(plan.document.objects[pit.owner.id])[0].centre[::2]
    )


@THICKNESSES
def test_a_hazard_gets_a_piece_for_the_part_of_its_pit_that_a_push_adds(thickness):
    plan = house(thickness, ceiling=False)
    plan.draw("wall", (0, 0), (6, 0))
    plan.draw("hole", (-6, -2), (0, 2))
    plan.draw("hazard", (-3, 0), (-3, 0))
    plan.draw("push", (0.05, 1), (2.05, 1))
    spots = [(1, -0.55, 1), (-3, -0.55, 0), (1, -0.55, -1), (1, -0.55, 2.5)]
    assert is_solid(of_kind(plan, "hazard"), *spots) == [True, True, False, False]
    assert is_solid(of_kind(plan, "floor"), *((x, 0, z) for x, _, z in spots)) == [False, False, True, True]


def test_a_click_fills_a_gap_between_floors_and_walls_and_thickening_leaves_a_pits_hazard_alone():
    plan = house(ceiling=False)
    plan.draw("hole", (-6, -3), (-4, -1))
    plan.draw("hole", (2, -1), (5, 1))
    for spot in ((-5, -2), (3, 0), (-1, 1)):
        plan.draw("hazard", spot, spot)
    hazards = sorted(of_kind(plan, "hazard"), key=lambda item: item.position)
    assert [item.size[::2] for item in hazards] == [(2, 2), (1, 1), (3, 2)]
    plan.document.apply(thickened(plan.document, plan.document.level.objects, 0.3, 0.3), "Thickness")
    assert set(of_kind(plan, "hazard")) == set(hazards)


def test_hazards_cover_a_pit_just_once_after_pushes_have_bent_it_and_follow_its_edge():
    plan = Plan(ground=False)
    for corners in (((-8, -11), (8, 0)), ((-2, 0), (8, 8)), ((-8, 0), (-2, 8))):
        plan.draw("room", *corners)
    plan.draw("hole", (-3, -11), (4, 0))
    plan.draw("hazard", (0, -5), (0, -5))
    plan.draw("push", (1, 0.05), (1, 1.05))
    plan.draw("push", (-2.05, 6.5), (-4.05, 6.5))
    assert sum(item.size[0] * item.size[2] for item in of_kind(plan, "hazard")) == 77 + 6
    pit = max(
        (each for item in of_kind(plan, "floor") for each in openings_of(item)), key=lambda each: each.size.prod()
    )
    plan.document.apply(Edit([pit.reshaped(pit.bounds + vector([[0, 0, 0], [1, 0, 0]])).owner]), "Resize")
    assert all(is_solid(of_kind(plan, "hazard"), (4.5, -0.55, -5), (4.5, -0.55, 0.5), (-2.5, -0.55, -5)))
